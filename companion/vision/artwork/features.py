"""Keypoints, each described by the small patch around it.

They are corners, taken wherever there is any print, because a dim card on a bold cloth has almost none of the
strongest few thousand. One `remap` cuts out all the patches; The benchmark `artwork_sift` compares this with SIFT.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from companion.frames import Frame
from companion.vision.geometry import Array, Corners
from companion.vision.masks import averaged
from companion.vision.pictures import roughly_scaled, sample

_MOST = 32_000  # keypoints at one scale; `remap` takes no more rows
_BORDER = 4  # pixels; nearer to the picture's edge, most of a patch would be missing
_GRAIN, _RELIEF_WINDOW = 1, 15  # pixels: the blur that removes the sensor's noise, and about one patch
_NOISE = 2  # grey levels; it keeps the relief of a blank place from being all noise
_LEAST_CONTRAST = 1.5  # mean grey levels of detail; wood grain and weave have less, and dim print more
_LEAST_STRENGTH = 0.03  # of a corner in the relief; a weaker one is not found again in another picture
_GAP = np.ones((5, 5), np.uint8)  # one keypoint in such a square
_DIRECTION_BLUR = 2.5  # pixels; the slope of the relief, so blurred, is steady enough to give a direction
_COLOUR_BLUR, _COLOUR_NOISE = 5, 15  # pixels, and the length of a colour patch that is only noise
_SHAPE_WEIGHT, _COLOUR_WEIGHT = 250, 150  # lengths of a descriptor's two parts, which then fit signed bytes


def _grid(side: int, spacing: float) -> Array:
    """Places around a keypoint in pixels: a row of those along its direction, and a row of those across it."""
    return np.asarray((np.mgrid[:side, :side].reshape(2, -1)[::-1] - (side - 1) / 2) * spacing, np.float32)


# Both span about 15 pixels, a quarter of a card. Colour is sampled more thinly, as cameras keep less of it.
_SHAPE_GRID, _COLOUR_GRID = _grid(8, spacing=2.2), _grid(4, spacing=3.8)
_FADE_RADIUS = 6.6  # pixels; a patch's rim counts for less, since a wrong direction moves it most
_FADE = np.exp(-(_SHAPE_GRID**2).sum(axis=0) / (2 * _FADE_RADIUS**2))
DESCRIPTOR_LENGTH = _SHAPE_GRID.shape[1] + 2 * _COLOUR_GRID.shape[1]


@dataclass(frozen=True)
class Features:
    points: Array
    """A row for each keypoint: x, y, size, direction in radians, and handedness (1 or −1)."""
    descriptors: Array
    """Signed bytes. A keypoint and its mirror image have the same descriptor, and opposite handedness."""


def find_features(picture: Frame, scales: Iterable[float], skipped: Sequence[Corners] = ()) -> Features:
    """The keypoints of the picture at each of these scales, placed in the picture itself, outside some outlines."""
    points, descriptors = [np.zeros((0, 5), np.float32)], [np.zeros((0, DESCRIPTOR_LENGTH), np.int8)]
    for scale in scales:
        level = roughly_scaled(picture, scale)
        if min(level.shape[:2]) > 4 * _BORDER and (
            found := _at_one_scale(level, [corners * scale for corners in skipped])
        ):
            found.points[:, :2] = (found.points[:, :2] + 0.5) * np.divide(picture.shape, level.shape)[1::-1] - 0.5
            found.points[:, 2] /= scale
            points.append(found.points)
            descriptors.append(found.descriptors)
    return Features(np.concatenate(points), np.concatenate(descriptors))


def relief(grey: Frame, blur: float, window: int) -> tuple[Array, Array]:
    """Brightness against its surroundings in units of their contrast, which no lamp changes; and that contrast."""
    smooth = cv2.GaussianBlur(grey.astype(np.float32), (5, 5), blur)
    detail = smooth - averaged(smooth, window)
    contrast = averaged(np.abs(detail), window)
    return detail / (contrast + _NOISE), contrast


def unit_rows(vectors: Array, noise: float = 1e-6) -> Array:
    """Each row scaled to a length of 1, or to less if it is hardly longer than noise."""
    unit: Array = vectors / (np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None] + noise)
    return unit


def _at_one_scale(picture: Frame, skipped: Sequence[Corners]) -> Features | None:
    light, *colours = cv2.split(cv2.cvtColor(picture, cv2.COLOR_BGR2YCrCb))
    heights, contrast = relief(light, _GRAIN, _RELIEF_WINDOW)
    for corners in skipped:
        cv2.fillConvexPoly(contrast, corners.round().astype(np.int32), (0,))
    x, y = _corners(heights, contrast > _LEAST_CONTRAST)
    if not len(x):
        return None
    soft = cv2.GaussianBlur(heights, (13, 13), _DIRECTION_BLUR)
    direction = np.arctan2(soft[y + 1, x] - soft[y - 1, x], soft[y, x + 1] - soft[y, x - 1])
    points = np.column_stack([x, y, np.ones(len(x)), direction, np.ones(len(x))]).astype(np.float32)

    shape = _patches(heights, points, _SHAPE_GRID) * _FADE
    flipped = shape @ (_SHAPE_GRID[1] * _FADE) < 0  # each patch is flipped to have its lighter side the same way
    points[flipped, 4] = -1
    shape[flipped] = shape[flipped].reshape(-1, 8, 8)[:, ::-1].reshape(-1, 64)
    hue = np.hstack([_patches(averaged(colour, _COLOUR_BLUR), points, _COLOUR_GRID) for colour in colours])
    descriptors = np.hstack([_SHAPE_WEIGHT * unit_rows(shape), _COLOUR_WEIGHT * unit_rows(hue, _COLOUR_NOISE)])
    return Features(points, descriptors.clip(-127, 127).astype(np.int8))


def _corners(heights: Array, allowed: Array) -> tuple[Array, Array]:
    strength = cv2.cornerMinEigenVal(heights, 3)
    peaks = (strength >= cv2.dilate(strength, _GAP)) & (strength > _LEAST_STRENGTH) & allowed
    inner = peaks[_BORDER:-_BORDER, _BORDER:-_BORDER]
    y, x = np.add(np.divmod(np.flatnonzero(inner), inner.shape[1]), _BORDER)
    keep = np.argsort(-strength[y, x])[:_MOST] if len(x) > _MOST else slice(None)
    return x[keep], y[keep]


def _patches(layer: Array, points: Array, grid: Array) -> Array:
    """A row of samples for each keypoint, less their mean."""
    x, y, _, direction, hand = points.T
    cos, sin = np.cos(direction), np.sin(direction)
    places = np.vstack([grid, np.ones_like(grid[0])])
    across, down = np.column_stack([cos, -sin * hand, x]) @ places, np.column_stack([sin, cos * hand, y]) @ places
    samples = sample(layer, across, down)
    centred: Array = samples - cv2.reduce(samples, 1, cv2.REDUCE_AVG)
    return centred
