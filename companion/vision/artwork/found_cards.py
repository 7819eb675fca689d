"""The cards found so far in one frame, kept so that each physical card stands once."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from companion.vision import geometry
from companion.vision.artwork.identification import Identification
from companion.vision.artwork.poses import Pose
from companion.vision.geometry import Array, Corners
from companion.vision.masks import share, values_at

_NAME_BONUS = 0.15  # of a face's detail; a name outranks a doubt that shows a little more
_SAME_PLACE = 0.85  # intersection over union; two cards so nearly on each other cannot both be read
_UNDER = 0.65  # of a card's area; with so much under a named card, it is the edge of a pile
_INSIDE = 0.8  # of an outline's area; with so much inside a card, it is that card's edge or a frame printed on it
_OPEN = 0.75  # of a card's area, of which 0.89 is compared; a card that shows so much has nothing on it
_PLACE_HOLDER = 0.4  # of a face's detail; a fit that shows so much rules out another card in its place
_EXPLAINED = 0.7  # of a pose's keypoints; with so many on cards already found, it is an echo of those
_STRONG_POSE = 8  # votes; a pose with so many may overturn a doubt
_EVIDENCE_STRIDE = 37  # pixels; a prime, so that the sample does not line up with the mask's rows


class KnownCard(NamedTuple):
    """A card that was read before this search."""

    corners: Corners
    uncovered: bool
    """Whether it is sure that nothing lies on it."""


class FoundCards:
    def __init__(self, known: Sequence[KnownCard]) -> None:
        self._known = [card.corners for card in known]
        self._known_uncovered = [card.corners for card in known if card.uncovered]
        self._found: list[Identification] = []

    def __len__(self) -> int:
        return len(self._found)

    def add(self, new: Identification | None) -> bool:
        """Keeps the better of any two that rest on the same pixels. Says whether this one was kept."""
        if new is None or self._rests_on_known(new):
            return False
        clashes = [other for other in self._found if _clash(new, other)]
        if any(_rank(other) >= _rank(new) for other in clashes):
            return False
        self._found = [*(other for other in self._found if other not in clashes), new]
        return True

    def all(self) -> list[Identification]:
        """Without the unread edges of a pile that peep out from under a named card."""
        tops = [*self._known, *(found.comparison.corners for found in self._found if found.named)]
        return [
            found
            for found in self._found
            if found.named or all(geometry.share_inside(found.comparison.corners, top) < _UNDER for top in tops)
        ]

    def open_cards(self) -> list[Corners]:
        """The outlines of the named cards on which nothing lies, so that no more is to be found inside them."""
        named = (found.comparison for found in self._found if found.named)
        return [
            *self._known_uncovered,
            *(comparison.corners for comparison in named if share(comparison.uncovered) > _OPEN),
        ]

    def widths(self) -> list[float]:
        named = (found.comparison.corners for found in self._found if found.named)
        return [min(geometry.sides(corners)) for corners in (*self._known, *named)]

    def places(self) -> list[Corners]:
        """The outlines that rule out another card inside them. Plain cards are too alike for an unnamed fit to."""
        fits = (found.comparison for found in self._found if found.named or not found.comparison.plain)
        return [*self._known, *(fit.corners for fit in fits if fit.agreed > _PLACE_HOLDER)]

    def is_taken(self, corners: Corners) -> bool:
        return any(geometry.share_inside(corners, place) > _INSIDE for place in self.places())

    def explain(self, pose: Pose) -> bool:
        """Whether a pose rests on keypoints of cards already found, and is unlikely to change what they are."""
        if any(geometry.overlap(pose.corners, place) > _SAME_PLACE for place in self._known):
            return True
        explained = np.zeros(len(pose.points), bool)
        for found in self._found:
            settled = found.named or (
                not found.comparison.plain and (pose.card in found.cards or pose.votes < _STRONG_POSE)
            )
            if settled and geometry.shared_area(pose.corners, found.comparison.corners):
                explained |= _shows(found, pose.points)
        return share(explained) > _EXPLAINED

    def _rests_on_known(self, new: Identification) -> bool:
        """Whether it is a known card again, or a doubt that is mostly made of a known card's marks."""
        corners = new.comparison.corners
        near = [place for place in self._known if geometry.shared_area(corners, place)]
        if new.named or not near:
            return any(geometry.overlap(corners, place) > _SAME_PLACE for place in near)
        points = _evidence(new).tolist()
        inside = [any(cv2.pointPolygonTest(place, point, False) > 0 for place in near) for point in points]
        return sum(inside) > _EXPLAINED * len(points)


def _rank(found: Identification) -> float:
    return found.comparison.agreed + _NAME_BONUS * found.named


def _clash(one: Identification, other: Identification) -> bool:
    shared = geometry.overlap(one.comparison.corners, other.comparison.corners)
    if not 0 < shared < _SAME_PLACE:
        return shared > 0
    return max(share(_shows(one, _evidence(other))), share(_shows(other, _evidence(one)))) > 1 / 2


def _shows(found: Identification, points: Array) -> Array:
    """Which of these places in the frame are on the uncovered part of the card."""
    places = geometry.project(np.linalg.inv(found.comparison.to_frame), points)
    return values_at(found.comparison.uncovered.view(np.uint8), places) > 0


def _evidence(found: Identification) -> Array:
    """A sample of the places in the frame that speak for the card."""
    return geometry.project(found.comparison.to_frame, np.argwhere(found.comparison.same)[::_EVIDENCE_STRIDE, ::-1])
