"""Ids that a spreadsheet takes for something else, and saves changed: 007 as 7, 1E2 as 100, and 3-4 as 04-Mar.

A card's code comes from its id. So no such card is printed, and one that an earlier release printed is still read.
"""

import re
from functools import lru_cache
from itertools import permutations

from companion.core.cards import Card
from companion.invocation import respelt

_PADDED_DIGITS = 5
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_MONTH = "|".join([*_MONTHS, "sept", *(month[:3] for month in _MONTHS)])
_DATE = re.compile(rf"(?i)\d{{1,4}}(-\d{{1,4}}){{1,2}}|({_MONTH})-?\d{{1,4}}(-\d+)?|\d\d?-?({_MONTH})(-?\d+)?")
_NUMBER_OR_FORMULA = re.compile(rf"(?i)0\d{{{_PADDED_DIGITS},}}|\d{{12,}}|\d+e-?\d+|true|false|-.+")
"""Shorter numbers are safe, because they are read with any leading zeros."""


def why_unprintable(card: Card) -> str | None:
    if card.code or card.image or not (_DATE.fullmatch(card.id) or _NUMBER_OR_FORMULA.fullmatch(card.id)):
        return None
    return respelt(
        f'"{card.id}" cannot be printed, because a spreadsheet would change such an id, and the card would be lost. '
        "Use ids such as H01, or print the file that `companion deck export` writes, which keeps each card's code."
    )


@lru_cache(maxsize=1024)
def earlier_ids(card_id: str) -> tuple[str, ...]:
    """What an id may have been before a spreadsheet changed it."""
    if card_id.isascii() and card_id.isdigit():
        digits = str(int(card_id))
        zeros = len(digits) - len(digits.rstrip("0"))
        padded = (digits.zfill(width) for width in range(1, _PADDED_DIGITS + 1) if width >= len(digits))
        return *padded, *(f"{digits[:-power] or 0}e{power}" for power in range(1, zeros + 1))
    return _earlier_dates(card_id.lower()) if _DATE.fullmatch(card_id) else ()


def _earlier_dates(date: str) -> tuple[str, ...]:
    """Any two of its day, month and year, in either order. A spreadsheet supplies the third."""
    spellings: list[list[str]] = []
    for part in re.findall(r"\d+|[a-z]+", date):
        month = next((at for at, month in enumerate(_MONTHS, 1) if month[:3] == part[:3]), None)
        number = month or int(part)
        names = [_MONTHS[number - 1][:3], _MONTHS[number - 1]] if 1 <= number <= len(_MONTHS) else []
        spellings.append([str(number), f"{number % 100:02}", *names])
    pairs = ((first, second) for one, other in permutations(spellings, 2) for first in one for second in other)
    ids = (first + dash + second for first, second in pairs for dash in ("-", ""))
    return tuple(dict.fromkeys(filter(_DATE.fullmatch, ids)))
