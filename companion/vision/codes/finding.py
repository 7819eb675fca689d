"""Private. Finds the white panels that hold our codes, at any size, as bright rings with finder squares inside."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from companion.decks import face
from companion.vision.codes import optics
from companion.vision.codes.codebook import ANY_CODE, DATA
from companion.vision.codes.pose import FROM_MODULES, TO_MODULES, Array, Pose, pose_from, sample, zoom

_MOST_PIXELS = 4_000_000
_LEAST_SIDE = 60
_LEAST_AREA = 200
"""Pixels in a panel: about half a pixel a module."""
_LEAST_LIKENESS = 0.45
_QUARTER_TURN = FROM_MODULES @ np.array([[0, 1, 0], [-1, 0, 0], [0, 0, 1]]) @ TO_MODULES
_Y, _X = np.meshgrid(optics.STEPS, optics.STEPS, indexing="ij")
_SAMPLES = (FROM_MODULES @ [_X.ravel(), _Y.ravel(), np.ones(_X.size)]).astype(np.float32)


class Level(NamedTuple):
    """The picture at one size."""

    grey: Array
    to_picture: Array
    contours: list[Array]
    """Of whatever is brighter than its surroundings, and large enough to be a panel."""


def levels(grey: Array) -> Iterator[Level]:
    """From the smallest size, at which cards held close show best, to the largest."""
    sizes = [grey]
    while min(grey.shape) >= 2 * _LEAST_SIDE:
        height, width = grey.shape[0] // 2, grey.shape[1] // 2
        grey = cv2.resize(grey[: height * 2, : width * 2], (width, height), interpolation=cv2.INTER_AREA)
        sizes.append(grey)
    for halvings, grey in reversed(list(enumerate(sizes))):
        if grey.size <= _MOST_PIXELS:
            yield Level(grey, zoom(2**halvings), _bright_contours(grey))


def _bright_contours(grey: Array) -> list[Array]:
    bright = cv2.compare(cv2.subtract(grey, cv2.blur(grey, (7, 7))), 4, cv2.CMP_GT)
    contours, _ = cv2.findContours(bright, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    return [contour for contour in contours if len(contour) > 44]


def panels(level: Level) -> list[Pose]:
    """Rough poses, likeliest first. Whether a card is seen in a mirror is left open."""
    poses = [pose_from(face.PANEL, quad) for contour in level.contours if (quad := _quad(contour)) is not None]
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


def _quad(contour: Array) -> Array | None:
    """The corners, clockwise, of a four-sided bright shape."""
    # OpenCV runs round holes the other way, which gives them a positive area.
    if cv2.contourArea(contour, oriented=True) > 0:
        return None
    hull = cv2.convexHull(contour)
    area, around = cv2.contourArea(hull), cv2.arcLength(hull, closed=True)
    if area < _LEAST_AREA or around**2 > 24 * area:
        return None
    corners = cv2.approxPolyDP(hull, 0.03 * around, closed=True)
    if len(corners) != 4:
        return None
    # Blur rounds corners off, and a contour runs half a pixel inside the edge.
    growth = ((area + around / 2) / cv2.contourArea(corners)) ** 0.5
    quad = corners.reshape(4, 2).astype(np.float32)
    middle = quad.sum(axis=0) / 4
    return np.asarray(middle + (quad - middle) * growth)


def _standardised(samples: Array) -> Array:
    """Rows of samples without their broad changes of light."""
    squares = samples.reshape(-1, optics.SIDE, optics.SIDE)
    return np.asarray(squares - _BROAD @ squares @ _BROAD.T).reshape(len(samples), -1)


def _templates() -> tuple[Array, Array]:
    """A soft drawing of what all panels share, and where they share it, at each quarter turn."""
    drawn = optics.blurred(ANY_CODE, optics.lens(0.9), optics.lens(0.9))[0, 0]
    judged = ~np.pad(DATA, optics.RIM)
    template = _standardised(drawn.reshape(1, -1)).reshape(drawn.shape) * judged
    template /= np.linalg.norm(template)
    turned = np.array([[np.rot90(square, turns).ravel() for turns in range(4)] for square in (template, judged)])
    return turned[0].astype(np.float32), turned[1].astype(np.float32)


_BROAD = np.maximum(1 - abs(optics.STEPS[:, None] - optics.STEPS) / 6, 0)
_BROAD /= _BROAD.sum(axis=1, keepdims=True)
_TEMPLATES, _JUDGED = _templates()
