"""The straight edges in a picture. An edge is its two ends, and many are an array of shape n × 2 × 2."""

import cv2
import numpy as np

from companion.frames import Frame
from companion.vision.geometry import Array

_STRENGTH_BINS = 64  # in which the detector sorts pixels by their slope; more gain nothing
_PIECES_AN_EDGE = 2  # the pieces that are joined, for each edge that is wanted
_SAME_DIRECTION = 0.996  # cosine between two pieces of one edge: 5°
_ASIDE, _BOW = 1, 0.02  # how far a piece may lie beside the line: pixels, and more by this share of its distance
_MOST_GAP = 1.5  # between two pieces' middles, in sums of their lengths; a hand hides no more
_LEAST_GROWTH = 1.12  # factor; an edge that joining lengthens less is the same edge
_ALONG = np.linspace(0.07, 0.93, 16, dtype=np.float32)  # shares of a side, short of its rounded corners
_BEYOND = np.array([-0.2, -0.15, -0.1, -0.05, 1.05, 1.1, 1.15, 1.2], np.float32)  # the same, past its two ends
_GRAIN = 0.8  # pixels of blur, which remove the sensor's noise
_LEAST_STEP = 25  # Sobel's measure of the step across an edge, about 8 grey levels: white card on cream cloth
_STRAIGHTNESS = 6  # squared step across an edge over that along it: within 22° of its line


def straight_edges(picture: Frame, shortest: float, most: int = 300, noise: float = 2) -> Array:
    """The straight edges, the longest first. One that is interrupted is given both whole and in its pieces.

    `noise` is in grey levels. The higher it is, the sooner wood grain is passed over, and with it the faintest edges.
    """
    detector = cv2.createLineSegmentDetector(cv2.LSD_REFINE_NONE, quant=noise, n_bins=_STRENGTH_BINS)
    found = detector.detect(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY))[0]
    edges = np.zeros((0, 2, 2), np.float32) if found is None else found.reshape(-1, 2, 2)
    pieces = _longest(edges, shortest / 2)[: _PIECES_AN_EDGE * most]
    once = _joined(pieces)
    return _longest(np.concatenate([pieces, once, _joined(np.concatenate([once, pieces]), len(once))]), shortest)


def edge_axes(edges: Array) -> tuple[Array, Array, Array, Array]:
    """Each edge's middle, direction, normal and length."""
    step = edges[:, 1] - edges[:, 0]
    length = np.hypot(*step.T)
    along = step / length[:, None]
    return edges[:, 0] + step / 2, along, along[:, ::-1] * np.array([-1, 1], np.float32), length


class EdgeMap:
    """Says where along a line the picture has an edge, in any colour, that runs the same way."""

    def __init__(self, picture: Frame) -> None:
        smooth = cv2.GaussianBlur(picture, (3, 3), _GRAIN)
        self._slopes = [cv2.Sobel(smooth, cv2.CV_16S, x, 1 - x) for x in (1, 0)]

    def support(self, starts: Array, ends: Array) -> Array:
        """For each line, the share of it that has an edge."""
        support: Array = self._edge_at(starts, ends, _ALONG).mean(axis=-1)
        return support

    def runs_on(self, starts: Array, ends: Array) -> Array:
        """For each line, whether the edge goes on before its start, and after its end."""
        runs_on: Array = self._edge_at(starts, ends, _BEYOND).reshape(*starts.shape, -1).mean(axis=-1) > 1 / 2
        return runs_on

    def _edge_at(self, starts: Array, ends: Array, steps: Array) -> Array:
        side = (ends - starts).reshape(-1, 2)
        x, y = (starts.reshape(-1, 2)[:, axis, None] + side[:, axis, None] * steps for axis in (0, 1))
        dx, dy = (
            cv2.remap(slope, x, y, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE).astype(np.float32)
            for slope in self._slopes
        )
        cos, sin = (side.T / np.hypot(*side.T))[..., None, None]
        across, along = (
            np.square(part) @ np.ones(3, np.float32) for part in (dy * cos - dx * sin, dx * cos + dy * sin)
        )
        edge: Array = (across > _LEAST_STEP**2) & (across > _STRAIGHTNESS * along)
        return edge.reshape(*starts.shape[:-1], -1)


def _longest(edges: Array, shortest: float) -> Array:
    lengths = np.hypot(*(edges[:, 1] - edges[:, 0]).T)
    order = np.argsort(-lengths)
    longest: Array = edges[order[lengths[order] >= shortest]]
    return longest


def _joined(edges: Array, first: int | None = None) -> Array:
    """Longer edges, made by drawing each of the first so many out over the pieces that go on in line with it."""
    middle, along, normal, length = edge_axes(edges)
    apart, aside = (
        np.abs(axis[:first] @ middle.T - (axis * middle).sum(axis=1)[:first, None]) for axis in (along, normal)
    )
    in_line = (np.abs(along[:first] @ along.T) > _SAME_DIRECTION) & (aside < _ASIDE + _BOW * apart)
    own, other = np.nonzero(in_line & (apart < _MOST_GAP * (length[:first, None] + length)))
    own, ends = np.repeat(own, 2), edges[other].reshape(-1, 2)
    ends = ends[np.lexsort(((ends * along[own]).sum(axis=1), own))]
    numbers = np.arange(len(edges[:first]))
    joined = np.stack([ends[np.searchsorted(own, numbers)], ends[np.searchsorted(own, numbers, "right") - 1]], axis=1)
    joined = joined[edge_axes(joined)[3] > _LEAST_GROWTH * length[:first]]
    distinct: Array = joined[np.unique(joined.sum(axis=1) @ (1, 1j), return_index=True)[1]]
    return distinct
