"""Referees Horse Show from one photo of each event."""

from dataclasses import replace

from companion.core.announcements import Refused
from companion.core.cards import Event
from companion.core.match import Origin
from companion.core.prompts import Prompt
from companion.games.horse_show.assessment import Assessment
from companion.games.horse_show.entry_form import EntryForm
from companion.games.horse_show.event_in_hand import EventInHand
from companion.games.horse_show.lineup import Lineup
from companion.games.horse_show.messages import (
    PhotoAgrees,
    PhotoLacks,
    TakePhoto,
)
from companion.games.horse_show.referee import HorseShowReferee
from companion.games.horse_show.snap.album import Album, Shot
from companion.games.horse_show.snap.photo import Photo


class SnapReferee(HorseShowReferee):
    def _prepare(self) -> None:
        super()._prepare()
        self._album = Album(self.match)

    def _assess(self, event: EventInHand) -> Assessment:
        return event.shot.assess(event.before, event.form) if event.shot and event.lineup.event else Assessment()

    def _take_photo(self) -> None:
        in_hand = self.lineup if self._event.is_open else Lineup()
        shot = self._album.add(Photo(self.watch.tracker, self.watch.seats), in_hand)
        if shot.retake_of is not None:
            self._take_again(shot, shot.retake_of)
            return
        if in_hand.event and in_hand.event not in shot.events:
            self._move_on()
        for card in shot.missed:
            self._leave_last_event()
            self._miss(card)
            self._take_up(self.state, Lineup())
        if not shot.events or self.state.status == "finished":
            self._say(Refused("The game is over.") if self.state.status == "finished" else PhotoLacks())
            return
        if self.between_events:
            self._open(shot.events[0], None, is_sure=len(shot.events) == 1)
        event, self._carried_doubts = self._event, []
        event.shot, event.seen_before, event.taken_back = shot, [], None
        self._gather()
        if event.lacking and (event.lineup.played or event.lineup.event not in shot.photo.events):
            self._say(PhotoLacks(tuple(self.players[seat] for seat in event.lacking)))

    def _take_again(self, shot: Shot, index: int) -> None:
        """A second photo replaces the first, and whatever was typed over it, unless it shows less."""
        line, before = self.match.moves[index], self.match.states[index]
        if self.watch.first_view_is_old and line.origin == "keys" and line.at == self.watch.now:
            return  # A resumed folder begins with the very photo that was mended.
        logged, is_last = Lineup.of(line.move), index + 1 == len(self.match.moves) and self.between_events
        form = EntryForm(replace(logged, played=(), choice=shot.photo.choice(line.move.event) or logged.choice))
        read = shot.assess(before, form)
        lineup = read.lineup.overlaid(form.lineup)
        riders = [seat for seat in before.at_table if logged.horses(seat) or not logged.played]
        lacking = [
            seat for seat in lineup.awaited(riders) if not any(seat in doubt.laid.seats for doubt in read.doubts)
        ]
        is_plain = not (read.doubts or lineup.violations(before) or lineup.undecided(before))
        if lacking or not (is_plain or is_last):
            self._say(PhotoLacks(tuple(self.players[seat] for seat in lacking), line.move.event))
        elif is_plain and lineup.is_as_scored(line.move) and index not in self.match.guesses:
            self._say(PhotoAgrees(self.match.story(index)[0]))
        elif is_last:
            if line.origin == "guess":
                self._amend(line.move, "camera")
            event, self._carried_doubts, self._carried_moves = self._take_up(before, form.lineup), [], ()
            event.shot, event.scored, event.told = shot, line.move, set(logged.played)
        else:
            self.match.correct(index, lineup.contest(before), "camera", self._at)
            self.log_changed()

    def _take_event(self, card: Event, origin: Origin) -> None:
        was_open = self._event.is_open
        super()._take_event(card, origin)
        if not was_open:
            self._event.shot = self._album.take_unplaced()

    def _abandon(self, *, is_used: bool) -> None:
        self._album.close(self.lineup.event if is_used and self._event.is_open else None)
        super()._abandon(is_used=is_used)

    def _call_for(self, awaited: list[int]) -> Prompt:
        return TakePhoto(tuple(self.players[seat] for seat in awaited), len(awaited) == len(self.state.at_table))
