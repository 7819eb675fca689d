"""Where a family sits and puts its things, so that all of it is in view and nothing lies on anything else."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Literal, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from companion.simulation.camera import Camera
from companion.simulation.family.habits import Habit
from companion.simulation.motion import Pose

Holding = Literal["fan", "open", "hidden"]
"""How a player keeps her hand of cards."""

OPEN_HAND_WIDTH = 335
ROW_STEP = 78
"""Millimetres from one card to the next in the middle of the table."""
_CELL = 5
_HALF_TABLE = 560, 420
"""Millimetres from the middle, across and along, beyond which nobody can reach."""
_EDGE = 0.025
"""The share of the picture that is left free at each side, so that a bump loses no card."""
_COARSEST = 0.85
"""Pixels to a millimetre at the far end of the part of the table that is used."""
_OWN_SLACK = 30
"""Millimetres by which the edge of a player's card may be nearer to another seat than to hers."""


class NoRoomError(Exception):
    """The camera shows too little table for this family."""


class Footprint(NamedTuple):
    """A rectangle on the table. By default it is a card, with room to lie a little askew."""

    pose: Pose
    width: float = 72
    height: float = 94

    @property
    def corners(self) -> NDArray[np.float64]:
        flat = Pose(*self.pose[:3])
        return flat.place(np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (self.width / 2, self.height / 2))[:, :2]


@dataclass
class Setting:
    """One player's part of the table. What has no pose is kept out of view."""

    seat: Pose
    holding: Holding
    entry: Pose
    hand: Pose | None = None
    stack: Pose | None = None
    won: Pose | None = None


class FloorPlan:
    """A map of the table in view, on which places are claimed one after another."""

    def __init__(self, camera: Camera) -> None:
        self._x, self._y = np.meshgrid(*(np.arange(-half, half + 1, _CELL) for half in _HALF_TABLE))
        pixels = camera.pixels(np.dstack([self._x, self._y, np.zeros_like(self._x)]))
        inside = (np.abs(pixels / camera.size - 0.5) < 0.5 - _EDGE).all(axis=2)
        detail = np.minimum(*(np.linalg.norm(np.gradient(pixels, _CELL, axis=axis), axis=2) for axis in (0, 1)))
        self._usable = inside & (detail >= _COARSEST)
        self._claims: dict[Pose, Footprint] = {}
        self.seats: list[Pose] = []

    def at(self, across: float, along: float, angle: float = 0) -> Pose:
        """A place in the usable part, each way from -1 to 1."""
        depths = self._y[self._usable[:, self._usable.shape[1] // 2], 0]
        y = float(np.interp(along, (-1, 1), (depths.min() + 45, depths.max() - 45)))
        widths = self._x[0, self._usable[round((y + _HALF_TABLE[1]) / _CELL)]]
        return Pose(float(np.interp(across, (-1, 1), (widths.min() + 40, widths.max() - 40))), y, angle)

    def claim(self, wanted: Footprint, within: float, seat: int | None = None) -> Pose:
        """Reserves the nearest free place."""
        pose = self.find([wanted], within, seat)
        self.reserve(wanted._replace(pose=pose))
        return pose

    def reserve(self, footprint: Footprint) -> None:
        self._claims[footprint.pose] = footprint

    def release(self, pose: Pose) -> None:
        del self._claims[pose]

    def find(
        self,
        shape: Sequence[Footprint],
        within: float,
        seat: int | None = None,
        *,
        using: Pose | None = None,
        avoiding: Iterable[Footprint] = (),
    ) -> Pose:
        """The pose of a shape's first part, once the shape is shifted to the nearest place where it fits.

        With a `seat`, that place is nearer to it than to any other. The claim at `using` counts as free.
        """
        free = self._usable.copy()
        if seat is not None:
            distances = [np.hypot(self._x - seat.x, self._y - seat.y) for seat in self.seats]
            free &= distances[seat] <= np.min(distances, axis=0) + _OWN_SLACK
        taken = [*(claim for pose, claim in self._claims.items() if pose != using), *avoiding]
        blocked = self._mask(taken) | ~free
        wanted = shape[0].pose
        cells = [np.round((part.corners - wanted[:2]) / _CELL).astype(np.int32) for part in shape]
        low, high = np.minimum(np.min(cells, axis=(0, 1)), 0), np.maximum(np.max(cells, axis=(0, 1)), 0)
        kernel = np.zeros((high - low + 1)[::-1], np.uint8)
        for corners in cells:
            cv2.fillConvexPoly(kernel, corners - low, 1)
        anchor = int(-low[0]), int(-low[1])
        clashes = cv2.dilate(blocked, kernel, anchor=anchor, borderType=cv2.BORDER_CONSTANT, borderValue=1)
        distance = np.where(clashes, np.inf, np.hypot(self._x - wanted.x, self._y - wanted.y))
        best = np.unravel_index(distance.argmin(), distance.shape)
        if distance[best] > within:
            raise NoRoomError
        return wanted._replace(x=float(self._x[best]), y=float(self._y[best]))

    def overlaps(self, footprint: Footprint) -> bool:
        """Whether it lies on any claim."""
        return bool((self._mask([footprint]) & self._mask(self._claims.values())).any())

    def _mask(self, footprints: Iterable[Footprint]) -> NDArray[Any]:
        mask = np.zeros(self._x.shape, np.uint8)
        for footprint in footprints:
            cv2.fillConvexPoly(mask, np.round((footprint.corners + _HALF_TABLE) / _CELL).astype(np.int32), 1)
        return mask


class Room(NamedTuple):
    """What a game needs of the table."""

    entry_width: float = 84
    """Millimetres, for the cards that one player has in play."""
    has_bonus_piles: bool = False
    has_event_row: bool = False


def seat_family(
    plan: FloorPlan, room: Room, players: int, habits: frozenset[Habit], rng: Random
) -> tuple[list[Setting], list[Pose]]:
    """Each player's setting, and a row of places in the middle for the cards that are nobody's."""
    plan.seats = [plan.claim(Footprint(pose), 130) for pose in _seats(plan, players, habits, rng)]
    settings = [Setting(seat, "hidden", seat) for seat in plan.seats]
    for setting in settings:
        if Habit.FANS in habits and (setting is settings[0] or rng.random() < 0.8):
            setting.holding = "fan"
    if Habit.OPEN_HAND in habits:
        child = rng.randrange(players)
        settings[child].holding = "open"
        settings[child].hand = _beside(plan, child, Footprint(plan.seats[child], OPEN_HAND_WIDTH, 92), 30, rng)
    middle = _middle(plan, room, habits)
    for seat, setting in enumerate(settings):
        wanted = _entry(plan, setting, habits, rng)
        setting.entry = plan.claim(
            Footprint(wanted, room.entry_width, 100), 45 if setting.holding == "open" else 90, seat
        )
    for seat, setting in enumerate(settings):
        if setting.holding == "fan":
            setting.hand = _beside(plan, seat, Footprint(setting.seat, 140, 90), 70, rng)
    keeps_winnings = room.has_bonus_piles or Habit.RIBBONS_IN_VIEW in habits
    for seat, setting in enumerate(settings):
        setting.stack = _if_room(plan, seat, Footprint(setting.seat), rng)
        if keeps_winnings:
            setting.won = _if_room(plan, seat, Footprint(setting.seat, 80, 94 if room.has_bonus_piles else 130), rng)
    if keeps_winnings and sum(setting.won is not None for setting in settings) < players - 1:
        raise NoRoomError
    if Habit.FACE_UP_STACKS in habits and sum(setting.stack is not None for setting in settings) < players / 2:
        raise NoRoomError
    return settings, middle


def _seats(plan: FloorPlan, players: int, habits: frozenset[Habit], rng: Random) -> list[Pose]:
    """Clockwise, so that each player has the next on her left."""
    if Habit.ONE_SIDE in habits:
        side = rng.choice((1, 1, -1))
        spread = (1 - 1 / players) * rng.uniform(0.95, 1.12)
        seats = [plan.at(x * side, side, 90 - 90 * side) for x in np.linspace(spread, -spread, players)]
    elif Habit.ROUND_TABLE in habits:
        first, seats = rng.choice((0, 90, 180, 270, rng.uniform(0, 360))), []
        for number in range(players):
            angle = first + 360 * number / players
            x, y = -math.sin(math.radians(angle)), math.cos(math.radians(angle))
            longer = max(abs(x), abs(y))
            seats.append(plan.at(x / longer, y / longer, (angle + 90 * round(angle / 90)) / 2))
    else:
        x = rng.uniform(0.45, 0.9) if players <= 4 else 0.75
        places = [(-x, 1), (-x, -1), (x, -1), (x, 1)]
        if players > len(places):
            places = [*places[:2], (0, -1), *places[2:], (0, 1)]
        chosen = [places[index] for index in sorted(rng.sample(range(len(places)), players))]
        seats = [plan.at(across, along, 90 - 90 * along) for across, along in chosen]
    first_seat = rng.randrange(players)
    return [seat.moved(turn=rng.uniform(-5, 5)) for seat in seats[first_seat:] + seats[:first_seat]]


def _middle(plan: FloorPlan, room: Room, habits: frozenset[Habit]) -> list[Pose]:
    if room.has_event_row:  # The last place is for a dealer's choice.
        places = 4 if habits & {Habit.EVENT_ROW, Habit.EVENTS_STAY} else 2
    elif Habit.ONE_PILE in habits:
        return [plan.claim(Footprint(_centre(plan, habits), 110, 115), 120)]
    else:
        return []
    row = plan.claim(Footprint(_centre(plan, habits), ROW_STEP * places, 96), 150)
    return [row.moved(ROW_STEP * (place - (places - 1) / 2)) for place in range(places)]


def _centre(plan: FloorPlan, habits: frozenset[Habit]) -> Pose:
    """Where everyone can reach."""
    return plan.at(0, 0.6 * (-1 if abs(plan.seats[0].angle) < 90 else 1) if Habit.ONE_SIDE in habits else 0)


def _entry(plan: FloorPlan, setting: Setting, habits: frozenset[Habit], rng: Random) -> Pose:
    seat, centre = setting.seat, _centre(plan, habits)
    if Habit.TOWARDS_MIDDLE in habits:
        share = rng.uniform(0.15, 0.65)
        ahead = seat.moved(forward=60)
        return seat._replace(x=ahead.x + (centre.x - ahead.x) * share, y=ahead.y + (centre.y - ahead.y) * share)
    if setting.holding == "hidden" and rng.random() < 0.3:
        return min((seat.moved(side * 112, 25) for side in (-1, 1)), key=centre.distance)
    return seat.moved(rng.uniform(-45, 45), rng.uniform(98, 145))


def _beside(plan: FloorPlan, seat: int, footprint: Footprint, within: float, rng: Random) -> Pose:
    """Left or right of a seat card."""
    for side in rng.sample((-1, 1), 2):
        wanted = footprint._replace(pose=footprint.pose.moved(side * (footprint.width / 2 + 44)))
        try:
            return plan.claim(wanted, within, seat if footprint.width < OPEN_HAND_WIDTH else None)
        except NoRoomError:
            continue
    raise NoRoomError


def _if_room(plan: FloorPlan, seat: int, footprint: Footprint, rng: Random) -> Pose | None:
    for within in (30, 130):
        try:
            return _beside(plan, seat, footprint, within, rng)
        except NoRoomError:
            continue
    return None
