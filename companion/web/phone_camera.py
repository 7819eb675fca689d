"""A phone as a source: its newest frame, which phone is the camera, and what to say when no frames come."""

import itertools
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from companion.frames import Frame
from companion.sources.picture_health import PictureHealth
from companion.sources.source import Kind, TimedFrame
from companion.web import diagnosis
from companion.web.orientation import OrientationKeeper

_SILENCE_SECONDS = 2.5
"""After so long without a frame the phone has gone, and another may take its place without being asked."""
_SCANNING_SECONDS = 30
"""Time enough to pick up a phone and scan the code. After it, the network is the likelier cause."""
_NEWS_SECONDS = 3
"""How long it is said that the phone was turned, or that another took over."""
_HEARTBEAT_SECONDS = 0.4
"""How often a source with no picture says why."""
_SLOW_GAP_SECONDS = 0.6
"""With frames this far apart, a card that is shown briefly can be missed."""
_IDLE_FRAMES_PER_SECOND = 1.0
"""Enough to know that the phone is there while no screen reads its frames."""
TAKEN_OVER = "Another phone or page is now the camera."


class PhoneCamera:
    """What is known of the phones that opened the camera page. It outlives the sources that read from it."""

    def __init__(
        self, clock: Callable[[], float] = time.monotonic, on_change: Callable[[], object] = lambda: None
    ) -> None:
        """`on_change` hears when a source is opened or closed."""
        self.clock, self.on_change = clock, on_change
        self.orientation = OrientationKeeper()
        self.photos_suffice = False
        """Whether the screen in front takes photos, so that nobody need start the camera."""
        self.changed = threading.Condition()  # It guards everything below.
        self.readers: dict[PhoneSource, float] = {}
        """Each open source, with the frames a second that it wants."""
        self._offered_at = math.inf
        self._photographed_at = -math.inf
        self._reached = False
        self.pages_opened = self._pages_open = 0
        self._device = ""
        self._newest: Frame | None = None
        self._health, self._is_readable = PictureHealth(), False
        self._arrivals: deque[float] = deque(maxlen=6)
        self._fault = ""
        self._news, self._news_at = "", -math.inf

    @property
    def sending(self) -> bool:
        with self.changed:
            return bool(self._arrivals) and not self._fault and self.clock() - self._arrivals[-1] < _SILENCE_SECONDS

    @property
    def is_connected(self) -> bool:
        return self._pages_open > 0 or self.sending

    @property
    def _is_filming_expected(self) -> bool:
        """Where photos would do, it is only if the last thing that came for this screen was a frame."""
        since = max([self._photographed_at, *(reader.began for reader in self.readers)])
        return not self.photos_suffice or any(arrival >= since for arrival in self._arrivals)

    @property
    def in_use(self) -> bool:
        """Whether the phone is the source of a screen. It may instead be only the remote control of a webcam's game."""
        return bool(self.readers)

    @property
    def frames_wanted(self) -> float:
        """A second."""
        with self.changed:
            return max(self.readers.values(), default=_IDLE_FRAMES_PER_SECOND)

    @property
    def newest(self) -> Frame | None:
        with self.changed:
            return self._newest if self.sending and self._is_readable else None

    @property
    def picture_fault(self) -> str:
        """What is wrong with the frames that keep coming, if they do not show the table."""
        with self.changed:
            return diagnosis.PICTURE_FAULTS[self._health.trouble] if self.sending and self._health.trouble else ""

    def note_offered(self) -> None:
        self._offered_at = self.clock()

    def forget(self) -> None:
        """No phone has the address any more."""
        with self.changed:
            self._reached, self.pages_opened, self._photographed_at = False, 0, -math.inf
            self._device = self._fault = ""
            self._arrivals.clear()

    def note_handshake(self) -> None:
        self._reached = True

    def note_page_opened(self) -> None:
        self.pages_opened += 1

    @contextmanager
    def page_open(self) -> Iterator[None]:
        self.note_page_opened()
        self._pages_open += 1
        try:
            yield
        finally:
            self._pages_open -= 1

    def note_photo(self) -> None:
        self.note_page_opened()
        self._photographed_at = self.clock()

    def is_free_for(self, device: str) -> bool:
        with self.changed:
            return device == self._device or not self.sending

    def receive(self, device: str, frame: Frame, *, taking_over: bool = False) -> bool:
        """Whether it was accepted. It replaces a frame that has not been read yet, so that no lag builds up."""
        with self.changed:
            if not (taking_over or self.is_free_for(device)):
                return False
            if not self.sending:
                self._arrivals.clear()
                self._health = PictureHealth()
            # A frozen frame is still read: it takes no card away, and may be only a very still table.
            self._is_readable = self._health.admits(frame, self.clock()) or self._health.trouble == "frozen"
            last, turns = self._newest, self.orientation.quarter_turns
            self._newest = self.orientation.steadied(frame)
            if self._device not in ("", device):
                self._say(TAKEN_OVER)
            elif last is not None and (last.shape != self._newest.shape or turns != self.orientation.quarter_turns):
                self._say("The phone was turned. Check that it still sees the whole table.")
            self._device, self._fault = device, ""
            self._arrivals.append(self.clock())
            self.changed.notify_all()
            return True

    def report_fault(self, device: str, fault: str) -> None:
        """`fault` is a key of `diagnosis.CAMERA_FAULTS`. Another phone's faults do not stop the one that is sending."""
        with self.changed:
            if self.is_free_for(device):
                self._fault = diagnosis.CAMERA_FAULTS[fault]
                self.changed.notify_all()

    @property
    def trouble(self) -> str:
        """What is wrong and what to do about it; empty when all is well."""
        with self.changed:
            if self.sending:
                news = self._news if self.clock() - self._news_at < _NEWS_SECONDS else ""
                return self.picture_fault or news or self._slowness()
            if self.pages_opened and not self._is_filming_expected:
                return ""
            if self._fault:
                return self._fault
            if self._arrivals:
                return (
                    "The phone has stopped sending pictures. Unlock it and check its Wi-Fi, and play goes on. "
                    "If the laptop has changed its Wi-Fi, scan its code again."
                )
            if self.pages_opened:
                return "The phone has the page. Press Start camera on it, and allow the camera." if self.in_use else ""
            if self._reached:
                return (
                    f"A phone has got through. At its warning on an iPhone, {diagnosis.IPHONE_WARNING} "
                    f"On Android, {diagnosis.ANDROID_WARNING}"
                )
            if self.clock() - self._offered_at > _SCANNING_SECONDS:
                return diagnosis.unreached("phone")
            return "Waiting for a phone to open the page…"

    def _say(self, news: str) -> None:
        self._news, self._news_at = news, self.clock()

    def _slowness(self) -> str:
        gaps = [later - earlier for earlier, later in itertools.pairwise(self._arrivals)]
        # The shortest gap, since the phone is asked for few frames between one screen and the next.
        if len(self._arrivals) == self._arrivals.maxlen and min(gaps) > max(_SLOW_GAP_SECONDS, 2 / self.frames_wanted):
            return "The Wi-Fi is slow, so pictures are being left out. Move nearer the router."
        return ""


class PhoneSource:
    """Its frames end only when it is closed: while the phone is away, it gives no picture and says why."""

    name = "The phone"
    kind: Kind = "camera"
    duration: float | None = None

    def __init__(self, camera: PhoneCamera) -> None:
        self._camera = camera
        self.began = camera.clock()
        self._closed = threading.Event()
        self._given: Frame | None = None
        with camera.changed:
            camera.readers[self] = _IDLE_FRAMES_PER_SECOND
        camera.on_change()

    def frames(self, per_second: float) -> Iterator[TimedFrame]:
        with self._camera.changed:
            if not self._closed.is_set():
                self._camera.readers[self] = per_second
        while not self._closed.is_set():
            if timed := self._next():
                yield timed
                next_slot = (math.floor(timed.time * per_second) + 1) / per_second
                self._closed.wait(next_slot - self._now())

    def close(self) -> None:
        self._closed.set()
        with self._camera.changed:
            self._camera.readers.pop(self, None)
            self._camera.changed.notify_all()
        self._camera.on_change()

    def _now(self) -> float:
        return self._camera.clock() - self.began

    def _next(self) -> TimedFrame | None:
        camera = self._camera
        with camera.changed:
            camera.changed.wait_for(lambda: self._closed.is_set() or self._unread() is not None, _HEARTBEAT_SECONDS)
            frame = self._unread()
            stays_black = camera.newest is None and camera.picture_fault
            if self._closed.is_set() or (frame is None and camera.sending and not stays_black):
                return None
            self._given = frame
            return TimedFrame(self._now(), frame, camera.trouble)

    def _unread(self) -> Frame | None:
        newest = self._camera.newest
        return None if newest is self._given else newest
