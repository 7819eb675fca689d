"""Redraws a taught face as this camera, in this light, would show it, and measures what is left over of the card.

Brightness and colour are each measured against their own noise in this very picture, since a camera keeps the two
differently. "Contrast" and "mismatch" are mean squares, in grey levels squared.
"""

from typing import NamedTuple

import cv2
import numpy as np

from companion.frames import Frame
from companion.vision.artwork.differences import refocused
from companion.vision.geometry import Array
from companion.vision.masks import averaged, odd, quantile, sampled
from companion.vision.pictures import colour_steps


class _Standard(NamedTuple):
    grain: float
    """Pixels of blur."""
    shading: float
    """Card widths. Anything broader may be light and shade."""
    most_noise: tuple[float, float]
    """As shares of the contrast, on blank ground and on print. A card that differs all over must not pass for noise."""
    leeway: float
    """A factor on the noise in brightness."""
    gains: tuple[float, float]
    """The least and the most by which haze or a camera may multiply the contrast. Beyond them, the ink is another."""


# A plain card's marks are broad, and its fine hatching or barcode comes out differently in every picture.
_PICTURE = _Standard(0.8, 0.25, (0.03, 0.05), 1, (0.15, 5))
_PLAIN = _Standard(1.2, 0.6, (0.005, 0.02), 2, (0.45, 2.2))
_COLOUR_GRAIN = 1  # pixels of further blur
_STROKE, _LEAST_STROKE = 1 / 64, 1.3  # the blur that gathers a mismatch, in card widths and in pixels
_PAPER = 0.75  # the quantile of each colour by which the lamp is judged
_MIXING = 0.4  # of the way to the mix of colours that fits best
_SATURATION = 0.3, 2.5  # factors by which a camera may change all colours; it changes no hue
_CELL, _NEARBY = 8, 0.15  # pixels between the local fits, and the card widths over which each is made
_SLOPES = (2, 0, 0.5), (0, 2, 0.5), (1, 0, 0.2), (0, 1, 0.2)  # Sobel's orders and scale: two blurs, and two shifts
_STEADINESS, _MOST_FACTOR = 0.1, 0.6  # how far a local fit holds back, as a share of the contrast; and its bound
_GROUND_NOISE, _LEAST_NOISE = 6, 4  # times the usual mismatch on blank ground, and the least that is allowed
_PRINT_NOISE, _LEAST_PRINT_NOISE = 3, (0.01, 0.06)  # the same on print, as shares of its brightness and its colour
_CROSSTALK = 0.2  # of the contrast in brightness shows in colour, and the other way round
_BUSY, _ROOM = 0.3, 0.2  # symbols stand on plain ground, so more is allowed with none within so many card widths


class Leftover(NamedTuple):
    """Maps over a straightened card."""

    strength: Array
    """How far it differs from the face, where 1 is about the most that noise gives."""
    change: Array
    """Its detail less the face's, as brightness and two colour differences."""
    face: Array
    """The face in the same light."""


def find_leftover(face: Frame, seen: Frame, view: Array, *, plain: bool) -> Leftover:
    """Only the pixels of the mask `view` count."""
    standard, width, pixels = _PLAIN if plain else _PICTURE, view.shape[1], sampled(view)
    weight = cv2.merge([view.astype(np.float32)] * 3)
    seen_paper, paper = (
        np.sort(picture.reshape(-1, 3)[pixels], axis=0)[int(_PAPER * len(pixels))] for picture in (seen, face)
    )
    lamp = (seen_paper / (paper + 1.0)).astype(np.float32)
    lit = face * lamp
    if not plain:  # Each camera mixes the colours in its own way. Going only part of the way leaves another ink plain.
        known = np.column_stack([lit.reshape(-1, 3)[pixels], np.ones(len(pixels))])
        mix = np.linalg.lstsq(known, seen.reshape(-1, 3)[pixels], rcond=None)[0].T
        lit += _MIXING * (cv2.transform(lit, mix) - lit)
    taught, detail = (_detail(picture, weight, standard) for picture in (lit, seen.astype(np.float32)))
    expected = _as_seen(taught, detail, pixels, standard)
    change = (detail - expected) * weight

    def gathered(values: Array) -> Array:
        squares = cv2.transform(values * values, np.array([[1, 0, 0], [0, 1, 1]], np.float32))
        return cv2.GaussianBlur(squares, (0, 0), max(_LEAST_STROKE, _STROKE * width))

    shared = np.minimum(gathered(expected), gathered(detail))
    contrasts = cv2.split(cv2.GaussianBlur(shared + _CROSSTALK * shared[..., ::-1], (0, 0), 1))
    steps = cv2.erode(averaged(colour_steps(face), 3), np.ones((odd(_ROOM * width),) * 2, np.uint8)) * lamp.mean()
    brightness, colour = (
        mismatch / (_noise(mismatch, contrast, pixels, standard) + least * contrast + _BUSY * steps * steps)
        for mismatch, contrast, least in zip(cv2.split(gathered(change)), contrasts, _LEAST_PRINT_NOISE, strict=True)
    )
    fade = cv2.GaussianBlur(weight[..., 0], (0, 0), _LEAST_STROKE) * view  # The table's colour bleeds over the edge.
    return Leftover(np.maximum(brightness / standard.leeway, colour) * fade, change, lit)


def _detail(picture: Array, weight: Array, standard: _Standard) -> Array:
    """Without the grain, and without light and shade."""
    layers = cv2.GaussianBlur(cv2.cvtColor(picture, cv2.COLOR_BGR2YCrCb), (0, 0), standard.grain)
    layers[..., 1:] = cv2.GaussianBlur(layers[..., 1:], (0, 0), _COLOUR_GRAIN)
    window = standard.shading * weight.shape[1]
    detail: Array = (layers - averaged(layers * weight, window) / (averaged(weight, window) + 1e-4)) * weight
    return detail


def _as_seen(taught: Array, seen: Array, pixels: Array, standard: _Standard) -> Array:
    brightness, gain = refocused(taught[..., :1], seen[..., :1], pixels)
    if not standard.gains[0] < gain < standard.gains[1]:
        return taught
    colour, saturation = refocused(taught[..., 1:], seen[..., 1:], pixels)
    is_same_ink = gain * _SATURATION[0] < saturation < gain * _SATURATION[1]
    colour = _fitted_locally(colour, seen[..., 1:]) if is_same_ink else gain * taught[..., 1:]
    return np.dstack([_fitted_locally(brightness, seen[..., :1]), colour])


def _fitted_locally(expected: Array, seen: Array) -> Array:
    """With the contrast, the focus and the shift that suit each part of the card, by ridge regression."""
    height, width = seen.shape[:2]
    soft, rows, columns = cv2.GaussianBlur(expected, (0, 0), 1), height // _CELL, width // _CELL
    slopes = (cv2.Sobel(soft, -1, x, y, scale=scale).reshape(seen.shape) for x, y, scale in _SLOPES)
    terms = np.array([expected, *slopes, seen - expected])
    cells = terms.reshape(len(terms), rows, _CELL, columns, -1).transpose(1, 3, 0, 2, 4)
    cells = cells.reshape(rows, columns, len(terms), -1)
    products = cells @ cells.swapaxes(2, 3) / _CELL**2
    nearby = cv2.GaussianBlur(products.reshape(rows, columns, -1), (0, 0), _NEARBY * columns).reshape(products.shape)
    ridge = (_STEADINESS * nearby[..., 0, 0].mean() + 1) * np.eye(len(terms) - 1, dtype=np.float32)
    factors = np.linalg.solve(nearby[..., :-1, :-1] + ridge, nearby[..., :-1, -1:])[..., 0]
    maps = cv2.split(cv2.resize(factors.clip(-_MOST_FACTOR, _MOST_FACTOR), (width, height)))
    fitted: Array = expected + sum(factor[..., None] * term for factor, term in zip(maps, terms, strict=False))
    return fitted


def _noise(mismatch: Array, contrast: Array, pixels: Array, standard: _Standard) -> Array:
    """The most mismatch that noise gives at each place, going by the blankest half and the boldest quarter."""
    order = pixels[np.argsort(contrast.ravel()[pixels])]
    mismatches, contrasts, half = mismatch.ravel()[order], contrast.ravel()[order], len(order) // 2 + 1
    on_ground = min(quantile(mismatches[:half], 0.75), standard.most_noise[0] * contrasts.mean() + _LEAST_NOISE)
    on_print = min(quantile((mismatches / (contrasts + 1))[-half // 2 :]), standard.most_noise[1])
    noise: Array = _GROUND_NOISE * on_ground + _LEAST_NOISE + _PRINT_NOISE * on_print * contrast
    return noise
