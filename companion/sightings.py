"""What the camera saw: the one vocabulary that `vision` speaks and `tracking` hears. Positions are in pixels."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Self

from companion.core.cards import TABLE_CARDS, Card

Point = tuple[float, float]
Quad = tuple[Point, Point, Point, Point]
Box = tuple[int, int, int, int]
"""Left, top, right, bottom."""
_SHARES = 0.15, 0.38, 0.62, 0.85
_SAMPLES = [(across, down) for across in _SHARES for down in _SHARES]
Stock = Literal["table cards", "printed deck", "bought deck"]
"""Cards of one stock have one size. A printer may have scaled one sheet and not another."""


class Precision(NamedTuple):
    """How far the outline of a card that lies still may be off."""

    jitter: float
    """Card widths by which its corners move from one look to the next."""
    size_error: float
    """The share by which a side seems too long or too short, with room for curl and for the height of a pile."""


_PRECISION = {"qr": Precision(0.035, 0.028), "face": Precision(0.06, 0.038), "art": Precision(0.05, 0.038)}
_UNREAD_PRECISION = Precision(0.15, 0.06)


@dataclass(frozen=True)
class Outline:
    """The place of a card in one picture."""

    corners: Quad
    """Of the whole card, hidden parts too, from its face's top left corner to top right and on round."""

    @cached_property
    def center(self) -> Point:
        return sum(x for x, _ in self.corners) / 4, sum(y for _, y in self.corners) / 4

    @cached_property
    def width(self) -> float:
        """The card's shorter side."""
        a, b, c, d = self.corners
        return min(math.dist(a, b) + math.dist(c, d), math.dist(b, c) + math.dist(d, a)) / 2

    def points(self, shares: Iterable[Point] = _SAMPLES) -> list[Point]:
        """Those at these shares of the card's width and height. By default, sixteen that are spread evenly."""
        (x0, y0), (x1, y1), _, (x3, y3) = self.corners
        return [(x0 + u * (x1 - x0) + v * (x3 - x0), y0 + u * (y1 - y0) + v * (y3 - y0)) for u, v in shares]

    def holds(self, point: Point, margin: float = 0) -> bool:
        """Whether a point is on the card, or within this share of a side's length of it."""
        (x0, y0), (x1, y1), _, (x3, y3) = self.corners
        x, y, area = point[0] - x0, point[1] - y0, (x1 - x0) * (y3 - y0) - (y1 - y0) * (x3 - x0) or 1
        across, down = (x * (y3 - y0) - y * (x3 - x0)) / area, (y * (x1 - x0) - x * (y1 - y0)) / area
        return max(abs(across - 0.5), abs(down - 0.5)) < 0.5 + margin


@dataclass(frozen=True)
class Sighting(Outline):
    """One physical card in one picture."""

    by: Literal["qr", "face", "art"]
    """The reader that saw it, for traces and JSON. Other code asks the properties below, which say what follows."""
    card: Card | None = None
    """None for something that looks like a card of ours but was not read, or was never taught."""
    copy: int = 1
    """Which printed twin this is; 0 if its code is hidden."""
    candidates: tuple[Card, ...] = ()
    """For a doubtful match, which has no `card`: what it may be, likeliest first."""
    confidence: float = 1.0
    """From 0 to 1: how sure the reader is of the name or, without one, that this is the face of a card at all."""
    fresh: bool = True
    """Whether it was measured in this picture. Otherwise it is repeated, because its place has not changed."""
    showing: tuple[Point, ...] = ()
    """For a partly hidden card: the outline of the part that shows, as shares of its width and height."""

    @classmethod
    def presumed(cls, corners: Quad) -> Self:
        """Of a card that must lie there, although no reader has reported it."""
        return cls(corners, "face", copy=0)

    @property
    def precision(self) -> Precision:
        return _PRECISION[self.by] if self.card else _UNREAD_PRECISION

    @property
    def is_exact(self) -> bool:
        """Whether its code shows, which gives the best corners and says which copy it is."""
        return self.by == "qr"

    @property
    def is_partly_hidden(self) -> bool:
        """Whether something lies on its code, so that it is known only by the rest of its face or by its edge."""
        return self.by == "face"

    @property
    def twins_look_alike(self) -> bool:
        """Whether nothing on the card could tell it from another copy."""
        return self.by == "art"

    @property
    def has_sure_top(self) -> bool:
        """Whether its corners come in the same order at every look. Artwork may look the same upside down."""
        return self.by != "art"

    @property
    def stock(self) -> Stock:
        if self.by == "art":
            return "bought deck"
        return "table cards" if self.card in TABLE_CARDS else "printed deck"

    def showing_outline(self) -> Sequence[Point]:
        return self.points(self.showing) if self.showing else self.corners


@dataclass(frozen=True)
class Reading:
    """Everything found in one picture."""

    sightings: tuple[Sighting, ...] = ()
    other_codes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Patches:
    """Some parts of a picture, as a coarse grid of cells that are 0 or 1."""

    cells: bytes = b"\0"
    columns: int = 1
    cell_size: float = math.inf

    def contain(self, points: Iterable[Point]) -> list[bool]:
        """Whether each point lies in them. Beyond the picture, the nearest cell answers."""
        cells, columns, size = self.cells, self.columns, self.cell_size
        rows, found = len(cells) // columns, []
        for x, y in points:
            column, row = int(x / size), int(y / size)
            if not (0 <= column < columns and 0 <= row < rows):
                column, row = min(max(column, 0), columns - 1), min(max(row, 0), rows - 1)
            found.append(cells[row * columns + column] > 0)
        return found


NOWHERE = Patches()
EVERYWHERE = Patches(b"\1")


@dataclass(frozen=True)
class View:
    """The table at one moment of a source."""

    time: float
    size: tuple[int, int]
    sightings: tuple[Sighting, ...]
    bare: Patches = NOWHERE
    """Where the table itself shows, which tells a card that has gone from one that is covered."""
    photo: bool = False
    """A picture on its own: settled, and of unknown time since the last."""


def place_in_words(point: Point, size: tuple[int, int]) -> str:
    """Where a point is in a picture of that width and height: "top left", "middle"."""
    column, row = (min(2, max(0, int(3 * value / whole))) for value, whole in zip(point, size, strict=True))
    return f"{('top', '', 'bottom')[row]} {('left', '', 'right')[column]}".strip() or "middle"
