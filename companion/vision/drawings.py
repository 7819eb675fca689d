"""Cuts a child's drawing out of a photo, so that nothing but the paper is kept, and makes that paper white."""

import cv2
import numpy as np

from companion.decks import easel
from companion.frames import Frame
from companion.vision import geometry
from companion.vision.artwork.contours import closed_outlines
from companion.vision.geometry import Corners
from companion.vision.pictures import cut_out, resized, scaled

_SEARCHED_AT = 900
_PIXELS_A_MM = 4
_RIM = 0.015
"""The share of each side that is trimmed, since it may hold some of the frame or the table."""
_INKED = 0.55
"""As a share of the paper's brightness."""
_PAPER_WHITE = 0.9
"""Whatever is this near to the paper's colour becomes white."""
_GREYEST_TINT = 70
"""Of 255. Under any lamp, paper is less saturated."""


def drawing_in(photo: Frame) -> Frame | None:
    """From the kit's frame if that shows, else from a sheet of paper, or from a photo that is all paper."""
    photo = scaled(photo, min(1, 2 * _SEARCHED_AT / max(photo.shape)))
    outlines = _outlines(photo)
    framed = (
        inside for outline in outlines for turn in range(4) if (inside := _in_frame(photo, outline, turn)) is not None
    )
    if (drawing := next(framed, None)) is None:
        sheets = (cut_out(photo, outline, _size_of(outline)) for outline in map(_upright, outlines))
        drawing = next((sheet for sheet in (*sheets, photo) if _is_paper(sheet)), None)
    if drawing is None:
        return None
    down, across = (round(_RIM * side) + 1 for side in drawing.shape[:2])
    return _whitened(drawing[down:-down, across:-across])


def _outlines(photo: Frame) -> list[Corners]:
    """Of what is darker than its surroundings, and of what is brighter than the table. The largest comes first."""
    scale = _SEARCHED_AT / max(photo.shape)
    grey = cv2.GaussianBlur(scaled(photo, scale).min(axis=2), (3, 3), 0)
    inked = grey < _INKED * cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((61, 61), np.uint8))
    bright = cv2.threshold(grey, 0, 1, cv2.THRESH_OTSU)[1] > 0
    found = [outline / scale for mask in (inked, bright) for outline in closed_outlines(mask, _SEARCHED_AT / 5)]
    return sorted(found, key=geometry.area, reverse=True)


def _in_frame(photo: Frame, outline: Corners, turn: int) -> Frame | None:
    left, top, width, height = (round(_PIXELS_A_MM * length) for length in easel.INSIDE)
    size = round(_PIXELS_A_MM * easel.OUTSIDE.width), round(_PIXELS_A_MM * easel.OUTSIDE.height)
    flat = cut_out(photo, np.roll(outline, turn, axis=0), size)
    inside = flat[top : top + height, left : left + width]
    bars = flat[2 * left : top - 3], flat[-left + 3 : -3], flat[:, 3 : left - 3], flat[:, -left + 3 : -3]
    is_ours = all(np.median(bar) < _INKED * np.quantile(inside, 0.9) for bar in bars)
    return inside if is_ours else None


def _upright(outline: Corners) -> Corners:
    return np.roll(outline, -outline.sum(axis=1).argmin(), axis=0)


def _size_of(outline: Corners) -> tuple[int, int]:
    width, height = geometry.sides(outline)
    return round(width), round(height)


def _is_paper(picture: Frame) -> bool:
    """Whether most of its margin is pale, plain and about as bright as anything in it."""
    if min(picture.shape[:2]) < _SEARCHED_AT / 10:
        return False
    _, tint, brightness = cv2.split(cv2.cvtColor(resized(picture, (40, 40)), cv2.COLOR_BGR2HSV))
    is_blank = (tint < _GREYEST_TINT) & (brightness > 0.7 * max(np.quantile(brightness, 0.95), 150))
    return bool(np.delete(is_blank.ravel(), np.arange(1600).reshape(40, 40)[3:-3, 3:-3].ravel()).mean() > 0.7)


def _whitened(drawing: Frame) -> Frame:
    """Divided by the light, which is taken as a smooth surface through the brightest parts."""
    small = resized(drawing, (48, 48)).astype(np.float32).reshape(-1, 3)
    y, x = np.mgrid[-1:1:48j, -1:1:48j].reshape(2, -1)
    terms, is_paper = np.column_stack([x**0, x, y, x * x, x * y, y * y]), np.ones(len(x), bool)
    for _ in range(6):
        light = terms @ np.linalg.lstsq(terms[is_paper], small[is_paper])[0]
        share = (small / light.clip(1)).min(axis=1)
        is_paper = share >= min(0.95, np.quantile(share, 0.8))
    # A drawing that covers all its paper must not be bleached.
    light = light.clip(0.6 * np.quantile(small.max(axis=1), 0.98) + 1).astype(np.float32).reshape(48, 48, 3)
    return np.asarray((drawing / cv2.resize(light, drawing.shape[1::-1]) * 255 / _PAPER_WHITE).clip(0, 255), np.uint8)
