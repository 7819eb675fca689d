"""What has been seen and typed in Leonardo's Game, and what each thing says by itself, whatever the state of play."""

import math
from dataclasses import dataclass, field

from companion.core.cards import Card, SymbolCard
from companion.core.match import Origin
from companion.games.leonardo.rules import Recount
from companion.refereeing.evidence import CLEAR_LEAD, DECISIVE, STRONG
from companion.refereeing.landed import has_gone, is_flat, of_kind
from companion.refereeing.piles import is_uncovered, look_odds, shows_from_beneath
from companion.tracking.landings import Landing
from companion.tracking.scales import ASKEW, CARRIED, CLEAR_GAP, MOMENT, ON_TOP, OVERLAPS, TWO_LOOKS
from companion.tracking.tracker import Tracker

_HINDSIGHT = 15.0
"""Seconds for which what happens to a card still says whether it was played. Later, it is only being tidied."""
_IN_A_ROW = OVERLAPS + ASKEW


@dataclass(eq=False)
class Clue:
    """One thing that may have been a move."""

    time: float
    card: Card | Recount | None
    """None for one that cannot be read."""
    origin: Origin = "camera"
    landing: Landing | None = None
    seats: dict[int, float] = field(default_factory=dict)
    """The log-odds of each seat whose it may be, if that is known by other means than its landing."""
    is_certain: bool = False
    """Whether it was typed, shown or confirmed."""
    is_dismissed: bool = False
    is_a_second_look: bool = False
    """Whether a card has only come back into view, as it would if its twin had been laid squarely over it."""
    is_backdated: bool = False
    """Whether its time is the earliest at which the card can have landed, and not when it was read."""
    odds: float = 0.0
    """What its look adds to the log-odds of a play."""
    most_odds: float = math.inf
    """A ceiling on those log-odds, for a card that is unread, has not settled, or was snatched back."""
    is_kept: bool = False
    """Whether it looks like part of a hand or a stack, and so not like the first card of a pile."""
    came_with_others: bool = False
    """Whether other cards landed at the same moment, as stacks do when they are put down before the game."""
    is_final: bool = False
    """Whether it is too old to be weighed again."""

    @property
    def subject(self) -> "Landing | Clue":
        """What it is about. A card that may have been read late has a clue for each time."""
        return self.landing if self.landing and not self.is_a_second_look else self

    @property
    def evidence(self) -> tuple[object, ...]:
        """When any of this changes, the game has to be read again from here."""
        told = self.card, self.landing, self.seats, self.is_certain, self.is_dismissed
        return self, *told, self.odds, self.most_odds, self.is_kept, self.came_with_others


class Clues:
    def __init__(self, tracker: Tracker) -> None:
        self.all: list[Clue] = []
        """In the order of time."""
        self._tracker = tracker
        self._hidden: list[Landing] = []

    def add(self, clue: Clue) -> None:
        self.all.append(clue)
        self.all.sort(key=lambda other: other.time)

    def note(self, landed: list[Landing], now: float) -> None:
        for landing in of_kind(SymbolCard | None, landed):
            self._note_landing(landing, now)

    def look_again(self, played: list[Landing], now: float) -> None:
        """A twin that lands squarely on one of these cards only hides its code for a while."""
        hidden = [card for card in played if not card.status.visible or card.status.last_hidden == now]
        for landing in self._hidden:
            if landing in played and landing not in hidden:
                self.add(Clue(now, landing.card, landing=landing, is_a_second_look=True))
        self._hidden = hidden

    def weigh(self, now: float) -> None:
        """Judge the recent landings again, by all that has been seen since."""
        for clue in self.all:
            if (landing := clue.landing) and not clue.is_final:
                clue.odds = round(look_odds(landing), 1)
                clue.odds -= 2 * DECISIVE if shows_from_beneath(landing) else 0
                clue.odds -= CLEAR_LEAD if clue.is_backdated else 0
                clue.odds += STRONG + CLEAR_LEAD if clue.is_a_second_look and self._is_back_on_top(clue, landing) else 0
                clue.most_odds = _most_odds(landing, now) if landing.card else self._most_odds_unread(landing, now)
                clue.is_kept = clue.is_kept or self._is_kept(landing, now)
                clue.came_with_others |= now < _settles_at(landing) and self._came_with_others(landing)
                clue.is_final = now > clue.time + _HINDSIGHT

    def tie_to_its_landing(self, typed: Clue, since: float) -> None:
        """A card may be typed because it has landed and has not been taken for a play. It must not count twice."""
        for clue in self.all:
            if clue.landing and clue.card == typed.card and clue.time > since and not clue.is_a_second_look:
                typed.landing = clue.landing
                self.dismiss(clue)

    def dismiss(self, clue: Clue) -> None:
        """It was no move. Nor was anything else that is known of the same card, or that lies unread at its place."""
        for other in self.all:
            if other.landing and clue.landing:
                is_as_unread = not (other.card or clue.card) and other.landing.distance(clue.landing) < _IN_A_ROW
                other.is_dismissed |= other.subject is clue.subject or is_as_unread

    def forget(self, now: float) -> None:
        """Keep only the cards that have yet to settle."""
        self.all = [
            clue for clue in self.all if clue.landing and not clue.is_certain and now < _settles_at(clue.landing)
        ]

    def _note_landing(self, landing: Landing, now: float) -> None:
        last_told = next((clue for clue in reversed(self.all) if clue.is_certain), None)
        if last_told and last_told.card == landing.card and not (last_told.landing and last_told.landing.card):
            last_told.landing = landing  # It was typed before it could be read.
            return
        self.add(Clue(now if landing.card else landing.time, landing.card, landing=landing))
        beneath = landing.status.beneath
        earliest = min(landing.time, beneath.status.last_seen if beneath else now)
        if landing.card and earliest < now - MOMENT and not landing.was_there:
            self.add(Clue(earliest, landing.card, landing=landing, is_backdated=True))

    def _most_odds_unread(self, landing: Landing, now: float) -> float:
        if not landing.lying:
            return -math.inf
        # The edge of an older card often shows just before the card that has landed on it is read.
        later = (other for other in self._others(landing) if other.time > landing.time - CLEAR_GAP)
        read_there = (other.time for other in later if other.distance(landing) < OVERLAPS)
        unread_for = min([landing.status.last_seen, *read_there]) - landing.time
        # One that the reader does not report may be lying on its face, about to be turned over.
        patience = CARRIED if landing.is_presumed else MOMENT
        is_lasting = (now == math.inf and not landing.seen_for) or unread_for >= patience
        return CLEAR_LEAD if is_lasting else -CLEAR_LEAD

    def _is_back_on_top(self, clue: Clue, landing: Landing) -> bool:
        """A buried card that shows again in place of the top one can only be its twin."""
        over = [
            cover.status.last_seen for cover in landing.status.covers if cover.status.last_seen == cover.track.last_seen
        ]
        return max(over, default=math.inf) < clue.time < landing.status.last_seen - MOMENT

    def _is_kept(self, landing: Landing, now: float) -> bool:
        """The first card of a pile lies by itself on the bare table."""
        lies_on_another = landing.status.beneath and is_flat(landing.status.beneath)
        hid_another = any(is_uncovered(cover) for cover in landing.status.covers)
        if lies_on_another or hid_another or landing.status.among_held_cards:
            return True
        if not landing.card:
            return any(other is not landing and other.distance(landing) < _IN_A_ROW for other in self._tracker.lying())
        return self._is_in_a_fan(landing, now) or self._is_in_a_row(landing)

    def _is_in_a_fan(self, landing: Landing, now: float) -> bool:
        if now > _settles_at(landing):
            return False
        overlapping = (track for track in self._tracker.tracks if track.visible)
        return any(
            ASKEW < track.spot.distance(landing.spot) < OVERLAPS
            for track in overlapping
            if not track.card or landing.status.sighting.is_partly_hidden
        )

    def _is_in_a_row(self, landing: Landing) -> bool:
        """An open hand is laid out card by card, and later grows by one."""
        beside = (other for other in self._others(landing) if ON_TOP < other.distance(landing) < _IN_A_ROW)
        return any(
            (abs(other.time - landing.time) < CARRIED + CLEAR_GAP and not other.was_there)
            or (other.time < landing.time and self._is_beside_another(other, landing))
            for other in beside
        )

    def _is_beside_another(self, card: Landing, besides: Landing) -> bool:
        return any(other.distance(card) < _IN_A_ROW < other.distance(besides) for other in self._others(besides))

    def _came_with_others(self, landing: Landing) -> bool:
        at_once = (other for other in self._others(landing) if abs(other.time - landing.time) < CLEAR_GAP)
        on_bare_table = (not (other.status.beneath or other.status.previous) for other in at_once)
        return not landing.status.previous and any(on_bare_table)

    def _others(self, landing: Landing) -> list[Landing]:
        """The other symbol cards that lie on the table."""
        lying = of_kind(SymbolCard, self._tracker.lying())
        return [other for other in lying if other.track is not landing.track and is_flat(other)]


def _most_odds(landing: Landing, now: float) -> float:
    was_snatched_back = landing.status.left < landing.time + MOMENT and has_gone(landing)
    return -math.inf if was_snatched_back or now < _settles_at(landing) else math.inf


def _settles_at(landing: Landing) -> float:
    lies_on_another = landing.status.beneath and landing.status.beneath.track is not landing.track
    return landing.time + (TWO_LOOKS if lies_on_another and look_odds(landing) > -CLEAR_LEAD else MOMENT)
