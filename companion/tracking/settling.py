"""When a moving card has come to rest on the table, how sure that is, and where it came from."""

from companion.tracking.flatness import IN_THE_AIR, FlatnessGauge
from companion.tracking.landings import Landing, Status, Track
from companion.tracking.scales import ASKEW, CARRIED, CLEAR_GAP, EVEN, GLANCE, MOMENT, OVERLAPS, TWO_LOOKS


class Settling:
    def __init__(self, gauge: FlatnessGauge) -> None:
        self._gauge = gauge

    def has_settled(self, track: Track) -> bool:
        """It has lain still, for longer the worse it fits the table, or has trembled about one place on the table."""
        trembled = track.last_seen - track.arrival[0]
        if not track.rest and track.last_seen < max(track.arrival[0], track.last_judged) + CLEAR_GAP - TWO_LOOKS:
            return False
        track.last_judged = track.last_seen  # That is slow, and a hand of cards sways all game.
        flatness = self._gauge.flatness(track.spot.outline, track.sighting, is_lasting=track.rest >= MOMENT)
        return track.rest * flatness >= TWO_LOOKS or (trembled > CLEAR_GAP - TWO_LOOKS and flatness > EVEN)

    def tucked_away(self, tracks: list[Track], now: float) -> list[Track]:
        """The cards that have gone under one that lies in view: wholly, or so far that their outlines are poor."""
        covers = [track.spot for track in tracks if track.handling.hides_tucked and track.visible and track.lying]
        tucked = (track for track in tracks if track.handling.is_tucked and track.is_moving)
        return [
            track
            for track in tucked
            if any(cover.distance(track.spot) < OVERLAPS for cover in covers) and self._is_under(track, now)
        ]

    def _is_under(self, track: Track, now: float) -> bool:
        if track.visible:
            return track.sighting.is_partly_hidden and track.rest > GLANCE
        return (
            GLANCE < now - track.last_seen < CARRIED and self._gauge.flatness(track.spot.outline, track.sighting) > EVEN
        )

    def landing(self, track: Track, *, among_held_cards: bool) -> Landing:
        """Where a card that has settled lies, and how it got there, going by its own path alone."""
        spot, previous = track.spot, _real_resting_place(track.landing) if track.landing else None
        is_quick = track.last_seen - track.arrival[0] <= CLEAR_GAP - TWO_LOOKS
        time = track.stop[0] if is_quick or track.rest >= MOMENT else track.arrival[0]
        status = Status(track.sighting, spot, track.last_seen, among_held_cards=among_held_cards, previous=previous)
        status.rested, status.visible, status.was_only_glimpsed = track.rest, track.visible, not track.visible
        afar = [(when, place) for when, place in track.path if place.distance(spot) > OVERLAPS]
        came_from = next((place for when, place in afar if when >= afar[-1][0] - MOMENT), None)
        on_its_way = (place for when, place in track.path if previous and when > max(previous.time, time - MOMENT))
        in_the_air = (self._gauge.flatness(place.outline, track.sighting) < IN_THE_AIR for place in on_its_way)
        landing = Landing(track, time, status, came_from, was_lifted=bool(came_from) or any(in_the_air))
        self.judge_flatness(landing)
        return landing

    def judge_flatness(self, landing: Landing) -> None:
        status = landing.status
        flatness = self._gauge.flatness(status.spot.outline, status.sighting, is_lasting=landing.seen_for >= MOMENT)
        status.flatness = min(flatness, EVEN) if status.was_only_glimpsed else flatness


def _real_resting_place(last: Landing) -> Landing:
    """A poor outline of a card where it lay does not mean that it was ever picked up, so that landing is skipped."""
    earlier = last.status.previous
    if earlier and last.status.flatness < EVEN and earlier.distance(last) < ASKEW and not earlier.status.cleared:
        return earlier
    return last
