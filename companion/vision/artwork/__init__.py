"""Recognises cards that have no code by the pictures that their owner taught.

`taught` learns each picture once (`cropping`, `scans`), where `card_outlines` finds the card in it. In a frame,
`search` gathers suggestions of which card lies where, from straight edges (`edges`, `outlines`, `thumbnails`) and from
keypoints (`features`, `index`, `poses`). Only pixels decide: `alignment` lays the taught face over the place,
`comparison` measures what agrees and what a cover explains, `leftover` and `marks` look for a symbol, digit or colour
that differs, and `identification` turns that into a name, a doubt or an unknown card. `reader` is the way in.
"""
