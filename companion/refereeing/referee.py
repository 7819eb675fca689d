"""What every referee does: watch, take typed cards, ask, announce, and keep the move log."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from random import Random
from typing import Any, ClassVar, Generic

from companion.core.announcements import Announcement, Asked, Corrected, LeftOut, Redone, Refused, Undone
from companion.core.board import Details
from companion.core.cards import TABLE_CARDS, Card, SeatCard
from companion.core.fragments import Fragment, LaidCard
from companion.core.match import Draft, LogEntry, Match, Origin, State
from companion.core.prompts import AwaitAnswer, GameOver, LaySeat, MendLog, Mode, Prompt
from companion.core.questions import Question, Topic, Whereabouts
from companion.errors import CompanionError
from companion.refereeing.handling import handling_of
from companion.refereeing.hold import Hold
from companion.refereeing.queries import Query, ask_about, ask_unread
from companion.refereeing.seats import Seats
from companion.sightings import View, place_in_words
from companion.tracking.geometry import Spot
from companion.tracking.landings import Landing, Track
from companion.tracking.scales import MOMENT
from companion.tracking.tracker import Tracker

_NO_VIEW = View(0, (1, 1), ())
_READ_FOR_SURE = 0.9
"""The summed confidence at which a card that is held up is taken: one good look, or two poor ones."""
_STILL_ASKED = 6.0
"""Seconds. A question that goes and comes back within this, as the cards stir, is not announced again."""


class Referee(ABC, Generic[State]):
    looks_a_second: ClassVar[float] = 5
    table_cards: ClassVar[tuple[Card, ...]] = ()
    """The table cards that mean something in this game, besides the seats."""

    def __init__(self, match: Match[State], mode: Mode, rng: Random, *, attended: bool = True) -> None:
        """Nobody answers the questions of a referee that is not `attended`."""
        if mode not in match.state.modes:
            raise CompanionError(
                f"{match.state.title} goes too fast for a photo of each {match.state.move_word}.",
                "Stand the camera over the table, hold the cards up to it, or type them.",
            )
        self.match = match
        self.mode = mode
        self.tracker = Tracker(handling_of, handheld=mode != "table")
        self.seats = Seats(self.tracker, len(match.state.people))
        self.view = _NO_VIEW
        self.hold = Hold()
        self.question: Question | None = None
        """What holds play up, or what a key can do now."""
        self._rng = rng
        self._attended = attended
        self._announcements: list[Announcement] = []
        self._query_put: Query | None = None
        self._questions_put = 0
        self._asked: dict[Topic, float] = {}
        """When each question was last open, since the last key."""
        self._shown: dict[Track, float] = {}
        """When each card that has been held up last came into view."""
        self._first_view_is_old = bool(match.moves)
        self._has_ended = False
        self.last_call = False
        """Whether the last move of the game may still be added to, so that no winner is named yet."""
        self._carried_doubts: list[LaidCard] = []
        """The stored draft's cards that were being asked about."""
        self._carried_moves: tuple[LogEntry, ...] = ()
        """The stored draft's questioned moves."""
        self._last_edit: tuple[int, Fragment] | None = None
        """How long the log was, and what the draft held, when the table last corrected a move."""
        self._prepare()
        self._take_up_draft()

    @property
    def state(self) -> State:
        return self.match.state

    @property
    def players(self) -> tuple[str, ...]:
        return self.match.players

    @property
    def prompt(self) -> Prompt:
        """What the table should do next."""
        if self.match.fault:
            return MendLog(self.match.fault_in_words)
        if self.last_call:
            return self._prompt()
        if self.match.status == "finished":
            return GameOver(tuple(self.players[seat] for seat in self.match.winners))
        if self.state.status == "finished":
            return AwaitAnswer()
        if self.mode == "table" and self.view is not _NO_VIEW and (missing := self.seats.missing) and self._is_idle():
            return LaySeat(missing[0], self.players[missing[0]], self.seats.has_seat_cards)
        return self._prompt()

    @property
    def question_beside_prompt(self) -> Question | None:
        return self.question

    @property
    def ribbon_seats(self) -> tuple[int, ...]:
        """The seats to which the table may now give a move that was not read."""
        return ()

    @abstractmethod
    def describe(self) -> tuple[str, Details]:
        """Where the game has got to, in a few words, and what its board shows."""

    def take_announcements(self) -> list[Announcement]:
        announcements, self._announcements = self._announcements, []
        return announcements

    def see(self, view: View) -> None:
        if self.mode == "snap" and not view.photo:
            return
        if self.mode == "snap":  # It may be from any side, so no place is remembered.
            self.tracker = Tracker(handling_of)
            self.seats = Seats(self.tracker, self.seats.count)
        self.view, self._has_ended = view, False
        landed = self.tracker.update(view, is_old_photo=view.photo and self._first_view_is_old)
        if self.mode == "table":
            self._notice(self.seats.update(landed))
        elif self.mode == "snap":
            self.seats.update([landing for landing in landed if isinstance(landing.card, SeatCard)])
            self._attempt(self._take_photo)
        else:
            for track in self._newly_shown(self.tracker.tracks):
                if not (self._first_view_is_old and self.tracker.is_first_look(track.in_view_since)):
                    self._attempt(partial(self._take_shown, track))
        self._first_view_is_old &= not view.photo
        self._step("camera")

    def source_ended(self) -> None:
        """No more pictures will come, so nothing is gained by waiting for the cards to settle."""
        self._has_ended = True
        self._step("camera")

    def end_last_call(self) -> None:
        self.last_call = False
        self._put_question()

    def offer(self, cards: Iterable[Card], seat: int | None = None) -> None:
        """Cards that were typed, for this player or else for whoever is awaited."""
        for card in cards:
            asked = next((laid for laid in self._carried_doubts if _may_be(laid, card, seat)), None)
            if asked:
                self._attempt(partial(self._settle_carried, asked, card, asked.seat if seat is None else seat))
            elif not isinstance(card, SeatCard):
                self._attempt(partial(self._offer, card, seat, "keys"))
        self._step("keys")

    def offer_number(self, number: int, seat: int) -> None:
        """A number that was typed after a player's name."""
        self._say(Refused("Type a card's name after the player's."))

    def give_ribbon(self, seat: int) -> None:
        raise CompanionError(f"That cannot be done in {self.state.title}.")

    def answer(self, question_id: int, number: int) -> None:
        """Answers are counted from 1."""
        if not (self.question and self._query_put and self.question.id == question_id):
            raise CompanionError("That question is no longer open.", "Look at the one that is asked now.")
        if 1 <= number <= len(self.question.answers):
            self._attempt(self._query_put.actions[self.question.answers[number - 1]])
            self._step("keys")

    def fits_old_answer(self, question_id: int) -> bool:
        """For a trace that another edition wrote. Its questions had other ids, and some are no longer asked."""
        asked = self.question
        return bool(asked and (asked.holds_play or asked.topic.is_a_race or asked.id == question_id))

    @property
    def undo_label(self) -> str:
        """What `undo` would take back; empty if nothing."""
        return self._label(self.match.to_undo) if self._was_just_edited else self._undo_label()

    @property
    def redo_label(self) -> str:
        return self._label(self.match.to_redo)

    def undo(self) -> None:
        if label := self.undo_label:
            self._say(Undone(label))
            if self._was_just_edited:
                self.match.undo()
                self._take_up_edit()
            else:
                self._undo()
                self._step("camera")

    def redo(self) -> None:
        if entry := self.match.to_redo:
            self._say(Redone(self.redo_label))
            if entry.action == "play":
                self._redo()
                self._step("camera")
            else:
                self.match.redo()
                self._take_up_edit()

    def set_aside_what_lies_there(self) -> None:
        """For a rematch: the cards in the first view are the last game's."""
        self._first_view_is_old = True

    def log_changed(self) -> None:
        """The table has corrected, inserted or struck a move."""
        self._take_up_edit()
        self._announce_edit()

    def _prepare(self) -> None:
        """Set up what lasts the whole game."""

    @abstractmethod
    def _begin(self) -> None:
        """Start gathering the next move afresh."""

    def _draft(self) -> Draft:
        """What has been gathered since `_begin`, and the moves that the question on the table may change."""
        return Draft()

    def _restore(self, draft: Draft) -> None:
        """Gather a draft's sure cards again."""
        for laid in draft.cards:
            if laid.is_sure:
                self._attempt(partial(self._offer, laid.card, laid.seat, "keys"))

    def _notice(self, landed: list[Landing]) -> None:
        """Take note of the cards that have just come to rest on the table."""

    def _take_photo(self) -> None:
        """For a game that has the snap mode. The tracker and the seats know this photo alone."""

    def _advance(self, origin: Origin) -> None:
        """Make any move that is now due. `origin` is what has just happened: a look at the table, or a key."""

    @abstractmethod
    def _offer(self, card: Card, seat: int | None, origin: Origin) -> None: ...

    @abstractmethod
    def _prompt(self) -> Prompt: ...

    @abstractmethod
    def _query(self) -> Query | None: ...

    def _key_order(self, seats: Sequence[int]) -> list[int]:
        """The order in which players are offered as a card's owner."""
        return sorted(seats)

    def _is_idle(self) -> bool:
        """Whether play has yet to begin. After that it goes on without a seat card, wherever the owner is plain."""
        return not (self.match.moves and self.seats.places)

    def _take_shown(self, track: Track) -> None:
        assert track.card
        self._offer(track.card, None, "camera")

    def _undo_label(self) -> str:
        return self._label(self.match.to_undo)

    def _undo(self) -> None:
        self.match.undo()
        self._drop_cards()

    def _redo(self) -> None:
        self.match.redo()
        self._drop_cards()

    def _drop_cards(self) -> None:
        """Start the next move afresh. The doubts about earlier moves stay."""
        self._carried_doubts, self._carried_moves, self.last_call = [], self.match.draft.questioned, False
        self._begin()

    def _take_up_draft(self) -> None:
        """Start from the log and the stored draft, since what was gathered from the cards themselves may not hold."""
        draft = self.match.draft
        self._drop_cards()
        if draft and not self.match.fault:
            self._carried_doubts = [laid for laid in draft.cards if not laid.is_sure]
            self._restore(draft)
            self._advance("camera")
        self._put_question()

    def _take_up_edit(self) -> None:
        said = len(self._announcements)
        self._take_up_draft()
        self._announcements[said:] = [news for news in self._announcements[said:] if news.kind != "read"]
        self._last_edit = len(self.match.log), self.match.draft.cards

    @property
    def _was_just_edited(self) -> bool:
        """Then an undo takes back that change, and not a card of the move in hand."""
        entry, now = self.match.to_undo, (len(self.match.log), self.match.draft.cards)
        return bool(entry and entry.action != "play" and self._last_edit == now)

    def _announce_edit(self) -> None:
        match, line = self.match, self.match.log[-1]
        what = f"{self.state.move_word} {line.index + 1}"
        if line.move is None:
            self._say(LeftOut(what, match.ending()))
        else:
            headline = match.story(line.index)[0] if line.index + 1 < len(match.states) else match.fault_in_words
            self._say(Corrected(what, headline, match.ending()))

    def _settle_carried(self, laid: LaidCard, card: Card | None, seat: int | None) -> None:
        self._carried_doubts.remove(laid)
        if card:
            self._offer(card, seat, "keys")

    @property
    def _first_guess(self) -> int | None:
        """The index of the first guess that is not being asked about by its cards."""
        carried = set(map(id, self._carried_moves))
        guesses = (
            index for index, line in enumerate(self.match.moves) if line.origin == "guess" or id(line) in carried
        )
        return next(guesses, None)

    @property
    def _is_in_doubt(self) -> bool:
        return self.state.status == "finished" and self.match.status != "finished"

    def _step(self, origin: Origin) -> None:
        self._asked = {} if origin == "keys" or self.mode == "keys" else self._asked
        if not self.match.fault:
            self._advance(origin)
        self._put_question()

    def _put_question(self) -> None:
        query = self._query_put = None if self.match.fault else self._ask_about_carried_doubt() or self._query()
        if not self.match.fault:
            self._note_draft()
        if query is None:
            self.question = None
        elif not self.question or (self.question.topic, self.question.answers) != (query.topic, tuple(query.actions)):
            self._questions_put += 1
            self.question = Question(self._questions_put, query.topic, tuple(query.actions))
            if self.question.holds_play and self._asked.get(query.topic, -math.inf) < self.view.time - _STILL_ASKED:
                self._say(Asked(self.question))
        if query:
            self._asked[query.topic] = self.view.time

    def _note_draft(self) -> None:
        live = self._draft()
        self.match.draft = Draft((*live.cards, *self._carried_doubts), (*self._carried_moves, *live.questioned))

    def _ask_about_carried_doubt(self) -> Query | None:
        for laid in self._carried_doubts:
            return ask_about(laid, self.players, partial(self._settle_carried, laid), None, self._key_order)
        return None

    def _label(self, entry: LogEntry | None) -> str:
        if entry is None:
            return ""
        move = f"{self.state.move_word} {entry.index + 1}"
        return move if entry.action == "play" else f"{'change to' if entry.gap is None else 'answer about'} {move}"

    def _newly_shown(self, tracks: Iterable[Track]) -> list[Track]:
        """The named cards that have come into view since they were last taken, from left to right."""
        shown = [
            track
            for track in tracks
            if track.card and not isinstance(track.card, SeatCard)
            if (track.evidence >= _READ_FOR_SURE or self.view.photo) and self._shown.get(track) != track.in_view_since
        ]
        self._shown = {track: since for track, since in self._shown.items() if track in self.tracker.tracks}
        self._shown |= {track: track.in_view_since for track in shown}
        return sorted(shown, key=lambda track: track.sighting.center)

    def _has_passed(self, time: float) -> bool:
        """A photo shows a table that has settled, however little time its clock has counted."""
        return self.view.photo or self._has_ended or self.view.time >= time

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            if self.match.fault:
                raise CompanionError(self.match.fault_in_words, "Correct it first.")
            action()
        except CompanionError as error:
            self._say(Refused(error.cause, error.remedy))

    def _say(self, announcement: Announcement) -> None:
        self._announcements.append(announcement)

    def _play(self, move: Any, origin: Origin) -> None:
        self.match.play(move, origin, self._at)

    def _amend(self, move: Any, origin: Origin) -> None:
        self.match.correct(len(self.match.moves) - 1, move, origin, self._at)

    @property
    def _at(self) -> float | None:
        return None if self.mode == "keys" else self.view.time

    def _whereabouts(self, spot: Spot) -> Whereabouts:
        place = place_in_words(self.tracker.outline(spot).center, self.view.size)
        near = self.seats.likely(spot) if self.mode in ("table", "snap") else []
        return Whereabouts(place, tuple(self.players[seat] for seat in near))

    def _ask_about_held_card(self) -> Query | None:
        """Ask about a card that has been held up for a while and cannot be read."""
        for track in self.tracker.tracks if self.mode == "show" else ():
            is_lasting = track.visible and self._has_passed(track.in_view_since + MOMENT)
            if not track.card and is_lasting and track not in self._shown:
                return ask_unread(
                    self._whereabouts(track.spot), track.sighting.candidates, partial(self._settle_held_card, track)
                )
        return None

    def _settle_held_card(self, track: Track, card: Card | None) -> None:
        self._shown[track] = track.in_view_since
        if card:
            self._offer(card, None, "keys")


def _may_be(laid: LaidCard, card: Card, seat: int | None) -> bool:
    """Whether a typed card settles this doubt."""
    if card in laid.cards:
        return seat is not None or len(laid.seats) < 2
    return laid.certainty == "unread" and seat in (None, *laid.seats) and card not in TABLE_CARDS
