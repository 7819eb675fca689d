"""Tells a card that is held in a hand from one that lies on the table, by how it moves."""

import math
from collections import deque
from collections.abc import Sequence
from itertools import accumulate, combinations

_LOOKS, _STIRS = 10, 3
"""A card in a hand stirs in at least so many of the last so many looks. One that lands stirs in one or two."""

# Card widths.
_STIR, _CARRIED = 0.012, 0.2
"""From one look to the next: about a pixel, and more than a sway."""
_SWAY = 0.045
"""Between the furthest places of a held card. Flicker and a wobbling camera stir a card too, but take it nowhere."""
_TREMBLE = 0.02
"""Between the furthest places of one that lies still."""


def camera_shake(moves: Sequence[complex]) -> complex:
    """The move that most cards share."""
    return min([0j, *moves], key=lambda shared: sum([math.sqrt(abs(move - shared)) for move in moves]))


class Movement:
    """One card's last few steps."""

    def __init__(self) -> None:
        self._steps: deque[complex] = deque(maxlen=_LOOKS)
        self.is_swaying = False

    def add(self, step: complex) -> None:
        """In card widths, less the camera's shake."""
        if abs(step) > _CARRIED:
            self._steps.clear()
        self._steps.append(step)
        stirs = [each for each in self._steps if _STIR < abs(each) <= _CARRIED]
        self.is_swaying = len(stirs) >= _STIRS and _spans(
            [each for each in self._steps if abs(each) <= _CARRIED], _SWAY
        )

    @property
    def has_stirred(self) -> bool:
        return any(abs(step) > _STIR for step in self._steps)

    @property
    def has_stopped(self) -> bool:
        return not self.is_swaying and abs(self._steps[-1]) < _TREMBLE

    @property
    def lies_still(self) -> bool:
        return not self.is_swaying and len(self._steps) >= _STIRS and not _spans(list(self._steps)[-_STIRS:], _TREMBLE)


def _spans(steps: Sequence[complex], distance: float) -> bool:
    return any(abs(one - other) > distance for one, other in combinations(accumulate(steps, initial=0j), 2))
