"""Where each player sits, and how likely it is that a card on the table is hers."""

import math

from companion.core.cards import SeatCard
from companion.refereeing.evidence import CLEAR_LEAD, against_best
from companion.sightings import Quad
from companion.tracking.geometry import Side, Spot
from companion.tracking.landings import ON_TOP, Landing
from companion.tracking.tracker import Tracker

_NEARNESS = 7.0
"""Log-odds lost for each factor of e in a card's distance from a seat: a seat 25% further off loses about 1.5."""
_DIRECTION = 4.0
"""Log-odds gained by the seat from whose side a card came, and lost by the seat opposite."""
_AT_THE_SEAT = 0.5
"""Card widths added to each distance, so that nearly touching a seat card is no more telling than lying beside it."""
_UNSEEN_SEAT = 3.5
"""Card widths. A card this far from every known seat is as likely to lie by one whose card has not been read."""


class Seats:
    def __init__(self, tracker: Tracker, count: int) -> None:
        self.count = count
        self.places: dict[int, Spot] = {}
        """Each known seat's newest place, which is remembered while its card is covered or unreadable."""
        self.has_seat_cards = False
        self._tracker = tracker

    @property
    def missing(self) -> list[int]:
        return [seat for seat in range(self.count) if seat not in self.places]

    @property
    def claimed(self) -> dict[int, Quad]:
        """The places that players took without seat cards, as they are in the present picture."""
        if self.has_seat_cards:
            return {}
        return {seat: self._tracker.outline(spot).corners for seat, spot in self.places.items()}

    def claim(self, seat: int, outline: Quad) -> None:
        self.places[seat] = self._tracker.spot(outline)

    def update(self, landed: list[Landing]) -> list[Landing]:
        """Follow the seat cards. Without any, each player in turn lays a card at her place.

        Returns the landings that are not used up in this way.
        """
        for landing in landed:
            if isinstance(landing.card, SeatCard):
                if not self.has_seat_cards:
                    self.has_seat_cards, self.places = True, {}
                if landing.card.seat < self.count:
                    self.places[landing.card.seat] = landing.spot
        named = [landing for landing in landed if landing.card]
        if self.has_seat_cards or not self.missing:
            return [landing for landing in landed if not isinstance(landing.card, SeatCard)]
        if len(named) == 1 and all(named[0].spot.distance(place) > 1 for place in self.places.values()):
            self.places[self.missing[0]] = named[0].spot
        return []

    def is_marker(self, landing: Landing) -> bool:
        """Whether a card only lies there in place of a seat card."""
        return not self.has_seat_cards and any(landing.spot.distance(place) < ON_TOP for place in self.places.values())

    def odds(self, spot: Spot, side: Side | None = None) -> list[float]:
        """For each seat, the log-odds that a card there is that player's, against the likeliest player's."""
        scores = []
        for seat in range(self.count):
            place = self.places.get(seat)
            distance = spot.distance(place) if place else _UNSEEN_SEAT
            direction = side.agreement(spot, place) if place and side else 0
            scores.append(_DIRECTION * direction + _nearness(distance))
        return against_best(scores)

    def likely(self, spot: Spot, side: Side | None = None) -> list[int]:
        """The seat of a card's owner; several if it is not plain."""
        return [seat for seat, odds in enumerate(self.odds(spot, side)) if odds > -CLEAR_LEAD]


def nearest_seats(spot: Spot, places: dict[int, Spot]) -> list[int]:
    """For a photo, in which any seats may be in use: the one that a card lies by, or several if it is not plain."""
    scores = {seat: _nearness(spot.distance(place)) for seat, place in places.items()}
    return [seat for seat in sorted(scores) if scores[seat] > max(scores.values()) - CLEAR_LEAD]


def _nearness(distance: float) -> float:
    return -_NEARNESS * math.log(distance + _AT_THE_SEAT)
