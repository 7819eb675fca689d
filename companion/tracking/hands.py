"""Which cards are held in a player's hand. The referees learn it from `Status.among_held_cards`.

A fan that is held low may fit the table's plane. What gives it away is that it sways, or that its top card hangs in
the air.
"""

from dataclasses import dataclass, field

from companion.tracking.flatness import IN_THE_AIR
from companion.tracking.geometry import Spot
from companion.tracking.landings import Landing, Track

# Card widths.
_STEP, _CARRIED = 0.03, 0.35
"""A move between these is a sway. Less is the reader's noise."""
_IN_ONE_FAN, _HIDDEN_IN_ONE_FAN = 0.8, 1.2
"""How far from a held card another is held with it: if it shows whole, and if it is partly hidden."""

# Seconds.
_STAYS = 1.0
"""For how long a card must stay about one place to be taken for held. One that slides to rest is quicker."""
_STILL = 3.0
"""No hand is quite steady for this long."""
_HAND_STAYS = 30.0
"""For how long a place where cards were held is taken to be where a player holds her hand."""

_STEPS = 4
"""How many sways within `_STILL` say that a card is held."""


@dataclass
class _Stay:
    """A card's time in view about one place."""

    since: float
    spot: Spot
    steps: list[float] = field(default_factory=list)
    """The times of its recent sways."""


class Hands:
    def __init__(self) -> None:
        self._stays: dict[Track, _Stay] = {}
        self._held: dict[Track, tuple[float, Spot]] = {}
        """When and where each card was last seen to be held."""

    def note(self, tracks: list[Track], time: float) -> None:
        """`tracks` are those of the named cards in view."""
        self._stays = {track: self._stay(track, time) for track in tracks}
        self._held = {track: held for track, held in self._held.items() if held[0] > time - _HAND_STAYS}
        for track, stay in self._stays.items():
            sways = len(stay.steps) >= _STEPS and stay.steps[-1] == time
            landing = track.landing
            hangs = not landing or landing.status.flatness < IN_THE_AIR or landing.status.left < time - _STAYS
            if (sways or hangs) and time - stay.since > _STAYS:
                self._held[track] = time, track.spot

    def is_among_held_cards(self, track: Track) -> bool:
        reach = _HIDDEN_IN_ONE_FAN if track.sighting.is_partly_hidden else _IN_ONE_FAN
        return any(other is not track and spot.distance(track.spot) < reach for other, (_, spot) in self._held.items())

    def is_held(self, landing: Landing) -> bool:
        """For a card in view. Swaying says that it is held. A long rest with nothing on it says that it is not."""
        stay = self._stays[landing.track]
        if not landing.status.among_held_cards:
            return sum(step > landing.time for step in stay.steps) >= _STEPS and landing.seen_for > _STAYS
        return landing.is_in_a_fan or bool(stay.steps) or landing.seen_for < _STILL

    def _stay(self, track: Track, time: float) -> _Stay:
        stay = self._stays.get(track)
        if stay is None or (moved := track.spot.distance(stay.spot)) >= _CARRIED:
            return _Stay(time, track.spot)
        stay.steps = [step for step in stay.steps if step > time - _STILL]
        if moved > _STEP:
            stay.spot = track.spot
            stay.steps.append(time)
        return stay


def may_top_a_fan(landing: Landing, tracks: list[Track]) -> bool:
    """Whether several partly hidden cards show round a card, as they do in a hand that is too steady to sway."""
    partly_hidden = (track for track in tracks if track.visible and track.sighting.is_partly_hidden)
    return sum(track.spot.distance(landing.spot) < 1 for track in partly_hidden) >= 2
