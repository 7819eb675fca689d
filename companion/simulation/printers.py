"""What a home printer, a pair of scissors and a child's crayons make of a card's face."""

from dataclasses import dataclass
from functools import lru_cache
from random import Random

import cv2
import numpy as np

from companion.core.cards import Card
from companion.decks import face as layout
from companion.frames import Frame
from companion.simulation.faces import printed

_FURTHEST_CUT = 3.0
"""Millimetres by which a cut may be astray."""


@dataclass(frozen=True)
class Printer:
    """By default it prints perfectly."""

    is_grey: bool = False
    paleness: float = 0
    """The share of the ink that is missing everywhere."""
    banding: float = 0
    """The further share that is missing in the bands that a clogged nozzle leaves."""
    empty_ink: int | None = None
    """The colour channel that is not printed, except in black."""
    miscut: float = 0
    """Millimetres, at most."""
    is_coloured_in: bool = False

    @classmethod
    def at_home(cls, rng: Random) -> "Printer":
        is_grey, is_worn = rng.random() < 0.5, rng.random() < 0.5
        return cls(
            is_grey=is_grey,
            paleness=rng.uniform(0, 0.4) if is_worn else 0,
            banding=rng.uniform(0, 0.3) if is_worn else 0,
            empty_ink=None if is_grey else rng.choice((None, 0, 1, 2)),
            miscut=rng.uniform(0, _FURTHEST_CUT),
            is_coloured_in=is_grey and rng.random() < 0.4,
        )


PERFECT = Printer()


@lru_cache(maxsize=256)
def printed_by(printer: Printer, card: Card, copy: int) -> Frame:
    face, rng = printed(card, copy), Random(f"{card.id} {copy}")
    if printer == PERFECT:
        return face
    height, width = face.shape[:2]
    pixels = width / layout.WIDTH
    ink = 255 - face.astype(np.float32)
    if printer.is_grey:
        ink[:] = cv2.cvtColor(ink, cv2.COLOR_BGR2GRAY)[..., None]
    if printer.empty_ink is not None:
        ink[..., printer.empty_ink] = ink.min(axis=2)
    is_in_a_band = (np.arange(height) / pixels + rng.uniform(0, 6)) % 6 < 1.2
    ink *= (1 - printer.paleness) * np.where(is_in_a_band, 1 - printer.banding, 1)[:, None, None]
    crayon = np.ones_like(ink)
    for _ in range(6 if printer.is_coloured_in else 0):
        start, end = ((rng.randrange(width), rng.randrange(height // 2)) for _ in range(2))
        cv2.line(crayon, start, end, [rng.uniform(0.45, 1) for _ in range(3)], round(rng.uniform(3, 10) * pixels))
    across, down = (rng.uniform(-printer.miscut, printer.miscut) * pixels for _ in range(2))
    shift, paper = np.array([[1, 0, across], [0, 1, down]]), ((255 - ink) * crayon).astype(np.uint8)
    return cv2.warpAffine(paper, shift, (width, height), borderValue=(255, 255, 255))
