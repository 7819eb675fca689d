"""Serves one port on a thread of its own, within the limits on connections. It never writes to the terminal."""

import asyncio
import socket
import ssl
import threading
import time
from collections import Counter
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.server import ServerState

from companion.web import limits

_CLOSING_SECONDS = 1
"""How long the answers that are under way may take once the server is told to stop."""
_ACCEPT_RETRY_SECONDS = 0.1
_HESITATION_SECONDS = 2
"""A browser has sent its first request by then."""


class _Connection:
    """One socket, from the moment at which it is accepted. Its task is cancelled when its time is up."""

    task: asyncio.Task[None]

    def __init__(self, device: str) -> None:
        self.device, self.accepted_at, self.has_asked = device, time.monotonic(), False
        self._deadline = asyncio.get_running_loop().call_later(limits.SECONDS_TO_SEND_A_REQUEST, self.end)

    @property
    def is_open(self) -> bool:
        return not (self.task.done() or self.task.cancelling())

    def allow(self, seconds: float) -> None:
        self._deadline.cancel()
        self._deadline = asyncio.get_running_loop().call_later(seconds, self.end)

    def end(self) -> None:
        self.task.cancel()


class _Http(H11Protocol):
    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self.app_state["connection"].end()


class HttpServer:
    """uvicorn speaks HTTP, but does not accept the connections, since it would hear of one only after its handshake."""

    def __init__(self, app: ASGIApp, listening: socket.socket, tls: ssl.SSLContext | None = None) -> None:
        self._app, self._listening, self._tls = app, listening, tls
        self._config = uvicorn.Config(
            self._answer,
            interface="asgi3",
            ws="none",
            log_config=None,
            log_level="critical",
            access_log=False,
            proxy_headers=False,  # Otherwise a client could name its own address.
        )
        self._config.load()
        self._state = ServerState()
        self._connections: list[_Connection] = []
        """The oldest first."""
        self._loop, self._stopping = asyncio.new_event_loop(), asyncio.Event()
        # asyncio would log each connection that a phone drops, over the app's screen.
        self._loop.set_exception_handler(lambda *_: None)
        host, self.port = listening.getsockname()[:2]
        self._thread = threading.Thread(target=self._run, name=f"web {host}:{self.port}", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Returns once the port is closed, and this thread and its workers have ended."""
        self._loop.call_soon_threadsafe(self._stopping.set)
        self._thread.join()

    def _run(self) -> None:
        with self._listening, asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        """When it returns, the runner cancels the task of each connection that is still open."""
        accepting = asyncio.create_task(self._accept())
        await self._stopping.wait()
        accepting.cancel()
        if self._state.tasks:
            await asyncio.wait(self._state.tasks, timeout=_CLOSING_SECONDS)

    async def _accept(self) -> None:
        self._listening.setblocking(False)
        while True:
            try:
                accepted, (device, *_) = await self._loop.sock_accept(self._listening)
            except OSError:  # The device has gone already, or there are no files left to open.
                await asyncio.sleep(_ACCEPT_RETRY_SECONDS)
                continue
            if self._make_room_for(device):
                connection = _Connection(device)
                connection.task = asyncio.create_task(self._hold(connection, accepted))
                self._connections.append(connection)
            else:
                accepted.close()
            await asyncio.sleep(0)  # In a flood, accepting never waits, and nothing else would get a turn.

    def _make_room_for(self, device: str) -> bool:
        """When all places are taken, one is freed by a device that has more, or by this one's own silent connection."""
        self._connections = [connection for connection in self._connections if connection.is_open]
        if len(self._connections) < limits.CONNECTIONS:
            return True
        held = Counter(connection.device for connection in self._connections)
        overdue = time.monotonic() - _HESITATION_SECONDS
        spare = [
            connection
            for connection in self._connections
            if held[connection.device] > held[device] + 1
            or (connection.device == device and not connection.has_asked and connection.accepted_at < overdue)
        ]
        if spare:
            min(spare, key=lambda other: (-held[other.device], other.has_asked)).end()
        return bool(spare)

    async def _hold(self, connection: _Connection, accepted: socket.socket) -> None:
        with suppress(OSError):  # A browser that stops at its certificate warning breaks off the handshake.
            transport, _ = await self._loop.connect_accepted_socket(
                lambda: _Http(self._config, self._state, {"connection": connection}), accepted, ssl=self._tls
            )
            try:
                await self._loop.create_future()
            finally:
                transport.abort()

    async def _answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        """A request moves its connection's deadline on, and so does each part of the answer."""
        connection: _Connection = scope["state"]["connection"]

        async def send_in_time(message: Message) -> None:
            connection.allow(limits.SECONDS_TO_SEND_A_REQUEST)
            await send(message)

        connection.has_asked = True
        connection.allow(limits.PHOTO.seconds + limits.SECONDS_TO_SEND_A_REQUEST)
        await self._app(scope, receive, send_in_time)
