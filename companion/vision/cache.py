"""What takes long to work out, kept on disk. Every entry has a checksum, so a damaged one is made again."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from companion import files
from companion.errors import CompanionError

_CHECKSUM_BYTES = 32


def cached(folder: Path | None, subject: str, state: str, make: Callable[[], bytes]) -> bytes:
    """What `make` gives. There is one entry for a `subject`, and it holds for as long as `state` stays the same."""
    if folder is None:
        return make()
    path = folder / hashlib.sha256(ascii(subject).encode()).hexdigest()[:32]

    def checksum(content: bytes) -> bytes:
        return hashlib.sha256(ascii((subject, state)).encode() + content).digest()

    with suppress(OSError):
        entry = path.read_bytes()
        if entry[:_CHECKSUM_BYTES] == checksum(content := entry[_CHECKSUM_BYTES:]):
            return content
    content = make()
    with suppress(CompanionError):  # A cache that cannot be written only costs time.
        files.replace_bytes(path, checksum(content) + content)
    return content


def state_of(file: Path | None) -> str:
    """What changes when a file does."""
    with suppress(OSError, ValueError):
        if file:
            status = file.stat()
            return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    return "no file"
