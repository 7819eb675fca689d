"""Camera-motion compensation: one homography takes each picture to the first, so a card at rest keeps its place.

When most of the cards that were lying there have moved as one, it was the camera that wobbled, or was bumped, turned or
mirrored.
"""

import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from companion.sightings import Quad
from companion.tracking.plane import MEASURING_ERROR
from companion.tracking.scales import BESIDE, ON_TOP, SAME_PLACE

_Array = NDArray[Any]

# Distances are in widths of the card concerned.
_MOVED_AS_ONE = 0.14
"""How exactly one move of the camera must explain a card. Cards that are pushed by different hands miss by more."""
_MOST_TRIED = 6
"""Of the cards that have moved, each pair of the weightiest is tried as the camera's move."""
_STIFF, _LOOSE = 0.3, 1e-4
"""How strongly a fit resists a change that a few cards say little about."""
_SHAPE = np.array([[1, 0, 0, 0, -1, 0, 0, 0], [0, 1, 0, 1, 0, 0, 0, 0], *(math.sqrt(10) * np.eye(8)[6:])])
"""Of a homography's eight numbers, the sums that change shapes: stretch, shear and perspective."""


class Landmark(NamedTuple):
    """A card that lies on the table, and is in view."""

    remembered: Quad
    """In the steadied picture."""
    seen: Quad
    weight: float


class Stabilizer:
    def __init__(self) -> None:
        self._to_steady: _Array = np.eye(3)
        self._to_picture: _Array = np.eye(3)
        self._in_place: set[Quad] = set()
        """Outlines in the picture that were last found to be where they belong."""

    def steadied(self, outline: Quad) -> Quad:
        return _mapped_quad(self._to_steady, outline)

    def in_picture(self, outline: Quad) -> Quad:
        return _mapped_quad(self._to_picture, outline)

    def follow(self, landmarks: Sequence[Landmark]) -> bool:
        """Returns whether the camera jumped, and did not only wobble."""
        if (
            len(landmarks) < 2
            or sum(mark.weight * (1 if mark.seen in self._in_place else -1) for mark in landmarks) > 0
        ):
            return False
        remembered, seen, weights = (np.array(column, float) for column in zip(*landmarks, strict=True))
        seen = _mapped(self._to_steady, seen)
        errors = _errors(seen, remembered)
        unmoved = errors < SAME_PLACE
        self._in_place = {mark.seen for mark, error in zip(landmarks, errors, strict=True) if error <= MEASURING_ERROR}
        if weights[~unmoved].sum() > weights[unmoved].sum():
            # A bump turns and shifts the picture. A few cards fit any change of shape, so that needs more support.
            for shape, needed in (_STIFF, 1), (_LOOSE, 2 * max(weights[unmoved].sum(), 2)):
                together = _moved_as_one(seen, remembered, weights * ~unmoved, shape)
                if weights[together].sum() > max(weights[unmoved & ~together].sum(), needed):
                    self._apply(_fit(seen[together], remembered[together], _LOOSE, shape))
                    return True
        if unmoved.sum() > 1 and (usual := np.median(errors[unmoved])) > MEASURING_ERROR:
            # A card that is being nudged must not drag the picture with it.
            steady = unmoved & (errors <= 2 * usual)
            self._apply(_fit(seen[steady], remembered[steady], _STIFF, _STIFF))
        return False

    def _apply(self, correction: _Array) -> None:
        to_steady, self._in_place = correction @ self._to_steady, set()
        if np.linalg.cond(to_steady) < 1e12:
            self._to_steady = to_steady / np.abs(to_steady).max()
            self._to_picture = np.linalg.inv(self._to_steady)


def _moved_as_one(seen: _Array, remembered: _Array, weights: _Array, shape: float) -> _Array:
    """The weightiest set of cards that one move of the camera explains: RANSAC, with every likely pair tried."""
    best = np.zeros(len(seen), bool)
    for pair in map(list, itertools.combinations(np.argsort(-weights)[:_MOST_TRIED], 2)):
        if _errors(remembered[pair[:1]], remembered[pair[1:]])[0] > BESIDE + ON_TOP:  # Or one hand pushed both.
            move = _fit(seen[pair], remembered[pair], _LOOSE, shape)
            explained = _errors(_mapped(move, seen), remembered) < _MOVED_AS_ONE
            if weights[explained].sum() > weights[best].sum():
                best = explained
    return best


def _errors(outlines: _Array, others: _Array) -> _Array:
    widths = np.linalg.norm(others - others[:, [1, 2, 3, 0]], axis=2).mean(axis=1) / 1.2
    return np.asarray(np.linalg.norm(outlines - others, axis=2).mean(axis=1) / np.maximum(widths, 1))


def _fit(outlines: _Array, targets: _Array, turn: float, shape: float) -> _Array:
    """The homography that takes the outlines to the targets, by least squares.

    A ridge holds it towards no change of size or bearing with the stiffness `turn`, and of shape with `shape`.
    """
    points, goals = outlines.reshape(-1, 2), targets.reshape(-1, 2)
    unit = 5 * max(float(np.linalg.norm(targets[0, 0] - targets[0, 1])), 1)
    to_local = np.array([[1, 0, -points[:, 0].mean()], [0, 1, -points[:, 1].mean()], [0, 0, unit]])
    (x, y), (u, v) = _mapped(to_local, points).T, _mapped(to_local, goals).T
    one, zero = np.ones_like(x), np.zeros_like(x)
    rows = np.hstack([[x, y, one, zero, zero, zero, -u * x, -u * y], [zero, zero, zero, x, y, one, -v * x, -v * y]])
    resistance = turn * np.diag([1, 1, 0, 1, 1, 0, 0, 0]) + shape * _SHAPE.T @ _SHAPE
    change = np.linalg.solve(rows @ rows.T + resistance, rows @ np.concatenate([u - x, v - y]))
    return np.asarray(np.linalg.inv(to_local) @ (np.eye(3) + np.append(change, 0).reshape(3, 3)) @ to_local)


def _mapped(homography: _Array, points: _Array) -> _Array:
    moved = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(moved[..., :2] / np.where(moved[..., 2:] == 0, 1e-12, moved[..., 2:]))


def _mapped_quad(homography: _Array, outline: Quad) -> Quad:
    """For four points, plain arithmetic is quicker than numpy."""
    (a, b, c), (d, e, f), (g, h, i) = homography.tolist()
    first, second, third, fourth = (
        ((a * x + b * y + c) / (depth := g * x + h * y + i or 1e-12), (d * x + e * y + f) / depth) for x, y in outline
    )
    return first, second, third, fourth
