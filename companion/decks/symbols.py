"""A symbol's word: "Hearts" and "heart" are one symbol, and a word in another language keeps its spelling."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace

from companion.core.cards import IRREGULAR_PLURALS, Card, SymbolCard, fold, is_english, plural

_SINGULARS = {many: one for one, many in IRREGULAR_PLURALS.items()}
_AS_EMOJI = "\ufe0f"
"""A phone's keyboard puts this unseen sign after ♥, and a computer's does not."""


def symbol_word(text: str) -> str:
    """In lower case, and singular only if it is the plural of an English noun that we know."""
    word = " ".join(unicodedata.normalize("NFKC", text).lower().replace(_AS_EMOJI, "").split()).rstrip(". ")
    one = singular(word)
    return one if is_english(one) and plural(one) == word else word


def with_symbols_spelt_alike(cards: Iterable[Card]) -> list[Card]:
    """A deck that has both "newt" and "newts" means one symbol, and gets the shorter spelling throughout."""
    cards = list(cards)
    spellings: dict[str, str] = {}
    for symbol in sorted((card.symbol for card in cards if isinstance(card, SymbolCard)), key=len):
        spellings.setdefault(singular(fold(symbol)), symbol)
    return [
        replace(card, symbol=spellings[singular(fold(card.symbol))]) if isinstance(card, SymbolCard) else card
        for card in cards
    ]


def singular(word: str) -> str:
    """What the singular would be if the word were English. It is for comparing words, not for showing them."""
    if word in _SINGULARS:
        return _SINGULARS[word]
    if word in IRREGULAR_PLURALS or word.endswith(("ss", "us", "is")) or len(word) < 3:
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return re.sub(r"((?<=ss)|(?<=[^a]x)|(?<=[cs]h)|(?<=[^aeiou]us))es$|(?<=\w)s$", "", word)
