"""What differs between systems, and what keeps native libraries from spoiling the screen."""

import os
import re
import shlex
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_STDERR = 2
_TRIM_THRESHOLD, _MMAP_THRESHOLD, _SPARE_BYTES = -1, -3, 2**25
"""Two of glibc's `mallopt` settings, and their value: room for a 4K frame."""


def hush() -> None:
    """Turn off OpenCV's and FFmpeg's logs, parts of which go to standard output. Call before importing cv2."""
    for name, value in {"OPENCV_LOG_LEVEL": "SILENT", "OPENCV_FFMPEG_LOGLEVEL": "-8"}.items():  # -8 is AV_LOG_QUIET
        os.environ[name] = value
        if sys.platform == "win32":  # OpenCV's FFmpeg uses the old C library, which has an environment of its own.
            import ctypes

            ctypes.cdll.msvcrt._putenv(f"{name}={value}".encode())


def keep_freed_memory() -> None:
    """glibc hands each frame's memory back to the system, and fetching it again takes longer than filling it."""
    if sys.platform == "linux":
        import ctypes

        with suppress(AttributeError):  # another C library
            for setting in _TRIM_THRESHOLD, _MMAP_THRESHOLD:
                ctypes.CDLL(None).mallopt(setting, _SPARE_BYTES)


@contextmanager
def native_output_hidden() -> Iterator[None]:
    """Discard what is written to file descriptor 2, while Python's own standard error still gets through."""
    original = sys.__stderr__
    if original is None or original.fileno() != _STDERR:  # there is none, or it is hidden already
        yield
        return
    original.flush()
    # Left open for good: a log handler or a console made meanwhile may hold on to it.
    real = os.fdopen(os.dup(_STDERR), "w", buffering=1, encoding=original.encoding, errors=original.errors)
    # Textual draws on sys.__stderr__. A sys.stderr that someone has redirected stays theirs.
    names = [name for name in ("stderr", "__stderr__") if getattr(sys, name) is original]
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        _point_stderr_at(nowhere.fileno())
    for name in names:
        setattr(sys, name, real)
    try:
        yield
    finally:
        with suppress(OSError):  # the terminal may be gone
            real.flush()
        _point_stderr_at(real.fileno())
        for name in names:
            setattr(sys, name, original)


def _point_stderr_at(descriptor: int) -> None:
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        # A library with a C runtime of its own keeps the old handle. Were that closed, Windows would give its number
        # to the next file opened, and the library's log would go into that file.
        protect_from_close = 2
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(_STDERR))
        ctypes.windll.kernel32.SetHandleInformation(handle, protect_from_close, protect_from_close)
    os.dup2(descriptor, _STDERR)


def notice_new_cameras() -> None:
    """macOS updates its list of cameras only while the main thread's run loop runs, so call this there now and then."""
    if sys.platform == "darwin" and threading.current_thread() is threading.main_thread():
        with suppress(ImportError):
            import CoreFoundation  # comes with cv2-enumerate-cameras

            CoreFoundation.CFRunLoopRunInMode(CoreFoundation.kCFRunLoopDefaultMode, 0, False)


def pip_command(arguments: str) -> str:
    """A command for this Python's pip that can be pasted into the system's terminal."""
    if sys.platform != "win32":
        return f"{shlex.quote(sys.executable)} -m pip {arguments}"
    if re.fullmatch(r"[\w:\\.-]+", sys.executable):
        return f"{sys.executable} -m pip {arguments}"
    # PowerShell takes a quoted program for a string, and its own way round that is an error in the Command Prompt.
    return f'py -m pip --python "{sys.executable}" {arguments}'
