#!/usr/bin/env python3
"""Sets up the companion in its own .venv, and starts it. All it needs is Python 3.11 or newer.

    python3 run.py                 the home screen
    python3 run.py demo            watch a whole game
    python3 run.py test [ARGS]     the tests; ARGS go to pytest
    python3 run.py ARGS            the same as `companion ARGS`

It installs the tested versions in constraints.txt. COMPANION_EXTRAS=heic,dev also installs those extras, which stay.
"""

# This file keeps to Python 3.6's syntax, so that an old Python gets as far as the message below.
import sys

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(f"The companion needs Python 3.11 or newer, not {sys.version.split()[0]}. Get it from python.org.")

import json
import os
import shlex
import shutil
import signal
import subprocess
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NoReturn

_ROOT = Path(__file__).resolve().parent
_VENV = _ROOT / ".venv"
_PYTHON = _VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
_CONSTRAINTS = "constraints.txt"
_NEWEST_TESTED_PYTHON = (3, 14)
"""The tested versions may have no wheels for a later Python, which therefore gets the newest that have."""
_RECEIPT = _VENV / "set-up.json"
"""What was installed, and where. It is empty while a set-up is under way, and so after one that was interrupted."""


class _SetUpFailed(Exception):
    pass


def _main(arguments: list[str]) -> NoReturn:
    testing = arguments[:1] == ["test"]
    extras = set(os.environ.get("COMPANION_EXTRAS", "").replace(",", " ").split()) | ({"test"} if testing else set())
    try:
        if not _is_ready(extras):
            with _one_at_a_time():
                if not _is_ready(extras):
                    _set_up(extras)
    except _SetUpFailed as failure:
        sys.exit(str(failure))
    except OSError as error:
        sys.exit(f"Set-up failed: {error}. Put the whole project in a folder that is yours and has 1 GB free.")
    except KeyboardInterrupt:
        _say("Set-up was stopped. It will start again next time.")
        sys.exit(130)
    if testing:
        _test(arguments[1:])
    os.environ["COMPANION_COMMAND"] = _as_typed()
    _become("companion", arguments)


def _as_typed() -> str:
    """What starts this file, for the commands that messages and sheets name."""
    python = sys.orig_argv[0]
    if Path(python).is_absolute():  # A launcher has stood in between.
        usual = shutil.which("py" if sys.platform == "win32" else "python3")
        is_ours = usual and (sys.platform == "win32" or Path(usual).resolve() == Path(sys.executable).resolve())
        python = Path(usual).stem if usual and is_ours else sys.executable
    words = [python, sys.argv[0]]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def _test(arguments: list[str]) -> NoReturn:
    if not any(os.path.exists(argument.partition("::")[0]) for argument in arguments):  # noqa: PTH110
        os.chdir(_ROOT)  # no tests are named from the caller's folder
    in_parallel = [] if any("no:xdist" in argument for argument in arguments) else ["-n", "auto"]
    _become("pytest", ["-rfEs", *in_parallel, *arguments])  # -r says why a test was skipped; a later -n wins


def _become(module: str, arguments: list[str]) -> NoReturn:
    command = [str(_PYTHON), "-P", "-m", module, *arguments]  # -P: no file in the caller's folder is taken for a module
    if sys.platform == "win32":
        # Windows has no true exec. Ctrl-C reaches the child as well, and is for the child to answer.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


def _receipt() -> dict[str, str]:
    try:
        return dict(json.loads(_RECEIPT.read_text(encoding="utf-8")))
    except (OSError, ValueError):
        return {}


def _project_checksum() -> str:
    return str(zlib.crc32(b"".join((_ROOT / name).read_bytes() for name in ("pyproject.toml", _CONSTRAINTS))))


def _is_sound(receipt: dict[str, str]) -> bool:
    """A virtual environment survives neither a move nor the loss of the Python it was made from."""
    return receipt.get("folder") == str(_ROOT) and _PYTHON.exists()


def _is_ready(extras: set[str]) -> bool:
    receipt = _receipt()
    return _is_sound(receipt) and receipt["project"] == _project_checksum() and extras <= set(receipt["extras"].split())


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """Wait for any other set-up. The system drops the lock if its holder dies."""
    with Path(__file__).open("rb") as lock:
        if sys.platform == "win32":
            import msvcrt

            lock.seek(1 << 30)  # far past the end, since Windows lets nobody read what is locked
            for _ in range(60):  # each try waits ten seconds
                with suppress(OSError):
                    msvcrt.locking(lock.fileno(), msvcrt.LK_LOCK, 1)
                    break
        else:
            import fcntl

            with suppress(OSError):  # some network drives have no locks
                fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _set_up(extras: set[str]) -> None:
    _say(f"Setting up in {_VENV}. This takes about a minute, and only once.")
    before = _receipt()
    extras = extras | set(before.get("extras", "").split())
    if _PYTHON.exists() and not _RECEIPT.exists():
        # Somebody's own environment is added to, never emptied. Some tools make one without pip.
        subprocess.run([_PYTHON, "-m", "ensurepip"], capture_output=True)
    elif _is_sound(before):
        _RECEIPT.write_text("")
    else:
        _make_environment()
    if not _install("--editable", ".[{}]".format(",".join(sorted(extras))) if extras else "."):
        if _is_sound(before):
            _RECEIPT.write_text(json.dumps(before))  # what worked without the network still does
        raise _SetUpFailed(
            "The libraries could not be installed; pip's reason is above. "
            "Set-up needs the internet and 1 GB of disk: check both, and run this again. "
            "If pip found no matching distribution, see docs/troubleshooting.md for the systems that will do."
        )
    _link_without_accents()
    if sys.platform == "linux":
        _do_without_libgl()
    receipt = {"folder": str(_ROOT), "project": _project_checksum(), "extras": " ".join(sorted(extras))}
    _RECEIPT.write_text(json.dumps(receipt))
    _say("Ready.")


def _make_environment() -> None:
    python = getattr(sys, "_base_executable", sys.executable)  # never the one inside .venv, which is about to go
    try:
        made = subprocess.run([python, "-m", "venv", "--clear", _VENV], stdout=subprocess.DEVNULL).returncode == 0
    finally:
        _VENV.mkdir(exist_ok=True)
        _RECEIPT.write_text("")
    if not made:
        raise _SetUpFailed(
            "This Python cannot make a virtual environment. On Debian or Ubuntu run "
            f"'sudo apt install python3.{sys.version_info.minor}-venv'; elsewhere install Python from python.org."
        )


def _link_without_accents() -> None:
    """pip links to the project by its full path in UTF-8, which Python on Windows may misread: C:/Users/Zoë."""
    packages = "Lib/site-packages" if sys.platform == "win32" else "lib/*/site-packages"
    for link in _VENV.glob(f"{packages}/*horse_show_companion*.pth"):
        link.write_text(os.path.relpath(_ROOT, link.parent))


def _do_without_libgl() -> None:
    """OpenCV's usual build needs desktop libraries for its windows. We open none, so the headless one will do."""
    trial = subprocess.run([_PYTHON, "-P", "-c", "import cv2"], capture_output=True)
    if trial.returncode == 0 or b".so" not in trial.stderr:
        return
    _say("This machine lacks libGL, so OpenCV's headless build is taking the usual one's place.")
    # Both builds own the same files, so neither may stay half there.
    _pip("uninstall", "--yes", "--quiet", "opencv-python", "opencv-python-headless")
    if not _install("--no-deps", "opencv-python-headless>=4.10"):
        raise _SetUpFailed("OpenCV could not be installed. Check the internet connection, and run this again.")


def _install(*arguments: str) -> bool:
    """Wheels only: on an older Mac pip then takes an older OpenCV, and does not spend an hour compiling the newest."""
    tested = ["--constraint", _CONSTRAINTS] if sys.version_info[:2] <= _NEWEST_TESTED_PYTHON else []
    return _pip("install", *arguments, "--only-binary", ":all:", *tested)


def _pip(*arguments: str) -> bool:
    command = [str(_PYTHON), "-m", "pip", "--disable-pip-version-check", "--no-input", "--quiet", *arguments]
    return subprocess.run(command, cwd=_ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode == 0


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    _main(sys.argv[1:])
