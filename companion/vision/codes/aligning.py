"""Private. Fits a drawing of a code to the picture: its place, the blur and the light, by Gauss-Newton steps."""

import math

import cv2
import numpy as np

from companion.decks import face
from companion.vision.codes import optics
from companion.vision.codes.codebook import ANY_CODE, DATA
from companion.vision.codes.optics import SIDE
from companion.vision.codes.pose import FROM_MODULES, MIRROR, TO_MODULES, Array, Pose, cut_out, module_size
from companion.vision.frames import Frame

_HALF = SIDE // 2
_Y, _X = (axis.ravel() / _HALF for axis in np.meshgrid(optics.STEPS, optics.STEPS, indexing="ij"))
_PLANE = np.array([np.ones_like(_X), _X, _Y])
_BEYOND = np.array([np.exp((side - 1) * _HALF * 1.5) * (side > 0.7) for side in (_X, -_X, _Y, -_Y)], np.float32)
"""Light that spills over the frame from the table, the picture and the column."""

# The terms of the fit. The first six are the gain and the offset, each as a plane.
_GAIN, _OFFSET, _SPILL = slice(0, 3), slice(3, 6), slice(6, 10)
_ACROSS, _DOWN, _SLANT = slice(10, 13), slice(13, 16), slice(16, 18)
_BLUR, _SMEAR, _GAMMA, _TERMS = slice(18, 20), 20, 21, 22
_DAMPING = np.diag([1e-3, 1, 1] + [1e-3] * 7 + [0.05] * 6 + [0.1] * 2 + [0.05] * 3 + [0.5]).astype(np.float32)

_TYPICAL_BLUR = 0.9
"""Pixels."""
_SMOOTHING = 0.42
"""Modules. One sample a module is enough only for a picture that is at least so soft."""
_SENSOR_NOISE = 5.0
"""Grey levels, compression included."""
_MODEL_NOISE = 0.004
_SETTLED = 0.35
"""Modules."""
_SLACK = 5
"""Modules by which a panel may be off its expected place."""

_ALL = np.ones(SIDE * SIDE, np.float32)
_FIXED_PARTS = 1 - 0.85 * cv2.blur(np.pad(DATA, optics.RIM).astype(np.float32), (3, 3)).ravel()


def _grid(half: int) -> Array:
    return np.array([[1, 0, -half], [0, 1, -half], [0, 0, 1]], np.float64)


_FROM_SAMPLES = _grid(_HALF)


class Alignment:
    """One code panel in a picture, and the best account of it so far."""

    def __init__(self, picture: Frame, pose: Pose) -> None:
        crop, self._to_picture = cut_out(picture, pose, face.PANEL, margin=10, pixels=1.8)
        reduction = self._to_picture[0, 0]
        sizes = module_size(pose)
        softness = math.hypot(_TYPICAL_BLUR, 0.3 * reduction)
        added = math.sqrt(max((_SMOOTHING * math.sqrt(sizes[0] * sizes[1])) ** 2 - 0.3 * softness**2, 0))
        self._crop = crop.astype(np.float32)
        if added > 0.4 * reduction:
            self._crop = cv2.GaussianBlur(self._crop, (0, 0), added / reduction)
        self._blur = [_within_reason(math.hypot(softness, added) / size) for size in sizes]
        self._view = cv2.invert(self._to_picture)[1] @ pose @ FROM_MODULES
        self._terms = np.empty((_TERMS, SIDE * SIDE), np.float32)
        self._terms[_OFFSET], self._terms[_SPILL] = _PLANE, _BEYOND
        self._trust = _ALL
        self._modules = ANY_CODE
        self._lenses = optics.lens(self._blur[0]), optics.lens(self._blur[1])
        self._residual = np.zeros((SIDE, SIDE), np.float32)
        self.contrast = 0.0
        """Grey levels from ink to paper."""

    @property
    def pose(self) -> Pose:
        return np.asarray(self._to_picture @ self._view @ TO_MODULES)

    def mirror(self) -> None:
        self._view = self._view @ TO_MODULES @ MIRROR @ FROM_MODULES
        self._blur.reverse()
        self._trust = self._trust.reshape(SIDE, SIDE).T.ravel()

    def slide_to(self, modules: Array) -> float:
        """Move by whole modules to where this code fits best, and return the correlation there."""
        drawn = optics.blurred(modules, *self._lenses)[0, 0].reshape(SIDE, SIDE)
        likeness = cv2.matchTemplate(
            self._samples(_grid(_HALF + _SLACK), SIDE + 2 * _SLACK), drawn, cv2.TM_CCOEFF_NORMED
        )
        _, best, _, (x, y) = cv2.minMaxLoc(likeness)
        self._view = self._view @ np.array([[1, 0, x - _SLACK], [0, 1, y - _SLACK], [0, 0, 1]])
        return best

    def fit(self, modules: Array, steps: int, wary: bool = False) -> bool:
        """Align with a code, or with `ANY_CODE`. If `wary`, parts that fit badly are taken for covered and ignored.

        False if nothing like a code is there.
        """
        self._modules = modules
        weights = _FIXED_PARTS if modules is ANY_CODE else _ALL
        for _ in range(steps):
            moved = self._step(weights * self._trust)
            if moved is None:
                return False
            if wary:
                error = cv2.blur(self._residual**2 * weights.reshape(SIDE, SIDE), (5, 5)).ravel()
                usual = np.partition(error, error.size // 2)[error.size // 2] + 1e-4
                self._trust = 1 / (1 + (error / (3 * usual)) ** 2)
            elif moved < _SETTLED:
                break
        return True

    def restorer(self) -> optics.Restorer:
        return optics.Restorer(*map(optics.lens, self._blur), _MODEL_NOISE + (2 * _SENSOR_NOISE / self.contrast) ** 2)

    def data(self, restorer: optics.Restorer) -> tuple[Array, Array]:
        """What sets the code apart from any other: as the picture has it, and as the code last fitted would."""
        shared = self._amounts @ self._terms_for(ANY_CODE)
        expected = ((self._fitted - shared) / self._gain).reshape(SIDE, SIDE)
        return restorer.restore(expected + self._residual), restorer.restore(expected)

    def modules(self) -> Array:
        """The picture's own modules, as well as they can be made out."""
        return np.asarray(self._modules + self.restorer().restore(self._residual * self._trust.reshape(SIDE, SIDE)))

    def _samples(self, grid: Array, side: int) -> Array:
        flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(self._crop, self._view @ grid, (side, side), None, flags, cv2.BORDER_REPLICATE)

    def _terms_for(self, modules: Array) -> Array:
        drawn = optics.blurred(modules, *self._lenses)
        shade, terms = drawn[0, 0] - 0.5, self._terms
        np.multiply(shade, _PLANE, out=terms[_GAIN])
        np.multiply(drawn[0, 1], _PLANE, out=terms[_ACROSS])
        np.multiply(drawn[1, 0], _PLANE, out=terms[_DOWN])
        np.multiply(terms[_ACROSS][1] + terms[_DOWN][2], _PLANE[1:], out=terms[_SLANT])
        terms[_BLUR.start], terms[_BLUR.start + 1], terms[_SMEAR] = drawn[0, 2], drawn[2, 0], drawn[1, 1]
        np.multiply(shade, shade, out=terms[_GAMMA])
        return terms

    def _step(self, weights: Array) -> float | None:
        """Solve for everything at once, as if each had a linear effect. Returns how far off the fit was."""
        seen = self._samples(_FROM_SAMPLES, SIDE).ravel()
        self._lenses = optics.lens(self._blur[0]), optics.lens(self._blur[1])
        terms = self._terms_for(self._modules)
        weighted = terms * weights
        solved, amounts = cv2.solve(weighted @ terms.T + _DAMPING, weighted @ seen[:, None], flags=cv2.DECOMP_CHOLESKY)
        self._amounts = amounts = amounts.ravel()
        self.contrast = float(amounts[0])
        if not solved or self.contrast < 8:
            return None
        self._fitted = amounts @ terms
        self._gain = np.maximum(amounts[_GAIN] @ _PLANE, self.contrast / 3)
        self._residual = ((seen - self._fitted) / self._gain).reshape(SIDE, SIDE)

        change = (amounts[_ACROSS.start : _BLUR.stop] / self.contrast).tolist()
        x, xx, xy, y, yx, yy, slant_x, slant_y, *widening = change
        moved = max(abs(x) + abs(xx) + abs(xy), abs(y) + abs(yx) + abs(yy)) / 2 + max(map(abs, widening))
        if moved > 6:
            return None
        nudge = [
            [1 + xx / _HALF, xy / _HALF, x],
            [yx / _HALF, 1 + yy / _HALF, y],
            [-slant_x / _HALF**2, -slant_y / _HALF**2, 1],
        ]
        self._view = self._view @ cv2.invert(np.array(nudge))[1]
        if self._modules is not ANY_CODE:
            # Adding t times the curvature is blurring by a further variance of 2t.
            self._blur = [
                _within_reason(math.sqrt(max(blur**2 + 2 * more, blur**2 / 2)))
                for blur, more in zip(self._blur, widening, strict=True)
            ]
        return float(moved)


def _within_reason(blur: float) -> float:
    return min(max(blur, optics.LEAST_BLUR), optics.MOST_BLUR)
