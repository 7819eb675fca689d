"""Decides which parts of a frame are searched: those with print that no named card explains.

A place that has changed is searched at once if it has been quiet, and ever less often while it keeps changing, so
restless fingers cost little. One that has not changed is tried again with exponential backoff.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from companion.sightings import Box
from companion.vision.changes import Miniature
from companion.vision.geometry import Array
from companion.vision.masks import dilated

_CELL = 4
"""Pixels of a miniature along a cell: about a sixth of a card's width."""
_CODE_LINES, _EDGE_LINES = 28, 10
"""A density of thin lines, out of 255: where a code shows, and where one bar of a frame does."""
_MARGIN = 0.5
"""Card widths round the lines that are taken in."""

# Seconds.
_COOLING = 4.0
"""A place's heat counts its searches, and falls by a factor of e in this time."""
_WAIT_AT_REST, _WAIT_ON_THE_MOVE = 0.05, 0.5
"""From one search of a changed place to the next, for each unit of its heat squared."""
_FIRST_RETRY, _LAST_RETRY = 0.35, 15.0
"""Noise and focus differ from frame to frame, so even a place that has not changed is worth another try."""


class Region(NamedTuple):
    box: Box
    is_at_rest: bool


class SearchSchedule:
    def __init__(self, miniature: Miniature, time: float, *, handheld: bool) -> None:
        """`handheld` cards never rest, so they are not waited for."""
        self._handheld, self._time = handheld, time
        self._shape = tuple(math.ceil(side / _CELL) for side in miniature.grey.shape)
        self._searched, self._heat = np.full(self._shape, time), np.zeros(self._shape)
        self._retry = np.full(self._shape, _FIRST_RETRY)
        self._changed = np.zeros(self._shape, bool)

    def regions(
        self, lines: Array, changed: Array, moving: Array, time: float, card_width: float, scale: int
    ) -> list[Region]:
        """Those that are due, which then count as searched. The masks are `scale` times smaller than the frame."""
        self._heat *= math.exp((self._time - time) / _COOLING)
        self._time = time
        self._changed |= self._shares(changed) > 0
        resting = (self._shares(moving) == 0) | self._handheld
        wait = np.where(self._changed, self._heat**2 * np.where(resting, _WAIT_AT_REST, _WAIT_ON_THE_MOVE), self._retry)
        cells_a_card = card_width / scale / _CELL
        side = max(2, round(cells_a_card / 2))
        ready = self._shares(lines) * (time - self._searched >= wait)
        due = (ready > 0) & (cv2.blur(ready, (side, side)) > np.where(resting, _EDGE_LINES, _CODE_LINES))
        if not due.any():
            return []
        reach = 2 * math.ceil(_MARGIN * cells_a_card) + 1
        _, patches, boxes, _ = cv2.connectedComponentsWithStats(dilated(due, reach).view(np.uint8))
        done = dilated(due, side + 1)
        self._retry[done] = np.where(self._changed, _FIRST_RETRY, np.minimum(4 * self._retry, _LAST_RETRY))[done]
        self._searched[done], self._heat[done] = time, self._heat[done] + 1
        self._changed &= ~(done & resting)
        return [
            Region((left, top, left + width, top + height), bool((due & resting)[patches == patch].any()))
            for patch, (left, top, width, height) in enumerate((boxes[1:, :4] * _CELL * scale).tolist(), 1)
        ]

    def _shares(self, mask: Array) -> Array:
        """How much of each cell a mask takes up, from 0 to 255."""
        rows, columns = self._shape
        mask = cv2.copyMakeBorder(mask, 0, -len(mask) % _CELL, 0, -mask.shape[1] % _CELL, cv2.BORDER_CONSTANT)
        halved = cv2.resize(mask, (2 * columns, 2 * rows), interpolation=cv2.INTER_AREA)
        return cv2.resize(halved, (columns, rows), interpolation=cv2.INTER_AREA)
