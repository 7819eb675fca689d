"""Private. Names a code that is too coarse to decode, by its likeness to a known one.

Being the nearest known code is not enough. What the code leaves unexplained must be so much less than it would be for
any other valid code, known or not, that chance is ruled out.
"""

import math
from typing import NamedTuple

import numpy as np

from companion.decks.codes import MODULES
from companion.vision.codes.aligning import Alignment
from companion.vision.codes.codebook import ANY_CODE, DATA, Codebook
from companion.vision.codes.pose import Array

_WORST_MISFIT = 0.45
_LEAST_EVIDENCE = 16.0
_HOPELESS_MISFIT = 3.0


def _views() -> Array:
    """The parts of the data on which a code may be judged: all of it, or all but a thumb, an edge or a spot of glare.

    They are few and fixed, so that a stranger cannot get by on having just its differing modules left out.
    """
    y, x = np.mgrid[:MODULES, :MODULES] - MODULES // 2
    spots = [
        np.hypot(x - i, y - j) < radius for radius in (4.5, 7) for i in range(-10, 11, 4) for j in range(-10, 11, 4)
    ]
    turns = np.arange(16) * math.pi / 8
    edges = [x * math.cos(turn) + y * math.sin(turn) > reach for turn in turns for reach in (1.5, 3.5, 5.5, 7.5)]
    views = [DATA & ~hidden for hidden in spots + edges]
    return np.array([DATA, *(view for view in views if view.sum() > 0.68 * DATA.sum())], np.float32).reshape(
        -1, DATA.size
    )


_VIEWS = _views()
_IN_VIEW = _VIEWS.sum(axis=1)
# The nearest valid codes have the same text but for one letter, and differ in half of the 136 check modules.
_NEIGHBOUR_MISFIT = 4 * (136 - (DATA.sum() - _IN_VIEW)) / 2 / _IN_VIEW


class Verdict(NamedTuple):
    misfit: float
    """Unexplained over explained energy: 0 for a perfect picture of the code, about 2 for an unrelated code."""
    evidence: float
    """Minus the logarithm of the chance that a neighbouring code would fit so well."""

    @property
    def sure(self) -> bool:
        return self.misfit < _WORST_MISFIT and self.evidence > _LEAST_EVIDENCE


def judge(alignment: Alignment, modules: Array) -> Verdict:
    """Whether the picture shows the code to which it has just been fitted."""
    restorer = alignment.restorer()
    unexplained = _VIEWS @ alignment.errors(restorer).ravel() ** 2
    explained = _VIEWS @ restorer.surviving(modules - ANY_CODE).ravel() ** 2
    misfit = unexplained / explained + 1e-6
    share = np.minimum(misfit / _NEIGHBOUR_MISFIT, 1)
    # Chernoff's bound on the lower tail of a chi-square variable.
    evidence = restorer.detail * _IN_VIEW / 2 * (share - 1 - np.log(share))
    best = evidence.argmax()
    return Verdict(float(misfit[best]), float(evidence[best]))


def identify(alignment: Alignment, codebook: Codebook) -> str | None:
    """The known code in a roughly placed panel, if it is beyond doubt."""
    for wary, rough_steps, fine_steps in (False, 1, 3), (True, 3, 3):
        if not alignment.fit(ANY_CODE, rough_steps, wary) or not (nearest := codebook.nearest(alignment.modules())):
            return None
        text, mirrored = nearest
        if mirrored:
            alignment.mirror()
        modules = codebook.modules(text)
        if alignment.fit(modules, fine_steps, wary) and judge(alignment, modules).sure:
            return text
    return None


def confirm(alignment: Alignment, modules: Array) -> bool:
    """Whether a given code is at or near the place."""
    return alignment.slide_to(modules) > 0.3 and any(
        alignment.fit(modules, 3, wary) and judge(alignment, modules).sure for wary in (False, True)
    )
