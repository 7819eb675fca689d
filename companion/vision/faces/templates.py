"""Small drawings of a deck's printed faces, to compare pictures with."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from companion.core.cards import Card
from companion.decks import face
from companion.vision.cache import cached, state_of
from companion.vision.face_pose import MODULE, holds
from companion.vision.geometry import Array
from companion.workers import stop_if_told

COLUMNS, ROWS = round(face.WIDTH), round(face.HEIGHT)
"""A template has one pixel a millimetre, in brightness and two colour differences (YCrCb)."""
TEMPLATE_BLUR = 0.5
"""Millimetres. Any sharper, and lettering would alias at that size."""
_BLOCK_ROWS, _BLOCK_COLUMNS = 8, 9
"""Millimetres. A block is small enough to lie wholly on one side of a finger's edge more often than not."""
_LEAST_BLOCK = 0.5
"""The share of a block that must be in view for it to count."""
_FLAT, _NOISE = 3, 2
"""Grey levels. A block that varies less than this, in a template and in the picture, says nothing."""
_CLEAR_OF_THE_FRAME = 1.9
"""Millimetres. Every face has the same frame and finder squares, which would drown out what tells faces apart."""
_FINDER = 8 * MODULE
_FINDERS = [
    face.Area(
        face.CODE.left + right * (face.CODE.width - _FINDER),
        face.CODE.top + down * (face.CODE.width - _FINDER),
        _FINDER,
        _FINDER,
    )
    for right, down in ((0, 0), (1, 0), (0, 1))
]
_PIXELS = np.mgrid[:COLUMNS, :ROWS].T + 0.5
_IN_WINDOWS = np.any(
    [holds(np.eye(3), each, _PIXELS, -_CLEAR_OF_THE_FRAME) for each in (face.PICTURE, face.COLUMN, face.PANEL)], axis=0
)
_IN_WINDOWS &= ~np.any([holds(np.eye(3), each, _PIXELS, _CLEAR_OF_THE_FRAME) for each in _FINDERS], axis=0)
_RANKING_BLUR = 0.8
"""Millimetres of blur added for ranking, so that a pose which is a millimetre out still ranks well."""
_DRAWN_FINER = 4
_MM_AN_INCH = 25.4
_DRAWING_VERSION = 1
"""Raise it when the way of making templates changes, so that those in the cache are made again."""


class Templates:
    """A face takes some 10 ms to draw, so each is drawn when it is first needed and then kept in `cache`."""

    def __init__(
        self, cards: Iterable[Card], cache: Path | None = None, progress: Callable[[int, int], None] | None = None
    ) -> None:
        self.cards = list(dict.fromkeys(cards))
        self._cache = cache and cache / "faces"
        self._progress = progress
        self._drawn: dict[tuple[Card, bool], Array] = {}
        self._blocks: dict[bool, Array] = {}

    def of(self, card: Card, low_ink: bool = False) -> Array:
        if (card, low_ink) not in self._drawn:
            stop_if_told()
            self._drawn[card, low_ink] = self._load_or_draw(card, low_ink)
        return self._drawn[card, low_ink]

    def prepare(self) -> None:
        """Draws every face now."""
        self._all_blocks(low_ink=False)

    def ranked(self, brightness: Array, in_view: Array, most: int, low_ink: bool = False) -> list[tuple[float, Card]]:
        """The cards most like a straightened face, each with its likeness from 0 to 1, likeliest first.

        Blocks are compared one by one, so that those under a hand add nothing and take nothing away. A face that
        is printed with little ink has the same lines, so it ranks fairly well even against the full one.
        """
        likeness = _likeness(self._all_blocks(low_ink, self._progress), brightness, in_view)
        return [(float(likeness[row]), self.cards[row]) for row in np.argsort(-likeness)[:most]]

    def _all_blocks(self, low_ink: bool, progress: Callable[[int, int], None] | None = None) -> Array:
        if low_ink not in self._blocks:
            faces = []
            for card in self.cards:
                faces.append(_unit_blocks(self.of(card, low_ink)))
                if progress:
                    progress(len(faces), len(self.cards))
            self._blocks[low_ink] = np.stack(faces, axis=1)
        return self._blocks[low_ink]

    def _load_or_draw(self, card: Card, low_ink: bool) -> Array:
        state = f"{_DRAWING_VERSION} {state_of(card.drawing)}"
        drawn = cached(self._cache, f"face {low_ink} {card!r}", state, lambda: _draw(card, low_ink, state).tobytes())
        return np.frombuffer(drawn, np.uint8).reshape(ROWS, COLUMNS, 3)


@lru_cache(maxsize=512)
def _draw(card: Card, low_ink: bool, state: str) -> Array:
    """`state` only keeps a face whose drawing has changed from being remembered."""
    from companion.printing.faces import render_face  # The PDF libraries are slow to import.

    drawn = render_face(card, dpi=round(_MM_AN_INCH * _DRAWN_FINER), low_ink=low_ink)
    fine = cv2.resize(np.asarray(drawn), (COLUMNS * _DRAWN_FINER, ROWS * _DRAWN_FINER))
    fine = cv2.GaussianBlur(fine, (0, 0), _DRAWN_FINER * (TEMPLATE_BLUR**2 - 1 / 12) ** 0.5)
    return cv2.cvtColor(cv2.resize(fine, (COLUMNS, ROWS), interpolation=cv2.INTER_AREA), cv2.COLOR_RGB2YCrCb)


def _likeness(faces: Array, brightness: Array, in_view: Array) -> Array:
    """For each face, its mean over all blocks of a power of the correlation. `faces` are by block, face and pixel."""
    weights = _in_blocks(in_view) * _WINDOW_BLOCKS
    area = weights @ _ONES
    weights *= (area > _LEAST_BLOCK * _BLOCK_AREAS)[:, None]
    correlation = np.maximum((faces @ _normalised(brightness, weights, _NOISE)[..., None])[..., 0], 0)
    return np.asarray(area @ (correlation * correlation * correlation) / _BLOCK_AREAS.sum())


def _unit_blocks(template: Array) -> Array:
    return _normalised(template[..., 0].astype(np.float32), _WINDOW_BLOCKS, _FLAT)


def _normalised(brightness: Array, weights: Array, flat: float) -> Array:
    """Its blocks, each with a mean of 0 and a length of 1, or less if it is nearly flat."""
    blocks = _in_blocks(cv2.GaussianBlur(brightness, (0, 0), _RANKING_BLUR))
    area = weights @ _ONES + 1e-6
    blocks = (blocks - ((blocks * weights) @ _ONES / area)[:, None]) * weights
    return np.asarray(blocks / np.sqrt((blocks * blocks) @ _ONES + flat**2 * area)[:, None])


def _in_blocks(plane: Array) -> Array:
    blocks = plane.reshape(ROWS // _BLOCK_ROWS, _BLOCK_ROWS, COLUMNS // _BLOCK_COLUMNS, _BLOCK_COLUMNS)
    return blocks.swapaxes(1, 2).reshape(-1, _BLOCK_ROWS * _BLOCK_COLUMNS)


_WINDOW_BLOCKS = _in_blocks(_IN_WINDOWS).astype(np.float32)
_ONES = np.ones(_BLOCK_ROWS * _BLOCK_COLUMNS, np.float32)
_BLOCK_AREAS = _WINDOW_BLOCKS @ _ONES
