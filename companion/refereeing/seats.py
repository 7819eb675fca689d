"""Where each player sits, and how likely it is that a card on the table is hers."""

import math

from companion.core.cards import SeatCard
from companion.refereeing.evidence import CLEAR_LEAD, against_best
from companion.sightings import Quad
from companion.tracking.geometry import Side, Spot
from companion.tracking.landings import Landing
from companion.tracking.scales import ON_TOP, OVERLAPS, REACH
from companion.tracking.tracker import Tracker

_NEARNESS = 7.0
"""Log-odds lost for each factor of e in a card's distance from a seat: a seat 25% further off loses about 1.5."""
_DIRECTION = 4.0
"""Log-odds gained by the seat from whose side a card came, and lost by the seat opposite."""


class Seats:
    def __init__(self, tracker: Tracker, count: int) -> None:
        self.count, self.all = count, range(count)
        self.places: dict[int, Spot] = {}
        """Each known seat's newest place, which is remembered while its card is covered or unreadable."""
        self.has_seat_cards = False
        self._tracker = tracker
        self._set_up_with: list[Landing] = []

    @property
    def missing(self) -> list[int]:
        return [seat for seat in self.all if seat not in self.places]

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
        if self.has_seat_cards:  # What was read a moment before the first of them marks no place after all.
            landed, self._set_up_with = [*(card for card in self._set_up_with if card.lying), *landed], []
        if self.has_seat_cards or not self.missing:
            return [landing for landing in landed if not isinstance(landing.card, SeatCard)]
        if len(named) == 1 and all(named[0].spot.distance(place) > OVERLAPS for place in self.places.values()):
            self.places[self.missing[0]] = named[0].spot
        self._set_up_with += named
        return []

    def is_marker(self, landing: Landing) -> bool:
        """Whether a card only lies there in place of a seat card."""
        return not self.has_seat_cards and any(landing.spot.distance(place) < ON_TOP for place in self.places.values())

    def odds(self, spot: Spot, side: Side | None = None) -> list[float]:
        """For each seat, the log-odds that a card there is that player's, against the likeliest player's."""
        # A card that is out of every known seat's reach may be by one that has not been read.
        distances = (spot.distance(self.places[seat]) if seat in self.places else REACH for seat in self.all)
        by_seat = zip(distances, self.sides(spot, side), strict=True)
        return against_best([_nearness(distance) + _DIRECTION * agreement for distance, agreement in by_seat])

    def sides(self, spot: Spot, side: Side | None) -> list[float]:
        """For each seat, from 1 if a card surely came from there to -1 if it surely came from the opposite side."""
        return [side.agreement(spot, self.places[seat]) if side and seat in self.places else 0 for seat in self.all]

    def likely(self, spot: Spot, side: Side | None = None) -> list[int]:
        """The seat of a card's owner; several if it is not plain."""
        return [seat for seat, odds in enumerate(self.odds(spot, side)) if odds > -CLEAR_LEAD]


def nearest_seats(spot: Spot, places: dict[int, Spot]) -> list[int]:
    """For a photo, in which any seats may be in use: the one that a card lies by, or several if it is not plain."""
    scores = {seat: _nearness(spot.distance(place)) for seat, place in places.items()}
    return [seat for seat in sorted(scores) if scores[seat] > max(scores.values()) - CLEAR_LEAD]


def _nearness(distance: float) -> float:
    """Lying on a seat card is hardly more telling than lying beside it."""
    return -_NEARNESS * math.log(distance + ON_TOP)
