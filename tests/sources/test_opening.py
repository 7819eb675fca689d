"""Sources as people write them. Nothing here connects to an address."""

import os
import sys

import numpy as np
import pytest

from companion.errors import CompanionError
from companion.sources import opening
from companion.sources.opening import is_live, lasting_source, open_source, plain_source
from companion.sources.photos import save_photo


@pytest.fixture(autouse=True)
def machine(monkeypatch, tmp_path):
    monkeypatch.setattr(opening, "list_cameras", lambda: [(0, "FaceTime HD Camera"), (2, "Logitech HD C920")])
    monkeypatch.chdir(tmp_path)
    for name in ("My Photos/10.png", "My Photos/2.png", "camera/1.png", "phone/1.png", "2/1.png"):
        save_photo(np.zeros((8, 8, 3), np.uint8), tmp_path / name)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *[(typed, "2") for typed in ("2", " 2 ", "２", "/dev/video2", "Camera 2", "cam2", "webcam #2", "logitech")],
        *[("Camera 2: Logitech HD C920", "2"), ("Camera 2 (Logitech HD C920)", "2"), ("Webcam", "0")],
        *[(typed, "phone") for typed in ("phone", "My phone", "'PHONE' ")],
        *[
            (typed, "http://127.0.0.1:8080/video")
            for typed in (
                *("127.0.0.1:8080/video", "HTTP://127.0.0.1:8080/video ", "http:/127.0.0.1:8080/video"),
                *("http//127.0.0.1:8080/video", "<http://127.0.0.1:8080/video>", "127.0.0.1：8080/video"),
                *("http:\\\\127.0.0.1:8080/video", "http://http://127.0.0.1:8080/video", "127,0,0,1:8080/video"),
                *("127.0.0.1 : 8080/video", "http://127.0.0.1.8080/video", "\u200e127.0.0.1:8080/video"),
            )
        ],
        *[(typed, f"http://{typed}") for typed in ("localhost/video", "ann:pw@phone.test:4747", "[::1]:8080/video")],
        ("127.0.0.1:8554/live", "rtsp://127.0.0.1:8554/live"),
    ],
)
def test_a_live_source(typed, meant):
    assert (plain_source(typed), is_live(typed)) == (meant, True)


@pytest.mark.parametrize(
    "typed",
    [
        *("My Photos", '"My Photos"', "'My Photos' ", "My Photos/", "My Photos/*.png", "URL"),
        *(
            "& 'My Photos'",
            "\u202aMy Photos",
            "$HERE/My Photos",
            "%HERE%\\My Photos" if os.name == "nt" else "My\\ Photos ",
        ),
    ],
)
def test_a_folder(tmp_path, monkeypatch, typed):
    monkeypatch.setenv("HERE", str(tmp_path))
    typed = (tmp_path / "My Photos").as_uri() if typed == "URL" else typed
    assert not is_live(typed) and len(list(open_source(typed).frames(5))) == 2


@pytest.mark.parametrize("typed", ["camera", "./phone", "./2"])
def test_a_folder_with_a_cameras_name(typed):
    assert open_source(typed).kind == "photos"


@pytest.mark.parametrize("typed", ["game.mp4", "C:\\films\\1.mp4", "HD C", "phone.test/video", "*.jpg", "*\0/*"])
def test_what_is_none_of_them_is_told_what_a_source_can_be(typed):
    with pytest.raises(CompanionError, match=r"no file.*camera's number.*http://"):
        open_source(typed)


@pytest.mark.parametrize(
    ("later", "meant"),
    [
        ({0: "FaceTime HD Camera", 2: "Logitech HD C920"}, "2"),
        ({1: "Logitech HD C920", 2: "Ann's iPhone"}, "1"),
        ({1: "Logitech HD C920", 2: "Logitech HD C920"}, "2"),
        ({2: "Ann's iPhone"}, "Camera 2 (Logitech HD C920)"),
    ],
)
def test_a_remembered_camera_is_found_by_its_name_and_no_other_takes_its_place(monkeypatch, later, meant):
    remembered = lasting_source("2")
    monkeypatch.setattr(opening, "list_cameras", later.items)
    assert (plain_source(remembered), is_live(remembered)) == (meant, True)


def test_other_sources_last_as_they_are_or_by_their_full_path(tmp_path):
    assert [lasting_source(typed) for typed in ("7", "my phone", "", "My Photos")] == [
        *("7", "phone", ""),
        str(tmp_path / "My Photos"),
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has its cameras under /dev")
def test_a_link_to_a_camera_is_that_camera_and_other_links_are_called_what_they_are(tmp_path):
    for name, target in {"by-id": "/dev/video2", "null": "/dev/null", "gone": "/nowhere"}.items():
        (tmp_path / name).symlink_to(target)
    assert (plain_source("by-id"), lasting_source("by-id")) == ("2", "Camera 2 (Logitech HD C920)")
    for typed, cause in {"null": "is a device", "gone": "link to /nowhere", "/dev/v4l/by-id/x": "No camera"}.items():
        with pytest.raises(CompanionError, match=cause):
            open_source(typed)


@pytest.mark.parametrize(
    "typed",
    [
        *(f"http://ann:{password}@cam/video" for password in ("sesame", "sesame@sesame", "sesame/key=sesame")),
        *(f"rtsp://cam/video?user=ann&{name}=sesame@sesame" for name in ("pwd", "loginpas", "Token")),
        *("ann:sesame@cam/video", "ann:sesame/sesame@cam", "htp:/ann:sesame@cam", "htp//ann:sesame@cam"),
        *("http://ann:sesame#sesame@cam", "http://ann:sesame?sesame@cam", "cam/video?password=sesame"),
    ],
)
def test_a_password_is_in_no_name_and_no_error_however_the_address_is_typed(typed):
    try:
        shown = open_source(typed).name
    except CompanionError as error:
        shown = str(error)
    assert "…" in shown and "sesame" not in shown
