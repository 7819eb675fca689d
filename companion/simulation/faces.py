"""The pictures on simulated cards and labels."""

from functools import cache, lru_cache

import cv2
import numpy as np

from companion.core.cards import Card
from companion.decks.codes import pattern
from companion.frames import Frame
from companion.printing.backs import render_back
from companion.printing.faces import render_face

_BACKS: dict[type[Card], Frame] = {}


@lru_cache(maxsize=256)
def printed(card: Card, copy: int = 1) -> Frame:
    return cv2.cvtColor(np.asarray(render_face(card, copy, dpi=110)), cv2.COLOR_RGB2BGR)


def printed_back(card: Card) -> Frame:
    """As seen through the card from its face. All cards of one kind have the same."""
    if type(card) not in _BACKS:
        _BACKS[type(card)] = cv2.cvtColor(np.asarray(render_back(card, dpi=80))[:, ::-1], cv2.COLOR_RGB2BGR)
    return _BACKS[type(card)]


@cache
def foreign_label(text: str) -> Frame:
    """Another product's code, of the same make as ours, on white paper."""
    modules = np.pad(np.where(pattern(text), 0, 255).astype(np.uint8), 4, constant_values=255)
    return cv2.cvtColor(cv2.resize(modules, None, fx=8, fy=8, interpolation=cv2.INTER_NEAREST), cv2.COLOR_GRAY2BGR)
