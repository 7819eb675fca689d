"""Finds untaught cards, by telling a card's face from tiles, card backs, labels and patches of cloth."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from companion.frames import Frame
from companion.vision import geometry
from companion.vision.artwork.outlines import Outline
from companion.vision.geometry import Array, Corners
from companion.vision.masks import opened, quantile, share
from companion.vision.pictures import colour_steps, cut_out, resized

_CLEAR_SUPPORT, _CLEAR_SIDE, _CLEAR = 0.88, 0.7, 0.7  # an outline's least scores, when it is all the evidence
_SIZE_RANGE = (0.7, 1.35)  # of the known cards' widths; a tilted camera makes them differ by so much
_SAME_CARD = 0.6  # share of an outline that lies inside another
_ONE_OF_TWO = (0.34, 0.52)  # the share of a pair's outline that one card fills; a printed text box fills less
_PROPORTIONS = (1.2, 1.8)  # height to width; poker cards have 1.4 and tarot cards 1.7
_MOST_SKEW = 0.2  # cosine of a corner's true angle; our guess at the lens may be off by so much
_OUTLINE_CONFIDENCE = 0.65  # a coaster or a packet may pass all these tests, as it cannot share a taught layout
_HIDDEN = (0.1, 0.9)  # share of a tucked card that the one on it hides; with more, it may be that card's sleeve
_SAME_SIZE = 0.18  # share by which the sides of two cards that touch may seem to differ
_OWN_EDGE = 0.06  # card widths; an edge nearer to another card is its shadow or its sleeve
_TUCKED_CONFIDENCE = 0.55  # it may be a card that lies face down

_SIZE, _BORDER = (64, 88), 7  # pixels of a straightened card, in which the sizes below are given, and of its frame
_INK_STEP, _INK_STEP_SHARE = 8, 0.1  # a step bolder than grain: grey levels, and more by this share of the brightness
_LEAST_INK = 0.04  # share of the face with such steps; an ace has about that
_SURROUNDINGS = 1.5  # times an outline's size
_MOST_SHARED_COLOUR = 0.6  # share of the colour histogram that a card has in common with the table
_PATTERN_REACH, _PATTERN_LEAST = 14, 3  # pixels; a lattice repeats within the first, and any blur within the second
_PATTERN_CORRELATION = 0.6  # a repeat of a lattice seen through a webcam gives more
_BACK_CELLS = (12, 18)  # a back is compared with itself upside down this coarsely, so that a logo's letters are lost
_BACK_BLOCKS, _BACK_UNEVENNESS = (3, 4), 0.3  # blocks of a pattern differ by less than this share of its contrast
_BACK_SYMMETRY = 0.8  # correlation; a picture of something, or text, gives less
_BARE, _MOST_BARE_ON_BACK = 0.6, 0.05  # of the paper's brightness in every colour; and a back's share of such pixels
_BARE_WIDTH = 5  # pixels; a pattern's shapes are narrower
_PAPER = 0.9  # quantile of brightness that is taken for bare paper
_COLOURED, _MOST_COLOURED = 0.18, 0.05  # spread of the colours against the paper's, and a label's share of such pixels
_DARK = 0.75  # of the paper's brightness; a fine code is blurred to about this grey
_CODE_GAP, _CODE_THICKNESS, _CODE_WIDTH = 5, 7, 18  # pixels: the most between its modules, and its least sizes
_CODE_PROPORTION, _CODE_FILL = 1.5, 0.8  # a code is about square, and fills its bounds


class UnknownCard(NamedTuple):
    corners: Corners
    confidence: float
    """That it is the face of a card at all."""


def find_unknown_cards(frame: Frame, clear: Sequence[Outline], places: Sequence[Corners]) -> list[UnknownCard]:
    """The clear outlines with a face in them, apart from the other cards' places and of about their size."""
    unknown = []
    widths = [min(geometry.sides(corners)) for corners in places] or [0, np.inf]
    least, most = _SIZE_RANGE[0] * min(widths), _SIZE_RANGE[1] * max(widths)
    left = [outline.corners for outline in sorted(clear, key=lambda outline: -outline.prominence)]
    left = [corners for corners in left if least < min(geometry.sides(corners)) < most]
    for place in places:
        left = _apart_from(place, left)
    while left:
        corners = left.pop(0)
        if has_card_shape(frame, corners) and not _spans_two(corners, left) and stands_out(frame, corners):
            left = _apart_from(corners, left)  # for a card's back too, so that no part of it passes for a face
            if _looks_like_face(frame, corners):
                unknown.append(UnknownCard(corners, _OUTLINE_CONFIDENCE))
    return unknown


def find_tucked_cards(halves: Sequence[Corners], cards: Sequence[Corners]) -> list[UnknownCard]:
    """The half outlines that stick out from under a card of their own size."""
    tucked: list[Corners] = []
    for half in halves:
        covers = [(geometry.share_inside(half, card), card) for card in cards]
        hidden, top = max(covers, key=lambda cover: cover[0], default=(0, half))
        ratios = np.divide(sorted(geometry.sides(half)), sorted(geometry.sides(top)))
        if not _HIDDEN[0] < hidden < _HIDDEN[1] or np.abs(ratios - 1).max() > _SAME_SIZE:
            continue
        # Its two sides must be its own, and not those of the cards around it.
        middles = ((half[:2] + half[1:3]) / 2).tolist()
        gaps = [-cv2.pointPolygonTest(card, middle, True) for card in (*cards, *tucked) for middle in middles]
        if min(gaps) > _OWN_EDGE * min(geometry.sides(top)):
            tucked.append(half)
    return [UnknownCard(corners, _TUCKED_CONFIDENCE) for corners in tucked]


def is_clear(outline: Outline) -> bool:
    return outline.support > _CLEAR_SUPPORT and outline.weakest > _CLEAR_SIDE and outline.clarity > _CLEAR


def has_card_shape(frame: Frame, corners: Corners) -> bool:
    proportion = geometry.true_proportion(geometry.upright(corners), frame)
    return _PROPORTIONS[0] < proportion < _PROPORTIONS[1] and geometry.skew(corners, frame) < _MOST_SKEW


def has_picture(frame: Frame, corners: Corners) -> bool:
    """Whether anything bolder than grain or shading is printed inside the outline."""
    interior = _interior(frame, corners)
    return share(colour_steps(interior) > _INK_STEP + _INK_STEP_SHARE * interior.mean()) > _LEAST_INK


def stands_out(frame: Frame, corners: Corners) -> bool:
    """Whether the colours inside the outline differ from those around it, as those of a patch of cloth do not."""
    wide = cut_out(frame, geometry.enlarged(corners, _SURROUNDINGS), (48, 48))
    inside, around = np.zeros((48, 48), np.uint8), np.minimum(cv2.cvtColor(wide, cv2.COLOR_BGR2GRAY), 1)
    inside[9:-9, 9:-9], around[7:-7, 7:-7] = 1, 0  # the outline runs eight pixels from the edge
    own, other = (cv2.calcHist([wide], [0, 1, 2], mask, [8] * 3, [0, 256] * 3) for mask in (inside, around))
    return bool(np.minimum(own / own.sum(), other / max(other.sum(), 1)).sum() < _MOST_SHARED_COLOUR)


def _apart_from(place: Corners, outlines: list[Corners]) -> list[Corners]:
    size = geometry.area(place)
    return [
        corners
        for corners in outlines
        if geometry.shared_area(corners, place) < _SAME_CARD * min(size, geometry.area(corners))
    ]


def _spans_two(corners: Corners, others: list[Corners]) -> bool:
    """Whether the outline goes round two cards that lie side by side, which together have a card's shape too."""
    size = geometry.area(corners)
    halves = [
        other for other in others if _ONE_OF_TWO[0] < geometry.shared_area(other, corners) / size < _ONE_OF_TWO[1]
    ]
    return bool(halves and _apart_from(halves[0], halves))


def _looks_like_face(frame: Frame, corners: Corners) -> bool:
    interior = _interior(frame, corners)
    return has_picture(frame, corners) and not (_repeats(interior) or _is_back(interior) or _is_label(interior))


def _interior(frame: Frame, corners: Corners) -> Frame:
    return cut_out(frame, geometry.upright(corners), _SIZE)[_BORDER:-_BORDER, _BORDER:-_BORDER]


def _repeats(interior: Frame) -> bool:
    """Whether the middle comes again nearby in more than one direction, as in a lattice or stripes."""
    grey = cv2.cvtColor(interior, cv2.COLOR_BGR2GRAY).astype(np.float32)
    detail, reach = grey - cv2.blur(grey, (9, 9)), _PATTERN_REACH
    likeness = cv2.matchTemplate(detail, detail[reach:-reach, reach:-reach], cv2.TM_CCOEFF_NORMED)
    shifts: Array = np.argwhere(likeness > _PATTERN_CORRELATION) - reach
    far = shifts[np.abs(shifts).max(axis=1) > _PATTERN_LEAST]
    return len(far) > 2 and bool(np.linalg.eigvalsh(far.T @ far / len(far))[0] > _PATTERN_LEAST**2)


def _is_back(interior: Frame) -> bool:
    """Whether it is printed all over, and is either an even pattern or the same upside down, as backs are.

    So are the faces of playing cards, but those show much bare paper.
    """
    cells = resized(interior, _BACK_CELLS).astype(np.float32)
    cells -= cells.mean(axis=(0, 1))
    symmetric = float(np.vdot(cells, cells[::-1, ::-1])) > _BACK_SYMMETRY * float(np.vdot(cells, cells))
    blocks = resized(interior, _BACK_BLOCKS).reshape(-1, 3)
    unevenness = np.median(np.linalg.norm(blocks - np.median(blocks, axis=0), axis=1))
    even = bool(unevenness < _BACK_UNEVENNESS * np.linalg.norm(interior.std(axis=(0, 1))))
    return (symmetric or even) and share(_bare_paper(interior)) < _MOST_BARE_ON_BACK


def _bare_paper(interior: Frame) -> Array:
    """A mask that leaves out a pattern's small white shapes."""
    lightest = quantile(interior.max(axis=2), _PAPER)
    return opened(interior.min(axis=2) > _BARE * lightest, _BARE_WIDTH)


def _is_label(interior: Frame) -> bool:
    """Whether it is plain paper with a square of dense black ink, like a QR code."""
    relative = interior / np.maximum([quantile(colour, _PAPER) for colour in cv2.split(interior)], 1)
    if share(np.ptp(relative, axis=2) > _COLOURED) > _MOST_COLOURED:
        return False
    ink = (relative.mean(axis=2) < _DARK).astype(np.uint8)
    solid = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((_CODE_GAP, _CODE_GAP), np.uint8))
    solid = cv2.morphologyEx(solid, cv2.MORPH_OPEN, np.ones((_CODE_THICKNESS, _CODE_THICKNESS), np.uint8))
    return any(
        w > _CODE_WIDTH and max(w / h, h / w) < _CODE_PROPORTION and filled > _CODE_FILL * w * h
        for _, _, w, h, filled in cv2.connectedComponentsWithStats(solid)[2][1:]
    )
