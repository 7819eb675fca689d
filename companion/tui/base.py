"""What the app and every screen share."""

import logging
import sys
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import ClassVar, Generic, NoReturn, TypeVar

from textual import events, getters
from textual.app import App
from textual.css.query import NoMatches

from companion import files, native
from companion.actions.devices import Devices
from companion.errors import CompanionError
from companion.session.base import Footage, Session, Update
from companion.session.commands import Command
from companion.session.dialogs import Choice, Dialog, Menu
from companion.storage import settings
from companion.storage.history import SavedGame
from companion.storage.record_files import rescue
from companion.tui.keys import plain_key
from companion.tui.phone_host import PhoneHost
from companion.tui.presses import Presses
from companion.tui.widgets.dialogs import Offering
from companion.web import pairings

AnySession = TypeVar("AnySession", bound=Session)
_NETWORK_POLL_SECONDS = 2


class _Toasts(logging.Handler):
    """Shows notices about files on the screen, where standard error cannot be read."""

    def __init__(self, app: App[None]) -> None:
        super().__init__()
        self._app = app

    def emit(self, record: logging.LogRecord) -> None:
        self._app.notify(record.getMessage(), severity="warning", markup=False, timeout=10)


class BaseApp(App[None]):
    def __init__(self, speed: float, devices: Devices | None, *, no_sound: bool) -> None:
        super().__init__()
        self.speed = speed
        """How many times faster than life films and pauses run."""
        self.devices = devices or Devices()
        self.sound: bool = settings.recall("sound", True) and not no_sound
        self.unsaved_games: list[SavedGame] = []
        """Those that were left although the history had not taken them, and of which there is no record either."""
        self._toasts = _Toasts(self)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key):  # A text box goes by the event's character, which stays as it was typed.
            event.key = plain_key(event.key)
        await super().on_event(event)

    def _handle_exception(self, error: Exception) -> None:
        # Once it is told to exit, Textual mounts no more widgets, but still runs the handlers that look for them.
        if not (self._exit and isinstance(error, NoMatches)):
            super()._handle_exception(error)

    def on_mount(self) -> None:
        files.notices.addHandler(self._toasts)
        self.set_interval(1, native.notice_new_cameras)
        self.call_after_refresh(self.devices.speak, self.sound)
        host = PhoneHost(self, self.devices.offer_front)
        self.devices.host_phones(host, host.front)
        self.screen_change_signal.subscribe(self, lambda _: self.devices.offer_front())
        self.call_after_refresh(self._tend_devices)
        self.set_interval(_NETWORK_POLL_SECONDS, self._tend_devices)

    def on_form_fields_changed(self) -> None:
        self.devices.offer_front()

    def on_unmount(self) -> None:
        files.notices.removeHandler(self._toasts)
        self.devices.close()

    def action_toggle_sound(self) -> None:
        self.sound = not self.sound
        self.devices.speak(self.sound)
        settings.remember("sound", self.sound)
        self.notify(f"Sound is {'on' if self.sound else 'off'}.", timeout=2)

    def show_address(self, page: pairings.Page) -> None:
        """The QR code and the steps by which a phone is paired, or a TV becomes the scoreboard."""
        from companion.tui.widgets.pairing import PairingScreen

        if not any(isinstance(screen, PairingScreen) for screen in self.screen_stack):
            self.push_screen(PairingScreen(self.devices.web, page))

    def _tend_devices(self) -> None:
        self.devices.serve_paired()
        self.devices.keep_awake()
        moved = self.devices.moved_pages()
        if served := [page for page in moved if self.devices.web.is_serving(page)]:
            self.show_address(served[0])
        elif moved:
            self.notify(
                "The laptop's address has changed. For the TV's new one, choose “Use a phone or TV”.", timeout=10
            )

    def launch(self) -> NoReturn:
        self.run()
        for game in self.unsaved_games:
            print(rescue(game), file=sys.stderr, flush=True)
        sys.exit(self.return_code or int(bool(self.unsaved_games)))


class Page(Offering[None]):
    """A whole screen, which Esc leaves."""

    app = getters.app(BaseApp)
    about: ClassVar[str] = ""
    """What F1 says of this screen, besides its keys."""

    def offer(self) -> Dialog | None:
        return Menu("The laptop is in use", [Choice("Close what is open there", self.action_leave)])

    def rules(self) -> str:
        """What F1 says of the game in hand. Where there is none, it gives the rules of all."""
        return ""

    def typed_keys(self) -> Iterable[tuple[str, str]]:
        """For F1, the keys that are not bindings, each with what it does."""
        return ()

    def before_leaving(self, leave: Callable[[], object]) -> None:
        """A screen with something to lose asks first."""
        leave()

    def action_leave(self) -> None:
        self.before_leaving(self._go_back)

    def _go_back(self) -> None:
        self.come_forward()
        if self.is_active:
            self.dismiss()

    async def run_chosen(self, action: str | None) -> None:
        """For a dialog that is dismissed with the name of one of this screen's actions."""
        if action:
            await self.run_action(action)

    def complain(self, text: object) -> None:
        self.notify(str(text), severity="error", markup=False, timeout=8)


class SessionPage(Page, Generic[AnySession]):
    """A screen that listens to a session, and closes it on leaving."""

    def __init__(self, session: AnySession, *, is_borrowed: bool = False) -> None:
        """A borrowed session is another screen's, and stays open."""
        super().__init__()
        self.session, self.is_borrowed = session, is_borrowed
        self._stop_listening: Callable[[], None] = lambda: None

    def on_mount(self) -> None:
        self._listen()

    def on_unmount(self) -> None:
        self._close_session()

    def use_session(self, session: AnySession) -> None:
        self._close_session()
        self.session = session
        self._listen()

    def hear(self, update: Update) -> None:
        """Called on the screen's thread. `session.snapshot` may be newer than the update's."""

    def is_repeat(self, control: Hashable) -> bool:
        """Whether the key or button of that name is being held down or was pressed twice. If so, the user is told."""
        if is_repeat := self._presses.is_repeat(control):
            self.app.clear_notifications()
            self.notify("That was taken as one press. To do it again, pause first.", timeout=2)
        return is_repeat

    def send(self, command: Command, control: Hashable = None, *, seen: str | None = None) -> None:
        """Send a command for the state that was on the screen, or else the `seen` one. Raises its refusal.

        Nothing is sent for a repeat of `control`.
        """
        self.act(partial(self.session.send, command, seen or self._presses.seen), control)

    def act(self, change: Callable[[], object], control: Hashable = None) -> None:
        """Make a change to the session for a key or a button, unless this press is a repeat of `control`."""
        if self.is_repeat(control):
            return
        before = self.session.snapshot.question
        try:
            change()
        finally:
            now = self.session.snapshot
            has_new_answers = bool(before and now.question and before.answers != now.question.answers)
            self._presses.note_done(now.revision, has_new_answers=has_new_answers and isinstance(control, int))

    def follow(self, source: Footage | str | None) -> None:
        """Have the session read this source. A phone that is not sending yet is asked for."""
        try:
            footage = self.app.devices.open(source, self.session.snapshot.mode) if isinstance(source, str) else source
        except CompanionError as error:
            self.session.follow(None, self.app.speed, str(error))
            return
        self.session.follow(footage, self.app.speed)
        if footage and self.app.devices.awaits_phone(footage):
            self.app.show_address("phone")

    def _hear(self, update: Update) -> None:
        self._presses.note_shown(self.session.snapshot.revision)
        self.hear(update)
        self.app.devices.offer_front()

    def _listen(self) -> None:
        self._stop_listening()
        self._presses = Presses(self.session.snapshot.revision, self.app.speed)
        self._stop_listening = self.session.subscribe(partial(self.call_later, self._hear))
        if not self.is_borrowed:
            self.app.devices.speak(self.app.sound)
            self.app.devices.follow(self.session)

    def _close_session(self) -> None:
        self._stop_listening()
        if not self.is_borrowed:
            self.app.devices.release(self.session)
            self.session.close()
            if game := self.session.unsaved_game:
                self.app.unsaved_games.append(game)
