"""Where a printed card lies: the homography from millimetres on its face to pixels in the picture."""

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
from companion.vision.geometry import Array, as_quad, bounding_box, homography, project
from companion.vision.pictures import Crop, sample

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
    return homography(corners_of(area), corners)


def outline(pose: FacePose) -> Quad:
    return as_quad(project(pose, corners_of(CARD)))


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


def crop_around(picture: Frame, pose: FacePose, area: face.Area, margin: float, pixels: float) -> Crop:
    """A grey crop around an area of a card, reduced to no less than `pixels` a module."""
    box = bounding_box(project(pose, corners_of(area, margin)))
    return Crop.reduced(picture, box, min(module_size(pose)) / pixels, grey=True)


def sample_face(grey: Array, pose: FacePose, places: Array) -> Array:
    """The picture's values at any array of places on a card's face."""
    in_picture = project(pose, places)
    return sample(grey, in_picture[..., 0], in_picture[..., 1])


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
