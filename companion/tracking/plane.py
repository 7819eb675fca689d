"""The plane of the table, fitted to the outlines of cards that lie on it.

It turns pixels into card widths, whatever the tilt of the camera and the bend of its lens. The fit is Gauss-Newton with
a Gaussian prior and Cauchy weights, and asks that every card come out as a rectangle of its stock's size.
"""

import math
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from companion.decks import face
from companion.sightings import Point, Stock

_Array = NDArray[Any]

# The fitted numbers: scale along x and y, shear, perspective along x and y, the lens's bend, and then the size of the
# deck's printed cards and the two sides of its bought ones, each against the table cards. Sizes are logarithms.
_PRIOR = np.array([10, 10, 10, 0.6, 0.6, 0.08, 0.02, 0.15, 0.15])
"""The standard deviation of each number about zero, before any card is seen."""
_PRIOR_WITHOUT_BEND = np.where(np.arange(len(_PRIOR)) == 5, 1e-6, _PRIOR)
_NUDGES = np.vstack([np.zeros(len(_PRIOR)), np.eye(len(_PRIOR)) * 1e-5])
"""The finite differences that give the Jacobian."""
_CARDS_ACROSS = 12
"""How many card widths a picture of unknown size is taken to span."""
MEASURING_ERROR = 0.012
"""As a share of a side's length: what noise does to the outline of a card at rest."""
HALF_FLAT = 3.0
"""Standard deviations of misfit at which a card is as likely to be in the air as on the table."""
_OUTLIER = HALF_FLAT * MEASURING_ERROR
"""A card whose sides are off by this share has half a say in the fit."""
_MOST_STEPS = 25
_LONGEST_STEP = 0.5
"""It keeps the first steps of a fit from throwing the horizon across the picture."""
_LEAST_DEPTH = 0.05
"""Against the depth at the middle of the picture. It keeps a point beyond the horizon at a finite place."""


class TablePlane:
    def __init__(self, prior: _Array = _PRIOR, outlier: float = _OUTLIER) -> None:
        self.version = 0
        """It grows with each fit, so that places worked out before can be worked out again."""
        self.covariance: _Array | None = None
        """Of the fitted numbers. None until the first fit."""
        self.scatter = 0.0
        """The median misfit of the cards that it was fitted to, which is more if they curl."""
        self.stretch = 1.0
        """By how many times the picture is foreshortened at its middle. 1 for a camera that looks straight down."""
        self._middle, self._unit, self._scale = (0.0, 0.0), 1.0, 1.0
        self._prior, self._outlier = prior, outlier
        self._numbers: _Array = np.zeros(len(prior))

    @classmethod
    def around(
        cls, middle: Point, outlines: _Array, stock: Stock, weights: ArrayLike = 1, outlier: float = _OUTLIER
    ) -> Self:
        """The plane about one point of a single picture. It leaves out the lens's bend, so it is a homography."""
        plane = cls(_PRIOR_WITHOUT_BEND, outlier)
        width = float(np.median(abs(_sides(outlines @ (1, 1j))).min(axis=1)))
        plane.start(middle, width * _CARDS_ACROSS / 2, width)
        for _ in range(2):  # The first fit takes every card's word, and the second weighs down those that disagree.
            plane.fit(outlines, [stock] * len(outlines), weights)
        return plane

    def start(self, middle: Point, half_picture: float, card_width: float) -> None:
        """Begin with a camera that looks straight down at `middle`. All three are in pixels."""
        self._middle, self._unit, self._scale = middle, half_picture, half_picture / max(card_width, 1)
        self.version += 1

    def place(self, point: Point) -> Point:
        """Where a pixel lies on the table, in card widths."""
        x, y = (point[0] - self._middle[0]) / self._unit, (point[1] - self._middle[1]) / self._unit
        across, down, shear, lean_x, lean_y, bend = self._numbers[:6].tolist()
        unbend = 1 + bend * (x * x + y * y)
        x, y = x * unbend, y * unbend
        scale = self._scale / max(1 + lean_x * x + lean_y * y, _LEAST_DEPTH)
        return (math.exp(across) * x + shear * y) * scale, math.exp(down) * y * scale

    @property
    def homography(self) -> _Array:
        """`place` as a matrix, without the lens's bend."""
        across, down, shear, lean_x, lean_y = self._numbers[:5].tolist()
        centring = np.array([[1, 0, -self._middle[0]], [0, 1, -self._middle[1]], [0, 0, self._unit]])
        flattening = np.array([[math.exp(across), shear, 0], [0, math.exp(down), 0], [lean_x, lean_y, 1]])
        return np.asarray(np.diag([self._scale, self._scale, 1]) @ flattening @ centring)

    @property
    def bought_card_size(self) -> tuple[float, float]:
        """The shorter and the longer side, in card widths."""
        shorter, longer = np.exp(self._numbers[-2:]).tolist()
        return shorter, longer * face.HEIGHT / face.WIDTH

    def fit(self, outlines: _Array, stocks: Sequence[Stock], weights: ArrayLike = 1) -> None:
        for _ in range(_MOST_STEPS):
            misfits, slopes = (values / MEASURING_ERROR for values in self.misfits(outlines, stocks))
            squared = (misfits**2).mean(axis=1)
            # Once the fit is near, a card that does not agree with it, such as one held very still, loses its say.
            half_say = (self._outlier / MEASURING_ERROR) ** 2
            doubt = np.zeros_like(squared) if self.covariance is None else squared / half_say
            say = np.divide(weights, 1 + doubt)
            curvature = np.einsum("pcm,qcm,c->pq", slopes, slopes, say) + np.diag(self._prior**-2.0)
            gradient = np.einsum("pcm,cm,c->p", slopes, misfits, say) + self._numbers / self._prior**2
            step = np.linalg.solve(curvature, gradient)
            longest = np.abs(step).max()
            self._numbers = self._numbers - step * _LONGEST_STEP / max(longest, _LONGEST_STEP)
            if longest < MEASURING_ERROR / 10:
                break
        across, down, shear = self._numbers[:3].tolist()
        self.stretch = float(np.linalg.cond([[math.exp(across), shear], [0, math.exp(down)]]))
        self.covariance, self.scatter = np.linalg.inv(curvature), MEASURING_ERROR * math.sqrt(np.median(squared))
        self.version += 1

    def misfits(self, outlines: _Array, stocks: Sequence[Stock]) -> tuple[_Array, _Array]:
        """By card, the shares by which its four sides and its squareness are off; and the Jacobian of those."""
        numbers = (self._numbers + _NUDGES).T[..., None, None]
        across, down, shear, lean_x, lean_y, bend, printed, bought_short, bought_long = numbers
        x, y = np.moveaxis((outlines - self._middle) / self._unit, -1, 0)
        x, y = (value * (1 + bend * (x * x + y * y)) for value in (x, y))
        scale = self._scale / np.maximum(1 + lean_x * x + lean_y * y, _LEAST_DEPTH)
        corners = (np.exp(across) * x + shear * y + 1j * np.exp(down) * y) * scale
        sides = np.log(np.abs(_sides(corners)) + 1e-9)
        diagonals = np.log(np.abs(corners[..., :2] - corners[..., 2:]) + 1e-9)
        is_printed, is_bought = (np.array(stocks)[:, None] == stock for stock in ("printed deck", "bought deck"))
        # Bought cards may be landscape, and the top of an unread one is a guess.
        sideways = is_bought & (sides[0, :, :1] > sides[0, :, 1:2])
        is_long = np.array([False, True, False, True]) ^ sideways
        size = np.where(is_bought, np.where(is_long, bought_long, bought_short), np.where(is_printed, printed, 0))
        expected = np.where(is_long, math.log(face.HEIGHT / face.WIDTH), 0) + size
        misfits = np.concatenate([sides - expected, diagonals[..., :1] - diagonals[..., 1:]], axis=-1)
        return misfits[0], (misfits[1:] - misfits[0]) / _NUDGES[1, 0]


def _sides(corners: _Array) -> _Array:
    """Both are complex numbers, with a card's four along the last axis."""
    return np.asarray(corners - corners[..., [1, 2, 3, 0]])
