import importlib.util
import io
import itertools
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import ANY

import numpy as np
import pytest

from companion import doctor
from companion.sources import cameras, opening
from companion.sources.source import TimedFrame


@pytest.fixture(autouse=True)
def bare_machine(monkeypatch, tmp_path):
    monkeypatch.setenv("COMPANION_HOME", str(tmp_path / "not" / "yet"))
    monkeypatch.setenv("COMPANION_LISTEN", "127.0.0.1")
    monkeypatch.setattr(cameras, "list_cameras", list)


def finding(subject):
    return next(found for found in doctor.examine() if subject in found.subject)


def test_a_sound_machine_passes_and_nothing_is_left_behind(tmp_path):
    before = list(tmp_path.iterdir())
    findings = doctor.examine()
    assert all(found.ok or found.optional for found in findings)
    assert all(found.remedy for found in findings if not found.ok)
    assert list(tmp_path.iterdir()) == before
    assert "phone" in finding("Camera").remedy


def test_it_works_when_opencv_cannot_load(tmp_path):
    (tmp_path / "cv2.py").write_text("raise ImportError('libGL.so.1: cannot open shared object file')")
    program = (
        f"import sys; sys.path[:0] = [{str(tmp_path)!r}]; from companion import doctor; print(doctor.examine()[1])"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, cwd=Path(__file__).parents[1]
    )
    assert "ok=False" in done.stdout
    assert "apt install libgl1" in done.stdout


@pytest.mark.parametrize(
    ("system", "error", "words"),
    [
        ("linux", ImportError("libgthread-2.0.so.0: cannot open"), "opencv-python-headless"),
        ("win32", ImportError("DLL load failed while importing cv2"), "Media Feature Pack"),
        ("darwin", ImportError("Symbol not found"), "opencv-python<5"),
        ("darwin", ModuleNotFoundError("No module named 'cv2'"), "--force-reinstall opencv-python"),
    ],
)
def test_opencv_has_a_remedy_on_each_system(monkeypatch, system, error, words):
    monkeypatch.setattr(sys, "platform", system)
    assert words in doctor.opencv_remedy(error)


@pytest.mark.parametrize(
    ("module", "subject", "optional"),
    [("zxingcpp", "zxing", False), ("av", "PyAV", False), ("pyzbar", "pyzbar", True), ("pillow_heif", "HEIC", True)],
)
def test_a_missing_library_is_a_finding(monkeypatch, module, subject, optional):
    monkeypatch.setitem(sys.modules, module, None)
    found = finding(subject)
    assert (found.ok, found.optional) == (False, optional)
    assert "install" in found.remedy.lower()


def refuse(*_, **__):
    raise TypeError("an unexpected keyword argument")


@pytest.mark.parametrize(
    ("target", "stand_in", "subject"),
    [
        ("zxingcpp.read_barcodes", lambda *_, **__: [], "zxing"),
        ("av.open", refuse, "PyAV"),
        ("companion.sources.video_decoder.VideoDecoder.pictures", lambda *_, **__: iter(()), "PyAV"),
        ("cv2.QRCodeDetector", refuse, "OpenCV"),
        ("companion.printing.faces.draw_face", lambda *_: None, "Cards"),
    ],
)
def test_a_library_that_loads_but_does_not_do_its_job_fails(monkeypatch, target, stand_in, subject):
    monkeypatch.setattr(target, stand_in)
    found = finding(subject)
    assert not (found.ok or found.optional) and found.remedy


@pytest.mark.parametrize(
    ("extra", "target", "subject"),
    [
        ("pillow_heif", "companion.sources.photos.photo_from_bytes", "HEIC"),
        ("onnxruntime", "companion.vision.text.models.read_line", "Print on bought"),
    ],
)
def test_an_extra_is_put_to_work(monkeypatch, extra, target, subject):
    if not importlib.util.find_spec(extra):
        pytest.skip(f"{extra} is not installed")
    assert finding(subject).ok
    monkeypatch.setattr(target, refuse)
    assert not finding(subject).ok


def test_what_cannot_be_tested_from_here_is_not_ok():
    findings = {found.subject: found for found in doctor.examine()}
    assert not any(findings[subject].ok for subject in ("Firewall", "Guest Wi-Fi", "Phone camera"))


def test_each_camera_is_named_with_what_it_really_gives_in_bounded_time(monkeypatch):
    def film(height, width, trouble="", changes=True):
        return (TimedFrame(n, np.full((height, width, 3), 99 + n * changes), trouble) for n in itertools.count())

    shots = {
        "0": film(720, 1280),
        "2": film(480, 640, "Bring it closer."),
        "4": itertools.repeat(TimedFrame(0, None, "It is busy.")),
        "5": film(720, 1280, changes=False),
        "6": itertools.chain([next(film(720, 1280))], itertools.repeat(TimedFrame(1, None, "It has stopped."))),
    }
    closed = []
    monkeypatch.setattr(doctor, "time", SimpleNamespace(monotonic=itertools.count(step=0.25).__next__))
    monkeypatch.setattr(cameras, "list_cameras", {0: "Desk", 2: "Old", 4: "Taken", 5: "Stuck", 6: "Loose"}.items)
    monkeypatch.setattr(
        opening,
        "open_source",
        lambda spec: SimpleNamespace(frames=lambda per_second: shots[spec], close=lambda: closed.append(spec)),
    )
    assert [(it.subject, it.ok, it.detail, it.remedy) for it in doctor.examine() if "Camera" in it.subject] == [
        ("Camera 0: Desk", True, "1280 × 720 pixels", ""),
        ("Camera 2: Old", False, "640 × 480 pixels", "Bring it closer."),
        ("Camera 4: Taken", False, "Gives no picture.", "It is busy."),
        ("Camera 5: Stuck", False, "1280 × 720 pixels", ANY),
        ("Camera 6: Loose", False, "1280 × 720 pixels", "It has stopped."),
    ]
    assert closed == list(shots)


class Terminal(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("columns", "no_color", "encoding", "ok"), [("80", "", "utf-8", True), ("79", "1", "cp1252", False)]
)
def test_the_terminal_is_judged_on_size_colour_and_text(monkeypatch, columns, no_color, encoding, ok):
    for name, value in {"COLUMNS": columns, "LINES": "24", "TERM": "xterm-256color", "NO_COLOR": no_color}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("rich.console.WINDOWS", False)  # There, Rich asks the real console and not TERM.
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: False)
    monkeypatch.setattr(sys, "__stdout__", Terminal(io.BytesIO(), encoding))
    assert [found.ok for found in doctor.examine() if "Terminal" in found.subject] == [ok] * 3


def test_a_data_folder_that_cannot_be_made_is_reported(tmp_path):
    (tmp_path / "not").touch()
    assert "cannot be written" in finding("Data folder").detail


def test_a_full_disk_is_reported(monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1_000_000))
    assert "Make room" in finding("Data folder").remedy
