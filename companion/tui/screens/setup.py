"""Setting up: who plays what, and a live preview that helps to aim the camera."""

from contextlib import suppress
from dataclasses import replace
from typing import ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.suggester import Suggester
from textual.widget import Widget
from textual.widgets import Button, Footer, Input, Select

from companion.core.cards import SEAT_CARDS
from companion.core.prompts import mode_named
from companion.decks.loading import load_deck, saved_decks
from companion.dragged import unquoted
from companion.errors import CompanionError
from companion.games.registry import GAMES, rules_text
from companion.session.base import Update
from companion.session.game_session import GameSession
from companion.session.game_setup import PHONE, GameSetup, split_names
from companion.session.options import Options
from companion.session.preview import PreviewSession
from companion.session.trace_file import TraceFile, is_trace
from companion.storage import settings
from companion.storage.history import History
from companion.storage.players import known_players
from companion.tui.background import in_background
from companion.tui.base import SessionPage
from companion.tui.keys import function_key
from companion.tui.screens.table import TableScreen
from companion.tui.widgets.aim_panel import AimPanel
from companion.tui.widgets.words import Words

_OTHER = "\0"
"""The choice that opens a line to type in."""
_TYPED_IN = {"deck": "deck-file", "camera": "source"}
"""The lists that have such a choice, each with its line."""
_MODES = [("Lie under the camera", "table"), ("Are held up to it", "show"), ("Are typed: no camera", "keys")]
_SUMS = [("At once", ""), ("We add them up first", "held")]
_USUAL = Options()


class _KnownNames(Suggester):
    def __init__(self) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self._names: list[str] = []
        with suppress(CompanionError):
            self._names = known_players(History.usual().database)

    async def get_suggestion(self, value: str) -> str | None:
        last = value.rpartition(",")[2].lstrip()
        return next(
            (value + name[len(last) :] for name in self._names if last and name.lower().startswith(last.lower())), None
        )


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

    def compose(self) -> ComposeResult:
        first, add_first = self._first, self._options.add_first
        decks = [("Built-in", ""), *((name, name) for name in saved_decks()), ("A deck file…", _OTHER)]
        deck = first.deck if first.deck in dict(decks).values() else _OTHER
        cameras, camera = _cameras([], first.source)
        add_first = settings.recall("add_first", False) if add_first is None else add_first
        yield Words("New game", classes="heading")
        with Horizontal(id="middle"):
            with Vertical(id="form"):
                yield _field("Game", _select([(game.title, key) for key, game in GAMES.items()], first.game, "game"))
                yield _field("Players", _input(", ".join(first.players), "Ann, Ben, Cleo", "players", _KnownNames()))
                yield _field("Dealer", _select([("The first", "0")], "0", "dealer"))
                yield _field("Stacks", _input(first.stacks, "20, or 12, 8", "stacks"))
                yield _field("Deck", _select(decks, deck, "deck"))
                yield _field("", _input(first.deck if deck == _OTHER else "", "the file's path", "deck-file"))
                yield _field("Cards", _select(_MODES, first.mode, "mode"))
                yield _field("Camera", _select(cameras, camera, "camera"))
                yield _field(
                    "", _input(first.source if camera == _OTHER else "", "URL or path; Tab previews", "source")
                )
                yield _field("Sums", _select(_SUMS, "held" if add_first else "", "sums"))
                yield Button("Start (Enter)", "primary", compact=True, action="screen.start")
                yield Words(id="shortfall", classes="hint")
            yield AimPanel()
        yield Words(id="error", classes="error")
        yield Footer(compact=True)

    def on_mount(self) -> None:
        def find_cameras() -> list[tuple[int, str]]:
            from companion.sources.cameras import list_cameras

            return list_cameras()

        def list_them(found: list[tuple[int, str]]) -> None:
            from companion.sources.opening import plain_source

            source = self._value("camera")  # A remembered camera's name becomes its present number.
            self._set_options("camera", *_cameras(found, plain_source(source)))

        in_background(self, find_cameras, list_them, self._show_error)
        self._list_dealers()

    def rules(self) -> str:
        return rules_text(self.setup.game, self.setup.mode)

    def hear(self, update: Update) -> None:
        self.query_one(AimPanel).show_trouble(self.session.snapshot.trouble)

    @property
    def setup(self) -> GameSetup:
        names, dealer, game = split_names(self._value("players")), int(self._value("dealer")), self._value("game")
        players = (names[dealer:] + names[:dealer])[: 1 if len(GAMES[game].seats) == 1 else None]
        stacks = self._value("stacks") if "stacks" in GAMES[game].record_keys else ""
        return GameSetup(
            game, players, self._value("deck"), mode_named(self._value("mode")), self._value("camera"), stacks
        )

    def _value(self, name: str) -> str:
        field = self.query_one(f"#{name}")
        assert isinstance(field, Input | Select)
        return (
            unquoted(self._value(_TYPED_IN[name])) if field.value == _OTHER and name in _TYPED_IN else str(field.value)
        )

    def _set_options(self, name: str, options: list[tuple[str, str]], value: str) -> None:
        select = self.query_one(f"#{name}", Select)
        # The choice is not the user's, so it must not move the focus.
        with select.prevent(Select.Changed):
            select.set_options((Text(label), option) for label, option in options)
            select.value = value
            # Select keeps its old label when the value is the same as before.
            select.mutate_reactive(Select.value)  # type: ignore[misc]
        self._follow_choices()

    @on(Input.Changed, "#players")
    def _list_dealers(self) -> None:
        names = split_names(self._value("players"))[: len(SEAT_CARDS)] or ["The first"]
        self._set_options("dealer", [(name, str(seat)) for seat, name in enumerate(names)], "0")

    @on(Select.Changed)
    def _take_choice(self, event: Select.Changed) -> None:
        self._follow_choices()
        if event.value == _OTHER and event.select.has_focus_within:
            # The list takes the focus back as it closes, so this must come after that.
            self.call_after_refresh(self.query_one(f"#{_TYPED_IN[str(event.select.id)]}").focus)

    @on(Input.Blurred, "#source, #deck-file")
    @on(Input.Changed, "#stacks")
    def _follow_choices(self) -> None:
        setup = self.setup
        rules, has_camera = GAMES[setup.game], setup.mode != "keys"
        shown = {
            "stacks": "stacks" in rules.record_keys,
            "dealer": bool(rules.first_seat),
            "deck-file": self.query_one("#deck", Select).value == _OTHER,
            "camera": has_camera,
            "source": has_camera and self.query_one("#camera", Select).value == _OTHER,
            "sums": rules.has_sums,
        }
        for name, wanted in shown.items():
            self.query_one(f"#{name}").query_ancestor(".field").display = wanted
        dealer_label = self.query_one("#dealer").query_ancestor(".field").query_one(Words)
        dealer_label.show(rules.first_seat)
        self.query_one(AimPanel).visible = has_camera
        previewed = GAMES[setup.game].deck_kind, setup.deck, setup.mode, setup.source
        if previewed != self._previewed and self.is_current:
            self._previewed = previewed
            self._preview(setup)
        self.session.name_players(setup.players)
        self.query_one("#shortfall", Words).show(setup.shortfall(self.session.deck) if self.session.deck else "")

    def _preview(self, setup: GameSetup) -> None:
        panel, deck = self.query_one(AimPanel), None
        self._show_error("")
        try:
            deck = load_deck(setup.deck or GAMES[setup.game].deck_kind)
        except CompanionError as error:
            self._show_error(error)
        self.use_session(PreviewSession(deck, setup.mode, setup.players))
        panel.watch_session(self.session)
        if deck and setup.mode != "keys" and setup.source and not is_trace(setup.source):
            self.follow(setup.source)

    def _show_error(self, error: object) -> None:
        self.query_one("#error", Words).show(str(error))

    def action_voice(self) -> None:
        from companion.tui.screens.voice import voice_form

        self.app.push_screen(voice_form(self.app, self.setup.players[: len(SEAT_CARDS)]))

    def action_share(self) -> None:
        self.app.show_address("phone" if self.setup.source == PHONE else "scoreboard")

    @on(Input.Submitted)
    def action_start(self) -> None:
        setup, add_first = self.setup, bool(self._value("sums"))
        try:
            footage = None if setup.mode == "keys" else self.app.devices.open(setup.source)
            if isinstance(footage, TraceFile):
                session = GameSession.replay(footage, setup.game, setup.players, setup.deck)
            else:
                session = GameSession.start(setup, claims=self.session.claims())
            if self._options.trace:
                session.write_trace(self._options.trace)
        except CompanionError as error:
            self._show_error(error)
            return
        if self.is_current:
            settings.remember("add_first", add_first)
            self.session.follow(None)  # which lets go of the camera
            self.app.switch_screen(TableScreen(session, footage, replace(self._options, add_first=add_first)))


def _cameras(found: list[tuple[int, str]], source: str) -> tuple[list[tuple[str, str]], str]:
    """The choices, and the one that stands for this source."""
    named = {str(number): name for number, name in found} or {source if source.isdecimal() else "0": "Camera"}
    choices = [(f"{name} ({number})", number) for number, name in named.items()]
    choices += [("My phone", PHONE), ("A stream or a film…", _OTHER)]
    if source.isdecimal():
        return choices, source if source in named else next(iter(named))
    return choices, PHONE if source == PHONE else _OTHER


def _field(label: str, field: Widget) -> Horizontal:
    return Horizontal(Words(label, classes="label"), field, classes="field")


def _input(value: str, hint: str, name: str, suggester: Suggester | None = None) -> Input:
    return Input(value, hint, id=name, compact=True, suggester=suggester)


def _select(options: list[tuple[str, str]], value: str, name: str) -> Select[str]:
    return Select(
        [(Text(label), option) for label, option in options], value=value, allow_blank=False, id=name, compact=True
    )
