"""Which of the cards on the table belong to the event, among ribbons won and horses left lying."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from companion.rules.cards import PASS, Assist, Card, ChoiceCard, Event, Horse
from companion.rules.horse_show import Bar, Contest, HorseShow
from companion.table.geometry import apart, overlap
from companion.table.horse_show.lineup import Lineup
from companion.table.seats import Seats
from companion.table.tracker import Track, Tracker

_TOGETHER = 0.5
"""Seconds within which cards count as laid at once."""
_CARRIED = 3.0
"""Seconds in which a ribbon is still on its way to the winner."""
_MOVED = 0.7
_BY_A_SEAT = 4.5
"""Card widths."""


@dataclass
class Laid:
    """What lies on the table for one event."""

    lineup: Lineup = field(default_factory=Lineup)
    tracks: list[Track] = field(default_factory=list)
    between_seats: Track | None = None
    unread: Track | None = None
    rival_events: list[Track] = field(default_factory=list)
    left_lying: list[Track] = field(default_factory=list)
    """Horses from earlier events, by players who have none in this one."""
    ignored: list[Bar] = field(default_factory=list)
    presumed: bool = False
    """It leans on a pass or a choice that was lying there before the event."""


class Ring:
    def __init__(self, tracker: Tracker, seats: Seats, owner: Callable[[Track], int | None]) -> None:
        self.event: Track | None = None
        self.ribbon_moved = -math.inf
        """When the open event's card last left its place."""
        self._tracker = tracker
        self._seats = seats
        self._owner = owner
        self._opened = self._scored = -math.inf
        self._travel = 0.0
        self._entries: dict[Track, float] = {}
        """The last event's tracks, each with how far it had travelled when it was scored."""

    def open(self, event: Track | None) -> None:
        self.event, self.ribbon_moved = event, -math.inf
        if event:
            self._opened, self._travel = event.laid, event.travel

    def close(self, tracks: list[Track], time: float) -> None:
        """The event has been scored from these tracks."""
        self._entries = {track: track.travel for track in tracks}
        for track in tracks:
            track.spent = True
        self._scored = time
        self.open(None)

    def reopen(self) -> None:
        """The last event was taken back, so those of its cards that still lie there count again."""
        for track in self._entries:
            track.spent = False
        self._entries = {}

    def events(self, state: HorseShow, allowed: frozenset[Card]) -> list[Track]:
        """The event cards that could be played, earliest first."""
        fresh = [track for track in self._fresh() if isinstance(track.card, Event) and track.visible]
        in_view = sum(
            track.card in state.trophies for track in self._tracker.visible() if isinstance(track.card, Event)
        )
        gathered = state.status == "playoff" and in_view == 1
        return [
            track
            for track in fresh
            if track.card not in state.trophies
            or track.card in allowed
            or (gathered and not self._carried(track, state))
        ]

    def follow_ribbon(self, time: float) -> None:
        if not self.event:
            return
        newest = next((track for track in self._fresh() if track.card == self.event.card), self.event)
        if newest is not self.event or newest.travel > self._travel + _MOVED:
            self.event, self._travel, self.ribbon_moved = newest, newest.travel, time
        elif newest.gone and self.ribbon_moved < newest.last_seen:
            self.ribbon_moved = time

    def read(self, state: HorseShow, allowed: frozenset[Card], *, typed_event: bool) -> Laid:
        opened = self._opened if self.event else self._scored
        laid = Laid(tracks=[self.event] if self.event else [])
        in_last = {track.card for track in self._entries}
        played = [
            track
            for track in self._fresh()
            if isinstance(track.card, Horse | Assist) and (track.visible or track.last_seen >= opened)
            # A card of the last event that turns up elsewhere before the next one opens has only been tidied away.
            if track.card not in in_last or (self.event and track.laid >= opened - _TOGETHER) or typed_event
            if not self._is_trophy(track, state, opened)
        ]
        for seat in state.entrants:
            self._add_entry(
                laid, seat, [track for track in played if self._owner(track) == seat], state, allowed, opened
            )
        laid.between_seats = next((track for track in played if track.visible and self._owner(track) is None), None)
        first_entry = min((track.laid for track in played), default=math.inf)
        rivals = [track for track in self.events(state, allowed) if track.laid < first_entry + _TOGETHER]
        laid.rival_events = rivals if len(rivals) > 1 and not typed_event else []
        if self.event and isinstance(self.event.card, Event):
            laid.lineup = replace(laid.lineup, event=self.event.card)
        self._add_choice(laid, opened)
        if laid.presumed and not played and all(track.placed < opened - _TOGETHER for track in laid.tracks[1:]):
            laid.lineup = replace(laid.lineup, played=())
        laid.unread = self._unread(state, opened, laid.tracks)
        return laid

    def late(self, contest: Contest, before: HorseShow, state: HorseShow) -> Laid:
        """The last event with whatever has joined it, so long as its entries still lie there."""
        laid = Laid(Lineup.of(contest), list(self._entries))
        horses = {track: travel for track, travel in self._entries.items() if isinstance(track.card, Horse)}
        if not self._entries or any(track.gone or track.travel > travel + _MOVED for track, travel in horses.items()):
            return laid
        fresh = [track for track in self._fresh() if track.visible and not self._is_trophy(track, before, self._scored)]
        if any(track.card == horse.card for track in self._fresh() for horse in horses):
            return laid
        for track in fresh:
            card, seat = track.card, self._owner(track)
            won = card in before.trophies and before.status != "playoff"
            if not isinstance(card, Horse | Assist) or card in contest.cards or won:
                continue
            if seat is None:
                laid.between_seats = track
            elif isinstance(card, Horse) and laid.lineup.horses(seat):
                return Laid(Lineup.of(contest), list(self._entries))  # The next event has begun.
            else:
                laid.lineup = laid.lineup.plus(seat, card)
                laid.tracks.append(track)
        for track in self._choices()[-1:]:
            if contest.choice and track.placed > self._scored and isinstance(track.card, ChoiceCard):
                laid.lineup = replace(laid.lineup, choice=track.card.type)
        laid.unread = self._unread(state, self._scored, laid.tracks)
        return laid

    def reused_ribbon(self, state: HorseShow) -> Bar | None:
        """A used event card that has been laid out again, and that somebody has entered a horse for."""
        fresh = [track for track in self._fresh() if track.visible and track.laid > self._scored + _CARRIED]
        horses = [track for track in fresh if isinstance(track.card, Horse) and track.card not in state.trophies]
        for track in fresh[::-1] if horses else ():
            alone = not any(overlap(track.sighting, t.sighting) for t in self._tracker.visible() if t is not track)
            if isinstance(track.card, Event) and alone:
                return state.bar(track.card)
        return None

    def _fresh(self) -> list[Track]:
        """Cards that lie there uncounted, covered or not. There is one of each, so only its newest track is real."""
        newest = {track.card: track for track in self._tracker.tracks if track.card and track.laid < math.inf}
        return sorted((track for track in newest.values() if track.lying and not track.spent), key=lambda t: t.laid)

    def _add_entry(
        self, laid: Laid, seat: int, tracks: list[Track], state: HorseShow, allowed: frozenset[Card], opened: float
    ) -> None:
        def barred(track: Track) -> Bar | None:
            return None if not track.card or track.card in allowed else state.bar(track.card, seat)

        horses = [track for track in tracks if isinstance(track.card, Horse)]
        horses = [track for track in horses if track.visible and not barred(track)] or [
            track for track in horses if track.visible or not barred(track)
        ]
        horses = [track for track in horses if track.visible] or horses[-1:]
        assists = []
        for track in tracks:
            if isinstance(track.card, Assist) and (bar := barred(track)) and track.card in state.trophies:
                laid.ignored.append(bar)
            elif isinstance(track.card, Assist) and (track.visible or not barred(track)):
                assists.append(track)
        passes = (
            [] if horses else [t for t in self._tracker.tracks if t.card == PASS and t.lying and self._owner(t) == seat]
        )
        if passes and not horses:
            laid.presumed |= passes[-1].placed < opened - _TOGETHER
        elif not horses:
            lying = (track for track in self._tracker.visible() if track.spent and isinstance(track.card, Horse))
            laid.left_lying += [
                track for track in lying if self._owner(track) == seat and track.card not in state.trophies
            ]
        entry = [*horses, *assists, *passes[-1:]]
        laid.tracks += entry
        laid.lineup = replace(laid.lineup, played=(*laid.lineup.played, *((seat, t.card) for t in entry if t.card)))

    def _choices(self) -> list[Track]:
        lying = (t for t in self._tracker.tracks if isinstance(t.card, ChoiceCard) and t.lying and t.placed < math.inf)
        return sorted((t for t in lying if t.visible or t.last_seen >= self._opened), key=lambda t: t.placed)

    def _add_choice(self, laid: Laid, opened: float) -> None:
        if not (choices := self._choices()) or (laid.lineup.event and laid.lineup.event.type):
            return
        newest = choices[-1]
        stale = newest.placed < opened - _TOGETHER
        contenders = {track.card for track in choices if stale or track.placed > newest.placed - _TOGETHER}
        if len(contenders) == 1 and isinstance(newest.card, ChoiceCard):
            laid.lineup = replace(laid.lineup, choice=newest.card.type)
            laid.presumed |= stale

    def _ribbons(self, state: HorseShow) -> list[Track]:
        open_event = self.event and self.event.card
        return [
            track
            for track in self._tracker.tracks
            if isinstance(track.card, Event) and track.card in state.trophies and track.card != open_event
            if not track.gone and (track.visible or state.status != "playoff")
        ]

    def _carried(self, ribbon: Track, state: HorseShow) -> bool:
        """Whether a used event card is a ribbon that its winner has put down."""
        beneath = (
            t
            for t in self._tracker.visible()
            if t is not ribbon and t.card and state.trophies.get(t.card) == ribbon.card
        )
        just_won = ribbon.card == state.verdicts[-1].event and ribbon.laid < self._scored + _CARRIED
        return just_won or any(overlap(ribbon.sighting, track.sighting) for track in beneath)

    def _is_trophy(self, track: Track, state: HorseShow, opened: float) -> bool:
        if track.card not in state.trophies:
            return False
        with_ribbon = any(apart(track.sighting, ribbon.sighting) < 1.5 for ribbon in self._ribbons(state))
        return with_ribbon or track.laid < opened - _TOGETHER

    def _unread(self, state: HorseShow, opened: float, entries: list[Track]) -> Track | None:
        """Something unread by a seat, other than the cards tucked under a ribbon."""
        doubts = list(self._tracker.doubts())
        heap = [track for track in self._ribbons(state) if track not in entries or track.travel]
        while tucked := [doubt for doubt in doubts if any(overlap(doubt.sighting, each.sighting) for each in heap)]:
            heap, doubts = tucked, [doubt for doubt in doubts if doubt not in tucked]
        for doubt in doubts:
            seat = self._seats.nearest(doubt.sighting)[0]
            if doubt.laid < opened - _TOGETHER and state.ribbons[seat]:
                continue
            by_entry = any(apart(doubt.sighting, track.sighting) < 2 for track in entries if track is not self.event)
            if by_entry or apart(doubt.sighting, self._seats.places[seat]) < _BY_A_SEAT:
                return doubt
        return None
