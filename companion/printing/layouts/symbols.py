"""Symbol cards: a horse's portrait over its message, with the symbols at the left edge and again in the column."""

from companion.core.cards import SymbolCard
from companion.decks import face
from companion.decks.face import Area
from companion.printing.art.chance import chance_for
from companion.printing.art.emblems import CREAM, draw_symbol, symbol_colour
from companion.printing.art.portraits import draw_head
from companion.printing.art.scenery import WINDOW, draw_sparkles
from companion.printing.layouts.windows import (
    COLUMN,
    EDGE,
    HEIGHT,
    STAGE,
    draw_banner,
    draw_drawing,
    draw_edge,
    window,
    within,
)
from companion.printing.pen import BACKDROP, INK, WHITE, Pen, mix
from companion.printing.shapes import box, oval

_SYMBOL_STRENGTH, _PORTRAIT_STRENGTH = 0.5, 0.26
"""Their shares of ink on a low-ink card. Together they cover much more of it than a whole horse does."""
_MESSAGE_HEIGHT = 14
_MOST_DRAWN = 6


def draw_symbol_card(pen: Pen, card: SymbolCard) -> None:
    colour, chance = symbol_colour(card.symbol), chance_for(card)
    pale = mix(colour, WHITE, 0.82)
    stage = STAGE._replace(height=STAGE.height - _MESSAGE_HEIGHT) if card.message else STAGE
    with window(pen, face.PICTURE):
        with pen.sparing(BACKDROP):
            pen.fade(box(WINDOW), 7, 40, (mix(colour, WHITE, 0.5), mix(colour, WHITE, 0.8)))
            pen.fill(oval(36, 20, 14), WHITE, 0.3)
            draw_sparkles(pen, chance, within(stage, 2, 1), 10)
        if card.drawing:
            draw_drawing(pen, card.drawing, stage)
        else:
            with pen.at(38, 11.4, 0.72) if card.message else pen.at(43, 13), pen.sparing(_PORTRAIT_STRENGTH):
                draw_head(pen, chance, colour)
        if card.message:
            plate = STAGE._replace(top=HEIGHT - _MESSAGE_HEIGHT, height=_MESSAGE_HEIGHT)
            pen.outlined(box(plate), CREAM, 0.3, INK)
            pen.write(card.message, within(plate, 0.8, 0.4), 4.4)
        draw_banner(pen, card.name, mix(colour, WHITE, 0.6))
        draw_edge(pen, pale)
        _symbols(pen, card, EDGE)
    with window(pen, face.COLUMN):
        pen.fill(box(COLUMN), pale)
        pen.fill(box(COLUMN._replace(height=10.6)), mix(colour, WHITE, 0.6))
        count, _, noun = card.symbols.partition(" ")
        pen.write(count, Area(0.5, 0, COLUMN.width - 1, 8), 7)
        pen.write(noun, Area(0.5, 7, COLUMN.width - 1, 3.2), 2.6)
        _symbols(pen, card, COLUMN._replace(top=10.6, height=COLUMN.height - 10.6))


def _symbols(pen: Pen, card: SymbolCard, area: Area) -> None:
    """One below another from the top. Too many for that are a number above one."""
    if not card.symbol:
        return
    drawn = card.count
    if drawn > _MOST_DRAWN:
        pen.write(f"{drawn}×", within(area._replace(height=9), 0.4), 7)
        area, drawn = area._replace(top=area.top + 9), 1
    step = min(area.width - 1, (area.height - 0.8) / max(drawn, 1))
    for row in range(drawn):
        with pen.at(area.width / 2, area.top + 0.4 + (row + 0.5) * step, step / 22), pen.sparing(_SYMBOL_STRENGTH):
            draw_symbol(pen, card.symbol)
