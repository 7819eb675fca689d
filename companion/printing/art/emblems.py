"""Colours and icons of the event types, the symbols, and the rosette. Each fills a circle of radius 10."""

from colorsys import hls_to_rgb
from random import Random

from companion.core.cards import EventType, fold
from companion.decks.face import Area
from companion.printing.pen import INK, WHITE, Pen, mix
from companion.printing.shapes import Place, Shape, around, box, oval, star

CREAM = "#fff1cf"
GOLD = "#ffc83a"
RIBBON_BLUE = "#2f6fe0"
TYPE_COLOURS = {
    EventType.JUMPER: "#ffe766",
    EventType.HUNTER: "#14603c",
    EventType.DRESSAGE: "#b9a6ff",
    EventType.EQUITATION: "#ee6a30",
}
"""They differ in lightness, so that they stay apart in grey and to colour-blind eyes."""
TYPE_TINTS = dict(zip(EventType, ("#fff3ad", "#a9d8b4", "#d9cfff", "#ffc2a3"), strict=True))
"""For behind small lettering."""

HEART = "M 0 -4.6 C 2.6 -11 10.4 -8.6 9.6 -2 C 9 3 3.4 6 0 9.4 C -3.4 6 -9 3 -9.6 -2 C -10.4 -8.6 -2.6 -11 0 -4.6 Z "
TOP_HAT = "M -6.4 -8 Q 0 -9.6 6.4 -8 L 5.4 4 L 9.8 3 Q 9.6 8 0 8 Q -9.6 8 -9.8 3 L -5.4 4 Z "
HAT_BAND = "M -5.7 0 Q 0 1.4 5.7 0 L 5.5 2.6 Q 0 4 -5.5 2.6 Z "
HELMET = "M -9.4 3.6 C -10.4 -10.6 7.4 -11 6.6 1 L 10.4 3.6 Q 6 5 3 3.6 Z "
CHIN_STRAP = "M -6.4 3.6 L -1 8.6 L 1 3.6"
_LEAF = (
    "M 0 -10 C 3 -10 3 -7 2.4 -5.4 C 6 -8 8 -4 4 -1.2 C 9 -3 9 2.6 3.8 3.6 C 6 6 2.6 7 0.9 6.6 L 0.9 10 L -0.9 10 "
    "L -0.9 6.6 C -2.6 7 -6 6 -3.8 3.6 C -9 2.6 -9 -3 -4 -1.2 C -8 -4 -6 -8 -2.4 -5.4 C -3 -7 -3 -10 0 -10 Z "
)
HORSESHOE = (
    "M -8.2 -9 L -2.6 -9 L -2.6 -6.6 C -5.4 -2 -4.6 4.4 0 4.4 C 4.6 4.4 5.4 -2 2.6 -6.6 L 2.6 -9 L 8.2 -9 L 8.2 -6.8 "
    "L 7.2 -6.4 C 11 1 8 9.4 0 9.4 C -8 9.4 -11 1 -7.2 -6.4 L -8.2 -6.8 Z "
)
_NAILS = "".join(oval(side * x, y, 0.7) for side in (-1, 1) for x, y in ((5.9, -3.2), (6.2, 1.4), (3.8, 5.6)))
MOON = "M 2 -9.4 C -3.6 -5 -2 5.6 9.2 3.8 C 5.6 11.4 -6.4 11.4 -9 2.6 C -10.6 -4 -5.4 -10.2 2 -9.4 Z "

SYMBOLS: dict[str, tuple[Shape, str]] = {
    "heart": (HEART, "#ee3357"),
    "moon": (MOON, "#7a55e0"),
    "horseshoe": (HORSESHOE, "#1fa865"),
    "flower": (around(oval(0, -5.7, 3.7, 4.1), 5), "#3aa0f5"),
    "sun": (star(0, 0, 10, 12, 0.66), "#ff9a16"),
    "star": (star(0, 0.8, 10.2), "#f2b705"),
}
BADGES = (
    oval(0, 0, 9.6),
    box(Area(-8.6, -8.6, 17.2, 17.2), 2),
    star(0, 0, 10.6, 2, 1),
    "M -9 -8.6 L 9 -8.6 C 9.6 2 6 7.4 0 10 C -6 7.4 -9.6 2 -9 -8.6 Z ",
    star(0, 0, 10, 3, 1),
    star(0, 0, 10.4, 8, 0.76),
    oval(0, 0, 6) + around(oval(0, -5, 5.2), 4),
    "M -9.4 8.8 L -9.4 -2 L 0 -10 L 9.4 -2 L 9.4 8.8 Z ",
    "M -5.6 -8.6 L 5.6 -8.6 L 10.2 8.6 L -10.2 8.6 Z ",
    "M -8.8 -9 L 8.8 -9 L 8.8 10 L 0 6 L -8.8 10 Z ",
    "M -9 9 L -9 -1 C -9 -12.6 9 -12.6 9 -1 L 9 9 Z ",
    "M -10 -8.6 L 10 -8.6 L 7 0 L 10 8.6 L -10 8.6 L -7 0 Z ",
)
"""Outlines that a child can tell apart."""


def draw_type_icon(pen: Pen, kind: EventType, background: str, ink: str = INK) -> None:
    """A fence, an oak leaf, a top hat or a helmet, in one ink so that they tell the types apart in greyscale."""
    match kind:
        case EventType.JUMPER:
            pen.stroke("M -7 -7.5 L -7 8 M 7 -7.5 L 7 8 M -9 8 L -5 8 M 5 8 L 9 8", ink, 2.4)
            for y in (-4, 2):
                pen.stroke(f"M -9 {y} L 9 {y}", ink, 3.4)
                pen.fill(box(Area(-4.4, y - 0.9, 3, 1.8)) + box(Area(1.4, y - 0.9, 3, 1.8)), background)
        case EventType.HUNTER:
            with pen.at(0, 0, 1.08, 30):
                pen.fill(_LEAF, ink)
                pen.stroke("M 0 5 L 0 -6 M -4 0.8 L 0 3 L 4 0.8 M -3 -3.6 L 0 -1 L 3 -3.6", background, 0.9)
        case EventType.DRESSAGE:
            pen.fill(TOP_HAT, ink)
            pen.fill(HAT_BAND, background)
        case EventType.EQUITATION:
            pen.fill(HELMET, ink)
            pen.stroke(CHIN_STRAP, ink, 1.5)
            pen.stroke("M -6.4 -1 Q -5.6 -4.4 -2.4 -4.8", background, 1.2)


def ink_on(pen: Pen, colour: str) -> str:
    """What shows on a panel of this colour. A low-ink page has only pale panels."""
    return WHITE if sum(bytes.fromhex(colour[1:])) < 300 and not pen.low_ink else INK


def badge_of(word: str) -> tuple[Shape, str]:
    """An outline and a colour that come from the word alone, so that it looks the same on every card."""
    chance = Random(fold(word))
    shades = hls_to_rgb(chance.random(), chance.uniform(0.5, 0.68), 0.8)
    return chance.choice(BADGES), "#" + bytes(round(255 * shade) for shade in shades).hex()


def symbol_colour(symbol: str) -> str:
    return (SYMBOLS.get(symbol) or badge_of(symbol))[1]


def draw_enamel(pen: Pen, shape: Shape, colour: str) -> None:
    pen.stroke(shape, WHITE, 2.8)
    pen.outlined(shape, mix(colour, INK, 0.2), 0.6)
    with pen.inside(shape), pen.at(-0.6, -1):
        pen.fill(shape, colour)


def draw_badge(pen: Pen, word: str) -> None:
    """Stands for a word that has no drawing of its own."""
    shape, colour = badge_of(word)
    draw_enamel(pen, shape, mix(colour, WHITE, 0.25))
    pen.write(fold(word)[:2].capitalize(), Area(-6.6, -6, 13.2, 12), 10)


def draw_symbol(pen: Pen, symbol: str) -> None:
    if symbol not in SYMBOLS:
        draw_badge(pen, symbol)
        return
    draw_enamel(pen, *SYMBOLS[symbol])
    match symbol:
        case "heart":
            pen.stroke("M -7.2 -2.6 Q -7.2 -5.8 -4.4 -6", WHITE, 1.2, 0.75)
        case "moon":
            pen.stroke("M -7 0 Q -7.2 -4 -4.2 -6.2", WHITE, 1.2, 0.65)
        case "horseshoe":
            pen.fill(_NAILS, WHITE)
        case "flower":
            pen.outlined(oval(0, 0, 2.7), "#fff07a", 0.5)
        case "sun":
            pen.outlined(oval(0, 0, 5.2), "#ffe33d", 0.4)
            pen.fill(oval(-1.8, -1, 0.65) + oval(1.8, -1, 0.65), INK)
            pen.stroke("M -2.2 1.4 Q 0 3.6 2.2 1.4", INK, 0.55)


def draw_rosette(pen: Pen, middle: str = GOLD, ribbon: str = RIBBON_BLUE) -> None:
    """A ribbon whose tails hang down to y = 21. The middle, of radius 5, is left for the caller to fill."""
    for turn in (17, -17):
        with pen.at(0, 0, turn=turn):
            pen.outlined("M -3 0 L 3 0 L 3.2 21 L 0 18 L -3.2 21 Z", ribbon, 0.3)
            pen.stroke("M -1.9 4 L -2 18 M 1.9 4 L 2 18", GOLD, 0.4)
    for radius, colour in ((1.0, ribbon), (0.78, mix(ribbon, WHITE, 0.45))):
        with pen.at(0, 0, radius, 50 * radius):
            pen.outlined(_FRILL, colour, 0.3)
            pen.stroke(_PLEATS, INK, 0.25, 0.45)
    pen.outlined(oval(0, 0, 5.6), GOLD, 0.3)
    pen.outlined(oval(0, 0, 4.8), middle, 0.2)


_FRILL = oval(0, 0, 8.4) + around(oval(0, -8.2, 1.8), 16)
_PLEATS = Place(0, 0, turn=360 / 32).put(around("M 0 -8.8 L 0 -4.8 ", 16))
