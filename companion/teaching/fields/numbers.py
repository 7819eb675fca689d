"""A horse's four values and its TB, and an assist's points."""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise, product
from statistics import median
from typing import NamedTuple

from companion.core.cards import Assist, Card, EventType, Horse
from companion.teaching.fields.field import SAME_TEXT, SURE, Field, letters_of, likeness
from companion.vision.text.card_text import CardText, Word
from companion.vision.text.models import Box

_LABELS = {
    **{kind.value: (kind.value, kind[0], kind[:4], kind[:5], kind[:3]) for kind in EventType},
    "tb": ("tb", "tiebreaker", "breaker", "tiebreak"),
    "points": ("points", "point", "pts"),
}
_MISREAD_DIGITS = str.maketrans("OoQIl|", "000111")
_LABELLED = re.compile(r"\W*(TB|[JHDE]|)\W*([\dOoQIl|]{1,3})\W*")
_AMONG_LETTERS = re.compile(r"(\D*)(\d{1,3})\D*")
_REACH = (0.9, 0.3)  # of a number's height, across and down; a second digit moves a number along its line
_HEIGHT_RANGE = 1.6  # factor between the heights of one field's boxes on two cards
_ROW_REACH, _STACK_REACH = 12, 1.7  # heights from a number to a label: along its row, and above or below
_FAIRLY_SURE = 0.6  # confidence that is enough when two readings agree
_HIGHEST_VALUE = 12  # above it, the dot or a box's edge has more likely been read as a digit
_MOST_CANDIDATES = 6  # places that show the same number
# What speaks for a number being a given field. Reading order only settles what nothing else does.
_BY_LABEL, _BY_OTHER_EXAMPLE, _BY_EQUAL_HEIGHT, _BY_ORDER = 4, 3, 2, 0.25


class Number(NamedTuple):
    value: int
    label: str
    """The letters before it in the same word, as in "H6"."""
    word: Word


class NumberPlace(NamedTuple):
    number: Number
    """As it stands on the example."""
    sure: bool
    """False if the example shows the same number twice, and nothing tells which is this field."""


def numbers_of(card: Card) -> dict[str, int]:
    if isinstance(card, Horse):
        return {kind.value: card.value(kind) for kind in EventType} | {"tb": card.tb}
    return {"points": card.points} if isinstance(card, Assist) else {}


def numbers_in(words: Sequence[Word]) -> list[Number]:
    found = ((_LABELLED.fullmatch(word.text) or _AMONG_LETTERS.fullmatch(word.text), word) for word in words)
    return [
        Number(int(match[2].translate(_MISREAD_DIGITS)), letters_of(match[1]), word) for match, word in found if match
    ]


def find_numbers(
    card: Card, text: CardText, name: Sequence[Word], others: Sequence[tuple[Card, CardText]]
) -> dict[str, NumberPlace]:
    """Where an example's numbers stand. `others` are further examples of its kind."""
    wanted = numbers_of(card)
    printed = numbers_in([word for word in text.words if word not in name])
    values = [number.value for number in printed]
    if any(values.count(value) < [*wanted.values()].count(value) for value in wanted.values()):
        for lone in numbers_in(text.lone_numbers()):
            printed = [number for number in printed if number.value in wanted.values() or not _same_place(number, lone)]
            if lone.word.confidence > SURE and not any(_same_place(number, lone) for number in printed):
                printed.append(lone)
    evidence = {
        column: {number: _evidence(column, number, text, others) for number in printed if number.value == value}
        for column, value in wanted.items()
    }
    options = [[*sorted(support, key=support.__getitem__)[-_MOST_CANDIDATES:], None] for support in evidence.values()]
    choices = [
        {column: number for column, number in zip(wanted, numbers, strict=True) if number}
        for numbers in product(*options)
    ]
    scored = [
        ((len(choice), sum(evidence[column][number] for column, number in choice.items()) + _tidiness(choice)), choice)
        for choice in choices
        if len(set(choice.values())) == len(choice)
    ]
    (found, score), best = max(scored, key=lambda scoring: scoring[0])
    margin = _BY_ORDER / 2 if _steps_in_order(best) == len(EventType) - 1 else 1
    rivals = [choice for (size, other), choice in scored if size == found and other > score - margin]
    return {
        column: NumberPlace(number, all(rival.get(column) == number for rival in rivals))
        for column, number in best.items()
    }


def number_near(place: Box, text: CardText) -> Number | None:
    """Among the lines that were found."""
    reach = place.padded(_REACH[0] * place.height, _REACH[1] * place.height)
    near = [
        number
        for number in numbers_in(text.words)
        if reach.holds(number.word.box.centre)
        and 1 / _HEIGHT_RANGE < number.word.box.height / place.height < _HEIGHT_RANGE
    ]
    return min(near, key=lambda number: math.dist(number.word.box.centre, place.centre), default=None)


def read_number(column: str, place: NumberPlace, text: CardText) -> Field:
    example, box = place.number, place.number.word.box
    first = number_near(box, text)

    def is_usual(number: Number) -> bool:
        # A lost label may have become a digit, as "J5" becomes "15".
        has_label = number.label == example.label or number.label in _LABELS[column]
        if column == "tb":
            return has_label or (not number.label and number.value < 100)
        return number.value < 10 or (
            has_label and (example.value >= 10 or (bool(number.label) and number.value <= _HIGHEST_VALUE))
        )

    readings = [first] if first else []
    if not first or first.word.confidence < SURE or not is_usual(first):
        room = box.height * (0.35 if column == "tb" else 0.1)  # a TB may have a digit more than the example's
        readings += numbers_in(text.words_at(box.padded(room)))[:1]
        readings += [] if first else numbers_in(text.words_at(box.padded(room / 2, -box.height / 20)))[:1]
    if not readings:
        return Field(box=box)
    best = max(readings, key=lambda number: (is_usual(number), number.word.confidence))
    agreed = all(number.value == best.value for number in readings if is_usual(number))
    enough = _FAIRLY_SURE if sum(map(is_usual, readings)) > 1 else SURE
    mislabelled = column != "points" and _other_label(best.label, column)
    sure = place.sure and agreed and is_usual(best) and best.word.confidence > enough and not mislabelled
    return Field(str(best.value), sure, first.word.box if first else box, (first.word,) if first else ())


def _same_place(one: Number, other: Number) -> bool:
    return one.word.box.overlap(other.word.box) > 1 / 2


def _other_label(label: str, column: str) -> bool:
    return any(label in labels for other, labels in _LABELS.items() if other != column)


def _evidence(column: str, number: Number, text: CardText, others: Sequence[tuple[Card, CardText]]) -> float:
    label = _label_of(number, text)
    score = 0.0 if label is None else _BY_LABEL if label == column else -_BY_LABEL * (column != "points")
    for card, other in others:
        there = number_near(number.word.box, other) or next(iter(numbers_in(other.words_at(number.word.box))), None)
        score += _BY_OTHER_EXAMPLE * bool(there and there.value == numbers_of(card)[column])
    # Small print, such as a collector's number, is seldom a value; and a plus sign marks points.
    return score + math.log2(number.word.box.height) * 2 + (column == "points" and "+" in number.word.text)


def _label_of(number: Number, text: CardText) -> str | None:
    """The column that the nearest label names: in the same word, before it in its row, or close above or below."""
    box = number.word.box

    def distance(word: Word) -> float:
        (x, y), height = word.box.centre, box.height
        if abs(y - box.centre[1]) < height / 2:
            gap = (box.left - word.box.right if x < box.left else 2 * (word.box.left - box.right)) / height
            return gap / _ROW_REACH if gap < (_ROW_REACH if x < box.left else 2) else math.inf
        is_stacked = abs(x - box.centre[0]) < height and abs(y - box.centre[1]) < _STACK_REACH * height
        return abs(y - box.centre[1]) / height / _ROW_REACH if is_stacked else math.inf

    near = sorted((word for word in text.words if distance(word) < math.inf), key=distance)
    for label in (number.label, *(word.text for word in near)):
        for column, labels in _LABELS.items():
            if letters_of(label) in labels or likeness(label, labels[0]) > SAME_TEXT:
                return column
    return None


def _tidiness(choice: Mapping[str, Number]) -> float:
    """A horse's four values are printed alike, and most often in the rulebook's order."""
    heights = [choice[kind].word.box.height for kind in EventType if kind in choice]
    alike = sum(abs(height / median(heights) - 1) < 0.2 for height in heights)
    boxes = [choice[kind].word.box for kind in EventType if kind in choice]
    in_line = sum(
        abs(one.centre[0] - other.centre[0]) < one.height / 2 or abs(one.centre[1] - other.centre[1]) < one.height / 2
        for one, other in product(boxes, boxes)
    )
    return _BY_EQUAL_HEIGHT * alike + in_line / 2 + _BY_ORDER * _steps_in_order(choice)


def _steps_in_order(choice: Mapping[str, Number]) -> int:
    boxes = [choice[kind].word.box for kind in EventType if kind in choice]
    return sum(
        after.left > before.left if abs(after.top - before.top) < before.height / 2 else after.top > before.top
        for before, after in pairwise(boxes)
    )
