"""Words in block letters, as large as there is room for, to be read from across the table."""

import textwrap
import unicodedata
from functools import lru_cache

from rich.text import Text
from textual.widget import Widget

from companion.tui.theme import CREAM

_HEIGHT = 5
_LINE_ROWS, _SHORTEST_LINE = 3, 16  # of a sentence's lines: rows of the screen, and letters
# Each letter is five rows of dots.
_SHAPES = """
A .##. #..# #### #..# #..#   B ###. #..# ###. #..# ###.   C .### #... #... #... .###   D ###. #..# #..# #..# ###.
E #### #... ###. #... ####   F #### #... ###. #... #...   G .### #... #.## #..# .###   H #..# #..# #### #..# #..#
I ### .#. .#. .#. ###        J ...# ...# ...# #..# .##.   K #..# #.#. ##.. #.#. #..#   L #... #... #... #... ####
M #...# ##.## #.#.# #...# #...#   N #..# ##.# #.## #..# #..#   O .##. #..# #..# #..# .##.   P ###. #..# ###. #... #...
Q .##. #..# #..# #.#. .#.#   R ###. #..# ###. #.#. #..#   S .### #... .##. ...# ###.   T ##### ..#.. ..#.. ..#.. ..#..
U #..# #..# #..# #..# .##.   V #...# #...# #...# .#.#. ..#..   W #...# #...# #.#.# ##.## #...#
X #..# #..# .##. #..# #..#   Y #...# .#.#. ..#.. ..#.. ..#..   Z #### ...# .##. #... ####
0 ### #.# #.# #.# ###   1 .#. ##. .#. .#. ###   2 ### ..# ### #.. ###   3 ### ..# ### ..# ###   4 #.# #.# ### ..# ..#
5 ### #.. ### ..# ###   6 ### #.. ### #.# ###   7 ### ..# ..# ..# ..#   8 ### #.# ### #.# ###   9 ### #.# ### ..# ###
! # # # . #   ' # # . . .   - ... ... ### ... ...   , . . . # #   ? ##. ..# .#. ... .#.   + ... .#. ### .#. ...
: . # . # .   . . . . . #   − ... ... ### ... ...   ’ # # . . .
"""
_WORDS = _SHAPES.split()
_LETTERS = {_WORDS[at]: _WORDS[at + 1 : at + 1 + _HEIGHT] for at in range(0, len(_WORDS), _HEIGHT + 1)} | {
    " ": [".."] * _HEIGHT
}
_BLOCKS = {"..": " ", "#.": "▀", ".#": "▄", "##": "█"}


class BigText(Widget):
    """Shows the first of its wordings that the block letters can spell and fit, or else the first in plain type."""

    def __init__(self, text: str | tuple[str, ...] = "", colour: str = CREAM, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.text, self._colour = text, colour

    def show(self, text: str | tuple[str, ...], colour: str = CREAM) -> None:
        if (text, colour) != (self.text, self._colour):
            self.text, self._colour = text, colour
            self.refresh()

    def render(self) -> Text:
        wordings = (self.text,) if isinstance(self.text, str) else self.text or ("",)
        in_blocks = (block_lines(wording, *self.size) for wording in wordings)
        lines = next(filter(None, in_blocks), [wordings[0].center(self.size.width)])
        above = "\n" * ((self.size.height - len(lines)) // 2)
        return Text(above + "\n".join(lines), f"bold {self._colour}", no_wrap=True)


class BigSentence(Widget):
    """In block letters, over as many lines as it needs. It is blank if they do not fit."""

    def __init__(self) -> None:
        super().__init__()
        self._text = ""

    def show(self, text: str) -> None:
        self._text = text
        self.refresh()

    def render(self) -> Text:
        width, height = self.size
        for letters in range(_SHORTEST_LINE, width // 3):
            rows = textwrap.wrap(self._text, letters, break_long_words=False)
            blocks = [block_lines(row, width, _LINE_ROWS) for row in rows]
            if all(blocks) and len(rows) * _LINE_ROWS <= height:
                lines = [line for block in blocks for line in block]
                return Text("\n" * ((height - len(lines)) // 2) + "\n".join(lines), f"bold {CREAM}", no_wrap=True)
        return Text()


@lru_cache(maxsize=64)
def block_lines(text: str, width: int, height: int) -> list[str]:
    """Empty if it cannot be spelt or does not fit."""
    letters = [letter for letter in unicodedata.normalize("NFKD", text.upper()) if not unicodedata.combining(letter)]
    if not letters or any(letter not in _LETTERS for letter in letters):
        return []
    rows = [".".join(_LETTERS[letter][row] for letter in letters) for row in range(_HEIGHT)]
    # A row of dots is left free, so that numbers which stand one above another do not touch.
    scale = min(width // len(rows[0]), (2 * height - 1) // _HEIGHT)
    if scale < 1:
        return []
    dots = ["".join(dot * scale for dot in row) for row in rows for _ in range(scale)]
    dots += ["." * len(dots[0])] * (len(dots) % 2)
    pairs = zip(dots[::2], dots[1::2], strict=True)
    return ["".join(_BLOCKS[a + b] for a, b in zip(*pair, strict=True)).center(width) for pair in pairs]
