"""One card's face: the frame and code that the reader looks for, around the picture for its kind of card."""

from itertools import groupby

from PIL import Image

from companion.decks import codes, face
from companion.decks.face import Area
from companion.printing.pen import INK, WHITE, Pen, box
from companion.rules.cards import Card


def render_face(card: Card, copy: int = 1, dpi: int = 300) -> Image.Image:
    """The whole 63 × 88 mm face, in RGB."""
    pen = Pen(face.WIDTH, face.HEIGHT)
    draw_face(pen, card, copy)
    return pen.picture(dpi)


def draw_face(pen: Pen, card: Card, copy: int) -> None:
    pen.fill(box(face.FRAME), INK)
    pen.fill(box(face.PICTURE), "#8fcf9a")
    pen.fill(box(face.COLUMN), "#ffd23f")
    pen.write(card.name, face.PICTURE, 6)
    pen.fill(box(face.PANEL), WHITE)
    _draw_code(pen, codes.code_of(card, copy))


def _draw_code(pen: Pen, code: str) -> None:
    # One shape for all the modules, since separate ones show hairlines between them.
    runs = []
    for row, modules in enumerate(codes.pattern(code)):
        column = 0
        for inked, run in groupby(modules):
            length = len(list(run))
            if inked:
                runs.append(box(Area(column, row, length, 1)))
            column += length
    with pen.at(face.CODE.left, face.CODE.top, face.CODE.width / codes.MODULES):
        pen.fill("".join(runs), "#000000")
