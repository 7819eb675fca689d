"""The name and the message of a Bella Sara card, by their places. Its activation code is never passed on.

The lines are too close and too faint for the line finder, so they are found by a projection profile.
"""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

import cv2
import numpy as np

from companion.vision.geometry import Array
from companion.vision.pictures import grey_of, resized
from companion.vision.symbols.layout import Area, Pose
from companion.vision.text.models import read_line

_PER_MM = 14  # pixels
_PANEL: Area = 4.5, 70.3, 52.5, 87
_TOP_BORDER: Area = 12, 0.4, 45, 4.5
_SMALL_PRINT = 12.2  # millimetres down the panel, below which there is only the code and the publisher's lines
_LINE_PITCH, _WORD_GAP = 2, 2.2  # millimetres: the least between two lines, and the most between two words
_FAINTEST_LINE = 0.12  # of the boldest line's ink
_GRAIN = 1  # pixels of blur
_ROOMIER = 1.3  # times higher, the strip of a name
_READINGS = (4.3, 1.0), (3.8, 0.85), (4.7, 1.15)
"""The height of a line's strip in millimetres, and its widening. Only print that reads the same in all is sure."""
_SURE, _LEGIBLE = 0.85, 0.5  # confidences: of every letter of a line, and on average
_NAME = re.compile(r"[A-ZÀ-Þ][^\W\d]+(?:[ '&-]+[^\W\d]+){0,3}")
_MESSAGE = re.compile(r"[A-Z](?:[^\W\d]|[ ',.;:!?-])+[.!?]|")
_ODD_CASE = re.compile(r"[a-z][A-Z]|[A-Z]{2}[a-z]")
_ITALIC_H = re.compile(r"(?<=[TtCcWwg])b|\bb(?=eart|elp|app|orse|ope|ave)")
"""In this italic an h looks like a b. These are places where no English word has a b."""
_PUBLISHERS = re.compile(r"www|\.com|©|online|artwork|reserved|this code", re.IGNORECASE)


class Caption(NamedTuple):
    text: str
    is_sure: bool

    @property
    def is_whole(self) -> bool:
        """Whether it has the form of a sentence."""
        return bool(self.text and _MESSAGE.fullmatch(self.text))


class _Line(NamedTuple):
    text: str
    confidence: float
    """That of its least certain letter."""


def read_captions(pose: Pose) -> tuple[Caption, Caption]:
    """The name and the message."""
    panel, border = _ink(pose, _PANEL), _ink(pose, _TOP_BORDER)
    rows = [row for row in _rows(panel) if row < _SMALL_PRINT * _PER_MM]
    names, messages = [], []
    for height, widening in _READINGS:
        strips = ((row, height * (_ROOMIER if row == rows[0] else 1), widening) for row in rows)
        lines = list(takewhile(_is_words, (_line(panel, *strip) for strip in strips)))
        name = None
        if not (lines and _NAME.fullmatch(lines[0].text) and lines[0].text.split()[-1][0].isupper()):
            on_top = (_line(border, row, height * _ROOMIER, widening) for row in _rows(border))
            name = next((line for line in on_top if _NAME.fullmatch(line.text) and _is_words(line)), None)
        names.append(name or (lines.pop(0) if lines and len(lines[0].text.split()) <= 3 else _Line("", 0)))
        least = min((line.confidence for line in lines), default=1)
        messages.append(_Line(" ".join(line.text for line in lines), least))
    title, message = _agreed(names, _NAME), _agreed(messages, _MESSAGE)
    return title, message._replace(is_sure=message.is_sure and bool(title.text))


def _ink(pose: Pose, area: Area) -> Array:
    """About 1 in a letter, whether the letters are darker than their ground or lighter."""
    grey = cv2.GaussianBlur(grey_of(pose.view(area, _PER_MM)), (0, 0), _GRAIN)
    ground = resized(cv2.medianBlur(grey[::4, ::4].copy(), 21), (grey.shape[1], grey.shape[0]))
    lighter = (grey - ground.astype(np.float32)) / (ground + 20.0)
    dark, light = np.quantile(lighter, (0.01, 0.99))
    ink: Array = (lighter / (dark - 0.01 if -dark > light else light + 0.01)).astype(np.float32)
    return ink


def _rows(ink: Array) -> Iterator[int]:
    """The middle of each line, from the top down."""
    middle = ink[:, ink.shape[1] // 4 : -ink.shape[1] // 4]
    profile = cv2.GaussianBlur(
        (middle.clip(0, 1) ** 2).mean(axis=1, keepdims=True), (0, 0), 0.45 * _PER_MM, borderType=cv2.BORDER_CONSTANT
    )
    highest = cv2.dilate(profile, np.ones((_LINE_PITCH * _PER_MM + 1, 1), np.uint8))
    yield from np.flatnonzero((profile == highest) & (profile > _FAINTEST_LINE * profile.max())).tolist()


def _line(ink: Array, row: int, height: float, widening: float) -> _Line:
    """Only the run of words that is nearest the middle, and not the ornaments or the number at the side."""
    core = ink[max(0, row - _PER_MM // 2) : row + _PER_MM // 2].mean(axis=0, keepdims=True) > 1 / 4
    joined = cv2.dilate(core.view(np.uint8), np.ones((1, round(_WORD_GAP * _PER_MM)), np.uint8))
    runs = cv2.connectedComponentsWithStats(joined)[2][1:].tolist()
    left, _, width, _, _ = min(runs, key=lambda run: abs(2 * run[0] + run[2] - core.size), default=(0, 0, 1, 0, 0))
    paper = np.pad((205 - 170 * ink).clip(0, 255), 2 * _PER_MM, constant_values=205).astype(np.uint8)
    centre = left + width / 2 + 2 * _PER_MM, row + 2 * _PER_MM
    strip = cv2.getRectSubPix(paper, (width + _PER_MM, round(height * _PER_MM)), centre)
    letters = read_line(cv2.cvtColor(cv2.resize(strip, None, fx=widening, fy=1), cv2.COLOR_GRAY2BGR))
    confidences = [letter.confidence for letter in letters if letter.text.isalnum()]
    if len(confidences) < 2 or np.mean(confidences) < _LEGIBLE:
        return _Line("", 0)
    text = " ".join("".join(letter.text for letter in letters).replace("’", "'").split())
    return _Line(_ITALIC_H.sub("h", re.sub(r"([.,!?])(?=[^\W\d])", r"\1 ", text)), min(confidences))


def _is_words(line: _Line) -> bool:
    """An activation code has few small letters even if it is misread, or else is one long word with a digit."""
    signs = [sign for sign in line.text if sign.isalnum()]
    is_code = len(signs) > 5 and 2 * sum(map(str.islower, signs)) < len(signs)
    has_digit = len(line.text.split()) <= 2 and any(map(str.isdigit, signs))
    is_garbled = any(sum(not sign.islower() for sign in word if sign.isalnum()) > 3 for word in line.text.split())
    return not (is_code or is_garbled or has_digit or _PUBLISHERS.search(line.text))


def _agreed(readings: list[_Line], form: re.Pattern[str]) -> Caption:
    texts = [line.text for line in readings]
    best = max(readings, key=lambda line: (bool(form.fullmatch(line.text)), texts.count(line.text), line.confidence))
    is_sure = all(line.confidence > _SURE and line.text == best.text for line in readings) and bool(
        form.fullmatch(best.text)
    )
    is_sure = is_sure and not _ODD_CASE.search(best.text)
    return Caption(best.text.strip(), is_sure)
