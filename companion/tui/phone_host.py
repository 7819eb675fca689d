"""The app's side of a phone: which choices the phone is shown, and running its presses on the screen's thread."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any

from textual.app import App

from companion.errors import CompanionError
from companion.session.dialogs import Dialog, Menu
from companion.tui.widgets.dialogs import Offering
from companion.web.remote import Host

_PATIENCE_SECONDS = 3
"""A press that the app has not begun by then is dropped, before the phone gives up on it."""


class PhoneHost(Host):
    def __init__(self, app: App[Any], on_change: Callable[[], object]) -> None:
        self._app, self._on_change = app, on_change

    def front(self) -> tuple[Dialog, Hashable]:
        """The choices of the foremost screen that has any for a phone, and that screen."""
        for screen in reversed(self._app.screen_stack):
            if isinstance(screen, Offering) and (offer := screen.offer()):
                return offer, screen
        return Menu("The companion is starting…", ()), None

    def perform(self, action: Callable[[], object]) -> object:
        """Called on the server's thread."""
        outcome: Future[object] = Future()

        def run() -> None:
            if outcome.set_running_or_notify_cancel():
                try:
                    self._on_change()  # The laptop may have moved on in this very instant.
                    result = action()
                    self._on_change()
                    outcome.set_result(result)
                except Exception as error:  # noqa: BLE001 - it is raised again on the server's thread
                    outcome.set_exception(error)

        self._app.call_later(run)
        try:
            return outcome.result(_PATIENCE_SECONDS)
        except TimeoutError:
            if outcome.cancel():
                raise CompanionError("The laptop is busy, so nothing was changed.", "Press again.") from None
            return outcome.result()

    def take_result(self, place: Hashable, result: object) -> None:
        if isinstance(place, Offering) and place in self._app.screen_stack:
            place.take_result(result)
