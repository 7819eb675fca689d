"""A finished game on paper, with a rosette for the winner."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

from companion.decks.face import Area
from companion.files import write_bytes
from companion.printing import lettering
from companion.printing.art import anatomy
from companion.printing.art.coats import coat_for
from companion.printing.art.emblems import CREAM, GOLD, RIBBON_BLUE, draw_rosette
from companion.printing.art.horses import draw_horse
from companion.printing.lettering import Font
from companion.printing.paper import SIZES, Paper
from companion.printing.pen import INK, WHITE, Pen, mix
from companion.printing.shapes import box, star
from companion.rules.game import joined

_MARGIN = 20
_SCORES_TOP, _SCORE_HEIGHT = 130, 9
_STORY_SIZE, _STORY_STEP, _INDENT = 3.6, 4.9, 5


def write_results(
    path: Path,
    title: str,
    date: str,
    winners: Sequence[str],
    scores: Sequence[tuple[str, str]],
    lines: Sequence[str],
    paper: Paper = "a4",
) -> list[str]:
    """Writes as many pages as `lines` take, and returns warnings. A score is a player and words such as "5 ribbons"."""
    pen = Pen(*SIZES[paper], title=title)
    _draw_border(pen)
    pen.write(title, _across(pen, 17, 15), 12)
    pen.write(date, _across(pen, 32, 7), 4.6, font=Font.PLAIN)
    _draw_honours(pen, winners)
    top: float = _SCORES_TOP
    for player, score in scores:
        top = _make_room(pen, top, _SCORE_HEIGHT)
        _draw_score(pen, top, player, score, has_won=player in winners)
        top += _SCORE_HEIGHT
    _draw_story(pen, top + 5, lines)
    write_bytes(path, pen.pdf())
    return pen.take_warnings("Results sheet")


def _draw_honours(pen: Pen, winners: Sequence[str]) -> None:
    """Two horses, and between them a rosette if anybody has won."""
    for side, coat in ((-1, "palomino"), (1, "grey")):
        chance = Random(coat)
        with pen.at(pen.width / 2 + 54 * side, 76, 0.34, mirrored=side > 0):
            draw_horse(pen, anatomy.REAR, coat_for([coat], chance), chance)
    if not winners:
        pen.write("No winner", _across(pen, 108, 18), 9)
        return
    with pen.at(pen.width / 2, 62, 1.9):
        draw_rosette(pen, CREAM)
        pen.write("1st", Area(-4.5, -4, 9, 8), 5)
    pen.write(f"{joined(winners)} {'wins' if len(winners) == 1 else 'win'}!", _across(pen, 107, 20), 13, RIBBON_BLUE)


def _draw_score(pen: Pen, top: float, player: str, score: str, has_won: bool) -> None:
    row = _across(pen, top, _SCORE_HEIGHT - 1.2)
    pen.fill(box(row, 2.5), mix(GOLD, WHITE, 0.55) if has_won else mix(RIBBON_BLUE, WHITE, 0.9))
    if has_won:
        pen.outlined(star(row.left + 5, top + row.height / 2 + 0.2, 2.6), GOLD, 0.25)
    half = row.width / 2
    pen.write(player, Area(row.left + 10, top, half, row.height), 5, align="left")
    pen.write(score, Area(row.left + half + 12, top, half - 16, row.height), 5, align="right")


def _draw_story(pen: Pen, top: float, lines: Sequence[str]) -> None:
    width = pen.width - 2 * _MARGIN
    for line in lines:
        rows = lettering.wrap(pen.printable(line, Font.PLAIN), Font.PLAIN, _STORY_SIZE, width - _INDENT)
        for number, row in enumerate(rows):
            top = _make_room(pen, top, _STORY_STEP)
            indent = _INDENT if number or line.startswith(" ") else 0
            pen.write(row, Area(_MARGIN + indent, top, width, _STORY_STEP), _STORY_SIZE, INK, Font.PLAIN, "left")
            top += _STORY_STEP


def _make_room(pen: Pen, top: float, height: float) -> float:
    """Where something of this height goes: at `top`, or at the head of a new page."""
    if top + height <= pen.height - _MARGIN:
        return top
    pen.turn_page()
    _draw_border(pen)
    return _MARGIN


def _draw_border(pen: Pen) -> None:
    for inset, colour, width in ((10, RIBBON_BLUE, 1.2), (12, GOLD, 0.6)):
        pen.stroke(box(Area(inset, inset, pen.width - 2 * inset, pen.height - 2 * inset), 16 - inset), colour, width)


def _across(pen: Pen, top: float, height: float) -> Area:
    return Area(_MARGIN, top, pen.width - 2 * _MARGIN, height)
