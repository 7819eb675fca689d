"""One press is one action, on the state of the game that the person at the keyboard saw."""

import math
import time
from collections.abc import Hashable

# Seconds.
_REACTION = 0.25
"""Nobody can have acted on a change that has been on the screen for less."""
_DOUBLE_PRESS = 0.7
"""Longer than a double click, and than any system's usual wait before a held key repeats."""
_SECOND_TRY = 2.0
"""Somebody who doubts that her key took presses it again within this."""
_STILL_HELD = 0.3
"""Longer than the gap between two repeats."""


class Presses:
    def __init__(self, revision: str, speed: float) -> None:
        """Time runs at `speed` times its pace."""
        self._speed = speed
        self._shown = [(-math.inf, revision)]
        """The latest revisions, each with the time at which it came on the screen."""
        self._control: Hashable = None
        self._blocked_until = -math.inf

    @property
    def seen(self) -> str:
        """The revision that a press which is made now was meant for."""
        return next(revision for since, revision in reversed(self._shown) if since <= self._now - _REACTION)

    def note_shown(self, revision: str) -> None:
        if revision != self._shown[-1][1]:
            recent = [shown for shown in self._shown if shown[0] > self._now - _REACTION]
            self._shown = [(-math.inf, self.seen), *recent, (self._now, revision)]

    def note_done(self, revision: str, *, has_new_answers: bool) -> None:
        """The last press has led to that revision, which its presser need not see before her next press."""
        self._shown = [(-math.inf, revision)]
        # Timed from now, since repeats may have queued up while it was being saved.
        self._blocked_until = self._now + (_SECOND_TRY if has_new_answers else _DOUBLE_PRESS)

    def is_repeat(self, control: Hashable) -> bool:
        """Call this at each press. None is a control that cannot repeat."""
        if control is None or control != self._control or self._now > self._blocked_until:
            self._control, self._blocked_until = control, self._now + _DOUBLE_PRESS
            return False
        self._blocked_until = max(self._blocked_until, self._now + _STILL_HELD)
        return True

    @property
    def _now(self) -> float:
        return time.monotonic() * self._speed
