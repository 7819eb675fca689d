"""The ways in which one more clue can carry on a reading of Leonardo's Game, each with its log-odds."""

import math
from collections.abc import Iterator
from dataclasses import replace

from companion.core.cards import DRAW, SymbolCard
from companion.errors import CompanionError
from companion.games.leonardo.clues import AT_ONCE, Clue
from companion.games.leonardo.manners import odds_by_manner
from companion.games.leonardo.reading import Pile, Reading
from companion.games.leonardo.rules import Turn
from companion.refereeing.evidence import SURE
from companion.refereeing.piles import is_nudged
from companion.refereeing.seats import Seats
from companion.tracking.geometry import ramp
from companion.tracking.landings import ON_TOP, Landing

# Log-odds that a card was played, against its being no move at all.
_ON_A_PILE = 6.0
_BEGINS_A_PILE = 5.0
_BEGINS_AMONG_KEPT_CARDS = -6.0
"""For a first card that looks like part of a hand or a stack. One more card played onto it makes up for this."""
_LOOK_WITHOUT_A_PILE = 1.5
"""By how many times more a poor look counts against a card that lies on no pile."""
_CERTAIN = 30.0
"""For a card that was typed, shown or confirmed."""
_TWIN_LAID, _TWIN_NUDGED, _TWIN_STIRRED, _TWIN_UNMOVED = 5.5, -0.2, -2.0, -4.2
"""For a card that has been played already, where twins look alike: if it was seen to be laid, if it only lies a
little differently, if it stirred and lies as it did, and if it was only hidden for a while."""
HOPELESS = -12.0
"""A reading that is this far behind the best is given up."""
PLAIN = 1.5
"""The lead at which a reading is taken without asking."""

# Log-odds that are lost.
_SKIP, _SKIP_ON_ONE_PILE = 2.5, 8.0
"""Lost by a move that skips a player. On one pile, turn order gives the owner unless a card is plainly another's."""
_FURTHER_SKIP = 0.4
"""Lost for each further player that a move skips."""
_ODD_OWNER = 4.0
"""The most that a card loses for lying on a pile that seems to be nobody's. It was played all the same."""
_SHOWN_AGAIN = 2.0
"""Lost by a draw or pass card for being shown for a turn that is in the log already."""
_JUST_DREW = 0.5
"""Lost by a player who has just drawn, against the next: most drawn cards are kept."""
_SECOND_PILE = 5.5
"""Lost by a card that would begin a pile for a player who has one."""
_ASIDE = 8.0
"""Lost by a card that would begin a pile while all share one, or that may be a drawn card joining an open hand."""
_ASKEW = 4.0
"""Lost by a card at the very edge of a pile."""
_IN_THE_MIDDLE = 4.5
"""A pile is in the middle of the table if, by distance, the other seats trail the nearest by less on average."""

# Card widths.
_SQUARELY, _OFF_THE_PILE = 0.5, 1.0
"""From a pile's top card: a card that lies well on it, and one that is no longer part of it."""
_SAME_POSE = 0.1
"""A card whose corners have moved less than this lies as it did."""

_HID_A_STACK = 2.0
"""Seconds. If a pile's only card is moved within this of another's showing there, that one lay beneath it."""


class Weighing:
    def __init__(self, seats: Seats) -> None:
        self.alike_twins = 0.0
        """Log-odds, up to 0, that twins cannot be told apart."""
        self._seats = seats

    def carry_on(self, reading: Reading, clue: Clue) -> Iterator[Reading]:
        """A reading for each player whose move it may be, and one in which it is nobody's."""
        landing = clue.landing
        pile = pile_under(landing, reading) if landing else None
        odds = {} if clue.is_dismissed else self._odds(reading, clue, pile)
        unplayed = _with_top_moved(reading, landing) if landing else reading
        for seat, hers in odds.items():
            if hers < HOPELESS:
                continue
            try:
                played = reading.after(clue, seat)
            except CompanionError as error:
                if hers == max(odds.values()) and hers >= PLAIN and not clue.is_backdated:
                    piles = _piles_after(reading, clue, pile, seat) if reading.state.to_match else reading.piles
                    unplayed = replace(reading, piles=piles, refused=(*reading.refused, (clue, error)))
                continue
            yield replace(played, piles=_piles_after(reading, clue, pile, seat), score=reading.score + hers)
        yield replace(unplayed, score=reading.score + self._odds_of_a_repeat(reading, clue))

    def _odds(self, reading: Reading, clue: Clue, pile: Pile | None) -> dict[int, float]:
        """For each seat, the log-odds that a clue is that player's move."""
        if clue.seats:
            odds = {seat: hers - self._out_of_turn(reading, clue, seat, pile) for seat, hers in clue.seats.items()}
            return _only_the_best({seat: _CERTAIN + hers for seat, hers in odds.items()})
        if not clue.landing:
            drawer = reading.state.previous
            could_be_drawn = (
                reading.is_attended and isinstance(clue.card, SymbolCard) and reading.has_just_drawn(drawer)
            )
            return {reading.on_turn: _CERTAIN} | ({drawer: _CERTAIN - _JUST_DREW} if could_be_drawn else {})
        if not clue.is_certain and clue.most_odds == -math.inf:
            return {}
        played = _CERTAIN if clue.is_certain else self._odds_of_a_play(reading, clue, clue.landing, pile)
        if played < HOPELESS:
            return {}
        owners = self._on_a_pile(reading, clue, pile) if pile else self._for_a_new_pile(reading, clue.landing)
        odds = {seat: hers - self._out_of_turn(reading, clue, seat, pile) for seat, hers in owners.items()}
        if pile:
            played += max(-_ODD_OWNER - max(odds.values()), 0)
        odds = {seat: played + hers for seat, hers in odds.items()}
        return odds if clue.card else {seat: min(hers, clue.most_odds) for seat, hers in _only_the_best(odds).items()}

    def _odds_of_a_play(self, reading: Reading, clue: Clue, landing: Landing, pile: Pile | None) -> float:
        earlier = (play.clue.landing for play in reversed(reading.plays))
        before = next((other for other in earlier if other and _may_be_the_same(other, landing)), None)
        if before := landing.status.previous if _is_only_nudged(landing) else before:
            return self.alike_twins + clue.odds + _as_a_twin(landing, before, pile) if pile else -math.inf
        if clue.is_a_second_look:
            return -math.inf
        if not pile:
            if _looks_kept(clue, reading):
                return _BEGINS_AMONG_KEPT_CARDS if landing.card else -math.inf
            return _BEGINS_A_PILE + _LOOK_WITHOUT_A_PILE * clue.odds
        if abs(clue.time - pile.top.time) < AT_ONCE:
            return -math.inf
        if not landing.card and not landing.is_presumed and pile.top.track.last_seen > landing.time:
            return -math.inf  # It is the edge of a card further down.
        return _ON_A_PILE + clue.odds - _ASKEW * ramp(pile.top.distance(landing), _SQUARELY, _OFF_THE_PILE)

    def _on_a_pile(self, reading: Reading, clue: Clue, pile: Pile) -> dict[int, float]:
        """The log-odds that a card is each player's, turn order aside."""
        if len(reading.piles) > 1 and not pile.is_shared:
            odds = self._seats.odds(pile.top.spot)
            return {pile.owner: 0} | {seat: min(odds[seat] - odds[pile.owner], 0) for seat in _claimants(pile, reading)}
        earlier = [(old.landing, seat) for old, seat in reading.plays if old.landing and not old.is_a_second_look]
        sharing = 0 if pile.is_shared or self._is_central(pile.top) else _SKIP * (self._seats.count + 1)
        laid = None if clue.is_a_second_look else clue.landing
        by_manner = odds_by_manner(laid, earlier, self._seats) if laid else [0] * self._seats.count
        return {seat: hers if seat == pile.owner else hers - sharing for seat, hers in enumerate(by_manner)}

    def _for_a_new_pile(self, reading: Reading, landing: Landing) -> dict[int, float]:
        odds = dict(enumerate(self._seats.odds(landing.spot, landing.side)))
        if reading.state.to_match is None:
            if self._is_central(landing):
                return {0: 0}
            return {0: odds[0]} if odds[0] > -_IN_THE_MIDDLE else _only_the_best(odds)
        piles = [pile for pile in reading.piles if not pile.top.status.cleared]
        owners, is_shared = {pile.owner for pile in piles}, any(pile.is_shared for pile in piles)
        for seat in odds if is_shared else owners:
            odds[seat] -= _ASIDE if is_shared or reading.has_just_drawn(seat) else _SECOND_PILE
        return odds

    def _out_of_turn(self, reading: Reading, clue: Clue, seat: int, pile: Pile | None) -> float:
        if isinstance(clue.card, SymbolCard | None) and reading.has_just_drawn(seat):
            return _JUST_DREW
        skipped = (seat - reading.on_turn) % self._seats.count
        is_the_one_pile = pile and len(reading.piles) == 1 and self._is_central(pile.top)
        first = _SKIP_ON_ONE_PILE if is_the_one_pile or any(other.is_shared for other in reading.piles) else _SKIP
        return first + _FURTHER_SKIP * (skipped - 1) if skipped else 0

    def _odds_of_a_repeat(self, reading: Reading, clue: Clue) -> float:
        """A draw or pass card may be shown for a turn that is in the log already."""
        state = reading.state
        is_a_signal = clue.origin == "camera" and not clue.landing and state.previous in clue.seats
        is_a_repeat = is_a_signal and state.last == Turn(draw=clue.card == DRAW)
        return _CERTAIN + clue.seats[state.previous] - _SHOWN_AGAIN if is_a_repeat else 0

    def _is_central(self, landing: Landing) -> bool:
        return sum(self._seats.odds(landing.spot)) > -_IN_THE_MIDDLE * (self._seats.count - 1)


def _only_the_best(odds: dict[int, float]) -> dict[int, float]:
    best = max(odds, key=odds.__getitem__)
    return {best: odds[best]}


def _may_be_the_same(first: Landing, second: Landing) -> bool:
    has_same_code = first.card == second.card and first.track.copy == second.track.copy
    return first.track is second.track or (has_same_code and first.distance(second) < _OFF_THE_PILE)


def _is_only_nudged(landing: Landing) -> bool:
    before = landing.status.previous
    return bool(before and before.status.flatness >= SURE and is_nudged(landing) and before.distance(landing) < ON_TOP)


def _looks_kept(clue: Clue, reading: Reading) -> bool:
    return clue.is_kept or (clue.came_with_others and all(pile.is_unproven for pile in reading.piles))


def _as_a_twin(landing: Landing, before: Landing, pile: Pile) -> float:
    if landing.spot.shift(before.spot) < _SAME_POSE:
        return _TWIN_UNMOVED if landing is before else _TWIN_STIRRED
    return _TWIN_LAID if landing.was_lifted or pile.top.track is not landing.track else _TWIN_NUDGED


def pile_under(landing: Landing, reading: Reading) -> Pile | None:
    pile = min(reading.piles, key=lambda pile: pile.top.distance(landing), default=None)
    if pile is None or pile.top.distance(landing) > (_SQUARELY if pile.is_unproven else _OFF_THE_PILE):
        return None
    was_moved = pile.top.track.spot.distance(pile.top.spot) > ON_TOP
    was_a_stack = pile.has_one_card and was_moved and pile.top.status.left < landing.time + _HID_A_STACK
    return None if was_a_stack else pile


def _claimants(pile: Pile, reading: Reading) -> set[int]:
    """If one player seems to have two piles, one of them may really be that of a player who has none."""
    owners = [other.owner for other in reading.piles if not other.is_unproven]
    return set(range(len(reading.state.players))) - set(owners) if owners.count(pile.owner) > 1 else set()


def _piles_after(reading: Reading, clue: Clue, pile: Pile | None, seat: int) -> tuple[Pile, ...]:
    if not (landing := clue.landing):
        return reading.piles
    if not pile:
        return *reading.piles, Pile(landing, seat, has_one_card=True, is_unproven=_looks_kept(clue, reading))
    owner = seat if seat in _claimants(pile, reading) else pile.owner
    grown = Pile(landing, owner, is_shared=pile.is_shared or seat != owner)
    return tuple(grown if other is pile else other for other in reading.piles)


def _with_top_moved(reading: Reading, landing: Landing) -> Reading:
    """A pile goes where its top card is pushed."""
    for pile in reading.piles:
        if landing.status.previous is pile.top and (
            pile.top.status.cleared or pile.top.distance(landing) < _OFF_THE_PILE
        ):
            return replace(
                reading, piles=tuple(other._replace(top=landing) if other is pile else other for other in reading.piles)
            )
    return reading
