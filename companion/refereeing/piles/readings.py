"""A reading is one way to explain the clues. The likeliest few are kept, and worked out again as clues change."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Generic, NamedTuple, Self, TypeVar

from companion.core.cards import Card, SymbolCard
from companion.core.match import Origin
from companion.refereeing.evidence import CLEAR_LEAD, OVERWHELMING
from companion.refereeing.landed import is_flat
from companion.refereeing.piles.clues import Clue
from companion.tracking.landings import Landing
from companion.tracking.scales import ON_TOP, OVERLAPS

_BEAM_WIDTH = 12


class Move(NamedTuple):
    step: Any
    origin: Origin


class Play(NamedTuple):
    """A clue that is taken for a move of this player's."""

    clue: Clue
    seat: int


class Pile(NamedTuple):
    top: Landing
    owner: int
    """The seat of the player who began it."""
    is_shared: bool = False
    has_one_card: bool = False
    is_unproven: bool = False
    """Its one card looks like part of a hand or a stack."""

    def stands_with(self, logged: Sequence[tuple[SymbolCard, int]]) -> bool:
        """Not if the table has given its top card to another player, or has taken back its only one."""
        seats = [seat for card, seat in logged if card == self.top.card]
        return self.is_shared or self.owner in seats or not (seats or self.has_one_card)


@dataclass(frozen=True, eq=False, kw_only=True)
class Reading(ABC):
    plays: tuple[Play, ...] = ()
    piles: tuple[Pile, ...] = ()
    """The one that was last played onto comes last."""
    unseen: tuple[Play, ...] = ()
    """Each player's last card that is known only from a key or from the log. It should show on her pile."""
    score: float = 0.0
    """In log-odds."""

    @property
    @abstractmethod
    def outcome(self) -> object:
        """What it would put in the log."""

    @property
    def unread(self) -> Clue | None:
        return next((clue for clue, _ in self.plays if clue.card is None), None)

    def pile_under(self, landing: Landing) -> Pile | None:
        pile = min(self.piles, key=lambda pile: pile.top.distance(landing), default=None)
        return pile if pile and pile.top.distance(landing) <= (ON_TOP if pile.is_unproven else OVERLAPS) else None

    def looks_kept(self, clue: Clue) -> bool:
        """The first card of a pile lies on the bare table, unless the pile is from before the game was resumed."""
        under = clue.landing.status.beneath if clue.landing else None
        was_played = under and under.was_there and any(play.clue.card == under.card for play in self.plays)
        return clue.look.is_kept or bool(under and is_flat(under) and not was_played)

    def with_play(self, clue: Clue, seat: int, odds: float) -> Self:
        play, unseen = Play(clue, seat), self.unseen
        if isinstance(clue.card, SymbolCard) and not clue.landing:
            unseen = (*(other for other in unseen if other.seat != seat), play)
        return replace(self, plays=(*self.plays, play), unseen=unseen, score=self.score + odds)

    def with_pile(self, old: Pile | None, new: Pile) -> Self:
        return replace(self, piles=(*(pile for pile in self.piles if pile is not old), new))

    def with_top_moved(self, clue: Clue, reach: float) -> Self:
        """A pile goes where its top card is pushed, if that is within this reach."""
        pile = next((pile for pile in self.piles if pile.top is clue.previous), None)
        if pile and clue.landing and clue.source == "as it came" and pile.top.distance(clue.landing) < reach:
            return self.with_pile(pile, pile._replace(top=clue.landing))
        return self


Kind = TypeVar("Kind", bound=Reading)


class Doubt(NamedTuple):
    clue: Clue
    seats: list[int | None]
    """Whose move it is in each of the best readings, the likeliest first. None is nobody's."""


class Beam(Generic[Kind]):
    def __init__(self, start: Kind, carry_on: Callable[[Kind, Clue], Iterable[Kind]]) -> None:
        self.start = self.best = start
        self.doubt: Doubt | None = None
        """The first card that could not be read, or else the first on which the best readings disagree."""
        self.changed_at = -math.inf
        """When the best reading's outcome, or the card in doubt, last changed."""
        self._carry_on = carry_on
        self._evidence: list[tuple[object, ...]] = []
        self._beams = [[start]]
        """The readings that are kept at the start and after each clue, the best first."""

    def update(self, clues: Sequence[Clue], now: float) -> None:
        evidence, same = [clue.evidence for clue in clues], 0
        if evidence == self._evidence:
            return
        while same < min(len(evidence), len(self._evidence)) and evidence[same] == self._evidence[same]:
            same += 1
        self._evidence = evidence
        del self._beams[same + 1 :]
        for clue in clues[same:]:
            readings = [after for before in self._beams[-1] for after in self._carry_on(before, clue)]
            readings.sort(key=lambda reading: -reading.score)
            floor = readings[0].score - OVERWHELMING
            self._beams.append([*islice(_distinct(kept for kept in readings if kept.score > floor), _BEAM_WIDTH)])
        best, doubt = self._beams[-1][0], _first_doubt(*self._beams[-1])
        if (best.outcome, doubt and doubt.clue.subject) != (self.best.outcome, self.doubt and self.doubt.clue.subject):
            self.changed_at = now
        self.best, self.doubt = best, doubt


def _distinct(readings: Iterable[Kind]) -> Iterator[Kind]:
    """Readings that differ only in when a card came would crowd out one that a later card will prove right."""
    likeliest: dict[object, tuple[Play, ...]] = {}
    for reading in readings:
        cards = tuple((clue.subject, seat) for clue, seat in reading.plays)
        if likeliest.setdefault(cards, reading.plays) == reading.plays:
            yield reading


def _first_doubt(best: Reading, *others: Reading) -> Doubt | None:
    if best.unread:
        return Doubt(best.unread, [])
    close = (other for other in others if other.score > best.score - CLEAR_LEAD and other.outcome != best.outcome)
    rivals = [other for other in close if not (other.unread or any(pile.is_unproven for pile in other.piles))]
    owners = [{clue.subject: seat for clue, seat in reading.plays} for reading in (best, *rivals)]
    cards = (clue for rival in rivals for clue, _ in best.plays + rival.plays if isinstance(clue.card, Card))
    for clue in sorted(cards, key=lambda clue: clue.time):
        if len(seats := [*{owner.get(clue.subject): 0 for owner in owners}]) > 1:
            return Doubt(clue, seats)
    return None
