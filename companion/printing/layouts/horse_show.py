"""Horse, assist and event cards. Each shows all that is needed to score it by hand."""

import math

from companion.core.cards import Assist, Event, EventType, Horse, fold
from companion.decks import face
from companion.decks.face import Area
from companion.printing.art.chance import chance_for
from companion.printing.art.emblems import (
    CREAM,
    GOLD,
    RIBBON_BLUE,
    TYPE_COLOURS,
    TYPE_TINTS,
    draw_rosette,
    draw_type_icon,
    ink_on,
)
from companion.printing.art.pictograms import draw_home, draw_pictogram, draw_type_tile
from companion.printing.art.portraits import draw_whole_horse
from companion.printing.art.scenery import draw_bunting, draw_scenery, draw_sparkles, draw_sunburst
from companion.printing.art.tack import draw_tack
from companion.printing.layouts.windows import (
    BANNER_HEIGHT,
    COLUMN,
    EDGE,
    HEIGHT,
    STAGE,
    WIDTH,
    draw_banner,
    draw_drawing,
    draw_edge,
    draw_plate,
    number,
    window,
    within,
)
from companion.printing.pen import BACKDROP, BLACK, INK, SUBJECT, WHITE, Pen, mix
from companion.printing.shapes import box, oval, star

FAVOR, PENALTY = "#1c4fc4", "#ffb347"
"""One dark and one light, so that they stay apart in grey and to colour-blind eyes."""
_TB_WIDTH = 12.5
_MOST_ROWS, _MOST_STARS = 7, 4
_EVENT_BLUE = mix(RIBBON_BLUE, WHITE, 0.65)
_HOME = ""
"""Stands for the home club among the words that an event favours."""


def draw_horse_card(pen: Pen, horse: Horse) -> None:
    tint = TYPE_TINTS[horse.main_event]
    with window(pen, face.PICTURE):
        if horse.drawing:
            draw_drawing(pen, horse.drawing, STAGE)
        else:
            draw_scenery(pen, horse.name, chance := chance_for(horse))
            with pen.at(6.6, 3, 0.92):
                draw_whole_horse(pen, horse, chance, TYPE_COLOURS[horse.main_event])
        draw_banner(pen, horse.name, tint, _TB_WIDTH)
        pen.fill(box(Area(WIDTH - _TB_WIDTH - 0.9, 0.9, _TB_WIDTH, 5), 2), INK)
        pen.write("TB", Area(WIDTH - _TB_WIDTH, 0.9, 4, 5), 2.8, tint)
        pen.write(number(horse.tb), Area(WIDTH - _TB_WIDTH + 4, 1, 6.8, 4.8), 4.2, WHITE)
        draw_edge(pen, INK)
        for row, kind in enumerate(EventType):
            with pen.at(0, EDGE.top + row * (EDGE.height + 0.3) / 4):
                _value_box(pen, kind, horse.value(kind), is_main=kind == horse.main_event)
    with window(pen, face.COLUMN):
        _words(pen, (horse.name, *horse.tags))


def draw_assist_card(pen: Pen, assist: Assist) -> None:
    colour, tint, chance = TYPE_COLOURS[assist.type], TYPE_TINTS[assist.type], chance_for(assist)
    points, ink = number(assist.points, "+"), ink_on(pen, colour)
    with window(pen, face.PICTURE):
        with pen.sparing(BACKDROP):
            draw_sunburst(pen, tint, 28, 23.4)
        if assist.drawing:
            draw_drawing(pen, assist.drawing, STAGE._replace(width=28))
        else:
            draw_sparkles(pen, chance, Area(14, 9, 28, 29), 8)
            with pen.at(27.6, 23.2, 1.15), pen.sparing(SUBJECT):
                draw_tack(pen, assist.name, chance)
        pen.outlined(star(48.6, 18, 6.6, 14, 0.86), CREAM, 0.3)
        pen.write(points, Area(43.8, 13.6, 9.6, 8.8), 7.6)
        pen.write(f"in {assist.type} events", Area(41.4, 26.4, 14.2, 10), 2.8)
        draw_banner(pen, assist.name, tint)
        draw_edge(pen, colour)
        pen.write(points, Area(0.3, EDGE.top + 1, EDGE.width - 0.6, 12), 10.5, ink)
        with pen.at(EDGE.width / 2, EDGE.top + 19.6, 0.46):
            draw_type_icon(pen, assist.type, colour, ink)
        pen.write(assist.type.upper(), Area(0.4, EDGE.top + 26, EDGE.width - 0.8, 3), 2.3, ink)
    with window(pen, face.COLUMN):
        _type_column(pen, assist.type, "ASSIST", mix(INK, WHITE, 0.75))
        if not 0 < assist.points <= _MOST_STARS:
            pen.write(points, Area(0.5, 19, COLUMN.width - 1, 20), 10)
        for place in range(assist.points if assist.points <= _MOST_STARS else 0):
            radius = min(6, 10.6 / assist.points)
            pen.fill(star(COLUMN.width / 2, 18.6 + 20.4 * (place + 0.55) / assist.points, radius), INK)


def draw_event_card(pen: Pen, event: Event) -> None:
    with window(pen, face.PICTURE):
        draw_scenery(pen, event.name, chance_for(event))
        draw_bunting(pen, BANNER_HEIGHT, [*TYPE_COLOURS.values()])
        if event.drawing:
            draw_drawing(pen, event.drawing, EDGE._replace(width=17.4))
        else:
            with pen.at(9, 19.6, 0.8), pen.sparing(SUBJECT):
                _event_rosette(pen, event.type)
        _favors(pen, event)
        draw_banner(pen, event.name, _EVENT_BLUE)
    with window(pen, face.COLUMN):
        _type_column(pen, event.type, "EVENT", _EVENT_BLUE)
        with pen.at(0, COLUMN.height, turn=-90):
            named = event.type.capitalize() if event.type else "Dealer’s choice"
            pen.write(named, Area(0.8, 1, 20, COLUMN.width - 2), 5.4)


def favors_of(event: Event) -> list[tuple[int, str]]:
    """Points and words, the best first and the home club last."""
    rows = sorted(((modifier.points, modifier.word) for modifier in event.modifiers), key=lambda row: -row[0])
    return [*rows, (event.home, _HOME)] if event.home else rows


def who(word: str) -> str:
    if word == _HOME:
        return "the home club"
    if fold(word) in list(EventType):
        return f"main event {fold(word)}"
    return f"any {word}" if word.islower() else word


def _value_box(pen: Pen, kind: EventType, value: int, is_main: bool) -> None:
    colour = TYPE_COLOURS[kind]
    ink = ink_on(pen, colour)
    pen.fill(box(Area(0, 0, EDGE.width, (EDGE.height - 0.9) / 4)), colour)
    pen.write(kind.upper(), Area(0.5, 0.1, EDGE.width - 0.8, 2.1), 1.8, ink, align="left")
    pen.write(number(value), Area(0.2, 1, 6, 7.8), 7.2 if 0 <= value <= 9 else 4.6, ink)
    with pen.at(9.2, 4.9, 0.24):
        draw_type_icon(pen, kind, colour, ink)
    if is_main:
        pen.outlined(oval(STAGE.left + 1.2, 4, 1.3), BLACK, 0.6, WHITE)


def _words(pen: Pen, words: tuple[str, ...]) -> None:
    """Each with its pictogram, in as many columns as it takes."""
    pen.fill(box(COLUMN), CREAM)
    across = math.ceil(math.sqrt(len(words) / 4))
    width, height = COLUMN.width / across, COLUMN.height / max(3, math.ceil(len(words) / across))
    side = min(width, 0.76 * height)
    for place, word in enumerate(words):
        with pen.at(place % across * width, place // across * height):
            with pen.at(width / 2, 0.54 * side, side / 22):
                draw_pictogram(pen, word)
            if place or len(word) < 12:  # A long name stands in the banner alone.
                pen.write(word, Area(0.3, side, width - 0.6, height - side), 2.6)


def _type_column(pen: Pen, kind: EventType | None, heading: str, heading_colour: str) -> None:
    pen.fill(box(COLUMN), TYPE_TINTS[kind] if kind else CREAM)
    pen.fill(box(COLUMN._replace(height=4.6)), heading_colour)
    pen.write(heading, Area(0.5, 0, COLUMN.width - 1, 4.6), 3.2)
    places = {kind: (0, 0)} if kind else dict(zip(EventType, ((-3, -3), (3, -3), (-3, 3), (3, 3)), strict=True))
    for shown, (x, y) in places.items():
        with pen.at(COLUMN.width / 2 + x, 11.6 + y, 0.6 if kind else 0.29), pen.sparing(SUBJECT):
            draw_type_tile(pen, shown)


def _event_rosette(pen: Pen, kind: EventType | None) -> None:
    draw_rosette(pen, colour := TYPE_COLOURS[kind] if kind else CREAM)
    if kind:
        with pen.at(0, 0, 0.33):
            draw_type_icon(pen, kind, colour, ink_on(pen, colour))
    else:
        pen.write("?", Area(-5, -5, 10, 10), 8.6)


def _favors(pen: Pen, event: Event) -> None:
    rows = favors_of(event)
    if len(rows) > _MOST_ROWS:
        plate = Area(1, BANNER_HEIGHT + 1.2, WIDTH - 2, HEIGHT - BANNER_HEIGHT - 2.2)
        draw_plate(pen, plate, CREAM)
        listed = "; ".join(f"{who(word)} {number(points, '+')}" for points, word in rows)
        pen.write(listed, within(plate, 1.2, 0.8), 3.4)
        return
    notes = [] if event.type else ["Home club picks the type"]
    notes += [] if rows else ["No favors or penalties"]
    step = min(9.6, 29.4 / (len(rows) + len(notes)))
    plate = Area(18, 24.4 - step * (len(rows) + len(notes)) / 2, 37, step - 0.8)
    for note in notes:
        draw_plate(pen, plate, GOLD)
        pen.write(note, within(plate, 1, 0.1), 2.9)
        plate = plate._replace(top=plate.top + step)
    for points, word in rows:
        _favor(pen, plate, points, word)
        plate = plate._replace(top=plate.top + step)


def _favor(pen: Pen, plate: Area, points: int, word: str) -> None:
    chip = plate._replace(width=7.6)
    draw_plate(pen, plate, CREAM)
    with pen.sparing(1):  # White lettering needs all of its panel's ink.
        draw_plate(pen, chip, PENALTY if points < 0 else FAVOR)
    pen.write(number(points, "+"), within(chip, 0.4), 5.2, INK if points < 0 else WHITE)
    with pen.at(plate.left + 8.3 + plate.height / 2, plate.top + plate.height / 2, plate.height / 22.5):
        if word == _HOME:
            draw_home(pen)
        else:
            draw_pictogram(pen, word)
    left = plate.left + 8.9 + plate.height
    pen.write(f"for {who(word)}", plate._replace(left=left, width=WIDTH - 1.4 - left), 3.1, align="left")
