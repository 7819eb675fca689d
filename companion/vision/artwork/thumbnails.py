"""Tiny pictures of cards, by which a whole deck is compared at once to choose the few worth a close look."""

from collections.abc import Sequence

import cv2
import numpy as np

from companion.vision.artwork.index import unit_rows
from companion.vision.artwork.quads import Array, Corners, cut_out, resized
from companion.vision.frames import Frame

_SIZE = (20, 28)
_CELLS = (_SIZE[0] - 2) * (_SIZE[1] - 2)  # the outermost are left out: the table shows in them


def thumbnail(face: Frame) -> Array:
    """Local contrast in each colour, which the lamp hardly changes."""
    small = resized(face, _SIZE).astype(np.float32)[1:-1, 1:-1]
    detail = cv2.GaussianBlur(small, (3, 3), 0.6) - cv2.blur(small, (7, 7))
    energy = cv2.blur(np.einsum("ijk,ijk->ij", detail, detail), (5, 5))
    evened: Array = detail / np.sqrt(energy + 0.2 * energy.mean() + 4)[..., None]
    return evened


def glimpse(frame: Frame, corners: Corners) -> Array:
    return thumbnail(cut_out(frame, corners, (2 * _SIZE[0], 2 * _SIZE[1])))


class Thumbnails:
    def __init__(self, thumbnails: Sequence[Array]) -> None:
        self._all = unit_rows(np.array(thumbnails, np.float32).reshape(-1, 3 * _CELLS))
        self._energy = (self._all.reshape(-1, _CELLS, 3) ** 2).sum(axis=2)

    def likeness(self, seen: Array, where: Array | None = None) -> Array:
        """The correlation of a thumbnail with each card's, counting only where a mask of any size says."""
        weight = np.ones(_SIZE[::-1], np.float32) if where is None else resized(where.astype(np.float32), _SIZE)
        weight = weight[1:-1, 1:-1]
        weighted = (seen * weight[..., None]).ravel()
        energies = (self._energy @ weight.ravel()) * (weighted @ seen.ravel())
        likeness: Array = self._all @ weighted / np.sqrt(energies + 1e-9)
        return likeness

    def best_turn(self, frame: Frame, outline: Corners) -> tuple[float, int, Corners]:
        """The likeness, number and corners of the card that best fills an upright outline, any way up or mirrored."""
        seen = glimpse(frame, outline)
        turns = unit_rows(np.array([each.ravel() for each in (seen, seen[::-1, ::-1], seen[:, ::-1], seen[::-1])]))
        likeness = turns @ self._all.T
        turn, card = divmod(int(likeness.argmax()), len(self._all))
        order = ([0, 1, 2, 3], [2, 3, 0, 1], [1, 0, 3, 2], [3, 2, 1, 0])[turn]
        return float(likeness[turn, card]), card, outline[order]
