"""A source and a reader together: one look at the table after another."""

from collections.abc import Iterator
from dataclasses import dataclass

from companion.sightings import View
from companion.vision.frames import CardReader, Frame
from companion.vision.sources.source import Source
from companion.vision.watcher import Watcher


@dataclass(frozen=True)
class Look:
    frame: Frame | None
    view: View | None
    """None when there is no picture, which never means that cards have left."""
    trouble: str = ""


class Lookout:
    def __init__(self, source: Source, per_second: float, start: float = 0) -> None:
        """A film is wound on to `start`."""
        self.source = source
        self._per_second = per_second
        self._start = start
        self._watcher: Watcher | None = None

    def use(self, reader: CardReader, *, handheld: bool) -> None:
        """Read with this from the next look on. Until there is a reader, a look is only a picture."""
        self._watcher = Watcher(reader, handheld=handheld)

    def looks(self) -> Iterator[Look]:
        for shot in self.source.shots(self._per_second):
            watcher = self._watcher
            if shot.time < self._start:
                continue
            if shot.frame is None or watcher is None:
                yield Look(shot.frame, None, shot.trouble)
            else:
                look = watcher.look_at_photo if self.source.kind == "photos" else watcher.look
                yield Look(shot.frame, look(shot.frame, shot.time), shot.trouble)
