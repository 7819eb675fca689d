"""Trains the network that finds printed cards, on pictures that it draws itself."""
