"""The CPU time and memory of `play` on a 1080p table that is never still, beside two zxing-cpp loops.

The films are simulated. Run as `python -m devtools.benchmarks.cost [--quick]`. It needs Linux or macOS.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from companion.simulation.camera import Camera
from devtools.simulation.families import family_game
from devtools.simulation.films import save_film

_SEED = 9000
"""The reader was tuned on seeds below 100."""
_TABLES = {
    "A restless arm": ["restless-arm"],
    "Also fans, a cup, hidden codes and a wobbling camera": [
        *("restless-arm", "fans", "cup", "assist-tucked", "wobble", "ribbons-in-view")
    ],
}
_PAUSE = 6
"""Seconds for which the family looks at each result."""
# A process inherits its parent's peak memory, so a small one stands between this and what is measured.
_MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss, file=sys.stderr)
"""
# As people write it, with care: grey, QR codes only, and two frames in three skipped without being converted.
_PLAIN_LOOP = """
import sys, cv2, zxingcpp
video = cv2.VideoCapture(sys.argv[1])
while all(video.grab() for _ in range(3)):
    zxingcpp.read_barcodes(cv2.cvtColor(video.retrieve()[1], cv2.COLOR_BGR2GRAY), zxingcpp.BarcodeFormat.QRCode)
"""
# The least that can be done: one decoding thread, the decoder's own grey plane, and no search for inverted codes.
_TUNED_LOOP = """
import itertools, sys, av, zxingcpp
video = av.open(sys.argv[1])
video.streams.video[0].thread_count = 1
for frame in itertools.islice(video.decode(video=0), 0, None, 3):
    grey = memoryview(frame.planes[0]).cast("B", (frame.height, frame.planes[0].line_size))
    zxingcpp.read_barcodes(grey, zxingcpp.BarcodeFormat.QRCode, try_invert=False)
"""


class _Usage(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def main(quick: bool = False) -> None:
    """A `quick` run films two events of each game, where a full one films six."""
    print("| 1080p, 5 of 15 frames a second | Film | Run | CPU | Of the plain loop's | The tuned | Memory | Events |")
    print("|---|--:|---|--:|--:|--:|--:|--:|")
    for title, habits in _TABLES.items():
        with tempfile.TemporaryDirectory() as folder:
            _compare(title, habits, 2 if quick else 6, Path(folder))


def _compare(title: str, habits: list[str], events: int, folder: Path) -> None:
    camera, video = Camera((1920, 1080), 900, tilt=15, seed=_SEED, jpeg=None), folder / "game.mp4"
    game = family_game("horse-show", _SEED, habits, moves=events, players=3, camera=camera, pause=_PAUSE)
    save_film(game.film, video, per_second=15)
    players = ",".join(game.match.players)
    play = "-m", "companion", "play", "horse-show", "--players", players, "--json", "--source", str(video)
    plain, tuned = (_usage(folder, "-c", loop, str(video)) for loop in (_PLAIN_LOOP, _TUNED_LOOP))
    runs = {"zxing-cpp, plain": plain, "zxing-cpp, tuned": tuned}
    runs |= {name: _usage(folder, *play) for name in ("`play`, first ever", "`play`, again")}
    for name, (seconds, megabytes, output) in runs.items():
        scored = f"{len(json.loads(output)['record']['events'])} of {events}" if output else ""
        figures = (
            f"{seconds:.1f} s | {seconds / plain.seconds:.2f} | {seconds / tuned.seconds:.2f} | {megabytes:.0f} MB"
        )
        print(f"| {title} | {game.film.now:.0f} s | {name} | {figures} | {scored} |", flush=True)


def _usage(home: Path, *command: str) -> _Usage:
    measured = [sys.executable, "-c", _MEASURE, sys.executable, *command]
    # An installed program has its modules compiled, as the peers' libraries have.
    settings = {"COMPANION_HOME": str(home), "PYTHONDONTWRITEBYTECODE": ""}
    done = subprocess.run(measured, capture_output=True, text=True, env=os.environ | settings, check=True)
    seconds, peak = map(float, done.stderr.split()[-2:])
    return _Usage(seconds, peak / (1e6 if sys.platform == "darwin" else 1e3), done.stdout)


if __name__ == "__main__":
    main(quick="--quick" in sys.argv)
