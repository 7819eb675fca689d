"""Goes through a frame's guesses at cards, and keeps one verdict for each physical card."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from companion.sightings import Box
from companion.vision.artwork import quads
from companion.vision.artwork.features import find_features
from companion.vision.artwork.index import Index
from companion.vision.artwork.judge import Judge, Verdict
from companion.vision.artwork.outlines import Outline, find_outlines
from companion.vision.artwork.poses import Guess, guess_poses
from companion.vision.artwork.quads import Array, Corners
from companion.vision.artwork.strangers import has_card_shape, looks_like_face, stands_out
from companion.vision.artwork.taught import Artwork
from companion.vision.frames import Frame

_OCTAVES = (1, 1 / 2, 1 / 4, 1 / 8, 1 / 16)
_MOST_MISSES = 10
_MOST_OUTLINES = 80
_STRONG_GUESS = 8
_TRIES_A_PLACE = 2
_LEAST_LIKENESS = 0.45


class Search:
    def __init__(self, artworks: Sequence[Artwork]) -> None:
        self._index = Index([artwork.features for artwork in artworks])
        self.judge = Judge(artworks, self._index)
        self._proportions = np.array([artwork.proportion for artwork in artworks])

    def run(self, frame: Frame, region: Box) -> tuple[list[Verdict], list[Corners]]:
        """The taught cards in a region, and the outlines of untaught ones."""
        left, top, right, bottom = (max(0, int(edge)) for edge in region)
        part, origin = frame[top:bottom, left:right], np.array([left, top])
        if min(part.shape[:2]) < 16:
            return [], []
        scale = _search_scale(frame)
        small = quads.scaled(part, scale)

        def placed(points: Array) -> Array:
            return np.asarray((points + 0.5) / scale - 0.5 + origin, np.float32)

        found: list[Verdict] = []
        self._follow_guesses(
            frame,
            [replace(each, corners=placed(each.corners), points=placed(each.points)) for each in self._guesses(small)],
            found,
        )
        known = [(each.comparison.corners - origin) * scale for each in found if each.comparison.agreed > 0.4]
        outlines = [replace(each, corners=placed(each.corners)) for each in find_outlines(small, 30, known)]
        outlines = [each for each in outlines if not _is_taken(each.corners, found)]
        self._fill_outlines(frame, outlines, found)
        taught = [verdict for verdict in found if verdict.cards]
        return taught, _strangers(frame, outlines, found)

    def _guesses(self, picture: Frame) -> list[Guess]:
        features = find_features(picture, _OCTAVES)
        return sorted(guess_poses(self._index.match(features), self._proportions), key=lambda guess: -guess.weight)

    def _follow_guesses(self, frame: Frame, guesses: list[Guess], found: list[Verdict]) -> None:
        tried: list[Corners] = []
        misses = 0
        for guess in guesses:
            if misses > _MOST_MISSES + len(found):
                break
            if (
                _is_explained(guess, found)
                or sum(quads.overlap(guess.corners, each) > 0.7 for each in tried) >= _TRIES_A_PLACE
            ):
                continue
            tried.append(guess.corners)
            misses += not _add(self.judge.decide(frame, guess.card, guess.corners), found)

    def _fill_outlines(self, frame: Frame, outlines: list[Outline], found: list[Verdict]) -> None:
        """Tries the cards whose keypoints were too few: small, blurred or plain ones."""
        suggest = self.judge.thumbnails.suggest
        guesses = [suggest(frame, quads.upright(each.corners)) for each in outlines[:_MOST_OUTLINES]]
        guesses.sort(key=lambda guess: -guess.likeness)
        misses = 0
        for likeness, card, corners in guesses:
            if likeness < _LEAST_LIKENESS or misses > _MOST_MISSES // 2:
                break
            if not _is_taken(corners, found):
                misses += not _add(self.judge.decide(frame, card, corners), found)


def _search_scale(frame: Frame) -> float:
    """Keypoints are sought in a smaller copy: three quarters of 720p, and ever less of a larger picture."""
    pixels = frame.shape[0] * frame.shape[1]
    return float(min(1, 0.75 * (1280 * 720 / pixels) ** 0.2, (3_000_000 / pixels) ** 0.5))


def _is_taken(corners: Corners, found: list[Verdict]) -> bool:
    return any(
        quads.share_inside(corners, verdict.comparison.corners) > 0.8
        for verdict in found
        if verdict.comparison.agreed > 0.4
    )


def _is_explained(guess: Guess, found: list[Verdict]) -> bool:
    """Whether a guess rests on keypoints that belong to cards already judged, and judged on as good a guess."""
    explained = np.zeros(len(guess.points), bool)
    for verdict in found:
        settled = verdict.sure or guess.card in verdict.cards or guess.weight < _STRONG_GUESS
        if settled and quads.shared_area(guess.corners, verdict.comparison.corners):
            explained |= _shows(verdict, guess.points)
    return bool(explained.mean() > 0.7)


def _shows(verdict: Verdict, points: Array) -> Array:
    """Which of these places in the frame are on the uncovered part of the card."""
    mask = verdict.comparison.uncovered
    onto = quads.homography(verdict.comparison.corners, quads.rectangle((mask.shape[1], mask.shape[0])))
    places = quads.project(points, onto)[None]
    return cv2.remap(mask.view(np.uint8), places[..., 0], places[..., 1], cv2.INTER_NEAREST).ravel() > 0


def _evidence(verdict: Verdict) -> Array:
    """A sample of the places in the frame that speak for the verdict."""
    mask = verdict.comparison.same
    onto = quads.homography(quads.rectangle((mask.shape[1], mask.shape[0])), verdict.comparison.corners)
    return quads.project(np.argwhere(mask)[::37, ::-1], onto)


def _add(verdict: Verdict | None, found: list[Verdict]) -> bool:
    """Keeps the better of any two verdicts that rest on the same pixels. Says whether this one was kept."""
    if verdict is None:
        return False
    clashes = [other for other in found if _clash(verdict, other)]
    if any(_rank(other) >= _rank(verdict) for other in clashes):
        return False
    found[:] = [other for other in found if all(other is not clash for clash in clashes)] + [verdict]
    return True


def _clash(one: Verdict, other: Verdict) -> bool:
    shared = quads.overlap(one.comparison.corners, other.comparison.corners)
    if not 0 < shared < 0.85:
        return shared > 0
    return bool(max(_shows(one, _evidence(other)).mean(), _shows(other, _evidence(one)).mean()) > 0.5)


def _rank(verdict: Verdict) -> float:
    return verdict.comparison.agreed + 0.15 * verdict.sure


def _strangers(frame: Frame, outlines: list[Outline], found: list[Verdict]) -> list[Corners]:
    """Untaught cards: those that share a taught frame, and clear outlines with a face in them."""
    taken = [verdict.comparison.corners for verdict in found if verdict.cards]
    widths = [quads.sides(corners)[0] for corners in taken]
    strangers = [each.comparison.corners for each in found if not each.cards and each.comparison.agreed > 0.3]
    clear = [each.corners for each in outlines if each.support > 0.88 and each.weakest > 0.7]
    taken += strangers
    for corners in sorted(clear, key=quads.area, reverse=True):
        if widths and not 0.7 * min(widths) < min(quads.sides(corners)) < 1.35 * max(widths):
            continue
        if any(max(quads.share_inside(corners, other), quads.share_inside(other, corners)) > 0.6 for other in taken):
            continue
        if has_card_shape(frame, corners) and stands_out(frame, corners):
            taken.append(corners)  # a card's back too, so that no part of it passes for a face
            if looks_like_face(frame, corners):
                strangers.append(corners)
    return strangers
