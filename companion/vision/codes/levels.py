"""A picture at every size by halves, each with the outlines of its bright shapes.

The finders look for cards only at the size that suits them, whether they lie far off or fill the picture.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from companion.vision.geometry import Array, zoom
from companion.vision.pictures import binned

_MOST_PIXELS = 4_000_000
"""A larger size takes too long, and its cards show as well at the next."""
_LEAST_SIDE = 48
"""Pixels. No card fits into less."""
_LEAST_CONTOUR = 44
"""Pixels round a code of half a pixel a module."""
_GRAIN, _GRAINY = 10, 0.25
"""Grey levels of curvature across and down at once, which edges have not, and the share of pixels that must have it."""
_STRIP_GAP = 24
"""Rows from one strip in which grain is measured to the next."""
_FLAT = 3
"""Grey levels of detail that are only noise."""
_FAINT = 7
"""The least depth of the thin lines on a card."""
_BUSY = 6
"""The least detail in a barcode."""
_COSTLY_PIXELS = 200_000
"""Outlining a fine pattern over so many takes as long as reading ten cards."""
_WELL_LIT = 150
"""The brightest grey level of a picture that needs no brightening."""
_LEAST_RANGE, _RANGE_NOISE, _MOST_BRIGHTENING = 0.45, 6, 3
"""Paper and ink span this share of the brightest level, and so many levels more. Beyond that gain, all is noise."""
_PATTERNED = 0.4
"""The share of a picture with strong detail beyond which it must be the cloth's own."""
_FINER_LINES = 0.85
"""Of the detail: how much must be thin lines when those are sought with the narrower measure, which finds less."""
_HALO = 5
"""The width of the line round a card in which its edge still makes detail."""
_LIKELIEST_SIDE = 1000
"""In a frame reduced to about this many pixels across, a table's cards are large enough to find, and no larger."""
_LEAST_PRINT = 150
"""Pixels in an island of print: a small part of any third of a card."""
_STRAIT = 5
"""Pixels. Patches of print that lie closer are one island."""


class Tracing(NamedTuple):
    strictness: float
    """How much brighter than its surroundings a shape must be, in units of how much they vary.

    A fixed threshold would lose the thin frame beside a dark table, where the mean is low.
    """
    reach: int
    """Pixels round the thin lines. Following the table's own pattern would take longer than reading the cards."""


class Level:
    """The picture at one size."""

    def __init__(self, grey: Array, halvings: int) -> None:
        self._sharp = grey
        self.reduction = 2**halvings
        self.to_picture = zoom(self.reduction)
        self._explained = 0

    @cached_property
    def grey(self) -> Array:
        """Softened if it shows the weave of a cloth or much noise, whose every speck would be traced."""
        return cv2.GaussianBlur(self._sharp, (3, 3), 0) if _is_grainy(self._sharp) else self._sharp

    @cached_property
    def _mean(self) -> Array:
        return cv2.blur(self.grey, (5, 5))

    @cached_property
    def _detail(self) -> Array:
        return cv2.blur(cv2.absdiff(self.grey, self._mean), (7, 7))

    @cached_property
    def unexplained(self) -> Array:
        """Where there is detail that no card explains."""
        return _above(self._detail, _FLAT)

    def explain(self, outlines: Sequence[Array]) -> None:
        """Leave these convex outlines in the picture, a list that only grows, out of any further search."""
        if new := [(each / self.reduction).astype(np.int32) for each in outlines[self._explained :]]:
            for outline in new:
                cv2.fillConvexPoly(self.unexplained, outline, (0,))
            cv2.polylines(self.unexplained, new, True, (0,), _HALO)
            self._explained = len(outlines)

    def contours(self, tracing: Tracing) -> list[Array]:
        """Round what is brighter than its surroundings."""
        strictness, reach = tracing
        if not cv2.countNonZero(broad := _eroded(self.unexplained, 5)):
            return []
        left, top, width, height = cv2.boundingRect(lined := cv2.bitwise_and(self._lined, broad))
        if not width:
            return []
        left, top = max(left - reach, 0), max(top - reach, 0)
        window = np.s_[top : top + height + 2 * reach, left : left + width + 2 * reach]
        worth_a_look = cv2.bitwise_and(_dilated(lined[window], 2 * reach + 1), self.unexplained[window])
        least = cv2.convertScaleAbs(self._detail[window], alpha=strictness, beta=1)
        bright = cv2.bitwise_and(
            cv2.compare(cv2.subtract(self.grey[window], self._mean[window]), least, cv2.CMP_GT), worth_a_look
        )
        contours, _ = cv2.findContours(bright, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE, offset=(left, top))
        return [contour for contour in contours if len(contour) > _LEAST_CONTOUR]

    def islands(self) -> list[Array]:
        """The contours of the patches of thin lines that are left unexplained."""
        lined = _eroded(_dilated(cv2.bitwise_and(self._lined, self.unexplained), _STRAIT), _STRAIT)
        contours, _ = cv2.findContours(lined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        return [contour.astype(np.float32) for contour in contours if cv2.contourArea(contour) > _LEAST_PRINT]

    def busy(self) -> Array:
        """The patches of fine detail, broader than any one edge makes, as in every kind of barcode."""
        return _eroded(self._strong_detail(), 11)

    def is_finely_busy(self) -> bool:
        """Whether such a patch has thin lines in it, which even small checks have not."""
        patches = self.busy()
        return cv2.countNonZero(patches) > 0 and cv2.countNonZero(cv2.bitwise_and(patches, self._lined)) > 0

    def is_patterned(self) -> bool:
        """Whether there is detail over so much of the picture that it must be the cloth's own."""
        return cv2.countNonZero(self._strong_detail()) > _PATTERNED * self.grey.size

    def _strong_detail(self) -> Array:
        return _above(self._detail, _BUSY) & self.unexplained

    @cached_property
    def lines(self) -> Array:
        """How much darker than both its sides a thin line is. A mere edge, as on a checked cloth, gives nothing."""
        return _lines_in(self.grey, 7)

    @cached_property
    def _lined(self) -> Array:
        """Where the detail is that of thin lines."""
        lined = self._mostly(self.lines, 1)
        if lined.size > _COSTLY_PIXELS and cv2.countNonZero(_dilated(lined, 15)) > lined.size / 2:
            # The cloth's own pattern is fine enough to pass for lines, but a card's are thinner still.
            return self._mostly(_lines_in(self.grey, 5), _FINER_LINES)
        return lined

    def _mostly(self, lines: Array, least: float) -> Array:
        """Where there is at least `least` times as much of these lines as of detail."""
        enough = cv2.convertScaleAbs(cv2.max(self._detail, _FAINT), alpha=least)
        return _eroded(cv2.compare(cv2.blur(lines, (7, 7)), enough, cv2.CMP_GT), 3) & _above(self._detail, _FLAT + 1)


def _is_grainy(grey: Array) -> bool:
    rows = np.flatnonzero(np.arange(len(grey)) % _STRIP_GAP < 3)
    curvature = abs(cv2.Sobel(grey[rows], cv2.CV_16S, 2, 2)[1::3])
    return bool(np.count_nonzero(curvature > _GRAIN) > _GRAINY * curvature.size)


def _lines_in(grey: Array, narrower_than: int) -> Array:
    # Without the black border, a check that the picture's edge cuts short would be a line.
    return cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, np.ones((narrower_than,) * 2, np.uint8), borderValue=(0,))


def _above(values: Array, least: int) -> Array:
    return cv2.threshold(values, least, 255, cv2.THRESH_BINARY)[1]


def _dilated(mask: Array, breadth: int) -> Array:
    return cv2.dilate(mask, np.ones((breadth, breadth), np.uint8))


def _eroded(mask: Array, breadth: int) -> Array:
    return cv2.erode(mask, np.ones((breadth, breadth), np.uint8), borderValue=(0,))


def levels_of(grey: Array, frame_side: int) -> list[Level]:
    """All that are worth searching, starting with the likeliest."""
    sizes = [grey]
    while min(grey.shape) >= 2 * _LEAST_SIDE:
        sizes.append(grey := binned(grey, 2))
    levels = [Level(grey, halvings) for halvings, grey in enumerate(sizes) if grey.size <= _MOST_PIXELS]
    return sorted(levels, key=lambda level: abs(math.log(frame_side / level.reduction / _LIKELIEST_SIDE)))


def brightened(grey: Array) -> Array:
    """Make up for dim light, unless all there is to see is a dark cloth."""
    step = max(2, max(grey.shape) // 200)
    darkest, brightest, _, _ = cv2.minMaxLoc(cv2.blur(grey[::step, ::step], (2, 2)))
    if brightest > _WELL_LIT or brightest - darkest < _LEAST_RANGE * brightest + _RANGE_NOISE:
        return grey
    return cv2.convertScaleAbs(grey, alpha=min(_WELL_LIT / brightest, _MOST_BRIGHTENING))
