"""Passing messages to any number of listeners, so that a slow or failing one holds up nothing."""

import threading
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from companion.workers import Worker

Message = TypeVar("Message")


class _Mailbox(Generic[Message]):
    """One listener's queue, and the thread that empties it."""

    def __init__(
        self, listener: Callable[[Message], object], keep: int | None, on_fault: Callable[[Exception], None]
    ) -> None:
        self._listener, self._on_fault = listener, on_fault
        self._waiting: deque[Message] = deque(maxlen=keep)
        self._changed = threading.Condition()
        self._open = True
        self.thread = Worker("listener", self._deliver, partial(self.close, discard=True))

    def put(self, message: Message) -> None:
        with self._changed:
            self._waiting.append(message)
            self._changed.notify()

    def close(self, *, discard: bool) -> None:
        with self._changed:
            self._open = False
            if discard:
                self._waiting.clear()
            self._changed.notify()

    def _deliver(self) -> None:
        has_failed = False
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or not self._open)
                if not self._waiting:
                    return
                message = self._waiting.popleft()
            try:
                self._listener(message)
            except Exception as error:  # noqa: BLE001 - whatever a listener does, the game goes on
                # Only once, since the report is itself a message that this listener may fail on.
                if not has_failed:
                    self._on_fault(error)
                has_failed = True


class Listeners(Generic[Message]):
    """Each listener gets every message in order or, with `newest_only`, skips those that it was too slow for."""

    def __init__(self, on_fault: Callable[[Exception], None], *, newest_only: bool = False) -> None:
        self._on_fault = on_fault
        self._newest_only = newest_only
        self._mailboxes: dict[_Mailbox[Message], bool] = {}
        """Each with whether its listener is essential."""

    def add(
        self, listener: Callable[[Message], object], first: Message | None = None, *, essential: bool = False
    ) -> Callable[[], None]:
        """Returns the function that removes the listener again."""
        mailbox = _Mailbox(listener, 1 if self._newest_only else None, self._on_fault)
        if first is not None:
            mailbox.put(first)
        self._mailboxes[mailbox] = essential

        def remove() -> None:
            self._mailboxes.pop(mailbox, None)
            mailbox.close(discard=True)

        return remove

    def publish(self, message: Message) -> None:
        for mailbox in self._mailboxes.copy():
            mailbox.put(message)

    def close(self, grace: float) -> None:
        """Wait until essential listeners have heard everything, and give the others `grace` seconds between them."""
        mailboxes, self._mailboxes = self._mailboxes, {}
        deadline = time.monotonic() + grace
        for mailbox in mailboxes:
            mailbox.close(discard=False)
        for mailbox, essential in mailboxes.items():
            if mailbox.thread is not threading.current_thread():
                mailbox.thread.join(None if essential else max(0, deadline - time.monotonic()))
