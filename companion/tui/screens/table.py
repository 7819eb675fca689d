"""The table screen, on which any game is followed."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Button, Footer, RichLog

from companion.errors import CompanionError
from companion.games.registry import GAMES
from companion.session import commands
from companion.session.base import Footage, Update
from companion.session.dialogs import Choice, Form, Menu
from companion.session.game_menu import game_menu, ribbon_menu
from companion.session.game_session import GameSession
from companion.session.notices import NotSaved
from companion.session.options import Options, has_new_player
from companion.session.pipeline import Observation
from companion.session.snapshot import Ceremony, Snapshot
from companion.session.typed import may_name_a_card
from companion.storage import settings
from companion.tui.background import paced
from companion.tui.boards.by_game import BOARDS
from companion.tui.keys import function_key, plain_key
from companion.tui.screens.ceremony import CeremonyScreen
from companion.tui.screens.game_page import GamePage
from companion.tui.screens.jobs import results_form
from companion.tui.screens.replay import ReplayScreen
from companion.tui.theme import GOLD
from companion.tui.widgets.announcer import Announcer, latest_news, news_text, said_text, show_button
from companion.tui.widgets.big_text import BigText
from companion.tui.widgets.coach_panel import CoachPanel
from companion.tui.widgets.dialogs import open_result
from companion.tui.widgets.picture import Picture
from companion.tui.widgets.words import CardLine, Words

_USUAL = Options()
_PLAYERS_BESIDE_COACH = 3


class TableScreen(GamePage):
    AUTO_FOCUS = "CardLine"
    BINDINGS: ClassVar[list[BindingType]] = [
        function_key(2, "camera", "Camera", tooltip="See what the camera sees"),
        function_key(3, "correct", "Correct", tooltip="Correct an earlier move"),
        function_key(4, "teach", "Teach", tooltip="Teach an unknown card"),
        function_key(5, "again", "Play again"),
        function_key(6, "ribbon", "Give a ribbon", show=False),
        function_key(7, "share", "Share", tooltip="Scoreboard on a TV or tablet"),
        function_key(9, "coach", "Coach", tooltip="Coach on or off"),
        Binding("pagedown", "read_on(1)", "More of the coach's words", show=False, key_display="PgDn"),
        Binding("pageup", "read_on(-1)", show=False),
        Binding("ctrl+r", "say_again", "Say it again", show=False),
        Binding("ctrl+t", "add_first", "Add it up first, on or off", show=False),
        Binding("ctrl+z", "undo", "Undo", show=False, priority=True),
        Binding("ctrl+y", "redo", "Redo", show=False, priority=True),
        Binding("escape", "leave", "Home"),
    ]

    def __init__(self, session: GameSession, footage: Footage | None = None, options: Options = _USUAL) -> None:
        """Without footage, the game's own source is opened."""
        super().__init__(session)
        self._footage, self._options = footage, options
        self._shown = session.snapshot
        self._board = BOARDS[self._shown.game](self._shown)
        self._celebrated: Ceremony | None = None

    def compose(self) -> ComposeResult:
        yield Words(id="heading", classes="heading")
        if self._shown.house_rules:
            yield Words(" ".join(self._shown.house_rules), id="house-rules")
        with Horizontal(id="middle"):
            yield self._board
            with Vertical(id="side"):
                yield Picture(id="preview")
                yield RichLog(max_lines=300, wrap=True, min_width=20)
        yield Words(id="trouble", classes="trouble")
        yield BigText(id="cue")
        yield Announcer()
        with Horizontal(id="typing"):
            yield CardLine(lambda: self.session.cards, self._hotkey, self._take, "Type a card…")
            # Every button is one control, so that a double click cannot land on a second that has taken its place.
            yield Button("", compact=True, id="redo", action="screen.redo('mouse')")
            yield Button("", compact=True, id="undo", action="screen.undo('mouse')")
        yield Footer(compact=True)

    def on_mount(self) -> None:
        for widget in self.query("#typing Button, RichLog"):
            widget.can_focus = False
        self.set_class(self._shown.mode == "keys", "no-camera")
        self.set_class(not self._board.has_cue, "no-cue")
        self.call_later(self._begin)  # once the listeners are in place, so that they hear the coach's first words

    def _begin(self) -> None:
        options, game = self._options, self._shown
        coach = not game.demo and has_new_player(game) if options.coach is None else options.coach
        add_first = (
            not game.demo and settings.recall("add_first", False) if options.add_first is None else options.add_first
        )
        self.session.watch_frames(paced(self, self._see))
        self._set(commands.SetAddFirst(add_first))
        self._set(commands.SetCoach(coach))
        self.follow(self._footage or (None if game.mode == "keys" else self.session.source))
        if options.share and self.is_current and self.app.screen is self:
            self.action_share()

    def offer(self) -> Menu:
        game = self.session.snapshot
        more = [
            Choice("Say it again", self.action_say_again if self.app.sound else None),
            Choice(
                "Leave the game", super().action_leave, detail="" if game.demo else "It is saved, to carry on later"
            ),
        ]
        if not game.ceremony:
            return game_menu(self.session, more=more)
        rematch = Choice("Rematch", None if game.demo else self.action_again, look="main")
        return game_menu(self.session, [rematch, Choice("Home", super().action_leave)], more)

    def typed_keys(self) -> Iterable[tuple[str, str]]:
        return [("roc Enter", "Type a card's first letters"), ("1-6", "Answer a question"), *self._board.typed_keys()]

    def on_resize(self) -> None:
        self.call_after_refresh(self._show)

    def on_screen_resume(self) -> None:
        self.call_later(self._celebrate)

    def hear(self, update: Update) -> None:
        # That the game is not saved has a line of its own, which stays.
        self.query_one(Announcer).announce(
            latest_news([s for s in update.said if not isinstance(s.announcement, NotSaved)])
        )
        for said in update.said:
            if said.kind != "coach":
                self.query_one(RichLog).write(said_text(said, whole=self.has_class("-widest")))
        self._show()

    def _see(self, observation: Observation) -> None:
        if observation.view or self._shown.mode != "snap":  # The last photo stays until the next.
            self.query_one("#preview", Picture).show_observation(observation)

    def _show(self) -> None:
        before, game = self._shown, self.session.snapshot
        self._shown = game
        self.query_one("#heading", Words).show(_heading(game))
        self._board.show(game, self.session.deck)
        self.query_one("#cue", BigText).show(game.cues, GOLD)
        self.query_one(Announcer).show(game, can_teach=self.check_action("teach", ()))
        # A small screen has no room for four players, the coach and the cue. Before play, the coach needs it most.
        self.set_class(bool(game.coach_line) and len(game.players) > _PLAYERS_BESIDE_COACH, "crowded")
        self.set_class(bool(game.coach_line) and not (game.moves or game.latest), "dealing")
        trouble = self.query_one("#trouble", Words)
        camera = "" if game.status == "finished" else game.trouble
        troubles = " ".join(filter(None, (game.unsaved, camera, _doubts_text(game))))
        trouble.show(troubles)
        trouble.display = bool(troubles)
        show_button(self.query_one("#undo", Button), game.undo and f"^Z Undo {game.undo}")
        show_button(self.query_one("#redo", Button), game.redo and f"^Y Redo {game.redo}")
        if game.status != before.status:
            self.refresh_bindings()
        self._celebrate()

    def _celebrate(self) -> None:
        ceremony = self._shown.ceremony
        if ceremony is self._celebrated:
            return
        if isinstance(self.app.screen, CeremonyScreen):  # A late card has changed the result.
            self.app.pop_screen()
        if ceremony and self.app.screen is self:
            self._celebrated = ceremony
            actions = ["leave", "undo", *([] if self._shown.demo else ["again"])]
            screen = CeremonyScreen(ceremony, actions, self._tap_late, results=self._results_form)
            self.app.push_screen(screen, self.run_chosen)

    def _tap_late(self, key: str) -> None:
        """The last flip can be tapped for even during the ceremony, which then gives way."""
        for keys in self._board.buzzers, "1234"[: len(self._shown.players)]:
            if len(key) == 1 and key in keys:
                self._buzz(keys.index(key))

    def _send(self, command: commands.Command, control: Hashable = None, seen: str | None = None) -> bool:
        try:
            self.send(command, control, seen=seen)
        except CompanionError as error:
            self._warn(str(error))
            return False
        finally:
            self._show()
        return True

    def _set(self, command: commands.Command) -> None:
        """For a command that does the same however the game stands."""
        self.session.send(command)
        self._show()

    def _warn(self, text: str) -> None:
        # Later, so that it is not written over by news of what was typed just before.
        self.call_later(self.query_one(Announcer).announce, news_text("warning", text))

    def _take(self, line: str) -> bool:
        if line.strip():
            return self._send(commands.TypeLine(line))
        self._set(commands.Reveal())
        return True

    def on_input_changed(self, event: CardLine.Changed) -> None:
        if event.value:
            self.session.send(commands.Typing())

    def _hotkey(self, key: str) -> bool:
        question, buzzers = self._shown.question, self._board.buzzers
        if key == "?":
            self.call_later(self.app.run_action, "help")
        elif self._board.awaits_sums(self._shown) and not question and not key.isalpha():
            self._set(commands.Reveal())
        elif plain_key(key) in buzzers:
            self._buzz(buzzers.index(plain_key(key)))
        elif question and key in "123456789"[: len(question.answers)]:
            self.action_answer(int(key))
        elif key.isdecimal() and not may_name_a_card(key, self.session.cards):
            self._warn(f"There is no answer {key}.")
        else:
            return False
        return True

    def _buzz(self, seat: int) -> None:
        self.act(partial(self.session.buzz, seat))
        self._show()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        game = self._shown
        has_camera = game.mode != "keys"
        allowed = {
            "camera": has_camera,
            "teach": has_camera and bool(self.session.source) and game.status != "finished" and not game.demo,
            "again": game.status == "finished" and not game.demo,
            "ribbon": bool(game.ribbon_seats),
            "add_first": GAMES[game.game].has_sums,
        }
        return allowed.get(action, True)

    def action_answer(self, number: int, control: str = "") -> None:
        question = self._shown.question
        if question and question.is_a_race:
            self._buzz(number - 1)
        elif question:
            self._send(commands.Answer(question.id, number), control or number)

    def action_ribbon(self) -> None:
        """For when the number keys are taken by a question."""
        menu = ribbon_menu(self.session, self._shown)
        # The number that chooses here would give the next ribbon too, if it were held down.
        once = [
            replace(choice, do=partial(self.act, choice.do, number))
            for number, choice in enumerate(menu.choices, 1)
            if choice.do
        ]
        if once:
            open_result(self.app, replace(menu, choices=once))

    def action_undo(self, control: str = "undo") -> None:
        self._send(commands.Undo(), control)

    def action_redo(self, control: str = "redo") -> None:
        self._send(commands.Redo(), control)

    def action_coach(self) -> None:
        self._set(commands.SetCoach(not self._shown.coaching))
        self.notify(f"The coach is {'on' if self._shown.coaching else 'off'}.", timeout=2)

    def action_read_on(self, step: int) -> None:
        self.query_one(CoachPanel).turn_page(step)

    def action_say_again(self) -> None:
        if caller := self.app.devices.caller:
            caller.say_again()

    def action_add_first(self) -> None:
        self._set(commands.SetAddFirst(not self._shown.add_first))
        settings.remember("add_first", self._shown.add_first)
        self.notify(
            "The sums wait for you to add up." if self._shown.add_first else "The sums come at once.", timeout=2
        )

    def action_camera(self) -> None:
        self.toggle_class("camera")

    def action_share(self) -> None:
        self.app.show_address("scoreboard")

    def action_correct(self) -> None:
        self.app.push_screen(ReplayScreen(self.session, is_borrowed=True))

    def _results_form(self) -> Form:
        return results_form(self.session.saved_game())

    def action_again(self) -> None:
        def start() -> None:
            self.session.follow(None)  # which lets go of the camera
            self.come_forward()
            options = Options(coach=False, add_first=self._shown.add_first)
            self.app.switch_screen(TableScreen(self.session.rematch(), options=options))

        self.before_leaving(start)

    def action_leave(self) -> None:
        line = self.query_one(CardLine)
        if line.value:
            line.clear()
        else:
            super().action_leave()

    def action_teach(self) -> None:
        from companion.teaching.deck_teacher import DeckTeacher
        from companion.tui.screens.teach import TeachScreen, unknown_card

        try:
            teacher = DeckTeacher(self.session.deck.origin)
        except CompanionError as error:
            self.complain(error)
            return

        def taught(_: None) -> None:
            self.session.add_cards(replace(teacher.deck, origin=str(teacher.path)))
            self.app.devices.follow(self.session)
            self.follow(self.session.source)

        observation = self.session.photo or self.session.observation
        self.session.follow(None)
        crop = unknown_card(observation) if observation else None
        self.app.push_screen(TeachScreen(teacher, self.session.source, crop, just_one=True), taught)


def _heading(game: Snapshot) -> str:
    subtitle = game.details.subtitle(game.players) if game.details else ""
    return " · ".join(filter(None, ("DEMO (simulated)" if game.demo else "", game.title, game.stage, subtitle)))


def _doubts_text(game: Snapshot) -> str:
    first, *others = [doubt.text for doubt in game.doubts] or [""]
    return f"{first} {len(others)} more in doubt." if others else first
