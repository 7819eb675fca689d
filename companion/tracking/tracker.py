"""Turns views into landings. Each card settles by its own corners, whatever moves elsewhere."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from companion.core.cards import Card
from companion.sightings import Outline, Quad, Sighting, View
from companion.tracking import identity
from companion.tracking.arms import Arms
from companion.tracking.departures import notice_departures
from companion.tracking.flatness import IN_THE_AIR, FlatnessGauge
from companion.tracking.geometry import Side, Spot, ramp
from companion.tracking.handling import HandlingOf
from companion.tracking.hands import Hands, may_top_a_fan
from companion.tracking.landings import Landing, Track
from companion.tracking.overlays import Overlays
from companion.tracking.plane import TablePlane
from companion.tracking.scales import ASKEW, BESIDE, CARRIED, CLEAR_GAP, EVEN, GLANCE, MOMENT, ON_TOP
from companion.tracking.settling import Settling
from companion.tracking.stabilizer import Landmark, Stabilizer

_ROUGH_DIRECTION = EVEN
"""The sureness of a side that an arm or a short path gives. That of a long path is 1."""
_REMEMBERED = 300
"""Tracks. It is more than any game has cards, and bounds the work of a look."""


class Tracker:
    def __init__(self, handling_of: HandlingOf, *, handheld: bool = False) -> None:
        """`handheld` cards may be at any distance from the camera, so no plane is fitted."""
        self.tracks: list[Track] = []
        self.landings: list[Landing] = []
        """Each track's latest, oldest first."""
        self.changed = False
        """Whether any card landed, left, or was covered or uncovered in the last view."""
        self._handling_of, self._handheld = handling_of, handheld
        self._plane = TablePlane()
        self._gauge = FlatnessGauge(self._plane)
        self._settling = Settling(self._gauge)
        self._stabilizer = Stabilizer()
        self._arms, self._hands, self._overlays = Arms(), Hands(), Overlays(self.outline)
        self._taught_plane: set[Landing] = set()
        self._last_state: list[object] = []
        self._started = self._last_look = math.inf

    def spot(self, corners: Quad) -> Spot:
        """The place of a card that has these corners in the present picture."""
        return Spot(self._stabilizer.steadied(corners), self._plane)

    def outline(self, spot: Spot) -> Outline:
        """Where a spot is in the present picture."""
        return Outline(self._stabilizer.in_picture(spot.outline))

    def flatness(self, landing: Landing) -> float:
        """By its outline alone. A photo's landings are all taken to be flat, as they cannot be watched."""
        return self._gauge.flatness(landing.spot.outline, landing.status.sighting, is_lasting=True)

    def is_first_look(self, time: float) -> bool:
        """Whether a card that was first seen at this time was there before the reader had found them all."""
        return time <= self._started + CLEAR_GAP

    def lying(self) -> list[Landing]:
        return [landing for landing in self.landings if landing.lying]

    def on_their_way(self, now: float) -> list[Track]:
        """The cards that are being carried, or have only just been put down. Those in a hand of cards are neither."""
        moving = (track for track in self.tracks if track.is_moving and now - track.last_seen < GLANCE)
        return [
            track for track in moving if now - track.arrival[0] < MOMENT and not self._hands.is_among_held_cards(track)
        ]

    def update(self, view: View, *, is_old_photo: bool = False) -> list[Landing]:
        """Returns the new landings. The cards in a photo count as just laid, unless it is said to be old."""
        if view.sightings and self._started == math.inf:
            self._started = view.time
            self._gauge.start(view.size, view.sightings[0].width)
        self._arms.note(view)
        moving = self._match_sightings(view)
        if is_a_table := not (self._handheld or view.photo):
            in_view = [track for track in self.tracks if track.visible and not track.handling.is_fixture]
            self._hands.note(in_view, view.time)
        notice_departures(self.landings, view, self.outline)
        settled = [track for track in moving if view.photo or self._settling.has_settled(track)]
        landed = [self._land(track, view, is_old_photo) for track in settled]
        landed += [self._land(track, view, False) for track in self._settling.tucked_away(self.tracks, view.time)]
        for overlay in self._overlays.update(self.landings, view) if is_a_table else ():
            self.tracks.append(overlay.track)
            self.landings.append(overlay)
            landed.append(overlay)
        for landing in self.landings:
            if not landing.status.visible or landing.track.sighting.is_partly_hidden:
                landing.status.last_hidden = view.time
        self._teach_plane(view)
        self._forget(view)
        self._last_look = view.time
        state = [self._plane.version, *map(_what_referees_weigh, self.landings)]
        self.changed, self._last_state = state != self._last_state, state
        return landed

    def _match_sightings(self, view: View) -> list[Track]:
        """Give each sighting to a track. Returns the tracks of the cards that are not where they lay."""
        by_card: dict[Card | None, list[Track]] = defaultdict(list)
        for track in self.tracks:
            by_card[track.card].append(track)
        has_jumped = self._stabilizer.follow(list(self._landmarks(view, by_card)))
        for track in self.tracks:
            track.visible = False
        for landing in self.landings:
            landing.status.visible = False
            landing.status.is_displaced |= has_jumped
        named_first = sorted(view.sightings, key=lambda sighting: sighting.card is None)
        placed = [(sighting, self.spot(sighting.corners), by_card[sighting.card]) for sighting in named_first]
        elsewhere = [found for found in placed if not self._find_in_place(*found, view)]
        return [self._follow(*found, view) for found in elsewhere]

    def _landmarks(self, view: View, by_card: dict[Card | None, list[Track]]) -> Iterator[Landmark]:
        if self._handheld or not any(sighting.fresh for sighting in view.sightings):
            return
        seen = Counter(sighting.card for sighting in view.sightings)
        for sighting in view.sightings:
            lying = [track.landing for track in by_card[sighting.card] if track.landing and track.landing.lying]
            is_known = sighting.card and sighting.has_sure_top and seen[sighting.card] == len(lying) == 1
            if is_known and (lying[0].track.handling.is_fixture or not lying[0].status.among_held_cards):
                yield Landmark(lying[0].spot.outline, sighting.corners, lying[0].weight)

    def _find_in_place(self, sighting: Sighting, spot: Spot, tracks: list[Track], view: View) -> bool:
        if not sighting.card and identity.is_known_card(spot, self.landings):
            return True
        if (landing := identity.landing_at(sighting, spot, tracks, view)) is None:
            return False
        status, is_unsettled = landing.status, identity.is_unsettled(landing, view)
        is_better = (sighting.is_exact, sighting.confidence) > (status.sighting.is_exact, status.sighting.confidence)
        if is_unsettled:
            status.spot = spot
        if status.is_displaced or status.was_only_glimpsed or is_better:
            status.spot, status.sighting, status.is_displaced, status.was_only_glimpsed = spot, sighting, False, False
            self._settling.judge_flatness(landing)
        status.visible, status.last_seen, status.left, status.bare_since = True, view.time, math.inf, math.inf
        status.read_as = None
        landing.track.see(sighting, spot, view.time)
        was_brief, status.rested = status.rested < MOMENT, max(status.rested, landing.track.rest)
        if was_brief and status.rested >= MOMENT:  # It now has the benefit of the doubt.
            self._settling.judge_flatness(landing)
        return True

    def _follow(self, sighting: Sighting, spot: Spot, tracks: list[Track], view: View) -> Track:
        track = identity.moving_track(sighting, spot, tracks, view, self._last_look)
        if track is None:
            handling = self._handling_of(sighting.card)
            track = Track(sighting, spot, sighting.card, handling, sighting.copy, view.time, view.time)
            self.tracks.append(track)
        (track.see if track.is_moving else track.set_off)(sighting, spot, view.time)
        if track.landing:
            track.landing.status.left = min(track.landing.status.left, view.time)
        return track

    def _land(self, track: Track, view: View, is_old_photo: bool) -> Landing:
        landing = self._settling.landing(track, among_held_cards=self._hands.is_among_held_cards(track))
        if view.photo:
            landing = replace(landing, came_from=None, was_lifted=False)
            landing.status.flatness = 1
        elif not self._handheld:
            landing = replace(landing, side=self._side(landing, view))
        under = self._under(landing)
        named = [other for other in under if other.card]
        landing.status.beneath = max(named, key=lambda other: (other.status.last_seen, other.time), default=None)
        unread_selves = [other for other in under if _is_same_card_unread(other, landing)]
        time = _backdated(landing, unread_selves)
        was_seen_to_come = landing.came_from or any(other.status.last_seen < time for other in named)
        was_there = is_old_photo if view.photo else self.is_first_look(time) and not was_seen_to_come
        landing = replace(landing, time=time, was_there=was_there)
        for other in named if landing.card else ():
            other.status.covers.append(landing)
        for other in unread_selves:
            other.status.left, other.status.read_as = landing.status.last_seen, landing
        if previous := landing.status.previous:
            previous.status.previous = previous.status.beneath = None
        self.landings = [*(other for other in self.landings if other is not track.landing), landing]
        track.landing = landing
        return landing

    def _side(self, landing: Landing, view: View) -> Side | None:
        origin = landing.came_from
        if origin and origin.distance(landing.spot) > BESIDE:
            return Side(origin, 1)
        reach = self._arms.reach(landing.status.sighting, landing.time, view) if landing.card else None
        if reach and (sureness := ramp(reach.agreement, EVEN, 1)):
            return Side(self.spot(reach.elbow), _ROUGH_DIRECTION * sureness)
        return Side(origin, _ROUGH_DIRECTION) if origin else None

    def _under(self, landing: Landing) -> list[Landing]:
        """What has lain at a new landing's place since the table last showed there, even if it has just moved on."""
        just_left = (other.status.previous for other in self.landings if other.time > landing.time - CARRIED)
        others = (*self.landings, *filter(None, just_left))
        return [other for other in others if not other.status.cleared and other.distance(landing) < ON_TOP]

    def _teach_plane(self, view: View) -> None:
        due = [
            landing
            for landing in self.landings
            if landing.status.visible and landing.card and not landing.status.sighting.is_partly_hidden
            if landing not in self._taught_plane
            if view.photo or landing.track.handling.is_fixture or self._has_lain_alone(landing)
        ]
        if self._handheld or not due:
            return
        self._taught_plane = {*due, *self._taught_plane.intersection(self.landings)}
        if self._gauge.learn([(landing.spot.outline, landing.status.sighting) for landing in due]) and not view.photo:
            for landing in self.lying():
                self._settling.judge_flatness(landing)

    def _has_lain_alone(self, landing: Landing) -> bool:
        """The top card of a steady fan would tilt the plane, and then no card that is played would fit it."""
        has_lain = landing.status.rested > MOMENT and landing.status.flatness > IN_THE_AIR
        return has_lain and not may_top_a_fan(landing.spot, self.tracks)

    def _forget(self, view: View) -> None:
        kept = [track for track in self.tracks if _is_worth_keeping(track, view.time)]
        if len(kept) < len(self.tracks) or len(kept) > _REMEMBERED:
            self.tracks = sorted(kept, key=lambda track: track.last_seen)[-_REMEMBERED:]
            remaining = set(self.tracks)
            self.landings = [landing for landing in self.landings if landing.track in remaining]


def _is_same_card_unread(earlier: Landing, landing: Landing) -> bool:
    """Something unread that shows no more, just where a named card has landed, is that card."""
    if earlier.card or not landing.card or earlier.status.visible:
        return False
    return earlier.spot.shift(landing.spot) < ASKEW


def _backdated(landing: Landing, unread_selves: list[Landing]) -> float:
    """When a card really came to rest, if it lay there unread at first."""
    if landing.came_from or landing.status.previous:
        return landing.time
    beneath = landing.status.beneath
    # An unread edge that appeared as the card beneath landed belongs to a card still further down.
    times = (unread.time for unread in unread_selves if not beneath or beneath.time < unread.time - CLEAR_GAP)
    return min([landing.time, *times])


def _is_worth_keeping(track: Track, now: float) -> bool:
    return track.lying or track.handling.is_unique or now - track.last_seen <= CARRIED


def _what_referees_weigh(landing: Landing) -> object:
    status = landing.status
    look = round(status.flatness, 1), status.among_held_cards, status.sighting.is_partly_hidden
    return landing, status.left, status.cleared, status.visible, look
