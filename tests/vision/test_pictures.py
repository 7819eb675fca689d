import numpy as np
import pytest

from companion.vision.geometry import project
from companion.vision.pictures import Crop, cut_out, sample

RAMPS = np.dstack([*np.meshgrid(np.arange(120), np.arange(90)), np.zeros((90, 120))]).astype(np.float32)
"""Each pixel's first two channels are its own x and y."""


@pytest.mark.parametrize(
    "crop", [Crop.reduced(RAMPS, (10, 20, 101, 80), 3.5), Crop.scaled(RAMPS, (10, 20, 100, 80), 0.4)]
)
def test_a_crop_knows_where_its_pixels_came_from(crop):
    places = np.float32([(1, 1), (20, 12)])
    in_picture = sample(crop.pixels, *places.T)[:, :2]
    assert crop.to_picture(places) == pytest.approx(in_picture, abs=0.1)
    assert project(crop.matrix, places) == pytest.approx(in_picture, abs=0.1)
    assert crop.from_picture(in_picture) == pytest.approx(places, abs=0.1)


def test_a_crop_from_outside_the_picture_is_its_nearest_pixel():
    assert Crop.reduced(RAMPS, (200, -50, 260, -10), 2).pixels.tolist() == [[[119, 0, 0]]]


def test_a_cut_out_starts_at_its_first_corner():
    upside_down = np.float32([(60, 50), (20, 50), (20, 10), (60, 10)]) - 0.5
    assert cut_out(RAMPS, upside_down, (40, 40))[0, 0] == pytest.approx((59, 49, 0))
