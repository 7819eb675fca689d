"""The camera's shake from one frame to the next, and which cards sway apart from it, as those in a hand do.

Both only decide where to search. The tracker, which must manage with what a trace holds, has `stabilizer` and `hands`.
"""

import math
from collections import deque
from collections.abc import Sequence
from itertools import accumulate, combinations
from typing import NamedTuple

_LOOKS, _STILL_LOOKS = 10, 3
"""Over how many looks a sway is judged, and for how many a card must have kept still to be lying."""

# Card widths.
_LONGEST_STEP = 0.018
"""A longer step counts as only this, so that a nudge or a landing, which takes one or two, is no sway."""
_CARRIED = 0.2
"""After so long a step, what the card did before says nothing."""
_SWAYS, _STILL_SWAYS = 0.038, 0.026
"""How far a card must wander to be taken for held, and to stay so. Flicker stirs a card, but takes it nowhere."""
_TREMBLE = 0.017
"""How far a card that lies still may seem to wander."""


class Shake(NamedTuple):
    """The camera's move from one look to the next, in pixels."""

    shift: complex = 0j
    turn: complex = 0j
    """How the shift changes over the picture, as the camera rolls."""

    def at(self, place: complex) -> complex:
        return self.shift + self.turn * place


class Step(NamedTuple):
    """A card's move from one look to the next, in pixels."""

    place: complex
    move: complex
    is_a_seat: bool


def camera_shake(steps: Sequence[Step]) -> Shake:
    """The move that most cards share. Only seat cards are trusted to show a roll, since any two hands would fit one."""
    shakes = [Shake(), *(Shake(step.move) for step in steps if step.move)]
    for one, other in combinations((step for step in steps if step.is_a_seat and step.move), 2):
        turn = (other.move - one.move) / (other.place - one.place or 1)
        shakes.append(Shake(one.move - turn * one.place, turn))
    return min(shakes, key=lambda shake: sum([math.sqrt(abs(move - shake.at(place))) for place, move, _ in steps]))


class Movement:
    """One card's last few steps."""

    def __init__(self) -> None:
        self._steps: deque[complex] = deque(maxlen=_LOOKS)
        self.is_swaying = False

    def add(self, step: complex) -> None:
        """The step is in card widths, with the camera's shake taken out."""
        if abs(step) > _CARRIED:
            self._steps.clear()
        self._steps.append(step * _LONGEST_STEP / max(abs(step), _LONGEST_STEP))
        self.is_swaying = _spans(self._steps, _STILL_SWAYS if self.is_swaying else _SWAYS)

    @property
    def has_moved(self) -> bool:
        return _spans(self._steps, _TREMBLE)

    @property
    def has_stopped(self) -> bool:
        return not self.is_swaying and abs(self._steps[-1]) < _TREMBLE

    @property
    def lies_still(self) -> bool:
        last = list(self._steps)[-_STILL_LOOKS:]
        return not self.is_swaying and len(last) == _STILL_LOOKS and not _spans(last, _TREMBLE)


def _spans(steps: Sequence[complex], distance: float) -> bool:
    if sum(map(abs, steps)) <= distance:
        return False
    return any(abs(one - other) > distance for one, other in combinations(accumulate(steps, initial=0j), 2))
