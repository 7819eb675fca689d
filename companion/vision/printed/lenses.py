"""The ways of showing a frame to the network, which does best with cards of one size that are seen from above."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from companion.frames import Frame
from companion.sightings import Box, Quad
from companion.tracking.plane import TablePlane
from companion.vision.geometry import Array, Size, bounding_box, is_mirrored, project, sides, zoom
from companion.vision.pictures import Crop, warp
from companion.vision.printed.poses import PROPORTION

BEST_WIDTH = 54
"""Pixels across a card. The network manages with 24 to 84."""
_FIRST_LOOK = 460
"""Pixels along the longer side of a frame, which suits tables that are 6 to 18 cards across."""
_MOST_PIXELS = 1_200_000
"""Of a look, which bounds its memory."""
POOR_WIDTH, _LEGIBLE_WIDTH = 21, 24
"""Pixels across a card where it is most foreshortened: too few in a look, and too few in the frame itself."""
_FLAT = 0.06
"""The share by which a card on the table may seem too large or too small."""
_TILES = 24
"""Along the longer side of a frame."""
_EDGE = 5
"""Pixels of a look."""
_CONTEXT = 0.45
"""Card widths that are shown round what is to be looked at."""


class Lens(NamedTuple):
    to_frame: Array
    size: Size
    is_from_above: bool = False
    """Whether a card that lies on the table is then a rectangle, `BEST_WIDTH` wide."""

    @property
    def outline(self) -> Array:
        width, height = self.size
        return project(self.to_frame, np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32))

    def cuts_off(self, points: Array, frame: Frame) -> bool:
        """Whether some of these points of the frame are at its edge, while the frame goes on."""
        seen = project(np.linalg.inv(self.to_frame), points)
        at_the_edge = points[((seen < _EDGE) | (seen > np.subtract(self.size, _EDGE))).any(axis=1)]
        margin = max(frame.shape) / _TILES / 2
        is_inside = (at_the_edge > margin) & (at_the_edge < np.subtract(frame.shape[1::-1], margin))
        return bool(is_inside.all(axis=1).any())

    def flipped(self, mirrored: bool) -> "Lens":
        """The network knows cards only as they are printed, so it sees a mirrored frame in a second mirror."""
        flip = np.array([[-1, 0, self.size[0] - 1], [0, 1, 0], [0, 0, 1]])
        return self._replace(to_frame=self.to_frame @ flip) if mirrored else self

    def picture(self, frame: Frame) -> Frame:
        outline = self.outline
        shrinking = (cv2.contourArea(outline) / self.size[0] / self.size[1]) ** 0.5
        crop = Crop.reduced(frame, bounding_box(outline), 2 ** np.floor(np.log2(shrinking * 1.3)))
        return warp(crop.pixels, np.linalg.inv(crop.matrix) @ self.to_frame, self.size)


def first_shrinking(frame: Frame) -> float:
    return max(max(frame.shape) / _FIRST_LOOK, 1)


def blind_lenses(box: Box, shrinkings: Iterable[float], *, mirrored: bool) -> list[Lens]:
    """For cards of unknown size and slant. Those that would be too small to hold one are left out."""
    left, top, right, bottom = box
    lenses = (Lens(zoom(by, left, top), (round((right - left) / by), round((bottom - top) / by))) for by in shrinkings)
    return [lens.flipped(mirrored) for lens in lenses if min(lens.size) > POOR_WIDTH + 2 * _EDGE]


class Table:
    """The plane in which these cards lie."""

    def __init__(self, cards: Sequence[Quad], frame: Frame) -> None:
        outlines = np.array(cards, np.float32)
        # The sizes in the plane are those of table cards, and here all printed cards are taken to be alike.
        plane = TablePlane.around(tuple(outlines.mean(axis=(0, 1))), outlines, "table cards")
        self._to_above = np.diag([BEST_WIDTH, BEST_WIDTH, 1]) @ plane.homography
        self._shape, self._flat_cards = frame.shape, sum(map(self.bears, cards))
        self._mirrored = 2 * sum(map(is_mirrored, cards)) > len(cards)
        self._tile = max(frame.shape) / _TILES
        rows, columns = (int(np.ceil(side / self._tile)) for side in frame.shape[:2])
        self._middles = (np.mgrid[:columns, :rows].T.astype(np.float32) + 0.5) * self._tile
        middles, across, down = (project(self._to_above, self._middles + step) for step in ((0, 0), (1, 0), (0, 1)))
        self._widths = BEST_WIDTH / np.maximum(*(np.linalg.norm(step - middles, axis=2) for step in (across, down)))
        """Pixels across a card in each tile, where it is most foreshortened. 0 beyond the horizon."""
        self._widths[self._middles @ self._to_above[2, :2] + self._to_above[2, 2] <= 0] = 0

    def bears(self, card: Quad) -> bool:
        """Whether a card has the size of one that lies flat on it."""
        return max(map(abs, self._excess(card))) < _FLAT

    def bears_most(self, cards: Sequence[Quad]) -> bool:
        return sum(map(self.bears, cards)) >= 0.8 * len(cards)

    def is_in_the_air(self, card: Quad) -> bool:
        """Such a card looks larger than those on the table. One that is curled only looks smaller."""
        return max(self._excess(card)) > _FLAT

    def still_suits(self, cards: Sequence[Quad], frame: Frame) -> bool:
        """Whether these cards, which lie still, have nothing to teach it."""
        is_known = frame.shape == self._shape and sum(map(self.bears, cards)) < 2 * self._flat_cards
        return is_known and self.bears_most(cards)

    def lenses_on(self, box: Box) -> list[Lens]:
        left, top, right, bottom = box
        corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)], np.float32)
        tiles = self._tiles_of(corners)
        if self._widths[tiles].min() > _LEGIBLE_WIDTH:
            return [self._lens(corners, 0)]
        wanted = np.zeros(self._widths.shape, np.uint8)
        wanted[tiles[0][0] : tiles[0][2] + 1, tiles[1][0] : tiles[1][2] + 1] = 1
        points = self._middles[(wanted > 0) & (self._widths > _LEGIBLE_WIDTH)]
        return [self._lens(points, _CONTEXT)] if len(points) else []

    def closer_lenses(self, unexplained: Array, first: Lens) -> list[Lens]:
        """On the points where something shows that was not named, and wherever the first look was too coarse."""
        legible, wanted = self._widths > _LEGIBLE_WIDTH, np.zeros(self._widths.shape, bool)
        wanted[self._tiles_of(unexplained)] = True
        looked = cv2.fillConvexPoly(np.zeros_like(wanted, np.uint8), (first.outline / self._tile).astype(np.int32), 1)
        wanted |= (looked > 0) & (self._widths / first.to_frame[1, 1] < POOR_WIDTH)
        count, patches = cv2.connectedComponents((wanted & legible).view(np.uint8))
        corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], np.float32) * self._tile / 2
        return [self._lens(self._middles[patches == patch][:, None] + corners, _CONTEXT) for patch in range(1, count)]

    def _excess(self, card: Quad) -> tuple[float, float]:
        across, down = sides(project(self._to_above, np.array(card)))
        return across / BEST_WIDTH - 1, down / BEST_WIDTH / PROPORTION - 1

    def _tiles_of(self, points: Array) -> tuple[Array, Array]:
        columns, rows = (points / self._tile).astype(int).clip(0, np.array(self._widths.shape[::-1]) - 1).T
        return rows, columns

    def _lens(self, points: Array, margin: float) -> Lens:
        left, top, right, bottom = bounding_box(project(self._to_above, points.reshape(-1, 2)))
        pad = round(margin * BEST_WIDTH)
        width, height = right - left + 2 * pad, bottom - top + 2 * pad
        excess = max((width * height / _MOST_PIXELS) ** 0.5, 1)
        to_frame = np.linalg.inv(self._to_above) @ zoom(excess, left - pad, top - pad)
        return Lens(to_frame, (round(width / excess), round(height / excess)), excess == 1).flipped(self._mirrored)
