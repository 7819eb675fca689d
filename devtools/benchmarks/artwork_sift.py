"""Our keypoints and index beside OpenCV's SIFT and FLANN, on the one job that both do: suggesting where cards lie."""

import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import cv2
import numpy as np

from companion.core.cards import Card
from companion.frames import Frame
from companion.sources.photos import load_photo
from companion.vision import geometry
from companion.vision.artwork.features import find_features
from companion.vision.artwork.index import KeypointIndex, Matches
from companion.vision.artwork.poses import find_poses
from companion.vision.artwork.taught import learn
from companion.vision.pictures import scaled
from devtools.benchmarks import artwork_sets as sets
from devtools.benchmarks.artwork import SEED

_SIFT_WIDTH = 160  # pixels at which SIFT learns a face; it makes its own smaller sizes
_FLANN_TREES, _FLANN_CHECKS = 4, 32  # OpenCV's defaults
_NEIGHBOURS = 4  # as many as our index gives, so that cards which share a frame all get votes
_FULL_VOTE = 0.25  # as in our index


class SiftIndex:
    """SIFT cannot match a mirror image, so each face is also learnt mirrored."""

    def __init__(self, cards: Sequence[Card]) -> None:
        self._sift = cv2.SIFT.create()
        points, descriptors = [], []
        for number, card in enumerate(cards):
            assert card.image
            face = load_photo(card.image)
            face = scaled(face, _SIFT_WIDTH / face.shape[1])
            for hand in (1, -1):
                found, described = self._keypoints(np.ascontiguousarray(face[::hand]))
                found[:, :2] -= np.divide(face.shape[1::-1], 2)
                found *= (1 / _SIFT_WIDTH, hand / _SIFT_WIDTH, 1 / _SIFT_WIDTH, hand)
                points.append(np.column_stack([found, np.full((len(found), 2), (hand, number))]))
                descriptors.append(described)
        self._points = np.concatenate(points).astype(np.float32)
        self._descriptors = np.concatenate(descriptors)
        self._flann = cv2.flann.Index(self._descriptors, {"algorithm": 1, "trees": _FLANN_TREES})

    def match(self, picture: Frame) -> Matches:
        seen, descriptors = self._keypoints(picture)
        rows, squares = self._flann.knnSearch(descriptors, _NEIGHBOURS, params={"checks": _FLANN_CHECKS})
        vote = np.clip((1 - np.sqrt(squares / np.maximum(squares[:, -1:], 1))) / _FULL_VOTE, 0, 1)
        query, rank = np.nonzero(vote > 0.15)
        taught = self._points[rows[query, rank]]
        return Matches(seen[query], taught, taught[:, 5].astype(int), taught[:, 4] < 0, vote[query, rank])

    def _keypoints(self, picture: Frame) -> tuple[geometry.Array, geometry.Array]:
        found, descriptors = self._sift.detectAndCompute(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), None)
        return np.array([(*each.pt, each.size, np.radians(each.angle)) for each in found], np.float32), descriptors


def main(quick: bool = False) -> None:
    cv2.setNumThreads(1)
    print("| Pictures | Keypoints | Scale | Cards suggested | CPU ms |\n|---|---|--:|--:|--:|")
    for seed, conditions in enumerate(sets.SIMULATED[:4], SEED):
        if conditions.covered or conditions.card_width == 90:
            with tempfile.TemporaryDirectory() as folder:
                cards = sets.simulated_deck(conditions, Path(folder), seed)
                _compare(
                    conditions.title, cards, list(sets.simulated_tables(conditions, cards, seed, 4 if quick else 8))
                )


def _compare(title: str, cards: Sequence[Card], pictures: Iterable[sets.LabelledPicture]) -> None:
    artworks = [learn(card, card.image, None) for card in cards if card.image]
    index, proportions = KeypointIndex([each.features for each in artworks]), np.array([a.proportion for a in artworks])
    methods: dict[str, Callable[[Frame], Matches]] = {
        "Ours": lambda picture: index.match(find_features(picture, (1, 1 / 2, 1 / 4, 1 / 8))),
        "SIFT and FLANN": SiftIndex(cards).match,
    }
    for name, match in methods.items():
        for scale in (0.35, 0.5, 0.75):
            found = taught = 0
            seconds = []
            for frame, truth in pictures:
                picture, start = scaled(frame, scale), time.process_time()
                matches = match(picture)
                seconds.append(time.process_time() - start)
                suggested = Counter(cards[pose.card].name for pose in find_poses(matches, proportions))
                shown = Counter(each for each in truth if each != sets.UNKNOWN)
                found, taught = found + (suggested & shown).total(), taught + shown.total()
            print(f"| {title} | {name} | {scale} | {found} of {taught} | {1000 * np.mean(seconds):.0f} |", flush=True)


if __name__ == "__main__":
    main()
