"""Where arms are and have been, going by where the bare table is hidden for a while.

It gives a direction for a card that was not read on its way: one that was blurred, or came face down.
"""

from collections import deque
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from companion.sightings import Patches, Quad, Sighting, View
from companion.tracking.scales import CARRIED, CLEAR_GAP, OVERLAPS, REACH

_LEAST_ARM = 0.3
"""Square card widths that must be hidden, summed over the looks."""


class Reach(NamedTuple):
    elbow: Quad
    """The card's outline, moved towards where it came from."""
    agreement: float
    """From 1 if all that was hidden lies in that direction, to 0 for arms from every side."""


class Arms:
    def __init__(self) -> None:
        self._recent: deque[tuple[float, Patches]] = deque()

    def note(self, view: View) -> None:
        last = self._recent[-1][1] if self._recent else view.bare
        if (last.columns, len(last.cells)) != (view.bare.columns, len(view.bare.cells)):
            self._recent.clear()
        self._recent.append((view.time, view.bare))
        while self._recent[0][0] < view.time - CARRIED - CLEAR_GAP:
            self._recent.popleft()

    def reach(self, card: Sighting, landed: float, view: View) -> Reach | None:
        """From where something came to a card's place as it landed, be it an arm or the card itself in flight."""
        times = np.array([time for time, _ in self._recent])
        reaching = times >= landed - CLEAR_GAP
        if reaching.all() or len(view.bare.cells) == 1:  # One cell is no map of the table.
            return None
        places = _cell_middles(view.bare)
        offsets = (places - complex(*card.center)) / card.width
        near = np.flatnonzero(abs(offsets) < REACH)
        cards = np.array([complex(*seen.center) for seen in (card, *view.sightings)])
        near = near[abs(places[near, None] - cards).min(axis=1) > OVERLAPS * card.width]  # Cards hide the table too.
        hidden = np.array([np.frombuffer(bare.cells, np.uint8)[near] == 0 for _, bare in self._recent])
        # What was often hidden before is a thing that lies there, or an arm that never rests.
        weights = hidden[reaching].sum(axis=0) * (1 - hidden[~reaching].mean(axis=0)) ** 4
        if weights.sum() * (view.bare.cell_size / card.width) ** 2 < _LEAST_ARM:
            return None
        direction = complex(np.average(offsets[near] / abs(offsets[near]), weights=weights))
        step = direction / (abs(direction) or 1) * card.width * REACH
        a, b, c, d = ((x + step.real, y + step.imag) for x, y in card.corners)
        return Reach((a, b, c, d), abs(direction))


def _cell_middles(patches: Patches) -> NDArray[Any]:
    rows, columns = np.divmod(np.arange(len(patches.cells)), patches.columns)
    return np.asarray((columns + 0.5 + 1j * (rows + 0.5)) * patches.cell_size)
