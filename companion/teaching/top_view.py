"""The table seen from straight above, where every card of a spread has the same size."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from companion.frames import Frame
from companion.teaching.faint_edges import edge_sums
from companion.vision import geometry
from companion.vision.geometry import Array, Corners

_WIDTH = 110  # pixels across a card
_STEPS, _NUDGE = 12, 1e-4  # of fitting the plane; and the change by which its slopes are found
_USUAL_ERROR, _MOST_ERROR = 0.012, 0.035  # shares of a side: by which a good outline is off, and one that is kept
_USUAL_LENGTH, _LENGTH_SPREAD, _LENGTHS = 1.4, 0.05, (1.2, 1.8)  # of a card, in its widths
_TURNS = (0, -1.2, 1.2)  # degrees by which a card's sides may differ from those of a frame that is printed on it
_OVERHANG = 4  # pixels by which a frame may seem to lie outside its card, or a card on its neighbour
_LEAST_SUPPORT = 0.55  # share of the outline that has an edge
_UNSEEN_EDGE = 0.8  # what a side counts for where it runs out of the photo: more than wood grain, less than an edge
_USUAL_CONVERGENCE = 0.03  # radians between a rectangle's sides, for each picture's length apart, that are only error
_SEEN_FROM_ABOVE = 0.5  # the vote for no tilt, against that of one pair of sides a tenth of the picture long and apart


class Tilt:
    """How the table recedes. The opposite sides of all that is printed meet at its horizon, whatever their size."""

    def __init__(self, picture: Frame, rectangles: Sequence[tuple[Corners, float]]) -> None:
        """Each rectangle comes with its clarity, from 0 to 1."""
        height, width = picture.shape[:2]
        self._middle, self._length = (width / 2, height / 2), max(width, height)
        corners = (np.reshape([outline for outline, _ in rectangles], (-1, 4, 2)) - self._middle) / self._length
        points = np.concatenate([corners, np.ones((len(corners), 4, 1))], axis=2)
        sides = np.cross(points, np.roll(points, -1, axis=1))
        meetings = np.cross(sides[:, :2], sides[:, 2:]).reshape(-1, 3)
        meetings /= np.linalg.norm(meetings, axis=1, keepdims=True)
        votes = (
            np.repeat([clarity**2 * geometry.area(outline) ** 0.5 for outline, clarity in rectangles], 2)
            * 10
            / self._length
        )
        self._slope = np.zeros(2)
        for _ in range(_STEPS):
            errors = meetings @ (*self._slope, 1)
            weighted = meetings[:, :2].T * votes * _USUAL_CONVERGENCE / np.hypot(errors, _USUAL_CONVERGENCE)
            normal = weighted @ meetings[:, :2] + _SEEN_FROM_ABOVE * np.eye(2)
            self._slope = np.linalg.solve(normal, -weighted @ meetings[:, 2])

    def size_of(self, corners: Corners) -> float:
        """The square root of the area that an outline would have in the middle of the picture."""
        offsets = corners - self._middle
        nearness = np.maximum(1 + offsets @ self._slope / self._length, 1 / 4)
        return math.sqrt(geometry.area(offsets / nearness[:, None]))


class TopView:
    """Fitted to the outlines of several cards, of which a few may be wrong."""

    def __init__(self, picture: Frame, cards: Sequence[Corners]) -> None:
        self._picture, self._inside = picture, np.pad(np.ones(np.subtract(picture.shape[:2], 4), np.uint8), 2)
        upright = np.array([geometry.upright(card) for card in cards], np.float64)
        middle, unit = upright.mean(axis=(0, 1)), float(np.median([geometry.sides(card)[0] for card in upright]))
        centred = np.array([(1 / unit, 0, -middle[0] / unit), (0, 1 / unit, -middle[1] / unit), (0, 0, 1)])
        points = (upright - middle) / unit
        # Two stretches, a shear, two slopes of the table, and a card's length in its widths.
        terms = np.array([1, 1, 0, 0, 0, _USUAL_LENGTH])
        for _ in range(_STEPS):
            errors = _errors(terms, points).ravel()
            slopes = np.array([_errors(terms + nudge, points).ravel() - errors for nudge in np.eye(6) * _NUDGE]).T
            weights = 1 / np.hypot(errors, _USUAL_ERROR)
            # Cards that all lie the same way fit any length, given a stretch, so the usual one has a vote too.
            slopes = np.vstack([slopes / _NUDGE * weights[:, None], np.eye(6)[5] / _LENGTH_SPREAD])
            errors = np.append(errors * weights, (terms[5] - _USUAL_LENGTH) / _LENGTH_SPREAD)
            terms -= np.linalg.lstsq(slopes, errors, rcond=None)[0]
            terms[5] = np.clip(terms[5], *_LENGTHS)
        self.size = _WIDTH, round(_WIDTH * float(terms[5]))
        self._from_picture = np.diag([_WIDTH, _WIDTH, 1]) @ _matrix(terms) @ centred
        self.is_regular = [bool(np.abs(card_errors).max() < _MOST_ERROR) for card_errors in _errors(terms, points)]
        """For each of the cards, whether its outline has the size that the others have."""

    def card_around(self, frame: Corners, others: Sequence[Corners]) -> tuple[Corners, float] | None:
        """The best place for a card that bears this frame and overlaps no other, and the share of it with an edge."""
        dx, dy = np.diff(geometry.project(self._from_picture, frame)[[0, 1, 3, 2]], axis=0)[::2].sum(axis=0)
        angles = (math.degrees(math.atan2(dy, dx)) + turn for turn in _TURNS)
        support, corners = max(
            (place for angle in angles for place in self._places(frame, others, angle)), key=_support
        )
        return (corners, support) if support > _LEAST_SUPPORT else None

    def _places(self, frame: Corners, others: Sequence[Corners], angle: float) -> list[tuple[float, Corners]]:
        """The best place at this angle, and the best at right angles to it."""
        reach = self.size[1] + _OVERHANG
        x, y = geometry.project(self._from_picture, frame).mean(axis=0).tolist()
        turning = np.vstack([cv2.getRotationMatrix2D((x, y), angle, 1), (0, 0, 1)])
        turning[:2, 2] += reach - x, reach - y
        to_view = turning @ self._from_picture
        view = cv2.warpPerspective(self._picture, to_view, (2 * reach, 2 * reach), borderMode=cv2.BORDER_REPLICATE)
        unseen = np.full(view.shape[:2], _UNSEEN_EDGE, np.float32)
        photo = cv2.warpPerspective(self._inside, to_view, unseen.shape, flags=cv2.INTER_NEAREST)
        unseen[photo > 0] = 0
        upright, level = edge_sums(view, unseen), edge_sums(cv2.transpose(view), unseen.T).T
        taken = np.zeros(view.shape[:2], np.uint8)
        for other in others:
            cv2.fillConvexPoly(
                taken, geometry.project(to_view, geometry.enlarged(other, 0.93)).round().astype(np.int32), 1
            )
        overlaps = cv2.integral(taken)[:-1, :-1]
        inner = geometry.project(to_view, frame)
        (left, top), (right, bottom) = inner.min(axis=0) + _OVERHANG, inner.max(axis=0) - _OVERHANG
        places = []
        for w, h in (self.size, self.size[::-1]):
            sides, ends = upright[h:] - upright[:-h], level[:, w:] - level[:, :-w]
            support = (sides[:, :-w] + sides[:, w:] + ends[:-h] + ends[h:]) / (2 * (w + h))
            ys, xs = np.ogrid[: support.shape[0], : support.shape[1]]
            support *= (xs <= left) & (xs + w >= right) & (ys <= top) & (ys + h >= bottom)
            support *= overlaps[h:, w:] - overlaps[:-h, w:] - overlaps[h:, :-w] + overlaps[:-h, :-w] == 0
            _, best, _, corner = cv2.minMaxLoc(cv2.blur(support, (2, 2)))
            places.append((best, geometry.project(np.linalg.inv(to_view), geometry.rectangle((w, h)) + corner)))
        return places


def _support(place: tuple[float, Corners]) -> float:
    return place[0]


def _matrix(terms: Array) -> Array:
    return np.array([(terms[0], terms[2], 0), (0, terms[1], 0), (terms[3], terms[4], 1)])


def _errors(terms: Array, cards: Array) -> Array:
    """For each card, the shares by which its four sides and two diagonals are too long."""
    flat = cv2.perspectiveTransform(cards, _matrix(terms))
    lengths = np.linalg.norm(flat[:, [0, 1, 2, 3, 0, 1]] - flat[:, [1, 2, 3, 0, 2, 3]], axis=2)
    errors: Array = lengths / np.array([1, terms[5]] * 2 + [math.hypot(1, terms[5])] * 2) - 1
    return errors
