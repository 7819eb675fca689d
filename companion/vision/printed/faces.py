"""Names a flat card by the rest of its face, wherever that shows."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from companion.core.cards import Card
from companion.decks.face import FRAME
from companion.vision.geometry import Array, zoom
from companion.vision.masks import dilated
from companion.vision.printed.aligning import Target
from companion.vision.printed.flattening import COARSE, FINE, FlatCard, likeness, mask_of, to_square
from companion.vision.printed.templates import LETTERING, NAME, SHARED, WINDOWS, Look, Templates

CLEAR, LIKE, _SOMEWHAT_LIKE = 0.8, 0.58, 0.5
"""Likenesses to a face: to look no further, to be named, and to be a candidate."""
_LIKE_IF_TINY = 0.97
"""Less the share of the windows that shows, since a small part is like many faces."""
_LEAST_PIXELS = 400
"""Of the windows, on the fine grid. Less is a piece of sky or of a banner, which many a face has."""
_SHORTLIST, _MOST_ALIGNED = 6, 4
_CLOSE, _ROUGH = 0.07, 0.25
"""Likenesses: by which aligning can flatter the wrong face, and by which it can raise the right one."""
_SLIDES: Array = np.mgrid[-4:5:2, -4:5:2].reshape(2, -1).T
_UNMOVED: Array = np.zeros((1, 2), int)
_BLURS = 0, 0.7, 1.1
"""Pixels by which a picture may be softer than its template."""
_LEAST_LEAD = 0.35
"""How far the picture must side with a face where a rival differs from it, from -1 to 1."""
_LEAST_VOTES, _VOTES_FOR_NOISE = 3, 70
"""Pixels' worth of print that must speak for a face: in a perfect match, and more as its likeness falls from 1 to 0."""
_LEAST_LETTERS = 40
"""Pixels."""
_STROKE, _FAINT = (5, 5), 0.03
"""Pixels, and a power. Fine print is narrower than the first and bolder than the second."""
_FINE_PRINT_WEIGHT, _LEAST_LETTERING = 0.4, 0.17
"""Fitted by logistic regression, on 206 covered cards of the deck and 66 lookalikes from others."""
_POOREST_FRAME, _UNLIKE = 0.75, 0.45
_CURL = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1)]
"""Pixels by which a name may be out of place."""
_SAME_NAME = 0.66
"""A likeness, chosen on 303 covered cards of the deck and 291 lookalikes from another."""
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
    look: Look


class _Fit(NamedTuple):
    pose: Array
    seen: Array
    """The card at that pose, evened."""
    ranked: list[_Face]

    @property
    def likeness(self) -> float:
        return self.ranked[0].likeness


def best_match(card: FlatCard, shows: Array, templates: Templates, hints: Sequence[Card]) -> FaceMatch:
    """`shows` is on the coarse grid, and `hints` are tried too. The card ends aligned to the likeliest face."""
    shows = cv2.resize(shows, FINE)
    windows = shows * WINDOWS
    if windows.sum() < _LEAST_PIXELS or not templates.cards:
        return FaceMatch()
    search, (likeliest, *other_looks) = _FaceSearch(card, shows, templates), templates.looks
    # The other looks' faces are drawn only once the likeliest has failed, since most families print only one.
    for looks in [likeliest], other_looks:
        search.try_looks(looks, [hint for hint in hints if not hint.image])
        card.pose, seen, (best, *others) = search.best
        if best.likeness > CLEAR and best.look == _likest_look(best.card, card, windows, templates).look:
            templates.expect(best.look)
            break
    if best.likeness < _SOMEWHAT_LIKE:
        return FaceMatch()
    blur = max(_BLURS, key=lambda blur: likeness(seen, _blurred(best.template, blur), windows))
    own, *unlike = (_blurred(face.template, blur) for face in (best, *others))
    seen = seen / max(np.vdot(seen * windows, own) / np.vdot(own * windows, own), 0.5)
    rivals = (
        other.card
        for other, face in zip(others, unlike, strict=True)
        if not _sides_with(own, face, seen, windows, 1 - best.likeness)
    )
    is_like = best.likeness > max(LIKE, _LIKE_IF_TINY - windows.sum() / WINDOWS.sum())
    fits = is_like and _has_its_lettering(seen, own, unlike, shows) and _has_its_name(seen, own, shows)
    return FaceMatch((best.card, *rivals), best.likeness, fits)


def likeness_to(face: Card, card: FlatCard, shows: Array, templates: Templates) -> float:
    """In whichever look it is most like."""
    return _likest_look(face, card, cv2.resize(shows, FINE) * WINDOWS, templates).likeness


def without_fingers(face: Card, card: FlatCard, shows: Array, templates: Templates) -> Array:
    """What shows, less the patches at its edge that are unlike this face. The network overlooks some thin covers."""
    seen, template = card.evened(FINE), _likest_look(face, card, cv2.resize(shows, FINE) * WINDOWS, templates).template
    alike, power = (cv2.blur(product, (7, 7)) for product in (2 * seen * template, seen**2 + template**2))
    is_unlike = cv2.resize(alike / (power + 0.5) + 0.2 / (power + 0.2), COARSE, interpolation=cv2.INTER_AREA) < _UNLIKE
    _, patches = cv2.connectedComponents((is_unlike | (shows == 0)).view(np.uint8))
    hidden = np.isin(patches, patches[(shows == 0) & (mask_of(COARSE, FRAME) > 0)])
    return np.asarray(shows * ~dilated(hidden, 3), np.float32)


class _FaceSearch:
    """Aligns a card to each close contender in turn, since aligning bends a strip in favour of its target."""

    def __init__(self, card: FlatCard, shows: Array, templates: Templates) -> None:
        self._card, self._templates, self._start = card, templates, card.pose
        self._windows = shows * WINDOWS
        self._weights = np.maximum(self._windows, shows * _FRAME)
        self._rough = cv2.GaussianBlur(card.evened(FINE), (3, 3), 0)
        self._fits: list[_Fit] = []

    @property
    def best(self) -> _Fit:
        return max(self._fits, key=lambda fit: fit.likeness)

    def try_looks(self, looks: Sequence[Look], hints: Sequence[Card]) -> None:
        # The frame may leave a strip free to slide, so every face is first tried at small shifts.
        by_look = {look: _scores(self._rough, self._windows, self._templates.all(look), _SLIDES) for look in looks}
        look, scores = max(by_look.items(), key=lambda pair: pair[1].max())
        slide = _SLIDES[scores.max(axis=1).argmax()] * to_square(FINE).diagonal()[:2]
        self._card.pose = start = self._start @ zoom(1, *slide)
        likely, tried = [*hints, *self._shortlist(scores.max(axis=0))], list[Card]()
        ranked = self._ranked(self._card.evened(FINE), likely, look)
        contenders = ranked[:1] if not self._fits or ranked[0].likeness > self.best.likeness - _ROUGH else []
        while contenders and len(tried) < _MOST_ALIGNED:
            tried.append(contenders[0].card)
            self._card.pose = start
            Target(contenders[0].template).align(self._card, self._weights)
            # A better pose may bring out a face that the rough one hid among its lookalikes.
            seen = self._card.evened(FINE)
            likely += self._shortlist(_scores(seen, self._windows, self._templates.all(look), _UNMOVED)[0])
            self._fits.append(_Fit(self._card.pose, seen, self._ranked(seen, likely, look)))
            least = max(self.best.likeness - _CLOSE, LIKE)
            contenders = [face for face in self._fits[-1].ranked if face.likeness > least and face.card not in tried]

    def _shortlist(self, scores: Array) -> list[Card]:
        return [self._templates.cards[column] for column in np.argsort(-scores)[:_SHORTLIST]]

    def _ranked(self, seen: Array, cards: Sequence[Card], look: Look) -> list[_Face]:
        return _ranked(seen, self._windows, product(cards, [look]), self._templates, self._card.is_soft)


def _scores(seen: Array, windows: Array, faces: Array, shifts: Array) -> Array:
    """How like every face the card is, with a row for each shift. `faces` are those of `Templates.all`."""
    rows = np.flatnonzero(windows.ravel()[_IN_WINDOWS] > 0.5)
    faces = faces[rows]
    shifted = seen.ravel()[_IN_WINDOWS[rows] + shifts[:, :1] + shifts[:, 1:] * FINE[0]]
    return np.asarray(shifted @ faces / np.sqrt(np.einsum("ij,ij->j", faces, faces) + 1))


def _ranked(
    seen: Array, windows: Array, faces: Iterable[tuple[Card, Look]], templates: Templates, soft: bool
) -> list[_Face]:
    drawn = {face: templates.of(*face, soft) for face in faces}
    scored = (
        _Face(likeness(seen, template, windows), card, template, look) for (card, look), template in drawn.items()
    )
    return sorted(scored, key=lambda face: -face.likeness)


def _likest_look(face: Card, card: FlatCard, windows: Array, templates: Templates) -> _Face:
    return _ranked(card.evened(FINE), windows, product([face], templates.looks), templates, card.is_soft)[0]


def _blurred(template: Array, deviation: float) -> Array:
    return cv2.GaussianBlur(template, (5, 5), deviation) if deviation else template


def _sides_with(face: Array, rival: Array, seen: Array, windows: Array, noise: float) -> bool:
    """Each pixel's vote is bounded by how much the faces differ there, so that a cover's dark edge cannot decide."""
    differences = (face - rival) ** 2 * windows
    votes = ((face - rival) * (2 * seen - face - rival) * windows).clip(-2 * differences, 2 * differences)
    return bool(votes.sum() > max(_LEAST_LEAD * differences.sum(), _LEAST_VOTES + _VOTES_FOR_NOISE * noise))


def _has_its_lettering(seen: Array, face: Array, next_best: Sequence[Array], shows: Array) -> bool:
    """Another deck's card may have the same picture, and our own may be coloured in, so the lettering decides.

    It must be about as like the face's as the frame is, which tells how good the photo is. The fine print that sets
    the face apart from the next best counts too.
    """
    lettering = cv2.erode(shows, np.ones((3, 3), np.uint8)) * LETTERING
    judged = lettering if lettering.sum() > _LEAST_LETTERS else shows * WINDOWS
    shortfall = max(likeness(seen, face, shows * _FRAME * (1 - WINDOWS)), _POOREST_FRAME) - likeness(seen, face, judged)
    usual = np.mean(next_best[:3], axis=0) if next_best else 0
    seen, face = (picture - usual - cv2.blur(picture - usual, _STROKE) for picture in (seen, face))
    power = cv2.blur(face * face, _STROKE)
    weights = power / (power + _FAINT) * lettering
    # Where there is hardly any fine print, the two constants make its likeness middling.
    at_most = np.sqrt(np.vdot(seen * weights, seen) * np.vdot(face * weights, face))
    fine_print = (np.vdot(seen * weights, face) + 0.8) / (at_most + 1.5)
    return bool(_FINE_PRINT_WEIGHT * fine_print - shortfall > _LEAST_LETTERING)


def _has_its_name(seen: Array, face: Array, shows: Array) -> bool:
    """Any two names are a dark line on a banner, so only the strokes along that line count. A hidden name passes."""
    weights = cv2.erode(shows, np.ones((3, 7), np.uint8)) * NAME
    seen, face = (cv2.blur(picture, (1, 3)) - cv2.blur(picture, (9, 3)) for picture in (seen, face))
    at_most = np.sqrt(np.vdot(seen * weights, seen) * np.vdot(face * weights, face))
    alike = max(np.vdot(seen * weights, np.roll(face, shift, axis=(0, 1))) for shift in _CURL)
    return bool((alike + 2) / (at_most + 2) > _SAME_NAME)
