"""How a code panel looks through a blurring lens, and how to undo the blur.

The panel is sampled once a module on a square grid that reaches the middle of the frame around it. Gaussian blur is
separable, so blurring and restoring are each a product of small matrices. Both take a stack of panels at a time.
"""

import math
from collections.abc import Sequence

import numpy as np

from companion.decks import face
from companion.decks.codes import MODULES
from companion.vision.face_pose import MODULE
from companion.vision.geometry import Array

Blur = tuple[int, int]
"""Across and down: standard deviations, in `BLUR_STEP`s."""

BLUR_STEP = 0.08
"""Modules. A smaller difference of blur does not matter."""
RIM = 3
SIDE = MODULES + 2 * RIM
STEPS = np.arange(SIDE, dtype=np.float32) - SIDE // 2
"""Where the samples lie along either axis, in modules from the code's centre."""

_LEAST_BLUR, _MOST_BLUR = 5, 30
"""Steps: the range in which a code can be matched at all."""
_PANEL_EDGE = face.PANEL.width / 2 / MODULE
_FRAME_EDGE = _PANEL_EDGE + (face.PANEL.left - face.FRAME.left) / MODULE
_CELL_EDGES = np.array(
    [-99, -_FRAME_EDGE, -_PANEL_EDGE, *(np.arange(MODULES + 1) - MODULES / 2), _PANEL_EDGE, _FRAME_EDGE, 99]
)
"""Along either axis: whatever is beyond, frame, white margin, the modules, and out again."""
_FRAME_SHADE, _BEYOND_SHADE = 0.1, 0.7
"""Of the frame's ink and of what usually lies outside it, where black is 0 and paper 1."""
_SURROUND = np.pad(
    np.pad(np.ones((MODULES + 2, MODULES + 2), np.float32), 1, constant_values=_FRAME_SHADE),
    1,
    constant_values=_BEYOND_SHADE,
)


def _spreads() -> Array:
    """For each blur along one axis: how much each cell adds to each sample, then its slope, then its curvature."""
    blur = np.arange(_MOST_BLUR + 1).clip(_LEAST_BLUR)[:, None, None] * BLUR_STEP
    z = (STEPS[:, None] - _CELL_EDGES) / blur
    step = np.reshape(list(map(math.erf, (z / math.sqrt(2)).ravel().tolist())), z.shape) / 2
    bell = np.exp(-(z**2) / 2) / (blur * math.sqrt(2 * math.pi))
    spreads = -np.diff(np.hstack([step, bell, -z / blur * bell]))
    # Vanishing weights would be denormal numbers, with which arithmetic is very slow.
    return np.where(abs(spreads) < 1e-5, 0, spreads).astype(np.float32)


_SPREADS = _spreads()
_SAMPLE_WAVES, _STRENGTHS, _MODULE_WAVES = np.linalg.svd(_SPREADS[:, :SIDE, RIM:-RIM], full_matrices=False)


def blur_of(across: float, down: float) -> Blur:
    """The nearest to these standard deviations, in modules."""
    across, down = across / BLUR_STEP, down / BLUR_STEP
    return round(min(max(across, _LEAST_BLUR), _MOST_BLUR)), round(min(max(down, _LEAST_BLUR), _MOST_BLUR))


def blurred(codes: Sequence[Array], blurs: Sequence[Blur]) -> Array:
    """The samples of these codes' panels. Item [i, j] is their i-th derivative downwards and j-th across."""
    cells = _SURROUND[None].repeat(len(codes), axis=0)
    cells[:, RIM:-RIM, RIM:-RIM] = codes
    spreads = _SPREADS.take(blurs, axis=0)
    samples = (spreads[:, 1] @ cells @ spreads[:, 0].swapaxes(1, 2)).reshape(-1, 3, SIDE, 3, SIDE)
    return np.asarray(samples.transpose(1, 3, 0, 2, 4).reshape(3, 3, -1, SIDE * SIDE))


class Restorer:
    """A Wiener filter for each panel: it brings back the detail that stands above the noise, and no more."""

    def __init__(self, blurs: Sequence[Blur], noises: Sequence[float]) -> None:
        """`noises` are variances, in units of the variance of random modules."""
        by_axis = np.array(blurs).T
        self._sample_waves, self._module_waves = _SAMPLE_WAVES.take(by_axis, 0), _MODULE_WAVES.take(by_axis, 0)
        across, down = _STRENGTHS.take(by_axis, 0)
        self._strengths = strengths = down[:, :, None] * across[:, None]
        self._boost = strengths / (strengths * strengths + np.array(noises, np.float32)[:, None, None])

    def restore(self, samples: Array) -> Array:
        """The modules that would give these samples, whose last two axes are by panel and by sample."""
        squares = samples.reshape(*samples.shape[:-1], SIDE, SIDE)
        waves = self._sample_waves[1].swapaxes(1, 2) @ squares @ self._sample_waves[0] * self._boost
        return np.asarray(self._module_waves[1].swapaxes(1, 2) @ waves @ self._module_waves[0])

    @property
    def detail(self) -> Array:
        """How many independent values a restored module is worth: 1 when sharp, falling to 0."""
        power = np.square(self._boost * self._strengths).reshape(-1, MODULES * MODULES)
        return np.asarray(power.sum(axis=1) ** 2 / np.square(power).sum(axis=1) / MODULES**2)
