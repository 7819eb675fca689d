"""What makes a bookmark last: each page's secret, and the address at which a device last opened that page."""

import re
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from companion import files, paths
from companion.errors import CompanionError

Page = Literal["phone", "scoreboard"]
PAGES: tuple[Page, ...] = ("phone", "scoreboard")

_PHONE_SECRET_BYTES = 16
"""With any more, the QR code would grow too tall for a terminal of 24 lines."""
_SCOREBOARD_LETTERS = "abcdefghjkmnpqrstuvwxyz"
"""Without i, l and o, which are misread as digits."""
_SECRET_PATTERNS = {"phone": r"[\w-]{22}", "scoreboard": "[a-z]{6}"}


class Address(NamedTuple):
    host: str
    port: int


def secret(page: Page) -> str:
    """The same at every run, until it is forgotten."""
    if kept := kept_secret(page):
        return kept
    if page == "phone":
        new = secrets.token_urlsafe(_PHONE_SECRET_BYTES)
    else:
        new = "".join(secrets.choice(_SCOREBOARD_LETTERS) for _ in range(6))
    with suppress(CompanionError):  # It still serves for this run.
        write_private(_file(page, "secret"), new.encode())
    return new


def kept_secret(page: Page) -> str:
    kept = _read(_file(page, "secret"))
    return kept if re.fullmatch(_SECRET_PATTERNS[page], kept, re.ASCII) else ""


def paired() -> dict[Page, Address]:
    """The pages that some device has opened, each with the address that its bookmark holds."""
    found = {page: re.fullmatch(r"(\S+) ([0-9]{1,5})", _read(_file(page, "address"))) for page in PAGES}
    return {page: Address(match[1], int(match[2])) for page, match in found.items() if match and kept_secret(page)}


def note_opened(page: Page, address: Address) -> None:
    if paired().get(page) != address:
        with suppress(CompanionError):  # Then the page is served only when it is asked for.
            write_private(_file(page, "address"), f"{address.host} {address.port}".encode())


def forget(page: Page) -> None:
    for path in _file(page, "secret"), _file(page, "address"):
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise CompanionError(
                f"{path} cannot be deleted: {files.reason(error)}.", "Delete it yourself, or the old code will work."
            ) from None


def folder() -> Path:
    return paths.data_folder() / "web"


def write_private(path: Path, data: bytes) -> None:
    with suppress(OSError):  # Writing the file gives the better message, and not every disk has permissions.
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(0o600)
        path.chmod(0o600)
    files.replace_bytes(path, data)


def _file(page: Page, what: str) -> Path:
    return folder() / f"{page}-{what}.txt"


def _read(path: Path) -> str:
    try:
        return path.read_text("utf-8").strip()
    except (OSError, ValueError):
        return ""
