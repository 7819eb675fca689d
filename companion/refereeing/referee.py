"""What every referee does: turn what is seen and typed into moves of the log, announcements and a question."""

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
from companion.core.questions import Question
from companion.errors import CompanionError
from companion.refereeing.asking import Asking
from companion.refereeing.hold import Hold
from companion.refereeing.queries import Query, ask_about
from companion.refereeing.watch import NO_VIEW, Watch
from companion.sightings import View
from companion.tracking.landings import Landing, Track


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
        self.watch = Watch(mode, match.state.people, first_view_is_old=bool(match.moves))
        self.hold = Hold()
        self._rng = rng
        self._attended = attended
        self._announcements: list[Announcement] = []
        self._asking = Asking()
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
        seats = self.watch.seats
        if self.mode == "table" and self.watch.view is not NO_VIEW and (missing := seats.missing) and self._is_idle():
            return LaySeat(missing[0], self.players[missing[0]], seats.has_seat_cards)
        return self._prompt()

    @property
    def question(self) -> Question | None:
        """What holds play up, or what a key can do now."""
        return self._asking.question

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
        landed = self.watch.see(view)
        if self.mode == "table":
            self._notice(landed)
        elif self.mode == "snap":
            self._attempt(self._take_photo)
        else:
            for track in self._newly_shown():
                self._attempt(partial(self._take_shown, track))
        self._step("camera")

    def source_ended(self) -> None:
        self.watch.has_ended = True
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
        if action := self._asking.action(question_id, number):
            self._attempt(action)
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
        return not (self.match.moves and self.watch.seats.places)

    def _newly_shown(self) -> list[Track]:
        return self.watch.newly_shown()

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
        if origin == "keys" or self.mode == "keys":
            self._asking.last_open.clear()
        if not self.match.fault:
            self._advance(origin)
        self._put_question()

    def _put_question(self) -> None:
        query = None if self.match.fault else self._ask_about_carried_doubt() or self._query()
        if not self.match.fault:
            self._note_draft()
        if news := self._asking.put(query, self.watch.now):
            self._say(Asked(news))

    def _note_draft(self) -> None:
        live = self._draft()
        cards, questioned = (*live.cards, *self._carried_doubts), (*self._carried_moves, *live.questioned)
        self.match.draft = Draft(cards, questioned, live.piles)

    def _ask_about_carried_doubt(self) -> Query | None:
        for laid in self._carried_doubts:
            return ask_about(laid, self.players, partial(self._settle_carried, laid), None, self._key_order)
        return None

    def _label(self, entry: LogEntry | None) -> str:
        if entry is None:
            return ""
        move = f"{self.state.move_word} {entry.index + 1}"
        return move if entry.action == "play" else f"{'change to' if entry.gap is None else 'answer about'} {move}"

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
        return None if self.mode == "keys" else self.watch.now

    def _ask_about_held_card(self) -> Query | None:
        return self.watch.ask_about_held_card(lambda card: self._offer(card, None, "keys"))


def _may_be(laid: LaidCard, card: Card, seat: int | None) -> bool:
    """Whether a typed card settles this doubt."""
    if card in laid.cards:
        return seat is not None or len(laid.seats) < 2
    return laid.certainty == "unread" and seat in (None, *laid.seats) and card not in TABLE_CARDS
