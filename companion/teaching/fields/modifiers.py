"""An event card's favour and penalty points, and its points for the home club.

They are lists of any length, so they are read from all the words that no other field has used, wherever they stand.
"""

import re
from collections.abc import Collection, Iterable

from companion.core.cards import EventType, Horse, fold
from companion.decks.symbols import singular
from companion.teaching.fields.field import SAME_TEXT, SIGNED, SURE, Field, letters_of, likeness
from companion.teaching.fields.phrases import in_rows, with_i_and_l_mended
from companion.teaching.fields.point_lists import entries_in, is_home, without_filler
from companion.vision.text.card_text import CardText, Word, box_of, text_of

_COMMON_TAGS = "bay black brown chestnut dun gray grey palomino pinto roan white mare gelding stallion pony"
_MOST_WORDS, _SHORTEST_WORD = 3, 2  # words and letters in a horse's name
_TALLEST = 1.5  # a line's height over its width
_MOST_OF_A_BOX = 24  # horses; once so many are known, a name that is not among them is suspect


class Vocabulary:
    """The words that a modifier can have."""

    def __init__(self, horses: Iterable[Horse]) -> None:
        horses = list(horses)
        tags = [*map(str, EventType), *_COMMON_TAGS.split(), *(tag for horse in horses for tag in horse.tags)]
        self._words = {letters_of(word): word for word in (*tags, *(horse.name for horse in horses))}
        self._words |= {kind[0]: str(kind) for kind in EventType}
        self.is_complete = len(horses) >= _MOST_OF_A_BOX

    def exactly(self, phrase: str) -> str | None:
        plain = without_filler(phrase)
        forms = (phrase, plain, singular(fold(plain)), with_i_and_l_mended(plain))
        return next((self._words[key] for form in forms if (key := letters_of(form)) in self._words), None)

    def nearly(self, phrase: str) -> str | None:
        best = max(self._words.values(), key=lambda word: likeness(word, phrase))
        return best if likeness(best, phrase) >= SAME_TEXT else None


def read_modifiers(text: CardText, used: Collection[Word], vocabulary: Vocabulary) -> dict[str, Field]:
    """The fields `modifiers` and `home`."""
    lines = [line for printed_line in text.lines if (line := tuple(word for word in printed_line if word not in used))]
    # A column of points may have been read as one line that runs down the card.
    lines = [line for line in lines if box_of(line).height < _TALLEST * box_of(line).width or len(text_of(line)) == 1]
    home, modifiers, rows, sure = Field("", sure=True), [], list[Word](), True
    entries = entries_in([_with_missed_points(row, text) for row in in_rows(lines)], vocabulary.exactly)
    prints_signs = any(SIGNED.match(entry.points) for entry in entries if not is_home(entry.phrase))
    for phrase, points, row, said_sign, _ in entries:
        is_signed, is_clear = points[:1] in ("+", "-"), all(word.confidence > SURE for word in row)
        # A minus is the sign that gets lost.
        number = int(("" if is_signed else said_sign or "-") + (re.sub("[Il]", "1", points).replace(" ", "") or "0"))
        has_sign = is_signed or bool(points and said_sign and not prints_signs)
        plain = without_filler(phrase)
        known = vocabulary.exactly(phrase) if has_sign or len(plain) >= _SHORTEST_WORD else None
        if not known and is_home(phrase):
            home = Field(str(abs(number) or ""), is_clear and bool(points) and not home.text, box_of(row))
        elif known or (has_sign and len(letters_of(plain)) >= _SHORTEST_WORD):
            word, is_known = (known, True) if known else _unknown_word(plain, is_clear, vocabulary)
            if points:
                modifiers.append(f"{word} {number:+}")
            digits_clear = all(word.confidence > SURE for word in row if re.search(r"[\d+-]", word.text))
            sure, rows = sure and is_known and has_sign and digits_clear, rows + row
        elif has_sign or vocabulary.nearly(plain):
            sure, rows = False, rows + row
    return {"modifiers": Field("; ".join(modifiers), sure, box_of(rows) if rows else None), "home": home}


def _with_missed_points(row: list[Word], text: CardText) -> list[Word]:
    """Points that stand far from their word are easily missed."""
    if re.search(r"\d", text_of(row)):
        return row
    missed = [word for word in text.words_beside(box_of(row)) if SIGNED.match(word.text)]
    return sorted([*row, *missed], key=lambda word: word.box)


def _unknown_word(phrase: str, is_clear: bool, vocabulary: Vocabulary) -> tuple[str, bool]:
    """What to write for a word that no horse has, and whether that is sure."""
    near = vocabulary.nearly(phrase)
    if near and (vocabulary.is_complete or not is_clear):
        return near, False
    if re.search(r"\bl[^\Waeiouy]|[a-z]I", phrase):
        return with_i_and_l_mended(phrase), False
    is_plausible = len(phrase.split()) <= _MOST_WORDS and (phrase.islower() or not vocabulary.is_complete)
    return phrase.title() if phrase.isupper() else phrase, is_clear and is_plausible
