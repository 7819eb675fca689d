"""Seeded, simulated photos of cards on a table, each with the truth about it."""

import math
import random
import string
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
import segno

from companion.core.cards import TABLE_CARDS, Card
from companion.decks import face
from companion.decks.codes import code_of
from companion.decks.loading import load_deck
from companion.frames import Frame
from companion.printing.faces import render_face
from companion.sightings import Point
from companion.simulation.camera import Cloth
from devtools.simulation.photos import Camera
from devtools.simulation.things import Laid

FACE_DPI = 150
_CLOTHS: tuple[Cloth, ...] = ("dark", "light", "wood", "patterned")
_LABEL = 50, 50
"""Millimetres."""
_APART = 100
"""Millimetres between cards' centres: corners may touch, but no code is covered."""


class Setting(NamedTuple):
    size: tuple[int, int]
    table_width: float
    tilts: tuple[float, float]
    blurs: tuple[float, float] = (0.6, 1.2)

    def __str__(self) -> str:
        least, most = self.tilts
        tilt = f"{most:g}°" if least == most else f"to {most:g}°"
        return f"{self.size[0]} × {self.size[1]}, {self.table_width / 10:g} cm, {tilt}"


SETTINGS = (
    Setting((1280, 720), 1000, (0, 30)),
    Setting((640, 480), 600, (0, 30)),
    Setting((640, 480), 900, (0, 15)),
    Setting((1920, 1080), 800, (50, 50)),
)


class Photo(NamedTuple):
    picture: Frame
    cards: list[tuple[Card, list[Point]]]
    """Each with its corners in the picture."""
    camera: Camera


@cache
def known_cards() -> tuple[Card, ...]:
    return (*load_deck("horse-show"), *load_deck("symbols"), *TABLE_CARDS)


@cache
def face_of(card: Card) -> Frame:
    return np.ascontiguousarray(np.asarray(render_face(card, dpi=FACE_DPI).convert("RGB"))[..., ::-1])


def random_camera(setting: Setting, chance: random.Random) -> Camera:
    return Camera(
        setting.size,
        setting.table_width,
        tilt=chance.uniform(*setting.tilts),
        blur=chance.uniform(*setting.blurs),
        brightness=chance.uniform(0.8, 1.05),
        uneven=chance.uniform(0.2, 0.5),
        warmth=chance.uniform(0.05, 0.3),
        glare=chance.uniform(0.3, 0.7),
        cloth=chance.choice(_CLOTHS),
        seed=chance.randrange(2**32),
    )


def scatter(camera: Camera, faces: Sequence[Frame], chance: random.Random) -> list[Laid]:
    """Lay as many of the faces as there is room for, in order, at any rotation and wholly in view."""
    laid: list[Laid] = []
    width, height = camera.size
    for _ in range(60 * len(faces)):
        x, y = (chance.uniform(-0.5, 0.5) * camera.table_width for _ in "xy")
        card = Laid(faces[len(laid)], x, y, chance.uniform(0, 360))
        if any(math.dist((x, y), (other.x, other.y)) < _APART for other in laid):
            continue
        if all(0 < u < width and 0 < v < height for u, v in corners_in(camera, card)):
            laid.append(card)
            if len(laid) == len(faces):
                break
    return laid


def corners_in(camera: Camera, card: Laid) -> list[Point]:
    return [camera.project(*corner) for corner in card.corners]


def photos(setting: Setting, seeds: range, cards_each: int = 10, labels: int = 0) -> Iterator[Photo]:
    """Among the cards lie so many `labels`: other products' codes, too fine or too spoilt to decode."""
    for seed in seeds:
        chance = random.Random(f"{setting} {seed}")
        camera, cards = random_camera(setting, chance), chance.sample(known_cards(), cards_each)
        laid = scatter(camera, [*(_spoilt_label(chance) for _ in range(labels)), *map(face_of, cards)], chance)
        truth = [(card, corners_in(camera, place)) for card, place in zip(cards, laid[labels:], strict=False)]
        laid[:labels] = [replace(label, size=_LABEL) for label in laid[:labels]]
        yield Photo(camera.photograph(laid), truth, camera)


def _spoilt_label(chance: random.Random) -> Frame:
    """A web address, with its data turned half round between its finder squares."""
    label = drawn_code(f"https://example.org/{chance.getrandbits(64):x}", 330, border=2)
    label[110:, 110:] = label[110:, 110:][::-1, ::-1].copy()
    label[-20:] = label[:, -20:] = 255
    return label


def drawn_code(text: str, side: int, border: int = 0, **options: int | str) -> Frame:
    """Any QR code, `side` pixels square. `options` are segno's."""
    modules = np.pad(np.array(segno.make_qr(text, boost_error=False, **options).matrix, np.uint8), border)
    fine = cv2.resize(255 - 255 * modules, None, fx=16, fy=16, interpolation=cv2.INTER_NEAREST)
    return cv2.cvtColor(cv2.resize(fine, (side, side), interpolation=cv2.INTER_AREA), cv2.COLOR_GRAY2BGR)


def part(picture: Frame, area: face.Area) -> Frame:
    """A square area of a card's face, to look at or to paint over."""
    left, top, side, _ = (round(length * picture.shape[1] / face.WIDTH) for length in area)
    return picture[top : top + side, left : left + side]


def with_code(card: Card, text: str, mask: int = 2) -> Frame:
    """A card's face, but for another code of the same make."""
    picture = face_of(card).copy()
    code = part(picture, face.CODE)
    code[:] = drawn_code(text, len(code), version=1, error="h", mask=mask)
    return picture


def stranger_photos(setting: Setting, seeds: range, cards_each: int = 16) -> Iterator[tuple[Frame, int]]:
    """Photos of cards in our own frame with codes that are not ours, each with its count of cards."""
    for seed in seeds:
        chance = random.Random(f"strangers {setting} {seed}")
        camera = random_camera(setting, chance)
        laid = scatter(camera, [_stranger(chance) for _ in range(cards_each)], chance)
        yield camera.photograph(laid), len(laid)


def _stranger(chance: random.Random) -> Frame:
    """Half differ from one of our codes in one character, some of them under another mask; half are other decks'."""
    card = chance.choice(known_cards()[::8])
    if chance.random() < 0.5:
        return with_code(card, code_of(Card(card.id, f"Another deck's {chance.random()}")))
    code, at = code_of(chance.choice(known_cards())), chance.randrange(10)
    letter = chance.choice([letter for letter in string.ascii_uppercase + string.digits if letter != code[at]])
    return with_code(card, code[:at] + letter + code[at + 1 :], mask=chance.choice([2, 2, 2, chance.randrange(8)]))
