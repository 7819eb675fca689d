"""The outlines of cards that lie side by side.

Outlines come from straight edges, which survive a busy cloth, and from closed contours of edges or of colour, which
survive neat rows whose edges all line up. Many are pictures on a card, or two cards together. The cards are the set of
outlines of one size on the table that covers the most.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from companion.frames import Frame
from companion.teaching.faint_edges import card_around, is_printed
from companion.teaching.top_view import Tilt, TopView
from companion.vision import geometry
from companion.vision.artwork.contours import closed_outlines
from companion.vision.artwork.outlines import find_outlines
from companion.vision.artwork.table_colour import things_on_table
from companion.vision.artwork.unknown_cards import has_card_shape, has_picture, stands_out
from companion.vision.geometry import Corners
from companion.vision.pictures import cut_out

_NARROWEST = 44  # pixels across a card
_MOST_EDGES = 500  # twenty cards, with their frames and pictures
_MOST_BOXES = 5  # card-shaped boxes of one size that a card may have printed on it: four values and a TB
_MOST_FRAMES = 40  # that are followed up; it bounds the time spent on a busy cloth
_SMALLEST_FRAME = 4  # times smaller than its card
_ENOUGH_FOR_PLANE = 4  # cards
_EDGE_STEPS = (5, 8, 13, 22, 40)  # grey levels between neighbours, from white on cream to black on wood
_EDGE_BLUR = 4  # pixels
_SAME_OUTLINE = 4  # pixels; outlines whose bounds differ less are one
_SAME_SIZE, _ROUGHLY_SAME_SIZE = 1.07, 1.35  # factors on a card's size: with its true edge, and with a poor outline
_PART = 1.28  # a card's size over that of a thing which is printed on it, at the least
_TOUCHING, _INSIDE = 0.12, 0.9  # shares of an outline that lie in another
_PAIR_FILL, _MAT_INK = 0.8, 0.7  # of two cards in the outline round both; of a mat's edges that are its cards'


class _Candidate(NamedTuple):
    corners: Corners
    area: float
    """In the picture."""
    size: float
    """The square root of its area on the table, which is the same for near and far cards."""
    clarity: float
    """From 0 to 1."""

    @classmethod
    def of(cls, corners: Corners, clarity: float, tilt: Tilt) -> "_Candidate":
        return cls(corners, geometry.area(corners), tilt.size_of(corners), clarity)

    @property
    def worth(self) -> float:
        return self.size**2 * self.clarity


def card_outlines(picture: Frame) -> list[Corners]:
    """In no order. The picture should be about 1,200 pixels long."""
    smooth = cv2.GaussianBlur(picture, (0, 0), 0.8)
    blue, green, red = cv2.split(cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))
    steps = np.maximum(np.maximum(blue, green), red)
    found = _frames(picture, steps)
    tilt = Tilt(picture, found)
    frames = sorted((_Candidate.of(*each, tilt) for each in found), key=lambda each: -each.worth)
    shaped = [each for each in frames if has_card_shape(picture, each.corners)]
    ink = (steps > _EDGE_STEPS[-1]).astype(np.uint8) * np.uint8(255)
    candidates = [each for each in shaped if not _holds_cards(each, shaped, ink)]
    if grown := list(_around_frames(picture, candidates, tilt)):
        candidates = [*grown, *(each for each in candidates if not _holds_cards(each, grown, ink))]
        candidates.sort(key=lambda each: -each.worth)
    cards = _best_of_one_size(candidates)
    if not any(stands_out(picture, each.corners) for each in cards):
        return []
    size = float(np.median([each.size for each in cards]))
    outlines = [each.corners for each in _apart([*cards, *_sized(candidates, size, _ROUGHLY_SAME_SIZE)])]
    outlines = [each for each in outlines if is_printed(picture, each) or stands_out(picture, each)]
    if len(outlines) < _ENOUGH_FOR_PLANE:
        return outlines
    return _at_one_size(
        picture, outlines, [each for each in frames if size / _SMALLEST_FRAME < each.size < size * _ROUGHLY_SAME_SIZE]
    )


def _frames(picture: Frame, steps: Frame) -> list[tuple[Corners, float]]:
    """Every four-sided outline with print in it, and its clarity."""
    masks = (*(steps > step for step in _EDGE_STEPS), *things_on_table(picture))
    found = [(_on_the_edge(corners, steps), 1.0) for mask in masks for corners in closed_outlines(mask, _NARROWEST)]
    found += [(each.corners, each.clarity**2) for each in find_outlines(picture, _NARROWEST, _MOST_EDGES)]
    frames: dict[tuple[float, ...], tuple[Corners, float]] = {}
    for corners, clarity in found:
        bounds = tuple(np.concatenate([corners.min(axis=0), corners.max(axis=0)]) // _SAME_OUTLINE)
        if bounds not in frames and has_picture(picture, corners):
            frames[bounds] = corners, clarity
    return list(frames.values())


def _around_frames(picture: Frame, candidates: Sequence[_Candidate], tilt: Tilt) -> Iterator[_Candidate]:
    """The cards of which only a printed frame has been found."""
    likely = _best_of_one_size(candidates)
    if len(likely) < _ENOUGH_FOR_PLANE:  # a few large outlines may each run round several cards' pictures
        likely = _best_of_one_size(
            [each._replace(clarity=each.clarity / each.size) for each in _clearest_first(candidates)]
        )
    frames = _apart([*likely, *candidates])[:_MOST_FRAMES]
    for frame in frames:
        others = [each.corners for each in frames if each is not frame and each.size * _ROUGHLY_SAME_SIZE > frame.size]
        if found := card_around(picture, frame.corners, others):
            yield _Candidate.of(found[0], found[1] ** 2, tilt)


def _at_one_size(picture: Frame, outlines: list[Corners], frames: Sequence[_Candidate]) -> list[Corners]:
    """Mends the outlines of an odd size, and adds the cards that were missed, now that a card's size is known."""
    view = TopView(picture, outlines)
    cards = [each for each, is_regular in zip(outlines, view.is_regular, strict=True) if is_regular]
    odd = [each for each, is_regular in zip(outlines, view.is_regular, strict=True) if not is_regular]

    def is_free(corners: Corners) -> bool:
        return all(geometry.shared_area(corners, each) < _TOUCHING * geometry.area(corners) for each in cards)

    if len(cards) < len(odd):
        return outlines
    left = [each.corners for each in _clearest_first(frames) if is_free(each.corners)][: 3 * _MOST_FRAMES]
    left = [each for each in left if is_printed(picture, each)][:_MOST_FRAMES]
    places = filter(None, (view.card_around(frame, cards) for frame in left))
    for corners, _ in sorted(places, key=lambda place: -place[1]):
        cards += [corners] * is_free(corners)
    return cards + [each for each in odd if is_free(each)]


def _clearest_first(frames: Sequence[_Candidate]) -> list[_Candidate]:
    return sorted(frames, key=lambda each: (-round(each.clarity, 1), -each.size))


def _sized(candidates: Sequence[_Candidate], size: float, factor: float) -> list[_Candidate]:
    return [each for each in candidates if size / factor < each.size < size * factor]


def _apart(candidates: Sequence[_Candidate]) -> list[_Candidate]:
    """Those that no earlier one overlaps."""
    kept: list[_Candidate] = []
    for each in candidates:
        shared = (geometry.shared_area(each.corners, other.corners) / min(each.area, other.area) for other in kept)
        if all(part < _TOUCHING for part in shared):
            kept.append(each)
    return kept


def _best_of_one_size(candidates: Sequence[_Candidate]) -> list[_Candidate]:
    sizes = {round(math.log(each.size) / math.log(_SAME_SIZE) * 2): each.size for each in candidates}
    sets = (_apart(_sized(candidates, size, _SAME_SIZE)) for size in sizes.values())
    return max(sets, key=lambda cards: sum(each.worth for each in cards), default=[])


def _holds_cards(outer: _Candidate, candidates: Sequence[_Candidate], ink: Frame) -> bool:
    """Whether it runs round two cards, or is a mat or a sheet of paper with more."""
    smaller = (each for each in candidates if each.size * _PART < outer.size)
    inside = [each for each in smaller if geometry.shared_area(each.corners, outer.corners) > _INSIDE * each.area]
    cards = _best_of_one_size(inside)
    if len(cards) <= 2:
        return sum(each.area for each in cards) > _PAIR_FILL * outer.area

    def ink_in(each: _Candidate, part: float) -> float:
        return float(cut_out(ink, geometry.enlarged(each.corners, part), (64, 64)).mean()) * part**2 * each.area

    return len(cards) > _MOST_BOXES or sum(ink_in(each, 1.05) for each in cards) > _MAT_INK * ink_in(outer, 0.97)


def _on_the_edge(corners: Corners, steps: Frame) -> Corners:
    """A contour runs along one bank of a blurred edge. This moves each side to where the edge is steepest."""
    width, height = (max(1, round(side)) for side in geometry.sides(corners))
    reach = _EDGE_BLUR
    to_picture = geometry.homography(geometry.rectangle((width, height)) + reach, corners)
    size, flags = (width + 2 * reach, height + 2 * reach), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    view = cv2.warpPerspective(steps, to_picture, size, flags=flags)
    columns, rows = np.median(view, axis=0), np.median(view, axis=1)
    left, top, right, bottom = (
        float(each[: 2 * reach].argmax()) + 0.5 for each in (columns, rows, columns[::-1], rows[::-1])
    )
    inside = np.array(
        [(left, top), (size[0] - right, top), (size[0] - right, size[1] - bottom), (left, size[1] - bottom)]
    )
    return geometry.project(to_picture, inside - 0.5)
