"""Who may ask for what, and how often: the host, the secret in every path, the page's origin, and upload sizes."""

import asyncio
import hmac
import socket
import time
from collections.abc import Callable
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from companion.web import diagnosis, limits

_FREE_GUESSES = 5
"""So many attempts are not slowed, since a TV remote makes slips."""
_LONGEST_WAIT_SECONDS = 1.0
"""An attempt that would have to wait longer than this for its turn is refused unexamined."""
_BURST_SECONDS = 2
"""Uploads may come this many seconds' worth at once, as they do after a gap in the Wi-Fi."""
_SAFETY_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_LOCAL_SUFFIXES = (".home.arpa", ".internal", ".lan", ".local", ".localhost", ".test")
"""The public DNS serves no name under these, so no site on the internet can point one at this computer."""
_WRONG_ADDRESS = f"That is not the whole address, or it is an old one. {diagnosis.SHOW_THE_ADDRESS}"
# Without the secret no style sheet is served, so this page carries its own.
_REFUSAL_PAGE = """<!DOCTYPE html><html lang="en"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Horse Show companion</title><body style="margin: 20vh 8vw; background: #14173a; color: #fff1cf;
font: bold calc(16px + 2.5vw) sans-serif; text-align: center">{}"""
_REFUSAL_POLICY = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"}


class RateLimit:
    """A token bucket: it allows a burst at once, and after that so many a second."""

    def __init__(self, per_second: float, burst: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._interval, self._burst, self._clock = 1 / per_second, burst, clock
        self._full_at = clock()

    def reserve(self, longest_wait: float = 0) -> float | None:
        """Take a turn and give the seconds until it comes, or None if that would be too long."""
        now = self._clock()
        backlog = max(0, self._full_at - now)
        wait = max(0, backlog - (self._burst - 1) * self._interval)
        if wait > longest_wait:
            return None
        self._full_at = now + backlog + self._interval
        return wait


class SecretGate:
    """Lets a request reach the app only if its path begins with the secret and no other site's page made it."""

    def __init__(
        self, app: ASGIApp, secret: str, host: str, on_first_device: Callable[[], object], *, guessable: bool
    ) -> None:
        """A secret that is short enough to type is `guessable`: a new device waits its turn even if it is right."""
        self._app, self.secret, self._guessable = app, secret, guessable
        self._on_first_device = on_first_device
        self._guesses = RateLimit(limits.GUESSES_PER_SECOND, _FREE_GUESSES)
        self._hosts = {socket.gethostname().lower(), host.lower()}
        self.admitted: set[str] = set()
        """The address of each device that has given the secret."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _SAFETY_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        offered, _, rest = scope["path"].removeprefix("/").partition("/")
        refusal = await self._refusal(offered, scope)
        await (refusal or self._app)({**scope, "path": f"/{rest}"}, receive, send_safely)

    async def _refusal(self, offered: str, scope: Scope) -> Response | None:
        if not self._is_our_host(scope):
            return _refused(scope, 403, "That is not this computer's name. Use the address that the laptop shows.")
        device = (scope["client"] or ("",))[0]
        # A TV's keyboard may capitalise what is typed.
        right = hmac.compare_digest((offered.lower() if self._guessable else offered).encode(), self.secret.encode())
        if not right or (self._guessable and device not in self.admitted):
            wait = self._guesses.reserve(_LONGEST_WAIT_SECONDS)
            if wait is None:
                return _refused(scope, 429, "Too many wrong addresses were tried. Try again in a moment.")
            await asyncio.sleep(wait)
        if not right:
            return _refused(scope, 404, _WRONG_ADDRESS)
        if not self.admitted:
            self._on_first_device()
        self.admitted.add(device)
        if scope["method"] not in ("GET", "HEAD") and _from_another_site(scope):
            return _refused(scope, 403, "Only the companion's own pages may send this.")
        return None

    def _is_our_host(self, scope: Scope) -> bool:
        """A site that points its own name at this computer (DNS rebinding) passes every check of the origin."""
        try:
            named = urlsplit("//" + Headers(scope=scope).get("host", ""))
            name, port = (named.hostname or "").removesuffix("."), named.port
        except ValueError:
            return False
        own_address, own_port = scope["server"]
        is_local = name.replace("-", "").isalnum() or name.endswith(_LOCAL_SUFFIXES)
        return port == own_port and (is_local or name == own_address or name in self._hosts)


def _refused(scope: Scope, status: int, reason: str) -> Response:
    if "text/html" in Headers(scope=scope).get("accept", ""):
        return HTMLResponse(_REFUSAL_PAGE.format(reason), status, _REFUSAL_POLICY)
    return PlainTextResponse(reason, status)


def _from_another_site(scope: Scope) -> bool:
    headers = Headers(scope=scope)
    own = f"{scope['scheme']}://{headers.get('host')}"
    return headers.get("origin", own) != own or headers.get("sec-fetch-site", "same-origin") != "same-origin"


class UploadReader:
    """Reads one kind of upload into memory, or refuses it as soon as it passes a limit."""

    def __init__(self, what: str, content_type: str, limit: limits.UploadLimit) -> None:
        """`content_type` is how the upload's type must begin. If it is empty, any will do."""
        self._what, self._content_type, self._limit = what, content_type, limit
        self._rate = RateLimit(limit.per_second, max(limits.UPLOADS_AT_ONCE, limit.per_second * _BURST_SECONDS))
        self._arriving = 0

    def check_headers(self, request: Request) -> None:
        self._check_size(int(request.headers.get("content-length", 0)))
        if not request.headers.get("content-type", "").startswith(self._content_type):
            raise HTTPException(415, f"A {self._what} must be sent as {self._content_type}.")

    async def read(self, request: Request) -> bytes:
        self.check_headers(request)
        if self._arriving >= limits.UPLOADS_AT_ONCE or self._rate.reserve() is None:
            raise HTTPException(429, f"The limit is {self._limit.per_second:g} a second. Try again in a moment.")
        body = bytearray()
        self._arriving += 1
        try:
            async with asyncio.timeout(self._limit.seconds):
                async for chunk in request.stream():
                    body += chunk
                    self._check_size(len(body))
        except (TimeoutError, ClientDisconnect):
            raise HTTPException(408, f"The {self._what} did not arrive in time. Move nearer the router.") from None
        finally:
            self._arriving -= 1
        return bytes(body)

    def _check_size(self, size: int) -> None:
        if size > self._limit.size:
            raise HTTPException(413, f"The {self._what} is over the limit of {self._limit.size:,} bytes.")
