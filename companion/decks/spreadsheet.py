"""A deck file, however it was saved, to tables of tidy text."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, dropwhile, islice
from pathlib import Path

from companion import files, limits
from companion.decks import workbooks
from companion.errors import CompanionError
from companion.rules.cards import fold

_TITLE_ROWS = 50
"""How many rows may stand above the header."""
_END = "\x1a"
"""The mark with which old programs end a text file."""
_NEAR_NAMES = {"symbols": "symbol", "modifier": "modifiers", "tag": "tags", "point": "points", "messages": "message"}


@dataclass(frozen=True)
class Sheet:
    """One table of cards: a CSV file, or a tab of a workbook."""

    header: list[str]
    rows: dict[int, list[str]]
    """Those that are not empty, by the number that a spreadsheet shows."""
    tab: str = ""

    @cached_property
    def width(self) -> int:
        """How many cells an ordinary row has."""
        usual = Counter(map(len, self.rows.values())).most_common(1)
        return max([len(self.header), *(width for width, _ in usual)])

    def named_rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        return ((number, dict(zip(self.header, row, strict=False))) for number, row in self.rows.items())


@dataclass(frozen=True)
class DeckFile:
    """What a deck file holds."""

    sheets: list[Sheet]
    tabs_left_out: dict[str, str] = field(default_factory=dict)
    """Why, by the name of each tab that holds something."""
    encoding: str = files.UTF8


def read_deck_file(path: Path) -> DeckFile:
    data = files.read_bytes(path, limits.DECK_BYTES)
    found = _read_workbook(path, data) if workbooks.is_workbook(data) else _read_text(path, data)
    if not found.sheets:
        raise CompanionError(
            f'{path}: no row has the column names "id" and "name".',
            "Put them above the cards; `companion deck export horse-show -o deck.csv` writes an example.",
        )
    return found


def read_sheet(path: Path) -> Sheet:
    """The table of a CSV file, or the first in a workbook."""
    return read_deck_file(path).sheets[0]


def _tidy(cell: object) -> str:
    if cell is None or cell == "":
        return ""
    text = str(cell)
    if isinstance(cell, float) and cell.is_integer():
        text = str(int(cell))
    text = re.sub("[\u200b\ufeff]", "", text)
    text = re.sub(r'^="(\d+)"$', r"\1", text)  # It is how programs keep the zeros of 007 from Excel.
    return files.unguarded(unicodedata.normalize("NFC", " ".join(text.split())))


def _header(cells: Sequence[object]) -> list[str]:
    """The columns' names, or nothing if this is another row."""
    names = [fold(unicodedata.normalize("NFKC", _tidy(cell))) for cell in cells[: limits.DECK_COLUMNS]]
    if not {"id", "name"} <= set(names):
        return []
    return [name if (meant := _NEAR_NAMES.get(name, name)) in names else meant for name in names]


def _below_header(
    path: Path, numbered: Iterator[tuple[int, Sequence[object]]], room: int, tab: str = ""
) -> Sheet | None:
    """`room` is how many more cards the deck may have."""
    header = next(filter(None, (_header(cells) for _, cells in islice(numbered, _TITLE_ROWS))), None)
    if not header:
        return None
    rows, name = {}, header.index("name")
    for number, cells in numbered:
        if not any(cells) or not any(row := [_tidy(cell) for cell in cells[: limits.DECK_COLUMNS]]):
            continue
        if fold("".join(row[name : name + 1])) != "name" or _header(row) != header:
            rows[number] = row
        if len(rows) > room:
            raise CompanionError(f"{path} has over {limits.DECK_ROWS:,} cards.", "Split it into smaller decks.")
    return Sheet(header, rows, tab)


def _read_text(path: Path, data: bytes) -> DeckFile:
    decoded = files.decode(path, data)
    text = decoded.content.removesuffix(_END)
    if text.lstrip()[:20].lower().startswith(("<?xml", "<html", "<!doctype", "<table", "{\\rtf", "%pdf")):
        raise CompanionError(f"{path} is a document or a web page, not a table of cards.", workbooks.SAVE_AGAIN)
    # The separator is the one that gives a header. csv.Sniffer gives up on empty rows, and on rows of unequal length.
    for separator in ",;\t|":
        if sheet := _below_header(path, enumerate(_text_rows(path, text, separator), 1), limits.DECK_ROWS):
            *widths, last = [len(sheet.header), *map(len, sheet.rows.values())]
            if len(widths) > 2 and min(widths) == max(widths) > last and text.rstrip(" ")[-1] not in "\r\n":
                raise CompanionError(
                    f"{path}, row {max(sheet.rows)}: the file ends in mid-row.",
                    "If it was cut off, copy it again; if not, end that row with Enter.",
                )
            return DeckFile([sheet], encoding=decoded.encoding)
    return DeckFile([])


def _text_rows(path: Path, text: str, separator: str) -> Iterator[list[str]]:
    # A last row of our own shows whether a quotation mark has swallowed the rest of the file.
    rows = csv.reader(io.StringIO(f"{text}\n{_END}", newline=""), delimiter=separator, skipinitialspace=True)
    header: list[str] = []
    done = 0
    with suppress(csv.Error):
        for row in rows:
            if row == [_END]:
                return
            if not "".join(row).strip():
                row = []
            elif header and (row[-1].endswith(_END) or _holds_a_row(row, separator, len(header))):
                break
            header, done = header or _header(row), done + 1
            yield row
    # Without a header, this was only the wrong separator.
    if header:
        raise CompanionError(
            f"{path}, row {done + 1}: a quotation mark is never closed, or a cell is far too long.",
            "Mend that row; if the file was cut off, copy it again.",
        )


def _holds_a_row(row: list[str], separator: str, width: int) -> bool:
    """Whether a cell runs on from an unclosed quotation mark to a later row's."""
    return any(cell.endswith('"') and "\n" in cell and cell.count(separator) >= width - 1 for cell in row)


def _read_workbook(path: Path, data: bytes) -> DeckFile:
    sheets: list[Sheet] = []
    left_out = {}
    with workbooks.opened_tabs(path, data) as tabs:
        for tab in sorted(tabs, key=lambda tab: tab.hidden):
            filled = dropwhile(lambda row: not any(row[1]), enumerate(tab.rows, 1))
            if (first := next(filled, None)) is None:
                continue
            room = limits.DECK_ROWS - sum(len(sheet.rows) for sheet in sheets)
            if tab.hidden and sheets:
                left_out[tab.name] = "it is hidden"
            elif sheet := _below_header(path, chain([first], filled), room, tab.name):
                sheets.append(sheet)
            else:
                left_out[tab.name] = 'it has no columns "id" and "name"'
    return DeckFile(sheets, left_out)
