"""All the words on one card, with their places."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from companion.frames import Frame
from companion.vision.pictures import resized, warp
from companion.vision.text.models import Box, Letter, find_lines, read_line

PER_MM = 8
"""Pixels to a millimetre of a poker-sized card. Every card is read at that size, so that places can be compared."""
_SIZE = (63 * PER_MM, 88 * PER_MM)
_LONG_LINE = 1.7  # length over height; a shorter box may be one tall digit, and says nothing of the way up
_CLEAR_LETTER, _CLEAR_RUN = 0.97, 6  # a confidence, and a number of letters in a row, that upside-down text never gets
_LINES_TRIED = 6  # each way up, unless one is clear sooner
_LEAST_CONFIDENCE = 0.55  # on average over a line; below it lie shapes in the artwork
_HALF_LETTER, _WORD_GAP = 0.3, 0.95  # line heights: from a letter's middle to its side, and between words' letters
_MISSING_SPACE = re.compile(r"[a-z][A-Z]|\d[A-Z]")
_GLYPH_HEIGHTS = (1.8 * PER_MM, 16 * PER_MM)  # pixels, of a digit that stands alone
_GLYPH_SHAPES = (0.15, 1.0)  # width over height, from a 1 to a 0
_GLYPH_MARGIN, _GLYPH_GAP = 0.22, 0.45  # of its height: the room that the reader likes, and between a number's digits
_SHORT_WORD = 2.5  # line heights
_MOST_GLYPHS = 60  # each takes the reader about 15 ms
_PLAIN_SURROUND = 0.25  # spread of grey around a digit, as a share of its contrast; artwork has more


@dataclass(frozen=True)
class Word:
    text: str
    box: Box
    confidence: float
    """That of its least certain letter or digit."""


Line = tuple[Word, ...]


def box_of(words: Sequence[Word]) -> Box:
    return Box.joined(*(word.box for word in words))


def text_of(words: Sequence[Word]) -> str:
    return " ".join(word.text for word in words)


@dataclass(frozen=True, eq=False)
class CardText:
    picture: Frame
    """Upright, and at the size that `PER_MM` gives."""
    lines: tuple[Line, ...]
    """From the top down."""
    turns: int = 0
    """The quarter turns, anticlockwise, that set the card upright."""
    _read_at: dict[Box, Line] = field(default_factory=dict, init=False)

    @property
    def words(self) -> list[Word]:
        return [word for line in self.lines for word in line]

    def words_at(self, box: Box) -> Line:
        """Reads one place afresh, whether or not a line was found there."""
        if box not in self._read_at:
            self._read_at[box] = _read(self.picture, box)
        return self._read_at[box]

    def row_of(self, word: Word) -> list[Word]:
        """The words that are level with this one, right across the card."""
        return [other for other in self.words if abs(other.box.centre[1] - word.box.centre[1]) < word.box.height / 2]

    def words_beside(self, box: Box) -> list[Word]:
        """Short words level with a line, on the same ground, that the line finder has passed over."""
        grey = cv2.cvtColor(self.picture, cv2.COLOR_BGR2GRAY)
        line, band = box.cut_from(grey), box._replace(left=0, right=grey.shape[1]).cut_from(grey)
        ink = np.abs(band - np.median(line)) > np.ptp(line) / 3
        has_ink = ink[len(ink) // 5 : -len(ink) // 5].any(axis=0) & ~ink.all(axis=0)
        joined = cv2.dilate(has_ink[None].astype(np.uint8), np.ones((1, round(_GLYPH_GAP * box.height) | 1), np.uint8))
        runs = cv2.connectedComponentsWithStats(joined)[2][1:].tolist()
        places = (box._replace(left=x, right=x + w) for x, _, w, _, _ in runs if 0.7 < w / box.height < _SHORT_WORD)
        level = [word.box for word in self.words if word.box.height < 2 * box.height]
        new = (place for place in places if not any(place.overlap(other) > 1 / 2 for other in level))
        return [word for place in new for word in self.words_at(place)]

    def lone_numbers(self) -> list[Word]:
        """Numbers found by their shapes. It is slow, but the line finder often passes over a digit on its own."""
        words = (word for box in _glyph_groups(self.picture)[:_MOST_GLYPHS] for word in self.words_at(box))
        return [word for word in words if re.search(r"\d", word.text)]

    def with_margin(self, margin: float) -> "CardText":
        """As if the card had been cut out with so many more pixels on every side."""
        height, width = self.picture.shape[:2]
        across, down = 1 - 2 * margin / width, 1 - 2 * margin / height
        moving = np.array([(across, 0, margin), (0, down, margin)])

        def moved(word: Word) -> Word:
            return replace(word, box=Box(*(np.multiply(word.box, (across, down) * 2) + margin).tolist()))

        picture = warp(self.picture, cv2.invertAffineTransform(moving), (width, height))
        return CardText(picture, tuple(tuple(map(moved, line)) for line in self.lines), self.turns)


def read_card(crop: Frame) -> CardText:
    """The crop may lie any way up."""
    picture = resized(crop, _SIZE if crop.shape[0] >= crop.shape[1] else (_SIZE[1], _SIZE[0]))
    boxes = find_lines(picture)
    turns = _turns_to_upright(picture, boxes)
    for _ in range(turns):
        boxes = [_turned(box, picture) for box in boxes]
        picture = cv2.rotate(picture, cv2.ROTATE_90_COUNTERCLOCKWISE)
    lines = (_read_any_way(picture, box) for box in sorted(boxes, key=lambda box: box.centre[1]))
    return CardText(picture, tuple(line for line in lines if _confidence(line) > _LEAST_CONFIDENCE), turns)


def _turned(box: Box, picture: Frame) -> Box:
    width = picture.shape[1]
    return Box(box.top, width - box.right, box.bottom, width - box.left)


def _turns_to_upright(picture: Frame, boxes: Sequence[Box]) -> int:
    level = [box for box in boxes if box.width > _LONG_LINE * box.height]
    upright = [box for box in boxes if box.height > _LONG_LINE * box.width]
    # With as many lines each way, one is a title along the side of a card that stands on its short edge.
    sideways = len(upright) > len(level) or (len(upright) == len(level) and picture.shape[1] > picture.shape[0])
    long = upright if sideways else level
    # A card with a short name may have no long line at all, and then it may lie any of the four ways.
    ways = ((1, 3) if sideways else (0, 2)) if len(upright) + len(level) > 1 else (0, 2, 1, 3)
    clear = dict.fromkeys(ways, 0.0)
    for box in sorted(boxes, key=lambda box: (box not in long, -box.width * box.height))[:_LINES_TRIED]:
        for turns in ways:
            letters = [letter for letter in read_line(np.rot90(box.cut_from(picture), turns)) if letter.text != " "]
            is_clear = len(letters) >= _CLEAR_RUN and all(letter.confidence > _CLEAR_LETTER for letter in letters)
            if is_clear and turns % 2 == sideways:
                return turns
            clear[turns] += sum(letter.confidence**8 for letter in letters)
    return max(clear, key=clear.__getitem__)


def _read_any_way(picture: Frame, box: Box) -> Line:
    """A tall box is one narrow digit, or a line that runs up or down the card."""
    ways = (0, 1, 3) if box.height > _LONG_LINE * box.width else (0,)
    return max((_read(picture, box, turns) for turns in ways), key=_clarity)


def _clarity(line: Line) -> float:
    # A digit on its side passes for another sign, so only whole words count as running up or down.
    is_word = len(text_of(line)) > 2
    return _confidence(line) + is_word if is_word or any(word.text.isdigit() for word in line) else 0


def _confidence(line: Line) -> float:
    return float(np.mean([word.confidence for word in line])) if line else 0


def _read(picture: Frame, box: Box, turns: int = 0) -> Line:
    strip = np.rot90(box.cut_from(picture), turns)
    height = strip.shape[0] / strip.shape[1]  # as a share of the length, like the letters' places
    groups = list(_grouped(read_line(strip), height))
    words = []
    for letters in groups:
        start = 0 if letters is groups[0] else letters[0].along - _HALF_LETTER * height
        end = 1 if letters is groups[-1] else letters[-1].along + _HALF_LETTER * height
        place = box if turns else box._replace(left=box.left + start * box.width, right=box.left + end * box.width)
        telling = [letter.confidence for letter in letters if letter.text.isalnum() or letter.text in "+-−–"]
        words.append(Word("".join(letter.text for letter in letters), place, min(telling, default=1)))
    return tuple(words)


def _grouped(letters: Sequence[Letter], height: float) -> Iterator[list[Letter]]:
    """Into words. The reader drops some spaces, which a gap or a capital gives away."""
    word: list[Letter] = []
    for letter in letters:
        before = "".join(letter.text for letter in word)
        parted = word and (
            letter.text == " "
            or letter.along - word[-1].along > _WORD_GAP * height * (1 + (before[-1] + letter.text).isalpha())
            or (_MISSING_SPACE.fullmatch(before[-1] + letter.text) and before not in ("Mc", "Mac"))
        )
        if parted:
            yield word
            word = []
        if letter.text != " ":
            word.append(letter)
    if word:
        yield word


def _glyph_groups(picture: Frame) -> list[Box]:
    """Boxes around one or two upright shapes of one colour on plain ground, those on the plainest first."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    glyphs: dict[Box, float] = {}
    for pixels, (x, y, w, h) in zip(*cv2.MSER.create(8, 40, 8000).detectRegions(grey), strict=True):
        if _GLYPH_HEIGHTS[0] < h < _GLYPH_HEIGHTS[1] and _GLYPH_SHAPES[0] < w / h < _GLYPH_SHAPES[1]:
            box = Box(float(x), float(y), float(x + w), float(y + h))
            around = box.padded(3, 3).cut_from(grey)
            rim = np.concatenate([around[0], around[-1]])
            contrast = abs(float(np.median(rim)) - float(np.median(grey[tuple(np.transpose(pixels)[::-1])])))
            glyphs[box] = float(rim.std()) / max(contrast, 1)
    distinct: list[Box] = []
    for box in sorted((box for box in glyphs if glyphs[box] < _PLAIN_SURROUND), key=lambda box: -box.height):
        if not any(box.overlap(other) > 1 / 2 and box.height > other.height * 0.7 for other in distinct):
            distinct.append(box)
    groups = []
    for box in sorted(distinct, key=glyphs.__getitem__):
        reach = box.padded(_GLYPH_GAP * box.height)
        beside = [other for other in distinct if reach.overlap(other) and abs(other.top - box.top) < box.height / 5]
        if len(beside) <= 2:
            groups.append(box.joined(*beside).padded(_GLYPH_MARGIN * box.height, _GLYPH_MARGIN * box.height))
    return list(dict.fromkeys(groups))
