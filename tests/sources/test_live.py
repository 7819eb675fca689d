import base64
import errno
import itertools
import subprocess
import sys
import threading
import time
import urllib.error
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from companion.errors import CompanionError
from companion.sources.cameras import Webcam
from companion.sources.live import LiveSource, Timeouts
from companion.sources.opening import open_source
from companion.sources.stream import Stream

HASTY = Timeouts(retry=0.02, silence=0.3, blocked=0.6, opening=1)
PATIENT = Timeouts(retry=0.02, silence=30, blocked=60, opening=60)


def until(frames, wanted):
    """The first frame that says `wanted`, or that passes it as a test."""
    seen = set()
    deadline = time.monotonic() + 30
    for timed in frames:
        if wanted in timed.trouble if isinstance(wanted, str) else wanted(timed):
            return timed
        seen.add(timed.trouble)
        if time.monotonic() > deadline:
            break
    pytest.fail(f"Never {wanted}, only {seen}")


def healthy(timed):
    return timed.frame is not None and not timed.trouble


@pytest.fixture
def watch():
    sources = []

    def start(device, timeouts=HASTY):
        sources.append(LiveSource(device, timeouts))
        return sources[-1].frames(50)

    yield start
    for source in sources:
        source.close()


class Machine:
    """A computer with one webcam, to which anything can be made to happen."""

    def __init__(self, **faults):
        self.cameras = {0: "Desk Cam"}
        self.busy = self.forbidden = self.frozen = self.blank = self.slow_to_open = self.blocks = False
        self.size, self.gap, self.count = (8, 1280), 0.005, 0
        self.covered, self.retrieved = False, 0
        self.opened, self.asked = [], {}
        self.released, self.unblocked = threading.Event(), threading.Event()
        vars(self).update(faults)

    def device(self, model=None):
        return Webcam(0, self.open, lambda: list(self.cameras.items()), lambda number: self.forbidden, 0.1, model=model)

    def open(self, number, backend):
        if self.slow_to_open:
            self.unblocked.wait(60)
        self.opened.append(number)
        self.model = self.cameras.get(number)
        return self

    def isOpened(self):  # noqa: N802
        return self.model is not None and not self.forbidden

    def set(self, setting, value):
        self.asked[setting] = value

    def grab(self):
        if self.blocks:
            self.unblocked.wait(60)
        time.sleep(self.gap)
        self.count += not self.frozen
        return self.model in self.cameras.values() and not self.busy

    def retrieve(self):
        self.retrieved += 1
        frame = np.full((*self.size, 3), 5 if self.covered else 128, np.uint8)
        if not self.blank:
            frame[0, 0] = (255, self.count // 256, self.count % 256)
        return True, frame

    def release(self):
        self.released.set()


def test_a_camera_is_asked_for_hd_and_only_its_newest_frame_is_kept(watch):
    machine = Machine()
    frames = watch(machine.device(), PATIENT)
    until(frames, healthy)
    target = machine.count + 40
    while machine.count < target + 20:
        time.sleep(0.01)
    _, high, low = map(int, next(frames).frame[0, 0])
    assert high * 256 + low >= target
    assert machine.asked[cv2.CAP_PROP_FRAME_WIDTH] == 1920
    assert machine.asked[cv2.CAP_PROP_FOURCC] == cv2.VideoWriter.fourcc(*"MJPG")


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"cameras": {}}, "Camera 0 was not found. Plug one in"),
        ({"cameras": {2: "Other Cam"}}, "choose another: 2 (Other Cam)"),
        ({"busy": True}, "Camera 0 (Desk Cam) is busy. Close the program"),
        ({"forbidden": True}, "no permission"),
        ({"slow_to_open": True}, "slow to start"),
        ({"frozen": True}, "frozen"),
        ({"blank": True}, "Uncover its lens"),
        ({"covered": True}, "gives a black or blank picture"),
    ],
)
def test_each_fault_is_named_and_the_camera_comes_back_when_it_is_mended(watch, fault, words):
    machine = Machine(**fault)
    frames = watch(machine.device())
    assert until(frames, words).frame is None
    assert next(frames).frame is None
    vars(machine).update({name: getattr(Machine(), name) for name in fault})
    machine.unblocked.set()
    until(frames, healthy)


@pytest.mark.parametrize(
    ("fault", "words"), [({"size": (480, 640)}, "only 640 × 480 pixels"), ({"gap": 0.25}, " a second")]
)
def test_a_poor_picture_is_given_with_a_warning(watch, fault, words):
    timed = until(watch(Machine(**fault).device(), PATIENT), lambda timed: timed.frame is not None and timed.trouble)
    assert words in timed.trouble


def test_on_windows_every_frame_is_retrieved_since_only_that_waits(monkeypatch):
    monkeypatch.setattr("companion.sources.cameras.sys", SimpleNamespace(platform="win32"))
    machine = Machine(gap=0)
    assert len(list(itertools.islice(machine.device().pictures(), 20))) == machine.retrieved == 20


def test_an_unplugged_camera_is_followed_to_its_new_number_and_no_other_is_used(watch):
    machine = Machine()
    frames = watch(machine.device(), PATIENT)
    before = until(frames, healthy)
    machine.cameras = {0: "Laptop Cam"}
    until(frames, "is unplugged")
    machine.cameras = {0: "Laptop Cam", 1: "Desk Cam"}
    assert until(frames, healthy).time > before.time
    assert machine.opened == [0, 1]


def test_a_remembered_camera_is_waited_for(watch):
    machine = Machine(cameras={0: "Laptop Cam"})
    frames = watch(machine.device("Desk Cam"), PATIENT)
    until(frames, "Camera 0 (Desk Cam) is unplugged")
    machine.cameras = {0: "Laptop Cam", 1: "Desk Cam"}
    until(frames, healthy)
    assert machine.opened == [1]


def test_a_camera_that_blocks_for_ever_is_opened_afresh(watch):
    machine = Machine()
    frames = watch(machine.device())
    until(frames, healthy)
    machine.blocks = True
    until(frames, "has stopped sending pictures")
    machine.blocks = False
    until(frames, healthy)
    assert len(machine.opened) > 1
    machine.unblocked.set()


def test_closing_waits_for_no_blocked_camera_and_releases_it_later():
    machine = Machine(blocks=True)
    source = LiveSource(machine.device(), PATIENT)
    frames = source.frames(5)
    next(frames)
    threading.Timer(0.05, source.close).start()
    assert all(timed.frame is None for timed in frames)
    assert not machine.released.is_set()
    machine.unblocked.set()
    assert machine.released.wait(30)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot sleep while Python shuts down")
def test_a_thread_that_wakes_inside_opencv_does_not_spoil_the_exit():
    program = """
import os, sys, time, types, cv2, numpy
from companion.sources.live import LiveSource
from companion.workers import stopped_at_exit
class Device:
    name = remedy_when_silent = remedy_when_poor = ""
    frozen_after = 3
    def pictures(self):
        while True:
            cv2.blur(numpy.zeros((500, 500), "uint8"), (9, 9))
        yield
class Lingers:
    def __del__(self, sleep=time.sleep):
        sleep(0.3)
sys.modules["late"] = types.ModuleType("late")
sys.modules["late"].lingers = Lingers()
with stopped_at_exit():
    next(LiveSource(Device()).frames(5))
    sys.exit(7)
"""
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, timeout=60, cwd=Path(__file__).parents[2]
    )
    assert (done.returncode, done.stderr) == (7, b"")


def jpeg(grey, size=(16, 1280)):
    return cv2.imencode(".jpg", np.full((*size, 3), grey, np.uint8))[1].tobytes()


class PhoneApp(BaseHTTPRequestHandler):
    def do_GET(self):
        phone = self.server
        if phone.login and self.headers["Authorization"] != f"Basic {base64.b64encode(phone.login).decode()}":
            self.answer(401, "WWW-Authenticate", 'Basic realm="phone"')
        elif self.path == "/":
            self.answer(200, "Content-Type", "text/html")
        elif self.path == "/busy":
            self.answer(200, "Content-Type", "text/html")
            self.wfile.write(b'<html><h5 id="droidcam_busy">')
        elif self.path == "/raw":
            self.answer(200, "Content-Type", "multipart/x-mixed-replace")
            with suppress(OSError):
                self.wfile.writelines(phone.parts)
        elif self.path == "/shot.jpg":
            self.answer(200, "Content-Type", "image/jpeg")
            self.wfile.write(jpeg(phone.grey))
        elif self.path == "/live.ts":
            self.answer(200, "Content-Type", "video/mp2t")
            with suppress(OSError):
                self.wfile.write(phone.film)
        elif self.path == "/video":
            self.answer(200, "Content-Type", "multipart/x-mixed-replace; boundary=frame")
            with suppress(OSError):
                while phone.state != "off":
                    if phone.state == "on":
                        self.wfile.write(b"--frame\r\nContent-Type: image/jpeg\r\n\r\n" + jpeg(phone.grey) + b"\r\n")
                    time.sleep(0.01)
        else:
            self.send_error(404)

    def answer(self, status, *header):
        self.send_response(status)
        self.send_header(*header)
        self.end_headers()

    def log_message(self, *args):
        pass


class Phone(ThreadingHTTPServer):
    def __init__(self, port=0, grey=50):
        super().__init__(("127.0.0.1", port), PhoneApp)
        self.state, self.grey, self.login = "on", grey, None
        self.address = f"127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *args):
        self.state = "off"
        self.shutdown()
        self.server_close()


def shows(grey):
    return lambda timed: healthy(timed) and abs(int(timed.frame[0, 0, 0]) - grey) < 8


def test_a_phone_that_stalls_drops_and_returns(watch):
    with Phone() as phone:
        frames = watch(Stream(f"http://{phone.address}/video", timeout=1))
        until(frames, shows(50))
        phone.state = "stalled"
        assert until(frames, "has stopped sending pictures").frame is None
        phone.grey, phone.state = 100, "on"
        until(frames, shows(100))
    assert until(frames, "cannot be reached").frame is None
    with Phone(phone.server_port, grey=200):
        until(frames, shows(200))


@pytest.mark.parametrize("path", ["/video", "/shot.jpg"])
def test_identical_pictures_from_a_phone_keep_coming(path):
    with Phone() as phone:
        source = open_source(f"http://{phone.address}{path}")
        frames = (timed for timed in itertools.islice(source.frames(20), 200) if timed.frame is not None)
        assert [timed.frame.max() for timed in itertools.islice(frames, 12)] == [50] * 12
        assert (source.kind, source.duration) == ("camera", None)
        source.close()


def test_other_kinds_of_stream_are_read_too(watch, tmp_path):
    writer = cv2.VideoWriter(str(tmp_path / "live.ts"), cv2.VideoWriter.fourcc(*"mpg2"), 25, (1280, 16))
    for _ in range(25):
        writer.write(np.full((16, 1280, 3), 120, np.uint8))
    writer.release()
    with Phone() as phone:
        phone.film = (tmp_path / "live.ts").read_bytes()
        assert until(watch(Stream(f"http://{phone.address}/live.ts")), shows(120)).frame.shape == (16, 1280, 3)


@pytest.mark.parametrize(("path", "words"), [("/", "is a web page"), ("/vidéo", "There is no stream")])
def test_a_wrong_address_is_explained(watch, path, words):
    with Phone() as phone:
        assert "/video" in until(watch(Stream(f"http://{phone.address}{path}")), words).trouble


def test_a_password_is_sent_but_never_shown(watch):
    with Phone() as phone:
        phone.login = b"ann:p@ss word"
        until(watch(Stream(f"http://ann:p@ss%20word@{phone.address}/video")), shows(50))
        refused = until(watch(Stream(f"http://ann:sesame@{phone.address}/video?pwd=sesame")), "name and password")
    assert "sesame" not in refused.trouble


@pytest.mark.parametrize("url", ["http://", "ftp://ann:sesame@127.0.0.1/", "http://ann:sesame/x@127.0.0.1", "http://["])
def test_what_is_no_camera_address_is_refused_at_once(url):
    with pytest.raises(CompanionError, match="not a camera's address") as refusal:
        open_source(url)
    assert "sesame" not in str(refusal.value)


def test_a_busy_droidcam_is_named(watch):
    with Phone() as phone:
        assert "Close the browser tab" in until(watch(Stream(f"http://{phone.address}/busy")), "is busy").trouble


def test_a_mac_without_the_local_network_permission_is_told_the_setting(monkeypatch):
    def forbidden(*_, **__):
        raise urllib.error.URLError(OSError(errno.EHOSTUNREACH, "No route to host"))

    monkeypatch.setattr("urllib.request.OpenerDirector.open", forbidden)
    monkeypatch.setattr("companion.sources.stream.sys", SimpleNamespace(platform="darwin"))
    with pytest.raises(CompanionError, match="Local Network"):
        next(Stream("http://127.0.0.1:8080/video").pictures())


def test_a_stream_that_goes_black_is_reported_until_it_is_back(watch):
    with Phone() as phone:
        frames = watch(Stream(f"http://{phone.address}/video"))
        until(frames, shows(50))
        phone.grey = 16
        assert until(frames, "black or blank picture. Unlock the phone").frame is None
        phone.grey = 100
        until(frames, shows(100))


def test_a_stream_that_freezes_is_reported_until_it_moves(watch):
    table = cv2.imencode(".jpg", np.random.default_rng(0).integers(0, 255, (16, 1280, 3), np.uint8))[1].tobytes()
    with Phone() as phone:
        phone.parts = itertools.repeat(table)
        stream = Stream(f"http://{phone.address}/raw")
        stream.frozen_after = 0.3
        frames = watch(stream)
        assert until(frames, "is frozen on one picture. Keep the phone awake").frame is None
        phone.parts = itertools.cycle([jpeg(100), jpeg(200)])
        until(frames, shows(100))


def greys_in(parts):
    with Phone() as phone:
        phone.parts = parts
        frames = (picture() for picture in Stream(f"http://{phone.address}/raw").pictures())
        return [round(frame.mean(), -1) for frame in frames if frame is not None]


@pytest.mark.parametrize("wrapping", [b"", b"\r\n--frame\r\n\r\n", b"--x\r\nContent-Length: 5\r\n\r\n"])
def test_pictures_are_found_however_they_are_wrapped(wrapping):
    first, second, thumbnail = jpeg(50), jpeg(100), jpeg(200, (8, 8))
    with_thumbnail = second[:2] + b"\xff\xe1" + (len(thumbnail) + 2).to_bytes(2) + thumbnail + second[2:]
    size = first.index(b"\xff\xc0") + 5
    enormous = first[:size] + b"\x30\0\x30\0" + first[size + 4 :]
    assert greys_in([wrapping + each for each in (first, enormous, with_thumbnail, first)]) == [50, 100, 50]


def test_an_endless_stream_without_pictures_is_given_up():
    assert greys_in(itertools.repeat(bytes(1_000_000))) == []
