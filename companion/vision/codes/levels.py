"""Private. A picture at every size by halves, each with the outlines of its bright shapes.

The finders look for cards only at the size that suits them, whether they lie far off or fill the picture.
"""

from collections.abc import Iterable
from functools import cached_property

import cv2
import numpy as np

from companion.decks import face
from companion.vision.codes.pose import Array, Pose, corners_of, project, zoom

_MOST_PIXELS = 4_000_000
_LEAST_SIDE = 48
_LEAST_CONTOUR = 44
"""Pixels round a code of half a pixel a module."""
_FLAT = 3
"""Grey levels of detail that are only noise."""
_BUSY = 6


class Level:
    def __init__(self, grey: Array, halvings: int) -> None:
        self.grey = grey
        self.to_picture = zoom(2**halvings)
        self.from_picture = np.linalg.inv(self.to_picture)
        self.is_finest = halvings == 0
        mean = cv2.blur(grey, (5, 5))
        self._above_mean = cv2.subtract(grey, mean)
        self._detail = cv2.blur(cv2.absdiff(grey, mean), (7, 7))

    def contours(self, strictness: float, ignoring: Array) -> list[Array]:
        """Round what is brighter than its surroundings, by `strictness` times as much as they vary.

        A fixed threshold would lose the thin frame beside a dark table, where the mean is low.
        """
        least = cv2.convertScaleAbs(self._detail, alpha=strictness, beta=1)
        bright = cv2.compare(self._above_mean, least, cv2.CMP_GT) & self._textured & ~ignoring
        contours, _ = cv2.findContours(bright, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
        return [contour for contour in contours if len(contour) > _LEAST_CONTOUR]

    def mask(self, poses: Iterable[Pose], area: face.Area, margin: float = 0) -> Array:
        """Where an area of these cards lies."""
        mask = np.zeros_like(self.grey)
        corners = corners_of(area, margin)
        for pose in poses:
            cv2.fillConvexPoly(mask, project(self.from_picture @ pose, corners).round().astype(np.int32), 255)
        return mask

    def is_busy(self, ignoring: Array) -> bool:
        """Whether there is a patch of fine detail, broader than any one edge makes, as in every kind of barcode."""
        busy = cv2.threshold(self._detail, _BUSY, 255, cv2.THRESH_BINARY)[1] & ~ignoring
        return cv2.countNonZero(cv2.erode(busy, np.ones((11, 11), np.uint8), borderValue=(0,))) > 0

    @cached_property
    def _textured(self) -> Array:
        return cv2.threshold(self._detail, _FLAT, 255, cv2.THRESH_BINARY)[1]


def levels_of(grey: Array) -> list[Level]:
    """From the smallest to the largest that is worth searching."""
    sizes = [grey]
    while min(grey.shape) >= 2 * _LEAST_SIDE:
        height, width = grey.shape[0] // 2, grey.shape[1] // 2
        grey = cv2.resize(grey[: height * 2, : width * 2], (width, height), interpolation=cv2.INTER_AREA)
        sizes.append(grey)
    return [Level(grey, halvings) for halvings, grey in enumerate(sizes) if grey.size <= _MOST_PIXELS][::-1]
