"""Decides which parts of a frame get a glance, and which a full search.

New print is searched as soon as it rests, and so is the place round a card that has landed. Every other search is a
repeat, which waits the longer the more have failed, and is rationed.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from companion.sightings import Box, Sighting
from companion.vision.activity import QUIET, Activity
from companion.vision.cells import Cells
from companion.vision.changes import Miniature
from companion.vision.geometry import Array
from companion.vision.visible_cards import Followed

_CODE_LINES, _EDGE_LINES = 28, 10
"""A density of thin lines, out of 255: where a code shows, and where one bar of a frame does."""
_ALREADY_TRIED = 2
"""The count of failures given to a place that has just been looked at by other means."""
_FAN_OF_CARDS = 3
"""So many half-hidden cards in one place are a hand, which is dear to search and of no use."""
_SEARCHES_A_SECOND, _MOST_SAVED, _MOST_BORROWED = 1.0, 5, 6
"""Restless fingers offer more to search than is worth its time. So repeats draw on a token bucket."""

# Seconds.
_WAITS = 0.09 * 2.0 ** np.arange(9)
"""Exponential backoff: from a search to the next of the same place, by how many have found nothing there."""
_LONGEST_WAIT = 15.0
"""Noise and focus differ from frame to frame, so even a place that has not changed is worth another try."""
_LONGEST_WAIT_IN_PLAY = 0.75
"""The longest wait for a place beside a card in play, if it has changed."""
_HAND_PASSES = 0.25
"""How long a search is put off where a card has just been lost from sight."""
_YOUNG, _ROUND = 0.7, 0.75
"""In a busy place: for how long print that has appeared is glanced at in every look, and how often after that."""
_LIES_STILL = 0.7
"""For how long a card must not sway, where a hand of cards is held, to be looked under."""
_SECOND_LOOK = 0.35
"""From the first look under a card to the second. One misses the title of a tucked assist 3 times in 100."""

# Card widths.
_GLANCE_MARGIN, _SEARCH_MARGIN = 0.5, 0.7
"""Round the lines that are taken in: enough for the whole of a code, and for most of a card."""
_ASTRAY = 0.15
"""How far a wobbling camera moves a line."""
_STICKS_OUT = 0.3
"""Round a card, where one that lies under it shows first."""


class _LookUnder(NamedTuple):
    time: float
    cells: Array
    """The cells that the card lies on."""
    is_first: bool


class SearchSchedule:
    """For each cell of the picture: when it was last searched, how often in vain, and whether it has changed since."""

    def __init__(self, miniature: Miniature, time: float, *, handheld: bool) -> None:
        """`handheld` cards never rest, so they are not waited for."""
        self._handheld = handheld
        self._cells = cells = Cells(miniature)
        self._activity = Activity(cells, time, handheld=handheld)
        self._searched, self._failures = np.full(cells.shape, time), np.full(cells.shape, _ALREADY_TRIED)
        self._changed, self._rested = np.zeros(cells.shape, bool), np.ones(cells.shape, bool)
        self._print_since = np.full(cells.shape, np.inf)
        """Since when lines have shown that no named card explains."""
        self._miniature, self._as_searched = miniature, miniature.tones.copy()
        """How each place looked at its last search."""
        self._looks_under: list[_LookUnder] = []
        self._allowance, self._time, self._last_round = float(_MOST_SAVED), time, time

    def advance(self, miniature: Miniature, time: float, changed: Array, cards: Followed, card_width: float) -> None:
        """Moves on to the next frame."""
        self._allowance = min(self._allowance + (time - self._time) * _SEARCHES_A_SECOND, _MOST_SAVED)
        self._miniature, self._time = miniature, time
        self._cells.card_width = card_width
        changed = self._cells.shares(changed) > 0
        self._changed |= changed
        self._activity.update(time, changed, cards.lying, cards.swaying)
        if cards.lost:
            # What is left of a card that a hand is passing over is not worth a search straight away.
            self._as_searched[miniature.mask_of(cards.lost) > 0] = 0
            covered = self._cells.under(cards.lost)
            self._searched[covered], self._failures[covered] = time + _HAND_PASSES, 0
        if self._looks_under and not self._handheld:
            swaying = self._cells.under(cards.swaying)
            self._looks_under = [look for look in self._looks_under if not swaying[look.cells].all()]
        for card in cards.settled:
            cells = self._cells.under([card])
            wait = _LIES_STILL if self._activity.held[cells].all() else 0
            self._looks_under.append(_LookUnder(time + wait, cells, is_first=True))

    def note_found(self, found: Sequence[Sighting], newly_named: Sequence[Sighting]) -> None:
        """Take in the cards that one search has found. That search was also the first look under them."""
        if len(half_hidden := [seen for seen in found if seen.is_partly_hidden]) >= _FAN_OF_CARDS:
            self._activity.note_hand(half_hidden, self._time)
        for card in newly_named:
            cells = self._cells.under([card])
            self._failures[cells] = 0
            if not self._handheld and not self._activity.held[cells].all():
                self._looks_under.append(_LookUnder(self._time + _SECOND_LOOK, cells, is_first=False))

    def to_glance_at(self, lines: Array, new_lines: Array) -> list[Box]:
        """Around the places where `new_lines` are as dense as a code's. Old print in a busy place waits its turn."""
        cells, activity = self._cells, self._activity
        waits = activity.busy & ~activity.in_play & (self._print_since < self._time - _YOUNG)
        shares = np.where(waits, 0, cells.shares(new_lines))
        if self._time >= self._last_round + _ROUND:
            shares |= np.where(waits & (activity.last_change > self._last_round), cells.shares(lines), 0)
            self._last_round = self._time
        return [box for box, _ in cells.regions(cells.density(shares) > _CODE_LINES, _GLANCE_MARGIN)]

    def to_search(self, lines: Array, moving: Array) -> list[Box]:
        """Around the cards that have landed, and the `lines` that are at rest and due. They then count as searched."""
        cells = self._cells
        shares, resting = cells.shares(lines), (cells.shares(moving) == 0) | self._handheld
        rested, self._rested = self._rested, resting
        self._print_since = np.where(cells.near(shares > 0, _ASTRAY), np.minimum(self._print_since, self._time), np.inf)
        shares[~resting] = 0
        density, due, urgent = self._due(shares, rested)
        if (due & self._changed).any():
            # A stack of cards that a hand has only passed over is not new.
            self._changed &= ~resting | (cells.shares(self._miniature.differs_from(self._as_searched)) > 0)
            density, due, urgent = self._due(shares, rested)
        urgent |= self._to_look_under(shares)
        if not (regions := cells.regions(wanted := due | urgent, _SEARCH_MARGIN)):
            return []
        # The more often a place has been searched in vain, the more of the allowance is kept for others.
        failures = self._failures_that_count()
        reserve = np.minimum(failures + 1.0, _MOST_SAVED - 1)
        is_promising = (self._activity.in_play & (self._print_since > self._searched)) | (density > _CODE_LINES)
        reserve[is_promising & self._changed & (failures <= _ALREADY_TRIED)] = -_MOST_BORROWED
        reserve[urgent] = -np.inf
        boxes = []
        for kept, number in sorted((reserve[wanted & area].min(), number) for number, (_, area) in enumerate(regions)):
            if self._allowance >= kept:
                self._allowance -= 1 if math.isfinite(kept) else 0  # An urgent search is free.
                box, area = regions[number]
                self._note_searched(area & resting, area & (density > 0), failures)
                boxes.append(box)
        return boxes

    def _due(self, shares: Array, rested: Array) -> tuple[Array, Array, Array]:
        """The density of the lines that have waited long enough, where they call for a search, and where urgently."""
        activity, failures, waited = self._activity, self._failures_that_count(), self._time - self._searched
        has_waited = waited >= np.minimum(_WAITS, _LONGEST_WAIT).take(failures)
        has_waited |= self._changed & activity.in_play & (waited >= _LONGEST_WAIT_IN_PLAY)
        ready = np.where(has_waited & ~activity.busy, shares, 0)
        # A pile may lie right beside a hand of cards. A code that rests there and beats the glances gets one try.
        untried = np.where(activity.busy & (self._failures == 0) & (self._print_since < self._time - _YOUNG), shares, 0)
        ready |= np.where(self._cells.density(untried) > _CODE_LINES, untried, 0)
        density = self._cells.density(ready)
        new = self._cells.density(np.where(self._print_since > self._searched, shares, 0))
        # Less than a code is most often part of a card that a hand is still busy with, so it waits one look more.
        due = (ready > 0) & ((density > _CODE_LINES) | (rested & (density > _EDGE_LINES)))
        # Beside a card in play, a mere edge may be an assist.
        is_new = (new > _CODE_LINES) | (activity.in_play & (new > _EDGE_LINES))
        return density, due, due & is_new & (failures == 0)

    def _failures_that_count(self) -> Array:
        """A new bout of changes is a fresh start. In play, any change is, if the last search was a while ago."""
        activity = self._activity
        is_stale = (activity.bout_began > self._searched) | (activity.in_play & (self._searched < self._time - QUIET))
        return np.where(self._changed & is_stale, 0, self._failures)

    def _to_look_under(self, shares: Array) -> Array:
        """The first look is for any card. The second is only for one that still has unexplained lines beside it."""
        wanted, due = np.zeros(shares.shape, bool), [look for look in self._looks_under if look.time <= self._time]
        self._looks_under = [look for look in self._looks_under if look.time > self._time]
        for _, cells, is_first in due:
            if is_first:
                self._looks_under.append(_LookUnder(self._time + _SECOND_LOOK, cells, is_first=False))
                wanted |= cells
            elif self._cells.density(shares)[self._cells.near(cells, _STICKS_OUT)].max(initial=0) > _EDGE_LINES:
                wanted |= cells
        return wanted

    def _note_searched(self, done: Array, tried: Array, failures: Array) -> None:
        self._searched[done], self._changed[done] = self._time, False
        # Away from the cards in play, it is mostly a stack or a cup, so the waits grow twice as fast.
        more = np.minimum(failures + np.where(tried, np.where(self._activity.in_play, 1, 2), 0), len(_WAITS) - 1)
        np.copyto(self._failures, more, where=done | tried)
        self._miniature.copy_into(self._as_searched, self._cells.mask(done))
