"""The CPU time of each stage of reading printed cards, in photos and in a film.

Every picture is simulated. Run as `python -m devtools.benchmarks.stages [--quick]`.
"""

import sys
import time
from collections import Counter
from contextlib import ExitStack
from unittest.mock import patch

import cv2

from companion.simulation.camera import Camera
from companion.vision import following, watcher
from companion.vision.printed import aligning, codes, faces, finding, lenses, naming, network, reader
from companion.vision.reader import DeckReader
from devtools.simulation.face_scenes import covered_photos
from devtools.simulation.families import family_game
from devtools.simulation.reach_scenes import SETTINGS, known_cards, photos

_SEED = 70_000
"""Lower seeds were used for tuning."""
_HABITS = ["restless-arm", "fans", "cup", "assist-tucked", "wobble", "ribbons-in-view"]
_STAGES = {
    "Find: the network": [(lenses.Lens, "picture"), (network.Network, "see")],
    "Find: grouping": [(finding.Grouping, "__init__"), (finding.Grouping, "_explain"), (finding, "_fitted")],
    "Align": [(aligning.Target, "align"), (naming, "seek_bars")],
    "Name by code": [(codes, "best_match")],
    "Name by face": [(faces, "best_match"), (faces, "likeness_to")],
    "Decode other codes": [(reader, "decode_beside"), (naming, "decode_panel")],
    "Follow": [(following.Follower, "follow"), (following.Follower, "__init__")],
    "The rest of reading": [(reader.PrintedReader, "examine"), (reader.PrintedReader, "recheck")],
    "Changes and the bare table": [(watcher.Watcher, "look")],
}


class _Clock:
    """Gives each moment to the innermost stage that is running."""

    def __init__(self):
        self.seconds, self._running, self._since = Counter(), [None], 0.0

    def timed(self, stage, function):
        def call(*arguments, **options):
            self._charge()
            self._running.append(stage)
            try:
                return function(*arguments, **options)
            finally:
                self._charge()
                self._running.pop()

        return call

    def _charge(self):
        now = time.process_time()
        self.seconds[self._running[-1]] += now - self._since
        self._since = now


def main(quick=False):
    cv2.setNumThreads(1)
    deck_reader, seeds = DeckReader(known_cards()), range(_SEED, _SEED + (3 if quick else 12))
    deck_reader.prepare()
    camera = Camera((1920, 1080), 900, tilt=15, seed=_SEED, jpeg=None)
    film = family_game("horse-show", _SEED, _HABITS, moves=1 if quick else 3, players=3, camera=camera).film
    table = watcher.Watcher(deck_reader)
    columns = {
        "A 720p photo of 14 open cards": _milliseconds(
            photos(SETTINGS[0], seeds, 14), lambda photo: deck_reader.read(photo.picture)
        ),
        "One of six covered pairs": _milliseconds(
            covered_photos(known_cards(), "fanned", (1 / 3, 3 / 4), seeds),
            lambda photo: deck_reader.read(photo.picture),
        ),
        "A look at a restless 1080p table": _milliseconds(film.frames(5), lambda at: table.look(at.frame, at.time)),
    }
    print(f"| Stage, in ms | {' | '.join(columns)} |\n|---{'|--:' * len(columns)}|")
    for stage in *_STAGES, "All":
        print(f"| {stage} | {' | '.join(f'{column[stage]:.1f}' for column in columns.values())} |")


def _milliseconds(pictures, read):
    clock = _Clock()
    with ExitStack() as patches:
        for stage, functions in _STAGES.items():
            for owner, name in functions:
                patches.enter_context(patch.object(owner, name, clock.timed(stage, getattr(owner, name))))
        count = len([read(picture) for picture in pictures])
    times = {stage: 1000 * clock.seconds[stage] / count for stage in _STAGES}
    return times | {"All": sum(times.values())}


if __name__ == "__main__":
    main(quick="--quick" in sys.argv)
