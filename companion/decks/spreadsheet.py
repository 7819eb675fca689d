"""A deck file, however it was saved, to a header and rows of tidy text."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from companion import files, limits
from companion.errors import CompanionError
from companion.rules.cards import fold

_TITLE_ROWS = 50
_COLUMNS = 200
_SHEET_ROWS = 10 * limits.DECK_ROWS
_UNZIPPED_BYTES = 6 * limits.DECK_BYTES
_SAVE_AGAIN = "Save the deck as CSV or .xlsx."


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    rows: dict[int, list[str]]
    """Those that are not empty, by the number that a spreadsheet shows."""


def read_sheet(path: Path) -> Sheet:
    data = files.read_bytes(path, limits.DECK_BYTES)
    for table in _workbook_tables(path, data) if data.startswith(b"PK\x03\x04") else _text_tables(path, data):
        if sheet := _below_header(path, table):
            return sheet
    raise CompanionError(
        f'{path}: no row has the column names "id" and "name".',
        "Put them above the cards; `companion deck export horse-show -o deck.csv` writes an example.",
    )


def tidy(cell: object) -> str:
    text = "" if cell is None else str(cell)
    if isinstance(cell, float) and cell.is_integer():
        text = str(int(cell))
    text = re.sub("[\u200b\ufeff]", "", text)
    return files.unguarded(unicodedata.normalize("NFC", " ".join(text.split())))


def _below_header(path: Path, table: Iterable[Sequence[object]]) -> Sheet | None:
    numbered = enumerate(table, 1)
    for _, cells in islice(numbered, _TITLE_ROWS):
        header = [fold(unicodedata.normalize("NFKC", tidy(cell))) for cell in cells[:_COLUMNS]]
        if {"id", "name"} <= set(header):
            break
    else:
        return None
    rows = {}
    for number, cells in numbered:
        row = [tidy(cell) for cell in cells[:_COLUMNS]]
        if any(row) and [fold(cell) for cell in row] != header:
            rows[number] = row
        if len(rows) > limits.DECK_ROWS:
            raise CompanionError(f"{path} has over {limits.DECK_ROWS:,} cards.", "Split it into smaller decks.")
    return Sheet(header, rows)


def _text_tables(path: Path, data: bytes) -> Iterator[Iterator[list[str]]]:
    text = files.decode(data)
    if text is None:
        raise CompanionError(f"{path} is not a table of cards.", _SAVE_AGAIN)
    for separator in ",;\t|":
        yield _text_rows(path, text.removesuffix("\x1a"), separator)


def _text_rows(path: Path, text: str, separator: str) -> Iterator[list[str]]:
    # A last row of our own shows whether a quotation mark has swallowed the rest of the file.
    rows = csv.reader(io.StringIO(text + "\n\x1a", newline=""), delimiter=separator, skipinitialspace=True)
    widths = []
    try:
        for row in rows:
            if row and row[-1].endswith("\x1a"):
                break
            widths.append(len(row))
            yield row
    except csv.Error:
        row = []
    if len(widths) < 1 or max(widths) < 2:
        return
    if row != ["\x1a"]:
        raise CompanionError(
            f"{path}, row {len(widths) + 1}: a quotation mark is never closed, or a cell is far too long.",
            "Mend that row; if the file was cut off, copy it again.",
        )
    if not text.endswith(("\n", "\r")) and len(widths) > 3 and widths[-1] < min(filter(None, widths[-4:-1]), default=0):
        raise CompanionError(f"{path}, row {len(widths)}: the file ends in mid-row.", "It was cut off; copy it again.")


def _workbook_tables(path: Path, data: bytes) -> Iterator[list[list[object]]]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _UNZIPPED_BYTES:
                raise CompanionError(f"{path} unpacks to over {_UNZIPPED_BYTES // 10**6} MB.", "Save the cards alone.")
        with warnings.catch_warnings(action="ignore"):
            books = [openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only) for only in (True, False)]
        for sheets in zip(*(book.worksheets for book in books), strict=True):
            for sheet in sheets:
                sheet.reset_dimensions()
            values, formulas = (sheet.iter_rows(values_only=True) for sheet in sheets)
            # A formula that was never worked out stays as its text, and so is reported, not taken for a blank.
            table = [
                [formula if value is None else value for value, formula in islice(zip(*pair, strict=True), _COLUMNS)]
                for pair in islice(zip(values, formulas, strict=True), _SHEET_ROWS + 1)
            ]
            yield table
    except (
        zipfile.BadZipFile,
        zlib.error,
        SyntaxError,
        LookupError,
        ValueError,
        TypeError,
        OSError,
        EOFError,
        RuntimeError,
    ):
        raise CompanionError(f"{path} is damaged, or is not an Excel workbook.", _SAVE_AGAIN) from None
