"""Finds and straightens every card in a photo: a spread, one card on a table, or a scan."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from companion.frames import Frame
from companion.sightings import Point
from companion.teaching.top_view import Tilt, TopView
from companion.vision import geometry
from companion.vision.artwork.card_outlines import ROUGHLY_SAME_SIZE, TOUCHING, CardFinder
from companion.vision.artwork.cropping import find_card, straighten, whole_scan
from companion.vision.artwork.faint_edges import is_printed
from companion.vision.artwork.scans import is_scan
from companion.vision.geometry import Corners
from companion.vision.pictures import scaled

_SEARCH_LENGTH = 1200  # pixels, of the copy that is searched
_NARROWEST = 44  # pixels across a card in that copy
_MOST_EDGES = 500  # twenty cards, with their frames and pictures
_ENOUGH_FOR_PLANE = 4  # cards
_SMALLEST_FRAME = 4  # times smaller than its card
_MOST_FRAMES = 40  # that are followed up; it bounds the time spent on a busy cloth
_LEVEL = 0.006  # slope of a side, which is a third of a degree
_LEAST_SHOWN = 0.96  # of a card's area; the border along one side is the rest


class FoundCard(NamedTuple):
    crop: Frame
    centre: Point
    """In the photo."""
    place: str = ""
    """Such as "row 2, card 3", if there are several."""
    is_cut_off: bool = False
    """Whether more than its border runs out of the photo."""


def find_cards(photo: Frame) -> list[FoundCard]:
    """In rows, as one would read them. A cropped scan is one card."""
    height, width = photo.shape[:2]
    scale = min(1, _SEARCH_LENGTH / max(width, height))
    outlines = [(corners + 0.5) / scale - 0.5 for corners in card_outlines(scaled(photo, scale))]
    whole = geometry.rectangle((width, height))
    # The picture and the text panel of a scan may pass for two cards, but they are perfectly level.
    if len(outlines) <= 1 or (len(outlines) == 2 and all(_slant(card) < _LEVEL for card in outlines)):
        # A card on its own is large, and shows best in the smaller copy that `find_card` searches.
        lone = find_card(photo)
        if lone is None and len(outlines) == 1:
            lone = outlines[0]
        if is_scan(photo, lone):
            return [FoundCard(whole_scan(photo), _centre(whole))]
        if lone is not None and len(outlines) <= 1:
            outlines = [lone]
    return [
        FoundCard(
            straighten(photo, card),
            _centre(card),
            f"row {row}, card {column}" if len(outlines) > 1 else "",
            is_cut_off=geometry.share_inside(card, whole) < _LEAST_SHOWN,
        )
        for row, in_row in enumerate(_rows(outlines), 1)
        for column, card in enumerate(in_row, 1)
    ]


def the_one_card(picture: Frame) -> Frame:
    """The card in a taught picture, which is a scan or a photo of that card alone."""
    corners = find_card(picture)
    return picture if corners is None or is_scan(picture, corners) else straighten(picture, corners)


def card_outlines(picture: Frame) -> list[Corners]:
    """In no order. The picture should be about 1,200 pixels long."""
    finder = CardFinder(picture, _NARROWEST, _MOST_EDGES)
    tilt = Tilt(picture, finder.frames)
    cards = finder.cards(tilt.size_of)
    outlines = [card.corners for card in cards]
    if len(cards) < _ENOUGH_FOR_PLANE:
        return outlines
    size = float(np.median([card.size for card in cards]))
    clearest = sorted(finder.frames, key=lambda frame: (-round(frame[1], 1), -tilt.size_of(frame[0])))
    sized = [frame for frame, _ in clearest if 1 / _SMALLEST_FRAME < tilt.size_of(frame) / size < ROUGHLY_SAME_SIZE]
    return _at_one_size(picture, outlines, sized)


def _at_one_size(picture: Frame, outlines: list[Corners], frames: Sequence[Corners]) -> list[Corners]:
    """Mends the outlines of an odd size, and adds the cards that were missed, now that a card's size is known."""
    view = TopView(picture, outlines)
    cards = [card for card, is_regular in zip(outlines, view.is_regular, strict=True) if is_regular]
    odd = [card for card, is_regular in zip(outlines, view.is_regular, strict=True) if not is_regular]

    def is_free(corners: Corners) -> bool:
        return all(geometry.shared_area(corners, card) < TOUCHING * geometry.area(corners) for card in cards)

    if len(cards) < len(odd):
        return outlines
    left = list(filter(is_free, frames))[: 3 * _MOST_FRAMES]
    left = [frame for frame in left if is_printed(picture, frame)][:_MOST_FRAMES]
    places = filter(None, (view.card_around(frame, cards) for frame in left))
    for corners, _ in sorted(places, key=lambda place: -place[1]):
        if is_free(corners):
            cards.append(corners)
    return cards + list(filter(is_free, odd))


def _slant(corners: Corners) -> float:
    steps = np.abs(np.roll(corners, -1, axis=0) - corners)
    return float((steps.min(axis=1) / steps.max(axis=1)).mean())


def _centre(corners: Corners) -> Point:
    x, y = corners.mean(axis=0).tolist()
    return x, y


def _rows(outlines: list[Corners]) -> Iterator[list[Corners]]:
    left = sorted(outlines, key=lambda card: _centre(card)[1])
    while left:
        row = [card for card in left if _centre(card)[1] < left[0][:, 1].max()]
        left = left[len(row) :]
        yield sorted(row, key=_centre)
