"""Where each point of a card's face is in the picture, even if the paper curls or the lens bends it."""

import math

import numpy as np

from companion.decks import face
from companion.sightings import Quad
from companion.vision.face_pose import CARD, FacePose, corners_of
from companion.vision.geometry import Array, as_quad, project
from companion.vision.pictures import Crop

Shape = Array
"""Six rows of pixels (x, y): what each of a point's `powers` adds to its place. Several may be stacked."""

SIZE = np.array([face.WIDTH, face.HEIGHT], np.float32)
_UNIT = face.HEIGHT / 2
_FACTORS = np.triu_indices(3)


def powers(points: Array) -> Array:
    """1, x, y, xx, xy and yy of points in millimetres, measured from the card's middle in half heights."""
    scaled = np.ones((*np.shape(points)[:-1], 3), np.float32)
    scaled[..., 1:] = (points - SIZE / 2) / _UNIT
    return np.asarray(scaled.take(_FACTORS[0], axis=-1) * scaled.take(_FACTORS[1], axis=-1))


_GRID = (np.mgrid[0:1:4j, 0:1:4j].T.reshape(-1, 2) * SIZE).astype(np.float32)
_FROM_GRID = np.linalg.pinv(powers(_GRID))
_HALF_TURN = np.array([1, -1, -1, 1, 1, 1], np.float32)[:, None]
_CORNERS = powers(corners_of(CARD))


def shape_of(pose: FacePose) -> Shape:
    return np.asarray(_FROM_GRID @ project(pose, _GRID))


def steps(shape: Shape) -> Array:
    """Where a millimetre across the card leads in the picture, and one down it, as two rows."""
    return shape[..., 1:3, :] / _UNIT


def resolution(shape: Shape) -> float:
    """Pixels a millimetre, on average over all directions."""
    return math.sqrt(abs(np.linalg.det(steps(shape))))


def upside_down(shape: Shape) -> Shape:
    return np.asarray(shape * _HALF_TURN)


def corners(shape: Shape) -> Quad:
    return as_quad(_CORNERS @ shape)


def planes(crop: Crop, shapes: Shape, points: Array) -> Array:
    """Where points of cards are in a crop, by axis, shape and point. They are given by their `powers`."""
    by_axis = shapes.transpose(2, 0, 1).astype(np.float32, order="C")
    by_axis[..., 0] -= crop.origin[:, None]
    return np.asarray(by_axis.reshape(-1, 6) / crop.reduction @ points.T).reshape(2, len(shapes), -1)
