"""Background subtraction: where the bare table shows, whatever the light does and however many arms are in view.

The table is known in two ways. Its colours are those that are found all over the picture, which an arm's are not.
And each place is remembered as it last looked when bare, which tells a hand from a table of the same colour.
"""

import cv2
import numpy as np

from companion.frames import Frame
from companion.sightings import Patches
from companion.vision.changes import NEIGHBOURS, TONE_STEPS, tones
from companion.vision.geometry import Array

_COLUMNS = 80
"""Cells along the longer side of the answer. Each is judged by two pixels square."""
_SAME_HUE = 0.04 * TONE_STEPS
"""How far red and blue may stray from green. Skin differs from most wood by more."""
_SAME_BRIGHTNESS = 0.3 * TONE_STEPS
"""How far a shadow or mains flicker may change the brightness of the table."""
_WOBBLE = 0.35
"""Pixels by which the camera may tremble without a checked cloth seeming to change."""
_BRIGHTNESS_BIN, _HUE_BIN, _HUE_BINS = 16, 3, 64
"""Tones to a bin of the table's colours, and how many bins of hue there are either way."""
_BLOCKS = 8, 5
_WIDESPREAD = 0.45
"""The share of the picture's blocks in which a colour must be found to be the table's."""
_EDGE = 0.1 * TONE_STEPS
"""The change over three pixels that parts a thing from the table. A lamp's shine fades more slowly."""
_LEAST_KNOWN = 0.5
"""When a smaller share of the table looks as remembered, the camera has moved or the light is new."""
_BLINDED = 0.2
"""A change of brightness by this logarithm that takes every card with it is darkness, or something over the lens."""
_PATIENCE = 4.0
"""Seconds after which such a picture is taken for the table after all."""
_SAMPLE = 23
"""The light is judged from one pixel in so many. A prime spreads them over all columns."""


class Tabletop:
    def __init__(self, frame: Frame, cards: Array) -> None:
        """`cards` is a mask of any size over the frame."""
        self._cell = max(frame.shape[:2]) / _COLUMNS
        rows, columns = (max(1, round(side / self._cell)) for side in frame.shape[:2])
        self._size = 2 * columns, 2 * rows
        self._beneath_cards = self._resized(cards) > 0
        """Where a card has been seen, and the table not since."""
        self._learn(self._shrunk(frame))
        self._cards_seen = -np.inf
        self.bare: Array = np.zeros(self._size[::-1], np.uint8)
        self.surely_bare: Array = np.zeros(self._size[::-1], np.uint8)
        """A mask of where the table shows in its own colours, so that no card can have been taken for it."""

    def update(self, frame: Frame, cards: Array, time: float) -> Patches:
        picture, on_cards = self._shrunk(frame), cv2.dilate(self._resized(cards), NEIGHBOURS) > 0
        self._beneath_cards |= on_cards
        gain = self._gain(picture)
        if on_cards.any():
            self._cards_seen, self._last_gain = time, gain
        blinded = time < self._cards_seen + _PATIENCE and abs(np.log(gain / self._last_gain)).max() > _BLINDED
        bare = np.zeros_like(on_cards) if blinded else self._bare_in(picture, gain, on_cards)
        self._beneath_cards &= ~bare
        mask = cv2.medianBlur(bare.view(np.uint8) * np.uint8(255), 3)
        self.bare, self.surely_bare = mask, np.where(self._sure, mask, 0)
        cells = cv2.resize(mask, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) > 128
        return Patches(cells.tobytes(), cells.shape[1], self._cell)

    def _bare_in(self, picture: Frame, gain: Array, on_cards: Array) -> Array:
        relit = cv2.transform(picture, np.diag(1 / gain))
        now = _hues(relit)
        alike = self._is_as_remembered(now)
        judged = self._known & ~on_cards
        if np.count_nonzero(alike & judged) < _LEAST_KNOWN * np.count_nonzero(judged):
            self._learn(relit := picture)
            now, alike = self._hues, np.ones_like(alike)
        # A card that was not read at first has been remembered as table.
        self._known &= ~(on_cards & alike & ~self._sure)
        coloured = self._colours[_bins(now)]
        if (self._beneath_cards & ~self._known & ~on_cards).any():
            coloured |= ~self._known & _fades_into(now, coloured)
        bare = ((alike & self._known) | (coloured & ~self._sure)) & ~on_cards
        learnt = cv2.erode((coloured & ~self._sure & ~on_cards).view(np.uint8), NEIGHBOURS)
        if cv2.countNonZero(learnt):
            cv2.copyTo(relit, learnt, self._remembered)
            self._known |= learnt > 0
            self._sure |= learnt > 0
            self._study()
        return np.asarray(bare)

    def _learn(self, picture: Frame) -> None:
        self._remembered, self._known = picture.copy(), ~self._beneath_cards
        self._last_gain = np.ones(3)
        self._study()
        self._colours = _widespread(self._hues, self._known)
        self._sure = self._known & (cv2.erode(self._colours[_bins(self._hues)].view(np.uint8), NEIGHBOURS) > 0)
        """Where what is remembered has the table's colour. Elsewhere it may be a pattern, or an arm."""

    def _study(self) -> None:
        self._hues = _hues(self._remembered)
        variation = cv2.morphologyEx(self._hues, cv2.MORPH_GRADIENT, NEIGHBOURS)
        self._tolerance = cv2.add(
            cv2.convertScaleAbs(variation, alpha=_WOBBLE), (_SAME_HUE, _SAME_BRIGHTNESS, _SAME_HUE, 0)
        )

    def _is_as_remembered(self, now: Array) -> Array:
        beyond = cv2.subtract(cv2.absdiff(now, self._hues), self._tolerance)
        return np.asarray(cv2.inRange(beyond, np.zeros(3), np.zeros(3)) > 0)

    def _gain(self, picture: Frame) -> Array:
        """How much brighter each colour is than when the table was learnt."""
        known = np.flatnonzero(self._known)[::_SAMPLE]
        if not len(known):
            return np.ones(3)
        now, then = (frame.reshape(-1, 3).take(known, axis=0) + np.float32(1) for frame in (picture, self._remembered))
        ratios = now / then
        return np.asarray(np.partition(ratios, len(ratios) // 2, axis=0)[len(ratios) // 2])

    def _shrunk(self, frame: Frame) -> Frame:
        # Averaging every pixel of the frame would cost more than all the rest.
        sampled = cv2.resize(frame, (2 * self._size[0], 2 * self._size[1]), interpolation=cv2.INTER_LINEAR)
        return cv2.resize(sampled, self._size, interpolation=cv2.INTER_AREA)

    def _resized(self, mask: Array) -> Array:
        return cv2.resize(mask, self._size, interpolation=cv2.INTER_NEAREST)


def _hues(picture: Frame) -> Array:
    """In tones: blue less green, green, and red less green. The differences are counted from 128."""
    return cv2.transform(tones(picture), np.array([[1, -1, 0, 128], [0, 1, 0, 0], [0, -1, 1, 128]], np.float32))


def _bins(hues: Array) -> Array:
    blue, green, red = cv2.split(hues)
    return np.asarray(cv2.add(cv2.add(cv2.LUT(green, _GREEN_BINS), cv2.LUT(blue, _BLUE_BINS)), cv2.LUT(red, _RED_BINS)))


_RED_BINS = np.clip((np.arange(256) - 128) // _HUE_BIN + _HUE_BINS // 2, 0, _HUE_BINS - 1).astype(np.int32)
_BLUE_BINS = _RED_BINS * _HUE_BINS
_GREEN_BINS = (np.arange(256) // _BRIGHTNESS_BIN * _HUE_BINS**2).astype(np.int32)
_SHAPE = 256 // _BRIGHTNESS_BIN, _HUE_BINS, _HUE_BINS


def _widespread(hues: Array, free: Array) -> Array:
    """For each bin, whether its colour, or one next to it, is found in enough of the picture's blocks."""
    bins, blocks_with = np.where(free, _bins(hues), 0), np.zeros(_SHAPE, np.uint8)
    for strip in np.array_split(bins, _BLOCKS[1]):
        for block in np.array_split(strip, _BLOCKS[0], axis=1):
            found = np.zeros(_SHAPE, np.uint8)
            found.ravel()[block] = 1
            found[1:] |= found[:-1]
            found[:-1] |= found[1:]
            blocks_with += np.asarray(cv2.dilate(found.reshape(-1, _HUE_BINS), NEIGHBOURS), np.uint8).reshape(_SHAPE)
    return np.asarray(blocks_with.ravel() >= _WIDESPREAD * _BLOCKS[0] * _BLOCKS[1])


def _fades_into(hues: Array, table: Array) -> Array:
    """The smooth areas that are mostly table, as the shine of a lamp is part of one."""
    smooth = cv2.inRange(
        cv2.morphologyEx(hues, cv2.MORPH_GRADIENT, NEIGHBOURS), np.zeros(3), np.array([_SAME_HUE, _EDGE, _SAME_HUE])
    )
    count, labels = cv2.connectedComponents(smooth, connectivity=4)
    mostly = 2 * np.bincount(labels[table], minlength=count) > np.bincount(labels.ravel(), minlength=count)
    mostly[0] = False
    return np.asarray(mostly[np.asarray(labels, np.intp)])
