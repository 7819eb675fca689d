"""The outlines of every bought card in a photo: a spread, one card on a table, or a scan."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from companion.frames import Frame
from companion.vision import geometry
from companion.vision.artwork.card_outlines import ROUGHLY_SAME_SIZE, TOUCHING, CardFinder
from companion.vision.artwork.cropping import find_card, is_crossed
from companion.vision.artwork.faint_edges import is_printed
from companion.vision.artwork.scans import is_scan
from companion.vision.artwork.top_view import Tilt, TopView
from companion.vision.geometry import Corners
from companion.vision.pictures import scaled

_SEARCH_LENGTH = 1200  # pixels, of the copy that is searched
_NARROWEST = 44  # pixels across a card in that copy
_MOST_EDGES = 500  # twenty cards, with their frames and pictures
_ENOUGH_FOR_PLANE = 4  # cards
_SMALLEST_FRAME = 4  # times smaller than its card
_MOST_FRAMES = 40  # that are followed up; it bounds the time spent on a busy cloth
_LEVEL = 0.006  # slope of a side, which is a third of a degree


class Spread(NamedTuple):
    cards: list[Corners]
    """In no order."""
    frames: list[Corners]
    """Every four-sided outline, the clearest first. Some are printed on a card, and some are cards in a sleeve."""
    is_scan: bool = False
    """Whether the whole picture is its one card."""


def find_spread(photo: Frame) -> Spread:
    height, width = photo.shape[:2]
    scale = min(1, _SEARCH_LENGTH / max(width, height))
    found = outlines_in(scaled(photo, scale))
    cards, frames = ([(corners + 0.5) / scale - 0.5 for corners in outlines] for outlines in found)
    cards = [card for card in cards if not is_crossed(photo, card)] if len(cards) < _ENOUGH_FOR_PLANE else cards
    # The picture and the text panel of a scan may pass for two cards, but they are perfectly level.
    if len(cards) <= 1 or (len(cards) == 2 and all(_slant(card) < _LEVEL for card in cards)):
        # A card on its own is large, and shows best in the smaller copy that `find_card` searches.
        lone = find_card(photo)
        if lone is None and len(cards) == 1:
            lone = cards[0]
        if is_scan(photo, lone):
            return Spread([geometry.rectangle((width, height))], frames, is_scan=True)
        if lone is not None and len(cards) <= 1:
            cards = [lone]
    return Spread(cards, frames)


def outlines_in(picture: Frame) -> tuple[list[Corners], list[Corners]]:
    """The cards and the frames, in a picture of up to about 1,200 pixels."""
    finder = CardFinder(picture, _NARROWEST, _MOST_EDGES)
    tilt = Tilt(picture, finder.frames)
    cards = finder.cards(tilt.size_of)
    outlines = [card.corners for card in cards]
    clearest = sorted(finder.frames, key=lambda frame: (-round(frame[1], 1), -tilt.size_of(frame[0])))
    frames = [frame for frame, _ in clearest]
    if len(cards) < _ENOUGH_FOR_PLANE:
        return outlines, frames
    size = float(np.median([card.size for card in cards]))
    sized = [frame for frame in frames if 1 / _SMALLEST_FRAME < tilt.size_of(frame) / size < ROUGHLY_SAME_SIZE]
    return _at_one_size(picture, outlines, sized), frames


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
