"""A card's symbols: in words such as "3 hearts", or as a row of small shapes on plain ground."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from companion.core.cards import SymbolCard
from companion.decks.symbols import symbol_word
from companion.teaching.fields.field import Field, field_from
from companion.teaching.fields.phrases import PhrasePlace, find_phrase, read_phrase
from companion.vision.geometry import Array
from companion.vision.pictures import resized
from companion.vision.text.card_text import PER_MM, CardText, box_of
from companion.vision.text.models import Box

_SIZES = (2.2 * PER_MM, 14 * PER_MM)  # pixels, of a symbol's longer side
_EDGE_STEP = 36  # grey levels, in any colour, across a symbol's edge
_PLAIN_GROUND = 14  # spread of grey levels around a symbol
_THUMBNAIL = (20, 20)
_SAME_SHAPE = 0.85  # correlation of two thumbnails; a heart and a diamond have 0.7
_WORD = 3  # letters; the reader takes a row of symbols for a shorter word, or for the same letter again and again


class _Shape(NamedTuple):
    box: Box
    thumbnail: Array
    """Its difference from the ground, with a length of 1."""

    def likeness(self, other: "_Shape") -> float:
        return float(np.vdot(self.thumbnail, other.thumbnail))


class SymbolPlace(NamedTuple):
    symbol: str
    phrase: PhrasePlace | None
    shapes: Sequence[_Shape]


def find_symbols(card: SymbolCard, text: CardText) -> SymbolPlace | None:
    if not card.symbol:
        return None
    phrase = find_phrase(card.symbols, text)
    if phrase and str(card.count) in phrase.words[0].text:
        return SymbolPlace(card.symbol, phrase, ())
    shapes = _shapes(text)
    groups = ([other for other in shapes if shape.likeness(other) > _SAME_SHAPE] for shape in shapes)
    fitting = [group for group in groups if len(group) == card.count]
    return SymbolPlace(card.symbol, None, max(fitting, key=lambda group: group[0].box.height)) if fitting else None


def read_symbols(places: Sequence[SymbolPlace], text: CardText) -> dict[str, Field]:
    """The fields `symbol` and `count`. A shape that no example has is counted, and left for the parent to name."""
    for place in places:
        words = read_phrase(place.phrase, text, ()) if place.phrase else Field()
        if said := re.fullmatch(r"(\d+) ?([^\W\d].*)", words.text):
            return {"symbol": field_from(symbol_word(said[2]), words.words), "count": field_from(said[1], words.words)}
    known = [(shape, place.symbol) for place in places for shape in place.shapes]
    shapes = _shapes(text) if known else []
    first = [
        candidate for candidate in shapes if any(candidate.box.overlap(_reach(shape.box)) > 1 / 2 for shape, _ in known)
    ]
    groups = ([other for other in shapes if shape.likeness(other) > _SAME_SHAPE] for shape in first)
    if not (group := max(groups, key=len, default=[])):
        return {"symbol": Field(), "count": Field()}
    box = Box.joined(*(member.box for member in group))
    likeness, symbol = max((shape.likeness(member), symbol) for shape, symbol in known for member in group)
    strays = [
        candidate
        for candidate in shapes
        if _reach(box).overlap(candidate.box) and all(candidate is not other for other in group)
    ]
    is_known = likeness > _SAME_SHAPE
    return {"symbol": Field(symbol * is_known, is_known, box), "count": Field(str(len(group)), not strays, box)}


def _reach(box: Box) -> Box:
    side = min(box.width, box.height)
    return box.padded(1.5 * side, side / 2)


def _shapes(text: CardText) -> list[_Shape]:
    picture = cv2.GaussianBlur(text.picture, (0, 0), 1)
    edges = cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)).max(axis=2) > _EDGE_STEP
    words = [box_of(line) for line in text.lines if len({c for w in line for c in w.text if c.isalpha()}) >= _WORD]
    contours, _ = cv2.findContours(edges.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    shapes: list[_Shape] = []
    for x, y, w, h in sorted(map(cv2.boundingRect, contours), key=lambda bounds: -bounds[2] * bounds[3]):
        box = Box(x, y, x + w, y + h)
        taken = (*words, *(shape.box for shape in shapes))
        if _SIZES[0] < max(w, h) < _SIZES[1] and not any(box.overlap(other) > 1 / 2 for other in taken):
            patch = box.padded(2, 2).cut_from(picture)
            rim = np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]])
            if rim.std(axis=0).max() < _PLAIN_GROUND:
                difference = resized(patch, _THUMBNAIL) - np.median(rim, axis=0)
                difference -= difference.mean(axis=(0, 1))
                shapes.append(_Shape(box, difference / max(float(np.linalg.norm(difference)), 1)))
    return shapes
