"""The two windows of a face that are free to be drawn in, and the lettering that all cards share."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from companion.decks import face
from companion.decks.face import Area
from companion.errors import CompanionError
from companion.printing.drawings import load_drawing
from companion.printing.pen import INK, SUBJECT, WHITE, Pen
from companion.printing.shapes import box

WIDTH, HEIGHT = face.PICTURE.width, face.PICTURE.height
COLUMN = Area(0, 0, face.COLUMN.width, face.COLUMN.height)
BANNER_HEIGHT = face.BANNER.height
EDGE = Area(0, BANNER_HEIGHT + 0.4, 12.6, HEIGHT - BANNER_HEIGHT - 0.4)
"""The part of the picture that shows in a fan of cards, and so holds all that a player chooses by."""
STAGE = Area(EDGE.width + 0.4, EDGE.top, WIDTH - EDGE.width - 0.4, EDGE.height)
"""The rest of the picture."""


@contextmanager
def window(pen: Pen, area: Area) -> Iterator[None]:
    """Draws from the window's own top left corner, and never over the frame."""
    with pen.inside(box(area)), pen.at(area.left, area.top):
        yield


def draw_banner(pen: Pen, name: str, colour: str, spare: float = 0) -> None:
    """The name across the top, where it shows in a fan of cards. `spare` is kept free on the right."""
    pen.fill(box(Area(0, 0, WIDTH, BANNER_HEIGHT + 0.4)), INK)
    pen.fill(box(Area(0, 0, WIDTH, BANNER_HEIGHT)), colour)
    pen.write(name, Area(1.6, 0.2, WIDTH - 3.2 - spare, BANNER_HEIGHT - 0.4), 5.2, align="left")


def draw_edge(pen: Pen, colour: str) -> None:
    pen.fill(box(EDGE._replace(width=STAGE.left)), INK)
    pen.fill(box(EDGE), colour)


def draw_drawing(pen: Pen, drawing: Path, area: Area) -> None:
    """The user's picture on white. One that cannot be read leaves its place blank."""
    pen.fill(box(area), WHITE)
    with suppress(CompanionError), pen.sparing(SUBJECT):  # Printing has refused it, but a game goes on without.
        pen.paste(load_drawing(drawing), area)


def draw_plate(pen: Pen, area: Area, colour: str) -> None:
    pen.outlined(box(area, min(area.height / 2, 1.8)), colour, 0.25)


def within(area: Area, across: float, down: float = 0) -> Area:
    return Area(area.left + across, area.top + down, area.width - 2 * across, area.height - 2 * down)


def number(value: int, sign: str = "") -> str:
    """With a true minus, and `sign` before any other number."""
    return f"−{-value}" if value < 0 else f"{sign}{value}"
