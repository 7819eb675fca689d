"""Lays taught faces over places in one frame, and remembers how each fitted."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from companion.frames import Frame
from companion.vision.artwork.alignment import align
from companion.vision.artwork.comparison import Comparison, compare
from companion.vision.artwork.taught import Artwork
from companion.vision.geometry import Corners, sides

_SAME_PLACE = 0.025  # card widths; corners that differ less give the same comparison


class Fits:
    """An untaught card is suggested again and again, by its edge, its frames and its keypoints."""

    def __init__(self, frame: Frame, artworks: Sequence[Artwork]) -> None:
        self._frame, self._artworks = frame, artworks
        self._made: defaultdict[tuple[int, int], list[Comparison]] = defaultdict(list)

    def near(self, card: int, corners: Corners, width: int) -> Comparison | None:
        """The comparison at a width in pixels, once the corners have been made exact."""
        made = self._made[card, width]
        if earlier := _at(corners, made):
            return earlier
        exact = align(self._frame, self._artworks[card].landmarks, corners)
        if exact is None:
            return None
        if not (found := _at(exact, made)) and (found := compare(self._frame, self._artworks[card], exact, width)):
            made.append(found)
        return found

    def finer(self, card: int, coarse: Comparison, width: int) -> Comparison:
        return compare(self._frame, self._artworks[card], coarse.corners, width) or coarse


def _at(corners: Corners, made: Sequence[Comparison]) -> Comparison | None:
    return next((fit for fit in made if np.abs(fit.corners - corners).max() < _SAME_PLACE * sides(corners)[0]), None)
