"""A camera or stream as a source: it gives only the newest frame, explains each fault, and reconnects."""

import itertools
import statistics
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Protocol

import cv2

from companion import native
from companion.errors import CompanionError
from companion.frames import Frame
from companion.sources.picture_health import PictureHealth
from companion.sources.source import Kind, Pace, TimedFrame
from companion.workers import Worker

Picture = Callable[[], Frame | None]
"""A picture that has arrived. Calling it decodes it, which most pictures are spared."""

_HEARTBEAT_SECONDS = 0.4
"""With no picture, the caller still hears from the source this often."""
_SLOWEST_RATE = 4.5
"""Pictures a second. The referee wants five, so fewer than this draw a warning."""
_SMALLEST_SIDE = 640
"""Pixels. A picture whose longer side is no more than this cannot show a whole table's codes."""
_MOST_STUCK_THREADS = 8
"""A thread that is stuck in a driver cannot be ended, so no more than these are left behind."""


class Device(Protocol):
    """A camera or a stream. Its remedies are whole sentences."""

    name: str
    remedy_when_silent: str
    remedy_when_poor: str
    remedy_when_black: str
    frozen_after: float
    """The seconds for which the very same picture must come before the device is called frozen."""

    def pictures(self) -> Generator[Picture, None, None]:
        """Connect, and give each picture as it arrives. May block; raises CompanionError to say why it ended."""


@dataclass(frozen=True)
class Timeouts:
    """How many seconds to wait…"""

    retry: float = 1.0
    """…between attempts to connect."""
    silence: float = 2.0
    """…for a picture before calling it trouble."""
    blocked: float = 6.0
    """…for a picture before connecting afresh."""
    opening: float = 30.0
    """…for the first picture before connecting afresh. Some Windows drivers take 20."""


class LiveSource:
    """A device as a source. A worker makes every call that can block, and is replaced if one does for long."""

    kind: Kind = "camera"
    duration: float | None = None

    def __init__(self, device: Device, timeouts: Timeouts | None = None) -> None:
        self.name = device.name
        self._device = device
        self._timeouts = timeouts or Timeouts()
        self._began = time.monotonic()
        self._changed = threading.Condition()  # guards all below
        self._closed = False
        self._pace = Pace(1)
        self._threads: list[threading.Thread] = []  # the last is on duty; the others are stuck
        self._newest: Frame | None = None  # until it is taken
        self._failure = ""
        self._ever_worked = False
        self._heard = 0.0  # when the last picture came, or the attempt to connect began
        self._health = PictureHealth(black_after=self._timeouts.silence, frozen_after=device.frozen_after)
        self._arrivals: deque[float] = deque(maxlen=9)  # on this connection

    def frames(self, per_second: float) -> Iterator[TimedFrame]:
        with self._changed:
            self._pace = Pace(per_second)
        while True:
            native.notice_new_cameras()
            with self._changed:
                self._keep_a_thread_on_duty()
                self._changed.wait_for(lambda: self._closed or self._newest is not None, _HEARTBEAT_SECONDS)
                if self._closed:
                    return
                timed = self._take_frame()
            if timed is not None:
                yield timed

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def _now(self) -> float:
        return time.monotonic() - self._began

    def _take_frame(self) -> TimedFrame | None:
        frame, self._newest = self._newest, None
        now = self._now()
        silence = now - self._heard
        if frame is not None and silence < self._timeouts.silence:
            return TimedFrame(now, frame, self._poor_quality(frame))
        if self._failure:
            return TimedFrame(now, None, self._failure)
        if silence >= self._timeouts.silence or (self._ever_worked and not self._arrivals):
            state = "has stopped sending pictures" if self._ever_worked else "is slow to start"
            return TimedFrame(now, None, f"{self._device.name} {state}. {self._device.remedy_when_silent}")
        if self._arrivals and silence < _HEARTBEAT_SECONDS / 2:
            return None  # all is well, and the next picture is not wanted yet
        return TimedFrame(now, None, self._poor_quality(None) or f"Waiting for a picture from {self._device.name}…")

    def _poor_quality(self, frame: Frame | None) -> str:
        faults = []
        if frame is not None and max(frame.shape[:2]) <= _SMALLEST_SIDE:
            faults.append(f"{frame.shape[1]} × {frame.shape[0]} pixels")
        gaps = [later - earlier for earlier, later in itertools.pairwise(self._arrivals)]
        if len(gaps) >= 3 and (gap := statistics.median(gaps)) > 1 / _SLOWEST_RATE:
            faults.append("1 picture a second" if gap > 2 / 3 else f"{1 / gap:.0f} pictures a second")
        return (
            f"{self._device.name} gives only {' and '.join(faults)}. {self._device.remedy_when_poor}" if faults else ""
        )

    def _keep_a_thread_on_duty(self) -> None:
        allowed = self._timeouts.blocked if self._arrivals else self._timeouts.opening
        if self._closed or (self._threads and self._now() - self._heard < allowed):
            return
        stuck = [thread for thread in self._threads if thread.is_alive()]
        if len(stuck) < _MOST_STUCK_THREADS:
            self._begin_attempt()
            self._threads = [*stuck, Worker("camera", self._stay_connected, self.close)]

    def _begin_attempt(self) -> None:
        self._heard = self._now()
        self._arrivals.clear()
        self._newest = None

    def _off_duty(self) -> bool:
        with self._changed:
            return self._closed or self._threads[-1] is not threading.current_thread()

    def _stay_connected(self) -> None:
        while not self._off_duty():
            failure = self._receive_until_failure()
            with self._changed:
                if self._off_duty():
                    return
                self._failure = failure
                self._begin_attempt()
                self._changed.wait_for(self._off_duty, self._timeouts.retry)

    def _receive_until_failure(self) -> str:
        try:
            with closing(self._device.pictures()) as pictures:
                for picture in pictures:
                    if self._off_duty():
                        break
                    self._receive(picture)
        except CompanionError as error:
            return str(error)
        except cv2.error:
            pass  # a driver's own words would help nobody
        return f"{self._device.name} has stopped sending pictures. {self._device.remedy_when_silent}"

    def _receive(self, picture: Picture) -> None:
        with self._changed:
            arrived = self._now()
            wanted = self._pace.admits(arrived)
        frame = picture() if wanted else None
        with self._changed:
            if self._off_duty() or (wanted and frame is None):
                return
            self._heard = arrived
            self._arrivals.append(arrived)
            if frame is None:
                return
            if self._health.admits(frame, arrived):
                self._newest, self._failure, self._ever_worked = frame, "", True
                self._changed.notify_all()
            elif self._health.frozen:
                raise self._unhealthy()  # Connecting afresh often thaws it.
            elif self._health.trouble:
                self._failure = str(self._unhealthy())

    def _unhealthy(self) -> CompanionError:
        device = self._device
        if self._health.trouble == "black":
            return CompanionError(f"{device.name} gives a black or blank picture.", device.remedy_when_black)
        return CompanionError(f"{device.name} is frozen on one picture.", device.remedy_when_silent)
