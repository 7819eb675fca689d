"""The addresses of network cameras. Any part of one may be a password, so only their owner may read them.

The history and the settings hold an alias in place of each.
"""

import secrets
from contextlib import suppress
from pathlib import Path

from companion import files, paths
from companion.errors import CompanionError
from companion.sources.passwords import without_password

_ALIAS = "stream "


def conceal(source: str) -> str:
    """The alias of a stream's address, even a mistyped one that holds a password. Any other source stays as it is."""
    if "://" not in source and without_password(source) == source:
        return source
    name = next((path.name for path in _folder().glob("*") if _address_in(path) == source), "")
    if not name:
        name = secrets.token_hex(8)
        with suppress(OSError, CompanionError):  # The family then types the address again.
            _folder().parent.mkdir(parents=True, exist_ok=True)
            _folder().mkdir(mode=0o700, exist_ok=True)
            files.replace_bytes(_folder() / name, source.encode(errors="replace"))
            (_folder() / name).chmod(0o600)
    return _ALIAS + name


def reveal(stored: str) -> str:
    """The reverse of `conceal`. It is empty for an address that is no longer kept."""
    name = stored.removeprefix(_ALIAS)
    return _address_in(_folder() / name) if name != stored and len(name) == 16 and name.isalnum() else stored


def _folder() -> Path:
    return paths.data_folder() / "streams"


def _address_in(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""
