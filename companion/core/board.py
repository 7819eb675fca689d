"""What a game shows of itself on the screens and the scoreboard. It holds no card that is in a hand."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

from companion.core.cards import Card, Deck, SymbolCard
from companion.core.speech import Phrases


@dataclass(frozen=True)
class ShownCard:
    """A card on the scoreboard. `Session.deck.get(id)` gives the rest of it."""

    id: str
    name: str


@dataclass(frozen=True)
class ShownSymbolCard(ShownCard):
    symbol: str
    count: int
    symbols: str
    """In words: "3 hearts"."""


@dataclass(frozen=True)
class Term:
    """One part of a sum, or one of an event's modifiers."""

    points: int
    label: str


@dataclass(frozen=True)
class Details:
    """One game's part of a snapshot, as frozen data that can be written as JSON."""

    names_winner: ClassVar[bool] = True
    """Whether the last move's announcement says who won the game. If not, the ceremony does."""

    def subtitle(self, players: Sequence[str]) -> str:
        return ""

    def speech_since(self, before: Self) -> str:
        """What is worth saying of a change that nobody announces."""
        return ""

    def openings(self, players: Sequence[str], deck: Deck, phrases: Phrases) -> list[str]:
        """The sentences with which news may begin next, so that a slow voice can have them ready."""
        return []


def shown_card(card: Card) -> ShownCard:
    return ShownCard(card.id, card.name)


def symbol_card(card: SymbolCard) -> ShownSymbolCard:
    return ShownSymbolCard(card.id, card.name, card.symbol, card.count, card.symbols)
