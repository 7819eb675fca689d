"""Counts that are not finished. Each has a file of its own."""

import hashlib
from contextlib import suppress
from pathlib import Path

import msgspec

from companion import files, paths
from companion.core.fields import Json
from companion.counting.counter import PileSoFar
from companion.errors import CompanionError
from companion.storage import streams

_MOST_BYTES = 50_000_000


class UnfinishedCount(msgspec.Struct, frozen=True):
    players: tuple[str, ...]
    deck: Json
    """As `decks.snapshots` writes it."""
    started: str
    source: str
    """The camera, if there was one."""
    save: bool
    """Whether it is to join the history once it has a winner."""
    piles: tuple[PileSoFar, ...] = ()
    """Those that are done, and then the one in hand."""


def keep(count: UnfinishedCount) -> None:
    concealed = msgspec.structs.replace(count, source=streams.conceal(count.source))
    files.replace_bytes(_path(count), msgspec.json.encode(concealed))


def discard(count: UnfinishedCount) -> None:
    with suppress(OSError):
        _path(count).unlink()


def unfinished() -> list[UnfinishedCount]:
    """The latest first. A damaged file is told of and left, and keeps no other count or game shut."""
    counts = []
    for path in _folder().glob("*.json"):
        try:
            counts.append(msgspec.json.decode(files.read_bytes(path, _MOST_BYTES), type=UnfinishedCount))
        except (CompanionError, ValueError, RecursionError):
            files.notices.warning("The unfinished count in %s is damaged. Delete it, and count again.", path)
    counts.sort(key=lambda count: count.started, reverse=True)
    return [msgspec.structs.replace(count, source=streams.reveal(count.source)) for count in counts]


def _folder() -> Path:
    return paths.data_folder() / "counts"


def _path(count: UnfinishedCount) -> Path:
    return _folder() / f"{hashlib.sha256(ascii([count.started, *count.players]).encode()).hexdigest()[:16]}.json"
