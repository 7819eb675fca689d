"""Finds more cards once some are known, by sliding a card's two rectangles over the table (oriented edge matching).

This needs no whole outline, so it finds cards that touch, or whose border has the colour of the table.
"""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from companion.frames import Frame
from companion.tracking.plane import TablePlane
from companion.vision import geometry
from companion.vision.geometry import Array, Corners
from companion.vision.masks import dilated, filled
from companion.vision.pictures import cut_out
from companion.vision.symbols.layout import CARD, PICTURE, corners_of

_PER_MM = 1.2  # pixels of the table seen from above
_MOST_PIXELS, _NEARBY = 800, 200  # along a side of that view: for a whole spread, and for one card
_TURN_STEP, _SAME_DIRECTION = 3, 10  # degrees
_CLEAR_STEP = 60  # Sobel's measure of an edge, about 20 grey levels
_VOTES = 4  # of a point on a clear edge; one beside it, or on a faint one, has half
_ALONG = np.linspace(0.08, 0.92, 10)[:, None]
_LEAST_SUPPORT = 0.42  # share of all votes; the frame of the picture has two thirds of them


def likely_places(frame: Frame, cards: Sequence[Corners], most: int) -> list[Corners]:
    """Outlines like those of the cards but apart from them, the likeliest first."""
    return _search(frame, cards, cards, _MOST_PIXELS)[:most]


def places_near(frame: Frame, middle: Array, width: float, most: int) -> list[Corners]:
    """The same for a card of so many pixels across, which faces the camera somewhere about there."""
    card = _turned(corners_of(CARD), 0) * width / (CARD[2] * _PER_MM) + middle
    return _search(frame, [card], [], _NEARBY)[:most]


def _search(frame: Frame, cards: Sequence[Corners], found: Sequence[Corners], span: int) -> list[Corners]:
    outlines = np.array(cards, np.float64)
    to_table = _to_table(outlines)
    middle = geometry.project(to_table, outlines).mean(axis=(0, 1))
    seen = geometry.project(to_table, geometry.rectangle((frame.shape[1], frame.shape[0])))
    left, top, right, bottom = geometry.bounding_box(seen.clip(middle - span / 2, middle + span / 2))
    size = right - left, bottom - top
    to_frame = np.linalg.inv(to_table) @ geometry.zoom(1, left, top)
    view = cut_out(frame, geometry.project(to_frame, geometry.rectangle(size)), size)

    taken = filled(view.shape, (geometry.project(np.linalg.inv(to_frame), card) for card in found))
    support, turns = _best_support(view, dilated(taken, 3))
    rows, columns = np.nonzero((support > _LEAST_SUPPORT) & (support == cv2.dilate(support, np.ones((7, 7), np.uint8))))
    peaks = sorted(zip(columns, rows, strict=True), key=lambda peak: -support[peak[::-1]])
    places = (geometry.project(to_frame, _turned(corners_of(CARD), turns[y, x]) + np.array([x, y])) for x, y in peaks)
    is_mirrored = cv2.contourArea(np.asarray(cards[0], np.float32), oriented=True) < 0
    return [
        place[geometry.MIRRORED] if (cv2.contourArea(place, oriented=True) < 0) != is_mirrored else place
        for place in places
    ]


def _to_table(cards: Array) -> Array:
    """The homography after which every card has its true size and square corners (metric rectification)."""
    plane = TablePlane.around(cards.mean(axis=(0, 1)), cards, "bought deck").homography
    a, b, c, d = geometry.project(plane, cards).transpose(1, 0, 2)
    across, down = (b - a + c - d) / (2 * CARD[2] * _PER_MM), (d - a + c - b) / (2 * CARD[3] * _PER_MM)
    stretch = np.linalg.cholesky(np.linalg.inv((across.T @ across + down.T @ down) / len(cards))).T
    to_table: Array = np.vstack([stretch @ plane[:2], plane[2]])
    return to_table


def _best_support(view: Frame, taken: Array) -> tuple[Array, Array]:
    """For a card with its middle at each pixel: the greatest share of its sides that has an edge, and at what turn."""
    dx, dy = (cv2.Sobel(view, cv2.CV_32F, x, 1 - x) for x in (1, 0))
    steepest = (dx * dx + dy * dy).argmax(axis=2)[..., None]
    dx, dy = (np.take_along_axis(slope, steepest, axis=2)[..., 0] for slope in (dx, dy))
    directions = (np.degrees(np.arctan2(dx, -dy)).round() % 180).astype(np.uint8)
    strength = (_VOTES / 2 * np.minimum(np.hypot(dx, dy) / _CLEAR_STEP, 1)).round().astype(np.uint8)
    strength[taken] = 0
    (height, width), margin = directions.shape, round(CARD[3] * _PER_MM)
    edges = {}
    for turn in range(0, 180, _TURN_STEP):
        is_along = abs(abs(np.arange(256) - turn) - 90) > 90 - _SAME_DIRECTION
        on = strength * cv2.LUT(directions, is_along.view(np.uint8))
        edges[turn] = np.pad(on + cv2.dilate(on, np.ones((3, 3), np.uint8)), margin)
    best, turns = np.zeros((height, width), np.uint8), np.zeros((height, width), np.int16)
    for turn in range(0, 360, _TURN_STEP):
        votes = np.zeros_like(best)
        for area in (CARD, PICTURE):
            corners = _turned(corners_of(area), turn) + margin
            for side in range(4):
                points = corners[side] + _ALONG * (corners[side - 3] - corners[side])
                for x, y in points[:: 2 if area is CARD else 1].round().astype(int).tolist():
                    votes += edges[(turn + 90 * side) % 180][y : y + height, x : x + width]
        np.copyto(turns, turn, where=votes > best)
        best = np.maximum(best, votes)
    return cv2.GaussianBlur(best / np.float32(6 * len(_ALONG) * _VOTES), (3, 3), 0), turns


def _turned(points: Array, degrees: float) -> Array:
    """From millimetres on a card to the view's pixels from its middle."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    turned: Array = (points - np.divide(CARD[2:], 2)) * _PER_MM @ np.array([[cos, sin], [-sin, cos]])
    return turned
