"""A table through time: its pieces, and the camera that watches them. It knows geometry, and no pixels."""

import math
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, NamedTuple

from companion.sightings import Point
from companion.simulation.camera import Camera
from companion.simulation.motion import Motion, Pose, Sway
from companion.simulation.pieces import Piece

EXPOSURE = 1 / 60
"""Seconds for which the shutter is open."""
_ON_TABLE = 6
"""Millimetres of height below which layers, and not heights, say what lies on top."""
_BUMP_SECONDS, _BUMP_PIXELS = 0.5, 14
_HUNT_EVERY, _HUNT_SECONDS, _HUNT_BLUR = 7.3, 0.8, 2.6
"""A camera that hunts for focus loses it this often, for this long, and by this many pixels."""


@dataclass(frozen=True)
class CameraFaults:
    """What a camera does from moment to moment."""

    wobble: float = 0
    """Pixels to either side."""
    hunts_focus: bool = False
    flicker: float = 0
    """The share of the light that is lost in the dark bands that mains lighting rolls over the picture."""
    shine: float = 0
    """How near to white the reflection on a card's sleeve gets, from 0 to 1."""


class Placed(NamedTuple):
    """A piece at one moment."""

    piece: Piece
    pose: Pose
    at_rest: bool
    opened_at: Pose | None = None
    """For a piece on its way somewhere: where it was when the shutter opened."""


class Moment(NamedTuple):
    """Everything that decides one picture."""

    camera: Camera
    shake: Point
    """Pixels by which the whole picture is shifted."""
    blur: float
    pieces: list[Placed]
    """Later ones hide earlier ones."""

    @property
    def resting(self) -> int:
        """How many pieces, from the first, lie still. What is worked out for them can be used again."""
        return next((index for index, piece in enumerate(self.pieces) if not piece.at_rest), len(self.pieces))


class Scene:
    """Actions start at `now`, and only waiting moves that on, so several can happen at once."""

    def __init__(self, camera: Camera, faults: CameraFaults | None = None) -> None:
        self.now = 0.0
        self.camera = camera
        """As it was set up, before any bump."""
        self.faults = faults or CameraFaults()
        self._cameras = [(0.0, camera)]
        self._bumps: list[float] = []
        self._pieces: dict[Piece, None] = {}
        self._layers = count()

    def wait(self, seconds: float) -> None:
        self.now += seconds

    def wait_until(self, time: float) -> None:
        self.now = max(self.now, time)

    def place(self, piece: Piece, pose: Pose, *, sway: Sway | None = None, hidden: bool = False) -> None:
        """From now on it is simply there."""
        self._pieces[piece] = None
        piece.add(Motion(self.now, self.now, pose, pose, next(self._layers), sway=sway, leaves=hidden))

    def move(
        self, piece: Piece, target: Pose, start: float, seconds: float, *, under: Piece | None = None, **manner: Any
    ) -> None:
        """It ends on top of everything, or just `under` one piece. `manner` sets further fields of the `Motion`."""
        before = piece.motion_at(start)
        assert before, "a piece is placed before it is moved"
        origin = before.pose(start)
        origin = origin._replace(angle=target.angle + math.remainder(origin.angle - target.angle, 360))
        layer = under.last.layer - 0.01 if under else next(self._layers)
        piece.add(Motion(start, start + seconds, origin, target, layer, **manner))

    def tremble(self, piece: Piece, sway: Sway, seconds: float) -> None:
        """For so long after its last move. It then lies still."""
        last = piece.last
        piece.add(last._replace(sway=sway, calm_from=last.end + seconds))

    def change_camera(self, time: float, **changes: Any) -> None:
        """Changes must be made in the order of their times."""
        self._cameras.append((time, replace(self._cameras[-1][1], **changes)))

    def bump(self, time: float, shift: Point, turn: float) -> None:
        """The camera shakes, and settles this far from where it was set up."""
        self._bumps.append(time)
        self.change_camera(time, shift=shift, turn=self.camera.turn + turn)

    def moment(self, time: float) -> Moment:
        found = []
        for piece in self._pieces:
            motion = piece.motion_at(time)
            if motion is None or (motion.leaves and time >= motion.end):
                continue
            pose, travelling = motion.pose(time), time < motion.end
            opened_at = motion.pose(time - EXPOSURE) if travelling else None
            placed = Placed(piece, pose, not (travelling or motion.sways_at(time)), opened_at)
            found.append((pose.z if pose.z > _ON_TABLE else 0, motion.layer, placed))
        found.sort(key=lambda item: item[:2])
        camera = next(camera for start, camera in reversed(self._cameras) if start <= time)
        return Moment(camera, self._shake(time), camera.blur + self._defocus(time), [item[2] for item in found])

    def _shake(self, time: float) -> Point:
        since = min((time - bump for bump in self._bumps if bump <= time), default=math.inf)
        reach = self.faults.wobble + _BUMP_PIXELS * max(0, 1 - since / _BUMP_SECONDS)
        x, y = math.sin(8.3 * time) + math.sin(2.9 * time), math.sin(10.7 * time) + math.cos(1.7 * time)
        return reach * x / 2, reach * y / 2

    def _defocus(self, time: float) -> float:
        into = (time + _HUNT_EVERY / 2) % _HUNT_EVERY / _HUNT_SECONDS
        return _HUNT_BLUR * math.sin(into * math.pi) if self.faults.hunts_focus and into < 1 else 0
