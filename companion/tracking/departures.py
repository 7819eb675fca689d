"""Tells a card that has been taken away from one that is only covered: where it has gone, the bare table shows."""

import math
from collections.abc import Callable

from companion.sightings import Outline, View
from companion.tracking.geometry import Spot
from companion.tracking.landings import Landing
from companion.tracking.scales import ASKEW, CLEAR_GAP, ON_TOP, TWO_LOOKS

_BARE = 0.6
"""The share of a card's place that must be bare for it to have gone: a finger may be on the rest."""
_LEAST_BARE_POINTS = 4
"""Of the sixteen points of a card's place that are looked at. Fewer may be an error in an outline."""
_CARD_MARGIN = 0.2
"""As a share of a card's side: the table is not known to be bare this near to a card."""


def notice_departures(landings: list[Landing], view: View, in_picture: Callable[[Spot], Outline]) -> None:
    in_view = [landing for landing in landings if landing.status.visible and landing.card]
    # When even the fixtures vanish, it is the camera or the light that has gone, and not the cards.
    is_trusted = bool(in_view) or not any(landing.track.handling.is_fixture and landing.lying for landing in landings)
    for landing in landings:
        status = landing.status
        is_only_nudged = landing.track.visible and landing.track.spot.distance(landing.spot) < ON_TOP
        if status.visible or status.cleared or is_only_nudged:
            continue
        if not landing.card and landing.lying:
            # An edge that showed beside a card that was already read is another card, tucked under that one.
            later = (card for card in in_view if card.time > landing.time)
            status.read_as = next((card for card in later if card.spot.shift(landing.spot) < ASKEW), None)
            status.left = view.time if status.read_as else math.inf
        is_bare = is_trusted and (_shows_through(landing) or _is_bare(in_picture(landing.spot), view))
        status.bare_since = min(status.bare_since, view.time) if is_bare else math.inf
        has_gone = view.time - status.bare_since >= TWO_LOOKS or (is_bare and not landing.lying)
        # Something unread that is seen briefly, and then no more, was a trick of the light.
        was_a_glimpse = not landing.card and landing.seen_for < CLEAR_GAP < view.time - status.last_seen
        if has_gone or view.photo or was_a_glimpse:
            status.cleared, status.left = True, min(status.left, status.bare_since, view.time)


def _shows_through(top: Landing) -> bool:
    """On a pile the table never shows, but the code of the card that was squarely beneath does."""
    under = top.status.beneath
    if not (top.track.handling.is_piled and under and under.status.visible):
        return False
    return not under.track.sighting.is_partly_hidden and under.spot.shift(top.spot) < ASKEW


def _is_bare(place: Outline, view: View) -> bool:
    """Whether the table shows at a card's place, as far as the cards that are in view leave that open."""
    points = place.points()
    hidden = [point for point, is_bare in zip(points, view.bare.contain(points), strict=True) if not is_bare]
    bare = len(points) - len(hidden)
    if bare < _LEAST_BARE_POINTS:
        return False
    named = [sighting for sighting in view.sightings if sighting.card]
    unexplained = sum(not any(card.holds(point, _CARD_MARGIN) for card in named) for point in hidden)
    return bare >= _BARE * (bare + unexplained)
