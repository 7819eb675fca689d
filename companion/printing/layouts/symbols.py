"""Symbol cards: the symbols beside a horse's portrait, and its message in the column."""

from dataclasses import replace
from random import Random

from companion.core.cards import SymbolCard
from companion.decks import face
from companion.decks.face import Area
from companion.printing.art import anatomy
from companion.printing.art.chance import chance_for
from companion.printing.art.coats import coat_for
from companion.printing.art.emblems import CREAM, draw_symbol, symbol_colour
from companion.printing.art.horses import draw_horse
from companion.printing.art.scenery import WINDOW, draw_scenery, draw_sparkles
from companion.printing.layouts.windows import COLUMN, draw_banner, draw_drawing, draw_plate, window
from companion.printing.lettering import Font
from companion.printing.pen import BACKDROP, TINT, WHITE, Pen, mix
from companion.printing.shapes import box, oval

_FAIRY_MANES = ("#ff9ccb", "#b99af7", "#6fd6d0", "#8fbcff", "#ffd166")
_SYMBOL_STRENGTH, _PORTRAIT_STRENGTH = 0.5, 0.26
"""Their shares of ink on a low-ink card. Together they cover much more of it than a whole horse does."""
_BOW = "M 0 0 C 9 -10 10 8 0 0 L 4.4 8 L 1.6 7.4 L 0 2 L -1.6 7.4 L -4.4 8 L 0 0 C -10 8 -9 -10 0 0 Z"
_STANCES = tuple(
    replace(anatomy.PRANCE, neck=neck, head=head, windswept=windswept)
    for neck, head, windswept in ((-6, 52, False), (-10, 62, False), (-8, 56, True), (-12, 48, False))
)
# How large the symbols are, and where, like the pips on a die.
_PIPS = {
    1: (1.15, ((0, 0),)),
    2: (0.76, ((-5.4, -6.8), (5.4, 6.8))),
    3: (0.64, ((0, -7.2), (-7.2, 7), (7.2, 7))),
    4: (0.62, ((-7.2, -7.4), (7.2, -7.4), (-7.2, 7.4), (7.2, 7.4))),
    5: (0.46, ((-8.4, -9.4), (8.4, -9.4), (0, 0), (-8.4, 9.4), (8.4, 9.4))),
    6: (0.45, tuple((x, y) for x in (-6.5, 6.5) for y in (-10.2, 0, 10.2))),
}


def draw_symbol_card(pen: Pen, card: SymbolCard) -> None:
    colour, chance = symbol_colour(card.symbol), chance_for(card)
    tint = mix(colour, WHITE, 0.6)
    with window(pen, face.PICTURE), pen.sparing(BACKDROP):
        if card.symbol and card.count > 0:
            pen.fade(box(WINDOW), 7, 40, (mix(colour, WHITE, 0.5), mix(colour, WHITE, 0.75)))
            pen.fill(oval(44, 24, 15), WHITE, 0.25)
            draw_sparkles(pen, chance, Area(29, 9, 26, 28), 8)
            with pen.at(15, 23.2), pen.sparing(_SYMBOL_STRENGTH):
                _symbols(pen, card)
        else:
            draw_scenery(pen, card.name, chance)
        if card.drawing:
            draw_drawing(pen, card.drawing, left=29.6 if card.count else 0)
        else:
            with pen.sparing(_PORTRAIT_STRENGTH):
                _portrait(pen, chance, colour)
        with pen.sparing(TINT):
            draw_banner(pen, card.name, tint)
    with window(pen, face.COLUMN):
        pen.fill(box(COLUMN), mix(colour, WHITE, 0.8))
        pen.fill(box(Area(0, 0, COLUMN.width, 10.6)), tint)
        count, _, noun = card.symbols.partition(" ")
        pen.write(count, Area(0.5, 0, COLUMN.width - 1, 8), 7)
        pen.write(noun, Area(0.5, 7, COLUMN.width - 1, 3.2), 2.6)
        if card.message:
            pen.write(card.message, Area(0.6, 11.2, COLUMN.width - 1.2, 27.8), 3, font=Font.PLAIN)


def _portrait(pen: Pen, chance: Random, bow: str) -> None:
    coat = coat_for((), chance)
    if chance.random() < 0.5:
        coat = replace(coat, hair=chance.choice(_FAIRY_MANES))
    stance = chance.choice(_STANCES)
    poll = anatomy.figure(stance).head
    with pen.at(44, 13, 0.39, mirrored=True), pen.at(-poll.x, -poll.y):
        draw_horse(pen, stance, coat, chance)
        if chance.random() < 0.5:
            with pen.at(poll.x - 9, poll.y + 3, turn=-20):
                pen.outlined(_BOW, bow, 0.6)
                pen.outlined(oval(0, 0, 1.7), bow, 0.6)


def _symbols(pen: Pen, card: SymbolCard) -> None:
    """Up to six are drawn one by one; more are a number beside one."""
    size, places = _PIPS.get(card.count, (0.85, ((0, -5),)))
    for x, y in places:
        with pen.at(x, y, size):
            draw_symbol(pen, card.symbol)
    if card.count not in _PIPS:
        plate = Area(-10, 5.6, 20, 8.6)
        draw_plate(pen, plate, CREAM)
        pen.write(f"× {card.count}", plate, 7)
