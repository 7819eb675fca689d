"""One simulated player's arms, and what she does with cards."""

from collections.abc import Sequence
from random import Random
from typing import Literal

from companion.simulation import pieces
from companion.simulation.family.floor_plan import OPEN_HAND_WIDTH, Setting
from companion.simulation.motion import FACE_DOWN, Pose, Sway
from companion.simulation.pieces import CardPiece, Piece
from companion.simulation.scene import Scene

Manner = Literal["laid", "slid", "thrown", "flipped"]
Placings = Sequence[tuple[Piece, Pose]]
"""Pieces that are carried together, from the bottom up, each with where it goes."""

REACH = 0.3
"""Seconds that a hand takes to get to a card, or away from it."""
_SKINS = (140, 170, 220), (90, 125, 175), (160, 190, 235), (60, 85, 125)
_SLEEVES = (60, 60, 190), (170, 110, 50), (70, 150, 70), (60, 190, 230), (150, 70, 140), (225, 225, 225), (60, 45, 40)
_ARM_PITCH = -9
"""Degrees by which an arm rises towards the shoulder."""
_FINGERS = 10
"""Millimetres from a card up to the fingers on it."""


class Player:
    """Her playing arm does one thing after another: an action starts now, or as soon as that arm is free."""

    def __init__(self, scene: Scene, setting: Setting, rng: Random) -> None:
        self.setting = setting
        self.hand: list[CardPiece] = []
        self.stack: list[CardPiece] = []
        """Her stable or her stack, from the bottom up."""
        self.free_at = 0.0
        self._scene, self._rng = scene, rng
        self._lap = _out_of_view(scene, setting.seat)
        self._colours = rng.choice(_SKINS), rng.choice(_SLEEVES)
        self._arm, self._holding_arm = self.new_arm(), self.new_arm()
        self._pace = rng.uniform(0.8, 1.25)
        self._fan_height = rng.choice((rng.uniform(25, 50), rng.uniform(50, 120)))
        self._fan_pitch = rng.uniform(4, min(40, self._fan_height / 2))
        steadiness = rng.choice((0.25, 1, 1.5))
        self._sway = Sway(Pose(*(most * steadiness for most in (7, 7, 3, 6, 4, 3))), rng)

    def new_arm(self) -> Piece:
        arm = pieces.arm(*self._colours)
        self.keep(arm)
        return arm

    def keep(self, piece: Piece) -> None:
        """It starts out of sight, in her lap."""
        self._scene.place(piece, self._lap, hidden=True)

    def carry(self, placings: Placings, *, arc: float = 35, under: Piece | None = None, leaves: bool = False) -> float:
        """Returns when the cards come to rest."""
        piece, target = placings[-1]
        grip = self._rng.uniform(-12, 30), self._rng.uniform(14, 34)
        start, origin = self._reach(piece, grip)
        seconds = (0.3 + origin.distance(target) / 1600) * self._pace
        for card, pose in placings[::-1] if under else placings:
            self._scene.move(card, pose, start, seconds, arc=arc, under=under, leaves=leaves)
            under = under and card
        self._scene.move(self._arm, self.fingers_on(target, *grip), start, seconds, arc=arc)
        self._let_go(start + seconds)
        return start + seconds

    def play(self, placings: Placings, manner: Manner) -> float:
        """Puts cards face up on the table, and returns when they come to rest."""
        played = [piece for piece, _ in placings]
        self.hand = [card for card in self.hand if card not in played]
        if manner == "thrown":
            return self._throw(placings)
        if manner == "flipped":
            self.carry([(piece, pose._replace(roll=FACE_DOWN)) for piece, pose in placings])
            self.free_at += self._rng.uniform(0.1, 0.6)
        if manner == "slid" and (played[-1].last.target.z or played[-1].last.leaves):
            self.carry([(piece, pose.moved(forward=-70)) for piece, pose in placings], arc=10)
        return self.carry(placings, arc=0 if manner == "slid" else self._rng.uniform(20, 60))

    def tuck(self, card: CardPiece, pose: Pose, under: Piece) -> float:
        """Slides a card under another from beyond its top."""
        self.hand = [held for held in self.hand if held is not card]
        self.carry([(card, pose.moved(forward=25)._replace(z=8))])
        return self.carry([(card, pose)], arc=0, under=under)

    def take_away(self, cards: Sequence[Piece]) -> None:
        if cards:
            in_order = sorted(cards, key=lambda card: card.last.layer)
            self.carry([(card, self._lap._replace(roll=card.last.target.roll)) for card in in_order], leaves=True)

    def put_on_stack(self, cards: Sequence[CardPiece], *, face_up: bool) -> None:
        self.stack += cards
        if self.setting.stack is None:
            self.take_away(cards)
        elif cards:
            pose = self.setting.stack._replace(roll=0 if face_up else FACE_DOWN)
            self.carry([(card, about(pose, self._rng, 2.5, 3)) for card in cards])

    def pick_up(self, cards: Sequence[CardPiece]) -> None:
        """Adds cards to her hand, and spaces it out afresh."""
        for card in cards:
            self.hand.insert(self._rng.randint(0, len(self.hand)), card)
        if self.setting.holding == "hidden":
            self.take_away(cards)
        elif self.setting.holding == "open":
            self._lay_out(cards)
        else:
            if len(cards) == 1 and self.setting.hand:
                self.carry([(cards[0], self._fan_pose())], arc=0)
            self.close_fan(max(self._scene.now, self.free_at))

    def close_fan(self, time: float) -> None:
        """Evens out the cards that are left in her fan."""
        if self.setting.holding != "fan":
            return
        if not self.hand:
            self._scene.move(self._holding_arm, self._lap, time, 0.5, leaves=True)
            return
        centre, step = self._fan_pose(), min(15, 65 / len(self.hand))
        for index, card in enumerate(self.hand):
            turn = step * (index - (len(self.hand) - 1) / 2)
            pose = centre.moved(0, -65, turn).moved(0, 65)._replace(z=centre.z + 0.2 * index)
            self._scene.move(card, pose, time, 0.5, sway=self._sway)
        beneath = centre.moved(0, 5)._replace(z=centre.z - 8, pitch=0)
        self._scene.move(self._holding_arm, beneath, time, 0.5, sway=self._sway)

    def put_hand_away(self) -> None:
        cards, self.hand = self.hand, []
        self.take_away(cards)
        self.close_fan(max(self._scene.now, self.free_at - 0.4))

    def rest_hand(self, on: Pose, seconds: float) -> float:
        """Covers a place with her palm, and returns when it shows again."""
        start = max(self._scene.now, self.free_at)
        self._scene.move(self._arm, self.fingers_on(on, 0, -pieces.PALM + 15), start, REACH)
        self._let_go(start + REACH + seconds)
        return self.free_at + REACH / 2

    def keep_finger_on(self, card: CardPiece, seconds: float) -> None:
        """From the moment that it lands, and so that it trembles."""
        pose, start, reach = card.last.target, card.last.end, self._rng.uniform(1.5, 6)
        sway = Sway(Pose(reach, reach, reach), self._rng, hertz=self._rng.uniform(0.5, 2))
        self._scene.tremble(card, sway, seconds)
        self._scene.move(self._arm, self.fingers_on(pose, self._rng.uniform(-15, 15), 34), start, 0.1, sway=sway)
        self._let_go(start + seconds)

    def fingers_on(self, pose: Pose, right: float = 0, short: float = 20) -> Pose:
        """The pose of an arm of hers whose fingertips are so far from the middle of a card."""
        angle = self._lap.moved(60, -200).facing(pose)
        return Pose(pose.x, pose.y, angle, pose.z + _FINGERS, _ARM_PITCH).moved(right, -short)

    def withdraw(self, arm: Piece, time: float) -> None:
        self._scene.move(arm, self.fingers_on(self._lap), time, 1.5 * REACH, leaves=True, thrown=True, arc=25)

    def _reach(self, piece: Piece, grip: tuple[float, float]) -> tuple[float, Pose]:
        """Brings her hand to a piece. Returns when it is there, and where that is."""
        start, origin = max(self._scene.now, self.free_at, piece.last.end), piece.last.target
        fingers = self.fingers_on(origin, *grip)
        arm = self._arm.motion_at(start)
        seconds = min(REACH, 0.05 + arm.pose(start).distance(fingers) / 800) if arm else REACH
        self._scene.move(self._arm, fingers, start, seconds, arc=15)
        return start + seconds, origin

    def _let_go(self, time: float) -> None:
        self.free_at = time + 0.05
        self.withdraw(self._arm, self.free_at)

    def _throw(self, placings: Placings) -> float:
        start, origin = self._reach(placings[-1][0], (0, 30))
        target = placings[-1][1]
        release = Pose((origin.x + target.x) / 2, (origin.y + target.y) / 2, target.angle, z=70)
        spin = self._rng.uniform(-70, 70)
        self._scene.move(self._arm, self.fingers_on(release, 0, 30), start, 0.25)
        for piece, pose in placings:
            self._scene.move(piece, release.moved(turn=spin), start, 0.25)
            self._scene.move(piece, pose, start + 0.25, 0.35, thrown=True)
        self._let_go(start + 0.25)
        return start + 0.6

    def _fan_pose(self) -> Pose:
        """In the air, on the line from the camera to the place that the floor plan keeps for it."""
        assert self.setting.hand
        below, (x, y, z) = self.setting.hand.moved(forward=-14), self._scene.camera.eye
        height = min(self._fan_height, z / 6)
        share = height / z
        return Pose(
            below.x + (x - below.x) * share, below.y + (y - below.y) * share, below.angle, height, self._fan_pitch
        )

    def _lay_out(self, new: Sequence[CardPiece]) -> None:
        row = self.setting.hand
        assert row
        step = min(67, (OPEN_HAND_WIDTH - 65) / max(1, len(self.hand) - 1))
        placings = [
            (card, about(row.moved(step * (index - (len(self.hand) - 1) / 2)), self._rng, 1.5, 2))
            for index, card in enumerate(self.hand)
        ]
        if len(new) == len(self.hand) and self._rng.random() < 0.4:
            for placing in placings:
                self.carry([placing])
        elif placings:
            self.carry(placings, arc=0)


def about(pose: Pose, rng: Random, millimetres: float = 4, degrees: float = 7) -> Pose:
    """Nobody lays a card in the same place twice."""
    return pose.moved(*(rng.uniform(-most, most) for most in (millimetres, millimetres, degrees)))


def _out_of_view(scene: Scene, seat: Pose) -> Pose:
    """The nearest place behind a seat where a card cannot be seen, within an arm's length."""
    width, height = scene.camera.size
    for back in range(60, 500, 40):
        x, y = scene.camera.project(*seat.moved(forward=-back)[:2])
        if not (0 < x < width and 0 < y < height):
            break
    return seat.moved(forward=-back - 80)._replace(z=30)
