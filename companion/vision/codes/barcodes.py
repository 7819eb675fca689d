"""Reads barcodes of every format, but only where one may be, since that costs more than all the rest of a search."""

import math
from collections import Counter
from collections.abc import Sequence

import cv2
import numpy as np

from companion.vision.codes import decoders
from companion.vision.codes.findings import CodeFindings
from companion.vision.codes.levels import Level
from companion.vision.geometry import Array
from companion.vision.pictures import binned

_CELL, _QUIET_ZONE = 8, 5
"""Pixels along a cell in the map of where barcodes may be, and cells of margin that the decoder gets round one."""
_COARSE = 3
"""A barcode too coarse to show as thin lines can still be read in a picture that is so many times smaller."""
_LABEL_MARGIN = 0.15
"""Of a label's size. It takes in the quiet zone, and any bars that were too broad to count as print."""


def read_barcodes(grey: Array, levels: Sequence[Level], found: CodeFindings) -> Counter[str]:
    """In what a finished search has left of a picture."""
    # Among checks, what passes for an unread card may be a barcode.
    if not found.cards or not all(card.printed for card in found.cards):
        return Counter(decoders.decode_all(grey))
    for level in levels:
        level.explain(found.outlines)
    places: Array = np.zeros([math.ceil(side / _CELL) for side in grey.shape], np.uint8)
    coarse: list[str] = []
    if any(level.is_patterned() for level in levels):
        if min(levels, key=lambda level: level.reduction).is_finely_busy():
            return Counter(decoders.decode_all(grey))
        coarse = decoders.decode_all(binned(grey, _COARSE))
    else:
        for level in levels:
            places |= cv2.resize(level.busy(), places.shape[::-1], interpolation=cv2.INTER_LINEAR)
        places = cv2.dilate(places, np.ones((3, 3), np.uint8), iterations=_QUIET_ZONE)
    for outline in found.labels:
        left, top, width, height = cv2.boundingRect(outline / _CELL)
        margin = math.ceil(_LABEL_MARGIN * max(width, height))
        places[max(top - margin, 0) : top + height + margin, max(left - margin, 0) : left + width + margin] = 255
    boxes = (cv2.connectedComponentsWithStats(places)[2][1:, :4] * _CELL).tolist()
    parts = (grey[top : top + height, left : left + width] for left, top, width, height in boxes)
    return Counter(coarse) | Counter(text for part in parts for text in decoders.decode_all(part))
