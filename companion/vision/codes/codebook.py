"""Every code that a deck's cards can bear, to be looked up by text or by likeness."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from companion import limits
from companion.core.cards import Card
from companion.decks import codes
from companion.vision.geometry import Array

_BYTES = 32
"""A code takes 26, but OpenCV's Hamming distance is quickest on 32."""
_UNRIVALLED = 52
"""An estimate hardly ever comes within so many modules of a code that it does not show."""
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
_DATA_PLACES = np.flatnonzero(DATA)
_EITHER_WAY = np.array([_DATA_PLACES, np.arange(DATA.size).reshape(DATA.shape).T[DATA]])


class Printed(NamedTuple):
    card: Card
    copy: int


class Nearest(NamedTuple):
    distance: int
    """In modules."""
    text: str
    mirrored: bool


class _Shelf:
    """Some copies of some cards."""

    def __init__(self, cards: Sequence[Card], copies: range) -> None:
        self.printed: dict[str, Printed] = {}
        for copy in copies:
            for card in reversed(cards):  # Of two cards with one code, the first has it.
                own, *earlier = codes.codes_of(card, copy)
                self.printed[own] = Printed(card, copy)
                for text in earlier:
                    self.printed.setdefault(text, Printed(card, copy))
        self._texts = list(self.printed)
        self._rows = {text: row for row, text in enumerate(self._texts)}
        self._bits = np.zeros((len(self._texts), _BYTES), np.uint8)
        for start in range(0, len(self._texts), _AT_A_TIME):
            paper = ~codes.patterns(self._texts[start : start + _AT_A_TIME])
            self._bits[start : start + _AT_A_TIME] = _packed(paper[:, DATA])

    def modules(self, text: str) -> Array:
        modules = ANY_CODE.copy()
        modules.put(_DATA_PLACES, np.unpackbits(self._bits[self._rows[text]]))
        return modules

    def nearest(self, estimates: Array) -> list[Nearest]:
        either_way = _packed(estimates.reshape(-1, DATA.size).take(_EITHER_WAY.ravel(), axis=1) > 0.5)
        found = cv2.batchDistance(either_way, self._bits, cv2.CV_32S, normType=cv2.NORM_HAMMING, K=1)
        ways = [
            Nearest(distance, self._texts[row], mirrored=bool(index % 2))
            for index, (distance, row) in enumerate(np.hstack(found).tolist())
        ]
        return list(map(min, ways[::2], ways[1::2]))


class Codebook:
    def __init__(self, cards: Iterable[Card]) -> None:
        self._cards = list(cards)
        self._firsts = _Shelf(self._cards, range(1, 2))

    @cached_property
    def _twins(self) -> _Shelf:
        """Most games never show one, and they are most of the codes."""
        return _Shelf(self._cards, range(2, limits.COPIES + 1))

    def get(self, text: str) -> Printed | None:
        if not codes.CODE_FORM.fullmatch(text):
            return None
        return self._firsts.printed.get(text) or self._twins.printed.get(text)

    def modules(self, text: str) -> Array:
        """A known code, with paper as 1 and ink as 0."""
        return (self._firsts if text in self._firsts.printed else self._twins).modules(text)

    def nearest(self, estimates: Array) -> list[Nearest]:
        """The known code most like each estimate of a code's modules. An empty codebook gives none."""
        nearest = self._firsts.nearest(estimates) if self._cards else []
        if rivalled := [index for index, first in enumerate(nearest) if first.distance >= _UNRIVALLED]:
            for index, twin in zip(rivalled, self._twins.nearest(estimates[rivalled]), strict=True):
                nearest[index] = min(nearest[index], twin)
        return nearest


def _packed(data: Array) -> Array:
    """A row of bytes for each code's worth of data modules."""
    bits = np.packbits(data.reshape(-1, len(_DATA_PLACES)), axis=1)
    packed = np.zeros((len(bits), _BYTES), np.uint8)
    packed[:, : bits.shape[1]] = bits
    return packed
