"""The second stage: makes a card's rough pose exact, by a search for the bars of its frame and then by Lucas-Kanade."""

from functools import cache

import cv2
import numpy as np

from companion.decks import face
from companion.vision.geometry import Array, project
from companion.vision.printed.flattening import COARSE, FINE, GRID, MODULE, FlatCard, to_square
from companion.vision.printed.poses import TO_SQUARE, nudge, nudge_slopes

_STIFFNESS = np.diag([1, 1, 0.3, 1, 1, 0.3, 3, 3]) * 300
"""The inverse variance of each term of a nudge. It holds a pose where the part that shows does not."""
_SOFT_STIFFENING = 8
"""A blurred picture says less, since its neighbouring pixels say the same."""
_MOST_STEPS, _SETTLED = 4, 0.006
"""Half-axes. After a step this small, another is not needed."""
_MOVES = {
    size: nudge_slopes(project(to_square(size), np.mgrid[: size[0], : size[1]].T.reshape(-1, 2)))
    .transpose(2, 0, 1)
    .copy()
    for size in (COARSE, FINE)
}
_RELUCTANCE = 0.002, 2, 2
"""Times the square of each of a trial's numbers, taken off its score, so that the nearest of equal bars wins."""


class Target:
    """An evened face to align a card to, with how it would change under each term of a nudge."""

    def __init__(self, pixels: Array) -> None:
        self.size = pixels.shape[1], pixels.shape[0]
        self.pixels, soft = pixels, _softened(pixels)
        scale = 1 / to_square(self.size).diagonal()
        across, down = (cv2.Sobel(soft, -1, 1 - axis, axis, ksize=1, scale=scale[axis] / 2) for axis in (0, 1))
        self._soft, self._slopes = (
            soft.ravel(),
            _MOVES[self.size][0] * across.ravel() + _MOVES[self.size][1] * down.ravel(),
        )

    def align(self, card: FlatCard, weights: Array) -> None:
        """Inverse compositional Lucas-Kanade, for a homography."""
        weights = weights.ravel()
        power = float(self._soft * weights @ self._soft) + 1e-6
        weighted = self._slopes * (weights * (float(weights.sum()) / power))
        stiffness = _STIFFNESS * (_SOFT_STIFFENING if card.is_soft else 1)
        solver, total = cv2.invert(weighted @ self._slopes.T + stiffness)[1], np.zeros(8)
        for _ in range(_MOST_STEPS):
            seen = _softened(card.evened(self.size)).ravel()
            seen *= (power / (float(seen * weights @ seen) + 1e-6)) ** 0.5
            step = solver @ (weighted @ (seen - self._soft) - stiffness @ total)
            card.pose, total = card.pose @ cv2.invert(nudge(step))[1], total + step
            if abs(step).max() < _SETTLED:
                break


def _softened(pixels: Array) -> Array:
    """The slopes of sharper print would be wrong within a pixel."""
    return cv2.GaussianBlur(pixels, (3, 3), 0.6 if pixels.shape[1] == COARSE[0] else 0)


def _stations(axis: int) -> Array:
    """Points along the bars that cross an axis, in millimetres: the frame's, and the finder squares' of the code."""
    half = (face.PICTURE.left - face.FRAME.left) / 2
    squares = np.array([(0, 0), (14, 0), (0, 14)]) * MODULE + (face.CODE.left, face.CODE.top)
    boxes = [
        (left - half, top - half, width + 2 * half, height + 2 * half)
        for left, top, width, height in (face.PICTURE, face.COLUMN, face.PANEL)
    ]
    boxes += [(left + MODULE / 2, top + MODULE / 2, 6 * MODULE, 6 * MODULE) for left, top in squares]
    points = {
        (round(box[axis] + side * box[2 + axis], 1), along)
        for box in boxes
        for side in (0, 1)
        for along in range(1, 90, 4)
        if 0 < along - box[1 - axis] < box[3 - axis]
    }
    return np.array(sorted(points), np.float32)[:, [axis, 1 - axis]]


_STATIONS = _stations(0), _stations(1)


@cache
def _trials(reach: int) -> Array:
    """Shifts in millimetres, each with a slant in millimetres for every one across the face, and for every one down."""
    shifts, slants = np.arange(-reach, reach + 1), np.linspace(-reach, reach, reach + 1) / 50
    return np.stack(np.meshgrid(shifts, slants, slants), axis=-1).reshape(-1, 3).astype(np.float32)


def seek_bars(card: FlatCard, shows: Array, reach: int) -> None:
    """Upright bars fix the pose across, and level ones down, so each is a search over only three numbers.

    `reach` is the even number of millimetres by which the pose may be out.
    """
    trials = _trials(reach)
    grey, step, correction = card.grey(), GRID.width / FINE[0], np.eye(3)
    for axis, stations in enumerate(_STATIONS):
        pixels = (stations - (GRID.left, GRID.top)).astype(np.float32) / step - 0.5
        in_view = shows[tuple((pixels[:, ::-1] / 2).round().astype(int).T)] > 0
        if not in_view.any():
            continue
        along = cv2.blur(grey, ((1, 7), (7, 1))[axis])
        paper = cv2.morphologyEx(along, cv2.MORPH_CLOSE, np.ones(((1, 5), (5, 1))[axis], np.uint8))
        bars = cv2.GaussianBlur((paper - along) / (paper + 10), (3, 3), 0)
        bars *= cv2.resize(shows, FINE) / (cv2.dilate(bars, np.ones((13, 13), np.uint8)) + 0.05)
        middle = stations[in_view].mean(axis=0)
        places = [np.tile(pixels[in_view, way], (len(trials), 1)) for way in (0, 1)]
        places[axis] += (trials[:, :1] + trials[:, 1:] @ (stations[in_view] - middle).T) / step
        scores = cv2.remap(bars, places[0], places[1], cv2.INTER_LINEAR).mean(axis=1) - trials**2 @ _RELUCTANCE
        shift, *slant = trials[scores.argmax()]
        correction[axis] += *slant, shift - slant @ middle
    card.pose = card.pose @ TO_SQUARE @ correction @ np.linalg.inv(TO_SQUARE)
