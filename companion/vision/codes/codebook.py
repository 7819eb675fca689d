"""Private. Every code that a deck's cards can bear, to be looked up by text or by likeness."""

from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np

from companion import limits
from companion.decks import codes
from companion.rules.cards import Card
from companion.vision.codes.pose import Array

_AT_A_TIME = 2000
"""Codes drawn in one go, which bounds the memory that a huge deck takes."""


def _data_modules() -> Array:
    data = np.ones((codes.MODULES, codes.MODULES), bool)
    data[:9, :9] = data[:9, -8:] = data[-8:, :9] = data[6, :] = data[:, 6] = False
    return data


DATA = _data_modules()
"""The 208 modules in which codes differ; the rest are finder squares, timing and format."""
ANY_CODE = np.where(DATA, 0.5, ~codes.patterns(["0" * 10])[0]).astype(np.float32)
"""What all our codes have in common: paper is 1, ink 0, and data halfway."""


class Printed(NamedTuple):
    card: Card
    copy: int


class Codebook:
    def __init__(self, cards: Iterable[Card]) -> None:
        cards = list(cards)
        self._printed: dict[str, Printed] = {}
        for copy in range(1, limits.COPIES + 1):
            for card in cards:
                self._printed.setdefault(codes.code_of(card, copy), Printed(card, copy))
        self._texts = list(self._printed)
        self._rows = {text: row for row, text in enumerate(self._texts)}
        # 32 bytes a code, the length for which OpenCV's Hamming distance is quickest.
        self._bits = np.zeros((len(self._texts), 32), np.uint8)
        for start in range(0, len(self._texts), _AT_A_TIME):
            paper = ~codes.patterns(self._texts[start : start + _AT_A_TIME])
            self._bits[start : start + _AT_A_TIME, : DATA.sum() // 8] = np.packbits(paper[:, DATA], axis=1)

    def get(self, text: str) -> Printed | None:
        return self._printed.get(text)

    def modules(self, text: str) -> Array:
        """A known code, with paper as 1 and ink as 0."""
        modules = ANY_CODE.copy()
        modules[DATA] = np.unpackbits(self._bits[self._rows[text]], count=np.count_nonzero(DATA))
        return modules

    def nearest(self, modules: Array) -> tuple[str, bool] | None:
        """The known code most like an estimate of the modules, and whether the estimate shows it in a mirror."""
        if not self._texts:
            return None
        paper = modules > 0.5
        wanted = np.zeros((2, 32), np.uint8)
        bits = np.packbits([paper[DATA], paper.T[DATA]], axis=1)
        wanted[:, : bits.shape[1]] = bits
        distances, rows = cv2.batchDistance(wanted, self._bits, cv2.CV_32S, normType=cv2.NORM_HAMMING, K=1)
        mirrored = int(distances.argmin())
        return self._texts[rows[mirrored, 0]], bool(mirrored)
