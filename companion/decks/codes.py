"""The QR code printed on a card.

Printed cards are stored data: neither a code's text nor its pattern may ever change.
"""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from companion.core.cards import Card, fold
from companion.decks.ids import earlier_ids

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MODULES = 21
"""Version 1. At level H it holds ten capitals or digits."""
CODE_FORM = re.compile(r"[A-Z][0-9A-Z]{9}")
"""It starts with a letter so that no spreadsheet takes it for a number."""

_DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ $%*+-./:"
_MASK = 2
"""One of the eight QR masks. It is fixed, so that a code's pattern follows from its text alone."""
_PAIRS, _BITS_A_PAIR = 5, 11
"""A QR code stores capitals and digits two at a time."""


def code_of(card: Card, copy: int = 1) -> str:
    """The text in the code of one printed copy. Twins' codes are unrelated, so no misprint turns one into another."""
    origin = card.code or f"{fold(card.id)}\n{fold(card.name)}"
    first = origin if CODE_FORM.fullmatch(origin) else _digest(origin)
    return first if copy == 1 else _digest(f"{first}\n{copy}")


def codes_of(card: Card, copy: int = 1) -> list[str]:
    """`code_of`, and then the codes that the card had if a spreadsheet has since changed its id."""
    own = code_of(card, copy)
    earlier = earlier_ids(card.id)
    if not earlier or (card.code and card.code != code_of(replace(card, code=""))):
        return [own]
    return list(dict.fromkeys([own, *(code_of(replace(card, id=card_id, code=""), copy) for card_id in earlier)]))


def _digest(text: str) -> str:
    number, letter = divmod(int.from_bytes(hashlib.sha256(text.encode()).digest()[:8]), 26)
    return _DIGITS[10 + letter] + "".join([_DIGITS[number // 36**place % 36] for place in range(9)])


def pattern(code: str) -> list[list[bool]]:
    """The code's modules, row by row; True is ink."""
    import segno

    symbol = segno.make_qr(code, version=1, error="h", mode="alphanumeric", mask=_MASK)
    return [[bool(module) for module in row] for row in symbol.matrix]


def patterns(codes: Sequence[str]) -> "NDArray[np.bool_]":
    """`pattern` of many codes at once, shaped (codes, 21, 21).

    With the mask fixed, a pattern is the blank one XOR one difference per payload bit, which is some hundred times
    quicker than encoding each of a deck's thousands of twins.
    """
    import numpy as np

    blank, differences = _basis()
    letters = np.frombuffer("".join(codes).encode("ascii"), np.uint8).astype(np.int32).reshape(-1, _PAIRS, 2)
    digits = np.where(letters >= ord("A"), letters - ord("A") + 10, letters - ord("0"))
    bits = (digits[..., 0] * 45 + digits[..., 1])[..., None] >> np.arange(_BITS_A_PAIR) & 1
    flips = (bits.reshape(-1, len(differences)).astype(np.float32) @ differences).astype(np.uint8) & 1
    return np.asarray(flips.astype(bool) ^ blank).reshape(-1, MODULES, MODULES)


@cache
def _basis() -> "tuple[NDArray[np.bool_], NDArray[np.float32]]":
    import numpy as np

    blank = np.array(pattern("00" * _PAIRS)).ravel()
    one_bit_codes = [
        "00" * pair + _DIGITS[2**bit // 45] + _DIGITS[2**bit % 45] + "00" * (_PAIRS - 1 - pair)
        for pair in range(_PAIRS)
        for bit in range(_BITS_A_PAIR)
    ]
    return blank, np.array([np.array(pattern(code)).ravel() ^ blank for code in one_bit_codes], np.float32)
