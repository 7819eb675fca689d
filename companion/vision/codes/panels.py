"""Private. Finds the white panels that hold our codes, as bright rings with finder squares inside."""

import cv2
import numpy as np

from companion.decks import face
from companion.vision.codes import optics
from companion.vision.codes.codebook import ANY_CODE, DATA
from companion.vision.codes.levels import Level
from companion.vision.codes.pose import FROM_MODULES, TO_MODULES, Array, Pose, corners_of, sample

_LEAST_AREA = 200
"""Pixels in a panel: about half a pixel a module."""
_AMPLE_AREA = 700
"""Anything smaller is better found at the next level."""
_LEAST_LIKENESS = 0.58
_QUARTER_TURN = FROM_MODULES @ np.array([[0, 1, 0], [-1, 0, 0], [0, 0, 1]]) @ TO_MODULES
_Y, _X = np.meshgrid(optics.STEPS, optics.STEPS, indexing="ij")
_SAMPLES = (FROM_MODULES @ [_X.ravel(), _Y.ravel(), np.ones(_X.size)]).astype(np.float32)


def find_panels(level: Level, contours: list[Array]) -> list[Pose]:
    """Rough poses, likeliest first. Whether a card is seen in a mirror is left open."""
    least_area = _LEAST_AREA if level.is_finest else _AMPLE_AREA
    poses = [pose for contour in contours if (pose := _as_square(contour, least_area)) is not None]
    if not poses:
        return []
    x, y, w = (np.array(poses, np.float32) @ _SAMPLES).swapaxes(0, 1)
    seen = _standardised(sample(level.grey, x / w, y / w))
    likeness = (seen @ _TEMPLATES.T) / np.sqrt((seen * seen) @ _JUDGED.T + 1e-3)
    best, turns = likeness.max(axis=1), likeness.argmax(axis=1)
    return [
        level.to_picture @ poses[index] @ np.linalg.matrix_power(_QUARTER_TURN, turns[index])
        for index in np.argsort(-best)
        if best[index] > _LEAST_LIKENESS
    ]


def _as_square(contour: Array, least_area: float) -> Pose | None:
    """Take a four-sided bright shape for a panel, or a dark one for its code, at some quarter turn."""
    hull = cv2.convexHull(contour)
    area = cv2.contourArea(hull)
    if area < least_area or (around := cv2.arcLength(hull, closed=True)) ** 2 > 24 * area:
        return None
    corners = cv2.approxPolyDP(hull, 0.03 * around, closed=True)
    if len(corners) != 4:
        return None
    # OpenCV runs round holes the other way, which gives them a positive area.
    dark = cv2.contourArea(contour, oriented=True) > 0
    # Blur rounds corners off, and a contour runs half a pixel to the bright side of the edge.
    growth = ((area + (-around if dark else around) / 2) / cv2.contourArea(corners)) ** 0.5
    square = face.CODE if dark else face.PANEL
    return cv2.getPerspectiveTransform(
        corners_of(square, (1 / growth - 1) * square.width / 2), corners.astype(np.float32)
    )


def _standardised(samples: Array) -> Array:
    """Rows of samples without their broad changes of light."""
    squares = samples.reshape(-1, optics.SIDE, optics.SIDE)
    return np.asarray(squares - _BROAD @ squares @ _BROAD.T).reshape(len(samples), -1)


def _templates() -> tuple[Array, Array]:
    """A soft drawing of what all panels share, and where they share it, at each quarter turn."""
    drawn = optics.blurred(ANY_CODE, optics.lens(1.1), optics.lens(1.1))[0, 0].reshape(optics.SIDE, optics.SIDE)
    judged = ~np.pad(DATA, optics.RIM)
    template = _standardised(drawn.reshape(1, -1)).reshape(drawn.shape) * judged
    template /= np.linalg.norm(template)
    turned = np.array([[np.rot90(square, turns).ravel() for turns in range(4)] for square in (template, judged)])
    return turned[0].astype(np.float32), turned[1].astype(np.float32)


_BROAD = np.maximum(1 - abs(optics.STEPS[:, None] - optics.STEPS) / 6, 0)
_BROAD /= _BROAD.sum(axis=1, keepdims=True)
_TEMPLATES, _JUDGED = _templates()
