"""Straightens a card in the picture, so that it can be compared with templates."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from companion.frames import Frame
from companion.vision.face_pose import LENS_BLUR
from companion.vision.faces.shapes import Shape, corners, planes, powers, steps
from companion.vision.faces.templates import COLUMNS, ROWS, TEMPLATE_BLUR
from companion.vision.geometry import Array, bounding_box, padded
from companion.vision.pictures import Crop

POWERS = powers(np.mgrid[:COLUMNS, :ROWS].T + 0.5).reshape(-1, 6)
"""Of each pixel of a template."""
_SLACK = 8
"""Millimetres round the first shape that are cut out with it, in which a fit may move."""
_LEAST_RESOLUTION = 1.5
"""Pixels a millimetre. A closer card is reduced to no less than this."""
_COVER_MARGIN = 1.2
"""Millimetres round a covering card that its shadow spoils, besides the blur of its edge."""
_SPILL = 1.5
"""The table's colour spills over the card's thin margin by so many times the blur."""


class Cutout:
    """The part of a picture around one card, smoothed so that it can be sampled once a millimetre."""

    def __init__(self, frame: Frame, shapes: Sequence[Shape], covers: Sequence[Array] = ()) -> None:
        """It takes in all the `shapes` that the card may have. `covers` are outlines of cards that may lie on it."""
        resolutions = np.hypot(*steps(shapes[0]).T).tolist()
        box = padded(bounding_box(np.concatenate([corners(shape) for shape in shapes])), _SLACK * max(resolutions))
        self._crop = crop = Crop.reduced(frame, box, min(resolutions) / _LEAST_RESOLUTION)
        smoothing = TEMPLATE_BLUR * min(resolutions)
        self._pixels = cv2.GaussianBlur(
            cv2.cvtColor(crop.pixels, cv2.COLOR_BGR2YCrCb), (0, 0), smoothing / crop.reduction
        )
        self._blur = math.hypot(LENS_BLUR, smoothing)
        margin = round((_COVER_MARGIN * max(resolutions) + self._blur) / crop.reduction - 0.5)
        self._open = cv2.erode(crop.outside(covers), np.ones((2 * margin + 1,) * 2, np.uint8))

    def blur(self, shape: Shape) -> Array:
        """As a covariance on the face, in square millimetres. A slanting view smears a card along one line."""
        to_millimetres = cv2.invert(steps(shape))[1]
        return np.asarray(self._blur**2 * to_millimetres.T @ to_millimetres)

    def straightened(self, shape: Shape) -> tuple[Array, Array]:
        """The face of that shape, like a template, and where it is in the picture and under no known card."""
        x, y = planes(self._crop, shape[None], POWERS).reshape(2, ROWS, COLUMNS)
        seen = cv2.remap(self._pixels, x, y, cv2.INTER_LINEAR)
        in_view = cv2.remap(self._open, x, y, cv2.INTER_NEAREST) > 0
        sides, ends = (max(1, round(_SPILL * variance**0.5)) for variance in self.blur(shape).diagonal().tolist())
        in_view[:ends] = in_view[-ends:] = in_view[:, :sides] = in_view[:, -sides:] = False
        return seen.astype(np.float32), in_view
