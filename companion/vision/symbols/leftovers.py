"""Finds what is left of cards that show no whole outline: under others, or partly out of the picture.

A leftover is a patch in colours that the table lacks, with print in it and a straight edge of its own.
"""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from companion.frames import Frame
from companion.vision import geometry
from companion.vision.artwork.edges import straight_edges
from companion.vision.geometry import Array, Corners
from companion.vision.masks import dilated, eroded, filled, inset, opened, share, values_at
from companion.vision.pictures import colour_steps, scaled

_WIDTH, _LENGTH = 70, 108  # pixels of a card, in which the sizes below are given
_LONGEST = 1000  # pixels of the whole picture, at most
_CARDS_ACROSS = 7  # that a picture is taken to span if it shows no whole card
_RIM, _AROUND = 0.03, 1.5  # of the picture's width, and times a card's size: where most is table
_BINS_A_DOUBLING, _BINS = (3, 9, 9), 24  # of brightness, and of the two ratios between colours
_TABLE_AT_RIM, _TABLE_AROUND = 0.004, 0.04  # the least share of those places that a colour of the table has
_GAP, _THINNEST = 7, 9  # that is closed within a patch, and a patch that is more than a shadow or a sleeve
_LEAST_AREA = 0.12  # of a card's
_BOLD_STEP, _LEAST_PRINT = 22, 0.06  # grey levels, and the share of a patch with such steps; a hand has few
_LEAST_EDGE = 0.55  # of a card's width


def leftovers(frame: Frame, cards: Sequence[Corners]) -> Iterator[Corners]:
    """A card's outline over each, and several over one that is larger than a card."""
    widths = [min(geometry.sides(card)) for card in cards] or [max(frame.shape) / _CARDS_ACROSS]
    scale = min(_WIDTH / float(np.median(widths)), _LONGEST / max(frame.shape))
    small, places = scaled(frame, scale), [card * scale for card in cards]
    card_area = (float(np.median(widths)) * scale) ** 2 * _LENGTH / _WIDTH
    taken = dilated(filled(small.shape, places), 5)
    around = filled(small.shape, (geometry.enlarged(place, _AROUND) for place in places)).view(bool) & ~taken
    strange = ~_is_table(small, ~inset(small, _RIM) & ~taken, around) & ~taken
    strange = opened(eroded(dilated(opened(strange, 3), _GAP), _GAP) & ~taken, _THINNEST)
    _, labels, patches, _ = cv2.connectedComponentsWithStats(strange.view(np.uint8))
    large = [label for label, patch in enumerate(patches) if label and patch[4] > _LEAST_AREA * card_area]
    if not large:
        return
    printed = colour_steps(small) > _BOLD_STEP
    middles = straight_edges(small, _LEAST_EDGE * card_area**0.5 * (_WIDTH / _LENGTH) ** 0.5).mean(axis=1)
    for label in large:
        patch = labels == label
        has_edge = len(middles) and values_at((dilated(patch, 5) & ~taken).view(np.uint8), middles).any()
        if has_edge and share(printed, eroded(patch, 5)) > _LEAST_PRINT:
            points = np.argwhere(patch)[:, ::-1].astype(np.float32)
            for centre in _spread_over(points, int(len(points) / card_area + 1 - _LEAST_AREA) or 1):
                size = np.array([_WIDTH, _LENGTH]) * (card_area / (_WIDTH * _LENGTH)) ** 0.5
                yield (geometry.rectangle(tuple(size)) - size / 2 + centre) / scale


def _is_table(picture: Frame, rim: Array, around: Array) -> Array:
    """By a histogram of colours, so that a cloth may have several. A shadow changes only the brightness."""
    blue, green, red = cv2.split(np.log2(cv2.blur(picture, (3, 3)).astype(np.float32) + 16))
    axes = green - 4, red - green, blue - green
    bins = [
        (axis * fine + _BINS / 2).astype(int).clip(0, _BINS - 1)
        for axis, fine in zip(axes, _BINS_A_DOUBLING, strict=True)
    ]
    colours = np.ravel_multi_index(bins, (_BINS,) * 3)
    usual = np.zeros(_BINS**3, bool)
    for part, least in ((rim, _TABLE_AT_RIM), (around, _TABLE_AROUND)):
        usual |= np.bincount(colours[part], minlength=_BINS**3) > least * part.sum()
    cube = usual.reshape(_BINS, -1)
    is_table: Array = (cube | np.roll(cube, 1, axis=0) | np.roll(cube, -1, axis=0)).ravel()[colours]
    return is_table


def _spread_over(points: Array, number: int) -> Iterator[Array]:
    """The middles of so many equal parts of a patch, along its length."""
    along = points @ np.linalg.eigh(np.cov(points.T))[1][:, -1]
    return (part.mean(axis=0) for part in np.array_split(points[along.argsort()], number))
