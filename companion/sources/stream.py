"""A phone or network camera, reached by its URL."""

import errno
import http.client
import re
import ssl
import sys
import time
import urllib.error
import urllib.request
from collections.abc import Generator, Iterator
from urllib.parse import quote, unquote, urlsplit

import av

from companion.errors import CompanionError
from companion.sources.live import Picture
from companion.sources.passwords import without_password
from companion.sources.video_decoder import VideoDecoder, open_container

_WEB_SCHEMES = ("http", "https")
_SCHEMES = (*_WEB_SCHEMES, "rtsp", "rtsps", "rtmp", "srt", "tcp", "udp")
_EXAMPLE = "http://192.168.1.20:8080/video"
_SNAPSHOT_SECONDS = 0.1
"""How long to wait before asking again at an address that gives one picture at a time."""
_LARGEST_JPEG_BYTES = 16_000_000
_AT_ONCE = {"probesize": "32", "analyzeduration": "1"}
"""FFmpeg would otherwise study some seconds of a stream before it gave the first picture."""


class Stream:
    """The device at one URL.

    A web address is fetched here, because FFmpeg cannot tell a web page or a busy phone from a damaged stream.
    """

    remedy_when_silent = "Keep the phone awake, with its camera app open, on the same Wi-Fi as this computer."
    remedy_when_poor = "Bring it closer, and choose 1280 × 720 or more and 10 frames a second in its camera app."
    remedy_when_black = "Unlock the phone and bring its camera app to the front. Uncover its lens, or add light."
    frozen_after = 20.0  # A codec may repeat a still scene exactly, until its next key picture.

    def __init__(self, url: str, timeout: float = 4.0) -> None:
        self.name = without_password(url)
        self._url = url
        self._timeout = timeout
        try:
            self._parts = urlsplit(url)
            usable = self._parts.scheme in _SCHEMES and self._parts.hostname and self._parts.port != 0
        except ValueError:
            usable = False
        if not usable:
            escapes = " In a password, write %2F for /, %3F for ? and %23 for #." if "@" in url else ""
            raise CompanionError(f"{self.name} is not a camera's address.", f"One looks like {_EXAMPLE}.{escapes}")

    def pictures(self) -> Generator[Picture, None, None]:
        try:
            yield from self._from_the_web() if self._parts.scheme in _WEB_SCHEMES else self._through_ffmpeg()
        except urllib.error.HTTPError as error:
            error.close()
            raise self._refusal(error.code) from None
        except urllib.error.URLError as error:
            raise self._unreachable(error.reason) from None
        except (OSError, http.client.HTTPException, ValueError, av.FFmpegError):
            return  # It stalled, or dropped the line.

    def _from_the_web(self) -> Iterator[Picture]:
        opener, address = self._opener()
        while True:
            with opener.open(address, timeout=self._timeout) as response:
                kind = response.headers.get("Content-Type", "").lower()
                if kind.startswith("text/html"):
                    raise self._web_page(response.read(10_000))
                if not re.search("multipart|jpe?g|mjpg", kind):
                    break
                yield from _JpegReader(response).pictures()
            if not kind.startswith("image/"):
                return
            time.sleep(_SNAPSHOT_SECONDS)
        yield from self._through_ffmpeg()

    def _opener(self) -> tuple[urllib.request.OpenerDirector, str]:
        parts = self._parts
        address = quote(parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl(), safe="%/:?#[]@!$&'()*+,;=")
        passwords = urllib.request.HTTPPasswordMgrWithDefaultRealm()
        if parts.username is not None:
            passwords.add_password(None, address, unquote(parts.username), unquote(parts.password or ""))
        opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}),  # a proxy cannot see into the home network
            urllib.request.HTTPBasicAuthHandler(passwords),
            urllib.request.HTTPDigestAuthHandler(passwords),
        )
        return opener, address

    def _through_ffmpeg(self) -> Iterator[Picture]:
        try:
            timeouts = (2 * self._timeout, self._timeout)  # to open, and to read
            container = open_container(self._url, {"http_proxy": ""}, timeout=timeouts)
        except (av.HTTPUnauthorizedError, av.HTTPForbiddenError):
            raise self._refusal(401) from None
        except av.HTTPNotFoundError:
            raise self._refusal(404) from None
        except av.InvalidDataError:
            raise self._no_video() from None
        except av.FFmpegError as error:
            raise self._unreachable(error) from None
        with container:
            if not container.streams.video or container.streams.video[0].codec_context is None:
                raise self._no_video()
            yield from (picture.pixels for picture in VideoDecoder(container).pictures())

    def _unreachable(self, error: object) -> CompanionError:
        if isinstance(error, ssl.SSLError):
            return CompanionError(f"{self.name} cannot prove who it is.", "Use its http:// address.")
        remedy = f"Check the address. {self.remedy_when_silent}"
        if self._parts.scheme in _WEB_SCHEMES and self._parts.port is None:
            remedy += f" A phone's address has a port number, as in {_EXAMPLE}."
        if sys.platform == "darwin" and getattr(error, "errno", None) == errno.EHOSTUNREACH:
            remedy = f"Allow your terminal in System Settings > Privacy & Security > Local Network. {remedy}"
        return CompanionError(f"{self.name} cannot be reached.", remedy)

    def _web_page(self, page: bytes) -> CompanionError:
        if b"droidcam_busy" in page or b"droidcam is busy" in page.lower():
            return CompanionError(
                f"{self.name} is busy: DroidCam serves one viewer at a time.",
                "Close the browser tab or the DroidCam client that is showing it.",
            )
        return CompanionError(
            f"{self.name} is a web page, not a stream.", "Use the video's address: it often ends in /video."
        )

    def _no_video(self) -> CompanionError:
        return CompanionError(f"{self.name} sends no video in a known codec.", "Choose MJPEG or H.264 in its app.")

    def _refusal(self, status: int) -> CompanionError:
        if status in (401, 403):
            return CompanionError(
                f"{self.name} wants the right name and password.",
                f"Put them in the address: {self._parts.scheme}://NAME:PASSWORD@…",
            )
        if status == 404:
            return CompanionError(f"There is no stream at {self.name}.", "Check the address: it often ends in /video.")
        return CompanionError(f"{self.name} is busy or failing (HTTP {status}).", "Close whatever else is watching it.")


class _JpegReader:
    """Hands FFmpeg a response's bytes as they arrive, and gives up on one that goes on and on without a picture."""

    def __init__(self, response: http.client.HTTPResponse) -> None:
        self._response = response
        self._bytes_since_picture = 0

    def pictures(self) -> Iterator[Picture]:
        # "mjpeg" goes by the pictures' own markers, since phone apps often get the multipart wrapping wrong.
        with open_container(self, _AT_ONCE, format="mjpeg") as container:
            for picture in VideoDecoder(container).pictures():
                if self._bytes_since_picture > _LARGEST_JPEG_BYTES:
                    return
                self._bytes_since_picture = 0
                yield picture.pixels

    def read(self, size: int) -> bytes:
        try:
            data = self._response.read1(size) if self._bytes_since_picture <= _LARGEST_JPEG_BYTES else b""
        except (OSError, http.client.HTTPException):
            return b""  # PyAV would print an error that is raised inside FFmpeg.
        self._bytes_since_picture += len(data)
        return data
