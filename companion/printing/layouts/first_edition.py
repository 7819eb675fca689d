"""The faces that releases up to b35b53f printed.

Families still play with them and the reader compares covered cards with these, so nothing here may change.
"""

from companion.core.cards import Assist, Card, Event, EventType, Horse, SymbolCard
from companion.decks import face
from companion.decks.face import Area
from companion.printing import lettering
from companion.printing.art.chance import chance_for
from companion.printing.art.emblems import (
    CREAM,
    GOLD,
    RIBBON_BLUE,
    SYMBOLS,
    draw_enamel,
    draw_rosette,
    draw_symbol,
    draw_type_icon,
)
from companion.printing.art.portraits import draw_head, draw_whole_horse
from companion.printing.art.scenery import WINDOW, draw_bunting, draw_scenery, draw_sparkles, draw_sunburst
from companion.printing.art.tack import draw_tack
from companion.printing.layouts.horse_show import favors_of, who
from companion.printing.layouts.table import draw_table_card
from companion.printing.layouts.windows import (
    BANNER_HEIGHT,
    COLUMN,
    HEIGHT,
    WIDTH,
    draw_banner,
    draw_plate,
    number,
    window,
    within,
)
from companion.printing.lettering import Font
from companion.printing.pen import BACKDROP, BLACK, INK, SUBJECT, TINT, WHITE, Pen, mix
from companion.printing.shapes import box, oval, star

_COLOURS = dict(zip(EventType, ("#ffd633", "#7fd470", "#c7a4f7", "#ff9c94"), strict=True))
_OTHER_SYMBOLS = ("#17a0a8", "#8ab82f", "#e8743b", "#b968d9", "#e0608a")
_TB_WIDTH = 12.5
_MOST_ROWS = 7
_FAVOR, _PENALTY = "#17753a", "#c2263c"
_SYMBOL_STRENGTH, _PORTRAIT_STRENGTH = 0.5, 0.26
"""Their shares of ink on a low-ink card. Together they cover much more of it than a whole horse does."""
# How large the symbols are, and where, like the pips on a die.
_PIPS = {
    1: (1.15, ((0, 0),)),
    2: (0.76, ((-5.4, -6.8), (5.4, 6.8))),
    3: (0.64, ((0, -7.2), (-7.2, 7), (7.2, 7))),
    4: (0.62, ((-7.2, -7.4), (7.2, -7.4), (-7.2, 7.4), (7.2, 7.4))),
    5: (0.46, ((-8.4, -9.4), (8.4, -9.4), (0, 0), (-8.4, 9.4), (8.4, 9.4))),
    6: (0.45, tuple((x, y) for x in (-6.5, 6.5) for y in (-10.2, 0, 10.2))),
}


def draw_first_edition(pen: Pen, card: Card) -> None:
    match card:
        case Horse():
            _horse_card(pen, card)
        case Assist():
            _assist_card(pen, card)
        case Event():
            _event_card(pen, card)
        case SymbolCard():
            _symbol_card(pen, card)
        case _:
            draw_table_card(pen, card, _COLOURS)


def _horse_card(pen: Pen, horse: Horse) -> None:
    colour = _COLOURS[horse.main_event]
    with window(pen, face.PICTURE):
        draw_scenery(pen, horse.name, chance := chance_for(horse))
        draw_whole_horse(pen, horse, chance, colour)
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


def _assist_card(pen: Pen, assist: Assist) -> None:
    colour, chance = _COLOURS[assist.type], chance_for(assist)
    points = number(assist.points, "+")
    with window(pen, face.PICTURE):
        with pen.sparing(BACKDROP):
            draw_sunburst(pen, colour, 19, 23.4)
        draw_sparkles(pen, chance, Area(1, 9, 34, 29), 10)
        with pen.at(19, 23.2, 1.35), pen.sparing(SUBJECT):
            draw_tack(pen, assist.name, chance)
        pen.outlined(star(44.6, 20, 9.4, 14, 0.86), CREAM, 0.3)
        pen.write(points, Area(38, 14, 13.2, 12), 10.5)
        pen.write(f"in {assist.type} events", Area(35, 30.4, 19.4, 7), 3)
        draw_banner(pen, assist.name, colour)
    with window(pen, face.COLUMN):
        _type_column(pen, assist.type, "ASSIST", INK)


def _event_card(pen: Pen, event: Event) -> None:
    with window(pen, face.PICTURE):
        draw_scenery(pen, event.name, chance_for(event))
        draw_bunting(pen, BANNER_HEIGHT, [*_COLOURS.values()])
        with pen.at(10.6, 18.8, 0.92), pen.sparing(SUBJECT):
            _event_rosette(pen, event.type)
        _favors(pen, event)
        draw_banner(pen, event.name, mix(RIBBON_BLUE, WHITE, 0.6))
    with window(pen, face.COLUMN):
        if event.type:
            _type_column(pen, event.type, "EVENT", RIBBON_BLUE)
        else:
            _choice_column(pen)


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
    colour = _COLOURS[kind]
    pen.fill(box(Area(0, 0, COLUMN.width, 9.6)), colour)
    pen.write(kind.upper(), Area(0.7, 0.3, 13, 2.6), 2.1, align="left")
    with pen.at(2.9, 6, 0.22):
        draw_type_icon(pen, kind, colour)
    pen.write(number(value), Area(5.4, 1.6, 5.8, 8.8), 7.8 if 0 <= value <= 9 else 5)
    if is_main:
        pen.fill(oval(12.6, 6, 1.25), BLACK)


def _type_column(pen: Pen, kind: EventType, heading: str, heading_colour: str) -> None:
    colour = _COLOURS[kind]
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
    for place, (kind, colour) in enumerate(_COLOURS.items()):
        with pen.at(side * (place % 2 + 0.5), 4.6 + side * (place // 2 + 0.5)):
            pen.fill(box(Area(-side / 2, -side / 2, side, side)), colour)
            with pen.at(0, 0, 0.26):
                draw_type_icon(pen, kind, colour)
    with pen.at(0, COLUMN.height, turn=-90):
        pen.write("Dealer’s choice", Area(1, 1, 18.6, COLUMN.width - 2), 5)


def _event_rosette(pen: Pen, kind: EventType | None) -> None:
    draw_rosette(pen, _COLOURS[kind] if kind else CREAM)
    if kind:
        with pen.at(0, 0, 0.33):
            draw_type_icon(pen, kind, _COLOURS[kind])
    else:
        pen.write("?", Area(-5, -5, 10, 10), 8.6)


def _favors(pen: Pen, event: Event) -> None:
    rows = [(points, who(word)) for points, word in favors_of(event)]
    if len(rows) > _MOST_ROWS:
        plate = Area(1, BANNER_HEIGHT + 1.2, WIDTH - 2, HEIGHT - BANNER_HEIGHT - 2.2)
        draw_plate(pen, plate, CREAM)
        pen.write("; ".join(f"{whom} {number(points, '+')}" for points, whom in rows), within(plate, 1.2, 0.8), 3.4)
        return
    notes = [] if event.type else ["Home club picks the type"]
    notes += [] if rows else ["No favors or penalties"]
    step = min(7.0, 27.4 / (len(rows) + len(notes)))
    plate = Area(21.6, 24.8 - step * (len(rows) + len(notes)) / 2, 33.2, step - 0.9)
    for note in notes:
        draw_plate(pen, plate, GOLD)
        pen.write(note, within(plate, 1, 0.1), 2.7)
        plate = plate._replace(top=plate.top + step)
    for points, whom in rows:
        draw_plate(pen, plate, CREAM)
        chip = plate._replace(width=7.6)
        with pen.sparing(SUBJECT):
            draw_plate(pen, chip, _PENALTY if points < 0 else _FAVOR)
        pen.write(number(points, "+"), within(chip, 0.4), 4.6, WHITE)
        pen.write(f"for {whom}", Area(plate.left + 8.7, plate.top, plate.width - 9.2, plate.height), 3.3, align="left")
        plate = plate._replace(top=plate.top + step)


def _symbol_card(pen: Pen, card: SymbolCard) -> None:
    colour, chance = _symbol_colour(card.symbol), chance_for(card)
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
        with pen.at(44, 13), pen.sparing(_PORTRAIT_STRENGTH):
            draw_head(pen, chance, colour)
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


def _symbols(pen: Pen, card: SymbolCard) -> None:
    """Up to six are drawn one by one; more are a number beside one."""
    size, places = _PIPS.get(card.count, (0.85, ((0, -5),)))
    for x, y in places:
        with pen.at(x, y, size):
            _symbol(pen, card.symbol)
    if card.count not in _PIPS:
        plate = Area(-10, 5.6, 20, 8.6)
        draw_plate(pen, plate, CREAM)
        pen.write(f"× {card.count}", plate, 7)


def _symbol_colour(symbol: str) -> str:
    return SYMBOLS[symbol][1] if symbol in SYMBOLS else _OTHER_SYMBOLS[sum(map(ord, symbol)) % len(_OTHER_SYMBOLS)]


def _symbol(pen: Pen, symbol: str) -> None:
    if symbol in SYMBOLS:
        draw_symbol(pen, symbol)
    else:
        draw_enamel(pen, oval(0, 0, 9.6), colour := _symbol_colour(symbol))
        pen.fill(oval(0, 0, 8.2), mix(colour, WHITE, 0.6))
        pen.write(symbol, Area(-7.4, -3.6, 14.8, 7.2), 6)
