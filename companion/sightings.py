"""Private. What the camera saw: the one vocabulary that `vision` speaks and `table` hears. Positions are in pixels."""

import math
from dataclasses import dataclass
from typing import Literal

from companion.rules.cards import Card

Point = tuple[float, float]
Quad = tuple[Point, Point, Point, Point]
Box = tuple[int, int, int, int]
"""Left, top, right, bottom."""


@dataclass(frozen=True)
class Sighting:
    """One physical card in one picture."""

    corners: Quad
    """The whole card's outline, hidden parts too, from its face's top left corner to top right and on round."""
    by: Literal["qr", "art"]
    card: Card | None = None
    """None for something that looks like a card of ours but was not read, or was never taught."""
    copy: int = 1
    """Which printed twin this is. Artwork cannot tell."""
    candidates: tuple[Card, ...] = ()
    """For a doubtful match, which has no `card`: what it may be, likeliest first."""

    @property
    def center(self) -> Point:
        return sum(x for x, _ in self.corners) / 4, sum(y for _, y in self.corners) / 4

    @property
    def width(self) -> float:
        """The card's shorter side."""
        a, b, c, d = self.corners
        return min(math.dist(a, b) + math.dist(c, d), math.dist(b, c) + math.dist(d, a)) / 2


@dataclass(frozen=True)
class Reading:
    """Everything found in one picture."""

    sightings: tuple[Sighting, ...] = ()
    other_codes: tuple[str, ...] = ()


def place_in_words(point: Point, size: tuple[int, int]) -> str:
    """Where a point is in a picture of that width and height: "top left", "middle"."""
    column, row = (min(2, max(0, int(3 * value / whole))) for value, whole in zip(point, size, strict=True))
    return f"{('top', '', 'bottom')[row]} {('left', '', 'right')[column]}".strip() or "middle"
