"""Drawings that the rules pages of the games with symbol cards share."""

from companion.core.cards import Deck, SymbolCard, plural
from companion.decks.face import Area
from companion.printing import backs
from companion.printing.art.emblems import GOLD, symbol_colour
from companion.printing.kit import page
from companion.printing.kit.page import GREEN, RED, WIDTH, draw_close_up, draw_token
from companion.printing.lettering import Font
from companion.printing.pen import WHITE, Pen, mix

PLAYERS = ["Ann", "Ben", "Cleo"]
_PAIRS = (("S02", "S04"), ("S19", "S35"), ("S09", "S26"))
"""Cards with the same kind of symbol, with the same number, and with neither."""
HEART, MOON, HORSESHOE, FLOWER, SUN = map(symbol_colour, ("heart", "moon", "horseshoe", "flower", "sun"))
BACK = backs.SYMBOLS.colour
SHARED = "One set of these cards serves Moonlight’s, Leonardo’s and Bella’s Games, so print only one."
TEXT = 3.9
"""These games have few rules, so their type is large."""


def draw_what_matches(pen: Pen, deck: Deck) -> None:
    page.draw_heading(pen, "Two cards match if they have the same kind of symbol, or the same number", 0, 32)
    for column, ids in enumerate(_PAIRS):
        one, other = (card for card in deck.all(SymbolCard) if card.id in ids)
        left = 64.5 * column
        draw_close_up(pen, one, (left, 42), 0.515)
        draw_close_up(pen, other, (left + 30, 42), 0.515)
        same = f"Both have {plural(one.symbol) if one.symbol == other.symbol else one.count}"
        draw_answer(pen, left + 29.5, 68, one.matches(other), same if one.matches(other) else "No match")
        pen.write(f"{one.symbols} and {other.symbols}", Area(left, 71.5, 59, 5), page.BODY, font=Font.PLAIN)


def draw_answer(pen: Pen, x: float, y: float, yes: bool, words: str) -> None:
    with pen.sparing(1):
        pen.write(f"{'✓' if yes else '×'} {words}", Area(x - 30, y - 3, 60, 6), 4.8, GREEN if yes else RED)


def draw_example_panel(pen: Pen, heading: str) -> None:
    page.draw_panel(pen, Area(0, 188, WIDTH, 72), mix(GOLD, WHITE, 0.8))
    page.draw_heading(pen, heading, 4, 190)


def draw_spread(pen: Pen) -> None:
    for x, y, turn in ((-5.5, -4, -20), (0, -5, 8), (5, -3, 25), (-4, 5, 14), (3, 5.5, -12)):
        draw_token(pen, x, y, turn, BACK)


def draw_onto_a_pile(pen: Pen) -> None:
    draw_token(pen, -6, -5, -14, colour=SUN)
    page.draw_arrow(pen, -3.5, 4.5, 35)
    page.draw_pile(pen, 4.5, 4, colour=SUN)


def draw_from_a_pile(pen: Pen) -> None:
    page.draw_pile(pen, -5, 4.5, BACK)
    page.draw_arrow(pen, -2.5, -4.5, -35)
    draw_token(pen, 5.5, -4, 14, colour=FLOWER)
