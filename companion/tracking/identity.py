"""Data association: which known card a sighting is. It may lie where it lay, have moved, or be a twin."""

from collections.abc import Iterable

from companion.sightings import Sighting, View
from companion.tracking.geometry import Spot
from companion.tracking.landings import Landing, Track
from companion.tracking.scales import ASKEW, CARRIED, CLEAR_GAP, GLANCE, MOMENT, ON_TOP, SAME_PLACE


def landing_at(sighting: Sighting, spot: Spot, tracks: list[Track], view: View) -> Landing | None:
    """The landing that a sighting carries on, if the card shows where it lay. `tracks` are those of its card."""
    shifts = {
        landing: spot.shift(landing.spot)
        for track in _free(tracks, sighting)
        if (landing := track.landing)
        and not landing.status.is_missing
        and (landing.lying or _may_never_have_left(landing))
    }
    nearest = min(shifts, key=shifts.__getitem__, default=None)
    if nearest and shifts[nearest] <= _tolerance(nearest, sighting, view):
        return nearest
    return None


def is_unsettled(landing: Landing, view: View) -> bool:
    """Whether a card has trembled ever since it landed, as under a finger. Its landing then goes where it does."""
    track = landing.track
    has_stayed = landing.lying and track.arrival[0] <= landing.time and not view.photo
    return has_stayed and landing.status.rested < GLANCE and view.time - track.last_seen < MOMENT


def is_known_card(spot: Spot, landings: list[Landing]) -> bool:
    """Whether an unread outline is a card that is known to lie there: a covered one, or one that was found twice."""
    named = (landing for landing in landings if landing.card and not landing.status.cleared)
    return any(spot.shift(known.spot) < SAME_PLACE + known.status.sighting.precision.jitter for known in named)


def moving_track(sighting: Sighting, spot: Spot, tracks: list[Track], view: View, last_look: float) -> Track | None:
    """The known card that has moved to a new place, or None if this is another."""
    possible = (track for track in _free(tracks, sighting) if _may_have_moved(track, spot, view, last_look))
    return min(possible, key=lambda track: track.spot.distance(spot), default=None)


def _free(tracks: list[Track], sighting: Sighting) -> Iterable[Track]:
    """The tracks that have not been seen yet in this view, and may be this printed copy."""
    unseen = (track for track in tracks if not track.visible)
    return (track for track in unseen if track.copy == sighting.copy or 0 in (track.copy, sighting.copy))


def _may_never_have_left(landing: Landing) -> bool:
    """What seemed to be this card elsewhere may have been its twin, or a poor outline of it under a finger."""
    was_only_near = all(spot.distance(landing.spot) < ASKEW for _, spot in landing.track.path)
    return not landing.status.cleared and (was_only_near or not landing.track.handling.is_unique)


def _tolerance(landing: Landing, sighting: Sighting, view: View) -> float:
    if view.photo or not sighting.card or landing.status.is_displaced or is_unsettled(landing, view):
        return ASKEW
    # A card that comes out from under others is exactly where it was. One that is nearly there has been laid again.
    was_buried = any(cover.status.last_seen > landing.status.last_seen for cover in landing.status.covers)
    must_be_exact = not landing.lying or (was_buried and not landing.track.handling.is_unique)
    return sighting.precision.jitter if must_be_exact else SAME_PLACE


def _may_have_moved(track: Track, spot: Spot, view: View, last_look: float) -> bool:
    # However slowly the pictures come, a card that was in the last one has not been out of sight.
    unseen_for = view.time - track.last_seen if track.last_seen < last_look else 0
    if track.handling.is_unique:
        return True
    if not track.card:
        return not track.lying and unseen_for <= CLEAR_GAP and track.spot.distance(spot) < ON_TOP
    if view.photo:
        return False
    if track.landing and track.landing.lying:
        # A card that has only just appeared there, with no arrival seen, may have been under this one and not on it.
        covers = (cover for cover in track.landing.status.covers if cover.lying)
        return all(not cover.came_from and unseen_for <= CARRIED for cover in covers)
    return unseen_for <= (CARRIED if track.landing else CLEAR_GAP)
