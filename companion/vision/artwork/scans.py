"""Tells a scan of a card, which must be kept whole, from a photo of a card on a table, which must be cropped."""

import cv2
import numpy as np

from companion.frames import Frame
from companion.vision import geometry
from companion.vision.artwork.edges import straight_edges
from companion.vision.artwork.unknown_cards import has_picture
from companion.vision.geometry import Corners
from companion.vision.masks import inset, share
from companion.vision.pictures import scaled

_CAMERA_PROPORTIONS, _ROUNDING = (1, 4 / 3, 3 / 2, 16 / 9), 0.006  # and how far whole pixels move them
_SMALLEST_PHOTO = 320  # pixels long; no camera takes less
_CARD_PROPORTIONS, _LONGEST = (1.2, 1.85), 2.1  # long side to short: usual cards, and any card
_SLANT, _SLANT_PIXELS = 0.04, 1.5  # of its length, and more: how far a side may slant that was printed square
_PRINTED_SLANT = 0.005  # the same in a picture that was never on paper; no hand lays a card so level
_LEAST_WIDTH, _LEAST_AREA = 50, 0.1  # pixels, and of the picture; nobody trims a photo and leaves the card smaller
_OFF_CENTRE = 0.04  # of the picture's size; a printed frame is in the middle to within this
_FRAME_SPAN = 0.55  # of the picture's width and height; a printed frame spans more
_ROOM_AROUND = 0.85  # the same; a larger outline leaves too little outside it to judge

_WIDTH = 240  # pixels of the copy in which ink and lines are sought
_BOLD_INK = 45  # grey levels of a step; wood grain and shadows have less
_CLEAR_OF_EDGE = 1.08  # times the outline's size, which leaves out the card's own edge and shadow
_BARE = 0.002  # share of bold steps in a picture of a bare table; a corner's digit is more
_PRINTED = 0.015  # the same in a quarter of a card that has print in it
_MARGIN = (0.02, 0.04)  # card widths from the edge: past a sliver of table, and short of any print
_EVEN = 25  # grey levels; the spread of a card's margin is less
_LINE_END, _LINE_SLANT, _LINE_REACH = 0.008, 0.025, 0.1  # of the picture: a frame's line ends, slants and lies within


def is_scan(photo: Frame, corners: Corners | None) -> bool:
    """Whether the picture is all card, so that the outline found in it, if any, is only something printed there.

    A picture in a card's proportions is a scan unless a table plainly surrounds the outline. One in a camera's
    proportions is a photo unless print plainly surrounds it.
    """
    height, width = photo.shape[:2]
    if max(width, height) > _LONGEST * min(width, height) or not has_picture(
        photo, geometry.rectangle((width, height))
    ):
        return False
    card_shaped = _has_card_proportions(photo)
    if corners is None:
        return card_shaped or _is_framed(photo) or (_has_margin(photo, None, quarters=3) and _has_even_margin(photo))
    across, down = geometry.sides(corners)
    spans = across / width, down / height
    if card_shaped and min(across, down) < _LEAST_WIDTH:
        return True
    if max(spans) < _ROOM_AROUND and share(np.logical_and(*_ink_outside(photo, corners))) < _BARE:
        return False
    slant = np.abs(np.roll(corners, -1, axis=0) - corners).min(axis=1).max()
    square_on = bool(slant < _SLANT_PIXELS + _SLANT * max(across, down))
    if card_shaped:
        return square_on or spans[0] * spans[1] < _LEAST_AREA or _is_printed_around(photo, corners)
    if slant < _PRINTED_SLANT * max(across, down) and _has_margin(photo, corners, quarters=1):
        return True
    centred = np.abs(corners.mean(axis=0) / (width, height) - 0.5).max() < _OFF_CENTRE
    return square_on and (bool(centred and min(spans) > _FRAME_SPAN) or _is_printed_around(photo, corners))


def is_framed_scan(photo: Frame) -> bool:
    """Whether it is plainly a scan, so that no outline need be sought in it."""
    return _has_card_proportions(photo) and _is_framed(photo)


def _has_card_proportions(photo: Frame) -> bool:
    """And not those of a camera's picture."""
    short, long = sorted(photo.shape[:2])
    usual = any(abs(long / short - camera) < _ROUNDING for camera in _CAMERA_PROPORTIONS)
    from_camera = usual and long >= _SMALLEST_PHOTO
    return not from_camera and _CARD_PROPORTIONS[0] < long / short < _CARD_PROPORTIONS[1]


def _bold_edges(picture: Frame) -> Frame:
    """255 where brightness changes boldly, and 0 elsewhere."""
    grey = cv2.GaussianBlur(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), (3, 3), 0)
    slopes = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return cv2.threshold(slopes, _BOLD_INK, 255, cv2.THRESH_BINARY)[1]


def _is_printed_around(photo: Frame, corners: Corners | None) -> bool:
    return _has_margin(photo, corners, quarters=3) or _is_framed(photo)


def _ink_outside(photo: Frame, corners: Corners | None) -> tuple[Frame, Frame]:
    """Masks over a small copy: of bold ink, and of what lies outside the outline."""
    scale = _WIDTH / min(photo.shape[:2])
    ink = _bold_edges(scaled(photo, scale)) > 0
    outside = np.ones(ink.shape, np.uint8)
    if corners is not None:
        cv2.fillConvexPoly(outside, (geometry.enlarged(corners, _CLEAR_OF_EDGE) * scale).astype(np.int32), (0,))
    return ink, outside.view(bool)


def _has_margin(photo: Frame, corners: Corners | None, quarters: int) -> bool:
    """Whether there is print in so many quarters that stops short of the picture's edge, unlike a cloth's."""
    ink, outside = _ink_outside(photo, corners)
    printed = sum(share(*quarter) > _PRINTED for quarter in zip(_quarters(ink), _quarters(outside), strict=True))
    margin = inset(ink, _MARGIN[0]) & ~inset(ink, _MARGIN[1])
    # A strip that runs between the lines of a checked cloth still has half of its ink.
    return printed >= quarters and share(ink, margin & outside) < share(ink & outside) / 4


def _has_even_margin(photo: Frame) -> bool:
    """Whether it has one colour all round. A check's soft edges do not count as ink, but its squares differ."""
    small = scaled(photo, _WIDTH / min(photo.shape[:2]))
    return bool(small[inset(small, _MARGIN[0]) & ~inset(small, _MARGIN[1])].std(axis=0).max() < _EVEN)


def _quarters(picture: Frame) -> list[Frame]:
    return [part for half in np.array_split(picture, 2) for part in np.array_split(half, 2, axis=1)]


def _is_framed(photo: Frame) -> bool:
    """Whether long lines run close beside three of the picture's edges."""
    small = scaled(photo, _WIDTH / min(photo.shape[:2]))
    edges = straight_edges(small, _WIDTH / 2) / small.shape[1::-1]
    edges = edges[(np.minimum(edges, 1 - edges) > _LINE_END).all(axis=(1, 2))]  # a cloth's lines run out of the picture
    beside = 0
    for axis in (0, 1):
        places = edges[np.abs(edges[:, 0, axis] - edges[:, 1, axis]) < _LINE_SLANT, :, axis].mean(axis=1)
        beside += int((places < _LINE_REACH).any()) + int((places > 1 - _LINE_REACH).any())
    return beside >= 3
