"""Reads Horse Show from one photo of each event."""
