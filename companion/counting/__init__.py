"""Counting bonus piles, after any game or none."""
