"""What a referee knows from the camera: the cards, the seats, and the time by the source's clock."""

from collections.abc import Callable
from functools import partial

from companion.core.cards import Card, SeatCard
from companion.core.prompts import Mode
from companion.core.questions import Whereabouts
from companion.refereeing.handling import handling_of
from companion.refereeing.queries import Query, ask_unread
from companion.refereeing.seats import Seats
from companion.sightings import View, place_in_words
from companion.tracking.geometry import Spot
from companion.tracking.landings import Landing, Track
from companion.tracking.scales import MOMENT
from companion.tracking.tracker import Tracker

NO_VIEW = View(0, (1, 1), ())
_READ_FOR_SURE = 0.9
"""The summed confidence at which a card that is held up is taken: one good look, or two poor ones."""


class Watch:
    def __init__(self, mode: Mode, players: tuple[str, ...], *, first_view_is_old: bool) -> None:
        self.tracker = Tracker(handling_of, handheld=mode != "table")
        self.seats = Seats(self.tracker, len(players))
        self.view, self.now = NO_VIEW, 0.0
        self.has_ended = False
        """Whether no more pictures will come, so that nothing is gained by waiting for the cards to settle."""
        self.first_view_is_old = first_view_is_old
        """Whether the cards in the first view were played before this referee began."""
        self._mode, self._players = mode, players
        self._shown: dict[Track, float] = {}
        """When each card that has been held up last came into view."""

    def see(self, view: View) -> list[Landing]:
        """Returns the cards that have just come to rest on the table, other than those that mark the seats."""
        if self._mode == "snap":  # It may be from any side, so no place is remembered.
            self.tracker = Tracker(handling_of)
            self.seats = Seats(self.tracker, self.seats.count)
        self.first_view_is_old &= not self.view.photo
        self.view, self.now, self.has_ended = view, view.time, False
        landed = self.tracker.update(view, is_old_photo=view.photo and self.first_view_is_old)
        if self._mode == "snap":
            landed = [landing for landing in landed if isinstance(landing.card, SeatCard)]
        return self.seats.update(landed) if self._mode in ("table", "snap") else []

    def has_passed(self, time: float) -> bool:
        """A photo shows a table that has settled, however little time its clock has counted."""
        return self.view.photo or self.has_ended or self.now >= time

    def whereabouts(self, spot: Spot) -> Whereabouts:
        place = place_in_words(self.tracker.outline(spot).center, self.view.size)
        near = self.seats.likely(spot) if self._mode in ("table", "snap") else []
        return Whereabouts(place, tuple(self._players[seat] for seat in near))

    def newly_shown(self) -> list[Track]:
        """The named cards that have been held up since they were last taken, from left to right."""
        shown = [
            track
            for track in self.tracker.tracks
            if track.card and not isinstance(track.card, SeatCard)
            if (track.evidence >= _READ_FOR_SURE or self.view.photo) and self._shown.get(track) != track.in_view_since
        ]
        self._shown = {track: since for track, since in self._shown.items() if track in self.tracker.tracks}
        self._shown |= {track: track.in_view_since for track in shown}
        old = [track for track in shown if self.first_view_is_old and self.tracker.is_first_look(track.in_view_since)]
        return sorted((track for track in shown if track not in old), key=lambda track: track.sighting.center)

    def ask_about_held_card(self, take: Callable[[Card], object]) -> Query | None:
        """Ask about a card that has been held up for a while and cannot be read."""

        def settle(track: Track, card: Card | None) -> None:
            self._shown[track] = track.in_view_since
            if card:
                take(card)

        for track in self.tracker.tracks if self._mode == "show" else ():
            is_lasting = track.visible and self.has_passed(track.in_view_since + MOMENT)
            if not track.card and is_lasting and track not in self._shown:
                return ask_unread(self.whereabouts(track.spot), track.sighting.candidates, partial(settle, track))
        return None
