"""Cards of our own drawing in the layout of Bella Sara's, and photos of piles of them.

The symbols are drawn here afresh and only roughly like the reader's, as a printer's would be.
"""

import math
import random
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import reportlab
from PIL import Image, ImageDraw, ImageFont

from companion.core.cards import SymbolCard
from companion.core.plain_cards import SYMBOLS
from devtools.simulation.bought import bought_face
from devtools.simulation.photos import Camera
from devtools.simulation.things import Hand, Laid

SIZE = 57, 88
_PER_MM, _FINE = 10, 4
_TIMES = {"name": "_er_____.pfb", "message": "_ei_____.pfb", "code": "cob_____.pfb"}
_SYLLABLES = ("ba", "cor", "del", "fi", "gan", "hol", "ka", "lo", "mir", "nu", "pep", "ro", "sil", "tam", "ve", "win")
_SAYINGS = (
    "Be kind to a friend today.",
    "Your dreams can carry you\nover any fence.",
    "Listen to the wind and smile.",
    "Small steps make long journeys.\nTake one now!",
    "A quiet morning is a gift.\nShare it with someone.",
    "You are braver than you think.",
)


class Series(NamedTuple):
    ground: str
    ink: str
    ornament: str
    """"waves", "stars" or "dots"."""
    ornament_ink: str
    name_on_top: bool = False
    solid_hearts: bool = False


SERIES = (
    Series("#5f8fb8", "#ffe14d", "waves", "#a03050"),
    Series("#f0b6c8", "#b0183c", "dots", "#fff4f4"),
    Series("#c0a860", "#5c3890", "stars", "#ffffff"),
    Series("#c8e4f0", "#3c6cb0", "dots", "#5c90c8"),
    Series("#a8d098", "#b02040", "waves", "#50803c", name_on_top=True),
    Series("#c8b0e0", "#c03060", "stars", "#fff0a0", solid_hearts=True),
)


def collection(how_many, seed=0):
    """Cards with names of their own, each with its series. One in eight is an energy card, with no symbols."""
    chance, names = random.Random(seed), {}
    while len(names) < how_many:
        names["".join(chance.sample(_SYLLABLES, chance.choice((2, 3)))).title()] = None
    cards = []
    for number, name in enumerate(names):
        values = chance.choice(SYMBOLS), chance.randint(1, 4), chance.choice(_SAYINGS)
        card = SymbolCard(f"{seed}-{number}", name, *(("", 0, "") if number % 8 == 7 else values))
        cards.append((card, chance.choice(SERIES)))
    return cards


def face_of(card, series=SERIES[0], copy=0, emblem=False):
    """Blue first. Each copy has an activation code of its own."""
    image = Image.new("RGB", (SIZE[0] * _PER_MM, SIZE[1] * _PER_MM), series.ground)
    chance = random.Random(card.id)
    art = bought_face(chance.randrange(2**30))[90:370, 28:-28, ::-1]
    image.paste(Image.fromarray(art).resize((476, 653)), (47, 47))
    _adorn(ImageDraw.Draw(image), series, up_to=(54 if not (card.count or emblem) else 48 - 3.1 * max(card.count, 1)))
    for place in range(card.count or emblem):
        shape = "solid heart" if card.symbol == "heart" and series.solid_hearts else card.symbol
        image.paste(series.ink, (round((49.3 - 3.1 * place) * _PER_MM), 15), _symbol(shape))
    code = "".join(random.Random(f"{card.id} {copy}").choices("ABCDEFGHJKLMNPQRSTUVWXYZ0123456789", k=10))
    lines = [(card.name, "name", 3.4, 2.5 if series.name_on_top else 72.5)]
    top = 72.8 if series.name_on_top else 75.7
    lines += [(line, "message", 2.7, top + 2.8 * row) for row, line in enumerate(card.message.splitlines())]
    lines += [
        (code, "code", 2.8, 81.4),
        ("Visit this horse in its stable! Type the code on our page.", "name", 1.7, 84),
    ]
    for text, style, size, y in lines:
        ImageDraw.Draw(image).text((285, y * _PER_MM), text, "#28242c", _font(style, size), anchor="mm")
    return np.asarray(image)[:, :, ::-1].copy()


@cache
def _font(style, size):
    return ImageFont.truetype(Path(reportlab.__file__).parent / "fonts" / _TIMES[style], size * _PER_MM)


def _adorn(pen, series, up_to):
    """Down both sides, and along the top as far as the symbols."""
    along_top = np.arange(3, 14 if series.name_on_top else up_to, 0.25)
    runs = [[(x, 2.5) for x in along_top[::-1]], *([(x, y) for y in np.arange(3, 70, 0.25)] for x in (2.4, 54.6))]
    for run in np.array(runs[0]), *np.array(runs[1:]):
        if series.ornament == "waves":
            wave = 0.5 * np.sin(np.arange(len(run)) / 12)[:, None]
            pen.line((_PER_MM * (run + wave)).ravel().tolist(), series.ornament_ink, 8)
        for centre in () if series.ornament == "waves" else run[::44]:
            corners = _star(6, 1.3, 0.45) if series.ornament == "stars" else _star(8, 0.8, 0.8)
            pen.polygon((_PER_MM * (centre + corners)).ravel().tolist(), series.ornament_ink)


def _star(points, outer, inner):
    angles = np.arange(2 * points) * math.pi / points
    return np.column_stack([np.sin(angles), -np.cos(angles)]) * np.tile((outer, inner), points)[:, None]


@cache
def _symbol(shape):
    """A mask 3.2 mm square. No shape's name gives an emblem."""
    mask = Image.new("L", (32 * _FINE, 32 * _FINE))
    pen, turn = ImageDraw.Draw(mask), np.linspace(0, 2 * math.pi, 90)

    def fill(x, y, ink):
        pen.polygon(((np.column_stack([x + 1.6, y + 1.65])) * _PER_MM * _FINE).ravel().tolist(), 255 * ink)

    def polar(radius, ink, x=0, y=0):
        fill(x + radius * np.cos(turn), y + radius * np.sin(turn), ink)

    if "heart" in shape:
        x, y = 1.45 * np.sin(turn) ** 3, np.cos(np.outer(turn, (1, 2, 3, 4))) @ (-13, 5, 2, 1) / 13 - 0.2
        x, y = 0.94 * x + 0.34 * y, 0.94 * y - 0.34 * x
        for scale, ink in ((1, 1), (0.75, 0), (0.6, 1), (0.4, 0))[: 1 if "solid" in shape else 4]:
            fill(scale * x + 0.15, scale * y - 0.05, ink)
    elif shape == "moon":
        for radius, ink, x in ((1.38, 1, 0), (1.22, 0, 0), (1.15, 1, 0), (0.82, 0, -0.42)):
            polar(radius, ink, x, x / 4)
    elif shape == "flower":
        for radius, ink in ((1.12, 1), (0.62, 0), (0.3, 1)):
            polar(radius * (1 - 0.19 * np.cos(7 * turn)), ink)
    elif shape == "horseshoe":
        arc = np.radians(np.linspace(-55, 235, 40))
        fill(
            0.3 + np.r_[1.05 * np.cos(arc), 0.55 * np.cos(arc[::-1])],
            np.r_[1.3 * np.sin(arc), 0.9 * np.sin(arc[::-1]) - 0.15],
            1,
        )
    else:
        fill(*np.array([(-1.3, 1), (-1.4, -1), (-0.6, 0), (0, -1.3), (0.6, 0), (1.4, -1), (1.3, 1)]).T, 1)
    return mask.resize((32, 32), Image.Resampling.BOX)


def with_round_corners(face):
    """With an alpha channel. The camera does not average such a picture down, so it should be of about its size."""
    height, width = face.shape[:2]
    mask = Image.new("L", (width, height))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, width - 1, height - 1), width / 16, 255)
    return np.dstack([face, np.asarray(mask)])


def laid_out(faces, seed=0, width=320, gap=8, **scene):
    """In rows, each a little askew and some upside down, and a camera that sees them about `width` pixels wide."""
    chance = random.Random(seed)
    columns = math.ceil(math.sqrt(1.7 * len(faces)))
    rows, laid = math.ceil(len(faces) / columns), []
    steps = SIZE[0] + gap, SIZE[1] + gap
    for number, face in enumerate(faces):
        row, column = divmod(number, columns)
        x, y = (column - (columns - 1) / 2) * steps[0], (row - (rows - 1) / 2) * steps[1]
        angle = chance.uniform(-1, 1) * min(abs(gap) / 2, 8) + 180 * (chance.random() < 0.3)
        size = round(1.2 * width), round(1.2 * width * SIZE[1] / SIZE[0])
        laid.append(Laid(with_round_corners(cv2.resize(face, size, interpolation=cv2.INTER_AREA)), x, y, angle, SIZE))
    across = 1.15 * max(columns * steps[0], rows * steps[1] * 4 / 3) + 30
    pixels = 4 * round(across * width / SIZE[0] / 4)
    return laid, Camera((pixels, pixels * 3 // 4), across, **{"jpeg": 85, "seed": seed} | scene)


def held_up(faces, per_second=8, seed=0):
    """The frames of a webcam to which the cards are shown one by one, in a hand that trembles."""
    chance, camera = random.Random(seed), Camera((800, 600), 160, cloth="light", jpeg=None)
    for face in faces:
        face, angle = (
            with_round_corners(cv2.resize(face, (342, 528), interpolation=cv2.INTER_AREA)),
            chance.uniform(-9, 9),
        )
        for y in [110, 60, 20, *[0] * per_second, 30, 80, *[300] * (per_second // 2)]:
            card = Laid(face, chance.gauss(0, 0.5), y + chance.gauss(0, 0.5), angle + chance.gauss(0, 0.5), SIZE)
            yield camera.photograph([card, Hand(card.x + 45, card.y + 152, 80)], chance.randrange(99))


def photograph(faces, seed=0, width=320, gap=8, **scene):
    """The photo, and where the middle of each card is in it."""
    laid, camera = laid_out(faces, seed, width, gap, **scene)
    return camera.photograph(laid), [camera.project(card.x, card.y) for card in laid]
