"""Between the screen's thread and the others. Those are daemons, so quitting never waits for one."""

import threading
import time
from collections.abc import Callable
from typing import TypeVar

from textual.message_pump import MessagePump

from companion.errors import CompanionError
from companion.session.notices import fault_text
from companion.session.pipeline import WORKER

_Value = TypeVar("_Value")
_BETWEEN_PICTURES_SECONDS = 0.15
"""Drawing no more often than this leaves the processor to the reader."""
_ABANDONED_SECONDS = 2
"""A screen that has not drawn a picture by then has probably been closed."""


def in_background(
    owner: MessagePump, work: Callable[[], _Value], done: Callable[[_Value], object], failed: Callable[[str], object]
) -> None:
    """`done` or `failed` is called on the screen's thread, unless the owner has gone by then."""

    def run() -> None:
        try:
            owner.call_later(done, work())
        except CompanionError as error:
            owner.call_later(failed, str(error))
        except Exception as error:  # noqa: BLE001 - or the screen would wait for ever, under a traceback
            owner.call_later(failed, fault_text(repr(error)))

    threading.Thread(target=run, name=WORKER, daemon=True).start()


def paced(owner: MessagePump, draw: Callable[[_Value], object]) -> Callable[[_Value], None]:
    """A listener that draws on the screen's thread and waits for that, so that pictures never pile up behind it."""

    def listen(value: _Value) -> None:
        drawn = threading.Event()
        if owner.call_later(draw, value) and owner.call_later(drawn.set):
            time.sleep(_BETWEEN_PICTURES_SECONDS)
            drawn.wait(_ABANDONED_SECONDS)

    return listen


def still_busy(grace: float) -> bool:
    deadline = time.monotonic() + grace
    workers = [thread for thread in threading.enumerate() if thread.name == WORKER]
    for thread in workers:
        thread.join(max(0, deadline - time.monotonic()))
    return any(thread.is_alive() for thread in workers)
