"""A deck as sheets to cut out, or as one picture for each face."""

import io
from collections.abc import Callable
from pathlib import Path

from companion import limits
from companion.decks import face
from companion.decks.face import Area
from companion.errors import CompanionError
from companion.files import write_bytes
from companion.printing.faces import draw_face
from companion.printing.lettering import Font
from companion.printing.paper import SIZES, Paper
from companion.printing.pen import INK, Pen
from companion.printing.shapes import line
from companion.rules.cards import DRAW, PASS, Card, Deck

Progress = Callable[[int, int], None]
"""Called after each face, with how many are done and how many there are."""

_DPI = 300
_ACROSS, _DOWN = 3, 3
_PER_SHEET = _ACROSS * _DOWN
_GREY = "#555555"
# Together these stay more than a quarter of an inch from the paper's edge, where printers cannot reach.
_MARK, _BAND = 2.5, 4.2
_RULERS = {"cm": (10.0, 10, 10), "in": (25.4, 4, 8)}
"""A unit in millimetres, the ruler's length in units, and the parts of a unit."""
_CUT_MARKS = "".join(
    line((x - 2, y), (x + 2, y)) + line((x, y - 1.2), (x, y + 1.2)) for x in (0, face.WIDTH) for y in (0, face.HEIGHT)
)


def write_pdf(
    deck: Deck, path: Path, paper: Paper = "a4", copies: int = 1, progress: Progress | None = None
) -> list[str]:
    """Writes nine cards to a sheet, and returns warnings."""
    faces = _faces(deck, copies)
    if len(faces) > limits.PDF_CARDS:
        raise CompanionError(
            f"Cannot write {path}: that would be {len(faces):,} cards, and one PDF holds {limits.PDF_CARDS:,}.",
            "Ask for fewer copies, split the deck, or print it as PNG pictures.",
        )
    if deck.kind == "table":
        faces += [((PASS, DRAW)[spare % 2], 1) for spare in range(-len(faces) % _PER_SHEET)]
    pen = Pen(*SIZES[paper], title=deck.name)
    sheets = [faces[first : first + _PER_SHEET] for first in range(0, len(faces), _PER_SHEET)]
    warnings: list[str] = []
    for number, sheet in enumerate(sheets):
        if number:
            pen.turn_page()
        _draw_margins(pen, f"{deck.name} · sheet {number + 1} of {len(sheets)}")
        warnings += pen.take_warnings("The deck's name")
        for place, (card, copy) in enumerate(sheet):
            row, column = divmod(place, _ACROSS)
            with pen.at(
                pen.width / 2 + (column - _ACROSS / 2) * face.WIDTH, pen.height / 2 + (row - _DOWN / 2) * face.HEIGHT
            ):
                pen.stroke(_CUT_MARKS, _GREY, 0.15)
                warnings += _draw(pen, card, copy)
            if progress:
                progress(number * _PER_SHEET + place + 1, len(faces))
    write_bytes(path, pen.pdf())
    return list(dict.fromkeys(warnings))


def write_pngs(deck: Deck, folder: Path, copies: int = 1, progress: Progress | None = None) -> list[str]:
    """Writes ID.png, ID.2.png and so on at 300 dpi, and returns warnings."""
    faces = _faces(deck, copies)
    warnings: list[str] = []
    for done, (card, copy) in enumerate(faces):
        pen = Pen(face.WIDTH, face.HEIGHT)
        warnings += _draw(pen, card, copy)
        png = io.BytesIO()
        pen.picture(_DPI).save(png, "PNG", dpi=(_DPI, _DPI), compress_level=3)
        write_bytes(folder / (f"{card.id}.png" if copy == 1 else f"{card.id}.{copy}.png"), png.getvalue())
        if progress:
            progress(done + 1, len(faces))
    return list(dict.fromkeys(warnings))


def _faces(deck: Deck, copies: int) -> list[tuple[Card, int]]:
    if not 1 <= copies <= limits.COPIES:
        raise CompanionError(f"Cannot print {copies} copies.", f"Ask for 1 to {limits.COPIES}.")
    if not deck.cards:
        raise CompanionError(f"The deck {deck.name} has no cards.", "Add some before printing it.")
    return [(card, copy) for copy in range(1, copies + 1) for card in deck]


def _draw(pen: Pen, card: Card, copy: int) -> list[str]:
    draw_face(pen, card, copy)
    return pen.take_warnings(f"Card {card.id}")


def _draw_margins(pen: Pen, caption: str) -> None:
    """Rulers go in the wider pair of margins: above and below the cards on A4, beside them on Letter."""
    wide, high = _ACROSS * face.WIDTH, _DOWN * face.HEIGHT
    turn, length, depth = (0, wide, high) if pen.height - high > pen.width - wide else (-90, high, wide)
    note = "Print at 100% (actual size), not “fit to page”. Check with the ruler."
    for top, unit, text in ((-depth / 2 - _MARK - _BAND, "cm", note), (depth / 2 + _MARK, "in", caption)):
        with pen.at(pen.width / 2, pen.height / 2, turn=turn), pen.at(-length / 2 + 2, top):
            _draw_ruler(pen, unit)
            pen.write(text, Area(108, 0, length - 112, _BAND), 2.8, font=Font.PLAIN, align="right")


def _draw_ruler(pen: Pen, unit: str) -> None:
    size, units, parts = _RULERS[unit]
    ticks = [(size * n / parts, 1.5 if n % parts else _BAND - 0.4) for n in range(units * parts + 1)]
    marks = "".join(line((x, 0.4), (x, reach)) for x, reach in ticks)
    pen.stroke(line((0, 0.4), (size * units, 0.4)) + marks, INK, 0.15)
    for n in range(1, units + 1):
        label = f"{n} {unit}" if n == units else str(n)
        pen.write(label, Area(size * n - 8.5, 1.6, 8, 2.6), 2.2, font=Font.PLAIN, align="right")
