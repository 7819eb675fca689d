"""Where a card lies: the homography from millimetres on its face to pixels in the picture."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from companion.decks import face
from companion.decks.codes import MODULES
from companion.frames import Frame
from companion.sightings import Point, Quad

Array = NDArray[Any]
FacePose = NDArray[Any]

LENS_BLUR = 0.9
"""Pixels: the standard deviation of a typical webcam's blur. Fits start from it."""
CARD = face.Area(0, 0, face.WIDTH, face.HEIGHT)
MODULE = face.CODE.width / MODULES
CODE_CENTRE = face.CODE.left + face.CODE.width / 2, face.CODE.top + face.CODE.height / 2
FROM_MODULES = np.array([[MODULE, 0, CODE_CENTRE[0]], [0, MODULE, CODE_CENTRE[1]], [0, 0, 1]])
"""From modules, counted from the code's centre, to the face."""
TO_MODULES = np.linalg.inv(FROM_MODULES)
MIRROR = FROM_MODULES @ np.array([[0, 1, 0], [1, 0, 0], [0, 0, 1]]) @ TO_MODULES
"""Flips the face over the diagonal that leaves the code's three finder squares in place."""
HALF_TURN = np.array([[-1, 0, face.WIDTH], [0, -1, face.HEIGHT], [0, 0, 1]])
LEFT_TO_RIGHT = np.array([[-1, 0, face.WIDTH], [0, 1, 0], [0, 0, 1]])
_LEAST_MODULE, _EDGE_ON = 0.4, 0.2
"""Pixels a module, and the foreshortening at 78° off the vertical. Nothing can be read beyond either."""
_INSIDE, _NEAR, _SAME = 0.6, 0.25, 0.02
"""Widths between two middles: within an area at any turn, of one thing found twice, and of the very same guess."""


@lru_cache(maxsize=32)
def corners_of(area: face.Area, margin: float = 0) -> Array:
    left, top = area.left - margin, area.top - margin
    right, bottom = area.left + area.width + margin, area.top + area.height + margin
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], np.float32)


def pose_from(area: face.Area, corners: Array | Quad) -> FacePose:
    """The pose in which `area` of the face shows at `corners`."""
    return cv2.getPerspectiveTransform(corners_of(area), np.asarray(corners, np.float32))


def project(pose: FacePose, points: Array) -> Array:
    return cv2.perspectiveTransform(points.reshape(-1, 1, 2), pose).reshape(points.shape)


def outline(pose: FacePose) -> Quad:
    return as_quad(project(pose, corners_of(CARD)))


def as_quad(corners: Array) -> Quad:
    a, b, c, d = ((x, y) for x, y in corners.tolist())
    return a, b, c, d


def _slopes(pose: FacePose) -> tuple[float, float, float, float]:
    """Where a step of one module across the code leads in the picture, and then one down."""
    (a, b, _), (c, d, _), (g, h, _) = rows = pose.tolist()
    x, y, depth = _seen_at(rows, *CODE_CENTRE)
    step = MODULE / depth
    return (a - g * x) * step, (c - g * y) * step, (b - h * x) * step, (d - h * y) * step


def _seen_at(pose: list[list[float]], u: float, v: float) -> tuple[float, float, float]:
    """Where one point of the face shows, and its depth. For so little arithmetic, Python is quicker than numpy."""
    (a, b, x), (c, d, y), (g, h, w) = pose
    depth = g * u + h * v + w
    return (a * u + b * v + x) / depth, (c * u + d * v + y) / depth, depth


def module_size(pose: FacePose) -> tuple[float, float]:
    """Pixels a module, across and down the code."""
    a, c, b, d = _slopes(pose)
    return math.hypot(a, c), math.hypot(b, d)


def slopes(pose: FacePose) -> Array:
    """The matrix from a small step on the face, in millimetres, to one in the picture."""
    a, c, b, d = _slopes(pose)
    return np.array([[a / MODULE, b / MODULE], [c / MODULE, d / MODULE]])


def foreshortening(pose: FacePose) -> float:
    """1 for a card seen square on, 0 for one seen edge on."""
    a, c, b, d = _slopes(pose)
    turned, flipped = math.hypot(a + d, c - b), math.hypot(a - d, c + b)
    return abs(turned - flipped) / (turned + flipped)


def is_plausible(pose: FacePose) -> bool:
    """Whether a camera could see a card so: wholly in front of it, and not edge on."""
    per_x, per_y, depth = pose[2].tolist()
    across, down = per_x * face.WIDTH / 2, per_y * face.HEIGHT / 2
    if not abs(across) + abs(down) < abs(depth + across + down) / 2:
        return False
    return min(module_size(pose)) > _LEAST_MODULE and foreshortening(pose) > _EDGE_ON


def holds(pose: FacePose, area: face.Area, points: Array | Point, margin: float = 0) -> Array:
    """Which of the picture's points lie in an area of the card."""
    on_face = project(cv2.invert(pose)[1], np.asarray(points, np.float32))
    middle = area.left + area.width / 2, area.top + area.height / 2
    return np.asarray((abs(on_face - middle) < (area.width / 2 + margin, area.height / 2 + margin)).all(axis=-1))


def zoom(factor: float, left: float = 0, top: float = 0) -> Array:
    """From the pixels of a crop, made `factor` times smaller, to those of its picture."""
    centring = (factor - 1) / 2
    return np.array([[factor, 0, left + centring], [0, factor, top + centring], [0, 0, 1]])


def grey_of(picture: Frame) -> Array:
    return picture if picture.ndim == 2 else cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)


def shrunk(picture: Array, factor: int) -> Array:
    """Each pixel is the mean of a square of them. Rows and columns that are left over are dropped."""
    rows, columns = max(picture.shape[0] // factor, 1), max(picture.shape[1] // factor, 1)
    return cv2.resize(picture[: rows * factor, : columns * factor], (columns, rows), interpolation=cv2.INTER_AREA)


def cut_out(picture: Frame, pose: FacePose, area: face.Area, margin: float, pixels: float) -> tuple[Array, Array]:
    """A grey crop around an area of a card, reduced to no less than `pixels` a module, and the way from it back."""
    height, width = picture.shape[:2]
    left, top, across, down = cv2.boundingRect(project(pose, corners_of(area, margin)))
    right, bottom = min(max(left + across, 1), width), min(max(top + down, 1), height)
    left, top = min(max(left, 0), right - 1), min(max(top, 0), bottom - 1)
    crop = grey_of(picture[top:bottom, left:right])
    factor = max(1, min(int(min(module_size(pose)) / pixels), *crop.shape))
    return shrunk(crop, factor) if factor > 1 else crop, zoom(factor, left, top)


def sample_face(grey: Array, pose: FacePose, places: Array) -> Array:
    """The picture's values at any array of places on a card's face."""
    in_picture = cv2.perspectiveTransform(places.reshape(len(places), -1, 2), pose)
    values = cv2.remap(grey, in_picture, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    return np.asarray(values, np.float32).reshape(places.shape[:-1])


def sample(grey: Array, x: Array, y: Array) -> Array:
    """The picture's values at any array of places."""
    rows = len(x)
    maps = (np.asarray(axis, np.float32).reshape(rows, -1) for axis in (x, y))
    values = cv2.remap(grey, next(maps), next(maps), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return values.astype(np.float32).reshape(x.shape)


class Footprint(NamedTuple):
    """The middle of an area of a card, and that area's width, in pixels."""

    x: float
    y: float
    width: float

    def is_in(self, other: "Footprint", reach: float = _INSIDE) -> bool:
        return math.hypot(self.x - other.x, self.y - other.y) < reach * other.width

    def is_same(self, other: "Footprint") -> bool:
        return math.dist(self, other) < _SAME * self.width

    def is_near(self, other: "Footprint") -> bool:
        return math.hypot(self.x - other.x, self.y - other.y) < _NEAR * min(self.width, other.width)


def footprint_of(pose: FacePose, area: face.Area = face.CODE) -> Footprint:
    x, y, _ = _seen_at(pose.tolist(), area.left + area.width / 2, area.top + area.height / 2)
    return Footprint(x, y, min(module_size(pose)) / MODULE * area.width)
