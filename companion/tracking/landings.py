"""What the tracker knows: a track for each physical card, and a landing for each time that it came to rest."""

import math
from collections import deque
from dataclasses import dataclass, field

from companion.core.cards import Card
from companion.sightings import Sighting
from companion.tracking.geometry import Side, Spot

ON_TOP = 0.6
"""Card widths from centre to centre, within which one card lies on another rather than beside it."""
CLEAR_GAP = 0.6
"""Seconds. Out of sight for longer than this, a card has been put away and shown anew."""
CARRIED = 2.0
"""Seconds for which a card can be out of sight on its way from one place on the table to another."""
_PATH_LENGTH = 16
"""Looks: enough to reach back to the hand that a card came from."""


@dataclass(eq=False)
class Landing:
    """One time that a card came to rest. Covering the card, or taking it away, does not erase it."""

    track: "Track"
    time: float
    spot: Spot
    flatness: float
    """From 0 to 1: how sure it is that the card is on the table, and not held still above it."""
    last_seen: float
    sighting: Sighting
    """The best look at it, from which its outline was taken."""
    came_from: Spot | None = None
    """Where it was seen on its way here, if that was far enough off to give a direction."""
    side: Side | None = None
    """From which it came, going by `came_from` or else by the arm that brought it."""
    was_lifted: bool = False
    """Whether it was seen off the table on its way here, or seen to come from somewhere else."""
    previous: "Landing | None" = None
    """Where the same card lay before."""
    beneath: "Landing | None" = None
    """The card that was last seen at this place, unless the bare table has shown there since."""
    covers: list["Landing"] = field(default_factory=list)
    """The named cards that have landed on it."""
    read_as: "Landing | None" = None
    """For an unread card: the landing that took its place once it was read."""
    among_held_cards: bool = False
    earlier_stops: int = 0
    """How often it has stopped about here before, each time among held cards, as one that sways with them does."""
    was_only_glimpsed: bool = False
    """Another card hid it before it could be seen to lie still."""
    is_presumed: bool = False
    """The reader never reported it. It is only known by the code that it hides."""
    was_there: bool = False
    """It was lying there when the camera first looked, so nobody was seen to lay it."""
    visible: bool = True
    last_hidden: float = -math.inf
    """When its code was last out of sight."""
    left: float = math.inf
    """When the card was first known to have gone."""
    cleared: bool = False
    """Whether the bare table has shown at its place."""
    bare_since: float = math.inf
    leeway: float = 0.0
    """Card widths by which its place may be off, because the camera jumped while it was covered."""

    @property
    def card(self) -> Card | None:
        return self.track.card

    @property
    def lying(self) -> bool:
        """Covered or not."""
        return self.left == math.inf

    @property
    def latest(self) -> "Landing":
        """Of the same card."""
        return self.track.landing or self

    @property
    def buried(self) -> bool:
        return not self.visible and any(cover.lying for cover in self.covers)

    @property
    def seen_for(self) -> float:
        return self.last_seen - self.time

    def distance(self, other: "Landing") -> float:
        return self.spot.distance(other.spot)


@dataclass(eq=False)
class Track:
    """One physical card, in the air or on the table."""

    sighting: Sighting
    """The latest."""
    spot: Spot
    card: Card | None
    copy: int
    """Which printed twin it is; 0 until its code has been seen."""
    last_seen: float
    in_view_since: float
    """When it last came into view after a clear gap."""
    evidence: float = 0.0
    """The summed confidence of the times that it was read afresh."""
    visible: bool = True
    landing: Landing | None = None
    """The latest, even if the card has left it."""
    path: deque[tuple[float, Spot]] = field(default_factory=lambda: deque(maxlen=_PATH_LENGTH))
    """The last places at which it stopped or was seen moving, each with the time that it got there."""
    rest: float = 0.0
    """Seconds for which it has been still at the end of its path, each weighted by how flat it lay."""
    flatness: float | None = None
    """There, once it has been worked out."""

    @property
    def lying(self) -> bool:
        return bool(self.landing and self.landing.lying)

    def see(self, sighting: Sighting, spot: Spot, time: float) -> None:
        if time - self.last_seen > CLEAR_GAP:
            self.in_view_since = time
        self.sighting, self.spot, self.last_seen, self.visible = sighting, spot, time, True
        self.copy = sighting.copy or self.copy
        self.evidence += sighting.confidence * sighting.fresh

    def rest_at(self, landing: Landing) -> None:
        self.landing = landing
        self.path.clear()
        self.path.append((landing.time, landing.spot))
