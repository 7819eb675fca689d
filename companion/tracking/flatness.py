"""Tells a card that lies on the table from one in the air, whose size or shape does not fit the table's plane."""

import numpy as np

from companion.sightings import Quad, Sighting, Stock
from companion.tracking.plane import HALF_FLAT, TablePlane

# A flatness runs from 0, for a card that is surely in the air, to 1.
IN_THE_AIR = 0.3
_AGREES = 0.99
"""The flatness of a card from which the plane has nothing to learn."""
_NO_CARDS_SHAPE, _UNKNOWN_FLATNESS = 0.22, 0.72
"""No tilt makes opposite sides differ by this share. The outline has caught another card's frame, and says nothing."""

_UNSURE_ERROR = 2.0
"""By how many times more an outline's error grows as the reader's confidence falls from 1 to 0."""
_SLANT_ERROR = 0.7
"""The power of the picture's foreshortening by which that error grows too, since a low camera gives rough outlines."""
_SCATTER_ROOM = 2.5
"""How many times the usual misfit of the resting cards is allowed to the next one."""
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

    def flatness(self, outline: Quad, sighting: Sighting, allowance: float = 1) -> float:
        """It goes by the Mahalanobis distance of the card's misfit, and is 1 while nothing is known of the plane.

        `allowance` multiplies the misfit that is put down to the reader.
        """
        plane = self._plane
        if plane.covariance is None:
            return 1.0
        misfits, slopes = plane.misfits(np.array([outline]), [sighting.stock])
        misfit, slope = misfits[0], slopes[:, 0]
        if sighting.is_exact and max(abs(misfit[0] - misfit[2]), abs(misfit[1] - misfit[3])) > _NO_CARDS_SHAPE:
            return _UNKNOWN_FLATNESS
        error = max(sighting.precision.size_error * plane.stretch**_SLANT_ERROR, _SCATTER_ROOM * plane.scatter)
        error *= allowance * (1 + _UNSURE_ERROR * (1 - sighting.confidence))
        variance = slope.T @ plane.covariance @ slope + np.eye(len(misfit)) * error**2
        # The sides come in pairs that err together, so each pair counts once.
        squared = float(misfit @ np.linalg.solve(variance, misfit)) / 2
        return 1 / (1 + (squared / HALF_FLAT**2) ** 3)
