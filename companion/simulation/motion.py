"""Where a thing is, and how it moves.

Places are in millimetres from the table's centre, with y towards the camera's side and z up from the cloth.
Angles are in degrees, clockwise as seen from above.
"""

import math
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Vector = tuple[float, float, float]

FACE_DOWN = 180.0
"""The `roll` of a card that shows its back."""


class Pose(NamedTuple):
    """The place of a flat thing's centre, and the way it is turned. At angle 0 its top points away from the camera."""

    x: float
    y: float
    angle: float = 0
    z: float = 0
    pitch: float = 0
    """How far its top is raised."""
    roll: float = 0
    """How far it is turned over about its long axis."""

    def moved(self, right: float = 0, forward: float = 0, turn: float = 0) -> "Pose":
        """Shifted in its own directions, where forward is towards its top."""
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        x, y = self.x + right * cos + forward * sin, self.y + right * sin - forward * cos
        return Pose(x, y, self.angle + turn, *self[3:])

    def facing(self, other: "Pose") -> float:
        """The angle at which its top would point at the other."""
        return math.degrees(math.atan2(other.x - self.x, self.y - other.y))

    def distance(self, other: "Pose") -> float:
        return math.hypot(other.x - self.x, other.y - self.y)

    def axes(self) -> tuple[Vector, Vector]:
        """The directions in space of its own right and its own down."""
        angle, pitch, roll = math.radians(self.angle), math.radians(self.pitch), math.radians(self.roll)
        cos, sin = math.cos(angle), math.sin(angle)
        across, along = math.cos(roll), math.cos(pitch)
        return (cos * across, sin * across, math.sin(roll)), (-sin * along, cos * along, -math.sin(pitch))

    def place(self, points: NDArray[Any]) -> NDArray[np.float64]:
        """Where points of the thing (right and down from its centre) are in space."""
        return np.asarray(points @ np.array(self.axes()) + (self.x, self.y, self.z))


class Sway:
    """The endless small movement of something that is held: two waves for each part of a pose."""

    def __init__(self, reach: Pose, rng: Random, hertz: float = 0.35) -> None:
        self._waves = [(most / 2, math.tau * hertz * rng.uniform(0.6, 1.4), rng.uniform(0, math.tau)) for most in reach]
        self._last = math.nan, reach

    def around(self, pose: Pose, time: float) -> Pose:
        if time != self._last[0]:  # A fan's cards and its hand all ask about the same moment.
            offsets = (
                size * (math.sin(rate * time + phase) + math.sin(2.3 * rate * time))
                for size, rate, phase in self._waves
            )
            self._last = time, Pose(*offsets)
        return Pose(*map(float.__add__, map(float, pose), self._last[1]))


class Motion(NamedTuple):
    """A move from one pose to another, at which the thing then stays."""

    start: float
    end: float
    origin: Pose
    target: Pose
    layer: float
    """Among things on the table, the higher layer lies on top."""
    arc: float = 0
    """Millimetres by which it is lifted on the way."""
    sway: Sway | None = None
    thrown: bool = False
    """It starts at full speed."""
    leaves: bool = False
    """The target is out of sight."""
    calm_from: float = math.inf
    """When it stops swaying."""

    def sways_at(self, time: float) -> bool:
        return bool(self.sway) and time < self.calm_from

    def pose(self, time: float) -> Pose:
        target = self.sway.around(self.target, min(time, self.calm_from)) if self.sway else self.target
        if time >= self.end:
            return target
        elapsed = max(0, time - self.start) / (self.end - self.start)
        done = 1 - (1 - elapsed) ** 2 if self.thrown else math.sin(elapsed * math.pi / 2) ** 2
        x, y, angle, z, pitch, roll = (a + (b - a) * done for a, b in zip(self.origin, target, strict=True))
        return Pose(x, y, angle, z + self.arc * math.sin(done * math.pi), pitch, roll)
