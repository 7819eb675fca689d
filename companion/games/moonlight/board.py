"""What Moonlight's Game shows of itself."""

from collections.abc import Sequence
from dataclasses import dataclass

from companion.core.board import Details, ShownSymbolCard, symbol_card
from companion.core.cards import Deck, SymbolCard
from companion.core.match import Match
from companion.core.speech import Phrases
from companion.games.moonlight.messages import FLIP_WON
from companion.games.moonlight.rules import Moonlight


@dataclass(frozen=True)
class ShownStack:
    """One player's cards in Moonlight's Game."""

    seat: int
    card: ShownSymbolCard | None
    face_down: int
    bonus_cards: int
    bonus_symbols: int


@dataclass(frozen=True)
class MoonlightDetails(Details):
    """The flip that is being made, or else the last one. Nothing here says whether its cards match."""

    names_winner = False
    number: int
    stacks: tuple[ShownStack, ...]
    tap: int | None
    """The seat that won this flip."""

    def openings(self, players: Sequence[str], deck: Deck, phrases: Phrases) -> list[str]:
        return phrases.coming(FLIP_WON, players)


def describe(match: Match[Moonlight], flipping: dict[int, SymbolCard]) -> MoonlightDetails:
    """`flipping` is the next flip so far, by seat."""
    last = None if flipping else match.state.last
    cards = dict(enumerate(last.cards)) if last else flipping
    stacks = tuple(
        ShownStack(
            seat,
            symbol_card(cards[seat]) if seat in cards else None,
            stack.face_down,
            len(stack.bonus.cards),
            stack.bonus.symbols,
        )
        for seat, stack in enumerate(match.state.stacks)
    )
    return MoonlightDetails(max(1, len(match.moves) + bool(flipping)), stacks, last.tap if last else None)
