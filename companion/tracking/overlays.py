"""Notices a card that has been laid on another although the reader reports nothing, as when glare washes it out.

What gives it away is that the code beneath has stopped showing, and that no arm is left there to explain it.
"""

import cmath
import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from companion.sightings import Outline, Sighting, View
from companion.tracking.geometry import Spot
from companion.tracking.handling import Handling
from companion.tracking.landings import Landing, Status, Track
from companion.tracking.scales import BESIDE, CARRIED, CLEAR_GAP, MOMENT, ON_TOP, OVERLAPS, REACH

_RING = [cmath.rect(reach, math.radians(turn)) for reach in (BESIDE, BESIDE + ON_TOP) for turn in range(0, 360, 15)]
"""Where an arm is looked for, in card widths from a card's middle. No card that lies on it reaches so far."""


@dataclass
class _Watch:
    """A card whose code has stopped showing."""

    since: float
    clear_before: list[bool]
    """Where on the ring round it the table or another card's face has lately shown."""
    alone_since: float = math.inf
    """Since when no arm can have been over it."""
    overlay: Status | None = None
    """The status of the card that is presumed to lie on it."""


class Overlays:
    def __init__(self, in_picture: Callable[[Spot], Outline]) -> None:
        self._in_picture = in_picture
        self._earlier: deque[View] = deque(maxlen=round(CARRIED / CLEAR_GAP) + 1)
        self._watches: dict[Landing, _Watch] = {}
        self._open: list[Landing] = []
        """The cards whose codes showed in the last view."""

    def update(self, landings: list[Landing], view: View) -> list[Landing]:
        """Returns an unread landing for each card on which something has newly been found to lie."""
        was_open, self._open = self._open, list(filter(_is_open, landings))
        for card in was_open:
            if not _is_open(card):
                before = zip(*(self._clear_points(card, earlier) for earlier in self._earlier), strict=True)
                self._watches[card] = _Watch(view.time, list(map(any, before)))
        if not self._earlier or view.time - self._earlier[-1].time >= CLEAR_GAP:
            self._earlier.append(view)
        found = []
        for card, watch in list(self._watches.items()):
            cause = card if _is_open(card) else _reported_cover(card, watch, landings)
            if cause or not card.lying or card.status.is_missing:
                del self._watches[card]
                if cause and watch.overlay:
                    watch.overlay.left, watch.overlay.read_as, watch.overlay.cleared = view.time, cause, True
            elif self._may_be_under_an_arm(card, watch, view):
                watch.alone_since = math.inf
            elif watch.overlay:
                watch.overlay.visible, watch.overlay.last_seen = True, view.time
            else:
                watch.alone_since = min(watch.alone_since, view.time)
                is_lasting = view.time - watch.alone_since >= MOMENT  # The reader has had time to name what is on top.
                card.status.is_missing = is_lasting and card.track.handling.is_unique and not card.status.visible
                if is_lasting and not card.status.is_missing:
                    found.append(_unread_on(card, watch.alone_since, view.time))
                    watch.overlay = found[-1].status
        return found

    def _may_be_under_an_arm(self, card: Landing, watch: _Watch, view: View) -> bool:
        points = zip(watch.clear_before, self._clear_points(card, view), strict=False)
        return not (view.sightings and any(watch.clear_before)) or any(before > now for before, now in points)

    def _clear_points(self, card: Landing, view: View) -> list[bool]:
        place = self._in_picture(card.spot)
        points = [(place.center[0] + ray.real * place.width, place.center[1] + ray.imag * place.width) for ray in _RING]
        near = (seen for seen in view.sightings if math.dist(seen.center, place.center) < REACH * place.width)
        faces = [seen for seen in near if not seen.is_partly_hidden]
        bare = zip(points, view.bare.contain(points), strict=True)
        return [is_bare or any(face.holds(point) for face in faces) for point, is_bare in bare]


def _is_open(card: Landing) -> bool:
    return card.status.visible and not card.track.sighting.is_partly_hidden and card.track.handling.gets_covered


def _reported_cover(card: Landing, watch: _Watch, landings: list[Landing]) -> Landing | None:
    """A named card that has landed where it could hide the code, or whose own code shows over it."""
    for other in landings:
        is_later = other.time > max(card.time, watch.since - CARRIED)
        reach = BESIDE if is_later else OVERLAPS if _is_open(other) else 0
        if other.card and other.lying and other.distance(card) < reach:
            return other
    return None


def _unread_on(card: Landing, landed: float, now: float) -> Landing:
    sighting = Sighting.presumed(card.track.sighting.corners)
    track = Track(sighting, card.spot, None, Handling(), 0, now, landed)
    status = Status(sighting, card.spot, now, card.status.flatness, beneath=card)
    track.landing = Landing(track, landed, status, is_presumed=True)
    return track.landing
