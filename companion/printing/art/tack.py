"""The things pictured on assist cards, each filling a circle of radius 10."""

from collections.abc import Callable
from random import Random

from companion.printing.art.chance import named_or_any
from companion.printing.art.emblems import CHIN_STRAP, GOLD, HAT_BAND, HEART, HELMET, TOP_HAT, draw_symbol
from companion.printing.pen import INK, WHITE, Pen
from companion.printing.shapes import Place, around, oval, star

_LINE = 0.32
_LEATHER, _DARK_LEATHER = "#a8622f", "#6b4028"
_RED, _GREEN, _BLUE, _STEEL, _VELVET = "#e8384f", "#3fae4e", "#3d7fe0", "#ccd4e2", "#3c3d5c"


def draw_tack(pen: Pen, name: str, chance: Random) -> None:
    """Draws the thing that an assist's name mentions, or else any."""
    named_or_any(_THINGS, name, chance)(pen)


def _shine(pen: Pen, stroke: str) -> None:
    pen.stroke(stroke, WHITE, 0.7, 0.55)


def _saddle(pen: Pen) -> None:
    pen.outlined("M -9 -4 Q 0 -2 8.4 -5 L 9.4 3.6 Q 9.4 6 7 6 L -7 6 Q -9.4 6 -9.4 3.6 Z", _BLUE, _LINE)
    pen.stroke("M -8 -2 L -8.2 3.4 Q -8.2 4.8 -6.8 4.8 L 6.8 4.8 Q 8.2 4.8 8.2 3.4 L 7.6 -2", WHITE, 0.4)
    pen.outlined("M -3 -4 L 6 -5.6 C 8.4 -1 7 4 2.6 4.2 C -2 4.4 -3.2 1 -3 -4 Z", _LEATHER, _LINE)
    pen.stroke("M 4.6 -3 C 6 0 5.4 2.6 2.8 3", GOLD, 0.25)
    seat = "M -8.4 -8.4 C -5 -8 -4 -5.4 0 -5.4 C 3 -5.4 4 -8 6.4 -7.6 Q 7.6 -6 6.6 -4.4 C 0 -1 -10 -1.6 -8.4 -8.4 Z"
    pen.outlined(seat, _DARK_LEATHER, _LINE)
    _shine(pen, "M -7.2 -6.8 Q -4 -4 0 -4.2")
    pen.outlined("M 0.6 -2.6 L 1.8 -2.8 L 1.8 5.6 L 0.6 5.6 Z", _DARK_LEATHER, 0.2)
    for colour, width in ((INK, 1.3), (_STEEL, 0.7)):
        pen.stroke("M 1.2 5.4 C -1 6 -1.2 8 -1.2 9.6 L 3.6 9.6 C 3.6 8 3.4 6 1.2 5.4 Z", colour, width)


def _carrot(pen: Pen) -> None:
    with pen.at(0, 0, 1.08, 42):
        for turn in (-32, 32, 0):
            with pen.at(0, -4, turn=turn):
                pen.outlined("M 0 0 C -2.6 -3 -1.6 -6 0 -7 C 1.6 -6 2.6 -3 0 0 Z", _GREEN, _LINE)
        pen.outlined(
            "M -3.4 -2.6 C -3.4 -5.6 3.4 -5.6 3.4 -2.6 C 3.2 2 1.4 11 0 11 C -1.4 11 -3.2 2 -3.4 -2.6 Z",
            "#ff8a1f",
            _LINE,
        )
        pen.stroke("M 3.2 -1 L 1 -0.8 M -2.8 2 L -0.6 2.2 M 2 5 L 0.4 5.2", INK, 0.3)
        _shine(pen, "M -2.1 -2.6 L -1.9 0.4")


def _apple(pen: Pen) -> None:
    pen.stroke("M 0 -4 Q 0 -7.4 -1.6 -9", _DARK_LEATHER, 1.1)
    pen.outlined("M 0.4 -6.4 C 1 -9.4 4 -10 6.4 -9 C 5.4 -6.4 3 -5.6 0.4 -6.4 Z", _GREEN, _LINE)
    pen.outlined(
        "M 0 -4 C 5 -7.6 9.4 -3.6 8.2 2 C 7 7.6 3 10.4 0 8.6 C -3 10.4 -7 7.6 -8.2 2 C -9.4 -3.6 -5 -7.6 0 -4 Z",
        _RED,
        _LINE,
    )
    _shine(pen, "M -6.2 0.6 Q -6.4 -2.8 -3.6 -3.2")


def _boots(pen: Pen) -> None:
    boot = (
        "M -3.4 -8.6 L 2.2 -9 C 2.6 -4 1.2 0 1.4 3.6 C 2.4 5.6 6.6 5.6 6.6 8 L -3 8 C -3.6 5 -2.4 4 -2.6 2 "
        "Q -4 -3 -3.4 -8.6 Z"
    )
    for x, y in ((2.6, -0.5), (-3.6, 0.5)):
        with pen.at(x, y):
            pen.outlined(boot, _VELVET, _LINE)
            pen.outlined("M -3.4 -8.6 L 2.2 -9 L 2.2 -6 L -3.5 -5.6 Z", _LEATHER, 0.2)
            pen.fill("M -3.3 8 L 6.9 8 L 6.9 9 L 1.6 9 L -0.2 8.4 L -0.2 9.2 L -3.3 9.2 Z", INK)
            _shine(pen, "M 0.6 -4.4 L 0 2 M 2.6 6 L 4.4 6.7")


def _blanket(pen: Pen) -> None:
    blanket = "M -9.6 -2 Q -9.6 -7 -4 -6.6 Q 1 -5 5 -7.6 Q 8.6 -4 10 0 L 9.4 6.6 Q 0 8.2 -9.6 6.6 Z"
    pen.outlined(blanket, _RED, _LINE)
    with pen.inside(blanket):
        pen.stroke("M -6 -8 L -6 8 M 0 -8 L 0 8 M 6 -8 L 6 8 M -10 -3 L 10 -3 M -10 2 L 10 2", INK, 1.8, 0.25)
        pen.stroke("M -3 -8 L -3 8 M 3 -8 L 3 8 M -10 -0.5 L 10 -0.5", WHITE, 0.3, 0.7)
        pen.stroke("M 10 6 Q 0 7.6 -10 6 M 4.6 -7.4 Q 8.2 -4 9.8 0.6", GOLD, 1.5)
    pen.outlined(star(-6, 2.2, 2.4), GOLD, 0.2)


def _top_hat(pen: Pen) -> None:
    pen.outlined(TOP_HAT, _VELVET, _LINE)
    pen.fill(HAT_BAND, _RED)
    _shine(pen, "M -4.4 -6.8 L -3.9 -1.4")
    with pen.at(4, 1.2, 0.28):
        draw_symbol(pen, "flower")


def _helmet(pen: Pen) -> None:
    pen.stroke(CHIN_STRAP, _DARK_LEATHER, 1.1)
    pen.outlined(oval(-1.6, -7.3, 1, 0.7) + HELMET, _VELVET, _LINE)
    pen.stroke("M -9.1 1.6 Q -1 2 6.2 0.8", GOLD, 0.8)
    _shine(pen, "M -7 -1.4 Q -6.2 -4.8 -3 -5.4")
    pen.fill(star(1.6, -2.4, 1.9), GOLD)


def _music(pen: Pen) -> None:
    heads = "".join(Place(x, y, turn=-22).put(oval(0, 0, 3.1, 2.3)) for x, y in ((-5.6, 6.4), (4.6, 4.2)))
    beam = "M -4 -6.6 L 7.5 -9.4 L 7.5 3.6 L 6.2 3.6 L 6.2 -5.4 L -2.7 -3.2 L -2.7 5.8 L -4 5.8 Z "
    pen.outlined(heads + beam, _BLUE, _LINE)
    _shine(pen, "M -7.4 6.4 Q -7 5.2 -5.6 5 M 2.8 4.2 Q 3.2 3 4.6 2.8 M -2.6 -5.8 L 3 -7.2")


def _brush(pen: Pen) -> None:
    with pen.at(0, 0, turn=-14):
        pen.outlined("M -8.4 0 L 8.4 0 L 9.8 6 Q 0 7.4 -9.8 6 Z", "#f7dc94", _LINE)
        pen.stroke("".join(f"M {x} 1 L {x * 1.15} 6 " for x in range(-7, 8)), _LEATHER, 0.25)
        pen.outlined("M -9 1 C -10.6 -4.4 -6 -3.4 0 -3.4 C 6 -3.4 10.6 -4.4 9 1 Z", _LEATHER, _LINE)
        pen.outlined("M -4.4 0 C -5 -9 5 -9 4.4 0 L 2.4 0 C 3 -6 -3 -6 -2.4 0 Z", _RED, _LINE)
        _shine(pen, "M -8 -1.4 Q -7.4 -2.4 -5.6 -2.2")


def _clover(pen: Pen) -> None:
    for colour, width in ((INK, 1.7), (_GREEN, 1.05)):
        pen.stroke("M 0 0 Q -0.4 7 2.6 10", colour, width)
    with pen.at(0, -1, turn=45):
        pen.outlined(around(Place(0, -4.5, 0.45).put(HEART), 4), _GREEN, _LINE)
        pen.fill(around(Place(0, -3.2, 0.22).put(HEART), 4), WHITE, 0.35)


def _bucket(pen: Pen) -> None:
    pen.stroke("M -7.2 -1 C -8 -12.4 8 -12.4 7.2 -1", INK, 0.6)
    pen.outlined("M -6.6 -2 C -4 -7.6 4 -7.6 6.6 -2 Z", "#f7dc94", _LINE)
    oats = ((-3.6, -3.4), (-1.6, -4.8), (-0.6, -3.2), (1.4, -5), (2, -3.3), (4, -3.5))
    pen.fill("".join(oval(x, y, 0.65, 0.32) for x, y in oats), _LEATHER)
    pen.outlined("M -7 -1 L 7 -1 L 5.4 8.4 Q 0 10 -5.4 8.4 Z", _BLUE, _LINE)
    pen.outlined("M -7.6 -2.2 L 7.6 -2.2 L 7.4 -0.4 L -7.4 -0.4 Z", _STEEL, _LINE)
    pen.fill(Place(0, 4, 0.28).put(HEART), WHITE)
    _shine(pen, "M -5.2 1.2 L -4.3 7")


_THINGS: dict[str, Callable[[Pen], None]] = {
    "saddle": _saddle,
    "shoe": lambda pen: draw_symbol(pen, "horseshoe"),
    "carrot": _carrot,
    "apple": _apple,
    "boot": _boots,
    "blanket": _blanket,
    "helmet": _helmet,
    "music": _music,
    "brush": _brush,
    "clover": _clover,
    "bucket": _bucket,
    "hat": _top_hat,
}
