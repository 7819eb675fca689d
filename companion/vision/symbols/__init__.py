"""Reads the symbols on bought Bella Sara cards, none of which has been taught.

`artwork.spread` gives the outlines. `layout` lays the card's measurements over one, by the frame of its picture. `row`
compares the four places in its top border with `shapes`. `faces` tries each way up, `search` finds cards that have no
outline of their own, and `leftovers` those that are partly hidden. `reader` is the way in.
"""
