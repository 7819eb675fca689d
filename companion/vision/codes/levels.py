"""Private. A picture at every size by halves, each with the outlines of its bright shapes.

The finders look for cards only at the size that suits them, whether they lie far off or fill the picture.
"""

import math
from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np

from companion.vision.codes.pose import CARD, Array, Pose, corners_of, project, zoom

_MOST_PIXELS = 4_000_000
_LEAST_SIDE = 48
_LEAST_CONTOUR = 44
"""Pixels round a code of half a pixel a module."""
_FLAT = 3
"""Grey levels of detail that are only noise."""
_FAINT = 7
"""The least depth of the thin lines on a card."""
_BUSY = 6
"""The least detail in a barcode."""
_WELL_LIT = 150
"""The brightest grey level of a picture that needs no brightening."""
_HALO = 5
"""The width of the line round a card in which its edge still makes detail."""
_LIKELIEST_SIDE = 1000
"""In a frame reduced to about this many pixels across, a table's cards are large enough to find, and no larger."""


class Level:
    def __init__(self, grey: Array, halvings: int) -> None:
        self.grey = grey
        self.reduction = 2**halvings
        self.to_picture = zoom(self.reduction)
        mean = cv2.blur(grey, (5, 5))
        self._above_mean = cv2.subtract(grey, mean)
        self._detail = cv2.blur(cv2.absdiff(grey, mean), (7, 7))
        self.unexplained = _above(self._detail, _FLAT)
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
        if not cv2.countNonZero(_eroded(self.unexplained, 5)):
            return []
        worth_a_look = cv2.bitwise_and(self._near_lines, self.unexplained)
        left, top, width, height = cv2.boundingRect(_eroded(worth_a_look, 7))
        if not width:
            return []
        left, top = max(left - 8, 0), max(top - 8, 0)
        window = np.s_[top : top + height + 16, left : left + width + 16]
        least = cv2.convertScaleAbs(self._detail[window], alpha=strictness, beta=1)
        bright = cv2.bitwise_and(cv2.compare(self._above_mean[window], least, cv2.CMP_GT), worth_a_look[window])
        contours, _ = cv2.findContours(bright, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE, offset=(left, top))
        return [contour for contour in contours if len(contour) > _LEAST_CONTOUR]

    def is_busy(self) -> bool:
        """Whether there is a patch of fine detail, broader than any one edge makes, as in every kind of barcode."""
        return cv2.countNonZero(_eroded(_above(self._detail, _BUSY) & self.unexplained, 11)) > 0

    @cached_property
    def lines(self) -> Array:
        """How much darker than both its sides a thin line is. A mere edge, as on a checked cloth, gives nothing."""
        return cv2.morphologyEx(self.grey, cv2.MORPH_BLACKHAT, np.ones((7, 7), np.uint8))

    @cached_property
    def _near_lines(self) -> Array:
        """Following the grain or pattern of the rest of the table would take longer than reading the cards."""
        lined = cv2.compare(cv2.blur(self.lines, (7, 7)), cv2.max(self._detail, _FAINT), cv2.CMP_GT)
        return cv2.dilate(
            cv2.bitwise_and(_eroded(lined, 3), _above(self._detail, _FLAT + 1)), np.ones((15, 15), np.uint8)
        )


def _above(values: Array, least: int) -> Array:
    return cv2.threshold(values, least, 255, cv2.THRESH_BINARY)[1]


def _eroded(mask: Array, breadth: int) -> Array:
    return cv2.erode(mask, np.ones((breadth, breadth), np.uint8), borderValue=(0,))


def levels_of(grey: Array, frame_side: int) -> list[Level]:
    """All that are worth searching, starting with the likeliest."""
    sizes = [grey := _brightened(grey)]
    while min(grey.shape) >= 2 * _LEAST_SIDE:
        height, width = grey.shape[0] // 2, grey.shape[1] // 2
        grey = cv2.resize(grey[: height * 2, : width * 2], (width, height), interpolation=cv2.INTER_AREA)
        sizes.append(grey)
    levels = [Level(grey, halvings) for halvings, grey in enumerate(sizes) if grey.size <= _MOST_PIXELS]
    return sorted(levels, key=lambda level: abs(math.log(frame_side / level.reduction / _LIKELIEST_SIDE)))


def _brightened(grey: Array) -> Array:
    """Make up for dim light, unless all there is to see is a dark cloth."""
    step = max(2, max(grey.shape) // 200)
    darkest, brightest, _, _ = cv2.minMaxLoc(cv2.blur(grey[::step, ::step], (2, 2)))
    if brightest > _WELL_LIT or brightest - darkest < 0.45 * brightest + 6:
        return grey
    return cv2.convertScaleAbs(grey, alpha=min(_WELL_LIT / brightest, 3))
