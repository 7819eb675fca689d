"""What works on this machine, and how to mend the rest.

A finding is ok only if the thing has just done its job. Each check imports what it examines, so that a broken library
is a finding and not a crash.
"""

import codecs
import io
import os
import platform
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from companion import awake, extras, native, paths
from companion.core.cards import SHOW_DECK
from companion.errors import CompanionError
from companion.invocation import respelt
from companion.storage import settings

if TYPE_CHECKING:
    from PIL.Image import Image

    from companion.frames import Frame
    from companion.sources.source import Source

_TEST_CODE = "HORSE SHOW"
_TEST_FILM = Path(__file__).with_name("doctor.mp4")
"""One second of H.264, as phones record it, in which five frames show `_test_picture`."""
_SMALLEST_TERMINAL = (80, 24)
_LEAST_FREE_BYTES = 50_000_000
_SECONDS_A_CAMERA = 6.0
_SECONDS_FOR_ALL_CAMERAS = 20.0
"""The longest waits for a first picture, so that the check ends soon even when cameras hang."""
_SECONDS_TO_JUDGE_RATE = 1.5
"""How long a camera is watched after its first picture, which is enough to count them and see them change."""
_VISUAL_CPP = "Install Microsoft's Visual C++ Redistributable"


@dataclass(frozen=True)
class Finding:
    """The result of one check."""

    subject: str
    ok: bool
    detail: str
    remedy: str = ""
    """With `ok`, it is only advice."""
    optional: bool = False
    """Every game can be played without it."""


def examine() -> list[Finding]:
    opencv = _tried("OpenCV and libGL" if sys.platform == "linux" else "OpenCV", _opencv, _reinstall("opencv-python"))
    set_up_again = "Mend the lines above first. If there are none, delete .venv and run run.py again."
    return [
        _python(),
        opencv,
        _tried("Films (PyAV)", _film, _reinstall("av")),
        _tried("QR reader (zxing-cpp)", _zxing, _reinstall("zxing-cpp")),
        _tried("Cards", _card, set_up_again),
        _tried("Second QR reader (pyzbar)", _zbar, _zbar_remedy(), optional=True),
        _tried("HEIC photos", _heic, _reinstall("pillow-heif"), optional=True),
        _tried("Print on bought cards", _print, _reinstall("onnxruntime"), optional=True),
        *(_cameras() if opencv.ok else [Finding("Camera", False, "Needs OpenCV.", opencv.remedy)]),
        *_phone(),
        _tried("Staying awake", _awake, _reinstall("wakepy"), optional=True),
        _tried("Loudspeaker", _loudspeaker, _reinstall("miniaudio"), optional=True),
        _tried("Voice", _voice, _reinstall("miniaudio"), optional=True),
        *_terminal(),
        _data_folder(),
    ]


def _tried(subject: str, trial: Callable[[], str], remedy: str, *, optional: bool = False) -> Finding:
    """The trial returns what it has shown. The remedy is for a failure that brings none of its own."""
    try:
        return Finding(subject, True, respelt(trial()), optional=optional)
    except CompanionError as error:
        return Finding(subject, False, error.cause, error.remedy or remedy, optional)
    except Exception as error:  # noqa: BLE001 - a broken library may raise anything
        return Finding(subject, False, f"Does not work: {type(error).__name__}: {error}", remedy, optional)


def _expect(found: object, right: object, job: str) -> None:
    if found != right:
        raise CompanionError(f"Cannot {job}.")


def opencv_remedy(error: ImportError) -> str:
    """What to do when `import cv2` fails with this error."""
    if any(library in str(error) for library in ("libGL", "libglib", "libgthread", "libxcb", "libX")):
        return (
            "Install libGL: 'sudo apt install libgl1 libglib2.0-0' (Fedora: 'sudo dnf install mesa-libGL glib2'). "
            f"Or do without it: {native.pip_command('uninstall -y opencv-python')} "
            f"and then {_install('opencv-python-headless')}"
        )
    if "DLL load failed" in str(error):
        return f"{_VISUAL_CPP}, and on an N edition of Windows the Media Feature Pack."
    if sys.platform == "darwin" and not isinstance(error, ModuleNotFoundError):
        return "An older macOS needs an older OpenCV: " + _install('"opencv-python<5"')
    return _reinstall("opencv-python")


def _install(arguments: str) -> str:
    """Without --only-binary, pip would start compiling a release that has no wheel for an older system."""
    return native.pip_command(f"install --only-binary :all: {arguments}")


def _reinstall(package: str) -> str:
    return f"Install it again: {_install(f'--force-reinstall {package}')}"


def _for_this_system(*, linux: str, macos: str, windows: str) -> str:
    return {"darwin": macos, "win32": windows}.get(sys.platform, linux)


def _python() -> Finding:
    detail = f"{platform.python_version()} on {platform.system()} {platform.machine()}"
    if sys.maxsize < 2**32:
        return Finding("Python", False, f"{detail}, 32-bit", "Install a 64-bit Python from python.org.")
    return Finding("Python", True, detail)


def _opencv() -> str:
    try:
        import cv2
    except ImportError as error:
        raise CompanionError(f"Does not load: {error}", opencv_remedy(error)) from None
    _expect(cv2.QRCodeDetector().detect(_frame_of(_test_picture()))[0], True, "find a pattern in a test picture")
    return f"{cv2.__version__}, finds a pattern in a test picture"


def _film() -> str:
    import av
    import numpy as np

    from companion.sources.video import Video

    dark = _frame_of(_test_picture()) < 128
    try:
        frames = [timed.frame for timed in Video(_TEST_FILM).frames(per_second=5)]
    except CompanionError:
        frames = []  # Its remedy would be for a user's own film.
    _expect([frame is not None and np.array_equal(frame < 128, dark) for frame in frames], [True] * 5, "play a film")
    return f"{av.__version__}, plays a test film"


def _frame_of(picture: "Image") -> "Frame":
    import numpy as np

    return np.ascontiguousarray(np.asarray(picture.convert("RGB"))[:, :, ::-1])


def _test_picture() -> "Image":
    import segno
    from PIL import Image

    code = segno.make_qr(_TEST_CODE)
    pixels = bytes(0 if dark else 255 for row in code.matrix_iter(scale=4) for dark in row)
    width, height = code.symbol_size(scale=4)
    return Image.frombytes("L", (int(width), int(height)), pixels)


def _zxing() -> str:
    import zxingcpp

    _expect([code.text for code in zxingcpp.read_barcodes(_test_picture())], [_TEST_CODE], "read a test code")
    return "Reads a test code"


def _card() -> str:
    from PIL import ImageOps

    from companion.decks.loading import load_deck
    from companion.printing.faces import render_face
    from companion.vision.reader import DeckReader

    card = load_deck(SHOW_DECK).cards[0]
    on_a_table = _frame_of(ImageOps.expand(render_face(card, dpi=100), 100, "darkgreen"))
    with tempfile.TemporaryDirectory() as cache:
        sightings = DeckReader([card], Path(cache)).read(on_a_table).sightings
    _expect([sighting.card for sighting in sightings], [card], "read a card that it has drawn")
    return "Draws a card, and reads it back"


def _zbar() -> str:
    try:
        from pyzbar import pyzbar
    except (ImportError, OSError):
        raise CompanionError("libzbar does not load. Cards are read without it.") from None
    codes = pyzbar.decode(_test_picture(), [pyzbar.ZBarSymbol.QRCODE])
    _expect([code.data for code in codes], [_TEST_CODE.encode()], "read a test code")
    return "Reads a test code"


def _zbar_remedy() -> str:
    return _for_this_system(
        linux="Run 'sudo apt install libzbar0' (Fedora: 'sudo dnf install zbar').",
        macos="Run 'brew install zbar', and on Apple silicon 'export DYLD_FALLBACK_LIBRARY_PATH=/opt/homebrew/lib'.",
        windows=f"{_VISUAL_CPP} for Visual Studio 2013.",
    )


def _heic() -> str:
    import numpy as np

    from companion.sources.photos import photo_from_bytes

    try:
        import pillow_heif
    except ImportError:
        raise extras.MissingExtra("An iPhone's own format needs an extra.", "heic") from None
    picture, photo = _test_picture(), io.BytesIO()
    pillow_heif.from_pillow(picture.convert("RGB")).save(photo, quality=90)
    read = photo_from_bytes(photo.getvalue(), "A test photo")
    _expect(np.array_equal(read < 128, _frame_of(picture) < 128), True, "read a test photo")
    return f"pillow-heif {pillow_heif.__version__}, reads a test photo"


def _print() -> str:
    from PIL import Image, ImageDraw

    from companion.vision.text import models

    if not models.is_installed():
        raise extras.MissingExtra("Reading it needs an extra.", "text")
    page = Image.new("RGB", (200, 100), "white")
    ImageDraw.Draw(page).text((30, 30), "Jumper 7", "black", font_size=32)
    frame = _frame_of(page)
    lines = [models.read_line(box.cut_from(frame)) for box in models.find_lines(frame)]
    _expect("".join(letter.text.strip() for line in lines for letter in line), "Jumper7", "read a test line")
    return "Reads a test line"


def _cameras() -> list[Finding]:
    from companion.sources import cameras, opening

    found = cameras.list_cameras()
    if not found:
        remedy = "Plug in a webcam, use a phone with --source phone, or play with --mode keys."
        return [Finding("Camera", False, "None was found.", remedy, optional=True)]
    seconds = min(_SECONDS_A_CAMERA, _SECONDS_FOR_ALL_CAMERAS / len(found))
    return [_camera(f"Camera {number}: {name}", opening.open_source(str(number)), seconds) for number, name in found]


def _camera(subject: str, source: "Source", seconds: float) -> Finding:
    from companion.sources.picture_health import PictureHealth

    health = PictureHealth(frozen_after=_SECONDS_TO_JUDGE_RATE / 2)  # A game waits longer before it says so.
    deadline = time.monotonic() + seconds
    detail, trouble = "Gives no picture.", ""
    with closing(source):
        for timed in source.frames(per_second=5):
            trouble = timed.trouble
            if timed.frame is not None:
                detail = f"{timed.frame.shape[1]} × {timed.frame.shape[0]} pixels"
                deadline = min(deadline, time.monotonic() + _SECONDS_TO_JUDGE_RATE)
                if not health.admits(timed.frame, timed.time):
                    trouble = "Its picture never changes. Uncover its lens, or unplug it and plug it in again."
            if time.monotonic() >= deadline:
                break
    return Finding(subject, not trouble, detail, trouble, optional=True)


def _phone() -> list[Finding]:
    from companion.web import diagnosis

    return [Finding(check.subject, check.ok, check.detail, check.remedy, optional=True) for check in diagnosis.checks()]


def _awake() -> str:
    with awake.kept_awake():
        return "The system agrees to stay awake during a game"


def _loudspeaker() -> str:
    from companion.voice.speaker import Speaker

    if not settings.recall("sound", True):
        raise CompanionError("Sound is turned off.", "Press F8 or Ctrl+S in the app, or run 'companion --sound'.")
    Speaker().close()
    return "A sound device opens; 'companion voice' lets you hear it"


def _voice() -> str:
    from companion.voice.voices import check_voice, chosen_model

    better = "" if chosen_model() else "; 'companion voice --use natural' gives a more natural one"
    return f"{check_voice()} makes a test sentence{better}"


def _terminal() -> list[Finding]:
    terminal = sys.__stdout__  # Inside the app, sys.stdout is Textual's stand-in.
    if not (terminal and terminal.isatty()):
        remedy = "Run it in a terminal window to get the screens."
        return [
            Finding("Terminal", False, "Output goes to a file or a pipe, so games are told in words.", remedy, True)
        ]
    from rich.console import Console

    columns, rows = shutil.get_terminal_size()
    roomy = columns >= _SMALLEST_TERMINAL[0] and rows >= _SMALLEST_TERMINAL[1]
    colours = {"truecolor": "Millions of", "256": "256"}.get(Console(file=terminal).color_system or "")
    encoding = codecs.lookup(terminal.encoding).name
    better_terminal = _for_this_system(
        linux="Unset NO_COLOR, and run 'export TERM=xterm-256color'.",
        macos="Unset NO_COLOR, and use iTerm2 or run 'export TERM=xterm-256color'.",
        windows="Use Windows Terminal, from the Microsoft Store.",
    )
    unicode = _for_this_system(
        linux="Run 'export LC_ALL=C.UTF-8'.",
        macos="Run 'export LC_ALL=en_US.UTF-8'.",
        windows="Use Windows Terminal, and run 'setx PYTHONUTF8 1'.",
    )
    colourful = colours is not None and not os.environ.get("NO_COLOR")
    return [
        _judged("Terminal size", roomy, f"{columns} × {rows}", "Enlarge the window to 80 × 24 or more."),
        _judged(
            "Terminal colour", colourful, f"{colours if colourful else 'Few or no'} colours", better_terminal, True
        ),
        _judged("Terminal text", encoding == "utf-8", encoding.upper(), unicode),
    ]


def _judged(subject: str, ok: bool, detail: str, remedy: str, optional: bool = False) -> Finding:
    return Finding(subject, ok, detail, "" if ok else remedy, optional)


def _data_folder() -> Finding:
    folder = paths.data_folder().absolute()
    elsewhere = "set COMPANION_HOME to another folder."
    try:
        nearest = next((place for place in (folder, *folder.parents) if place.exists()), folder)
        free = shutil.disk_usage(nearest).free
        if free >= _LEAST_FREE_BYTES:
            with tempfile.TemporaryFile(dir=nearest, buffering=0) as trial:
                trial.write(b"trial")
    except OSError as error:
        remedy = f"Make it a folder that you may write in, or {elsewhere}"
        return Finding("Data folder", False, f"{folder} cannot be written: {error.strerror}.", remedy)
    detail = f"{folder}, {free // 10**6:,} MB free"
    return _judged("Data folder", free >= _LEAST_FREE_BYTES, detail, f"Make room on that disk, or {elsewhere}")
