"""Cells of a deck file that were meant to count, and would not. Notes, prices and the like are left in peace."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from companion.core.cards import Assist, Card, Deck, Event, EventType, Horse, SymbolCard, fold, is_english
from companion.decks.rows import COLUMNS, modifiers_in, whole_number
from companion.decks.spelling import is_typo
from companion.decks.spreadsheet import Sheet
from companion.decks.symbols import symbol_word

_OWNERS: dict[str, type[Card]] = {
    **dict.fromkeys((*EventType, "tb"), Horse),
    **dict.fromkeys(("home", "modifiers"), Event),
    "points": Assist,
}
_SCORING_NAME = re.compile(r"\b(home|host|advantage|bonus|penalt|favou?r(s|ed)?\b|mod(s\b|if))")
_MOST_POINTS = 9
"""A higher number in a column of the user's own is a year, a price or the card's place in a set."""


class Unscored(NamedTuple):
    row: int
    column: str
    fault: str


def unscored_cells(sheet: Sheet, cards: Mapping[int, Card], deck: Deck) -> Iterator[Unscored]:
    """The first of each column. `cards` are the sheet's sound ones, by row."""
    unused = [ours for ours in COLUMNS[deck.kind] if not any(cells.get(ours) for _, cells in sheet.named_rows())]
    for at, column in enumerate(sheet.header):
        filled = [(row, card, cell) for row, card in cards.items() for cell in sheet.rows[row][at : at + 1] if cell]
        if not filled:
            continue
        is_ours = column in COLUMNS[deck.kind]
        found = _on_the_wrong_kind(column, filled) if is_ours else _under_another_name(column, filled, unused, deck)
        if first := next(found, None):
            yield first


def _on_the_wrong_kind(column: str, filled: list[tuple[int, Card, str]]) -> Iterator[Unscored]:
    owner = _OWNERS.get(column, Card)
    for number, card, cell in filled:
        if not isinstance(card, owner) and (whole_number(cell) or modifiers_in(cell)):
            fault = f'"{cell[:40]}" would not be scored, since only {owner.__name__.lower()}s have this value.'
            yield Unscored(number, column, f"{fault} Move it to the right column, or delete it.")


def _under_another_name(
    column: str, filled: list[tuple[int, Card, str]], unused: list[str], deck: Deck
) -> Iterator[Unscored]:
    misspelt = next((ours for ours in unused if is_typo(column, ours)), None)
    horse_words = {word for horse in deck.all(Horse) for word in horse.words}
    favoured = {fold(modifier.word) for event in deck.all(Event) for modifier in event.modifiers}
    favoured_tags = favoured - {*EventType, *(fold(horse.name) for horse in deck.all(Horse))}
    is_scoring_name = bool(_SCORING_NAME.search(column))
    holds_small_numbers = all(abs(whole_number(cell) or 0) <= _MOST_POINTS for _, _, cell in filled)
    is_for_events = all(isinstance(card, Event) or not whole_number(cell) for _, card, cell in filled)

    def meant_for(card: Card, cell: str) -> str | None:
        match card:
            case Event() if whole_number(cell) and column in horse_words:
                return "modifiers"
            case Event() if whole_number(cell) and whole_number(cell) != card.home:
                could_be_home = is_for_events and holds_small_numbers and "home" in unused
                return "home" if is_scoring_name or could_be_home else None
            case Event():
                missed = set(modifiers_in(cell)) - set(card.modifiers)
                return (
                    "modifiers" if any(is_scoring_name or fold(item.word) in horse_words for item in missed) else None
                )
            case Horse() if {fold(item) for item in re.split("[;,]", cell)} & favoured_tags - card.words:
                return "tags"
            case Assist() if is_scoring_name and not card.points and whole_number(cell):
                return "points"
            case SymbolCard() if "symbol" in unused and is_english(symbol_word(cell)):
                return "symbol"
            case SymbolCard() if {"count", "message"} <= set(unused) and holds_small_numbers and whole_number(cell):
                return "count"
        return None

    for number, card, cell in filled:
        if meant := misspelt or meant_for(card, cell):
            fault = f'"{cell[:40]}" would not be used. Did you mean the column "{meant}"?'
            yield Unscored(number, column, f"{fault} Put it there, or delete this column if it does not count.")
