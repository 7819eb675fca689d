"""Shuffling and dealing."""

from collections.abc import Sequence
from random import Random

from companion.core.cards import AnyCard, Deck, SymbolCard

Dealt = Sequence[Sequence[SymbolCard]]
"""Each player's stack, from the bottom up."""


def deal(deck: Deck, players: int, cards_each: int, rng: Random) -> Dealt:
    """From as many copies of the deck as it takes."""
    copies = -(-players * cards_each // len(deck))
    cards = shuffled(deck.all(SymbolCard) * copies, rng)
    return [cards[seat * cards_each : (seat + 1) * cards_each] for seat in range(players)]


def shuffled(cards: Sequence[AnyCard], rng: Random) -> list[AnyCard]:
    return rng.sample(cards, len(cards))
