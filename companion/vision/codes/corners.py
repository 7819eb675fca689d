"""Guesses where a card lies from any one corner of its frame, for when its panel is spoilt or covered."""

import itertools
from typing import NamedTuple

import cv2
import numpy as np

from companion.decks import face
from companion.vision.codes.frame import INWARDS, stations_of
from companion.vision.codes.levels import Level
from companion.vision.face_pose import FacePose, corners_of, pose_from
from companion.vision.geometry import Array
from companion.vision.pictures import sample

_LEAST_ARM = 11
"""Pixels. A shorter edge gives no sure direction."""
_LEAST_SCALE, _MOST_SCALE = 0.5, 2.2
"""Pixels a millimetre at which a level is searched; other levels take the rest."""
_MOST_MEETINGS = 4000
_MOST_CORNERS = 48
_MOST_GUESSES = 300
"""Each sieve passes on only so many, which bounds the time spent on a cluttered picture."""
_LEAST_AGREEMENT = 0.27
"""Of a guess with the picture's lines, which is about the share of its frame that shows."""
_MOST_SQUASHED = 0.45
"""One arm's scale as a share of the other's, as on a card seen from 63° off the vertical."""
_LEAST_DIP = 4
"""Grey levels. Less is noise."""
_LEAST_RISE = 0.4
"""Of the fall into a dark line: how far it must rise again beyond, to be a line and not an edge."""
_SQUARISH = 1.6
"""The most by which a slanting view makes one side of a square longer than the next."""
_STRAIGHT, _ROUNDING = 1.8, 6
"""Pixels by which a straight edge may waver, and by which blur may round off a corner."""
_LEAST_SINE = 0.7
"""Of the angle at a corner: 45°, as a right angle looks from a low camera."""
_EDGE_WEIGHT = 0.12
"""What a mere edge counts beside a thin dark line."""
_NOISE_STRENGTH = 400
"""The squared gradient that noise gives, in Sobel's units."""


class Corners(NamedTuple):
    points: Array
    arms: Array
    """Two for each point: the ways to the far ends of its edges."""


_NO_CORNERS = Corners(np.zeros((0, 2)), np.zeros((0, 2, 2)))


def _frame_corners() -> tuple[Array, Array]:
    """Every corner of the frame and its windows, both ways round: the way from the face to millimetres along its two
    arms, and their lengths."""
    to_arms, lengths = [], []
    for area, start, way in itertools.product((face.PANEL, face.PICTURE, face.COLUMN, face.FRAME), range(4), (1, -1)):
        points = corners_of(area)
        arms = points[[(start + way) % 4, (start - way) % 4]] - points[start]
        lengths.append(np.linalg.norm(arms, axis=1))
        to_arms.append(np.linalg.inv(np.vstack([np.column_stack([*np.sign(arms), points[start]]), (0, 0, 1)])))
    return np.array(to_arms, np.float32), np.array(lengths, np.float32)


_TO_ARMS, _ARM_LENGTHS = _frame_corners()
_RUNS_DOWN = abs(INWARDS[::2, 0]).astype(int)


def squares_at(corners: Corners) -> list[FacePose]:
    """Each corner with two like arms taken for a panel's, if it is bright inside, or else for a code's."""
    squares = []
    for point, (first, second) in zip(*corners, strict=True):
        if 1 / _SQUARISH < np.hypot(*first) / np.hypot(*second) < _SQUARISH:
            dark = first[0] * second[1] < first[1] * second[0]
            quad = point + np.array([(0, 0), first, first + second, second])
            squares.append(pose_from(face.CODE, quad[::-1]) if dark else pose_from(face.PANEL, quad))
    return squares


def frames_at(corners: Corners) -> Array:
    """Rough poses, in the level's pixels, of the cards that these corners may belong to.

    A corner may be any of the frame's. Both its arms may be whole, or only one.
    """
    points, arms = corners
    lengths = np.linalg.norm(arms, axis=2)
    ways = arms / lengths[..., None]
    whole = (lengths + 1)[:, None] / _ARM_LENGTHS
    one_whole = np.broadcast_to(whole.max(axis=2, keepdims=True), whole.shape)
    scales = np.stack([whole, one_whole])
    least, most = scales.min(axis=3), scales.max(axis=3)
    possible = (most > _LEAST_SCALE) & (most < _MOST_SCALE) & (least > _MOST_SQUASHED * most)
    way, corner, kind = np.nonzero(possible)
    poses = np.zeros((len(way), 3, 3), np.float32)
    poses[:, :2, :2] = ways[corner].swapaxes(1, 2) * scales[way, corner, kind][:, None]
    poses[:, :2, 2], poses[:, 2, 2] = points[corner], 1
    return np.asarray(poses @ _TO_ARMS[kind])


def ranked(level: Level, poses: Array) -> Array:
    """The promising ones among poses in the level's pixels, likeliest first, and now in the picture's."""
    if not len(poses):
        return poses
    x, y = stations_of(poses).transpose(2, 0, 1)
    agreement = _agreement(level, poses, x, y)
    best = np.argsort(-agreement)[: min(np.count_nonzero(agreement > _LEAST_AGREEMENT), _MOST_GUESSES)]
    return np.asarray(level.to_picture @ poses[best])


def find_corners(level: Level, contours: list[Array]) -> Corners:
    """Where two straight edges meet, one of them along a thin dark line."""
    polygons = [cv2.approxPolyDP(contour, _STRAIGHT, closed=True) for contour in contours] or [np.zeros((1, 1, 2))]
    starts = np.concatenate(polygons)[:, 0].astype(np.float32)
    owners = np.repeat(np.arange(len(polygons)), [len(polygon) for polygon in polygons])
    edges = starts[_next_round(owners)] - starts
    lengths = np.hypot(*edges.T)
    long = lengths > _LEAST_ARM
    starts, edges, lengths, owners = starts[long], edges[long], lengths[long], owners[long]
    if not len(starts):
        return _NO_CORNERS
    ways, following = edges / lengths[:, None], _next_round(owners)
    sine = _cross(ways, ways[following])
    reach = _cross(starts[following] - starts, ways[following]) / np.where(abs(sine) > _LEAST_SINE, sine, np.nan)
    points = starts + ways * reach[:, None]
    meet = (abs(reach - lengths) < _ROUNDING) & (np.hypot(*(starts[following] - points).T) < _ROUNDING)
    first = np.flatnonzero(meet)
    first = first[np.argsort(-lengths[first])[:_MOST_MEETINGS]]
    if not len(first):
        return _NO_CORNERS
    both = np.concatenate([first, following[first]])
    dips = _dips(level.grey, starts[both], edges[both], ways[both]).reshape(2, -1).max(axis=0)
    promise = dips * np.minimum(lengths[first], lengths[following[first]])
    first = first[np.argsort(-promise * (dips > _LEAST_DIP))[: min(np.count_nonzero(dips > _LEAST_DIP), _MOST_CORNERS)]]
    ends = np.stack([starts[first], (starts + edges)[following[first]]], axis=1)
    return Corners(points[first], ends - points[first, None])


def _next_round(owners: Array) -> Array:
    """For items that are grouped by owner, the index of the next in each one's group, from last round to first."""
    following = np.arange(1, len(owners) + 1)
    last = np.flatnonzero(np.diff(owners, append=-1))
    following[last] = np.concatenate([[0], last[:-1] + 1])
    return following


def _cross(a: Array, b: Array) -> Array:
    return np.asarray(a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0])


def _dips(grey: Array, starts: Array, edges: Array, ways: Array) -> Array:
    """How much brighter it gets again just beyond the dark side of each edge, all along it."""
    along = starts[:, None] + edges[:, None] * np.array([0.25, 0.5, 0.75], np.float32)[:, None]
    darkwards = ways[:, ::-1] * np.array([-1, 1], np.float32)
    places = along[:, :, None] + darkwards[:, None, None] * np.arange(7, dtype=np.float32)[:, None]
    profiles = sample(grey, places[..., 0], places[..., 1])
    darkest = profiles[..., :4].min(axis=2)
    rise = (profiles - np.minimum.accumulate(profiles, axis=2)).max(axis=2)
    return np.asarray((rise - _LEAST_RISE * (profiles[..., 0] - darkest)).min(axis=1))


def _agreement(level: Level, poses: Array, x: Array, y: Array) -> Array:
    """How well unexplained edges run along each pose's frame, give or take a few pixels: from -1 to 1."""
    left, top = max(int(x.min()), 0), max(int(y.min()), 0)
    window = np.s_[top : max(int(y.max()), top) + 2, left : max(int(x.max()), left) + 2]
    # Thin dark lines count for much more than the edges of a checked cloth.
    grey = cv2.addWeighted(level.lines[window], 1, level.grey[window], _EDGE_WEIGHT, 0)
    across, down = cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1)
    # Doubling a gradient's angle makes the two sides of a line agree.
    across2, down2 = across * across, down * down
    strength = cv2.blur(across2 + down2, (5, 5)) + _NOISE_STRENGTH
    strength[level.unexplained[window] == 0] = np.inf
    cosine, sine = (cv2.blur(part, (5, 5)) / strength for part in (down2 - across2, -2 * across * down))
    doubled = 2 * np.arctan2(poses[:, 1, :2], poses[:, 0, :2])
    x, y = x - left, y - top
    along = sample(cosine, x, y) * np.cos(doubled)[:, _RUNS_DOWN] + sample(sine, x, y) * np.sin(doubled)[:, _RUNS_DOWN]
    inside = (x >= 0) & (y >= 0) & (x < grey.shape[1]) & (y < grey.shape[0])
    return np.asarray((along * inside).mean(axis=1))
