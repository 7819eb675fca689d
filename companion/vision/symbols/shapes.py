"""Our own drawings of the four symbols, from circles. Lengths are in millimetres from a symbol's middle."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from companion.vision.geometry import Array, Size
from companion.vision.masks import dilated
from companion.vision.pictures import binned

_FINE = 8  # times the size at which a shape is drawn, before it is averaged down
_KEYLINE = 0.17  # by which a stroke is wider where it has been given an outline
_TURN = np.linspace(0, 2 * math.pi, 64)
_PETALS = 7
_HEART_MIDDLE = 0.3, 0

Layers = Iterator[tuple[Array, bool]]
"""Polygons from the bottom up, each with whether it is ink or a hole."""


def _oval(x: float, y: float, across: float, down: float | None = None) -> Array:
    return np.column_stack([x + across * np.cos(_TURN), y + (down or across) * np.sin(_TURN)])


def _heart_halves(scale: float, is_ink: bool) -> Layers:
    """It leans to the left. Each half runs from a round lobe to the tip."""
    for lobe in (_oval(-0.62, -0.1, 0.76), _oval(0.8, -0.68, 0.7)):
        half = cv2.convexHull(np.vstack([lobe, (0.55, 1.25)]).astype(np.float32))[:, 0]
        yield scale * (half - _HEART_MIDDLE) + _HEART_MIDDLE, is_ink


def _heart() -> Layers:
    for scale, is_ink in ((1, True), (0.77, False), (0.63, True), (0.44, False)):
        yield from _heart_halves(scale, is_ink)


def _solid_heart() -> Layers:
    return _heart_halves(1, True)


def _moon(ring: float) -> Layers:
    yield from ((_oval(0, 0, 1.38), True), (_oval(0, 0, 1.38 - ring), False), (_oval(0, 0, 1.16), True))
    yield from ((_oval(-0.56, -0.15, 0.64, 0.95), False), (_oval(0.05, 0.05, 0.25), True))


def _flower() -> Layers:
    angles = math.pi + 2 * math.pi * np.arange(_PETALS) / _PETALS
    for reach, petal, is_ink in ((0.98, 0.35, True), (0.55, 0.2, False)):
        yield _oval(0.05, 0.05, reach), is_ink
        for angle in angles:
            yield _oval(0.05 + reach * math.cos(angle), 0.05 + 0.95 * reach * math.sin(angle), petal), is_ink
    yield from ((_oval(0.05, 0.05, 0.36), True), (_oval(0.05, 0.05, 0.14), False))


def _horseshoe() -> Layers:
    yield from ((_oval(0.3, 0.05, 1.05, 1.25), True), (_oval(0.3, -0.1, 0.52, 0.8), False))
    yield _oval(0.3, -1.1, 0.4, 0.6), False
    for x in (-0.35, 0.95):
        yield _oval(x, -0.9, 0.35, 0.25), True


def _star(points: int, inner: float) -> Layers:
    angles = math.pi * np.arange(2 * points) / points
    yield np.column_stack([np.sin(angles), -np.cos(angles)]) * np.tile((1.4, inner), points)[:, None], True


def _drawings() -> Iterator[tuple[str, Layers]]:
    yield from (("heart", _heart()), ("heart", _solid_heart()), ("moon", _moon(0.16)), ("moon", _moon(0.06)))
    yield from (("flower", _flower()), ("horseshoe", _horseshoe()))
    yield from (("", _star(*form)) for form in ((2, 1.4), (4, 0.5), (5, 0.6), (6, 0.7), (12, 0.9), (16, 1.4)))


def drawn(per_mm: float, size: Size, middle: tuple[float, float]) -> Iterator[tuple[str, Array]]:
    """Each symbol as ink from 0 to 1, and under no name some emblems that must not pass for one.

    `middle` is in millimetres from the picture's top left corner.
    """
    for symbol, layers in _drawings():
        ink = np.zeros((size[1] * _FINE, size[0] * _FINE), np.float32)
        for polygon, is_ink in layers:
            cv2.fillPoly(ink, [((polygon + middle) * per_mm * _FINE).astype(np.int32)], (float(is_ink),))
        yield symbol, binned(ink, _FINE)
        if symbol:
            yield symbol, binned(dilated(ink > 0, _KEYLINE * per_mm * _FINE).astype(np.float32), _FINE)
