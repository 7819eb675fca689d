"""Words on a deck's cards that are not what their author meant: slips of the finger, and garbled letters."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from companion import limits, paths, text_files
from companion.core.cards import Card, Event, EventType, Horse, SymbolCard, fold, is_english
from companion.decks.symbols import singular

BOXED_HORSES = 32
_LIKENESS = 0.8
"""The share of letters in common from which two words are taken for one."""
_MOST_COMPARED = 100
"""Odd words for which a likelier one is sought, which is slow in a huge deck."""
_HOME_WORDS = {"home", "host"}
_SPORTS = {"jumping": "jumper", "show jumping": "jumper", "hunting": "hunter"}
_NOT_ONE_SYMBOL = re.compile(r"^\d+ ?x? \w|\w ?[;,+] ?\w|^(none|no symbols?|n/a|-)$")
_GARBLED = re.compile(
    r"^[? ]{2,}$|\?\w|[a-z][À-ÖØ-ÞŒŠŽŸ]|[A-Za-z][ά-ώא-ت]{2}|[^\W\d][£¥¦¨¬¯±³¹¿¸ˆ‰‚„†‡˜][^\W\d]|[À-ÿ]{5}"
)
"""What another code page makes of letters: "?atka" for Łatka, "CafŽ" for Café, and "Çâåçäà" for Звезда."""
_UTF8_LETTER = re.compile(rb"[\xc3-\xc5\xce-\xd1\xe2-\xed\xf0]")
"""The first byte of a letter in a common script."""


Purpose = Literal["teaching", "opening", "playing"]
"""What a deck is read for. One that the app saved always opens, but is not played if it would be scored wrongly."""


class Slip(NamedTuple):
    card: Card
    column: str
    cause: str
    remedy: str
    may_be_meant: bool
    """Whether it is on a bought card, and may be just what that card says."""

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}"


def slips_in(cards: Sequence[Card], purpose: Purpose = "opening") -> Iterator[Slip]:
    horses = [card for card in cards if isinstance(card, Horse)]
    events = [card for card in cards if isinstance(card, Event)]
    is_saved = any(horse.image and horse.image.is_relative_to(paths.saved_decks().absolute()) for horse in horses)
    is_excused = purpose == "teaching" or (is_saved and purpose == "opening")
    is_half_taught = is_excused or sum(bool(horse.image) for horse in horses) < BOXED_HORSES
    yield from _garbled_text(cards)
    yield from _misspelt_favours(events, horses, is_half_taught)
    yield from _misspelt_tags(events, horses)
    yield from _misspelt_symbols([card for card in cards if isinstance(card, SymbolCard) and card.symbol])


def is_typo(word: str, meant: str) -> bool:
    """Whether they differ by no more than accents, spaces, or a letter or two that is wrong or out of place."""
    word, meant = _bare(word), _bare(meant)
    longer = max(len(word), len(meant))
    if longer < 3 or abs(len(word) - len(meant)) > longer / 3:
        return bool(word) and word == meant
    if len(set(word) ^ set(meant)) > longer / 2 + 1:  # It spares nearly all pairs the slow comparison.
        return False
    matcher = SequenceMatcher(None, word, meant)
    unmatched = longer - sum(block.size for block in matcher.get_matching_blocks())
    return matcher.ratio() >= _LIKENESS or (word[0] == meant[0] and (unmatched <= 1 or sorted(word) == sorted(meant)))


@lru_cache(maxsize=2 * limits.DECK_ROWS)
def _bare(word: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", fold(word))))


def _meant(word: str, known: Iterable[str]) -> str | None:
    near = (other for other in known if is_typo(word, other))
    return max(near, key=lambda other: SequenceMatcher(None, fold(word), fold(other)).ratio(), default=None)


def _sharing_words(phrase: str, known: Iterable[str]) -> str | None:
    """One that is part of the phrase, as "grey" is of "grey horses", or of which the phrase is a part."""
    words = _words(phrase)
    return next(
        (other for other in known if words and (words <= _words(other) or frozenset() < _words(other) <= words)), None
    )


@lru_cache(maxsize=2 * limits.DECK_ROWS)
def _words(phrase: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", fold(phrase)))


def _misspelt_favours(events: Sequence[Event], horses: Sequence[Horse], is_half_taught: bool) -> Iterator[Slip]:
    bearers = {word: horse for horse in horses for word in (horse.name, *horse.tags)}
    by_id = {fold(horse.id): horse.name for horse in horses}
    fitting = {*map(fold, bearers), *EventType}
    misfits = ((event, word) for event in events for word in _favoured([event]) if fold(word) not in fitting)
    for event, word in islice(misfits, _MOST_COMPARED):
        cause = f'"{word}" fits no horse.'
        if meant := _meant(word, bearers) or _sharing_words(word, bearers) or by_id.get(fold(word)):
            # In a bought box, it may name a horse that is still to be taught, or a coat that no horse is tagged with.
            may_be_meant = (is_half_taught or not is_typo(word, meant)) and bool(event.image or bearers[meant].image)
        elif meant := _meant(word, EventType) or _sharing_words(word, EventType) or _SPORTS.get(fold(word)):
            may_be_meant = is_half_taught and bool(event.image)
        elif _words(word) & _HOME_WORDS:
            remedy = 'Put the host\'s points in the column "home".'
            yield Slip(event, "modifiers", cause, remedy, is_half_taught and bool(event.image))
        if meant:
            remedy = "Correct it, or add the horse that it means."
            yield Slip(event, "modifiers", f'{cause} Did you mean "{meant}"?', remedy, may_be_meant)


def _favoured(events: Iterable[Event]) -> list[str]:
    return list(dict.fromkeys(modifier.word for event in events for modifier in event.modifiers))


def _misspelt_tags(events: Sequence[Event], horses: Sequence[Horse]) -> Iterator[Slip]:
    """A horse that misses a favour because its own tag is wrong, while other horses have the right one."""
    tags = {tag for horse in horses for tag in horse.tags}
    favoured = [word for word in map(fold, _favoured(events)) if word in tags]
    idle = {tag: horse for horse in reversed(horses) for tag in horse.tags if tag not in favoured}
    for tag, horse in islice(idle.items(), _MOST_COMPARED):
        missed = [word for word in favoured if word not in horse.tags]
        if meant := _meant(tag, missed) or _run_together(tag, missed, tags):
            cause = f'"{tag}" does not get the points that an event gives for "{meant}".'
            yield Slip(horse, "tags", cause, "Correct it, and put ; between tags.", bool(horse.image))


def _run_together(tag: str, missed: Iterable[str], tags: Collection[str]) -> str | None:
    parts = re.split("[ /&]+", tag)
    return next((word for word in missed if word in parts and all(part in tags for part in parts)), None)


def _misspelt_symbols(cards: Sequence[SymbolCard]) -> Iterator[Slip]:
    for card in cards:
        if _NOT_ONE_SYMBOL.search(card.symbol):
            remedy = 'Write one word, such as "heart", and how many under "count". For no symbols, leave both empty.'
            yield Slip(card, "symbol", f'"{card.symbol}" is not the name of one symbol.', remedy, bool(card.image))
    uses = Counter(card.symbol for card in cards)
    usual = [symbol for symbol, count in uses.items() if count > 1 or is_english(symbol)]
    for card in islice((card for card in cards if card.symbol not in usual), _MOST_COMPARED):
        if meant := _meant(card.symbol, usual) or _meant(singular(card.symbol), usual):
            cause = f'only this card has "{card.symbol}". Did you mean "{meant}"?'
            remedy = "If it is another symbol, give it a word that is less alike."
            yield Slip(card, "symbol", cause, remedy, bool(card.image))


def _garbled_text(cards: Iterable[Card]) -> Iterator[Slip]:
    for card in cards:
        texts = [("name", card.name)]
        match card:
            case Horse():
                texts += [("tags", tag) for tag in card.tags]
            case SymbolCard():
                texts += [("symbol", card.symbol), ("message", card.message)]
        for column, text in texts:
            if _GARBLED.search(text) or _is_misread_utf8(text):
                cause = f'"{text[:40]}" has lost letters by being saved or opened in the wrong encoding.'
                yield Slip(card, column, cause, f"Type it again. {text_files.SAVE_AS_UTF8}", bool(card.image))


def _is_misread_utf8(text: str) -> bool:
    """As in "ZoÃ«", which a spreadsheet shows for "Zoë" and then saves."""
    for code_page in () if text.isascii() else ("cp1252", "cp1250", "cp1251", "mac-roman"):
        with suppress(UnicodeError):
            data = text.encode(code_page)
            if data.decode() and _UTF8_LETTER.search(data):
                return True
    return False
