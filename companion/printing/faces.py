"""One card's face: the frame and code that the reader looks for, around the picture for its kind of card."""

from itertools import groupby

from PIL import Image

from companion.core.cards import Assist, Card, Event, Horse, SymbolCard
from companion.decks import codes, face
from companion.decks.face import EDITIONS, Area
from companion.printing.art.emblems import CREAM
from companion.printing.layouts.first_edition import draw_first_edition
from companion.printing.layouts.horse_show import draw_assist_card, draw_event_card, draw_horse_card
from companion.printing.layouts.symbols import draw_symbol_card
from companion.printing.layouts.table import draw_table_card
from companion.printing.layouts.windows import draw_plate
from companion.printing.pen import BLACK, INK, TINT, Pen
from companion.printing.shapes import box, hole

_FRAME = box(face.FRAME) + hole(face.PICTURE) + hole(face.COLUMN) + hole(face.PANEL)
_LOW_INK_FRAME = "#1c1c1c"
"""Black ink only. A paler frame is found less often at the edge of the reader's reach."""
_COPY_NUMBER = Area(54.6, 39.9, 4.4, 2.5)


def render_face(
    card: Card, copy: int = 1, dpi: int = 300, low_ink: bool = False, edition: int = EDITIONS[0]
) -> Image.Image:
    """The whole 63 × 88 mm face, in RGB. With `low_ink` everything is in the same place, but backgrounds are pale."""
    pen = Pen(face.WIDTH, face.HEIGHT, low_ink=low_ink)
    draw_face(pen, card, copy, edition)
    return pen.picture(dpi)


def draw_face(pen: Pen, card: Card, copy: int, edition: int = EDITIONS[0]) -> None:
    """Draws on white paper, from the origin."""
    if edition == 1:
        with pen.sparing(TINT):
            draw_first_edition(pen, card)
    else:
        draw_windows(pen, card)
    if copy > 1:
        draw_plate(pen, _COPY_NUMBER, CREAM)
        pen.write(f"#{copy}", _COPY_NUMBER, 2)
    # The frame comes after the windows, whose edges a renderer may round outwards.
    pen.fill(_FRAME, _LOW_INK_FRAME if pen.low_ink else INK)
    _draw_code(pen, codes.code_of(card, copy))


def draw_windows(pen: Pen, card: Card) -> None:
    """The picture and the column, in their places on the face."""
    with pen.sparing(TINT):
        match card:
            case Horse():
                draw_horse_card(pen, card)
            case Assist():
                draw_assist_card(pen, card)
            case Event():
                draw_event_card(pen, card)
            case SymbolCard():
                draw_symbol_card(pen, card)
            case _:
                draw_table_card(pen, card)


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
        pen.fill("".join(runs), BLACK)
