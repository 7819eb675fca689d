"""A deck as JSON, so that a game keeps the values that it was played with."""

import json
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from companion import limits
from companion.core.cards import Card, Deck, fold
from companion.core.fields import Json, Malformed
from companion.decks.rows import COLUMNS, Row, cells_of
from companion.decks.symbols import with_symbols_spelt_alike


def snapshot(deck: Deck) -> Json:
    """Drawings are paths on this machine, so they stand beside `origin`, and a copy without it has none."""
    cards = [cells_of(replace(card, drawing=None)) for card in deck]
    drawings = {card.id: card.drawing.as_posix() for card in deck if card.drawing and deck.origin}
    whole = {"name": deck.name, "kind": deck.kind, "origin": deck.origin, "cards": cards}
    return whole | {"drawings": drawings} if drawings else whole


def deck_from(snapshot: Json) -> Deck:
    kind, rows = snapshot.get("kind"), snapshot.get("cards")
    remedy = 'Remove "deck" from the record, and name a deck with --deck.'
    if not (isinstance(kind, str) and kind in COLUMNS and isinstance(rows, list) and 0 < len(rows) <= limits.DECK_ROWS):
        raise Malformed(f"The deck inside the record is not a list of 1 to {limits.DECK_ROWS:,} cards.", remedy)
    cards: dict[str, Card] = {}
    drawings = found if isinstance(found := snapshot.get("drawings"), dict) else {}
    for number, cells in enumerate(rows, 1):
        filled = (cells | {"drawing": drawings.get(str(cells.get("id")))}).items() if isinstance(cells, dict) else ()
        row = Row({column: " ".join(str(cell).split()) for column, cell in filled if cell is not None}, Path())
        card = row.card(kind)
        if card is None or cards.setdefault(fold(card.id), card) is not card:
            column, fault = next(iter(row.faults.items()), ("id", "an earlier card has the same."))
            raise Malformed(f'Card {number} of the deck inside the record, "{column}": {fault}', remedy)
    name, origin = ("".join(filter(str.isprintable, str(snapshot.get(key, "")))) for key in ("name", "origin"))
    return Deck(name, kind, tuple(with_symbols_spelt_alike(cards.values())), origin)


@lru_cache(maxsize=8)
def deck_from_json(text: str) -> Deck:
    """Thousands of games share a few decks."""
    return deck_from(json.loads(text))
