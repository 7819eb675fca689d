"""A deck file, however it was saved, to a header and rows of tidy text."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from companion import files, limits
from companion.errors import CompanionError
from companion.rules.cards import fold

_TITLE_ROWS = 50
_COLUMNS = 200
_SHEET_ROWS = 2**20
"""All that Excel has."""
_END = "\x1a"
_NEAR_NAMES = {"symbols": "symbol", "modifier": "modifiers", "tag": "tags", "point": "points", "messages": "message"}
# openpyxl has no error of its own for a damaged workbook.
_WORKBOOK_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, SyntaxError),
    *(ArithmeticError, AttributeError, LookupError, TypeError, ValueError),
)
_SAVE_AGAIN = "Save the deck as CSV or .xlsx."


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    rows: dict[int, list[str]]
    """Those that are not empty, by the number that a spreadsheet shows."""

    @cached_property
    def width(self) -> int:
        """How many cells an ordinary row has."""
        usual = Counter(map(len, self.rows.values())).most_common(1)
        return max([len(self.header), *(width for width, _ in usual)])

    def named_rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        return ((number, dict(zip(self.header, row, strict=False))) for number, row in self.rows.items())


def read_sheet(path: Path) -> Sheet:
    data = files.read_bytes(path, limits.DECK_BYTES)
    sheet = _read_workbook(path, data) if data.startswith(b"PK\x03\x04") else _read_text(path, data)
    if sheet is None:
        raise CompanionError(
            f'{path}: no row has the column names "id" and "name".',
            "Put them above the cards; `companion deck export horse-show -o deck.csv` writes an example.",
        )
    return sheet


def _tidy(cell: object) -> str:
    if cell is None or cell == "":
        return ""
    text = str(cell)
    if isinstance(cell, float) and cell.is_integer():
        text = str(int(cell))
    text = re.sub("[\u200b\ufeff]", "", text)
    return files.unguarded(unicodedata.normalize("NFC", " ".join(text.split())))


def _header(cells: Sequence[object]) -> list[str]:
    """The columns' names, or nothing if this is another row."""
    names = [fold(unicodedata.normalize("NFKC", _tidy(cell))) for cell in cells[:_COLUMNS]]
    if not {"id", "name"} <= set(names):
        return []
    return [name if (meant := _NEAR_NAMES.get(name, name)) in names else meant for name in names]


def _below_header(path: Path, table: Iterable[Sequence[object]]) -> Sheet | None:
    numbered = enumerate(table, 1)
    header = next(filter(None, (_header(cells) for _, cells in islice(numbered, _TITLE_ROWS))), None)
    if not header:
        return None
    rows, name = {}, header.index("name")
    for number, cells in numbered:
        if not any(cells) or not any(row := [_tidy(cell) for cell in cells[:_COLUMNS]]):
            continue
        if fold("".join(row[name : name + 1])) != "name" or _header(row) != header:
            rows[number] = row
        if len(rows) > limits.DECK_ROWS:
            raise CompanionError(f"{path} has over {limits.DECK_ROWS:,} cards.", "Split it into smaller decks.")
    return Sheet(header, rows)


def _read_text(path: Path, data: bytes) -> Sheet | None:
    text = files.decode(data)
    if text is None:
        raise CompanionError(f"{path} is not a table of cards.", _SAVE_AGAIN)
    text = text.removesuffix(_END)
    for separator in ",;\t|":
        if sheet := _below_header(path, _text_rows(path, text, separator)):
            *widths, last = [len(sheet.header), *map(len, sheet.rows.values())]
            if len(widths) > 2 and min(widths) == max(widths) > last and text.rstrip(" ")[-1] not in "\r\n":
                raise CompanionError(
                    f"{path}, row {max(sheet.rows)}: the file ends in mid-row.",
                    "If it was cut off, copy it again; if not, end that row with Enter.",
                )
            return sheet
    return None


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


def _read_workbook(path: Path, data: bytes) -> Sheet | None:
    import openpyxl

    try:
        _check_unzipped_size(path, data)
        with warnings.catch_warnings(action="ignore"):
            books = [openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only) for only in (True, False)]
            pairs = zip(*(book.worksheets for book in books), strict=True)
            visible_first = sorted(pairs, key=lambda pair: pair[0].sheet_state != "visible")
            return next(filter(None, (_below_header(path, _workbook_rows(*pair)) for pair in visible_first)), None)
    except _WORKBOOK_ERRORS:
        raise CompanionError(f"{path} is damaged, or is not an Excel workbook.", _SAVE_AGAIN) from None


def _check_unzipped_size(path: Path, data: bytes) -> None:
    size = elements = 0
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for member in archive.infolist():
            with archive.open(member) as part:
                content = part.read(limits.WORKBOOK_BYTES + 1 - size)
            size += len(content)
            elements += 0 if "/media/" in member.filename else content.count(b"<") - content.count(b"</")
            if size > limits.WORKBOOK_BYTES or elements > limits.WORKBOOK_ELEMENTS:
                raise CompanionError(
                    f"{path} unpacks to far more than a deck of {limits.DECK_ROWS:,} cards.",
                    "Save the cards alone, as CSV.",
                )


def _workbook_rows(values: Any, formulas: Any) -> Iterator[list[object]]:
    """From one sheet, opened once for the values that Excel last worked out and once for its formulas."""
    for sheet in (values, formulas):
        sheet.reset_dimensions()  # Programs other than Excel often state them wrongly.
    pairs = zip(values.iter_rows(max_col=_COLUMNS), formulas.iter_rows(max_col=_COLUMNS, values_only=True), strict=True)
    blank = (None,) * _COLUMNS
    for cells, typed in islice(pairs, _SHEET_ROWS):
        if typed == blank:
            yield []
            continue
        # A formula that was never worked out stays as its text, and so is reported, not taken for a blank.
        yield [
            formula if cell.value is None and cell.data_type != "str" else cell.value
            for cell, formula in zip(cells, typed, strict=True)
        ]
