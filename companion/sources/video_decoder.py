"""The pictures of a film or a stream, through FFmpeg, at the least cost."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import av
import numpy as np
from av.container import InputContainer
from av.video.frame import PictureType
from av.video.reformatter import VideoReformatter

from companion import limits
from companion.frames import Frame

_OPTIONS = {"max_pixels": str(limits.PHOTO_PIXELS), "threads": "1"}
"""More decoder threads would cost more CPU in all, and each would hold one picture back."""
_ANY_TITLE: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.partition(".")[0]) < 19 else {}
"""Before 19, which needs Python 3.12, PyAV must be told to bear with a title that is not UTF-8."""
_Packet: TypeAlias = "av.Packet[av.stream.Stream]"


def open_container(source: Any, options: dict[str, str], **arguments: Any) -> InputContainer:
    """`av.open` for reading, with our limits added to FFmpeg's `options`."""
    container: InputContainer = av.open(source, "r", options=_OPTIONS | options, **arguments, **_ANY_TITLE)
    return container


class LazyPicture(NamedTuple):
    """A picture that costs little until `pixels` is called, which most pictures are spared."""

    stamp: float | None
    """Its own time in seconds, if it has one."""
    pixels: Callable[[], Frame | None]
    """Upright, or None if it is damaged."""


class _Run:
    """A key picture and those that are built on it. The ones after the last that is wanted are never decoded."""

    def __init__(self, decode: Callable[[_Packet], list[av.VideoFrame]]) -> None:
        self._decode = decode
        self._waiting: deque[_Packet] = deque()
        self._done, self._latest = 0, list[av.VideoFrame]()

    def add(self, packet: _Packet) -> int:
        """Returns its number, from 1."""
        self._waiting.append(packet)
        return self._done + len(self._waiting)

    def decoded(self, number: int) -> list[av.VideoFrame]:
        while self._done < number:
            self._done, self._latest = self._done + 1, self._decode(self._waiting.popleft())
        return self._latest


class VideoDecoder:
    """One pass through an open container."""

    def __init__(self, container: InputContainer) -> None:
        self._container = container
        self._reformatter = VideoReformatter()
        self._keys = Counter[int]()
        """The key pictures that have been decoded, by type."""
        self.stream = container.streams.video[0]
        self.seconds_read = 0.0
        """How far the picture or the sound has got."""
        self.met_damage = False
        """Set whenever something could not be decoded, for the caller to clear."""

    def pictures(self, *, references_only: bool = False, patient: bool = False) -> Iterator[LazyPicture]:
        """`references_only` leaves out, undecoded, the pictures that no other is built on.

        A `patient` caller asks for pixels in order and on this thread. Where pictures are stored in the order of
        showing, each is then decoded only if it, or one that is built on it, is asked for.
        """
        codec = self.stream.codec_context
        codec.thread_count = 1
        can_wait = codec.codec.intra_only or (patient and not codec.has_b_frames)
        if references_only and not can_wait:
            codec.skip_frame = "NONREF"
        run = _Run(self._decoded)
        for packet in self._container.demux():
            stamp = None if packet.pts is None else float(packet.pts * (packet.time_base or 0))
            length = float((packet.duration or 0) * (packet.time_base or 0))
            self.seconds_read = max(self.seconds_read, (stamp or 0) + length)
            if packet.stream.index != self.stream.index:
                continue
            if not can_wait:
                for frame in self._decoded(packet):
                    yield LazyPicture(self._stamp_of(frame), partial(self._upright, [frame]))
            elif packet.size:
                if codec.codec.intra_only or (packet.is_keyframe and self._keys_stand_alone):
                    run = _Run(self._decoded)
                number = run.add(packet)
                if not packet.is_discard:
                    yield LazyPicture(stamp, partial(self._pixels_of, run, number))

    def _stamp_of(self, frame: av.VideoFrame) -> float | None:
        # AVI stores no times for showing, and those that FFmpeg makes up are out of order.
        ticks = frame.dts if self._container.format.name == "avi" else frame.pts
        return None if ticks is None else float(ticks * (self.stream.time_base or 0))

    def _decoded(self, packet: _Packet) -> list[av.VideoFrame]:
        try:
            frames = self.stream.decode(packet)
        except av.FFmpegError:
            self.met_damage = True
            return []
        if packet.is_keyframe:
            self._keys.update(frame.pict_type for frame in frames)
        return frames

    @property
    def _keys_stand_alone(self) -> bool:
        """Some encoders mark a picture as a key where they only begin to refresh it, strip by strip."""
        return self._keys[PictureType.I] == self._keys.total() > 1

    def _pixels_of(self, run: _Run, number: int) -> Frame | None:
        return self._upright(run.decoded(number))

    def _upright(self, frames: list[av.VideoFrame]) -> Frame | None:
        if not frames:
            return None
        pixels = self._reformatter.reformat(frames[0], format="bgr24").to_ndarray()
        return np.ascontiguousarray(np.rot90(pixels, round(frames[0].rotation / 90)))
