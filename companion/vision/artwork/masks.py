"""Small helpers for maps and boolean masks."""

import cv2
import numpy as np

from companion.vision.artwork.quads import Array


def odd(length: float) -> int:
    return max(3, int(length) | 1)


def averaged(values: Array, window: float) -> Array:
    return cv2.blur(values, (odd(window), odd(window)))


def grown(mask: Array, window: float) -> Array:
    return cv2.dilate(mask.view(np.uint8), np.ones((odd(window), odd(window)), np.uint8)).view(bool)


def shrunk(mask: Array, window: float) -> Array:
    return cv2.erode(mask.view(np.uint8), np.ones((odd(window), odd(window)), np.uint8)).view(bool)


def inset(like: Array, margin: float) -> Array:
    """All of a map but its margin, which is given as a share of the width."""
    pixels = round(margin * like.shape[1])
    inside = np.zeros(like.shape[:2], bool)
    inside[pixels:-pixels, pixels:-pixels] = True
    return inside


def share(mask: Array, of: Array | None = None) -> float:
    if of is None:
        return int(np.count_nonzero(mask)) / mask.size
    return int(np.count_nonzero(mask & of)) / max(int(np.count_nonzero(of)), 1)


def middle(values: Array, quantile: float = 0.5) -> float:
    """Several times quicker than `np.quantile` on a few hundred values."""
    return float(np.sort(values, axis=None)[int(quantile * (values.size - 1))])
