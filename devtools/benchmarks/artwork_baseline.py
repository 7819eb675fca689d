"""The method of most open-source card scanners: find four-sided contours, and look up their perceptual hashes."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from companion.core.cards import Card
from companion.frames import Frame
from companion.sources.photos import load_photo
from companion.vision import geometry
from companion.vision.artwork.cropping import crop_card
from companion.vision.geometry import Array, Corners
from companion.vision.pictures import cut_out, resized

_MOST_DISTANCE = 64  # of 256 bits


class HashScanner:
    """It is taught the same crops as our reader, and also tries each card upside down and mirrored."""

    def __init__(self, cards: Sequence[Card]) -> None:
        self._names, hashes = [], []
        for card in cards:
            assert card.image
            photo = load_photo(card.image)
            crop = crop_card(photo)
            face = photo if crop is None else crop
            face = np.rot90(face) if face.shape[1] > face.shape[0] else face
            hashes += [_hash(turned) for turned in (face, face[::-1], face[:, ::-1], face[::-1, ::-1])]
            self._names += [card.name] * 4
        self._hashes = np.array(hashes)

    def read(self, frame: Frame) -> list[str]:
        matches = []
        for corners in _contours(frame):
            distances = (self._hashes != _hash(cut_out(frame, corners, (64, 88)))).sum(axis=1)
            if distances.min() <= _MOST_DISTANCE:
                matches.append((distances.min(), self._names[distances.argmin()], corners))
        kept: list[tuple[str, Corners]] = []
        for _, name, corners in sorted(matches, key=lambda match: match[0]):
            if all(geometry.overlap(corners, other) < 0.5 for _, other in kept):
                kept.append((name, corners))
        return [name for name, _ in kept]


def _hash(face: Frame) -> Array:
    grey = cv2.cvtColor(resized(np.ascontiguousarray(face), (64, 64)), cv2.COLOR_BGR2GRAY)
    low = cv2.dct(grey.astype(np.float32))[:16, :16].ravel()
    bits: Array = low > np.median(low)
    return bits


def _contours(frame: Frame) -> Iterator[Corners]:
    grey = cv2.GaussianBlur(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), (5, 5), 0)
    for mask in (
        cv2.threshold(grey, 0, 255, cv2.THRESH_OTSU)[1],
        cv2.adaptiveThreshold(grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 31, 7),
        cv2.dilate(cv2.Canny(grey, 40, 120), np.ones((2, 2), np.uint8)),
    ):
        for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            if len(contour) >= 4 and cv2.contourArea(hull := cv2.convexHull(contour)) > 2000:
                corners = cv2.approxPolyDP(hull, 0.04 * cv2.arcLength(hull, True), True)
                if len(corners) == 4:
                    yield geometry.upright(corners.reshape(4, 2).astype(np.float32))
