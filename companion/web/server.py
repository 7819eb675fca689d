"""The one object through which the app and the commands use the pages."""

import time
from collections.abc import Hashable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Self

from starlette.applications import Starlette

from companion.errors import CompanionError
from companion.session.base import Session
from companion.session.dialogs import Dialog
from companion.sources.source import Source
from companion.web import certificate, diagnosis, network, pairings
from companion.web.access import SecretGate
from companion.web.http_server import HttpServer
from companion.web.pairings import Address, Page
from companion.web.phone_camera import PhoneSource
from companion.web.phone_link import PhoneLink
from companion.web.phone_routes import phone_app
from companion.web.remote import Host
from companion.web.scoreboard_routes import scoreboard_app

_NETWORK_POLL_SECONDS = 1
_STEERING_SECONDS = 30 * 60
_TYPING_SECONDS = 90
"""Time enough to type the address with a TV remote. After it, the network is the likelier cause."""


@dataclass(frozen=True)
class _Site:
    """One page, served on one network."""

    address: Address
    gate: SecretGate
    server: HttpServer
    since: float = field(default_factory=time.monotonic)


class WebServer:
    """It listens to nothing until it is told to, and outlives the sessions that it follows.

    The phone's address is HTTPS, without which a browser offers no camera. The scoreboard's is plain HTTP, since a TV
    cannot easily pass a certificate warning. Asking for either raises CompanionError if there is no network or port.
    """

    def __init__(self) -> None:
        self._phones = PhoneLink()
        self.phone = self._phones.camera
        self.port_notices: list[str] = []
        """Why an address is not the usual one."""
        self._link = self._phones.game
        self._apps: dict[Page, tuple[Starlette, str]] = {}
        """Of the pages that are being served, each with its secret."""
        self._sites: dict[tuple[Page, str], _Site] = {}
        """By page and host. One on an earlier network stays, for the devices that are still there."""
        self._told = pairings.paired()
        """The address of each page, as the family last knew it."""
        self._kept_pages: set[Page] = set()
        """Those whose secrets the disk has taken."""
        self._next_look = 0.0

    def scoreboard_url(self) -> str:
        return self.url("scoreboard")

    def phone_url(self) -> str:
        return self.url("phone")

    def url(self, page: Page) -> str:
        """On the network that this computer is on now, which may not be the one on which the game began."""
        site = self._site(page)
        self._told[page] = host, port = site.address
        scheme = "https" if page == "phone" else "http"
        return f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}/{site.gate.secret}"

    def serve_paired(self) -> None:
        """The scoreboard is not encrypted, so on another network than its bookmark's it waits to be asked for."""
        for page, bookmarked in pairings.paired().items():
            with suppress(CompanionError):  # There may be no network yet.
                if page == "phone" or bookmarked.host == network.listening_address():
                    self._site(page)

    def moved_pages(self) -> list[Page]:
        """Those whose addresses have changed since they were last given. One that is served follows the laptop."""
        if time.monotonic() < self._next_look:
            return []
        self._next_look = time.monotonic() + _NETWORK_POLL_SECONDS
        self._drop_forgotten()
        before = self._told.copy()
        for page, told in before.items():
            with suppress(CompanionError):  # The laptop may be between two networks.
                self._told[page] = (
                    self._site(page).address
                    if self.is_serving(page)
                    else told._replace(host=network.listening_address())
                )
        return [page for page, told in before.items() if self._told[page] != told]

    def is_serving(self, page: Page) -> bool:
        return page in self._apps

    def has_moved(self, page: Page) -> bool:
        """Whether the bookmarks of that page hold another address than its present one."""
        return pairings.paired().get(page) not in (None, self._told.get(page))

    def forget(self, page: Page) -> None:
        """Every device loses that page at once, and it is not served again until it is asked for."""
        pairings.forget(page)
        self._stop_serving(page)

    def camera(self) -> Source:
        """A new source of the phone's frames. Closing it leaves the phone paired for the next one."""
        self.phone_url()
        self.scoreboard_url()
        return PhoneSource(self.phone)

    def offer(self, dialog: Dialog, place: Hashable = None, host: Host | None = None) -> None:
        """Show this on every phone, in place of the session's own choices. `place` is the screen that it is of."""
        self._phones.offer(dialog, place, host or Host())

    def follow(self, session: Session | None) -> None:
        self._link.follow(session)

    @property
    def is_steered(self) -> bool:
        """Whether a phone has the page open, and has pressed something lately."""
        return self.phone.is_connected and time.monotonic() - self._phones.remote.last_used < _STEERING_SECONDS

    @property
    def is_watched(self) -> bool:
        return self._link.broadcast.has_listeners or self.phone.is_connected

    @property
    def scoreboard_opened(self) -> bool:
        return any(site.gate.admitted for site in self._sites_of("scoreboard")[-1:])

    @property
    def scoreboard_trouble(self) -> str:
        waited = any(time.monotonic() - site.since > _TYPING_SECONDS for site in self._sites_of("scoreboard")[-1:])
        return diagnosis.unreached("TV or tablet") if waited and not self.scoreboard_opened else ""

    def close(self) -> None:
        """Open pages are sent the last state, and keep showing it."""
        self._phones.broadcast.close()  # First, so that a phone goes on showing who won.
        self._link.follow(None)
        self._link.broadcast.close()
        for page in pairings.PAGES:
            self._stop_serving(page)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _sites_of(self, page: Page) -> list[_Site]:
        return [site for (served, _), site in self._sites.items() if served == page]

    def _stop_serving(self, page: Page) -> None:
        self._apps.pop(page, None)
        self._told.pop(page, None)
        for site in self._sites_of(page):
            self._sites.pop((page, site.address.host)).server.close()
        if page == "phone":
            self.phone.forget()

    def _drop_forgotten(self) -> None:
        """Another copy of the app may have forgotten the devices, or somebody may have deleted the secret."""
        for page in self._kept_pages & {*self._apps}:
            if pairings.kept_secret(page) != self._apps[page][1]:
                self._stop_serving(page)

    def _site(self, page: Page) -> _Site:
        host = network.listening_address()
        if page not in self._apps:
            secret = pairings.secret(page)
            app = phone_app(self._phones, secret) if page == "phone" else scoreboard_app(self._link, secret)
            self._apps[page] = app, secret
            self._kept_pages |= {page} if pairings.kept_secret(page) else set()
        if (page, host) not in self._sites:
            self._sites[page, host] = self._serve(page, host)
        return self._sites[page, host]

    def _serve(self, page: Page, host: str) -> _Site:
        """The port that the bookmarks hold is tried first."""
        bookmarked = pairings.paired().get(page)
        usual = network.PHONE_PORTS if page == "phone" else network.SCOREBOARD_PORTS
        ports = sorted(usual, key=lambda port: Address(host, port) != bookmarked)
        with ExitStack() as on_failure:
            listening, tls = on_failure.enter_context(network.listen(host, ports)), None
            address = Address(host, listening.getsockname()[1])
            if page == "phone":
                tls = certificate.tls_for(host, self.phone.note_handshake)
                self.phone.note_offered()
            note_opened = partial(pairings.note_opened, page, address)
            gate = SecretGate(*self._apps[page], host, note_opened, guessable=page == "scoreboard")
            site = _Site(address, gate, HttpServer(gate, listening, tls))
            on_failure.pop_all()
        if ports[0] not in (0, address.port):
            self.port_notices.append(diagnosis.busy_port(ports[0], address.port))
        return site
