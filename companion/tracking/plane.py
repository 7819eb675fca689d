"""The plane of the table, fitted to the cards that rest on it.

It turns pixels into card widths, whatever the tilt of the camera and the bend of its lens. A card whose size or shape
does not fit the plane is in the air.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from companion.core.cards import TABLE_CARDS
from companion.decks import face
from companion.sightings import Point, Quad, Sighting

_Array = NDArray[Any]

# The fitted numbers: scale along x and y, shear, perspective along x and y, the lens's bend, and then the size of the
# deck's printed cards and the two sides of its bought ones, each against the table cards.
_SPREADS = np.array([10, 10, 10, 0.6, 0.6, 0.08, 0.02, 0.15, 0.15])
"""How far each is expected to be from zero before any card is seen."""
_NUDGES = np.vstack([np.zeros(len(_SPREADS)), np.eye(len(_SPREADS)) * 1e-5])
_TABLE_CARD, _PRINTED, _BOUGHT = range(3)
_MEASURING_ERROR = 0.012
"""As a share of a side's length: what noise does to the outline of a card at rest."""
_LYING_ERROR = {"qr": 0.028, "face": 0.038, "art": 0.038}
"""The same for a card that is judged, with room for curl and for the height of a pile."""
_UNREAD_ERROR = 0.06
_UNSURE_ERROR = 2.0
"""By how many times more that grows as the reader's confidence falls from 1 to 0."""
_SLANT_ERROR = 0.7
"""The power of the picture's foreshortening by which it grows too."""
_SCATTER_ROOM = 2.5
"""How many times the usual misfit of the resting cards is allowed to the next one."""
_HALF_FLAT = 3.0
"""Standard deviations of misfit at which a card is as likely to be in the air as on the table."""
_NO_CARDS_SHAPE, _UNKNOWN_FLATNESS = 0.22, 0.72
"""No tilt makes opposite sides differ by this share. The outline has caught another card's frame, and says nothing."""
_AGREES = 0.99
"""The flatness of a card from which the plane has nothing to learn."""
_MOST_STEPS = 25
_LONGEST_STEP = 0.5
"""It keeps the first steps of a fit from throwing the horizon across the picture."""
_LEAST_DEPTH = 0.05
"""Against the middle of the picture. It keeps a point beyond the horizon at a finite place."""


class TablePlane:
    def __init__(self) -> None:
        self.version = 0
        """It grows with each fit, so that places worked out before can be worked out again."""
        self._middle, self._unit, self._scale = (0.0, 0.0), 1.0, 1.0
        self._numbers: _Array = np.zeros(len(_SPREADS))
        self._covariance: _Array | None = None
        self._slant = 1.0
        self._scatter = 0.0
        """How far the cards that do lie on this table misfit, which is more if they curl."""
        self._samples: dict[tuple[int, int, int], tuple[Quad, int]] = {}

    def frame(self, size: tuple[int, int], card_width: float) -> None:
        """Start from a camera that looks straight down, with a picture of this size."""
        self._middle, self._unit = (size[0] / 2, size[1] / 2), max(size) / 2
        self._scale = self._unit / max(card_width, 1)
        self.version += 1

    def place(self, point: Point) -> Point:
        """Where a pixel lies on the table, in card widths."""
        x, y = (point[0] - self._middle[0]) / self._unit, (point[1] - self._middle[1]) / self._unit
        across, down, shear, lean_x, lean_y, bend = self._numbers[:6].tolist()
        unbend = 1 + bend * (x * x + y * y)
        x, y = x * unbend, y * unbend
        scale = self._scale / max(1 + lean_x * x + lean_y * y, _LEAST_DEPTH)
        return (math.exp(across) * x + shear * y) * scale, math.exp(down) * y * scale

    def learn(self, resting: list[tuple[Quad, Sighting]]) -> bool:
        """Fit the plane again with these outlines too, unless they say nothing new. Returns whether it did.

        One sample is kept for each part of the picture.
        """
        known = len(self._samples)
        for outline, sighting in resting:
            column, row = (round(4 * value / self._unit) for value in outline[0])
            self._samples[column, row, _family(sighting)] = outline, _family(sighting)
        if len(self._samples) == known and all(self.flatness(*sample) > _AGREES for sample in resting):
            return False
        outlines, families = (np.array(column) for column in zip(*self._samples.values(), strict=True))
        for _ in range(_MOST_STEPS):
            misfits, slopes = (values / _MEASURING_ERROR for values in self._misfits(outlines, families))
            # Once the fit is near, a card that does not agree with it, such as one held very still, loses its say.
            is_near = self._covariance is not None
            weights = 1 / (1 + (misfits**2).mean(axis=1) / _HALF_FLAT**2) if is_near else np.ones(len(misfits))
            curvature = np.einsum("pcm,qcm,c->pq", slopes, slopes, weights) + np.diag(_SPREADS**-2.0)
            gradient = np.einsum("pcm,cm,c->p", slopes, misfits, weights) + self._numbers / _SPREADS**2
            step = np.linalg.solve(curvature, gradient)
            longest = np.abs(step).max()
            self._numbers = self._numbers - step * _LONGEST_STEP / max(longest, _LONGEST_STEP)
            if longest < _MEASURING_ERROR / 10:
                break
        self._covariance, self._slant = np.linalg.inv(curvature), self._measure_slant()
        self._scatter = _SCATTER_ROOM * _MEASURING_ERROR * float(np.sqrt(np.median((misfits**2).mean(axis=1))))
        self.version += 1
        return True

    def flatness(self, outline: Quad, sighting: Sighting, allowance: float = 1) -> float:
        """From 0 to 1: how well a card's size and shape agree with lying on the table. 1 while nothing is known.

        `allowance` multiplies the misfit that is put down to the reader.
        """
        if self._covariance is None:
            return 1.0
        misfits, slopes = self._misfits(np.array([outline]), np.array([_family(sighting)]))
        misfit, slope = misfits[0], slopes[:, 0]
        if sighting.by == "qr" and max(abs(misfit[0] - misfit[2]), abs(misfit[1] - misfit[3])) > _NO_CARDS_SHAPE:
            return _UNKNOWN_FLATNESS
        error = _LYING_ERROR[sighting.by] if sighting.card else _UNREAD_ERROR
        error = max(error * self._slant, self._scatter) * allowance * (1 + _UNSURE_ERROR * (1 - sighting.confidence))
        variance = slope.T @ self._covariance @ slope + np.eye(len(misfit)) * error**2
        # The sides come in pairs that err together, so each pair counts once.
        squared = float(misfit @ np.linalg.solve(variance, misfit)) / 2
        return 1 / (1 + (squared / _HALF_FLAT**2) ** 3)

    def _measure_slant(self) -> float:
        """1 for a camera that looks straight down. From a low one, outlines are rougher by this factor."""
        across, down, shear = self._numbers[:3].tolist()
        longest, shortest = np.linalg.svd([[math.exp(across), shear], [0, math.exp(down)]], compute_uv=False)
        return float((longest / shortest) ** _SLANT_ERROR)

    def _misfits(self, outlines: _Array, families: _Array) -> tuple[_Array, _Array]:
        """By card, how far its four sides and its squareness are off; and how that changes with each number."""
        numbers = (self._numbers + _NUDGES).T[..., None, None]
        across, down, shear, lean_x, lean_y, bend, printed, bought_short, bought_long = numbers
        x, y = np.moveaxis((outlines - self._middle) / self._unit, -1, 0)
        x, y = (value * (1 + bend * (x * x + y * y)) for value in (x, y))
        scale = self._scale / np.maximum(1 + lean_x * x + lean_y * y, _LEAST_DEPTH)
        corners = (np.exp(across) * x + shear * y + 1j * np.exp(down) * y) * scale
        sides = np.log(np.abs(corners - corners[..., [1, 2, 3, 0]]) + 1e-9)
        diagonals = np.log(np.abs(corners[..., :2] - corners[..., 2:]) + 1e-9)
        is_printed, is_bought = ((families == family)[:, None] for family in (_PRINTED, _BOUGHT))
        # Bought cards may be landscape, and the top of an unread one is a guess.
        sideways = is_bought & (sides[0, :, :1] > sides[0, :, 1:2])
        is_long = np.array([False, True, False, True]) ^ sideways
        expected = is_long * math.log(face.HEIGHT / face.WIDTH) + is_printed * printed
        expected = expected + is_bought * np.where(is_long, bought_long, bought_short)
        misfits = np.concatenate([sides - expected, diagonals[..., :1] - diagonals[..., 1:]], axis=-1)
        return misfits[0], (misfits[1:] - misfits[0]) / _NUDGES[1, 0]


def _family(sighting: Sighting) -> int:
    """Cards of one family are of one size, but a printer may have scaled one sheet and not another."""
    return _BOUGHT if sighting.by == "art" else _TABLE_CARD if sighting.card in TABLE_CARDS else _PRINTED
