"""The trophy room and the family's league."""

from typing import ClassVar

from rich.console import Group
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Footer, Static, Tab, Tabs

from companion.actions.league_tables import NO_GAMES, pages
from companion.session.dialogs import Form, Text, Tick, Values
from companion.storage.players import rename
from companion.storage.standings import league
from companion.storage.trophies import League, Race
from companion.tui.screens.filtered import FilteredPage
from companion.tui.widgets.dialogs import open_result
from companion.tui.widgets.words import Words

_CABINET_HEIGHT, _ROOM_FOR_BOTH = 15, 34
"""In rows. A screen that is tall enough shows the race under the cabinets."""
_EMPTY = League([], [], [], Race("win", "", "", 0, {}), [])


class StandingsScreen(FilteredPage):
    heading = "Trophy room and standings (← → turn the page)"
    about = "The trophy room counts every finished game that is not void. The arrow keys turn its pages."
    BINDINGS: ClassVar[list[BindingType]] = [Binding("r", "rename", "Rename or merge")]
    _league = _EMPTY

    def compose(self) -> ComposeResult:
        yield Words(classes="heading")
        yield Tabs(*pages(_EMPTY, 0, 0))
        with VerticalScroll():
            yield Static(markup=False, id="page")
        yield Footer(compact=True)

    def load(self) -> None:
        self._league = league(self.history.database, self.only)
        self._show()

    def on_tabs_tab_activated(self) -> None:
        self._show()

    def on_resize(self) -> None:
        self._show()

    def _show(self) -> None:
        tab = self.query_one(Tabs).active_tab
        if not tab:
            return
        (width, height), is_tall = self.size, self.size.height >= _ROOM_FOR_BOTH
        is_first = tab is self.query(Tab).first()
        shown = pages(self._league, width - 6, max(3, height - 10 - _CABINET_HEIGHT * is_first))
        page = Group(shown[tab.label_text], "", shown["Race"]) if is_first and is_tall else shown[tab.label_text]
        self.query_one("#page", Static).update(page if self._league.standings else self.trouble or NO_GAMES)

    def action_rename(self) -> None:
        def accept(values: Values) -> None:
            rename(self.history.database, values["Player"], values["New name"], merge=values["merge"])

        hint = "To merge two players, give the other's name and tick the box."
        fields: list[Text | Tick] = [Text("Player"), Text("New name"), Tick("They are one person", name="merge")]
        open_result(self.app, Form("Rename or merge", fields, accept, hint))
