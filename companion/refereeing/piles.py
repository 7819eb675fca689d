"""The heaps of symbol cards on the table: those that are played onto, and those that are only kept there."""

import math
from collections import defaultdict, deque

from companion.core.cards import Card, SymbolCard
from companion.refereeing.evidence import EVEN
from companion.refereeing.landed import is_flat, was_picked_up
from companion.sightings import View
from companion.tracking.geometry import Spot, ramp
from companion.tracking.landings import ON_TOP, Landing

NUDGED = 0.3
"""The belief in a card that shows in a new pose where it lay, which a twin with the same code would do too."""
_OFF_THE_PILE = 0.7
"""The belief in a card that lands where none has been played yet."""
_PICKED_UP = 0.5
"""Seconds for which a card must be away from a pile, to have been laid there again."""
_UNCOVERED_WITHIN = 1.5
"""Seconds after the top card was seen elsewhere, within which a card that shows at its place may have been under it."""
_KEPT_REMEMBERED = 60

# Card widths.
_ON_THE_PILE = 1.0
"""A card this near to a pile's top card lies on that pile."""
_CLEAR_OF_KEPT = 0.4, 0.8
"""A card's distance from a stack, a bonus pile or an open hand: from lying on it to being clear of it."""


class Piles:
    def __init__(self) -> None:
        self.tops: dict[int, Landing] = {}
        """The last card that was played onto each pile, by the seat of the player who began that pile."""
        self._played: dict[int, set[Card | None]] = defaultdict(set)
        self._kept: deque[Landing] = deque(maxlen=_KEPT_REMEMBERED)

    def play(self, landing: Landing, pile: int) -> None:
        kept = self._kept_places()
        self.tops[pile] = landing
        self._played[pile].add(landing.card)
        self._kept = deque((other for other in kept if other.distance(landing) > ON_TOP), _KEPT_REMEMBERED)

    def keep(self, landing: Landing) -> None:
        """A card has landed without being played, so its place is a stack, a bonus pile or an open hand."""
        if is_flat(landing) and landing.card and self.pile_at(landing.spot) is None:
            self._kept.append(landing)

    def pile_at(self, spot: Spot) -> int | None:
        pile = min(self.tops, key=lambda seat: self.tops[seat].spot.distance(spot), default=None)
        if pile is None or (distance := self.tops[pile].spot.distance(spot)) > _ON_THE_PILE:
            return None
        return pile if distance < self._from_kept(spot) else None

    def _from_kept(self, spot: Spot) -> float:
        return min((kept.spot.distance(spot) for kept in self._kept_places()), default=math.inf)

    def _kept_places(self) -> list[Landing]:
        """A stack comes back to its place after a shuffle, but what was tidied away before the game is forgotten."""
        return [kept for kept in self._kept if self.tops or not kept.status.cleared]

    def belief(self, landing: Landing) -> float:
        """How sure it is that a landing is a card being played, from where it lies and how it came there."""
        pile = self.pile_at(landing.spot)
        # The first card of a pile may really be the top of a stack, with any other beneath it.
        may_have_lain_there = pile is None or len(self._played[pile]) < 2 or landing.card in self._played[pile]
        if landing.was_there or (is_uncovered(landing) and may_have_lain_there):
            return 0
        if is_nudged(landing):
            return 0 if pile is None else landing.status.flatness * NUDGED
        place = _OFF_THE_PILE * ramp(self._from_kept(landing.spot), *_CLEAR_OF_KEPT) if pile is None else 1
        return landing.status.flatness * place


def is_nudged(landing: Landing) -> bool:
    previous = landing.status.previous
    if previous is None or previous.status.flatness < EVEN or previous.distance(landing) > _ON_THE_PILE:
        return False
    return not was_picked_up(landing, previous, _PICKED_UP)


def is_uncovered(landing: Landing) -> bool:
    """Whether a card was only seen because the one on top of it has been taken to another place."""
    top = landing.status.beneath
    if landing.came_from or top is None:
        return False
    return landing.time < top.status.left + _UNCOVERED_WITHIN and top.track.spot.distance(landing.spot) > ON_TOP


def shows_lookalike_twins(view: View) -> bool:
    """Whether twins cannot be told apart in this deck: its cards have no codes, or two show the same one."""
    cards = [sighting for sighting in view.sightings if isinstance(sighting.card, SymbolCard)]
    codes = [(sighting.card, sighting.copy) for sighting in cards if sighting.is_exact]
    return len(set(codes)) < len(codes) or any(sighting.twins_look_alike for sighting in cards)
