"""A trace as something for a session to follow. It needs no reader, and so no OpenCV."""

import hashlib
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from companion import files
from companion.core.cards import Deck
from companion.core.fields import Json
from companion.core.prompts import Mode
from companion.decks.snapshots import deck_from
from companion.errors import CompanionError
from companion.session.commands import AddCards, Command, TracedCommand
from companion.session.pipeline import Observation
from companion.sightings import View
from companion.tracking.traces import read_header, read_lines

MOST_BYTES = 50_000_000
"""Ten times what a long game needs."""
_OPENING = b'{"trace":'
_Pixels = Annotated[float, msgspec.Meta(gt=-1e6, lt=1e6)]
_Corner = tuple[_Pixels, _Pixels]


class Header(msgspec.Struct, frozen=True):
    """A trace's first line, as `Opening.header` writes it. That of a count has only the game, players and deck."""

    game: str = ""
    players: tuple[str, ...] = ()
    deck: Json | None = None
    key: str = ""
    head: dict[str, dict[str, Any]] = msgspec.field(default_factory=dict)
    log: tuple[Json, ...] = ()
    draft: Json = msgspec.field(default_factory=dict)
    mode: Mode = "table"
    attended: bool = False
    claims: dict[int, tuple[_Corner, _Corner, _Corner, _Corner]] = msgspec.field(default_factory=dict)
    rematch: bool = False
    seed: int = 0


def is_trace(source: str) -> bool:
    """By its name or, if it was given another, by how it begins."""
    if source.lower().endswith(".jsonl"):
        return "://" not in source
    # Only a plain file is opened: reading from a camera's device or a pipe could block.
    with suppress(OSError, ValueError):
        if (path := Path(source)).is_file():
            with path.open("rb") as file:
                return file.read(len(_OPENING)) == _OPENING
    return False


class TraceFile:
    """It is read whole at once, so that a game may write its own trace to the same place."""

    kind: Literal["trace"] = "trace"

    def __init__(self, path: Path) -> None:
        self.name = path.name
        self._path = path
        self._data = files.read_bytes(path, MOST_BYTES)
        with self.explained():
            self.header = msgspec.convert(read_header(next(self._lines())), Header, strict=False)

    @classmethod
    def named(cls, source: str) -> "TraceFile":
        return cls(Path(os.path.expanduser(source)))  # noqa: PTH111 - Path's own raises for a name like "~x"

    def players(self) -> list[str]:
        return list(self.header.players)

    def key(self) -> str:
        """That of the game which it was made of. A trace that names none stands for a game of its own."""
        return (self.header.key or hashlib.sha256(self._data).hexdigest())[:64]

    def deck(self) -> Deck | None:
        """The cards that the game began with."""
        with self.explained():
            return None if self.header.deck is None else deck_from(self.header.deck)

    def check(self, deck: Deck) -> None:
        """Refuse a damaged trace before any of it has been played and saved."""
        for _ in self.entries(deck):
            pass

    def entries(
        self, deck: Deck | None, start: float = 0, offset: float = 0
    ) -> Iterator[tuple[float, Observation | Command]]:
        """Each view and command with its time, to which `offset` is added. Those before `start` are skipped."""
        lines, cards = self._lines(), list(deck or ())
        next(lines)

        def read() -> Iterator[tuple[float, Observation | Command]]:
            for entry in read_lines(lines, cards):
                if isinstance(entry, View):
                    view = replace(entry, time=entry.time + offset) if offset else entry
                    yield view.time, Observation(view.time, None, view)
                else:
                    yield entry[0] + offset, _command(*entry)

        with self.explained():
            cards += [card for taught in self._decks_taught() for card in taught if not (deck and deck.get(card.id))]
            yield from ((time, entry) for time, entry in read() if time >= start)

    def close(self) -> None:
        """There is nothing to release."""

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Names the file in an error about its contents, and makes one out of a value of the wrong shape."""
        try:
            yield
        except CompanionError as error:
            raise CompanionError(f"{self._path}, {error.cause}", error.remedy) from None
        except (TypeError, ValueError, LookupError, AttributeError, OverflowError):
            raise CompanionError(f"{self._path}, line 1: the trace is damaged.", "Copy the file again.") from None

    def _lines(self) -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(self._data), "utf-8-sig", errors="replace")

    def _decks_taught(self) -> Iterator[Deck]:
        # The other lines are passed as blanks, which keeps the line numbers of errors true.
        lines = (line if f'"{AddCards.__name__}"' in line else "" for line in self._lines())
        next(lines)
        for entry in read_lines(lines, ()):
            if not isinstance(entry, View) and isinstance(command := _command(*entry), AddCards):
                yield deck_from(command.deck)


def _command(time: float, written: Json) -> Command:
    try:
        command: Command = msgspec.convert(written, TracedCommand, strict=False)
    except msgspec.ValidationError:
        raise CompanionError(
            f"second {time:g}: a command in the trace is damaged, or is from a newer companion.",
            "Remove the lines from there on, to replay the rest.",
        ) from None
    return command
