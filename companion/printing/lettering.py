"""Turns text in any script into runs to draw, and breaks and shrinks it to fit a space."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

import font_source_sans_pro
from bidi import get_display
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from companion.decks.face import Area
from companion.invocation import respelt
from companion.printing import system_fonts
from companion.printing.shapes import Shape, box, hole

LEADING, CAP_HEIGHT = 1.12, 0.66
"""The step from line to line, and the height of a capital, as shares of the type's size."""
LEGIBLE = 1.4
"""The smallest size that can be read, in millimetres: 4 points."""
_SHRINK = 0.95
_WITHOUT_SPACES = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")
"""Scripts that leave no space between words, as their letters' Unicode names begin."""
_JOINERS = "\u200c\u200d"
"""Invisible, but they decide how Persian and Indian letters join."""
_LEFT_TO_RIGHT_MARK = "\u200e"
_ENGLISH_MARKS = re.compile(r"[,:()\[\]<>]|(?<= )\d")
"""Beside an Arabic or Hebrew name in an English sentence, these would otherwise move to the name's far side."""
_EMPTY_BOX, _BOX_WIDTH = box(Area(0.08, -0.7, 0.54, 0.7)) + hole(Area(0.14, -0.64, 0.42, 0.58)), 0.7


class Font(StrEnum):
    PLAIN = "SourceSansProSemibold"
    HEAVY = "SourceSansProBlack"


class Run(NamedTuple):
    """A stretch of a line that one font draws, at size 1."""

    text: str
    """From left to right as it is seen."""
    width: float
    outline: Shape = ""
    """Empty for text in our own typeface."""
    emoji: tuple[bytes, ...] = ()
    """PNG files, which share the width."""
    missing: bool = False
    """No font has it, so its outline is an empty box."""


@cache
def typeface(font: Font) -> TTFont:
    loaded = TTFont(font.value, font_source_sans_pro.font_files_ttf[font.value])
    pdfmetrics.registerFont(loaded)
    return loaded


def tidied(text: str) -> str:
    """On one line, and without direction marks and the selectors that follow emoji."""
    return "".join(
        letter
        for letter in unicodedata.normalize("NFC", " ".join(text.split()))
        if letter in _JOINERS or not (unicodedata.category(letter) == "Cf" or "\ufe00" <= letter <= "\ufe0f")
    )


@lru_cache(maxsize=1024)
def runs(line: str, font: Font) -> tuple[Run, ...]:
    """One tidied line, from left to right."""
    ours = typeface(font)
    found: list[Run] = []
    for is_ours, letters in groupby(_as_seen(line), lambda letter: ord(letter) in ours.face.charToGlyph):
        text = "".join(letters)
        found += [Run(text, ours.stringWidth(text, 1))] if is_ours else _borrowed(text)
    return tuple(found)


def _as_seen(line: str) -> str:
    """The line's letters from left to right. It reads from the right if it starts and ends with such words."""
    directions = [way for way in map(unicodedata.bidirectional, line) if way in ("L", "R", "AL")]
    if set(directions) <= {"L"}:
        return line
    line = line.encode(errors="replace").decode()
    if "L" not in (directions[0], directions[-1]):
        return str(get_display(line, base_dir="R"))
    marked = _ENGLISH_MARKS.sub(rf"{_LEFT_TO_RIGHT_MARK}\g<0>{_LEFT_TO_RIGHT_MARK}", line)
    return str(get_display(marked, base_dir="L")).replace(_LEFT_TO_RIGHT_MARK, "")


def _borrowed(text: str) -> Iterator[Run]:
    """A word is set in one font if any has all of it, so that its letters can join."""
    if not (letters := "".join(letter for letter in text if letter not in _JOINERS)):
        return
    right_to_left = any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in letters)
    whole = system_fonts.font_for(letters)
    for font, group in [(whole, iter(text))] if whole else groupby(letters, system_fonts.font_for):
        part = "".join(group)
        if font:
            outline, width, emoji = system_fonts.shaped(part[::-1] if right_to_left else part, font, right_to_left)
            yield Run(part, width, outline, emoji)
        else:
            yield from (Run(letter, _BOX_WIDTH, _EMPTY_BOX, missing=True) for letter in part)


def missing_fonts(letters: Iterable[str]) -> list[str]:
    """What to say of letters that no font has: one line for each font to install."""
    by_remedy: dict[str, list[str]] = {}
    for letter in dict.fromkeys(letters):
        by_remedy.setdefault(_remedy(letter), []).append(letter if letter.isprintable() else f"U+{ord(letter):04X}")
    return [
        f"No font on this computer has “{''.join(lacking[:12])}”. {remedy}" for remedy, lacking in by_remedy.items()
    ]


def _remedy(letter: str) -> str:
    script = unicodedata.name(letter, "").partition(" ")[0].title()
    if not script:
        return respelt("Leave it out. `companion rename` changes a player's name.")
    if unicodedata.category(letter).startswith("S"):
        font, package = "Noto Emoji", "fonts-symbola"
    elif unicodedata.east_asian_width(letter) in ("W", "H", "F"):
        font, package = "Noto Sans CJK", "fonts-noto-cjk"
    else:
        font, package = (
            f"Noto Sans {script}" if unicodedata.category(letter)[0] in "LM" else "Noto Sans",
            "fonts-noto-core",
        )
    where = f"on Debian or Ubuntu, {package} will do" if sys.platform == "linux" else "free from Google Fonts"
    return f"Install {font} ({where}), and print again."


def width_of(text: str, font: Font, size: float) -> float:
    return size * sum(run.width for run in runs(text, font))


def fit(text: str, font: Font, size: float, width: float, height: float) -> tuple[list[str], float]:
    """The lines and the largest size, up to `size`, at which all of the text fits."""
    breaks_anywhere = any(unicodedata.name(letter, "").startswith(_WITHOUT_SPACES) for letter in text)
    while True:
        lines = wrap(text, font, size, width)
        splits_a_word = " ".join(lines) != text and not breaks_anywhere
        if len(lines) * size * LEADING <= height and not (splits_a_word and size * _SHRINK > LEGIBLE):
            return lines, size
        size *= _SHRINK


def wrap(text: str, font: Font, size: float, width: float) -> list[str]:
    """Breaks at spaces, and inside a word that is longer than a line (which reportlab's own splitter lets overflow)."""
    lines: list[str] = []
    for word in text.split(" "):
        if lines and width_of(f"{lines[-1]} {word}", font, size) <= width:
            lines[-1] += f" {word}"
        elif width_of(word, font, size) <= width:
            lines.append(word)
        else:
            lines.append(word[0])
            for letter in word[1:]:
                is_accent = unicodedata.category(letter).startswith("M")
                if not is_accent and width_of(lines[-1] + letter, font, size) > width:
                    lines.append("")
                lines[-1] += letter
    return lines
