"""Finds and straightens every card in a photo: a spread, one card on a table, or a scan."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from companion.frames import Frame
from companion.sightings import Point
from companion.teaching.card_outlines import card_outlines
from companion.teaching.faint_edges import is_printed
from companion.vision import geometry
from companion.vision.artwork.cropping import crop_card, find_card, straighten
from companion.vision.geometry import Corners
from companion.vision.pictures import cut_out, resized, scaled

_SEARCH_LENGTH = 1200  # pixels, of the copy that is searched
_LEAST_GROWTH = 1.27  # factor on the area from a picture to its card; less is only a border
_LEVEL = 0.006  # slope of a side, which is a third of a degree
_SQUARE_INSIDE = 0.04  # the same, for a frame against its card
_PAPER_SHADES, _LEAST_PAPER = 35, 0.5  # grey levels that shading makes, and a card's share of paper outside its picture
_LEAST_SHOWN = 0.96  # of a card's area; the border along one side is the rest
_RESIZING_ERROR = 3  # grey levels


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
    scale = min(1, _SEARCH_LENGTH / max(photo.shape[:2]))
    outlines = [(corners + 0.5) / scale - 0.5 for corners in card_outlines(scaled(photo, scale))]
    # The picture and the text panel of a scan may pass for two cards, but they are perfectly level.
    may_be_one = len(outlines) <= 1 or (len(outlines) == 2 and all(_slant(each) < _LEVEL for each in outlines))
    whole = geometry.rectangle((photo.shape[1], photo.shape[0]))
    if may_be_one and (crop := crop_card(photo)) is not None:
        lone = whole if _is_whole(crop, photo) else np.array(find_card(photo) or whole)
        is_part = len(outlines) == 1 and _is_printed_on(lone, outlines[0], photo)
        if not is_part and is_printed(photo, lone) and (len(outlines) < 2 or lone is whole):
            return [FoundCard(crop, _centre(lone))]
    return [
        FoundCard(
            straighten(photo, geometry.as_quad(each)),
            _centre(each),
            f"row {row}, card {at}" * (len(outlines) > 1),
            is_cut_off=geometry.share_inside(each, whole) < _LEAST_SHOWN,
        )
        for row, in_row in enumerate(_rows(outlines), 1)
        for at, each in enumerate(in_row, 1)
    ]


def the_one_card(picture: Frame) -> Frame:
    """The card in a taught picture, which is a scan or a photo of that card alone."""
    crop = crop_card(picture)
    if crop is None or _is_whole(crop, picture):
        return picture
    return max((each.crop for each in find_cards(picture)), key=lambda each: each.size, default=crop)


def _is_printed_on(frame: Corners, card: Corners, photo: Frame) -> bool:
    """Whether a frame stands square inside a larger outline, with mostly plain paper between them."""
    size = (64, 64)
    inside = geometry.project(geometry.homography(card, geometry.rectangle(size)), frame)
    if _LEAST_GROWTH * geometry.area(frame) > geometry.area(card) or _slant(inside) > _SQUARE_INSIDE:
        return False
    between = cv2.fillConvexPoly(np.ones(size, np.uint8), inside.round().astype(np.int32), 0).astype(bool)
    paper = cut_out(photo, card, size)[between]
    return bool((np.abs(paper - np.median(paper, axis=0)).max(axis=1) < _PAPER_SHADES).mean() > _LEAST_PAPER)


def _is_whole(crop: Frame, photo: Frame) -> bool:
    """Whether a crop is just a smaller copy of the photo, as that of a scan is."""
    small, same = (resized(each, (8, 8)) for each in (crop, photo))
    return bool(cv2.absdiff(small, same).mean() < _RESIZING_ERROR)


def _slant(corners: Corners) -> float:
    steps = np.abs(np.roll(corners, -1, axis=0) - corners)
    return float((steps.min(axis=1) / steps.max(axis=1)).mean())


def _centre(corners: Corners) -> Point:
    x, y = corners.mean(axis=0).tolist()
    return x, y


def _rows(outlines: list[Corners]) -> Iterator[list[Corners]]:
    left = sorted(outlines, key=lambda each: _centre(each)[1])
    while left:
        row = [each for each in left if _centre(each)[1] < left[0][:, 1].max()]
        left = left[len(row) :]
        yield sorted(row, key=_centre)
