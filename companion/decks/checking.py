"""A whole deck file to a deck, with every fault and warning at once."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from companion import files
from companion.decks.codes import CODE_FORM, PADDED_ID, code_of
from companion.decks.rows import COLUMNS, KINDS, Row
from companion.decks.spreadsheet import DeckFile, Sheet, read_deck_file
from companion.decks.symbols import singular, with_symbols_spelt_alike
from companion.rules.cards import Assist, Card, Deck, DeckKind, Event, Horse, SymbolCard, counted, fold
from companion.rules.fields import did_you_mean, nearest
from companion.rules.game import joined

_BOXED_COUNTS = {Horse: 32, Assist: 12, Event: 15}
_COLUMNS_WITH_COMMAS = ("modifiers", "tags", "message")
_OPTIONAL_POINTS = ("home", "modifiers", "tags")
"""Columns that change scores but may be absent, so that a misspelt one would otherwise go unnoticed."""
_LIKENESS = 0.7
"""The share of letters in common at which an unknown column is pointed out as a possible misspelling."""
_SURE_LIKENESS = 0.85
"""The share at which it is a fault: "modifers" reaches it, and "tails" for "tags" does not."""
_SUGGESTIONS = 20
"""How many warnings offer the nearest name. Looking for it is slow in a huge deck."""
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_NUMBER_OR_DATE = re.compile(rf"(?i)0\d+|\d{{12,}}|\d+e-?\d+|\d\d?-\d\d?(-\d+)?|{_MONTH}-?\d+|\d\d?-?{_MONTH}")
"""Ids that a spreadsheet saves as something else: 001 as 1, 1E2 as 100, and 3-4 or MAR1 as a date."""
_LOST_LETTERS = re.compile(r"^[? ]{2,}$|\?\w|Ã[\xa1-\xbf]|â€")
"""Plain CSV has "?" for a letter outside its code page, and UTF-8 that was opened as plain CSV has "ZoÃ«" for "Zoë"."""


@dataclass(frozen=True)
class Checked:
    """A deck file's cards, with all that is wrong with it."""

    deck: Deck
    """The cards without faults."""
    faults: list[str]
    warnings: list[str]
    doubts: list[str] = field(default_factory=list)
    """Those of the warnings that mean that the deck may not be what its author sees in the spreadsheet."""


def check_file(path: Path, name: str) -> Checked:
    file = read_deck_file(path)
    sheets, left_out = _sheets_of_one_deck(file)
    kind = _kind_of(sheets[0])
    cards: dict[str, Card] = {}  # by their place: "row 2"
    first_places: dict[tuple[str, str], str] = {}
    faults: list[str] = []
    warnings: list[str] = []
    for sheet in sheets:
        tab = f'tab "{sheet.tab}", ' if len(sheets) > 1 else ""
        row_faults = {}
        for number, cells in sheet.named_rows():
            place = f"{tab}row {number}"
            card, row_faults[number] = _read_card(cells, kind, path.absolute().parent, place, first_places)
            if card:
                cards[place] = card
        faults += [tab + fault for fault in (*_header_faults(sheet, kind, row_faults), *_row_faults(sheet, row_faults))]
        warnings += [
            f'{tab}the column "{other}" is ignored. Did you mean "{ours}"?' for ours, other in _misspelt(sheet, kind)
        ]
    deck = Deck(name, kind, tuple(with_symbols_spelt_alike(cards.values())))
    doubts = [f'the tab "{tab}" is left out, because {why}.' for tab, why in left_out.items()]
    doubts += [*_encoding_doubts(file), *_lost_letter_doubts(cards), *_id_doubts(deck)]
    if file.encoding != files.UTF8 and not files.is_guessed(file.encoding):
        warnings.append(f"its encoding is {file.encoding}, not UTF-8. It is read rightly all the same.")
    warnings += _code_warnings(cards)
    warnings += _show_warnings(deck, cards, whole=not faults) if kind == "horse-show" else _symbol_warnings(deck)
    return Checked(deck, *([f"{path}: {line}" for line in lines] for lines in (faults, doubts + warnings, doubts)))


def _sheets_of_one_deck(file: DeckFile) -> tuple[list[Sheet], dict[str, str]]:
    """The tabs whose cards belong with the first tab's, and why each other tab is left out."""
    filled = [sheet for sheet in file.sheets if sheet.rows] or file.sheets[:1]
    first = next(filter(_has_card_columns, filled), filled[0])
    sheets, left_out, ids = [], dict(file.tabs_left_out), set[str]()
    for sheet in filled:
        own_ids = {fold(cells.get("id", "")) for _, cells in sheet.named_rows()} - {""}
        if (_kind_of(sheet), _has_card_columns(sheet)) != (_kind_of(first), _has_card_columns(first)):
            left_out[sheet.tab] = f'it does not hold the same kind of cards as "{first.tab}"'
        elif own_ids & ids:
            left_out[sheet.tab] = f'it repeats the id "{min(own_ids & ids)[:40]}" of an earlier tab'
        else:
            sheets.append(sheet)
            ids |= own_ids
    return sheets, left_out


def _has_card_columns(sheet: Sheet) -> bool:
    """A list of players may have ids and names too."""
    return bool(set(sheet.header) & set(COLUMNS[_kind_of(sheet)]) - {"id", "name"})


def _read_card(
    cells: dict[str, str], kind: DeckKind, folder: Path, place: str, first_places: dict[tuple[str, str], str]
) -> tuple[Card | None, dict[str, str]]:
    """A sound card, or each column's fault. `first_places` gathers where each id and code was first seen."""
    row = Row(cells, folder)
    card = row.card(kind)
    for column, value in (("id", fold(cells.get("id", ""))), ("code", code_of(card) if card else "")):
        if value and (first := first_places.setdefault((column, value), place)) != place:
            row.faults.setdefault(column, f"{first} has the same {column}. Give each card its own.")
            break
    if row.image and not _is_file(row.image):
        absent = f'there is no picture "{cells["image"]}". Put it beside the deck, or mend the name.'
        row.faults.setdefault("image", absent)
    return None if row.faults else card, row.faults


def _row_faults(sheet: Sheet, row_faults: dict[int, dict[str, str]]) -> Iterator[str]:
    for number, cells in sheet.rows.items():
        if _has_a_split_cell(cells, sheet):
            yield f"row {number}: it has more cells than the header. Put quotes around a list or a message."
        for column, fault in row_faults[number].items():
            if column in sheet.header:
                yield f'row {number}, column "{column}": {fault}'


def _header_faults(sheet: Sheet, kind: DeckKind, row_faults: dict[int, dict[str, str]]) -> Iterator[str]:
    if not sheet.rows:
        yield "there are no cards below the header. Add a row for each card."
    misspelt, surely_misspelt = dict(_misspelt(sheet, kind)), dict(_misspelt(sheet, kind, _SURE_LIKENESS))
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


def _misspelt(sheet: Sheet, kind: DeckKind, likeness: float = _LIKENESS) -> Iterator[tuple[str, str]]:
    """Each absent column, with an unknown one that is spelt like it."""
    unknown = [column for column in sheet.header if column not in COLUMNS[kind]]
    for column in COLUMNS[kind]:
        if column not in sheet.header and (other := nearest(column, unknown, likeness)):
            yield column, other


def _has_a_split_cell(cells: list[str], sheet: Sheet) -> bool:
    """Whether a separator without quotes has split a cell, even if only empty cells were pushed off the end."""
    return any(cells[len(sheet.header) :]) or (
        len(cells) > sheet.width
        and any(cells[at] and cells[at + 1] for at, column in enumerate(sheet.header) if column in _COLUMNS_WITH_COMMAS)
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


def _encoding_doubts(file: DeckFile) -> Iterator[str]:
    if not files.is_guessed(file.encoding):
        return
    cells = (cell for row in (file.sheets[0].header, *file.sheets[0].rows.values()) for cell in row)
    example = next((cell for cell in cells if not cell.isascii() and cell.isprintable()), "")
    yield (
        f"its encoding is not UTF-8, and it is read as {file.encoding}"
        + (f', which gives "{example[:40]}"' if example else "")
        + f". If any letters are wrong, it is in another code page. {files.SAVE_AS_UTF8}"
    )


def _lost_letter_doubts(cards: dict[str, Card]) -> Iterator[str]:
    for place, card in cards.items():
        if _LOST_LETTERS.search(card.name):
            yield (
                f'{place}: "{card.name[:40]}" seems to have lost letters by being saved or opened in the wrong '
                f"encoding. Type such names again. {files.SAVE_AS_UTF8}"
            )
            return


def _id_doubts(deck: Deck) -> Iterator[str]:
    ids = [card.id for card in deck if not (card.code or card.image or PADDED_ID.fullmatch(card.id))]
    if at_risk := next(filter(_NUMBER_OR_DATE.fullmatch, ids), None):
        yield (
            f'a spreadsheet may take an id such as "{at_risk}" for a number or a date, and change it or drop zeros. '
            "Printed cards would then no longer be read. "
            "Edit the file that `companion deck export` writes, whose codes stay the same whatever the ids become."
        )


def _code_warnings(cards: dict[str, Card]) -> Iterator[str]:
    for place, card in cards.items():
        if card.code and not CODE_FORM.fullmatch(card.code):
            yield f'{place}, column "code": `deck export` writes no such code, so the card needs a new print.'


def _show_warnings(deck: Deck, cards: dict[str, Card], *, whole: bool) -> Iterator[str]:
    for kind, boxed in _BOXED_COUNTS.items():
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
        (place, modifier.word)
        for place, card in cards.items()
        if isinstance(card, Event)
        for modifier in card.modifiers
        if fold(modifier.word) not in words
    ]
    for count, (place, word) in enumerate(misfits):
        hint = did_you_mean(word, spellings) if count < _SUGGESTIONS else ""
        yield f'{place}, column "modifiers": "{word}" fits no horse. {hint}'.strip()


def _symbol_warnings(deck: Deck) -> Iterator[str]:
    uses = Counter(card.symbol for card in deck.all(SymbolCard) if card.symbol)
    common = [symbol for symbol, count in uses.items() if count > 1]
    for symbol in [symbol for symbol, count in uses.items() if count == 1][:_SUGGESTIONS]:
        if hint := did_you_mean(symbol, common):
            yield f'only one card has the symbol "{symbol}". {hint}'
