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

_FOCUS_WIDTH, _FOCUS_MARGIN = 200, 8  # pixels: a card seen from close by, and its edge, which is sharp in any crop
_GRAIN, _SOFTENING = 0.6, 2  # pixels of blur: for the sensor's noise, and for the copy that a crop is compared with
_SHARPEST, _LEAST_LOSS = 99, 1.5  # the percentile of slopes that is tested, and how many times softening must lower it


def find_card(frame: Frame) -> Corners | None:
    """The one prominent card, lying on a table or held up. In a scan it may be something that is printed there."""
    height, width = frame.shape[:2]
    small = Crop.scaled(frame, (0, 0, width, height), min(1, _SEARCH_WIDTH / min(width, height)))
    narrowest = max(_NARROWEST, _NARROWEST_SHARE * min(small.pixels.shape[:2]))
    cards = CardFinder(small.pixels, narrowest, _MOST_EDGES).cards()
    return _least_turned(small.to_picture(cards[0].corners)) if cards else None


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
