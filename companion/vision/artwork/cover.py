"""Tells the part of a card that something covers from the part that is merely printed differently."""

import cv2
import numpy as np

from companion.vision.artwork.differences import MARGIN
from companion.vision.geometry import Array
from companion.vision.masks import dilated, eroded, inset, opened, share

BORDER = 0.09  # card widths; the frame that most cards have round their picture
_CORE = 0.16  # card widths from the edge; outside this, a sleeve or another edition may differ all the way round
_HULL_SLACK = 1 / 16  # card widths; the card is taken to show this far beyond the detail that agrees
_FOREIGN_ENTRY = 0.06  # card widths of edge; a fingertip of another colour crosses at least so much
_BROAD_ENTRY, _BROAD_AREA = 0.25, 0.08  # card widths of edge, and card areas: a cover in the card's own colours
_SMALL_COVER = 0.1  # of the card's core; so little may be hidden without touching its border
_MIDDLE_PER_BORDER = 2.5  # a cover hides at most this many times more of the middle than of the border
_FINGER = 1 / 12  # card widths; nothing thinner covers a card
_SHADOW = 1 / 5  # card widths; a cover's shadow and blurred edge reach half this far


def uncovered_picture(inked: Array, same: Array, differs: Array, foreign: Array) -> Array:
    """A mask of what shows of a richly drawn card. Any difference that comes in over its edge is a cover."""
    uncovered, middle = _not_reached_from_edge(differs, foreign, same), inset(same, BORDER)
    hidden = share(~uncovered, inset(same, _CORE))
    # Whatever hides much of a card hides some of its border too.
    if hidden > _SMALL_COVER + _MIDDLE_PER_BORDER * share(~same & ~uncovered, inked & ~middle):
        return inset(same, MARGIN)
    return uncovered


def uncovered_ground(foreign: Array) -> Array:
    """A mask of what shows of a plain card. Only something of another colour that crosses its edge is a cover.

    Plain cards share so much that anything laxer would explain away the very marks that tell them apart.
    """
    width = foreign.shape[1]
    inside = inset(foreign, MARGIN)
    count, blobs = cv2.connectedComponents(opened(foreign, _FINGER * width).view(np.uint8))
    crosses = np.bincount(blobs[~inset(foreign, MARGIN / 2)], minlength=count) > 0
    crosses[0] = False
    uncovered: Array = inside & ~dilated(crosses[blobs.astype(np.intp)], _SHADOW * width)
    return uncovered


def _not_reached_from_edge(differs: Array, foreign: Array, same: Array) -> Array:
    width = same.shape[1]
    hull = np.zeros(same.shape, np.uint8)
    pieces, _ = cv2.findContours(eroded(same, 3).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    cv2.fillConvexPoly(hull, cv2.convexHull(np.concatenate(pieces)), (1,))
    shown = dilated(hull.view(bool), _HULL_SLACK * width) & inset(same, MARGIN)
    count, blobs = cv2.connectedComponents(((differs | foreign) & shown).view(np.uint8))
    rim = shown & ~eroded(shown, 3)
    areas, on_rim, foreign_rim = (np.bincount(blobs[mask], minlength=count) for mask in (shown, rim, rim & foreign))
    broad = (on_rim > _BROAD_ENTRY * width) & (areas > _BROAD_AREA * same.size)
    cover = (foreign_rim > _FOREIGN_ENTRY * width) | broad
    cover[0] = False
    uncovered: Array = shown & ~cover[blobs.astype(np.intp)]
    return uncovered
