"""Private. Fits our printed frame to the picture, and tells by it whether something is a card of ours.

The frame is six dark bars: four round the card, a rail under the picture, and a post between panel and column. Each is
looked at from stations along it, where a profile is taken across the bar.
"""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from companion.decks import face
from companion.vision.codes.pose import (
    CARD,
    MODULE,
    Array,
    Pose,
    cut_out,
    holds,
    is_plausible,
    module_size,
    project,
    sample,
)

_TOP, _BOTTOM, _LEFT, _RIGHT, _RAIL, _POST = range(6)
_BAR = face.PANEL.left - face.FRAME.left
_STATION_GAP = 5
_STEP = 0.5
_FLANK = 4
"""Steps from a bar's middle to the bright ground beside it."""
_OFFSETS = np.arange(-11, 12, dtype=np.float32) * _STEP
_SHIFTS = _OFFSETS[_FLANK:-_FLANK]
_MIDDLE = len(_OFFSETS) // 2


def _stations() -> tuple[Array, Array, Array]:
    left, top, right, bottom = _BAR / 2 + face.FRAME.left, _BAR / 2 + face.FRAME.top, 0.0, 0.0
    right, bottom = face.WIDTH - left, face.HEIGHT - top
    rail, post = face.PANEL.top - _BAR / 2, face.COLUMN.left - _BAR / 2
    pieces = [
        (_TOP, (left, top), (right, top), (0, 1)),
        (_BOTTOM, (left, bottom), (post, bottom), (0, -1)),
        (_BOTTOM, (post, bottom), (right, bottom), (0, -1)),
        (_LEFT, (left, top), (left, rail), (1, 0)),
        (_LEFT, (left, rail), (left, bottom), (1, 0)),
        (_RIGHT, (right, top), (right, rail), (-1, 0)),
        (_RIGHT, (right, rail), (right, bottom), (-1, 0)),
        (_RAIL, (left, rail), (post, rail), (0, 1)),
        (_RAIL, (post, rail), (right, rail), (0, 1)),
        (_POST, (post, rail), (post, bottom), (-1, 0)),
    ]
    rows = []
    for bar, start, end, inwards in pieces:
        length = np.hypot(*np.subtract(end, start))
        for along in np.linspace(4.5, length - 4.5, round((length - 9) / _STATION_GAP) + 1) / length:
            rows.append((bar, *(start + np.subtract(end, start) * along), *inwards))
    table = np.array(rows, np.float32)
    return table[:, 0].astype(int), table[:, 1:3].copy(), table[:, 3:].copy()


_BARS, STATIONS, INWARDS = _stations()
_PLACES = (
    STATIONS[:, None, None]
    + INWARDS[:, None, None, ::-1] * np.array([-1.6, 0, 1.6], np.float32)[:, None, None]
    + INWARDS[:, None, None] * _OFFSETS[:, None]
)
"""By station, place along the bar, and offset across it."""
_BY_PANEL = holds(np.eye(3), face.PANEL, STATIONS, margin=_BAR)
_BY_PICTURE = holds(np.eye(3), face.PICTURE, STATIONS, margin=_BAR)
_OUTER = _BARS < _RAIL

_CENTRED = np.array([[1 / 40, 0, -face.WIDTH / 80], [0, 1 / 40, -face.HEIGHT / 80], [0, 0, 1]])
_UNCENTRED = np.linalg.inv(_CENTRED)


def _effects() -> Array:
    """How far each of a homography's eight numbers moves each station across its bar, in millimetres."""
    (x, y), (u, v) = project(_CENTRED, STATIONS).T, INWARDS.T
    outwards = u * x + v * y
    return np.column_stack([u * x, u * y, u, v * x, v * y, v, -outwards * x, -outwards * y]) * 40.0


_EFFECTS = _effects().astype(np.float64)
_DAMPING = np.diag([20.0] * 6 + [400.0] * 2)


class Framing(NamedTuple):
    pose: Pose
    found: Array
    """At which stations the bar shows."""

    @property
    def share(self) -> float:
        return float(self.found.mean())

    def is_ours(self, others: Sequence[Pose]) -> bool:
        """Whether enough of the frame shows, beside what other cards may cover, to tell it from any other border."""
        covered = np.zeros(len(STATIONS), bool)
        places = project(self.pose, STATIONS)
        for other in others:
            covered |= holds(other, CARD, places, margin=1)
        found = np.bincount(_BARS, self.found & ~covered)
        open_to_view = np.bincount(_BARS, ~covered)
        if covered.any() and found.sum() >= max(0.8 * open_to_view.sum(), 0.3 * len(STATIONS)):
            return bool(np.count_nonzero(found >= 3) >= 3)
        shares = np.bincount(_BARS, self.found) / np.bincount(_BARS)
        ours = self.share > 0.55 and shares[_RAIL] > 0.35 and shares[_POST] > 0.35
        return bool(ours and found.sum() >= 0.25 * len(STATIONS))


def fit_frame(grey: Array, pose: Pose) -> Framing | None:
    """The frame near a rough pose; None if there is nothing like one."""
    crop, to_picture = cut_out(grey, pose, CARD, margin=12, pixels=2.4)
    view = np.linalg.inv(to_picture) @ pose
    for tolerance in 3.0, 1.5, 0.8:
        profiles = _profiles(crop, view)
        view = view @ _correction(profiles.mean(axis=1), tolerance)
        if not is_plausible(view):
            return None
    return Framing(to_picture @ view, _bars_found(_profiles(crop, view), min(module_size(view)) / MODULE))


def _profiles(grey: Array, pose: Pose) -> Array:
    places = project(pose, _PLACES)
    return sample(grey, places[..., 0], places[..., 1])


def _correction(profiles: Array, tolerance: float) -> Array:
    """The change of pose that brings most stations onto a dark line within about `tolerance` millimetres."""
    middle = profiles[:, _FLANK:-_FLANK]
    outer, inner = profiles[:, : -2 * _FLANK] - middle, profiles[:, 2 * _FLANK :] - middle
    depth = (inner + outer + np.minimum(inner, outer)) / (1 + (_SHIFTS / (1.5 * tolerance)) ** 2)
    deepest = np.maximum(depth.max(axis=1), 0)
    peak = np.maximum(depth - 0.8 * deepest[:, None], 0) * (abs(_SHIFTS - _SHIFTS[depth.argmax(axis=1), None]) < 1.1)
    shifts = peak @ _SHIFTS / (peak.sum(axis=1) + 1e-6)
    clarity = np.minimum(deepest / (deepest.mean() + 1e-6), 1)
    weights = clarity
    for spread in tolerance / 2, tolerance / 4, 0:
        weighted = _EFFECTS.T * weights
        change = np.linalg.solve(weighted @ _EFFECTS + _DAMPING, weighted @ shifts)
        if spread:
            weights = clarity / (1 + ((shifts - _EFFECTS @ change) / spread) ** 2) ** 2
    return np.asarray(_UNCENTRED @ (np.eye(3) + np.append(change, 0).reshape(3, 3)) @ _CENTRED)


def _bars_found(profiles: Array, scale: float) -> Array:
    """`scale` is in pixels a millimetre."""
    middle = profiles[..., _MIDDLE - 1 : _MIDDLE + 2].min(axis=2)
    outer = profiles[..., _MIDDLE - _FLANK - 1 : _MIDDLE - _FLANK + 2].max(axis=2) - middle
    inner = profiles[..., _MIDDLE + _FLANK - 1 : _MIDDLE + _FLANK + 2].max(axis=2) - middle
    outer, inner = outer.min(axis=1), inner.min(axis=1)
    least = max(3, 0.2 * float(np.maximum(outer, inner).mean()))
    found = np.minimum(outer, inner) > least
    if scale < 1.2:
        # The white margin is too thin to show against a dark table.
        found |= _OUTER & (inner > least) & (outer > -0.5 * inner)
    return np.asarray(found)
