"""One way to share the clues of Moonlight's Game out into flips, and the ways in which one more can carry it on."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from companion.core.cards import SymbolCard
from companion.games.moonlight.rules import Flip
from companion.refereeing.evidence import CLEAR_LEAD, DECISIVE, OVERWHELMING, STRONG
from companion.refereeing.piles.clues import Clue
from companion.refereeing.piles.readings import Move, Pile, Reading
from companion.refereeing.piles.weighing import BEGINS_A_PILE, Weighing
from companion.tracking.geometry import ramp
from companion.tracking.landings import Landing
from companion.tracking.scales import CLEAR_GAP, DAWDLE, MOMENT, OVERLAPS

# Log-odds.
_IN_COMPANY = DECISIVE
"""That cards which land together are of one flip, since everyone flips at once."""
_LACKING = 4.0
"""Lost for each card that a flip lacks when the next begins. One card of two is a flip, and one of three a slip."""


class Tap(NamedTuple):
    seat: int


@dataclass(frozen=True, eq=False)
class Round:
    """One flip, which may lack cards."""

    clues: Mapping[int, Clue] = field(default_factory=dict)
    """By seat."""
    taps: tuple[Clue, ...] = ()

    @property
    def cards(self) -> dict[int, SymbolCard]:
        """Those that are named, in seat order."""
        return {seat: clue.card for seat, clue in sorted(self.clues.items()) if isinstance(clue.card, SymbolCard)}

    def without(self, doubt: Clue) -> "Round":
        return replace(
            self, clues={seat: clue for seat, clue in self.clues.items() if clue.subject is not doubt.subject}
        )

    @property
    def ended(self) -> float:
        return max(clue.time for clue in self.clues.values())

    @property
    def move(self) -> Move:
        """Of a flip that has all its cards. The first valid tap wins it."""
        flip, origins = Flip(tuple(self.cards.values())), [clue.origin for clue in self.clues.values()]
        for tap in self.taps:
            if isinstance(tap.card, Tap) and flip.may_tap(tap.card.seat) and tap.time >= self.ended - DAWDLE:
                return Move(replace(flip, tap=tap.card.seat), tap.origin)
        return Move(flip, "camera" if "camera" in origins else "keys")


@dataclass(frozen=True, eq=False)
class Flips(Reading):
    earlier: tuple[Move, ...] = ()
    """The moves of the log before its last, which is the first of the `closed` flips since it may yet be won."""
    closed: tuple[Round, ...] = ()
    open: Round = field(default_factory=Round)

    @property
    def outcome(self) -> object:
        return [flip.cards for flip in self.closed]

    def with_last(self, flip: Round) -> "Flips":
        """With this in place of the flip that has been begun, or else of the one before."""
        return replace(self, open=flip) if self.open.clues else replace(self, closed=(*self.closed[:-1], flip))

    @property
    def last(self) -> Round | None:
        return self.open if self.open.clues else self.closed[-1] if self.closed else None


class FlipWeighing(Weighing[Flips]):
    def _as_a_move_or_none(self, reading: Flips, clue: Clue, pile: Pile | None) -> Iterator[Flips]:
        if isinstance(clue.card, Tap):
            last = reading.last
            yield reading.with_last(replace(last, taps=(*last.taps, clue))) if last else reading
            return
        for seat in clue.seats or self._seats.all:
            hers = pile if pile and pile.owner == seat else None
            if (odds := self._odds(reading, clue, hers, seat)) < -OVERWHELMING:
                continue
            played = reading.with_play(clue, seat, 0)
            if clue.landing:
                is_unproven = not hers and reading.looks_kept(clue)
                played = played.with_pile(
                    hers, Pile(clue.landing, seat, has_one_card=not hers, is_unproven=is_unproven)
                )
            if reading.open.clues and seat not in reading.open.clues:
                yield self._joining(played, clue, seat, odds)
            yield self._opening(played, clue, seat, odds)
        yield reading.with_top_moved(clue, OVERLAPS)

    def _odds(self, reading: Flips, clue: Clue, pile: Pile | None, seat: int) -> float:
        odds = self._odds_of_a_play(reading, clue, pile)
        if clue.is_certain or not clue.landing:
            return odds
        hers = [other for other in reading.piles if other.owner == seat and not other.is_unproven]
        is_another = hers and (pile is not hers[-1] or (len(hers) > 1 and hers[-1].has_one_card))
        if is_another:  # She needs only one pile.
            odds = min(odds, BEGINS_A_PILE) - STRONG - DECISIVE * (clue.is_at_a_used_place and not pile and odds > 0)
        if not pile and clue.previous and reading.pile_under(clue.previous) in hers:
            return -math.inf  # It has been won.
        if clue.was_there:  # Unless no pile has been found, it must be on hers, and not be an older card there.
            is_old = any(old.card == clue.card and seat == owner for old, owner in reading.plays)
            if is_old or (not pile and any(not other.has_one_card for other in reading.piles)):
                return -math.inf
        if clue.was_there and not pile:  # Nor is it in company, since everybody's stack lies there.
            odds -= STRONG * all(play.seat != seat for play in reading.unseen) + _company(clue, reading.open)
        odds = odds if clue.card else min(odds, CLEAR_LEAD)
        return odds if pile else odds + clue.by_place[seat]

    def _joining(self, reading: Flips, clue: Clue, seat: int, odds: float) -> Flips:
        flip = replace(reading.open, clues={**reading.open.clues, seat: clue})
        reading = replace(reading, open=flip, score=reading.score + odds + _company(clue, reading.open))
        return reading if len(flip.clues) < self._seats.count else _closed(reading, 0)

    def _opening(self, reading: Flips, clue: Clue, seat: int, odds: float) -> Flips:
        """A doubtful card is a flip only in company."""
        too_soon = _IN_COMPANY if _seconds_apart(clue, reading.last) < CLEAR_GAP else 0
        if reading.open.clues:
            reading = _closed(reading, self._seats.count - len(reading.open.clues))
        if not clue.was_there:
            odds = (odds if odds >= STRONG and not clue.look.is_beneath else min(odds, -STRONG)) - STRONG
        return replace(reading, open=Round({seat: clue}), score=reading.score + odds - too_soon)

    def _as_a_twin(self, reading: Flips, clue: Clue, landing: Landing, before: Landing, pile: Pile) -> float:
        """Here cards are also stirred by being uncovered and gathered up."""
        return self._twins.odds(clue, landing, before, pile, is_on_top=False) - STRONG


def _company(clue: Clue, flip: Round) -> float:
    return _IN_COMPANY * ramp(_seconds_apart(clue, flip), CLEAR_GAP + MOMENT, CLEAR_GAP)


def _seconds_apart(clue: Clue, flip: Round | None) -> float:
    others = flip.clues.values() if flip and clue.landing else ()
    return min((abs(other.time - clue.time) for other in others if other.landing), default=math.inf)


def _closed(reading: Flips, lacking: int) -> Flips:
    return replace(
        reading, closed=(*reading.closed, reading.open), open=Round(), score=reading.score - _LACKING * lacking
    )
