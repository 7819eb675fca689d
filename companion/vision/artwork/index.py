"""Finds, for each keypoint of a frame, the taught keypoints that look most like it.

The descriptors are sorted into clusters of similar ones, and a query searches only the nearest few clusters, so that
the cost grows with the square root of the deck. The benchmark `artwork_sift` compares this with FLANN.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from companion.vision.artwork.features import DESCRIPTOR_LENGTH, Features, unit_rows
from companion.vision.geometry import Array

_DIMENSIONS = 40  # of a descriptor's 96; the rest are mostly noise
_WHITENING = 0.4  # power of each dimension's variance by which it is divided; 0.5 would whiten it fully
_SAMPLE = 12_000  # descriptors; enough to fit the dimensions and the clusters to
_CLUSTERS = 0.7  # times the square root of the number of descriptors, which balances the two steps of a query
_CLUSTERING_ROUNDS = 3  # of k-means; the clusters need only be even, not the best
_SEARCHED = 4  # clusters for each query; each gives one match, so that cards which share a frame all get votes
_LEAST_LIKENESS = 0.72  # cosine between descriptors; the same corner in two pictures seldom gives less
_FULL_VOTE = 0.25  # a match that is nearer than chance by this share of the distance counts in full
_LEAST_VOTE = 0.15  # weaker matches are as often wrong as right
# Like no keypoint, and so never matched. It spares a deck without any from being a special case.
_NOTHING = Features(np.ones((1, 5), np.float32), np.zeros((1, DESCRIPTOR_LENGTH), np.int8))


@dataclass(frozen=True)
class Matches:
    """Parallel arrays, with a row for each pair of a seen and a taught keypoint."""

    seen: Array
    taught: Array
    card: Array
    mirrored: Array
    vote: Array
    """From 0 to 1: how far the pair stands out from chance."""


class KeypointIndex:
    def __init__(self, cards: Sequence[Features]) -> None:
        cards = [*cards, _NOTHING]
        counts = [len(card.points) for card in cards]
        total = sum(counts)
        sample = np.concatenate([card.descriptors[:: total // _SAMPLE + 1] for card in cards]).astype(np.float32)
        # Nearly whitened, so that the broad slope which all patches have does not drown what sets them apart.
        variance, axes = np.linalg.eigh(sample.T @ sample)
        self._axes = (axes[:, -_DIMENSIONS:] / (variance[-_DIMENSIONS:] + 1) ** _WHITENING).astype(np.float32)
        self._centres = _cluster(self._shortened(sample), int(_CLUSTERS * np.sqrt(total)) + 1)
        clusters = np.concatenate(
            [(self._shortened(card.descriptors) @ self._centres.T).argmax(axis=1) for card in cards]
        )
        order = np.argsort(clusters, kind="stable")
        self._starts = np.searchsorted(clusters[order], np.arange(len(self._centres) + 1))
        # Filled card by card, since a second copy of a large deck's vectors would double the peak of memory.
        self._vectors = np.empty((total, _DIMENSIONS), np.float32)
        for card, rows in zip(cards, np.split(np.argsort(order), np.cumsum(counts)[:-1]), strict=True):
            self._vectors[rows] = self._shortened(card.descriptors)
        self._points = np.concatenate([card.points for card in cards])[order]
        self._cards = np.repeat(np.arange(len(cards)), counts)[order]

    def match(self, seen: Features) -> Matches:
        found, likeness = self._nearest(self._shortened(seen.descriptors))
        # Lowe's ratio test would drop all that cards share, so chance is measured by a middling cluster's best instead.
        distance = np.sqrt(np.maximum(1 - likeness, 1e-4))
        chance = np.sort(distance, axis=1)[:, distance.shape[1] // 2, None]
        vote = np.clip((1 - distance / chance) / _FULL_VOTE, 0, 1)
        query, cluster = np.nonzero((likeness > _LEAST_LIKENESS) & (vote > _LEAST_VOTE))
        rows = found[query, cluster]
        points, taught = seen.points[query], self._points[rows]
        return Matches(points, taught, self._cards[rows], points[:, 4] != taught[:, 4], vote[query, cluster])

    def _nearest(self, queries: Array) -> tuple[Array, Array]:
        """The best row, and its likeness, in each of the clusters that a query searches."""
        nearness = queries @ self._centres.T
        searched = np.zeros((len(queries), min(_SEARCHED, len(self._centres))), np.intp)
        for column in searched.T:
            column[:] = nearness.argmax(axis=1)
            nearness[np.arange(len(queries)), column] = -np.inf
        found, likeness = np.zeros(searched.size, np.intp), np.zeros(searched.size, np.float32)
        order = np.argsort(searched, axis=None)
        bounds = np.searchsorted(searched.ravel()[order], np.arange(len(self._centres) + 1))
        for cluster in np.flatnonzero((np.diff(bounds) > 0) & (np.diff(self._starts) > 0)):
            asking, start = order[bounds[cluster] : bounds[cluster + 1]], self._starts[cluster]
            products = queries[asking // searched.shape[1]] @ self._vectors[start : self._starts[cluster + 1]].T
            best = products.argmax(axis=1)
            found[asking], likeness[asking] = start + best, products[np.arange(len(best)), best]
        return found.reshape(searched.shape), likeness.reshape(searched.shape)

    def _shortened(self, descriptors: Array) -> Array:
        return unit_rows(descriptors.astype(np.float32) @ self._axes)


def _cluster(vectors: Array, count: int) -> Array:
    """A few rounds of k-means on the sphere. Unlike OpenCV's, it gives the same centres every time."""
    centres = vectors[np.random.default_rng(0).permutation(len(vectors))[:count]]
    for _ in range(_CLUSTERING_ROUNDS):
        np.add.at(centres, (vectors @ centres.T).argmax(axis=1), vectors)
        centres = unit_rows(centres)
    return centres
