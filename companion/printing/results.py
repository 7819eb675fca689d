"""A game's results on one page: the players in rank order, each with a rosette and her award, and then the moves."""

from collections.abc import Sequence
from itertools import product
from math import ceil
from pathlib import Path
from random import Random

from companion.core.awards import Award, verdict_note
from companion.core.match import AnyMatch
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

_MARGIN = 18
_NOTES_TOP, _NOTE_HEIGHT = 74, 6
_ALL_AWARDS, _AWARD_HEIGHTS = 80, (20, 38)
_STORY_LAYOUTS = ((1, 3.6), (2, 3.2), (2, 2.8), (3, 2.6), (3, 2.3))
"""Columns and the size of type, from the easiest to read."""
_STORY_LEADING, _INDENT, _GUTTER = 1.25, 3, 4
_RIBBONS = (RIBBON_BLUE, "#e8384f", "#f2b705", "#9645c8", "#f078b0", "#1fa865")
"""By rank."""


def write_results(
    path: Path, match: AnyMatch, date: str, awards: Sequence[Award], story: Sequence[str], paper: Paper = "a4"
) -> None:
    state, finished = match.state, match.status == "finished"
    pen = Pen(*SIZES[paper], title=state.title)
    _draw_border(pen)
    _draw_heading(pen, state.title, date, _outcome(match))
    top: float = _NOTES_TOP
    for note in filter(None, [verdict_note(match), " ".join(state.house_rules())]):
        pen.write(note, _across(pen, top, _NOTE_HEIGHT), 4.2, font=Font.PLAIN)
        top += _NOTE_HEIGHT
    height = min(max(_ALL_AWARDS / len(state.players), _AWARD_HEIGHTS[0]), _AWARD_HEIGHTS[1])
    for award in awards:
        _draw_award(pen, _across(pen, top + 2, height - 2), award, placed=finished)
        top += height
    _draw_story(pen, _across(pen, top + 3, pen.height - _MARGIN - top - 3), story)
    write_bytes(path, pen.pdf())


def _outcome(match: AnyMatch) -> str:
    if match.status != "finished":
        return "Not finished yet"
    if not match.winners:
        return "A card for today"
    return f"{match.state.names(match.winners)} {'wins' if len(match.winners) == 1 else 'win'}!"


def _draw_heading(pen: Pen, title: str, date: str, outcome: str) -> None:
    for side, coat in ((-1, "palomino"), (1, "grey")):
        chance = Random(coat)
        with pen.at(pen.width / 2 + 64 * side, 51, 0.24, mirrored=side > 0):
            draw_horse(pen, anatomy.REAR, coat_for([coat], chance), chance)
    middle = Area(pen.width / 2 - 42, 19, 84, 15)
    pen.write(title, middle, 12)
    pen.write(date, middle._replace(top=34, height=7), 4.6, font=Font.PLAIN)
    pen.write(outcome, middle._replace(top=42, height=30), 14, RIBBON_BLUE)


def _draw_award(pen: Pen, row: Area, award: Award, placed: bool) -> None:
    """Until the game is finished nobody is placed, and every rosette bears a star."""
    ribbon = _RIBBONS[award.rank - 1 if placed else award.seat]
    pen.fill(box(row, 4), mix(GOLD, WHITE, 0.7) if placed and award.rank == 1 else mix(ribbon, WHITE, 0.9))
    scale = row.height / 33
    with pen.at(row.left + 4 + 10 * scale, row.top + 11 * scale, scale):
        draw_rosette(pen, CREAM, ribbon)
        if placed:
            pen.write(award.place, Area(-4.4, -4, 8.8, 8), 4.8)
        else:
            pen.outlined(star(0, 0.3, 3.4), GOLD, 0.2)
    left = row.left + 10 + 20 * scale
    width, third = row.left + row.width - 5 - left, (row.height - 4) / 3
    pen.write(award.player, Area(left, row.top + 2, width - 60, third * 1.2), 9.5, align="left")
    pen.write(award.score, Area(left + width - 58, row.top + 2, 58, third * 1.2), 5, align="right")
    pen.write(
        award.title,
        Area(left, row.top + 2 + third * 1.2, width, third * 0.8),
        6.4,
        mix(ribbon, INK, 0.35),
        align="left",
    )
    pen.write(award.reason, Area(left, row.top + 2 + third * 2, width, third), 4.4, INK, Font.PLAIN, "left")


def _draw_story(pen: Pen, area: Area, lines: Sequence[str]) -> None:
    """A story that is too long for the smallest type loses its details, which are indented, and then its middle."""
    headlines = [line for line in lines if not line.startswith(" ")]
    for told, (columns, size) in product((lines, headlines), _STORY_LAYOUTS):
        width, step = (area.width + _GUTTER) / columns - _GUTTER, size * _STORY_LEADING
        rows, room = _rows(told, size, width - _INDENT), int(area.height // step)
        if len(rows) <= room * columns:
            break
    else:
        half = (room * columns - 1) // 2
        rows[half:-half] = [(_INDENT, "…")]
    depth = ceil(len(rows) / columns)
    for number, (indent, row) in enumerate(rows):
        column, place = divmod(number, depth)
        left, top = area.left + column * (width + _GUTTER) + indent, area.top + place * step
        pen.write(row, Area(left, top, width, step), size, INK, Font.PLAIN, "left")


def _rows(lines: Sequence[str], size: float, width: float) -> list[tuple[float, str]]:
    """Each with its indent."""
    return [
        (_INDENT if number or line.startswith(" ") else 0, row)
        for line in lines
        for number, row in enumerate(lettering.wrap(lettering.tidied(line), Font.PLAIN, size, width))
    ]


def _draw_border(pen: Pen) -> None:
    for inset, colour, width in ((10, RIBBON_BLUE, 1.2), (12, GOLD, 0.6)):
        pen.stroke(box(Area(inset, inset, pen.width - 2 * inset, pen.height - 2 * inset), 16 - inset), colour, width)


def _across(pen: Pen, top: float, height: float) -> Area:
    return Area(_MARGIN, top, pen.width - 2 * _MARGIN, height)
