"""A running app's screen as a picture, cell by cell."""

from functools import cache
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len

_WIDTH, _HEIGHT = 9, 18
_BLOCKS = {"▀": (0, 0.5), "▄": (0.5, 1), "█": (0, 1)}


@cache
def _font(bold):
    folder = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
    return ImageFont.truetype(folder / f"DejaVuSansMono{'-Bold' * bold}.ttf", 15)


def screenshot(app):
    columns, rows = app.size
    picture = Image.new("RGB", (columns * _WIDTH, rows * _HEIGHT))
    draw = ImageDraw.Draw(picture)
    for row, strip in enumerate(app.screen._compositor.render_strips()):
        left, top = 0, row * _HEIGHT
        for text, style, _ in strip:
            ink = style.color.get_truecolor() if style and style.color else (255, 255, 255)
            paper = style.bgcolor.get_truecolor() if style and style.bgcolor else (0, 0, 0)
            for letter in text:
                right = left + cell_len(letter) * _WIDTH
                draw.rectangle((left, top, right, top + _HEIGHT), paper)
                if letter in _BLOCKS:
                    start, end = (top + share * _HEIGHT for share in _BLOCKS[letter])
                    draw.rectangle((left, start, right, end - 1), ink)
                else:
                    draw.text((left, top), letter, ink, _font(bool(style and style.bold)))
                left = right
    return picture
