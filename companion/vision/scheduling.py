"""Decides which parts of a frame get a glance, and which a full search."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from companion.sightings import Box, Sighting
from companion.vision.changes import Miniature
from companion.vision.geometry import Array

_CELL = 4
"""Pixels of a miniature along a cell: about a sixth of a card's width."""
_CODE_LINES, _EDGE_LINES = 0.11, 0.04
"""The share of a square half a card wide that is thin lines: where a code shows, and where one bar crosses it."""
_ALREADY_TRIED = 2
"""The count of failures given to a place that has just been looked at by other means."""
_SEARCHES_A_SECOND, _MOST_SAVED, _MOST_BORROWED = 1.0, 5, 6
"""Restless fingers offer more to search than is worth its time. So searches are rationed."""
_LOOKS_A_RESTLESS_GLANCE = 4

# Seconds.
_WAITS = 0.09 * 2.0 ** np.arange(9)
"""From a search to the next of the same place, by how many have found nothing there."""
_LONGEST_WAIT = 15.0
"""Noise and focus differ from frame to frame, so even a place that has not changed is worth another try."""
_LONGEST_WAIT_IN_PLAY = 0.75
"""If it has changed."""
_HAND_PASSES = 0.25
_LIES_STILL = 0.7
"""For how long a card must not sway, where a hand of cards is held, to be looked under."""
_HAND_STAYS = 3.0
"""For how long a place where a card swayed is taken to have a hand of cards in it."""
_QUIET = 1.5
"""A change after so long without one is a fresh start. In play, it is enough to have gone so long without a search."""
_RESTLESS = 2.5
"""A place that has kept changing for so long has a hand of cards or somebody's fingers in it."""

# Card widths.
_GLANCE_MARGIN, _SEARCH_MARGIN = 0.5, 0.7
"""Round the lines that are taken in: enough for the whole of a code, and for most of a card."""
_IN_PLAY = 0.8
"""Round a card that lies on the table: where an assist would show, and is never left waiting."""
_ASTRAY = 0.15
"""How far a wobbling camera moves a line."""
_FAN = 0.8
"""Round a card that sways: where the rest of that hand of cards is."""


class SearchSchedule:
    """For each cell of the picture: when it was last searched, how often in vain, and whether it has changed since."""

    def __init__(self, miniature: Miniature, time: float, *, handheld: bool) -> None:
        """`handheld` cards never rest, so they are not waited for, and the whole picture is in play."""
        self._handheld = handheld
        self._cell_size = _CELL * miniature.scale
        self._shape = tuple(math.ceil(side / _CELL) for side in miniature.grey.shape)
        self._searched, self._last_change, self._changing_since = (np.full(self._shape, time) for _ in range(3))
        self._swayed, self._settled = np.full(self._shape, -np.inf), np.full(self._shape, np.inf)
        """When a card last swayed nearby; and when one came to rest there that has yet to be looked under."""
        self._failures = np.full(self._shape, _ALREADY_TRIED)
        self._changed, self._forgiven = np.zeros(self._shape, bool), np.zeros(self._shape, bool)
        """Since its last search: whether it has changed at all, and so that its failures no longer count."""
        self._old_print = np.zeros(self._shape, bool)
        """Where lines have been searched, and still show."""
        self._in_play, self._rested = np.ones(self._shape, bool), np.ones(self._shape, bool)
        self._miniature, self._as_searched = miniature, miniature.tones.copy()
        """How each place looked at its last search."""
        self._allowance, self._time, self._looks = float(_MOST_SAVED), time, 0
        self._card_width = 0.0

    def advance(
        self, miniature: Miniature, time: float, changed: Array, lying: Sequence[Sighting], card_width: float
    ) -> None:
        """Moves on to the next frame. `lying` are the cards under which or onto which another may be played."""
        self._allowance = min(self._allowance + (time - self._time) * _SEARCHES_A_SECOND, _MOST_SAVED)
        self._miniature, self._time, self._looks, self._card_width = miniature, time, self._looks + 1, card_width
        if not self._handheld:
            self._in_play = self._grown(self._cells_of(lying), _IN_PLAY) > 0
        cells = self._shares(changed) > 0
        was_quiet = cells & (self._last_change < time - _QUIET)
        self._forgiven |= was_quiet | (cells & self._in_play & (self._searched < time - _QUIET))
        self._changing_since[was_quiet], self._last_change[cells] = time, time
        self._changed |= cells

    def note_lost(self, cards: Sequence[Sighting]) -> None:
        """What is left of a card that a hand is passing over is not worth a search straight away."""
        if cards:
            self._as_searched[self._miniature.mask_of(cards) > 0] = 0
            covered = self._cells_of(cards)
            self._searched[covered], self._forgiven[covered] = self._time + _HAND_PASSES, True

    def note_swaying(self, cards: Sequence[Sighting]) -> None:
        if cards and not self._handheld:
            cells = self._cells_of(cards)
            self._swayed[self._grown(cells, _FAN) > 0], self._settled[cells] = self._time, np.inf

    def note_found(self, cards: Sequence[Sighting]) -> None:
        self._failures[self._cells_of(cards)] = 0

    def to_glance_at(self, lines: Array) -> list[Box]:
        """Around the places where `lines` are as dense as a code's."""
        dense = self._density(self._shares(lines)) > _CODE_LINES
        if self._looks % _LOOKS_A_RESTLESS_GLANCE:
            dense &= self._in_play | ~(self._restless() | self._held())
        if not dense.any():
            return []
        return list(map(self._box, cv2.connectedComponentsWithStats(self._grown(dense, _GLANCE_MARGIN))[2][1:]))

    def to_search(self, lines: Array, moving: Array, settled: Sequence[Sighting]) -> list[Box]:
        """Around `settled` cards, and the `lines` that are at rest and due. They then count as searched in vain."""
        shares, resting = self._shares(lines), (self._shares(moving) == 0) | self._handheld
        rested, self._rested = self._rested, resting
        near_lines = self._grown(shares > 0, _ASTRAY) > 0
        self._old_print &= near_lines
        density, wanted = self._due(shares, resting, rested)
        if (wanted & self._changed).any():
            # A stack of cards that a hand has only passed over is not new.
            self._changed &= ~resting | (self._shares(self._miniature.differs_from(self._as_searched)) > 0)
            self._forgiven &= self._changed
            density, wanted = self._due(shares, resting, rested)
        self._settled[self._cells_of(settled)] = self._time
        landed = self._settled <= self._time - _LIES_STILL * self._held()
        self._settled[landed] = np.inf
        wanted |= landed
        if not wanted.any():
            return []
        count, labels, stats, _ = cv2.connectedComponentsWithStats(self._grown(wanted, _SEARCH_MARGIN))
        # The more often a place has been searched in vain, the more of the allowance is kept for others.
        failures = self._failures * ~self._forgiven
        reserve = np.minimum(failures + 1, _MOST_SAVED - 1).astype(float)
        is_promising = (self._in_play & ~self._old_print) | (density > _CODE_LINES)
        reserve[is_promising & self._changed & (failures <= _ALREADY_TRIED)] = -_MOST_BORROWED
        # New print beside a card in play may be an assist, which is never left waiting.
        is_new = self._density(shares * (resting & ~self._old_print)) > _EDGE_LINES
        reserve[landed | (is_new & self._in_play & (failures == 0))] = -np.inf
        boxes = []
        for kept, label in sorted((reserve[wanted & (labels == label)].min(), label) for label in range(1, count)):
            if self._allowance >= kept:
                self._allowance -= math.isfinite(kept)
                self._note_searched(resting & (labels == label), (labels == label) & (density > 0))
                self._old_print |= near_lines & resting & (labels == label)
                boxes.append(self._box(stats[label]))
        return boxes

    def _due(self, shares: Array, resting: Array, rested: Array) -> tuple[Array, Array]:
        """The density of the lines that have waited long enough, and where that calls for a search."""
        is_urgent, failures = self._changed & self._in_play, self._failures * ~self._forgiven
        wait = np.minimum(_WAITS[failures], np.where(is_urgent, _LONGEST_WAIT_IN_PLAY, _LONGEST_WAIT))
        due = resting & (self._time - self._searched >= wait) & (shares > 0)
        held, restless = self._held(), self._restless()
        due &= ~np.where(self._in_play, held & restless, held | restless)
        density = self._density(shares * due)
        # Less than a code is most often part of a card that a hand is still busy with, so it waits one look more.
        return density, due & (density > np.where(rested, _EDGE_LINES, _CODE_LINES))

    def _held(self) -> Array:
        return np.asarray(self._swayed > self._time - _HAND_STAYS)

    def _restless(self) -> Array:
        return np.asarray(
            (self._changing_since < self._time - _RESTLESS) & (self._last_change > self._time - _QUIET / 2)
        )

    def _note_searched(self, done: Array, tried: Array) -> None:
        self._failures[self._forgiven & (done | tried)] = 0
        self._searched[done], self._changed[done], self._forgiven[done | tried] = self._time, False, False
        # Away from the cards in play, it is mostly a stack or a cup, so the waits grow twice as fast.
        self._failures[tried] = np.minimum(self._failures + 2 - self._in_play, len(_WAITS) - 1)[tried]
        tones = self._miniature.tones
        pixels = done.repeat(_CELL, axis=0).repeat(_CELL, axis=1)[: len(tones), : tones.shape[1]]
        exposure = self._miniature.exposure_since(self._as_searched)
        self._as_searched[pixels] = np.clip(tones[pixels].astype(np.int16) - exposure, 0, 255)

    def _cells_of(self, cards: Sequence[Sighting]) -> Array:
        cells = np.zeros(self._shape, np.uint8)
        for corners in (np.array([each.corners for each in cards]) / self._cell_size).astype(np.int32):
            cv2.fillConvexPoly(cells, corners, (1,))
        return cells.view(bool)

    def _shares(self, mask: Array) -> Array:
        """How much of each cell a mask takes up, from 0 to 255."""
        rows, columns = self._shape
        mask = cv2.copyMakeBorder(mask, 0, -len(mask) % _CELL, 0, -mask.shape[1] % _CELL, cv2.BORDER_CONSTANT)
        halved = cv2.resize(mask, (2 * columns, 2 * rows), interpolation=cv2.INTER_AREA)
        return cv2.resize(halved, (columns, rows), interpolation=cv2.INTER_AREA)

    def _density(self, shares: Array) -> Array:
        """The share, from 0 to 1, of a square half a card wide round each cell."""
        side = max(2, round(self._card_width / 2 / self._cell_size))
        return np.asarray(cv2.boxFilter(shares, cv2.CV_32F, (side, side)) / 255)

    def _grown(self, cells: Array, card_widths: float) -> Array:
        side = 2 * math.ceil(card_widths * self._card_width / self._cell_size) + 1
        return cv2.dilate(cells.view(np.uint8), np.ones((side, side), np.uint8))

    def _box(self, stats: Array) -> Box:
        x, y, width, height = (stats[:4] * self._cell_size).tolist()
        return x, y, x + width, y + height
