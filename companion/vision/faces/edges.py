"""Fits the printed frame of a partly hidden card to the bars that show, from many guesses at once."""

from typing import NamedTuple

import cv2
import numpy as np

from companion.frames import Frame
from companion.vision.codes.frame import BARS, INWARDS, RAIL, STATIONS
from companion.vision.face_pose import CARD, corners_of
from companion.vision.faces.shapes import SIZE, Shape, powers, steps
from companion.vision.faces.surroundings import TO_MARGIN, Surroundings, middling
from companion.vision.geometry import Array
from companion.vision.pictures import sample

_STATION_GAP = 5
"""Millimetres of bar for which a station stands."""
_ALONG = 1.3
"""Millimetres either way for which a bar must run on, as the strokes of letters and the modules of a code do not."""
_BAR_DEPTH, _DIM_SIDE = 0.33, 3
"""How dark a bar must be, as a share of a card's contrast. Beside a night sky, one side rises so many times less."""
_SHARP = 1.1
"""Pixels a millimetre across a bar, below which it fades into its margin."""
_TOLERANCES = 2.5, 1.5, 1.0
"""For each round of a fit: the millimetres from its expected place at which a dark line counts half."""
_ON_THE_LINE = 0.8
"""Millimetres from the fitted frame within which a bar is its own."""
_SLACK, _NOISE = np.array([(4, 4), (1.5, 2), (2.5, 2), (0.7, 0.7), (0.7, 0.7), (2, 2)]), 0.5
"""Millimetres by which each number of a shape may be out, across and down, and a bar be mismeasured."""
_ABSENT = 0.3
"""What a missing bar takes from a score, to which one that shows adds 1. A hand may hide it."""
_RUNNER_UP, _MOST_RIVALS = 0.65, 6
"""The faces in other frames are compared too if they have this share of the best score, and in no more than so many."""
_HOPEFUL_SHARE, _ONE_SIDE = 0.45, 42
"""A guess is worth more work if this share of its uncovered bars shows, or so many millimetres: most of one side."""
_MOST_COVERED = 0.72
"""Of a frame. With more under known cards, the face cannot be named."""
_LONE = 0.2
"""With less than this share of its uncovered bars one way, a frame is only a line the other way."""
_LEAST_EDGE, _LEAST_SHARE = 18, 0.7
"""Millimetres of bar in a corner that sticks out by a centimetre, and a share that chance lines do not reach."""
_LONG_EDGE, _TUCKED, _LEAST_TUCKED_SHARE = 80, 0.3, 0.4
"""So many millimetres, of a frame with that share under a card, are no chance, though the rest is bent or covered."""
_WHOLE_END, _WHOLE_END_SHARE = 100, 0.8
"""Millimetres of bar, and a share of the uncovered ones, that no cloth makes beside a card."""
_STILL_THERE = 0.6
"""An edge that has been found is kept on this share of the evidence, so that it does not come and go."""
_NAMEABLE_EDGE = 55
"""Millimetres of bar. Any third of a card has more."""
_LEAST_MARGIN, _MOST_STAIN = 0.68, 0.2
"""On a scale from ink to paper: how bright a margin must be, and how far a bar's hue may be from that of ink."""
_MOST_STAIN_IF_LONG = 0.3
"""A long edge with a corner is less likely to be chance, and a vivid face may have bled into it."""
_LEAST_RISE = 0.25
"""Of the rise from a bar to its margin, towards the face. The shadow at a white card's edge only fades out."""
_BEYOND = 5, 8
"""Millimetres past a corner at which a line in a cloth would run on."""
_SAME_BAR, _MISPLACED = 3, 10
"""Millimetres from a station of a known card within which a bar is its own, and may be if that bar was not found."""
_WELL_APART = 6
"""The same, to rule out a sliver of cloth beside a card, or the stepped sides of two that lie on one another."""

_OFFSETS = np.arange(-6, 7, dtype=np.float32) * TO_MARGIN / 2
"""Millimetres across a bar at which its profile is taken."""
_SHIFTS = _OFFSETS[2:-2]
_NEIGHBOURING = (abs(_SHIFTS - _SHIFTS[:, None]) < TO_MARGIN * 0.6).astype(np.float32)
_IS_OUTER, _NEXT_ON_BAR = BARS < RAIL, BARS[1:] == BARS[:-1]
_WAYS = (INWARDS != 0).astype(int)
"""For each station, whether its bar is upright and whether it is level."""
_POWERS = powers(STATIONS)
_ACROSS = STATIONS + _OFFSETS[:, None, None] * INWARDS
_PROFILES = powers(np.stack([_ACROSS + way * INWARDS[:, ::-1] for way in (-_ALONG, _ALONG)])).reshape(-1, 6)
_OUTER_PROFILES = powers(_ACROSS[4:9, _IS_OUTER])
"""Five places across each outer station, from the margin to just inside the frame."""
_BAR_AND_MARGIN = powers(np.concatenate([STATIONS, STATIONS - TO_MARGIN * INWARDS * _IS_OUTER[:, None]]))
_AROUND_STATIONS = np.clip(STATIONS[:, None] + 1.5 * _STATION_GAP * np.mgrid[-1:2:2, -1:2:2].T.reshape(-1, 2), 0, SIZE)
_EFFECTS = (_POWERS[:, :, None] * INWARDS[:, None]).reshape(len(STATIONS), -1)
"""How far each number of a shape moves each station across its bar."""
_PRODUCTS = (_EFFECTS[:, :, None] * _EFFECTS[:, None]).reshape(len(STATIONS), -1)
_STIFFNESS = np.diag((_NOISE / _SLACK.ravel()) ** 2).astype(np.float32)
_STRETCHES = np.zeros((14, 6, 2))
"""Changes of shape, in millimetres: longer or shorter, slanted, wider or narrower, and curled."""
_STRETCHES[:6, 2] = (0, -7), (0, -3.5), (0, 3.5), (0, 7), (-5, 0), (5, 0)
_STRETCHES[6:10, 1] = (-5, 0), (5, 0), (0, -5), (0, 5)
_STRETCHES[10:, 5] = (-3, 0), (3, 0), (0, -4), (0, 4)
_SAGS = np.zeros((4, 6, 2))
"""Others, which move the middle of a card and leave its ends."""
_SAGS[:, 0] = (0, -4), (0, 4), (-3, 0), (3, 0)
_SAGS[:, 5] = -_SAGS[:, 0]
_ENDS = corners_of(CARD, -float(STATIONS.min()))[np.array([(0, 1), (1, 2), (2, 3), (3, 0)])]
_OUTWARDS = np.sign(_ENDS - _ENDS[:, ::-1])
_PAST_CORNERS = powers(
    np.array([_ENDS + far * _OUTWARDS + aside * _OUTWARDS[..., ::-1] for aside in (-2.5, 0, 2.5) for far in _BEYOND])
).reshape(-1, 6)
"""By place across the line, distance, and end of an outer bar."""
_SPREADS = np.linspace(0, 1, 6)[:, None]


class Edge(NamedTuple):
    """What shows of one frame."""

    shape: Shape
    found: Array
    """At which stations."""
    length: float
    """Millimetres of bar."""
    share: float
    """Of the bars that no known card covers."""
    covered: float
    """The share of the frame that known cards cover, or that is outside the picture."""
    score: float
    has_corner: bool
    """Whether bars show both ways."""

    @property
    def is_nameable(self) -> bool:
        return self.length > _NAMEABLE_EDGE and self.has_corner

    @property
    def may_be_misshapen(self) -> bool:
        """Whether it might be nameable in another shape."""
        is_hopeful = self.is_nameable or (self.length > _ONE_SIDE and self.covered > _TUCKED)
        return is_hopeful and self.covered < _MOST_COVERED

    @property
    def is_plainly_a_frame(self) -> bool:
        is_tucked = self.length > _LONG_EDGE and self.covered > _TUCKED
        return self.length > _LEAST_EDGE and self.share > (_LEAST_TUCKED_SHARE if is_tucked else _LEAST_SHARE)

    @property
    def is_beyond_chance(self) -> bool:
        """Whether it is a frame whatever its colours, as the whole end of a tucked card is."""
        return self.length > _WHOLE_END and self.share > _WHOLE_END_SHARE and self.covered > _TUCKED

    @property
    def is_still_a_frame(self) -> bool:
        if self.length > _LONG_EDGE:
            return True
        return self.length > _STILL_THERE * _LEAST_EDGE and self.share > _STILL_THERE * _LEAST_SHARE

    @property
    def confidence(self) -> float:
        return 1 - 0.5 * _LEAST_EDGE / self.length


def likeliest(surroundings: Surroundings, guesses: Shape, contrast: float) -> list[Edge]:
    """The frames that may lie near rough guesses, the best first. `contrast` is a card's in that light."""
    fit = _Fit(surroundings, guesses, contrast)
    fit.step(_TOLERANCES[0])
    if not fit.keep_hopeful():
        return []
    for tolerance in _TOLERANCES[1:]:
        fit.step(tolerance)
    return sorted(fit.edges(), key=lambda edge: -edge.score * (1 + edge.share))


def refitted(surroundings: Surroundings, shapes: Shape, contrast: float | Array) -> list[Edge]:
    """What shows of each frame that is about in place. `contrast` may be given for each."""
    fit = _Fit(surroundings, shapes, contrast)
    for tolerance in _TOLERANCES[::2]:
        fit.step(tolerance)
    return fit.edges()


def rivals(edges: list[Edge]) -> list[Edge]:
    """The different ones that score nearly as well as the best. Part of a frame looks the same in several places."""
    least, kept = _RUNNER_UP * max((edge.score for edge in edges), default=0), list[Edge]()
    for edge in edges:
        apart = (abs(edge.shape - other.shape)[:3].max() / abs(steps(edge.shape)).max() for other in kept)
        if edge.score >= least and all(millimetres > 2 * _ON_THE_LINE for millimetres in apart):
            kept.append(edge)
    return kept[:_MOST_RIVALS]


def stretched(edge: Edge) -> Shape:
    """Guesses that leave its bars about in place but move the rest, as a curl or an error in the plane would."""
    x, y = _POWERS[edge.found, 1:3].mean(axis=0).tolist()
    moves = _STRETCHES.copy()
    moves[:, 0] = -x * moves[:, 1] - y * moves[:, 2] + y * y * moves[:, 5]
    moves[:, 2] -= 2 * y * moves[:, 5]
    return np.asarray(edge.shape + np.concatenate([moves, _SAGS]) @ steps(edge.shape))


def outline(edge: Edge) -> Array:
    """In the picture, round the bars that show."""
    hull = cv2.convexHull(_AROUND_STATIONS[edge.found].reshape(-1, 2).astype(np.float32))[:, 0]
    return np.asarray(powers(hull) @ edge.shape)


def runs_along(edge: Edge, lines: Array) -> Array:
    """Which lines, each given by its two ends, lie along the bars that show."""
    middles, starts = (_millimetres(edge, at).min(axis=0, initial=np.inf) for at in (lines.mean(axis=1), lines[:, 0]))
    return np.asarray((middles < 0.8 * _STATION_GAP) & (starts < 2 * _STATION_GAP))


def is_apart_from(edge: Edge, cards: list[Edge], *, well: bool) -> bool:
    """Whether enough of its bars cannot be those of these known cards."""
    same_bar = _WELL_APART if well else _SAME_BAR
    apart = np.ones(np.count_nonzero(edge.found), bool)
    for card in cards:
        lacks = np.bincount(BARS, card.found) < _LONE * np.bincount(BARS)
        apart &= (_millimetres(edge, _POWERS @ card.shape) > np.where(lacks[BARS], _MISPLACED, same_bar)).all(axis=1)
    return bool(_STATION_GAP * np.count_nonzero(apart) > _LEAST_EDGE)


def runs_past_corners(edge: Edge, surroundings: Surroundings, contrast: float) -> bool:
    """Whether half of its bars or more do, as a cloth's lines would. A few may run on into a further card's."""
    left, line, right = surroundings.brightness(edge.shape[None], _PAST_CORNERS).reshape(3, len(_BEYOND), -1)
    is_open = surroundings.is_open(edge.shape[None], _PAST_CORNERS).reshape(3 * len(_BEYOND), -1).all(axis=0)
    runs_on = is_open & (np.minimum(left, right) - line > _BAR_DEPTH * contrast).all(axis=0)
    return bool(runs_on.any() and 2 * np.count_nonzero(runs_on) >= np.count_nonzero(is_open))


def is_ink_on_paper(edge: Edge, frame: Frame, model: Shape) -> bool:
    """Whether its colours are those of a `model` card. A sliver of red check beside a card is a bar but for that."""
    if not (found := edge.found[_IS_OUTER]).any():
        return False
    paper, ink, _ = _margin_bar_and_face(frame, _OUTER_PROFILES @ model)
    margin, bar, inside = _margin_bar_and_face(frame, _OUTER_PROFILES[:, found] @ edge.shape)
    contrast = max(float((paper - ink).mean()), 1)
    if (inside - bar).mean() < _LEAST_RISE * (margin - bar).mean():
        return False
    # The colour of the face spreads over a bar, since cameras keep colour coarsely.
    stain = np.ptp(bar - ink - _SPREADS * (inside - paper), axis=1).min()
    most_stain = _MOST_STAIN_IF_LONG if edge.length > _LONG_EDGE and edge.has_corner else _MOST_STAIN
    return bool((margin - ink).mean() > _LEAST_MARGIN * contrast and stain < most_stain * contrast)


class _Fit:
    """Moves each guess onto the nearest dark lines, by least squares in which strays count for little."""

    def __init__(self, surroundings: Surroundings, guesses: Shape, contrast: float | Array) -> None:
        self._surroundings = surroundings
        resolutions = 1 / np.linalg.norm(np.linalg.inv(steps(guesses)), axis=1) @ _WAYS.T
        self._least_depth = _BAR_DEPTH * np.reshape(contrast, (-1, 1)) * np.minimum(resolutions / _SHARP, 1) ** 2
        self._shapes = self._guesses = guesses
        self._moves = np.zeros((len(guesses), _EFFECTS.shape[1]), np.float32)

    def step(self, tolerance: float) -> None:
        # The margin must be in the open too, or a gap between two cards would pass for a bar.
        is_open = self._surroundings.is_open(self._shapes, _BAR_AND_MARGIN)
        self._is_open: Array = is_open[:, : len(STATIONS)] & is_open[:, len(STATIONS) :]
        shifts, depths = self._nearest_bars(tolerance)
        self._is_dark: Array = (depths > self._least_depth) & self._is_open
        wanted = shifts + self._moves @ _EFFECTS.T
        for spread in tolerance, tolerance / 2:
            weights = self._is_dark / np.square(1 + np.square(shifts / spread))
            normal = (weights @ _PRODUCTS).reshape(-1, *_STIFFNESS.shape) + _STIFFNESS
            self._moves = np.linalg.solve(normal, ((weights * wanted) @ _EFFECTS)[..., None])[..., 0]
            shifts = wanted - self._moves @ _EFFECTS.T
        self._strays = abs(shifts)
        self._shapes = self._guesses + self._moves.reshape(-1, 6, 2) @ steps(self._guesses)

    def keep_hopeful(self) -> bool:
        """False if none is left."""
        found = self._found(2 * _ON_THE_LINE) @ _WAYS
        some, most = found.sum(axis=1), self._is_open.sum(axis=1)
        is_tucked = most < (1 - _TUCKED) * len(STATIONS)
        kept = (some > _HOPEFUL_SHARE * most) | ((some * _STATION_GAP > _ONE_SIDE) & (found.all(axis=1) | is_tucked))
        self._guesses, self._shapes, self._moves = self._guesses[kept], self._shapes[kept], self._moves[kept]
        self._least_depth = self._least_depth[kept]
        return bool(kept.any())

    def edges(self) -> list[Edge]:
        found = self._found(_ON_THE_LINE)
        return list(map(_edge, self._shapes, found, (found @ _WAYS).tolist(), (self._is_open @ _WAYS).tolist()))

    def _found(self, within: float) -> Array:
        """The stations at which a bar shows, as it does at the next one too."""
        on_the_line = self._is_dark & (self._strays < within)
        pairs, found = on_the_line[:, 1:] & on_the_line[:, :-1] & _NEXT_ON_BAR, np.zeros_like(on_the_line)
        found[:, 1:] = pairs
        found[:, :-1] |= pairs
        return np.asarray(found)

    def _nearest_bars(self, tolerance: float) -> tuple[Array, Array]:
        """By shape and station: the millimetres inwards to the likeliest dark line, and its depth in grey levels."""
        count = len(self._shapes)
        by_shape = self._surroundings.brightness(self._shapes, _PROFILES).reshape(count, 2, len(_OFFSETS), -1)
        profiles = by_shape.transpose(2, 1, 0, 3).reshape(len(_OFFSETS), -1)
        outer, inner = profiles[:-4] - profiles[2:-2], profiles[4:] - profiles[2:-2]
        depths = np.minimum((outer + inner) / 2, _DIM_SIDE * np.minimum(outer, inner)).reshape(len(_SHIFTS), 2, -1)
        depths = np.maximum(np.minimum(depths[:, 0], depths[:, 1]), 0)
        nearest = (depths / (1 + np.square(_SHIFTS[:, None] / tolerance))).argmax(axis=0)
        peaks = depths * _NEIGHBOURING.take(nearest, axis=1)
        shifts = _SHIFTS @ peaks / (peaks.sum(axis=0) + 1e-6)
        return shifts.reshape(count, -1), peaks.max(axis=0).reshape(count, -1)


def _edge(shape: Shape, found: Array, shown: list[int], in_view: list[int]) -> Edge:
    """The counts are of stations on upright bars, and on level ones."""
    # A lone line, with nothing where the next sides should lead from it, is a shadow or a gap.
    is_lone = any(some < _LONE * most for some, most in zip(shown, in_view, strict=True) if most > 3)
    some, most = sum(shown), sum(in_view)
    share, score = 0 if is_lone else some / max(most, 1), some - _ABSENT * (most - some)
    return Edge(shape, found, some * _STATION_GAP, share, 1 - most / len(found), score, all(shown))


def _millimetres(edge: Edge, places: Array) -> Array:
    """From each station at which a bar shows to each of some places in the picture."""
    offsets = ((_POWERS[edge.found] @ edge.shape)[:, None] - places) @ cv2.invert(steps(edge.shape))[1]
    return np.asarray(np.hypot(offsets[..., 0], offsets[..., 1]))


def _margin_bar_and_face(frame: Frame, places: Array) -> Array:
    across = sample(frame, places[..., 0], places[..., 1])
    return middling(np.array([across[:2].max(axis=0), across[1:4].min(axis=0), across[4]]), axis=1)
