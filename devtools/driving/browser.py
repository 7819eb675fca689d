"""Real Chromium, with a film as its camera."""

import os
import shutil
import time
from contextlib import closing, contextmanager
from pathlib import Path

import cv2
import numpy as np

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


class FilmCamera:
    """Chromium's camera. It loops a film of one picture, which `show` rewrites, so a busy machine misses nothing."""

    _FLICKER = (0, 1, 2)
    """Each frame is brighter by so much, since a picture that stays the very same has frozen."""

    def __init__(self, path: Path, size):
        self.path, self.size = path, size
        self._header = f"YUV4MPEG2 W{size[0]} H{size[1]} F6:1 Ip A1:1 C420jpeg\n".encode()
        path.write_bytes(self._header)
        self.show(table_picture(size=size))

    def show(self, frame):
        with self.path.open("r+b") as film:
            film.seek(len(self._header))
            for extra in self._FLICKER:
                lit = cv2.add(cv2.resize(frame, self.size), (extra, extra, extra, 0))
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


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def take_photo(page, label, frame):
    """Presses that button, and answers for the phone's own camera app."""
    with page.expect_file_chooser() as camera_app:
        button(page, label).click()
    jpeg = cv2.imencode(".jpg", frame)[1].tobytes()
    camera_app.value.set_files({"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": jpeg})
