"""Compares the colour, shading and number of a plain card's figures, which may differ without leaving a patch."""

import cv2
import numpy as np

from companion.frames import Frame
from companion.vision.geometry import Array, Corners, enlarged
from companion.vision.masks import dilated, inset, odd, share
from companion.vision.pictures import cut_out, grey_of

_INKED, _COLOURED = 0.2, 0.15  # the light that ink takes from the paper; and the share of that which makes it no black
_OTHER_HUE = 0.5  # the cosine between two inks' hues: 60 degrees, where red and purple are 80 apart
_FAINT = 0.1  # the light that a thin, smeared line takes
_TIMES_TINT, _LEAST_TINT = 2, 0.04  # a factor and a share of the light, by which two views of one tint may differ
_CORE = 0.7  # of the way into a figure, where a smeared outline does not reach
_THICKEST, _SMEAR = 0.4, 1 / 16  # card widths: of any figure, and by which its ink may spread
_LEAST_FIGURE = 0.03  # of a card's area; a smaller one cannot lie half off the card and still mislead
_RIM = 0.02  # of a picture's width; what reaches so far out is the table or a cover
_SURROUND = 1.25  # times the card's size, which holds all of a figure that lies on its edge


def has_other_ink(face: Frame, seen: Array, view: Array) -> bool:
    """A thin line has too little colour to leave a patch, but all its pixels together show the hue."""
    taken = [1 - pixels / (np.quantile(pixels, 0.75, axis=0) + 1) for pixels in (face[view], seen[view])]
    if not (is_inked := taken[0].max(axis=1) > _INKED).any():
        return False
    ink, seen_ink = (light[is_inked].mean(axis=0) for light in taken)
    hue, seen_hue = ink - ink.mean(), seen_ink - seen_ink.mean()
    is_coloured = np.linalg.norm(hue) > _COLOURED * np.linalg.norm(ink)
    return bool(is_coloured and hue @ seen_hue < _OTHER_HUE * np.linalg.norm(hue) * np.linalg.norm(seen_hue))


def has_other_shading(face: Frame, seen: Array, view: Array) -> bool:
    """From afar, stripes are a broad, faint tint. So the middle of a figure is set against the paper round it."""
    figures, smear = _figures(face, view.shape[1]) & view, _SMEAR * view.shape[1]
    depth = cv2.distanceTransform(figures.view(np.uint8), cv2.DIST_L2, 3)
    inside = depth > max(smear, _CORE * depth.max())
    around = dilated(figures, 4 * smear) & ~dilated(figures, 2 * smear) & view
    if not (inside.any() and around.any()):
        return False
    darkest = (card.min(axis=2) for card in (face, seen))
    faint, deep = sorted(1 - np.median(card[inside]) / (np.median(card[around]) + 1) for card in darkest)
    return bool(deep > _TIMES_TINT * max(faint, 0) + _LEAST_TINT)


def has_further_figure(inked: Array, frame: Frame, corners: Corners) -> bool:
    """Two figures fit two of three, and the third then lies on the edge and passes for a cover."""
    height, width = inked.shape
    across, down = (round(side * (_SURROUND - 1) / 2) for side in (width, height))
    seen = _figures(cut_out(frame, enlarged(corners, _SURROUND), (width + 2 * across, height + 2 * down)), width)
    taught, on_card = (np.pad(mask, ((down, down), (across, across))) for mask in (inked, np.ones_like(inked)))
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(seen.view(np.uint8))
    large = (labels == label for label in 1 + np.flatnonzero(boxes[1:, cv2.CC_STAT_AREA] > _LEAST_FIGURE * inked.size))
    return any(share(on_card, figure) > 1 / 2 and share(taught, figure) < 1 / 2 for figure in large)


def _figures(picture: Frame, card_width: int) -> Array:
    """A mask of all that is darker than the paper all round it, with what it encloses."""
    grey = cv2.GaussianBlur(grey_of(picture), (3, 3), 0)
    paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((odd(_THICKEST * card_width),) * 2, np.uint8))
    is_dark = grey < (1 - _FAINT) * paper
    _, labels = cv2.connectedComponents(is_dark.view(np.uint8))
    is_ink = is_dark & ~np.isin(labels, labels[~inset(is_dark, _RIM)])
    outlines, _ = cv2.findContours(is_ink.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return cv2.drawContours(np.zeros(is_ink.shape, np.uint8), outlines, -1, (1,), cv2.FILLED).view(bool)
