"""Private. A picture at every size by halves, each with the outlines of its bright shapes.

The finders look for cards only at the size that suits them, whether they lie far off or fill the picture.
"""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from companion.vision.codes.pose import CARD, Array, Pose, corners_of, project, zoom

_MOST_PIXELS = 4_000_000
_LEAST_SIDE = 48
_LEAST_CONTOUR = 44
"""Pixels round a code of half a pixel a module."""
_FLAT = 3
"""Grey levels of detail that are only noise."""
_FAINT, _BUSY = 4, 6
_HALO = 5
"""The width of the line round a card in which its edge still makes detail."""
_LIKELIEST_SIDE = 800
"""At about this size a table's cards are large enough to find, and no larger."""


class Level:
    def __init__(self, grey: Array, halvings: int) -> None:
        self.grey = grey
        self.to_picture = zoom(2**halvings)
        self.is_finest = halvings == 0
        mean = cv2.blur(grey, (5, 5))
        self._above_mean = cv2.subtract(grey, mean)
        self._detail = cv2.blur(cv2.absdiff(grey, mean), (7, 7))
        self.unexplained = cv2.threshold(self._detail, _FLAT, 255, cv2.THRESH_BINARY)[1]
        """Where there is detail that no card explains."""
        self.on_cards = np.zeros(grey.shape, np.uint8)
        self._explained = 0

    def explain(self, cards: Sequence[Pose]) -> None:
        """Leave these cards, a list that only grows, out of any further search."""
        from_picture = cv2.invert(self.to_picture)[1]
        for pose in cards[self._explained :]:
            corners = project(from_picture @ pose, corners_of(CARD)).round().astype(np.int32)
            for mask, value in (self.unexplained, 0), (self.on_cards, 255):
                cv2.fillConvexPoly(mask, corners, value)
            cv2.polylines(self.unexplained, [corners], True, 0, _HALO)
        self._explained = len(cards)

    def contours(self, strictness: float) -> list[Array]:
        """Round what is brighter than its surroundings, by `strictness` times as much as they vary.

        A fixed threshold would lose the thin frame beside a dark table, where the mean is low.
        """
        if (window := self._window(_FAINT, breadth=5)) is None:
            return []
        least = cv2.convertScaleAbs(self._detail[window], alpha=strictness, beta=1)
        bright = cv2.compare(self._above_mean[window], least, cv2.CMP_GT) & self.unexplained[window]
        origin = window[1].start, window[0].start
        contours, _ = cv2.findContours(bright, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE, offset=origin)
        return [contour for contour in contours if len(contour) > _LEAST_CONTOUR]

    def is_busy(self) -> bool:
        """Whether there is a patch of fine detail, broader than any one edge makes, as in every kind of barcode."""
        return self._window(_BUSY, breadth=11) is not None

    def _window(self, detail: int, breadth: int) -> tuple[slice, slice] | None:
        """The rows and columns round all unexplained patches with so much detail."""
        patches = cv2.threshold(self._detail, detail, 255, cv2.THRESH_BINARY)[1] & self.unexplained
        patches = cv2.erode(patches, np.ones((breadth, breadth), np.uint8), borderValue=(0,))
        left, top, width, height = cv2.boundingRect(patches)
        if not width:
            return None
        return slice(max(top - 12, 0), top + height + 12), slice(max(left - 12, 0), left + width + 12)


def levels_of(grey: Array) -> list[Level]:
    """All that are worth searching, starting with the likeliest."""
    sizes = [grey]
    while min(grey.shape) >= 2 * _LEAST_SIDE:
        height, width = grey.shape[0] // 2, grey.shape[1] // 2
        grey = cv2.resize(grey[: height * 2, : width * 2], (width, height), interpolation=cv2.INTER_AREA)
        sizes.append(grey)
    levels = [Level(grey, halvings) for halvings, grey in enumerate(sizes) if grey.size <= _MOST_PIXELS]
    return sorted(levels, key=lambda level: abs(math.log(max(level.grey.shape) / _LIKELIEST_SIDE)))
