"""A deck as sheets to cut out, or as one picture for each face."""

import io
from collections.abc import Callable
from pathlib import Path

from companion import limits
from companion.decks import face
from companion.errors import CompanionError
from companion.printing.faces import draw_face
from companion.printing.lettering import lacking_glyph
from companion.printing.paper import SIZES, Paper, save
from companion.printing.pen import Pen
from companion.rules.cards import DRAW, PASS, Card, Deck

Progress = Callable[[int, int], None]
"""Called after each face, with how many are done and how many there are."""

_DPI = 300
_ACROSS, _DOWN = 3, 3
_PER_SHEET = _ACROSS * _DOWN


def write_pdf(
    deck: Deck, path: Path, paper: Paper = "a4", copies: int = 1, progress: Progress | None = None
) -> list[str]:
    """Writes nine cards to a sheet, and returns warnings."""
    faces = _faces(deck, copies)
    if deck.kind == "table":
        faces += [((PASS, DRAW)[spare % 2], 1) for spare in range(-len(faces) % _PER_SHEET)]
    pen = Pen(*SIZES[paper], title=deck.name)
    left, top = (pen.width - _ACROSS * face.WIDTH) / 2, (pen.height - _DOWN * face.HEIGHT) / 2
    warnings: list[str] = []
    for done, (card, copy) in enumerate(faces):
        sheet, place = divmod(done, _PER_SHEET)
        if sheet and not place:
            pen.turn_page()
        row, column = divmod(place, _ACROSS)
        with pen.at(left + column * face.WIDTH, top + row * face.HEIGHT):
            warnings += _draw(pen, card, copy)
        if progress:
            progress(done + 1, len(faces))
    save(path, pen.pdf())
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
        save(folder / (f"{card.id}.png" if copy == 1 else f"{card.id}.{copy}.png"), png.getvalue())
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
    pen.lacking.clear()
    draw_face(pen, card, copy)
    return [lacking_glyph(letter, f"Card {card.id}") for letter in pen.lacking]
