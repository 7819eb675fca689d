"""Traces: what was seen and typed in a game, as lines of JSON, with no picture.

The first line is a header. Each later line is a view, told by how it differs from the view before, or a command.
"""

import base64
import json
import sys
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from msgspec import Meta

from companion import limits
from companion.core.cards import TABLE_CARDS, Card
from companion.core.fields import Json
from companion.errors import CompanionError
from companion.sightings import NOWHERE, Patches, Quad, Sighting, View

VERSION = 1
_STEPS = 2
"""Corners are stored in half pixels, which is as exactly as a reader finds them."""
_STEADY = 1
"""Half pixels. A corner that has moved no further is only noise, and is stored as unmoved."""
_MOST_SIGHTINGS = 500
_MOST_CELLS = 250_000
_MOST_PIXELS = 1_000_000
"""Along either axis. These three bound what a damaged trace can make us do."""
_DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
_NO_CHANGE = len(_DIGITS) // 2
"""A small move is written as eight of these digits, one for each coordinate, with this one standing for no change."""
_Pixels = Annotated[int, Meta(gt=0, lt=_MOST_PIXELS)]


class _NewSighting(msgspec.Struct, array_like=True, forbid_unknown_fields=True):
    card_id: str | None
    copy: Annotated[int, Meta(ge=0, le=limits.COPIES)]
    by: Literal["qr", "face", "art"]
    candidates: list[str]
    confidence: Annotated[float, Meta(ge=0, le=1)]
    steps: list[int]


class _Line(msgspec.Struct):
    """A command, or a view without whatever is the same as in the view before."""

    t: Annotated[float, Meta(ge=0, le=sys.float_info.max)]
    command: Json | None = None
    seen: Annotated[list[int | str | _NewSighting], Meta(max_length=_MOST_SIGHTINGS)] | None = None
    size: tuple[_Pixels, _Pixels] | None = None
    photo: bool = False
    grid: tuple[int, int, float] | None = None
    bare: bytes | None = None
    """One bit for each cell that has changed, deflated."""


def header_line(details: Json) -> str:
    """`details` say what game it was."""
    return _line({"trace": VERSION, **details})


def command_line(time: float, command: Json) -> str:
    return _line({"t": round(time, 3), "command": command})


def read_header(line: str) -> Json:
    try:
        header = json.loads(line)
    except (ValueError, RecursionError):
        header = None
    if not isinstance(header, dict) or "trace" not in header:
        raise CompanionError("line 1: this is not a trace.", "Name a file that --trace wrote.")
    if header["trace"] not in (VERSION, str(VERSION)):
        raise CompanionError(
            f"line 1: the trace has version {header['trace']!r:.20}, and this companion reads version {VERSION}.",
            "If a newer companion wrote it, update this one.",
        )
    return header


def read_lines(lines: Iterable[str], cards: Iterable[Card]) -> Iterator[View | tuple[float, Json]]:
    """The views, and the commands with their times, in the lines that follow a header."""
    codec = ViewCodec(cards)
    for number, line in enumerate(lines, 2):
        if not line.strip():
            continue
        try:
            fields = _parsed(line)
            yield codec.decode(fields) if fields.command is None else (fields.t, fields.command)
        except CompanionError as error:
            raise CompanionError(f"line {number}: {error.cause}", error.remedy) from None
        except (ValueError, LookupError, OverflowError, RecursionError, zlib.error):
            raise CompanionError(
                f"line {number} of the trace is damaged.", "Remove the lines from there on, to replay the rest."
            ) from None


class ViewCodec:
    """Writes or reads the views of one trace, in order."""

    def __init__(self, cards: Iterable[Card]) -> None:
        self._cards = {card.id: card for card in (*cards, *TABLE_CARDS)}
        self._last = View(0, (0, 0), ())

    def encode(self, view: View) -> tuple[str, View]:
        """A view's line, and the view as that line will replay it, which is the one to give to the referee."""
        last, fields = self._last, dict[str, Any](t=round(view.time, 3))
        if view.size != last.size:
            fields["size"] = view.size
        if view.photo:
            fields["photo"] = True
        labels = list(map(_label, last.sightings))
        fields["seen"] = [self._encode_sighting(sighting, labels) for sighting in view.sightings[:_MOST_SIGHTINGS]]
        if view.bare != last.bare:
            before = last.bare
            if _grid(view.bare) != _grid(before):
                fields["grid"], before = _grid(view.bare), _blank(*_grid(view.bare))
            flipped = np.packbits(_cells(view.bare) != _cells(before))
            fields["bare"] = base64.b64encode(zlib.compress(flipped.tobytes(), wbits=-15)).decode()
        line = _line(fields)
        return line, self.decode(_parsed(line))

    def decode(self, fields: _Line) -> View:
        last, size = self._last, fields.size or self._last.size
        if fields.seen is None or not all(size):
            raise ValueError
        bare = _blank(*fields.grid) if fields.grid else last.bare
        if fields.bare is not None:
            packed = zlib.decompressobj(-15).decompress(fields.bare, _MOST_CELLS)
            flipped = np.unpackbits(np.frombuffer(packed, np.uint8))[: len(bare.cells)]
            bare = replace(bare, cells=(_cells(bare) ^ flipped.astype(bool)).tobytes())
        sightings = tuple(map(self._decode_sighting, fields.seen))
        self._last = View(max(fields.t, last.time), size, sightings, bare=bare, photo=fields.photo)
        return self._last

    def _encode_sighting(self, sighting: Sighting, labels: list[tuple[object, ...]]) -> object:
        """The number of the same sighting in the last view; with digits if it was measured anew; or all of it."""
        steps, label = _steps(sighting), _label(sighting)
        moves = {
            number: [now - before for now, before in zip(steps, _steps(old), strict=True)]
            for number, (old, old_label) in enumerate(zip(self._last.sightings, labels, strict=True))
            if old_label == label and abs(old.confidence - sighting.confidence) < 0.15
        }
        number = min(moves, key=lambda number: max(map(abs, moves[number])), default=None)
        if number is None or (furthest := max(map(abs, moves[number]))) >= _NO_CHANGE:
            return [*label, round(sighting.confidence, 1), steps]
        if furthest <= _STEADY:
            return f"{number}:" if sighting.fresh else number
        return f"{number}:" + "".join(_DIGITS[_NO_CHANGE + move] for move in moves[number])

    def _decode_sighting(self, stored: int | str | _NewSighting) -> Sighting:
        if isinstance(stored, int):
            old = self._last.sightings[stored]
            return _moved(old, old.corners, fresh=False) if old.fresh else old
        if isinstance(stored, str):
            number, digits = stored.split(":")
            old = self._last.sightings[int(number)]
            if not digits:
                return old if old.fresh else _moved(old, old.corners, fresh=True)
            steps = [step + _DIGITS.index(digit) - _NO_CHANGE for step, digit in zip(_steps(old), digits, strict=True)]
            return _moved(old, _corners(steps), fresh=True)
        card = None if stored.card_id is None else self._card(stored.card_id)
        candidates = tuple(map(self._card, stored.candidates))
        return Sighting(_corners(stored.steps), stored.by, card, stored.copy, candidates, stored.confidence)

    def _card(self, card_id: str) -> Card:
        if card_id not in self._cards:
            raise CompanionError(
                f"the deck has no card {card_id[:40]!r}.", "Name the deck that the game was played with (--deck)."
            )
        return self._cards[card_id]


def _line(fields: Json) -> str:
    return json.dumps(fields, separators=(",", ":")) + "\n"


def _parsed(line: str) -> _Line:
    return msgspec.json.decode(line, type=_Line, strict=False)


def _moved(old: Sighting, corners: Quad, *, fresh: bool) -> Sighting:
    return Sighting(corners, old.by, old.card, old.copy, old.candidates, old.confidence, fresh)


def _label(sighting: Sighting) -> tuple[object, ...]:
    return sighting.card and sighting.card.id, sighting.copy, sighting.by, [card.id for card in sighting.candidates]


def _steps(sighting: Sighting) -> list[int]:
    return [round(value * _STEPS) for corner in sighting.corners for value in corner]


def _corners(steps: Iterable[int]) -> Any:
    values = [step / _STEPS for step in steps]
    if len(values) != 8 or not abs(sum(map(abs, values))) < _MOST_PIXELS:
        raise ValueError
    return tuple(zip(values[::2], values[1::2], strict=True))


def _grid(patches: Patches) -> tuple[int, int, float]:
    """Columns, rows and the size of a cell, which is 0 where one cell is the whole picture."""
    return patches.columns, len(patches.cells) // patches.columns, min(patches.cell_size, _MOST_PIXELS) % _MOST_PIXELS


def _blank(columns: int, rows: int, cell_size: float) -> Patches:
    is_whole = cell_size == 0 and columns * rows == 1
    if not (columns > 0 and 0 < columns * rows <= _MOST_CELLS and (is_whole or 1 <= cell_size < _MOST_PIXELS)):
        raise ValueError
    return Patches(bytes(columns * rows), columns, cell_size or NOWHERE.cell_size)


def _cells(patches: Patches) -> Any:
    return np.frombuffer(patches.cells, np.uint8) > 0
