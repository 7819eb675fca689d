"""Finds the one card that is being taught, and cuts it out."""

import cv2
import numpy as np

from companion.frames import Frame
from companion.sightings import Quad
from companion.vision import geometry
from companion.vision.artwork.contours import closed_outlines
from companion.vision.artwork.outlines import Outline, find_outlines
from companion.vision.artwork.scans import bold_edges, is_scan
from companion.vision.artwork.table_colour import things_on_table
from companion.vision.artwork.unknown_cards import has_card_shape, has_picture, stands_out
from companion.vision.geometry import Corners
from companion.vision.pictures import cut_out, scaled

_SEARCH_LENGTH = 560  # pixels; a card that is being taught is large, so a small copy of the picture shows its outline
_CROP_LENGTH = 700  # pixels; enough to show the card on any screen
# In pixels of that copy, and as a share of its shorter side. Anything narrower is not the picture's subject.
_NARROWEST, _NARROWEST_SHARE = 24, 0.1
_LEAST_SUPPORT = 0.72  # share of the outline that has an edge; a thumb may hide the rest
_FAINT_INK, _BUSY_WINDOW = 20, 7  # grey levels of a step that counts as print, and pixels over which it is averaged
_NEARLY_AS_CLEAR = 0.7  # of a printed frame's clarity; the card's own edge around it is often fainter
_SUPPORT_WEIGHT = 0.3  # power; among borders the largest wins, unless its edge is much less complete
_ALONE = 1.03  # times a card's area: all that is not table, when nothing else lies there
_MOST_COVERED = 0.5  # of the picture; round more, the table cannot be told from the plain border of a scan
_SAME_OUTLINE = 0.9  # intersection over union; of two such, the one from edges is more exact than that from colour
_BORDER_WIDTHS, _BORDER_UNEVENNESS = (-0.015, 0.3), 0.025  # card widths from a printed frame to the card's edge

_FOCUS_WIDTH, _FOCUS_MARGIN = 200, 8  # pixels: a card seen from close by, and its edge, which is sharp in any crop
_GRAIN, _SOFTENING = 0.6, 2  # pixels of blur: for the sensor's noise, and for the copy that a crop is compared with
_SHARPEST, _LEAST_LOSS = 99, 1.5  # the percentile of slopes that is tested, and how many times softening must lower it


def find_card(frame: Frame) -> Quad | None:
    """The one prominent card, lying on a table or held up."""
    corners = _prominent(frame)
    return None if corners is None else geometry.as_quad(corners)


def straighten(frame: Frame, quad: Quad) -> Frame:
    """The card seen square on, in its true proportions and turned as little as can be."""
    corners = _least_turned(np.array(quad, np.float32))
    proportion = geometry.true_proportion(corners, frame)
    length = min(_CROP_LENGTH, max(geometry.sides(corners)))
    width = length / max(proportion, 1)
    return cut_out(frame, corners, (max(1, round(width)), max(1, round(width * proportion))))


def crop_card(photo: Frame) -> Frame | None:
    """The card in a photo; the whole of a scan that is already cropped; None if there is no card."""
    corners = _prominent(photo)
    if is_scan(photo, corners):
        return scaled(photo, min(1, _CROP_LENGTH / max(photo.shape[:2])))
    return None if corners is None else straighten(photo, geometry.as_quad(corners))


def is_blurred(crop: Frame) -> bool:
    """Whether even the crop's sharpest edges are soft, at the size at which cards are compared."""
    grey = cv2.cvtColor(scaled(crop, _FOCUS_WIDTH / min(crop.shape[:2])), cv2.COLOR_BGR2GRAY)
    grey = grey[_FOCUS_MARGIN:-_FOCUS_MARGIN, _FOCUS_MARGIN:-_FOCUS_MARGIN]
    sharp = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), _GRAIN)
    soft = cv2.GaussianBlur(sharp, (0, 0), _SOFTENING)
    # Blurring takes much from a sharp edge and little from a soft one. A shake blurs one direction only.
    for x, y in ((1, 0), (0, 1), (1, 1), (1, -1)):
        before, after = (
            np.percentile(np.abs(x * dx + y * dy), _SHARPEST) for dy, dx in map(np.gradient, (sharp, soft))
        )
        if before <= _LEAST_LOSS * after:
            return True
    return False


def _prominent(frame: Frame) -> Corners | None:
    scale = min(1, _SEARCH_LENGTH / max(frame.shape[:2]))
    small = scaled(frame, scale)
    narrowest = max(_NARROWEST, _NARROWEST_SHARE * min(small.shape[:2]))
    outlines = [each for each in find_outlines(small, narrowest) if each.support > _LEAST_SUPPORT]
    lone = _by_colour(small, narrowest)
    if lone is not None and all(geometry.overlap(lone, each.corners) < _SAME_OUTLINE for each in outlines):
        outlines.append(Outline(lone, 1, 1, 1))
    cards = [each for each in outlines if has_card_shape(small, each.corners)]
    busy = cv2.blur(bold_edges(small, _FAINT_INK), (_BUSY_WINDOW, _BUSY_WINDOW))

    def prominence(outline: Outline) -> float:
        detail = float(cut_out(busy, outline.corners, (16, 16)).mean())
        squareness = 1 - geometry.skew(outline.corners, small)
        return outline.prominence * detail * squareness**3

    cards.sort(key=prominence, reverse=True)
    best = next((each for each in cards if has_picture(small, each.corners) and stands_out(small, each.corners)), None)
    if best is None:
        return None
    # A printed frame is often clearer than the card's own edge around it.
    best = max(
        (
            each
            for each in cards
            if each.clarity > _NEARLY_AS_CLEAR * best.clarity and _borders(each.corners, best.corners)
        ),
        key=lambda each: geometry.area(each.corners) * each.support**_SUPPORT_WEIGHT,
    )
    return _least_turned((best.corners + 0.5) / scale - 0.5)


def _by_colour(picture: Frame, narrowest: float) -> Corners | None:
    """The outline of the only thing on a plain table, whose edge may be too faint to follow."""
    lone = [
        corners
        for mask in things_on_table(picture)
        for corners in closed_outlines(mask, narrowest)
        if np.count_nonzero(mask) / _ALONE < geometry.area(corners) < _MOST_COVERED * mask.size
    ]
    return next((each for each in reversed(lone) if geometry.overlap(each, lone[0]) > _SAME_OUTLINE), None)


def _borders(outer: Corners, inner: Corners) -> bool:
    """Whether each side of one outline lies on, or evenly just outside, a side of the other."""
    outer = np.roll(outer, -int(np.linalg.norm(outer - inner[0], axis=1).argmin()), axis=0)
    unit = geometry.rectangle((1, 1))
    across, down = geometry.sides(inner)
    gaps = (geometry.project(geometry.homography(inner, unit), outer) - unit) * np.sign(unit) * (across, down)
    gaps /= min(across, down)
    uneven = max(np.abs(gaps[[0, 1], 0] - gaps[[3, 2], 0]).max(), np.abs(gaps[[0, 3], 1] - gaps[[1, 2], 1]).max())
    return bool(_BORDER_WIDTHS[0] < gaps.min() and gaps.max() < _BORDER_WIDTHS[1] and uneven < _BORDER_UNEVENNESS)


def _least_turned(corners: Corners) -> Corners:
    tops = np.roll(corners, -1, axis=0) - corners
    return np.roll(corners, -int(np.argmax(tops[:, 0] / (np.linalg.norm(tops, axis=1) + 1e-6))), axis=0)
