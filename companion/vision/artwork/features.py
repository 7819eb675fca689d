"""Keypoints with RootSIFT descriptors."""

from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.artwork.quads import Array
from companion.vision.frames import Frame

# A descriptor is 4 rows × 4 columns × 8 directions. A mirror reverses the rows and the directions.
MIRROR = np.arange(128).reshape(4, 4, 8)[::-1, :, -np.arange(8)].ravel()


@dataclass(frozen=True)
class Features:
    points: Array
    """A row for each keypoint: x, y, size, and direction in radians."""
    descriptors: Array
    """Bytes: the square roots of a histogram, scaled to a length of 512."""


def find_features(picture: Frame, most: int) -> Features:
    sift = cv2.SIFT.create(nfeatures=most, contrastThreshold=0.04, edgeThreshold=12, sigma=1.4)
    grey = _evened(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY))
    keypoints, histograms = sift.detectAndCompute(grey, None) if min(grey.shape) > 8 else ((), None)
    if histograms is None:
        return Features(np.zeros((0, 4), np.float32), np.zeros((0, 128), np.uint8))
    points = np.array([(*point.pt, point.size, point.angle) for point in keypoints], np.float32)
    points[:, 3] = np.radians(points[:, 3])
    roots = np.sqrt(histograms / np.maximum(histograms.sum(axis=1, keepdims=True), 1))
    return Features(points, np.minimum(roots * 512 + 0.5, 255).astype(np.uint8))


def _evened(grey: Array) -> Array:
    """Evens out contrast, so that a dim card keeps its share of the keypoints beside a bold cloth."""
    detail = grey.astype(np.float32) - cv2.blur(grey, (31, 31))
    spread = np.sqrt(np.maximum(cv2.blur(detail * detail, (31, 31)), 0))
    evened: Array = np.clip(128 + detail * 60 / (spread + 14), 0, 255).astype(np.uint8)
    return evened
