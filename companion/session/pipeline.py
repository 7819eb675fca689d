"""A source and a reader together: one observation of the table after another."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from companion.frames import Frame
from companion.sightings import View
from companion.sources.source import Source
from companion.workers import Worker

if TYPE_CHECKING:
    from companion.vision.reader import DeckReader
    from companion.vision.symbols.reader import SymbolReader
    from companion.vision.watcher import Watcher


@dataclass(frozen=True)
class Observation:
    """One picture, and what was read in it."""

    time: float
    frame: Frame | None
    view: View | None
    """None when there is no picture, which never means that cards have left."""
    trouble: str = ""


class FramePipeline:
    def __init__(self, source: Source, per_second: float, start: float = 0, offset: float = 0) -> None:
        """`offset` is added to the source's own times, and pictures from before `start` are skipped."""
        self.source = source
        self._per_second = per_second
        self._start, self._offset = start, offset
        self._watcher: Watcher | None = None
        self._prepare_reader: Callable[[], object] | None = None

    def use(self, reader: "DeckReader | SymbolReader", *, handheld: bool) -> None:
        """Until there is a reader, an observation is only a picture."""
        from companion.vision.watcher import Watcher  # OpenCV is slow to import, and keys mode never needs it.

        self._watcher = Watcher(reader, handheld=handheld)
        # A film waits while the reader draws the deck's faces, but a camera does not, so that is done ahead.
        self._prepare_reader = reader.prepare if self.source.kind == "camera" else None

    def observations(self) -> Iterator[Observation]:
        for timed in self.source.frames(self._per_second):
            time, frame, view = timed.time + self._offset, timed.frame, None
            if time < self._start:
                continue
            if frame is not None and self._prepare_reader:
                Worker("faces", self._prepare_reader)
                self._prepare_reader = None
            if frame is not None and self._watcher:
                read = self._watcher.look_at_photo if self.source.kind == "photos" else self._watcher.look
                view = read(frame, time)
            yield Observation(time, frame, view, timed.trouble)
