"""A multinomial logistic model of whether a card is part of an entry, and of whose, on a film or in a photo.

No feature is a veto: their weights are added. `python -m devtools.benchmarks.weights` fits them to simulated families.
"""

from math import fsum
from operator import mul
from typing import NamedTuple


class Features(NamedTuple):
    """Of one stay, as one player's entry. Each runs from 0 to 1 unless it says otherwise."""

    is_a_horse: float = 0
    is_a_pass: float = 0
    is_an_assist: float = 0
    """Or an unread card."""
    came_unseen: float = 0
    """It is in a photo, or lay there when the camera first looked."""
    in_the_air: float = 0
    among_held_cards: float = 0
    flickers: float = 0
    """It is unread, and the reader has seldom been sure that it is a card at all."""
    lay_there: float = 0
    """Since before the last event was over, or since before this one and away from where entries go."""
    came_early: float = 0
    """Between the two events, and where entries go."""
    on_a_heap: float = 0
    """It overlaps a stable or a hand, and 2 if it overlaps a ribbon."""
    where_cards_are_kept: float = 0
    """The share of the cards that have lain about there which were not entered."""
    among_spare_horses: float = 0
    """How many of her other horses came down in a row with it at about the same time, up to two."""
    loose_and_held: float = 0
    """It lies loose as a card in a hand does: under one that is no part of her entry, or seldom still, or 2 if both."""
    is_idle: float = 0
    """An assist that is of no use in this event: a half if it was seen to be played, and 2 if it lies loose unseen."""
    is_barred: float = 0
    """It is against the rules, and 2 if it has also been pushed aside. One that is plainly played is pointed out."""
    off_her_place: float = 0
    """How far a horse lies from where she usually plays."""
    not_in_front: float = 0
    """It lies beside or behind a seat card, where stables and hands go."""
    behind_her_horse: float = 0
    """An assist lies there, and her horse does not."""
    further_out: float = 0
    """Another new horse of hers lies nearer to the event card."""
    taken_back: float = 0
    """It has been moved from an entry: 1 if to a heap or off her place, and 2 more if another horse has come there."""
    nearer_another: float = 0
    """The log-odds by which its place favours another seat; half of them for an assist that touches her entry alone."""
    from_anothers_side: float = 0
    faces_another: float = 0
    apart_from_her_entry: float = 0
    nearer_another_entry: float = 0
    """The logarithm of how many times nearer."""
    out_of_step: float = 0
    """The logarithm of how many times nearer in time it came to another's horse."""

    def log_odds(self) -> float:
        """Against its being no part of any entry."""
        return fsum(map(mul, self, WEIGHTS))


WEIGHTS = Features(
    is_a_horse=7.4,
    is_a_pass=5.5,
    is_an_assist=8.4,
    came_unseen=-1.2,
    in_the_air=-10.0,
    among_held_cards=-4.5,
    flickers=-5.0,
    lay_there=-11.2,
    came_early=-4.4,
    on_a_heap=-4.5,
    where_cards_are_kept=-6.9,
    among_spare_horses=-1.9,
    loose_and_held=-3.3,
    is_idle=-2.8,
    is_barred=-3.5,
    off_her_place=-5.6,
    not_in_front=-16.0,
    behind_her_horse=-16.5,
    further_out=-5.5,
    taken_back=-3.6,
    nearer_another=-1.4,
    from_anothers_side=-4.0,
    faces_another=-1.0,
    apart_from_her_entry=-12.5,
    nearer_another_entry=-4.0,
    out_of_step=-0.8,
)
