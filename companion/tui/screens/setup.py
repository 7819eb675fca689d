"""Setting up: who plays what, and a live preview that helps to aim the camera."""

from contextlib import ExitStack, closing
from dataclasses import replace
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Button, Footer, Input

from companion.core.cards import SEAT_CARDS
from companion.decks.loading import load_deck
from companion.errors import CompanionError
from companion.games.registry import GAMES, rules_text
from companion.session.base import Update
from companion.session.dialogs import Choice, Form
from companion.session.game_session import GameSession
from companion.session.game_setup import PHONE, GameSetup
from companion.session.options import Options
from companion.session.preview import PreviewSession
from companion.session.setup_form import Cameras, SetupForm
from companion.session.trace_file import TraceFile, is_trace
from companion.storage import settings
from companion.tui.background import in_background
from companion.tui.base import SessionPage
from companion.tui.keys import function_key
from companion.tui.screens.table import TableScreen
from companion.tui.widgets.aim_panel import AimPanel
from companion.tui.widgets.dialogs import open_result
from companion.tui.widgets.form_fields import FormFields
from companion.tui.widgets.words import Words

_PATH_LINES = "#source, #deck-file"
_USUAL = Options()


class SetupScreen(SessionPage[PreviewSession]):
    about = "Name the players in the order in which they sit, and aim the camera until every seat has a tick."
    AUTO_FOCUS = "#players"
    BINDINGS: ClassVar[list[BindingType]] = [
        function_key(5, "start", "Start"),
        Binding("tab", "app.focus_next", "Next field"),
        function_key(6, "voice", "Voice", tooltip="Spell how the names are said"),
        function_key(7, "share", "Share", tooltip="Show the code for a phone or a TV"),
        Binding("escape", "leave", "Home"),
    ]

    def __init__(self, first: GameSetup, options: Options = _USUAL) -> None:
        super().__init__(PreviewSession())
        self._first, self._options = first, options
        self._previewed: tuple[str, ...] = ()
        add_first = settings.recall("add_first", False) if options.add_first is None else options.add_first
        self.form = SetupForm(first, self._start, add_first=add_first)
        self.form.choices.append(Choice("Back", self.action_leave, look="tool"))

    def compose(self) -> ComposeResult:
        yield Words(self.form.title, classes="heading")
        with Horizontal(id="middle"):
            with Vertical(id="form"):
                yield FormFields(self.form)
                yield Button("Start (Enter)", "primary", compact=True, action="screen.start")
            yield AimPanel()
        yield Words(id="error", classes="error")
        yield Footer(compact=True)

    def on_mount(self) -> None:
        def find_cameras() -> tuple[Cameras, str]:
            from companion.sources.cameras import list_cameras
            from companion.sources.opening import plain_source

            return list_cameras(), plain_source(self._first.source)

        in_background(self, find_cameras, lambda found: self.form.list_cameras(*found), self._show_error)

    def offer(self) -> Form:
        return self.form

    def rules(self) -> str:
        return rules_text(self.form.setup.game, self.form.setup.mode)

    def hear(self, update: Update) -> None:
        self.query_one(AimPanel).show_trouble(self.session.snapshot.trouble)

    @on(FormFields.Changed)
    @on(Input.Blurred, _PATH_LINES)
    def _follow_choices(self) -> None:
        """A path or an address is not opened while it is being typed."""
        setup = self.form.setup
        self.query_one(AimPanel).visible = setup.mode != "keys"
        self.session.name_players(setup.players)
        previewed = GAMES[setup.game].deck_kind, setup.deck, setup.mode, setup.source
        if previewed == self._previewed or self not in self.app.screen_stack:
            return
        if not any(line.has_focus for line in self.query(_PATH_LINES)):
            self._previewed = previewed
            self._preview(setup)

    def _preview(self, setup: GameSetup) -> None:
        panel, deck = self.query_one(AimPanel), None
        self._show_error("")
        try:
            deck = load_deck(setup.deck or GAMES[setup.game].deck_kind)
        except CompanionError as error:
            self._show_error(error)
        self.use_session(PreviewSession(deck, setup.mode, setup.players))
        self.form.use_deck(deck)
        panel.watch_session(self.session)
        if deck and setup.mode != "keys" and setup.source and not is_trace(setup.source):
            self.follow(setup.source)

    def _show_error(self, error: object) -> None:
        self.query_one("#error", Words).show(str(error))

    def action_voice(self) -> None:
        from companion.tui.screens.voice import voice_form

        open_result(self.app, voice_form(self.app, self.form.setup.players[: len(SEAT_CARDS)]))

    def action_share(self) -> None:
        self.app.show_address("phone" if self.form.setup.source == PHONE else "scoreboard")

    @on(Input.Submitted)
    def action_start(self) -> None:
        try:
            if self.is_active:
                self.query_one(FormFields).submit()
        except CompanionError as error:
            self._show_error(error)

    def _start(self) -> None:
        setup, add_first = self.form.setup, self.form.add_first
        with ExitStack() as on_refusal:
            footage = None
            if setup.mode != "keys":
                footage = on_refusal.enter_context(closing(self.app.devices.open(setup.source, setup.mode)))
            if isinstance(footage, TraceFile):
                session = GameSession.replay(footage, setup.game, setup.players, setup.deck)
            else:
                session = GameSession.start(setup, claims=self.session.claims())
            if self._options.trace:
                session.write_trace(self._options.trace)
            on_refusal.pop_all()
        settings.remember("add_first", add_first)
        self.session.follow(None)  # which lets go of the camera
        self.come_forward()
        self.app.switch_screen(TableScreen(session, footage, replace(self._options, add_first=add_first)))
