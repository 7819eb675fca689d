"""A spreadsheet program's own file to its tabs, each as rows of cells."""

import io
import re
import struct
import warnings
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from companion import limits
from companion.errors import CompanionError

SAVE_AGAIN = "Save the deck as CSV or .xlsx."
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_EXCEL_ROWS = 2**20
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_LOCKED_XLSX = "EncryptedPackage".encode("utf-16-le")
_OFFICE, _TABLE, _TEXT, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{part}:1.0}}" for part in ("office", "table", "text", "style")
)
# The libraries have no one error for a damaged workbook.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, SyntaxError, struct.error),
    *(ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError),
)


class Tab(NamedTuple):
    name: str
    hidden: bool
    rows: Iterable[Sequence[object]]
    """From row 1 on, empty ones included. They are read only as they are asked for."""


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OFFICE))


@contextmanager
def opened_tabs(path: Path, data: bytes) -> Iterator[list[Tab]]:
    """The tabs of an .xlsx, .xls or .ods file. Damage that shows while their rows are read is explained too."""
    try:
        parts = _zipped_parts(path, data) if data.startswith(_ZIP) else []
        if any(part.endswith(".iwa") for part in parts):
            raise CompanionError(f"{path} is in the format of Apple's Numbers.", "Choose File > Export To > CSV there.")
        with warnings.catch_warnings(action="ignore"):
            yield (_xlsx_tabs if "[Content_Types].xml" in parts else _ods_tabs if parts else _xls_tabs)(data)
    except PermissionError:
        raise CompanionError(f"{path} is locked with a password.", "Save a copy without one.") from None
    except _DAMAGE:
        raise CompanionError(f"{path} is damaged, or is not a spreadsheet.", SAVE_AGAIN) from None


def _zipped_parts(path: Path, data: bytes) -> list[str]:
    """Their names, once it is sure that they are small enough to parse."""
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
        return archive.namelist()


def _xls_tabs(data: bytes) -> list[Tab]:
    import xlrd

    def value(cell: Any) -> object:
        return xlrd.error_text_from_code[cell.value] if cell.ctype == xlrd.XL_CELL_ERROR else cell.value

    try:
        _check_sectors(xlrd.compdoc.CompDoc(data, logfile=io.StringIO()))
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=io.StringIO())
    except (xlrd.XLRDError, xlrd.compdoc.CompDocError) as error:
        is_locked = "encrypted" in str(error) or _LOCKED_XLSX in data
        raise (PermissionError if is_locked else ValueError) from error
    return [
        Tab(
            tab.name,
            bool(tab.visibility),
            _unmerged(
                (list(map(value, row)) for row in tab.get_rows()),
                [(left, top + 1, bottom) for top, bottom, left, _ in tab.merged_cells],
            ),
        )
        for tab in book.sheets()
    ]


def _check_sectors(file: Any) -> None:
    """In a small damaged file they may form a ring, which xlrd would follow until the memory is full."""
    for stream in file.dirlist:
        if stream.name.lower().endswith("book") and stream.tot_size < file.min_size_std_stream:
            sector = stream.first_SID
            for _ in file.SSAT:
                sector = file.SSAT[sector] if sector >= 0 else sector
            if sector >= 0:
                raise ValueError


def _ods_tabs(data: bytes) -> list[Tab]:
    """Not through calamine, which gives a blank for #REF! and for the rest of a merged cell."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise PermissionError
        content = ElementTree.fromstring(archive.read("content.xml"))
    styles = content.iter(f"{_STYLE}style")
    hidden = {style.get(f"{_STYLE}name") for style in styles if style.find(f"*[@{_TABLE}display='false']") is not None}
    return [
        Tab(tab.get(f"{_TABLE}name", ""), tab.get(f"{_TABLE}style-name") in hidden, _ods_rows(tab))
        for tab in content.iterfind(f"*/{_OFFICE}spreadsheet/{_TABLE}table")
    ]


def _ods_rows(tab: ElementTree.Element) -> Iterator[list[object]]:
    def repeated(elements: Iterable[ElementTree.Element], what: str, most: int) -> Iterator[ElementTree.Element]:
        runs = (repeat(element, int(element.get(f"{_TABLE}number-{what}-repeated", 1))) for element in elements)
        return islice(chain.from_iterable(runs), most)

    merged: dict[int, tuple[object, int]] = {}  # by column, a value and the row before which it ends
    last = None
    for number, row in enumerate(repeated(tab.iter(f"{_TABLE}table-row"), "rows", _EXCEL_ROWS)):
        if row is not last:  # A tab ends in one empty row that is repeated a million times.
            cells, last = list(repeated(row, "columns", limits.DECK_COLUMNS + 1)), row
            values: list[object] = [_ods_value(cell) for cell in cells]
            for column, cell in enumerate(cells):
                if span := cell.get(f"{_TABLE}number-rows-spanned"):
                    merged[column] = values[column], number + int(span)
                elif column in merged and number < merged[column][1]:
                    values[column] = merged[column][0]
            values = values if any(value != "" for value in values) else []
        yield values


def _ods_value(cell: ElementTree.Element) -> object:
    if number := cell.get(f"{_OFFICE}value"):
        return float(number)
    for space in (*cell.iter(f"{_TEXT}s"), *cell.iter(f"{_TEXT}tab"), *cell.iter(f"{_TEXT}line-break")):
        space.text = " "
    return cell.get(f"{_OFFICE}date-value") or "\n".join("".join(line.itertext()) for line in cell.findall(f"{_TEXT}p"))


def _xlsx_tabs(data: bytes) -> list[Tab]:
    import openpyxl

    books = [openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only) for only in (True, False)]
    return [
        Tab(values.title, values.sheet_state != "visible", _unmerged(_xlsx_rows(values, formulas), _merges(values)))
        for values, formulas in zip(*(book.worksheets for book in books), strict=True)
    ]


def _merges(tab: Any) -> Iterator[tuple[int, int, int]]:
    """The column, first row and last row of each merged cell, which openpyxl leaves out when it only reads."""
    from openpyxl.utils import range_boundaries

    with tab._get_source() as source:
        for cells in _MERGED.findall(source.read()):
            left, top, _, bottom = range_boundaries(cells.decode())
            yield left - 1, top, bottom


def _unmerged(rows: Iterable[list[object]], merges: Iterable[tuple[int, int, int]]) -> Iterator[list[object]]:
    """A cell that is merged down over several cards holds the value of each."""
    starts = defaultdict(list)
    for column, top, bottom in merges:
        starts[top].append((column, bottom))
    spanning: dict[int, tuple[object, int]] = {}
    for number, row in enumerate(rows, 1):
        for column, (value, bottom) in spanning.items() if row else ():
            if number <= bottom:
                row[column] = value
        spanning |= {column: (row[column], bottom) for column, bottom in starts.get(number, ()) if column < len(row)}
        yield row


def _xlsx_rows(values: Any, formulas: Any) -> Iterator[list[object]]:
    """From one tab, opened once for the values that Excel last worked out and once for its formulas."""
    for tab in (values, formulas):
        tab.reset_dimensions()  # Programs other than Excel often state them wrongly.
    width = limits.DECK_COLUMNS + 1  # The last shows whether there are too many.
    pairs = zip(values.iter_rows(max_col=width), formulas.iter_rows(max_col=width, values_only=True), strict=True)
    blank = (None,) * width
    for cells, typed in islice(pairs, _EXCEL_ROWS):
        if typed == blank:
            yield []
            continue
        # A formula that was never worked out stays as its text, and so is reported, not taken for a blank.
        yield [
            formula if cell.value is None and cell.data_type != "str" else cell.value
            for cell, formula in zip(cells, typed, strict=True)
        ]
