"""Compares the colours of a card in the frame with a taught face's, allowing for the lamp, sheen and foil."""

from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.geometry import Array
from companion.vision.masks import averaged, quantile, sampled

_SHEEN_SIZE = 1 / 5  # card widths; shadow, sheen and a foil's rainbow change no faster than this
_LEAST_WEIGHT = 0.05  # share of a window in which detail agrees; with less, no sheen is inferred there
_SPREAD_SHARE = 0.55  # of the spread of the card's own colours; uneven light shifts a colour by up to so much
_NOISE = 6  # grey levels; JPEG shifts a colour by about so much
_RELUCTANCE = np.diag([1, 1e-4, 30])  # how far the fit avoids gain, offset and greying; the last is seldom large
_SUM = np.ones((1, 3), np.float32)


@dataclass(frozen=True, eq=False)
class ColourDifference:
    """Maps of the difference in colour, in which 1 is more than the light can explain."""

    matt: Array
    """Allowing for shadow and white sheen."""
    foil: Array
    """Allowing for coloured sheen too."""


def compare_colours(face: Array, seen: Array, same: Array) -> ColourDifference:
    """The pictures are half the size of `same`, the mask of where their detail agrees. The maps are of its size."""
    agrees = same[::2, ::2]
    weight, trusted = agrees.astype(np.float32), sampled(agrees)
    values = seen.reshape(-1, 3)[trusted]
    lamp = _lamp(face.reshape(-1, 3)[trusted], values)
    change: Array = seen - cv2.transform(face, lamp)
    window = _SHEEN_SIZE * face.shape[1]
    nearby = averaged(weight, window) + _LEAST_WEIGHT
    sheen = averaged(change * cv2.merge([weight] * 3), window) / cv2.merge([nearby] * 3)
    white_sheen = cv2.transform(sheen, np.full((3, 3), 1 / 3))
    matt, foil = (cv2.sqrt(cv2.transform(rest * rest, _SUM)) for rest in (change - white_sheen, change - sheen))
    spread = float(np.linalg.norm(cv2.meanStdDev(values[None])[1]))
    unit = _SPREAD_SHARE * spread + 2 * quantile(matt.ravel()[trusted]) + _NOISE
    return ColourDifference(*(cv2.resize(layer, same.shape[::-1]) / unit for layer in (matt, foil)))


def _lamp(face: Array, seen: Array) -> Array:
    """A colour matrix that changes exposure, cast and saturation, but no hue."""
    terms = np.empty((3, 3, len(face)))
    terms[:, 0], terms[:, 1], terms[:, 2] = face.T, 1, face @ _SUM[0] / 3 - face.T
    normal = terms @ terms.transpose(0, 2, 1) + len(face) * _RELUCTANCE
    gain, offset, greying = np.linalg.solve(normal, terms @ seen.T[..., None])[..., 0].T
    return np.column_stack([np.diag(gain - greying) + greying[:, None] / 3, offset])
