"""What low-ink cards save and how well they read, whether backs mislead the reader, and what drawing shapes costs.

Every picture is simulated. Run as `python -m devtools.benchmarks.printing [--quick]`.
"""

import random
import sys
import tempfile
import time
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from unittest.mock import patch

import cv2
import numpy as np
from reportlab.graphics.shapes import _renderPath
from reportlab.graphics.svgpath import SvgPath
from reportlab.pdfgen.pathobject import PDFPathObject

from companion.actions.printouts import print_kit
from companion.decks import face
from companion.games.registry import GAMES
from companion.printing import pen
from companion.printing.faces import draw_face
from companion.vision.reader import DeckReader
from devtools.simulation.printouts import CARDS, VIEWS, face_down, face_up, ink_of, read_photo

_FIRST_SEED = 70_000


def main(quick: bool = False) -> None:
    cv2.setNumThreads(1)
    _report_ink()
    _report_reading(range(_FIRST_SEED, _FIRST_SEED + (4 if quick else 20)))
    _report_path_cost()


def _report_ink() -> None:
    print("| Kit | Low ink's share of the ink | With backs |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:

        def ink(game: str, backs: bool, low_ink: bool) -> float:
            pdf = Path(folder, f"{game}-{backs}-{low_ink}.pdf")
            print_kit(game, pdf, backs=backs, low_ink=low_ink)
            return ink_of(pdf)

        for game in GAMES:
            shares = [f"{ink(game, backs, True) / ink(game, backs, False):.1%}" for backs in (False, True)]
            print(f"| {game} | {' | '.join(shares)} |")


def _report_reading(seeds: range) -> None:
    reader = DeckReader(CARDS)
    faces = {low_ink: {card: face_up(card, low_ink) for card in CARDS} for low_ink in (False, True)}
    backs = [face_down(card, low_ink) for card in CARDS[::4] for low_ink in (False, True)]
    print("\n| View | Cards | Read | Read, low ink | Misnamed | Backs reported |\n|---|--:|--:|--:|--:|--:|")
    for view in VIEWS:
        read, misnamed, reported = {False: 0, True: 0}, 0, 0
        for seed in seeds:
            cards = random.Random(seed).sample(CARDS, 12)
            for low_ink, pictures in faces.items():
                named = {seen.card for seen in read_photo(reader, [pictures[card] for card in cards], view, seed)}
                read[low_ink] += len(named & set(cards))
                misnamed += len(named - {None, *cards})
            reported += len(read_photo(reader, random.Random(seed).sample(backs, 12), view, seed))
        shown = 12 * len(seeds)
        print(f"| {view} | {shown} | {read[False] / shown:.1%} | {read[True] / shown:.1%} | {misnamed} | {reported} |")


def _reportlabs_path(shape: str) -> PDFPathObject:
    path = PDFPathObject()
    _renderPath(SvgPath(shape), (path.moveTo, path.lineTo, path.curveTo, path.close))
    return path


def _report_path_cost() -> None:
    def seconds(to_path: Callable[[str], PDFPathObject]) -> float:
        with patch.object(pen, "pdf_path", lru_cache(maxsize=512)(to_path)):
            start = time.process_time()
            for card in CARDS:
                draw_face(pen.Pen(face.WIDTH, face.HEIGHT), card, 1)
            return time.process_time() - start

    ours, theirs = np.min([(seconds(pen.pdf_path.__wrapped__), seconds(_reportlabs_path)) for _ in range(3)], axis=0)
    print(f"\nDrawing every built-in face takes {theirs / ours:.2f} times as long with reportlab's SvgPath.")


if __name__ == "__main__":
    main("--quick" in sys.argv)
