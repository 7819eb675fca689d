"""Finds a symbol, a digit, a colour or a shading by which a card differs from a face that it otherwise matches.

Whatever stands out of the `leftover` is such a mark, unless it has come in from outside, is glare, or is the one line
of print in which two copies of a card differ.
"""

import cv2
import numpy as np

from companion.frames import Frame
from companion.vision.artwork.comparison import Comparison
from companion.vision.artwork.differences import MARGIN, Layers, face_layers, unbent
from companion.vision.artwork.figures import has_further_figure, has_other_ink, has_other_shading
from companion.vision.artwork.leftover import Leftover, find_leftover
from companion.vision.artwork.taught import Artwork
from companion.vision.geometry import Array
from companion.vision.masks import averaged, dilated, eroded, inset, odd, quantile, share
from companion.vision.pictures import as_filmed, cut_out, grey_of

_MARK, _OUTLINE = 3, 1  # strengths: the least peak of a patch, and where it ends
_MARK_IN_ROW = 1.5  # the least peak where a faint symbol may stand; noise seldom falls in so small a place
_ALL_OVER = 0.35  # the mean strength on a plain card's figures; another shading gives more, but may give no peak
_FRINGE_SHARE = 1 / 12  # of a patch's peak; what is weaker is no part of it either
_LEAST_KEPT = 0.6  # of what is in view; no excuses cover the rest
_LEAST_IN_VIEW = 0.15, 0.62  # of a card, and of a plain one, whose hidden part may hold a whole figure
_ROUNDS = 4  # of leaving out what is excused, which has also upset the fit around it
_OTHER, _COVERED = 0.15, 0.35  # the error of another surface, and the least share of a covered part that has it
_ONE_WAY, _GLINT = 0.45, 15  # glare's least net share of lighter change, and grey levels over its surroundings
_RIDGE = 0.25  # of its peak; a streak is lighter by so much all along
_BLACK, _EVEN = 0.2, 0.15  # a code's most colour against its brightness, and its least usual change against its peak
_LETTERED = 0.25  # the least ink in four fifths of a code, against its boldest; a row of numbers has gaps
_SLIM = 1.47  # height to width; a Bella Sara card has 1.54, and a playing card 1.40
_BLEED = 13  # pixels from a corner, along both sides together, that take some of the table's colour
# In card widths.
_CORNER, _RIM = 0.125, 0.07  # where the table may show: along both sides of a corner together, and from any edge
_HALO = 1 / 8  # half of this, round a cover or glare, is its shadow or its halo
_SYMBOL, _SYMBOL_ROW = 0.12, 0.3  # the longest patch that one small symbol gives, and a row of them
_ROW_DEPTH, _ROW_ENDS = 0.1, (0.68, 0.94)  # where a Bella Sara card has its symbols, from the top and from the left
_CODE_LENGTH, _CODE_REACH = 0.3, 0.4  # the least, and how far from the middle it may end
_LETTER, _CODE_HALO = 0.04, 0.07  # how far from a code's line its letters reach, and its patch


def has_other_mark(frame: Frame, artwork: Artwork, comparison: Comparison, is_symbol_card: bool) -> bool:
    row = _symbol_row(comparison.same) & (is_symbol_card and not artwork.plain and artwork.proportion > _SLIM)
    round_row = dilated(row, _HALO * comparison.width)
    size, view = comparison.same.shape[::-1], _in_view(comparison, round_row)
    (layers, inked), face = face_layers(artwork, size[0]), as_filmed(artwork.face(), size)
    seen = cut_out(frame, comparison.corners, size)
    seen = unbent(seen, layers.detail, Layers.of(seen).detail, comparison.same)
    # A plain card is known by few marks, and a picture in which no card was found may be mostly cloth.
    is_strict = artwork.plain or not artwork.is_found
    # A face that was turned upright may have its lines of print either way.
    code_axes, has_glare = ((1, 0) if artwork.landscape else (1,)) if is_symbol_card and not is_strict else (), False
    least_view = max(_LEAST_KEPT * view.sum(), _LEAST_IN_VIEW[is_strict] * view.size)
    for _ in range(_ROUNDS if view.sum() > least_view else 0):
        left = find_leftover(face, seen, view, plain=artwork.plain)
        patches = _patches(left.strength, np.where(row, _MARK_IN_ROW, _MARK))
        excusable = [patch for patch in patches if not _is_telling(patch, inked & artwork.plain, round_row)]
        lighter = [patch for patch in excusable if _is_lighter(left.change[patch][:, 0])]
        has_glare |= bool(lighter) and not is_strict and _is_glare(lighter, seen, left)
        excused = [patch for patch in excusable if _comes_from_outside(patch, view)] + lighter * has_glare
        marks = [patch for patch in patches if not any(patch is other for other in excused)]
        code = _code(left, seen, marks, code_axes) if marks else None
        if code is not None:
            view, code_axes = view & ~code, ()
        for patch in excused:
            view = view & ~dilated(patch, _HALO * size[0])
        if view.sum() <= least_view or (marks and not excused and code is None):
            break
        if not marks:
            on_figures = cv2.mean(left.strength, (inked & view).view(np.uint8))[0]
            return artwork.plain and (
                on_figures > _ALL_OVER
                or has_other_ink(face, seen, view)
                or has_other_shading(face, seen, view)
                or has_further_figure(inked, frame, comparison.corners)
            )
    return True


def _in_view(comparison: Comparison, round_row: Array) -> Array:
    """A comparison takes too much for covered: blank parts of a card without a frame, and a symbol that is missing."""
    inside, width = inset(comparison.error, MARGIN), comparison.width
    left_out = eroded(inside & ~comparison.uncovered, 3)
    count, parts = cv2.connectedComponents(left_out.view(np.uint8))
    areas, differing, beyond_row = (
        np.bincount(parts[mask], minlength=count) for mask in (left_out, comparison.error > _OTHER, ~round_row)
    )
    covered = left_out & ((differing > _COVERED * areas) & (beyond_row > 0))[parts.astype(np.intp)]
    down, across = (np.minimum(np.arange(side), np.arange(side)[::-1]) for side in inside.shape)
    view: Array = inside & ~dilated(covered, _HALO * width) & (down[:, None] + across > max(_CORNER * width, _BLEED))
    return view


def _symbol_row(like: Array) -> Array:
    """A mask of it, either way up, since a card may have been taught upside down."""
    down, across = np.indices(like.shape) / like.shape[1]
    row: Array = (down < _ROW_DEPTH) & (across > _ROW_ENDS[0]) & (across < _ROW_ENDS[1])
    return row | row[::-1, ::-1]


def _patches(strength: Array, least_peak: Array) -> list[Array]:
    _, labels = cv2.connectedComponents((strength > _OUTLINE).view(np.uint8))
    wholes = (labels == label for label in np.unique(labels[strength > least_peak]))
    return [whole & (strength > _FRINGE_SHARE * strength[whole].max()) for whole in wholes]


def _is_telling(patch: Array, figures: Array, round_row: Array) -> bool:
    """Nothing is excused on a plain card's figures, which are all that it is known by, or among the symbols alone."""
    return share(figures, patch) > 1 / 2 or bool(round_row[patch].all())


def _length(patch: Array) -> float:
    return float(max(cv2.boundingRect(patch.view(np.uint8))[2:]) / patch.shape[1])


def _comes_from_outside(patch: Array, view: Array) -> bool:
    """As a cover's fringe, a shadow or a sliver of table does. A symbol may lie at the card's edge, but is short."""
    beside = dilated(patch, 3) & ~view
    return bool((beside & inset(view, _RIM)).any() or (beside.any() and _length(patch) > _SYMBOL_ROW))


def _is_lighter(change: Array) -> bool:
    return bool(change @ np.abs(change) > _ONE_WAY * change @ change)


def _is_glare(lighter: list[Array], seen: Array, left: Leftover) -> bool:
    """Missing ink is lighter too, but is short, and no whiter than its ground. A small white spot may be a symbol."""
    change, anywhere = left.change[..., 0], np.any(lighter, axis=0)
    _, ridges = cv2.connectedComponents((change > _RIDGE * change[anywhere].max()).view(np.uint8))
    streaks = (ridges == ridge for ridge in np.unique(ridges[anywhere]) if ridge)
    width = seen.shape[1]
    if any(_SYMBOL_ROW < _length(streak) > streak.sum() / width**2 / _SYMBOL for streak in streaks):
        return True
    white, taught_white = seen.min(axis=2), left.face.min(axis=2)  # Only white light raises all three colours.
    ground = cv2.dilate(taught_white, np.ones((odd(_HALO * width),) * 2, np.uint8))
    whitened = white - ground - averaged(white - taught_white, width / 2)
    levels = (max(0, quantile(whitened[dilated(patch, 7) & ~patch], 0.9)) + _GLINT for patch in lighter)
    glints = [patch for patch, level in zip(lighter, levels, strict=True) if whitened[patch].max() > level]
    return bool(glints) and _length(np.any(glints, axis=0)) > _SYMBOL


def _code(left: Leftover, seen: Array, marks: list[Array], axes: tuple[int, ...]) -> Array | None:
    """The line of the strongest mark, if it has small black letters that differ all across the middle of the card."""
    patch = max(marks, key=lambda mark: left.strength[mark].max())
    width, places = patch.shape[1], np.indices(patch.shape)
    brightness, *colours = np.square(left.change[patch]).sum(axis=0)
    for axis in axes if sum(colours) < _BLACK * brightness else ():
        along = np.abs(places[axis] - patch.shape[axis] / 2) / width
        aside = np.abs(places[1 - axis] - np.average(places[1 - axis], weights=left.strength * patch)) / width
        line: Array = (along < _CODE_REACH) & (aside < _CODE_HALO)
        middle = np.ix_(*(((along < _CODE_LENGTH / 2) & (aside < _LETTER)).any(axis=other) for other in (1, 0)))
        ink, change = np.ptp(grey_of(seen)[middle], axis=1 - axis), np.abs(left.change[..., 0])
        is_even = quantile(change[middle].max(axis=1 - axis)) > _EVEN * change[patch].max()
        is_lettered = quantile(ink, 0.2) > _LETTERED * quantile(ink, 0.9)
        if is_even and is_lettered and (line & inset(patch, _RIM))[patch].all():
            return line
    return None
