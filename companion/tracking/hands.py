"""Where players hold their hands of cards. A fan that is held low fits the table's plane, but it never lies still."""

from collections import deque

from companion.tracking.geometry import Spot
from companion.tracking.landings import Track

# Card widths.
_STEP, _CARRIED = 0.03, 0.35
"""A move between these is a sway. Less is the reader's noise."""
_IN_ONE_FAN = 0.8

# Seconds.
_SWAYS_FOR = 0.9, 3.0
"""The time over which a card in a hand makes `_STEPS` or more. A card that slides to rest is quicker."""
_HAND_STAYS = 10.0
"""For how long a place where cards were held is taken to be where a player holds her hand."""

_STEPS = 4


class Hands:
    def __init__(self) -> None:
        self._steps: dict[Track, deque[tuple[float, Spot]]] = {}
        self._held: dict[Track, tuple[float, Spot]] = {}
        """When and where each card last swayed."""

    def note(self, tracks: list[Track], time: float) -> None:
        """`tracks` are those of the named cards in view."""
        self._steps = {track: self._steps.get(track) or deque() for track in tracks}
        self._held = {track: held for track, held in self._held.items() if held[0] > time - _HAND_STAYS}
        for track, steps in self._steps.items():
            moved = track.spot.distance(steps[-1][1]) if steps else _CARRIED
            if moved >= _CARRIED:
                steps.clear()
            if moved > _STEP:
                steps.append((time, track.spot))
                while steps[0][0] < time - _SWAYS_FOR[1]:
                    steps.popleft()
                if len(steps) > _STEPS and steps[0][0] < time - _SWAYS_FOR[0]:
                    self._held[track] = steps[-1]

    def holds_cards_at(self, spot: Spot) -> bool:
        return any(held.distance(spot) < _IN_ONE_FAN for _, held in self._held.values())

    def is_held(self, track: Track, was_held: bool) -> bool:
        """For a card that has landed and is in view: swaying says that it is, and a long stillness that it is not."""
        last_step = self._steps[track][-1]
        return self._held.get(track) is last_step if not was_held else track.last_seen - last_step[0] < _SWAYS_FOR[1]
