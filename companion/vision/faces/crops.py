"""A box cut out of a picture, and the way from the picture's pixels to its own."""

from collections.abc import Sequence

import cv2
import numpy as np

from companion.frames import Frame
from companion.sightings import Box
from companion.vision.faces.shapes import Shape
from companion.vision.geometry import Array, grey_of

_SUBPIXEL_BITS = 4


class Crop:
    def __init__(self, frame: Frame, box: Box, most_reduction: float, *, grey: bool = False) -> None:
        """It is reduced by a whole number, and has at least one pixel even if the box is outside the picture."""
        height, width = frame.shape[:2]
        left, top = min(max(box[0], 0), width - 1), min(max(box[1], 0), height - 1)
        pixels = frame[top : max(box[3], top + 1), left : max(box[2], left + 1)]
        pixels = grey_of(pixels) if grey else pixels
        self.reduction = by = max(1, min(int(most_reduction), *pixels.shape[:2]))
        if by > 1:
            rows, columns = len(pixels) // by, pixels.shape[1] // by
            pixels = cv2.resize(pixels[: rows * by, : columns * by], (columns, rows), interpolation=cv2.INTER_AREA)
        self.pixels = pixels
        self._origin = np.array([left, top], np.float32) + (by - 1) / 2

    def from_picture(self, places: Array) -> Array:
        return np.asarray((places - self._origin) / self.reduction, np.float32)

    def to_picture(self, places: Array) -> Array:
        return np.asarray(places * self.reduction + self._origin, np.float32)

    def planes(self, shapes: Shape, points: Array) -> Array:
        """Where points of cards are in the crop, by axis, shape and point. They are given by their `powers`."""
        by_axis = shapes.transpose(2, 0, 1).astype(np.float32, order="C")
        by_axis[..., 0] -= self._origin[:, None]
        return np.asarray(by_axis.reshape(-1, 6) / self.reduction @ points.T).reshape(2, len(shapes), -1)

    def outside(self, outlines: Sequence[Array]) -> Array:
        """A mask of the crop with these polygons left out."""
        mask = np.full(self.pixels.shape[:2], 255, np.uint8)
        for outline in outlines:
            polygon = (self.from_picture(outline) * 2**_SUBPIXEL_BITS).astype(np.int32)
            cv2.fillConvexPoly(mask, polygon, (0,), shift=_SUBPIXEL_BITS)
        return mask


def box_round(places: Array) -> Box:
    left, top, width, height = cv2.boundingRect(np.asarray(places, np.float32))
    return left, top, left + width, top + height


def grown(box: Box, pixels: float) -> Box:
    by = round(pixels)
    return box[0] - by, box[1] - by, box[2] + by, box[3] + by
