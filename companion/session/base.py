"""The one loop: views and commands go in, and announcements and a snapshot come out to any number of listeners."""

import math
import secrets
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from companion.core.announcements import Announcement, Asked, Kind
from companion.core.cards import Deck
from companion.core.fields import Json
from companion.core.prompts import Prompt
from companion.errors import CompanionError
from companion.frames import Frame
from companion.session import notices
from companion.session.aim import Aim, Aimer
from companion.session.commands import Command, EndOfSource, TracedCommand, TypeLine
from companion.session.listeners import Listeners
from companion.session.notices import fault_text
from companion.session.pipeline import FramePipeline, Observation
from companion.session.readers import PhotoReader, reader_for
from companion.session.recorder import Recorder
from companion.session.snapshot import Snapshot
from companion.session.trace_file import TraceFile
from companion.sightings import View
from companion.sources.source import Source
from companion.storage.history import SavedGame
from companion.workers import Worker

Footage = Source | TraceFile
"""What a session can follow: pictures, or a trace of what was once read in pictures."""

_TICK_SECONDS = 0.1
"""How often the clock moves on while no source drives it."""
_GRACE_SECONDS = 1.0
"""How long closing waits for listeners that are not essential."""


class StaleCommand(CompanionError):
    """The sender had not seen the game as it now stands."""

    def __init__(self) -> None:
        super().__init__("The game had just moved on, so nothing was changed.", "Look again, and press once more.")


@dataclass(frozen=True)
class Said:
    """An announcement with its time and its words."""

    at: float
    kind: Kind
    text: str
    """A headline, and then a line for each detail."""
    announcement: Announcement


@dataclass(frozen=True)
class Update:
    snapshot: Snapshot
    said: tuple[Said, ...] = ()
    prompt: Prompt | None = None
    """What `snapshot.prompt` says, as data, where it comes from a referee."""


class Session(ABC):
    """Every public method may be called from any thread. A subclass's hooks are called with the lock held."""

    snapshot: Snapshot

    def __init__(self, deck: Deck | None, per_second: float, *, handheld: bool, position: float = 0) -> None:
        """Without a deck there are pictures but no views. A film is wound on to `position`."""
        self.deck = deck
        self.now = position
        """In seconds: the source's own clock, which goes on by the real one when there is no source."""
        self.observation: Observation | None = None
        """The newest that has been dealt with. It has a picture, so it is no part of the snapshot."""
        self._per_second, self._handheld, self._position = per_second, handheld, position
        self._lock = threading.RLock()
        self._listeners = Listeners[Update](self._listener_failed)
        self._frame_listeners = Listeners[Observation](self._listener_failed, newest_only=True)
        self._recorder = Recorder(deck or ())
        self._photo_reader = PhotoReader()
        self._notices: list[Announcement] = []
        self._footage: Footage | None = None
        self._stopped = threading.Event()
        self._source_name = self._trouble = self._headline = ""
        self._last_said: Said | None = None
        self._id, self._revisions, self._changes = secrets.token_hex(3), 0, 0
        self._controls: object = None
        self._has_differed = False
        """Whether a trace's command has been skipped."""

    @property
    def unsaved_game(self) -> SavedGame | None:
        """The game, if the history would not take it and nothing else holds it."""
        return None

    def subscribe(self, listener: Callable[[Update], object], *, essential: bool = False) -> Callable[[], None]:
        """The listener gets the present snapshot, and then every change. Returns the function that stops this.

        `close` waits for an `essential` listener to hear everything, however slow it is.
        """
        with self._lock:
            return self._listeners.add(listener, Update(self.snapshot, (), self._prompt()), essential=essential)

    def watch_frames(self, listener: Callable[[Observation], object]) -> Callable[[], None]:
        """Pictures show people and their hands of cards, so they go only to listeners that ask in this way."""
        return self._frame_listeners.add(listener)

    def watch_aim(self, listener: Callable[[Aim], object]) -> Callable[[], None]:
        aimer = Aimer()

        def aim(observation: Observation) -> None:
            with self._lock:
                snapshot, claimed = self.snapshot, self._claimed_seats()
            listener(aimer.aim(observation, snapshot.people if snapshot.mode == "table" else (), claimed))

        return self.watch_frames(aim)

    def send(self, command: Command, seen: str | None = None) -> None:
        """Raises CompanionError if the command is refused.

        `seen` is the revision of the snapshot that a person acted on. A script, which sees none, leaves it out.
        """
        with self._step():
            if seen not in (None, self.snapshot.revision):
                raise StaleCommand
            for step in self._parse(command.text) if isinstance(command, TypeLine) else [command]:
                self._do(step)
                self._changes += isinstance(step, TracedCommand)

    def write_trace(self, path: Path) -> None:
        """Call this before anything has been seen or sent."""
        with self._lock:
            self._recorder.write_to(path, self._trace_header())

    def follow(self, footage: Footage | None, speed: float = 1, trouble: str = "") -> None:
        """Read this on a thread of its own, in place of any earlier one. A film runs at `speed` times its pace.

        Without footage only the clock runs, and `trouble` may say why.
        """
        with self._step():
            stopped = self._switch_to(footage)
            self._trouble = f"{footage.name} is being opened…" if footage else trouble
        Worker("source", partial(self._run, footage, speed, stopped), stopped.set)

    def read(self, footage: Footage, *, follows_on: bool = False) -> Iterator[Observation]:
        """Read this as fast as possible on the caller's thread, giving each observation once it has been dealt with.

        A film that `follows_on` starts where the last source ended, and is not wound on.
        """
        return self._read(footage, self._switch_to(footage), follows_on=follows_on)

    def end_of_input(self) -> None:  # noqa: B027 - most sessions wait for nothing
        """A film, a trace or a script's lines have run out, so no key is to be waited for."""

    def close(self) -> None:
        """Stop the source and the clock, save what is not saved, and let the listeners finish."""
        self._switch_to(None).set()
        with self._step():
            self._finish()
            self._recorder.close()
        self._frame_listeners.close(0)
        self._listeners.close(_GRACE_SECONDS)

    @abstractmethod
    def _see(self, view: View) -> None: ...

    @abstractmethod
    def _describe(self) -> Snapshot: ...

    def _prompt(self) -> Prompt | None:
        return None

    def _parse(self, line: str) -> list[Command]:
        """What a typed line asks for."""
        return []

    def _obey(self, command: Command) -> None:
        if command != EndOfSource():
            raise CompanionError("That cannot be done here.")

    def _do(self, command: Command) -> None:
        self._obey(command)
        self._recorder.command(self.now, command)

    def _do_again(self, command: Command) -> None:
        """For one that comes out of the footage."""
        self._do(command)

    def _settle(self) -> list[Announcement]:
        """Save whatever has changed, and give what there is to announce."""
        return []

    def _finish(self) -> None:  # noqa: B027 - most sessions have nothing to do
        """The session is about to close."""

    def _log_length(self) -> int:
        return 0

    def _claimed_seats(self) -> frozenset[int]:
        """The seats that were marked with any card, by a family that has no seat cards."""
        return frozenset()

    def _trace_header(self) -> Json:
        return {"game": self.snapshot.game}

    @contextmanager
    def _step(self) -> Iterator[None]:
        """Every change is made inside this, so that it has been saved before any listener hears of it."""
        with self._lock:
            try:
                yield
            finally:
                announcements = [*self._settle(), *self._notices, *self._recorder.take_notices()]
                self._notices = []
                said = tuple(Said(round(self.now, 2), news.kind, str(news), news) for news in announcements)
                for news in said:
                    self._last_said = self._last_said if news.kind == "coach" else news
                    self._headline = self._headline if news.kind in ("coach", "question") else news.text
                snapshot = self._stamped(self._describe())
                if said or snapshot != self.snapshot:
                    self.snapshot = snapshot
                    self._listeners.publish(Update(snapshot, said, self._prompt()))

    def _stamped(self, snapshot: Snapshot) -> Snapshot:
        """With what every session adds to its description."""
        question, last = snapshot.question, self._last_said
        # The revision changes whenever a key or a button would do something else than before.
        controls = self._changes, self._log_length(), snapshot.moves, question and question.id, snapshot.undo
        self._revisions, self._controls = self._revisions + (controls != self._controls), controls
        # A question is the headline only for as long as it is open.
        is_asked = (
            last and question and isinstance(last.announcement, Asked) and last.announcement.question.id == question.id
        )
        return replace(
            snapshot,
            revision=f"{self._id}-{self._revisions}",
            latest=last.text if last and is_asked else self._headline,
            source=self._source_name,
            trouble=self._trouble,
        )

    def _switch_to(self, footage: Footage | None) -> threading.Event:
        """Returns the event that tells whoever reads this footage to stop."""
        with self._lock:
            self._stopped.set()
            if self._footage:
                self._footage.close()
            self._footage, self._stopped = footage, threading.Event()
            self._source_name = footage.name if footage else ""
            return self._stopped

    def _run(self, footage: Footage | None, speed: float, stopped: threading.Event) -> None:
        def report(trouble: str) -> None:
            with self._step():
                self._trouble = self._trouble if stopped.is_set() else trouble

        def show_progress(done: int, total: int) -> None:
            report(f"Learning the cards: {done} of {total}…")

        try:
            if footage:
                for _ in self._read(footage, stopped, speed=speed, progress=show_progress):
                    pass
                report(self._trouble or f"That is the end of {footage.name}.")
        except CompanionError as error:
            report(str(error))
        except Exception as error:  # noqa: BLE001 - or the table would wait for ever; keys still work
            report(fault_text(repr(error)))
        while not stopped.wait(_TICK_SECONDS):
            with self._step():
                self.now += _TICK_SECONDS * speed

    def _read(
        self,
        footage: Footage,
        stopped: threading.Event,
        *,
        speed: float = math.inf,
        follows_on: bool = False,
        progress: Callable[[int, int], None] | None = None,
    ) -> Iterator[Observation]:
        start, zero = self._position, None
        offset = start if follows_on or footage.kind == "camera" else 0
        with closing(footage):
            for at, entry in self._entries(footage, start, offset, progress):
                if footage.kind != "camera":
                    zero = zero or time.monotonic() - at / speed
                    stopped.wait(max(0, min(zero + at / speed - time.monotonic(), threading.TIMEOUT_MAX)))
                with self._step():
                    if stopped.is_set():
                        return
                    self.now = self._position = at
                    self._take(entry, replayed=isinstance(footage, TraceFile))
                if isinstance(entry, Observation):
                    self._frame_listeners.publish(entry)
                    yield entry
        if footage.kind in ("video", "photos") and not stopped.is_set():
            self.send(EndOfSource())
        if footage.kind != "camera" and not stopped.is_set():
            self.end_of_input()

    def _entries(
        self, footage: Footage, start: float, offset: float, progress: Callable[[int, int], None] | None
    ) -> Iterator[tuple[float, Observation | Command]]:
        if isinstance(footage, TraceFile):
            return footage.entries(self.deck, start, offset)
        pipeline = FramePipeline(footage, self._per_second, start, offset)
        if self.deck and footage.kind == "camera" and self.snapshot.mode == "snap":
            Worker("faces", partial(self._photo_reader.prepare, self.deck))  # Only its photos are to be read.
        elif self.deck:
            pipeline.use(reader_for(self.deck, progress=progress), handheld=self._handheld)
        return ((observation.time, observation) for observation in pipeline.observations())

    def _read_photo(self, photo: Frame) -> Observation:
        """It is too slow to be done under the lock. `_take_photo` puts the time right."""
        assert self.deck
        return Observation(self.now, photo, self._photo_reader.view(photo, self.deck))

    def _take_photo(self, seen: Observation) -> None:
        assert seen.view
        with self._step():
            self._take(replace(seen, time=self.now, view=replace(seen.view, time=self.now)), replayed=False)
        self._frame_listeners.publish(seen)

    def _take(self, entry: Observation | Command, *, replayed: bool) -> None:
        if isinstance(entry, Observation):
            self.observation, self._trouble = entry, entry.trouble
            if entry.view:
                # A trace rounds what was seen. The referee gets the rounded view, so that a replay is the same game.
                as_traced = self._recorder.view(entry.view)
                self._see(entry.view if replayed else as_traced)
            return
        try:
            self._do_again(entry)
        except CompanionError as error:
            self._has_differed = True
            self._notices.append(notices.ReplayDiffers(error.cause))

    def _listener_failed(self, error: Exception) -> None:
        with self._step():
            self._notices.append(notices.ListenerFailed(repr(error)))
