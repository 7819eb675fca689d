import io
import json
import os
from dataclasses import dataclass

import pytest

from companion import native

# Before OpenCV loads, as in the real command; the tests already run on every core.
native.hush()
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
os.environ["WAKEPY_FAKE_SUCCESS"] = "1"  # The tests leave the real desktop's sleep alone.


def pytest_collection_modifyitems(items):
    """The browser plays a show in real time. Begun first, its waits pass while other workers are busy."""
    items.sort(key=lambda item: item.path.name != "test_browser.py")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("COMPANION_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def no_loudspeaker(monkeypatch):
    import miniaudio

    def refuse(**_):
        raise miniaudio.MiniaudioError("the tests are silent")

    monkeypatch.setattr(miniaudio, "PlaybackDevice", refuse)


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs a command in this process."""
    from companion.cli.main import run

    def call(*arguments, stdin=""):
        typed = stdin if isinstance(stdin, bytes) else stdin.encode()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed), "utf-8"))
        with pytest.raises(SystemExit) as exit_:
            run([str(argument) for argument in arguments])
        return Outcome(exit_.value.code or 0, *capsys.readouterr())

    return call
