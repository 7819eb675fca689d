"""A deck as JSON, so that a game keeps the values that it was played with."""

from pathlib import Path

from companion.decks.rows import COLUMNS, Row, cells_of
from companion.rules.cards import Deck
from companion.rules.fields import Json, Malformed


def snapshot(deck: Deck) -> Json:
    return {"name": deck.name, "kind": deck.kind, "origin": deck.origin, "cards": [cells_of(card) for card in deck]}


def deck_from(snapshot: Json) -> Deck:
    kind, rows = snapshot.get("kind"), snapshot.get("cards")
    remedy = 'Remove "deck" from the record, and name a deck with --deck.'
    if not (isinstance(kind, str) and kind in COLUMNS and isinstance(rows, list)):
        raise Malformed("The deck inside the record is not a list of cards.", remedy)
    cards = []
    for number, cells in enumerate(rows, 1):
        row = Row({column: str(cell) for column, cell in cells.items()} if isinstance(cells, dict) else {}, Path())
        if (card := row.card(kind)) is None:
            column, fault = next(iter(row.faults.items()))
            raise Malformed(f'Card {number} of the deck inside the record, "{column}": {fault}', remedy)
        cards.append(card)
    name, origin = ("".join(filter(str.isprintable, str(snapshot.get(key, "")))) for key in ("name", "origin"))
    return Deck(name, kind, tuple(cards), origin)
