"""Where the bare table shows, whatever the light is doing."""

import cv2
import numpy as np

from companion.vision.frames import Frame

LEVELS = 140
"""Steps of a tone picture for each factor of e in brightness."""
_TONES = np.round(LEVELS * np.log1p(np.arange(256) / 50)).astype(np.uint8)
_ALIKE = 0.06 * LEVELS
_SHADE = 0.3 * LEVELS
"""How far the light on one part of the table may differ from that on the rest."""


def tones(picture: Frame) -> Frame:
    """The picture on a logarithmic scale, where a change of exposure is one offset."""
    return cv2.LUT(picture, _TONES)


class Tabletop:
    def __init__(self) -> None:
        self._empty: Frame | None = None

    def bare(self, picture: Frame, cards: Frame, *, still: bool) -> Frame:
        """A mask over a small colour picture. `cards` masks the cards that are known to lie there."""
        now = tones(picture).astype(np.float32)
        free = cards == 0
        if not free[::4, ::4].any():
            return np.zeros(cards.shape, np.uint8)
        # A plain table needs no memory, so it is known even where a card or a hand has been from the start.
        colour = np.median(now[::4, ::4][free[::4, ::4]], axis=0)
        bare = _resembles(now - colour, free)
        if self._empty is not None:
            bare |= _resembles(now - self._empty, free)
        if self._empty is None or (still and bare[free].mean() < 0.5):  # A patterned cloth, newly seen or bumped.
            self._empty = np.where(free[..., None], now, colour)
        return np.asarray(bare & free, np.uint8)


def _resembles(difference: Frame, free: Frame) -> Frame:
    """Where the difference between two tone pictures is no more than light would make it."""
    difference = difference - np.median(difference[::4, ::4][free[::4, ::4]], axis=0)
    shade = np.where(free, np.clip(difference[..., 1], -_SHADE, _SHADE), 0)[::4, ::4]
    shade = cv2.medianBlur((shade + 128).astype(np.uint8), 15)
    light = cv2.resize(shade, free.shape[::-1]).astype(np.float32) - 128
    blue, green, red = (np.abs(difference[..., channel] - light) for channel in range(3))
    return np.asarray(np.maximum(np.maximum(blue, green), red) < _ALIKE)
