"""Finds a card's edge from the picture that is printed on it, where the card is nearly the colour of the table.

The picture's frame gives the directions in which the card's sides must run, so a faint edge can be summed along its
whole length.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from companion.frames import Frame
from companion.vision import geometry
from companion.vision.geometry import Array, Corners
from companion.vision.masks import filled
from companion.vision.pictures import cut_out, largest_channel, warp

_FRAME_LENGTH, _REACH = 110, 180  # pixels of the straightened view: of the printed frame, and of all round it
_SUMMED_OVER = 15  # pixels along an edge
_CLEAR_STEP = 3.0  # grey levels a pixel; a steeper edge counts no more
_LINES_A_SIDE = 12
_PROPORTIONS = (1.3, 1.6)  # long side to short
_LEAST_GROWTH = 1.25  # factor on the area; a mere border holds no values
_LEAST_SUPPORT, _LEAST_SIDE_SUPPORT = 0.66, 0.4  # shares of the outline, and of its weakest side, that have an edge
_ROUGH_TABLE = 0.55  # share of a usual line that has an edge; on a carpet every outline would seem to have one
_STROKE, _INK = 7, 40  # pixels that are wider than a letter's stroke, and grey levels by which a stroke stands out
_LEAST_PRINT = 0.012  # share of the area outside the frame that is strokes
_SAME_LINE, _LEAST_MARGINS = 3, 3  # pixels; an outline that shares two sides with the frame is a card and its neighbour
_PAPER_SHADES, _LEAST_PAPER = 35, 0.5  # grey levels that shading makes, and a card's share of paper outside its picture
_LARGEST_FRAME = 0.3  # share of the photo; a larger one leaves no room for its card and some table
_TOUCHING = 0.03  # share of the outline that may lie on another card's picture


def card_around(picture: Frame, frame: Corners, others: Sequence[Corners]) -> tuple[Corners, float] | None:
    """The outline, and the share of it that has an edge. None unless printed paper lies between it and the frame."""
    if geometry.area(frame) > _LARGEST_FRAME * picture.shape[0] * picture.shape[1]:
        return None
    proportion = geometry.true_proportion(frame, picture)
    width = round(_FRAME_LENGTH / max(proportion, 1))
    height = round(width * proportion)
    to_picture = geometry.homography(geometry.rectangle((width, height)) + _REACH, frame)
    if (
        shrinking := max(geometry.sides(frame)) / _FRAME_LENGTH
    ) > 2:  # the warp skips pixels, and would keep their noise
        picture = cv2.GaussianBlur(picture, (0, 0), shrinking / 3)
    view = warp(picture, to_picture, (width + 2 * _REACH, height + 2 * _REACH))
    upright = edge_sums(view)
    if np.median(upright[-1]) > _ROUGH_TABLE * len(upright):
        return None
    level = edge_sums(cv2.transpose(view))
    (lefts, rights), (tops, bottoms) = _lines(upright, width, height), _lines(level, height, width)
    left, top, right, bottom = (axis.ravel() for axis in np.meshgrid(lefts, tops, rights, bottoms))
    across, down = right - left, bottom - top
    sides = np.array(
        [(upright[bottom, x] - upright[top, x]) / down for x in (left, right)]
        + [(level[right, y] - level[left, y]) / across for y in (top, bottom)]
    )
    shape = np.maximum(across / down, down / across)
    fits = (_PROPORTIONS[0] < shape) & (shape < _PROPORTIONS[1]) & (across * down > _LEAST_GROWTH * width * height)
    fits &= (sides.mean(axis=0) > _LEAST_SUPPORT) & (sides.min(axis=0) > _LEAST_SIDE_SUPPORT)
    margins = np.array([_REACH - left, _REACH - top, right - _REACH - width, bottom - _REACH - height])
    fits &= np.count_nonzero(margins > _SAME_LINE, axis=0) >= _LEAST_MARGINS
    if not fits.any():
        return None
    strokes = _strokes(view)
    strokes[_REACH - 4 : -_REACH + 4, _REACH - 4 : -_REACH + 4] = False
    printed = _sums(strokes, left + 4, top + 4, right - 4, bottom - 4)
    fits &= printed > _LEAST_PRINT * (across * down - width * height)
    taken = filled(strokes.shape, (geometry.project(np.linalg.inv(to_picture), other) for other in others))
    fits &= _sums(taken, left, top, right, bottom) < _TOUCHING * across * down
    if not fits.any():
        return None
    # A line of text makes an edge too. With no other card about, all the print in sight belongs inside the outline.
    merit = sides.mean(axis=0) + (0 if others else printed / max(int(strokes.sum()), 1))
    at = np.where(fits, merit, 0).argmax()
    between = np.zeros(strokes.shape, bool)
    between[top[at] : bottom[at], left[at] : right[at]] = True
    between[_REACH:-_REACH, _REACH:-_REACH] = False
    if not _is_paper(view[between], view[_REACH:-_REACH, _REACH:-_REACH]):
        return None
    corners = geometry.rectangle((across[at], down[at])) + np.array([left[at], top[at]]) + 0.5
    return geometry.project(to_picture, corners), float(sides[:, at].mean())


def is_printed(picture: Frame, frame: Corners) -> bool:
    """Whether it holds fine strokes, as artwork and text do and a cloth's checks do not."""
    return bool(_strokes(cut_out(picture, frame, (_FRAME_LENGTH, _FRAME_LENGTH)))[8:-8, 8:-8].mean() > _LEAST_PRINT)


def edge_sums(view: Frame, least: Array | float = 0) -> Array:
    """How much of an upright edge each column has, summed from the top down. No pixel counts for less than `least`."""
    slopes = cv2.blur(cv2.Sobel(view, cv2.CV_32F, 1, 0, scale=1 / 8), (1, _SUMMED_OVER))
    steps = largest_channel(np.abs(slopes))
    crests = np.where(steps >= cv2.dilate(steps, np.ones((1, 3), np.uint8)), np.minimum(steps / _CLEAR_STEP, 1), 0)
    sums: Array = np.maximum(cv2.dilate(crests, np.ones((1, 3), np.uint8)), least).cumsum(axis=0)
    return sums


def _is_paper(colours: Array, artwork: Frame) -> bool:
    """Whether most of these pixels have one colour, and that is lighter than the artwork which they surround."""
    usual = np.median(colours, axis=0)
    plain = np.abs(colours - usual).max(axis=1) < _PAPER_SHADES
    return bool(plain.mean() > _LEAST_PAPER and usual.mean() > artwork.mean())


def _lines(sums: Array, width: int, height: int) -> tuple[Array, Array]:
    """The columns with the most edge beside the frame: on its left, and on its right."""
    support = np.convolve(sums[_REACH + height] - sums[_REACH], (1, 2, 1), "same")
    peaks = np.flatnonzero((support >= np.roll(support, 1)) & (support > np.roll(support, -1)))
    peaks = peaks[np.argsort(-support[peaks] * (1 - np.abs(peaks - _REACH - width / 2) / (4 * _REACH)))]
    return peaks[peaks <= _REACH + 1][:_LINES_A_SIDE], peaks[peaks >= _REACH + width - 2][:_LINES_A_SIDE]


def _sums(mask: Array, left: Array, top: Array, right: Array, bottom: Array) -> Array:
    """How many of a mask's pixels lie in each of many boxes."""
    sums = cv2.integral(mask.view(np.uint8))
    inside: Array = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
    return inside


def _strokes(view: Frame) -> Array:
    grey, kernel = cv2.cvtColor(view, cv2.COLOR_BGR2GRAY), np.ones((_STROKE, _STROKE), np.uint8)
    thin = (cv2.morphologyEx(grey, operation, kernel) for operation in (cv2.MORPH_BLACKHAT, cv2.MORPH_TOPHAT))
    strokes: Array = np.maximum(*thin) > _INK
    return strokes
