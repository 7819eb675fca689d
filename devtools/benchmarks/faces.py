"""How often a printed card that is partly covered is named, pointed out, missed or misnamed.

Every picture is simulated. Run as `python -m devtools.benchmarks.faces [--quick]`.
"""

import math
import random
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from companion.core.cards import Assist, Card, Horse
from companion.decks.face import EDITIONS
from companion.decks.loading import load_deck
from companion.vision.reader import DeckReader
from devtools.simulation.face_scenes import CoveredPhoto, covered_photos, family_entries
from devtools.simulation.home_prints import PRINTS, SURROUNDINGS
from devtools.simulation.reach_scenes import known_cards

_FIRST_SEED, _FIRST_FAMILY = 110_000, 6200
"""Lower seeds were used for tuning."""
_A_THIRD, _A_THIRD_OR_MORE = (1 / 3, 0.4), (1 / 3, 0.75)
_OUTCOMES = "Named", "Pointed out", "Missed", "Misnamed"
_OTHER_NAMES = "Pepper", "Blue Moon", "Duchess", "Silver Spur", "Harvest Cup", "Juniper", "Big Red", "Market Day"


def main(quick: bool = False) -> None:
    cv2.setNumThreads(1)
    reader, cards = DeckReader(known_cards()), [*load_deck("horse-show"), *load_deck("symbols")]
    seeds = range(_FIRST_SEED, _FIRST_SEED + (4 if quick else 20))
    rows = {f"A third to three quarters, {fault}": _from_home(cards, fault, seeds) for fault in PRINTS}
    rows |= {
        "A third, tucked under a card": covered_photos(cards, "tucked", _A_THIRD, seeds[::2]),
        "A third, fanned under a card": covered_photos(cards, "fanned", _A_THIRD, seeds[::2]),
        "The same, printed with little ink": covered_photos(cards, "fanned", _A_THIRD, seeds[::2], low_ink=True),
        "A third to three quarters, first edition": covered_photos(
            cards, "fanned", _A_THIRD_OR_MORE, seeds, editions=[1]
        ),
        "The same, both editions mixed": covered_photos(cards, "fanned", _A_THIRD_OR_MORE, seeds, editions=EDITIONS),
        "A third to three quarters, under a hand": covered_photos(cards, "hand", _A_THIRD_OR_MORE, seeds),
        "The same, under a face-down card": covered_photos(cards, "back", _A_THIRD_OR_MORE, seeds[::2]),
        "10 to 20%, fanned under a card": covered_photos(cards, "fanned", (0.1, 0.2), seeds[::2]),
        "10 to 15%, tucked under a card": covered_photos(cards, "tucked", (0.1, 0.15), seeds[::2]),
        "A third to three quarters of another deck's card": covered_photos(
            _another_deck(cards), "fanned", _A_THIRD_OR_MORE, seeds, top_cards=cards
        ),
        "A third or more, in a family's entry": family_entries(range(_FIRST_FAMILY, _FIRST_FAMILY + len(seeds))),
    }
    print(f"| What shows | Cards | {' | '.join(_OUTCOMES)} |\n|---|--:|--:|--:|--:|--:|")
    for title, photos in rows.items():
        counts = outcomes(reader, photos)
        print(f"| {title} | {counts.total()} | {' | '.join(str(counts[name]) for name in _OUTCOMES)} |", flush=True)


def _from_home(cards: Sequence[Card], fault: str, seeds: range) -> Iterator[CoveredPhoto]:
    """Every row has other seeds, and each of the surroundings in turn."""
    for number, seed in enumerate(seeds):
        seed, surroundings = seed + 1000 * PRINTS.index(fault), SURROUNDINGS[number % len(SURROUNDINGS)]
        cover = "askew" if number % 5 == 4 else "fanned"
        yield from covered_photos(
            cards, cover, _A_THIRD_OR_MORE, range(seed, seed + 1), home_printed=fault, surroundings=surroundings
        )


def _another_deck(cards: Sequence[Card]) -> list[Card]:
    """With the same ids, and so many of the same pictures, but other names and values."""
    chance, others = random.Random(_FIRST_SEED), []
    for card in cards:
        other = replace(card, name=chance.choice(_OTHER_NAMES))
        if isinstance(other, Horse):
            other = replace(other, values=tuple(chance.randint(1, 7) for _ in other.values), tb=chance.randint(1, 32))
        others.append(replace(other, points=chance.randint(1, 3)) if isinstance(other, Assist) else other)
    return others


def outcomes(reader: DeckReader, photos: Iterable[CoveredPhoto]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for photo in photos:
        seen, there = reader.read(photo.picture).sightings, [*photo.others, *(hidden.card for hidden in photo.hidden)]
        for card, corners, _ in photo.hidden:
            near = [other for other in seen if math.dist(other.center, np.mean(corners, axis=0)) < other.width]
            if any(other.card and (other.card not in there or other.copy > 1) for other in near):
                counts["Misnamed"] += 1
            else:
                names = {other.card for other in near}
                counts["Named" if card in names else "Pointed out" if None in names else "Missed"] += 1
    return counts


if __name__ == "__main__":
    main(quick="--quick" in sys.argv)
