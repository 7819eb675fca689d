"""A video file as a source, timed by its own clock."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import av

from companion.errors import CompanionError
from companion.sources.photos import COPY_AGAIN, file_header
from companion.sources.source import Kind, Pace, TimedFrame
from companion.sources.video_decoder import LazyPicture, VideoDecoder, open_container

# Named, because FFmpeg would also draw a text file as a film, and fetch whatever a playlist names.
_FORMATS = (
    "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,mxf,dv,rm,nut,ivf,obu,yuv4mpegpipe,"
    "h264,hevc,m4v,mpegvideo,mjpeg,mpjpeg,jpeg_pipe,gif"
)
_STAMPED_FORMATS = ("mov", "matroska")
"""Those in which every frame is sure to carry its own time."""
_USUAL_RATE = 25.0
"""Frames a second, for a film that does not say."""
_PAUSE_SECONDS = 1.1
"""Some recorders store no frames while nothing moves. Across a longer gap than this, the last frame is shown again."""
_LONGEST_HOLD_SECONDS = 5.0
"""A frame is shown again for no longer than this, by which time any table counts as settled."""
_FRAMES_TO_SPARE = 2.9
"""With this many frames for each that is wanted, leaving out those that no other is built on loses nothing."""
_SHORTFALL_SECONDS = 0.5
"""A whole film may end this much sooner than it says, since programs round its length."""


class Video:
    """Each call of `frames` reads the file from its beginning."""

    kind: Kind = "video"

    def __init__(self, path: Path) -> None:
        self.name = path.name
        self._path = path
        self._closed = False
        file_header(path)
        with self._opened() as (container, decoder):
            stream = decoder.stream
            self._is_stamped = container.format.name.startswith(_STAMPED_FORMATS)
            rate = float((stream.average_rate if self._is_stamped else stream.guessed_rate) or 0)
            self._rate = rate if 0 < rate <= 1000 else _USUAL_RATE
            self.duration = container.duration / av.time_base if container.duration else None
            self._stated_seconds = (self.duration or 0) if self._is_stamped else 0
            if container.format.name == "avi":  # FFmpeg shortens the duration of one that is cut off, not the count.
                self._stated_seconds = float(stream.frames * (stream.time_base or 0))
            if not any(picture.pixels() is not None for picture in decoder.pictures()):
                raise self._unreadable()

    def frames(self, per_second: float) -> Iterator[TimedFrame]:
        pace, has_spare = Pace(per_second), self._is_stamped and self._rate >= _FRAMES_TO_SPARE * per_second
        with self._opened() as (_, decoder):
            before, last = 0.0, None
            for time, picture in self._timed(decoder.pictures(references_only=has_spare, patient=self._is_stamped)):
                if last and time - before > _PAUSE_SECONDS:
                    yield from self._held(last, before, time, pace)
                before, last = time, picture
                if self._closed:
                    return
                frame = picture.pixels() if pace.admits(time) else None
                if decoder.met_damage:
                    decoder.met_damage = False
                    yield TimedFrame(time, None, f"{self._path} is damaged near {_clock(time)}. {COPY_AGAIN}")
                if frame is not None:
                    yield TimedFrame(time, frame)
            if not self._closed and decoder.seconds_read < self._stated_seconds - _SHORTFALL_SECONDS:
                yield TimedFrame(before, None, f"{self._path} is cut off at {_clock(before)}. {COPY_AGAIN}")

    def close(self) -> None:
        self._closed = True

    @contextmanager
    def _opened(self) -> Iterator[tuple[av.container.InputContainer, VideoDecoder]]:
        try:
            # As an open file, so that FFmpeg takes no part of the name for a protocol or a pattern.
            with self._path.open("rb") as file, open_container(file, {"format_whitelist": _FORMATS}) as film:
                if not film.streams.video:
                    raise self._unreadable()
                if film.streams.video[0].codec_context is None:
                    raise CompanionError(f"{self._path} has a codec that cannot be read.", "Convert it to H.264 MP4.")
                yield film, VideoDecoder(film)
        except (av.FFmpegError, OSError):
            raise self._unreadable() from None

    def _timed(self, pictures: Iterator[LazyPicture]) -> Iterator[tuple[float, LazyPicture]]:
        """Follow the pictures' own stamps from 0. Where one is missing or starts afresh, go on at the usual rate."""
        time, last_stamp = -1 / self._rate, None
        with suppress(av.FFmpegError):  # The rest cannot be read, which shows as the film being cut off.
            for picture in pictures:
                gap = 0 if picture.stamp is None or last_stamp is None else picture.stamp - last_stamp
                time, last_stamp = time + (gap if gap > 0 else 1 / self._rate), picture.stamp
                yield time, picture

    def _held(self, picture: LazyPicture, start: float, end: float, pace: Pace) -> Iterator[TimedFrame]:
        """What a player would show between two times."""
        time, frame = start, picture.pixels()
        while frame is not None and time < min(end, start + _LONGEST_HOLD_SECONDS) - 0.001 and not self._closed:
            if pace.admits(time):
                yield TimedFrame(time, frame)
            time += 1 / pace.per_second

    def _unreadable(self) -> CompanionError:
        header = file_header(self._path)
        if header[4:8] == b"ftyp" or header[8:12] == b"AVI " or header.startswith(b"\x1a\x45\xdf\xa3"):
            return CompanionError(f"{self._path} is cut off or damaged, or holds no pictures.", COPY_AGAIN)
        return CompanionError(
            f"{self._path} is neither a video nor a photo.",
            "Use an MP4, MOV, AVI, MKV or WebM video, or a JPEG or PNG photo.",
        )


def _clock(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"
