"""A deck as JSON, so that a game keeps the values that it was played with."""

import json
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Annotated

import msgspec

from companion import limits
from companion.core.cards import Card, Deck, DeckKind, fold
from companion.core.fields import Json, Malformed
from companion.decks.rows import Row, cells_of
from companion.decks.symbols import with_symbols_spelt_alike


class _Snapshot(msgspec.Struct):
    kind: DeckKind
    cards: Annotated[list[Json], msgspec.Meta(min_length=1, max_length=limits.DECK_ROWS)]
    name: str | None = None
    origin: str | None = None
    drawings: dict[str, str] = msgspec.field(default_factory=dict)


def snapshot(deck: Deck) -> Json:
    """Drawings are paths on this machine, so they stand beside `origin`, and a copy without it has none."""
    cards = [cells_of(replace(card, drawing=None)) for card in deck]
    drawings = {card.id: card.drawing.as_posix() for card in deck if card.drawing and deck.origin}
    whole = {"name": deck.name, "kind": deck.kind, "origin": deck.origin, "cards": cards}
    return whole | {"drawings": drawings} if drawings else whole


def deck_from(snapshot: Json) -> Deck:
    remedy = 'Remove "deck" from the record, and name a deck with --deck.'
    try:
        stored = msgspec.convert(snapshot, _Snapshot)
    except (msgspec.ValidationError, UnicodeError):
        cause = f"The deck inside the record is not a list of 1 to {limits.DECK_ROWS:,} cards."
        raise Malformed(cause, remedy) from None
    cards: dict[str, Card] = {}
    for number, cells in enumerate(stored.cards, 1):
        filled = (cells | {"drawing": stored.drawings.get(str(cells.get("id")))}).items()
        row = Row({column: " ".join(str(cell).split()) for column, cell in filled if cell is not None}, Path())
        card = row.card(stored.kind)
        if card is None or cards.setdefault(fold(card.id), card) is not card:
            column, fault = next(iter(row.faults.items()), ("id", "an earlier card has the same."))
            raise Malformed(f'Card {number} of the deck inside the record, "{column}": {fault}', remedy)
    name, origin = ("".join(filter(str.isprintable, text or "")) for text in (stored.name, stored.origin))
    return Deck(name, stored.kind, tuple(with_symbols_spelt_alike(cards.values())), origin)


@lru_cache(maxsize=8)
def deck_from_json(text: str) -> Deck:
    """Thousands of games share a few decks."""
    return deck_from(json.loads(text))
