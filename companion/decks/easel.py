"""The black frame on the sheet that a child draws her horse on, in millimetres. Its thick side is the top."""

from companion.decks.face import Area

OUTSIDE = Area(0, 0, 176, 139)
INSIDE = Area(3, 9, 170, 127)
"""It has the shape of a horse's place on its card."""
