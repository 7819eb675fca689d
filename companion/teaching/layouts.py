"""Where the values stand on a card that was typed in, and how well another card fits that."""

import re
from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np

from companion.core.cards import Card, Event, EventType, Horse, SymbolCard
from companion.decks.rows import cells_of
from companion.teaching.fields.field import SAME_TEXT, SIGNED, Field, likeness
from companion.teaching.fields.numbers import find_numbers, number_near, numbers_in, numbers_of, read_number
from companion.teaching.fields.phrases import (
    find_phrase,
    find_type,
    read_name,
    read_phrase,
    read_tags,
    read_type,
    type_named,
)
from companion.teaching.fields.point_lists import gives_points
from companion.teaching.fields.symbols import find_symbols
from companion.vision.geometry import Array
from companion.vision.pictures import scaled
from companion.vision.text.card_text import PER_MM, CardText, Word, box_of, text_of

FITS = 0.45
"""The least `fit` of a card to a layout by which it can be read."""
_MARGINS = (0, -4.5, -3, -1.5, 1.5, 3, 4.5)  # millimetres; a card may have been cut out along its printed frame
_BETTER_MARGIN = 0.08  # correlation by which another margin must beat none
_FRAME_SHARE = 0.3  # of a fit; the rest is the words, since the kinds of one deck often share a frame
_VALUE_WEIGHT = 3  # words that a number or a type is worth in a fit, since those set the kinds apart
_SAME_SIZE = 1.5  # factor between the heights of one field on two cards
_BOLD_EDGE = 25  # grey levels; bolder edges count no more, so that a box's colour does not matter


class CardLayout:
    """`others` are further examples of the same kind, which settle what this one leaves open."""

    def __init__(self, card: Card, text: CardText, others: Sequence[tuple[Card, CardText]] = ()) -> None:
        self.card, self.text = card, text
        cells = cells_of(card)
        self.kind = str(cells.get("kind", ""))
        """Empty for a symbol card."""
        self._name = find_phrase(card.name, text)
        name = self._name.words if self._name else ()
        self.numbers = find_numbers(card, text, name, others) if numbers_of(card) else {}
        self._type = find_type(str(cells["event"]), text, name) if self.kind else None
        if isinstance(card, Horse) and not self._names_main_event(name):
            self._type = None
        self._tags = find_phrase(" ".join(card.tags), text, name) if isinstance(card, Horse) else None
        self._message = find_phrase(card.message, text, name) if isinstance(card, SymbolCard) else None
        self.symbols = find_symbols(card, text) if isinstance(card, SymbolCard) else None

    def aligned(self, text: CardText) -> CardText:
        """The card with as much margin as the example has."""
        if text.picture.shape != self.text.picture.shape:
            return text
        scores = {margin: self._frame_likeness(text, margin) + _BETTER_MARGIN * (not margin) for margin in _MARGINS}
        margin = max(scores, key=scores.__getitem__)
        return text.with_margin(margin * PER_MM) if margin else text

    def fit(self, text: CardText) -> float:
        """From 0 to 1. A card of the example's kind gets about 0.8."""
        if text.picture.shape != self.text.picture.shape:
            return 0
        words = _FRAME_SHARE * max(0, self._frame_likeness(text, 0)) + (1 - _FRAME_SHARE) * self._words_likeness(text)
        return words if words < FITS or self._has_numbers(text) else words / 2

    def read(self, text: CardText) -> dict[str, Field]:
        """All but the fields that need other cards to be read: the dot, the modifiers and the symbols."""
        fields = {
            column: read_number(column, self.numbers[column], text) if column in self.numbers else Field()
            for column in numbers_of(self.card)
        }
        fields["name"] = read_name(self._name, text, used_words(fields) | self._type_beside_name(text))
        if self._type or self.kind in ("assist", "event"):
            fields["event"] = read_type(self._type, text, fields["name"].words, may_be_choice=self.kind == "event")
            fields["event"] = fields["event"]._replace(words=(*fields["event"].words, *self._repeated_type(text)))
        if self._tags:
            fields["tags"] = read_tags(self._tags, text, used_words(fields))
        if self._message:
            fields["message"] = read_phrase(self._message, text, used_words(fields))
        return fields

    def _names_main_event(self, name: Sequence[Word]) -> bool:
        """Whether a horse has its main event in words, apart from any labels on its four values."""
        named = [type_named(word) for word in self.text.words if word not in name]
        if not self._type or not (own := type_named(self._type)):
            return False
        if 1 < len(set(named) - {None}) < len(EventType):  # labels, of which some were not read
            return False
        return named.count(own) > max(named.count(kind) for kind in EventType if kind != own)

    def _type_beside_name(self, text: CardText) -> set[Word]:
        """The type's words, which may stand on the name's line or right beside it."""
        if not self._type or not self._name or self._type in self._name.words:
            return set()
        named = ([word for word in line if type_named(word)] for line in text.lines)
        return {word for words in named if words and box_of(words).overlap(self._type.box) > 1 / 2 for word in words}

    def _repeated_type(self, text: CardText) -> list[Word]:
        """Some layouts print the type in several places, none of which is a modifier."""
        places = [word.box for word in self.text.words if type_named(word) and not self._is_listed(word, self.text)]
        named = (word for word in text.words if type_named(word) and not self._is_listed(word, text))
        return [word for word in named if any(word.box.overlap(place) > 1 / 2 for place in places)]

    def _has_numbers(self, text: CardText) -> bool:
        """Whether most of the example's numbers have a counterpart."""
        spare = len(self.numbers) // 2
        for place in self.numbers.values():
            example = place.number.word
            there = number_near(example.box, text) or next(iter(numbers_in(text.words_at(example.box))), None)
            spare -= not there or (_sort_of(there.word) == "signed" and isinstance(self.card, Horse))
            if spare < 0:
                return False
        return True

    def _frame_likeness(self, text: CardText, margin: float) -> float:
        return float(np.vdot(_edges(self.text, 0), _edges(text, margin)))

    def _words_likeness(self, text: CardText) -> float:
        """The share of both cards' words that the other has the like of, at the same place."""
        matched = total = 0
        for one, other in ((self.text, text), (text, self.text)):
            for word in (word for word in one.words if not self._is_listed(word, one)):
                weight = 1 if _sort_of(word) == "word" and not type_named(word) else _VALUE_WEIGHT
                matched += weight * any(_are_alike(word, rival) for rival in other.words)
                total += weight
        return matched / max(total, 1)

    def _is_listed(self, word: Word, text: CardText) -> bool:
        """Whether it is among an event's modifiers, of which a card may have any number."""
        if not isinstance(self.card, Event) or (self._type and word.box.height > _SAME_SIZE * self._type.box.height):
            return False
        row = text.row_of(word)
        return gives_points(row) and bool(re.search(r"[^\W\d]{3}", text_of(row)))


def used_words(fields: dict[str, Field]) -> set[Word]:
    return {word for field in fields.values() for word in field.words}


def _are_alike(word: Word, other: Word) -> bool:
    box, height = word.box, word.box.height
    if not 1 / _SAME_SIZE < height / other.box.height < _SAME_SIZE:
        return False
    if likeness(word.text, other.text) > SAME_TEXT:
        return box.padded(height, height).overlap(other.box) > 0
    near = box.padded(height * (3 if _sort_of(word) == "word" else 1 / 2), -height / 4)
    return _sort_of(word) == _sort_of(other) and near.overlap(other.box) > 0


def _sort_of(word: Word) -> str:
    return "signed" if SIGNED.search(word.text) else "number" if numbers_in([word]) else "word"


@lru_cache(maxsize=1024)
def _edges(text: CardText, margin: float) -> Array:
    """A small map of a card's edges, with a length of 1, in which its frame and boxes outweigh its artwork."""
    height, width = text.picture.shape[:2]
    small = scaled(text.with_margin(margin * PER_MM).picture if margin else text.picture, 2 / PER_MM)
    planes = []
    for across, run in ((1, (1, 13)), (0, (13, 1))):
        steps = np.abs(cv2.Sobel(small, cv2.CV_32F, across, 1 - across, scale=1 / 4)).max(axis=2)
        straight = cv2.erode(np.minimum(steps, _BOLD_EDGE), np.ones(run[::-1], np.uint8))
        plane = cv2.resize(straight, (width // PER_MM, height // PER_MM), interpolation=cv2.INTER_AREA)
        planes.append(cv2.GaussianBlur(plane, (0, 0), 0.7)[2:-2, 2:-2])
    edges = np.array(planes) - np.mean(planes)
    unit: Array = edges / max(float(np.linalg.norm(edges)), 1)
    return unit
