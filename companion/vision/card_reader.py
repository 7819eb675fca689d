"""What every card reader can do with a picture."""

from collections.abc import Sequence
from typing import Protocol

from companion.frames import Frame
from companion.sightings import Box, Reading, Sighting


class CardReader(Protocol):
    """Positions are always the whole frame's.

    `known` are the cards that have been confirmed in this very frame. They give the scale and need not be reported
    again, and other cards may lie on them or under them. Those that are `fresh` are on the move.
    """

    def read(self, frame: Frame, region: Box | None = None, known: Sequence[Sighting] = ()) -> Reading:
        """Search the frame, or only a region of it, by every means."""

    def glance(self, frame: Frame, region: Box, known: Sequence[Sighting] = ()) -> tuple[Sighting, ...]:
        """The cards in a region that are easy to read, at a fraction of the cost."""

    def recheck(self, frame: Frame, sighting: Sighting, known: Sequence[Sighting] = ()) -> Sighting | None:
        """Cheaply confirm that a card read earlier still shows at its place, give or take a few pixels."""
