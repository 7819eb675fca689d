"""Stand-ins for a phone and a TV: plain requests, and real Chromium with a film as its camera."""

import http.client
import io
import json
import os
import shutil
import ssl
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import cv2
import numpy as np
import pytest
from PIL import Image

PATIENCE = 60
"""Seconds. Nothing takes this long unless it is broken, even on a busy machine."""
_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
_USUAL_PLACES = (
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
BROWSER = next(filter(None, map(shutil.which, (*_BROWSERS, *_USUAL_PLACES))), None)
NO_BROWSER = "No browser is installed: the pages' tests need Chromium, Chrome or Edge."
SECOND_LOOPBACK = "127.0.0.2"
"""It stands for another device, or for another network."""
needs_second_loopback = pytest.mark.skipif(sys.platform == "darwin", reason="macOS has one loopback address")


class Reply(NamedTuple):
    status: int
    body: bytes
    headers: dict

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.body)


def connect(url):
    parts = urlsplit(url)
    if parts.scheme == "http":
        return http.client.HTTPConnection(parts.netloc, timeout=PATIENCE)
    past_the_warning = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    past_the_warning.check_hostname, past_the_warning.verify_mode = False, ssl.CERT_NONE
    return http.client.HTTPSConnection(parts.netloc, timeout=PATIENCE, context=past_the_warning)


def path_of(url):
    return "/" + url.split("/", 3)[3]


def request(url, body=None, kind="image/jpeg", headers=None):
    """A GET, or with a body a POST. A dict is sent as JSON."""
    if isinstance(body, dict):
        body, kind = json.dumps(body), "application/json"
    with closing(connect(url)) as connection:
        sent = {"Content-Type": kind, **(headers or {})}
        connection.request("GET" if body is None else "POST", path_of(url), body, sent)
        answer = connection.getresponse()
        return Reply(answer.status, answer.read(), {name.lower(): value for name, value in answer.getheaders()})


def state_at(url, wanted=lambda state: True):
    """The first state in the page's events that is `wanted`."""
    deadline = time.monotonic() + PATIENCE
    with closing(connect(url)) as connection:
        connection.request("GET", f"{path_of(url)}/events")
        for line in connection.getresponse():
            assert time.monotonic() < deadline
            if line.startswith(b"data: {") and wanted(state := json.loads(line[5:])):
                return state
    raise AssertionError("The events ended.")


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def table_picture(seed=0, size=(320, 180)):
    """Patches as large as cards, on a plain cloth."""
    picture, chance = np.full((size[1], size[0], 3), 70, np.uint8), np.random.default_rng(seed)
    for x, y in chance.uniform(0.05, 0.85, (10, 2)) * size:
        cv2.rectangle(picture, (int(x), int(y)), (int(x + size[0] / 16), int(y + size[0] / 12)), (240, 220, 200), -1)
    return picture


def jpeg(frame, **options):
    file = io.BytesIO()
    Image.fromarray(frame[:, :, ::-1]).save(file, "JPEG", **options)
    return file.getvalue()


class FilmCamera:
    """Chromium's camera. It loops a film of one picture, which `show` rewrites, so a busy machine misses nothing."""

    _FLICKER = (0, 1, 2)
    """Each frame is brighter by so much, since a picture that stays the very same has frozen."""

    def __init__(self, path: Path, size):
        self.path, self._size = path, size
        self._header = f"YUV4MPEG2 W{size[0]} H{size[1]} F6:1 Ip A1:1 C420jpeg\n".encode()
        path.write_bytes(self._header)
        self.show(table_picture(size=size))

    def show(self, frame):
        with self.path.open("r+b") as film:
            film.seek(len(self._header))
            for extra in self._FLICKER:
                lit = cv2.add(cv2.resize(frame, self._size), (extra, extra, extra, 0))
                film.write(b"FRAME\n" + cv2.cvtColor(lit, cv2.COLOR_BGR2YUV_I420).tobytes())


@contextmanager
def chromium(camera: FilmCamera | None = None):
    """127.0.0.1 counts as secure whatever the page, so pages are opened as table.test. No other name resolves."""
    from playwright.sync_api import sync_playwright

    flags = ["--host-resolver-rules=MAP table.test 127.0.0.1, MAP * ~NOTFOUND", "--no-proxy-server"]
    if camera:
        flags += ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={os.fspath(camera.path)}"]
    with (
        sync_playwright() as playwright,
        closing(playwright.chromium.launch(executable_path=BROWSER, args=flags)) as browser,
    ):
        yield browser


def open_page(context, url):
    """Opens the page as a parent would, past the certificate's warning if there is one."""
    from playwright.sync_api import Error

    page = context.new_page()
    try:
        page.goto(url.replace("127.0.0.1", "table.test"))
    except Error as error:
        assert "ERR_CERT_AUTHORITY_INVALID" in str(error)
        page.click("#details-button")
        page.click("#proceed-link")
    page.wait_for_selector("[role=status]", state="attached")
    return page
