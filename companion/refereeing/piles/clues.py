"""What has been seen and typed, and what each thing says by itself, whatever the state of play."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from companion.core.match import Origin
from companion.refereeing.evidence import CLEAR_LEAD, OVERWHELMING, STRONG
from companion.refereeing.landed import has_gone, is_flat
from companion.refereeing.watch import Watch
from companion.tracking.landings import Landing
from companion.tracking.scales import CARRIED, CLEAR_GAP, GLANCE, MOMENT, ON_TOP, OVERLAPS, TWO_LOOKS

CERTAIN = 30.0
"""The log-odds of a card that was typed, shown or confirmed."""
_IN_THE_AIR = 18.0
"""Log-odds lost by a card that is surely off the table. One that is as likely on it as not loses a quarter of that."""
_HINDSIGHT = 15.0
"""Seconds for which what happens to a card still says whether it was played. Later, it is only being tidied."""

Source = Literal["as it came", "backdated", "second look", "recalled"]
"""A landing may also be a clue at the earliest time that it can have come, whenever it shows again, as it would if its
twin had been laid squarely over it, and once a key has said that its card was played."""


class Look(NamedTuple):
    """What a landing says of itself. It is judged again as more is seen."""

    odds: float = -math.inf
    """What it loses for looking as if it were held, or for not having stayed on top."""
    is_settled: bool = True
    has_rested: bool = False
    has_stayed: bool = False
    is_partly_hidden: bool = False
    is_beneath: bool = False
    """Whether it only shows from under a card that was there first, or because that has been taken elsewhere."""
    is_kept: bool = False
    """Whether it looks like part of a hand or a stack, and so not like the first card of a pile."""


@dataclass(eq=False)
class Clue:
    """One thing that may have been a move."""

    time: float
    card: object
    """A card, or whatever else a key has said. None for a card that cannot be read."""
    origin: Origin = "camera"
    seats: dict[int, float] = field(default_factory=dict)
    """The log-odds that it is each of these players' move, if that is known by other means than its landing."""
    is_certain: bool = False
    is_dismissed: bool = False
    landing: Landing | None = None
    source: Source = "as it came"
    look: Look = Look()  # noqa: RUF009 - it is frozen
    previous: Landing | None = None
    """Where the same card lay before."""
    is_at_a_used_place: bool = False
    """Whether other cards have lain there, as they have where a stack comes back after a shuffle."""
    by_place: list[float] = field(default_factory=list)
    """The log-odds that it is each player's, by where the seats were as it landed and by the side that it came from."""
    unexplained_since: float = math.inf
    """For an unread card: since when it has shown with no named card there whose edge it could be."""

    @property
    def subject(self) -> "Landing | Clue":
        return self.landing if self.landing and self.source != "second look" else self

    @property
    def was_there(self) -> bool:
        return bool(self.landing and self.landing.was_there)

    @property
    def evidence(self) -> tuple[object, ...]:
        """When any of this changes, the game has to be read again from here."""
        return self, self.card, self.seats, self.is_certain, self.is_dismissed, self.look, self.by_place


class Clues:
    def __init__(self, watch: Watch, is_kept: Callable[[Landing], bool]) -> None:
        self.all: list[Clue] = []
        """In the order of time."""
        self.recent: list[Clue] = []
        self.landed: set[Landing] = set()
        self._watch, self._is_kept = watch, is_kept

    def add(self, clue: Clue) -> None:
        self.all.append(clue)
        self.all.sort(key=lambda other: other.time)

    def add_landing(self, landing: Landing, time: float, source: Source = "as it came") -> None:
        others = (card for card in self.landed if card.card and card.track is not landing.track and is_flat(card))
        clue = Clue(time, landing.card, landing=landing, source=source, previous=landing.status.previous)
        clue.is_at_a_used_place = any(other.distance(landing) < ON_TOP for other in others)
        self.add(clue)

    def recall(self, cards: Collection[object], since: float, now: float) -> None:
        """These cards are known to have been played, so any that have landed lately are not played once more."""
        for clue in self.all:
            clue.is_dismissed |= bool(clue.landing) and clue.card in cards and clue.time > since
        for landing in self._watch.tracker.lying():
            if landing.card in cards and landing.time > since:
                self.add_landing(landing, now, "recalled")

    def dismiss(self, clue: Clue) -> None:
        """It was no move. Nor was anything else that is known of the same card, or that lies unread at its place."""
        for other in self.all:
            is_near = other.landing and clue.landing and other.landing.distance(clue.landing) < OVERLAPS
            other.is_dismissed |= other.subject is clue.subject or bool(is_near and not (other.card or clue.card))

    def weigh(self) -> None:
        """Judge the recent landings again, by all that has been seen since."""
        watch = self._watch
        self.recent = [clue for clue in self.all if watch.now < clue.time + _HINDSIGHT or not clue.by_place]
        for clue in self.recent:
            if landing := clue.landing:
                clue.look = self._look(clue, landing)
                if not clue.by_place or watch.tracker.is_first_look(watch.now - MOMENT):
                    clue.by_place = watch.seats.odds(landing.spot, landing.side)

    def _look(self, clue: Clue, landing: Landing) -> Look:
        status, under = landing.status, landing.status.beneath
        is_on_another = bool(under and under.track is not landing.track)
        at_once = [cover for cover in status.covers if cover.time < landing.time + CLEAR_GAP]
        was_nudged = any(cover.track is landing.track for cover in status.covers)
        was_covered = not was_nudged and any(not cover.status.sighting.is_partly_hidden for cover in at_once)
        was_snatched_back = not was_nudged and status.left < landing.time + MOMENT and has_gone(landing)
        odds = round(-_IN_THE_AIR * (1 - status.flatness) ** 2, 1)
        odds -= STRONG * (status.among_held_cards + was_covered) + CLEAR_LEAD * (clue.source == "backdated")
        odds -= OVERWHELMING * was_snatched_back  # Only the other cards of its flip make up for that.
        wait = TWO_LOOKS if is_on_another and odds > -STRONG else MOMENT
        top_shows = under and is_on_another and under.status.last_seen >= landing.time and under.track.sighting.is_exact
        # One that shows whole once a hand has left was on top. Much later, it has been uncovered.
        was_beneath = clue.look.is_beneath and (not clue.look.is_partly_hidden or self._watch.now > clue.time + CARRIED)
        is_beneath = was_beneath or is_uncovered(landing) or (status.sighting.is_partly_hidden and top_shows)
        return Look(
            odds if landing.card or self._has_lain_unread(clue, landing) else -math.inf,
            is_settled=self._watch.has_passed(landing.time + wait),
            has_rested=status.rested > GLANCE or self._watch.view.photo,
            has_stayed=status.last_seen > clue.time + MOMENT,
            is_partly_hidden=status.sighting.is_partly_hidden,
            is_beneath=bool(landing.card and is_beneath),
            is_kept=clue.look.is_kept or self._is_kept(landing),
        )

    def _has_lain_unread(self, clue: Clue, unread: Landing) -> bool:
        """A card that is played hides the one below. While the top of a heap can be read, this is only an edge."""
        if not unread.lying:
            return False
        if unread.status.visible and not any(_is_top_of(card, unread) for card in self._watch.tracker.landings):
            since = unread.time if unread.is_presumed else self._watch.now - TWO_LOOKS
            clue.unexplained_since = min(clue.unexplained_since, since)
        elif clue.look.odds == -math.inf:
            clue.unexplained_since = math.inf
        # One that the reader does not report may be lying on its face, about to be turned over.
        patience = CARRIED if unread.is_presumed else MOMENT
        return clue.unexplained_since < math.inf and self._watch.has_passed(clue.unexplained_since + patience)


def was_moved_on(landing: Landing) -> bool:
    """A card that shows elsewhere may be its twin, if too little of its code shows to tell."""
    seen = landing.track.sighting
    return landing.track.spot.distance(landing.spot) > OVERLAPS and bool(seen.copy or not seen.is_partly_hidden)


def is_uncovered(landing: Landing) -> bool:
    """Whether a card was only seen because the one on top of it has been taken to another place."""
    top = landing.status.beneath
    # A card that shows elsewhere much later is a twin of the one that this has covered.
    return bool(
        top and not landing.came_from and -CARRIED < top.status.left - landing.time < MOMENT and was_moved_on(top)
    )


def _is_top_of(card: Landing, unread: Landing) -> bool:
    if not (card.status.visible and card.card and card.distance(unread) < OVERLAPS):
        return False
    return not (card.track.sighting.is_partly_hidden and (unread.is_presumed or card.status.covers))
