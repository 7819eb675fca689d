"""The ink of a PDF, and photos of printed cards lying face up and face down."""

import math
import random
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import pypdfium2
from PIL import Image

from companion.core.cards import TABLE_CARDS, Card
from companion.decks import face
from companion.decks.loading import load_deck
from companion.frames import Frame
from companion.printing.backs import render_back
from companion.printing.faces import render_face
from companion.printing.kit import phone_stands
from companion.sightings import Sighting
from companion.vision.reader import DeckReader
from devtools.simulation.photos import Camera
from devtools.simulation.things import Laid

CARDS = (*load_deck("horse-show"), *load_deck("symbols"), *TABLE_CARDS)
SHOW_THROUGH = 0.15
"""How much a black face darkens its back. Office paper is sold as about 90% opaque, so this errs on the thin side."""
_DPI = 120
VIEWS = {
    "720p, 85 cm (the kit's highest phone)": ((1280, 720), 10 * phone_stands.WIDEST_VIEW, 0),
    "720p, 73 cm, 40° (the kit's cereal box)": ((1280, 720), 730, phone_stands.SLOPE),
    "720p, 100 cm, 30°": ((1280, 720), 1000, 30),
    "640 × 480, 90 cm, 15°": ((640, 480), 900, 15),
    "640 × 480, 110 cm, 15° (beyond the reader's reach)": ((640, 480), 1100, 15),
}


def ink_of(pdf: Path) -> float:
    """Cyan, magenta, yellow and black summed over all pages, with black in place of what the other three share."""
    total = 0.0
    with pypdfium2.PdfDocument(pdf) as document:
        for page in document:
            cmy = 1 - page.render(60 / 72).to_numpy()[..., :3] / np.float32(255)
            total += float((cmy.sum(axis=2) - 2 * cmy.min(axis=2)).mean())
    return total


def face_up(card: Card, low_ink: bool) -> Frame:
    return _as_frame(render_face(card, dpi=_DPI, low_ink=low_ink))


def face_down(card: Card, low_ink: bool) -> Frame:
    """The back, with the face showing through."""
    through = cv2.GaussianBlur(cv2.flip(face_up(card, low_ink), 1), (0, 0), 1) / 255
    return (_as_frame(render_back(card, _DPI, low_ink)) * (1 - SHOW_THROUGH * (1 - through))).astype(np.uint8)


def read_photo(reader: DeckReader, pictures: Sequence[Frame], view: str, seed: int) -> tuple[Sighting, ...]:
    """Photographs up to twelve cards in a grid, at any rotation."""
    chance = random.Random(seed)
    size, width, tilt = VIEWS[view]
    camera = Camera(
        size,
        width,
        tilt=tilt,
        blur=chance.uniform(0.6, 1.2),
        uneven=chance.uniform(0.2, 0.5),
        glare=chance.uniform(0.3, 0.7),
        cloth=("dark", "light", "wood", "patterned")[seed % 4],
        seed=seed,
    )
    step = math.hypot(face.WIDTH, face.HEIGHT)
    laid = [
        Laid(picture, (place % 4 - 1.5) * step, (place // 4 - 1) * step, chance.uniform(0, 360))
        for place, picture in enumerate(pictures)
    ]
    return reader.read(camera.photograph(laid)).sightings


def _as_frame(picture: Image.Image) -> Frame:
    return cv2.cvtColor(np.asarray(picture), cv2.COLOR_RGB2BGR)
