"""Follows Horse Show on the table, from the cards that land there to the best reading of each event."""
