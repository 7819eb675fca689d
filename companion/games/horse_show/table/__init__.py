"""Reads the cards that lie on the table, on a film or in a photo, to the best reading of each event."""
