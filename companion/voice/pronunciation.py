"""From written sentences to what a voice is given: players' names as they are said, and nothing but plain words."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from companion.core.cards import fold
from companion.core.game import joined, player_name
from companion.errors import CompanionError
from companion.storage import settings

LONGEST_SPELLING = 60
"""Characters. A name spelt out in syllables is longer than the name."""
_SETTING = "spoken_names"
_PUNCTUATION = ".,!?:;'-"
"""All that is kept besides letters and digits. Voices take brackets, backslashes and control codes as commands."""
_WORDS_FOR_SIGNS = str.maketrans({"−": " minus ", "+": " plus ", "=": " is ", "&": " and ", "·": ",", "’": "'"})


def spellings() -> dict[str, str]:
    """How the family has said that names sound, by folded name."""
    return {name: spelling for name, spelling in settings.recall(_SETTING, {}).items() if isinstance(spelling, str)}


def spell(name: str, spelling: str) -> None:
    """Remember how a name is said. An empty spelling goes back to the name as it is written."""
    name, spelling = player_name(name), " ".join(spelling.split())
    if len(spelling) > LONGEST_SPELLING:
        raise CompanionError(f"The spelling of {name} is over {LONGEST_SPELLING} characters.", "Shorten it.")
    if spelling and not spoken_sentences(spelling, {}):
        raise CompanionError(
            f"The spelling of {name} has no letters.", "Write it as it sounds, such as Neev for Niamh."
        )
    known = spellings() | {fold(name): spelling}
    settings.remember(_SETTING, {name: spelling for name, spelling in known.items() if spelling})


def spellings_for(players: Sequence[str]) -> dict[str, str]:
    """By each name as it is written in this game, so that a player called May leaves the word "may" alone."""
    known = spellings()
    return {player: known.get(fold(player), player) for player in players}


def greeting(players: Sequence[str]) -> str:
    """A line by which to judge the voice, and how it says these names."""
    return f"Hello, {joined(list(spellings_for(players).values())) or 'riders'}! Welcome to the show."


def spoken_sentences(text: str, names: Mapping[str, str]) -> list[str]:
    """The text in sentences. They are spoken one by one, so that the first can start before the rest are ready."""
    if names:
        longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        text = re.sub(rf"(?<!\w)(?:{longest_first})(?!\w)", lambda name: names[name[0]], text)
    text = re.sub(r"\bTB\b", "T-B", text).translate(_WORDS_FOR_SIGNS)
    sentences = (_plain(sentence) for sentence in re.split(r"(?<=[.!?])\s+|\n", text))
    return [sentence for sentence in sentences if any(map(str.isalnum, sentence))]


def _plain(sentence: str) -> str:
    kept = (
        letter if letter in _PUNCTUATION or unicodedata.category(letter)[0] in "LMN" else " " for letter in sentence
    )
    return " ".join(map(_in_latin_letters, "".join(kept).split()))


def _in_latin_letters(word: str) -> str:
    """An English voice spells any other word out, or says "Chinese letter" for each of its signs."""
    if all(unicodedata.name(letter, "").startswith("LATIN") for letter in filter(str.isalpha, word)):
        return word
    from anyascii import anyascii

    return "".join(letter for letter in anyascii(word) if letter.isalnum() or letter in _PUNCTUATION)
