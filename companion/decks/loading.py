"""Finding, loading and saving decks."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from companion import files, paths
from companion.core.cards import SHOW_DECK, TABLE_CARDS, Deck, DeckKind, fold
from companion.core.fields import did_you_mean
from companion.decks.checking import Checked, check_file
from companion.decks.rows import COLUMNS, PICTURE_COLUMNS, Cells, cells_of
from companion.decks.spelling import Purpose
from companion.decks.spreadsheet import read_sheet
from companion.dragged import unquoted
from companion.errors import CompanionError

BUILT_IN = (SHOW_DECK, "symbols")
TABLE = Deck("table", "table", TABLE_CARDS)
DECK_FILE = "deck.csv"
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers")
_FAULTS_SHOWN = 8


def saved_decks() -> dict[str, Path]:
    return {path.parent.name: path for path in sorted(paths.saved_decks().glob(f"*/{DECK_FILE}"))}


def find_deck(deck: str | Path) -> tuple[str, Path] | None:
    """The name and file of a built-in deck, a saved deck, or a deck at a path."""
    known = saved_decks() | {name: paths.card_templates() / f"{name}.csv" for name in BUILT_IN}
    for name, path in known.items():
        if isinstance(deck, str) and fold(deck) == fold(name):
            return name, path
    path = Path(os.path.expanduser(unquoted(str(deck))))  # noqa: PTH111 - Path's own raises for a name like "~x"
    if os.path.isdir(path):  # noqa: PTH112 - Path's own raises for a name that is too long
        path /= DECK_FILE
    if not os.path.exists(path):  # noqa: PTH110
        return None
    return path.absolute().parent.name if path.name == DECK_FILE else path.stem, path


def check_deck(deck: str | Path, purpose: Purpose = "opening") -> Checked:
    found = find_deck(deck)
    if found is None:
        names = [*BUILT_IN, *saved_decks()]
        remedy = did_you_mean(str(deck), names) or f"Give a deck file's path, or one of: {', '.join(names)}."
        raise CompanionError(f"{deck}: there is no such deck or file.", remedy)
    name, path = found
    checked = check_file(path, name, purpose)
    origin = name if find_deck(name) == found and (name in BUILT_IN or name in saved_decks()) else str(path.absolute())
    return replace(checked, deck=replace(checked.deck, origin=origin))


def load_deck(deck: str | Path, purpose: Purpose = "opening") -> Deck:
    """A built-in deck, a saved deck or a deck file; one with any fault is refused."""
    return sound_deck(check_deck(deck, purpose))


def sound_deck(checked: Checked) -> Deck:
    if checked.faults:
        more = len(checked.faults) > _FAULTS_SHOWN
        remedy = "`companion deck check` lists all the faults." if more else ""
        raise CompanionError("\n".join(checked.faults[:_FAULTS_SHOWN]), remedy)
    return checked.deck


def other_cells(path: Path, kind: DeckKind) -> dict[str, Cells]:
    """By id, the cells of a deck file that the companion does not read."""
    return {
        cells.get("id", ""): {column: cell for column, cell in cells.items() if column and column not in COLUMNS[kind]}
        for _, cells in read_sheet(path).named_rows()
    }


def save_deck(deck: Deck, path: Path, others: Mapping[str, Cells] | None = None) -> None:
    """`others` has, by id, cells of further columns to keep. A deck saved over its own file keeps that file's."""
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        raise CompanionError(f"{path}: decks are written as CSV.", "Give a name that ends in .csv.")
    # Only a later export of the same deck replaces an export without a copy, and only teaching a taught deck.
    made_from = deck.origin if others is None else "teaching"
    if (
        others is None
        and deck.origin
        and (own := find_deck(deck.origin))
        and os.path.realpath(own[1]) == os.path.realpath(path)
    ):
        others = other_cells(path, deck.kind)
    rows = [{**(others or {}).get(card.id, {}), **cells_of(card, path.absolute().parent)} for card in deck]
    unused = [column for column in PICTURE_COLUMNS if not any(column in row for row in rows)]
    columns = [column for column in COLUMNS[deck.kind] if column not in unused]
    columns = list(dict.fromkeys([*columns, *(column for row in rows for column in row)]))
    files.write_csv(path, [columns, *([row.get(column, "") for column in columns] for row in rows)], made_from)
