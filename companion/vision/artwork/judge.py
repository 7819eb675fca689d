"""Decides which taught card, if any, lies at a place."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.artwork.alignment import align
from companion.vision.artwork.comparison import Comparison, compare
from companion.vision.artwork.quads import Corners, homography, rectangle
from companion.vision.artwork.taught import Artwork
from companion.vision.artwork.thumbnails import Thumbnails, glimpse
from companion.vision.frames import Frame

_LEAST_NAMED = 0.3  # of a face's detail
_LEAST_DOUBTED = 0.22
_MOST_STRANGE = 0.1  # of a card's area
_MOST_MISPRINT = 0.0012
_RIVAL_LIKENESS = 0.8
_MOST_RIVALS = 12
_LEAST_LEAD = 0.0004


@dataclass(frozen=True)
class Verdict:
    cards: tuple[int, ...]
    """What it may be, likeliest first. Empty for an untaught card that shares a taught one's frame."""
    sure: bool
    comparison: Comparison


class Judge:
    def __init__(self, artworks: Sequence[Artwork]) -> None:
        self._artworks = artworks
        self.thumbnails = Thumbnails([artwork.thumbnail for artwork in artworks])

    def examine(self, frame: Frame, card: int, corners: Corners, width: int | None = None) -> Comparison | None:
        exact = align(frame, self._artworks[card], corners)
        return None if exact is None else compare(frame, self._artworks[card], exact, width)

    def decide(self, frame: Frame, card: int, corners: Corners) -> Verdict | None:
        """Starts from a guess, which may be the wrong card in the right place. None if nothing taught is there."""
        first = self.examine(frame, card, corners)
        if first is None:
            return None
        tried: dict[int, Comparison | None] = {card: first}

        def attempt(other: int, beside: Comparison) -> Comparison | None:
            if other not in tried:
                tried[other] = self.examine(frame, other, beside.corners, first.same.shape[1])
            return tried[other]

        best = first
        if not is_clean(first):
            likeness = self.thumbnails.likeness(glimpse(frame, first.corners))
            for other in np.argsort(-likeness)[:2].tolist():
                found = attempt(other, first) if likeness[other] > max(0.3, likeness[card] - 0.03) else None
                if found and _merit(found) > _merit(best):
                    card, best = other, found
        if best.agreed < _LEAST_DOUBTED:
            return None
        if best.strange > _MOST_STRANGE:
            return Verdict((), False, best)

        rivals = self._rivals(card, best)
        field = {card: best} | {other: found for other in rivals[:_MOST_RIVALS] if (found := attempt(other, best))}
        for other, found in field.items():
            if other != card and _lead(found, best) > _lead(best, found):
                card, best = other, found
        level = [other for other, found in field.items() if other != card and not _beats(best, found)]
        return Verdict((card, *level), is_clean(best) and not level, best)

    def _rivals(self, card: int, comparison: Comparison) -> list[int]:
        """The other cards that look much like this one in the part of it that shows."""
        likeness = self.thumbnails.likeness(self._artworks[card].thumbnail, comparison.same)
        return [
            other for other in np.argsort(-likeness).tolist() if other != card and likeness[other] > _RIVAL_LIKENESS
        ]


def is_clean(comparison: Comparison) -> bool:
    """Whether enough of the face shows, and nothing that speaks against it."""
    return (
        comparison.agreed >= _LEAST_NAMED
        and comparison.strange <= _MOST_STRANGE
        and comparison.misprint <= _MOST_MISPRINT
    )


def _merit(comparison: Comparison) -> float:
    return comparison.agreed - comparison.strange


def _beats(one: Comparison, other: Comparison) -> bool:
    return _lead(one, other) > _LEAST_LEAD + 4 * _lead(other, one)


def _lead(one: Comparison, other: Comparison) -> float:
    """The share of the card where one face fits and the other clearly does not."""
    size, other_size = ((each.error.shape[1], each.error.shape[0]) for each in (one, other))
    onto = np.linalg.inv(homography(rectangle(size), one.corners)) @ homography(rectangle(other_size), other.corners)
    error = cv2.warpPerspective(other.error, onto, size)
    return float(np.mean(one.uncovered & (one.error < 0.2) & (error > 2.5 * one.error + 0.07)))
