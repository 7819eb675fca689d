"""Which known card a sighting is: one that lies where it lay, one that has moved, or a twin."""

from collections.abc import Iterable
from dataclasses import replace

from companion.core.cards import PASS, Assist, Card, Event, Horse, SeatCard, SymbolCard
from companion.sightings import Sighting, View
from companion.tracking.geometry import Spot
from companion.tracking.landings import CARRIED, CLEAR_GAP, ON_TOP, Landing, Track

# Card widths.
_NOISE = {"qr": 0.035, "face": 0.06, "art": 0.05}
"""How far each reader's noise moves the corners of a card that lies still."""
_UNREAD_NOISE = 0.15
_SAME_PLACE = 0.1
"""A card that shows further than this from where it lay has been moved."""
UNREAD_SAME_PLACE = 0.35
"""The outline of an unread card is a rough guess."""
_SAME_END = 0.08
_TUCKED_SINCE = 1.5
"""How far a card may have gone since its code was read, as it was slid under another."""
_PUSHED = 1.5
"""A pass card that shows further than this from a covered one is another player's."""
_UNREAD_IS_KNOWN = 0.18
"""An unread outline this near a covered card's is that card, with a finger on its code."""


def noise_of(sighting: Sighting) -> float:
    return _NOISE[sighting.by] if sighting.card else _UNREAD_NOISE


def is_unique(card: Card | None) -> bool:
    """Symbol cards come in twins, and pass cards are all alike."""
    return isinstance(card, Horse | Assist | Event | SeatCard)


def shows_lookalike_twins(view: View) -> bool:
    cards = [seen for seen in view.sightings if isinstance(seen.card, SymbolCard)]
    codes = [(seen.card, seen.copy) for seen in cards if seen.by == "qr"]
    return len(set(codes)) < len(codes) or any(seen.by == "art" for seen in cards)


def named_by_its_past(unread: Sighting, spot: Spot, tracks: list[Track], view: View) -> Sighting:
    """A doubtful match is sure if its one candidate was read just there a moment ago, and has not been seen since."""
    if len(unread.candidates) != 1 or not is_unique(card := unread.candidates[0]):
        return unread
    if any(seen.card == card for seen in view.sightings):
        return unread
    just_seen = (track for track in tracks if track.card == card and view.time - track.last_seen < CARRIED)
    if any(track.spot.distance(spot) < _TUCKED_SINCE for track in just_seen):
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
    return nearest if nearest and shifts[nearest] <= _tolerance(nearest, sighting, view) + nearest.leeway else None


def is_known_card(unread: Spot, landings: list[Landing]) -> bool:
    """Whether an unread outline is a card that is known to lie there: a covered one, or one that was found twice."""
    near = (
        known for known in landings if known.card and not known.cleared and known.spot.distance(unread) < ON_TOP / 2
    )
    # Two outlines of one curled card agree at one end. A card that is tucked under another is off at both.
    return any(
        unread.second_nearest_corner(known.spot) < _SAME_END
        if known.visible
        else unread.shift(known.spot) < _UNREAD_IS_KNOWN
        for known in near
    )


def moving_track(sighting: Sighting, spot: Spot, tracks: list[Track], view: View) -> Track | None:
    """The known card that has moved to a new place, or None if this is another."""
    possible = (track for track in _free(tracks, sighting) if _may_have_moved(track, spot, view))
    return min(possible, key=lambda track: track.spot.distance(spot), default=None)


def _free(tracks: list[Track], sighting: Sighting) -> Iterable[Track]:
    """Those that have not been seen yet in this view, and may be this printed copy."""
    return (
        track
        for track in tracks
        if not track.visible and (track.copy == sighting.copy or 0 in (track.copy, sighting.copy))
    )


def _may_never_have_left(landing: Landing) -> bool:
    """What seemed to be this card elsewhere may have been its twin, or a poor outline of it under a finger."""
    was_only_near = all(spot.distance(landing.spot) < ON_TOP / 2 for _, spot in landing.track.path)
    return not landing.cleared and (was_only_near or not is_unique(landing.card))


def _tolerance(landing: Landing, sighting: Sighting, view: View) -> float:
    if view.photo or not sighting.card:
        return UNREAD_SAME_PLACE
    # A card that comes out from under others is exactly where it was. One that is nearly there has been laid again.
    was_buried = landing.last_seen < max((cover.last_seen for cover in landing.covers), default=0)
    must_be_exact = not landing.lying or (was_buried and not is_unique(landing.card))
    return noise_of(sighting) if must_be_exact else _SAME_PLACE


def _may_have_moved(track: Track, spot: Spot, view: View) -> bool:
    unseen_for = view.time - track.last_seen
    if is_unique(track.card):
        return True
    if not track.card:
        return not track.lying and unseen_for <= CLEAR_GAP and track.spot.distance(spot) < ON_TOP
    if view.photo:
        return False
    if track.landing and track.landing.lying:
        if track.card == PASS:
            return track.spot.distance(spot) < _PUSHED
        # A card that has only just appeared there, with no arrival seen, may have been under this one and not on it.
        return all(not cover.came_from and unseen_for <= CARRIED for cover in track.landing.covers if cover.lying)
    return unseen_for <= (CARRIED if track.landing else CLEAR_GAP)
