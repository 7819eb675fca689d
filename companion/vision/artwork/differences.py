"""Maps of where a card's fine detail differs from a taught face's, allowing for light, focus and a slight bend.

Fine detail is compared in brightness only, since cameras and JPEG keep colour at half the resolution. A face's
"contrast" is the mean square of its detail, in grey levels squared.
"""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from companion.frames import Frame
from companion.vision.artwork.taught import Artwork
from companion.vision.geometry import Array
from companion.vision.masks import averaged, eroded, inset, odd, quantile, sampled, share
from companion.vision.pictures import as_filmed, resized, sample

MARGIN = 0.035  # card widths; rounded corners, a sleeve's seam and a careless crop lie here, so it is not compared
DETAIL_SIZE = 1 / 11  # card widths; about one letter of a title. Anything broader may be light and shade
FACES_KEPT = 128  # with their layers ready, at about 120 kB each; a boxed game has fewer cards
_GRAIN = 0.7  # pixels of blur, which remove the sensor's noise
_DEFOCUS = 1.6  # pixels; a blend with a copy so blurred imitates poor focus, shake or sharpening
_LEAST_INK = 4  # grey levels squared; below this, detail is paper grain
_LEAST_INK_SHARE = 0.03  # of the face's contrast; fainter detail is lost beside the bold
_LEAST_CORRELATION = 0.72  # unrelated detail seldom reaches this within one window
_LEAST_COVARIANCE = 0.3  # grey levels squared; two blank places do not count as agreeing
_LEAST_AGREED = 0.12  # of the face's detail; so much agrees by chance
_LEAST_TRUSTED = 60  # pixels; fewer cannot bear the fits of light and focus
_GAIN_RANGE = (0.55, 1.5)  # factors by which sheen and shadow change contrast from place to place
_NOISE, _NOISE_SHARE = 8, 0.25  # grey levels squared, and of the contrast: differences that mean nothing
_BEND_CELL = 8  # pixels; a bend is smooth, so it is measured once in each such square
_MOST_BEND = 2  # pixels; more would let one digit be bent into another
_STIFFNESS = 0.05  # of the mean squared slope; it keeps blank places from bending
_WINDOW, _LEAST_WINDOW = 1 / 75, 1.3  # the error's blur in card widths, about a stroke; and at least so many pixels
_RELUCTANCE = 0.01  # grey levels squared; it keeps the fit of focus steady on a face with lines one way only


@dataclass(frozen=True, eq=False)
class Layers:
    """A straightened card, taken apart for comparing."""

    grey: Array
    detail: Array
    energy: Array
    """The detail's mean square nearby."""
    colour: Array
    """At half the size."""

    @classmethod
    def of(cls, patch: Frame) -> "Layers":
        grey = cv2.GaussianBlur(cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY).astype(np.float32), (5, 5), _GRAIN)
        window = DETAIL_SIZE * patch.shape[1]
        detail = grey - averaged(grey, window)
        return cls(grey, detail, averaged(detail * detail, window), cv2.pyrDown(patch).astype(np.float32))


@dataclass(frozen=True, eq=False)
class Differences:
    """Maps and masks over a straightened card."""

    same: Array
    """A mask of where the face's detail shows."""
    error: Array
    """From 0 for the same detail to 1 for unrelated detail."""
    noise: float
    """The error where the two agree, which tells how good the picture is."""


@lru_cache(maxsize=FACES_KEPT)
def face_layers(artwork: Artwork, width: int) -> tuple[Layers, Array]:
    """The taught face's layers, and a mask of where it has detail."""
    size = (width, _BEND_CELL * round(width * artwork.proportion / _BEND_CELL))
    face = Layers.of(as_filmed(artwork.face(), size))
    least = max(_LEAST_INK, _LEAST_INK_SHARE * cv2.mean(face.energy)[0])
    return face, (face.energy > least) & inset(face.grey, MARGIN)


def find_differences(face: Layers, inked: Array, seen: Layers) -> Differences | None:
    """None if hardly anything agrees."""
    width = face.grey.shape[1]
    same = inked & _correlates(face, seen.detail, seen.energy)
    if share(same, inked) < _LEAST_AGREED:
        return None
    detail = unbent(seen.detail, face.detail, seen.detail, same)
    same = inked & _correlates(face, detail, averaged(detail * detail, DETAIL_SIZE * width))
    trusted = sampled(eroded(same, 3))
    if len(trusted) < _LEAST_TRUSTED:
        return None
    contrast = quantile(seen.energy.ravel()[trusted])
    floor = _NOISE_SHARE * contrast + _NOISE
    expected, _ = refocused(face.detail, detail, trusted)
    window = max(_LEAST_WINDOW, _WINDOW * width)
    both, own, other = (
        cv2.GaussianBlur(product, (odd(4 * window),) * 2, window)
        for product in (expected * detail, expected * expected, detail * detail)
    )
    local_gain = (both / (own + 1e-3)).clip(*_GAIN_RANGE)
    own *= local_gain * local_gain
    mismatch = other - 2 * local_gain * both + own
    error = mismatch / (other + own + floor)
    return Differences(same, error, quantile(error.ravel()[trusted]))


def _correlates(face: Layers, detail: Array, energy: Array) -> Array:
    both = averaged(face.detail * detail, DETAIL_SIZE * detail.shape[1])
    correlates: Array = (both > _LEAST_COVARIANCE) & (both * both > _LEAST_CORRELATION**2 * face.energy * energy)
    return correlates


def unbent(picture: Array, face: Array, seen: Array, same: Array) -> Array:
    """The picture, moved by the flow that lays the seen detail on the face's. Cards curl, and lenses distort."""
    height, width = face.shape
    weight = same.astype(np.float32)
    dx, dy = (cv2.Sobel(face, cv2.CV_32F, x, 1 - x, scale=1 / 8) * weight for x in (1, 0))
    shown = face * weight
    change = face - float(np.vdot(shown, face)) / max(float(np.vdot(shown, seen)), 1) * seen
    cells = (width // _BEND_CELL, height // _BEND_CELL)
    xx, xy, yy, xt, yt = (
        cv2.GaussianBlur(resized(product, cells), (0, 0), cells[0] / 10)
        for product in (dx * dx, dx * dy, dy * dy, dx * change, dy * change)
    )
    stiffness = _STIFFNESS * cv2.mean(xx + yy)[0] + 1e-3
    xx, yy = xx + stiffness, yy + stiffness
    across, down = (
        cv2.resize((flow / (xx * yy - xy * xy)).clip(-_MOST_BEND, _MOST_BEND), (width, height))
        for flow in (yy * xt - xy * yt, xx * yt - xy * xt)
    )
    across += np.arange(width, dtype=np.float32)
    down += np.arange(height, dtype=np.float32)[:, None]
    return sample(picture, across, down)


def refocused(detail: Array, seen: Array, trusted: Array) -> tuple[Array, float]:
    """The face's detail, as strong and as blurred or sharpened in each direction as the frame's; and its gain."""
    blurs = (cv2.GaussianBlur(detail, kernel, _DEFOCUS).reshape(detail.shape) for kernel in ((7, 1), (1, 7), (7, 7)))
    terms = np.array([detail, *(blur - detail for blur in blurs)])
    known = (
        terms.reshape(len(terms), len(detail) * detail.shape[1], -1)[:, trusted]
        .reshape(len(terms), -1)
        .astype(np.float64)
    )
    wanted = seen.reshape(len(seen) * seen.shape[1], -1)[trusted].ravel()
    factors = np.linalg.solve(known @ known.T + _RELUCTANCE * len(trusted) * np.eye(len(terms)), known @ wanted)
    return np.tensordot(factors.astype(np.float32), terms, 1), float(factors[0])
