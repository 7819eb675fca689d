"""The newest state of the game, streamed to every open page as server-sent events."""

import asyncio
import json
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

from companion.core.fields import Json

_HEARTBEAT_SECONDS = 2
"""A page that hears nothing for three of these says that play has stopped, and connects afresh."""


class Broadcast:
    """Each event is the whole state, so a page that is slow, or was reloaded, needs only the last one."""

    def __init__(self, first: Json) -> None:
        self._lock = threading.Lock()
        self._wakers: set[Callable[[], object]] = set()
        self._open = True
        self.publish(first)

    @property
    def has_listeners(self) -> bool:
        return bool(self._wakers)

    def publish(self, state: Json) -> None:
        """From any thread. Once it is closed, its last state stands."""
        if self._open:
            self._event = f"data: {json.dumps(state)}\n\n"
            self._wake_all()

    def close(self) -> None:
        self._open = False
        self._wake_all()

    async def events(self) -> AsyncIterator[str]:
        loop, changed, sent = asyncio.get_running_loop(), asyncio.Event(), ""

        def wake() -> None:
            loop.call_soon_threadsafe(changed.set)

        with self._lock:
            self._wakers.add(wake)
        try:
            while self._open or sent != self._event:
                changed.clear()
                if sent != self._event:
                    sent = self._event
                    yield sent
                    continue
                try:
                    await asyncio.wait_for(changed.wait(), _HEARTBEAT_SECONDS)
                except TimeoutError:
                    yield "event: heartbeat\ndata: 1\n\n"
        finally:
            with self._lock:
                self._wakers.discard(wake)

    def _wake_all(self) -> None:
        with self._lock:
            for wake in self._wakers:
                with suppress(RuntimeError):  # Its server has stopped.
                    wake()
