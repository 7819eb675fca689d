"""Tells a card that lies on the table from one in the air, whose size or shape does not fit the table's plane."""

import math

import numpy as np

from companion.sightings import Quad, Sighting, Stock
from companion.tracking.plane import HALF_FLAT, TablePlane
from companion.tracking.scales import EVEN

# A flatness runs from 0, for a card that is surely in the air, to 1.
IN_THE_AIR = 0.3
_AGREES = 0.99
"""The flatness of a card from which the plane has nothing to learn."""
_ROUGH = 2.5
"""By how many times the usual error one card's outline may be off."""
_CELLS_ACROSS = 8
"""Along the picture's longer side. The plane is fitted to one card of each stock in each cell."""


class FlatnessGauge:
    def __init__(self, plane: TablePlane) -> None:
        self._plane = plane
        self._cell = 1.0
        self._samples: dict[tuple[int, int, Stock], Quad] = {}

    def start(self, size: tuple[int, int], card_width: float) -> None:
        """For pictures of this size, in which a card is about so many pixels wide."""
        self._cell = max(size) / _CELLS_ACROSS
        self._plane.start((size[0] / 2, size[1] / 2), max(size) / 2, card_width)

    def learn(self, resting: list[tuple[Quad, Sighting]]) -> bool:
        """Fit the plane again with these outlines too, unless they say nothing new. Returns whether it did."""
        known = len(self._samples)
        for outline, sighting in resting:
            column, row = (round(value / self._cell) for value in outline[0])
            self._samples[column, row, sighting.stock] = outline
        if len(self._samples) == known and all(self.flatness(*sample) > _AGREES for sample in resting):
            return False
        self._plane.fit(np.array(list(self._samples.values())), [stock for _, _, stock in self._samples])
        return True

    def flatness(self, outline: Quad, sighting: Sighting, *, is_lasting: bool = False) -> float:
        """It goes by the Mahalanobis distance of the card's misfit, and is 1 while nothing is known of the plane.

        A card that misfits a little but `is_lasting` may only be badly outlined, so it gets the benefit of the doubt.
        """
        plane = self._plane
        if plane.covariance is None or len(self._samples) < 2:  # One card cannot tell its curl from a low camera.
            return 1.0
        misfits, slopes = plane.misfits(np.array([outline]), [sighting.stock])
        misfit, slope = misfits[0], slopes[:, 0]
        # A low camera and an unsure reader give rough outlines.
        error = max(sighting.precision.size_error * math.sqrt(plane.stretch), _ROUGH * plane.scatter)
        error /= max(sighting.confidence, EVEN)

        def flatness(error: float) -> float:
            variance = slope.T @ plane.covariance @ slope + np.eye(len(misfit)) * error**2
            # The sides come in pairs that err together, so each pair counts once.
            squared = float(misfit @ np.linalg.solve(variance, misfit)) / 2
            return 1 / (1 + (squared / HALF_FLAT**2) ** 3)

        return max(flatness(error), EVEN * flatness(_ROUGH * error)) if is_lasting else flatness(error)
