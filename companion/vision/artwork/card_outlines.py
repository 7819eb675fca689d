"""Finds the bought cards in a photo, without knowing them. A single card is a spread of one.

It first proposes every four-sided outline: from straight edges, which survive a thumb or a busy cloth, and from closed
contours of edges or of colour, which survive neat rows whose edges all line up. Many are pictures on a card, or two
cards together. The cards are the set of outlines of one size that covers the most.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from companion.frames import Frame
from companion.vision import geometry
from companion.vision.artwork.contours import closed_outlines
from companion.vision.artwork.faint_edges import card_around
from companion.vision.artwork.outlines import OutlineFinder, distinct
from companion.vision.artwork.table_colour import things_on_table
from companion.vision.artwork.unknown_cards import has_card_shape, has_picture, stands_out
from companion.vision.geometry import Corners
from companion.vision.pictures import colour_steps, cut_out, warp

_EDGES_AN_OUTLINE = 5  # only the clearest outlines from straight edges are kept: one for so many edges
_DOUBT = 1.5  # power on such an outline's clarity, against the 1 of a closed contour
_MOST_BOXES = 5  # card-shaped boxes of one size that a card may have printed on it: four values and a TB
_MOST_FRAMES = 40  # that are followed up; it bounds the time spent on a busy cloth
_FEW = 4  # outlines of one size; fewer may each run round the pictures of several cards
_EDGE_STEPS = (5, 8, 13, 22, 40)  # grey levels between neighbours, from white on cream to black on wood
_EDGE_BLUR = 4  # pixels
_SAME_SIZE, ROUGHLY_SAME_SIZE = 1.07, 1.35  # factors on a card's size: with its true edge, and with a poor outline
_PART = 1.28  # a card's size over that of a thing which is printed on it, at the least
TOUCHING, _INSIDE = 0.12, 0.9  # shares of an outline that lie in another
_NEARLY_AS_CLEAR, _WHOLLY_INSIDE = 0.75, 0.98  # of a printed frame's clarity, and of its area
_PAIR_FILL, _MAT_INK = 0.8, 0.7  # of two cards in the outline round both; of a mat's edges that are its cards'


class Candidate(NamedTuple):
    corners: Corners
    clarity: float
    """From 0 to 1."""
    area: float
    """In the picture."""
    size: float
    """The square root of its area on the table, which is the same for near and far cards."""

    @property
    def worth(self) -> float:
        return self.size**2 * self.clarity


def _size_in_picture(corners: Corners) -> float:
    return math.sqrt(geometry.area(corners))


class CardFinder:
    def __init__(self, picture: Frame, narrowest: float, most_edges: int) -> None:
        """`narrowest` is in pixels. The time grows with the square of `most_edges`."""
        self._picture = picture
        steps = colour_steps(picture)
        self._ink = (steps > _EDGE_STEPS[-1]).astype(np.uint8) * np.uint8(255)
        masks = (*(steps > step for step in _EDGE_STEPS), *things_on_table(picture))
        found = [(_on_the_edge(corners, steps), 1.0) for mask in masks for corners in closed_outlines(mask, narrowest)]
        from_edges = OutlineFinder(picture, narrowest, most_edges).whole()[: most_edges // _EDGES_AN_OUTLINE]
        found += [(outline.corners, outline.clarity**_DOUBT) for outline in from_edges]
        self.frames = [found[at] for at in distinct(np.reshape([corners for corners, _ in found], (-1, 4, 2)))]
        """Every four-sided outline, with its clarity."""

    def cards(self, size_of: Callable[[Corners], float] = _size_in_picture) -> list[Candidate]:
        """The likeliest first. `size_of` may allow for a camera's tilt, by which near cards look larger."""
        picture = self._picture

        def candidate(corners: Corners, clarity: float) -> Candidate:
            squareness = 1 - geometry.skew(corners, picture)
            return Candidate(corners, clarity * squareness**3, geometry.area(corners), size_of(corners))

        shaped = _by_worth([candidate(*frame) for frame in self.frames if _may_be_card(picture, frame[0])])
        candidates = [outer for outer in shaped if not _holds_cards(outer, shaped, self._ink)]
        around = [candidate(corners, support**2) for corners, support in _around_frames(picture, candidates)]
        candidates = [outer for outer in candidates if not _holds_cards(outer, around, self._ink)]
        candidates = _by_worth([*around, *candidates])
        if not (cards := _best_of_one_size(candidates)):
            return []
        if len(cards) == 1:  # In a spread, a larger outline more often runs along a neighbour's edge.
            cards = [_with_border(cards[0], candidates)]
        size = float(np.median([card.size for card in cards]))
        return _apart([*cards, *_sized(candidates, size, ROUGHLY_SAME_SIZE)])


def _may_be_card(picture: Frame, corners: Corners) -> bool:
    return has_card_shape(picture, corners) and has_picture(picture, corners) and stands_out(picture, corners)


def _around_frames(picture: Frame, candidates: Sequence[Candidate]) -> Iterator[tuple[Corners, float]]:
    """The cards of which only a printed frame has been found."""
    likely = _best_of_one_size(candidates)
    if len(likely) < _FEW:
        clearest = sorted(candidates, key=lambda frame: (-round(frame.clarity, 1), -frame.size))
        likely = _best_of_one_size([frame._replace(clarity=frame.clarity / frame.size) for frame in clearest])
    frames = _apart([*likely, *candidates])[:_MOST_FRAMES]
    for frame in frames:
        others = [
            other.corners for other in frames if other is not frame and other.size * ROUGHLY_SAME_SIZE > frame.size
        ]
        if (found := card_around(picture, frame.corners, others)) and stands_out(picture, found[0]):
            yield found


def _by_worth(candidates: Sequence[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: -candidate.worth)


def _sized(candidates: Sequence[Candidate], size: float, factor: float) -> list[Candidate]:
    return [candidate for candidate in candidates if size / factor < candidate.size < size * factor]


def _apart(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Those that no earlier one overlaps: greedy non-maximum suppression."""
    kept: list[Candidate] = []
    for new in candidates:
        if all(geometry.shared_area(new.corners, old.corners) < TOUCHING * min(new.area, old.area) for old in kept):
            kept.append(new)
    return kept


def _best_of_one_size(candidates: Sequence[Candidate]) -> list[Candidate]:
    sizes = {round(math.log(card.size) / math.log(_SAME_SIZE) * 2): card.size for card in candidates}
    sets = (_apart(_sized(candidates, size, _SAME_SIZE)) for size in sizes.values())
    return max(sets, key=lambda cards: sum(card.worth for card in cards), default=[])


def _with_border(card: Candidate, candidates: Sequence[Candidate]) -> Candidate:
    """The card's own edge, if what was found is a printed frame, which is often clearer."""
    around = (
        outer
        for outer in _sized(candidates, card.size, _PART)
        if outer.clarity >= _NEARLY_AS_CLEAR * card.clarity
        and geometry.share_inside(card.corners, outer.corners) > _WHOLLY_INSIDE
    )
    return max(around, key=lambda outer: outer.size, default=card)


def _holds_cards(outer: Candidate, candidates: Sequence[Candidate], ink: Frame) -> bool:
    """Whether it runs round two cards, or is a mat or a sheet of paper with more."""
    smaller = (inner for inner in candidates if inner.size * _PART < outer.size)
    inside = [inner for inner in smaller if geometry.shared_area(inner.corners, outer.corners) > _INSIDE * inner.area]
    cards = _best_of_one_size(inside)
    if len(cards) <= 2:
        return sum(card.area for card in cards) > _PAIR_FILL * outer.area

    def ink_in(outline: Candidate, factor: float) -> float:
        density = float(cut_out(ink, geometry.enlarged(outline.corners, factor), (64, 64)).mean())
        return density * factor**2 * outline.area

    return len(cards) > _MOST_BOXES or sum(ink_in(card, 1.05) for card in cards) > _MAT_INK * ink_in(outer, 0.97)


def _on_the_edge(corners: Corners, steps: Frame) -> Corners:
    """A contour runs along one bank of a blurred edge. This moves each side to where the edge is steepest."""
    width, height = (max(1, round(side)) for side in geometry.sides(corners))
    reach = _EDGE_BLUR
    to_picture = geometry.homography(geometry.rectangle((width, height)) + reach, corners)
    size = width + 2 * reach, height + 2 * reach
    view = warp(steps, to_picture, size, border=cv2.BORDER_CONSTANT)
    banks = view[:, : 2 * reach], view[: 2 * reach].T, view[:, : -2 * reach - 1 : -1], view[: -2 * reach - 1 : -1].T
    left, top, right, bottom = (float(np.median(bank, axis=0).argmax()) for bank in banks)
    right, bottom = size[0] - 1 - right, size[1] - 1 - bottom
    return geometry.project(to_picture, np.array([(left, top), (right, top), (right, bottom), (left, bottom)]))
