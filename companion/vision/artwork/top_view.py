"""The table seen from straight above, where every card of a spread has the same size."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from companion.frames import Frame
from companion.tracking.plane import TablePlane
from companion.vision import geometry
from companion.vision.artwork.faint_edges import edge_sums
from companion.vision.geometry import Corners
from companion.vision.masks import filled

_WIDTH = 110  # pixels across a card
_STEPS = 12  # rounds of reweighted least squares, in finding the horizon
_USUAL_ERROR, _MOST_ERROR = 0.012, 0.035  # shares of a side: by which a good outline is off, and one that is kept
_LENGTHS = 1.2, 1.8  # the least and the most that a card's length can be, in its widths
_TURNS = (0, -1.2, 1.2)  # degrees by which a card's sides may differ from those of a frame that is printed on it
_OVERHANG = 4  # pixels by which a frame may seem to lie outside its card, or a card on its neighbour
_LEAST_SUPPORT = 0.55  # share of the outline that has an edge
_UNSEEN_EDGE = 0.8  # what a side counts for where it runs out of the photo: more than wood grain, less than an edge
_USUAL_CONVERGENCE = 0.03  # radians between a rectangle's sides, for each picture's length apart, that are only error
_SEEN_FROM_ABOVE = 0.5  # the vote for no tilt, against that of one pair of sides a tenth of the picture long and apart


class Tilt:
    """The table's horizon, from the vanishing points of rectangles of any size, before it is known which are cards."""

    def __init__(self, picture: Frame, rectangles: Sequence[tuple[Corners, float]]) -> None:
        """Each rectangle comes with its clarity, from 0 to 1."""
        height, width = picture.shape[:2]
        self._middle, self._length = (width / 2, height / 2), max(width, height)
        corners = (np.reshape([outline for outline, _ in rectangles], (-1, 4, 2)) - self._middle) / self._length
        points = np.concatenate([corners, np.ones((len(corners), 4, 1))], axis=2)
        sides = np.cross(points, np.roll(points, -1, axis=1))
        meetings = np.cross(sides[:, :2], sides[:, 2:]).reshape(-1, 3)
        meetings /= np.linalg.norm(meetings, axis=1, keepdims=True)
        worth = [clarity**2 * geometry.area(outline) ** 0.5 for outline, clarity in rectangles]
        votes = np.repeat(worth, 2) * 10 / self._length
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
        outlines = np.array(cards, np.float64)
        plane = TablePlane.around(outlines.mean(axis=(0, 1)), outlines, "bought deck", outlier=_USUAL_ERROR)
        width, length = plane.bought_card_size
        self.size = _WIDTH, round(_WIDTH * np.clip(length / width, *_LENGTHS))
        self._from_picture = np.diag([_WIDTH, _WIDTH, width]) @ plane.homography
        misfits, _ = plane.misfits(outlines, ["bought deck"] * len(cards))
        # The last misfit is the ratio of the diagonals, to which each of the two gives half.
        self.is_regular: list[bool] = (abs(misfits / (1, 1, 1, 1, 2)).max(axis=1) < _MOST_ERROR).tolist()
        """For each of the cards, whether its outline has the size that the others have."""

    def card_around(self, frame: Corners, others: Sequence[Corners]) -> tuple[Corners, float] | None:
        """The best place for a card that bears this frame and overlaps no other, and the share of it with an edge."""
        dx, dy = np.diff(geometry.project(self._from_picture, frame)[[0, 1, 3, 2]], axis=0)[::2].sum(axis=0)
        angles = (math.degrees(math.atan2(dy, dx)) + turn for turn in _TURNS)
        places = (place for angle in angles for place in self._places(frame, others, angle))
        support, corners = max(places, key=lambda place: place[0])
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
        taken = filled(view.shape, (geometry.project(to_view, geometry.enlarged(other, 0.93)) for other in others))
        overlaps = cv2.integral(taken)[:-1, :-1]
        inner = geometry.project(to_view, frame)
        (left, top), (right, bottom) = inner.min(axis=0) + _OVERHANG, inner.max(axis=0) - _OVERHANG
        places = []
        for w, h in (self.size, self.size[::-1]):
            sides, ends = upright[h:] - upright[:-h], level[:, w:] - level[:, :-w]
            support = (sides[:, :-w] + sides[:, w:] + ends[:-h] + ends[h:]) / (2 * (w + h))
            ys, xs = np.ogrid[: support.shape[0], : support.shape[1]]
            holds_frame = (xs <= left) & (xs + w >= right) & (ys <= top) & (ys + h >= bottom)
            is_free = overlaps[h:, w:] - overlaps[:-h, w:] - overlaps[h:, :-w] + overlaps[:-h, :-w] == 0
            support[~(holds_frame & is_free)] = 0
            _, best, _, corner = cv2.minMaxLoc(cv2.blur(support, (2, 2)))
            places.append((best, geometry.project(np.linalg.inv(to_view), geometry.rectangle((w, h)) + corner)))
        return places
