"""The backs of the cards.

Office paper lets a face show through, so a back is a close pattern in strong contrast, which drowns it. It has no dark
frame and no squares, since those are what the reader looks for. Its white margin forgives a printer whose two sides
are a little out of line.
"""

from functools import cache
from random import Random
from typing import NamedTuple

from PIL import Image

from companion.core.cards import Assist, Card, Event, Horse, SymbolCard
from companion.decks import face
from companion.decks.face import Area
from companion.printing.art.emblems import CREAM, HEART, HORSESHOE, MOON, RIBBON_BLUE
from companion.printing.pen import INK, WHITE, Pen, mix
from companion.printing.shapes import Place, Shape, around, box, oval, star

_MARGIN = 3.0
_FIELD = Area(_MARGIN, _MARGIN, face.WIDTH - 2 * _MARGIN, face.HEIGHT - 2 * _MARGIN)
_PITCH = 5.2
"""Millimetres between motifs: about the size of the letters and code squares that they have to hide."""
_STAR, _FLOWER = star(0, 0.8, 11, waist=0.52), around(oval(0, -5.7, 3.7, 4.1), 5)


class Back(NamedTuple):
    """The design on the back of all the cards that are shuffled together."""

    name: str
    word: str
    colour: str
    motifs: tuple[Shape, ...]


_ACCENTS = (CREAM, "#ffd23f", "#ff9ccb", "#8fe3ff")
"""The motifs' colours. Scattered by chance, they hide a face's broad patches as their shapes hide its detail."""
STABLE = Back("stable", "STABLE", "#1f8a55", (HORSESHOE,))
EVENT = Back("event", "EVENT", RIBBON_BLUE, (_STAR,))
SYMBOLS = Back("symbols", "HORSES", "#9645c8", (HEART, MOON, _FLOWER))
TABLE = Back("table", "TABLE CARD", "#d9692a", (_FLOWER,))


def render_back(card: Card, dpi: int = 300, low_ink: bool = False) -> Image.Image:
    """The whole 63 × 88 mm back, in RGB."""
    pen = Pen(face.WIDTH, face.HEIGHT, low_ink=low_ink)
    draw_back(pen, card)
    return pen.picture(dpi)


def draw_back(pen: Pen, card: Card) -> None:
    """Draws on white paper, from the origin. A low-ink back inks the motifs instead of the ground between them."""
    back = back_of(card)
    pen.stamp(back.name, Area(0, 0, face.WIDTH, face.HEIGHT), lambda: _draw(pen, back))


def _draw(pen: Pen, back: Back) -> None:
    shades = (mix(back.colour, INK, 0.5), back.colour, back.colour, mix(back.colour, WHITE, 0.45))
    with pen.inside(box(_FIELD, 4)):
        if not pen.low_ink:
            pen.fill(box(_FIELD), back.colour)
        for shape, colour in zip(_pattern(back.motifs), shades if pen.low_ink else _ACCENTS, strict=True):
            pen.fill(shape, colour)
    with pen.at(face.WIDTH / 2, face.HEIGHT / 2):
        pen.outlined(oval(0, 0, 16, 6.4), WHITE, 0.9, back.colour)
        pen.write(back.word, Area(-13, -4, 26, 8), 6.6, INK)


def back_of(card: Card) -> Back:
    match card:
        case Horse() | Assist():
            return STABLE
        case Event():
            return EVENT
        case SymbolCard():
            return SYMBOLS
    return TABLE


@cache
def _pattern(motifs: tuple[Shape, ...]) -> list[Shape]:
    """Tumbled motifs in staggered rows, as one shape for each accent."""
    chance = Random(0)
    places = [
        Place((column + row % 2 / 2) * _PITCH, row * _PITCH * 0.87, chance.uniform(0.19, 0.24), chance.uniform(0, 360))
        for row in range(1, round(face.HEIGHT / _PITCH / 0.87) + 1)
        for column in range(round(face.WIDTH / _PITCH) + 1)
    ]
    chance.shuffle(places)
    groups = [places[first :: len(_ACCENTS)] for first in range(len(_ACCENTS))]
    return ["".join(place.put(chance.choice(motifs)) for place in group) for group in groups]
