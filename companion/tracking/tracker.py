"""Turns views into landings. Each card settles by its own corners, whatever moves elsewhere."""

import math
from collections import Counter, defaultdict

from companion.core.cards import Card, SeatCard
from companion.sightings import Quad, Sighting, View
from companion.tracking import identity
from companion.tracking.arms import Arms
from companion.tracking.departures import notice_departures
from companion.tracking.geometry import Side, Spot, ramp
from companion.tracking.hands import Hands
from companion.tracking.landings import CARRIED, CLEAR_GAP, ON_TOP, Landing, Track
from companion.tracking.overlays import Overlays
from companion.tracking.plane import TablePlane
from companion.tracking.settling import Settling
from companion.tracking.stabilizer import Landmark, Stabilizer

_FIRST_LOOKS = 0.5
"""Seconds that the reader may take to find all the cards in a new picture."""
_TEACHES_THE_PLANE = 1.2
"""Seconds. Few hands hold a card still for this long."""
_LEEWAY_A_JUMP, _MOST_LEEWAY = 0.25, 0.5
"""Card widths by which a covered card's place may be off: for each width that the camera jumped, and at most."""
_PLAIN_DIRECTION = 2.0
"""Card widths. For a card that was seen to travel less, the arm that brought it says more of its side."""
_ROUGH_DIRECTION = 0.6
"""How much an arm or a short path says, against a long path."""
_ONE_ARM = 0.6, 0.9
"""From no evidence to full: how well what was hidden round a card agrees on one direction."""
_SEAT_WEIGHT = 3
"""Seat cards are seldom moved, so each says as much about the camera as this many other cards."""
_REMEMBERED = 300
"""Tracks. It is more than any game has cards, and bounds the work of a look."""


class Tracker:
    def __init__(self, *, handheld: bool = False) -> None:
        """`handheld` cards may be at any distance from the camera, so no plane is fitted."""
        self.tracks: list[Track] = []
        self.landings: list[Landing] = []
        """Each track's latest, oldest first."""
        self.changed = False
        """Whether any card landed, left, or was covered or uncovered in the last view."""
        self.has_lookalike_twins = False
        """Whether two cards may not be told apart: bought ones, or printed ones that have shown the same code."""
        self._handheld = handheld
        self._plane = TablePlane()
        self._settling = Settling(self._plane)
        self._stabilizer = Stabilizer()
        self._arms, self._hands, self._overlays = Arms(), Hands(), Overlays(self.outline)
        self._taught_plane: set[Landing] = set()
        self._last_state: list[object] = []
        self._started = math.inf

    def spot(self, outline: Quad) -> Spot:
        """The place of an outline in the present picture."""
        return Spot(self._stabilizer.steadied(outline), self._plane)

    def outline(self, spot: Spot) -> Quad:
        """Where a spot is in the present picture."""
        return self._stabilizer.in_picture(spot.outline)

    def is_first_look(self, time: float) -> bool:
        """Whether a card that was first seen at this time was there when the camera started."""
        return time <= self._started + _FIRST_LOOKS

    def lying(self) -> list[Landing]:
        return [landing for landing in self.landings if landing.lying]

    def update(self, view: View) -> list[Landing]:
        """Returns the new landings."""
        if view.sightings and self._started == math.inf:
            self._started = view.time
            self._plane.frame(view.size, view.sightings[0].width)
        self._arms.note(view)
        self.has_lookalike_twins = self.has_lookalike_twins or identity.shows_lookalike_twins(view)
        by_card: dict[Card | None, list[Track]] = defaultdict(list)
        for track in self.tracks:
            by_card[track.card].append(track)
        jump = self._stabilizer.follow(*self._landmarks(view, by_card))
        for track in self.tracks:
            track.visible = False
        for landing in self.landings:
            landing.visible = False
            landing.leeway = max(landing.leeway, min(jump * _LEEWAY_A_JUMP, _MOST_LEEWAY))
        sightings = (
            identity.named_by_its_past(seen, self.spot(seen.corners), self.tracks, view) if seen.candidates else seen
            for seen in view.sightings
        )
        named_first = sorted(sightings, key=lambda sighting: sighting.card is None)
        placed = [(sighting, self.spot(sighting.corners), by_card[sighting.card]) for sighting in named_first]
        elsewhere = [found for found in placed if not self._find_in_place(*found, view)]
        moving = [self._follow(*found, view) for found in elsewhere]
        is_a_table = not (self._handheld or view.photo)
        if is_a_table:
            self._notice_hands(view)
        notice_departures(self.landings, view, self.outline)
        landed = [self._land(track, view) for track in moving if view.photo or self._settling.has_settled(track)]
        landed += [self._land(track, view) for track in self._settling.tucked_away(self.tracks, view.time)]
        for overlay in self._overlays.update(self.landings, view) if is_a_table else ():
            self.tracks.append(overlay.track)
            self.landings.append(overlay)
            landed.append(overlay)
        for landing in self.landings:
            if not landing.visible or landing.track.sighting.by == "face":
                landing.last_hidden = view.time
        self._teach_plane(view)
        self._forget(view)
        states = (
            (landing, landing.left, landing.cleared, landing.visible, landing.flatness, landing.sighting.by)
            for landing in self.landings
        )
        state = [self._plane.version, *states]
        self.changed, self._last_state = state != self._last_state, state
        return landed

    def _landmarks(self, view: View, by_card: dict[Card | None, list[Track]]) -> tuple[list[Landmark], list[Landmark]]:
        """The cards that were lying on the table, and the others that were in the last view."""
        if self._handheld or not any(sighting.fresh for sighting in view.sightings):
            return [], []
        seen, landmarks, loose = Counter(sighting.card for sighting in view.sightings), [], []
        for sighting in view.sightings:
            # Artwork may be the same upside down, so its corners cannot be paired from look to look.
            if not sighting.card or sighting.by == "art" or seen[sighting.card] > 1:
                continue
            tracks, weight = by_card[sighting.card], _SEAT_WEIGHT if isinstance(sighting.card, SeatCard) else 1
            lying = [track.landing for track in tracks if track.landing and track.landing.lying]
            if len(lying) == 1:
                landmarks.append(Landmark(lying[0].spot.outline, sighting.corners, weight))
            else:
                loose += [Landmark(track.spot.outline, sighting.corners, weight) for track in tracks if track.visible]
        return landmarks, loose

    def _find_in_place(self, sighting: Sighting, spot: Spot, tracks: list[Track], view: View) -> bool:
        if not sighting.card and identity.is_known_card(spot, self.landings):
            return True
        if (landing := identity.landing_at(sighting, spot, tracks, view)) is None:
            return False
        landing.track.rest_at(landing)
        if landing.leeway or landing.was_only_glimpsed or _exactness(sighting) > _exactness(landing.sighting):
            landing.spot, landing.sighting, landing.leeway, landing.was_only_glimpsed = spot, sighting, 0, False
            self._settling.judge_flatness(landing)
        landing.visible, landing.last_seen, landing.left, landing.bare_since = True, view.time, math.inf, math.inf
        landing.read_as = None
        landing.track.see(sighting, spot, view.time)
        return True

    def _follow(self, sighting: Sighting, spot: Spot, tracks: list[Track], view: View) -> Track:
        track = identity.moving_track(sighting, spot, tracks, view)
        if track is None:
            track = Track(sighting, spot, sighting.card, sighting.copy, view.time, view.time)
            self.tracks.append(track)
        self._settling.step(track, sighting, spot, view.time)
        track.see(sighting, spot, view.time)
        return track

    def _notice_hands(self, view: View) -> None:
        in_view = [
            track for track in self.tracks if track.visible and track.card and not isinstance(track.card, SeatCard)
        ]
        self._hands.note(in_view, view.time)
        for landing in (track.landing for track in in_view if track.landing and track.landing.visible):
            if self._hands.is_held(landing) != landing.among_held_cards:
                landing.among_held_cards ^= True
                self._settling.judge_flatness(landing)

    def _land(self, track: Track, view: View) -> Landing:
        landing = self._settling.landing(track, among_held_cards=self._hands.is_among_held_cards(track))
        if view.photo:
            landing.flatness, landing.came_from, landing.was_lifted = 1, None, False
        elif not self._handheld:
            landing.side = self._side(landing, view)
        self._put_on_top(landing)
        landing.was_there = not view.photo and self.is_first_look(landing.time)
        if previous := landing.previous:
            previous.previous = previous.beneath = None  # Or a fidgeted card would keep all its past alive.
        self.landings = [*(other for other in self.landings if other is not track.landing), landing]
        track.rest_at(landing)
        return landing

    def _side(self, landing: Landing, view: View) -> Side | None:
        origin = landing.came_from
        if origin and origin.distance(landing.spot) > _PLAIN_DIRECTION:
            return Side(origin, 1)
        reach = self._arms.reach(landing.sighting, landing.time, view) if landing.card else None
        if reach and (sureness := ramp(reach.agreement, *_ONE_ARM)):
            return Side(self.spot(reach.elbow), _ROUGH_DIRECTION * sureness)
        return Side(origin, _ROUGH_DIRECTION) if origin else None

    def _put_on_top(self, landing: Landing) -> None:
        """Note what a new landing lies on. If that was unread and shows no more, it is this card, read at last."""
        just_left = (
            other.previous for other in self.landings if other.previous and other.time > landing.time - CARRIED
        )
        here = [
            other for other in (*self.landings, *just_left) if not other.cleared and other.distance(landing) < ON_TOP
        ]
        landing.beneath = max(
            (other for other in here if other.card), key=lambda other: (other.last_seen, other.time), default=None
        )
        for other in here if landing.card else ():
            if other.card:
                other.covers.append(landing)
            elif not other.visible and other.spot.shift(landing.spot) < identity.UNREAD_SAME_PLACE:
                other.left, other.read_as = landing.last_seen, landing
                # An unread edge that appeared as the card beneath landed belongs to a card still further down.
                is_top = not landing.beneath or landing.beneath.time < other.time - CLEAR_GAP
                if is_top and not (landing.came_from or landing.previous):
                    landing.time = min(landing.time, other.time)

    def _teach_plane(self, view: View) -> None:
        due = [
            landing
            for landing in self.landings
            if landing.visible and landing.card and landing.sighting.by != "face" and landing not in self._taught_plane
            if view.photo or isinstance(landing.card, SeatCard) or self._has_lain_alone(landing)
        ]
        if self._handheld or not due:
            return
        self._taught_plane = {*due, *self._taught_plane.intersection(self.landings)}
        if self._plane.learn([(landing.spot.outline, landing.sighting) for landing in due]) and not view.photo:
            for landing in self.lying():
                self._settling.judge_flatness(landing)
            for track in self.tracks:
                track.flatness = None

    def _has_lain_alone(self, landing: Landing) -> bool:
        """The top card of a steady fan would tilt the plane, and then no card that is played would fit it."""
        if landing.seen_for < _TEACHES_THE_PLANE:
            return False
        half_hidden = (track for track in self.tracks if track.visible and track.sighting.by == "face")
        return sum(track.spot.distance(landing.spot) < 1 for track in half_hidden) < 2

    def _forget(self, view: View) -> None:
        kept = [
            track
            for track in self.tracks
            if track.lying or identity.is_unique(track.card) or view.time - track.last_seen <= CARRIED
        ]
        if len(kept) < len(self.tracks) or len(kept) > _REMEMBERED:
            self.tracks = sorted(kept, key=lambda track: track.last_seen)[-_REMEMBERED:]
            remaining = set(self.tracks)
            self.landings = [landing for landing in self.landings if landing.track in remaining]


def _exactness(sighting: Sighting) -> tuple[bool, float]:
    """A code gives a better outline than the rest of a face, and a clear look a better one than a poor look."""
    return sighting.by == "qr", sighting.confidence
