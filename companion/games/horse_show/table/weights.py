"""A multinomial logistic model of whether a card is part of an entry, and of whose.

No feature is a veto: their weights are added. `python -m devtools.benchmarks.weights` fits them to simulated families.
"""

from math import fsum
from operator import mul
from typing import NamedTuple


class Features(NamedTuple):
    """Of one stay, as one player's entry. Each runs from 0 to 1 unless it says otherwise."""

    is_a_horse: float
    """Or a pass card."""
    is_an_assist: float
    """Or an unread card."""
    nearer_another: float
    """The log-odds by which its place favours another seat; half of them for an assist that touches her entry alone."""
    from_anothers_side: float
    in_the_air: float
    among_held_cards: float
    trembles: float
    """It has not been still since it came."""
    lay_there: float
    """Since before the last event was over, or since before this one and away from where entries go."""
    came_early: float
    """Between the two events, and where entries go."""
    out_of_step: float
    """An assist came well after her horse, and with or before another's."""
    on_a_heap: float
    """It overlaps a stable, a hand or a ribbon."""
    where_cards_are_kept: float
    """The share of the cards that have lain about there which were not entered. A quarter of it counts for a horse,
    or an assist that touches one, since the cards may have been sorted just where they are played."""
    hidden_and_loose: float
    """Something lies on it that is no part of her entry."""
    among_spare_horses: float
    """How many of her other horses came down beside it at about the same time, up to two."""
    off_her_place: float
    """How far it lies from where she usually plays, and how near to the table's edge."""
    put_away: float
    """The same, for a card that comes straight from an earlier event's entries."""
    taken_back: float
    """It was entered already. It is 1 if it has been put down by a heap, and 2 more if another horse has its place."""
    apart_from_her_entry: float
    nearer_another_entry: float

    def log_odds(self) -> float:
        """Against its being no part of any entry."""
        return fsum(map(mul, self, WEIGHTS))


WEIGHTS = Features(
    is_a_horse=6.1,
    is_an_assist=7.4,
    nearer_another=-1.2,
    from_anothers_side=-4.0,
    in_the_air=-8.7,
    among_held_cards=-3.4,
    trembles=-1.5,
    lay_there=-11.7,
    came_early=-4.0,
    out_of_step=-2.4,
    on_a_heap=-6.2,
    where_cards_are_kept=-15.7,
    hidden_and_loose=-4.8,
    among_spare_horses=-2.0,
    off_her_place=-5.7,
    put_away=-5.4,
    taken_back=-3.3,
    apart_from_her_entry=-9.0,
    nearer_another_entry=-3.2,
)
