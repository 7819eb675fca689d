"""The ways in which one more clue can carry on a reading of Leonardo's Game, each with its log-odds."""

import math
from collections.abc import Iterator
from dataclasses import replace

from companion.core.cards import DRAW, SymbolCard
from companion.errors import CompanionError
from companion.games.leonardo.clues import Clue
from companion.games.leonardo.manners import odds_by_manner
from companion.games.leonardo.reading import Pile, Reading
from companion.games.leonardo.rules import Turn
from companion.refereeing.evidence import CLEAR_LEAD, DECISIVE, SLIGHT, STRONG
from companion.refereeing.landed import is_flat
from companion.refereeing.piles import is_nudged
from companion.refereeing.seats import Seats
from companion.tracking.geometry import ramp
from companion.tracking.landings import Landing
from companion.tracking.scales import CARRIED, GLANCE, ON_TOP, OVERLAPS, SAME_PLACE

# Log-odds. A card on a pile is decisively a play.
_BEGINS_A_PILE = 5.0
_CERTAIN = 30.0
"""For a card that was typed, shown or confirmed."""
HOPELESS = -12.0
"""A reading that is this far behind the best is given up."""
_SKIP = 2.5
"""Lost by a move that skips a player. On one pile it takes decisive evidence to go against the order of turns."""
_IN_THE_MIDDLE = 4.3
"""A pile is in the middle of the table if, by distance, the other seats trail the nearest by less on average."""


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
                if hers == max(odds.values()) and hers >= CLEAR_LEAD and not clue.is_backdated:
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
            return {reading.on_turn: _CERTAIN} | ({drawer: _CERTAIN - SLIGHT} if could_be_drawn else {})
        if not clue.is_certain and clue.most_odds == -math.inf:
            return {}
        played = _CERTAIN if clue.is_certain else self._odds_of_a_play(reading, clue, clue.landing, pile)
        if played < HOPELESS:
            return {}
        owners = self._on_a_pile(reading, clue, pile) if pile else self._for_a_new_pile(reading, clue.landing)
        odds = {seat: hers - self._out_of_turn(reading, clue, seat, pile) for seat, hers in owners.items()}
        if pile:  # If it seems to be nobody's pile, the card was played all the same.
            played += max(-STRONG - max(odds.values()), 0)
        odds = {seat: played + hers for seat, hers in odds.items()}
        return odds if clue.card else {seat: min(hers, clue.most_odds) for seat, hers in _only_the_best(odds).items()}

    def _odds_of_a_play(self, reading: Reading, clue: Clue, landing: Landing, pile: Pile | None) -> float:
        earlier = (play.clue.landing for play in reversed(reading.plays))
        before = next((other for other in earlier if other and _may_be_the_same(other, landing)), None)
        if before := landing.status.previous if _is_only_nudged(landing) else before:
            return self.alike_twins + clue.odds + _as_a_twin(landing, before, pile) if pile else -math.inf
        if clue.is_a_second_look:
            return -math.inf
        if landing.was_there:  # Nobody saw it come, and a pile looks like any other heap, so it is at best a question.
            return CLEAR_LEAD - SLIGHT + clue.odds if not landing.status.sighting.is_partly_hidden else -math.inf
        if not pile:
            if _looks_kept(clue, reading):
                return -DECISIVE if landing.card else -math.inf  # One more card played onto it makes up for this.
            return _BEGINS_A_PILE + 2 * clue.odds  # With no pile to go by, its look counts double.
        if abs(clue.time - pile.top.time) <= GLANCE:
            return -math.inf
        if not landing.card and not landing.is_presumed and pile.top.track.last_seen > landing.time:
            return -math.inf  # It is the edge of a card further down.
        return DECISIVE + clue.odds - STRONG * ramp(pile.top.distance(landing), ON_TOP, OVERLAPS)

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
        if landing.was_there and self._is_central(landing):
            odds = dict.fromkeys(odds, 0)
        piles = [pile for pile in reading.piles if not pile.top.status.cleared]
        owners, is_shared = {pile.owner for pile in piles}, any(pile.is_shared for pile in piles)
        for seat in odds if is_shared else owners:
            # Nobody needs a second pile, least of all for a card that may be a drawn one joining an open hand.
            odds[seat] -= _BEGINS_A_PILE + (STRONG if is_shared or reading.has_just_drawn(seat) else SLIGHT)
        return odds

    def _out_of_turn(self, reading: Reading, clue: Clue, seat: int, pile: Pile | None) -> float:
        if isinstance(clue.card, SymbolCard | None) and reading.has_just_drawn(seat):
            return SLIGHT  # Most drawn cards are kept.
        skipped = (seat - reading.on_turn) % self._seats.count
        if reading.state.to_match is None:  # Nobody is skipped before the start, and the rules refuse the card.
            return _SKIP if skipped else 0
        is_the_one_pile = pile and len(reading.piles) == 1 and self._is_central(pile.top)
        first = DECISIVE if is_the_one_pile or any(other.is_shared for other in reading.piles) else _SKIP
        return first * math.sqrt(skipped)

    def _odds_of_a_repeat(self, reading: Reading, clue: Clue) -> float:
        """A draw or pass card may be shown for a turn that is in the log already."""
        state = reading.state
        is_a_signal = clue.origin == "camera" and not clue.landing and state.previous in clue.seats
        is_a_repeat = is_a_signal and state.last == Turn(draw=clue.card == DRAW)
        return _CERTAIN + clue.seats[state.previous] - CLEAR_LEAD - SLIGHT if is_a_repeat else 0

    def _is_central(self, landing: Landing) -> bool:
        return sum(self._seats.odds(landing.spot)) > -_IN_THE_MIDDLE * (self._seats.count - 1)


def _only_the_best(odds: dict[int, float]) -> dict[int, float]:
    best = max(odds, key=odds.__getitem__)
    return {best: odds[best]}


def _may_be_the_same(first: Landing, second: Landing) -> bool:
    has_same_code = first.card == second.card and first.track.copy == second.track.copy
    return first.track is second.track or (has_same_code and first.distance(second) < OVERLAPS)


def _is_only_nudged(landing: Landing) -> bool:
    before = landing.status.previous
    return bool(
        before
        and is_flat(before)
        and not before.status.among_held_cards
        and is_nudged(landing)
        and before.distance(landing) < ON_TOP
    )


def _looks_kept(clue: Clue, reading: Reading) -> bool:
    if clue.landing and clue.landing.was_there:
        return False
    return clue.is_kept or (clue.came_with_others and all(pile.is_unproven for pile in reading.piles))


def _as_a_twin(landing: Landing, before: Landing, pile: Pile) -> float:
    """Where twins look alike, for a card that has been played already: it was only hidden, stirred, laid or nudged."""
    if landing.spot.shift(before.spot) < SAME_PLACE:
        return -STRONG - CLEAR_LEAD if landing is before else -CLEAR_LEAD - SLIGHT
    return DECISIVE if landing.was_lifted or pile.top.track is not landing.track else -SLIGHT


def pile_under(landing: Landing, reading: Reading) -> Pile | None:
    pile = min(reading.piles, key=lambda pile: pile.top.distance(landing), default=None)
    if pile is None or pile.top.distance(landing) > (ON_TOP if pile.is_unproven else OVERLAPS):
        return None
    was_moved = pile.top.track.spot.distance(pile.top.spot) > ON_TOP
    was_a_stack = pile.has_one_card and was_moved and pile.top.status.left < landing.time + CARRIED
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
        if landing.status.previous is pile.top and (pile.top.status.cleared or pile.top.distance(landing) < OVERLAPS):
            return replace(
                reading, piles=tuple(other._replace(top=landing) if other is pile else other for other in reading.piles)
            )
    return reading
