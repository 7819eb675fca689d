"""What the readers of all fields share."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from companion.core.cards import fold
from companion.vision.text.card_text import Word, box_of
from companion.vision.text.models import Box

SURE = 0.9
"""The least confidence of a letter that needs no second opinion. Sharp print gets 0.99, and most mistakes under 0.8."""
SAME_TEXT = 0.8
"""The `likeness` of a word to itself with one letter in five misread."""
SIGNED = re.compile(r"[+−–-] ?\d")


class Field(NamedTuple):
    """One value as it was read, in the form of a deck file's cell."""

    text: str = ""
    sure: bool = False
    box: Box | None = None
    words: tuple[Word, ...] = ()
    """Those that it used up, which no other field may have."""


def field_from(text: str, words: Sequence[Word], *, sure: bool = True) -> Field:
    if not words:
        return Field()
    return Field(text, sure and all(word.confidence > SURE for word in words), box_of(words), tuple(words))


@lru_cache(maxsize=4096)
def letters_of(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))


@lru_cache(maxsize=16384)
def likeness(one: str, other: str) -> float:
    """From 0 to 1, whatever the case, spaces and punctuation."""
    return SequenceMatcher(None, letters_of(one), letters_of(other), autojunk=False).ratio()
