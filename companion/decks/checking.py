"""A whole deck file to a deck, with every fault and warning at once."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from companion.decks.codes import CODE_FORM, code_of
from companion.decks.rows import COLUMNS, KINDS, Row, singular
from companion.decks.spreadsheet import Sheet, read_sheet
from companion.rules.cards import Assist, Card, Deck, DeckKind, Event, Horse, SymbolCard, counted, fold
from companion.rules.fields import did_you_mean, nearest
from companion.rules.game import joined

_BOXED = {Horse: 32, Assist: 12, Event: 15}
_LISTS = ("modifiers", "tags", "message")
_OPTIONAL_POINTS = ("home", "modifiers", "tags")
"""Columns that change scores, though no row would miss them."""
_SUGGESTIONS = 20
"""Looking for the nearest name is slow in a huge deck."""


@dataclass(frozen=True)
class Checked:
    deck: Deck
    """The cards without faults."""
    faults: list[str]
    warnings: list[str]


def check_file(path: Path, name: str) -> Checked:
    sheet = read_sheet(path)
    kind = _kind_of(sheet)
    cards, row_faults = _read_cards(sheet, kind, path.absolute().parent)
    faults = [*_header_faults(sheet, kind, row_faults)]
    for number, cells in sheet.rows.items():
        if _spills(cells, sheet):
            faults.append(f"row {number}: it has more cells than the header. Put quotes around a list or a message.")
        faults += [
            f'row {number}, column "{column}": {fault}'
            for column, fault in row_faults[number].items()
            if column in sheet.header
        ]
    deck = Deck(name, kind, tuple(cards.values()))
    warnings = [f'the column "{other}" is ignored. Did you mean "{ours}"?' for ours, other in _misspelt(sheet, kind)]
    warnings += _code_warnings(cards)
    warnings += _show_warnings(deck, cards, whole=not faults) if kind == "horse-show" else _symbol_warnings(deck)
    return Checked(deck, [f"{path}: {fault}" for fault in faults], [f"{path}: {warning}" for warning in warnings])


def _read_cards(sheet: Sheet, kind: DeckKind, folder: Path) -> tuple[dict[int, Card], dict[int, dict[str, str]]]:
    """By row: the sound cards, and each column's fault."""
    cards, faults = {}, {}
    first_rows: dict[tuple[str, str], int] = {}
    for number, cells in sheet.named_rows():
        row = Row(cells, folder)
        card = row.card(kind)
        for column, value in (("id", fold(cells.get("id", ""))), ("code", code_of(card) if card else "")):
            if value and (first := first_rows.setdefault((column, value), number)) != number:
                row.faults.setdefault(column, f"row {first} has the same {column}. Give each card its own.")
                break
        if row.image and not _is_file(row.image):
            absent = f'there is no picture "{cells["image"]}". Put it beside the deck, or mend the name.'
            row.faults.setdefault("image", absent)
        faults[number] = row.faults
        if card and not row.faults:
            cards[number] = card
    return cards, faults


def _header_faults(sheet: Sheet, kind: DeckKind, row_faults: dict[int, dict[str, str]]) -> Iterator[str]:
    if not sheet.rows:
        yield "there are no cards below the header. Add a row for each card."
    misspelt, surely_misspelt = dict(_misspelt(sheet, kind)), dict(_misspelt(sheet, kind, 0.85))
    for column in COLUMNS[kind]:
        if sheet.header.count(column) > 1:
            yield f'the column "{column}" is there twice. Delete one.'
        elif column in sheet.header:
            continue
        elif number := next((number for number, faults in row_faults.items() if column in faults), None):
            remedy = f'Is "{misspelt[column]}" meant to be it?' if column in misspelt else "Add it."
            yield f'row {number} needs a column "{column}", and there is none. {remedy}'
        elif column in _OPTIONAL_POINTS and column in surely_misspelt:
            yield f'the column "{surely_misspelt[column]}" would not be scored. Did you mean "{column}"?'


def _misspelt(sheet: Sheet, kind: DeckKind, likeness: float = 0.7) -> Iterator[tuple[str, str]]:
    """Each absent column, with an unknown one that is spelt like it."""
    unknown = [column for column in sheet.header if column not in COLUMNS[kind]]
    for column in COLUMNS[kind]:
        if column not in sheet.header and (other := nearest(column, unknown, likeness)):
            yield column, other


def _spills(cells: list[str], sheet: Sheet) -> bool:
    """Whether a separator without quotes has split a cell, even if only empty cells were pushed off the end."""
    return any(cells[len(sheet.header) :]) or (
        len(cells) > sheet.width
        and any(cells[at] and cells[at + 1] for at, column in enumerate(sheet.header) if column in _LISTS)
    )


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except (OSError, ValueError):
        return False


def _kind_of(sheet: Sheet) -> DeckKind:
    columns = set(sheet.header)
    kinds = (cells.get("kind", "") for _, cells in sheet.named_rows())
    if columns & {"symbol", "count"} and not any(singular(fold(kind)) in KINDS for kind in kinds):
        return "symbols"
    return "horse-show" if columns & (set(COLUMNS["horse-show"]) - set(COLUMNS["symbols"])) else "symbols"


def _code_warnings(cards: dict[int, Card]) -> Iterator[str]:
    for number, card in cards.items():
        if card.code and not CODE_FORM.fullmatch(card.code):
            yield f'row {number}, column "code": `deck export` writes no such code, so the card needs a new print.'


def _show_warnings(deck: Deck, cards: dict[int, Card], *, whole: bool) -> Iterator[str]:
    for kind, boxed in _BOXED.items():
        if whole and (count := len(deck.all(kind))) != boxed:
            yield f"the deck has {counted(count, kind.__name__.lower())}; the boxed game has {boxed}."
    by_tb = defaultdict(list)
    for horse in deck.all(Horse):
        by_tb[horse.tb].append(f"{horse.name} ({horse.id})")
    for tb, names in by_tb.items():
        if len(names) > 1:
            yield f"{joined(names)} share TB {tb}, so the table has to settle a tie between them."
    words = {word for horse in deck.all(Horse) for word in horse.words}
    spellings = [*words, *(horse.name for horse in deck.all(Horse))]
    misfits = [
        (number, modifier.word)
        for number, card in cards.items()
        if isinstance(card, Event)
        for modifier in card.modifiers
        if fold(modifier.word) not in words
    ]
    for count, (number, word) in enumerate(misfits):
        hint = did_you_mean(word, spellings) if count < _SUGGESTIONS else ""
        yield f'row {number}, column "modifiers": "{word}" fits no horse. {hint}'.strip()


def _symbol_warnings(deck: Deck) -> Iterator[str]:
    uses = Counter(card.symbol for card in deck.all(SymbolCard) if card.symbol)
    common = [symbol for symbol, count in uses.items() if count > 1]
    for symbol in [symbol for symbol, count in uses.items() if count == 1][:_SUGGESTIONS]:
        if hint := did_you_mean(symbol, common):
            yield f'only one card has the symbol "{symbol}". {hint}'
