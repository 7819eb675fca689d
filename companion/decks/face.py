"""What every printed face has in common, in millimetres from its top left corner.

The printer draws this frame and the reader looks for it, so like the codes it may never change.
"""

from typing import NamedTuple


class Area(NamedTuple):
    left: float
    top: float
    width: float
    height: float


WIDTH, HEIGHT = 63.0, 88.0
EDITIONS = 2, 1
"""Of what is drawn inside the frame. Only the first of these is still printed, but all are read."""
INK = (0x1B, 0x1F, 0x4A)

FRAME = Area(1.5, 1.5, 60.0, 85.0)
"""Filled with `INK`, with white paper around it. The three windows below are cut out of it."""
PICTURE = Area(3.5, 3.5, 56.0, 39.4)
BANNER = PICTURE._replace(height=6.8)
"""It holds the name."""
COLUMN = Area(45.1, 44.9, 14.4, 39.6)
PANEL = Area(3.5, 44.9, 39.6, 39.6)
"""Plain white, holding only the code."""
CODE = Area(6.5, 47.9, 33.6, 33.6)
"""Black, upright."""
