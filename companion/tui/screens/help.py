"""What F1 shows: the keys of the screen in front, and the rules."""

from collections.abc import Iterator
from typing import Any

from rich.columns import Columns
from rich.text import Text
from textual.actions import parse as parse_action
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.dom import DOMNode
from textual.screen import Screen
from textual.widgets import Static

from companion.games.registry import GAMES, rules_text
from companion.tui.base import Page
from companion.tui.theme import GOLD
from companion.tui.widgets.dialogs import Note
from companion.tui.widgets.words import Words


class HelpScreen(Note):
    def __init__(self, page: Page, front: Screen[Any]) -> None:
        """`front` is the page itself, or a dialog over it."""
        super().__init__("Help", "")
        self._keys = [*(page.typed_keys() if page is front else ()), *_bound_keys(front), *_bound_keys(page.app)]
        self._about, self._rules = page.about, page.rules()

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="box") as box:
            box.border_title, box.border_subtitle = "Help", "↑↓ scroll · Esc close"
            if self._about:
                yield Words(self._about + "\n")
            keys = [Text.assemble((key, f"bold {GOLD}"), f" {what}") for key, what in self._keys]
            yield Static(Columns(keys, padding=(0, 2), column_first=True))
            every_game = {game.title: rules_text(key, "table") for key, game in GAMES.items()}
            for title, rules in ({"The rules": self._rules} if self._rules else every_game).items():
                yield Words(Text.assemble((f"\n{title}\n", f"bold {GOLD}"), rules))


def _bound_keys(node: DOMNode) -> Iterator[tuple[str, str]]:
    """The keys that our own classes bind and that work now. Textual's, such as Tab, go without saying."""
    for cls in type(node).__mro__:
        for binding in vars(cls).get("BINDINGS", ()) if cls.__module__.startswith("companion.") else ():
            _, action, parameters = parse_action(binding.action)
            if binding.description and node.check_action(action, parameters):
                keys = [_key_name(key) for key in binding.key.split(",")]
                has_twin = keys[0][1:].isdecimal()
                shown = " ".join(keys) if has_twin else binding.key_display or keys[0]
                yield shown, binding.tooltip or binding.description


def _key_name(key: str) -> str:
    return key.replace("escape", "esc").title() if key[1:] else key
