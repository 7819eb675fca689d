"""A card shows on a pile that holds it already. Is it the same one, stirred or uncovered, or has its twin been laid?"""

import math

from companion.core.cards import SymbolCard
from companion.refereeing.evidence import CLEAR_LEAD, DECISIVE, SLIGHT, STRONG
from companion.refereeing.landed import is_flat, was_picked_up
from companion.refereeing.piles.clues import Clue
from companion.refereeing.piles.readings import Pile, Reading
from companion.sightings import View
from companion.tracking.landings import Landing
from companion.tracking.scales import ASKEW, GLANCE, ON_TOP, OVERLAPS, SAME_PLACE

_OWN_CODES = -DECISIVE - STRONG
"""The log-odds that twins look alike, once a second copy has been seen to have a code of its own."""


class Twins:
    def __init__(self, *, are_needed: bool) -> None:
        """They `are_needed` if the deck has fewer cards than were dealt."""
        self.alike = 0 if are_needed else -DECISIVE
        """Log-odds, up to 0, that they cannot be told apart."""
        self.gathered_at: list[float] = []
        """When the piles were due to be gathered up, after which the very same cards may come again."""
        self._has_seen_lookalikes = False
        self._hidden: list[Landing] = []

    def look(self, view: View, reading: Reading) -> list[Landing]:
        """Returns the played cards that show again. A twin that lands squarely only hides a card for a while."""
        cards = [sighting for sighting in view.sightings if isinstance(sighting.card, SymbolCard)]
        codes = [(sighting.card, sighting.copy) for sighting in cards if sighting.is_exact]
        self._has_seen_lookalikes |= len(set(codes)) < len(codes) or any(card.twins_look_alike for card in cards)
        self.alike = (
            0 if self._has_seen_lookalikes else _OWN_CODES if any(copy > 1 for _, copy in codes) else self.alike
        )
        until = math.inf if self.alike > _OWN_CODES else max(self.gathered_at, default=-math.inf)
        played = [clue.landing for clue, _ in reading.plays if clue.landing and clue.time < until]
        was_hidden, self._hidden = self._hidden, [card for card in played if card.status.last_hidden == view.time]
        return [card for card in was_hidden if card in played and card.status.visible and card not in self._hidden]

    def played(self, reading: Reading, clue: Clue, landing: Landing) -> list[Clue]:
        """The plays of which this may be the very card. Of one that is only known from the log, any copy may be."""
        found = []
        for play in (play for play, _ in reading.plays if clue.card and play.card == clue.card):
            before, is_there = play.landing, not self._was_gathered(play.time, clue)
            if before is None:
                found += [play] if is_there and not play.seats else []
            elif len({before.track.copy, landing.track.copy} - {0}) < 2:
                has_come_from_there = clue.previous and clue.previous.distance(before) < ON_TOP
                found += [play] if has_come_from_there or (is_there and before.distance(landing) < OVERLAPS) else []
        return found

    def odds(self, clue: Clue, landing: Landing, before: Landing, pile: Pile, *, is_on_top: bool) -> float:
        """That it is a new card, although the same face lay `before` and `is_on_top` only if another copy is."""
        is_buried, shift = pile.top.card != landing.card, landing.spot.shift(before.spot)
        if shift < SAME_PLACE:
            is_new = is_buried and (landing.came_from or is_on_top or self.is_gone_from(pile, before.time))
            odds = STRONG if is_new else -STRONG - CLEAR_LEAD if landing is before else -CLEAR_LEAD - SLIGHT
        elif is_buried or (was_picked_up(landing, before) and is_flat(landing)):
            odds = DECISIVE
        else:
            odds = STRONG if shift > ASKEW and landing.time - before.status.last_seen > GLANCE else -SLIGHT
        return odds if self._was_gathered(before.time, clue) else odds + self.alike

    def is_gone_from(self, pile: Pile, played_at: float) -> bool:
        """Whether a card cannot lie in a pile, which has been begun again since."""
        return any(played_at < time <= pile.top.time for time in self.gathered_at)

    def _was_gathered(self, since: float, clue: Clue) -> bool:
        top = clue.landing.status.beneath if clue.landing and clue.look.is_beneath else None
        return any(since < time < (top or clue).time for time in self.gathered_at)
