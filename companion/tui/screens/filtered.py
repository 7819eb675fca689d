"""A screen about past games, which can be narrowed by game and date, and exported."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from companion.errors import CompanionError
from companion.games.registry import GAMES
from companion.session.dialogs import Form, Text, Values
from companion.storage.history import History
from companion.storage.standings import Filter
from companion.tui.base import Page
from companion.tui.screens.jobs import export_form
from companion.tui.widgets.dialogs import open_result
from companion.tui.widgets.words import Words


class FilteredPage(Page):
    heading: ClassVar[str]
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("g", "next_game", "Game"),
        Binding("d", "dates", "Dates"),
        Binding("e", "export", "Export"),
        Binding("escape", "leave", "Home"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.history = History.usual()
        self.trouble = ""
        self._game = self._since = self._until = ""

    @property
    def only(self) -> Filter:
        return Filter.of(self._game, self._since, self._until)

    def load(self) -> None:
        """Read the games that `only` lets through, and show them."""
        raise NotImplementedError

    def on_screen_resume(self) -> None:
        parts = [self.heading, GAMES[self._game].title if self._game else "all games"]
        parts += [f"{word} {day}" for word, day in (("from", self._since), ("until", self._until)) if day]
        self.query_one(".heading", Words).show(" · ".join(parts))
        try:
            self.load()
        except CompanionError as error:
            self.trouble = str(error)
            self.complain(error)

    def action_next_game(self) -> None:
        keys = ["", *GAMES]
        self._game = keys[(keys.index(self._game) + 1) % len(keys)]
        self.on_screen_resume()

    def action_dates(self) -> None:
        def accept(values: Values) -> None:
            Filter.of("", *values.values())
            self._since, self._until = values.values()

        hint = "Write a day like 2026-03-14, or leave it empty."
        open_result(self.app, Form("Dates", [Text("From", self._since), Text("Until", self._until)], accept, hint))

    def action_export(self) -> None:
        open_result(self.app, export_form(self.only))
