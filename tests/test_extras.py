"""Adding an extra, with a stand-in for pip so that nothing is downloaded; and how commands are spelt."""

import json
import os
import shlex
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest

from companion import extras

ROOT = Path(__file__).parents[1]
PIP = """
import json, os, sys
with open(os.environ["PIP_CALLS"], "a") as calls:
    print(json.dumps([sys.argv[1:], open("constraints.txt").read().splitlines()]), file=calls)
sys.exit("OFFLINE" in os.environ and "ERROR: No matching distribution")
"""


@pytest.fixture
def pip_calls(tmp_path, monkeypatch):
    (tmp_path / "pip.py").write_text(PIP)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("PIP_CALLS", str(tmp_path / "calls"))
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    (tmp_path / "set-up.json").write_text('{"extras": "test"}')
    return lambda: [json.loads(line) for line in (tmp_path / "calls").read_text().splitlines()]


def test_each_extra_is_one_of_the_projects():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    assert set(extras.EXTRAS) == set(listed) - {"test", "train", "dev"}


def test_it_gets_the_tested_versions_and_leaves_what_is_installed(cli, pip_calls, tmp_path, monkeypatch):
    monkeypatch.setattr(metadata, "distributions", lambda: [metadata.distribution("numpy")])
    assert "Added the [text] extra" in cli("install", "text").out
    (first, constraints), (second, _) = pip_calls()
    assert first[-1].startswith("onnxruntime") and second[-2] == "--no-deps" and second[-1].startswith("rapidocr")
    pinned = {line.partition("=")[0] for line in constraints}
    assert sys.version_info >= (3, 15) or ("rapidocr" in pinned and "numpy" not in pinned)
    assert json.loads((tmp_path / "set-up.json").read_text()) == {"extras": "test text"}


def test_a_failure_and_an_unknown_name_are_explained(cli, pip_calls, tmp_path, monkeypatch):
    monkeypatch.setenv("OFFLINE", "1")
    failed, unknown = cli("install", "heic"), cli("install", "--", "--upgrade")
    assert failed.code == 2 and "No matching distribution" in failed.err and "internet" in failed.err
    assert unknown.code == 2 and "The extras are voice, text, heic." in unknown.err
    assert len(pip_calls()) == 1 and json.loads((tmp_path / "set-up.json").read_text()) == {"extras": "test"}


def test_messages_and_help_name_the_command_that_run_py_was_given(cli, monkeypatch):
    monkeypatch.setenv("COMPANION_COMMAND", "py run.py")
    assert "`py run.py history` lists the games" in cli("void", "7").err
    assert "`py run.py install heic`" in str(extras.MissingExtra("No.", "heic"))


@pytest.mark.skipif(sys.platform == "win32", reason="it types the command into a POSIX shell")
@pytest.mark.parametrize("is_on_the_path", [True, False])
def test_the_command_in_a_message_works_as_it_stands(is_on_the_path):
    def run(line):
        path = str(Path(sys.executable).parent) if is_on_the_path else os.defpath
        return subprocess.run(line, shell=True, capture_output=True, text=True, env=os.environ | {"PATH": path})

    typed = run(f"{shlex.quote(sys.executable)} -m companion void 7").stderr.split("`")[1]
    assert ("/" not in typed) == is_on_the_path and "no games yet" in run(typed).stdout
