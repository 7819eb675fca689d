"""A small picture for each word by which an event can favour a horse, for a child who cannot read yet.

Each fills a circle of radius 10, and has an outline of its own, so that it is told apart in grey too.
"""

from companion.core.cards import EventType, fold
from companion.decks.face import Area
from companion.printing.art.coats import ALSO_CALLED, COATS, MARKING, Coat
from companion.printing.art.emblems import BADGES, TYPE_COLOURS, draw_badge, draw_type_icon, ink_on
from companion.printing.pen import INK, SUBJECT, WHITE, Pen, mix
from companion.printing.shapes import box, oval

_HEAD = (
    "M -8 12 C -7.6 2 -5 -4 -0.6 -5.6 L 0 -8.6 L 2.2 -5.6 C 4 -4 6 -1 8 1.6 C 8.8 3.6 6.6 5.2 5 4.2 "
    "C 3.8 3.2 2.4 3.2 1.4 2.2 C 1.4 5 3 8 4.4 12 Z "
)
_MANE = "M -12 12 C -12 0 -8 -7.4 -0.4 -6.6 L 0.4 -4.8 C -3.6 -2.6 -4.6 4 -4.6 12 Z "
_MARKS = {
    "plain": "",
    "patches": oval(-1.4, 6, 3.2, 3.4) + oval(5.4, 0, 2.2, 3),
    "spots": "".join(oval(x, y, 0.95) for x, y in ((-2.4, 0.6), (-0.2, 3.6), (-2.8, 5), (0.8, 7), (4.4, 1.4), (-2, 8))),
    "dapples": "".join(oval(x, y, 1.1) for x, y in ((-2, 1), (-0.4, 4), (-3, 5.4), (0.4, 7.4))),
}
_ARROW = oval(-2.6, 2.6, 5) + "M 1 -1 L 7.4 -7.4 M 1.4 -7.6 L 7.6 -7.6 L 7.6 -1.4 "
_SEXES = {
    "mare": (oval(0, -3.4, 5) + "M 0 1.6 L 0 9 M -3.8 5.6 L 3.8 5.6 ", "#ff6fae"),
    "gelding": (_ARROW, "#4aa3ff"),
    "stallion": (_ARROW + oval(-2.6, 2.6, 0.6), "#ff9a16"),
}


def draw_pictogram(pen: Pen, word: str) -> None:
    word = fold(word)
    with pen.sparing(SUBJECT):
        if (coat := ALSO_CALLED.get(word, word)) in COATS:
            _coat(pen, COATS[coat], BADGES[list(COATS).index(coat)])
        elif word in _SEXES:
            sign, colour = _SEXES[word]
            pen.stroke(sign, INK, 3.8)
            pen.stroke(sign, colour, 2.2)
        elif word in list(EventType):
            draw_type_tile(pen, EventType(word))
        else:
            draw_badge(pen, word)


def draw_type_tile(pen: Pen, kind: EventType) -> None:
    colour = TYPE_COLOURS[kind]
    pen.outlined(box(Area(-9.4, -9.4, 18.8, 18.8), 2.4), colour, 0.5)
    with pen.at(0, 0, 0.76):
        draw_type_icon(pen, kind, colour, ink_on(pen, colour))


def draw_home(pen: Pen) -> None:
    """A barn, for the home club."""
    with pen.sparing(SUBJECT):
        pen.outlined("M -9 8.6 L -9 -1 L -6 -6.4 L 0 -9.4 L 6 -6.4 L 9 -1 L 9 8.6 Z", "#d8433c", 0.6)
        pen.stroke("M -4 8 L -4 0 L 4 0 L 4 8 Z M -4 0 L 4 8 M 4 0 L -4 8", WHITE, 1.2)


def _coat(pen: Pen, coat: Coat, outline: str) -> None:
    pen.outlined(outline, "#dff1ff", 0.7)
    with pen.inside(outline):
        pen.outlined(_HEAD, coat.body, 0.4)
        with pen.inside(_HEAD):
            colours = {"patches": MARKING, "spots": coat.hair, "dapples": mix(coat.body, WHITE, 0.8)}
            if marks := _MARKS[coat.pattern]:
                pen.fill(marks, colours[coat.pattern])
        pen.outlined(_MANE, coat.hair, 0.4)
        pen.outlined(oval(2.4, -2, 0.55), INK, 0.3, WHITE)
