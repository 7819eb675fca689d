"""Where this family puts things, as learnt from the events so far."""

import math
from collections import defaultdict, deque
from collections.abc import Iterable

from companion.core.cards import PASS, Assist
from companion.games.horse_show.assessment import Assessment
from companion.refereeing.seats import Seats
from companion.tracking.geometry import Spot
from companion.tracking.landings import Landing

_EVENTS_REMEMBERED = 3
"""One show's worth, since its event cards may lie in a row."""


class Layout:
    def __init__(self, seats: Seats) -> None:
        self.entered: set[Landing] = set()
        """The landings of earlier events' entries. Left lying, they are no entries again."""
        self.idle_passes: set[Landing] = set()
        """Pass cards that lay by a player while she entered a horse."""
        self._seats = seats
        self._entry_spots: dict[int, deque[Spot]] = defaultdict(lambda: deque(maxlen=_EVENTS_REMEMBERED))
        self._event_spots: deque[Spot] = deque(maxlen=_EVENTS_REMEMBERED)

    def learn(self, event: Landing | None, scored: Assessment, lying: list[Landing]) -> None:
        if event:
            self.note_event(event)
        for landing, seat in scored.seats.items():
            if not (isinstance(landing.card, Assist) or landing.was_there):
                self._entry_spots[seat].append(landing.spot)
                # Until her seat card can be read, where she lays her horse says where she sits.
                self._seats.places.setdefault(seat, landing.spot)
        self.note_entries(scored)
        self.idle_passes = {landing for landing in lying if landing.card == PASS and landing not in scored.seats}

    def note_event(self, event: Landing) -> None:
        if not event.was_there:
            self._event_spots.append(event.spot)

    def note_entries(self, scored: Assessment) -> None:
        self.entered |= scored.seats.keys()

    def from_entry_place(self, spot: Spot, seat: int | None = None) -> float:
        """Card widths from where this player, or anyone, has been laying her horses. Infinite until that is known."""
        spots = (laid for owner, hers in self._entry_spots.items() if seat in (None, owner) for laid in hers)
        return _nearest(spot, spots)

    def player_at(self, spot: Spot) -> int | None:
        """Whose horses have been laid nearest to a spot."""
        return min(self._entry_spots, key=lambda seat: self.from_entry_place(spot, seat), default=None)

    def is_event_place(self, spot: Spot) -> bool:
        """Whether a spot is nearer to where events are turned up than to the players, who keep the ribbons."""
        seats = list(self._seats.places.values())
        if self._event_spots:
            return _nearest(spot, self._event_spots) < _nearest(spot, seats) / 2
        distances = [spot.distance(seat) for seat in seats]
        return bool(distances) and min(distances) > max(distances) / 2


def _nearest(spot: Spot, others: Iterable[Spot]) -> float:
    return min((spot.distance(other) for other in others), default=math.inf)
