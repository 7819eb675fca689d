"""Sightings to landings: tracks, the table's plane and traces. Nothing here sees a pixel or knows a kind of card."""
