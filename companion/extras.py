"""The optional libraries, which can be added to this Python while the program runs."""

import importlib
import json
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from companion.errors import CompanionError
from companion.invocation import command
from companion.workers import stop_if_told

KEY = "Ctrl+X"
"""It offers the missing extras on every screen of the app."""
_DISTRIBUTION = "horse-show-companion"
_NEWEST_TESTED_PYTHON = (3, 14)
"""As in run.py: a later one may have no wheels for the tested versions, and gets the newest."""
_WITHOUT_DEPENDENCIES = {"rapidocr"}
"""Only its model files are used, and its dependencies would put the usual OpenCV over a headless one."""
_POLL_SECONDS = 0.2
_LONGEST_REASON = 300


class Extra(NamedTuple):
    purpose: str
    modules: tuple[str, ...]


EXTRAS = {
    "voice": Extra("a natural voice", ("piper", "huggingface_hub")),
    "text": Extra("reading the print on bought cards", ("onnxruntime", "rapidocr")),
    "heic": Extra("iPhone photos", ("pillow_heif",)),
}
"""By their names in pyproject.toml."""


class MissingExtra(CompanionError):
    """A job that can be done once this extra has been added."""

    def __init__(self, cause: str, extra: str) -> None:
        super().__init__(cause, how_to_add(extra))
        self.extra = extra


def how_to_add(name: str) -> str:
    return f"Add the [{name}] extra: press {KEY} in the app, or run `{command(f'install {name}')}`."


def is_installed(name: str) -> bool:
    return all(map(find_spec, EXTRAS[name].modules))


def install(name: str) -> str:
    """Returns what to tell the user. A library that is there already keeps its version, since it may be in use."""
    if name not in EXTRAS:
        raise CompanionError(f"There is no extra {name[:40]!r}.", f"The extras are {', '.join(EXTRAS)}.")
    requirements = _requirements(name)
    alone = [wanted for wanted in requirements if _package(wanted) in _WITHOUT_DEPENDENCIES]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        constraints, log = Path(scratch, "constraints.txt"), Path(scratch, "log.txt")
        constraints.write_text("\n".join(_tested_versions()), encoding="utf-8")
        pip = ["pip", "install", "--disable-pip-version-check", "--no-input", "--quiet", "--only-binary", ":all:"]
        pip += ["--constraint", constraints.name]
        if not find_spec("pip"):  # Some tools make an environment without it.
            _run(name, ["ensurepip"], log)
        _run(name, [*pip, *(wanted for wanted in requirements if wanted not in alone)], log)
        if alone:
            _run(name, [*pip, "--no-deps", *alone], log)
    importlib.invalidate_caches()
    _tell_run_py(name)
    later = "" if is_installed(name) else " Start the companion again to use it."
    return f"Added the [{name}] extra, for {EXTRAS[name].purpose}.{later}"


def _requirements(name: str) -> list[str]:
    from importlib import metadata  # slow to import

    try:
        listed = [line.partition(";") for line in metadata.requires(_DISTRIBUTION) or ()]
    except metadata.PackageNotFoundError:
        raise CompanionError("The companion is not installed in this Python.", "Start it with run.py.") from None
    return [wanted.strip() for wanted, _, marker in listed if re.search(rf"extra == ['\"]{name}['\"]", marker)]


def _tested_versions() -> list[str]:
    """The constraints, which lie in the installed package or beside it, for what is not yet installed."""
    from importlib import metadata

    files = [folder / "constraints.txt" for folder in Path(__file__).parents[:2]]
    file = next(filter(Path.is_file, files), None)
    if not file or sys.version_info[:2] > _NEWEST_TESTED_PYTHON:
        return []
    installed = {_package(found.name or "") for found in metadata.distributions()}
    return [line for line in file.read_text(encoding="utf-8").splitlines() if _package(line) not in installed]


def _package(requirement: str) -> str:
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement)[0]).lower()


def _run(name: str, module: list[str], log: Path) -> None:
    """If the program ends meanwhile, pip is left to finish, since half a library is worse than none."""
    with log.open("wb") as output:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", *module],
            cwd=log.parent,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    while process.poll() is None:
        stop_if_told()
        time.sleep(_POLL_SECONDS)
    if process.returncode:
        lines = log.read_text(encoding="utf-8", errors="replace").strip().splitlines()
        reason = next((line for line in reversed(lines) if line.lower().startswith("error")), "".join(lines[-1:]))
        raise CompanionError(
            f"The [{name}] extra could not be added ({reason[:_LONGEST_REASON]}).",
            "Check the internet connection and the room on the disk. "
            "docs/troubleshooting.md lists the systems that cannot have it.",
        )


def _tell_run_py(name: str) -> None:
    """So that it installs the extra again whenever it has to make its environment afresh."""
    path = Path(sys.prefix, "set-up.json")
    with suppress(OSError, ValueError, KeyError):
        receipt = json.loads(path.read_text(encoding="utf-8"))
        receipt["extras"] = " ".join(sorted({*receipt["extras"].split(), name}))
        path.write_text(json.dumps(receipt), encoding="utf-8")
