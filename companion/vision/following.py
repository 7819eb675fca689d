"""Lucas-Kanade tracking of a card from frame to frame, which costs far less than reading it again.

It is the inverse compositional form, for a homography, with further terms for the light and the focus.
"""

from dataclasses import replace

import cv2
import numpy as np

from companion.sightings import Sighting
from companion.vision.changes import Miniature
from companion.vision.geometry import Array, as_quad, homography, project, zoom
from companion.vision.pictures import warp

_COLUMNS, _ROWS = 20, 28
"""Samples over a card: about one for each pixel of a miniature."""
_INSET = 1.2
"""Samples left out round a named card, where the table behind it would count. An unnamed edge keeps them."""
_MOVED = 0.4
"""Pixels of the frame by which some corner must move for the card to have moved. Noise does less."""
_SETTLED = 0.25
"""Samples. After a step this small, another is not needed."""
_MOST_STEPS = 4
_FARTHEST = 4
"""Samples. A longer step is no longer following the card."""
_DIFFERENT, _DIFFERENT_UNNAMED = 0.6, 0.4
"""The residual, as a share of the patch's contrast, that a finger makes and flicker, wobble or focus do not.

What has no name may be a mere edge, which makes less difference.
"""
_LEAST_CONTRAST = 0.4
"""The share of its first contrast that a patch must keep."""
_NOISE = 4
"""Grey levels added to a patch's standard deviation, so that a plain one does not seem to change with its noise."""
_UNCHANGED = 0.12
"""If no sample has changed by this share of the patch's standard deviation, nothing can have moved."""
_FAR_OFF, _SLIDE = 0.5, 6
"""A change, in standard deviations of the patch, after which the card is sought up to so many samples away."""
_BORDER = 2
"""Pixels along the edge of a miniature in which samples do not count."""

_SAMPLES = np.mgrid[:_COLUMNS, :_ROWS].T.reshape(-1, 2).astype(np.float32)
_Y, _X = (np.mgrid[:_ROWS, :_COLUMNS].reshape(2, -1) - np.array([[_ROWS - 1], [_COLUMNS - 1]]) / 2) / (_ROWS / 2)
_PLANE = np.array([np.ones_like(_X), _X, _Y], np.float32)
_CENTRED = np.array([[2 / _ROWS, 0, (1 - _COLUMNS) / _ROWS], [0, 2 / _ROWS, (1 - _ROWS) / _ROWS], [0, 0, 1]])
_UNCENTRED = np.linalg.inv(_CENTRED)
_GAIN, _MOVE, _TERMS = 3, slice(6, 14), 15
"""Among the steepest-descent images: where the gain is, where the homography is, and how many there are."""
_DAMPING = np.diag([1e-3] * 6 + [0.01] * 6 + [1] * 2 + [0.01]).astype(np.float32)


def _softening(samples: int) -> Array:
    """A blur along one axis. It leaves out the outermost samples, which have no gradient."""
    inner = samples - 2
    return np.pad(np.eye(inner) / 2 + (np.eye(inner, k=1) + np.eye(inner, k=-1)) / 4, 1).astype(np.float32)


_SOFTEN_DOWN, _SOFTEN_ACROSS = _softening(_ROWS), _softening(_COLUMNS)


class Follower:
    """A sighting with the patch of picture in which it was made."""

    def __init__(self, sighting: Sighting, miniature: Miniature) -> None:
        self.sighting = sighting
        self.drift = 0.0
        """Pixels by which it has been followed from where it was read."""
        self.distortion = 0.0
        """Pixels by which its corners have drifted apart from the move that they all share."""
        self._read_at = np.array(sighting.corners)
        inset = _INSET + 0.5 if sighting.card else 0.5
        right, bottom = _COLUMNS - 1 + inset, _ROWS - 1 + inset
        self._corners = np.array([(-inset, -inset), (right, -inset), (right, bottom), (-inset, bottom)], np.float32)
        in_miniature = ((self._read_at + 0.5) / miniature.scale - 0.5).astype(np.float32)
        self._warp: Array = homography(self._corners, in_miniature)
        self._last = patch = self._patch(miniature)
        mean, deviation = (value.item() for value in cv2.meanStdDev(patch))
        self._spread: float = deviation + _NOISE
        self._terms = _terms((patch - mean) / self._spread)
        # Fine print changes too quickly with place for a step to be reckoned from it, so the fit goes by soft shapes.
        soft = (_SOFTEN_DOWN @ self._terms.reshape(-1, _ROWS, _COLUMNS) @ _SOFTEN_ACROSS).reshape(_TERMS, -1)
        self._counts = _clear_of_the_border(self._warp, miniature)
        soft *= self._counts.ravel()
        self._solver = cv2.invert(soft.dot(self._terms.T) + _DAMPING)[1].dot(soft)

    def follow(self, miniature: Miniature) -> bool:
        """Brings `sighting` up to date. False if the card's looks have changed, so that it must be read again."""
        patch = self._patch(miniature)
        if cv2.norm(patch, self._last, cv2.NORM_INF) < _UNCHANGED * self._spread:
            return self._stay()
        if cv2.norm(patch, self._last) > _FAR_OFF * self._spread * patch.size**0.5:
            patch = self._slide(miniature)
        for steps_left in reversed(range(_MOST_STEPS)):
            amounts = self._solver.dot(patch.ravel())
            contrast = float(amounts[_GAIN])
            if contrast < _LEAST_CONTRAST * self._spread:
                return False
            x, xx, xy, y, yx, yy, slant_x, slant_y = (amounts[_MOVE] * (2 / _ROWS / contrast)).tolist()
            step = max(abs(x) + abs(xx) + abs(xy), abs(y) + abs(yx) + abs(yy)) * _ROWS / 2
            if step > _FARTHEST:
                return False
            nudge = np.array([[1 + xx, xy, x], [yx, 1 + yy, y], [-slant_x, -slant_y, 1]])
            self._warp = self._warp.dot(_UNCENTRED).dot(cv2.invert(nudge)[1]).dot(_CENTRED)
            if step < _SETTLED or not steps_left:
                break
            patch = self._patch(miniature)
        residual = (patch - amounts.dot(self._terms).reshape(_ROWS, _COLUMNS)) * self._counts
        different = _DIFFERENT if self.sighting.card else _DIFFERENT_UNNAMED
        if cv2.norm(cv2.blur(abs(residual), (2, 2)), cv2.NORM_INF) > different * contrast:
            return False
        self._last = patch
        corners = (project(self._warp, self._corners) + 0.5) * miniature.scale - 0.5
        if abs(corners - self.sighting.corners).max() < _MOVED:
            return self._stay()
        moves = corners - self._read_at
        self.drift, self.distortion = float(abs(moves).max()), float(abs(moves - moves.mean(axis=0)).max())
        self.sighting = replace(self.sighting, corners=as_quad(corners), fresh=True)
        return True

    def _slide(self, miniature: Miniature) -> Array:
        """Lucas-Kanade only finds a move of a sample or so. Block matching finds that of a swaying hand."""
        around = self._patch(miniature, margin=_SLIDE)
        _, _, _, (across, down) = cv2.minMaxLoc(cv2.matchTemplate(around, self._last, cv2.TM_CCOEFF_NORMED))
        self._warp = self._warp.dot(zoom(1, across - _SLIDE, down - _SLIDE))
        return around[down : down + _ROWS, across : across + _COLUMNS].copy()

    def _stay(self) -> bool:
        if self.sighting.fresh:
            self.sighting = replace(self.sighting, fresh=False)
        return True

    def _patch(self, miniature: Miniature, margin: int = 0) -> Array:
        to_miniature = self._warp.dot(zoom(1, -margin, -margin)) if margin else self._warp
        return warp(miniature.grey, to_miniature, (_COLUMNS + 2 * margin, _ROWS + 2 * margin)).astype(np.float32)


def _clear_of_the_border(to_miniature: Array, miniature: Miniature) -> Array:
    """1 for each sample that is well inside the picture. A hand of cards mostly sways in and out of it."""
    rows, columns = miniature.grey.shape
    x, y = project(to_miniature, _SAMPLES).T
    inside = (np.minimum(x, columns - 1 - x) > _BORDER) & (np.minimum(y, rows - 1 - y) > _BORDER)
    return np.asarray(inside, np.float32).reshape(_ROWS, _COLUMNS)


def _terms(patch: Array) -> Array:
    """Steepest-descent images: for the light (offset and gain, as planes), for a homography, and for the focus."""
    across, down = (cv2.Sobel(patch, -1, dx, 1 - dx, ksize=1, scale=0.5).ravel() for dx in (1, 0))
    terms = np.empty((_TERMS, patch.size), np.float32)
    terms[:_GAIN], terms[_GAIN : _MOVE.start] = _PLANE, patch.ravel() * _PLANE
    move = terms[_MOVE]
    move[:3], move[3:6] = across * _PLANE, down * _PLANE
    move[6:] = (move[1] + move[5]) * _PLANE[1:]
    terms[-1] = cv2.Laplacian(patch, -1).ravel()
    return terms
