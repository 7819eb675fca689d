"""Draws what each stage of the reader saw in a photo, to show why a card was missed."""

import io
import math
from collections.abc import Iterable, Sequence
from itertools import cycle
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from companion import files, paths
from companion.actions.scanning import Scan
from companion.core.cards import TABLE_CARDS, Deck
from companion.decks.face import Area
from companion.frames import Frame
from companion.printing.lettering import Font
from companion.printing.pen import INK, WHITE, Pen
from companion.printing.shapes import box
from companion.sightings import Point, Sighting
from companion.sources.photos import READ_AT, load_shrunk
from companion.vision.geometry import project, rectangle
from companion.vision.pictures import cut_out, resized, scaled
from companion.vision.printed import codes
from companion.vision.printed.examined import Examined
from companion.vision.printed.flattening import FINE, to_square
from companion.vision.printed.reader import PrintedReader

_DPI, _PHOTO_PIXELS, _TILE_PIXELS = 170, 1000, (2 * FINE[0], 2 * FINE[1])
_COLOURS = "#e6194b", "#0072b2", "#a66f00", "#911eb4", "#009e73", "#d55e00", "#cc29a7"
_NAMED, _UNREAD = "#008a3e", "#d55e00"
_HIDDEN = 0.3
"""How bright the hidden part of a flat card is drawn."""
_MOST_TILES = 120

# Millimetres.
_MARGIN, _PHOTO, _HEADING = 6, 150, 10
_TILES_ACROSS, _TILE, _CAPTION = 9, 34, 21


def draw_stages(scan: Scan, decks: Iterable[Deck], output: Path) -> None:
    frame, _ = load_shrunk(Path(scan.file), READ_AT)
    cards = [*TABLE_CARDS, *(card for deck in decks for card in deck)]
    examined = PrintedReader(cards, paths.cache()).examine(frame)[1][:_MOST_TILES]
    scale = _PHOTO / max(frame.shape[:2])
    photo = Area(_MARGIN, _HEADING, frame.shape[1] * scale, frame.shape[0] * scale)
    tiles_top, row_height = photo.top + photo.height + _HEADING, _TILE * FINE[1] / FINE[0] + _CAPTION
    pen = Pen(3 * _MARGIN + 2 * _PHOTO, tiles_top + math.ceil(len(examined) / _TILES_ACROSS) * row_height + _MARGIN)
    _draw_found(pen, photo, frame, examined)
    _draw_result(pen, photo._replace(left=2 * _MARGIN + _PHOTO), frame, scan.reading.sightings)
    title = "2. Align, and 3. Name: each card made flat, and dark where it is hidden"
    _heading(pen, title if examined else "No printed card was found.", _MARGIN, tiles_top)
    for number, (card, colour) in enumerate(zip(examined, cycle(_COLOURS))):
        row, column = divmod(number, _TILES_ACROSS)
        _draw_tile(pen, (_MARGIN + column * _TILE, tiles_top + row * row_height), frame, card, number + 1, colour)
    packed = io.BytesIO()
    pen.picture(_DPI).save(packed, "PNG")
    files.write_bytes(output, packed.getvalue())


def _draw_found(pen: Pen, area: Area, frame: Frame, examined: Sequence[Examined]) -> None:
    _heading(pen, "1. Find: where a printed card shows, and its rough outline", area.left, area.top)
    with pen.inside(box(area)):
        pen.paste(_image(scaled(frame, _PHOTO_PIXELS / max(frame.shape))), area)
        labels = []
        for number, (card, colour) in enumerate(zip(examined, cycle(_COLOURS)), 1):
            cells = _placed(card.found.cells.tolist(), frame, area)
            pen.fill("".join(box(Area(x - 0.2, y - 0.2, 0.4, 0.4)) for x, y in cells), colour)
            _outline(pen, _placed(card.found.corners.tolist(), frame, area), colour)
            labels.append((cells, str(number), colour))
        for label in labels:
            _label(pen, *label)


def _draw_result(pen: Pen, area: Area, frame: Frame, sightings: Sequence[Sighting]) -> None:
    _heading(pen, "The result, with any taught cards", area.left, area.top)
    with pen.inside(box(area)):
        pen.paste(_image(scaled(frame, _PHOTO_PIXELS / max(frame.shape))), area)
        for seen in sightings:
            _outline(pen, _placed(seen.corners, frame, area), _NAMED if seen.card else _UNREAD)
        for seen in sightings:
            words, colour = (seen.card.id, _NAMED) if seen.card else ("?", _UNREAD)
            _label(pen, _placed(seen.showing_outline(), frame, area), words, colour)


def _draw_tile(pen: Pen, corner: Point, frame: Frame, card: Examined, number: int, colour: str) -> None:
    flat = cut_out(frame, project(card.flat.pose @ to_square(FINE), rectangle(FINE)), _TILE_PIXELS)
    light = resized(np.maximum(card.shows, _HIDDEN), _TILE_PIXELS).clip(0, 1) * (255 / max(int(flat.max()), 1))
    area = Area(*corner, _TILE - 2, (_TILE - 2) * FINE[1] / FINE[0])
    pen.paste(_image((flat * light[..., None]).astype(np.uint8)), area)
    line = Area(area.left, area.top + area.height + 1, area.width, 4)
    pen.write(f"{number}. {_verdict(card)}", line, 3.2, colour, align="left")
    for row, words in enumerate(_evidence(card), 1):
        pen.write(words, line._replace(top=line.top + 3.8 * row), 2.7, INK, Font.PLAIN, "left")


def _verdict(card: Examined) -> str:
    if card.printed:
        return f"{card.printed.card.name} ({card.printed.card.id})"
    return "Another deck's card" if card.other_code else "Not read" if card.sighting else "No card"


def _evidence(card: Examined) -> list[str]:
    lines = [f"{min(card.found.share, 1):.0%} shows; frame {max(card.framed, 0):.0%} alike"]
    if card.code and card.code.lead > 0:
        lines.append(f"Code: {card.code.printed.card.id}, {card.code.lead:.1f} ({codes.SURE} is sure)")
    if faces := card.by_face.cards:
        lines.append(f"Face: {' or '.join(face.id for face in faces[:3])}, {card.by_face.likeness:.0%} alike")
        lines += [] if card.by_face.fits else ["It differs too much from that."]
    return lines


def _heading(pen: Pen, words: str, left: float, bottom: float) -> None:
    pen.write(words, Area(left, bottom - 7, _PHOTO, 6), 4, align="left")


def _outline(pen: Pen, corners: Sequence[Point], colour: str) -> None:
    pen.stroke("M" + "L".join(f"{x:.2f} {y:.2f}" for x, y in corners) + "Z", colour, 0.35)


def _label(pen: Pen, among: Sequence[Point], words: str, colour: str) -> None:
    (x, y), width = np.mean(among, axis=0).tolist(), min(1.3 * len(words) + 1.6, 24)
    plate = Area(x - width / 2, y - 1.6, width, 3.2)
    pen.fill(box(plate, 1), colour)
    pen.write(words, plate, 2.4, WHITE)


def _placed(points: Iterable[Sequence[float]], frame: Frame, area: Area) -> list[Point]:
    scale = area.width / frame.shape[1]
    return [(area.left + x * scale, area.top + y * scale) for x, y in points]


def _image(picture: Frame) -> Image.Image:
    return Image.fromarray(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB))
