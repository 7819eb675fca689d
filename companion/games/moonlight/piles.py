"""The heaps of cards on the table: those that are flipped onto, and those that are only kept there."""

import math
from collections import defaultdict, deque

from companion.core.cards import Card
from companion.refereeing.evidence import CLEAR_LEAD, DECISIVE, STRONG
from companion.refereeing.landed import is_flat
from companion.refereeing.piles import is_nudged, is_uncovered, look_odds, shows_from_beneath
from companion.tracking.geometry import Spot, ramp
from companion.tracking.landings import Landing
from companion.tracking.scales import ASKEW, ON_TOP, OVERLAPS

_KEPT_REMEMBERED = 60


class Piles:
    def __init__(self) -> None:
        self.tops: dict[int, Landing] = {}
        """The last card that was flipped onto each player's pile."""
        self._played: dict[int, set[Card | None]] = defaultdict(set)
        self._kept: deque[Landing] = deque(maxlen=_KEPT_REMEMBERED)

    def play(self, landing: Landing, seat: int) -> None:
        kept = self._kept_places()
        self.tops[seat] = landing
        self._played[seat].add(landing.card)
        self._kept = deque((other for other in kept if other.distance(landing) > ON_TOP), _KEPT_REMEMBERED)

    def keep(self, landing: Landing) -> None:
        """A card has landed without being played, so its place is a stack or a bonus pile."""
        if is_flat(landing) and landing.card and self.pile_at(landing.spot) is None:
            self._kept.append(landing)

    def pile_at(self, spot: Spot) -> int | None:
        pile = min(self.tops, key=lambda seat: self.tops[seat].spot.distance(spot), default=None)
        if pile is None or (distance := self.tops[pile].spot.distance(spot)) > OVERLAPS:
            return None
        return pile if distance < self._from_kept(spot) else None

    def odds(self, landing: Landing) -> float:
        """The log-odds that a landing is a flip, from where it lies and how it came there."""
        pile = self.pile_at(landing.spot)
        # The first card of a pile may really be the top of a stack, with any other beneath it.
        may_have_lain_there = pile is None or len(self._played[pile]) < 2 or landing.card in self._played[pile]
        is_old = landing.was_there or shows_from_beneath(landing) or (is_uncovered(landing) and may_have_lain_there)
        on_a_heap = ramp(self._from_kept(landing.spot), OVERLAPS - ASKEW, ASKEW)
        place = CLEAR_LEAD - DECISIVE * on_a_heap if pile is None else STRONG + CLEAR_LEAD
        # A twin with the same code would look like a nudge too.
        return place + look_odds(landing) - (2 * DECISIVE if is_old else DECISIVE if is_nudged(landing) else 0)

    def _from_kept(self, spot: Spot) -> float:
        return min((kept.spot.distance(spot) for kept in self._kept_places()), default=math.inf)

    def _kept_places(self) -> list[Landing]:
        """A stack comes back to its place after a shuffle, but what was tidied away before the game is forgotten."""
        return [kept for kept in self._kept if self.tops or not kept.status.cleared]
