"""How each player lays her cards on a shared pile: from which side, from what kind of hand, and which way up."""

import cmath
import math
from collections.abc import Sequence
from statistics import NormalDist

from companion.refereeing.evidence import against_best
from companion.refereeing.seats import Seats
from companion.tracking.geometry import ramp
from companion.tracking.landings import Landing

_FROM_HER_LAST, _FROM_HER_SEAT = NormalDist(sigma=8), NormalDist(sigma=35)
"""Degrees by which a card's side differs from that of an earlier card of hers, and from her seat card's."""
_SEAT_WEIGHT = 0.4
"""What the seat card counts for, against an earlier card whose side was sure."""
_FROM_ANYWHERE = 2e-6
"""The chance for each degree that is left to a card from any side. It bounds what one side can prove."""
_USUAL_SURENESS = 0.6
"""The sureness of a side that was taken from an arm. A side that is less sure counts for less."""
_SEEN_BEFORE = 0.25
"""The chance that a player's first card has been seen lying elsewhere."""
_FACING = 4.0
"""Log-odds for the cosine of the angle between a card and her seat card."""
_FACES_ITS_PLAYER = 0.4, 0.75
"""From no evidence to full: how well the cards so far have agreed with their players' seat cards. Some never do."""


def odds_by_manner(landing: Landing, earlier: Sequence[tuple[Landing, int]], seats: Seats) -> list[float]:
    """For each seat, the log-odds that a card is hers, against the likeliest. `earlier` cards come with their seats."""
    trust = ramp(sum(_facing(*play, seats) for play in earlier) / (len(earlier) + 1), *_FACES_ITS_PLAYER)
    odds = []
    for seat in range(seats.count):
        hers = [card for card, owner in earlier if owner == seat]
        by_facing = _FACING * trust * _facing(landing, seat, seats)
        odds.append(_by_side(landing, hers, seat, seats) + _by_source(landing, hers) + by_facing)
    return against_best(odds)


def _by_side(landing: Landing, hers: list[Landing], seat: int, seats: Seats) -> float:
    if not landing.side:
        return 0
    side, place = landing.spot.direction_to(landing.side.towards), seats.places.get(seat)
    weight = _SEAT_WEIGHT
    chance = weight * (_FROM_HER_SEAT.pdf(_degrees(side, landing.spot.direction_to(place))) if place else 1 / 360)
    for card in hers:
        if card.side:
            weight += card.side.sureness
            chance += card.side.sureness * _FROM_HER_LAST.pdf(_degrees(side, card.spot.direction_to(card.side.towards)))
    return min(landing.side.sureness / _USUAL_SURENESS, 1) * math.log(chance / weight + _FROM_ANYWHERE)


def _by_source(landing: Landing, hers: list[Landing]) -> float:
    """The cards of an open hand have been seen lying before they are played, and most others have not."""
    chance = (sum(bool(card.status.previous) for card in hers) + _SEEN_BEFORE) / (len(hers) + 1)
    return math.log(chance if landing.status.previous else 1 - chance)


def _facing(landing: Landing, seat: int, seats: Seats) -> float:
    place = seats.places.get(seat)
    return math.cos(math.radians(_degrees(landing.spot.facing, place.facing))) if place else 0


def _degrees(first: complex, second: complex) -> float:
    return math.degrees(cmath.phase(first * second.conjugate()))
