"""Reads the row of symbols in a card's top border, in any ink on any ground, by normalised cross-correlation.

The last place is compared with our drawings. The others are compared with the last, since they are the same print.
"""

from functools import cache
from itertools import takewhile
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from companion.core.cards import SymbolCard
from companion.core.plain_cards import MOST_SYMBOLS, NO_SYMBOLS, SYMBOLS, plain_card
from companion.vision.geometry import Array, sides
from companion.vision.symbols.layout import LAST_SYMBOL, PITCH, Pose
from companion.vision.symbols.shapes import drawn

_PER_MM = 8  # pixels
_SIDE, _MIDDLE = 25, (1.5, 1.85)  # of one place in pixels, and its symbol's middle in millimetres
_STEP = round(PITCH * _PER_MM)
_ASTRAY, _JITTER = 4, 2  # pixels by which the row may be off, and one symbol within the row
_REACH = _ASTRAY + 2 * _JITTER
_LAST = _REACH + (MOST_SYMBOLS - 1) * _STEP, _REACH  # the last place's corner in the strip
_WIDTHS, _BLURS = (330, 650), (0.7, 1.6)
"""Pixels across a card, and those of blur that remove noise and, from close by, the detail that our drawings lack."""
_TO_OPPONENT = np.array([(0.25, 1.05, 0.55), (0.41, -0.2, -0.2), (0, -0.35, 0.35)], np.float32)
"""To brightness and two colour differences. JPEG keeps those at half the resolution, so they count for less."""
_ROWS, _COLUMNS = np.indices((_SIDE, _SIDE), np.float32).reshape(2, -1)
_SHADING = np.linalg.qr(np.column_stack([np.ones_like(_ROWS), _ROWS, _COLUMNS]))[0]
_ROW_TRENDS = np.linalg.qr(np.vander(_COLUMNS[:_SIDE], 2))[0].astype(np.float32)

_LEADS = {0.12: 1.35, 0.2: 1.35, 0.3: 1.35, 0.42: 1.6, 0.55: 2.5}
"""For each blur in millimetres, how many times more the next best drawing must leave unexplained."""
_FITS_NOTHING, _FITS = 0.56, 0.8  # correlations with a drawing: of bare ground at most, and of a row at least
_FITS_ALONE, _FITS_WELL = 0.87, 0.95  # the same: of a lone symbol, and of one too blurred to be told from a disc
_FITS_ORNAMENT = 0.72  # the same, of clear print that is surely no symbol
_COPY, _NO_COPY = 0.75, 0.62  # correlations with the last place: of a symbol, and of ground or an ornament
_COPY_SLACK = 0.03  # by which two noisy copies may correlate less than the square of their fit
_ORNAMENT_GAP = 0.2  # by which what stands beside the row must correlate less than a copy, to be surely none
_INKED, _BLANK = 0.55, 0.25  # of the last symbol's ink: in a copy of it, and in a place that only has some shading
_FAINTEST, _BOLD = 1.6, 7  # grey levels by which pixels differ from their mean: in any symbol, and in clear print
_SAME_GROUND, _LEAST_GROUND = 28, 0.3  # grey levels from the border's colour, and a bare place's share of such pixels


class Row(NamedTuple):
    card: SymbolCard
    """The likeliest."""
    is_sure: bool
    fit: float = 0
    """The correlation of its symbols with their drawing; 0 if it has none."""


class _Place(NamedTuple):
    x: int
    y: int
    likeness: float
    """To the last place."""
    ink: float
    """As a share of that in the last place."""


def read_row(pose: Pose) -> Row:
    strip, (symbols, blurs, templates) = _Strip(pose), _templates()
    patches = strip.around(*_LAST, _ASTRAY)
    fits = _fits(patches, templates)
    at, best = np.unravel_index(fits.argmax(), fits.shape)
    x, y = _moved(*_LAST, _ASTRAY, int(at))
    places = [strip.place(x - number * _STEP, y, patches[at], templates[best]) for number in range(MOST_SYMBOLS)]
    is_uncovered = all(strip.is_bare(place, strip.border) for place in places[:2])
    if not _has_a_mark(patches, templates):
        return Row(NO_SYMBOLS, is_uncovered)
    copies = takewhile(lambda place: place.likeness > _COPY and place.ink > _INKED, places[1:])
    filled = [places[0], *copies]
    empty = places[len(filled) :]

    # The mean of the copies has less noise than any one of them.
    by_drawing = _fits(np.mean([strip.around(place.x, place.y, _JITTER) for place in filled], axis=0), templates).max(0)
    (fit, symbol), (rival, _) = sorted((by_drawing[symbols == name].max(), name) for name in SYMBOLS)[:-3:-1]
    emblem = by_drawing[symbols == ""].max() if len(filled) == 1 else 0
    lead = _LEADS[blurs[np.where(symbols == symbol, by_drawing, 0).argmax()]]

    def leads(one: float, other: float) -> bool:
        return 1 - other**2 > lead * (1 - one**2)

    if fit < _FITS or leads(emblem, fit):
        is_bold = np.linalg.norm(patches[at] @ templates[best]) > _BOLD * _SIDE
        is_ornament = len(filled) == 1 and is_bold and fits.max() < _FITS_ORNAMENT
        return Row(NO_SYMBOLS, bool(is_uncovered and (is_ornament or (emblem > _FITS_ALONE and leads(emblem, fit)))))
    is_no_emblem = not emblem or fit > max(_FITS_WELL, emblem - 0.01) or (fit > _FITS_ALONE and leads(fit, emblem))
    # An ornament beside a blurred symbol can look much like it, but not as much as a copy does.
    copy = fits.max() ** 2 - _COPY_SLACK
    are_copies = all(place.likeness > copy for place in filled)
    ends = all(place.likeness < max(_NO_COPY, copy - _ORNAMENT_GAP) or place.ink < _BLANK for place in empty)
    is_whole = all(strip.is_bare(place, strip.ground_of(filled[-1])) for place in empty[:1])
    is_sure = leads(fit, rival) and is_no_emblem and are_copies and ends and is_whole
    return Row(plain_card(symbol, len(filled)), bool(is_sure), float(fit))


class _Strip:
    """The four places, and a little around them."""

    def __init__(self, pose: Pose) -> None:
        left, top = np.subtract(LAST_SYMBOL, _MIDDLE) - np.divide(_LAST, _PER_MM)
        width, height = np.add(_LAST, _SIDE + _REACH) / _PER_MM
        view = pose.view((left, top, left + width, top + height), _PER_MM).astype(np.float32)
        self._colours = cv2.GaussianBlur(view, (0, 0), np.interp(sides(pose.corners())[0], _WIDTHS, _BLURS))
        opponent = cv2.transform(self._colours, _TO_OPPONENT)
        self._windows = sliding_window_view(opponent, (_SIDE, _SIDE), axis=(0, 1))
        self.border = np.median(pose.view((53, 8, 56.3, 40), 2), axis=(0, 1))
        """The colour of the border further down, where a thumb on the corner does not reach."""

    def around(self, x: int, y: int, reach: int) -> Array:
        """A place at each shift, by colour and pixel, without the ground's colour and shading."""
        windows = self._windows[y - reach : y + reach + 1, x - reach : x + reach + 1]
        return _without(_SHADING, windows).reshape(-1, 3, _SIDE**2)

    def place(self, x: int, y: int, last: Array, template: Array) -> _Place:
        patches = self.around(x, y, _JITTER)
        flat = patches.reshape(len(patches), -1)
        likeness = flat @ last.ravel() / (np.linalg.norm(flat, axis=1) * np.linalg.norm(last) + 1)
        at, ink = int(likeness.argmax()), last @ template
        share = (patches[at] @ template) @ ink / (ink @ ink + 1)
        return _Place(*_moved(x, y, _JITTER, at), float(likeness[at]), float(share))

    def ground_of(self, place: _Place) -> Array:
        """The colour just above its symbol."""
        ground: Array = np.median(self._pixels(place)[:2], axis=(0, 1))
        return ground

    def is_bare(self, place: _Place, ground: Array) -> bool:
        """Whether the border shows there, and no finger, glare or other card that could hide a symbol."""
        return bool((np.abs(self._pixels(place) - ground).max(axis=2) < _SAME_GROUND).mean() > _LEAST_GROUND)

    def _pixels(self, place: _Place) -> Array:
        return self._colours[place.y : place.y + _SIDE, place.x : place.x + _SIDE]


def _has_a_mark(patches: Array, templates: Array) -> bool:
    """Whether something like a symbol is left once all that runs along the row, such as a ribbon, is taken out."""
    patches, templates = _without(_ROW_TRENDS, patches), _unit(_without(_ROW_TRENDS, templates))
    fits = _fits(patches, templates)
    at, best = np.unravel_index(fits.argmax(), fits.shape)
    return bool(fits.max() > _FITS_NOTHING and np.linalg.norm(patches[at] @ templates[best]) > _FAINTEST * _SIDE)


def _moved(x: int, y: int, reach: int, shift: int) -> tuple[int, int]:
    down, across = divmod(shift, 2 * reach + 1)
    return x + across - reach, y + down - reach


def _fits(patches: Array, templates: Array) -> Array:
    """The correlation of each patch with each template, if that were printed in the ink that suits it best."""
    inks = (patches.reshape(-1, _SIDE**2) @ templates.T).reshape(len(patches), 3, -1)
    fits: Array = np.sqrt((inks**2).sum(axis=1) / ((patches**2).sum(axis=(1, 2))[:, None] + 1))
    return fits


@cache
def _templates() -> tuple[Array, Array, Array]:
    """The symbol of each, its blur, and its pixels."""
    drawings = [(symbol, blur, ink) for symbol, ink in drawn(_PER_MM, (_SIDE, _SIDE), _MIDDLE) for blur in _LEADS]
    symbols, blurs, _ = zip(*drawings, strict=True)
    soft = [cv2.GaussianBlur(ink, (0, 0), blur * _PER_MM, borderType=cv2.BORDER_CONSTANT) for _, blur, ink in drawings]
    return np.array(symbols), np.array(blurs), _unit(_without(_SHADING, np.reshape(soft, (len(soft), -1))))


def _without(basis: Array, pixels: Array) -> Array:
    """What an orthonormal basis leaves unexplained, in each run of as many pixels as its vectors have."""
    runs = pixels.reshape(-1, len(basis))
    rest: Array = (runs - runs @ basis @ basis.T).reshape(pixels.shape)
    return rest


def _unit(rows: Array) -> Array:
    units: Array = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return units
