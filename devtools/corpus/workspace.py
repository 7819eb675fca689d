"""A scratch copy of the inputs with a data folder of its own, in which commands are run."""

import io
import json
import lzma
import os
import shutil
import tempfile
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

from companion.cli.main import run

INPUTS = Path(__file__).parent / "inputs"
_HOME = Path("home")


@contextmanager
def workspace():
    """It is the current folder meanwhile, so that no output names a path of this machine."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        shutil.copytree(INPUTS, ".", dirs_exist_ok=True)
        _HOME.mkdir()
        with patch.dict(os.environ, COMPANION_HOME=str(_HOME.resolve())):
            yield


def unpacked(name):
    path = Path(name)
    path.with_suffix("").write_bytes(lzma.decompress(path.read_bytes()))
    return path.with_suffix("").as_posix()


def forget_games():
    """Only the cache is kept, which saves drawing the decks for each command."""
    for path in _HOME.iterdir():
        if path.is_file():
            path.unlink()


def companion(command, typed=""):
    """Runs a command, and gives the lines of its transcript."""
    out, err, code = io.StringIO(), io.StringIO(), 0
    with redirect_stdout(out), redirect_stderr(err), patch("sys.stdin", io.StringIO(typed)):
        try:
            run(command.split())
        except SystemExit as ending:
            code = ending.code or 0
    printed = out.getvalue()
    lines = json_lines(json.loads(printed)) if printed and "--json" in command else printed.splitlines()
    warnings = [f"stderr: {line}" for line in err.getvalue().splitlines()]
    return [f"$ companion {command}", *lines, *warnings, f"exit {code}", ""]


def json_lines(value, path=""):
    """A line for each part that is short enough to read, so that a diff shows just what has changed."""
    text = json.dumps(value, ensure_ascii=False)
    if len(text) < 200 or not isinstance(value, dict | list | tuple):
        return [f"{path or '.'} = {text}"]
    if isinstance(value, dict):
        return [line for key, part in value.items() for line in json_lines(part, f"{path}.{key}")]
    return [line for part in value for line in json_lines(part, f"{path}[]")]
