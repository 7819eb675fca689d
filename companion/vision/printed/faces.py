"""Names a flat card by the rest of its face, wherever that shows."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from companion.core.cards import Card
from companion.decks.face import FRAME
from companion.vision.geometry import Array, zoom
from companion.vision.masks import dilated
from companion.vision.printed.aligning import Target
from companion.vision.printed.flattening import COARSE, FINE, FlatCard, likeness, mask_of, to_square
from companion.vision.printed.templates import LETTERING, SHARED, WINDOWS, Templates

CLEAR, LIKE, _SOMEWHAT_LIKE = 0.8, 0.58, 0.5
"""Likenesses to a face: to look no further, to be named, and to be a candidate."""
_LEAST_PIXELS = 400
"""Of the windows, on the fine grid. Less is a piece of sky or of a banner, which many a face has."""
_SHORTLIST, _MOST_ALIGNED = 6, 3
_SLIDES: Array = np.mgrid[-4:5:2, -4:5:2].reshape(2, -1).T
_BLURS = 0, 0.7, 1.1
"""Pixels by which a picture may be softer than its template."""
_LEAST_LEAD = 0.35
"""How far the picture must side with a face where a rival differs from it, from -1 to 1."""
_LEAST_DIFFERENCE = 20
"""Pixels' worth of print by which two faces must differ to be told apart: about one digit."""
_STROKE, _FAINT = (5, 5), 0.03
"""Pixels, and a power. Fine print is narrower than the first and bolder than the second."""
_FINE_PRINT_WEIGHT, _LEAST_LETTERING = 0.4, 0.17
"""Fitted by logistic regression, on 206 covered cards of the deck and 66 lookalikes from others."""
_POOREST_FRAME, _UNLIKE = 0.75, 0.45
_IN_WINDOWS, _FRAME = np.flatnonzero(WINDOWS), cv2.resize(SHARED, FINE)


class FaceMatch(NamedTuple):
    cards: tuple[Card, ...] = ()
    """Those that it may be, likeliest first."""
    likeness: float = 0
    fits: bool = False
    """Whether it must be one of them. Otherwise it may be another deck's."""


class _Face(NamedTuple):
    likeness: float
    card: Card
    template: Array


def best_match(card: FlatCard, shows: Array, templates: Templates, hints: Sequence[Card]) -> FaceMatch:
    """`shows` is on the coarse grid, and `hints` are tried too. The card ends aligned to the likeliest face."""
    shows = cv2.resize(shows, FINE)
    windows = shows * WINDOWS
    if windows.sum() < _LEAST_PIXELS or not templates.cards:
        return FaceMatch()
    likely, start = [hint for hint in hints if not hint.image], card.pose
    # All the low-ink faces are drawn only once the usual ones have failed, since most families never print one.
    for low_ink in False, True:
        card.pose = start
        likely += _shortlist(card, windows, templates, low_ink)
        inks = {face: [templates.of(face, ink, card.is_soft) for ink in (False, True)] for face in likely}
        seen, (best, *others) = _aligned_to_the_best(card, inks, shows)
        if best.likeness > CLEAR and best.template is inks[best.card][0]:
            break
    if best.likeness < _SOMEWHAT_LIKE:
        return FaceMatch()
    blur = max(_BLURS, key=lambda blur: likeness(seen, _blurred(best.template, blur), windows))
    own, *unlike = (_blurred(face.template, blur) for face in (best, *others))
    seen = seen / max(np.vdot(seen * windows, own) / np.vdot(own * windows, own), 0.5)
    rivals = (
        other.card for other, face in zip(others, unlike, strict=True) if not _sides_with(own, face, seen, windows)
    )
    fits = best.likeness > LIKE and _has_its_lettering(seen, own, unlike, shows)
    return FaceMatch((best.card, *rivals), best.likeness, fits)


def likeness_to(face: Card, card: FlatCard, shows: Array, templates: Templates) -> float:
    """In whichever ink it is more like."""
    windows, seen = cv2.resize(shows, FINE) * WINDOWS, card.evened(FINE)
    return max(likeness(seen, templates.of(face, low_ink, card.is_soft), windows) for low_ink in (False, True))


def without_fingers(face: Card, card: FlatCard, shows: Array, templates: Templates) -> Array:
    """What shows, less the patches at its edge that are unlike this face. The network overlooks some thin covers."""
    seen, template = card.evened(FINE), templates.of(face, False, card.is_soft)
    alike, power = (cv2.blur(product, (7, 7)) for product in (2 * seen * template, seen**2 + template**2))
    is_unlike = cv2.resize(alike / (power + 0.5) + 0.2 / (power + 0.2), COARSE, interpolation=cv2.INTER_AREA) < _UNLIKE
    _, patches = cv2.connectedComponents((is_unlike | (shows == 0)).view(np.uint8))
    hidden = np.isin(patches, patches[(shows == 0) & (mask_of(COARSE, FRAME) > 0)])
    return np.asarray(shows * ~dilated(hidden, 3), np.float32)


def _shortlist(card: FlatCard, windows: Array, templates: Templates, low_ink: bool) -> list[Card]:
    """The frame may leave a strip free to slide, so every face is tried at small shifts. The card takes the best."""
    rows = np.flatnonzero(windows.ravel()[_IN_WINDOWS] > 0.5)[::2]
    faces = templates.all(low_ink)[rows]
    seen: Array = cv2.GaussianBlur(card.evened(FINE), (3, 3), 0).ravel()
    scores = seen[_IN_WINDOWS[rows] + _SLIDES[:, :1] + _SLIDES[:, 1:] * FINE[0]] @ faces
    scores /= np.sqrt(np.einsum("ij,ij->j", faces, faces) + 1)
    card.pose = card.pose @ zoom(1, *_SLIDES[scores.max(axis=1).argmax()] * to_square(FINE).diagonal()[:2])
    return [templates.cards[column] for column in np.argsort(-scores.max(axis=0))[:_SHORTLIST]]


def _aligned_to_the_best(card: FlatCard, inks: dict[Card, list[Array]], shows: Array) -> tuple[Array, list[_Face]]:
    """The evened card, and each face in the ink that it is more like. Aligning may change which is best."""
    windows, aligned_to = shows * WINDOWS, list[Card]()
    while True:
        seen = card.evened(FINE)
        scored = ([_Face(likeness(seen, ink, windows), face, ink) for ink in both] for face, both in inks.items())
        ranked = sorted((max(both, key=_likeness_of) for both in scored), key=_likeness_of, reverse=True)
        if ranked[0].card in aligned_to or len(aligned_to) == _MOST_ALIGNED:
            return seen, ranked
        aligned_to.append(ranked[0].card)
        Target(ranked[0].template).align(card, np.maximum(windows, shows * _FRAME))


def _likeness_of(face: _Face) -> float:
    return face.likeness


def _blurred(template: Array, deviation: float) -> Array:
    return cv2.GaussianBlur(template, (5, 5), deviation) if deviation else template


def _sides_with(face: Array, rival: Array, seen: Array, windows: Array) -> bool:
    difference = (face - rival) * windows
    size = np.vdot(difference, face - rival)
    return bool(size > _LEAST_DIFFERENCE and np.vdot(difference, 2 * seen - face - rival) > _LEAST_LEAD * size)


def _has_its_lettering(seen: Array, face: Array, next_best: Sequence[Array], shows: Array) -> bool:
    """Another deck's card may have the same picture, and our own may be coloured in, so the lettering decides.

    It must be about as like the face's as the frame is, which tells how good the photo is. The fine print that sets
    the face apart from the next best counts too.
    """
    lettering = cv2.erode(shows, np.ones((3, 3), np.uint8)) * LETTERING
    judged = lettering if lettering.sum() > 2 * _LEAST_DIFFERENCE else shows * WINDOWS
    shortfall = max(likeness(seen, face, shows * _FRAME * (1 - WINDOWS)), _POOREST_FRAME) - likeness(seen, face, judged)
    usual = np.mean(next_best[:3], axis=0) if next_best else 0
    seen, face = (picture - usual - cv2.blur(picture - usual, _STROKE) for picture in (seen, face))
    power = cv2.blur(face * face, _STROKE)
    weights = power / (power + _FAINT) * lettering
    # Where there is hardly any fine print, the two constants make its likeness middling.
    at_most = np.sqrt(np.vdot(seen * weights, seen) * np.vdot(face * weights, face))
    fine_print = (np.vdot(seen * weights, face) + 0.8) / (at_most + 1.5)
    return bool(_FINE_PRINT_WEIGHT * fine_print - shortfall > _LEAST_LETTERING)
