"""Pairs the phrases in a printed list with their points.

A list may read "Star +2", "+2 Star", "Add 2 for Star" or "Favor +2: Star, Pepper". A heading may give the sign or the
points for the rows below it, and an entry may run over the end of a row.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from companion.teaching.fields.field import SAME_TEXT, SIGNED, likeness
from companion.vision.text.card_text import Word, text_of

_PLUS = r"favou?r(?:s|ed|ite|ites)?|bonus|adds?|gains?|earns?|plus"
_MINUS = r"penalt(?:y|ies)|penali[sz]e[sd]|subtracts?|deducts?|loses?|minus"
_SIGN_WORD = re.compile(rf"(?i)\b(?:({_PLUS})|{_MINUS})\b")
_FILLER = re.compile(
    rf"(?i)\b({_PLUS}|{_MINUS}|horses?|extra|points?|pts?|for|to|from|all|any|each|and|if|gets?|main|event)\b"
)
_POINTS = re.compile(r"((?<!\d)(?!(?<=\b[A-Z])-)[+-] ?(?:10|\d|[Il])\b|(?<![\w./#-])\d\b(?![./]\d))")
_SMALL_PRINT = re.compile(r"©|\b\d{4}\b")
_DASHES = str.maketrans("−–—’", "---'")
_PUNCTUATION = " .,:;()•●·*-_=|"
_COLUMN_GAP = 2  # line heights; two headings that are nearer are one, such as "Favor and penalty"

Row = list[Word]


class Entry(NamedTuple):
    """A phrase and its points. Either may be missing."""

    phrase: str
    points: str
    """As printed, with or without a sign."""
    row: Row
    said_sign: str = ""
    """What a word such as "penalty" says of the points, if anything."""
    points_first: bool = False


def entries_in(rows: Sequence[Row], is_known: Callable[[str], object]) -> list[Entry]:
    """`is_known` says whether a phrase is one that the list may hold."""
    entries = [entry for at in range(len(rows)) for entry in _entries(rows[at], rows[:at])]
    entries = [part for entry in _rejoined(entries, is_known) for part in _apart(entry, is_known)]
    return _with_shared_points(entries, is_known)


def without_filler(phrase: str) -> str:
    return " ".join(_FILLER.sub(" ", phrase).split()).strip(_PUNCTUATION)


def gives_points(row: Row) -> bool:
    printed = text_of(row)
    return bool(SIGNED.search(printed) or (_SIGN_WORD.search(printed) and _POINTS.search(printed)))


def is_home(phrase: str) -> bool:
    return any(likeness(word, home) >= SAME_TEXT for word in phrase.split() for home in ("home", "homeclub", "host"))


def _entries(row: Row, above: Sequence[Row]) -> Iterator[Entry]:
    printed, sign = text_of(row).translate(_DASHES), ""
    if _SMALL_PRINT.search(printed):
        return
    for piece in re.split(r"[,;•·|]|(?<=\w\w\w)\. (?=[A-Z])", printed):
        parts = _POINTS.split(piece)
        phrases, points = [part.strip(_PUNCTUATION) for part in parts[::2]], parts[1::2]
        starts, ends = (not without_filler(phrases[at]) for at in (0, -1))
        first = bool(points) and starts and (not ends or len(points) == 1)
        for at, (phrase, number) in enumerate(zip(phrases[first:], [*points, ""], strict=False)):
            sign = _sign_in(phrases[at]) or sign or _sign_in(piece)
            if without_filler(phrase) or number:
                yield Entry(phrase, number, row, sign or _heading_sign(phrase, row, above), first)


def _sign_in(text: str) -> str:
    signs = {"+" if match[1] else "-" for match in _SIGN_WORD.finditer(text)}
    return signs.pop() if len(signs) == 1 else ""


def _heading_sign(phrase: str, row: Row, above: Sequence[Row]) -> str:
    """That of the last heading, or of the nearer of two that stand over columns."""
    heading = next((line_above for line_above in reversed(above) if _SIGN_WORD.search(text_of(line_above))), [])
    headings = [word for word in heading if _sign_in(word.text)]
    has_columns = any(b.box.left - a.box.right > _COLUMN_GAP * a.box.height for a, b in pairwise(heading))
    if not has_columns or not headings:
        return _sign_in(text_of(heading))
    x = max(row, key=lambda word: likeness(word.text, phrase)).box.centre[0]
    return _sign_in(min(headings, key=lambda word: abs(word.box.centre[0] - x)).text)


def _rejoined(entries: list[Entry], is_known: Callable[[str], object]) -> list[Entry]:
    """Joins the two halves of an entry that runs over the end of a row."""
    joined: list[Entry] = []
    for entry in entries:
        if joined and joined[-1].row is not entry.row and not (joined[-1].points and entry.points):
            last = joined[-1]
            phrase = f"{last.phrase} {entry.phrase}".strip()
            halves = [piece.phrase for piece in (last, entry) if without_filler(piece.phrase)]
            goes_on_about_home = is_home(last.phrase) and not is_known(entry.phrase) and not last.points
            is_heading = entry.points_first and _SIGN_WORD.search(text_of(entry.row))
            if not is_heading and (is_known(phrase) or goes_on_about_home or len(halves) == 1):
                points, first = last.points or entry.points, bool(last.points) and last.points_first
                joined[-1] = Entry(phrase, points, last.row + entry.row, last.said_sign or entry.said_sign, first)
                continue
        joined.append(entry)
    return joined


def _apart(entry: Entry, is_known: Callable[[str], object]) -> list[Entry]:
    """Two entries for "Star and Pepper", unless that is one name."""
    parts = [piece for piece in re.split(r"(?i)\band\b|\bor\b|[&/]", entry.phrase) if without_filler(piece)]
    is_several = len(parts) > 1 and all(map(is_known, parts)) and not is_known(entry.phrase)
    return [entry._replace(phrase=part.strip()) for part in parts] if is_several else [entry]


def _with_shared_points(entries: list[Entry], is_known: Callable[[str], object]) -> list[Entry]:
    """Phrases in a run with commas, or under one heading, have the points that stand at its start or its end."""
    entries = list(entries)
    for step in (1, -1):
        for giver, taker in pairwise(range(len(entries))[::step]):
            given, entry = entries[giver], entries[taker]
            if entry.points or not given.points or given.points_first != (step == 1) or is_home(given.phrase):
                continue
            earlier = given if step == 1 else entry
            is_one_run = bool(set(given.row) & set(entry.row)) or earlier.row[-1].text.endswith(",")
            if is_one_run or (step == 1 and is_known(entry.phrase) and _sign_in(text_of(given.row))):
                entries[taker] = given._replace(phrase=entry.phrase, row=given.row + entry.row)
    return entries
