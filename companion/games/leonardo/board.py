"""What Leonardo's Game shows of itself."""

from collections.abc import Sequence
from dataclasses import dataclass

from companion.core.board import Details, ShownSymbolCard
from companion.core.cards import Deck, SymbolCard
from companion.core.game import ending
from companion.core.speech import Phrases

_MOST_FACES = 40
"""How many kinds of card are worth having ready for the voice."""


@dataclass(frozen=True)
class LeonardoDetails(Details):
    to_match: ShownSymbolCard | None
    on_turn: int | None
    """None once the game is over."""
    hands: tuple[int, ...]
    stacks: tuple[int, ...]

    def openings(self, players: Sequence[str], deck: Deck, phrases: Phrases) -> list[str]:
        faces = sorted({f"{card.symbols}." for card in deck.all(SymbolCard)})[:_MOST_FACES]
        return [*faces, *(f"{name} draws." for name in players), *(ending([name]) for name in players)]
