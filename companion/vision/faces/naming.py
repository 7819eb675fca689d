"""Names a card by the part of its face that shows, or says what it may be."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from companion.core.cards import Card
from companion.frames import Frame
from companion.sightings import Sighting
from companion.vision.faces.comparison import FaceComparison, Lead
from companion.vision.faces.cutout import Cutout
from companion.vision.faces.shapes import Shape, corners
from companion.vision.faces.templates import Templates
from companion.vision.geometry import Array

UNKNOWN_COPY = 0
_WORTH_A_FIT, _LEAST_LIKENESS = 0.035, 0.045
"""Of `Templates.ranked`, where a whole face scores about 0.8. Bare table fits a plain face, but with less than 0.03."""
_LEAST_SHARE = 0.17
"""A third of a card, less the margins that the blurred edges of the card and of its cover take."""
_LEAST_SHARE_OF_A_DOUBT = 0.1
"""Less than this fits too many cards for a list of them to help."""
_MOST_CONTRADICTION = 65
"""Square millimetres for a whole card, and less for part of one: specks, and less than another name makes."""
_RIVALS, _MOST_FITS = 8, 3
"""So many of the likeliest cards are compared closely, and so many of those may get a fit of their own."""
_CLOSE = 0.6
"""Of the best likeness. A card with less is no rival."""
_LEAN_SLACK, _LEAST_DIFFERENCE = 0.25, 12
"""The `Lead` that a card needs over every rival to be named. The lean must be so near to 1; a half is a toss-up."""


class FaceMatch(NamedTuple):
    sighting: Sighting
    """Without a card, its candidates are those that look the same in the part that shows."""
    shape: Shape
    is_sound: bool
    """Whether the face is certainly one of the deck's."""
    shows_code: bool


class _Fit(NamedTuple):
    card: Card
    low_ink: bool
    comparison: FaceComparison

    @property
    def is_sound(self) -> bool:
        share = self.comparison.share
        return share > _LEAST_SHARE and self.comparison.contradiction <= _MOST_CONTRADICTION * share


class Resemblance(NamedTuple):
    """The card that part of a picture is most like, before any fit."""

    likeness: float
    card: Card
    shape: Shape
    cutout: Cutout


def likeliest_face(
    frame: Frame, shapes: Sequence[Shape], covers: Sequence[Array], templates: Templates
) -> Resemblance | None:
    """In any of some rough shapes. None if too little of any known face shows there."""
    tries, cutout = [], Cutout(frame, shapes, covers)
    for shape in shapes:
        seen, in_view = cutout.straightened(shape)
        if in_view.mean() > _LEAST_SHARE_OF_A_DOUBT:
            tries.append(Resemblance(*templates.ranked(seen[..., 0], in_view, 1)[0], shape, cutout))
    return max((each for each in tries if each.likeness > _WORTH_A_FIT), key=lambda each: each[0], default=None)


def name_face(resemblance: Resemblance, templates: Templates) -> FaceMatch | None:
    """Fits that card's face and its rivals'. None if none of them fits after all."""
    _, card, shape, cutout = resemblance
    fits = [_fitted(cutout, shape, card, templates)]
    while True:
        best = max(fits, key=lambda fit: fit.comparison.agreement)
        if best.comparison.share <= _LEAST_SHARE_OF_A_DOUBT:
            return None
        ranked = templates.ranked(best.comparison.seen[..., 0], best.comparison.showing, _RIVALS, best.low_ink)
        if ranked[0][0] < _LEAST_LIKENESS:
            return None
        ranking = [card for likeness, card in ranked if likeness >= _CLOSE * ranked[0][0]]
        leads = _leads(best, ranking, templates)
        worth_a_fit = [
            ranking[0],
            *sorted(filter(lambda rival: _is_unsettled(leads[rival]), leads), key=leads.__getitem__),
        ]
        untried = [card for card in worth_a_fit if all(card != fit.card for fit in fits)]
        if not untried or len(fits) == _MOST_FITS:
            return _judged(best, leads) if best.card in ranking else None
        fits.append(_fitted(cutout, best.comparison.shape, untried[0], templates))


def _fitted(cutout: Cutout, shape: Shape, card: Card, templates: Templates) -> _Fit:
    """To the card as it is printed in full colour or with little ink, whichever fits better."""
    fit = _Fit(card, False, FaceComparison(cutout, shape, templates.of(card)))
    if fit.comparison.is_pale:
        pale = _Fit(card, True, FaceComparison(cutout, shape, templates.of(card, low_ink=True)))
        fit = max(fit, pale, key=lambda fit: fit.comparison.agreement)
    if fit.comparison.share > _LEAST_SHARE and not fit.is_sound:
        fit.comparison.refit()
    return fit


def _leads(fit: _Fit, cards: Sequence[Card], templates: Templates) -> dict[Card, Lead]:
    rivals = [card for card in cards if card != fit.card]
    if not rivals:
        return {}
    leads = fit.comparison.leads_over([templates.of(rival, fit.low_ink) for rival in rivals])
    return dict(zip(rivals, leads, strict=True))


def _is_unsettled(lead: Lead) -> bool:
    """A picture that overshoots the fitted template is not of that template either."""
    return abs(1 - lead.lean) > _LEAN_SLACK


def _judged(fit: _Fit, leads: dict[Card, Lead]) -> FaceMatch:
    comparison, share = fit.comparison, fit.comparison.share
    close = [rival for rival, lead in leads.items() if _is_unsettled(lead) or lead.difference < _LEAST_DIFFERENCE]
    sighting = Sighting(corners(comparison.shape), "face", copy=UNKNOWN_COPY, showing=comparison.outline)
    if close or not fit.is_sound or comparison.has_other_name:
        sighting = replace(sighting, candidates=(fit.card, *close), confidence=(1 + share) / 2)
    else:
        margin = min([share / _LEAST_SHARE, *(lead.difference / _LEAST_DIFFERENCE for lead in leads.values())])
        sighting = replace(sighting, card=fit.card, confidence=1 - 0.5 / margin**2)
    return FaceMatch(sighting, comparison.shape, fit.is_sound, comparison.shows_code)
