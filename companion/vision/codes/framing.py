"""Fits our printed frame to the picture, and notes which parts of it show."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from companion.decks import face
from companion.vision.codes.frame import BARS, BY_PANEL, INWARDS, RAIL, STATIONS, covered_by, share_of
from companion.vision.face_pose import CARD, MODULE, FacePose, crop_around, is_plausible, module_size, sample_face
from companion.vision.geometry import Array, project

_OFFSETS = np.arange(-11, 12, dtype=np.float32) / 2
"""Millimetres across a bar at which its profile is taken."""
_MIDDLE = len(_OFFSETS) // 2
_FLANK = 4
"""Offsets from a bar's middle to the bright ground beside it."""
_SHIFTS = _OFFSETS[_FLANK:-_FLANK]
_NEIGHBOURING = (abs(_SHIFTS - _SHIFTS[:, None]) < 1.1).astype(np.float32)
_ALONG = np.array([-1.6, 0, 1.6], np.float32)
_PLACES = STATIONS + INWARDS[:, ::-1] * _ALONG[:, None, None, None] + INWARDS * _OFFSETS[:, None, None]
"""By step along the bar, offset across it, and station."""
_THIN_MARGIN = 1.2
"""Pixels a millimetre below which the card's white margin does not show against a dark table."""
_CROP_MARGIN, _CROP_MODULE = 12, 2.4
"""Millimetres cut out round a card, in which a fit may move, and the pixels a module to which it may be reduced."""
_ROUNDS = (3.0, 0.1), (1.5, 0.15), (0.8, 0.15)
"""For each round of a fit: the millimetres within which bars are sought, and the share that must then be found."""
_LEAST_IN_VIEW = 0.15
"""Of the stations. Fewer cannot settle a pose."""
_COMPLETE, _DONE = 0.88, 0.93
"""The share of the uncovered stations that makes a frame complete, and of all at which a fit stops early."""
_REACH = 1.5
"""Tolerances from its expected place at which a dark line counts half."""
_PEAK = 0.7
"""Of a line's depth. What is deeper than this gives its middle."""
_TWO_SIDED, _ONE_SIDED_WEIGHT = 0.04, 0.1
"""A line whose lesser side rises by less than the first share of its depth is only an edge, and counts so little."""
_BAR_DEPTH, _LEAST_DEPTH = 0.2, 3
"""How dark a bar must be: as a share of the frame's mean depth, and at least in grey levels."""
_DARK_TABLE = 0.5
"""Of a bar's depth: how much darker still the table may be, where the margin is too thin to show."""
_REST_SHOWS, _PANEL_IS_DARK = 0.8, 0.3
"""Shares of the stations away from the panel and beside it that tell of a panel which has been blacked out."""
_FINDER_LIKENESS, _FINDER_NOISE = 0.6, 20
"""The correlation that a finder square needs, and the grey levels by which it must beat that, so that noise fails."""
_PLAIN, _PLAIN_NOISE = 0.04, 2
"""A plain panel varies by less than this share of the frame's contrast, and so many grey levels besides."""

_CENTRED = np.array([[1 / 40, 0, -face.WIDTH / 80], [0, 1 / 40, -face.HEIGHT / 80], [0, 0, 1]])
_UNCENTRED = np.linalg.inv(_CENTRED)
_DAMPING = np.diag([30.0] * 6 + [1000.0] * 2)


def _effects() -> Array:
    """How far each of a homography's eight numbers moves each station across its bar, in millimetres."""
    (x, y), (u, v) = project(_CENTRED, STATIONS).T, INWARDS.T
    outwards = u * x + v * y
    return np.array([u * x, u * y, u, v * x, v * y, v, -outwards * x, -outwards * y], np.float64) * 40


def _finders() -> tuple[Array, Array]:
    """The places of the three finder squares' modules, with a white rim, and their pattern."""
    y, x = np.mgrid[-4:5, -4:5].reshape(2, -1)
    middles = np.array([(3.5, 3.5), (17.5, 3.5), (3.5, 17.5)])
    places = (middles[:, None] + np.column_stack([x, y])) * MODULE + face.CODE[:2]
    paper = np.isin(np.maximum(abs(x), abs(y)), (2, 4)).astype(np.float32)
    pattern = paper - paper.mean()
    return places.astype(np.float32), pattern / np.linalg.norm(pattern)


_EFFECTS = _effects()
_FINDER_PLACES, _FINDER = _finders()
_OVER_THE_CODE = (np.mgrid[2:19:2, 2:19:2].T * MODULE + face.CODE[:2]).astype(np.float32, order="C")


class Framing(NamedTuple):
    """Our printed frame as it was fitted to a picture."""

    pose: FacePose
    found: Array
    """At which stations the bar shows."""
    lined: Array
    """At which it is plainly darker than both its sides."""
    is_complete: bool
    """Whether nearly all shows that no other card covers."""
    crop: Array
    pose_in_crop: FacePose

    @property
    def share(self) -> float:
        return share_of(self.found)

    @property
    def shows_finder(self) -> bool:
        seen = sample_face(self.crop, self.pose_in_crop, _FINDER_PLACES)
        seen -= seen.mean(axis=1, keepdims=True)
        return bool((seen @ _FINDER > _FINDER_LIKENESS * np.linalg.norm(seen, axis=1) + _FINDER_NOISE).any())

    @property
    def is_plain(self) -> bool:
        """Whether the panel is all of one shade."""
        seen, profiles = (sample_face(self.crop, self.pose_in_crop, places) for places in (_OVER_THE_CODE, _PLACES[1]))
        return bool(abs(seen[1:] - seen[:-1]).mean() < _PLAIN_NOISE + _PLAIN * np.ptp(profiles, axis=0).mean())


def fit_frame(grey: Array, pose: FacePose, others: Sequence[FacePose]) -> Framing | None:
    """The frame near a rough pose, where `others` leave it open to view. None if there is nothing like one."""
    in_view = ~covered_by(others, project(pose, STATIONS))
    if (open_share := share_of(in_view)) < _LEAST_IN_VIEW:
        return None
    around = crop_around(grey, pose, CARD, _CROP_MARGIN, _CROP_MODULE)
    crop, to_picture = around.pixels, around.matrix
    view = cv2.invert(to_picture)[1] @ pose
    scale = min(module_size(view)) / MODULE
    profiles = sample_face(crop, view, _PLACES)
    for tolerance, least_share in _ROUNDS:
        view = view @ _correction(profiles.sum(axis=0), in_view, tolerance)
        if not is_plausible(view):
            return None
        profiles = sample_face(crop, view, _PLACES)
        found, lined = _bars_found(profiles, scale)
        share = share_of(found & in_view)
        if share < least_share:
            return None
        complete = share > _COMPLETE * open_share
        if share > _DONE:
            break
    places = project(view, STATIONS)
    found &= ((places >= 0) & (places < crop.shape[::-1])).all(axis=1)
    return Framing(to_picture.dot(view), found, lined, complete, crop, view)


def _correction(profiles: Array, in_view: Array, tolerance: float) -> Array:
    """The change of pose that brings most stations onto a dark line within about `tolerance` millimetres."""
    middle = profiles[_FLANK:-_FLANK]
    outer, inner = profiles[: -2 * _FLANK] - middle, profiles[2 * _FLANK :] - middle
    lesser = np.minimum(inner, outer)
    depth = (inner + outer + lesser) / (1 + (_SHIFTS[:, None] / (_REACH * tolerance)) ** 2)
    deepest, where = np.maximum(depth.max(axis=0), 0) * in_view, depth.argmax(axis=0)
    peak = np.maximum(depth - _PEAK * deepest, 0) * _NEIGHBOURING.take(where, axis=1)
    shifts = _SHIFTS @ peak / (peak.sum(axis=0) + 1e-6)
    # With only one edge to go by, a bar's middle is uncertain.
    two_sided = lesser[where, np.arange(len(where))] > _TWO_SIDED * deepest
    weights = clarity = np.minimum(deepest * (len(deepest) / (deepest.sum() + 1e-6)), 1) * np.where(
        two_sided, 1, _ONE_SIDED_WEIGHT
    )
    for spread in tolerance / 2, tolerance / 4, None:
        weighted = _EFFECTS * weights
        change = cv2.solve(weighted.dot(_EFFECTS.T) + _DAMPING, weighted.dot(shifts[:, None]))[1].ravel()
        if spread:
            weights = clarity / np.square(1 + np.square((shifts - change.dot(_EFFECTS)) / spread))
    a, b, c, d, e, f, g, h = change.tolist()
    return np.asarray(_UNCENTRED.dot([[1 + a, b, c], [d, 1 + e, f], [g, h, 1]]).dot(_CENTRED))


def _bars_found(profiles: Array, scale: float) -> tuple[Array, Array]:
    """`Framing.found` and `Framing.lined`. `scale` is in pixels a millimetre."""
    middle = profiles[:, _MIDDLE - 1 : _MIDDLE + 2].min(axis=1)
    outer = (profiles[:, _MIDDLE - _FLANK - 1 : _MIDDLE - _FLANK + 2].max(axis=1) - middle).min(axis=0)
    inner = (profiles[:, _MIDDLE + _FLANK - 1 : _MIDDLE + _FLANK + 2].max(axis=1) - middle).min(axis=0)
    least = max(_LEAST_DEPTH, _BAR_DEPTH * float(np.maximum(outer, inner).sum()) / len(STATIONS))
    lined = np.minimum(outer, inner) > least
    found = lined.copy()
    if scale < _THIN_MARGIN:
        found |= (BARS < RAIL) & (inner > least) & (outer > -_DARK_TABLE * inner)
        found |= (np.minimum(outer, inner) > least / 4) & (outer + inner > 2 * least)
    if share_of(inner[BY_PANEL] < least) > _PANEL_IS_DARK and share_of(found[~BY_PANEL]) > _REST_SHOWS:
        # Where the panel is blacked out, the bars round it have only one edge.
        found |= BY_PANEL & (outer > least)
    return found, lined
