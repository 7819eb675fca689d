"""Decides which taught card, if any, lies at a place. Cards are known by their numbers in the list of artworks."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from companion.frames import Frame
from companion.vision.artwork.alignment import align
from companion.vision.artwork.comparison import Comparison, compare
from companion.vision.artwork.differences import FACES_KEPT, face_layers
from companion.vision.artwork.marks import has_other_mark
from companion.vision.artwork.taught import Artwork
from companion.vision.artwork.thumbnails import Thumbnails
from companion.vision.geometry import MIRRORED, Corners, sides
from companion.vision.masks import eroded, inset, share
from companion.vision.pictures import warp

# Widths in pixels at which cards are compared. There are few, so that a face's layers can be kept for each.
_WIDTHS = (56, 72, 88, 104, 128)
_PICTURE_WIDTH, _PLAIN_WIDTH = 72, 88  # enough to know a picture, and a suit; a digit or a symbol needs more
_SAME_PLACE = 0.025  # card widths; corners that differ less give the same comparison

_LEAST_AGREED = 0.3  # of a face's detail, for a name: a half-covered card shows about 0.4
_LEAST_AGREED_IF_PLAIN = 0.68  # plain cards are often alike in one whole half
_LEAST_AGREED_FOR_DOUBT = 0.22  # a shared frame alone gives about so much
_LEAST_SOLID = 0.2  # of a card's area; a shared text box gives less
_MOST_UNEXPLAINED = 0.1  # of a card's area; another picture in the same frame gives 0.15 or more
_UNEXPLAINED_FOR_NAME, _UNEXPLAINED_FOR_DOUBT = 0.2, 0.35  # of the solid area: more may differ where more agrees
_PLAIN_UNEXPLAINED_FOR_NAME, _PLAIN_UNEXPLAINED_FOR_DOUBT = 0.002, 0.015  # of a card's area: part of a pip, and a pip
_LEAST_LIKENESS = 0.6  # of thumbnails; a card that is less like the place is not worth a comparison
_PLAIN_ALTERNATIVES = 4  # thumbnails tried for a plain card, since they hardly show a suit or a mirror

_MOST_CANDIDATES = 4  # cards; when more look the same in a small part, only their frame shows
_MOST_RIVALS = 16  # cards; it bounds the time spent on a deck of lookalikes
_CLEAR_OF_COVER = 1 / 8  # card widths; nearer to a cover, thumbnails mix the two
_VARIANT = 0.85  # of the best fit's solid area; a rival that reaches it differs only in small things
_CROP_SLACK = 0.06  # card widths; two crops differ at their edges although the cards do not
_FITS, _FITS_PER_NOISE = 0.07, 2.5  # the error below which a face fits at a pixel
_WORSE, _TIMES_WORSE = 0.05, 2.5  # the margin and factor by which another face's error is clearly greater
_LEAST_LEAD, _TIMES_LEAD = 0.0004, 4  # a winning lead: a stroke's share of the card, and so many times the rival's
_WHOLE, _SHARP = 0.97, 0.006  # of a plain face's detail, and the noise: every mark shows, with its shape
_CERTAIN = 0.85  # of a face's detail; a card that lies open in good light shows at least so much


@dataclass(frozen=True, eq=False)
class Identification:
    """What one physical card was taken for."""

    cards: tuple[int, ...]
    """What it may be, likeliest first. Empty for an untaught card that shares a taught one's layout."""
    named: bool
    """Whether it is surely the first of them."""
    comparison: Comparison
    beaten: tuple[int, ...] = ()
    """Cards that differ from the likeliest only in small things, and fit worse."""

    @property
    def confidence(self) -> float:
        """From 0.5 for the least evidence that is accepted, to 1 for a card that shows whole."""
        least = _LEAST_AGREED if self.named else _LEAST_AGREED_FOR_DOUBT
        return float(np.interp(_merit(self.comparison), (least, _CERTAIN), (0.5, 1)))


def prepare_faces(artworks: Sequence[Artwork]) -> None:
    """So that a card's first sighting is as quick as the next."""
    for artwork in artworks[:FACES_KEPT]:
        face_layers(artwork, _usual_width(artwork))


class Identifier:
    """Checks suggested cards and places against one frame's pixels, and against the cards that look like them."""

    def __init__(
        self, frame: Frame, artworks: Sequence[Artwork], thumbnails: Thumbnails, exact: Collection[int]
    ) -> None:
        """The `exact` cards bear no code of their own, so a patch of other print on one makes it another card."""
        self._frame, self._artworks, self._thumbnails, self._exact = frame, artworks, thumbnails, exact
        # An untaught card is suggested again and again, by its edge, its frames and its keypoints.
        self._made: defaultdict[tuple[int, int], list[Comparison]] = defaultdict(list)
        self._marked: dict[Comparison, bool] = {}

    def identify(self, card: int, corners: Corners) -> Identification | None:
        """The suggestion may be the wrong card in the right place. None if nothing like a taught card is there."""
        width = _width_for(corners, _usual_width(self._artworks[card]))
        best = self._near(card, corners, width)
        if best is None:
            return None
        if not _is_convincing(best):
            card, best = self._best_alternative(card, best)
        if best.agreed < (_LEAST_AGREED_FOR_DOUBT if self._artworks[card].is_found else _LEAST_AGREED_IF_PLAIN):
            return None
        if _shares_only_layout(best):
            return Identification((), False, best)
        return self._against_rivals(card, best)

    def _best_alternative(self, card: int, first: Comparison) -> tuple[int, Comparison]:
        """A shared frame may have led to the wrong card, and a symmetrical one to its mirror image."""
        count = _PLAIN_ALTERNATIVES if first.plain else 1
        likeliest = self._thumbnails.suggest(self._frame, [first.corners], count)
        others = [
            (suggestion.card, suggestion.corners) for suggestion in likeliest if suggestion.likeness > _LEAST_LIKENESS
        ]
        if not first.plain and first.solid > _LEAST_SOLID and first.unexplained < 2 * _MOST_UNEXPLAINED:
            others.append((card, first.corners[MIRRORED]))
        best, tried = first, [(card, first.corners.tolist())]
        for other, corners in others:
            if (other, corners.tolist()) not in tried and not _is_convincing(best):
                tried.append((other, corners.tolist()))
                found = self._near(other, corners, first.width)
                if found and _merit(found) > _merit(best):
                    card, best = other, found
        return card, best

    def _against_rivals(self, card: int, best: Comparison) -> Identification:
        """A card is named only if it has no other mark, and each lookalike either has one or fits clearly worse."""
        rivals = self._thumbnails.rivals(card, best.same & eroded(best.uncovered, _CLEAR_OF_COVER * best.width))
        if not best.plain:  # A plain card's own comparison leaves no difference unseen.
            rivals += [other for other in self._thumbnails.cropped_otherwise(card) if other not in rivals]
            best = self._closely(card, best.corners) or best
        elif best.agreed > _WHOLE and best.noise < _SHARP:
            rivals = rivals[:1]  # only one that is all but the same card could fit as well
        if best.solid < _LEAST_SOLID and len(rivals) > _MOST_CANDIDATES:
            return Identification((), False, best)
        fits = {card: best}
        for rival in rivals[:_MOST_RIVALS]:
            if found := self._near(rival, best.corners, best.width):
                fits[rival] = found
                if _lead(found, best) > _lead(best, found):
                    card, best = rival, found
        if _shares_only_layout(best):
            return Identification((), False, best)
        tied = [card, *(other for other, fit in fits.items() if other != card and not _beats(best, fit))]
        unmarked = [other for other in tied if _is_convincing(best) and not self._is_marked(other, fits[other])]
        cards = tuple(unmarked or tied)
        beaten = tuple(other for other, fit in fits.items() if other not in cards and fit.solid > _VARIANT * best.solid)
        return Identification(cards, len(unmarked) == 1 and _is_convincing(fits[cards[0]]), fits[cards[0]], beaten)

    def _is_marked(self, card: int, fit: Comparison) -> bool:
        """Either way up, since a face that is much the same upside down may have been laid over the card wrongly."""
        if fit not in self._marked:
            close_fits = (self._closely(card, corners) for corners in (fit.corners, np.roll(fit.corners, 2, axis=0)))
            self._marked[fit] = all(
                has_other_mark(self._frame, self._artworks[card], close, card not in self._exact)
                for close in close_fits
                if close and close.agreed > _VARIANT * fit.agreed
            )
        return self._marked[fit]

    def _closely(self, card: int, corners: Corners) -> Comparison | None:
        return self._near(card, corners, _width_for(corners, _WIDTHS[-1]))

    def _near(self, card: int, corners: Corners, width: int) -> Comparison | None:
        """The comparison at a width in pixels, once the corners have been made exact."""
        made = self._made[card, width]
        if earlier := _at(corners, made):
            return earlier
        exact = align(self._frame, self._artworks[card].landmarks, corners)
        if exact is None:
            return None
        if not (found := _at(exact, made)) and (found := compare(self._frame, self._artworks[card], exact, width)):
            made.append(found)
        return found


def _at(corners: Corners, made: Sequence[Comparison]) -> Comparison | None:
    return next((fit for fit in made if np.abs(fit.corners - corners).max() < _SAME_PLACE * sides(corners)[0]), None)


def _usual_width(artwork: Artwork) -> int:
    return _PLAIN_WIDTH if artwork.plain else _PICTURE_WIDTH


def _width_for(corners: Corners, most: int) -> int:
    """The width nearest to the card's own in the frame, since enlarging shows nothing more."""
    own = min(most, sides(corners)[0])
    return min(_WIDTHS, key=lambda width: abs(width - own))


def _is_convincing(comparison: Comparison) -> bool:
    """Whether enough of the face shows, and nothing that speaks against it."""
    most = _PLAIN_UNEXPLAINED_FOR_NAME if comparison.plain else _allowance(comparison, _UNEXPLAINED_FOR_NAME)
    return (
        comparison.agreed >= (_LEAST_AGREED_IF_PLAIN if comparison.plain else _LEAST_AGREED)
        and comparison.solid >= _LEAST_SOLID
        and comparison.unexplained <= most
    )


def _shares_only_layout(comparison: Comparison) -> bool:
    most = _PLAIN_UNEXPLAINED_FOR_DOUBT if comparison.plain else _allowance(comparison, _UNEXPLAINED_FOR_DOUBT)
    return comparison.unexplained > most or comparison.solid < _LEAST_SOLID / 2


def _allowance(comparison: Comparison, share_of_solid: float) -> float:
    return max(_MOST_UNEXPLAINED, share_of_solid * comparison.solid)


def _merit(comparison: Comparison) -> float:
    return comparison.agreed - comparison.unexplained


def _beats(one: Comparison, other: Comparison) -> bool:
    return _lead(one, other) > _LEAST_LEAD + _TIMES_LEAD * _lead(other, one)


def _lead(one: Comparison, other: Comparison) -> float:
    """The share of the card where one face fits and the other clearly does not."""
    to_other = np.linalg.inv(other.to_frame) @ one.to_frame
    height, width = one.error.shape
    error = warp(np.where(inset(other.error, _CROP_SLACK), other.error, 0), to_other, (width, height))
    return share(
        one.in_the_open
        & inset(error, _CROP_SLACK)
        & (one.error < _FITS + _FITS_PER_NOISE * one.noise)
        & (error > _TIMES_WORSE * one.error + _WORSE)
    )
