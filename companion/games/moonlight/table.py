"""Which landings in Moonlight's Game make up a flip, and which are won cards on their way to a bonus pile."""

import math
from collections.abc import Callable, Collection
from typing import NamedTuple

from companion.core.cards import SymbolCard
from companion.games.moonlight.piles import Piles
from companion.refereeing.evidence import CLEAR_LEAD, DECISIVE, SLIGHT, STRONG, against_best, close_sharings, seats_of
from companion.refereeing.landed import has_gone, is_flat
from companion.refereeing.seats import Seats
from companion.tracking.geometry import ramp
from companion.tracking.landings import Landing
from companion.tracking.scales import CLEAR_GAP, MOMENT, OVERLAPS, TWO_LOOKS
from companion.tracking.tracker import Tracker


class Stacks(NamedTuple):
    """What face-up stacks had been taken for."""

    were_a_whole_flip: bool
    """Otherwise only some players' were in view, and the flip is read afresh."""
    made_a_second_flip: bool


class MoonlightTable:
    def __init__(self, tracker: Tracker, seats: Seats, has_passed: Callable[[float], bool]) -> None:
        self._tracker, self._seats, self._has_passed = tracker, seats, has_passed
        self._piles = Piles()
        self.restart()

    def restart(self) -> None:
        self.flip: dict[int, Landing] = {}
        """The next flip so far, by seat."""
        self.contested: tuple[Landing, list[int]] | None = None
        """A card of that flip that is in doubt, with the seats that it may belong to."""
        self.settles_at = 0.0
        self._undecided: list[Landing] = []
        self._odds: dict[Landing, float] = {}
        self._resumed: dict[Landing, tuple[int, bool]] = {}
        """For each card that was carried on with: its seat, and whether it surely belongs to this flip."""
        self._last_flip: dict[int, Landing] = {}
        self._opening: list[dict[int, Landing]] = []
        """The flips so far, while they are so few that the first may have been the tops of face-up stacks."""

    def note(self, landing: Landing) -> int | None:
        """Returns a seat if this is her flipped card, moved off its pile while the others lie there."""
        seat = next((seat for seat, card in self._last_flip.items() if card.track is landing.track), None)
        if seat is None or self._piles.pile_at(landing.spot) is not None or not is_flat(landing):
            if isinstance(landing.card, SymbolCard | None):
                self._undecided.append(landing)
            return None
        self._piles.keep(landing)
        may_be_a_stack = len(self._opening) == 1 and not self._last_flip[seat].status.cleared
        others_lie = not any(has_gone(card) for other, card in self._last_flip.items() if other != seat)
        return seat if others_lie and not may_be_a_stack else None

    def carry_on_with(self, landing: Landing, seat: int, *, is_sure: bool = True) -> None:
        """A card that lay there when the game was resumed is, or may be, this player's part of the next flip."""
        self._undecided.append(landing)
        self._resumed[landing] = seat, is_sure

    def share_out(self, given: Collection[int]) -> None:
        """Work out the flip from the undecided landings. The `given` seats' cards are known by other means."""
        self._odds = odds = self._weigh(bool(given))
        firsts = (first for first in odds if odds[first] > STRONG or first in self._resumed)
        played = odds.keys() - {cover for first in firsts for cover in first.status.covers}
        options = {
            seat: {card: odds[card] + self._owner_odds(card)[seat] for card in odds if card in played}
            for seat in self._seats.all
            if seat not in given
        }
        sharings = close_sharings(options)
        self.flip, self.contested = sharings[0].things, None
        for landing in self.flip.values() if len(self.flip) == len(options) else ():
            if len(seats := seats_of(landing, sharings)) > 1 or not self._resumed.get(landing, (0, True))[1]:
                self.contested = landing, seats
        times = [card.time for card in self.flip.values()]
        waits = [card.time + (TWO_LOOKS if odds[card] > STRONG else CLEAR_GAP) for card in self.flip.values()]
        # A card that completes a flip long after the others may really be the first of the next, which then follows.
        if times and (len(self._opening) == 1 or max(times) - min(times) > MOMENT):
            waits.append(max(times) + CLEAR_GAP)
        self.settles_at = max(waits, default=0)

    def take_unfinished_flip(self) -> dict[int, Landing] | None:
        """If a player has flipped again onto her card, the flip before was not read whole. Returns what was."""
        pairs = ((first, second) for first in self.flip.values() for second in first.status.covers)
        first, second = next((pair for pair in pairs if self._odds.get(pair[1], 0) > STRONG), (None, None))
        if second is None:
            return None
        next_began = second.time - CLEAR_GAP
        earlier = {seat: card for seat, card in self.flip.items() if card is first or card.time < next_began}
        self._opening = [] if self._piles.tops or self._resumed else [earlier]
        for seat, landing in earlier.items():
            self.give(landing, seat)
        self._last_flip, self._resumed = {}, {}
        return earlier

    def left_alone(self) -> int | None:
        """The seat whose card alone left the last flip's piles, even if it was not seen to reach a bonus pile."""
        began = min((card.time for card in self.flip.values()), default=0)
        gone = [seat for seat, card in self._last_flip.items() if card.status.left < began and has_gone(card)]
        return gone[0] if len(gone) == 1 else None

    def finish_flip(self) -> None:
        flip, opening = self.flip, [] if self._piles.tops and len(self._opening) != 1 else [*self._opening, self.flip]
        for seat, landing in flip.items():
            self._piles.play(landing, seat)
        for landing in self._undecided:
            self._piles.keep(landing)
        self.restart()
        self._last_flip, self._opening = flip, opening if flip else []

    def tell_stacks_from_piles(self) -> Stacks | None:
        """Face-up stacks that are put down look like the first flip, which then moves those very cards to the piles."""
        if not self._opening:
            return None
        first, *second = self._opening
        moved = {
            seat: landing
            for seat, top in first.items()
            for landing in self._tracker.lying()
            if landing.card == top.card and landing.time > top.status.last_seen
            if all(landing.distance(stack) > OVERLAPS for stack in first.values())
        }
        if moved.keys() != first.keys():
            return None
        others = [card for seat, card in second[0].items() if seat not in first] if second else self._undecided
        self._piles = Piles()
        self.restart()
        if is_whole := len(first) == self._seats.count:
            self._last_flip = moved
            for seat, landing in moved.items():
                self._piles.play(landing, seat)
        else:
            self._undecided = list(dict.fromkeys([*others, *moved.values()]))
        for stack in first.values():
            self._piles.keep(stack)
        return Stacks(is_whole, bool(second))

    def give(self, landing: Landing, seat: int) -> None:
        """Put a card on this player's pile, with no more weighing."""
        self.dismiss(landing)
        self._piles.play(landing, seat)

    def dismiss(self, landing: Landing) -> None:
        self._undecided = [other for other in self._undecided if other is not landing]

    def unread(self, awaited: list[int]) -> tuple[Landing, int] | None:
        """Something that has lain unread for a while where one of these players' cards should be, with her seat."""
        began = min((card.time for card in self.flip.values()), default=0)
        for landing in self._undecided:
            is_lasting = landing.status.visible and self._has_passed(max(landing.time, began) + MOMENT)
            if not landing.card and is_lasting and landing.time > began - MOMENT:
                seats = [seat for seat in awaited if self._owner_odds(landing)[seat] > -CLEAR_LEAD]
                if seats and self._odds_alone(landing) > 0:
                    return landing, seats[0]
        return None

    def _weigh(self, has_begun: bool) -> dict[Landing, float]:
        """Everyone flips at once, so a doubtful landing is a flip only in company, read or not."""
        self._undecided = [card for card in self._undecided if card.lying]
        alone = {card: self._odds_alone(card) for card in self._undecided}
        likely, weighed = [card for card, odds in alone.items() if odds > -CLEAR_LEAD], {}
        for landing, odds in ((card, odds) for card, odds in alone.items() if card.card):
            others = [other for other in likely if other is not landing]
            in_company = has_begun or any(abs(other.time - landing.time) <= MOMENT for other in others)
            is_awaited = odds > 0 and (landing in self._resumed or any(other.card for other in others))
            if odds > STRONG or (odds > -STRONG and in_company) or is_awaited:
                weighed[landing] = odds + (STRONG if in_company and landing not in self._resumed else 0)
            elif self._has_passed(landing.time + MOMENT + CLEAR_GAP) and (odds < 0 or self._piles.tops):
                self.dismiss(landing)
                self._piles.keep(landing)
        return weighed

    def _odds_alone(self, landing: Landing) -> float:
        if landing in self._resumed:  # Of her stack and her pile, the pile is likelier to be the nearer to the middle.
            return DECISIVE if self._resumed[landing][1] else SLIGHT + 1 / (1 + math.hypot(*landing.spot.center))
        odds = self._piles.odds(landing)
        return odds + STRONG if landing.status.beneath in self._resumed else odds

    def _owner_odds(self, landing: Landing) -> list[float]:
        if landing in self._resumed:
            return [0 if seat == self._resumed[landing][0] else -math.inf for seat in self._seats.all]
        odds = self._seats.odds(landing.spot, landing.side)
        if (pile := self._piles.pile_at(landing.spot)) is not None:  # It is hers, wherever the seats are.
            odds[pile] += (DECISIVE + STRONG) * ramp(landing.distance(self._piles.tops[pile]), OVERLAPS, 0)
        return against_best(odds)
