"""The home screen, from which everything can be reached."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Center
from textual.screen import Screen
from textual.widgets import Footer, OptionList
from textual.widgets.option_list import Option

from companion.core.game import joined
from companion.decks.loading import load_deck
from companion.dragged import unquoted
from companion.errors import CompanionError
from companion.games.registry import GAMES
from companion.session.count_session import CountSession
from companion.session.game_session import GameSession
from companion.session.game_setup import GameSetup, split_names
from companion.storage import counts, settings
from companion.storage.history import History
from companion.tui.base import Page
from companion.tui.screens import jobs
from companion.tui.screens.count import CountScreen
from companion.tui.screens.history import HistoryScreen
from companion.tui.screens.setup import SetupScreen
from companion.tui.screens.standings import StandingsScreen
from companion.tui.screens.table import TableScreen
from companion.tui.theme import GOLD
from companion.tui.widgets.big_text import BigText
from companion.tui.widgets.dialogs import Form, Menu
from companion.tui.widgets.words import Words

_Choice = tuple[str, str, Callable[[], Screen[Any]]]
"""A key, what it says, and the screen that it opens."""


class HomeScreen(Page):
    about = "For a first game, print the kit and cut it out. Then choose New game, and the coach will say what to do."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q", "app.quit", "Quit"),
    ]

    def compose(self) -> ComposeResult:
        yield BigText("Horse Show", GOLD)
        yield Words("your referee at the card table", id="motto")
        yield Center(OptionList(markup=False))
        yield Footer(compact=True)

    def typed_keys(self) -> list[tuple[str, str]]:
        return [(key, label.partition(":")[0]) for key, label, _ in self._choices]

    def on_mount(self) -> None:
        self._list_choices()

    def on_screen_resume(self) -> None:
        self._list_choices()

    def _list_choices(self) -> None:
        app = self.app
        self._choices: list[_Choice] = [
            *self._next_games(),
            (
                "n",
                "New game",
                lambda: SetupScreen(GameSetup.last() or GameSetup(source=settings.recall("camera", "0"))),
            ),
            ("d", "Demo: watch a game, no camera needed", self._demos),
            ("f", "First game: print the kit, with rules and cards", self._kits),
            ("p", "Print cards", lambda: jobs.print_form(app)),
            ("b", "Count a bonus pile", self._count),
            ("t", "Teach the cards you own", self._teach),
            ("w", "Use a phone or TV", self._pairing),
            ("s", "Standings", StandingsScreen),
            ("h", "History", HistoryScreen),
            ("o", "Scan a photo", lambda: jobs.scan_form(app)),
            ("e", "Score a record", lambda: jobs.score_form(app)),
            ("k", "Check or export a deck", lambda: jobs.deck_form(app)),
            ("v", "Voice and names", self._voice),
            ("m", "Check this machine", jobs.doctor_screen),
        ]
        menu = self.query_one(OptionList)
        menu.set_options(
            Option(Text(f" {key}  {label}", no_wrap=True, overflow="ellipsis")) for key, label, _ in self._choices
        )
        menu.highlighted = 0

    def _next_games(self) -> list[_Choice]:
        choices: list[_Choice] = []
        with suppress(CompanionError):  # Standings and History say what is wrong with the database.
            history = History.usual()
            if game_id := history.last_unfinished():
                state = history.load(game_id).match.state
                label = f"Carry on: {state.title} with {joined(state.players)}"
                choices.append(("c", label, lambda: TableScreen(GameSession.resume(game_id))))
        if count := counts.last_unfinished():
            label = f"Carry on counting: {f'the piles of {joined(count.players)}' if count.players else 'a bonus pile'}"
            choices.append(("u", label, lambda: CountScreen(CountSession.resume(count), count.source, save=count.save)))
        if setup := GameSetup.last():
            label = f"Play again: {GAMES[setup.game].title} with {joined(setup.players)}"
            choices.append(("a", label, lambda: TableScreen(GameSession.start(setup))))
        return choices

    def on_key(self, event: events.Key) -> None:
        for key, _, screen in self._choices:
            if key == event.key:
                self._open(screen)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._open(self._choices[event.option_index][2])

    def _open(self, screen: Callable[[], Screen[Any]]) -> None:
        try:
            self.app.push_screen(screen())
        except CompanionError as error:
            self.complain(error)

    def _demos(self) -> Menu:
        def show(game: str) -> TableScreen:
            from companion.session.demo import demo

            return TableScreen(*demo(game))

        return Menu("Demo", {game.title: partial(self._open, partial(show, key)) for key, game in GAMES.items()})

    def _kits(self) -> Menu:
        def ask(game: str) -> None:
            self.app.push_screen(jobs.kit_form(self.app, game))

        return Menu("A kit for", {game.title: partial(ask, key) for key, game in GAMES.items()})

    def _pairing(self) -> Screen[None]:
        from companion.tui.widgets.pairing import PairingScreen

        return PairingScreen(self.app.devices.web, "phone")

    def _voice(self) -> Form:
        from companion.tui.screens.voice import voice_form

        last = GameSetup.last()
        return voice_form(self.app, last.players if last else ())

    def _count(self) -> Form:
        def accept(values: Sequence[str]) -> None:
            screen = CountScreen(CountSession(load_deck(values[0]), split_names(values[2])), unquoted(values[1]))
            self.app.call_later(self.app.push_screen, screen)

        hint = "Name the players to count each one's pile and find the winner. With no camera, cards are typed."
        fields = {"Deck": "symbols", "Camera, phone, photo": settings.recall("camera", "0"), "Players (optional)": ""}
        return Form("Count a bonus pile", hint, fields, accept)

    def _teach(self) -> Form:
        def accept(values: Sequence[str]) -> None:
            from companion.teaching.deck_teacher import DeckTeacher
            from companion.tui.screens.teach import TeachScreen

            self.app.call_later(
                self.app.push_screen, TeachScreen(DeckTeacher(unquoted(values[0])), unquoted(values[1]))
            )
            settings.remember("lesson", values[0])

        fields = {
            "Deck's name": settings.recall("lesson", "our-cards"),
            "Camera or folder": settings.recall("camera", "0"),
        }
        return Form("Teach the cards you own", "A new name starts a deck; an old one carries it on.", fields, accept)
