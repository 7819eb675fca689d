"""What goes on at a table besides the game."""

from collections.abc import Sequence
from contextlib import suppress
from random import Random

import numpy as np

from companion.simulation import pieces
from companion.simulation.faces import foreign_label
from companion.simulation.family.floor_plan import FloorPlan, Footprint, NoRoomError
from companion.simulation.family.habits import Habit
from companion.simulation.family.player import REACH, Player
from companion.simulation.motion import Pose, Sway
from companion.simulation.pieces import CardPiece, FlatPiece, Piece
from companion.simulation.scene import Scene

_ARM_PLACES = 80
_CUP_HEIGHT = 60
_NAPKIN = np.full((4, 4, 3), (190, 215, 235), np.uint8)
_SECONDS_BETWEEN = {
    Habit.REACHING_ACROSS: (5, 14),
    Habit.CUP: (6, 14),
    Habit.FIDGETED_CARD: (7, 12),
    Habit.COVERED_SEAT: (45, 80),
    Habit.MOVED_SEAT: (30, 70),
}


class Distractions:
    """Sets out the clutter, and starts some of it moving before each move."""

    def __init__(
        self,
        scene: Scene,
        plan: FloorPlan,
        players: Sequence[Player],
        seat_cards: Sequence[CardPiece],
        habits: frozenset[Habit],
        rng: Random,
    ) -> None:
        self._scene, self._plan, self._players, self._seat_cards, self._rng = scene, plan, players, seat_cards, rng
        self._due = {habit: rng.uniform(0, gap[0]) for habit, gap in _SECONDS_BETWEEN.items() if habit in habits}
        self._cup: tuple[Piece, Player] | None = None
        if Habit.RESTLESS_ARM in habits:
            self._start_restless_arm()
        if Habit.FOREIGN_CODE in habits:
            with suppress(NoRoomError):
                label = FlatPiece(foreign_label(rng.choice(("SOUP4LUNCH", "4006381333", "TOYS2GO"))), (48, 48))
                scene.place(label, plan.claim(Footprint(self._anywhere(), 56, 56), 600))
        if Habit.CUP in habits:
            self._set_out_cup()
        if Habit.COVERED_SEAT in habits and rng.random() < 0.3:
            self._cover_seat(from_the_start=True)
            self._due[Habit.COVERED_SEAT] += _SECONDS_BETWEEN[Habit.COVERED_SEAT][0]

    def before_move(self) -> None:
        actions = {
            Habit.REACHING_ACROSS: self._reach_across,
            Habit.CUP: self._drink,
            Habit.FIDGETED_CARD: self._fidget,
            Habit.COVERED_SEAT: self._cover_seat,
            Habit.MOVED_SEAT: self._move_seat,
        }
        for habit, due in self._due.items():
            if due <= self._scene.now:
                self._due[habit] = self._scene.now + self._rng.uniform(*_SECONDS_BETWEEN[habit])
                actions[habit]()

    def _anywhere(self) -> Pose:
        return self._plan.at(self._rng.uniform(-1, 1), self._rng.uniform(-1, 1), self._rng.uniform(0, 360))

    def _soon(self) -> float:
        return self._scene.now + self._rng.uniform(0, 4)

    def _start_restless_arm(self) -> None:
        """It comes in from outside the picture, as near to someone's cards as it can without lying on anything."""
        rng, player = self._rng, self._rng.choice(self._players)
        places = [self._anywhere() for _ in range(_ARM_PLACES)]
        places = [place._replace(angle=place.facing(Pose(0, 0)) + rng.uniform(-50, 50)) for place in places]
        places.sort(key=lambda place: min(place.distance(player.setting.entry) for player in self._players))
        in_a_corner = self._plan.at(1, 0, -90).moved(forward=-50)
        fingers = next((place for place in places if not self._plan.overlaps(_swept(place))), in_a_corner)
        self._plan.reserve(_swept(fingers))
        sway = Sway(Pose(28, 28, 4), rng, hertz=rng.uniform(0.3, 0.8))
        self._scene.place(player.new_arm(), fingers._replace(z=14), sway=sway)

    def _set_out_cup(self) -> None:
        player, (x, y, z) = self._rng.choice(self._players), self._scene.camera.eye
        with suppress(NoRoomError):
            below = self._plan.claim(Footprint(player.setting.entry, 105, 95), 600)
            share, cup = _CUP_HEIGHT / z, pieces.cup(self._rng.choice(((240, 240, 240), (60, 70, 200), (190, 140, 60))))
            rim = Pose(below.x + (x - below.x) * share, below.y + (y - below.y) * share, below.angle, _CUP_HEIGHT)
            self._scene.place(cup, rim)
            self._cup = cup, player

    def _drink(self) -> None:
        if self._cup:
            cup, player = self._cup
            rim, arm, start = cup.last.target, player.new_arm(), max(self._soon(), cup.last.end)
            mouth = player.setting.seat.moved(0, -160)._replace(z=170)
            self._scene.move(arm, player.fingers_on(rim, 30, 15), start, REACH)
            for pose, time in ((mouth, start + REACH), (rim, start + 2.2)):
                self._scene.move(cup, pose, time, 0.7)
                self._scene.move(arm, player.fingers_on(pose, 30, 15), time, 0.7)
            player.withdraw(arm, start + 3)

    def _reach_across(self) -> None:
        player, start = self._rng.choice(self._players), self._soon()
        arm = player.new_arm()
        for time in (start, start + 0.7):
            self._scene.move(arm, player.fingers_on(self._anywhere()._replace(z=70)), time, 0.6)
        player.withdraw(arm, start + 1.4)

    def _fidget(self) -> None:
        """Someone pushes a card about where it lies, or waggles it in the air, and leaves it as it was."""
        rng, seat = self._rng, self._rng.randrange(len(self._players))
        player = self._players[seat]
        cards = [self._seat_cards[seat], *player.stack[-1:] * 2, *(player.hand * (player.setting.holding == "open"))]
        card = rng.choice(cards)
        if card.last.leaves or card.last.end > self._scene.now:
            return
        home, arm, start = card.last.target, player.new_arm(), self._scene.now + REACH
        held = home._replace(z=rng.choice((0, 0, 35)))
        sway, seconds = Sway(Pose(9, 9, 12), rng, hertz=0.7), rng.uniform(2, 5)
        self._scene.move(arm, player.fingers_on(home, 26, 30), self._scene.now, REACH)
        self._scene.move(arm, player.fingers_on(held, 26, 30), start, REACH, sway=sway)
        self._scene.move(card, held, start, REACH, sway=sway)
        self._scene.move(card, home, start + seconds, REACH)
        player.withdraw(arm, start + seconds + REACH)

    def _cover_seat(self, *, from_the_start: bool = False) -> None:
        player, napkin = self._rng.choice(self._players), FlatPiece(_NAPKIN, (70, 92))
        on_top, arm = player.setting.seat._replace(z=7), player.new_arm()
        arrives = self._scene.now if from_the_start else self._soon() + 0.5
        leaves = arrives + self._rng.uniform(12, 30)
        if from_the_start:
            self._scene.place(napkin, on_top)
        else:
            player.keep(napkin)
            self._scene.move(napkin, on_top, arrives - 0.5, 0.5)
            self._scene.move(arm, player.fingers_on(on_top), arrives - 0.5, 0.5)
            player.withdraw(arm, arrives)
        self._scene.move(arm, player.fingers_on(on_top), leaves - REACH, REACH)
        player.withdraw(arm, leaves)
        self._scene.move(napkin, arm.last.target._replace(z=25, pitch=0), leaves, 1.5 * REACH, leaves=True, thrown=True)

    def _move_seat(self) -> None:
        seat = self._rng.randrange(len(self._players))
        player, old = self._players[seat], self._plan.seats[seat]
        with suppress(NoRoomError):
            new = self._plan.claim(Footprint(old.moved(self._rng.choice((-80, 80)))), 110, seat)
            self._plan.release(old)
            self._plan.seats[seat] = player.setting.seat = new
            self._scene.wait_until(player.carry([(self._seat_cards[seat], new)], arc=self._rng.choice((0, 30))))


def _swept(fingers: Pose) -> Footprint:
    """The part of the table on which a restless arm mostly lies."""
    return Footprint(fingers.moved(0, -295), 100, 600)
