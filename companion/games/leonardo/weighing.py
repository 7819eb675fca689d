"""The ways in which one more clue can carry on a reading of Leonardo's Game, each with its log-odds."""

import math
from collections.abc import Iterator
from dataclasses import replace

from companion.core.cards import DRAW, SymbolCard
from companion.errors import CompanionError
from companion.games.leonardo.manners import odds_by_manner
from companion.games.leonardo.reading import Turns
from companion.games.leonardo.rules import Turn
from companion.refereeing.evidence import CLEAR_LEAD, DECISIVE, OVERWHELMING, SLIGHT, STRONG
from companion.refereeing.piles.clues import CERTAIN, Clue
from companion.refereeing.piles.readings import Pile
from companion.refereeing.piles.weighing import BEGINS_A_PILE, Weighing
from companion.tracking.geometry import ramp
from companion.tracking.landings import Landing
from companion.tracking.scales import GLANCE, OVERLAPS

_SKIP = STRONG
"""Lost by a move that skips a player. On one pile it takes decisive evidence to go against the order of turns."""
_IN_THE_MIDDLE = 4.3
"""A pile is in the middle of the table if, by distance, the other seats trail the nearest by less on average."""


class TurnWeighing(Weighing[Turns]):
    def _as_a_move_or_none(self, reading: Turns, clue: Clue, pile: Pile | None) -> Iterator[Turns]:
        odds = self._odds(reading, clue, pile)
        is_cleared = clue.previous and clue.previous.status.cleared
        unplayed = reading.with_top_moved(clue, math.inf if is_cleared else OVERLAPS)
        for seat, hers in odds.items():
            if hers < -OVERWHELMING:
                continue
            try:
                yield self._on_its_pile(reading.after(clue, seat), clue, pile, seat).with_play(clue, seat, hers)
            except CompanionError as error:
                if hers == max(odds.values()) and hers >= CLEAR_LEAD and clue.source != "backdated":
                    unplayed = self._on_its_pile(reading, clue, pile, seat) if reading.state.to_match else reading
                    unplayed = replace(unplayed, refused=(*reading.refused, (clue, error)))
        yield replace(unplayed, score=reading.score + self._odds_of_a_repeat(reading, clue))

    def _odds(self, reading: Turns, clue: Clue, pile: Pile | None) -> dict[int, float]:
        """For each seat, the log-odds that a clue is that player's move."""
        landing = clue.landing
        if clue.seats:
            return _only_the_best(
                {seat: hers - self._out_of_turn(reading, clue, seat, pile) for seat, hers in clue.seats.items()}
            )
        if not landing:
            drawer = reading.state.previous
            may_be_drawn = reading.is_attended and isinstance(clue.card, SymbolCard) and reading.has_just_drawn(drawer)
            return {reading.on_turn: CERTAIN} | ({drawer: CERTAIN - SLIGHT} if may_be_drawn else {})
        played = self._odds_of_a_play(reading, clue, pile)
        top = pile.top if pile and pile.top is not landing and (pile.top.card or not landing.card) else None
        time = landing.time if clue.look.is_partly_hidden else clue.time
        is_too_soon = top and not clue.was_there and abs(time - top.time) <= GLANCE
        if not clue.is_certain and (played < -OVERWHELMING or is_too_soon or not clue.look.is_settled):
            return {}
        if pile and any(
            other.owner == pile.owner and not other.is_unproven
            for other in reading.piles[reading.piles.index(pile) + 1 :]
        ):
            played -= DECISIVE  # She has played onto another since, so this one may be her hand.
        owners = self._on_a_pile(reading, clue, pile) if pile else self._for_a_new_pile(reading, clue, landing)
        odds = {seat: hers - self._out_of_turn(reading, clue, seat, pile) for seat, hers in owners.items()}
        if pile and played >= DECISIVE:  # If it seems to be nobody's pile, the card was played all the same.
            played += max(-STRONG - max(odds.values()), 0)
        odds = {seat: played + hers for seat, hers in odds.items()}
        return odds if clue.card else {seat: min(hers, CLEAR_LEAD) for seat, hers in _only_the_best(odds).items()}

    def _as_a_twin(self, reading: Turns, clue: Clue, landing: Landing, before: Landing, pile: Pile) -> float:
        """While no draw has gone unsignalled, a twin that went unseen is as good a reason for a skip."""
        is_on_top = clue.look.has_stayed and pile.top.track.last_seen < clue.time
        never_skips = landing is before and all(move.origin != "inferred" for move in reading.moves)
        return self._twins.odds(clue, landing, before, pile, is_on_top=is_on_top) + CLEAR_LEAD * never_skips

    def _on_its_pile(self, reading: Turns, clue: Clue, pile: Pile | None, seat: int) -> Turns:
        if not (landing := clue.landing):
            return reading
        if not pile:
            begun = Pile(landing, seat, has_one_card=True, is_unproven=reading.looks_kept(clue) and not clue.is_certain)
            return reading.with_pile(None, begun)
        return reading.with_pile(pile, Pile(landing, pile.owner, is_shared=pile.is_shared or seat != pile.owner))

    def _on_a_pile(self, reading: Turns, clue: Clue, pile: Pile) -> dict[int, float]:
        """The log-odds that a card is each player's, turn order aside."""
        if len(reading.piles) > 1 and not pile.is_shared:
            return {pile.owner: 0}
        earlier = [(old.landing, seat) for old, seat in reading.plays if old.landing and old.source != "second look"]
        sharing = 0 if pile.is_shared or self._is_central(pile.top) else _SKIP * (self._seats.count + 1)
        laid = None if clue.source == "second look" else clue.landing
        by_manner = odds_by_manner(laid, earlier, self._seats) if laid else [0] * self._seats.count
        return {seat: hers if seat == pile.owner else hers - sharing for seat, hers in enumerate(by_manner)}

    def _for_a_new_pile(self, reading: Turns, clue: Clue, landing: Landing) -> dict[int, float]:
        # The top card of a fan sways, and is held further from the middle of the picture than her seat card lies.
        seat_card = self._seats.places.get(clue.by_place.index(0), landing.spot)
        further_out = math.hypot(*landing.spot.center) - math.hypot(*seat_card.center)
        as_held = STRONG * ramp(further_out, 0, OVERLAPS) + CLEAR_LEAD * (not clue.look.has_rested)
        return {seat: hers - as_held for seat, hers in self._beginners(reading, clue, landing).items()}

    def _beginners(self, reading: Turns, clue: Clue, landing: Landing) -> dict[int, float]:
        odds = dict(enumerate(clue.by_place))
        if reading.state.to_match is None:
            if self._is_central(landing):
                return {0: 0}
            return {0: odds[0]} if odds[0] > -_IN_THE_MIDDLE else _only_the_best(odds)
        if landing.was_there and self._is_central(landing):
            odds = dict.fromkeys(odds, 0)
        is_shared = any(pile.is_shared for pile in reading.piles)
        for seat in odds:  # Nobody needs a second pile, least of all for a drawn card, which may join an open hand.
            hers = [pile for pile in reading.piles if is_shared or pile.owner == seat]
            if any(not pile.top.status.cleared for pile in hers):
                odds[seat] -= BEGINS_A_PILE + (STRONG if is_shared or reading.has_just_drawn(seat) else SLIGHT)
            elif hers:
                odds[seat] -= STRONG
        return odds

    def _out_of_turn(self, reading: Turns, clue: Clue, seat: int, pile: Pile | None) -> float:
        if isinstance(clue.card, SymbolCard | None) and reading.has_just_drawn(seat):
            return SLIGHT  # Most drawn cards are kept.
        skipped = (seat - reading.on_turn) % self._seats.count
        if reading.state.to_match is None:  # Nobody is skipped before the start, and the rules refuse the card.
            return _SKIP if skipped else 0
        is_the_one_pile = pile and len(reading.piles) == 1 and self._is_central(pile.top)
        first = DECISIVE if is_the_one_pile or any(other.is_shared for other in reading.piles) else _SKIP
        return first * math.sqrt(skipped)

    def _odds_of_a_repeat(self, reading: Turns, clue: Clue) -> float:
        """A draw or pass card may be shown for a turn that is in the log already."""
        state = reading.state
        is_a_signal = clue.origin == "camera" and not clue.landing and state.previous in clue.seats
        is_a_repeat = is_a_signal and state.last == Turn(draw=clue.card == DRAW)
        return clue.seats[state.previous] - CLEAR_LEAD - SLIGHT if is_a_repeat else 0

    def _is_central(self, landing: Landing) -> bool:
        return sum(self._seats.odds(landing.spot)) > -_IN_THE_MIDDLE * (self._seats.count - 1)


def _only_the_best(odds: dict[int, float]) -> dict[int, float]:
    best = max(odds, key=odds.__getitem__)
    return {best: odds[best]}
