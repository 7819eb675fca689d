"""The things that move in a scene: cards, other flat pictures, arms and cups."""

from bisect import bisect_right
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from companion.core.cards import Card
from companion.decks import face as layout
from companion.frames import Frame
from companion.simulation.motion import Motion, Pose, Vector
from companion.simulation.printers import PERFECT, Printer

Colour = tuple[int, int, int]
"""Blue, green, red."""

CARD_SIZE = layout.WIDTH, layout.HEIGHT


class Piece:
    """One physical thing, with all that it does in a scene."""

    def __init__(self) -> None:
        self._motions: list[Motion] = []
        self._starts: list[float] = []

    def add(self, motion: Motion) -> None:
        """It replaces whatever the piece was going to do later."""
        kept = bisect_right(self._starts, motion.start)
        self._motions[kept:], self._starts[kept:] = [motion], [motion.start]

    def motion_at(self, time: float) -> Motion | None:
        index = bisect_right(self._starts, time)
        return self._motions[index - 1] if index else None

    @property
    def last(self) -> Motion:
        """The motion that leaves it where it ends up."""
        return self._motions[-1]


class FlatPiece(Piece):
    """A rectangle with a picture on it, such as a label."""

    def __init__(self, picture: Frame | None = None, size: tuple[float, float] = CARD_SIZE, curl: float = 0) -> None:
        super().__init__()
        self.picture = picture
        self.size = size
        self.curl = curl
        """Millimetres by which its two ends stand off the table."""

    def corners(self, pose: Pose) -> list[Vector]:
        """From its top left corner to its top right and on round. One that is turned over stands on its lower edge."""
        (right_x, right_y, right_z), (down_x, down_y, down_z) = pose.axes()
        across, along = self.size[0] / 2, self.size[1] / 2
        x, y, z = pose.x, pose.y, max(pose.z, abs(right_z) * across + abs(down_z) * along) + self.curl
        return [
            (x + u * right_x + v * down_x, y + u * right_y + v * down_y, z + u * right_z + v * down_z)
            for u, v in ((-across, -along), (across, -along), (across, along), (-across, along))
        ]


class CardPiece(FlatPiece):
    """One printed copy of a card."""

    def __init__(self, card: Card, copy: int = 1, curl: float = 0, printer: Printer = PERFECT) -> None:
        super().__init__(curl=curl)
        self.card = card
        self.copy = copy
        self.printer = printer


class Part(NamedTuple):
    """A limb of a solid piece: a line with round ends, in the piece's own millimetres."""

    start: tuple[float, float]
    end: tuple[float, float]
    radii: tuple[float, float]
    colour: Colour


class SolidPiece(Piece):
    """Something drawn in plain colours, later parts on top."""

    def __init__(self, parts: list[Part]) -> None:
        super().__init__()
        self.parts = parts
        self.outlines = np.array([_outline(part) for part in parts])
        """A convex polygon for each part."""


def _outline(part: Part) -> NDArray[Any]:
    heading = np.arctan2(part.end[1] - part.start[1], part.end[0] - part.start[0])
    angles = heading + np.linspace(-np.pi / 2, np.pi / 2, 11)
    half_circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.concatenate([part.start - part.radii[0] * half_circle, part.end + part.radii[1] * half_circle])


PALM = 100
"""Millimetres from an arm's fingertips to the middle of its palm."""


def arm(skin: Colour, sleeve: Colour) -> SolidPiece:
    """Its pose is that of the fingertips, and its top is where they point."""
    fingers = [((-27, 20), (-25, 80)), ((-8, 7), (-8, 80)), ((11, 11), (9, 80)), ((29, 30), (26, 85))]
    return SolidPiece(
        [
            Part((0, 135), (0, 260), (27, 34), skin),
            *(Part(tip, knuckle, (8, 10), skin) for tip, knuckle in fingers),
            Part((-56, 72), (-24, 125), (9, 14), skin),
            Part((0, 95), (0, 118), (38, 36), skin),
            Part((0, 245), (0, 1000), (42, 62), sleeve),
        ]
    )


def cup(colour: Colour) -> SolidPiece:
    """Its pose is that of its rim."""
    return SolidPiece(
        [
            Part((30, 0), (52, 0), (7, 7), colour),
            Part((0, 0), (0, 0), (38, 38), colour),
            Part((0, 0), (0, 0), (31, 31), (35, 60, 95)),
        ]
    )


def take_out(pieces: list[CardPiece], card: Card) -> CardPiece:
    return pieces.pop(next(index for index, piece in enumerate(pieces) if piece.card == card))
