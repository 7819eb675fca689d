"""Which landings in Leonardo's Game are plays, and whose, on a pile for each player or on one in the middle."""

import math
from collections import deque
from collections.abc import Container

from companion.referees.evidence import ASK_AFTER, CLEAR_LEAD, EVEN, SURE, wait_for
from companion.referees.leonardo.manners import Manners
from companion.referees.piles import NUDGED, Piles, is_nudged, is_uncovered
from companion.rules.cards import Card, SymbolCard
from companion.rules.leonardo import Leonardo, Turn
from companion.tracking.geometry import ramp
from companion.tracking.landings import Landing
from companion.tracking.seats import Seats
from companion.tracking.tracker import Tracker

# Seconds.
_SETTLES = 0.2, 1.6
"""For how long a card must lie before it is taken for a play: if it is surely one, and if barely so."""
_LAID_OUT = 2.5
"""Cards that land side by side within this are a hand being laid out."""
_AT_ONCE = 0.5
"""No two turns come within this of one another."""

# Card widths.
_BESIDE = 1.4
"""From centre to centre, the furthest that two cards lie when they are side by side."""
_FANNED, _OVERLAPS = 0.25, 1.0
_CLEAR_OF_A_HAND = 1.2, 1.6
_SAME_POSE = 0.1
"""An unread outline this near to where a card lay is that card."""

_EDGES_REMEMBERED = 30
_SECOND_PILE = 0.5
"""What is left of the belief in a card that would begin a pile for a player who has one."""

# Log-odds, for whose a card is.
_SKIP = 3.0
"""Lost for each player who would have had to draw unseen."""
_HER_TURN = 2.0
"""Gained by the player whose turn it is, for a card that begins a pile."""
_JUST_DREW = 0.5
"""Lost by a player who has just drawn, against the next: most drawn cards are kept."""
_IN_THE_MIDDLE = 0.45
"""A pile whose distance from the nearest seat is over this share of that from the furthest is nobody's own."""


class LeonardoTable:
    def __init__(self, tracker: Tracker, seats: Seats) -> None:
        self.piles = Piles()
        self._tracker, self._seats = tracker, seats
        self._manners = Manners(seats)
        self._start: Landing | None = None
        self._is_shared = False
        """Whether one player has played onto another's pile."""
        self._undecided: list[Landing] = []
        self._unread: list[Landing] = []
        self._edges: deque[Landing] = deque(maxlen=_EDGES_REMEMBERED)
        """The latest unread cards, whether or not they are still there."""
        self._passed_over: list[Landing] = []
        """The cards that have landed since the last play, and were not quite taken for one."""
        self._last_play = -math.inf

    def note(self, landed: list[Landing], last_cards: dict[Card, int]) -> None:
        """In a game that is resumed, the piles are where the players' last cards lie."""
        for landing in landed:
            if landing.was_there and landing.card in last_cards:
                self.piles.play(landing, last_cards[landing.card])
            elif isinstance(landing.card, SymbolCard):
                self._undecided.append(landing)
        self._edges += [each for each in landed if not each.card and not each.is_presumed]
        self._unread = [each for each in (*self._unread, *landed) if each.lying and not each.card]

    def next_card(self, state: Leonardo, now: float) -> Landing | None:
        """The next landing that has been plainly a play for long enough."""
        self._undecided.sort(
            key=lambda each: (each.time, (self._nearest_seat(each) - state.on_turn) % self._seats.count)
        )
        for landing in list(self._undecided):
            belief = self._belief(landing, state)
            if now < landing.time + wait_for(belief, *_SETTLES) and not landing.buried:
                if belief > EVEN and landing.lying:
                    return None
                continue
            self._undecided.remove(landing)
            if belief > EVEN and (landing.lying or landing.seen_for > _SETTLES[1]):
                return landing
            self.piles.keep(landing)
            self._passed_over += [landing] * (belief >= NUDGED * SURE and landing.flatness >= SURE)
        return None

    def doubtful_play(self, state: Leonardo) -> tuple[Landing, int] | None:
        """A card that was taken for no play, although it matches and its player may play. With her seat."""
        for landing in reversed(self._passed_over):
            pile = self.piles.pile_at(landing.spot)
            seat = self._nearest_seat(landing) if pile is None else pile
            could_be_played = pile is None or (self._tracker.has_lookalike_twins and len(self.piles.tops) > 1)
            if landing.visible and could_be_played and seat in _may_play(state) and _matches(landing, state):
                return landing, seat
        return None

    def hidden_twin(self, seat: int, state: Leonardo) -> Landing | None:
        """Her last card, if she may have played its twin: one that lands squarely on it only hides it for a moment."""
        top = self.piles.tops.get(seat) if len(self.piles.tops) > 1 else None
        was_stirred = top and (top.last_hidden > self._last_play or top.track.landing is not top)
        return top.track.landing if top and was_stirred and _matches(top, state) else None

    def unread(self, now: float) -> Landing | None:
        """Something that has lain unread on a pile for a while."""
        newest = max((top.time for top in self.piles.tops.values()), default=-math.inf)
        for landing in self._unread:
            # One that the reader does not report may be lying on its face, about to be turned over.
            is_lasting = landing.visible and now >= landing.time + ASK_AFTER * (2 if landing.is_presumed else 1)
            pile = self.piles.pile_at(landing.spot)
            is_on_top = pile is None or landing.is_presumed or self.piles.tops[pile].last_seen < landing.time
            if is_lasting and is_on_top and landing.time > newest and self._could_be_on_a_pile(landing):
                return landing
        return None

    def dismiss(self, landing: Landing) -> None:
        self._unread = [each for each in self._unread if each is not landing]
        self._passed_over = [each for each in self._passed_over if each is not landing]

    def read_by_hand(self, state: Leonardo, seat: int | None) -> int | None:
        """A typed card stands for the unread one, if there is one. Returns whose it is, if that is known."""
        if not (landing := self.unread(math.inf)):
            return seat
        self._unread = [each for each in self._unread if each.distance(landing) > _OVERLAPS]
        return self.owners(landing, state)[0] if seat is None else seat

    def _could_be_on_a_pile(self, landing: Landing) -> bool:
        is_on_one = self.piles.pile_at(landing.spot) is not None
        is_alone = all(each is landing or each.distance(landing) > _BESIDE for each in self._tracker.lying())
        return self.piles.belief(landing) > EVEN and (is_on_one or (is_alone and self._may_begin_a_pile(landing)))

    def _still_shows(self, old: Landing | None) -> bool:
        return any(old and each.visible and each.spot.shift(old.spot) < _SAME_POSE for each in self._unread)

    def _belief(self, landing: Landing, state: Leonardo) -> float:
        belief = self.piles.belief(landing)
        if self.piles.pile_at(landing.spot) is not None:
            # A twin always matches, so one with the same code shows only by the edge of the card beneath.
            return landing.flatness if is_nudged(landing) and self._still_shows(landing.previous) else belief
        was_played = any(top.track is landing.track for top in self.piles.tops.values())
        if was_played or self._is_in_a_fan(landing) or self._is_set_out(landing):
            return 0
        # A card that does not match is more likely to be joining an open hand than to be beginning a pile.
        by_a_hand = 1 - ramp(self.piles.from_kept(landing.spot), *_CLEAR_OF_A_HAND)
        by_a_hand *= self.piles.is_a_row(landing.spot)
        belief *= 1 - by_a_hand * (not (_matches(landing, state) and self._is_moved_forward(landing)))
        return belief if self._may_begin_a_pile(landing) else belief * _SECOND_PILE

    def _is_in_a_fan(self, landing: Landing) -> bool:
        """A card that begins a pile has nothing on top of it, and no other cards fanned out beneath it."""
        edges = (each for each in self._edges if abs(each.time - landing.time) < _LAID_OUT)
        if any(_FANNED < each.distance(landing) < _OVERLAPS for each in edges):
            return True
        whole = (each for each in self._tracker.tracks if each.visible and each.sighting.by != "face")
        return landing.sighting.by == "face" and any(each.spot.distance(landing.spot) < _OVERLAPS for each in whole)

    def _is_set_out(self, landing: Landing) -> bool:
        """Players take turns, so cards that land side by side, or all at once, are hands and stacks being set out."""
        at_once = 0 if landing.previous else _AT_ONCE
        return any(
            abs(each.time - landing.time) < (_LAID_OUT if each.distance(landing) < _BESIDE else at_once)
            for each in self._tracker.lying()
            if isinstance(each.card, SymbolCard) and each is not landing and each.flatness > EVEN
            if self.piles.pile_at(each.spot) is None and each not in landing.covers
            if not (each.was_there or is_uncovered(each) or each.previous)
            if each.distance(landing) < _BESIDE or not self.piles.is_on_a_stack(each)  # Its next card may be read late.
        )

    def start_was_on_its_stack(self) -> bool:
        """Whether what was taken for the start card has only now been turned from a face-up stack onto its pile.

        Whatever was taken for a play since then was another stack being put down.
        """
        start = self._start
        moved = start and start.track.landing
        if not (start and moved and moved.flatness > EVEN and moved.distance(start) > _BESIDE / 2):
            return False
        if not any(each.beneath is start and is_uncovered(each) for each in self._tracker.lying()):
            return False
        stacks, self.piles.tops, self._start = list(self.piles.tops.values()), {}, None
        for stack in stacks:
            self.piles.keep(stack)
        self.piles.play(moved, 0)
        self._undecided = [each for each in self._undecided if each is not moved]
        return True

    def _is_moved_forward(self, landing: Landing) -> bool:
        """Whether a card lies nearer the middle of the table than the cards that its player keeps."""
        places = list(self._seats.places.values())
        kept = self.piles.nearest_kept(landing.spot)
        mine, theirs = (
            sum(spot.distance(place) ** 2 for place in places) for spot in (landing.spot, kept or landing.spot)
        )
        return mine < theirs

    def _may_begin_a_pile(self, landing: Landing) -> bool:
        lying = {pile for pile, top in self.piles.tops.items() if not top.cleared}
        odds = self._for_a_new_pile(landing, lying)
        return not (lying and (self._is_one_pile() or odds.index(max(odds)) in lying))

    def _for_a_new_pile(self, landing: Landing, have_piles: Container[int]) -> list[float]:
        return [
            odds - _SKIP * (seat in have_piles)
            for seat, odds in enumerate(self._seats.odds(landing.spot, landing.side))
        ]

    def _is_one_pile(self) -> bool:
        """Whether the family plays onto one pile in the middle."""
        return self._is_shared and len(self.piles.tops) == 1

    def play(self, landing: Landing, state: Leonardo) -> tuple[int, ...]:
        """Put a card on its pile. Returns whose it may be, likeliest first."""
        seats, pile = self.owners(landing, state), self.piles.pile_at(landing.spot)
        self._passed_over, self._last_play = [], landing.time
        if len(seats) == 1:
            self._manners.learn(landing, seats[0])
        self._is_shared |= pile not in (None, seats[0])
        if state.to_match is None and seats[0] == 0:
            self._start = landing
        if state.to_match or seats[0] == 0:
            self.piles.play(landing, seats[0] if pile is None else pile)
        else:
            self.piles.keep(landing)
        return seats

    def owners(self, landing: Landing, state: Leonardo) -> tuple[int, ...]:
        """Whose a card may be, likeliest first."""
        pile, count = self.piles.pile_at(landing.spot), self._seats.count
        distances = [landing.spot.distance(place) for place in self._seats.places.values()]
        is_central = len(distances) > 1 and min(distances) > _IN_THE_MIDDLE * max(distances)
        if state.to_match is None:
            likely = self._seats.likely(landing.spot, landing.side)
            return (0 if is_central or 0 in likely else likely[0],)
        if pile is not None and len(self.piles.tops) > 1:
            return (pile,)
        if pile is None:
            odds = self._for_a_new_pile(landing, self.piles.tops)
            odds[state.on_turn] += _HER_TURN
        else:
            odds = [self._on_the_one_pile(landing, seat, state) for seat in range(count)]
            odds[pile] += _SKIP * count * (not (is_central or self._is_one_pile()))
        ranked = sorted(range(count), key=lambda seat: -odds[seat])
        return tuple(seat for seat in ranked if odds[seat] > max(odds) - CLEAR_LEAD)

    def _on_the_one_pile(self, landing: Landing, seat: int, state: Leonardo) -> float:
        """Turn order says whose card it is, unless it plainly came from another's side."""
        has_just_drawn = seat == state.previous and state.last == Turn(draw=True)
        order = _JUST_DREW if has_just_drawn else _SKIP * ((seat - state.on_turn) % self._seats.count)
        return self._manners.odds(landing, seat) - order

    def _nearest_seat(self, landing: Landing) -> int:
        return self._seats.odds(landing.spot, landing.side).index(0)


def _may_play(state: Leonardo) -> tuple[int, ...]:
    """A player who has just drawn may still play that card."""
    return (state.on_turn, state.previous) if state.last == Turn(draw=True) else (state.on_turn,)


def _matches(landing: Landing, state: Leonardo) -> bool:
    return isinstance(landing.card, SymbolCard) and (not state.to_match or landing.card.matches(state.to_match))
