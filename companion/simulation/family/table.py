"""A family at its table: what the scripts of all the games have in common."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Literal, NamedTuple

from companion.core.cards import SEAT_CARDS, Card
from companion.simulation.camera import Camera
from companion.simulation.family.cameras import camera_faults, family_camera
from companion.simulation.family.distractions import Distractions
from companion.simulation.family.floor_plan import FloorPlan, NoRoomError, Room, seat_family
from companion.simulation.family.habits import Habit
from companion.simulation.family.player import Manner, Player, about
from companion.simulation.motion import Pose
from companion.simulation.pieces import CardPiece
from companion.simulation.printers import PERFECT, Printer
from companion.simulation.rendering import SceneFilm
from companion.simulation.sightlines import NAMED_SHARE, Sightlines

_FAIR_CHECKS, _CHECK_EVERY, _LONGEST_WAIT = 4, 0.2, 6
"""A played card shows in so many checks in a row, this many seconds apart, unless that takes longer than this."""
_ATTEMPTS = 60
_MANNERS: dict[Habit, Manner] = {Habit.SLID: "slid", Habit.THROWN: "thrown", Habit.FLIPPED: "flipped"}


class KeyPress(NamedTuple):
    """Something that the camera cannot see, and that someone tells the app."""

    time: float
    what: Literal["tap", "draw", "pass"]
    seat: int


@dataclass
class Timing:
    """When each move of a game happened, in seconds of its film."""

    began: list[float] = field(default_factory=list)
    """When the first card of each move was picked up."""
    landed: list[float] = field(default_factory=list)
    """When its last card came to rest, or came out from under the hand that laid it."""
    entered: list[dict[str, float]] = field(default_factory=list)
    """For each event of Horse Show, when each card was entered, by its id. A horse may have been taken back."""
    presses: list[KeyPress] = field(default_factory=list)
    doubtful: set[int] = field(default_factory=set)
    """The moves with a card that never showed well, about which a question is the right outcome."""


class FamilyTable:
    """Seats the players under a camera that shows them all, and lays their seat cards."""

    def __init__(
        self, room: Room, players: int, habits: frozenset[Habit], rng: Random, camera: Camera | None = None
    ) -> None:
        self.habits, self.rng = habits, rng
        for attempt in range(_ATTEMPTS):
            chosen = camera or _roomier_camera(attempt, habits, rng)
            self.plan = FloorPlan(chosen)
            try:
                settings, self.middle = seat_family(self.plan, room, players, habits, rng)
                break
            except NoRoomError:
                continue
        else:
            raise NoRoomError
        self.film = SceneFilm(chosen, camera_faults(habits, rng))
        self.timing, self._sightlines = Timing(), Sightlines()
        self.players = [Player(self.film, setting, rng) for setting in settings]
        self._copies: Counter[Card] = Counter()
        self._printer = Printer.at_home(rng) if Habit.HOME_PRINTER in habits else PERFECT
        self.sloppiness = rng.uniform(0.05, 1.4)
        """How far from their usual places this family's cards land, against the usual family's."""
        seat_cards = [self.piece(card) for card in SEAT_CARDS[:players]]
        for piece, setting in zip(seat_cards, settings, strict=True):
            self.film.place(piece, setting.seat)
        self._distractions = Distractions(self.film, self.plan, self.players, seat_cards, habits, rng)
        self.film.wait(1)

    def does(self, habit: Habit, chance: float = 0.6) -> bool:
        """Whether the family has this habit, and shows it this time."""
        return habit in self.habits and self.rng.random() < chance

    def perhaps_rest_hand(self, player: Player) -> None:
        if self.does(Habit.RESTING_HAND, 0.3):
            player.rest_hand(player.setting.entry, self.rng.uniform(0.5, 2.5))

    def perhaps_keep_finger(self, player: Player, card: CardPiece) -> None:
        if self.does(Habit.TREMBLING, 0.3):
            player.keep_finger_on(card, self.rng.uniform(1, 4))

    def around(self, pose: Pose, millimetres: float, degrees: float) -> Pose:
        """Where a card lands that is aimed there."""
        degrees = 180 if self.does(Habit.ANY_WAY_UP, 0.7) else degrees * self.sloppiness
        return about(pose, self.rng, millimetres * self.sloppiness, degrees)

    def manner(self) -> Manner:
        """How the next card is put down."""
        manners = [manner for habit, manner in _MANNERS.items() if habit in self.habits]
        return self.rng.choice(manners) if manners and self.rng.random() < 0.75 else "laid"

    def piece(self, card: Card, owner: Player | None = None) -> CardPiece:
        """A new printed copy of a card, out of sight with its owner."""
        self._copies[card] += 1
        copy = 1 if Habit.IDENTICAL_TWINS in self.habits else self._copies[card]
        piece = CardPiece(card, copy, self.rng.uniform(1, 6) if Habit.CURL in self.habits else 0, self._printer)
        if owner:
            owner.keep(piece)
        return piece

    def table_card(self, card: Card, owner: Player) -> CardPiece:
        """A pass, draw or choice card. All that are printed of each are alike."""
        del self._copies[card]
        return self.piece(card, owner)

    def begin_move(self) -> None:
        self._distractions.before_move()
        self.timing.began.append(self.film.now)

    def wait_for(self, players: Iterable[Player], then: float = 0) -> None:
        """Until their hands have done all that they began, and some seconds more."""
        self.film.wait_until(max(player.free_at for player in players))
        self.film.wait(then)

    def wait_until_seen(self, cards: Sequence[CardPiece]) -> None:
        """Keeps the film fair: waits until each card has lain in plain view long enough for a person to read it."""
        sightlines, unseen = self._sightlines, dict.fromkeys(cards, 0)
        time, limit = min(card.last.end for card in cards), max(card.last.end for card in cards) + _LONGEST_WAIT
        while unseen and time < limit:
            moment = self.film.moment(time)
            exposed = sightlines.measure(moment)[0] if moment.blur == moment.camera.blur else []
            plain = {
                showing.piece for showing in exposed if showing.share >= NAMED_SHARE and time >= showing.piece.last.end
            }
            counts = {card: count + 1 if card in plain else 0 for card, count in unseen.items()}
            unseen = {card: count for card, count in counts.items() if count < _FAIR_CHECKS}
            time += _CHECK_EVERY
        if unseen:
            self.timing.doubtful.add(len(self.timing.began) - 1)
        self.film.wait_until(time - _CHECK_EVERY)


def _roomier_camera(attempt: int, habits: frozenset[Habit], rng: Random) -> Camera:
    """A family tries 720p over 60 to 100 cm. While things do not fit it raises the camera, then fetches another."""
    narrowest = min(600 + 25 * attempt, 900)
    size = (1280, 720) if attempt < _ATTEMPTS / 3 else (1280, 960)
    if Habit.LOW_CAMERA in habits and attempt >= _ATTEMPTS / 4:
        size = (1920, 1080) if attempt < _ATTEMPTS / 2 else (1920, 1440)
    return family_camera(habits, rng, size, rng.uniform(narrowest, min(narrowest + 250, 1000)))
