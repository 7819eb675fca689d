"""The app: the home screen, with perhaps another already open over it."""

from collections.abc import Callable
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.screen import Screen

from companion.tui.base import BaseApp
from companion.tui.screens.home import HomeScreen
from companion.tui.theme import THEME


class CompanionApp(BaseApp):
    TITLE = "Horse Show companion"
    CSS_PATH = "styles.tcss"
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (38, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+q,ctrl+c", "quit", "Quit", show=False, priority=True),
        Binding("f8", "toggle_sound", "Sound", show=False),
    ]

    def __init__(self, first: Callable[[], Screen[None]] | None = None, speed: float = 1) -> None:
        super().__init__(speed)
        self._first = first
        self.register_theme(THEME)
        self.theme = THEME.name

    def get_default_screen(self) -> HomeScreen:
        return HomeScreen()

    def on_mount(self) -> None:
        if self._first:
            self.push_screen(self._first())
