"""A whole deck file to a deck, with every fault and warning at once."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from companion.decks.codes import CODE_FORM, code_of
from companion.decks.rows import COLUMNS, KINDS, Row, singular
from companion.decks.spreadsheet import Sheet, read_sheet
from companion.rules.cards import Assist, Card, Deck, DeckKind, Event, Horse, SymbolCard, counted, fold
from companion.rules.fields import did_you_mean
from companion.rules.game import joined

_BOXED = {Horse: 32, Assist: 12, Event: 15}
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
    faults = [
        f'the column "{each}" is there twice. Delete one.' for each in COLUMNS[kind] if sheet.header.count(each) > 1
    ]
    cards: dict[int, Card] = {}
    missing: dict[str, int] = {}
    first_rows: dict[tuple[str, str], int] = {}
    for number, cells in sheet.rows.items():
        named = dict(zip(sheet.header, cells, strict=False))
        row = Row(named, path.absolute().parent)
        card = row.card(kind)
        for column, value in (("id", fold(named.get("id", ""))), ("code", code_of(card) if card else "")):
            if value and (first := first_rows.setdefault((column, value), number)) != number:
                row.faults = row.faults or {column: f"row {first} has the same {column}. Give each card its own."}
        if card and card.image and not _is_file(card.image):
            row.faults["image"] = f'there is no picture "{named["image"]}". Put it beside the deck, or mend the name.'
        if any(cells[len(sheet.header) :]):
            faults.append(
                f"row {number}: it has more cells than the header. Put quotes around a cell that holds a list."
            )
        for column, fault in row.faults.items():
            if column in sheet.header:
                faults.append(f'row {number}, column "{column}": {fault}')
            else:
                missing.setdefault(column, number)
        if card and not row.faults:
            cards[number] = card
    unknown = [column for column in sheet.header if column not in COLUMNS[kind]]
    for column, number in missing.items():
        near = [f'Is "{other}" meant to be it?' for other in unknown if did_you_mean(other, [column])]
        faults.append(f'row {number} needs a column "{column}", and there is none. {near[0] if near else "Add it."}')
    if not sheet.rows:
        faults.append("there are no cards below the header. Add a row for each card.")
    deck = Deck(name, kind, tuple(cards.values()))
    absent = [column for column in COLUMNS[kind] if column not in sheet.header and column not in missing]
    warnings = [f'the column "{each}" is ignored. {hint}' for each in unknown if (hint := did_you_mean(each, absent))]
    warnings += _code_warnings(cards)
    warnings += _show_warnings(deck, cards, whole=not faults) if kind == "horse-show" else _symbol_warnings(deck)
    return Checked(deck, [f"{path}: {fault}" for fault in faults], [f"{path}: {warning}" for warning in warnings])


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False


def _kind_of(sheet: Sheet) -> DeckKind:
    columns = set(sheet.header)
    kinds = (dict(zip(sheet.header, row, strict=False)).get("kind", "") for row in sheet.rows.values())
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
