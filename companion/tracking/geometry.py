"""Places on the table. Distances are in card widths, so they hold for any camera."""

import cmath
import math
from typing import NamedTuple

from companion.decks import face
from companion.sightings import Point, Quad
from companion.tracking.plane import TablePlane
from companion.tracking.scales import REACH

_WIDTH_SHARE = face.WIDTH / (face.WIDTH + face.HEIGHT)


class Spot:
    """The outline of one card's place, in the pixels of the steadied picture."""

    def __init__(self, outline: Quad, plane: TablePlane) -> None:
        self.outline = outline
        self._plane = plane
        self._version = -1
        self._center: Point = (0, 0)

    @property
    def on_table(self) -> Quad:
        first, second, third, fourth = map(self._plane.place, self.outline)
        return first, second, third, fourth

    @property
    def center(self) -> Point:
        """On the table."""
        if self._version != self._plane.version:
            self._version = self._plane.version
            xs, ys = zip(*self.on_table, strict=True)
            self._center = sum(xs) / 4, sum(ys) / 4
        return self._center

    @property
    def upwards(self) -> complex:
        """On the table, and of length 1: the way that the card's top points."""
        step = complex(*self._plane.place(self.outline[0])) - complex(*self._plane.place(self.outline[-1]))
        return step / abs(step) if step else 1

    def facing_like(self, other: "Spot") -> float:
        """From 1 if the two cards' tops point the same way in the picture, to -1 if they point opposite ways."""
        own, others = (complex(*spot.outline[0]) - complex(*spot.outline[-1]) for spot in (self, other))
        return math.cos(cmath.phase(own * others.conjugate()))

    def direction_to(self, other: "Spot") -> complex:
        """On the table, and of length 1."""
        step = complex(*other.center) - complex(*self.center)
        return step / (abs(step) or 1)

    def distance(self, other: "Spot") -> float:
        """From centre to centre."""
        if self._version == other._version == self._plane.version:  # It is asked hundreds of times a look.
            return math.dist(self._center, other._center)
        return math.dist(self.center, other.center)

    @property
    def _width_in_pixels(self) -> float:
        first, second, third, _ = self.outline
        return (math.dist(first, second) + math.dist(second, third)) * _WIDTH_SHARE or 1

    def shift(self, other: "Spot") -> float:
        """How far a card's corners would move between the two, turning included. It is measured in the picture,
        like the reader's noise, from which it has to be told.

        Which corner is which does not count: the top of an unread card is a guess, and some artwork is symmetrical.
        """
        corners, width = self.outline, self._width_in_pixels
        moved = sum(map(math.dist, corners, other.outline)) / 4 / width
        if _WIDTH_SHARE < moved < REACH:
            return sum(min(math.dist(corner, far) for far in other.outline) for corner in corners) / 4 / width
        return moved


class Side(NamedTuple):
    """The direction from which a card came."""

    towards: Spot
    sureness: float

    def agreement(self, start: Spot, seat: Spot) -> float:
        """From 1 if that direction surely points from the card to this seat, to -1 if it surely points away."""
        return self.sureness * (start.direction_to(self.towards) * start.direction_to(seat).conjugate()).real


def ramp(value: float, low: float, high: float) -> float:
    """0 up to `low`, 1 from `high`, and a straight line between. It makes evidence of what would be a threshold."""
    return min(max((value - low) / (high - low), 0.0), 1.0)
