"""A coarse grid over a frame, on which searches are planned."""

import math
from collections.abc import Iterable

import cv2
import numpy as np

from companion.sightings import Box, Sighting
from companion.vision.changes import Miniature
from companion.vision.geometry import Array
from companion.vision.masks import dilated

_CELL = 4
"""Pixels of a miniature along a cell: about a sixth of a card's width."""


class Cells:
    def __init__(self, miniature: Miniature) -> None:
        self._size, self._pixels = _CELL * miniature.scale, miniature.grey.shape
        self.shape = tuple(math.ceil(side / _CELL) for side in self._pixels)
        self.card_width = 0.0
        """In the frame's pixels. Margins are measured in it."""

    def under(self, cards: Iterable[Sighting]) -> Array:
        cells = np.zeros(self.shape, np.uint8)
        for corners in (np.array([card.corners for card in cards]) / self._size).astype(np.int32):
            cv2.fillConvexPoly(cells, corners, (1,))
        return cells.view(bool)

    def shares(self, mask: Array) -> Array:
        """How much of each cell a miniature's mask takes up, from 0 to 255."""
        rows, columns = self.shape
        mask = cv2.copyMakeBorder(mask, 0, -len(mask) % _CELL, 0, -mask.shape[1] % _CELL, cv2.BORDER_CONSTANT)
        halved = cv2.resize(mask, (2 * columns, 2 * rows), interpolation=cv2.INTER_AREA)
        return cv2.resize(halved, (columns, rows), interpolation=cv2.INTER_AREA)

    def mask(self, cells: Array) -> Array:
        """The pixels of a miniature that lie in these cells."""
        rows, columns = self._pixels
        return cells.view(np.uint8).repeat(_CELL, axis=1).repeat(_CELL, axis=0)[:rows, :columns]

    def density(self, shares: Array) -> Array:
        """The mean, from 0 to 255, of a square half a card wide round each cell."""
        side = max(2, round(self.card_width / 2 / self._size))
        return cv2.blur(shares, (side, side))

    def near(self, cells: Array, card_widths: float) -> Array:
        """These cells, and all within so many card widths of them."""
        reach = math.ceil(card_widths * self.card_width / self._size)
        return dilated(cells, 2 * reach + 1) if reach else cells

    def regions(self, cells: Array, margin: float) -> list[tuple[Box, Array]]:
        """The patches that these cells make with a margin in card widths, each as a box and as cells."""
        if not cells.any():
            return []
        _, labels, stats, _ = cv2.connectedComponentsWithStats(self.near(cells, margin).view(np.uint8))
        boxes = enumerate((stats[1:, :4] * self._size).tolist(), 1)
        return [((x, y, x + width, y + height), labels == label) for label, (x, y, width, height) in boxes]
