"""The cameras plugged into this computer."""

import os
import sys
from collections.abc import Callable, Generator
from contextlib import suppress
from pathlib import Path

import cv2

from companion import native
from companion.errors import CompanionError
from companion.frames import Frame
from companion.sources.live import Picture

# DirectShow, because Media Foundation can take 20 seconds to open a camera.
_BACKENDS = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION, "linux": cv2.CAP_V4L2}
_PERMISSION_REMEDIES = {
    "win32": "In Settings > Privacy & security > Camera, let desktop apps use the camera.",
    "darwin": "Allow your terminal in System Settings > Privacy & Security > Camera, then start the terminal again.",
    "linux": "Run 'sudo usermod -aG video $USER', then log out and in again.",
}
_NOT_YET_ASKED, _ALLOWED = 0, 3  # AVAuthorizationStatus
_FAILED_GRABS_IN_A_ROW = 3
"""A driver may drop a frame or two. After this many, the camera is opened afresh."""


def list_cameras() -> list[tuple[int, str]]:
    """Each camera's number and name."""
    native.notice_new_cameras()
    try:
        from cv2_enumerate_cameras import enumerate_cameras

        found = enumerate_cameras(_backend())  # without a backend, each would be listed once for every backend
    except (ImportError, OSError, RuntimeError, ValueError):
        return []  # a camera can still be opened by its number
    return sorted((camera.index, str(camera.name or f"Camera {camera.index}")) for camera in found)


def camera_name(number: int, model: str | None) -> str:
    """As it is shown, and as it is remembered."""
    return f"Camera {number} ({model})" if model else f"Camera {number}"


def present_number(last_number: int, model: str, cameras: dict[int, str]) -> int | None:
    """Where a camera is now. Of two of one model, the one that has its last number is taken."""
    numbers = [number for number, name in cameras.items() if name == model]
    return last_number if last_number in numbers else next(iter(numbers), None)


def ask_permission() -> None:
    """Have macOS put its question to the user, without waiting for the answer. Best called on the main thread."""
    if sys.platform == "darwin" and _mac_permission() == _NOT_YET_ASKED:
        import AVFoundation

        AVFoundation.AVCaptureDevice.requestAccessForMediaType_completionHandler_(
            AVFoundation.AVMediaTypeVideo, lambda _allowed: None
        )


def _is_forbidden(number: int) -> bool:
    if sys.platform == "win32":
        import winreg

        consent = r"Software\Microsoft\Windows\CurrentVersion\CapabilityAccessManager\ConsentStore\webcam"
        for place in (consent, consent + r"\NonPackaged"):
            with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, place) as key:
                if winreg.QueryValueEx(key, "Value")[0] == "Deny":
                    return True
    device = Path(f"/dev/video{number}")
    return _mac_permission() != _ALLOWED or (device.exists() and not os.access(device, os.R_OK | os.W_OK))


def _mac_permission() -> int:
    if sys.platform == "darwin":
        import AVFoundation  # comes with cv2-enumerate-cameras

        return int(AVFoundation.AVCaptureDevice.authorizationStatusForMediaType_(AVFoundation.AVMediaTypeVideo))
    return _ALLOWED


def _backend() -> int:
    return _BACKENDS.get(sys.platform, cv2.CAP_ANY)


class Webcam:
    """One camera of this computer, as a live device. Tests pass in stand-ins for the machine."""

    remedy_when_silent = "Check its cable, or unplug it and plug it in again."
    remedy_when_poor = "Bring it closer, add light, and plug it straight into the computer, not a hub."
    remedy_when_black = "Uncover its lens, switch it on, or add light."

    def __init__(
        self,
        number: int,
        capture: Callable[[int, int], cv2.VideoCapture] | None = None,
        cameras: Callable[[], list[tuple[int, str]]] = list_cameras,
        is_forbidden: Callable[[int], bool] = _is_forbidden,
        frozen_after: float = 3.0,
        *,
        model: str | None = None,
    ) -> None:
        """Given the `model` that it had on an earlier day, it opens no other camera that now has the number."""
        self.name = camera_name(number, model)
        self._number = number
        self._capture = capture or cv2.VideoCapture
        self._cameras = cameras
        self._is_forbidden = is_forbidden
        self.frozen_after = frozen_after
        self._model = model

    def pictures(self) -> Generator[Picture, None, None]:
        self._find()
        capture = self._capture(self._number, _backend())
        try:
            if not capture.isOpened():
                raise self._why_closed()
            _ask_for_hd(capture)
            worked = False
            while picture := self._next_picture(capture):
                worked = True
                yield picture
            self._find()
            if not worked:
                raise self._why_closed()
        finally:
            capture.release()

    def _next_picture(self, capture: cv2.VideoCapture) -> Picture | None:
        for _ in range(_FAILED_GRABS_IN_A_ROW):
            if not capture.grab():
                continue
            if sys.platform != "win32":
                return lambda: self._decode(capture)
            # DirectShow's grab returns at once. Only retrieving waits for a frame, so skipping it would spin a core.
            if (frame := self._decode(capture)) is not None:
                return lambda: frame
        return None

    def _find(self) -> None:
        """Follow the camera by name: unplugging changes the numbers, and ours may pass to the laptop's own camera."""
        cameras = dict(self._cameras())
        if self._model is None:
            self._model = cameras.get(self._number)
        elif (number := present_number(self._number, self._model, cameras)) is not None:
            self._number = number
        else:
            raise CompanionError(f"{self.name} is unplugged.", "Plug it in again; it will be picked up by itself.")
        self.name = camera_name(self._number, self._model)

    def _why_closed(self) -> CompanionError:
        if self._is_forbidden(self._number):
            remedy = _PERMISSION_REMEDIES.get(sys.platform, _PERMISSION_REMEDIES["linux"])
            return CompanionError(f"There is no permission to use {self.name}.", remedy)
        if self._model is None:
            others = ", ".join(f"{number} ({model})" for number, model in self._cameras())
            remedy = f"Plug it in, or choose another: {others}." if others else "Plug one in, or use a phone as one."
            return CompanionError(f"{self.name} was not found.", remedy)
        return CompanionError(f"{self.name} is busy.", "Close the program that is using it, such as a video call.")

    def _decode(self, capture: cv2.VideoCapture) -> Frame | None:
        got, frame = capture.retrieve()
        return frame if got else None


def _ask_for_hd(capture: cv2.VideoCapture) -> None:
    """Without MJPG, USB has room for only about five HD frames a second."""
    compressed = [(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))]
    size = [(cv2.CAP_PROP_FRAME_WIDTH, 1920), (cv2.CAP_PROP_FRAME_HEIGHT, 1080)]
    # DirectShow forgets the format when the size changes; V4L offers sizes for the format it has.
    for setting, value in size + compressed if sys.platform == "win32" else compressed + size:
        capture.set(setting, value)
