"""A card's time at one place on the table, and where this family puts things."""

import math
from collections import defaultdict, deque
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from companion.core.cards import Card, Horse
from companion.core.fragments import Fragment
from companion.games.horse_show.rules import EVENTS_A_SHOW
from companion.refereeing.landed import has_gone, is_flat, was_picked_up
from companion.refereeing.seats import Seats
from companion.tracking.geometry import Spot
from companion.tracking.landings import Landing
from companion.tracking.scales import ASKEW, CARRIED, OVERLAPS

_REMEMBERED = 100
"""Stays. It is about a show's worth, and bounds the work of a look."""


@dataclass(eq=False)
class Stay:
    """Being covered, nudged or straightened does not end it."""

    first: Landing
    last: Landing
    before: "Stay | None"
    """The same card's stay before this one."""
    came_unseen: bool = False
    """Whether it is known only by where it lies: in a photo, or when the camera has only just begun to look."""

    def __post_init__(self) -> None:
        self.card: Card | None = self.first.card
        self.since = self.first.time

    @property
    def spot(self) -> Spot:
        return self.last.spot

    @property
    def left(self) -> float:
        """Infinite while it lasts."""
        last = self.last
        return last.status.left if last.latest is not last or not self.card or has_gone(last) else math.inf

    @property
    def read_at(self) -> float:
        """For an unread card: when a named one took its place, if one has."""
        return named.time if (named := self.last.status.read_as) else math.inf

    @property
    def flatness(self) -> float:
        return max(self.first.status.flatness, self.last.status.flatness)

    def distance(self, other: "Stay") -> float:
        return self.last.distance(other.last)

    def goes_on_with(self, landing: Landing) -> bool:
        """A landing there that does not lie flat may only be a poor outline, unless the place has long been bare."""
        was_long_unseen = landing.time > self.last.status.last_seen + 2 * CARRIED
        was_away = was_picked_up(landing, self.last) or was_long_unseen or not is_flat(self.first)
        is_laid_anew = was_away if is_flat(landing) else was_long_unseen and self.last.status.cleared
        return self.last.distance(landing) < ASKEW and not is_laid_anew


class Layout:
    """What the events so far have shown. It remembers a show's worth of places, as event cards may lie in a row."""

    def __init__(self, seats: Seats, kept: Fragment | None = None) -> None:
        self.seats = seats
        self.kept = None if kept is None else {laid.card for laid in kept if laid.is_sure}
        """For a resumed game, the cards of its stored draft."""
        self.entered: set[Stay] = set()
        """Earlier events' entries, which may have been left lying."""
        self.history: deque[Stay] = deque(maxlen=_REMEMBERED)
        """Of the horses and assists, entered or not."""
        self.has_stragglers = False
        """Whether a result has had to be called again for an assist that followed at once."""
        self._horses: dict[int, list[Stay]] = defaultdict(list)
        self._event_spots: deque[Spot] = deque(maxlen=EVENTS_A_SHOW)

    def learn(self, event: Stay | None, entries: dict[Stay, int]) -> None:
        if event and not event.first.was_there:
            self._event_spots.append(event.spot)
        for stay, seat in entries.items():
            if isinstance(stay.card, Horse):
                self._horses[seat].append(stay)
                # Until her seat card can be read, where she lays her horse says where she sits.
                self.seats.places.setdefault(seat, stay.spot)

    def forget_since(self, time: float) -> None:
        """An event that was missed or put right says nothing of where cards are entered, or of where they are kept."""
        self.history = deque((stay for stay in self.history if stay.since < time), _REMEMBERED)
        for seat, horses in self._horses.items():
            self._horses[seat] = [horse for horse in horses if horse.since < time]

    def usual_spots(self, *seats: int) -> list[Spot]:
        """Where these players have lately laid their horses."""
        return [horse.spot for seat in seats for horse in self._horses[seat][-EVENTS_A_SHOW:]]

    def kept_share(self, stay: Stay, entered: Collection[Stay]) -> float:
        """From 0 to 1: how surely the cards that lay about there before it were only kept there."""
        kept = played = 0.0
        for other in self.history:
            if other.since < stay.since - CARRIED and (say := 1 - other.distance(stay) / (OVERLAPS + ASKEW)) > 0:
                if other in self.entered or other in entered:
                    played += say
                else:
                    kept += say
        return kept / (kept + played + 1)

    def is_event_place(self, spot: Spot) -> bool:
        """Whether a spot is nearer to where events are turned up than to the players, who keep the ribbons."""
        distances = [spot.distance(seat) for seat in self.seats.places.values()]
        is_central = bool(distances) and min(distances) > max(distances) / 2
        is_usual = nearest(spot, self._event_spots) < min(distances, default=math.inf) / 2
        # A game that is resumed in the middle of a show has not shown where its row of events begins.
        is_known = len(self._event_spots) >= (1 if self.kept is None else EVENTS_A_SHOW)
        return is_usual or (is_central and not is_known)


def nearest(spot: Spot, others: Iterable[Spot]) -> float:
    return min(map(spot.distance, others), default=math.inf)
