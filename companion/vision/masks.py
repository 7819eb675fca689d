"""Small helpers for maps and boolean masks."""

from collections.abc import Iterable
from functools import lru_cache

import cv2
import numpy as np

from companion.vision.geometry import Array

_SAMPLE_SIZE = 500  # pixels; enough for a fit of a few numbers


def odd(length: float) -> int:
    return max(3, int(length) | 1)


def averaged(values: Array, window: float) -> Array:
    return cv2.blur(values, (odd(window), odd(window)))


def dilated(mask: Array, window: float) -> Array:
    return cv2.dilate(mask.view(np.uint8), _square(odd(window))).view(bool)


def eroded(mask: Array, window: float) -> Array:
    return cv2.erode(mask.view(np.uint8), _square(odd(window))).view(bool)


def opened(mask: Array, window: float) -> Array:
    """Without the parts that are narrower than the window."""
    return dilated(eroded(mask, window), window)


def filled(shape: tuple[int, ...], polygons: Iterable[Array]) -> Array:
    """A mask of bytes that is 1 in these convex polygons."""
    mask = np.zeros(shape[:2], np.uint8)
    for polygon in polygons:
        cv2.fillConvexPoly(mask, polygon.round().astype(np.int32), (1,))
    return mask


def inset(like: Array, margin: float) -> Array:
    """All of a map but its margin, which is given as a share of the width. It is shared, and so cannot be changed."""
    return _inset(like.shape[0], like.shape[1], max(1, round(margin * like.shape[1])))


@lru_cache(maxsize=128)
def _inset(height: int, width: int, pixels: int) -> Array:
    inside = np.zeros((height, width), bool)
    inside[pixels:-pixels, pixels:-pixels] = True
    inside.flags.writeable = False
    return inside


@lru_cache(maxsize=32)
def _square(side: int) -> Array:
    return np.ones((side, side), np.uint8)


def values_at(mask: Array, points: Array) -> Array:
    """A mask of bytes at each of an n × 2 array of points; 0 outside it."""
    x, y = points.T.astype(np.float32)
    return cv2.remap(mask, x[None], y[None], cv2.INTER_NEAREST).ravel()


def sampled(mask: Array) -> Array:
    """The flat indices of an even sample of a mask's pixels."""
    pixels = np.flatnonzero(mask)
    return pixels[:: len(pixels) // _SAMPLE_SIZE + 1]


def share(mask: Array, of: Array | None = None) -> float:
    if of is None:
        return int(np.count_nonzero(mask)) / mask.size
    return int(np.count_nonzero(mask & of)) / max(int(np.count_nonzero(of)), 1)


def quantile(values: Array, level: float = 0.5) -> float:
    """Several times quicker than `np.quantile` on a few hundred values."""
    return float(np.sort(values, axis=None)[int(level * (values.size - 1))])
