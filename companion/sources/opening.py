"""From what the user typed to a source."""

import glob
import os
import re
import unicodedata
from pathlib import Path

from companion.dragged import unquoted, unwrapped
from companion.errors import CompanionError
from companion.sources.cameras import Webcam, ask_permission, camera_name, list_cameras, present_number
from companion.sources.live import LiveSource
from companion.sources.passwords import without_password
from companion.sources.photo_source import PhotoSource
from companion.sources.photos import file_header, in_natural_order, is_photo, load_photo, photos_in
from companion.sources.source import Source

PHONE = "phone"
"""The source that is a phone's browser. It needs a server, so it is opened above this package."""

_CAMERA_NUMBER = re.compile(r"(?i)(?:(?:/dev/)?video|(?:web)?cam(?:era)?)?[ :#]*([0-9]{1,2})(?:: .*)?")
_NAMED_CAMERA = re.compile(r"(?i)camera ([0-9]{1,2}) \((.+)\)")
"""As `camera_name` writes it. The name decides, since numbers change from one day to the next."""
_SCHEME = re.compile(r"(?i)(https?|rtsps?)(?::[/\\]*|//)(?=[^/\\]|$)|(\w{2,})://")
_HOST = re.compile(
    r"(?i)([^/@\s]+@)?"  # a name and password
    r"((\d{1,3}(\.\d{1,3}){3}|\[[0-9a-f:]+\]|localhost|[\w.-]+\.(local|lan)|www\.[\w.-]+)(:\d+)?|[\w.-]{2,}:\d{2,5})"
    r"([/?].*)?"
    r"|[^/\\@\s:]{2,}:[^/\\]*@[\w.-]+([/?].*)?"  # With a password before it, any word is a host.
)
_IP_AND_PORT = re.compile(
    r"^((?:\w+://)?)(\d{1,3})[.,] ?(\d{1,3})[.,] ?(\d{1,3})[.,] ?(\d{1,3})(?: ?[:;.,] ?| )(?=\d{2,5}\b)"
)
"""As it is copied by eye from a phone's screen, or typed on a number pad that has a comma for its dot."""
_SOURCES = "a camera's number, phone, a stream's address that starts with http://, a video, a photo or a folder"


def plain_source(typed: str) -> str:
    """The one spelling of a source: a camera's number, `PHONE`, a URL with its scheme, or a path.

    A remembered camera that is not plugged in has no number, and keeps its name.
    """
    if named := _NAMED_CAMERA.fullmatch(typed.strip().strip("'\"")):
        number = present_number(int(named[1]), named[2], dict(list_cameras()))
        return named[0] if number is None else str(number)
    path, text = unquoted(typed), unwrapped(typed)
    if _exists(path) and not _is_keyword(path):
        path = os.path.expanduser(path)  # noqa: PTH111 - Path's own raises for an unknown user
        device = re.fullmatch("/dev/video([0-9]{1,2})", os.path.realpath(path))  # as a link in /dev/v4l leads to
        return device[1] if device else path
    if text.lower().startswith("file:"):
        return path
    narrow = unicodedata.normalize("NFKC", text)  # Chinese and Japanese keyboards type wide digits and colons.
    return _camera(narrow) or _url(narrow) or text


def is_live(typed: str) -> bool:
    source = plain_source(typed)
    return _is_keyword(source) or _is_url(source) or bool(_NAMED_CAMERA.fullmatch(source))


def lasting_source(typed: str) -> str:
    """A spelling that means the same on another day and in another folder: a camera's name, or a file's full path."""
    source = plain_source(typed)
    if _is_number(source):
        model = dict(list_cameras()).get(int(source))
        return camera_name(int(source), model) if model else source
    return str(Path(source).absolute()) if _exists(source) and not _is_keyword(source) else source


def open_source(typed: str) -> Source:
    """Open a camera, a URL, a video, a photo, a folder of photos, or the photos that fit a pattern such as *.jpg.

    A bad file is refused here. A camera is not touched before `frames`, which reports its troubles.
    """
    source = plain_source(typed)
    named = _NAMED_CAMERA.fullmatch(source)
    if named or _is_number(source):
        ask_permission()
        return LiveSource(Webcam(int(named[1]), model=named[2]) if named else Webcam(int(source)))
    if _is_url(source):
        from companion.sources.stream import Stream  # FFmpeg, urllib and ssl are slow to import

        return LiveSource(Stream(source))
    if not source:
        raise CompanionError("No source was named.", f"Give {_SOURCES}.")
    path = Path(source)
    if not _exists(source):
        return _photos_like(source)
    if path.is_dir():
        if photos := photos_in(path):
            return PhotoSource(path.name or source, photos)
        raise CompanionError(
            f"The folder {path} has no photos.", "Name one with JPEG, PNG, WebP or HEIC pictures, or one video file."
        )
    if is_photo(path) or _is_photo_by_another_name(path):
        load_photo(path, longest=64)
        return PhotoSource(path.name, [path])
    from companion.sources.video import Video

    return Video(path)


def _exists(path: str) -> bool:
    return "\0" not in path and os.path.lexists(os.path.expanduser(path))  # noqa: PTH111 - as above


def _is_number(source: str) -> bool:
    return bool(re.fullmatch("[0-9]{1,2}", source))


def _is_keyword(text: str) -> bool:
    """These keep their meaning beside a file of the same name, which can be given as ./NAME."""
    return bool(re.fullmatch(f"(?i)(/dev/video)?[0-9]{{1,2}}|{PHONE}", text))


def _is_url(source: str) -> bool:
    return bool(re.match(r"\w{2,}://", source))


def _camera(text: str) -> str | None:
    if number := _CAMERA_NUMBER.fullmatch(text):
        return number[1]
    words = text.casefold().removeprefix("my ")
    if words in (PHONE, "iphone", "android", "mobile"):
        return PHONE
    if words in ("camera", "webcam"):
        return "0"
    if len(words) < 4 or re.search(r"[/\\]|\.\w{2,5}$", words):
        return None
    named = [str(number) for number, name in list_cameras() if words in name.casefold()]
    return named[0] if len(named) == 1 else None


def _url(text: str) -> str | None:
    text = re.sub(r"(?i)^https?://(?=\w+://)", "", text)  # pasted after a typed http://
    text = _IP_AND_PORT.sub(r"\1\2.\3.\4.\5:", text)
    if scheme := _SCHEME.match(text):
        return f"{(scheme[1] or scheme[2]).lower()}://{text[scheme.end() :]}"
    if _HOST.fullmatch(text):
        return f"{'rtsp' if re.search(':8?554(/|$)', text) else 'http'}://{text}"
    return None


def _photos_like(pattern: str) -> PhotoSource:
    """Windows, and a field on a screen, leave a pattern for the program to expand."""
    found = glob.glob(os.path.expanduser(pattern)) if re.search("[*?]", pattern) else []  # noqa: PTH111, PTH207
    if photos := in_natural_order(path for path in map(Path, found) if is_photo(path)):
        return PhotoSource(pattern, photos)
    if pattern.startswith("/dev/"):
        raise CompanionError(f"No camera is at {pattern[:300]}.", "Plug it in. 'companion doctor' lists the cameras.")
    shown = without_password(pattern)[:300]  # It may be a mistyped address.
    raise CompanionError(f"There is no file {shown}.", f"Check its name and folder. A source is {_SOURCES}.")


def _is_photo_by_another_name(path: Path) -> bool:
    is_film = path.suffix.lower() in (".mjpg", ".mjpeg")
    return file_header(path).startswith((b"\xff\xd8\xff", b"\x89PNG")) and not is_film
