"""Resampling: every way in which a picture is resized, cropped, warped or sampled."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from companion.frames import Frame
from companion.sightings import Box
from companion.vision.geometry import Array, Corners, Size, homography, rectangle, sides

_LENS_BLUR = 0.6  # pixels; even a sharp camera is this much softer than a scan
_SKIPPING = 1.6  # a warp that shrinks by more than this factor skips enough pixels to change fine print
_MOST_OVERSAMPLING = 4  # factor; it bounds the time spent on a card that fills a large photo
_GRAIN = 0.8  # pixels of blur, which remove the sensor's noise
_SUBPIXEL_BITS = 4


def grey_of(picture: Frame) -> Array:
    return picture if picture.ndim == 2 else cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)


def largest_channel(picture: Array) -> Array:
    """Many times quicker than `picture.max(axis=2)`."""
    blue, green, red = cv2.split(picture)
    largest: Array = np.maximum(np.maximum(blue, green), red)
    return largest


def colour_steps(picture: Frame) -> Frame:
    """The step between each pixel's neighbours (the morphological gradient), in the colour in which it is largest."""
    smooth = cv2.GaussianBlur(picture, (0, 0), _GRAIN)
    return largest_channel(cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))


def resized(picture: Frame, size: Size) -> Frame:
    shrinks = size[0] < picture.shape[1]
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC)


def scaled(picture: Frame, scale: float) -> Frame:
    height, width = picture.shape[:2]
    return resized(picture, (max(1, round(width * scale)), max(1, round(height * scale))))


def roughly_scaled(picture: Frame, scale: float) -> Frame:
    """Five times quicker than `scaled` at most scales, for a picture that will be blurred anyway."""
    while scale <= 1 / 2 and min(picture.shape[:2]) > 1:
        height, width = picture.shape[:2]
        picture, scale = cv2.resize(picture, (width // 2, height // 2)), 2 * scale
    height, width = picture.shape[:2]
    return picture if scale == 1 else cv2.resize(picture, (max(1, round(width * scale)), max(1, round(height * scale))))


def binned(picture: Array, factor: int) -> Array:
    """Each pixel is the mean of a square of them. Rows and columns that are left over are dropped."""
    rows, columns = max(picture.shape[0] // factor, 1), max(picture.shape[1] // factor, 1)
    return cv2.resize(picture[: rows * factor, : columns * factor], (columns, rows), interpolation=cv2.INTER_AREA)


def as_filmed(face: Frame, size: Size) -> Frame:
    """A taught face at a size, and as soft as a sharp camera would show it."""
    return cv2.GaussianBlur(resized(face, size), (3, 3), _LENS_BLUR)


def sample(picture: Array, x: Array, y: Array) -> Array:
    """The picture's values at any array of places, as floats. Its edge goes on outside it."""
    across, down = (np.asarray(axis, np.float32).reshape(len(x), -1) for axis in (x, y))
    values = cv2.remap(picture, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(values, np.float32).reshape(x.shape + picture.shape[2:])


def warp(
    picture: Array,
    to_picture: Array,
    size: Size,
    interpolation: int = cv2.INTER_LINEAR,
    border: int = cv2.BORDER_REPLICATE,
) -> Array:
    """A view of the picture. `to_picture` takes the view's pixels there, and is a homography or an affine 2 × 3."""
    transform = cv2.warpPerspective if len(to_picture) == 3 else cv2.warpAffine
    return transform(picture, to_picture, size, None, interpolation | cv2.WARP_INVERSE_MAP, border)


def cut_out(frame: Frame, corners: Corners, size: Size) -> Frame:
    """What lies inside the corners, seen square on. Whatever is outside the frame is black."""
    # Warping skips pixels where it shrinks, so it works at a multiple of the size and is then averaged down.
    factor = min(max(int(sides(corners)[0] / size[0] + 2 - _SKIPPING), 1), _MOST_OVERSAMPLING)
    large = (size[0] * factor, size[1] * factor)
    patch = warp(frame, homography(rectangle(large), corners), large, border=cv2.BORDER_CONSTANT)
    return patch if factor == 1 else cv2.resize(patch, size, interpolation=cv2.INTER_AREA)


@dataclass(frozen=True)
class Crop:
    """A smaller copy of a box in a picture, and the way between the picture's pixels and its own."""

    pixels: Frame
    origin: Array
    """Where its first pixel lies in the picture."""
    step: Array
    """The picture's pixels to one of its own, across and down."""

    @classmethod
    def reduced(cls, picture: Frame, box: Box, most_reduction: float, *, grey: bool = False) -> "Crop":
        """Made smaller by a whole number. It has at least one pixel, even if the box is outside the picture."""
        height, width = picture.shape[:2]
        left, top = min(max(box[0], 0), width - 1), min(max(box[1], 0), height - 1)
        part = picture[top : max(box[3], top + 1), left : max(box[2], left + 1)]
        part = grey_of(part) if grey else part
        factor = max(1, min(int(most_reduction), *part.shape[:2]))
        return cls._at(left, top, binned(part, factor) if factor > 1 else part, np.full(2, factor, np.float32))

    @classmethod
    def scaled(cls, picture: Frame, box: Box, scale: float) -> "Crop":
        """Made smaller as `roughly_scaled` does it. The box must lie in the picture."""
        left, top, right, bottom = box
        part = picture[top:bottom, left:right]
        pixels = roughly_scaled(part, scale)
        return cls._at(left, top, pixels, np.divide(part.shape, pixels.shape)[1::-1])

    @classmethod
    def _at(cls, left: int, top: int, pixels: Frame, step: Array) -> "Crop":
        return cls(pixels, np.array([left, top], np.float32) + (step - 1) / 2, step)

    @property
    def reduction(self) -> float:
        return float(self.step[0])

    @property
    def matrix(self) -> Array:
        """`to_picture` as a homography."""
        (across, down), (left, top) = self.step.tolist(), self.origin.tolist()
        return np.array([[across, 0, left], [0, down, top], [0, 0, 1]])

    def to_picture(self, points: Array) -> Array:
        return np.asarray(points * self.step + self.origin, np.float32)

    def from_picture(self, points: Array) -> Array:
        return np.asarray((points - self.origin) / self.step, np.float32)

    def outside(self, polygons: Iterable[Array]) -> Array:
        """A mask of the crop, 255 but for these convex polygons of the picture."""
        mask = np.full(self.pixels.shape[:2], 255, np.uint8)
        for polygon in polygons:
            fixed_point = (self.from_picture(polygon) * 2**_SUBPIXEL_BITS).astype(np.int32)
            cv2.fillConvexPoly(mask, fixed_point, (0,), shift=_SUBPIXEL_BITS)
        return mask
