"""What makes a new horse a fair match for those of a deck."""

from statistics import fmean
from typing import NamedTuple

from companion.core.cards import SHOW_DECK, Deck, Horse
from companion.decks.loading import load_deck


class Allowance(NamedTuple):
    points: int
    """To share among its four values. It is the deck's mean, rounded down to make up for the TB."""
    least: int
    most: int
    tb: int
    """The next that is free, and so the highest."""

    @classmethod
    def of(cls, deck: Deck) -> "Allowance":
        """Drawn horses are left out of the mean, so that each child gets the same."""
        horses = [horse for horse in deck.all(Horse) if not horse.drawing] or load_deck(SHOW_DECK).all(Horse)
        values = [value for horse in horses for value in horse.values]
        points = int(fmean(sum(horse.values) for horse in horses))
        return cls(points, min(values), max(values), 1 + max((horse.tb for horse in deck.all(Horse)), default=0))
