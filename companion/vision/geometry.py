"""Quadrilaterals, boxes and homographies. `pictures` resamples what lies inside them.

A quadrilateral is a 4 × 2 array. Its corners run from the face's top left to its top right and on round, so in a
mirror they run anticlockwise.
"""

import math
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from companion.frames import Frame
from companion.sightings import Box, Quad

Array = NDArray[Any]
Corners = NDArray[Any]
Size = tuple[int, int]
"""Width and height."""

MIRRORED = [1, 0, 3, 2]
"""The order of the corners of the mirror image."""
_SHORTEST_SIDE = 20  # pixels; nothing could be read on a smaller card
_MOST_TAPER = 1.8  # a side over the opposite one, from a low camera close by
_MOST_FORESHORTENING = 2  # factor on a card's proportion, from a camera tilted by 60°
_LEAST_SQUARENESS = 0.7  # the area over that of a rectangle with the same sides: corners of 45°
_FOCAL_LENGTH = 0.85  # of the picture's longer side: about that of phones and webcams


def as_quad(corners: Corners) -> Quad:
    a, b, c, d = ((x, y) for x, y in corners.tolist())
    return a, b, c, d


def rectangle(size: Size) -> Corners:
    """The outer corners of a picture whose pixels have their centres at whole numbers."""
    return np.array([(0, 0), (size[0], 0), size, (0, size[1])], np.float32) - 0.5


def homography(source: Corners, target: Corners | Quad) -> Array:
    return cv2.getPerspectiveTransform(np.asarray(source, np.float32), np.asarray(target, np.float32))


def project(matrix: Array, points: Array) -> Array:
    """Where a homography takes an array of points, of any shape."""
    return cv2.perspectiveTransform(np.asarray(points, np.float32).reshape(-1, 1, 2), matrix).reshape(points.shape)


def zoom(factor: float, left: float = 0, top: float = 0) -> Array:
    """From the pixels of a crop, made `factor` times smaller, to those of its picture."""
    centring = (factor - 1) / 2
    return np.array([[factor, 0, left + centring], [0, factor, top + centring], [0, 0, 1]])


def bounding_box(points: Array) -> Box:
    left, top, width, height = cv2.boundingRect(np.asarray(points, np.float32))
    return left, top, left + width, top + height


def padded(box: Box, pixels: float) -> Box:
    left, top, right, bottom = box
    by = round(pixels)
    return left - by, top - by, right + by, bottom + by


def sides(corners: Corners) -> tuple[float, float]:
    """The mean length of top and bottom, and of left and right."""
    a, b, c, d = corners.tolist()
    return (math.dist(a, b) + math.dist(c, d)) / 2, (math.dist(b, c) + math.dist(d, a)) / 2


def area(corners: Corners) -> float:
    return cv2.contourArea(corners.astype(np.float32))


def is_mirrored(corners: Quad) -> bool:
    return cv2.contourArea(np.array(corners, np.float32), oriented=True) < 0


def shared_area(one: Corners, other: Corners) -> float:
    (ax, ay), _, (cx, cy), _ = one.tolist()
    (px, py), _, (rx, ry), _ = other.tolist()
    if math.hypot(ax + cx - px - rx, ay + cy - py - ry) > math.hypot(ax - cx, ay - cy) + math.hypot(px - rx, py - ry):
        return 0.0
    # OpenCV can miss the overlap of outlines that share a side, so one is drawn in by a hair.
    drawn_in = 0.998 * one + 0.001 * (one[0] + one[2])
    return max(0.0, cv2.intersectConvexConvex(drawn_in.astype(np.float32), other.astype(np.float32))[0])


def share_inside(corners: Corners, other: Corners) -> float:
    shared = shared_area(corners, other)
    return shared and shared / max(area(corners), 1)


def overlap(one: Corners, other: Corners) -> float:
    """Intersection over union."""
    shared = shared_area(one, other)
    return shared and shared / max(area(one) + area(other) - shared, 1)


def enlarged(corners: Corners, factor: float) -> Corners:
    centre = corners.mean(axis=0)
    larger: Corners = centre + factor * (corners - centre)
    return larger


def upright(corners: Corners) -> Corners:
    """The same outline, starting at a short side."""
    across, down = sides(corners)
    return corners[[1, 2, 3, 0]] if across > down else corners


def could_be_card(corners: Corners, proportion: float) -> bool:
    """Whether a camera could see a card of this height to width ratio so."""
    if not np.isfinite(corners).all() or not cv2.isContourConvex(corners.astype(np.float32)):
        return False
    a, b, c, d = corners.tolist()
    top, right, bottom, left = math.dist(a, b), math.dist(b, c), math.dist(c, d), math.dist(d, a)
    return (
        min(top, right, bottom, left) > _SHORTEST_SIDE
        and max(top / bottom, bottom / top, left / right, right / left) < _MOST_TAPER
        and 1 / _MOST_FORESHORTENING < (left + right) / (top + bottom) / proportion < _MOST_FORESHORTENING
        and area(corners) > _LEAST_SQUARENESS * (top + bottom) * (left + right) / 4
    )


def true_proportion(corners: Corners, frame: Frame) -> float:
    """The height to width ratio of the rectangle that an ordinary lens would see as these corners."""
    across, down = _directions(corners, frame)
    return math.hypot(*down) / math.hypot(*across)


def skew(corners: Corners, frame: Frame) -> float:
    """The cosine between the sides of the flat shape that the lens sees, which is 0 for a true rectangle."""
    across, down = _directions(corners, frame)
    return abs(float(across @ down)) / (math.hypot(*down) * math.hypot(*across))


def _directions(corners: Corners, frame: Frame) -> Array:
    """The top and the left side in space."""
    height, width = frame.shape[:2]
    rays = (corners - (width / 2, height / 2)) / (_FOCAL_LENGTH * max(width, height))
    return homography(rectangle((1, 1)) + 0.5, rays).T[:2]
