"""Finds four-sided things from their straight edges, which a finger or a busy cloth interrupts but does not hide."""

from dataclasses import dataclass

import numpy as np

from companion.frames import Frame
from companion.vision.artwork.edges import EdgeMap, edge_axes, straight_edges
from companion.vision.geometry import Array, Corners, area
from companion.vision.masks import values_at

_SHORTEST_EDGE = 0.4  # of the narrowest outline; a finger may hide the rest of a side
_MOST_CHAINS = 60_000  # of three edges; it bounds the time spent on a lattice
_QUADS_AN_EDGE = 3  # the outlines that are checked against the picture, for each edge that is allowed
_SQUARE_TURN = 0.82  # sine of a corner's angle: within 35° of square, as a tilted camera leaves it
_PARALLEL = 0.9  # cosine between opposite sides
_REACH = (0.7, 2.3)  # half lengths from an edge's middle to its corner: it overshoots little, but may fall short
_MOST_LENGTH_RATIO = 3.5  # between neighbouring edges, of which one may be half hidden
_MOST_PROPORTION = 2.1  # long side to short: a narrow card seen at a slant
_LEAST_TAPER = 0.68  # a side to the opposite one, from a low camera
_OUTSIDE = 3  # pixels by which a corner may lie outside the picture
_LEAST_FIT = 0.5  # the shorter of an edge and its side, over the longer
_LEAST_SUPPORT, _LEAST_SIDE_SUPPORT = 0.7, 0.35  # share with an edge: of the outline, and of a side under a hand
_MOST_OVERRUN = 0.45  # share of the sides' ends at which the edge goes on, as a cloth's do
_CORNER_GAP = 0.2  # of the shorter edge, between the ends of two that meet at a rounded corner
_ROUNDED = 1.04  # a side's length over its straight part's, counting one rounded corner
_WHOLE_SIDE = 0.85  # share with an edge, of a side that nothing hides
_SAME_OUTLINE = 3  # pixels; outlines whose bounds differ less are one


@dataclass(frozen=True)
class Outline:
    corners: Corners
    """Clockwise."""
    support: float
    """The share of the outline along which the picture has an edge."""
    weakest: float
    """The same for its weakest side."""
    clarity: float
    """From 0 to 1: how well its edges both reach its corners and end there."""

    @property
    def prominence(self) -> float:
        """Puts a card's own edge before the frames printed on it, unless it is much less clear."""
        return area(self.corners) * self.clarity**3


class OutlineFinder:
    """The straight edges of one picture, from which outlines are made. A card's printed frames are among them.

    Only the longest edges are used, and the time grows with the square of their number. `noise` is as in
    `straight_edges`.
    """

    def __init__(self, picture: Frame, narrowest: float, most_edges: int, noise: float = 2) -> None:
        self._size, self._narrowest, self._most = picture.shape[1::-1], narrowest, most_edges
        self._map = EdgeMap(picture)
        self._edges: Array = np.zeros((0, 2, 2), np.float32)
        if min(self._size) >= narrowest:
            self._edges = straight_edges(picture, _SHORTEST_EDGE * narrowest, most_edges, noise)
        if len(self._edges):
            # The lines of a checked cloth or a tiled floor run on, past their pieces' ends and past any corner.
            runs_on = self._map.runs_on(self._edges[:, 0], self._edges[:, 1])
            self._edges = self._edges[~runs_on.all(axis=-1)][:most_edges]

    def whole(self) -> list[Outline]:
        """The outlines that have an edge on all four sides, the clearest first."""
        if len(self._edges) < 4:
            return []
        quads, drawn = _close_quads(self._edges)
        lengths = np.linalg.norm(np.roll(quads, -1, axis=1) - quads, axis=2)
        across, down = lengths[:, 0] + lengths[:, 2], lengths[:, 1] + lengths[:, 3]
        shaped = (
            (np.minimum(across, down) > 2 * self._narrowest)
            & (np.maximum(across, down) < _MOST_PROPORTION * np.minimum(across, down))
            & (lengths > _LEAST_TAPER * np.roll(lengths, 2, axis=1)).all(axis=1)
            & (quads > -_OUTSIDE).all(axis=(1, 2))
            & (quads < np.add(self._size, _OUTSIDE)).all(axis=(1, 2))
        )
        # An edge that runs on past a corner belongs to something larger.
        fit = (np.minimum(drawn, lengths) / np.maximum(np.maximum(drawn, lengths), 1)).mean(axis=1)
        chosen = np.flatnonzero(shaped & (fit > _LEAST_FIT))
        chosen = chosen[np.argsort(-fit[chosen])[: _QUADS_AN_EDGE * self._most]]
        if not len(chosen):
            return []
        quads = quads[chosen]
        ends = np.roll(quads, -1, axis=1)
        support = self._map.support(quads, ends)
        overrun = self._map.runs_on(quads, ends).mean(axis=(1, 2))
        mean, weakest = support.mean(axis=1), support.min(axis=1)
        clarity = mean * np.sqrt(fit[chosen]) * (1 - overrun)
        order = np.argsort(-clarity)
        order = order[((mean > _LEAST_SUPPORT) & (weakest > _LEAST_SIDE_SUPPORT) & (overrun < _MOST_OVERRUN))[order]]
        kept = order[distinct(quads[order])][: self._most]
        return [Outline(quads[at], float(mean[at]), float(weakest[at]), float(clarity[at])) for at in kept]

    def half(self, skipped: Array) -> list[Corners]:
        """The outlines of which two whole sides show, the largest first. Those sides meet at the second corner.

        A card that lies askew under another shows no more, and nor does a white card on a white one. No edge is
        used whose middle lies in the mask.
        """
        if len(self._edges) < 2:
            return []
        edges = self._edges[values_at(skipped, self._edges.mean(axis=1)) == 0]
        edges = np.concatenate([edges, edges[:, ::-1]])
        _, along, normal, length = edge_axes(edges)
        starts, ends = edges.transpose(1, 0, 2) @ np.array([1, 1j], np.complex64)
        shorter, longer = np.minimum(length[:, None], length), np.maximum(length[:, None], length)
        meets = (np.abs(ends[:, None] - starts) < _CORNER_GAP * shorter) & (normal @ along.T > _SQUARE_TURN)
        a, b = _where(meets & (shorter > self._narrowest) & (longer < _MOST_PROPORTION * shorter))
        if not len(a):
            return []
        ahead = ((edges[b, 0] - edges[a, 0]) * normal[b]).sum(axis=1) / (along[a] * normal[b]).sum(axis=1)
        corner = edges[a, 0] + along[a] * ahead[:, None]
        back, on = (_ROUNDED * (end - corner) for end in (edges[a, 0], edges[b, 1]))
        quads = np.stack([corner + back, corner, corner + on, corner + back + on], axis=1)
        sides = quads[:, :2], quads[:, 1:3]
        clear = (self._map.support(*sides) > _WHOLE_SIDE).all(axis=1) & ~self._map.runs_on(*sides).any(axis=(1, 2))
        quads = quads[clear][np.argsort(-(length[a] * length[b])[clear])]
        return list(quads[distinct(quads)])


def distinct(quads: Array) -> Array:
    """The numbers of the outlines that do not repeat an earlier one."""
    bounds = np.hstack([quads.min(axis=1), quads.max(axis=1), quads.mean(axis=1)]) // _SAME_OUTLINE
    return np.sort(np.unique(bounds, axis=0, return_index=True)[1])


def _close_quads(edges: Array) -> tuple[Array, Array]:
    """Every ring of four edges that each turn right into the next: its corners, and the length of each edge."""
    middle, along, normal, length = edge_axes(np.concatenate([edges, edges[:, ::-1]]))
    turn = normal @ along.T
    offsets = middle @ normal.T - (middle * normal).sum(axis=1)
    sine = np.maximum(turn, _SQUARE_TURN)
    ahead, behind = offsets / sine, offsets.T / sine
    near, far = (np.float32(reach / 2) * length for reach in _REACH)
    meets = (turn > _SQUARE_TURN) & (ahead > near[:, None]) & (ahead < far[:, None]) & (behind > near) & (behind < far)
    meets &= (length[:, None] < _MOST_LENGTH_RATIO * length) & (length < _MOST_LENGTH_RATIO * length[:, None])
    a, b = _where(np.triu(meets))  # a ring starts at its lowest number, so it is found once
    chain, c = _where(meets[b[:_MOST_CHAINS]])
    opposite = np.einsum("ij,ij->i", along[c], along[a[chain]]) < -_PARALLEL
    keep = np.flatnonzero((c > a[chain]) & opposite)[:_MOST_CHAINS]
    a, b, c = a[chain[keep]], b[chain[keep]], c[keep]
    chain, d = _where(meets[c] & np.tril(meets).T.copy()[a])
    rings = np.stack([a[chain], b[chain], c[chain], d], axis=1)[:_MOST_CHAINS]
    before = np.roll(rings, 1, axis=1)
    return middle[before] + along[before] * ahead[before, rings][..., None], length[rings]


def _where(mask: Array) -> tuple[Array, Array]:
    """Rows and columns, several times quicker than `np.nonzero` gives them."""
    return np.divmod(np.flatnonzero(mask), max(1, mask.shape[1]))
