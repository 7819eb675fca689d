"""One game being played: its referee, its coach, and its place in the history."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from companion.core.announcements import Announcement
from companion.core.cards import Card, Deck
from companion.core.fields import Json
from companion.core.lessons import Tip
from companion.core.match import Match
from companion.core.prompts import Mode, Prompt, mode_named
from companion.core.records import result_of, write_record
from companion.decks.loading import load_deck
from companion.decks.snapshots import deck_from
from companion.errors import CompanionError
from companion.frames import Frame
from companion.games.registry import DEFINITIONS, game_named
from companion.session import answers, commands, describing
from companion.session.base import Footage, Session
from companion.session.coach import Coach
from companion.session.commands import Command
from companion.session.game_setup import (
    PHONE,
    GameSetup,
    is_recording,
    key_of_recording,
    lasting_name,
    with_new_drawings,
)
from companion.session.messages_on_cards import MessageReader
from companion.session.notices import NotSaved
from companion.session.opening import Opening, check_trace_carries_on, check_trace_fits, match_of_trace
from companion.session.pipeline import Observation
from companion.session.recorder import portable
from companion.session.refereeing import pass_on, playable
from companion.session.saving import LOCK_SECONDS, Saver
from companion.session.snapshot import Ceremony, ShownDoubt, Snapshot
from companion.session.trace_file import TraceFile
from companion.session.typed import parse_line
from companion.sightings import Quad, View
from companion.storage.history import History, SavedGame
from companion.storage.record_files import write_record_file
from companion.storage.trophy_news import changes_by

_BEFORE_CEREMONY_SECONDS = 5
"""Time in which to read the last sums, and for a late assist."""
_LAST_CALL_SECONDS = 8
"""Time for the tap of the last flip. It is the same with or without a match, so that it hints at none."""


class GameSession(Session):
    deck: Deck

    def __init__(
        self,
        game: SavedGame,
        history: History | None,
        opening: Opening,
        position: float = 0,
        *,
        is_live: bool = True,
        is_replay: bool = False,
    ) -> None:
        """Without a history, nothing is saved. Only a game that `is_live` takes the place of the last game's trace.

        A game `is_replay` if it is read from its start in a film or a trace, which may have been read before.
        """
        self._saver = Saver(game, history, is_replay=is_replay)
        self._header = opening.header(game.match) | {"key": game.key}
        self.referee = opening.referee(game.match)
        super().__init__(
            game.match.deck, self.referee.looks_a_second, handheld=self.referee.mode == "show", position=position
        )
        self.match, self.source = game.match, game.source
        self._game = game
        self._lines_in_record: int | None = None
        self.photo: Observation | None = None
        """The last one, in the snap mode. It stays in memory, and is no part of the snapshot."""
        self._photos_taken = self._lines_at_photo = 0
        self._messages = MessageReader() if DEFINITIONS[game.match.state.key].reads_messages else None
        self._coach: Coach | None = None
        self._coach_line = ""
        self._lines_settled = len(game.match.log)
        self._calm_since = position
        """When the last move was announced, or the last question answered."""
        self._ceremony: Ceremony | None = None
        self.snapshot = self._stamped(self._describe())
        if history and is_live:
            self._recorder.keep_as_last_game(self._trace_header())

    @classmethod
    def start(
        cls,
        setup: GameSetup,
        deck: Deck | None = None,
        *,
        saved: bool = True,
        attended: bool = True,
        claims: Mapping[int, Quad] | None = None,
    ) -> "GameSession":
        is_unused = setup.mode == "keys" and setup.source.isdecimal()  # Looking for its name would load OpenCV.
        game = SavedGame(setup.match(deck), setup.mode, setup.source if is_unused else lasting_name(setup.source))
        if saved and attended:
            deck_name = setup.deck and game.match.deck.origin
            replace(setup, players=game.match.state.people, source=game.source, deck=deck_name).remember()
        if is_replay := setup.mode != "keys" and is_recording(game.source):
            game.key = key_of_recording(game.source, game.match)
        history = History.usual(LOCK_SECONDS) if saved else None
        return cls(game, history, Opening(setup.mode, attended, claims or {}), is_replay=is_replay)

    @classmethod
    def replay(
        cls, trace: TraceFile, game: str, players: Sequence[str] = (), deck: str = "", mode: Mode | None = None
    ) -> "GameSession":
        """The trace gives whatever is left out. The game is saved as one that can be carried on by keys."""
        rules = game_named(game)
        check_trace_fits(trace, rules.key, players)
        cards = load_deck(deck) if deck else trace.deck() or load_deck(rules.deck_kind)
        match = match_of_trace(trace, rules, players, cards)
        trace.check(cards)
        saved = SavedGame(match, key=trace.key())
        return cls(saved, History.usual(LOCK_SECONDS), Opening.of_trace(trace, mode), is_live=False, is_replay=True)

    @classmethod
    def resume(
        cls,
        game_id: int | None = None,
        mode: Mode | None = None,
        source: str | TraceFile | None = None,
        *,
        on_screen: bool = True,
    ) -> "GameSession":
        """The game of that id, or else the last unfinished one. Its own film goes on from its last move."""
        history = History.usual(LOCK_SECONDS)
        game_id = history.last_unfinished() if game_id is None else game_id
        if game_id is None:
            raise CompanionError("There is no unfinished game.", "Start one with `companion play`.")
        game = history.load(game_id)
        if isinstance(source, TraceFile):
            check_trace_carries_on(source, game.match)
            return cls(game, history, Opening.of_trace(source, mode), is_live=False)
        game.match.deck = with_new_drawings(game.match.deck)
        last_move_at = next((line.at for line in reversed(game.match.log) if line.at is not None), 0)
        own_source = game.source
        position = last_move_at if source is None or lasting_name(source) == own_source else 0
        if source is not None:
            game.source, game.mode = lasting_name(source), "table" if game.mode == "keys" else game.mode
        elif mode == "snap" and game.mode != "snap":
            game.source = PHONE
        game.mode = mode or game.mode
        is_read_again = game.mode != "keys" and is_recording(game.source) and game.source == own_source
        if is_read_again and all(laid.certainty not in ("typed", "allowed") for laid in game.match.draft.cards):
            game.match.draft = replace(game.match.draft, cards=())
        return cls(game, history, Opening(mode_named(game.mode), on_screen or game.mode == "keys"), position)

    @classmethod
    def review(cls, game: SavedGame) -> "GameSession":
        """A past game, opened only to be corrected."""
        return cls(game, History.usual(LOCK_SECONDS), Opening("keys"), is_live=False)

    def rematch(self) -> "GameSession":
        """The same players and cards again, at the same places."""
        with self._lock:
            start = self.match.states[0].dealt_again(self.match.deck, random.getrandbits(32))
            game = SavedGame(Match(start, self.match.deck), self._game.mode, self.source)
            opening = Opening(mode_named(game.mode), claims=dict(self.referee.watch.seats.claimed), rematch=True)
        is_replay = game.mode != "keys" and is_recording(game.source)
        return GameSession(game, self._saver.history, opening, is_replay=is_replay)

    @property
    def cards(self) -> list[Card]:
        """All that may be typed."""
        return playable(self.referee)

    @property
    def awaits_sums(self) -> bool:
        """Whether a result is being held back for the children to add up."""
        return self.referee.hold.on and self._is_held

    @property
    def has_moved_since_photo(self) -> bool:
        return len(self.match.log) != self._lines_at_photo

    def buzz(self, seat: int) -> None:
        """A tap is meant for the cards on the table, which children see before any screen does, so none is stale."""
        with self._lock:
            if (question := self.snapshot.question) and question.is_a_race:
                self.send(commands.Answer(question.id, seat + 1))

    def take_photo(self, photo: Frame) -> None:
        """In the snap mode. When it returns, the result, a question or a warning has been announced."""
        seen = self._read_photo(photo)
        for command in self._read_print(seen):
            self.send(command)
        self._take_photo(seen)

    def saved_game(self) -> SavedGame:
        """A copy, which stays as it is while play goes on."""
        with self._lock:
            return replace(self._game, match=self.match.copy())

    def result(self) -> Json:
        with self._lock:
            return result_of(self.match) | {"record": write_record(self.match)}

    def save(self) -> bool:
        """Try once more to save what is not saved. Returns whether all of it now is."""
        with self._step():
            self._notices += self._saver.save()
        return not self._saver.failure

    @property
    def unsaved_game(self) -> SavedGame | None:
        return self.saved_game() if self._saver.failure and len(self.match.log) != self._lines_in_record else None

    def write_record(self, path: Path) -> None:
        """For a game that the history would not take."""
        game = self.saved_game()
        write_record_file(game, path)
        self._lines_in_record = len(game.match.log)

    def end_of_input(self) -> None:
        with self._step():
            self.referee.end_last_call()
            if not self.referee.hold.on:
                self.referee.hold.reveal()

    def add_cards(self, deck: Deck) -> None:
        """Play on with the cards of this deck that the game's lacks. They are read from the next `follow` on."""
        with self._step():
            self._extend_deck(deck)
            self._recorder.command(self.now, commands.AddCards(portable(self.match.deck)))

    def _extend_deck(self, deck: Deck) -> None:
        old = self.match.deck
        new = [card for card in deck if not old.get(card.id)]
        if new and deck.kind == old.kind:
            self.deck = self.match.deck = replace(deck, cards=(*old.cards, *new))
            self._recorder.use_cards(self.deck)

    def _entries(
        self, footage: Footage, start: float, offset: float, progress: Callable[[int, int], None] | None
    ) -> Iterator[tuple[float, Observation | Command]]:
        for at, entry in super()._entries(footage, start, offset, progress):
            if isinstance(entry, Observation):
                yield from ((at, command) for command in self._read_print(entry))
            yield at, entry

    def _read_print(self, seen: Observation) -> Iterator[Command]:
        """It is too slow to be done under the lock."""
        if self._messages and self.match.status != "finished":
            for found in self._messages.look(seen, self.deck):
                if isinstance(found, Announcement):
                    with self._step():
                        self._notices.append(found)
                else:
                    yield found

    def _see(self, view: View) -> None:
        self.referee.see(view)
        if self.referee.mode == "snap" and view.photo:
            self.photo, self._photos_taken = self.observation, self._photos_taken + 1
            self._lines_at_photo = len(self.match.log)

    def _parse(self, line: str) -> list[Command]:
        return parse_line(line, self.referee)

    def _do(self, command: Command) -> None:
        super()._do(answers.named(command, self.referee) if isinstance(command, commands.Answer) else command)

    def _do_again(self, command: Command) -> None:
        if isinstance(command, commands.Answer):
            command = answers.renumbered(command, self.referee, has_differed=self._has_differed)
        self._do(command)

    def _obey(self, command: Command) -> None:
        match command:
            case commands.AddCards(deck):
                self._extend_deck(deck_from(deck))
            case commands.Reveal():
                self.referee.end_last_call()
                self.referee.hold.reveal()
            case commands.Typing():
                self.referee.hold.prolong(self.now)
            case commands.SetAddFirst(on):
                self.referee.hold.on = on
            case commands.SetVoid(on):
                if self._saver.history and self._game.id:
                    self._saver.history.set_void(self._game, void=on)
            case commands.SetCoach(on):
                self._coach, self._coach_line = (
                    Coach(DEFINITIONS[self.match.state.key].course(), self.referee.mode) if on else None,
                    "",
                )
            case _:
                pass_on(command, self.referee)
                if isinstance(command, commands.Correct | commands.Insert | commands.Strike):
                    self.referee.hold.reveal()

    def _settle(self) -> list[Announcement]:
        has_moved, self._lines_settled = len(self.match.log) != self._lines_settled, len(self.match.log)
        if self.referee.last_call and not has_moved and self.now >= self._calm_since + _LAST_CALL_SECONDS:
            self.referee.end_last_call()
        notices = self._saver.save_changes()
        announcements = self.referee.hold.let_through(self.referee.take_announcements(), self.now)
        question = self.referee.question
        if has_moved or self._is_held or (question and question.holds_play):
            self._calm_since, self._ceremony = self.now, None
        elif self._has_winners and not self._ceremony and self.now >= self._calm_since + _BEFORE_CEREMONY_SECONDS:
            self._ceremony = describing.ceremony(self.match, changes_by(self._saver.history, self._game))
        return [*announcements, *notices, *self._tips(announcements, has_moved=has_moved)]

    @property
    def _has_winners(self) -> bool:
        return bool(self.match.winners) and not self.referee.last_call

    @property
    def _is_held(self) -> bool:
        return self.referee.hold.prompt is not None

    def _tips(self, announcements: list[Announcement], *, has_moved: bool) -> Sequence[Announcement]:
        tips: Sequence[Tip] = ()
        if self._coach and not self._is_held:
            tips = self._coach.advise(self.match.state, self.referee.prompt, announcements)
        if tips or has_moved:
            self._coach_line = "\n".join(tip.text for tip in tips)
        return tips

    def _finish(self) -> None:
        self.referee.hold.on = False
        self.referee.hold.reveal()
        if self.match.winners:  # No tap could change them.
            self.referee.end_last_call()
        self._notices += self._saver.save()

    def _prompt(self) -> Prompt:
        return self.referee.hold.prompt or self.referee.prompt

    def _describe(self) -> Snapshot:
        match, referee, held = self.match, self.referee, self._is_held
        state, question = match.states[-2] if held else match.state, referee.question
        stage, details = referee.describe()
        prompt, beside = self._prompt(), None if held else referee.question_beside_prompt
        ranks = state.ranks(match.winners if self._has_winners and not held else ())
        return Snapshot(
            game=state.key,
            title=state.title,
            mode=referee.mode,
            players=state.players,
            status=state.status if held else "playing" if referee.last_call else match.status,
            stage=stage,
            moves=len(match.moves),
            details=details,
            standings=describing.placings(state.players, ranks, state.points(), state.scores()),
            prompt=prompt.text_beside(beside),
            cues=(beside.topic.cues() if beside else ()) or prompt.cues(),
            question=describing.shown_question(question) if question and (question.holds_play or not held) else None,
            doubts=self._doubts(),
            undo=referee.undo_label,
            redo=referee.redo_label,
            ribbon_seats=() if held else referee.ribbon_seats,
            ceremony=self._ceremony,
            add_first=self.referee.hold.on,
            coaching=self._coach is not None,
            coach_line=self._coach_line,
            unsaved=self._saver.failure and str(NotSaved(self._saver.failure)),
            demo=self._saver.history is None,
            photos=self._photos_taken,
            house_rules=tuple(state.house_rules()),
            computer_seat=state.computer_seat,
        )

    def _doubts(self) -> tuple[ShownDoubt, ...]:
        """The last move is no guess while it is only being waited for."""
        awaited = len(self.match.moves) - 1 if self.referee.last_call or self._is_held else None
        return tuple(
            ShownDoubt(None if doubt.is_gap else doubt.index, doubt.text)
            for doubt in self.match.doubts
            if doubt.is_gap or doubt.index != awaited
        )

    def _log_length(self) -> int:
        return len(self.match.log)

    def _claimed_seats(self) -> frozenset[int]:
        return frozenset(self.referee.watch.seats.claimed)

    def _trace_header(self) -> Json:
        return self._header
