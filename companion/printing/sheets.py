"""A deck as sheets to cut out, or as one picture for each face."""

import io
import math
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from companion import limits
from companion.core.cards import DRAW, PASS, Card, Deck
from companion.decks import face
from companion.decks.face import Area
from companion.errors import CompanionError
from companion.files import write_bytes
from companion.printing.backs import back_of, draw_back, render_back
from companion.printing.faces import draw_face
from companion.printing.lettering import Font
from companion.printing.paper import SIZES, Paper
from companion.printing.pen import INK, Pen
from companion.printing.shapes import Point, line

Progress = Callable[[int, int], None]
"""Called after each face, with how many are done and how many there are."""
PrintedCard = tuple[Card, int]
"""A card, and which copy of it this is, counted from 1."""

_DPI = 300
_ACROSS, _DOWN = 3, 3
_PER_SHEET = _ACROSS * _DOWN
_LONGEST_CAPTION = 40
_GREY = "#555555"
# Together these stay more than a quarter of an inch from the paper's edge, where printers cannot reach.
_RULER_GAP, _RULER_DEPTH = 2.5, 4.2
_RULERS = {"cm": (10.0, 10, 10), "in": (25.4, 4, 8)}
"""A unit in millimetres, the ruler's length in units, and the parts of a unit."""
_CUT_MARKS = "".join(
    line((x - 2, y), (x + 2, y)) + line((x, y - 1.2), (x, y + 1.2)) for x in (0, face.WIDTH) for y in (0, face.HEIGHT)
)


class Style(NamedTuple):
    """How cards are printed."""

    paper: Paper = "a4"
    backs: bool = False
    low_ink: bool = False

    def pen(self, title: str) -> Pen:
        return Pen(*SIZES[self.paper], title=title, low_ink=self.low_ink)


PLAIN = Style()


def write_pdf(deck: Deck, path: Path, style: Style = PLAIN, copies: int = 1, progress: Progress | None = None) -> None:
    """Writes nine cards to a sheet."""
    cards = _copies_of(deck, copies)
    if len(cards) > limits.PDF_CARDS:
        raise CompanionError(
            f"Cannot write {path}: that would be {len(cards):,} cards, and one PDF holds {limits.PDF_CARDS:,}.",
            "Ask for fewer copies, split the deck, or print it as PNG pictures.",
        )
    if deck.kind == "table":
        cards += [((PASS, DRAW)[spare % 2], 1) for spare in range(-len(cards) % _PER_SHEET)]
    pen = style.pen(deck.name)
    draw_sheets(pen, deck.name, cards, style.backs, progress)
    write_bytes(path, pen.pdf())


def write_pngs(
    deck: Deck, folder: Path, style: Style = PLAIN, copies: int = 1, progress: Progress | None = None
) -> None:
    """Writes ID.png, ID.2.png and so on at 300 dpi, and NAME.back.png for each kind of back."""
    cards = _copies_of(deck, copies)
    check_text(deck)
    for done, (card, copy) in enumerate(cards, 1):
        pen = Pen(face.WIDTH, face.HEIGHT, low_ink=style.low_ink)
        draw_face(pen, card, copy)
        _write_png(folder / (f"{card.id}.png" if copy == 1 else f"{card.id}.{copy}.png"), pen.picture(_DPI))
        if progress:
            progress(done, len(cards))
    if style.backs:
        for name, card in {back_of(card).name: card for card in deck}.items():
            _write_png(folder / f"{name}.back.png", render_back(card, _DPI, style.low_ink))


def check_text(cards: Iterable[Card]) -> None:
    """Refuses cards whose text could not be read on paper."""
    pen = Pen(face.WIDTH, face.HEIGHT)
    for card in cards:
        draw_face(pen, card, 1)
    pen.check_text()


def sheets_for(cards: int) -> int:
    return math.ceil(cards / _PER_SHEET)


def draw_sheets(pen: Pen, name: str, cards: Sequence[PrintedCard], backs: bool, progress: Progress | None) -> None:
    """Starts on the present page. With `backs`, a page of backs follows each page of faces."""
    for number in range(sheets_for(len(cards))):
        sheet = cards[number * _PER_SHEET : (number + 1) * _PER_SHEET]
        if number:
            pen.turn_page()
        _draw_margins(pen, f"{name[:_LONGEST_CAPTION]} · sheet {number + 1} of {sheets_for(len(cards))}", backs)
        for place, (card, copy) in enumerate(sheet):
            with pen.at(*_corner(pen, place)):
                pen.stroke(_CUT_MARKS, _GREY, 0.15)
                draw_face(pen, card, copy)
            if progress:
                progress(number * _PER_SHEET + place + 1, len(cards))
        if backs:
            pen.ask_for_two_sides()
            pen.turn_page()
            for place, (card, _) in enumerate(sheet):
                left, top = _corner(pen, place)
                # Turning the sheet over its long edge swaps left and right.
                with pen.at(pen.width - left - face.WIDTH, top):
                    draw_back(pen, card)


def _corner(pen: Pen, place: int) -> Point:
    """The top left corner of a card in the grid, which is in the middle of the sheet."""
    row, column = divmod(place, _ACROSS)
    return pen.width / 2 + (column - _ACROSS / 2) * face.WIDTH, pen.height / 2 + (row - _DOWN / 2) * face.HEIGHT


def _copies_of(deck: Deck, copies: int) -> list[PrintedCard]:
    if not 1 <= copies <= limits.COPIES:
        raise CompanionError(f"Cannot print {copies} copies.", f"Ask for 1 to {limits.COPIES}.")
    if not deck.cards:
        raise CompanionError(f"The deck {deck.name} has no cards.", "Add some before printing it.")
    return [(card, copy) for copy in range(1, copies + 1) for card in deck]


def _write_png(path: Path, picture: Image.Image) -> None:
    png = io.BytesIO()
    picture.save(png, "PNG", dpi=(_DPI, _DPI), compress_level=3)
    write_bytes(path, png.getvalue())


def _draw_margins(pen: Pen, caption: str, backs: bool) -> None:
    """Rulers go in the wider pair of margins: above and below the cards on A4, beside them on Letter."""
    wide, high = _ACROSS * face.WIDTH, _DOWN * face.HEIGHT
    turn, length, depth = (0, wide, high) if pen.height - high > pen.width - wide else (-90, high, wide)
    how = "two-sided, flipping on the long edge." if backs else "not “fit to page”. Check with the ruler."
    note = f"Print at 100% (actual size), {how}"
    for top, unit, text in (
        (-depth / 2 - _RULER_GAP - _RULER_DEPTH, "cm", note),
        (depth / 2 + _RULER_GAP, "in", caption),
    ):
        with pen.at(pen.width / 2, pen.height / 2, turn=turn), pen.at(-length / 2 + 2, top):
            _draw_ruler(pen, unit)
            pen.write(text, Area(108, 0, length - 112, _RULER_DEPTH), 2.8, font=Font.PLAIN, align="right")


def _draw_ruler(pen: Pen, unit: str) -> None:
    size, units, parts = _RULERS[unit]
    ticks = [(size * n / parts, 1.5 if n % parts else _RULER_DEPTH - 0.4) for n in range(units * parts + 1)]
    marks = "".join(line((x, 0.4), (x, reach)) for x, reach in ticks)
    pen.stroke(line((0, 0.4), (size * units, 0.4)) + marks, INK, 0.15)
    for n in range(1, units + 1):
        label = f"{n} {unit}" if n == units else str(n)
        pen.write(label, Area(size * n - 8.5, 1.6, 8, 2.6), 2.2, font=Font.PLAIN, align="right")
