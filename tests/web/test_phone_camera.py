"""The phone as a source, on a clock of the test's own."""

import numpy as np
import pytest

from companion.web.orientation import OrientationKeeper
from companion.web.phone_camera import PhoneCamera, PhoneSource
from devtools.driving.browser import table_picture


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def camera(clock):
    camera = PhoneCamera(clock)
    camera.note_offered()
    return camera


def test_each_step_of_pairing_says_what_to_do_next(camera, clock):
    PhoneSource(camera)
    assert "Waiting for a phone" in camera.trouble
    clock.now += 31
    assert "guest network" in camera.trouble
    assert "firewall" in camera.trouble
    camera.note_handshake()
    assert "Show Details" in camera.trouble
    camera.note_page_opened()
    assert "Press Start camera" in camera.trouble
    camera.report_fault("a", "refused")
    assert "Allow Camera" in camera.trouble
    camera.receive("a", table_picture())
    assert camera.trouble == ""


@pytest.mark.parametrize(("fault", "cause"), [(None, "stopped sending"), ("hidden", "locked"), ("closed", "reloaded")])
def test_a_phone_that_goes_away_gives_no_picture_and_never_ends_the_source(camera, clock, fault, cause):
    source = PhoneSource(camera)
    frames = source.frames(1000)
    camera.receive("a", table_picture())
    assert next(frames).frame is not None

    if fault:
        camera.report_fault("a", fault)
    else:
        clock.now += 600
    away = next(frames)
    assert away.frame is None
    assert cause in away.trouble

    clock.now += 1
    camera.receive("a", table_picture())
    back = next(frames)
    assert back.frame is not None
    assert (back.trouble, back.time) == ("", clock.now)
    source.close()
    assert list(frames) == []


@pytest.mark.parametrize(
    ("picture", "cause", "is_read"),
    [(np.zeros((180, 320, 3), np.uint8), "black", False), (table_picture(), "frozen", True)],
)
def test_a_black_or_frozen_picture_is_reported_until_it_is_well_again(camera, clock, picture, cause, is_read):
    frames = PhoneSource(camera).frames(1000)
    for _ in range(20):
        clock.now += 0.2
        camera.receive("a", picture)
    timed = next(frames)
    assert (cause in timed.trouble, timed.frame is not None) == (True, is_read)

    camera.receive("a", table_picture(1))
    timed = next(frames)
    assert (timed.trouble, timed.frame is not None) == ("", True)


def test_a_slow_reader_gets_only_the_newest_frame(camera):
    frames = PhoneSource(camera).frames(1000)
    for seed in range(5):
        camera.receive("a", table_picture(seed))
    assert np.array_equal(next(frames).frame, table_picture(4))


def test_slow_wifi_is_named_and_its_frames_are_still_read(camera, clock):
    frames = PhoneSource(camera).frames(50)
    for seed in range(7):
        clock.now += 1
        camera.receive("a", table_picture(seed))
        timed = next(frames)
        assert timed.frame is not None
    assert "Wi-Fi is slow" in timed.trouble


def test_a_second_phone_must_ask_to_take_over_and_cannot_stop_the_first(camera, clock):
    assert camera.receive("first", table_picture())
    assert not camera.receive("second", table_picture(1))
    camera.report_fault("second", "refused")
    assert camera.trouble == ""

    assert camera.receive("second", table_picture(1), taking_over=True)
    assert "Another phone" in camera.trouble
    assert not camera.receive("first", table_picture())
    clock.now += 3
    assert camera.receive("first", table_picture())


@pytest.mark.parametrize("turns", [1, 2, 3])
@pytest.mark.parametrize("seed", range(4))
def test_frames_are_turned_back_when_only_the_screen_rotated(turns, seed):
    keeper, table = OrientationKeeper(), table_picture(seed)
    keeper.steadied(table)
    keeper.steadied(np.zeros_like(np.rot90(table, turns)))
    table[20:70, 40:100] = (120, 150, 210)  # A hand has come into view meanwhile.
    on_phone = np.rot90(table, turns)
    assert np.array_equal(keeper.steadied(on_phone), table)

    x, y = keeper.on_phone((70 / 320, 45 / 180))
    assert tuple(on_phone[int(y * on_phone.shape[0]), int(x * on_phone.shape[1])]) == (120, 150, 210)


def test_a_phone_that_was_really_turned_gives_its_new_view_and_says_so(camera):
    camera.receive("a", table_picture(0))
    upright = np.rot90(table_picture(1))
    camera.receive("a", upright)
    assert np.array_equal(camera.newest, upright)
    assert "was turned" in camera.trouble
