"""The screen with a QR code, by which a phone becomes the camera and a TV or tablet the scoreboard."""

from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

import segno
from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import ModalScreen

from companion.errors import CompanionError
from companion.session.dialogs import Choice, Menu
from companion.tui.theme import GOLD, GREEN
from companion.tui.widgets.dialogs import MenuScreen
from companion.tui.widgets.words import Words
from companion.web import diagnosis
from companion.web.pairings import PAGES, Page

if TYPE_CHECKING:
    from companion.web.server import WebServer

_TITLES = {"phone": "A phone as the camera and the remote control", "scoreboard": "A TV or tablet as the scoreboard"}
_QUIET_ZONE = 4
"""Modules of white around the code, as its standard asks."""
_POLL_SECONDS = 0.25
_NETWORK_POLL_SECONDS = 2
"""How often the address is looked up again, since the advice on this screen is to change the Wi-Fi."""
# By whether the upper and the lower module are dark. A terminal may leave a gap between lines that only the
# background fills, so a cell that is dark throughout has a dark background too.
_CELLS = {
    (0, 0): (" ", "#000000 on #ffffff"),
    (1, 0): ("▀", "#000000 on #ffffff"),
    (0, 1): ("▄", "#000000 on #ffffff"),
    (1, 1): ("█", "#000000 on #000000"),
}


def qr_text(url: str) -> Text:
    """Black on white, two modules to a character. Our addresses need 37 columns and 19 lines."""
    rows = [list(row) for row in segno.make_qr(url, error="l").matrix_iter(border=_QUIET_ZONE)]
    # With the odd row on top, a gap above each line's characters does not cut through the corner squares.
    rows.insert(0, [0] * len(rows[0]))
    lines = [
        Text.assemble(*(_CELLS[pair] for pair in zip(upper, lower, strict=True)))
        for upper, lower in zip(rows[::2], rows[1::2], strict=True)
    ]
    return Text("\n", no_wrap=True).join(lines)


def forgetting_menu(app: App[Any], web: "WebServer") -> Menu:
    def forget(*pages: Page) -> None:
        for page in pages:
            web.forget(page)
        app.notify("Forgotten. The old code no longer works.")

    choices = [
        Choice("Keep them", lambda: None),
        Choice("Forget every phone", partial(forget, "phone")),
        Choice("Forget TVs and tablets too", partial(forget, *PAGES)),
    ]
    return Menu("Forget phones", choices, "Their open pages and bookmarks stop working, and the next code is new.")


class PairingScreen(ModalScreen[None]):
    """Fits 80 × 24. It closes by itself once a phone opens the page, so that the laptop needs no key."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,enter,q", "dismiss", "Close"),
        Binding("tab", "other_page", "Other page", priority=True),
        Binding("f", "forget", "Forget phones"),
    ]
    DEFAULT_CSS = """
    PairingScreen { align: center middle; background: $background; }
    PairingScreen > Vertical { width: 100%; max-width: 100; height: 100%; max-height: 24; }
    PairingScreen #title { height: 1; padding: 0 1; background: $panel; text-style: bold; }
    PairingScreen Horizontal { height: 1fr; }
    PairingScreen #code { width: auto; min-width: 37; height: auto; margin: 1 0 0 1; }
    PairingScreen VerticalScroll { padding: 1 0 0 2; scrollbar-size: 1 1; }
    PairingScreen #address { height: 1; padding: 0 1; text-style: bold; }
    PairingScreen #keys { height: 1; padding: 0 1; background: $panel; }
    """

    def __init__(self, web: "WebServer", page: Page) -> None:
        super().__init__()
        self._web, self._page = web, page
        self._url = self._failure = ""
        self._pages_before = web.phone.pages_opened

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Words(id="title")
            with Horizontal():
                yield Words(id="code")
                with VerticalScroll():
                    yield Words(id="steps")
            yield Words(id="address")
            yield Words(id="keys")

    def on_mount(self) -> None:
        self._open_page()
        self.set_interval(_POLL_SECONDS, self._show_progress)
        self.set_interval(_NETWORK_POLL_SECONDS, self._show_address)

    def action_other_page(self) -> None:
        self._page = "phone" if self._page == "scoreboard" else "scoreboard"
        self._open_page()

    def action_forget(self) -> None:
        self.app.switch_screen(MenuScreen(forgetting_menu(self.app, self._web)))

    def _open_page(self) -> None:
        other = "a TV's address" if self._page == "phone" else "the phone's code"
        keys = {"Esc": "close", "Tab": other, "F": "forget phones"}
        self.query_one("#keys", Words).show(
            Text("   ").join(Text.assemble((key, GOLD), f" {what}") for key, what in keys.items())
        )
        self._show_address()

    def _show_address(self) -> None:
        try:
            self._url, self._failure = self._web.url(self._page), ""
        except CompanionError as error:
            self._url, self._failure = "", f"{error.cause}\n\n{error.remedy}"
        title: str | Text = _TITLES[self._page]
        if self._url and self._web.has_moved(self._page):
            title = Text("The laptop's address has changed, so old bookmarks fail. Here is the new one.", GOLD)
        self.query_one("#title", Words).show(title)
        self.query_one("#code", Words).show(qr_text(self._url) if self._url else "")
        self.query_one("#address", Words).show(self._url)
        self._show_progress()

    def _show_progress(self) -> None:
        phone = self._web.phone
        if self._page == "phone" and phone.pages_opened > self._pages_before and self.app.screen is self:
            self.dismiss()
            return
        if self._failure:
            paragraphs = [Text(self._failure, GOLD)]
        else:
            paragraphs = self._phone_steps() if self._page == "phone" else self._scoreboard_steps()
            paragraphs += [Text(notice, GOLD) for notice in self._web.port_notices]
        self.query_one("#steps", Words).show(Text("\n\n").join(paragraphs))

    def _phone_steps(self) -> list[Text]:
        phone = self._web.phone
        return [
            Text("1. On the same Wi-Fi, point the phone's camera at this code."),
            Text.assemble(
                "2. It will warn that the page is not private. The page is this laptop.\n",
                ("iPhone: ", "bold"),
                f"{diagnosis.IPHONE_WARNING}\n",
                ("Android: ", "bold"),
                diagnosis.ANDROID_WARNING,
            ),
            Text("3. Bookmark the page. It works next time too."),
            Text(phone.trouble, GOLD) if phone.trouble else Text("✓ A phone is connected.", GREEN),
        ]

    def _scoreboard_steps(self) -> list[Text]:
        waiting = Text(self._web.scoreboard_trouble or "Waiting for a TV or tablet…", GOLD)
        return [
            Text("On a TV, open its web browser and type:"),
            Text(self._url.removeprefix("http://"), f"bold {GOLD}"),
            Text("On a tablet, scan the code. Either must be on the same Wi-Fi. It can only watch the game."),
            Text("If the browser warns that the page is not secure, choose Continue."),
            Text("✓ The scoreboard has been opened.", GREEN) if self._web.scoreboard_opened else waiting,
        ]
