"""Takes out the bands of light and shade that mains flicker rolls over a picture, and that would pass for movement."""

import cv2
import numpy as np

from companion.frames import Frame
from companion.vision.changes import Miniature
from companion.vision.geometry import Array

_STRIPS = 48
"""Strips along each side of a picture. A band is several strips wide, and a cloth's pattern is not."""
_BANDED = 0.025
"""By how much most strips must be lighter or darker than usual. An arm does that to a few only."""
_MOST_GAIN = 1.4
_MEMORY = 12
"""Looks, over which the bands even out."""
_UNIT = 128
"""The gain of 1, as a byte."""


class Flicker:
    def __init__(self) -> None:
        self._usual: Array = np.zeros((_STRIPS, _STRIPS), np.float32)
        self._looks = 0

    def evened(self, frame: Frame, miniature: Miniature) -> Frame | None:
        """The frame without its bands, or None if it has none. They lie along its rows, unless it has been turned."""
        sampled = cv2.resize(miniature.grey, (2 * _STRIPS, 2 * _STRIPS), interpolation=cv2.INTER_LINEAR)
        light = cv2.resize(sampled, (_STRIPS, _STRIPS), interpolation=cv2.INTER_AREA) + np.float32(1)
        self._looks = min(self._looks + 1, _MEMORY)
        self._usual += (light - self._usual) / self._looks
        gains = max((_gains(self._usual / light, axis) for axis in (0, 1)), key=_depth)
        if _depth(gains) < _BANDED:
            return None
        profile = cv2.merge([cv2.convertScaleAbs(gains.clip(1 / _MOST_GAIN, _MOST_GAIN), alpha=_UNIT)] * 3)
        return cv2.multiply(frame, cv2.resize(profile, frame.shape[1::-1]), scale=1 / _UNIT)


def _gains(ratios: Array, axis: int) -> Array:
    """The median gain of each strip, apart from the exposure of the whole picture."""
    gains = np.sort(ratios, axis).take([_STRIPS // 2], axis)
    return np.asarray(gains / gains.mean())


def _depth(gains: Array) -> float:
    """How deep the bands are: the median absolute deviation of the gains."""
    ordered = np.sort(gains, None)
    return float(np.sort(abs(ordered - ordered[_STRIPS // 2]))[_STRIPS // 2])
