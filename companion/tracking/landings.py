"""What the tracker knows: a track for each physical card, and a landing for each time that it came to rest."""

import math
from collections import deque
from dataclasses import dataclass, field

from companion.core.cards import Card
from companion.sightings import Sighting
from companion.tracking.geometry import Side, Spot
from companion.tracking.handling import Handling
from companion.tracking.scales import ASKEW, CARRIED, CLEAR_GAP, GLANCE, ON_TOP

_PATH_LENGTH = 16
"""Looks: enough to reach back to the hand that a card came from."""
_FIXTURE_WEIGHT = 3
"""A fixture is seldom moved, so it says as much about the camera as this many other cards."""


@dataclass(frozen=True, eq=False)
class Landing:
    """One time that a card came to rest. Covering the card, or taking it away, does not erase it."""

    track: "Track"
    time: float
    status: "Status"
    came_from: Spot | None = None
    """Where it was seen on its way here, if that was far enough off to give a direction."""
    side: Side | None = None
    """The direction from which it came, going by `came_from` or else by the arm that brought it."""
    was_lifted: bool = False
    """Whether it was seen off the table on its way here, or seen to come from somewhere else."""
    is_presumed: bool = False
    """The reader never reported it. It is only known by the code that it hides."""
    was_there: bool = False
    """It was lying there when the camera first looked, so nobody was seen to lay it."""

    @property
    def card(self) -> Card | None:
        return self.track.card

    @property
    def spot(self) -> Spot:
        return self.status.spot

    @property
    def lying(self) -> bool:
        """Whether the card is still there, covered or not."""
        return self.status.left == math.inf

    @property
    def latest(self) -> "Landing":
        """The same card's latest landing."""
        return self.track.landing or self

    @property
    def buried(self) -> bool:
        return not self.status.visible and any(cover.lying for cover in self.status.covers)

    @property
    def seen_for(self) -> float:
        return self.status.last_seen - self.time

    @property
    def weight(self) -> int:
        """As a landmark."""
        return _FIXTURE_WEIGHT if self.track.handling.is_fixture else 1

    def give_up(self) -> None:
        """For a card that must have gone, although the table has not shown at its place."""
        self.status.cleared, self.status.left = True, min(self.status.left, self.status.last_seen)

    def distance(self, other: "Landing") -> float:
        return self.status.spot.distance(other.status.spot)


@dataclass(eq=False)
class Status:
    """What later views have shown of a landing. The tracker keeps it up to date, and referees only read it."""

    sighting: Sighting
    """The best look at the card so far."""
    spot: Spot
    """Where that look put it."""
    last_seen: float
    flatness: float = 0.0
    """From 0 to 1: how sure it is that the card is on the table, and not held still above it."""
    rested: float = 0.0
    """Its longest time quite still, in seconds."""
    among_held_cards: bool = False
    was_only_glimpsed: bool = False
    """Another card hid it before it could be seen to lie still."""
    is_displaced: bool = False
    """Whether its place may be a little off, because the camera jumped while it was covered."""

    visible: bool = True
    last_hidden: float = -math.inf
    """When it was last out of sight, wholly or in part."""
    left: float = math.inf
    """When the card was first known to have gone."""
    bare_since: float = math.inf
    is_missing: bool = False
    """It has not shown although nothing could have hidden it. In glare, the bare table may not show either."""
    cleared: bool = False
    """Whether the bare table has shown at its place for long enough to be believed."""

    # The first two links are cut when the card lands again, or a fidgeted card would keep all its past alive.
    previous: Landing | None = None
    """Where the same card lay before."""
    beneath: Landing | None = None
    """The card that was last seen at this place, unless the bare table has shown there since."""
    covers: list[Landing] = field(default_factory=list)
    """The named cards that have landed on it."""
    read_as: Landing | None = None
    """For an unread card: the landing that took its place once it was read."""


@dataclass(eq=False)
class Track:
    """One physical card, in the air or on the table."""

    sighting: Sighting
    """The latest sighting."""
    spot: Spot
    card: Card | None
    handling: Handling
    copy: int
    """Which printed twin it is; 0 until its code has been seen."""
    last_seen: float
    in_view_since: float
    """When it last came into view after a clear gap."""
    evidence: float = 0.0
    """The summed confidence of the times that it was read afresh."""
    visible: bool = True
    landing: Landing | None = None
    """The latest landing, even if the card has left it."""
    path: deque[tuple[float, Spot]] = field(default_factory=lambda: deque(maxlen=_PATH_LENGTH))
    """The last places at which it stopped or was seen moving, each with the time that it got there."""
    rest: float = 0.0
    """Seconds for which it has been seen to be still at `stop`."""
    last_judged: float = -math.inf
    """When it was last checked whether it lies flat."""

    def __post_init__(self) -> None:
        self.arrival = self.stop = self.last_seen, self.spot
        """When and where it came to be about its present place, and when and where it last moved at all."""

    @property
    def lying(self) -> bool:
        return bool(self.landing and self.landing.lying)

    @property
    def is_moving(self) -> bool:
        """Whether it has been seen anywhere since it last lay on the table."""
        return not self.landing or self.last_seen > self.landing.status.last_seen

    def see(self, sighting: Sighting, spot: Spot, time: float) -> None:
        unseen_for, is_back = time - self.last_seen, self.landing and self.landing.status.cleared
        if unseen_for > CLEAR_GAP:
            self.in_view_since = time
        if unseen_for > CARRIED and (is_back or self.spot.distance(spot) > ON_TOP):
            self.path.clear()  # Where it was so long ago says nothing of its side.
        if spot.shift(self.arrival[1]) > ASKEW or (unseen_for > CLEAR_GAP and not self.lying):
            self.arrival = time, spot
        if self.path and spot.shift(self.stop[1]) <= sighting.precision.jitter:
            self.rest += min(unseen_for, GLANCE)
        else:
            self.stop, self.rest = (time, spot), 0
            self.path.append(self.stop)
        self.sighting, self.spot, self.last_seen, self.visible = sighting, spot, time, True
        self.copy = sighting.copy or self.copy
        if sighting.fresh:
            self.evidence += sighting.confidence

    def set_off(self, sighting: Sighting, spot: Spot, time: float) -> None:
        """It shows away from where it lay, so its way to the next landing starts here."""
        assert self.landing
        self.path = deque([(self.landing.time, self.landing.spot)], _PATH_LENGTH)
        self.see(sighting, spot, time)
        self.arrival = self.stop = time, spot
        self.rest = 0
