"""How each player lays her cards on a shared pile: from which side, and which way up."""

import cmath
import math
from collections.abc import Sequence
from statistics import NormalDist

from companion.refereeing.evidence import DECISIVE, STRONG, against_best
from companion.refereeing.seats import Seats
from companion.tracking.geometry import Spot, ramp
from companion.tracking.landings import Landing
from companion.tracking.scales import EVEN

_FROM_HER_LAST, _FROM_HER_SEAT = NormalDist(sigma=9), NormalDist(sigma=22)
"""Degrees by which a card's side differs from that of an earlier card of hers, and from her seat card's."""


def odds_by_manner(landing: Landing, earlier: Sequence[tuple[Landing, int]], seats: Seats) -> list[float]:
    """For each seat, the log-odds that a card is hers, against the likeliest. `earlier` cards come with their seats."""

    def facing(card: Landing, seat: int) -> float:
        return card.spot.facing_like(seats.places[seat]) if seat in seats.places else 0

    # Some families' cards never face their players.
    trust = ramp(2 * sum(facing(*play) for play in earlier) / (len(earlier) + 1), EVEN, 1 + EVEN)
    sides = (
        _by_side(landing, [card for card, owner in earlier if owner == seat], seats.places.get(seat))
        for seat in seats.all
    )
    by_side = [max(odds, -DECISIVE - STRONG) for odds in against_best(list(sides))]
    sureness = math.sqrt(landing.side.sureness) if landing.side else 0
    return against_best([sureness * by_side[seat] + STRONG * trust * facing(landing, seat) for seat in seats.all])


def _by_side(landing: Landing, hers: list[Landing], seat: Spot | None) -> float:
    """The log-density of its side, by a kernel estimate from her seat and her earlier cards."""
    if not landing.side:
        return 0
    side = landing.spot.direction_to(landing.side.towards)

    def degrees(start: Spot, towards: Spot) -> float:
        return math.degrees(cmath.phase(side * start.direction_to(towards).conjugate()))

    kernels = [(EVEN, _FROM_HER_SEAT.pdf(degrees(landing.spot, seat)) if seat else 1 / 360)]
    kernels += [
        (card.side.sureness, _FROM_HER_LAST.pdf(degrees(card.spot, card.side.towards))) for card in hers if card.side
    ]
    return math.log(sum(weight * density for weight, density in kernels) / sum(weight for weight, _ in kernels))
