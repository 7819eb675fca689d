"""From which side an arm reached to a place, going by where the bare table was hidden for a moment.

It gives a direction for a card that was not read on its way: one that was blurred, or came face down.
"""

import cmath
import math
from collections import deque

from companion.sightings import Patches, Point, Quad, Sighting, View

_REMEMBERED = 2.0
"""Seconds."""
_REACHING = 0.8
"""Seconds before a card comes to rest, in which the arm that brings it is in view."""
_DIRECTIONS = [cmath.rect(1, turn * math.tau / 24) for turn in range(24)]
_ALONG_THE_ARM = 1.3, 1.8, 2.3, 2.8, 3.3
"""Card widths from the card's middle."""
_CLEAR_OF_CARDS = 1.1
"""Card widths. Other cards hide the table too, so points nearer to one than this say nothing."""
_SAME_ARM = math.cos(math.radians(50))
"""Rays whose directions agree this well may lie on one arm. Any other is a second arm, and then nothing is plain."""
_LEAST_FRESH = 2
"""Points of a ray that must be bare at another moment, or else it is something that lies there."""


class Arms:
    def __init__(self) -> None:
        self._recent: deque[tuple[float, Patches]] = deque()

    def note(self, view: View) -> None:
        self._recent.append((view.time, view.bare))
        while self._recent[0][0] < view.time - _REMEMBERED:
            self._recent.popleft()

    def elbow(self, card: Sighting, landed: float, view: View) -> Quad | None:
        """The card's outline, moved along the arm that brought it. None unless exactly one arm reached there."""
        corners = [complex(*corner) for corner in card.corners]
        middle, width = sum(corners) / 4, min(abs(corners[0] - corners[1]), abs(corners[1] - corners[2]))
        cards = [complex(*each.center) for each in view.sightings]
        cards = [each for each in cards if abs(each - middle) < (_ALONG_THE_ARM[-1] + _CLEAR_OF_CARDS) * width]
        arms: list[complex] = []
        for direction in _DIRECTIONS:
            ray = (middle + direction * width * reach for reach in _ALONG_THE_ARM)
            points = [
                (each.real, each.imag)
                for each in ray
                if 0 <= each.real < view.size[0] and 0 <= each.imag < view.size[1]
                if all(abs(each - other) > _CLEAR_OF_CARDS * width for other in cards)
            ]
            arms += [direction] * self._times_hidden(points, landed)
        mean = sum(arms) / (abs(sum(arms)) or 1)
        if not arms or any((each * mean.conjugate()).real < _SAME_ARM for each in arms):
            return None
        a, b, c, d = ((p.real, p.imag) for p in (corner + mean * width * _ALONG_THE_ARM[-1] for corner in corners))
        return a, b, c, d

    def _times_hidden(self, points: list[Point], landed: float) -> int:
        """In how many looks the whole of a ray was hidden, around the time of a landing."""
        if all(any(patches.at_each(points)) for time, patches in self._recent if time > landed - _REACHING):
            return 0
        bare = [(time, patches.at_each(points)) for time, patches in self._recent]
        if sum(map(any, zip(*(row for _, row in bare), strict=True))) < _LEAST_FRESH:
            return 0
        return sum(time > landed - _REACHING and not any(row) for time, row in bare)
