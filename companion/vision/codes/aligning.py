"""Fits a drawing of a code to the picture: its place, the blur and the light, by Gauss-Newton steps.

The arrays are so small that numpy's calls cost more than its arithmetic, so all of a picture's codes step together.
"""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from companion.decks import face
from companion.frames import Frame
from companion.vision.codes import optics
from companion.vision.codes.codebook import ANY_CODE, DATA
from companion.vision.codes.optics import BLUR_STEP, SIDE, Blur
from companion.vision.face_pose import FROM_MODULES, LENS_BLUR, TO_MODULES, FacePose, crop_around, module_size
from companion.vision.geometry import Array
from companion.vision.pictures import warp

_HALF = SIDE // 2
_Y, _X = (axis.ravel() / _HALF for axis in np.meshgrid(optics.STEPS, optics.STEPS, indexing="ij"))
_PLANE = np.array([np.ones_like(_X), _X, _Y])
_BEYOND = np.array([np.exp((side - 1) * _HALF * 1.5) * (side > 0.7) for side in (_X, -_X, _Y, -_Y)], np.float32)
"""Light that spills over the frame from the table, the picture and the column."""

# The terms of the fit. The first six are the gain and the offset, each as a plane.
_GAIN, _OFFSET_AND_SPILL = slice(0, 3), slice(3, 10)
_ACROSS, _DOWN, _SLANT = slice(10, 13), slice(13, 16), slice(16, 18)
_BLUR, _SMEAR, _GAMMA, _TERMS = slice(18, 20), 20, 21, 22
_DAMPING = np.diag([1e-3, 1, 1] + [1e-3] * 7 + [0.05] * 6 + [0.1] * 2 + [0.05] * 3 + [0.5]).astype(np.float32)
"""For each term. It keeps a fit near its start in whatever the picture does not settle."""

_SMOOTHING = 0.42
"""Modules. One sample a module is enough only for a picture that is at least so soft."""
_SENSOR_NOISE = 5.0
"""Grey levels, compression included."""
_CROP_MARGIN, _CROP_MODULE = 10, 1.5
"""Millimetres cut out round a panel, in which a fit may move, and the pixels a module to which it may be reduced."""
_AVERAGING_BLUR = 0.3
"""Of a reduced pixel: the blur that reducing a picture adds."""
_SURE_SOFTNESS = 0.3
"""The share of the guessed blur, as a variance, that even a sharp camera has."""
_LEAST_SMOOTHING = 0.4
"""Reduced pixels. Less than this changes nothing."""
_DATA_DISTRUST = 0.85
"""How much less the data modules count than the fixed ones while the code is still unknown, from 0 to 1."""
_LEAST_CONTRAST = 8
"""Grey levels from ink to paper, below which there is only noise."""
_MODEL_NOISE = 0.004
"""A variance, as a share of that of random modules: what even a perfect picture leaves unexplained."""
_SETTLED = 0.6
"""Modules. After a step this small, another is not needed."""
_SLACK = 5
"""Modules by which a panel may be off its expected place."""

_LIGHT = np.vstack([_PLANE, _BEYOND])
_FIXED_PARTS = 1 - _DATA_DISTRUST * cv2.blur(np.pad(DATA, optics.RIM).astype(np.float32), (3, 3)).ravel()


class _Fit(NamedTuple):
    """What one step made of the samples."""

    blur: Blur
    seen: Array
    amounts: Array
    gain: Array
    residual: Array
    """In units of the gain."""


class Alignment:
    """One code panel in a picture, and the best account of it so far."""

    fit: _Fit

    def __init__(self, picture: Frame, pose: FacePose, code: Array = ANY_CODE) -> None:
        self.code = code
        """The modules that it is taken to have."""
        crop = crop_around(picture, pose, face.PANEL, _CROP_MARGIN, _CROP_MODULE)
        self._to_picture, reduction = crop.matrix, crop.reduction
        across, down = module_size(pose)
        softness = math.hypot(LENS_BLUR, _AVERAGING_BLUR * reduction)
        added = math.sqrt(max(_SMOOTHING**2 * across * down - _SURE_SOFTNESS * softness**2, 0))
        self._crop: Array = crop.pixels.astype(np.float32)
        if added > _LEAST_SMOOTHING * reduction:
            self._crop = cv2.GaussianBlur(self._crop, (0, 0), added / reduction)
        softness = math.hypot(softness, added)
        self.blur = optics.blur_of(softness / across, softness / down)
        self._view = cv2.invert(self._to_picture)[1].dot(pose).dot(FROM_MODULES)
        self.trust: Array | None = None
        """For each sample, once some are suspected of being covered."""

    @property
    def pose(self) -> FacePose:
        return np.asarray(self._to_picture.dot(self._view).dot(TO_MODULES))

    def samples(self, reach: int = _HALF) -> Array:
        grid, side = self._view.dot(_shift(-reach, -reach)), 2 * reach + 1
        return warp(self._crop, grid, (side, side), cv2.INTER_CUBIC)

    def mirror(self) -> None:
        self._view = self._view.take((1, 0, 2), axis=1)
        self.blur = self.blur[::-1]
        if self.trust is not None:
            self.trust = self.trust.reshape(SIDE, SIDE).T.ravel()

    def slide(self) -> float:
        """Move by whole modules to where the code fits best, and return the correlation there."""
        drawn = optics.blurred([self.code], [self.blur])[0, 0].reshape(SIDE, SIDE)
        likeness = cv2.matchTemplate(self.samples(_HALF + _SLACK), drawn, cv2.TM_CCOEFF_NORMED)
        _, best, _, (x, y) = cv2.minMaxLoc(likeness)
        self._view = self._view.dot(_shift(x - _SLACK, y - _SLACK))
        return best

    def adopt(self, fit: _Fit) -> float:
        """Move as a step says. Returns how many modules off it was, which is infinite if no code is there."""
        contrast, *amounts = fit.amounts.tolist()
        if not contrast > _LEAST_CONTRAST:
            return math.inf
        x, xx, xy, y, yx, yy, slant_x, slant_y, wider, taller = [
            amount / contrast for amount in amounts[_ACROSS.start - 1 : _BLUR.stop - 1]
        ]
        moved: float = max(abs(x) + abs(xx) + abs(xy), abs(y) + abs(yx) + abs(yy)) / 2
        if moved > _SLACK:
            return math.inf
        nudge = [
            [1 + xx / _HALF, xy / _HALF, x],
            [yx / _HALF, 1 + yy / _HALF, y],
            [-slant_x / _HALF**2, -slant_y / _HALF**2, 1],
        ]
        self.fit, self._view = fit, self._view.dot(cv2.invert(np.array(nudge))[1])
        if self.code is not ANY_CODE:
            self.blur = optics.blur_of(_widened(self.blur[0], wider), _widened(self.blur[1], taller))
        return moved

    def distrust_misfits(self) -> None:
        error = self.fit.residual**2 * (_FIXED_PARTS if self.code is ANY_CODE else 1)
        error = cv2.blur(error.reshape(SIDE, SIDE), (5, 5)).ravel()
        usual = np.partition(error, error.size // 2)[error.size // 2] + 1e-4
        self.trust = 1 / (1 + (error / (3 * usual)) ** 2)


def align(alignments: Sequence[Alignment], steps: int, wary: bool = False) -> list[Alignment]:
    """Those that show something like a code. If `wary`, parts that fit badly are taken for covered and ignored.

    All must have come the same way: each with a code or each with `ANY_CODE`, and each wary before or none.
    """
    settled, moving = [], list(alignments)
    for _ in range(steps):
        if not moving:
            break
        moves = [(each, each.adopt(fit)) for each, fit in zip(moving, _step(moving), strict=True)]
        settled += [each for each, moved in moves if moved < _SETTLED and not wary]
        moving = [each for each, moved in moves if moved <= _SLACK and (wary or moved >= _SETTLED)]
        for each in moving if wary else ():
            each.distrust_misfits()
    return settled + moving


def modules_of(alignments: Sequence[Alignment]) -> Array:
    """The picture's own modules, as well as they can be made out after a fit to `ANY_CODE`."""
    residuals = [each.fit.residual if each.trust is None else each.fit.residual * each.trust for each in alignments]
    return np.asarray(ANY_CODE + _restorer(alignments).restore(np.array(residuals)))


def data_of(alignments: Sequence[Alignment]) -> tuple[Array, Array, Array]:
    """What sets each code apart from any other, as the picture has it and as its `code` would, and `detail`."""
    restorer, fits = _restorer(alignments), [each.fit for each in alignments]
    data = np.array([[(fit.seen - fit.amounts.dot(_shared_terms(fit.blur))) / fit.gain, fit.residual] for fit in fits])
    seen, residual = restorer.restore(data.swapaxes(0, 1)).reshape(2, len(fits), -1)
    return seen, seen - residual, restorer.detail


def _restorer(alignments: Sequence[Alignment]) -> optics.Restorer:
    noises = [_MODEL_NOISE + (2 * _SENSOR_NOISE / each.fit.amounts.item(0)) ** 2 for each in alignments]
    return optics.Restorer([each.blur for each in alignments], noises)


def _step(alignments: Sequence[Alignment]) -> list[_Fit]:
    """Solve for everything at once, as if each had a linear effect."""
    seen = np.array([each.samples() for each in alignments]).reshape(len(alignments), -1)
    blurs, is_unknown = [each.blur for each in alignments], alignments[0].code is ANY_CODE
    trust = None if alignments[0].trust is None else np.array([each.trust for each in alignments])[:, None]
    terms: Sequence[Array] | Array
    if is_unknown and trust is None:
        terms = list(map(_shared_terms, blurs))
        amounts = np.array(list(map(np.dot, map(_shared_solver, blurs), seen)))
    else:
        weighted = terms = _terms([each.code for each in alignments], blurs)
        if trust is not None:
            weighted = terms * (trust * _FIXED_PARTS if is_unknown else trust)
        equations = zip(weighted @ terms.swapaxes(1, 2) + _DAMPING, weighted @ seen[..., None], strict=True)
        amounts = np.array([cv2.solve(*each, None, cv2.DECOMP_CHOLESKY)[1] for each in equations])[..., 0]
    gains = np.maximum(amounts[:, _GAIN].dot(_PLANE), np.maximum(amounts[:, :1], _LEAST_CONTRAST) / 3)
    residuals = (seen - list(map(np.dot, amounts, terms))) / gains
    return list(map(_Fit, blurs, seen, amounts, gains, residuals))


def _terms(codes: Sequence[Array], blurs: Sequence[Blur]) -> Array:
    """How the samples of each code's panel change with each thing that is fitted."""
    drawn, plane = optics.blurred(codes, blurs), _PLANE[:, None]
    terms = np.empty((_TERMS, *drawn.shape[2:]), np.float32)
    terms[_OFFSET_AND_SPILL] = _LIGHT[:, None]
    shade = drawn[0, 0] - 0.5
    np.multiply(shade, plane, out=terms[_GAIN])
    np.multiply(drawn[0, 1], plane, out=terms[_ACROSS])
    np.multiply(drawn[1, 0], plane, out=terms[_DOWN])
    np.multiply(terms[_ACROSS.start + 1] + terms[_DOWN.start + 2], plane[1:], out=terms[_SLANT])
    terms[_BLUR.start], terms[_BLUR.start + 1], terms[_SMEAR] = drawn[0, 2], drawn[2, 0], drawn[1, 1]
    np.multiply(shade, shade, out=terms[_GAMMA])
    return terms.swapaxes(0, 1)


@lru_cache(maxsize=96)
def _shared_terms(blur: Blur) -> Array:
    return np.asarray(_terms([ANY_CODE], [blur])[0])


@lru_cache(maxsize=48)
def _shared_solver(blur: Blur) -> Array:
    """Takes samples to the amounts of the terms. Every panel's first step needs it, so it is kept."""
    terms = _shared_terms(blur)
    weighted = terms * _FIXED_PARTS
    return np.asarray(np.linalg.inv(weighted @ terms.T + _DAMPING) @ weighted)


def _widened(blur: int, curvature: float) -> float:
    """In modules. Adding t times the curvature is blurring by a further variance of 2t."""
    variance = (blur * BLUR_STEP) ** 2
    return math.sqrt(max(variance + 2 * curvature, variance / 2))


@cache
def _shift(x: int, y: int) -> Array:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], np.float64)
