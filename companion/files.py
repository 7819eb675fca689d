"""Reading and writing users' files: errors that say what to do, no half-written file, and none lost by overwriting."""

import csv
import errno
import hashlib
import io
import itertools
import logging
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from companion import paths
from companion.errors import CompanionError

notices = logging.getLogger("companion.notices")
"""What the user should be told about a file although the job went on. With no handler, it goes to standard error."""

_FORMULA = re.compile(r"'*[=+\-@\t\r＝＋－＠]")


def read_bytes(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except FileNotFoundError:
        raise CompanionError(f"{path}: there is no such file.", "Check the name and the folder.") from None
    except (OSError, ValueError) as error:
        if os.path.isdir(path):  # noqa: PTH112 - Path's own raises for a name that is too long
            raise CompanionError(f"{path} cannot be read: it is a folder.", "Name a file inside it.") from None
        remedy = "Close it if another program has it open, or name a file that you may read."
        raise CompanionError(f"{path} cannot be read: {reason(error)}.", remedy) from None
    if len(data) > most:
        raise CompanionError(f"{path} is over the limit of {most // 1_000_000} MB.", "Check that it is the right file.")
    if not data.strip():
        raise CompanionError(f"{path} is empty.", "Save or copy it again.")
    return data


def write_bytes(path: Path, data: bytes, made_from: str = "") -> None:
    """Write a file whole. One that holds anything but what the companion last wrote there is first kept as a copy.

    `made_from` names the origin of data that cannot be made again, such as a deck, so that only a newer form of the
    same thing replaces it without a copy.
    """
    with _explained(path):
        if path.exists() and not (path.is_file() or path.is_dir()):
            path.write_bytes(data)  # A pipe or a device is written to, never replaced.
            return
        if not (path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data):
            with _keeping_a_copy(path, made_from):
                replace_bytes(path, data)
        _note_written(path, made_from)


@contextmanager
def streaming(path: Path) -> Iterator[BinaryIO]:
    """`write_bytes` for a file that grows while a game goes on. Errors of the writes themselves are the caller's."""
    with _explained(path), _keeping_a_copy(path, ""):
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("wb")
    try:
        yield file
    finally:
        with suppress(OSError):
            file.close()
        _note_written(path, "")


def replace_bytes(path: Path, data: bytes) -> None:
    """Write a file whole, keeping no copy. It is for the companion's own files in the data folder."""
    with _explained(path):
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".{os.urandom(6).hex()}.part")
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(data)
                if target.exists():
                    file.flush()
                    os.fsync(file.fileno())  # A power cut must leave the old file or the new one.
                    with suppress(OSError):  # Memory sticks have no permissions.
                        shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def write_csv(path: Path, rows: Iterable[Iterable[object]], made_from: str = "") -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe, which `unguarded` takes off again."""
    sheet = io.StringIO()
    csv.writer(sheet).writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row] for row in rows
    )
    text = sheet.getvalue()
    # Excel needs the byte order mark to show accents; without accents it would only trip simpler readers.
    write_bytes(path, text.encode("ascii" if text.isascii() else "utf-8-sig"), made_from)


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        if path.is_dir():
            raise CompanionError(f"{path} is a folder.", "Give the name of a file.")
        if os.path.realpath(path) == os.path.realpath(paths.database()):
            raise CompanionError(f"{path} is the history of your games.", "Choose another name.")
        if path.is_file() and not os.access(path, os.W_OK):
            raise CompanionError(f"{path} is read-only.", "Choose another name, or make the file writable.")
        yield
    except (OSError, ValueError) as error:
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            remedy = "Make room on the disk, or choose another place."
        elif isinstance(error, PermissionError) and os.path.exists(path):  # noqa: PTH110
            remedy = "If it is open in another program, such as Excel, close it there. Or choose another place."
        else:
            remedy = "Choose another name or place."
        raise CompanionError(f"{path} cannot be written: {reason(error)}.", remedy) from None


@contextmanager
def _keeping_a_copy(path: Path, made_from: str) -> Iterator[None]:
    """Around the replacing of `path`."""
    if not path.is_file() or not path.stat().st_size or _is_as_written(path, made_from):
        yield
        return
    names = (path.with_name(f"{path.stem}.backup-{number}{path.suffix}") for number in itertools.count(1))
    backup = next(name for name in names if not os.path.lexists(name))
    try:
        shutil.copy2(path, backup)
        yield
    except (OSError, CompanionError):
        backup.unlink(missing_ok=True)
        raise
    notices.warning("%s held something else, which has been kept as %s.", path, backup.name)


def _receipt(path: Path) -> Path:
    """Where the digest of what was last written to `path` is kept. Losing a receipt only costs a needless copy."""
    return paths.cache() / "written" / hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:32]


def _digest(path: Path, made_from: str) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.sha256(ascii(made_from).encode())).digest()


def _is_as_written(path: Path, made_from: str) -> bool:
    try:
        return _receipt(path).read_bytes() == _digest(path, made_from)
    except OSError:
        return False


def _note_written(path: Path, made_from: str) -> None:
    with suppress(OSError):
        if path.is_file():
            receipt = _receipt(path)
            receipt.parent.mkdir(parents=True, exist_ok=True)
            receipt.write_bytes(_digest(path, made_from))
