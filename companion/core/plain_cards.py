"""Cards that are known only by their symbols, as an untaught Bella Sara card is, or one typed as "3 hearts"."""

from collections.abc import Iterator
from dataclasses import replace

from companion.core.cards import Card, Deck, SymbolCard, counted_symbols

SYMBOLS = "heart", "moon", "flower", "horseshoe"
MOST_SYMBOLS = 4
NARROWEST_READ, WIDTH_ADVISED = 140, 260
"""Pixels across a card: below which its symbols are never read, and below which it helps to come closer."""
CLOSE_UP_SIZE = 1.12
"""Times the size of a card, the picture that a count keeps of it."""
HELD_UP = "held-up-"
"""How the id begins of a card whose name and message were read off it during a game."""


def plain_card(symbol: str, count: int, key: object = None) -> SymbolCard:
    """Records and traces hold its id, which must therefore never change. `key` stands for the symbol there."""
    return SymbolCard(f"plain-{count}-{key or symbol}", counted_symbols(count, symbol), symbol, count)


NO_SYMBOLS = SymbolCard("plain-0", "no symbols", "", 0)


def is_plain(card: Card) -> bool:
    return isinstance(card, SymbolCard) and card.id.startswith("plain-") and card.name == card.symbols


def with_plain_cards(deck: Deck) -> Deck:
    """For every number of Bella Sara's symbols, and of the deck's own."""
    own = without_plain_cards(deck).all(SymbolCard)

    def plain_cards() -> Iterator[SymbolCard]:
        yield from (plain_card(symbol, count + 1) for symbol in SYMBOLS for count in range(MOST_SYMBOLS))
        others = sorted({(card.symbol, card.count) for card in own if card.symbol})
        for number, (symbol, count) in enumerate(others, 1):
            yield plain_card(symbol, count, None if symbol in SYMBOLS else number)
        yield NO_SYMBOLS

    new = {card.id: card for card in plain_cards() if not deck.get(card.id)}
    return replace(deck, cards=(*deck.cards, *new.values()))


def without_plain_cards(deck: Deck) -> Deck:
    return replace(deck, cards=tuple(card for card in deck if not is_plain(card)))
