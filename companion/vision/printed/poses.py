"""A printed card's pose is the homography from its face to a picture. The face runs from -1 to 1 each way."""

import numpy as np

from companion.decks import face
from companion.sightings import Quad
from companion.vision.geometry import Array, Corners, area, homography

SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], np.float32)
PROPORTION = face.HEIGHT / face.WIDTH
TO_SQUARE = np.array([[2 / face.WIDTH, 0, -1], [0, 2 / face.HEIGHT, -1], [0, 0, 1]])
"""From millimetres."""
_IDENTITY = np.eye(3)


def pose_of(corners: Corners | Quad) -> Array:
    return homography(SQUARE, corners)


def size_of(corners: Corners) -> float:
    """The width of a card that would take up as much of the picture if it were seen square on."""
    return float((area(corners) / PROPORTION) ** 0.5)


def nudge(terms: Array) -> Array:
    """A homography near the identity, from its eight terms."""
    return np.asarray(np.append(terms, 0).reshape(3, 3) + _IDENTITY)


def nudge_slopes(points: Array) -> Array:
    """How each point moves with each term of a `nudge`, shaped (8, points, 2)."""
    slopes = np.zeros((8, *points.shape), np.float32)
    slopes[:2, :, 0] = slopes[3:5, :, 1] = points.T
    slopes[2, :, 0] = slopes[5, :, 1] = 1
    slopes[6:] = -points.T[..., None] * points
    return slopes
