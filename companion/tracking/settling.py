"""When a moving card has come to rest on the table, how sure that is, and where it came from."""

from companion.sightings import Sighting
from companion.tracking.flatness import IN_THE_AIR, FlatnessGauge
from companion.tracking.geometry import Spot, ramp
from companion.tracking.landings import CARRIED, ON_TOP, Landing, Status, Track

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
"""For how long a card is out of sight, when it may have been tucked away. Before that, it may be read again."""

# Card widths.
_HOVERING = 0.7
"""A card that stays within this distance without lying still is being held."""
_OVERLAPS = 1.2
"""A card that vanishes this near to another may have gone under it."""
_GIVES_A_DIRECTION = 0.9
"""How far from its landing a card must have been seen, for that to say where it came from."""

# Flatnesses, from 0 to 1.
_IN_DOUBT = 0.5
_AMONG_HELD_CARDS = 0.7
"""What is left of the flatness of a card each time that it stops where others are held, as in a low fan."""
_SLOWEST_REST = 0.15
"""The rate at which a badly outlined card gathers rest, so that it lands, in doubt, after about a second."""

_BADLY_OUTLINED = 2.5
"""By how many times the usual error a poor outline may be off."""
_LAST_STEPS = 3
"""How much of its path is searched for a sign that a card which is back where it lay has been in the air."""


class Settling:
    def __init__(self, gauge: FlatnessGauge) -> None:
        self._gauge = gauge

    def step(self, track: Track, sighting: Sighting, spot: Spot, time: float) -> None:
        """Gather evidence that a card which is not at a landing is coming to rest."""
        path, landing = track.path, track.landing
        was_away = path and (path[-1][1].distance(spot) > ON_TOP or (landing and landing.status.cleared))
        if was_away and time - track.last_seen > CARRIED:
            path.clear()  # Where it was so long ago says nothing of its side, nor that it has hovered here since.
        is_setting_off = landing and path and path[-1][0] == landing.time
        if landing:
            landing.status.left = min(landing.status.left, time)
        if path and not is_setting_off and spot.shift(path[-1][1]) <= sighting.precision.jitter:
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
        """The cards that were last seen flat on the table, moving, just where one that may hide them lies in view."""
        covers = [track.spot for track in tracks if track.handling.hides_tucked and track.visible and track.lying]
        return [
            track
            for track in tracks
            if track.handling.is_tucked and _TUCKING[0] < now - track.last_seen < _TUCKING[1]
            if not (track.landing and track.path[-1][0] <= track.landing.time)
            if any(cover.distance(track.spot) < _OVERLAPS for cover in covers)
            if self._gauge.flatness(track.spot.outline, track.sighting) > _AMONG_HELD_CARDS
        ]

    def landing(self, track: Track, *, among_held_cards: bool) -> Landing:
        """Where a card that has settled lies, and how it got there, going by its own path alone."""
        (time, _), spot, last = track.path.pop(), track.spot, track.landing
        previous = _real_resting_place(last) if last else None
        status = Status(track.sighting, spot, track.last_seen, among_held_cards=among_held_cards, previous=previous)
        status.visible, status.was_only_glimpsed = track.visible, not track.visible
        has_swayed = last and last.status.among_held_cards and last.spot.distance(spot) < ON_TOP
        stops = last.earlier_stops + 1 if last and has_swayed else 0
        afar = [(when, place) for when, place in track.path if place.distance(spot) > _GIVES_A_DIRECTION]
        came_from = next((place for when, place in afar if when >= afar[-1][0] - _APPROACH), None)
        on_its_way = [place for when, place in track.path if previous and when > previous.time][-_LAST_STEPS:]
        in_the_air = (self._gauge.flatness(place.outline, track.sighting) < IN_THE_AIR for place in on_its_way)
        was_lifted = bool(came_from) or any(in_the_air)
        landing = Landing(track, time, status, came_from, was_lifted=was_lifted, earlier_stops=stops)
        self.judge_flatness(landing)
        return landing

    def judge_flatness(self, landing: Landing) -> None:
        status, is_long_still = landing.status, landing.seen_for >= _LEAST_REST / _SLOWEST_REST
        flatness = self._flatness(status.spot, status.sighting, _IN_DOUBT if is_long_still else 0)
        if status.among_held_cards:
            flatness *= _AMONG_HELD_CARDS ** (1 + landing.earlier_stops)
        status.flatness = min(flatness, _IN_DOUBT) if status.was_only_glimpsed else flatness

    def _flatness(self, spot: Spot, sighting: Sighting, benefit_of_the_doubt: float) -> float:
        """A card that misfits a little may only be badly outlined, and must not be dropped without a word."""
        strict = self._gauge.flatness(spot.outline, sighting)
        if strict >= benefit_of_the_doubt:
            return strict
        return max(strict, benefit_of_the_doubt * self._gauge.flatness(spot.outline, sighting, _BADLY_OUTLINED))


def _real_resting_place(last: Landing) -> Landing:
    """A poor outline of a card where it lay does not mean that it was ever picked up, so that landing is skipped."""
    earlier = last.status.previous
    is_in_doubt = last.status.flatness < _IN_DOUBT
    if earlier and is_in_doubt and earlier.distance(last) < ON_TOP / 2 and not earlier.status.cleared:
        return earlier
    return last


def _hovered(track: Track) -> float:
    """Seconds for which a card stayed about where it is now, without lying still."""
    stopped, here = track.path[-1]
    arrived = stopped
    for time, spot in reversed(track.path):
        if spot.distance(here) > _HOVERING or (track.landing and time <= track.landing.time):
            break
        arrived = time
    return stopped - arrived
