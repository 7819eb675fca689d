"""Keeps the computer and its display awake while a game goes on without a key being pressed."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from companion import files
from companion.errors import CompanionError

_CAUSE = "This computer could not be kept awake, so it may sleep during a game."
_REMEDY = "Turn off sleep and screen blanking in its power settings."
_POLL_SECONDS = 0.2


@contextmanager
def kept_awake() -> Iterator[None]:
    """May wait some seconds for the system, and raises CompanionError if it does not agree."""
    from wakepy import keep

    with keep.presenting(on_fail="pass") as mode:
        if not mode.active:
            raise CompanionError(_CAUSE, _REMEDY)
        yield


class WakeLock:
    """Asks on a thread of its own, so that no call waits. The system drops the request if the program dies."""

    def __init__(self, may_interrupt: Callable[[], bool]) -> None:
        """A failure is explained once, as soon as `may_interrupt` allows."""
        self._may_interrupt = may_interrupt
        self._lock = threading.Lock()
        self._release: threading.Event | None = None
        self._has_explained = False

    def hold(self, wanted: bool) -> None:
        with self._lock:
            if wanted and not self._release:
                self._release = threading.Event()
                threading.Thread(target=self._hold_until, args=(self._release,), name="awake", daemon=True).start()
            elif self._release and not wanted:
                self._release.set()
                self._release = None

    def _hold_until(self, release: threading.Event) -> None:
        try:
            with kept_awake():
                release.wait()
        except Exception:  # noqa: BLE001 - whatever the desktop does, the game goes on
            while not (self._may_interrupt() or release.wait(_POLL_SECONDS)):
                pass
            if not (self._has_explained or release.is_set()):
                self._has_explained = True
                files.notices.warning("%s %s", _CAUSE, _REMEDY)
