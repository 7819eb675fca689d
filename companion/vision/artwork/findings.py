"""The verdicts on one frame, kept so that each physical card has one."""

import cv2
import numpy as np

from companion.vision.artwork import quads
from companion.vision.artwork.judge import Verdict
from companion.vision.artwork.poses import Guess
from companion.vision.artwork.quads import Array, Corners

_STRONG_GUESS = 8


class Findings:
    def __init__(self) -> None:
        self._verdicts: list[Verdict] = []

    def __len__(self) -> int:
        return len(self._verdicts)

    def add(self, verdict: Verdict | None) -> bool:
        """Keeps the better of any two verdicts that rest on the same pixels. Says whether this one was kept."""
        if verdict is None:
            return False
        clashes = [other for other in self._verdicts if _clash(verdict, other)]
        if any(_rank(other) >= _rank(verdict) for other in clashes):
            return False
        self._verdicts = [*(other for other in self._verdicts if other not in clashes), verdict]
        return True

    def verdicts(self) -> list[Verdict]:
        """Without the unread edges of a pile that peep out from under a named card."""
        named = [each.comparison.corners for each in self._verdicts if each.sure]
        return [
            each
            for each in self._verdicts
            if each.sure or all(quads.share_inside(each.comparison.corners, top) < 0.65 for top in named)
        ]

    def places(self) -> list[Corners]:
        """The outlines of the cards that show well enough to rule out another in their place."""
        return [each.comparison.corners for each in self._verdicts if each.comparison.agreed > 0.4]

    def is_taken(self, corners: Corners) -> bool:
        return any(quads.share_inside(corners, place) > 0.8 for place in self.places())

    def explain(self, guess: Guess) -> bool:
        """Whether a guess rests on keypoints of cards already judged, and is unlikely to change a verdict."""
        explained = np.zeros(len(guess.points), bool)
        for verdict in self._verdicts:
            settled = verdict.sure or guess.card in verdict.cards or guess.weight < _STRONG_GUESS
            if settled and quads.shared_area(guess.corners, verdict.comparison.corners):
                explained |= _shows(verdict, guess.points)
        return bool(explained.mean() > 0.7)


def _rank(verdict: Verdict) -> float:
    return verdict.comparison.agreed + 0.15 * verdict.sure


def _clash(one: Verdict, other: Verdict) -> bool:
    shared = quads.overlap(one.comparison.corners, other.comparison.corners)
    if not 0 < shared < 0.85:
        return shared > 0
    return bool(max(_shows(one, _evidence(other)).mean(), _shows(other, _evidence(one)).mean()) > 0.5)


def _shows(verdict: Verdict, points: Array) -> Array:
    """Which of these places in the frame are on the uncovered part of the card."""
    mask = verdict.comparison.uncovered
    places = quads.project(points, np.linalg.inv(verdict.comparison.to_frame))[None]
    return cv2.remap(mask.view(np.uint8), places[..., 0], places[..., 1], cv2.INTER_NEAREST).ravel() > 0


def _evidence(verdict: Verdict) -> Array:
    """A sample of the places in the frame that speak for the verdict."""
    return quads.project(np.argwhere(verdict.comparison.same)[::37, ::-1], verdict.comparison.to_frame)
