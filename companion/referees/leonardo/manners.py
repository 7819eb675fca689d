"""How each player lays her cards on a shared pile: from which side, and which way up."""

from collections import defaultdict

from companion.tracking.geometry import ramp
from companion.tracking.landings import Landing
from companion.tracking.seats import Seats

# Log-odds, each for the cosine of an angle.
_SIDE, _SIDE_A_PLAY, _MOST_PLAYS = 4.0, 4.0, 2
"""A hand of cards is held beside the seat card, so a side says more once each player has been seen to play."""
_MOST_AGAINST = 8.0
_FACING = 4.0
_FACES_ITS_PLAYER = 0.5, 0.8
"""From no evidence to full: how well the cards so far have agreed with their players' seat cards. Some never do."""


class Manners:
    def __init__(self, seats: Seats) -> None:
        self._seats = seats
        self._sides: dict[int, list[complex]] = defaultdict(list)
        self._facings: list[float] = []

    def learn(self, landing: Landing, seat: int) -> None:
        """From a card that was plainly this player's."""
        if landing.side:
            self._sides[seat].append(landing.side.sureness * landing.spot.direction_to(landing.side.towards))
        self._facings.append(self._facing(landing, seat))

    def odds(self, landing: Landing, seat: int) -> float:
        """Log-odds that a card is this player's. Only their differences mean anything."""
        trust = ramp(sum(self._facings) / (len(self._facings) + 1), *_FACES_ITS_PLAYER)
        return self._by_side(landing, seat) + _FACING * trust * self._facing(landing, seat)

    def _by_side(self, landing: Landing, seat: int) -> float:
        if not landing.side:
            return 0
        place = self._seats.places.get(seat)
        usual = sum(self._sides[seat], landing.spot.direction_to(place) / 2 if place else 0j)
        plays = min(_MOST_PLAYS, *(len(self._sides[each]) for each in range(self._seats.count)))
        agreement = _cosine(landing.spot.direction_to(landing.side.towards), usual)
        return landing.side.sureness * max((_SIDE + _SIDE_A_PLAY * plays) * (agreement - 1), -_MOST_AGAINST)

    def _facing(self, landing: Landing, seat: int) -> float:
        place = self._seats.places.get(seat)
        return _cosine(landing.spot.facing, place.facing) if place else 0


def _cosine(first: complex, second: complex) -> float:
    return (first * second.conjugate()).real / (abs(first) * abs(second) or 1)
