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
from companion.tracking.landings import CARRIED, ON_TOP, Landing, Status, Track

# Seconds.
_NOTICED_AFTER = 0.7
"""For how long no arm must be there, which gives the reader time to name the card on top."""
_SAMPLED, _SAMPLES = 0.6, 5
"""The gap between the earlier views that show what lies round a card with no arm there, and how many are kept."""

# Card widths from a card's middle.
_ALONG_AN_ARM = 1.1, 1.5, 1.9
"""The points of each ray at which an arm is looked for."""
_OVERLAPS = 1.3
"""A card that lands this near may hide the code."""
_FANNED = 0.9
"""A card that was slid this far under another may have enough of its code out to be read only now and then."""

_RAYS = [cmath.rect(1, turn * math.tau / 20) for turn in range(20)]


@dataclass
class _Watch:
    """A card whose code has stopped showing."""

    since: float
    clear_before: list[list[bool]]
    """Along each ray, where the table or another card's face has lately shown."""
    alone_since: float = math.inf
    """Since when no arm can have been over it."""
    overlay: Status | None = None
    """The status of the card that is presumed to lie on it."""


class Overlays:
    def __init__(self, in_picture: Callable[[Spot], Outline]) -> None:
        self._in_picture = in_picture
        self._earlier: deque[View] = deque(maxlen=_SAMPLES)
        self._watches: dict[Landing, _Watch] = {}
        self._open: list[Landing] = []
        """The cards whose codes showed in the last view."""

    def update(self, landings: list[Landing], view: View) -> list[Landing]:
        """Returns an unread landing for each card on which something has newly been found to lie."""
        was_open, self._open = self._open, list(filter(_is_open, landings))
        for card in was_open:
            if not _is_open(card):
                before = [self._clear_points(card, earlier) for earlier in self._earlier]
                self._watches[card] = _Watch(
                    view.time, [[any(seen) for seen in zip(*ray, strict=True)] for ray in zip(*before, strict=True)]
                )
        if not self._earlier or view.time - self._earlier[-1].time >= _SAMPLED:
            self._earlier.append(view)
        found = []
        for card, watch in list(self._watches.items()):
            cause = card if _is_open(card) else _reported_cover(card, watch, landings)
            if cause or not card.lying:
                del self._watches[card]
                if cause and watch.overlay:
                    watch.overlay.left, watch.overlay.read_as, watch.overlay.cleared = view.time, cause, True
            elif _went_with_another(card, watch, landings) or self._may_be_under_an_arm(card, watch, view):
                watch.alone_since = math.inf
            elif watch.overlay:
                watch.overlay.visible, watch.overlay.last_seen = True, view.time
            else:
                watch.alone_since = min(watch.alone_since, view.time)
                if view.time - watch.alone_since >= _NOTICED_AFTER:
                    found.append(_unread_on(card, watch.alone_since, view.time))
                    watch.overlay = found[-1].status
        return found

    def _may_be_under_an_arm(self, card: Landing, watch: _Watch, view: View) -> bool:
        rays = zip(watch.clear_before, self._clear_points(card, view), strict=False)
        if not (view.sightings and any(map(any, watch.clear_before))):
            return True
        # A card that is laid squarely on another reaches none of the rays. One that is fanned over it reaches a few.
        if card.track.handling.is_piled or not card.status.visible:
            return any(before[0] and not now[0] for before, now in rays)
        return any(sum(before) > 1 and not any(now) for before, now in rays)

    def _clear_points(self, card: Landing, view: View) -> list[list[bool]]:
        """Along each ray from a card, where the table or another card's face shows."""
        place = self._in_picture(card.spot)
        (x, y), width = place.center, place.width
        others = [seen for seen in view.sightings if ON_TOP < math.dist(seen.center, (x, y)) / width < 3]
        faces = [seen for seen in others if not seen.is_partly_hidden]
        clear = []
        for ray in _RAYS:
            points = [(x + ray.real * reach * width, y + ray.imag * reach * width) for reach in _ALONG_AN_ARM]
            bare = zip(points, view.bare.contain(points), strict=True)
            clear.append([is_bare or any(other.holds(point) for other in faces) for point, is_bare in bare])
        return clear


def _is_open(card: Landing) -> bool:
    return card.status.visible and not card.track.sighting.is_partly_hidden and card.track.handling.gets_covered


def _reported_cover(card: Landing, watch: _Watch, landings: list[Landing]) -> Landing | None:
    """A named card that has landed where it would hide the code, or whose own code now shows there."""
    for other in landings:
        is_later = other.time > max(card.time, watch.since - CARRIED)
        reach = _OVERLAPS if is_later else _FANNED if card.status.visible else ON_TOP
        if other.card and other.lying and (is_later or _is_open(other)) and other.distance(card) < reach:
            return other
    return None


def _went_with_another(card: Landing, watch: _Watch, landings: list[Landing]) -> bool:
    """What hides one card wholly, and the code of the next as well, is larger than a card."""
    hidden = (other for other in landings if other.card and other.lying and not other.status.visible)
    return card.status.visible and any(
        abs(other.status.last_seen - watch.since) < _NOTICED_AFTER and other.distance(card) < _OVERLAPS
        for other in hidden
    )


def _unread_on(card: Landing, landed: float, now: float) -> Landing:
    sighting = Sighting.presumed(card.track.sighting.corners)
    track = Track(sighting, card.spot, None, Handling(), 0, now, landed)
    status = Status(sighting, card.spot, now, card.status.flatness, beneath=card)
    landing = Landing(track, landed, status, is_presumed=True)
    track.rest_at(landing)
    return landing
