"""The places where a card may lie, if one side of its frame is a given line."""

import cv2
import numpy as np

from companion.decks import face
from companion.vision.faces.shapes import SIZE, Shape, powers, steps
from companion.vision.geometry import Array

# Places on the table are complex numbers here, in millimetres, so that a product turns them.
_CORNERS = (SIZE / 2 - face.FRAME.left - 0.3) * np.array([(-1, -1), (-1, 1), (1, 1), (1, -1)]) @ (1, 1j)
"""From the card's middle, going round with the frame on the left. A dark line is traced just inside its edge."""
_NEXT_CORNERS = np.roll(_CORNERS, -1)
_SIDES = np.tile((_NEXT_CORNERS - _CORNERS) / abs(_NEXT_CORNERS - _CORNERS), 2)
_GRID = np.mgrid[0:1:3j, 0:1:3j].T.reshape(-1, 2) * SIZE
_FROM_ANCHORS = ((_GRID - SIZE / 2) @ (1, 1j) - np.concatenate([_CORNERS, _NEXT_CORNERS])[:, None]) / _SIDES[:, None]
"""A grid on each of eight cards, from the corner at which one of its sides starts or ends, with that side level."""
_FROM_GRID = np.linalg.pinv(powers(_GRID))


def along(ends: Array, flat: Shape) -> Shape:
    """A card for each of its sides, with a corner at either end of the line. `flat` lies on the table nearby."""
    if cv2.determinant(steps(flat)) < 0:
        ends = ends[::-1]  # A mirror swaps left and right.
    to_table, on_table = cv2.invert(steps(flat))[1], np.zeros((2, 2))
    for _ in range(3):  # Each round undoes more of the perspective.
        on_table += (ends - powers(on_table + SIZE / 2) @ flat) @ to_table
    start, end = (complex(*each) for each in on_table.tolist())
    grids = np.repeat([start, end], 4)[:, None] + _FROM_ANCHORS * (end - start) / abs(end - start)
    return np.asarray(_FROM_GRID @ (powers(grids[..., None].view(float) + SIZE / 2) @ flat))
