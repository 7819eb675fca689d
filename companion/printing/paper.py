"""Paper sizes, and saving what was drawn on them."""

import contextlib
import os
from pathlib import Path
from typing import Literal

from companion.errors import CompanionError

Paper = Literal["a4", "letter"]
SIZES: dict[Paper, tuple[float, float]] = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
"""Width and height in millimetres."""


def save(path: Path, data: bytes) -> None:
    """Writes beside the file and then swaps, so that a failure leaves what was there."""
    draft = path.parent / f".companion-{os.getpid()}.part"
    try:
        if path.is_dir():
            raise CompanionError(f"Cannot write {path}: it is a folder.", "Give the name of a file.")
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(data)
        draft.replace(path)
    except OSError as error:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise CompanionError(
            f"Cannot write {path}: {error.strerror or error}.",
            "Choose a folder that you can write to and that has room, and close the file if it is open.",
        ) from error
