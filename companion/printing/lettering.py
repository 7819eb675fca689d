"""The typeface: which characters it has, and how text is broken and shrunk to fit a space."""

import unicodedata
from enum import StrEnum
from functools import cache

import font_source_sans_pro
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

LEADING = 1.12
CAP_HEIGHT = 0.66
LEGIBLE = 1.4
"""The smallest size that can be read, in millimetres: 4 points."""
_STAND_IN = "?"
_SHRINK = 0.95


class Font(StrEnum):
    PLAIN = "SourceSansProSemibold"
    HEAVY = "SourceSansProBlack"


@cache
def typeface(font: Font) -> TTFont:
    loaded = TTFont(font.value, font_source_sans_pro.font_files_ttf[font.value])
    pdfmetrics.registerFont(loaded)
    return loaded


def printable(text: str, font: Font) -> tuple[str, list[str]]:
    """The text on one line with a question mark for each character that the font lacks, and those characters."""
    known = typeface(font).face.charToGlyph
    letters = [letter for letter in unicodedata.normalize("NFC", " ".join(text.split())) if not _is_invisible(letter)]
    lacking = [letter for letter in letters if ord(letter) not in known]
    return "".join(letter if ord(letter) in known else _STAND_IN for letter in letters), lacking


def lacking_glyph(letter: str) -> str:
    """The warning for a character that could not be printed."""
    shown = f"“{letter}” " if letter.isprintable() else ""
    return f"the font has no {shown}(U+{ord(letter):04X}), so “{_STAND_IN}” is printed in its place."


def width_of(text: str, font: Font, size: float) -> float:
    return float(typeface(font).stringWidth(text, size))


def fit(text: str, font: Font, size: float, width: float, height: float) -> tuple[list[str], float]:
    """The lines and the largest size, up to `size`, at which all of the text fits."""
    while True:
        lines = wrap(text, font, size, width)
        splits_a_word = " ".join(lines) != text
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
                if width_of(lines[-1] + letter, font, size) > width:
                    lines.append("")
                lines[-1] += letter
    return lines


def _is_invisible(letter: str) -> bool:
    """Joiners, direction marks and the selectors that follow emoji."""
    return unicodedata.category(letter) == "Cf" or "\ufe00" <= letter <= "\ufe0f"
