"""Frozen inputs, and all that the companion made of them. A change that only moves code must leave that as it is."""
