"""Writing a session's trace, to the file that the user named and to the data folder."""

from collections.abc import Iterable
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import msgspec

from companion import files, paths
from companion.core.announcements import Announcement
from companion.core.cards import Card, Deck
from companion.core.fields import Json
from companion.decks.snapshots import snapshot
from companion.session.commands import Command, TracedCommand
from companion.session.notices import TraceStopped
from companion.session.trace_file import MOST_BYTES
from companion.sightings import View
from companion.tracking.traces import ViewCodec, command_line, header_line


def last_trace() -> Path:
    return paths.data_folder() / "last-game.jsonl"


def portable(deck: Deck) -> Json:
    """A deck for a trace, which may be sent to others and so names no folder of this machine."""
    cards = tuple(replace(card, image=card.image and Path(card.image.name)) for card in deck)
    return snapshot(replace(deck, cards=cards, origin=""))


class Recorder:
    """A trace that cannot be written never stops a game."""

    def __init__(self, cards: Iterable[Card]) -> None:
        self._codec = ViewCodec(cards)
        self._closing = ExitStack()
        self._files: dict[BinaryIO, Path | None] = {}
        """Each with its path, or with None for the data folder's, whose troubles nobody need hear of."""
        self._last_game_header = ""
        self._notices: list[Announcement] = []

    def write_to(self, path: Path, header: Json) -> None:
        file = self._closing.enter_context(files.streaming(path))
        self._files[file] = path
        self._append(file, header_line(header))

    def keep_as_last_game(self, header: Json) -> None:
        """The file is begun with the first line after the header, so that a game which never starts replaces none."""
        self._last_game_header = header_line(header)

    def use_cards(self, cards: Iterable[Card]) -> None:
        self._codec = ViewCodec(cards)

    def view(self, view: View) -> View:
        """Returns the view as the trace will replay it."""
        line, as_traced = self._codec.encode(view)
        self._write(line)
        return as_traced

    def command(self, time: float, command: Command) -> None:
        if isinstance(command, TracedCommand):
            self._write(command_line(time, msgspec.to_builtins(command)))

    def take_notices(self) -> list[Announcement]:
        notices, self._notices = self._notices, []
        return notices

    def close(self) -> None:
        self._files, self._last_game_header = {}, ""
        with suppress(OSError):
            self._closing.close()

    def _write(self, line: str) -> None:
        if self._last_game_header:
            self._begin_last_game()
        for file in list(self._files):
            self._append(file, line)

    def _begin_last_game(self) -> None:
        header, self._last_game_header, path = self._last_game_header, "", last_trace()
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            # A rematch must not wipe out the game that somebody wants to report.
            if path.exists():
                path.replace(path.with_name("game-before.jsonl"))
            file = self._closing.enter_context(path.open("wb"))
            self._files[file] = None
            self._append(file, header)

    def _append(self, file: BinaryIO, line: str) -> None:
        try:
            if file.seekable() and file.tell() + len(line) > MOST_BYTES:
                raise OSError(f"it has reached {MOST_BYTES // 1_000_000} million bytes")
            file.write(line.encode())
            file.flush()  # so that even a crash leaves whole lines
        except OSError as error:
            if path := self._files.pop(file):
                self._notices.append(TraceStopped(f"{path}: {files.reason(error)}."))
