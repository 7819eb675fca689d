"""Every code that a deck's cards can bear, to be looked up by text or by likeness."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from companion import limits
from companion.core.cards import Card
from companion.decks import codes
from companion.vision.geometry import Array

_AT_A_TIME = 2000
"""Codes drawn in one go, which bounds the memory that a huge deck takes."""


def _data_modules() -> Array:
    data = np.ones((codes.MODULES, codes.MODULES), bool)
    data[:9, :9] = data[:9, -8:] = data[-8:, :9] = data[6, :] = data[:, 6] = False
    return data


DATA = _data_modules()
"""The 208 modules in which codes differ; the rest are finder squares, timing and format."""
CHECKS = DATA & (np.arange(codes.MODULES) < 15)
"""The 136 of those that correct errors. Half of them change with any one letter of the text."""


class Printed(NamedTuple):
    card: Card
    copy: int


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
        texts, self.cards = list(self.printed), list(self.printed.values())
        self.signs = np.empty((len(texts), np.count_nonzero(DATA)), np.float32)
        """The data modules of each code: 1 for paper and -1 for ink."""
        for start in range(0, len(texts), _AT_A_TIME):
            self.signs[start : start + _AT_A_TIME] = 1 - 2 * codes.patterns(texts[start : start + _AT_A_TIME])[:, DATA]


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

    def nearest(self, estimate: Array) -> Iterator[tuple[Printed, Array]]:
        """The first copy that is most like an estimate of the data modules, with its own; and then the twin."""
        for shelf in (self._twins if twins else self._firsts for twins in (False, True) if self._cards):
            row = int((shelf.signs @ estimate).argmax())
            yield shelf.cards[row], shelf.signs[row]
