"""Finds, for each keypoint of a frame, the taught keypoints that look most like it.

The descriptors are sorted into drawers of similar ones, and a query opens only the nearest few drawers, so that the
cost grows with the square root of the deck. Matrix products do this several times faster than FLANN's trees.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from companion.vision.artwork.features import MIRROR, Features
from companion.vision.artwork.quads import Array

_DIMENSIONS = 48
_OPENED = 4
_SAMPLE = 12_000
_LEAST_LIKENESS = 0.72


@dataclass(frozen=True)
class Matches:
    """Parallel arrays, with a row for each pair of a seen and a taught keypoint."""

    seen: Array
    taught: Array
    card: Array
    mirrored: Array
    weight: Array
    """From 0 to 1: how far the pair stands out from chance."""


class Index:
    def __init__(self, cards: Sequence[Features]) -> None:
        descriptors = np.concatenate([card.descriptors for card in cards])
        sample = descriptors[:: len(descriptors) // _SAMPLE + 1].astype(np.float32)
        both = np.concatenate([sample, sample[:, MIRROR]])
        self._mean = both.mean(axis=0)
        both -= self._mean
        self._axes = np.linalg.eigh(both.T @ both)[1][:, -_DIMENSIONS:].copy()
        self._labels = _cluster(self._shortened(sample), int(len(descriptors) ** 0.5 * 0.7) + 1)
        vectors = np.concatenate([self._shortened(card.descriptors) for card in cards])
        parts = np.array_split(vectors, len(vectors) // 2000 + 1)
        drawers = np.concatenate([(part @ self._labels.T).argmax(axis=1) for part in parts])
        order = np.argsort(drawers, kind="stable")
        self._starts = np.searchsorted(drawers[order], np.arange(len(self._labels) + 1))
        self._vectors = vectors[order]
        self._points = np.concatenate([card.points for card in cards])[order]
        self._cards = np.repeat(np.arange(len(cards)), [len(card.points) for card in cards])[order]

    def match(self, seen: Features) -> Matches:
        count = len(seen.points)
        found, likeness = self._nearest(
            self._shortened(np.concatenate([seen.descriptors, seen.descriptors[:, MIRROR]]))
        )
        # Lowe's ratio test would drop all that cards share, so chance is measured by a middling drawer's best instead.
        distance = np.sqrt(np.maximum(1 - likeness, 1e-4))
        chance = np.sort(distance, axis=1)[:, distance.shape[1] // 2, None]
        weight = np.clip((1 - distance / chance) * 4, 0, 1)
        query, drawer = np.nonzero((likeness > _LEAST_LIKENESS) & (weight > 0.15))
        rows = found[query, drawer]
        return Matches(
            seen.points[query % max(count, 1)],
            self._points[rows],
            self._cards[rows],
            query >= count,
            weight[query, drawer],
        )

    def _nearest(self, queries: Array) -> tuple[Array, Array]:
        """The best row, and its likeness, in each of the drawers that a query opens."""
        nearness = queries @ self._labels.T
        opened = np.zeros((len(queries), min(_OPENED, len(self._labels))), np.intp)
        for column in opened.T:
            column[:] = nearness.argmax(axis=1)
            nearness[np.arange(len(queries)), column] = -2
        found, likeness = np.zeros(opened.size, np.intp), np.zeros(opened.size, np.float32)
        order = np.argsort(opened, axis=None)
        bounds = np.searchsorted(opened.ravel()[order], np.arange(len(self._labels) + 1))
        for drawer in np.flatnonzero((np.diff(bounds) > 0) & (np.diff(self._starts) > 0)):
            asking, start = order[bounds[drawer] : bounds[drawer + 1]], self._starts[drawer]
            products = queries[asking // opened.shape[1]] @ self._vectors[start : self._starts[drawer + 1]].T
            best = products.argmax(axis=1)
            found[asking], likeness[asking] = start + best, products[np.arange(len(best)), best]
        return found.reshape(opened.shape), likeness.reshape(opened.shape)

    def _shortened(self, descriptors: Array) -> Array:
        return unit_rows((descriptors - self._mean) @ self._axes)


def unit_rows(vectors: Array) -> Array:
    unit: Array = vectors / (np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None] + 1e-6)
    return unit


def _cluster(vectors: Array, count: int) -> Array:
    """A few rounds of k-means on the sphere. Unlike OpenCV's, it gives the same centres every time."""
    centres = vectors[np.random.default_rng(0).permutation(len(vectors))[:count]]
    for _ in range(3):
        np.add.at(centres, (vectors @ centres.T).argmax(axis=1), vectors)
        centres = unit_rows(centres)
    return centres
