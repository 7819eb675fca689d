"""Finds other products' labels among our cards, so that no more time is spent on seeking a card in them.

A label is a small island of dense print. So is a third of a card under a hand, but that has a bar of our frame in it.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from companion.vision.codes.levels import Level
from companion.vision.face_pose import CARD, FacePose, Footprint, footprint_of, slopes
from companion.vision.geometry import Array
from companion.vision.pictures import warp

_LEAST_RADIUS, _MOST_RADIUS = 12, 44
"""Millimetres. Smaller print is not worth the test, and larger may be a whole card, whose radius is 54."""
_DENSE = 0.42
"""Of the circle round an island: how much must be print. A square fills 0.64."""
_INNER = 0.6
"""Of its radius: half the side of a square that lies wholly on an island."""
_ANGLES, _STEP = np.radians(np.arange(0, 180, 6)), 3
"""The ways in which a bar is sought, and the millimetres between samples along it."""
_RUN, _FLANK = 7, 3
"""Samples for which a bar runs on, as a code's rows do not, and millimetres from its middle to the ground beside it."""
_BAR_DEPTH = 0.75
"""Of the standard deviation of the island's shades. Codes reach about 0.7, and bars seldom less than 1.1."""
_BARS_SHOW = 0.95
"""Pixels a millimetre from which a card always shows a bar."""
_CENTRED, _FILLED = 0.2, 0.9
"""Of an island's radius: how near its middle a square must lie, and how wide it must be, to be all of the island."""
_SIDE = 2 * _MOST_RADIUS + 1


class Label(NamedTuple):
    outline: Array
    is_sure: bool
    """Otherwise it may yet be a card, seen from too far for its bars to show."""


def find_labels(level: Level, cards: Sequence[FacePose], squares: Sequence[Footprint]) -> list[Label]:
    """In what the level leaves unexplained. `cards` give the scale, and `squares` have been found to be no codes."""
    islands, labels = level.islands(), []
    middles = [footprint_of(card, CARD)[:2] for card in cards] if islands else []
    for island in islands:
        outline = cv2.convexHull(cv2.transform(island, level.to_picture[:2]))
        middle, radius = cv2.minEnclosingCircle(outline)
        distances = [math.dist(middle, other) for other in middles]
        from_table = slopes(cards[distances.index(min(distances))])
        if _is_barless_print(level.grey, island, from_table / level.reduction):
            is_sure = cv2.SVDecomp(from_table)[0].min() > _BARS_SHOW * level.reduction or any(
                math.dist(middle, (x, y)) < _CENTRED * radius and width > _FILLED * radius for x, y, width in squares
            )
            labels.append(Label(outline, is_sure))
    return labels


def _is_barless_print(grey: Array, island: Array, from_table: Array) -> bool:
    """`from_table` takes a step in millimetres to one in pixels."""
    on_table = cv2.transform(island, cv2.invert(from_table)[1])
    middle, radius = cv2.minEnclosingCircle(on_table)
    if not _LEAST_RADIUS < radius < _MOST_RADIUS or cv2.contourArea(on_table) < _DENSE * math.pi * radius**2:
        return False
    from_patch = np.column_stack([from_table, from_table.dot(np.subtract(middle, _MOST_RADIUS))])
    patch = warp(grey, from_patch, (_SIDE, _SIDE))
    lines = patch.take(_LINES[_MOST_RADIUS - int(radius) : _MOST_RADIUS + int(radius) + 1])
    ridges = cv2.subtract(cv2.min(lines[: -2 * _FLANK], lines[2 * _FLANK :]), lines[_FLANK:-_FLANK])
    inside = np.s_[round(_MOST_RADIUS - _INNER * radius) : round(_MOST_RADIUS + _INNER * radius)]
    spread = cv2.meanStdDev(patch[inside, inside])[1].item()
    return bool(cv2.erode(ridges, np.ones((1, _RUN), np.uint8)).max() < _BAR_DEPTH * spread)


def _lines() -> Array:
    """Indices into a patch of a pixel a millimetre: by offset across a line, then by angle and step along it."""
    across = np.arange(-_MOST_RADIUS, _MOST_RADIUS + 1)
    places = (1j * across[:, None, None] + across[::_STEP]) * np.exp(1j * _ANGLES)[:, None]
    rows, columns = np.rint(np.array([places.imag, places.real]) + _MOST_RADIUS).astype(int)
    return np.asarray(np.ravel_multi_index((rows, columns), (_SIDE, _SIDE), mode="clip")).reshape(_SIDE, -1)


_LINES = _lines()
