"""A card seen square on, with its light evened out.

A flat face is sampled on a grid of the code's modules (coarse), or on one twice as fine. Both reach a little beyond it.
"""

import cv2
import numpy as np

from companion.decks import face
from companion.decks.codes import MODULES
from companion.frames import Frame
from companion.vision.geometry import Array, Corners, Size, bounding_box, enlarged, project, zoom
from companion.vision.pictures import Crop, warp
from companion.vision.printed.poses import SQUARE, TO_SQUARE, size_of

MODULE = face.CODE.width / MODULES
"""Millimetres."""
COARSE, FINE = (45, 61), (90, 122)
"""Columns and rows."""
GRID = face.Area(face.CODE.left - 7 * MODULE, face.CODE.top - 33 * MODULE, COARSE[0] * MODULE, COARSE[1] * MODULE)
_BROADEST_INK = np.ones((9, 9), np.uint8)
"""Fine pixels. What is dark over more than this is taken for shadow."""
_NEIGHBOURHOOD = 11
"""Millimetres over which the contrast is evened."""
_SHARP_SIZE = 68
"""Pixels across a card."""
_NOISE = 0.03
"""A contrast, as a share of the brightness, below which there is no print."""


def to_square(size: Size) -> Array:
    """From the pixels of a grid to the units of a pose."""
    return np.asarray(TO_SQUARE @ zoom(GRID.width / size[0], GRID.left + 0.5, GRID.top + 0.5))


_FINE_TO_SQUARE, _SQUARE_TO_COARSE = to_square(FINE), np.linalg.inv(to_square(COARSE))


def window(area: face.Area, size: Size, margin: float = 0) -> tuple[slice, slice]:
    """The rows and columns of a grid that lie in an area of the face, and so many millimetres round it."""
    step = GRID.width / size[0]
    left, top = area.left - margin - GRID.left, area.top - margin - GRID.top
    right, bottom = left + area.width + 2 * margin, top + area.height + 2 * margin
    return np.s_[round(top / step) : round(bottom / step), round(left / step) : round(right / step)]


def mask_of(size: Size, *areas: face.Area, margin: float = 0) -> Array:
    mask = np.zeros(size[::-1], np.float32)
    for area in areas:
        mask[window(area, size, margin)] = 1
    return mask


def evened(fine: Array, size: Size, soft: bool) -> Array:
    """A pale print under the edge of a shadow then looks like a bold one under a lamp.

    Dividing by a morphological closing takes out the light, and local contrast normalisation the strength of the ink.
    A `soft` picture shows no clean paper between its modules, so there the light is a plain mean.
    """
    light = cv2.blur(fine, (15, 15)) * 1.3 if soft else cv2.morphologyEx(fine, cv2.MORPH_CLOSE, _BROADEST_INK)
    paper: Array = fine / (light + 1)
    paper = paper if size == FINE else cv2.resize(paper, size, interpolation=cv2.INTER_AREA)
    side = round(_NEIGHBOURHOOD / GRID.width * size[0]) | 1
    detail = paper - cv2.blur(paper, (side, side))
    return np.asarray(detail / np.sqrt(cv2.blur(detail * detail, (side, side)) + _NOISE**2))


def likeness(one: Array, other: Array, weights: Array) -> float:
    """Their correlation, from -1 to 1."""
    weighted = one * weights
    return float(np.vdot(weighted, other) / (np.vdot(weighted, one) * np.vdot(other * weights, other) + 1e-6) ** 0.5)


class FlatCard:
    """One card in one picture. Aligning it changes its pose."""

    def __init__(self, frame: Frame, pose: Array) -> None:
        corners = project(pose, SQUARE)
        reduction = size_of(corners) / face.WIDTH * GRID.width / FINE[0] + 0.3
        crop = Crop.reduced(frame, bounding_box(enlarged(corners, 1.3)), reduction, grey=True)
        self._grey, self._from_frame = crop.pixels.astype(np.float32), cv2.invert(crop.matrix)[1]
        self.pose = pose
        self.is_soft = size_of(corners) < _SHARP_SIZE
        """Whether it is so small that the lens has blurred its finer print."""

    @property
    def corners(self) -> Corners:
        return project(self.pose, SQUARE)

    def grey(self) -> Array:
        """On the fine grid."""
        return warp(self._grey, self._from_frame @ self.pose @ _FINE_TO_SQUARE, FINE)

    def evened(self, size: Size) -> Array:
        return evened(self.grey(), size, self.is_soft)

    def on_grid(self, points: Array) -> Array:
        """Where points of the frame lie on the coarse grid."""
        return project(_SQUARE_TO_COARSE @ cv2.invert(self.pose)[1], points)
