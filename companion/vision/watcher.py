"""Frames to views of the table, reading only what has changed."""

import math
import statistics
from collections.abc import Iterable

import cv2
import numpy as np

from companion.sightings import EVERYWHERE, NOWHERE, Box, Patches, Sighting, View
from companion.vision.frames import CardReader, Frame
from companion.vision.reader import merged
from companion.vision.tabletop import LEVELS, Tabletop, tones

_WIDTH = 320
"""Changes are looked for in a picture about this wide; the sizes below are its pixels."""
_CHANGE, _MOTION, _NEW_LIGHT = 0.08 * LEVELS, 0.1 * LEVELS, 0.15 * LEVELS
_SPECK = 20
_SECOND_TRY = 0.35
"""Seconds. Noise differs from frame to frame, so a place that stays unexplained is worth another search."""
_RESTLESS = 2.0
"""A place that moves for this long is searched all the same."""
_SWEEP = 10.0
"""And this often, every place that is unexplained."""
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class Watcher:
    def __init__(self, reader: CardReader, *, handheld: bool = False) -> None:
        """Cards on a table are read once they lie still; `handheld` ones never do."""
        self._reader = reader
        self._handheld = handheld
        self._size = (0, 0)
        self._swept = 0.0
        self._bare_is_stale = True

    def look_at_photo(self, frame: Frame, time: float) -> View:
        sightings = self._reader.read(frame).sightings
        return View(time, (frame.shape[1], frame.shape[0]), sightings, NOWHERE, EVERYWHERE, photo=True)

    def look(self, frame: Frame, time: float) -> View:
        size = frame.shape[1], frame.shape[0]
        self._scale = max(1, round(max(size) / _WIDTH))
        small = _shrunk(frame, self._scale)
        grey = tones(cv2.GaussianBlur(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), (3, 3), 0)).astype(np.int16)
        if size != self._size:
            self._start(size, grey, time)
            self._search(frame, (0, 0, *size))
        moving = self._motion(grey)
        changed = self._changes(grey)
        if stirred := bool(changed.any()):
            self._recheck(frame, changed)
            np.minimum(self._due, time, out=self._due, where=changed)
            self._first_try |= changed
        if time >= self._swept + _SWEEP:
            self._swept = time
            np.minimum(self._due, time, out=self._due)
        self._bare_is_stale |= stirred
        if self._bare_is_stale:
            still = not moving.any()
            bare = self._tabletop.bare(_shrunk(small, 2), _shrunk(self._mask(self._sightings), 2), still=still)
            self._bare = cv2.resize(bare, grey.shape[::-1], interpolation=cv2.INTER_NEAREST)
            self._bare_is_stale = not still
        self._search_what_is_due(frame, time, moving)
        return View(time, size, self._sightings, _patches(moving, self._scale), _patches(self._bare, self._scale))

    def _start(self, size: tuple[int, int], grey: Frame, time: float) -> None:
        self._size = size
        self._sightings: tuple[Sighting, ...] = ()
        self._previous, self._examined = grey, grey.copy()
        self._due = np.full(grey.shape, time + _SECOND_TRY)
        """When each place is next to be searched."""
        self._first_try = np.zeros(grey.shape, bool)
        self._tabletop = Tabletop()
        self._bare: Frame = np.zeros(grey.shape, np.uint8)
        self._bare_is_stale = True
        self._swept = time

    def _motion(self, grey: Frame) -> Frame:
        """What has moved since the last look by more than a camera's tremble."""
        before, self._previous = self._previous, grey
        now = grey - _offset(grey, before)
        apart = np.maximum(now - cv2.dilate(before, _NEIGHBOURS), cv2.erode(before, _NEIGHBOURS) - now)
        apart = np.maximum(
            apart, np.maximum(before - cv2.dilate(now, _NEIGHBOURS), cv2.erode(now, _NEIGHBOURS) - before)
        )
        moving = (apart > _MOTION).astype(np.uint8)
        if cv2.countNonZero(moving) < _SPECK:
            return np.zeros(grey.shape, np.uint8)
        return cv2.dilate(moving, _NEIGHBOURS, iterations=3)

    def _changes(self, grey: Frame) -> Frame:
        """What differs from when it was last examined, however slowly that came about."""
        offset = _offset(grey, self._examined)
        if abs(offset) > _NEW_LIGHT:
            self._examined = grey.copy()
            return np.ones(grey.shape, bool)
        differs = (np.abs(grey - offset - self._examined) > _CHANGE).astype(np.uint8)
        if cv2.countNonZero(differs) < _SPECK / 2:
            return np.zeros(grey.shape, bool)
        changed = cv2.dilate(differs, _NEIGHBOURS).astype(bool)
        np.copyto(self._examined, grey - offset, where=changed)
        return changed

    def _recheck(self, frame: Frame, changed: Frame) -> None:
        """Keep the cards that still show; the places of the others count as changed."""
        kept, lost = [], []
        for sighting in self._sightings:
            if np.count_nonzero(changed[self._mask([sighting], grow=0) > 0]) < _SPECK / 2:
                kept.append(sighting)
            elif sighting.card and (again := self._reader.recheck(frame, sighting)):
                kept.append(again)
            else:
                lost.append(sighting)
        self._sightings = tuple(kept)
        changed |= self._mask(lost) > 0

    def _search_what_is_due(self, frame: Frame, time: float, moving: Frame) -> None:
        due = self._due <= time
        if not self._handheld:
            due &= (moving == 0) | (self._due <= time - _RESTLESS)
        if not due.any():
            return
        self._due[due] = np.where(self._first_try[due], time + _SECOND_TRY, np.inf)
        self._first_try[due] = False
        read = self._mask(sighting for sighting in self._sightings if sighting.card)
        unexplained = cv2.morphologyEx(
            (due & (self._bare == 0) & (read == 0)).astype(np.uint8), cv2.MORPH_OPEN, _NEIGHBOURS
        )
        for region in self._regions(unexplained):
            self._search(frame, region)

    def _regions(self, unexplained: Frame) -> list[Box]:
        """Boxes around the unexplained places, with room for the whole of any card that reaches into one."""
        width, height = self._size
        _, _, blobs, _ = cv2.connectedComponentsWithStats(unexplained)
        boxes = [blob[:4] for blob in blobs[1:].tolist() if blob[4] >= _SPECK]
        if not boxes:
            return []
        if self._handheld:
            return [(0, 0, width, height)]
        card = statistics.median([sighting.width for sighting in self._sightings] or [width / 8]) / self._scale
        padded = np.zeros_like(unexplained)
        for x, y, w, h in boxes:
            across, down = (math.ceil(max(0.35 * card, 1.5 * card - side)) for side in (w, h))
            padded[max(0, y - down) : y + h + down, max(0, x - across) : x + w + across] = 1
        _, _, blobs, _ = cv2.connectedComponentsWithStats(padded)
        return [(x, y, min(width, x + w), min(height, y + h)) for x, y, w, h, _ in (blobs[1:] * self._scale).tolist()]

    def _search(self, frame: Frame, region: Box) -> None:
        left, top, right, bottom = region
        outside_or_read = [
            each
            for each in self._sightings
            if each.card or not (left < each.center[0] < right and top < each.center[1] < bottom)
        ]
        found = merged(self._reader.read(frame, region).sightings, outside_or_read)
        read = [each for each in found if each.card]
        self._sightings = tuple(each for each in found if each.card or self._could_be_a_card(each, read))

    def _could_be_a_card(self, unread: Sighting, read: list[Sighting]) -> bool:
        """A region's edge may cut through a known card, and what is left of it can pass for one that is unread."""
        nearest = min(read, key=lambda other: math.dist(other.center, unread.center), default=unread)
        if not (self._handheld or 0.65 < unread.width / nearest.width < 1.5):
            return False
        place = self._mask([unread], grow=0) > 0
        bare, known = self._bare[place] > 0, self._mask(read)[place] > 0
        return bool(place.any() and bare.mean() < 0.4 and (~bare & ~known).mean() > 0.15)

    def _mask(self, sightings: Iterable[Sighting], grow: int = 2) -> Frame:
        mask = np.zeros(self._previous.shape, np.uint8)
        for sighting in sightings:
            cv2.fillConvexPoly(mask, (np.array(sighting.corners) / self._scale).astype(np.int32), (1,))
        return cv2.dilate(mask, _NEIGHBOURS, iterations=grow) if grow else mask


def _shrunk(picture: Frame, factor: int) -> Frame:
    # Halving has a fast path in OpenCV that other factors lack.
    while factor % 2 == 0:
        picture = _resized(picture, 2)
        factor //= 2
    return _resized(picture, factor) if factor > 1 else picture


def _resized(picture: Frame, factor: int) -> Frame:
    height, width = (max(1, side // factor) for side in picture.shape[:2])
    return cv2.resize(picture[: height * factor, : width * factor], (width, height), interpolation=cv2.INTER_AREA)


def _offset(now: Frame, before: Frame) -> int:
    """The change of exposure between two tone pictures."""
    return int(np.median(now[::6, ::6] - before[::6, ::6]))


def _patches(mask: Frame, cell_size: int) -> Patches:
    return Patches(mask.tobytes(), mask.shape[1], cell_size)
