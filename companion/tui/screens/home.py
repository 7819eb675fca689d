"""The home screen, from which everything can be reached."""

from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Center
from textual.widgets import Footer, OptionList

from companion.session.dialogs import Choice, Menu
from companion.tui.base import Page
from companion.tui.screens.home_menu import HomeMenu
from companion.tui.theme import GOLD
from companion.tui.widgets.big_text import BigText
from companion.tui.widgets.dialogs import choose, option_for, with_keys
from companion.tui.widgets.words import Words


class HomeScreen(Page):
    about = "For a first game, print the kit and cut it out. Then choose New game, and the coach will say what to do."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q", "app.quit", "Quit"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._listed: list[Choice] = []
        self._by_key: dict[str, Choice] = {}
        """The keys of the choices under More work here too."""

    def compose(self) -> ComposeResult:
        yield BigText("Horse Show", GOLD)
        yield Words("your referee at the card table", id="motto")
        yield Center(OptionList(markup=False))
        yield Footer(compact=True)

    def offer(self) -> Menu:
        return HomeMenu(self.app).front

    def typed_keys(self) -> list[tuple[str, str]]:
        return [(key, choice.label) for key, choice in self._by_key.items()]

    def on_mount(self) -> None:
        self._list_choices()

    def on_screen_resume(self) -> None:
        self._list_choices()

    def _list_choices(self) -> None:
        home, options = HomeMenu(self.app), self.query_one(OptionList)
        front = with_keys(home.front)
        self._listed, self._by_key = list(front.values()), front | with_keys(home.more)
        options.set_options(option_for(*keyed) for keyed in front.items())
        options.highlighted = 0

    def on_key(self, event: events.Key) -> None:
        if self.is_active and (choice := self._by_key.get(event.key)):
            choose(self.app, choice)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        choose(self.app, self._listed[event.option_index])
