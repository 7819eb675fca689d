"""What can lie on a simulated table. Places are in millimetres from its centre, y down; angles are in
degrees, clockwise as seen from above."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from companion.decks import face as layout
from companion.frames import Frame
from companion.sightings import Point
from companion.simulation.pieces import Colour

_HAND_AREA = layout.Area(-130, -110, 1100, 200)
"""Around the palm's centre, with the arm along x."""
_FINGERS = (
    ((-30, -31), (-96, -44)),
    ((-35, -11), (-116, -17)),
    ((-35, 10), (-112, 10)),
    ((-30, 30), (-92, 38)),
    ((15, -35), (-32, -78)),
)


@dataclass(frozen=True, eq=False)
class Laid:
    """Any flat picture: a card, a label, a box lid."""

    face: Frame
    x: float
    y: float
    angle: float = 0
    size: tuple[float, float] = (layout.WIDTH, layout.HEIGHT)

    # Pictures compare by identity, which lets a camera remember how each card looks from frame to frame.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Laid) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> tuple[object, ...]:
        return id(self.face), self.x, self.y, self.angle, self.size

    @property
    def corners(self) -> list[Point]:
        """From the face's top left corner to top right and on round."""
        width, height = self.size
        return _placed(layout.Area(-width / 2, -height / 2, width, height), self.x, self.y, self.angle)


@dataclass(frozen=True)
class Hand:
    """A flat hand with its palm's centre at (x, y). The arm leaves the table towards `angle`: 0 right, 90 down."""

    x: float
    y: float
    angle: float = 90
    tone: Colour = (140, 170, 220)

    @property
    def face(self) -> Frame:
        """With an alpha channel."""
        return _draw_hand(self.tone)

    @property
    def corners(self) -> list[Point]:
        return _placed(_HAND_AREA, self.x, self.y, self.angle)


def _placed(area: layout.Area, x: float, y: float, angle: float) -> list[Point]:
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    right, bottom = area.left + area.width, area.top + area.height
    corners = (area.left, area.top), (right, area.top), (right, bottom), (area.left, bottom)
    return [(x + u * cos - v * sin, y + u * sin + v * cos) for u, v in corners]


@cache
def _draw_hand(tone: Colour) -> Frame:
    """One pixel a millimetre, darker towards its edges so that it looks round."""

    def at(*points: tuple[int, int]) -> NDArray[Any]:
        return np.asarray(np.array(points) - (_HAND_AREA.left, _HAND_AREA.top), np.int32)

    shape = np.zeros((int(_HAND_AREA.height), int(_HAND_AREA.width)), np.uint8)
    cv2.ellipse(shape, at((0, 0))[0].tolist(), (60, 52), 0, 0, 360, 255, cv2.FILLED, cv2.LINE_AA)
    cv2.fillPoly(shape, [at((30, -33), (300, -44), (970, -50), (970, 50), (300, 44), (30, 33))], 255, cv2.LINE_AA)
    cv2.polylines(shape, [at(*finger) for finger in _FINGERS], False, 255, 18, cv2.LINE_AA)
    depth = cv2.distanceTransform(shape, cv2.DIST_L2, 3)
    skin = (1 - 0.35 * np.exp(-depth / 6))[..., None] * tone
    return np.asarray(np.dstack([skin, shape]), np.uint8)
