"""Showing a file that has just been made, in the program that this computer uses for its kind."""

import os
import subprocess
import sys
from pathlib import Path


def open_in_viewer(file: Path) -> list[str]:
    """Returns a line to tell the user, or none where there is no desktop or no viewer."""
    has_desktop = sys.platform in ("win32", "darwin") or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if not has_desktop or os.environ.get("SSH_CONNECTION"):
        return []
    try:
        if sys.platform == "win32":
            os.startfile(file.absolute())
        else:
            # Typer's `launch` would let the viewer write on our screen, and end with our terminal.
            subprocess.Popen(
                ["open" if sys.platform == "darwin" else "xdg-open", file.absolute()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
    except OSError:
        return []
    return [f"Opening {file.name}, to print it from there."]
