"""Finds the places where a card differs from its taught face because of glare, and not because of its print."""

from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.artwork.differences import MARGIN, Differences, Layers
from companion.vision.geometry import Array
from companion.vision.masks import averaged, dilated, eroded, odd, quantile

_REACH = 1 / 8  # card widths; glare upsets the detail for half this far around it
_BRIGHTEST = 0.85  # quantile of the card's brightness, above which a blank place may be washed out
_STREAK_STEP = 0.9  # amplitudes of the detail; a smaller step in brightness is noise
_HALO = 0.45  # of a streak's step; beside a bright one, the card seems darker by up to so much
_BLEMISH_STEP = 0.35  # the same, as a mean over the reach; a digit's thin strokes give less
_ONE_WAY = 0.6  # share of a difference that has one sign; moved ink has nearly none
_COARSE, _SURROUNDINGS = 4, 5  # pixels in a cell, and cells in a window that a streak fills less than half of


@dataclass(frozen=True, eq=False)
class Glare:
    """Masks over a straightened card."""

    washed_out: Array
    """Broad places that are bright and blank."""
    streaks: Array
    """Narrow ones that are only lighter. A stroke that is missing from a digit looks the same."""
    blemishes: Array
    """Those that are only lighter or only darker: also a scratch, a shadow, or glare in the taught picture."""

    @classmethod
    def none(cls, like: Array) -> "Glare":
        return cls(*np.zeros((3, *like.shape), bool))


def find_glare(face: Layers, seen: Layers, found: Differences, lighter: Array) -> Glare:
    """`lighter` is a mask of where the frame is lighter than the face in every colour."""
    width = lighter.shape[1]
    reach = _REACH * width
    bright = seen.grey > quantile(seen.grey[found.same][::8], _BRIGHTEST)
    washed_out = dilated(eroded(lighter & bright & found.blank, MARGIN * width), reach) & lighter
    surplus = found.residue + (seen.grey - seen.detail) - found.gain * (face.grey - face.detail)
    step = _above_surroundings(surplus) / found.amplitude
    # Glare only adds light. Other print moves ink, so that some of the place is darker too.
    lightest, darkest = (cv2.dilate(signed, np.ones((odd(reach),) * 2, np.uint8)) for signed in (step, -step))
    streaks = (lightest > _STREAK_STEP) & (darkest < np.maximum(_STREAK_STEP, _HALO * lightest))
    one_way = np.abs(averaged(step, reach)) > _ONE_WAY * averaged(np.abs(step), reach) + _BLEMISH_STEP
    return Glare(washed_out, streaks, dilated(one_way, reach))


def _above_surroundings(values: Array) -> Array:
    height, width = values.shape
    coarse = cv2.resize(values, (width // _COARSE, height // _COARSE), interpolation=cv2.INTER_AREA)
    above: Array = values - cv2.resize(cv2.medianBlur(coarse, _SURROUNDINGS), (width, height))
    return above
