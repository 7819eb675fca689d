"""Names a flat card by the likeness of its code to a known one, even where it is too coarse or too hidden to decode.

Being the nearest known code is not enough. The likeness must be far more than any other valid code could have.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from companion.decks import codes, face
from companion.vision.geometry import Array
from companion.vision.printed.codebook import CHECKS, DATA, Codebook, Printed
from companion.vision.printed.flattening import COARSE, window

SURE = 6.2
"""Standard deviations, which chance gives about three times in ten thousand million."""
_WORTH = 1.15
"""A module is one bit, so however well N of them match, they give a lead of no more than this times the root of N."""
_USUAL_COPIES, _RARE = 3, 0.8
"""No kit has more copies. Most chance matches are with later ones, so those need a greater lead."""
_GRAIN = 0.1
"""The noise's share of the power, which limits how far a blurred code is sharpened."""
_RIM = 2
_PANEL = window(face.CODE, COARSE, margin=_RIM * face.CODE.width / codes.MODULES)
_DATA, _CHECKS = np.pad(DATA, _RIM), np.pad(CHECKS, _RIM)
_SHARED = np.pad(np.where(DATA, 0, 1 - 2 * codes.patterns(["0" * 10])[0]), _RIM, constant_values=1).astype(np.float32)
"""What all our codes have in common: 1 for paper, -1 for ink, and 0 for data."""


class CodeMatch(NamedTuple):
    printed: Printed
    signs: Array
    likeness: float
    precision: float
    """One over the standard deviation of the likeness that a random code would have. It grows with what shows."""
    lead: float
    """The standard deviations by which it beats chance."""


def _through(matrix: Array, panel: Array) -> Array:
    return np.asarray(matrix @ panel @ matrix.T)


def _detail(panel: Array) -> Array:
    return np.asarray(panel - cv2.blur(panel, (7, 7)))


class _Blur:
    """One guess at a picture's blur, as matrices that act along either axis of a panel."""

    def __init__(self, deviation: float) -> None:
        steps = np.arange(len(_DATA))
        blur = np.exp(-0.5 * ((steps[:, None] - steps) / deviation) ** 2).round(5)
        blur /= blur.sum(axis=1).max()
        strengths, waves = np.linalg.eigh(blur)
        self.whitening = (waves / np.sqrt(strengths**2 + _GRAIN) @ waves.T).astype(np.float32)
        """It brings back as much detail as stands above the noise, so that neighbouring samples are less alike."""
        self.whitened = self.whitening @ blur.astype(np.float32)
        self.shared = _detail(_through(blur.astype(np.float32), _SHARED))


_BLURS = _Blur(0.55), _Blur(1.15)
"""Modules. One of these two is near enough to the blur of any picture that can be read."""


def best_match(evened: Array, shows: Array, codebook: Codebook) -> CodeMatch | None:
    """Both arrays are on the coarse grid. An empty codebook gives None."""
    best = None
    for match in _matches(evened[_PANEL], shows[_PANEL], codebook):
        if match.lead > SURE:
            return match
        best = match if not best or match.lead > best.lead else best
    return best


def _matches(panel: Array, shows: Array, codebook: Codebook) -> Iterator[CodeMatch]:
    """Only the modules that correct errors count, since a code that differs by one letter shares the others."""
    worth = _WORTH * math.sqrt(np.vdot(shows, _CHECKS))
    for blur in _BLURS:
        shared = blur.shared * shows
        data = panel * shows - shared * (np.vdot(panel, shared) / (np.vdot(shared, shared) + 1))
        data = _through(blur.whitening, data) * shows
        checks = data * _CHECKS
        by_chance = cv2.norm(_detail(_through(blur.whitened, checks)) * _CHECKS) + 0.01
        for printed, signs in codebook.nearest(_through(blur.whitened, data)[_DATA]):
            expected = np.zeros_like(data)
            expected[_DATA] = signs
            expected = _detail(_through(blur.whitened, expected)) * shows * _CHECKS
            at_most = cv2.norm(checks) * cv2.norm(expected) * 1.001 + 0.001
            likeness, precision = float(np.vdot(checks, expected)) / at_most, at_most / by_chance
            # Fisher's transformation makes a correlation normal.
            lead = min(math.atanh(likeness) * precision, likeness * worth)
            yield CodeMatch(printed, signs, likeness, precision, lead - _RARE if printed.copy > _USUAL_COPIES else lead)
