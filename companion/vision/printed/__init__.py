"""Reads our printed cards in three stages: `finding`, `aligning` and `naming`. `search` runs them on a picture."""
