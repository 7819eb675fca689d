"""Where players hold their hands of cards.

A fan that is held low may fit the table's plane. What gives it away is that it sways, or that its top card hangs in
the air.
"""

from dataclasses import dataclass, field

from companion.tracking.geometry import Spot
from companion.tracking.landings import Landing, Track

# Card widths.
_STEP, _CARRIED = 0.03, 0.35
"""A move between these is a sway. Less is the reader's noise."""
_IN_ONE_FAN = 0.8, 1.2
"""From a held card: to another that shows whole, and to one that is half hidden, as those of a fan are."""

# Seconds.
_STAYS = 1.0
"""For how long a card must stay about one place. One that slides to rest is quicker."""
_STILL = 3.0
"""No hand is so steady for this long."""
_HAND_STAYS = 30.0
"""For how long a place where cards were held is taken to be where a player holds her hand."""

_STEPS = 4
"""Sways, within `_STILL`."""
_IN_THE_AIR = 0.3
"""A flatness."""


@dataclass
class _Stay:
    """A card's time in view about one place."""

    since: float
    spot: Spot
    steps: list[float] = field(default_factory=list)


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
            hangs = not landing or landing.flatness < _IN_THE_AIR or landing.left < time - _STAYS
            if (sways or hangs) and time - stay.since > _STAYS:
                self._held[track] = time, track.spot

    def is_among_held_cards(self, track: Track) -> bool:
        held = (spot for other, (_, spot) in self._held.items() if other is not track)
        return any(spot.distance(track.spot) < _IN_ONE_FAN[track.sighting.by == "face"] for spot in held)

    def is_held(self, landing: Landing) -> bool:
        """For one that is in view. Swaying says that it is. A long rest with nothing on it says that it is not."""
        stay, now = self._stays[landing.track], landing.last_seen
        if not landing.among_held_cards:
            return sum(step > landing.time for step in stay.steps) >= _STEPS and now - landing.time > _STAYS
        return landing.sighting.by == "face" or bool(stay.steps) or now - landing.time < _STILL

    def _stay(self, track: Track, time: float) -> _Stay:
        stay = self._stays.get(track)
        if stay is None or (moved := track.spot.distance(stay.spot)) >= _CARRIED:
            return _Stay(time, track.spot)
        stay.steps = [step for step in stay.steps if step > time - _STILL]
        if moved > _STEP:
            stay.spot = track.spot
            stay.steps.append(time)
        return stay
