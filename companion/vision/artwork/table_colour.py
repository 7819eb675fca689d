"""Tells a plain table from what lies on it, by its colour.

This shows a card whose edge is too faint to follow, or is broken up by a picture that runs right out to it.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from companion.frames import Frame
from companion.vision.geometry import Array
from companion.vision.masks import dilated, eroded, inset, opened

_GRAIN = 1.2  # pixels of blur, which remove noise and a cloth's weave
_DARK = 20  # grey levels that are added before the logarithm, so that noise in the dark is no colour
_STRIDE = 8  # pixels between those to which the table's colour is fitted
_RIM = 0.04  # of the picture's width; most of this is table
_ROUNDS, _STILL_TABLE = 5, 3  # of fitting; and the standard deviations within which a pixel is in the next
_LEAST_SPREAD = 0.003  # in the logarithm of a colour: under a grey level
_UNLIKE_TABLE = (3.5, 7, 14)  # standard deviations; the higher ones leave out shadows and glare
_SPECK = 5  # pixels


def things_on_table(picture: Frame) -> Iterator[Array]:
    """Masks of what is not table, the most generous first. On a patterned cloth they show nothing of use."""
    colours = np.log(cv2.GaussianBlur(picture.astype(np.float32), (0, 0), _GRAIN) + _DARK)
    sample = colours[::_STRIDE, ::_STRIDE]
    y, x = np.meshgrid(*(np.linspace(-1, 1, side) for side in sample.shape[:2]), indexing="ij")
    terms = np.dstack([np.ones_like(x), x, y, x * x, x * y, y * y])  # a lamp's light falls off as smoothly as these
    rim = ~inset(sample, _RIM)
    offsets = np.linalg.norm(sample - np.median(sample[rim], axis=0), axis=2)
    table = rim & (offsets <= _STILL_TABLE * np.median(offsets[rim]))
    for number in range(_ROUNDS):
        used = terms if number else terms[..., :3]  # the rim alone says nothing of a curve
        known = used[table]  # The normal equations are many times quicker to solve than these themselves.
        usual = used @ np.linalg.lstsq(known.T @ known, known.T @ sample[table], rcond=None)[0]
        rest = sample - usual
        spread = rest[table].T @ rest[table] / len(rest[table]) + _LEAST_SPREAD**2 * np.eye(3)
        whitening = np.linalg.inv(np.linalg.cholesky(spread))
        table = np.linalg.norm(rest @ whitening.T, axis=2) < _STILL_TABLE
    deviations = cv2.transform(colours - cv2.resize(usual.astype(np.float32), picture.shape[1::-1]), whitening)
    squares = cv2.transform(deviations * deviations, np.ones((1, 3)))
    for least in _UNLIKE_TABLE:
        solid = eroded(dilated(squares > least**2, 3), 3)
        yield opened(solid, _SPECK)
