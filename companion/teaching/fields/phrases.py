"""Fields that are words: a name, a message, a horse's tags and an event's type."""

import re
import string
from collections.abc import Collection, Sequence
from typing import NamedTuple

from companion.core.cards import EventType, fold
from companion.decks.rows import CHOICE
from companion.teaching.fields.field import SAME_TEXT, SIGNED, Field, field_from, letters_of, likeness
from companion.teaching.fields.numbers import numbers_in
from companion.teaching.fields.point_lists import gives_points
from companion.vision.text.card_text import CardText, Line, Word, box_of, text_of
from companion.vision.text.models import Box

_FOUND = 0.7  # likeness of a typed phrase to its print; a parent may shorten or misspell it
_SAME_SIZE = 1.4  # factor between the heights of two lines of one phrase
_NEXT_LINE = (1, 0.45)  # line heights: the most between two parts of one line, and between two lines
_MOST_LINES = 6
_ORNAMENTS = " •●·*|_~=.,:;-"


class PhrasePlace(NamedTuple):
    words: tuple[Word, ...]
    """The phrase as it stands on the example."""
    beside: frozenset[str]
    """The other words on its lines, such as a label."""
    other_lines: tuple[Box, ...]
    """Where the example has other text, into which a longer phrase cannot run."""
    is_recased: bool
    """Whether it is printed in capitals, but was not typed so."""


def find_phrase(typed: str, text: CardText, used: Collection[Word] = ()) -> PhrasePlace | None:
    """The run of words that is most like what was typed, on one line or on several that follow each other."""
    lines = _without(text, used)
    runs = [line[start:end] for line in lines for start in range(len(line)) for end in range(start + 1, len(line) + 1)]
    for first, line in enumerate(lines):
        block = [line]
        for later in lines[first + 1 :]:
            if len(block) < _MOST_LINES and _follows(later, block[-1]):
                block.append(later)
                runs.append(tuple(_in_reading_order(block)))
    words = max(runs, key=lambda run: (round(likeness(text_of(run), typed), 1), box_of(run).height), default=())
    if not typed or likeness(text_of(words), typed) < _FOUND:
        return None
    own = [line for line in text.lines if set(line) & set(words)]
    beside = frozenset(letters_of(word.text) for line in own for word in line if word not in words)
    others = tuple(box_of(line) for line in text.lines if line not in own)
    return PhrasePlace(words, beside - {""}, others, text_of(words).isupper() and not typed.isupper())


def read_phrase(place: PhrasePlace, text: CardText, used: Collection[Word]) -> Field:
    box = box_of(place.words)
    height = max(word.box.height for word in place.words)

    def is_elsewhere(line: Line) -> bool:
        return any(box_of(line).overlap(other) > max(1 / 2, box_of(line).overlap(box)) for other in place.other_lines)

    lines = [line for line in _without(text, used) if not is_elsewhere(line)]
    chosen = [line for line in lines if box_of(line).overlap(box) > 1 / 4]
    for _ in range(_MOST_LINES):
        more = (line for line in lines if line not in chosen and not SIGNED.search(text_of(line)))
        chosen += [line for line in more if any(_follows(line, other) for other in chosen)]
    words = [word for word in _in_reading_order(chosen) if letters_of(word.text) not in place.beside]
    read = text_of(words)
    is_odd = bool(re.search(r"[^\w\s'’&.,!?:-]|[A-Za-z]\d|\d[A-Za-z]{3}|\b0[A-Za-z]|\b[a-z]+[A-Z]|[A-Z]{2}[a-z]", read))
    is_usual_size = bool(words) and max(word.box.height for word in words) * _SAME_SIZE**2 > height
    found = field_from(read.replace("’", "'"), words, sure=is_usual_size and not is_odd)
    return found if words else Field(box=box)


def read_name(place: PhrasePlace | None, text: CardText, used: Collection[Word]) -> Field:
    """Without a place, the largest line of words is a guess."""
    found = read_phrase(place, text, used) if place else Field()
    if not found.text:
        lines = [line for line in _without(text, used) if re.search(r"[^\W\d]{3}", text_of(line))]
        lines = [line for line in lines if not SIGNED.search(text_of(line))]
        line = max(lines, key=lambda line: (not _is_only_type(line), box_of(line).height), default=())
        found = field_from(text_of(line), line, sure=False)
    name = found.text.strip(_ORNAMENTS)
    if (mended := with_i_and_l_mended(name)) != name:
        name, found = mended, found._replace(sure=False)
    if name.isupper() and (place is None or place.is_recased):
        name = "-".join(string.capwords(part) for part in name.split("-"))
    return found._replace(text=name)


def with_i_and_l_mended(name: str) -> str:
    """In plain type, a capital I and a small l are the same stroke."""
    name = re.sub(r"\bl(?=[^\Waeiouy])|(?<=[A-Z]{2})l|^l(?=\w)", "I", name)
    return re.sub(r"(?<=[a-z])I", "l", name)


def read_tags(place: PhrasePlace, text: CardText, used: Collection[Word]) -> Field:
    found = read_phrase(place, text, used)
    separators = "[,;/•·|]" if re.search("[,;/•·|]", found.text) else " "
    tags = (fold(tag.strip(_ORNAMENTS + "()[]")) for tag in re.split(separators, found.text))
    return field_from("; ".join(filter(None, tags)), found.words)


def type_named(word: Word) -> str | None:
    if likeness(word.text, "dealers") > SAME_TEXT:
        return CHOICE
    return next((str(name) for name in (*EventType, CHOICE) if likeness(word.text, name) > SAME_TEXT), None)


def find_type(event: str, text: CardText, name: Collection[Word]) -> Word | None:
    """The word, or else the initial, that gives an example's type. The name's words come last."""
    named = [word for word in text.words if type_named(word) == event]
    apart = [word for word in named if word not in name]
    by_size = sorted(apart, key=lambda word: (_is_in_modifier(word, text), -word.box.height))
    initials = [word for word in text.words if word not in name and _type_by_initial(word) == event]
    plain = [word for word in by_size if not _is_in_modifier(word, text)]
    return next(iter([*plain, *initials, *by_size, *named]), None)


def read_type(example: Word | None, text: CardText, name: Collection[Word], *, may_be_choice: bool) -> Field:
    named = {word: kind for word in text.words if (kind := type_named(word)) and (may_be_choice or kind != CHOICE)}
    plain = [word for word in named if word not in name and not _is_in_modifier(word, text)]
    if choices := [word for word in plain if named[word] == CHOICE]:  # such a card may list all four types as well
        return Field(CHOICE, True, box_of(choices), tuple(choices))
    if example:
        row = example.box.padded(4 * example.box.height)
        there = [word for word in named if row.overlap(word.box) > 1 / 2]
        there = [word for word in there if word not in name] or there
        if there:
            word = max(there, key=lambda word: example.box.overlap(word.box))
            return Field(named[word], len({named[naming] for naming in there}) == 1, word.box, (word,))
        if _type_by_initial(example):
            near = [word for word in text.words if example.box.overlap(word.box) > 1 / 2]
            for word in near or text.words_at(example.box):
                if kind := _type_by_initial(word):
                    return field_from(kind, [word])
    if guesses := plain or list(named):
        is_only = len({named[word] for word in plain}) == 1
        return Field(named[guesses[0]], is_only, guesses[0].box, tuple(plain[:1]))
    return Field(box=example.box if example else None)


def _type_by_initial(word: Word) -> str | None:
    letters = next((number.label for number in numbers_in([word])), letters_of(word.text))
    return next((kind.value for kind in EventType if letters and kind.startswith(letters)), None)


def _is_only_type(line: Line) -> bool:
    return all(type_named(word) or letters_of(word.text) in ("event", "assist", "horse") for word in line)


def _is_in_modifier(word: Word, text: CardText) -> bool:
    return gives_points(text.row_of(word))


def _without(text: CardText, used: Collection[Word]) -> list[Line]:
    lines = (tuple(word for word in line if word not in used) for line in text.lines)
    return [line for line in lines if letters_of(text_of(line))]


def _follows(line: Line, other: Line) -> bool:
    one, two = box_of(line), box_of(other)
    near = two.padded(_NEXT_LINE[0] * two.height, _NEXT_LINE[1] * two.height)
    return near.overlap(one) > 0 and 1 / _SAME_SIZE < one.height / two.height < _SAME_SIZE


def in_rows(lines: Sequence[Line]) -> list[list[Word]]:
    """Lines that stand side by side make one row."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: box_of(line).centre[1]):
        box = box_of(line)
        if not rows or box.centre[1] - box_of(rows[-1][0]).centre[1] > min(box.height, box_of(rows[-1][0]).height) / 2:
            rows.append([])
        rows[-1].append(line)
    return [[word for line in sorted(row, key=box_of) for word in line] for row in rows]


def _in_reading_order(lines: Sequence[Line]) -> list[Word]:
    return [word for row in in_rows(lines) for word in row]
