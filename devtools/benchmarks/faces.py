"""How often a printed card whose code is hidden is named, pointed out, missed or misnamed.

Every picture is simulated. Run as `python -m devtools.benchmarks.faces [--quick]`.
"""

import math
import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import cv2
import numpy as np

from companion.core.cards import Assist, Card
from companion.sightings import Point, Sighting
from companion.vision.reader import DeckReader
from devtools.simulation.face_scenes import CoveredPhoto, covered_photos, family_entries
from devtools.simulation.reach_scenes import known_cards

_FIRST_SEED, _FIRST_FAMILY = 90_000, 6000
"""Lower seeds were used for tuning."""
_A_THIRD = 0.33, 0.4
_OUTCOMES = "Named", "Pointed out", "Missed", "Misnamed"


def main(quick: bool = False) -> None:
    cv2.setNumThreads(1)
    cards = known_cards()
    reader, seeds = DeckReader(cards), range(_FIRST_SEED, _FIRST_SEED + (3 if quick else 10))
    others = [replace(card, name=card.name[::-1].title()) for card in cards if isinstance(card, Assist)]
    rows = {
        "A third, tucked under a card": covered_photos(cards, "tucked", _A_THIRD, seeds),
        "A third, under a card at any angle": covered_photos(cards, "fanned", _A_THIRD, seeds),
        "The same, printed with little ink": covered_photos(cards, "fanned", _A_THIRD, seeds, low_ink=True),
        "A third to a half, under a hand": covered_photos(cards, "hand", (0.33, 0.5), seeds),
        "A third, under a face-down card": covered_photos(cards, "back", _A_THIRD, seeds),
        "10 to 30%, under a card at any angle": covered_photos(cards, "fanned", (0.1, 0.3), seeds),
        "4 to 12%, tucked under a card": covered_photos(cards, "tucked", (0.04, 0.12), seeds),
        "A third of another deck's card, tucked": covered_photos(others, "tucked", _A_THIRD, seeds, top_cards=cards),
        "A third or more, in a family's entry": family_entries(range(_FIRST_FAMILY, _FIRST_FAMILY + 4 * len(seeds))),
    }
    print(f"| What shows | Cards | {' | '.join(_OUTCOMES)} |\n|---|--:|--:|--:|--:|--:|")
    for title, photos in rows.items():
        counts = outcomes(reader, photos)
        print(f"| {title} | {counts.total()} | {' | '.join(str(counts[each]) for each in _OUTCOMES)} |", flush=True)


def outcomes(reader: DeckReader, photos: Iterable[CoveredPhoto]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for photo in photos:
        seen = reader.read(photo.picture).sightings
        for card, corners, _ in photo.hidden:
            names = {each.card for each in seen if _is_report_of(each, card, corners, photo.others)}
            wrong = names - {card, None}
            counts["Misnamed" if wrong else "Named" if card in names else "Pointed out" if names else "Missed"] += 1
    return counts


def _is_report_of(sighting: Sighting, card: Card, corners: list[Point], others: list[Card]) -> bool:
    """Rightly or wrongly, and not of a neighbour."""
    widths = math.dist(sighting.center, np.mean(corners, axis=0)) / sighting.width
    if sighting.card == card or sighting.card not in others:
        return widths < 1
    return sighting.by == "face" and widths < 0.25


if __name__ == "__main__":
    main(quick="--quick" in sys.argv)
