"""The app: the home screen, with perhaps another already open over it."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.screen import Screen

from companion.actions.devices import Devices
from companion.tui.base import BaseApp, Page
from companion.tui.keys import function_key
from companion.tui.screens.game_page import UnsavedScreen
from companion.tui.screens.help import HelpScreen
from companion.tui.screens.home import HomeScreen
from companion.tui.screens.jobs import extras_menu
from companion.tui.theme import THEME
from companion.tui.widgets.dialogs import open_result


class CompanionApp(BaseApp):
    TITLE = "Horse Show companion"
    CSS_PATH = "styles.tcss"
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide"), (150, "-widest")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        function_key(1, "help", "Help"),
        function_key(8, "toggle_sound", "Sound", tooltip="Sound on or off"),
        Binding("ctrl+x", "extras", "Add an extra", show=False, priority=True),
        Binding("ctrl+q,ctrl+c", "quit", "Quit", show=False, priority=True),
    ]

    def __init__(
        self,
        first: Callable[[], Screen[None]] | None = None,
        speed: float = 1,
        *,
        devices: Devices | None = None,
        no_sound: bool = False,
    ) -> None:
        super().__init__(speed, devices, no_sound=no_sound)
        self._first = first
        self._quit_question: Screen[object] | None = None
        self.register_theme(THEME)
        self.theme = THEME.name

    def get_default_screen(self) -> HomeScreen:
        return HomeScreen()

    def on_mount(self) -> None:
        if self._first:
            self.push_screen(self._first())

    def action_help(self) -> None:
        if isinstance(self.screen, HelpScreen):
            self.pop_screen()
        else:
            pages = [screen for screen in self.screen_stack if isinstance(screen, Page)]
            self.push_screen(HelpScreen(pages[-1], self.screen))

    def action_extras(self) -> None:
        open_result(self, extras_menu())

    async def action_quit(self) -> None:
        """Each screen with something to lose asks first, from the front. Pressing the key again is an answer too."""
        front = self.screen
        leave: Callable[[], object] = self.exit
        if front is not self._quit_question and not isinstance(front, UnsavedScreen):
            for screen in self.screen_stack:
                if isinstance(screen, Page):
                    leave = partial(screen.before_leaving, leave)
        leave()
        self._quit_question = None if self.screen is front else self.screen
