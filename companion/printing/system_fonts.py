"""Letters that our own typeface lacks, shaped by HarfBuzz in one of this machine's fonts.

They are drawn as outlines, because reportlab cannot embed many such fonts, among them the usual Chinese ones. Emoji
that a font holds only as pictures, as a Mac's and Linux's do, are drawn as those.
"""

from functools import cache, lru_cache
from pathlib import Path

import uharfbuzz as hb
from find_system_fonts_filename import FindSystemFontsFilenameException, get_system_fonts_filename

from companion.printing.shapes import Place, Shape

_WEIGHT = 700
"""Bold, which lies between our two weights."""
_EMOJI_WIDTH = 1.1
_PLACEHOLDER_FONT = "lastresort"
"""macOS has a font that claims every letter and draws a box for each."""


@lru_cache(maxsize=4096)
def font_for(letters: str) -> hb.Font | None:
    """The font that looks most like ours, of those that can draw all these letters."""
    return next((font for font in _installed() if all(_can_draw(font, letter) for letter in letters)), None)


def shaped(text: str, font: hb.Font, right_to_left: bool) -> tuple[Shape, float, tuple[bytes, ...]]:
    """The outline of the text at size 1, standing on the origin; its width; and any emoji, as PNG files."""
    buffer = hb.Buffer()
    buffer.add_str(text)
    buffer.direction = "rtl" if right_to_left else "ltr"
    buffer.guess_segment_properties()
    hb.shape(font, buffer)
    outline, width, em = "", 0.0, font.face.upem
    for glyph, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        outline += Place(width + place.x_offset / em, -place.y_offset / em, 1 / em).put(_outline(font, glyph.codepoint))
        width += place.x_advance / em
    pictures = tuple(png for glyph in buffer.glyph_infos if (png := _picture(font, glyph.codepoint)))
    return ("", _EMOJI_WIDTH * len(pictures), pictures) if pictures and not outline else (outline, width, ())


@cache
def _installed() -> list[hb.Font]:
    """Upright, bold, sans-serif fonts come first."""
    try:
        paths = sorted(get_system_fonts_filename())
    except FindSystemFontsFilenameException:
        return []
    ranked = []
    for path in paths:
        name = Path(path).stem.lower()
        if _PLACEHOLDER_FONT in name:
            continue
        for font in _fonts_in(path):
            font.set_variations({"wght": _WEIGHT})
            slanted = bool(font.get_style_value(hb.StyleTag.ITALIC) or font.get_style_value(hb.StyleTag.SLANT_ANGLE))
            boldness_gap = abs(font.get_style_value(hb.StyleTag.WEIGHT) - _WEIGHT)
            ranked.append(((slanted, "mono" in name, "sans" not in name, boldness_gap), font))
    return [font for _, font in sorted(ranked, key=lambda pair: pair[0])]


def _fonts_in(path: str) -> list[hb.Font]:
    try:
        blob = hb.Blob.from_file_path(path)
    except hb.HarfBuzzError:
        return []
    return [hb.Font(hb.Face(blob, index)) for index in range(hb.Face(blob).count)]


def _can_draw(font: hb.Font, letter: str) -> bool:
    glyph = font.get_nominal_glyph(ord(letter))
    return bool(glyph and (_outline(font, glyph) or _picture(font, glyph)))


def _picture(font: hb.Font, glyph: int) -> bytes:
    return bytes(font.get_glyph_color_png(glyph).data)


def _outline(font: hb.Font, glyph: int) -> Shape:
    """In the font's own units, but with y pointing down."""
    parts: list[str] = []
    font.draw_glyph(glyph, _TRACER, parts)
    return "".join(parts)


_TRACER = hb.DrawFuncs()
_TRACER.set_move_to_func(lambda x, y, parts: parts.append(f"M {x} {-y} "))
_TRACER.set_line_to_func(lambda x, y, parts: parts.append(f"L {x} {-y} "))
_TRACER.set_quadratic_to_func(lambda a, b, x, y, parts: parts.append(f"Q {a} {-b} {x} {-y} "))
_TRACER.set_cubic_to_func(lambda a, b, c, d, x, y, parts: parts.append(f"C {a} {-b} {c} {-d} {x} {-y} "))
_TRACER.set_close_path_func(lambda parts: parts.append("Z "))
