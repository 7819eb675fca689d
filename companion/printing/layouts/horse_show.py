"""Horse, assist and event cards. Each shows all that is needed to score it by hand."""

from random import Random

from companion.core.cards import Assist, Event, EventType, Horse, fold
from companion.decks import face
from companion.decks.face import Area
from companion.printing import lettering
from companion.printing.art import anatomy
from companion.printing.art.chance import chance_for
from companion.printing.art.coats import coat_for
from companion.printing.art.emblems import CREAM, GOLD, RIBBON_BLUE, TYPE_COLOURS, draw_rosette, draw_type_icon
from companion.printing.art.horses import draw_horse
from companion.printing.art.scenery import draw_fence, draw_scenery, draw_sparkles, draw_sunburst
from companion.printing.art.tack import draw_tack
from companion.printing.layouts.windows import (
    BANNER_HEIGHT,
    COLUMN,
    HEIGHT,
    WIDTH,
    draw_banner,
    draw_drawing,
    draw_plate,
    number,
    window,
    within,
)
from companion.printing.lettering import Font
from companion.printing.pen import BACKDROP, BLACK, INK, SUBJECT, WHITE, Pen, mix
from companion.printing.shapes import box, oval, star

_STANCES = {
    EventType.JUMPER: (anatomy.JUMP, anatomy.JUMP, anatomy.GALLOP),
    EventType.HUNTER: (anatomy.CANTER, anatomy.GALLOP, anatomy.JUMP),
    EventType.DRESSAGE: (anatomy.TROT, anatomy.EXTENDED_TROT, anatomy.REAR),
    EventType.EQUITATION: (anatomy.PRANCE, anatomy.TROT, anatomy.CANTER),
}
_HORSE_SCALE = 0.195
_SHRUNK_TO_FIT = {anatomy.JUMP: 0.91, anatomy.REAR: 0.9, anatomy.CANTER: 0.97}
_TB_WIDTH = 12.5
_MOST_ROWS = 7
_FAVOR, _PENALTY = "#17753a", "#c2263c"


def draw_horse_card(pen: Pen, horse: Horse) -> None:
    colour = TYPE_COLOURS[horse.main_event]
    with window(pen, face.PICTURE):
        if horse.drawing:
            draw_drawing(pen, horse.drawing)
        else:
            _horse_in_scenery(pen, horse, chance_for(horse))
        draw_banner(pen, horse.name, colour, _TB_WIDTH)
        pen.fill(box(Area(WIDTH - _TB_WIDTH - 0.9, 0.9, _TB_WIDTH, 5), 2), INK)
        pen.write("TB", Area(WIDTH - _TB_WIDTH, 0.9, 4, 5), 2.8, colour)
        pen.write(number(horse.tb), Area(WIDTH - _TB_WIDTH + 4, 1, 6.8, 4.8), 4.2, WHITE)
        _tags(pen, horse.tags)
    with window(pen, face.COLUMN):
        pen.fill(box(COLUMN), INK)
        for row, kind in enumerate(EventType):
            with pen.at(0, row * (COLUMN.height + 0.4) / 4):
                _value_box(pen, kind, horse.value(kind), is_main=kind == horse.main_event)


def draw_assist_card(pen: Pen, assist: Assist) -> None:
    colour, chance = TYPE_COLOURS[assist.type], chance_for(assist)
    points = number(assist.points, "+")
    with window(pen, face.PICTURE):
        with pen.sparing(BACKDROP):
            draw_sunburst(pen, colour, 19, 23.4)
        if assist.drawing:
            draw_drawing(pen, assist.drawing, right=34.6)
        else:
            draw_sparkles(pen, chance, Area(1, 9, 34, 29), 10)
            with pen.at(19, 23.2, 1.35), pen.sparing(SUBJECT):
                draw_tack(pen, assist.name, chance)
        pen.outlined(star(44.6, 20, 9.4, 14, 0.86), CREAM, 0.3)
        pen.write(points, Area(38, 14, 13.2, 12), 10.5)
        pen.write(f"in {assist.type} events", Area(35, 30.4, 19.4, 7), 3)
        draw_banner(pen, assist.name, colour)
    with window(pen, face.COLUMN):
        _type_column(pen, assist.type, "ASSIST", INK)


def draw_event_card(pen: Pen, event: Event) -> None:
    with window(pen, face.PICTURE):
        draw_scenery(pen, event.name, chance_for(event))
        _bunting(pen)
        if event.drawing:
            draw_drawing(pen, event.drawing, right=21)
        else:
            with pen.at(10.6, 18.8, 0.92), pen.sparing(SUBJECT):
                _event_rosette(pen, event.type)
        _favors(pen, event)
        draw_banner(pen, event.name, mix(RIBBON_BLUE, WHITE, 0.6))
    with window(pen, face.COLUMN):
        if event.type:
            _type_column(pen, event.type, "EVENT", RIBBON_BLUE)
        else:
            _choice_column(pen)


def _horse_in_scenery(pen: Pen, horse: Horse, chance: Random) -> None:
    draw_scenery(pen, horse.name, chance)
    stance = chance.choice(_STANCES[horse.main_event])
    scale = _HORSE_SCALE * _SHRUNK_TO_FIT.get(stance, 1)
    ground = HEIGHT - 2.4
    pen.fill(oval(29, ground, 13, 1.1), INK, 0.16)
    if stance is anatomy.JUMP:
        with pen.at(37.5, ground + 0.6, 1.25):
            draw_fence(pen, chance.choice(("#e8384f", RIBBON_BLUE, "#17a08f")))
    cloth = TYPE_COLOURS[horse.main_event] if chance.random() < 0.4 else ""
    with pen.at(30.5, ground - anatomy.GROUND * scale, scale), pen.sparing(SUBJECT):
        draw_horse(pen, stance, coat_for(horse.tags, chance), chance, cloth)


def _tags(pen: Pen, tags: tuple[str, ...]) -> None:
    """Two short tags stand behind the horse's heels; more take a strip along the bottom."""
    size = 2.7
    widths = [lettering.width_of(lettering.tidied(tag), Font.HEAVY, size) + 2.2 for tag in tags]
    if len(tags) <= 2 and all(width < 17 for width in widths):
        for row, (tag, width) in enumerate(zip(tags, widths, strict=True)):
            plate = Area(0.9, HEIGHT - 0.4 - 4 * (len(tags) - row), width, 3.4)
            draw_plate(pen, plate, CREAM)
            pen.write(tag, plate, size)
    else:
        height = 3.6 if sum(widths) < WIDTH else 7
        strip = Area(0.9, HEIGHT - height - 0.7, WIDTH - 1.8, height)
        draw_plate(pen, strip, CREAM)
        pen.write(" · ".join(tags), within(strip, 1, 0.2), size)


def _value_box(pen: Pen, kind: EventType, value: int, is_main: bool) -> None:
    colour = TYPE_COLOURS[kind]
    pen.fill(box(Area(0, 0, COLUMN.width, 9.6)), colour)
    pen.write(kind.upper(), Area(0.7, 0.3, 13, 2.6), 2.1, align="left")
    with pen.at(2.9, 6, 0.22):
        draw_type_icon(pen, kind, colour)
    pen.write(number(value), Area(5.4, 1.6, 5.8, 8.8), 7.8 if 0 <= value <= 9 else 5)
    if is_main:
        pen.fill(oval(12.6, 6, 1.25), BLACK)


def _type_column(pen: Pen, kind: EventType, heading: str, heading_colour: str) -> None:
    colour = TYPE_COLOURS[kind]
    pen.fill(box(COLUMN), colour)
    pen.fill(box(Area(0, 0, COLUMN.width, 4.6)), mix(heading_colour, WHITE, 0.7))
    pen.write(heading, Area(0.5, 0, COLUMN.width - 1, 4.6), 3.2)
    with pen.at(COLUMN.width / 2, 10.4, 0.44):
        draw_type_icon(pen, kind, colour)
    with pen.at(0, COLUMN.height, turn=-90):
        pen.write(kind.capitalize(), Area(1, 3, 22.6, COLUMN.width - 6), 6.4)


def _choice_column(pen: Pen) -> None:
    pen.fill(box(COLUMN), mix(RIBBON_BLUE, WHITE, 0.7))
    pen.write("EVENT", Area(0.5, 0, COLUMN.width - 1, 4.6), 3.2)
    side = COLUMN.width / 2
    for place, (kind, colour) in enumerate(TYPE_COLOURS.items()):
        with pen.at(side * (place % 2 + 0.5), 4.6 + side * (place // 2 + 0.5)):
            pen.fill(box(Area(-side / 2, -side / 2, side, side)), colour)
            with pen.at(0, 0, 0.26):
                draw_type_icon(pen, kind, colour)
    with pen.at(0, COLUMN.height, turn=-90):
        pen.write("Dealer’s choice", Area(1, 1, 18.6, COLUMN.width - 2), 5)


def _event_rosette(pen: Pen, kind: EventType | None) -> None:
    draw_rosette(pen, TYPE_COLOURS[kind] if kind else CREAM)
    if kind:
        with pen.at(0, 0, 0.33):
            draw_type_icon(pen, kind, TYPE_COLOURS[kind])
    else:
        pen.write("?", Area(-5, -5, 10, 10), 8.6)


def _bunting(pen: Pen) -> None:
    colours = list(TYPE_COLOURS.values())
    for flag in range(14):
        with pen.at(2 + 4 * flag, BANNER_HEIGHT):
            pen.outlined("M -1.7 0 L 1.7 0 L 0 3.4 Z", colours[flag % len(colours)], 0.12)


def _favors(pen: Pen, event: Event) -> None:
    rows = [(modifier.points, _who(modifier.word)) for modifier in event.modifiers]
    rows.sort(key=lambda row: -row[0])
    if event.home:
        rows.append((event.home, "the home club"))
    if len(rows) > _MOST_ROWS:
        plate = Area(1, BANNER_HEIGHT + 1.2, WIDTH - 2, HEIGHT - BANNER_HEIGHT - 2.2)
        draw_plate(pen, plate, CREAM)
        pen.write("; ".join(f"{who} {number(points, '+')}" for points, who in rows), within(plate, 1.2, 0.8), 3.4)
        return
    notes = [] if event.type else ["Home club picks the type"]
    notes += [] if rows else ["No favors or penalties"]
    step = min(7.0, 27.4 / (len(rows) + len(notes)))
    plate = Area(21.6, 24.8 - step * (len(rows) + len(notes)) / 2, 33.2, step - 0.9)
    for note in notes:
        draw_plate(pen, plate, GOLD)
        pen.write(note, within(plate, 1, 0.1), 2.7)
        plate = plate._replace(top=plate.top + step)
    for points, who in rows:
        draw_plate(pen, plate, CREAM)
        chip = plate._replace(width=7.6)
        with pen.sparing(SUBJECT):
            draw_plate(pen, chip, _PENALTY if points < 0 else _FAVOR)
        pen.write(number(points, "+"), within(chip, 0.4), 4.6, WHITE)
        pen.write(f"for {who}", Area(plate.left + 8.7, plate.top, plate.width - 9.2, plate.height), 3.3, align="left")
        plate = plate._replace(top=plate.top + step)


def _who(word: str) -> str:
    if fold(word) in list(EventType):
        return f"main event {fold(word)}"
    return f"any {word}" if word.islower() else word
