"""Notices that counted cards are being gathered up, or that the camera is moving: several leave their places."""

import math
from collections.abc import Iterable

from companion.tracking.geometry import Spot
from companion.tracking.landings import Track

_NUDGE = 0.3
"""Card widths. A card that is laid on a pile moves the others by less."""
_LAYING = 0.5
"""Seconds for which a card may still be on its way once it has been counted."""
_LASTS = 3
"""Seconds. A hand that gathers cards hides them, or pauses, for less."""


class Stir:
    def __init__(self, counted_at: float = -math.inf) -> None:
        """Each new card begins one afresh, since it shows that the count goes on."""
        self.is_on = False
        self._since = counted_at + _LAYING
        self._places: dict[Track, Spot] = {}
        self._moved_at: dict[Track, float] = {}

    def see(self, counted: Iterable[Track], time: float) -> None:
        for track in counted if time > self._since else ():
            if self._places.setdefault(track, track.spot).distance(track.spot) > _NUDGE:
                self._places[track], self._moved_at[track] = track.spot, time
            elif track.landing and self._since < track.landing.status.left < math.inf:
                self._moved_at[track] = max(track.landing.status.left, self._moved_at.get(track, -math.inf))
        self.is_on = sum(time - moved_at < _LASTS for moved_at in self._moved_at.values()) > 1
