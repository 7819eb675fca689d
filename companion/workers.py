"""The threads that may be inside a native library. They are told to stop, and joined, before the program ends.

Python ends any thread that outlives it, and one that is then inside OpenCV takes the process down with a crash.
"""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

_GRACE_SECONDS = 2.0
_stopping = threading.Event()


class _Stopped(BaseException):
    """Not an Exception, so that no handler of a job's faults takes it for one."""


class Worker(threading.Thread):
    """It starts at once. `stop` tells it to end; work that has no such function calls `stop_if_told` between steps."""

    def __init__(self, name: str, work: Callable[[], object], stop: Callable[[], object] = lambda: None) -> None:
        super().__init__(name=name, daemon=True)
        self._work, self.stop = work, stop
        self.start()

    def run(self) -> None:
        with suppress(_Stopped):
            self._work()
        self._work = self.stop = lambda: None  # What they refer to, such as a barcode, must go before its library does.


def stop_if_told() -> None:
    if _stopping.is_set():
        raise _Stopped


def stop_all(seconds: float) -> bool:
    """Returns whether every worker has ended within that time."""
    deadline = time.monotonic() + seconds
    _stopping.set()
    try:
        while workers := [thread for thread in threading.enumerate() if isinstance(thread, Worker)]:
            if time.monotonic() > deadline:
                return False
            for worker in workers:
                worker.stop()
            workers[0].join(deadline - time.monotonic())
        return True
    finally:
        _stopping.clear()


@contextmanager
def stopped_at_exit() -> Iterator[None]:
    """For the whole program. A call into a camera's driver cannot be interrupted, so the exit does not wait for one."""
    code: object = 1
    try:
        yield
        code = 0
    except SystemExit as end:
        code = end.code or 0
        raise
    finally:
        is_stopped = False
        with suppress(KeyboardInterrupt):
            is_stopped = stop_all(_GRACE_SECONDS)
        if not is_stopped and isinstance(code, int) and not isinstance(sys.exception(), Exception):
            with suppress(OSError):
                sys.stdout.flush()
            os._exit(code)
