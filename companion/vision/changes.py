"""A frame in miniature, and what has moved or changed in it, whatever the exposure is doing."""

from collections.abc import Iterable
from functools import cached_property

import cv2
import numpy as np

from companion.frames import Frame
from companion.sightings import Sighting
from companion.vision.geometry import Array
from companion.vision.pictures import binned

TONE_STEPS = 140
"""Steps of a tone picture for each factor of e in brightness."""
_TONES = np.round(TONE_STEPS * np.log1p(np.arange(256) / 50)).astype(np.uint8)
_WIDEST = 500
"""Pixels. A frame is halved until it is no wider, which leaves a card on a table 20 to 40 across."""
_CHANGE = round(0.09 * TONE_STEPS)
"""More than noise and mains flicker make, and less than a hand on a wooden table does."""
_SPECK = 6
"""Pixels of the miniature. Fewer than this have not changed."""
_LINE_DEPTH = 0.14 * TONE_STEPS
"""How much darker than both its sides a card's frame or print is in miniature. Wood grain is less."""
_TREMBLE = 0.5
"""Pixels of the miniature by which the camera may move without anything seeming to."""
_SLOW_LOOKS = 3
"""What changes too slowly to show from one frame to the next is sought at one look in so many."""
NEIGHBOURS = np.ones((3, 3), np.uint8)


def tones(picture: Frame) -> Frame:
    """The picture on a logarithmic scale, where a change of exposure is about one offset."""
    return cv2.LUT(picture, _TONES)


class Miniature:
    """A frame in grey, small enough to examine all over at every look. Masks of its size are 0 or 255."""

    def __init__(self, frame: Frame) -> None:
        self.scale = 1
        if max(frame.shape) > 3 * _WIDEST and min(frame.shape[:2]) > 3:
            # Every other row is enough of so large a frame, and saves half the time.
            grey, self.scale = binned(cv2.cvtColor(frame[::2], cv2.COLOR_BGR2GRAY), 2), 4
            columns = grey.shape[1] // 2
            grey = cv2.resize(grey[:, : 2 * columns], (columns, len(grey)), interpolation=cv2.INTER_LINEAR)
        else:
            grey = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)
        while max(grey.shape) > _WIDEST and min(grey.shape) > 1:
            grey, self.scale = binned(grey, 2), 2 * self.scale
        self._sharp = grey
        self.grey = cv2.GaussianBlur(grey, (3, 3), 0)
        self.tones = tones(self.grey)
        self._outlines: dict[object, Array] = {}

    @cached_property
    def tone_range(self) -> tuple[Array, Array]:
        """The darkest and the brightest tone within a pixel of each place."""
        return cv2.erode(self.tones, NEIGHBOURS), cv2.dilate(self.tones, NEIGHBOURS)

    def lines(self, card_width: float) -> Array:
        """Thin dark lines, which any card has and an arm has not, by a black-hat. `card_width` is in the frame."""
        breadth = 3 + 2 * int(card_width / self.scale / 40)
        depth = cv2.morphologyEx(tones(self._sharp), cv2.MORPH_BLACKHAT, np.ones((breadth, breadth), np.uint8))
        return cv2.threshold(depth, _LINE_DEPTH, 255, cv2.THRESH_BINARY)[1]

    def mask_of(self, sightings: Iterable[Sighting]) -> Array:
        """A mask of the parts of these cards that show."""
        mask = np.zeros(self.grey.shape, np.uint8)
        for sighting in sightings:
            cv2.fillConvexPoly(mask, self._outline_of(sighting), (255,))
        return mask

    def _outline_of(self, sighting: Sighting) -> Array:
        if (key := (sighting.corners, sighting.showing)) not in self._outlines:
            self._outlines[key] = (np.array(sighting.showing_outline()) // self.scale).astype(np.int32)
        return self._outlines[key]

    def fitted(self, mask: Array) -> Array:
        """A mask of another size over the same frame."""
        return cv2.resize(mask, self.grey.shape[::-1], interpolation=cv2.INTER_NEAREST)

    def differs_from(self, earlier: Array) -> Array:
        """Where this differs from earlier tones by more than a trembling camera would make it."""
        darkest, brightest = self.tone_range
        before = _shifted(earlier, self.exposure_since(earlier))
        lost = cv2.max(cv2.subtract(before, brightest), cv2.subtract(darkest, before))
        gained = cv2.max(
            cv2.subtract(self.tones, cv2.dilate(before, NEIGHBOURS)),
            cv2.subtract(cv2.erode(before, NEIGHBOURS), self.tones),
        )
        differs = cv2.threshold(cv2.max(lost, gained), _CHANGE, 255, cv2.THRESH_BINARY)[1]
        if cv2.countNonZero(differs) < _SPECK:
            return np.zeros_like(differs)
        return cv2.dilate(differs, NEIGHBOURS, iterations=2)

    def exposure_since(self, earlier: Array) -> int:
        differences = np.subtract(self.tones[::12, ::12], earlier[::12, ::12], dtype=np.int16).ravel()
        return int(np.partition(differences, len(differences) // 2)[len(differences) // 2])


class ChangeDetector:
    """Frame differencing: against the last frame, and now and then against how each place last came to look."""

    def __init__(self, first: Miniature) -> None:
        self._previous, self._reference = first.tones, first.tones.copy()
        self._looks = 0

    def update(self, now: Miniature, shake: complex) -> tuple[Array, Array]:
        """Returns what has moved since the last frame, and what has changed, however slowly."""
        moving = now.differs_from(self._previous)
        if abs(shake) > _TREMBLE * now.scale:
            # The cards may have been wrong about the camera, as when only a hand of them is in view.
            steadied = now.differs_from(_shaken(self._previous, shake / now.scale))
            if cv2.countNonZero(steadied) < cv2.countNonZero(moving):
                moving, self._reference = steadied, now.tones.copy()
        self._previous = now.tones
        self._looks += 1
        changed: Array = moving.copy() if self._looks % _SLOW_LOOKS else moving | now.differs_from(self._reference)
        # The reference keeps its own exposure unless the light is really new.
        exposure = now.exposure_since(self._reference)
        if abs(exposure) > _CHANGE:
            self._reference, changed = now.tones.copy(), np.full_like(changed, 255)
        else:
            cv2.copyTo(_shifted(now.tones, -exposure), changed, self._reference)
        return moving, changed


def _shifted(picture: Array, steps: int) -> Array:
    return np.asarray(cv2.add(picture, steps)) if steps else picture


def _shaken(picture: Array, shift: complex) -> Array:
    move = np.array([[1, 0, shift.real], [0, 1, shift.imag]])
    return cv2.warpAffine(picture, move, picture.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
