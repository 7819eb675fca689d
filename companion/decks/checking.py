"""A whole deck file to a deck, with every fault and warning at once."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from companion.core.cards import (
    SHOW_DECK,
    Assist,
    Card,
    Deck,
    DeckKind,
    Event,
    EventType,
    Horse,
    counted,
    fold,
    is_english,
)
from companion.core.fields import nearest
from companion.core.game import joined
from companion.decks.codes import CODE_FORM, code_of
from companion.decks.ids import why_unprintable
from companion.decks.rows import COLUMNS, KINDS, Row, whole_number
from companion.decks.spelling import BOXED_HORSES, Purpose, Slip, slips_in
from companion.decks.spreadsheet import Sheet, read_sheets
from companion.decks.symbols import singular, symbol_word, with_symbols_spelt_alike
from companion.decks.unscored import unscored_cells

_BOXED_COUNTS = {Horse: BOXED_HORSES, Assist: 12, Event: 15}
_COLUMNS_WITH_COMMAS = ("modifiers", "tags", "message")


@dataclass(frozen=True)
class Checked:
    """A deck file's cards, with all that is wrong with it."""

    deck: Deck
    """The cards whose rows can be read."""
    faults: list[str]
    """Whatever would make a score differ from what the deck's author means."""
    warnings: list[str]
    places: Mapping[str, str]
    """By id, where each card stands: "ours.csv: row 2"."""

    def refuse(self, card: Card, column: str, fault: str) -> None:
        self.faults.append(f'{self.places[card.id]}, column "{column}": {fault}')


def check_file(path: Path, name: str, purpose: Purpose = "opening") -> Checked:
    tabs = read_sheets(path)
    sheets = _sheets_of_one_deck(tabs)
    kind = _kind_of(sheets[0])
    prefixes = {sheet.tab: f'tab "{sheet.tab}", ' if len(tabs) > 1 else "" for sheet in tabs}
    cards: dict[str, dict[int, Card]] = {sheet.tab: {} for sheet in sheets}  # by tab and row
    first_places: dict[tuple[str, str], str] = {}
    faults: list[str] = []
    for sheet in sheets:
        row_faults = {}
        for number, cells in sheet.named_rows():
            place = f"{prefixes[sheet.tab]}row {number}"
            card, row_faults[number] = _read_card(cells, kind, path.absolute().parent, place, first_places)
            if card:
                cards[sheet.tab][number] = card
        found = (*_header_faults(sheet, kind, row_faults), *_row_faults(sheet, row_faults))
        faults += [prefixes[sheet.tab] + fault for fault in found]
    places = {card.id: f"{prefixes[tab]}row {number}" for tab in cards for number, card in cards[tab].items()}
    deck = Deck(name, kind, tuple(with_symbols_spelt_alike(card for rows in cards.values() for card in rows.values())))
    for sheet in tabs:
        faults += [prefixes[sheet.tab] + fault for fault in _cards_left_out(sheet, sheets, deck)]
        for row, column, fault in unscored_cells(sheet, cards.get(sheet.tab, {}), deck):
            faults.append(f'{prefixes[sheet.tab]}row {row}, column "{column}": {fault}')
    warnings = [*_code_warnings(deck, places)]
    slips = list(slips_in(deck.cards, purpose))
    for slip in slips:
        (warnings if slip.may_be_meant else faults).append(f'{places[slip.card.id]}, column "{slip.column}": {slip}')
    if kind == SHOW_DECK:
        warnings += _show_warnings(deck, whole=not faults)
        warnings += _idle_favours(deck, places, slips)
    faults, warnings = ([f"{path}: {line}" for line in lines] for lines in (faults, warnings))
    return Checked(deck, faults, warnings, {card_id: f"{path}: {place}" for card_id, place in places.items()})


def _sheets_of_one_deck(tabs: list[Sheet]) -> list[Sheet]:
    """The first tab of cards, and the others in view that have the same kind."""
    tables = [sheet for sheet in tabs if sheet.rows] or [sheet for sheet in tabs if sheet.header][:1]
    first = next(filter(_has_card_columns, tables), tables[0])
    return [
        sheet
        for sheet in tables
        if (_kind_of(sheet), _has_card_columns(sheet)) == (_kind_of(first), _has_card_columns(first))
        and (sheet is first or not sheet.is_hidden)
    ]


def _has_card_columns(sheet: Sheet) -> bool:
    """A list of players may have ids and names too."""
    return bool(set(sheet.header) & set(COLUMNS[_kind_of(sheet)]) - {"id", "name"})


def _cards_left_out(sheet: Sheet, read: list[Sheet], deck: Deck) -> Iterator[str]:
    """The first row of a tab that is a card, and was not read. A title, notes or an old copy of the deck are none."""
    names = {fold(card.name) for card in deck}
    unread = sheet.above if sheet in read else sheet.above | sheet.rows
    for number, row in unread.items():
        is_below_card_columns = number in sheet.rows and _has_card_columns(sheet)
        is_card = is_below_card_columns or _reads_as_card(row, sheet.header or read[0].header, deck.kind)
        if not is_card or (sheet.is_hidden and names & set(map(fold, row))):
            continue
        if number in sheet.above:
            why = 'no row above it has the column names "id" and "name". Put them above the cards'
        elif sheet.is_hidden:
            why = "its tab is hidden. Show the tab, or delete it"
        else:
            why = f'its tab has not the columns of "{read[0].tab}". Rename them, or give the tab a file of its own'
        yield f"row {number}: this card would be left out, because {why}."
        return
    for column in zip_longest(*([] if sheet.header else unread.values()), fillvalue=""):
        if {"id", "name"} <= set(map(fold, column)):
            yield f"row {min(unread)}: these cards would be left out, because they run across. Give each a row."
            return


def _reads_as_card(row: list[str], header: list[str], kind: DeckKind) -> bool:
    """By the deck's columns, or else by having a name and a number beside one of the words that cards bear."""
    cells = [cell for cell in row if cell]
    has_number = any(whole_number(cell) is not None for cell in cells)
    words = (symbol_word(cell) for cell in cells)
    has_word = any(singular(word) in (*KINDS, *EventType) or is_english(word) for word in words)
    is_sound = Row(dict(zip(header, row, strict=False)), Path()).card(kind) is not None
    return len(cells) >= 3 and ((has_number and has_word) or (is_sound and (has_number or kind == SHOW_DECK)))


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
    for column, picture in row.pictures.items():
        if not _is_file(picture):
            absent = f'there is no picture "{cells[column]}". Put it beside the deck, or mend the name.'
            row.faults.setdefault(column, absent)
    if len(row.pictures) > 1:
        row.faults.setdefault("drawing", 'a card with an "image" is a bought one, and has no drawing. Empty one cell.')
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
    unknown = [column for column in sheet.header if column not in COLUMNS[kind]]
    for column in COLUMNS[kind]:
        if sheet.header.count(column) > 1:
            yield f'the column "{column}" is there twice. Delete one.'
        elif column in sheet.header:
            continue
        elif number := next((number for number, faults in row_faults.items() if column in faults), None):
            remedy = f'Is "{other}" meant to be it?' if (other := nearest(column, unknown)) else "Add it."
            yield f'row {number} needs a column "{column}", and there is none. {remedy}'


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
    return SHOW_DECK if columns & (set(COLUMNS[SHOW_DECK]) - set(COLUMNS["symbols"])) else "symbols"


def _code_warnings(deck: Deck, places: Mapping[str, str]) -> Iterator[str]:
    for card in deck:
        if card.code and not CODE_FORM.fullmatch(card.code):
            yield f'{places[card.id]}, column "code": `deck export` writes no such code, so the card needs a new print.'
    if at_risk := next(filter(why_unprintable, deck), None):
        yield f'{places[at_risk.id]}, column "id": {why_unprintable(at_risk)}'


def _show_warnings(deck: Deck, *, whole: bool) -> Iterator[str]:
    for kind, boxed in _BOXED_COUNTS.items():
        if whole and (count := len(deck.all(kind))) != boxed:
            yield f"the deck has {counted(count, kind.__name__.lower())}; the boxed game has {boxed}."
    by_tb = defaultdict(list)
    for horse in deck.all(Horse):
        by_tb[horse.tb].append(f"{horse.name} ({horse.id})")
    for tb, names in by_tb.items():
        if len(names) > 1:
            yield f"{joined(names)} share TB {tb}, so the table has to settle a tie between them."


def _idle_favours(deck: Deck, places: Mapping[str, str], slips: list[Slip]) -> Iterator[str]:
    said = " ".join(slip.cause for slip in slips)
    words = {word for horse in deck.all(Horse) for word in horse.words}
    for event in deck.all(Event):
        for modifier in event.modifiers:
            if fold(modifier.word) not in words and (cause := f'"{modifier.word}" fits no horse.') not in said:
                yield f'{places[event.id]}, column "modifiers": {cause}'
