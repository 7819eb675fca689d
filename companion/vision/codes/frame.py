"""The printed frame as the reader sees it: six dark bars, looked at from stations along them.

Four bars run round the card. The rail lies under the picture, and the post between the panel and the column.
"""

from collections.abc import Sequence

import numpy as np

from companion.decks import face
from companion.vision.face_pose import CARD, FacePose, holds
from companion.vision.geometry import Array

TOP, BOTTOM, LEFT, RIGHT, RAIL, POST = range(6)

_WIDTH = face.PANEL.left - face.FRAME.left
_LEFT, _TOP = face.FRAME.left + _WIDTH / 2, face.FRAME.top + _WIDTH / 2
_RIGHT, _BOTTOM = face.WIDTH - _LEFT, face.HEIGHT - _TOP
_RAIL, _POST = face.PANEL.top - _WIDTH / 2, face.COLUMN.left - _WIDTH / 2
_GAP, _CLEARANCE = 5, 4.5
"""Millimetres from a station to the next, and to a bar that crosses its own."""


def _stations() -> tuple[Array, Array, Array]:
    stretches = [
        (TOP, (_LEFT, _TOP), (_RIGHT, _TOP), (0, 1)),
        (BOTTOM, (_LEFT, _BOTTOM), (_POST, _BOTTOM), (0, -1)),
        (BOTTOM, (_POST, _BOTTOM), (_RIGHT, _BOTTOM), (0, -1)),
        (LEFT, (_LEFT, _TOP), (_LEFT, _RAIL), (1, 0)),
        (LEFT, (_LEFT, _RAIL), (_LEFT, _BOTTOM), (1, 0)),
        (RIGHT, (_RIGHT, _TOP), (_RIGHT, _RAIL), (-1, 0)),
        (RIGHT, (_RIGHT, _RAIL), (_RIGHT, _BOTTOM), (-1, 0)),
        (RAIL, (_LEFT, _RAIL), (_POST, _RAIL), (0, 1)),
        (RAIL, (_POST, _RAIL), (_RIGHT, _RAIL), (0, 1)),
        (POST, (_POST, _RAIL), (_POST, _BOTTOM), (-1, 0)),
    ]
    rows = []
    for bar, start, end, inwards in stretches:
        way = np.subtract(end, start)
        length = np.hypot(*way)
        for along in np.linspace(_CLEARANCE, length - _CLEARANCE, round((length - 2 * _CLEARANCE) / _GAP) + 1):
            rows.append((bar, *(start + way * along / length), *inwards))
    table = np.array(rows, np.float32)
    return table[:, 0].astype(int), table[:, 1:3].copy(), table[:, 3:].copy()


BARS, STATIONS, INWARDS = _stations()
"""For each station: its bar, its place, and the way across the bar, which is towards the panel beside the panel."""
BY_PANEL = holds(np.eye(3), face.PANEL, STATIONS, margin=_WIDTH)
BY_PICTURE = holds(np.eye(3), face.PICTURE, STATIONS, margin=_WIDTH)
RAIL_AT_LEFT, RAIL_AT_RIGHT = 0, 1
JUNCTIONS = np.array(
    [
        np.hypot(*(STATIONS - place).T) < 11
        for place in ((_LEFT, _RAIL), (_RIGHT, _RAIL), (_POST, _RAIL), (_POST, _BOTTOM))
    ]
)
"""Where three stretches meet, the two nearest stations of each."""


def stations_of(poses: Array) -> Array:
    """Where every other station lies in each of many poses: enough to compare them by."""
    places = (poses @ np.vstack([STATIONS[::2].T, np.ones(len(STATIONS[::2]), np.float32)])).swapaxes(1, 2)
    return np.asarray(places[..., :2] / places[..., 2:])


def covered_by(cards: Sequence[FacePose], places: Array) -> Array:
    """Which of the picture's points lie on any of these cards."""
    if not cards:
        return np.zeros(places.shape[:-1], bool)
    points = np.column_stack([places.reshape(-1, 2), np.ones(places.size // 2)])
    x, y, w = (np.linalg.inv(cards) @ points.T).swapaxes(0, 1)
    on_card = (abs(x / w - CARD.width / 2) < CARD.width / 2 + 1) & (abs(y / w - CARD.height / 2) < CARD.height / 2 + 1)
    return np.asarray(on_card.any(axis=0)).reshape(places.shape[:-1])


def share_of(stations: Array) -> float:
    """How many of them are marked, from 0 to 1."""
    return int(np.count_nonzero(stations)) / max(len(stations), 1)


def unbroken_runs(found: Array) -> Array:
    """The stations that are among three or more found in a row on one bar."""
    middles = found[:-2] & found[1:-1] & found[2:] & (BARS[:-2] == BARS[2:])
    return np.convolve(middles, np.ones(3)) > 0
