"""How many taught cards the artwork reader finds, and at what cost, beside the usual outline-and-hash scanner."""

import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np

from companion.core.cards import Card
from companion.sightings import Sighting
from companion.vision.artwork.reader import ArtworkReader
from devtools.benchmarks import artwork_sets as sets
from devtools.benchmarks import real_pictures
from devtools.benchmarks.artwork_baseline import HashScanner

SEED = 1200
"""Thresholds were tuned on seeds below 1000, and on some of the real pictures."""

Result = TypeVar("Result")


def main(quick: bool = False) -> None:
    cv2.setNumThreads(1)
    print("| Pictures | Taught | Found | Wrong | Doubtful | Untaught: reported | CPU ms |", end="")
    print(" Hash: found | Hash: wrong | Hash: CPU ms | Ratio |")
    print("|---|" + "--:|" * 10)
    for name in ("clutter", "duplicates", "twins"):
        if (real_pictures.PHOTOS / name).is_dir():
            _compare(f"Real photos: {name}", *sets.real_set(real_pictures.PHOTOS / name))
    if real_pictures.FILMS.is_dir():
        _compare("Real film: dealt", *sets.dealt_film())
        _compare("Real film: still", *sets.still_film())
    for width in (110, 150, 220) if real_pictures.BELLA_SARA.is_dir() else ():
        title = f"Real faces with a symbol more or fewer, {width} px"
        _compare(title, *sets.with_other_symbols(real_pictures.BELLA_SARA, SEED, width))
    for seed, conditions in enumerate(sets.SIMULATED[: 1 if quick else None], SEED):
        with tempfile.TemporaryDirectory() as folder:
            cards = sets.simulated_deck(conditions, Path(folder), seed)
            pictures = sets.simulated_tables(conditions, cards, seed, 4 if quick else 16)
            _compare(f"Simulated: {conditions.title}", cards, pictures)
    print("\n| Cards taught | First start, s | Second start, s | Found | Wrong | 720p search, ms |", end="")
    print(" One card's area, ms | Recheck, ms |")
    print("|" + "--:|" * 8)
    for count in (60,) if quick else (60, 600):
        _scale(count, 4 if quick else 12)


def _timed(work: Callable[..., Result], *arguments: object) -> tuple[Result, float]:
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def _marks(names: Iterable[str], truth: list[str]) -> Counter[str]:
    named, taught = Counter(names), Counter(name for name in truth if name != sets.UNKNOWN)
    return Counter(taught=taught.total(), found=(named & taught).total(), wrong=(named - taught).total())


def _names(sightings: Iterable[Sighting]) -> list[str]:
    return [each.card.name for each in sightings if each.card]


def _compare(title: str, cards: Sequence[Card], pictures: Iterable[sets.LabelledPicture]) -> None:
    reader, scanner = ArtworkReader(cards), HashScanner(cards)
    ours: Counter[str] = Counter()
    theirs: Counter[str] = Counter()
    times = []
    for frame, truth in pictures:
        reading, our_time = _timed(reader.read, frame)
        names, their_time = _timed(scanner.read, frame)
        times.append((our_time, their_time))
        ours += _marks(_names(reading.sightings), truth)
        theirs += _marks(names, truth)
        unnamed = [each for each in reading.sightings if not each.card]
        ours["doubtful"] += sum(bool(each.candidates) for each in unnamed)
        ours["untaught"] += truth.count(sets.UNKNOWN)
        ours["reported"] += min(len(unnamed), truth.count(sets.UNKNOWN))
    our_ms, their_ms = 1000 * np.mean(times, axis=0)
    print(
        f"| {title} | {ours['taught']} | {ours['found']} | {ours['wrong']} | {ours['doubtful']} "
        f"| {ours['reported']} of {ours['untaught']} | {our_ms:.0f} "
        f"| {theirs['found']} | {theirs['wrong']} | {their_ms:.0f} | {our_ms / their_ms:.1f} |",
        flush=True,
    )


def _scale(count: int, pictures: int) -> None:
    conditions, seed = sets.SIMULATED[0], 2 * SEED
    with tempfile.TemporaryDirectory() as folder:
        cards = sets.simulated_deck(conditions, Path(folder), seed, count)
        first = _timed(ArtworkReader, cards, Path(folder, "cache"))[1]
        reader, second = _timed(ArtworkReader, cards, Path(folder, "cache"))
    marks: Counter[str] = Counter()
    whole, area, recheck = [], [], []
    for frame, truth in sets.simulated_tables(conditions, cards, seed, pictures):
        reading, seconds = _timed(reader.read, frame)
        whole.append(seconds)
        marks += _marks(_names(reading.sightings), truth)
        for sighting in [each for each in reading.sightings if each.card][:2]:
            x, y = map(round, sighting.center)
            area.append(_timed(reader.read, frame, (x - 110, y - 110, x + 110, y + 110))[1])
            recheck.append(_timed(reader.recheck, frame, sighting)[1])
    costs = " | ".join(f"{1000 * np.mean(each):.0f}" for each in (whole, area, recheck))
    found = f"{marks['found']} of {marks['taught']} | {marks['wrong']}"
    print(f"| {count} | {first:.1f} | {second:.2f} | {found} | {costs} |", flush=True)


if __name__ == "__main__":
    main()
