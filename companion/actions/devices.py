"""The camera, the phone, the scoreboard, the speaker and the wake lock, which outlast any one game."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import TYPE_CHECKING

from companion.awake import WakeLock
from companion.errors import CompanionError
from companion.session.base import Footage, Session, Update
from companion.session.dialogs import Dialog
from companion.session.trace_file import TraceFile, is_trace
from companion.web import pairings

if TYPE_CHECKING:
    from companion.voice.caller import Caller
    from companion.web.remote import Host
    from companion.web.server import WebServer


class Devices:
    """Nothing is imported, and nothing listens on the network, until it is asked for or has been paired."""

    def __init__(self) -> None:
        self._session: Session | None = None
        self._web: WebServer | None = None
        self._host: tuple[Host, Callable[[], tuple[Dialog, Hashable]]] | None = None
        self._phone: Footage | None = None
        self._is_hands_free = False
        self._camera_names: set[str] = set()
        self._wake_lock = WakeLock(may_interrupt=lambda: not self._is_pairing())
        self._stop_listening: Callable[[], None] = lambda: None
        self.caller: Caller | None = None
        """None until there has been sound."""

    @property
    def web(self) -> "WebServer":
        if self._web is None:
            from companion.web.server import WebServer

            self._web = WebServer()
            self.offer_front()
            self._web.follow(self._session)
        return self._web

    def host_phones(self, host: "Host", front: Callable[[], tuple[Dialog, Hashable]]) -> None:
        """From now on phones are offered the app's choices, which `front` gives, and not only the session's."""
        self._host = host, front
        self.offer_front()

    def offer_front(self) -> None:
        """Call this on the app's thread whenever its choices may have changed."""
        if self._web and self._host:
            host, front = self._host
            self._web.offer(*front(), host)

    def serve_paired(self) -> None:
        """Serve the pages that a phone or a TV has a bookmark of."""
        if pairings.paired():
            self.web.serve_paired()

    def moved_pages(self) -> list[pairings.Page]:
        return self._web.moved_pages() if self._web else []

    def speak(self, on: bool) -> None:
        if on and self.caller is None:
            from companion.voice.caller import Caller

            self.caller = Caller()
            self.caller.follow(self._session)
        if self.caller:
            self.caller.muted = not on

    def open(self, source: str, mode: str = "") -> Footage:
        """Whatever `--source` may name, for a game in that mode."""
        if is_trace(source):
            return TraceFile.named(source)
        from companion.sources.opening import PHONE, open_source, plain_source

        footage: Footage
        if plain_source(source) == PHONE:
            footage = self._phone = self.web.camera()
        else:
            footage = open_source(source)
            if mode == "snap" and footage.kind != "photos":
                footage.close()
                raise CompanionError(
                    f"The snap mode reads photos, and {footage.name} gives none.",
                    "Use the phone or a folder of photos, or else the table mode.",
                )
        if footage.kind == "camera":
            self._camera_names.add(footage.name)
        return footage

    def is_phone(self, footage: Footage | None) -> bool:
        return footage is not None and footage is self._phone

    def awaits_phone(self, footage: Footage) -> bool:
        return self.is_phone(footage) and not self.web.phone.is_connected

    def follow(self, session: Session | None) -> None:
        """Show this session on the pages, speak for it, and keep the computer awake for it."""
        self._listen_to(session)
        for device in (self._web, self.caller):
            if device:
                device.follow(session)

    def release(self, session: Session) -> None:
        """Stop following this session, unless another has taken its place already."""
        if self._session is session:
            self.follow(None)

    def keep_awake(self) -> None:
        """During a game that needs no key, and between games for as long as a phone steers the app."""
        self._wake_lock.hold(self._is_hands_free or bool(self._host and self._web and self._web.is_steered))

    def close(self) -> None:
        self._host = None
        self._listen_to(None)
        for device in (self._web, self.caller):
            if device:
                device.close()

    def _is_pairing(self) -> bool:
        """A notice would cover the address that the phone needs."""
        return self._web is not None and self._web.phone.in_use and not self._web.phone.is_connected

    def _listen_to(self, session: Session | None) -> None:
        self._stop_listening()
        self._session = session
        self._is_hands_free = False
        self.keep_awake()
        if session:
            self._stop_listening = session.subscribe(partial(self._hear, session))

    def _hear(self, session: Session, update: Update) -> None:
        """A game needs no key while a camera follows it, or while a phone may be its remote control."""
        snapshot = update.snapshot
        is_hands_free = snapshot.source in self._camera_names or (snapshot.mode == "keys" and self._web is not None)
        if session is self._session:  # An update of the last session may still have been on its way.
            self._is_hands_free = is_hands_free and snapshot.status != "finished"
            self.keep_awake()
