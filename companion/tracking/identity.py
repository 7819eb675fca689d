"""Data association: which known card a sighting is. It may lie where it lay, have moved, or be a twin."""

from collections.abc import Iterable
from dataclasses import replace

from companion.sightings import Sighting, View
from companion.tracking.geometry import Spot
from companion.tracking.landings import CARRIED, CLEAR_GAP, ON_TOP, Landing, Track

# Card widths.
_SAME_PLACE = 0.1
"""A card that shows further than this from where it lay has been moved."""
UNREAD_SAME_PLACE = 0.35
"""An unread card may show this far from where it lay, since its outline is a rough guess."""
_SAME_END = 0.08
"""Two outlines with two pairs of corners this near share a side."""
_TUCKED_SINCE = 1.5
"""How far a card may have gone since its code was read, as it was slid under another."""
_PUSHED = 1.5
"""A card that is pushed about, and shows further than this from a covered one like it, is another player's."""
_UNREAD_IS_KNOWN = 0.18
"""An unread outline this near a covered card's is that card, with a finger on its code."""


def named_by_its_past(unread: Sighting, spot: Spot, tracks: list[Track], view: View) -> Sighting:
    """A doubtful match is sure if its one candidate was read just there a moment ago, and has not been seen since."""
    card, *rivals = unread.candidates
    if rivals or any(sighting.card == card for sighting in view.sightings):
        return unread
    just_seen = (track for track in tracks if track.card == card and view.time - track.last_seen < CARRIED)
    if any(track.handling.is_unique and track.spot.distance(spot) < _TUCKED_SINCE for track in just_seen):
        return replace(unread, card=card, candidates=(), confidence=min(unread.confidence, 0.7))
    return unread


def landing_at(sighting: Sighting, spot: Spot, tracks: list[Track], view: View) -> Landing | None:
    """The landing that a sighting carries on, if the card shows where it lay. `tracks` are those of its card."""
    shifts = {
        landing: spot.shift(landing.spot)
        for track in _free(tracks, sighting)
        if (landing := track.landing) and (landing.lying or _may_never_have_left(landing))
    }
    nearest = min(shifts, key=shifts.__getitem__, default=None)
    if nearest and shifts[nearest] <= _tolerance(nearest, sighting, view) + nearest.status.leeway:
        return nearest
    return None


def is_known_card(unread: Spot, landings: list[Landing]) -> bool:
    """Whether an unread outline is a card that is known to lie there: a covered one, or one that was found twice."""
    named = (landing for landing in landings if landing.card and not landing.status.cleared)
    # Two outlines of one curled card agree at one end. A card that is tucked under another is off at both.
    return any(
        unread.second_nearest_corner(known.spot) < _SAME_END
        if known.status.visible
        else unread.shift(known.spot) < _UNREAD_IS_KNOWN
        for known in named
        if known.spot.distance(unread) < ON_TOP / 2
    )


def moving_track(sighting: Sighting, spot: Spot, tracks: list[Track], view: View) -> Track | None:
    """The known card that has moved to a new place, or None if this is another."""
    possible = (track for track in _free(tracks, sighting) if _may_have_moved(track, spot, view))
    return min(possible, key=lambda track: track.spot.distance(spot), default=None)


def _free(tracks: list[Track], sighting: Sighting) -> Iterable[Track]:
    """The tracks that have not been seen yet in this view, and may be this printed copy."""
    unseen = (track for track in tracks if not track.visible)
    return (track for track in unseen if track.copy == sighting.copy or 0 in (track.copy, sighting.copy))


def _may_never_have_left(landing: Landing) -> bool:
    """What seemed to be this card elsewhere may have been its twin, or a poor outline of it under a finger."""
    was_only_near = all(spot.distance(landing.spot) < ON_TOP / 2 for _, spot in landing.track.path)
    return not landing.status.cleared and (was_only_near or not landing.track.handling.is_unique)


def _tolerance(landing: Landing, sighting: Sighting, view: View) -> float:
    if view.photo or not sighting.card:
        return UNREAD_SAME_PLACE
    # A card that comes out from under others is exactly where it was. One that is nearly there has been laid again.
    was_buried = any(cover.status.last_seen > landing.status.last_seen for cover in landing.status.covers)
    must_be_exact = not landing.lying or (was_buried and not landing.track.handling.is_unique)
    return sighting.precision.jitter if must_be_exact else _SAME_PLACE


def _may_have_moved(track: Track, spot: Spot, view: View) -> bool:
    unseen_for = view.time - track.last_seen
    if track.handling.is_unique:
        return True
    if not track.card:
        return not track.lying and unseen_for <= CLEAR_GAP and track.spot.distance(spot) < ON_TOP
    if view.photo:
        return False
    if track.landing and track.landing.lying:
        if track.handling.is_pushed_about:
            return track.spot.distance(spot) < _PUSHED
        # A card that has only just appeared there, with no arrival seen, may have been under this one and not on it.
        covers = (cover for cover in track.landing.status.covers if cover.lying)
        return all(not cover.came_from and unseen_for <= CARRIED for cover in covers)
    return unseen_for <= (CARRIED if track.landing else CLEAR_GAP)
