"""The cards that speak to the camera. Each says what it is for."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from companion.core.cards import DRAW, PASS, Card, ChoiceCard, EventType, SeatCard
from companion.decks import face
from companion.decks.face import Area
from companion.printing.art.emblems import CREAM, TYPE_TINTS, draw_rosette, draw_type_icon
from companion.printing.art.scenery import draw_sunburst
from companion.printing.layouts.windows import COLUMN, draw_banner, draw_plate, window, within
from companion.printing.lettering import Font
from companion.printing.pen import BACKDROP, INK, WHITE, Pen, mix
from companion.printing.shapes import box, oval, star

SEAT_COLOURS = ("#ff8f8f", "#74bdfa", "#7ddba0", "#ffb65c", "#d3a0f2", "#63d8dc")


def draw_table_card(pen: Pen, card: Card, type_colours: Mapping[EventType, str] = TYPE_TINTS) -> None:
    if isinstance(card, SeatCard):
        use = "Lay this at your place. The cards nearest to it are yours."
        with _explained(pen, card, SEAT_COLOURS[card.seat % len(SEAT_COLOURS)], use):
            pen.write(str(card.seat + 1), Area(-10, -12, 20, 24), 20)
    elif isinstance(card, ChoiceCard):
        use = f"For a dealer’s choice: lay this in view to make it {card.type}."
        with _explained(pen, card, type_colours[card.type], use), pen.at(0, 0, 0.78):
            draw_type_icon(pen, card.type, CREAM)
    elif card == PASS:
        with _explained(pen, card, "#b4c0d8", "No horse to enter? Lay this by your seat to sit the event out."):
            for x, y, size in ((-4.6, 3.4, 13), (1.8, -0.6, 9.5), (6, -4.6, 6.5)):
                pen.write("Z", Area(x - 8, y - 8, 16, 16), size)
    elif card == DRAW:
        with _explained(pen, card, "#8fe0c4", "In Leonardo’s Game: show this by your seat when you draw a card."):
            for turn in (-20, 0, 20):
                with pen.at(0, 12, turn=turn):
                    pen.outlined(box(Area(-4.4, -19, 8.8, 12.6), 1), "#74bdfa", 0.4)
                    pen.fill(star(0, -12.7, 2.8), WHITE)
    else:
        with _explained(pen, card, "#b4c0d8", card.id), pen.at(0, -3, 0.6):
            draw_rosette(pen)


@contextmanager
def _explained(pen: Pen, card: Card, colour: str, use: str) -> Iterator[None]:
    """Draws all but the emblem, which the caller puts in a circle of radius 11 around the origin."""
    with window(pen, face.COLUMN):
        pen.fill(box(COLUMN), colour)
        with pen.at(0, COLUMN.height, turn=-90):
            pen.write(card.name, Area(1.5, 1, COLUMN.height - 3, COLUMN.width - 2), 10)
    with window(pen, face.PICTURE), pen.sparing(BACKDROP):
        draw_sunburst(pen, colour, 14, 23.2)
        draw_banner(pen, card.name, colour)
        plate = Area(28.4, 11.2, 25.8, 24)
        draw_plate(pen, plate, mix(colour, WHITE, 0.75))
        pen.write(use, within(plate, 1.4, 1), 3.6, INK, Font.PLAIN)
        with pen.at(14, 23.2):
            pen.outlined(oval(0, 0, 11.6), CREAM, 0.4)
            yield
