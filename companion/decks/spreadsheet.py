"""A deck file, however it was saved, to tables of tidy text."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import dropwhile, islice
from pathlib import Path

from companion import files, limits, text_files
from companion.core.cards import fold
from companion.decks import workbooks
from companion.errors import CompanionError

_TITLE_ROWS = 50
"""How many rows may stand above the header."""
_END = "\x1a"
"""The mark with which old programs end a text file."""
_OTHER_NAMES = {
    "event": "main event|event type",
    "tb": "tie ?break(er)?|t b",
    "points": "point",
    "home": "home (club|(club )?(advantage|bonus|points))|host (advantage|bonus|points)",
    "modifiers": "modifier|favou?rs?( and)?( penalties)?",
    "tags": "tag",
    "symbol": "symbols",
    "message": "messages",
}
"""Names that plainly mean one of our columns."""


@dataclass(frozen=True)
class Sheet:
    """One table of cards: a CSV file, or a tab of a workbook."""

    header: list[str]
    rows: dict[int, list[str]]
    """Those that are not empty, by the number that a spreadsheet shows."""
    tab: str = ""
    is_hidden: bool = False
    above: dict[int, list[str]] = field(default_factory=dict)
    """The rows before the header, such as a title. A tab without a header has only these, and only its first."""

    @cached_property
    def width(self) -> int:
        """How many cells an ordinary row has."""
        usual = Counter(map(len, self.rows.values())).most_common(1)
        return max([len(self.header), *(width for width, _ in usual)])

    def named_rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        return ((number, dict(zip(self.header, row, strict=False))) for number, row in self.rows.items())


def read_sheets(path: Path) -> list[Sheet]:
    """The table of a CSV file, or every tab of a workbook. At least one has a header."""
    data = files.read_bytes(path, limits.DECK_BYTES)
    sheets = _read_workbook(path, data) if workbooks.is_workbook(data) else _read_text(path, data)
    if not any(sheet.header for sheet in sheets):
        raise CompanionError(
            f'{path}: no row has the column names "id" and "name".',
            "Put them above the cards; `companion deck export horse-show -o deck.csv` writes an example.",
        )
    return sheets


def read_sheet(path: Path) -> Sheet:
    """The table of a CSV file, or the first in a workbook."""
    return next(sheet for sheet in read_sheets(path) if sheet.header)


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
    return [name if (meant := _column_meant(name)) in names else meant for name in names]


def _column_meant(name: str) -> str:
    words = " ".join(re.findall(r"[^\W_]+", name))
    return next((column for column, others in _OTHER_NAMES.items() if re.fullmatch(f"{column}|{others}", words)), name)


def _sheet(path: Path, numbered: Iterator[tuple[int, Sequence[object]]], room: int) -> Sheet:
    """`room` is how many more cards the deck may have."""
    above = {}
    for number, cells in islice(numbered, _TITLE_ROWS):
        if header := _header(cells):
            if any(cells[limits.DECK_COLUMNS :]):
                raise CompanionError(f"{path} has over {limits.DECK_COLUMNS} columns.", "Delete those of your own.")
            break
        above[number] = [_tidy(cell) for cell in cells[: limits.DECK_COLUMNS]]
    else:
        return Sheet([], {}, above=above)
    rows, name = {}, header.index("name")
    for number, cells in numbered:
        if not any(cells) or not any(row := [_tidy(cell) for cell in cells[: limits.DECK_COLUMNS]]):
            continue
        if fold("".join(row[name : name + 1])) != "name" or _header(row) != header:
            rows[number] = row
        if len(rows) > room:
            raise CompanionError(f"{path} has over {limits.DECK_ROWS:,} cards.", "Split it into smaller decks.")
    return Sheet(header, rows, above=above)


def _read_text(path: Path, data: bytes) -> list[Sheet]:
    text = text_files.decode(data).removesuffix(_END)
    if text.lstrip()[:20].lower().startswith(("<?xml", "<html", "<!doctype", "<table", "{\\rtf", "%pdf")):
        raise CompanionError(f"{path} is a document or a web page, not a table of cards.", workbooks.SAVE_AGAIN)
    # The separator is the one that gives a header. csv.Sniffer gives up on empty rows, and on rows of unequal length.
    for separator in ",;\t|":
        if (sheet := _sheet(path, enumerate(_text_rows(path, text, separator), 1), limits.DECK_ROWS)).header:
            *widths, last = [len(sheet.header), *map(len, sheet.rows.values())]
            if len(widths) > 2 and min(widths) == max(widths) > last and text.rstrip(" ")[-1] not in "\r\n":
                raise CompanionError(
                    f"{path}, row {max(sheet.rows)}: the file ends in mid-row.",
                    "If it was cut off, copy it again; if not, end that row with Enter.",
                )
            return [sheet]
    if "\0" in text:
        raise CompanionError(f"{path} is not text.", "Check that it is the right file.")
    return []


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


def _read_workbook(path: Path, data: bytes) -> list[Sheet]:
    sheets: list[Sheet] = []
    with workbooks.opened_tabs(path, data) as tabs:
        for tab in sorted(tabs, key=lambda tab: tab.hidden):
            filled = dropwhile(lambda row: not any(row[1]), enumerate(tab.rows, 1))
            sheet = _sheet(path, filled, limits.DECK_ROWS - sum(len(sheet.rows) for sheet in sheets))
            sheets.append(replace(sheet, tab=tab.name, is_hidden=tab.hidden))
    return sheets
