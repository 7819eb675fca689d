"""Where things are on a Bella Sara card, in millimetres, and how that lies over an outline in a picture."""

from dataclasses import dataclass

import cv2
import numpy as np

from companion.frames import Frame
from companion.vision import geometry
from companion.vision.geometry import Array, Corners
from companion.vision.masks import quantile
from companion.vision.pictures import cut_out, largest_channel, sample

Area = tuple[float, float, float, float]
"""Left, top, right, bottom."""

CARD: Area = (0, 0, 57, 88)
PICTURE: Area = (4.7, 4.7, 52.3, 70)
ACTIVATION_CODE: Area = (15, 79.8, 42, 84)
LAST_SYMBOL, PITCH = (50.9, 3.15), 3.12

_PER_MM = 4  # pixels, of the view in which the picture's frame is sought
_ASTRAY = 2.8  # millimetres by which a side of the frame may be off, from a rough outline or a card that was cut askew
_SHIFTS = np.linspace(-_ASTRAY, _ASTRAY, 33)
_STRETCHES = 18  # into which a side is averaged
_ACROSS_A_SIDE = -0.7, -0.25, 0.25, 1.5  # millimetres inwards: two places on the border, and two in the picture
_CLEAR_STEP = 4  # grey levels
_PICTURED = (8, 6, 49, 30), (8, 64, 49, 69)
_PLAIN = (8, 72, 49, 86), (0.5, 6, 4.5, 86), (52.5, 6, 56.5, 86)  # the panel for words, and the side borders
_BESIDE_NAME = (5, 71, 12, 75), (45, 71, 52, 75)  # plain too, but a thumb may be on one
_PLAINER = 1.4  # times by which the picture must differ more from the border's colour than those do
_WORDS = 10, 70, 47, 87
_STROKE, _LEAST_WORDS = 8, 0.025  # grey levels of a letter, and their share of the panel; a check on a cloth has none


def corners_of(area: Area) -> Corners:
    left, top, right, bottom = area
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], np.float32)


@dataclass(frozen=True)
class Pose:
    """One way in which a card may lie in a picture."""

    frame: Frame
    to_frame: Array
    """A homography from millimetres."""
    stretch: float = 1
    """How many times taller for its width the card would be than it should."""
    sides: tuple[bool, ...] = ()
    """Whether the left, top, right and bottom of the card's picture show where they should."""
    has_panel: bool = False
    """Whether there are words below the picture, on ground that is as plain as the border beside it."""

    @classmethod
    def of(cls, frame: Frame, outline: Corners, area: Area) -> "Pose":
        """If the outline is that area of a card. Its corners begin at the top left."""
        stretch = geometry.true_proportion(outline, frame) / _proportion(corners_of(area))
        return cls(frame, geometry.homography(corners_of(area), outline), stretch)

    def corners(self, area: Area = CARD) -> Corners:
        return geometry.project(self.to_frame, corners_of(area))

    def view(self, area: Area, per_mm: float) -> Frame:
        left, top, right, bottom = area
        return cut_out(self.frame, self.corners(area), (round((right - left) * per_mm), round((bottom - top) * per_mm)))

    def fitted(self) -> "Pose":
        """Moved onto the picture's frame, which is printed with the symbols and so places them better than the edge."""
        unlike = _unlike_border(self.view(CARD, _PER_MM))
        left, top, right, bottom = PICTURE
        level, upright = (unlike.T, left, right), (unlike, top, bottom)
        found = _side(*upright, left, 1), _side(*level, top, 1), _side(*upright, right, -1), _side(*level, bottom, -1)
        lines = np.array([line or (-1, 0, expected) for line, expected in zip(found, PICTURE, strict=True)])
        lines[1::2] = lines[1::2][:, (1, 0, 2)]
        meetings = np.cross(lines, np.roll(lines, -1, axis=0))
        seen = meetings[:, :2] / meetings[:, 2:]
        to_frame = self.to_frame @ geometry.homography(corners_of(PICTURE), seen)
        stretch = self.stretch * _proportion(seen) / _proportion(corners_of(PICTURE))
        return Pose(self.frame, to_frame, stretch, tuple(map(bool, found)), _has_panel(unlike))

    def upside_down(self) -> "Pose":
        """With its picture in the same place, where that alone cannot tell which way is up."""
        turned = geometry.homography(corners_of(PICTURE), np.roll(self.corners(PICTURE), 2, axis=0))
        return Pose(self.frame, turned, self.stretch)

    @property
    def shown(self) -> int:
        """How much of the layout shows, up to 6: each side counts once, and the panel twice."""
        return sum(self.sides) + 2 * self.has_panel


def _proportion(corners: Corners) -> float:
    across, down = geometry.sides(corners)
    return down / across


def _pixels(start: float, end: float) -> slice:
    return slice(round(start * _PER_MM), round(end * _PER_MM))


def _unlike_border(card: Frame) -> Array:
    """How far each pixel is from the usual colour round the picture."""
    is_border = np.ones(card.shape[:2], bool)
    is_border[_pixels(PICTURE[1], PICTURE[3]), _pixels(PICTURE[0], PICTURE[2])] = is_border[_pixels(75, 88)] = False
    return largest_channel(np.abs(card - np.median(card[::3, ::3][is_border[::3, ::3]], axis=0).astype(np.float32)))


def _has_panel(unlike: Array) -> bool:
    def part(area: Area) -> Array:
        return unlike[_pixels(*area[1::2]), _pixels(*area[::2])]

    strokes = cv2.morphologyEx(part(_WORDS), cv2.MORPH_TOPHAT, np.ones((5, 5), np.uint8)) > _STROKE
    pictured, plain, beside = ([quantile(part(area)) for area in areas] for areas in (_PICTURED, _PLAIN, _BESIDE_NAME))
    return bool(strokes.mean() > _LEAST_WORDS and min(pictured) > _PLAINER * (max(*plain, min(beside)) + 1))


def _side(unlike: Array, start: float, end: float, expected: float, inwards: int) -> tuple[float, ...] | None:
    """The line (a, b, c), with ax + by + c = 0, that runs down between border and picture near the expected place.

    It has the greatest step along most of its length, which leaves out ornaments and what the picture shows.
    """
    band = np.ascontiguousarray(unlike[_pixels(start + 1, end - 1)])
    band = cv2.resize(band, (band.shape[1], _STRETCHES), interpolation=cv2.INTER_AREA)
    along = (np.arange(_STRETCHES) + 0.5) / _STRETCHES - 0.5
    shifts, slants = (axis.reshape(-1, 1) for axis in np.meshgrid(_SHIFTS, _SHIFTS[1::3]))
    x = expected + shifts + slants * along
    y = np.broadcast_to(np.arange(_STRETCHES), x.shape)
    border, edge, picture, deeper = (sample(band, (x + inwards * mm) * _PER_MM - 0.5, y) for mm in _ACROSS_A_SIDE)
    steps = np.sort(np.minimum(picture, deeper) - np.maximum(border, edge), axis=1)
    merits = steps[:, _STRETCHES // 6 : -_STRETCHES // 4].mean(axis=1)
    best = (merits * (1 - (shifts[:, 0] / (1.5 * _ASTRAY)) ** 2)).argmax()
    slope = float(slants[best, 0]) / (end - start - 2)
    line = -1, slope, expected + float(shifts[best, 0]) - slope * (start + end) / 2
    return line if merits[best] > _CLEAR_STEP else None
