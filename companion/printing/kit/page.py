"""The parts that the pages of instructions are made of. Sizes are in millimetres."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from random import Random
from typing import Any, NamedTuple

from companion.core.cards import Card, Deck
from companion.core.game import Game
from companion.core.prompts import Mode
from companion.decks import face
from companion.decks.face import Area
from companion.printing import lettering
from companion.printing.art.anatomy import Stance
from companion.printing.art.coats import coat_for
from companion.printing.art.emblems import CREAM, GOLD, draw_rosette
from companion.printing.art.horses import draw_horse
from companion.printing.faces import draw_windows
from companion.printing.layouts.table import SEAT_COLOURS
from companion.printing.lettering import Font
from companion.printing.pen import BACKDROP, INK, SUBJECT, TINT, WHITE, Align, Pen, mix
from companion.printing.shapes import Point, box, oval, polygon, star

WIDTH, HEIGHT = 188.0, 260.0
"""What can be used of both A4 and Letter."""
BODY = 3.55
"""The size of running text: 10 points."""
GREEN, RED = "#17753a", "#c2263c"
_LINE_STEP = 1.2
_ICON = 21.0
"""The width kept for a rule's picture."""


class Kit(NamedTuple):
    """What one game's kit has of its own."""

    game: type[Game[Any]]
    draw_rules: Callable[[Pen, Deck], None]
    """It is given the game's built-in deck, for its examples."""
    advice: str = ""
    """On laying the table."""
    seats_start: str = ""
    """Words that say where seat 1 is."""
    table_cards: Callable[[int], Sequence[Card]] = lambda players: ()
    """Those that so many players need, besides their seats."""
    draw_middle: Callable[[Pen], None] = lambda pen: None
    """What lies in the middle of the table, seen from above."""
    mode: Mode = "table"
    """The easiest way to play a first game."""
    shared_with: str = ""
    """A sentence on the other games that its cards serve."""
    last_page: Callable[[Pen, Deck], None] | None = None
    """It follows the cards, and is given the deck that is printed."""

    @property
    def has_seats(self) -> bool:
        return self.game.seats[-1] > 1


class Rule(NamedTuple):
    """One numbered paragraph of the rules."""

    heading: str
    text: str
    picture: Callable[[Pen], None]
    """Draws within 10 mm of the origin."""


@contextmanager
def instruction_page(pen: Pen) -> Iterator[None]:
    """Draws from the top left corner of the usable part of this page."""
    with pen.at((pen.width - WIDTH) / 2, (pen.height - HEIGHT) / 2), pen.sparing(SUBJECT):
        yield


def draw_title(pen: Pen, title: str, aim: str, colour: str, stance: Stance, coat: str) -> None:
    """Takes the top 27 mm."""
    draw_panel(pen, Area(0, 0, WIDTH, 27), mix(colour, WHITE, 0.72))
    pen.write(title, Area(6, 2, 135, 14), 12.5, align="left")
    pen.write(aim, Area(6, 15, 138, 10), 4.1, INK, Font.PLAIN, "left")
    for x, y, size in ((143, 6, 1.6), (184, 6, 1.3), (138, 11, 1)):
        pen.fill(star(x, y, size, 4, 0.35), WHITE)
    chance = Random(coat)
    with pen.at(167, 15.2, 0.155):
        draw_horse(pen, stance, coat_for([coat], chance), chance)


def draw_panel(pen: Pen, area: Area, colour: str) -> None:
    """A tinted box, or on a low-ink page an empty one."""
    with pen.sparing(BACKDROP):
        pen.fill(box(area, 4), colour)
    pen.stroke(box(area, 4), mix(colour, INK, 0.15), 0.25)


def draw_heading(pen: Pen, text: str, left: float, top: float) -> None:
    pen.write(text, Area(left, top, WIDTH - left, 7), 5.4, align="left")


def draw_paragraph(
    pen: Pen, text: str, corner: Point, width: float, size: float = BODY, align: Align = "left", font: Font = Font.PLAIN
) -> float:
    """Writes downwards from a top left corner, and returns where the text ends."""
    left, top = corner
    for row in lettering.wrap(text, font, size, width):
        pen.write(row, Area(left, top, width, size * _LINE_STEP), size, INK, font, align)
        top += size * _LINE_STEP
    return top


def draw_rules(pen: Pen, rules: Sequence[Rule], area: Area, colour: str, size: float = BODY) -> None:
    """In two columns, numbered down the first and then down the second."""
    rows, width = (len(rules) + 1) // 2, (area.width - 4) / 2
    for number, rule in enumerate(rules):
        with pen.at(area.left + number // rows * (width + 4), area.top + number % rows * area.height / rows):
            with pen.at(_ICON / 2, 11.5):
                rule.picture(pen)
            draw_badge(pen, _ICON + 4.6, 2.9, str(number + 1), colour)
            pen.write(rule.heading, Area(_ICON + 8.6, 0, width - _ICON - 9, 5.8), size + 1, align="left")
            draw_paragraph(pen, rule.text, (_ICON + 2, 6), width - _ICON - 2, size)


def draw_badge(pen: Pen, x: float, y: float, text: str, colour: str, radius: float = 2.6) -> None:
    with pen.sparing(1):
        pen.fill(oval(x, y, radius), colour)
    pen.write(text, Area(x - radius, y - radius, 2 * radius, 2 * radius), 1.45 * radius, WHITE)


def draw_close_up(pen: Pen, card: Card, corner: Point, scale: float, with_column: bool = False) -> None:
    """A card's picture, and its column beside it. Without frame or code, a camera cannot take it for the card."""
    width = face.PICTURE.width + face.COLUMN.width * with_column
    outline = box(Area(0, 0, width, face.PICTURE.height), 2.5)
    with pen.at(*corner, scale):
        with pen.inside(outline):
            for window, left in [(face.PICTURE, 0.0)] + [(face.COLUMN, face.PICTURE.width)] * with_column:
                with pen.at(left - window.left, -window.top), pen.inside(box(window)):
                    draw_windows(pen, card)
        pen.stroke(outline, INK, 0.25 / scale)


def draw_token(pen: Pen, x: float, y: float, turn: float = 0, back: str = "", colour: str = CREAM) -> None:
    """A tiny card around (x, y): face down if a `back` colour is given, and else face up with a picture in `colour`."""
    with pen.at(x, y, turn=turn):
        pen.outlined(box(Area(-3.2, -4.5, 6.4, 9), 0.8), WHITE, 0.22)
        if back:
            pen.fill(box(Area(-2.6, -3.9, 5.2, 7.8), 0.6), back)
            pen.fill(oval(0, 0, 1.6, 0.8), WHITE)
        else:
            pen.fill(box(Area(-2.6, -3.9, 5.2, 4.4), 0.6), colour)
            pen.stroke("M -2.2 1.8 L 2.2 1.8 M -2.2 3.2 L 0.8 3.2", INK, 0.35)


def draw_pile(pen: Pen, x: float, y: float, back: str = "", colour: str = CREAM) -> None:
    for lift in (0.9, 0, -0.9):
        draw_token(pen, x + lift / 2, y + lift, back=back, colour=colour)


def draw_fan(pen: Pen, colours: Sequence[str]) -> None:
    """A hand of cards around the origin."""
    for number, colour in enumerate(colours):
        with pen.at(0, 9, turn=60 * (number / (len(colours) - 1) - 0.5)):
            draw_token(pen, 0, -10.5, colour=colour)


def draw_bubble(pen: Pen, text: str, y: float = 0) -> None:
    """Something said aloud."""
    with pen.at(0, y), pen.sparing(TINT):
        pen.outlined(box(Area(-9.4, -4, 18.8, 8), 3) + polygon((-1, 3), (-5.5, 6.4), (-5, 3)), GOLD, 0.25)
        pen.write(text, Area(-8.6, -3.6, 17.2, 7.2), 5)


def draw_arrow(pen: Pen, x: float, y: float, turn: float = 0, colour: str = INK) -> None:
    """Five millimetres long around (x, y), pointing right before it is turned."""
    with pen.at(x, y, turn=turn):
        pen.stroke("M -2.4 0 L 2.4 0 M 0.6 -1.8 L 2.4 0 L 0.6 1.8", colour, 0.7)


def draw_round_the_table(pen: Pen) -> None:
    """Turns that pass to the left, which is clockwise from above."""
    pen.outlined(oval(0, 0, 4), CREAM, 0.25)
    for seat, colour in enumerate(SEAT_COLOURS[:4]):
        with pen.at(0, 0, turn=90 * seat):
            pen.outlined(oval(0, 7.2, 2.1), colour, 0.25)
        with pen.at(0, 0, 0.8, 90 * seat + 45):
            draw_arrow(pen, 0, 9, 180)


def draw_first_prize(pen: Pen) -> None:
    with pen.at(0, -3.6, 0.68):
        draw_rosette(pen, CREAM)
        pen.write("1st", Area(-4.4, -4, 8.8, 8), 4.8)
