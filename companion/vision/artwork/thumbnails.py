"""Tiny pictures of cards, by which a whole deck is compared at once to choose the few worth a close look."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from companion.frames import Frame
from companion.vision.artwork.features import unit_rows
from companion.vision.geometry import Array, Corners
from companion.vision.pictures import cut_out, resized

_SIZE = (20, 28)  # cells; coarse enough to forgive an outline that is a few pixels off
_ROWS, _COLUMNS = _SIZE[1] - 2, _SIZE[0] - 2  # the outermost are left out: the table shows in them
_CELLS = _ROWS * _COLUMNS
_GRAIN, _LIGHT, _NEARBY = 0.6, 7, 5  # cells: blur for noise, the window of uneven light, and that of local contrast
_NOISE, _NOISE_SHARE = 4, 0.2  # grey levels squared, and of the mean: contrast that is not worth amplifying
_UNLIKE_CELL = 0.6  # squared difference at one cell, over a cell's mean square; the same print gives far less
_MOST_UNLIKE = 0.12  # share of the cells that show; a title and four numbers make up less
_TRIMS = (0, 0.04, 0.08, 0.12)  # card widths off each side; one picture may have been cropped inside its border
_SAME_PICTURE, _MOST_RECROPPED = 0.72, 3  # the likeness of two such crops, and how many are worth comparing

# A card as it is, upside down, and the mirror images of both: the order of its corners, and that of its cells.
_TURNS = np.array([[0, 1, 2, 3], [2, 3, 0, 1], [1, 0, 3, 2], [3, 2, 1, 0]])
_GRID = np.arange(3 * _CELLS).reshape(3, _ROWS, _COLUMNS)
_TURNED_CELLS = np.array([_GRID, _GRID[:, ::-1, ::-1], _GRID[:, :, ::-1], _GRID[:, ::-1]]).reshape(len(_TURNS), -1)

# Filters as matrices for the rows and the columns, so that one product filters a whole stack of thumbnails.
_IDENTITIES = [np.eye(side, dtype=np.float32) for side in (_ROWS, _COLUMNS)]
_DENOISE = [cv2.GaussianBlur(identity, (1, 3), _GRAIN) for identity in _IDENTITIES]
_AVERAGE_LIGHT, _AVERAGE_NEARBY = (
    [cv2.blur(identity, (1, side)) for identity in _IDENTITIES] for side in (_LIGHT, _NEARBY)
)


class Suggestion(NamedTuple):
    """A taught card that may fill an outline, whose corners are turned to suit it."""

    likeness: float
    """A correlation: about 0.9 for the card itself, and 0.5 for another in the same frame."""
    card: int
    corners: Corners


def thumbnails_of(face: Frame) -> Array:
    """A row for each of the `_TRIMS`, the whole face first."""
    height, width = face.shape[:2]
    trims = (round(trim * width) for trim in _TRIMS)
    return _thumbnails([face[trim : height - trim, trim : width - trim] for trim in trims])


class Thumbnails:
    def __init__(self, thumbnails: Sequence[Array]) -> None:
        self._trimmed = np.array(thumbnails, np.float32).reshape(-1, len(_TRIMS), 3 * _CELLS)
        self._all = self._trimmed[:, 0].copy()

    def suggest(self, picture: Frame, outlines: Sequence[Corners], count: int = 1) -> list[Suggestion]:
        """For each upright outline, so many cards that best fill it; the likeliest first."""
        if not outlines:
            return []
        seen = _thumbnails([cut_out(picture, corners, (2 * _SIZE[0], 2 * _SIZE[1])) for corners in outlines])
        turned = seen.take(_TURNED_CELLS, axis=1).reshape(-1, 3 * _CELLS)
        likeness = (turned @ self._all.T).reshape(len(seen), 2, 2, -1)  # outline, mirrored, upside down, card
        upside_down, likeness = likeness.argmax(axis=2), likeness.max(axis=2)
        suggestions = []
        for number, best in enumerate(np.argsort(-likeness.reshape(len(seen), -1))[:, :count].tolist()):
            for mirrored, card in (divmod(index, len(self._all)) for index in best):
                turn = _TURNS[2 * mirrored + upside_down[number, mirrored, card]]
                suggestions.append(Suggestion(float(likeness[number, mirrored, card]), card, outlines[number][turn]))
        return suggestions

    def cropped_otherwise(self, card: int) -> list[int]:
        """The few other cards whose pictures are most like this one's, if either is trimmed; the closest first."""
        likeness = np.maximum(self._trimmed @ self._all[card], self._all @ self._trimmed[card].T).max(axis=1)
        likeness[card] = 0
        return [other for other in np.argsort(-likeness)[:_MOST_RECROPPED].tolist() if likeness[other] > _SAME_PICTURE]

    def rivals(self, card: int, where: Array) -> list[int]:
        """The other cards that look like this one nearly everywhere in a mask of any size, the closest first."""
        weight = cv2.resize(where.astype(np.float32), _SIZE)[1:-1, 1:-1].ravel()
        squares = np.square(self._all - self._all[card]).reshape(-1, 3, _CELLS).sum(axis=1)
        unlike = (squares > _UNLIKE_CELL / _CELLS) @ weight / max(weight.sum(), 1)
        close = np.flatnonzero(unlike < _MOST_UNLIKE)
        return [other for other in close[np.argsort(unlike[close])].tolist() if other != card]


def _thumbnails(faces: Sequence[Frame]) -> Array:
    """A row for each face: its local contrast in each colour, which the lamp hardly changes."""
    small = np.array([resized(face, _SIZE)[1:-1, 1:-1] for face in faces]).transpose(0, 3, 1, 2)
    planes = np.ascontiguousarray(small, np.float32)
    detail = _filtered(planes, _DENOISE) - _filtered(planes, _AVERAGE_LIGHT)
    energy = _filtered(np.square(detail).sum(axis=1, keepdims=True), _AVERAGE_NEARBY)
    evened = detail / np.sqrt(energy + _NOISE_SHARE * energy.mean(axis=(2, 3), keepdims=True) + _NOISE)
    return unit_rows(evened.reshape(len(faces), -1))


def _filtered(planes: Array, matrices: Sequence[Array]) -> Array:
    filtered: Array = matrices[0] @ (planes.reshape(-1, _COLUMNS) @ matrices[1].T).reshape(planes.shape)
    return filtered
