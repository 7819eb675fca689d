"""A spreadsheet program's own file to its tabs, each as rows of cells."""

import io
import re
import warnings
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from companion import limits
from companion.errors import CompanionError

SAVE_AGAIN = "Save the deck as CSV or .xlsx."
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_EXCEL_ROWS = 2**20
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
# openpyxl has no error of its own for a damaged workbook.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, SyntaxError),
    *(ArithmeticError, AttributeError, LookupError, TypeError, ValueError),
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
    """The tabs of an .xlsx, .xlsb, .xls or .ods file. Damage that shows while their rows are read is explained too."""
    from python_calamine import CalamineError, PasswordError

    try:
        parts = _zipped_parts(path, data) if data.startswith(_ZIP) else []
        if any(part.endswith(".iwa") for part in parts):
            raise CompanionError(f"{path} is in the format of Apple's Numbers.", "Choose File > Export To > CSV there.")
        with warnings.catch_warnings(action="ignore"):
            is_xlsx = "[Content_Types].xml" in parts and "xl/workbook.bin" not in parts
            yield _xlsx_tabs(data) if is_xlsx else _other_tabs(data)
    except PasswordError:
        raise CompanionError(f"{path} is locked with a password.", "Save a copy without one.") from None
    except (*_DAMAGE, CalamineError):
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


def _other_tabs(data: bytes) -> list[Tab]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))

    def rows(name: str) -> Iterator[Sequence[object]]:
        sheet = book.get_sheet_by_name(name)
        if sheet.start:
            yield from sheet.iter_rows()

    return [
        Tab(tab.name, tab.visible != SheetVisibleEnum.Visible, rows(tab.name))
        for tab in book.sheets_metadata
        if tab.typ == SheetTypeEnum.WorkSheet
    ]


def _xlsx_tabs(data: bytes) -> list[Tab]:
    """Not through calamine, which gives a blank for #REF! and takes 900 MB for one stray cell in the last row."""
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
