"""Cuts a child's drawing out of a photo, so that nothing but the paper is kept, and makes that paper white.

What is drawn, and what lies on a table, has sharp edges. A shadow or a crease has soft ones.
"""

from collections.abc import Iterator
from itertools import chain, product

import cv2
import numpy as np

from companion.decks import easel
from companion.frames import Frame
from companion.vision import geometry, masks
from companion.vision.artwork.contours import closed_outlines
from companion.vision.geometry import Array, Corners
from companion.vision.pictures import cut_out, largest_channel, resized, scaled

_SEARCHED_AT = 900
_PIXELS_A_MM = 4
_RIM = 0.015
"""The share of each side that is trimmed, since it may hold some of the frame or the table."""
_SHARP = 0.014
"""A sharp edge stands out by this share from its blurred self, if one side is about 6% brighter."""
_SMALLEST_SHEET = 0.1
"""As a share of the photo."""
_INKED, _PAPER_WHITE, _DEEPEST_SHADOW = 0.55, 0.92, 0.3
"""As shares of the paper's brightness."""
_WARMEST_LAMP = 0.55
"""Under any lamp, paper's weakest colour is at least this share of its strongest."""
_UNLIKE_THE_TABLE = 40
"""Of 255."""
_FAINTEST_TINT = 0.12
_FEWEST_MARKS = 0.001
"""As a share of the paper."""


def drawing_in(photo: Frame) -> Frame | None:
    """From the kit's frame if that shows, or else from a sheet of paper, which may fill the photo."""
    if min(photo.shape[:2]) < max(_SEARCHED_AT, *photo.shape) / 10:
        return None
    photo = scaled(photo, min(1, 2 * _SEARCHED_AT / max(photo.shape)))
    small = scaled(photo, _SEARCHED_AT / max(photo.shape))
    framed = _in_frame(photo, small)
    if (paper := _on_sheet(photo, small) if framed is None else framed) is None:
        return None
    down, across = (round(_RIM * side) + 1 for side in paper.shape[:2])
    drawing = _whitened(paper[down:-down, across:-across])
    marks = cv2.medianBlur(drawing.min(axis=2), 3) < 245
    if marks.mean() < _FEWEST_MARKS:
        return None
    drawing = _strengthened(drawing, marks)
    return _around(drawing, marks) if framed is None else drawing


def _in_frame(photo: Frame, small: Frame) -> Frame | None:
    grey = cv2.GaussianBlur(small.min(axis=2), (3, 3), 0)
    inked = grey < _INKED * cv2.morphologyEx(grey, cv2.MORPH_CLOSE, _square(61))
    shapes = (_filled(contour, grey) for contour in sorted(_contours(inked), key=cv2.contourArea, reverse=True)[:8])
    # Opening takes off any strokes that run out of the frame.
    for mask in chain([inked], (masks.opened(shape, 61) for shape in shapes)):
        for outline, turn in product(closed_outlines(mask, _SEARCHED_AT / 5), range(4)):
            if (inside := _inside(photo, np.roll(outline, turn, axis=0) * len(photo) / len(small))) is not None:
                return inside
    return None


def _inside(photo: Frame, outline: Corners) -> Frame | None:
    """None unless that is the kit's frame, the right way up."""
    left, top, width, height = (round(_PIXELS_A_MM * length) for length in easel.INSIDE)
    size = round(_PIXELS_A_MM * easel.OUTSIDE.width), round(_PIXELS_A_MM * easel.OUTSIDE.height)
    flat = cut_out(photo, outline, size)
    inside = flat[top : top + height, left : left + width]
    bars = flat[2 * left : top - 3], flat[-left + 3 : -3], flat[:, 3 : left - 3], flat[:, -left + 3 : -3]
    is_ours = all(np.median(bar) < _INKED * np.quantile(inside, 0.9) for bar in bars)
    return inside if is_ours else None


def _on_sheet(photo: Frame, small: Frame) -> Frame | None:
    """Straightened, and with a fourth channel that says what is the sheet's."""
    if (sheet := next(chain(_pale_sheets(small), _painted_sheets(small)), None)) is None:
        return None
    hull = cv2.convexHull(cv2.findNonZero(sheet))
    outlines = closed_outlines(_filled(hull, sheet), _SEARCHED_AT / 5)
    outline = next(outlines, cv2.boxPoints(cv2.minAreaRect(hull))) * len(photo) / len(small)
    width, height = geometry.sides(upright := np.roll(outline, -outline.sum(axis=1).argmin(), axis=0))
    with_mask = np.dstack([photo, resized(255 * sheet, photo.shape[1::-1])])
    return cut_out(with_mask, upright, (round(width), round(height)))


def _pale_sheets(small: Frame) -> Iterator[Array]:
    """The pale, smooth shapes round the photo's middle. The innermost comes first, since a pale table is one too."""
    no_strokes = cv2.morphologyEx(small, cv2.MORPH_CLOSE, _square(15))
    smooth = _smooth(no_strokes)
    middle = np.zeros_like(smooth)
    middle[len(small) // 3 : -len(small) // 3, small.shape[1] // 3 : -small.shape[1] // 3] = True
    for contour in sorted(_contours(smooth), key=cv2.contourArea):
        if cv2.contourArea(contour) < _SMALLEST_SHEET * smooth.size:
            continue
        shape, hull = _filled(contour, smooth), _filled(cv2.convexHull(contour), smooth)
        rim = (shape > cv2.erode(shape, _square(21), borderValue=0)) & smooth
        if hull[middle].mean() > 0.9 and rim.any() and _is_pale(np.quantile(no_strokes[rim], 0.75, axis=0)):
            # What reaches in from its edge is a finger or a cup, unless it comes as far as the drawing does.
            _, bays = cv2.connectedComponents(masks.opened(hull - shape, 7).view(np.uint8))
            yield shape | np.isin(bays, np.setdiff1d(bays[middle], 0))


def _painted_sheets(small: Frame) -> Iterator[Array]:
    """Grass and sky may run to the paper's edge. It is then four-sided, unlike the table, and pale in places."""
    table = np.median(small[~masks.inset(small, _RIM)], axis=0)
    for outline in closed_outlines(largest_channel(np.abs(small - table)) > _UNLIKE_THE_TABLE, _SEARCHED_AT / 3):
        sheet = masks.filled(small.shape, [outline])
        if _is_pale(np.quantile(small[sheet > 0], 0.9, axis=0)):
            yield sheet


def _is_pale(colour: Array) -> bool:
    return bool(colour.max() > 120 and colour.min() > _WARMEST_LAMP * colour.max())


def _smooth(picture: Frame) -> Array:
    brightness = np.log(picture.astype(np.float32) + 30)
    detail = cv2.GaussianBlur(brightness, (0, 0), 1.2) - cv2.GaussianBlur(brightness, (0, 0), 3)
    return masks.eroded(largest_channel(np.abs(detail)) < _SHARP, 3)


def _whitened(paper: Frame) -> Frame:
    drawing = paper[..., :3].copy()
    is_sheet = (paper[..., 3:] == 255).all(axis=2)
    white = drawing / resized(_light(drawing, is_sheet), drawing.shape[1::-1]).clip(1) * (255 / _PAPER_WHITE)
    white[~is_sheet] = 255
    return np.asarray(white.clip(0, 255), np.uint8)


def _light(drawing: Frame, is_sheet: Array) -> Frame:
    """It shows on the bare paper, which is the smooth and colourless parts that are bright or reach the edge."""
    small = scaled(drawing, 500 / max(drawing.shape))
    is_sheet = resized(is_sheet.view(np.uint8), small.shape[1::-1])
    white = np.quantile(small[is_sheet > 0], 0.95, axis=0)
    # A drawing that covers all its paper must not be bleached.
    shares = small / (white := white.clip(_WARMEST_LAMP * white.max() + 1))
    brightness = shares.max(axis=2)
    is_grey = (np.ptp(shares, axis=2) < _FAINTEST_TINT * brightness) & (brightness > _DEEPEST_SHADOW)
    _, parts = cv2.connectedComponents((_smooth(small) & is_grey) & is_sheet)
    is_edge = cv2.erode(is_sheet, _square(15), borderValue=0) == 0
    is_bare = np.isin(parts, np.setdiff1d(parts[is_edge | (brightness > _PAPER_WHITE)], 0))
    light, bare = np.broadcast_to(white, small.shape), np.dstack([is_bare] * 3).astype(np.float32)
    for reach in (150, 50, 15, 5):  # Each is better than the last wherever there is bare paper within it.
        near = cv2.blur(cv2.blur(bare, (reach, reach)), (reach, reach))
        light = (cv2.blur(cv2.blur(small * bare, (reach, reach)), (reach, reach)) + 0.01 * light) / (near + 0.01)
    return np.asarray(light, np.float32)


def _strengthened(drawing: Frame, marks: Array) -> Frame:
    """Faint lines are made darker and thicker, or they would vanish when printed at a quarter of their size."""
    darkest = np.quantile(drawing.min(axis=2)[marks], 0.1) / 255
    if darkest < _INKED or masks.opened(marks, 11).sum() > marks.sum() / 2:
        return drawing
    thickened = cv2.erode(drawing, _square(max(drawing.shape) // 500 * 2 + 1))
    return np.asarray(255 * (thickened / 255) ** min(8, np.log(_DEEPEST_SHADOW) / np.log(darkest)), np.uint8)


def _around(drawing: Frame, marks: Array) -> Frame:
    """The part that is drawn on, which a speck does not widen."""
    (top, left), (bottom, right) = np.quantile(np.argwhere(marks), (0.003, 0.997), axis=0).astype(int)
    margin = max(bottom - top, right - left) // 12 + 1
    return drawing[max(0, top - margin) : bottom + margin, max(0, left - margin) : right + margin]


def _contours(mask: Array) -> list[Array]:
    return list(cv2.findContours(mask.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0])


def _filled(contour: Array, like: Array) -> Array:
    return cv2.drawContours(np.zeros(like.shape, np.uint8), [contour], -1, 1, cv2.FILLED)


def _square(side: int) -> Array:
    return np.ones((side, side), np.uint8)
