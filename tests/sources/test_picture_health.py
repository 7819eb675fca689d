import numpy as np
import pytest

from companion.sources.picture_health import PictureHealth


def noisy(level, seed=0):
    return np.random.default_rng(seed).integers(level, level + 4, (90, 160, 3), np.uint8)


def with_a_clock(frame):
    frame[:8, :16] = 255
    return frame


def verdicts(frames):
    """For frames that come a second apart."""
    health = PictureHealth(black_after=2, frozen_after=3)
    return [(health.admits(frame, second), health.trouble) for second, frame in enumerate(frames, 100)]


@pytest.mark.parametrize("level", [30, 128])
def test_a_still_table_is_healthy_even_in_dim_light(level):
    assert verdicts(noisy(level, seed) for seed in range(9)) == [(True, None)] * 9


def test_black_is_never_read_and_is_trouble_once_it_lasts():
    frames = [noisy(128), noisy(16, 1), with_a_clock(noisy(16, 2)), noisy(16, 3), noisy(128)]
    assert verdicts(frames) == [(True, None), (False, None), (False, None), (False, "black"), (True, None)]


@pytest.mark.parametrize(
    ("frame", "trouble"), [(noisy(128), "frozen"), (np.full((90, 160, 3), (0, 135, 0), np.uint8), "black")]
)
def test_the_very_same_picture_is_trouble_until_it_changes(frame, trouble):
    assert verdicts([frame] * 5 + [noisy(128, 1)]) == [(True, None)] * 4 + [(False, trouble), (True, None)]
