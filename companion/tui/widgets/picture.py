"""Pictures in half blocks: the camera's view, and a card's art."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip
from textual.widget import Widget

from companion.core.cards import Card, Horse, SeatCard
from companion.decks import face
from companion.errors import CompanionError
from companion.sightings import Point, Sighting
from companion.tui.theme import GOLD, GREEN, NIGHT, RED

if TYPE_CHECKING:
    from companion.frames import Frame
    from companion.session.pipeline import Observation

_DOT = 3.2
"""Millimetres that the dot for a horse's main event reaches into its picture."""


class Mark(NamedTuple):
    """One character, drawn over a point of the picture."""

    at: Point
    text: str
    colour: str


class Picture(Widget):
    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.marks: Sequence[Mark] = ()
        self._frame: Frame | None = None
        self._card: Card | None = None
        self._strips: list[Strip] | None = None
        self._drawn_for: tuple[object, ...] = ()

    def show(self, frame: "Frame | None", marks: Sequence[Mark] = ()) -> None:
        self._frame, self.marks, self._card, self._strips = frame, marks, None, None
        self.refresh()

    def show_observation(self, observation: "Observation") -> None:
        """A tick on each card that is read, its number on a seat card, and a question mark on one that is not."""
        self.show(
            observation.frame, [_mark(sighting) for sighting in observation.view.sightings] if observation.view else ()
        )

    def show_card(self, card: Card | None) -> None:
        if card != self._card:
            self.show(None)
            self._card = card

    def render_line(self, y: int) -> Strip:
        if self._strips is None or self._drawn_for != (self.size, self.rich_style):
            self._strips, self._drawn_for = self._draw(), (self.size, self.rich_style)
        return self._strips[y] if y < len(self._strips) else Strip.blank(self.size.width, self.rich_style)

    def _draw(self) -> list[Strip]:
        frame, (width, height) = _art(self._card) if self._card else self._frame, self.size
        if frame is None or not width or not height:
            return []
        import cv2  # Not before there is a picture: the home screen should open at once.

        scale = min(width / frame.shape[1], 2 * height / frame.shape[0])
        columns, rows = max(1, round(frame.shape[1] * scale)), max(1, round(frame.shape[0] * scale / 2))
        step = max(1, int(0.25 / scale))
        small: Frame = cv2.resize(frame[::step, ::step], (columns, 2 * rows), interpolation=cv2.INTER_AREA)
        dots = small & 0xF8 | 4  # Fewer shades, so that noise does not redraw every cell.
        pairs = zip(dots[::2].tolist(), dots[1::2].tolist(), strict=True)
        cells = [[_half_block(*top, *bottom) for top, bottom in zip(*pair, strict=True)] for pair in pairs]
        for (x, y), text, colour in self.marks:
            row, column = int(y * scale / 2), int(x * scale)
            if 0 <= row < rows and 0 <= column < columns:
                cells[row][column] = Segment(text, Style(color=NIGHT, bgcolor=colour, bold=True))
        margin = Segment(" " * ((width - columns) // 2), self.rich_style)
        above = [Strip.blank(width, self.rich_style)] * ((height - rows) // 2)
        return above + [Strip([margin, *row]).adjust_cell_length(width, self.rich_style) for row in cells]


def _mark(sighting: Sighting) -> Mark:
    if isinstance(sighting.card, SeatCard):
        return Mark(sighting.center, str(sighting.card.seat + 1), GOLD)
    return Mark(sighting.center, "✓", GREEN) if sighting.card else Mark(sighting.center, "?", RED)


@lru_cache(maxsize=8192)
def _half_block(*blue_green_red: int) -> Segment:
    top, bottom = Color.from_rgb(*blue_green_red[2::-1]), Color.from_rgb(*blue_green_red[:2:-1])
    return Segment("▀", Style.from_color(top, bottom))


@lru_cache(maxsize=32)
def _art(card: Card) -> "Frame | None":
    import numpy as np

    from companion.printing.faces import render_face
    from companion.printing.layouts.windows import STAGE
    from companion.sources.photos import load_photo

    if card.image:
        try:
            return load_photo(card.image, longest=300)
        except CompanionError:
            return None
    picture = render_face(card, dpi=100)
    scale = picture.width / face.WIDTH
    left, top, width, height = (side * scale for side in face.PICTURE)
    # The name, and a horse's four values, would be a smear in so few pixels.
    edge = STAGE.left + _DOT if isinstance(card, Horse) else 0
    window = left + edge * scale + 1, top + STAGE.top * scale + 1, left + width - 1, top + height - 1
    return np.asarray(picture.crop(window))[..., ::-1].copy()
