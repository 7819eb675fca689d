"""What printed cards look like when flat: all that they share, and each card's own face."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from companion.core.cards import Card
from companion.decks import codes, face
from companion.vision.cache import cached, state_of
from companion.vision.geometry import Array, Size
from companion.vision.pictures import warp
from companion.vision.printed.aligning import Target
from companion.vision.printed.codebook import DATA
from companion.vision.printed.flattening import COARSE, FINE, GRID, MODULE, evened, mask_of, window
from companion.workers import stop_if_told

BLUR = 0.5
"""Millimetres, about that of a sharp picture of a whole table."""
_SOFTENING = 1.3
"""Fine pixels of further blur, for a card that is small in its picture."""
_DRAWN = 4 * FINE[0], 4 * FINE[1]
_DRAWING_VERSION = 3
"""Raise it when the way of making templates changes, so that those in the cache are made again."""
_KEPT = 512
"""Faces in memory."""
_MM_AN_INCH = 25.4
_INK, _TYPICAL = 40, 185
"""Grey levels of the frame, and of a window whose picture is not known."""


def _shrunk(drawn: Array) -> Array:
    soft = cv2.GaussianBlur(drawn, (0, 0), BLUR * _DRAWN[0] / GRID.width)
    return cv2.resize(soft, FINE, interpolation=cv2.INTER_AREA)


def _as_seen(fine: Array, size: Size, soft: bool) -> Array:
    grey = fine.astype(np.float32)
    return evened(cv2.GaussianBlur(grey, (0, 0), _SOFTENING) if soft else grey, size, soft)


@cache
def _blank() -> Array:
    drawn = np.full(_DRAWN[::-1], 255, np.uint8)
    for area, grey in (face.FRAME, _INK), (face.PICTURE, _TYPICAL), (face.COLUMN, _TYPICAL), (face.PANEL, 255):
        drawn[window(area, _DRAWN)] = grey
    modules = np.where(DATA, 128, 255 * ~codes.patterns(["0" * 10])[0]).astype(np.uint8)
    drawn[window(face.CODE, _DRAWN)] = modules.repeat(8, axis=0).repeat(8, axis=1)
    return _shrunk(drawn)


@cache
def blank(soft: bool) -> Target:
    """A face with nothing on it that tells one card from another."""
    return Target(_as_seen(_blank(), COARSE, soft))


def blank_with_code(signs: Array, soft: bool) -> Target:
    modules = np.zeros(COARSE[::-1], np.float32)
    modules[window(face.CODE, COARSE)][DATA] = 127 * signs
    data = cv2.GaussianBlur(modules.repeat(2, axis=0).repeat(2, axis=1), (0, 0), 2 * BLUR / MODULE)
    return Target(_as_seen(_blank() + data, COARSE, soft))


SHARED = mask_of(COARSE, face.FRAME, margin=MODULE) - mask_of(COARSE, face.PICTURE, face.COLUMN, margin=-MODULE)
"""Where all faces are alike."""
SHARED[window(face.CODE, COARSE)] = ~DATA
WINDOWS = mask_of(FINE, face.PICTURE, face.COLUMN, margin=-MODULE / 2)
"""Where faces differ, but for their codes."""
CODE = mask_of(COARSE, face.CODE)
LETTERING = mask_of(FINE, face.BANNER, face.COLUMN, margin=-MODULE / 2)
"""The name along the top, and the column."""
NAME = mask_of(FINE, face.Area(5, 4.3, 40, 5.4))


class Look(NamedTuple):
    """One of the ways in which a card may have been printed."""

    low_ink: bool
    edition: int


class Templates:
    """A face takes some 10 ms to draw, so each is drawn when it is first needed and then kept in `cache`."""

    def __init__(
        self, cards: Iterable[Card], cache: Path | None = None, progress: Callable[[int, int], None] | None = None
    ) -> None:
        self.cards = list(dict.fromkeys(cards))
        self._cache = cache and cache / "faces"
        self._progress = progress
        self._all: dict[Look, Array] = {}
        self.looks = [Look(low_ink, edition) for low_ink in (False, True) for edition in face.EDITIONS]
        """The likeliest first."""
        self.of = lru_cache(_KEPT)(self._of)

    def expect(self, look: Look) -> None:
        """A family's cards mostly look alike."""
        self.looks = sorted(self.looks, key=look.__ne__)

    def _of(self, card: Card, look: Look, soft: bool) -> Array:
        """Evened, on the fine grid, and with a blank code."""
        stop_if_told()
        state = f"{_DRAWING_VERSION} {state_of(card.drawing)}"
        drawn = cached(self._cache, f"face {look} {card!r}", state, lambda: _draw(card, look, state))
        return _as_seen(np.frombuffer(drawn, np.uint8).reshape(FINE[::-1]), FINE, soft)

    def all(self, look: Look) -> Array:
        """Every card's windows, with a row for each pixel and a column for each card. The first call draws them."""
        if look not in self._all:
            windows = np.empty((np.count_nonzero(WINDOWS), len(self.cards)), np.float32)
            for column, card in enumerate(self.cards):
                windows[:, column] = self.of(card, look, False)[WINDOWS > 0]
                if self._progress:
                    self._progress(column + 1, len(self.cards))
            self._all[look] = windows
        return self._all[look]


@lru_cache(_KEPT)
def _draw(card: Card, look: Look, state: str) -> bytes:
    """`state` only keeps a face whose drawing has changed from being remembered."""
    from companion.printing.faces import render_face  # The PDF libraries are slow to import.

    dpi = round(_MM_AN_INCH * _DRAWN[0] / GRID.width)
    drawn = np.asarray(render_face(card, dpi=dpi, low_ink=look.low_ink, edition=look.edition).convert("L"))
    across, down = drawn.shape[1] / face.WIDTH, drawn.shape[0] / face.HEIGHT
    step = GRID.width / _DRAWN[0]
    to_drawn = [
        [across * step, 0, across * (GRID.left + step / 2) - 0.5],
        [0, down * step, down * (GRID.top + step / 2) - 0.5],
    ]
    fine = _shrunk(warp(drawn, np.array(to_drawn), _DRAWN))
    panel = window(face.PANEL, FINE, -MODULE / 2)
    fine[panel] = _blank()[panel]
    return fine.tobytes()
