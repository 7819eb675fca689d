"""Finds the white panels that hold our codes, as bright rings with finder squares inside."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from companion.decks import face
from companion.vision.codes import optics
from companion.vision.codes.codebook import ANY_CODE, DATA
from companion.vision.codes.levels import Level
from companion.vision.face_pose import (
    CARD,
    FROM_MODULES,
    MIRROR,
    TO_MODULES,
    FacePose,
    Footprint,
    corners_of,
    footprint_of,
)
from companion.vision.geometry import Array, homography
from companion.vision.pictures import sample

_LEAST_AREA = 200
"""Pixels in a panel: about half a pixel a module."""
_AMPLE_AREA = 700
"""Anything smaller is better found at the next level."""
_LEAST_LIKENESS = 0.52
"""A correlation with what all panels share. Checks and lettering seldom reach it."""
_LEAST_LIKENESS_INSIDE = 0.15
"""Without the rim, which any dark square has too."""
_CLEAR_LIKENESS_INSIDE = 0.55
"""The same correlation for finder squares that are beyond doubt."""
_BEYOND_CODE, _BEYOND_PANEL = 0.7, -0.2
"""Pixels by which a traced outline lies outside a dark code and a bright panel."""
_STRAIGHT = 0.03
"""Of a shape's perimeter: how far a straight side may waver."""
_FOUR_SIDED, _BOXLIKE = 0.88, 0.8
"""How much of a shape its four corners must hold, or else how much of its box it must fill."""
_TEMPLATE_BLUR = optics.blur_of(1, 1)
"""Modules: midway in the range of blur that can be read."""
_AT_A_TIME = 500
"""Squares judged in one go, which bounds the memory that a cluttered picture takes."""
_OUTWARDS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], np.float32)
_WAYS_UP = [0, 1, 2, 3], [2, 3, 0, 1], [1, 0, 3, 2], [3, 2, 1, 0]
_QUARTER_TURN = FROM_MODULES @ np.array([[0, 1, 0], [-1, 0, 0], [0, 0, 1]]) @ TO_MODULES
_TURNS = np.array([np.linalg.matrix_power(_QUARTER_TURN, turns) for turns in range(4)])
_Y, _X = np.meshgrid(optics.STEPS, optics.STEPS, indexing="ij")
_SAMPLES = (FROM_MODULES @ [_X.ravel(), _Y.ravel(), np.ones(_X.size)]).astype(np.float32)


class Panel(NamedTuple):
    """A square that may hold one of our codes."""

    pose: FacePose
    footprint: Footprint
    clear: bool
    """Whether its finder squares show unmistakably."""

    @property
    def either_way(self) -> tuple[FacePose, FacePose]:
        return self.pose, self.pose @ MIRROR


def squares_among(level: Level, contours: list[Array]) -> list[FacePose]:
    """Each squarish bright shape taken for a panel, and each dark one for a code, at some quarter turn."""
    least_area = _LEAST_AREA if level.reduction == 1 else _AMPLE_AREA
    long = (contour for contour in contours if len(contour) ** 2 > 8 * least_area)
    return [pose for contour in long if (pose := _as_square(contour, least_area)) is not None]


def cards_among(contours: list[Array]) -> list[FacePose]:
    """Each oblong taken for a whole card, all four ways: from far off, its edge may be all that shows clearly."""
    poses = []
    for contour in contours:
        if len(contour) ** 2 > 50 * _LEAST_AREA and (shape := _four_sided(contour, 3 * _LEAST_AREA)):
            corners, area = shape
            if math.dist(corners[0], corners[1]) > math.dist(corners[1], corners[2]):
                corners = corners[[1, 2, 3, 0]]
            margin = _rounding(corners, area) * CARD.width
            poses += [_pose_of(CARD, margin, corners[order]) for order in _WAYS_UP]
    return poses


def likely_panels(level: Level, poses: list[FacePose]) -> list[Panel]:
    """Those that show finder squares, turned upright, likeliest first. Whether they are mirrored is left open."""
    batches = (poses[start : start + _AT_A_TIME] for start in range(0, len(poses), _AT_A_TIME))
    return [panel for batch in batches for panel in _likely_in_batch(level, batch)]


def _likely_in_batch(level: Level, poses: list[FacePose]) -> list[Panel]:
    stack = np.array(poses)
    x, y, w = stack.astype(np.float32).reshape(-1, 3).dot(_SAMPLES).reshape(len(poses), 3, -1).swapaxes(0, 1)
    seen = _standardised(sample(level.grey, x / w, y / w))
    whole, inside = ((seen @ _TEMPLATES.T) / np.sqrt((seen * seen) @ _JUDGED.T + 1e-3)).reshape(-1, 2, 4).swapaxes(0, 1)
    turns = (whole + inside).argmax(axis=1)
    best = whole.max(axis=1) * (inside.max(axis=1) > _LEAST_LIKENESS_INSIDE)
    likely = np.argsort(-best)[: np.count_nonzero(best > _LEAST_LIKENESS)]
    clear = inside.max(axis=1) > _CLEAR_LIKENESS_INSIDE
    upright = level.to_picture @ stack[likely] @ _TURNS[turns[likely]]
    return list(map(Panel, upright, map(footprint_of, upright), clear[likely].tolist()))


def _as_square(contour: Array, least_area: float) -> FacePose | None:
    if not (shape := _four_sided(contour, least_area)):
        return None
    corners, area = shape
    # OpenCV runs round holes the other way, which gives them a positive area.
    dark = cv2.contourArea(contour, oriented=True) > 0
    # A contour runs on the bright side of the edge.
    square, pixels_beyond = (face.CODE, _BEYOND_CODE) if dark else (face.PANEL, _BEYOND_PANEL)
    margin = square.width * (pixels_beyond / area**0.5 + _rounding(corners, area))
    return _pose_of(square, margin, corners)


def _four_sided(contour: Array, least_area: float) -> tuple[Array, float] | None:
    """The corners, clockwise, and the area of a shape that is not too long and thin."""
    _, _, width, height = cv2.boundingRect(contour)
    if width * height < least_area or width > 3 * height or height > 3 * width:
        return None
    hull = cv2.convexHull(contour)
    area = cv2.contourArea(hull)
    if area < least_area or (around := cv2.arcLength(hull, closed=True)) ** 2 > 24 * area:
        return None
    corners = cv2.approxPolyDP(hull, _STRAIGHT * around, closed=True)
    if len(corners) == 4 and cv2.contourArea(corners) > _FOUR_SIDED * area:
        return corners.reshape(4, 2).astype(np.float32), area
    # A ragged shape, or one that lacks a corner, is better boxed in.
    box = cv2.minAreaRect(hull)
    return (cv2.boxPoints(box), area) if area > _BOXLIKE * math.prod(box[1]) else None


def _pose_of(area: face.Area, margin: float, corners: Array) -> FacePose:
    """`corners` lie `margin` millimetres outside the area."""
    return homography(corners_of(area) + _OUTWARDS * np.float32(margin), corners)


def _rounding(corners: Array, area: float) -> float:
    """The margin, as a share of its width, that a shape loses when straight sides join its blurred corners."""
    return (math.sqrt(min(cv2.contourArea(corners) / area, 1)) - 1) / 2


def _standardised(samples: Array) -> Array:
    """Rows of samples without their broad changes of light."""
    squares = samples.reshape(-1, optics.SIDE, optics.SIDE)
    return np.asarray(squares - _BROAD @ squares @ _BROAD.T).reshape(len(samples), -1)


def _templates() -> tuple[Array, Array]:
    """A soft drawing of what all panels share, and where they share it: whole, then inside only, at each turn."""
    drawn = _standardised(optics.blurred([ANY_CODE], [_TEMPLATE_BLUR])[0, 0]).reshape(optics.SIDE, optics.SIDE)
    shared = ~np.pad(DATA, optics.RIM)
    inside = shared & (np.maximum(abs(_X), abs(_Y)) < 9)
    pairs = [
        (np.rot90(drawn * judged, turns) / np.linalg.norm(drawn * judged), np.rot90(judged, turns))
        for judged in (shared, inside)
        for turns in range(4)
    ]
    templates, judged = np.array(pairs, np.float32).reshape(len(pairs), 2, -1).swapaxes(0, 1)
    return templates, judged


_BROAD = np.maximum(1 - abs(optics.STEPS[:, None] - optics.STEPS) / 6, 0)
_BROAD /= _BROAD.sum(axis=1, keepdims=True)
_TEMPLATES, _JUDGED = _templates()
