"""The table's plane, as the cards that lie on it show it."""

from collections.abc import Sequence

import numpy as np

from companion.decks import face
from companion.sightings import Point
from companion.vision.face_pose import CARD, FacePose, corners_of

_MIDDLE = np.array([face.WIDTH / 2, face.HEIGHT / 2, 1])
_CORNERS = np.vstack([corners_of(CARD).T, np.ones(4)])
_OFF_THE_TABLE = 0.02
"""A card whose size is out by this share counts half, as it may be held in the air."""


def pose_at(place: Point, cards: Sequence[FacePose]) -> FacePose:
    """The pose of a card that lay on the table with its middle at `place`, at no angle in particular.

    Nearer cards count for more, since a lens bends the plane.
    """
    poses = np.array(cards)
    poses /= (poses @ _MIDDLE)[:, 2:, None]
    poses = np.array([[1, 0, -place[0]], [0, 1, -place[1]], [0, 0, 1]]) @ poses
    x, y, depth = (poses @ _CORNERS).swapaxes(0, 1)
    # The cube root of a card's area in the picture falls in a straight line to the horizon.
    sizes = (np.cbrt(abs(np.linalg.det(poses)))[:, None] / depth).ravel()
    places = np.column_stack([(x / depth).ravel(), (y / depth).ravel(), np.ones(depth.size)])
    weights = nearness = 1 / ((places[:, :2] ** 2).sum(axis=1) + (face.HEIGHT * sizes) ** 2)
    for _ in range(3):
        weighted = places.T * weights
        horizon = np.linalg.solve(weighted @ places, weighted @ sizes)
        weights = nearness / (1 + ((places @ horizon / sizes - 1) / _OFF_THE_TABLE) ** 2)
    flatten = np.array([(1, 0, 0), (0, 1, 0), horizon / horizon[2]])

    flat = flatten @ poses
    flat /= (flat @ _MIDDLE)[:, 2:, None]
    slopes = flat[:, :2, :2] - (flat @ _MIDDLE)[:, :2, None] * flat[:, 2:, :2]
    shape = np.average(slopes @ slopes.swapaxes(1, 2), axis=0, weights=weights.reshape(-1, 4).sum(axis=1))
    steps = np.linalg.cholesky(shape) * (1 if np.linalg.det(slopes).sum() > 0 else -1, 1)
    on_table = np.vstack([np.column_stack([steps, -steps @ _MIDDLE[:2]]), (0, 0, 1)])
    return np.asarray(np.array([[1, 0, place[0]], [0, 1, place[1]], [0, 0, 1]]) @ np.linalg.inv(flatten) @ on_table)
