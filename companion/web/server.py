"""The one object through which the app and the commands use the pages."""

import math
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Literal, Self

from companion.frames import Frame
from companion.session.base import Session
from companion.sources.source import Source
from companion.web import credentials, diagnosis, network
from companion.web.access import SecretGate
from companion.web.http_server import HttpServer
from companion.web.phone_camera import PhoneCamera, PhoneSource
from companion.web.phone_routes import phone_app
from companion.web.scoreboard_routes import scoreboard_app
from companion.web.session_link import SessionLink

_Scheme = Literal["http", "https"]

_TYPING_SECONDS = 90
"""Time enough to type the address with a TV remote. After it, the network is the likelier cause."""


class WebServer:
    """It listens to nothing until an address is asked for, and outlives the sessions that it follows.

    The phone's address is HTTPS, without which a browser offers no camera. The scoreboard's is plain HTTP, since a TV
    cannot easily pass a certificate warning. Asking for either raises CompanionError if there is no network or port.
    """

    def __init__(self) -> None:
        self.phone = PhoneCamera()
        self.port_notices: list[str] = []
        """Why an address is not the usual one."""
        self._link = SessionLink()
        self._gates: dict[_Scheme, SecretGate] = {}
        """Of the pages that have been asked for."""
        self._servers: dict[tuple[_Scheme, str], HttpServer] = {}
        """By scheme and address. One on an earlier network stays, for the devices that are still there."""
        self._shared_at = math.inf

    def scoreboard_url(self) -> str:
        if "http" not in self._gates:
            secret = credentials.scoreboard_secret()
            self._gates["http"] = SecretGate(scoreboard_app(self._link, secret), secret, guessable=True)
        return self._url("http")

    def phone_url(self) -> str:
        if "https" not in self._gates:
            secret = credentials.new_phone_secret()
            self._gates["https"] = SecretGate(phone_app(self._link, self.phone, secret), secret, guessable=False)
        return self._url("https")

    def camera(self) -> Source:
        """A new source of the phone's frames. Closing it leaves the phone paired for the next one."""
        self.phone_url()
        self.scoreboard_url()
        return PhoneSource(self.phone)

    def take_photos(self, listener: Callable[[Frame], object] | None) -> None:
        """Offer "Take a photo" on the phone, or with None stop offering it.

        The listener gets each photo on the server's thread. If it raises CompanionError, the phone shows that.
        """
        self.phone.on_photo = listener

    def follow(self, session: Session | None) -> None:
        self._link.follow(session)

    @property
    def scoreboard_opened(self) -> bool:
        return "http" in self._gates and bool(self._gates["http"].admitted)

    @property
    def scoreboard_trouble(self) -> str:
        waited = time.monotonic() - self._shared_at > _TYPING_SECONDS
        return diagnosis.unreached("TV or tablet") if waited and not self.scoreboard_opened else ""

    def close(self) -> None:
        """Open pages are sent the last state, and keep showing it."""
        self._link.follow(None)
        self._link.broadcast.close()
        while self._servers:
            self._servers.popitem()[1].close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _url(self, scheme: _Scheme) -> str:
        """On the network that this computer is on now, which may not be the one on which the game began."""
        address, gate = network.listening_address(), self._gates[scheme]
        if (scheme, address) not in self._servers:
            gate.hosts.add(address.lower())
            self._servers[scheme, address] = self._serve(scheme, address)
        host = f"[{address}]" if ":" in address else address
        return f"{scheme}://{host}:{self._servers[scheme, address].port}/{gate.secret}"

    def _serve(self, scheme: _Scheme, address: str) -> HttpServer:
        ports = network.PHONE_PORTS if scheme == "https" else network.SCOREBOARD_PORTS
        with ExitStack() as on_failure:
            listening, tls = on_failure.enter_context(network.listen(address, ports)), None
            if scheme == "https":
                tls = credentials.tls_for(address, self.phone.note_handshake)
                self.phone.note_offered()
            else:
                self._shared_at = time.monotonic()
            server = HttpServer(self._gates[scheme], listening, tls)
            on_failure.pop_all()
        if ports[0] not in (0, server.port):
            self.port_notices.append(diagnosis.busy_port(ports[0], server.port))
        return server
