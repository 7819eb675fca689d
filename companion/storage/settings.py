"""What the family chose last time. It is a convenience, so a file that cannot be read or written is no error."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from companion import files, paths
from companion.errors import CompanionError
from companion.storage import streams


def recall(key: str, default: Any) -> Any:
    value = _with_texts(streams.reveal, _all().get(key))
    return value if isinstance(value, type(default)) else default


def remember(key: str, value: object) -> None:
    stored = _all()
    # A file that was spoilt by editing is kept as a copy, since it may hold a name's spelling.
    _write(stored | {key: value}, files.write_bytes if not stored else files.replace_bytes)


def conceal_streams() -> None:
    """Earlier releases kept a stream's address in this file, where other users could read its password."""
    for copy in paths.data_folder().glob("settings.backup-*"):
        with suppress(OSError):
            copy.chmod(0o600)
    _all()


def _write(settings: dict[str, Any], write: Callable[..., None]) -> None:
    with suppress(CompanionError, OSError):
        write(paths.settings(), json.dumps(_with_texts(streams.conceal, settings), indent=1).encode())


def _all() -> dict[str, Any]:
    try:
        data = paths.settings().read_bytes()
        if has_address := re.search(b"://|@|=", data):
            with suppress(OSError):  # A spoilt file cannot be rewritten, and its copy gets the same permissions.
                paths.settings().chmod(0o600)
        settings = json.loads(data)
    except (OSError, ValueError, RecursionError):
        return {}
    if not isinstance(settings, dict):
        return {}
    if has_address and settings != _with_texts(streams.conceal, settings):
        _write(settings, files.replace_bytes)
    return settings


def _with_texts(change: Callable[[str], str], value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_texts(change, inner) for key, inner in value.items()}
    return change(value) if isinstance(value, str) else value
