"""The ways in which one more clue can carry a reading on, as far as they are the same in every pile game."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import Generic

from companion.refereeing.evidence import CLEAR_LEAD, DECISIVE, OVERWHELMING, SLIGHT, STRONG
from companion.refereeing.landed import is_flat, was_picked_up
from companion.refereeing.piles.clues import CERTAIN, Clue
from companion.refereeing.piles.readings import Kind, Pile, Play, Reading
from companion.refereeing.piles.twins import Twins
from companion.refereeing.seats import Seats
from companion.tracking.geometry import ramp
from companion.tracking.landings import Landing
from companion.tracking.scales import ASKEW, ON_TOP, OVERLAPS

# Log-odds that a card was played.
ON_A_PILE = DECISIVE + STRONG
BEGINS_A_PILE = 5.0
_WHILE_OFF = SLIGHT / 2
"""For one that lies at the first look where a pile may be, or may be an old one. Five such are still a question."""


class Weighing(ABC, Generic[Kind]):
    def __init__(self, seats: Seats, twins: Twins) -> None:
        self._seats, self._twins = seats, twins

    def carry_on(self, reading: Kind, clue: Clue) -> Iterator[Kind]:
        """A reading for each thing that a clue may be: a card that was expected, a new move, or nothing."""
        landing = None if clue.is_dismissed else clue.landing
        pile = reading.pile_under(landing) if landing else None
        for play in reading.unseen if clue.source in ("as it came", "recalled") else ():
            is_gone = pile and pile.top is not landing and self._twins.is_gone_from(pile, play.clue.time)
            is_expected = play.clue.card == clue.card and not is_gone
            if landing and is_expected and (odds := _as_expected(reading, clue, pile, play)) > 0:
                found = replace(reading, unseen=tuple(other for other in reading.unseen if other is not play))
                if not pile or pile.top.time < play.clue.time:
                    found = found.with_pile(pile, pile._replace(top=landing) if pile else Pile(landing, play.seat))
                yield found.with_play(clue, play.seat, odds)
        if clue.is_dismissed or clue.source == "recalled":
            yield reading
        else:
            yield from self._as_a_move_or_none(reading, clue, pile)

    @abstractmethod
    def _as_a_move_or_none(self, reading: Kind, clue: Clue, pile: Pile | None) -> Iterator[Kind]: ...

    @abstractmethod
    def _as_a_twin(self, reading: Kind, clue: Clue, landing: Landing, before: Landing, pile: Pile) -> float: ...

    def _odds_of_a_play(self, reading: Kind, clue: Clue, pile: Pile | None) -> float:
        """Whoever's it is. `pile` is the one that it would be played onto."""
        landing, look, lay_here = clue.landing, clue.look, clue.previous
        if clue.is_certain or not landing:
            return CERTAIN
        same = self._twins.played(reading, clue, landing)
        may_be_any_card = not pile or pile.has_one_card  # It may be a stack.
        if any(play.subject is clue.subject or look.is_partly_hidden for play in same):
            return -math.inf
        if look.is_beneath and (same or may_be_any_card):
            return -math.inf
        lay_here = lay_here if lay_here and is_flat(lay_here) and lay_here.distance(landing) < ON_TOP else None
        is_nudged = lay_here and not (lay_here.status.among_held_cards or was_picked_up(landing, lay_here))
        before = (
            landing if clue.source == "second look" else lay_here if is_nudged else same[-1].landing if same else None
        )
        if before:
            return look.odds + self._as_a_twin(reading, clue, landing, before, pile) if pile else -math.inf
        if landing.was_there:
            is_on_top = landing.card and not look.is_partly_hidden and (pile or not look.is_kept)
            return look.odds + (DECISIVE if pile and not same else _WHILE_OFF) if is_on_top else -math.inf
        if not pile and reading.looks_kept(clue):
            return min(look.odds, -ON_A_PILE)  # One more card on it makes up for this.
        if not pile:  # Its look counts double, unless it keeps still while the table's plane is hardly known.
            weight = SLIGHT if look.has_rested and not reading.piles else 2
            return BEGINS_A_PILE + weight * look.odds - STRONG * clue.is_at_a_used_place
        odds = ON_A_PILE + look.odds - DECISIVE * ramp(pile.top.distance(landing), ASKEW, OVERLAPS)
        odds += CLEAR_LEAD * bool(landing.came_from) - STRONG * bool(lay_here)
        return odds - STRONG * look.is_partly_hidden * (1 + look.is_beneath)


def _as_expected(reading: Reading, clue: Clue, pile: Pile | None, play: Play) -> float:
    """The log-odds that a landing is the card that a key or the log has given, and not its twin."""
    if pile:
        is_under_later_cards = pile.top is not clue.landing and pile.top.time > play.clue.time
        is_new = is_under_later_cards and not (clue.was_there or pile.top.was_there or clue.look.is_partly_hidden)
        by_place = 0 if pile.is_shared or pile.owner == play.seat else clue.by_place[play.seat]
        return 0 if is_new else OVERWHELMING + by_place
    if any(other.is_shared or (other.owner == play.seat and not other.has_one_card) for other in reading.piles):
        return 0
    has_begun_another = any(other.owner == play.seat for other in reading.piles)
    return OVERWHELMING + clue.look.odds + clue.by_place[play.seat] - DECISIVE * (has_begun_another + clue.look.is_kept)
