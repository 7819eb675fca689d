"""Whether a card in a photo is part of an entry, and of whose. It is the table's kind of model, without its clock.

`python -m devtools.benchmarks.weights --snap` fits the weights to photos of simulated families.
"""

from math import fsum
from operator import mul
from typing import NamedTuple


class Features(NamedTuple):
    """Of one card, as one player's entry. Each runs from 0 to 1 unless it says otherwise."""

    is_a_horse: float
    """Or a pass card."""
    is_an_assist: float
    """Or an unread card."""
    nearer_another: float
    """The log-odds by which its place favours another seat. An assist that touches her horse goes with it."""
    beside_a_seat: float
    """Or behind it, where stables and hands go. An assist that touches her horse is not."""
    behind_her_entry: float
    """The same, for an assist whose horse lies further forwards."""
    in_the_air: float
    on_a_heap: float
    """It overlaps a ribbon, or horses that are not entered."""
    lay_there: float
    """In the last event's photo too."""
    off_her_place: float
    """How much nearer it is to where she kept cards in the last photos than to where she entered them."""
    apart_from_her_entry: float
    nearer_another_entry: float

    def log_odds(self) -> float:
        """Against its being no part of any entry."""
        return fsum(map(mul, self, WEIGHTS))


WEIGHTS = Features(
    is_a_horse=4.0,
    is_an_assist=4.4,
    nearer_another=-2.4,
    beside_a_seat=-4.8,
    behind_her_entry=-10.2,
    in_the_air=-3.8,
    on_a_heap=-6.1,
    lay_there=-5.0,
    off_her_place=-7.0,
    apart_from_her_entry=-1.8,
    nearer_another_entry=-2.6,
)
