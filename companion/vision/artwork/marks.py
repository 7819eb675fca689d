"""Finds a symbol or a digit by which a card differs from a taught face that it otherwise matches throughout.

Such a mark is a patch of error that stands alone, in bold ink on plain ground. Foil, sleeves and poor light raise the
error all over. A cover, a shadow or another edition's border comes in from the edge, a lamp's glint is white, and an
activation code is one line of small black print across the middle.
"""

from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from companion.frames import Frame
from companion.vision.artwork.comparison import Comparison
from companion.vision.artwork.differences import MARGIN, Layers, face_layers
from companion.vision.artwork.taught import Artwork
from companion.vision.geometry import Array
from companion.vision.masks import averaged, dilated, eroded, inset, odd, quantile, share
from companion.vision.pictures import cut_out, resized

_USUAL = 0.9  # the quantile of the error that says how well the rest of the card agrees
_PEAK, _PEAK_PER_USUAL, _PEAK_PER_NOISE = 0.06, 4, 12  # the error that a mark reaches somewhere
_OUTLINE, _OUTLINE_PER_USUAL = 0.03, 2  # and the error at which it ends
_MOST_NEARBY = 0.02  # of a mark's surroundings may differ too; round part of a streak, more does
_OTHER, _COVERED = 0.15, 0.35  # the error of another surface, and the least share of a covered part that has it
_SLIVER = 3.5  # pixels; the thinnest line of table beside a card's edge gives a core of 3
# In card widths.
_CORNER = 0.125  # along both sides together; the table shows there, beside a round corner
_GAP = 1 / 6  # letters or symbols that are nearer along a line are one patch
_SURROUNDINGS = 1 / 8  # half of this is a cover's shadow and blurred edge
_RIM, _LONGEST_ON_RIM = 0.055, 0.15  # a longer core that comes so near the edge has come in over it
_THINNEST, _TALLEST = 0.028, 0.3  # a core that is thinner is a line of the frame, and one that is taller a shadow
_CODE_LENGTH, _CODE_REACH = 0.24, 0.37  # the least; and how far its ends may be from the card's middle
_CODE_HEIGHT, _CODE_CORE_HEIGHT, _SPREAD = 0.125, 0.05, 5  # and the pixels by which the error is spread
# In amplitudes of the face's detail.
_BOLD_INK = 1.1
_PLAIN_GROUND, _GROUND_SHARE = 0.65, 0.3  # the steps in so much of the ring around a mark are smaller
_LETTERING = 0.15  # the least that a line of print has all along it
_GLINT, _BRIGHT = 22, 0.85  # grey levels above its surroundings, and the quantile that stands for a patch
_COLOURED = 0.5  # how unevenly a coloured ink darkens the three colours
_HALO = 0.7  # of a glint's step; beside it the card seems darker by up to so much, and moved ink by more


class _Patch(NamedTuple):
    """Masks of pixels that differ, and lie near each other along a line of print."""

    whole: Array
    core: Array
    """Where the error is over half of its peak."""

    @property
    def ring(self) -> Array:
        ring: Array = dilated(self.whole, 7) & ~dilated(self.whole, 3)
        return ring


def has_other_mark(frame: Frame, artwork: Artwork, comparison: Comparison, may_bear_code: bool) -> bool:
    marks = _Marks(frame, artwork, comparison)
    # The axes along which lines of print may run. A face that was turned upright may have them either way.
    axes = (1, 0) if artwork.landscape else (1,)
    for axis in axes if may_bear_code else ():
        marks.overlook_code(axis)
    return any(marks.any_in_lines(axis) for axis in axes)


def _covered(comparison: Comparison) -> Array:
    """A comparison also leaves out a blank part of a card without a frame, and that is where a symbol may be added."""
    left_out = eroded(inset(comparison.error, MARGIN) & ~comparison.uncovered, 3)
    count, parts = cv2.connectedComponents(left_out.view(np.uint8))
    areas, differing = (np.bincount(parts[mask], minlength=count) for mask in (left_out, comparison.error > _OTHER))
    covered: Array = left_out & (differing > _COVERED * areas)[parts.astype(np.intp)]
    return covered


def _has_coloured_ink(pixels: Array) -> bool:
    """Black print takes the same amount from every colour of its ground, or the same share of each."""
    brightness = pixels.sum(axis=1)
    ink, ground = pixels[brightness.argmin()], pixels[brightness.argmax()] + 1.0
    loss = ground - ink
    return loss.max() > _GLINT and all(np.ptp(taken) > _COLOURED * taken.max() for taken in (loss, loss / ground))


class _Marks:
    """The places where one card differs from one face."""

    def __init__(self, frame: Frame, artwork: Artwork, comparison: Comparison) -> None:
        self._frame, self._artwork, self._corners = frame, artwork, comparison.corners
        self._width, inside = comparison.width, inset(comparison.error, MARGIN)
        self._face = face_layers(artwork, self._width)[0]
        self._amplitude = float(np.sqrt(self._face.energy.mean()))
        self._covered = _covered(comparison)
        down, across = (np.minimum(np.arange(side), np.arange(side)[::-1]) for side in inside.shape)
        in_view = inside & ~self._covered & (down[:, None] + across > _CORNER * self._width)
        self._error = averaged(comparison.error * in_view, 3) * in_view
        usual = quantile(self._error[in_view][::4], _USUAL) if in_view.any() else 0
        self._peaks = self._error > _PEAK + _PEAK_PER_USUAL * usual + _PEAK_PER_NOISE * comparison.noise
        self._off_rim = inset(inside, _RIM)
        self._differs = self._peaks | (self._off_rim & (self._error > _OUTLINE + _OUTLINE_PER_USUAL * usual))

    def overlook_code(self, axis: int) -> None:
        for patch in self._patches(axis):
            if self._is_like_code(patch, axis):
                self._differs &= ~patch.whole

    def any_in_lines(self, axis: int) -> bool:
        patches = self._patches(axis)
        # A missing mark only makes its place lighter. So does a lamp, which gives itself away by being white somewhere.
        if any(self._is_only_lighter(patch) and self._is_white(patch) for patch in patches):
            patches = [patch for patch in patches if not self._is_only_lighter(patch)]
        return any(self._stands_alone(patch, axis) and self._is_ink_on_plain(patch) for patch in patches)

    def _patches(self, axis: int) -> list[_Patch]:
        if not (peaks := self._peaks & self._differs).any():
            return []
        gap = np.expand_dims(np.ones(odd(_GAP * self._width), np.uint8), 1 - axis)
        _, groups = cv2.connectedComponents(cv2.dilate(self._differs.view(np.uint8), gap))
        masks = (self._differs & (groups == group) for group in np.unique(groups[peaks]))
        return [_Patch(mask, mask & (self._error > self._error[mask].max() / 2)) for mask in masks]

    def _span(self, mask: Array, axis: int) -> float:
        return cv2.boundingRect(mask.view(np.uint8))[3 - axis] / self._width

    def _is_on_rim(self, patch: _Patch) -> bool:
        return bool((patch.core & ~self._off_rim).any())

    def _is_like_code(self, patch: _Patch, axis: int) -> bool:
        """Whether it is a whole code, or those of its letters that differ most."""
        places, middle = np.nonzero(patch.core), patch.core.shape[axis] // 2
        whole, core = (self._span(mask, 1 - axis) - _SPREAD / self._width for mask in patch)
        is_low = whole < _CODE_HEIGHT and core < _CODE_CORE_HEIGHT
        if not is_low or self._is_on_rim(patch) or np.abs(places[axis] - middle).max() > _CODE_REACH * self._width:
            return False
        ink = np.abs(self._face.detail).take(np.unique(places[1 - axis]), 1 - axis).mean(axis=1 - axis)
        reach = round(_CODE_LENGTH / 2 * self._width)
        is_lettered = quantile(ink[middle - reach : middle + reach], 0.1) > _LETTERING * self._amplitude
        pictures = self._seen, resized(self._artwork.face(), patch.core.shape[::-1])
        is_coloured = any(_has_coloured_ink(picture[patch.core]) for picture in pictures)
        line = np.nonzero(patch.whole)[axis]
        is_across_middle = np.ptp(line) > _CODE_LENGTH * self._width and line.min() < middle < line.max()
        return bool(is_lettered or is_across_middle) and not is_coloured

    def _stands_alone(self, patch: _Patch, axis: int) -> bool:
        around = dilated(patch.whole, _SURROUNDINGS * self._width) & ~patch.whole
        length, height = self._span(patch.core, axis), self._span(patch.core, 1 - axis)
        if min(length, height) < _THINNEST or height > _TALLEST or not (patch.core & self._off_rim).any():
            return False
        is_sliver = min(length, height) * self._width < _SLIVER
        comes_from_edge = self._is_on_rim(patch) and (is_sliver or max(length, height) > _LONGEST_ON_RIM)
        is_crowded = (around & self._covered).any() or share(self._differs & self._off_rim, around) > _MOST_NEARBY
        return not (comes_from_edge or is_crowded)

    def _is_ink_on_plain(self, patch: _Patch) -> bool:
        steps = cv2.morphologyEx(self._face.grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        is_on_plain = quantile(steps[patch.ring], _GROUND_SHARE) < _PLAIN_GROUND * self._amplitude
        return is_on_plain and bool(np.abs(self._change[patch.core]).max() > _BOLD_INK)

    def _is_only_lighter(self, patch: _Patch) -> bool:
        change = self._change[patch.core]
        return bool(-change.min() < _HALO * change.max())

    def _is_white(self, patch: _Patch) -> bool:
        darkest = self._seen.min(axis=2)  # Of each pixel's three colours, which only white light raises together.
        return quantile(darkest[patch.core], _BRIGHT) > quantile(darkest[patch.ring]) + _GLINT

    @cached_property
    def _seen(self) -> Frame:
        return cut_out(self._frame, self._corners, self._error.shape[::-1])

    @cached_property
    def _change(self) -> Array:
        """The card's detail less the face's, each in its own amplitudes."""
        seen = Layers.of(self._seen)
        change: Array = seen.detail / np.sqrt(seen.energy.mean()) - self._face.detail / self._amplitude
        return change
