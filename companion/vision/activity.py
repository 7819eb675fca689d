"""What has lately gone on in each part of the table."""

from collections.abc import Sequence

import numpy as np

from companion.sightings import Sighting
from companion.vision.cells import Cells
from companion.vision.geometry import Array

# Seconds.
QUIET = 1.5
"""A change after so long without one begins a new bout."""
_RESTLESS = 2.5
"""A place that has kept changing for so long has a hand of cards or somebody's fingers in it."""
_HAND_LINGERS, _HAND_STAYS = 1.1, 3.0
"""For how long a hand of cards is taken to be just where it was seen, and to be somewhere near."""
_STAYS_IN_PLAY = 2.0
"""How long a place stays in play after its card was last seen. A new card hides the old before it is read itself."""

# Card widths.
_IN_PLAY = 0.8
"""Round a card that lies on the table: where an assist would show."""
_FAN = 0.8
"""Round a card that sways: where the rest of that hand of cards is."""


class Activity:
    """Each attribute is an array of cells."""

    def __init__(self, cells: Cells, time: float, *, handheld: bool) -> None:
        """Where cards are `handheld`, the whole picture is in play."""
        self._cells, self._handheld = cells, handheld
        self.last_change, self.bout_began = np.full(cells.shape, time), np.full(cells.shape, time)
        self._card_lay, self._hand_seen = np.full(cells.shape, -np.inf), np.full(cells.shape, -np.inf)
        self.in_play: Array = np.ones(cells.shape, bool)
        self.held: Array = np.zeros(cells.shape, bool)
        self.busy: Array = np.zeros(cells.shape, bool)
        """Where print is most likely in a hand. Beside a card in play, it takes more to say so."""

    def update(self, time: float, changed: Array, lying: Sequence[Sighting], swaying: Sequence[Sighting]) -> None:
        cells = self._cells
        self.bout_began[changed & (self.last_change < time - QUIET)] = time
        self.last_change[changed] = time
        if not self._handheld:
            self._card_lay[cells.under(lying)] = time
            self.note_hand(swaying, time)
            hands = self._hand_seen > time - _HAND_STAYS
            # A steady hand holds a card still for a moment.
            self.in_play = cells.near((self._card_lay > time - _STAYS_IN_PLAY) & ~hands, _IN_PLAY)
            self.held = cells.near(hands, _FAN)
        restless = (self.bout_began < time - _RESTLESS) & (self.last_change > time - QUIET / 2)
        self.busy = (self.held & restless) | (~self.in_play & (self.held | restless))
        self.busy |= self._hand_seen > time - _HAND_LINGERS

    def note_hand(self, cards: Sequence[Sighting], time: float) -> None:
        """Mark the places of cards that are held in somebody's hand."""
        if cards and not self._handheld:
            self._hand_seen[self._cells.under(cards)] = time
