"""Names a code that is too coarse to decode, by its likeness to a known one.

Being the nearest known code is not enough. What the code leaves unexplained must be so much less than it would be for
any other valid code, known or not, that chance is ruled out.
"""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from companion.decks.codes import MODULES
from companion.frames import Frame
from companion.vision.codes import decoders
from companion.vision.codes.aligning import Alignment, align, data_of, modules_of
from companion.vision.codes.codebook import ANY_CODE, DATA, Codebook
from companion.vision.face_pose import MIRROR, FacePose
from companion.vision.geometry import Array

_LEAST_LIKENESS = 0.75
"""A correlation. The nearest other codes reach about 0.35."""
_HOPELESS_LIKENESS = 0.55
"""A correlation from which further steps of a fit never reach the one above."""
_LEAST_TRACE, _PARTLY_COVERED = 0.35, 0.55
"""Correlations of a whole panel. Below the first it is gone, and below the second it has turned or is half hidden."""
_LEAST_LEAD = 6.5
"""Standard deviations, which chance gives less than once in ten thousand million."""
_SPOT_RADII, _EDGE_DISTANCES = (4.5, 7), (1.5, 3.5, 5.5, 7.5)
"""Modules: the size of a spot of glare and of a thumb, and how far from the middle a covering edge may run."""
_LEAST_VIEW = 0.68
"""Of the data. With less in view, a neighbouring code could look the same."""


def _views() -> Array:
    """The parts of the data on which a code may be judged: all of it, or all but a thumb, an edge or a spot of glare.

    They are few and fixed, so that a stranger cannot get by on having just its differing modules left out.
    """
    y, x = np.mgrid[:MODULES, :MODULES] - MODULES // 2
    spots = [
        np.hypot(x - i, y - j) < radius for radius in _SPOT_RADII for i in range(-10, 11, 4) for j in range(-10, 11, 4)
    ]
    turns = np.arange(16) * math.pi / 8
    edges = [x * math.cos(turn) + y * math.sin(turn) > reach for turn in turns for reach in _EDGE_DISTANCES]
    views = [DATA & ~hidden for hidden in spots + edges]
    return np.array([DATA, *(view for view in views if view.sum() > _LEAST_VIEW * DATA.sum())], np.float32).reshape(
        -1, DATA.size
    )


_VIEWS = _views()
_IN_VIEW = _VIEWS.sum(axis=1)
# The nearest valid codes have the same text but for one letter, and differ in half of the 136 check modules.
_NEIGHBOUR_LIKENESS = np.arctanh(1 - (136 - (DATA.sum() - _IN_VIEW)) / _IN_VIEW)


class CodeScore(NamedTuple):
    likeness: float
    """The correlation of the picture's data modules with the code's."""
    lead: float
    """By how many standard deviations that beats what a neighbouring code would give."""

    @property
    def sure(self) -> bool:
        return self.likeness > _LEAST_LIKENESS and self.lead > _LEAST_LEAD

    @property
    def confidence(self) -> float:
        """0.5 just over the bar, rising towards 1."""
        return 1 - 0.5 * (_LEAST_LEAD / self.lead) ** 2


class CodeMatch(NamedTuple):
    text: str
    pose: FacePose
    confidence: float


def identify(alignments: Sequence[Alignment], codebook: Codebook, wary: bool = False) -> dict[Alignment, CodeMatch]:
    """The known codes in roughly placed panels, where beyond doubt. Being `wary` of covered parts takes longer."""
    for alignment in alignments:
        alignment.code = ANY_CODE
    if not (aligned := align(alignments, 3, wary)):
        return {}
    texts = {}
    for alignment, nearest in zip(aligned, codebook.nearest(modules_of(aligned)), strict=False):
        texts[alignment], alignment.code = nearest.text, codebook.modules(nearest.text)
        if nearest.mirrored:
            alignment.mirror()
    sure = _sure_fits(list(texts), wary)
    return {each: CodeMatch(texts[each], each.pose, sure[each].confidence) for each in alignments if each in sure}


def confirm(picture: Frame, pose: FacePose, text: str, codebook: Codebook) -> CodeMatch | None:
    """The present pose of a known code, if it is at or near its old one."""
    alignment = Alignment(picture, pose, codebook.modules(text))
    if (trace := alignment.slide()) < _LEAST_TRACE:
        return None
    for wary in (False, True) if trace > _PARTLY_COVERED else (False,):
        if sure := _sure_fits([alignment], wary):
            return CodeMatch(text, alignment.pose, sure[alignment].confidence)
    return (
        CodeMatch(text, pose, 1) if trace > _PARTLY_COVERED and decoders.decode_panel(picture, pose) == text else None
    )


def sharpened(grey: Array, poses: Sequence[FacePose], codes: Sequence[Array]) -> list[FacePose]:
    """A stock decoder's poses, which are only good to a pixel, made exact enough to give the whole cards' outlines."""
    exact: dict[int, FacePose] = {}
    # The decoder does not say which way round a mirrored code lies.
    for wary, mirrored in itertools.product((False, True), repeat=2):
        left = {
            Alignment(grey, pose @ MIRROR if mirrored else pose, codes[index]): index
            for index, pose in enumerate(poses)
            if index not in exact
        }
        exact |= {left[each]: each.pose for each in _sure_fits(list(left), wary)}
    return [exact.get(index, pose) for index, pose in enumerate(poses)]


def spell_out(grey: Array, pose: FacePose) -> str | None:
    """Decode any code of our make, known or not, from its restored modules."""
    aligned = align([Alignment(grey, pose)], 3)
    return decoders.decode_modules(modules_of(aligned)[0]) if aligned else None


def _sure_fits(alignments: list[Alignment], wary: bool) -> dict[Alignment, CodeScore]:
    """Those that show their `code`. One step is mostly enough, and more are taken only for those that have a chance."""
    sure: dict[Alignment, CodeScore] = {}
    for steps in (2, 2) if wary else (1, 2):
        if not (alignments := align(alignments, steps, wary)):
            break
        scores = dict(zip(alignments, _scores(alignments), strict=True))
        sure |= {each: score for each, score in scores.items() if score.sure}
        alignments = [each for each in alignments if each not in sure and scores[each].likeness >= _HOPELESS_LIKENESS]
    return sure


def _scores(alignments: Sequence[Alignment]) -> list[CodeScore]:
    """Whether the picture shows the codes to which these have just been fitted."""
    seen, expected, detail = data_of(alignments)
    products = np.array([seen * expected, seen * seen, expected * expected])
    scores = _best_views(products, detail, views=1)
    if unsure := [index for index, score in enumerate(scores) if not score.sure]:
        for index, score in zip(unsure, _best_views(products[:, unsure], detail[unsure], len(_VIEWS)), strict=True):
            scores[index] = score
    return scores


def _best_views(products: Array, detail: Array, views: int) -> list[CodeScore]:
    """Among the first so many."""
    shared, seen_power, expected_power = products.reshape(-1, DATA.size).dot(_VIEWS[:views].T).reshape(3, -1, views)
    likeness = shared / (np.sqrt(seen_power * expected_power) * 1.001 + 1e-9)
    # Fisher's transformation makes a correlation normal, with a variance of one over its count of independent values.
    lead = (np.arctanh(likeness) - _NEIGHBOUR_LIKENESS[:views]) * np.sqrt(detail[:, None] * _IN_VIEW[:views])
    return [CodeScore(likeness.item(best), lead.item(best)) for best in enumerate(lead.argmax(axis=1).tolist())]
