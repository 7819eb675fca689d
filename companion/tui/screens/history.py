"""Every game that has been played."""

from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import DataTable, Footer

from companion.errors import CompanionError
from companion.games.registry import GAMES
from companion.session.game_session import GameSession
from companion.storage.history import Listing
from companion.tui.screens.filtered import FilteredPage
from companion.tui.screens.replay import ReplayScreen
from companion.tui.screens.table import TableScreen
from companion.tui.widgets.words import Words

_BATCH = 100
"""Rows are added as the list is scrolled, since thousands at once would take seconds."""


class HistoryScreen(FilteredPage):
    heading = "History"
    about = "Every game is saved here as it is played. Choose one to go through it, correct it, or carry it on."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "replay", "Replay or correct", priority=True),
        Binding("c", "carry_on", "Carry on"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._listings: list[Listing] = []
        self._table: DataTable[Text] = DataTable(cursor_type="row")

    def compose(self) -> ComposeResult:
        yield Words(classes="heading")
        yield self._table
        yield Words("No games yet.", id="empty", classes="hint")
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._table.add_columns("No.", "When", "Game", "Result", "Players")
        self.watch(self._table, "scroll_y", self._add_rows)

    def load(self) -> None:
        row, self._listings = self._table.cursor_row, self.history.listings(self.only)
        self._table.clear()
        self._add_rows(row)
        self._table.move_cursor(row=row)
        self.query_one("#empty").display = not self._listings

    def _add_rows(self, reached: float) -> None:
        for listing in self._listings[self._table.row_count : int(reached) + _BATCH]:
            cells = (
                str(listing.id),
                listing.started[:10],
                GAMES[listing.game].title,
                listing.outcome,
                " · ".join(filter(None, (", ".join(listing.players), listing.house_rules))),
            )
            self._table.add_row(*map(Text, cells))

    def on_data_table_row_selected(self) -> None:
        self.action_replay()

    def action_replay(self) -> None:
        self._open(lambda game: ReplayScreen(GameSession.review(self.history.load(game))))

    def action_carry_on(self) -> None:
        self._open(lambda game: TableScreen(GameSession.resume(game)))

    def _open(self, screen: Callable[[int], Screen[None]]) -> None:
        try:
            if self._listings:
                self.app.push_screen(screen(self._listings[self._table.cursor_row].id))
        except CompanionError as error:
            self.complain(error)
