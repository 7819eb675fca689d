from dataclasses import replace

import numpy as np
import pytest

from devtools.simulation.photos import Camera
from devtools.simulation.things import Hand, Laid

PLAIN = Camera((320, 240), 400, blur=0, noise=0, jpeg=None, uneven=0, warmth=0, cloth="dark")
RED, BLUE = (np.full((88, 63, 3), colour, np.uint8) for colour in ((0, 0, 255), (255, 0, 0)))


def colour_at(camera, picture, x, y):
    column, row = camera.project(x, y)
    return picture[round(row), round(column)].tolist()


@pytest.mark.parametrize("view", [{}, {"tilt": 40}, {"turn": 70}, {"mirrored": True}, {"shift": (15, -9)}])
def test_a_card_shows_where_the_camera_projects_it(view):
    camera = replace(PLAIN, **view)
    picture = camera.photograph([Laid(RED, 60, -30, angle=90)])
    assert colour_at(camera, picture, 60 + 39, -30 + 26) == [0, 0, 255]
    assert colour_at(camera, picture, 60, -30 + 39) != [0, 0, 255]


def test_the_picture_spans_the_table_width_and_the_far_side_looks_smaller():
    camera = replace(PLAIN, tilt=30)
    assert camera.project(200, 0) == pytest.approx((319.5, 119.5))
    assert camera.project(100, -100)[0] < camera.project(100, 0)[0] < camera.project(100, 100)[0]


def test_later_things_lie_on_top():
    assert colour_at(PLAIN, PLAIN.photograph([Laid(RED, 0, 0), Laid(BLUE, 10, 0)]), 0, 0) == [255, 0, 0]


def test_a_hand_covers_a_whole_card_and_its_arm_leaves_the_picture():
    camera, hand = replace(PLAIN, tilt=50), Hand(0, 0, angle=90)
    picture = camera.photograph([Laid(BLUE, 0, 0), hand])
    assert picture[..., 0].max() < 200
    assert picture[-1, 160].tolist() == pytest.approx(hand.tone, abs=3)


def test_detail_finer_than_a_pixel_is_averaged():
    stripes = np.zeros((880, 630, 3), np.uint8)
    stripes[:, np.arange(630) % 6 < 3] = 255
    middle = PLAIN.photograph([Laid(stripes, 0, 0, angle=10)])[105:135, 145:175]
    assert abs(middle - 127.0).max() < 20


def test_noise_is_as_strong_as_asked_and_follows_its_seed():
    camera = replace(PLAIN, noise=3)
    assert np.std(camera.photograph([], 1) - PLAIN.photograph([]).astype(float)) == pytest.approx(3, abs=0.1)
    assert np.array_equal(camera.photograph([], 1), camera.photograph([], 1))
    assert not np.array_equal(camera.photograph([], 1), camera.photograph([], 2))


def test_things_out_of_view_change_nothing():
    assert np.array_equal(PLAIN.photograph([Laid(RED, 900, 0), Hand(0, 900)]), PLAIN.photograph([]))
