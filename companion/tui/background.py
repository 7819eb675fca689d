"""Between the screen's thread and the others."""

import threading
import time
from collections.abc import Callable
from typing import TypeVar

from textual.message_pump import MessagePump

from companion.errors import CompanionError
from companion.session.notices import fault_text
from companion.workers import Worker

_Value = TypeVar("_Value")
_BETWEEN_PICTURES_SECONDS = 0.15
"""Drawing no more often than this leaves the processor to the reader."""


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

    Worker("job", run)


def paced(owner: MessagePump, draw: Callable[[_Value], object]) -> Callable[[_Value], None]:
    """A listener that draws on the screen's thread and waits for that, so that pictures never pile up behind it."""

    def listen(value: _Value) -> None:
        drawn = threading.Event()
        is_sent = owner.call_later(draw, value) and owner.call_later(drawn.set)
        while is_sent and owner.is_running:
            time.sleep(_BETWEEN_PICTURES_SECONDS)
            if drawn.is_set():
                return

    return listen
