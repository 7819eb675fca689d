"""Compares a card in the frame with a taught face, pixel by pixel, and says why they differ where they do.

A difference is *cover* if it comes in over the card's edge, as a hand or another card does, or if it is glare. Any
other is *strange*: another picture in the same frame, or a die. Among those, other ink on the same ground is a
*misprint*: another name or number.
"""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from companion.vision.artwork.quads import Array, Corners, Size, cut_out, resized, sides
from companion.vision.artwork.taught import Artwork
from companion.vision.frames import Frame

_WIDTHS = (56, 72, 88, 104, 128)
_MARGIN = 0.035  # of the width: rounded corners, a sleeve's seam and a careless crop lie here
_SUM = np.ones((1, 3), np.float32)


@dataclass(frozen=True, eq=False)
class Comparison:
    corners: Corners
    agreed: float
    """The share of the face's detail that shows."""
    strange: float
    """The share of the card's area."""
    misprint: float
    """The largest one, as a share of the card's area."""
    same: Array
    """A mask of the detail that shows."""
    uncovered: Array
    """A mask."""
    error: Array
    """A map of the difference in detail and colour, from 0 for none to about 1."""


def compare(frame: Frame, artwork: Artwork, corners: Corners, width: int | None = None) -> Comparison | None:
    """None if hardly anything agrees. The corners must be exact."""
    width = width or next((each for each in _WIDTHS if each >= 0.92 * sides(corners)[0]), _WIDTHS[-1])
    size = (width, round(width * artwork.proportion))
    face, face_detail, inked = _prepared(artwork, size)
    seen = _smoothed(cut_out(frame, corners, size))
    seen_detail = _detail(seen)
    window = _odd(width / 11)
    both, own, other = (
        cv2.blur(_dot(a, b), (window, window))
        for a, b in ((face_detail, seen_detail), (face_detail, face_detail), (seen_detail, seen_detail))
    )
    same = inked & (both > 0.72 * np.sqrt(np.abs(own * other)) + 1)
    agreed = np.count_nonzero(same) / max(np.count_nonzero(inked), 1)
    if agreed < 0.12:
        return None

    trusted = np.flatnonzero(_shrunk(same, 3))
    if len(trusted) < 60:
        return None
    trusted = trusted[:: len(trusted) // 700 + 1]
    expected = _relit(face, seen, trusted)
    contrast = float(np.median(other.ravel()[trusted]))
    error, ink = _detail_error(_refocused(_detail(expected), seen_detail, trusted), seen_detail, contrast)
    tint, glare = _colour_error(expected, seen, trusted)

    usual = float(np.median(error.ravel()[trusted]))
    differs = error > min(0.5, 0.17 + 3 * usual)
    foreign = (tint > 1) & ~(same & (tint < 2))
    uncovered = _uncovered(differs, foreign, same)
    strange = (differs | foreign) & uncovered & ~glare
    near_foreign = _grown(_shrunk(foreign, _odd(width / 20)) | ~uncovered & _inside(size), _odd(width / 12))
    misprint = _largest(differs & ink & uncovered & ~glare & ~near_foreign)
    mixed = error + 0.3 * np.clip(tint - 0.5, 0, 2)
    return Comparison(corners, agreed, float(strange.mean()), misprint / same.size, same, uncovered, mixed)


@lru_cache(maxsize=48)
def _prepared(artwork: Artwork, size: Size) -> tuple[Array, Array, Array]:
    """The face, its detail, and a mask of where it has any."""
    face = _smoothed(cv2.GaussianBlur(resized(artwork.face(), size), (3, 3), 0.6))
    detail = _detail(face)
    window = _odd(size[0] / 11)
    energy = cv2.blur(_dot(detail, detail), (window, window))
    return face, detail, (energy > max(12.0, 0.04 * float(energy.mean()))) & _inside(size)


def _relit(face: Array, seen: Array, trusted: Array) -> Array:
    """The face in the frame's light: exposure and cast for each colour, a slope across the card, and saturation."""
    height, width = face.shape[:2]
    y, x = np.mgrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j].astype(np.float32)
    grey = cv2.cvtColor(face, cv2.COLOR_BGR2GRAY)
    channels = []
    for own, other in zip(cv2.split(face), cv2.split(seen), strict=True):
        terms = np.stack([own, np.full_like(own, 100), own * x, own * y, own - grey]).reshape(5, -1)
        factors = _least_squares(terms[:, trusted], other.ravel()[trusted], (1, 1, 60, 60, 30))
        channels.append((factors @ terms).reshape(height, width))
    return cv2.merge(channels)


def _refocused(detail: Array, seen: Array, trusted: Array) -> Array:
    """The expected detail, as blurred or as sharpened in each direction as the frame's."""
    blurs = [cv2.GaussianBlur(detail, kernel, 1.6) - detail for kernel in ((7, 1), (1, 7))]
    terms = np.stack([detail, *blurs]).reshape(3, -1, 3)
    factors = _least_squares(terms[:, trusted].reshape(3, -1), seen.reshape(-1, 3)[trusted].ravel(), (0.01,) * 3)
    refocused: Array = (factors @ terms.reshape(3, -1)).reshape(detail.shape)
    return refocused


def _least_squares(terms: Array, target: Array, restraint: tuple[float, ...]) -> Array:
    wide = terms.astype(np.float64)
    return np.linalg.solve(wide @ wide.T + len(target) * np.diag(restraint), wide @ target).astype(np.float32)


def _detail_error(expected: Array, seen: Array, contrast: float) -> tuple[Array, Array]:
    """A map from 0 for the same detail to 1 for unrelated detail, and a mask of where the frame has bold detail."""
    width = seen.shape[1]
    products = cv2.merge([_dot(expected, seen), _dot(expected, expected), _dot(seen, seen)])
    both, own, other = cv2.split(cv2.GaussianBlur(products, (0, 0), max(1.3, width / 70)))
    gain = np.clip(both / (own + 1e-3), 0.6, 1.5)  # sheen and shadow change contrast from place to place
    error = (other - 2 * gain * both + gain * gain * own) / (other + gain * gain * own + 0.25 * contrast + 20)
    return error, other > 0.3 * contrast


def _colour_error(expected: Array, seen: Array, trusted: Array) -> tuple[Array, Array]:
    """A map in which 1 is more than uneven light explains, and a mask of where white light was added."""
    window = _odd(seen.shape[1] / 28)
    change = cv2.blur(seen - expected, (window, window))
    distance = np.sqrt(_dot(change, change))
    values = seen.reshape(-1, 3)[trusted]
    tint = distance / (0.55 * float(np.linalg.norm(values.std(axis=0))) + 2 * np.median(distance.ravel()[trusted]) + 6)
    blue, green, red = cv2.split(change)
    least, most = np.minimum(np.minimum(blue, green), red), np.maximum(np.maximum(blue, green), red)
    bright = cv2.cvtColor(seen, cv2.COLOR_BGR2GRAY) > values.mean() + 0.5 * values.std()
    return tint, _grown(_shrunk((least > 3) & (most > 20) & bright, window + 2), window + 4)


def _uncovered(differs: Array, foreign: Array, same: Array) -> Array:
    height, width = same.shape
    inside = _inside((width, height))
    hull = np.zeros(same.shape, np.uint8)
    cv2.fillConvexPoly(hull, cv2.convexHull(cv2.findNonZero(_shrunk(same, 3).view(np.uint8))), (1,))
    shown = _grown(hull > 0, _odd(width / 16)) & inside
    count, patches = cv2.connectedComponents(
        (((differs | foreign) & shown) | (inside & ~shown & differs)).view(np.uint8)
    )
    rim = inside & ~_shrunk(shown, 3)
    areas, on_rim, foreign_rim = (np.bincount(patches[mask], minlength=count) for mask in (inside, rim, rim & foreign))
    cover = (foreign_rim > 0.06 * width) | ((on_rim > 0.25 * width) & (areas > 0.08 * same.size))
    cover[0] = False
    uncovered: Array = shown & ~cover[patches]
    return uncovered


def _largest(mask: Array) -> int:
    areas = cv2.connectedComponentsWithStats(mask.view(np.uint8))[2][1:, cv2.CC_STAT_AREA]
    return int(areas.max(initial=0))


def _inside(size: Size) -> Array:
    margin = round(_MARGIN * size[0])
    inside = np.zeros(size[::-1], bool)
    inside[margin:-margin, margin:-margin] = True
    return inside


def _smoothed(patch: Frame) -> Array:
    return cv2.GaussianBlur(patch.astype(np.float32), (5, 5), 0.7)


def _detail(picture: Array) -> Array:
    window = _odd(picture.shape[1] / 11)
    detail: Array = picture - cv2.blur(picture, (window, window))
    return detail


def _dot(one: Array, other: Array) -> Array:
    return cv2.transform(one * other, _SUM)


def _odd(length: float) -> int:
    return max(3, int(length) | 1)


def _grown(mask: Array, window: int) -> Array:
    return cv2.dilate(mask.view(np.uint8), np.ones((window, window), np.uint8)).view(bool)


def _shrunk(mask: Array, window: int) -> Array:
    return cv2.erode(mask.view(np.uint8), np.ones((window, window), np.uint8)).view(bool)
