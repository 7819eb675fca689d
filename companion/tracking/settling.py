"""When a moving card has come to rest on the table, how sure that is, and where it came from."""

from companion.core.cards import Assist, Horse
from companion.sightings import Sighting
from companion.tracking.geometry import Spot, ramp
from companion.tracking.identity import noise_of
from companion.tracking.landings import CARRIED, ON_TOP, Landing, Track
from companion.tracking.plane import TablePlane

# Seconds.
_LEAST_REST = 0.14
"""Just under one look at five a second, so that a flat card lands when it is seen twice at one place."""
_LONGEST_STEP = 0.3
"""The most rest that one sighting can prove, however long ago the last one was."""
_ARRIVING, _HELD_REST = 0.4, 0.8
"""A card may take the first to slow down. After hovering for longer, it must rest for up to the second as well."""
_APPROACH = 1.2
"""How much of the path before a landing gives its direction."""
_TUCKING = 0.3, 3.0
"""For how long an assist is out of sight, when it may have gone under a horse. Before that, it may be read again."""

# Card widths.
_HOVERING = 0.7
"""A card that stays within this distance without lying still is being held."""
_OVERLAPS = 1.2
_GIVES_A_DIRECTION = 0.9

# Flatnesses, from 0 to 1.
_IN_THE_AIR, _IN_DOUBT = 0.3, 0.5
_AMONG_HELD_CARDS = 0.7
"""What is left of the flatness of a card each time that it stops where others are held, as in a low fan."""
_SLOWEST_REST = 0.15
"""The rate at which a badly outlined card gathers rest, so that it lands, in doubt, after about a second."""

_BADLY_OUTLINED = 2.5
"""By how many times the usual error a poor outline may be off."""
_LAST_STEPS = 3
"""Of a path, in which a card that is put back where it lay is looked for in the air."""


class Settling:
    def __init__(self, plane: TablePlane) -> None:
        self._plane = plane

    def step(self, track: Track, sighting: Sighting, spot: Spot, time: float) -> None:
        """Gather evidence that a card which is not at a landing is coming to rest."""
        path, landing = track.path, track.landing
        was_away = path and (path[-1][1].distance(spot) > ON_TOP or (landing and landing.cleared))
        if was_away and time - track.last_seen > CARRIED:
            path.clear()  # Where it was so long ago says nothing of its side, nor that it has hovered here since.
        is_setting_off = landing and path and path[-1][0] == landing.time
        if landing:
            landing.left = min(landing.left, time)
        if path and not is_setting_off and spot.shift(path[-1][1]) <= noise_of(sighting):
            if track.flatness is None:
                track.flatness = self._flatness(spot, sighting, _SLOWEST_REST)
            track.rest += min(time - track.last_seen, _LONGEST_STEP) * track.flatness
            return
        path.append((time, spot))
        track.rest, track.flatness = 0, None

    def has_settled(self, track: Track) -> bool:
        """A fan in a hand stops at each end of its sway, so a card that has hovered must rest for longer."""
        return track.rest >= _LEAST_REST + _HELD_REST * ramp(_hovered(track), _ARRIVING, _ARRIVING + _HELD_REST)

    def tucked_away(self, tracks: list[Track], now: float) -> list[Track]:
        """Assists that were last seen flat on the table, moving, just where a horse now lies in view."""
        horses = [other.spot for other in tracks if isinstance(other.card, Horse) and other.visible and other.lying]
        return [
            track
            for track in tracks
            if isinstance(track.card, Assist) and _TUCKING[0] < now - track.last_seen < _TUCKING[1]
            if not (track.landing and track.path[-1][0] <= track.landing.time)
            if any(horse.distance(track.spot) < _OVERLAPS for horse in horses)
            if self._plane.flatness(track.spot.outline, track.sighting) > _AMONG_HELD_CARDS
        ]

    def landing(self, track: Track, *, among_held_cards: bool) -> Landing:
        """Where a card that has settled lies, and how it got there."""
        (time, _), spot, previous = track.path.pop(), track.spot, track.landing
        if previous and previous.flatness < _IN_DOUBT and (earlier := previous.previous):
            # A poor outline of a card where it lay does not mean that it was ever picked up.
            previous = earlier if earlier.distance(previous) < ON_TOP / 2 and not earlier.cleared else previous
        landing = Landing(track, time, spot, 0, track.last_seen, track.sighting, previous=previous)
        landing.visible, landing.was_only_glimpsed = track.visible, not track.visible
        landing.among_held_cards = among_held_cards
        if (last := track.landing) and last.among_held_cards and last.distance(landing) < ON_TOP:
            landing.earlier_stops = last.earlier_stops + 1
        self.judge_flatness(landing)
        afar = [(when, place) for when, place in track.path if place.distance(spot) > _GIVES_A_DIRECTION]
        landing.came_from = next((place for when, place in afar if when >= afar[-1][0] - _APPROACH), None)
        on_its_way = [place for when, place in track.path if previous and when > previous.time][-_LAST_STEPS:]
        in_the_air = (self._plane.flatness(place.outline, track.sighting) < _IN_THE_AIR for place in on_its_way)
        landing.was_lifted = bool(landing.came_from) or any(in_the_air)
        return landing

    def judge_flatness(self, landing: Landing) -> None:
        is_long_still = landing.seen_for >= _LEAST_REST / _SLOWEST_REST
        flatness = self._flatness(landing.spot, landing.sighting, _IN_DOUBT * is_long_still)
        flatness *= _AMONG_HELD_CARDS ** (1 + landing.earlier_stops) if landing.among_held_cards else 1
        landing.flatness = min(flatness, _IN_DOUBT) if landing.was_only_glimpsed else flatness

    def _flatness(self, spot: Spot, sighting: Sighting, benefit_of_the_doubt: float) -> float:
        """A card that misfits a little may only be badly outlined, and must not be dropped without a word."""
        strict = self._plane.flatness(spot.outline, sighting)
        if strict >= benefit_of_the_doubt:
            return strict
        return max(strict, benefit_of_the_doubt * self._plane.flatness(spot.outline, sighting, _BADLY_OUTLINED))


def _hovered(track: Track) -> float:
    """Seconds for which a card stayed about where it is now, without lying still."""
    stopped, here = track.path[-1]
    arrived = stopped
    for time, spot in reversed(track.path):
        if spot.distance(here) > _HOVERING or (track.landing and time <= track.landing.time):
            break
        arrived = time
    return stopped - arrived
