"""What printed cards look like when flat: all that they share, and each card's own face."""

import hashlib
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import replace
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

SHIPPED = Path(__file__).with_name("faces.zip")
"""The built-in cards' faces, ready drawn by `python -m devtools.faces`."""
BLUR = 0.5
"""Millimetres, about that of a sharp picture of a whole table."""
_SOFTENING = 1.3
"""Fine pixels of further blur, for a card that is small in its picture."""
_DRAWN = 4 * FINE[0], 4 * FINE[1]
_DRAWING_VERSION = 4
"""Raise it when the way of making templates changes, so that those in the cache are made again."""
_KEPT = 512
"""Faces in memory."""
_MM_AN_INCH = 25.4
_INK, _TYPICAL = 40, 185
"""Grey levels of the frame, and of a window whose picture is not known."""


def _shrunk(large: Array) -> Array:
    soft = cv2.GaussianBlur(large, (0, 0), BLUR * _DRAWN[0] / GRID.width)
    return cv2.resize(soft, FINE, interpolation=cv2.INTER_AREA)


def _as_seen(fine: Array, size: Size, soft: bool) -> Array:
    grey = fine.astype(np.float32)
    return evened(cv2.GaussianBlur(grey, (0, 0), _SOFTENING) if soft else grey, size, soft)


@cache
def _blank() -> Array:
    large = np.full(_DRAWN[::-1], 255, np.uint8)
    for area, grey in (face.FRAME, _INK), (face.PICTURE, _TYPICAL), (face.COLUMN, _TYPICAL), (face.PANEL, 255):
        large[window(area, _DRAWN)] = grey
    modules = np.where(DATA, 128, 255 * ~codes.patterns(["0" * 10])[0]).astype(np.uint8)
    large[window(face.CODE, _DRAWN)] = modules.repeat(8, axis=0).repeat(8, axis=1)
    return _shrunk(large)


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


LOOKS = [Look(low_ink, edition) for low_ink in (False, True) for edition in face.EDITIONS]


class Templates:
    """A face takes some 10 ms to draw, so one that is not shipped is drawn when first needed, and kept in `cache`."""

    def __init__(
        self, cards: Iterable[Card], cache: Path | None = None, progress: Callable[[int, int], None] | None = None
    ) -> None:
        self.cards = list(dict.fromkeys(cards))
        self._cache = cache and cache / "faces"
        self._progress = progress
        self._all: dict[Look, Array] = {}
        self.looks = LOOKS
        """The likeliest first."""
        self.of = lru_cache(_KEPT)(self._of)

    def expect(self, look: Look) -> None:
        """A family's cards mostly look alike."""
        self.looks = sorted(self.looks, key=look.__ne__)

    def _of(self, card: Card, look: Look, soft: bool) -> Array:
        """Evened, on the fine grid, and with a blank code."""
        stop_if_told()
        key, state = key_of(card, look), f"{_DRAWING_VERSION} {state_of(card.drawing)}"
        jpeg = _shipped().get(key) or cached(self._cache, key, state, lambda: drawn(card, look, state))
        return _as_seen(np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)), FINE, soft)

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


def key_of(card: Card, look: Look) -> str:
    """It stands for all that the face depends on."""
    return hashlib.sha256(ascii((replace(card, code=""), *look)).encode()).hexdigest()[:24]


@cache
def _shipped() -> dict[str, bytes]:
    with zipfile.ZipFile(SHIPPED) as archive:
        return {key: archive.read(key) for key in archive.namelist()}


@lru_cache(_KEPT)
def drawn(card: Card, look: Look, state: str = "") -> bytes:
    """A grey JPEG of the fine grid. `state` only keeps a face whose drawing has changed from being remembered."""
    from companion.printing.faces import render_face  # The PDF libraries are slow to import.

    dpi = round(_MM_AN_INCH * _DRAWN[0] / GRID.width)
    picture = np.asarray(render_face(card, dpi=dpi, low_ink=look.low_ink, edition=look.edition).convert("L"))
    across, down = picture.shape[1] / face.WIDTH, picture.shape[0] / face.HEIGHT
    step = GRID.width / _DRAWN[0]
    to_drawn = [
        [across * step, 0, across * (GRID.left + step / 2) - 0.5],
        [0, down * step, down * (GRID.top + step / 2) - 0.5],
    ]
    fine = _shrunk(warp(picture, np.array(to_drawn), _DRAWN))
    panel = window(face.PANEL, FINE, -MODULE / 2)
    fine[panel] = _blank()[panel]
    return cv2.imencode(".jpg", fine, [cv2.IMWRITE_JPEG_QUALITY, 90, cv2.IMWRITE_JPEG_OPTIMIZE, 1])[1].tobytes()
