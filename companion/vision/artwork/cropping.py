"""Finds the one card that is being taught, and cuts it out."""

import cv2
import numpy as np

from companion.frames import Frame
from companion.sightings import Quad
from companion.vision import geometry
from companion.vision.artwork.card_outlines import CardFinder
from companion.vision.artwork.scans import is_framed_scan, is_scan
from companion.vision.geometry import Corners
from companion.vision.pictures import Crop, cut_out, scaled

_SEARCH_WIDTH = 360  # pixels; a card that is being taught is large, so a small copy of the picture shows its outline
_CROP_LENGTH = 700  # pixels; enough to show the card on any screen
# In pixels of that copy, and as a share of its shorter side. Anything narrower is not the picture's subject.
_NARROWEST, _NARROWEST_SHARE = 24, 0.1
_MOST_EDGES = 300  # one card, among other things
_CROSSING, _CROSSING_NOISE = 0.6, 500  # a correlation of slopes along a side, and squared grey levels of mere grain

_FOCUS_WIDTH, _FOCUS_MARGIN = 200, 8  # pixels: a card seen from close by, and its edge, which is sharp in any crop
_GRAIN, _SOFTENING = 0.6, 2  # pixels of blur: for the sensor's noise, and for the copy that a crop is compared with
_SHARPEST, _LEAST_LOSS = 99, 1.5  # the percentile of slopes that is tested, and how many times softening must lower it


def find_card(frame: Frame) -> Corners | None:
    """The one prominent card, lying on a table or held up. In a scan it may be something that is printed there."""
    height, width = frame.shape[:2]
    small = Crop.scaled(frame, (0, 0, width, height), min(1, _SEARCH_WIDTH / min(width, height)))
    narrowest = max(_NARROWEST, _NARROWEST_SHARE * min(small.pixels.shape[:2]))
    cards = CardFinder(small.pixels, narrowest, _MOST_EDGES).cards()
    if not cards or is_crossed(small.pixels, cards[0].corners):
        return None
    return _least_turned(small.to_picture(cards[0].corners))


def is_crossed(picture: Frame, corners: Corners) -> bool:
    """Whether a pattern runs on across the outline, which is then a patch of cloth. A thumb crosses one side only."""
    view = cut_out(picture, geometry.enlarged(corners, 1.2), (72, 72))  # The outline runs six pixels from the edge.
    likenesses = []
    for turns in range(4):
        inside, outside = (np.gradient(np.rot90(view, turns)[row, 9:-9].mean(axis=1)) for row in (8, 3))
        likenesses.append(inside @ outside / (np.linalg.norm(inside) * np.linalg.norm(outside) + _CROSSING_NOISE))
    return bool(sorted(likenesses)[-2] > _CROSSING)


def straighten(frame: Frame, quad: Corners | Quad) -> Frame:
    """The card seen square on, in its true proportions and turned as little as can be."""
    corners = _least_turned(np.array(quad, np.float32))
    proportion = geometry.true_proportion(corners, frame)
    length = min(_CROP_LENGTH, max(geometry.sides(corners)))
    width = length / max(proportion, 1)
    return cut_out(frame, corners, (max(1, round(width)), max(1, round(width * proportion))))


def crop_card(photo: Frame) -> Frame | None:
    """The card in a photo; the whole of a scan that is already cropped; None if there is no card."""
    corners = None if is_framed_scan(photo) else find_card(photo)
    if is_scan(photo, corners):
        return whole_scan(photo)
    return None if corners is None else straighten(photo, corners)


def whole_scan(scan: Frame) -> Frame:
    return scaled(scan, min(1, _CROP_LENGTH / max(scan.shape[:2])))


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


def _least_turned(corners: Corners) -> Corners:
    tops = np.roll(corners, -1, axis=0) - corners
    return np.roll(corners, -int(np.argmax(tops[:, 0] / (np.linalg.norm(tops, axis=1) + 1e-6))), axis=0)
