"""Backgrounds for the picture window, in millimetres from its top left corner."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from companion.decks import face
from companion.decks.face import Area
from companion.printing.art.chance import named_or_any
from companion.printing.pen import INK, WHITE, Pen, mix
from companion.printing.shapes import Place, around, box, oval, polygon, star

WINDOW = Area(0, 0, face.PICTURE.width, face.PICTURE.height)
_HORIZON = 28
_CLOUD = (
    "M -5 1.4 C -7 1.4 -6.8 -1.2 -4.4 -1 C -4.4 -3.6 -0.6 -4.2 0.4 -2 "
    "C 2 -3.2 4.2 -2 3.9 -0.6 C 6.4 -0.8 6.4 1.4 4.6 1.4 Z "
)
_BLOSSOM = around(oval(0, -0.42, 0.3), 5)


@dataclass(frozen=True)
class _Landscape:
    sky: tuple[str, str]
    far: str
    ground: str
    overhead: Callable[[Pen, Random], None]
    distance: Callable[[Pen, Random, str], None]
    leaves: str
    flowers: str


def draw_scenery(pen: Pen, name: str, chance: Random) -> None:
    """The landscape that a card's name suggests, or else any."""
    landscape = named_or_any(_LANDSCAPES, name, chance)
    pen.fade(box(WINDOW), 6, _HORIZON, landscape.sky)
    with pen.at(WINDOW.width / 2, 0, mirrored=chance.random() < 0.5), pen.at(-WINDOW.width / 2, 0):
        landscape.overhead(pen, chance)
        landscape.distance(pen, chance, landscape.far)
        meadow = f"M 0 {_HORIZON} C 16 {_HORIZON - 1.5} 34 {_HORIZON + 2} 56 {_HORIZON} L 56 40 L 0 40 Z"
        pen.fade(meadow, _HORIZON, WINDOW.height, (mix(landscape.ground, "#ffffe0", 0.4), landscape.ground))
        if landscape.leaves:
            for x, size in ((52, 1.05), (47, 0.7), (3, 0.8)):
                with pen.at(x + chance.uniform(-1, 1), _HORIZON + 1.5, size):
                    _tree(pen, landscape.leaves)
    for x in range(2, 56, 4):
        with pen.at(x + chance.uniform(-1.5, 1.5), chance.uniform(31.5, 38.5)):
            pen.stroke(
                "M -0.6 -0.6 L -0.2 0.2 M 0 -0.9 L 0 0.2 M 0.6 -0.6 L 0.2 0.2", mix(landscape.ground, INK, 0.2), 0.16
            )
            if landscape.flowers and chance.random() < 0.6:
                with pen.at(0, -1.1):
                    pen.fill(_BLOSSOM, landscape.flowers)
                    pen.fill(oval(0, 0, 0.22), "#ffc83a")
    if pen.low_ink:
        # Covered and not left out, so that `chance` goes on to choose the same horse as on a full-colour card.
        pen.fill(box(WINDOW), WHITE)


def draw_sunburst(pen: Pen, colour: str, x: float, y: float) -> None:
    pen.fill(box(WINDOW), mix(colour, WHITE, 0.25))
    with pen.at(x, y):
        pen.fill(around(polygon((0, 0), (-9, -70), (9, -70)), 12), mix(colour, WHITE, 0.5))


def draw_sparkles(pen: Pen, chance: Random, area: Area, count: int) -> None:
    for n in range(count):
        x = area.left + area.width * (n + chance.random()) / count
        with pen.at(x, area.top + area.height * chance.random(), chance.uniform(0.5, 1.3)):
            pen.fill(star(0, 0, 1, 4, 0.3), WHITE)


def draw_fence(pen: Pen, colour: str) -> None:
    """A show jump standing on the origin."""
    for y in (-4.6, -2):
        pen.outlined(box(Area(-5, y, 10, 1)), WHITE, 0.15)
        pen.fill("".join(box(Area(x, y, 1.6, 1)) for x in (-3.9, -0.8, 2.3)), colour)
    pen.outlined(box(Area(-5.8, -5.8, 1.1, 5.8), 0.3) + box(Area(4.7, -5.8, 1.1, 5.8), 0.3), WHITE, 0.15)


def _tree(pen: Pen, leaves: str) -> None:
    pen.fill("M -0.4 -5 L 0.4 -5 L 0.7 0 L -0.7 0 Z", "#8a6248")
    pen.fill(oval(-2, -5, 2.3) + oval(2, -5, 2.3) + oval(0, -7.4, 2.8) + oval(0, -5, 2), leaves)
    pen.fill(oval(-0.6, -8, 1.5) + oval(-2.4, -5.6, 1.2) + oval(1.7, -5.6, 0.9), mix(leaves, WHITE, 0.25))


def _clouds(pen: Pen, chance: Random) -> None:
    for x in (7, 27, 49):
        with pen.at(x + chance.uniform(-4, 4), chance.uniform(11, 16), chance.uniform(0.6, 1)):
            pen.fill(_CLOUD, WHITE, 0.85)


def _sun(pen: Pen, chance: Random) -> None:
    x = chance.uniform(8, 14)
    for radius, opacity in ((11, 0.2), (8, 0.3), (5, 1)):
        pen.fill(oval(x, 20, radius), "#fff3b0", opacity)
    pen.stroke("M 44 12 Q 45 11 46 12.2 Q 47 11 48 12 M 49 15 Q 49.7 14.2 50.4 15.1 Q 51.1 14.2 51.8 15", INK, 0.2, 0.6)


def _stars(pen: Pen, chance: Random) -> None:
    draw_sparkles(pen, chance, Area(0, 8, 56, 13), 14)
    pen.fill(oval(8, 13.5, 4.8), "#fff6cc", 0.25)
    pen.fill(oval(8, 13.5, 3.2), "#fff6cc")


def _rainbow(pen: Pen, chance: Random) -> None:
    for band, colour in enumerate(("#ff8f9c", "#ffc078", "#fff08a", "#9be59b", "#8fc4ff", "#c3a2f5")):
        pen.stroke(oval(24, 34, 24.5 - 1.1 * band), colour, 1.15)
    _clouds(pen, chance)


def _snow(pen: Pen, chance: Random) -> None:
    pen.fill("".join(oval(x, chance.uniform(7, 26), chance.uniform(0.2, 0.5)) for x in range(1, 56, 2)), WHITE)


def _hills(pen: Pen, chance: Random, colour: str) -> None:
    pen.fill(oval(chance.uniform(34, 48), 34, 28, 13), mix(colour, WHITE, 0.3))
    pen.fill(oval(chance.uniform(4, 14), 34, 26, 10.5), colour)
    posts = "".join(f"M {x} 25.6 L {x} 30 " for x in range(1, 56, 5))
    pen.stroke(posts + "M 0 26.4 L 56 26.4 M 0 27.7 L 56 27.7", WHITE, 0.4)


def _mountains(pen: Pen, chance: Random, colour: str) -> None:
    for x, size in ((28, 0.8), (8, 1), (46, 1.15)):
        peak = Place(x + chance.uniform(-3, 3), 30, size)
        pen.fill(peak.put("M -16 0 L 0 -13 L 16 0 Z"), colour)
        pen.fill(peak.put("M -4.9 -9 L 0 -13 L 4.9 -9 L 2.4 -9.6 L 1 -8 L -1 -9.6 L -2.6 -8.4 Z"), WHITE)
        pen.fill(peak.put("M 0 -13 L 16 0 L 4 0 Z"), INK, 0.1)


def _sea(pen: Pen, chance: Random, colour: str) -> None:
    pen.fade(box(Area(0, 22, 56, 9)), 22, 30, (colour, mix(colour, WHITE, 0.55)))
    for x in range(2, 56, 6):
        with pen.at(x, chance.uniform(23.5, 27)):
            pen.stroke("M 0 0 Q 0.8 0.6 1.6 0 Q 2.4 0.6 3.2 0", WHITE, 0.2)
    pen.fill("M 51 17.4 L 53.6 21.6 L 51 21.6 Z M 50.6 18.4 L 50.6 21.6 L 48.8 21.6 Z", WHITE)
    pen.fill("M 48.6 22 L 53.8 22 L 53 23 L 49.4 23 Z", "#e8384f")


_LANDSCAPES = {
    "meadow": _Landscape(("#6cc2f5", "#dff5ff"), "#8ccf86", "#6dbf55", _clouds, _hills, "#47a259", WHITE),
    "rainbow": _Landscape(("#8fd3fa", "#eefaff"), "#9fd98f", "#7cc95e", _rainbow, _hills, "", "#ff8fb8"),
    "sunset": _Landscape(("#ff94a6", "#ffe3a3"), "#c58fb5", "#a9c25d", _sun, _mountains, "", "#fff6e0"),
    "moon": _Landscape(("#6468cf", "#d2b4f0"), "#7f83cc", "#5fae93", _stars, _hills, "#3f8a86", "#fff6cc"),
    "splash": _Landscape(("#62c8f0", "#e6fbff"), "#2fa9d6", "#f2d28b", _clouds, _sea, "", ""),
    "snow": _Landscape(("#8cb9ee", "#e6efff"), "#a3b4e0", "#cfe0f7", _snow, _mountains, "", ""),
    "harvest": _Landscape(("#9fd8e8", "#fff0c9"), "#dcc070", "#b9c04f", _clouds, _hills, "#f08a3a", "#e8503a"),
    "garden": _Landscape(("#b5c4ff", "#ffe6f1"), "#a9dba0", "#86cf72", _clouds, _hills, "#ffa3c8", "#ffd9ea"),
    "wood": _Landscape(("#70bff0", "#e3f6ff"), "#8fa6d6", "#69bd66", _clouds, _mountains, "#3f9a62", "#b79bff"),
    "seaside": _Landscape(("#c79bf0", "#ffd9a8"), "#5f9fdc", "#f0c98a", _sun, _sea, "", ""),
}


def draw_bunting(pen: Pen, top: float, colours: Sequence[str]) -> None:
    for flag in range(14):
        with pen.at(2 + 4 * flag, top):
            pen.outlined("M -1.7 0 L 1.7 0 L 0 3.4 Z", colours[flag % len(colours)], 0.12)
