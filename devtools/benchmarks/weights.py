"""Fits the weights with which Horse Show's referee tells entries from other cards, and checks their calibration.

`python -m devtools.benchmarks.weights` follows simulated families from pixels, and prints the weights for
`companion/games/horse_show/table/weights.py`. Which cards get weighed depends on the present weights, so run it twice
after a change of features. With `--snap` it reads photos, for `snap/weights.py` in the same folder.
"""

import argparse
from bisect import bisect_right
from collections import defaultdict
from pathlib import Path
from unittest import mock

import numpy as np

from companion.core.cards import PASS
from companion.games.horse_show.snap import weights as photo_model
from companion.games.horse_show.snap.reading import PhotoReading
from companion.games.horse_show.table import weights as table_model
from companion.games.horse_show.table.reading import Reading
from companion.refereeing.evidence import DECISIVE
from devtools.benchmarks.games import FOLDER, seeds_in
from devtools.simulation.family_scoring import Follower
from devtools.simulation.family_traces import Case, traced
from devtools.simulation.mixing import NOT_IN_A_PHOTO

_SEATS = 4
_PRIOR = 3.0
"""The standard deviation of each weight. A sign that the families seldom show stays decisive, and none is a veto."""
_ON_ITS_WAY, _READ_LATE = 2.5, 0.7
"""Seconds before an entry came to rest: within which it may have stopped on its way, and within which it had."""
_HELD = "nearer_another", "from_anothers_side", "came_early", "apart_from_her_entry"
"""The table's weights that tests hold in place: the families too seldom throw far, drop cards or enter early."""
_BANDS = 0, 0.02, 0.18, 0.5, 0.82, 0.98, 1


def examples(trace):
    """For each look at each named card: its features by seat, its true seat or -1, and its share of that card's say."""
    looks, assessment = defaultdict(set), Reading.assessment

    def note(reading):
        for stay, features in reading.weighed.items():
            if stay.card and reading.episode.events and not reading.episode.is_presumed(stay):
                looks[reading.episode.events[0].card, stay].add(tuple(features))
        return assessment(reading)

    with mock.patch.object(Reading, "assessment", note):
        Follower(trace).follow()
    for (event, stay), seen in looks.items():
        numbers = [number for number, line in enumerate(trace.match.moves) if line.move.event == event]
        if numbers:
            number = min(numbers, key=lambda number: abs(trace.landed[number] - stay.since))
            if (seat := _true_seat(trace, number, stay)) is not None:
                yield from ((features, seat, 1 / len(seen)) for features in seen)


def photo_examples(trace):
    """The same, for the first reading of each photo."""
    found, assessment, follower = {}, PhotoReading.assessment, Follower(trace)

    def note(reading, events):
        entries = trace.match.moves[bisect_right(trace.landed, follower.referee.watch.now) - 1].move.entries
        seats = {card: entry.seat for entry in entries for card in entry.cards}
        for stay, features in reading.weighed.items():
            if stay.card not in (None, PASS):
                found.setdefault(stay, (features, seats.get(stay.card, -1), 1))
        return assessment(reading, events)

    with mock.patch.object(PhotoReading, "assessment", note):
        follower.follow()
    return found.values()


def _true_seat(trace, number, stay):
    """None if it was an entry's card on its way there or back, or a horse that was entered and then taken back."""
    entries = trace.match.moves[number].move.entries
    seat = next((entry.seat for entry in entries if stay.card in entry.cards), None)
    entered = trace.entered[number].get(stay.card.id)
    if entered is None or stay.since < entered - _ON_ITS_WAY:
        return -1
    if abs(stay.since - entered) < _READ_LATE:
        return seat
    if seat is None:
        return None if stay.card == PASS or stay.since < entered else -1
    return seat if entered < stay.since < trace.landed[number] < stay.left else None


def as_arrays(found):
    """Each example's last class is "no entry", whose features are all 0."""
    features = np.zeros((len(found), _SEATS + 1, len(found[0][0][0])))
    absent = np.zeros(features.shape[:2])
    for row, (by_seat, _, _) in enumerate(found):
        features[row, : len(by_seat)], absent[row, len(by_seat) : _SEATS] = by_seat, -np.inf
    return features, absent, np.array([seat for _, seat, _ in found]), np.array([share for _, _, share in found])


def chances(features, absent, weights):
    scores = features @ weights + absent
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def fit(start, held, features, absent, seats, shares):
    """Newton's method on the softmax's log-likelihood, with a Gaussian prior."""
    names, free = start._fields, [index for index, name in enumerate(start._fields) if name not in held]
    weights, true = np.array(start), features[np.arange(len(seats)), seats]
    prior_means = np.array([DECISIVE if name.startswith("is_") else -DECISIVE for name in names])
    for _ in range(30):
        chance = chances(features, absent, weights)
        mean = np.einsum("ec,ecf->ef", chance, features)
        spread = features - mean[:, None]
        curvature = np.einsum("ec,ecf,ecg->fg", chance * shares[:, None], spread, spread, optimize=True)
        gradient = shares @ (true - mean) - (weights - prior_means) / _PRIOR**2
        curvature += np.eye(len(weights)) / _PRIOR**2
        weights[free] += np.linalg.solve(curvature[np.ix_(free, free)], gradient[free]).clip(-1, 1)
    return weights


def print_calibration(weights, features, absent, seats, shares):
    played = 1 - chances(features, absent, np.array(weights))[:, -1]
    print("| Chance given | Cards | Mean chance | Really played |\n|---|--:|--:|--:|")
    for band in range(len(_BANDS) - 1):
        share = shares * (np.digitize(played, _BANDS[1:-1]) == band)
        given, real = (share @ values / share.sum() for values in (played, seats >= 0))
        print(f"| {_BANDS[band]:.0%} to {_BANDS[band + 1]:.0%} | {share.sum():.0f} | {given:.1%} | {real:.1%} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=seeds_in, default="100-169")
    parser.add_argument("--folder", type=Path, default=FOLDER, help="where traces are kept")
    parser.add_argument("--cached", action="store_true", help="only replay the traces that are there, however old")
    parser.add_argument("--check", action="store_true", help="only show how well the present weights are calibrated")
    parser.add_argument("--snap", action="store_true", help="fit the weights for photos instead")
    options = parser.parse_args()
    model, examples_of = (photo_model, photo_examples) if options.snap else (table_model, examples)
    without = tuple(sorted(map(str, NOT_IN_A_PHOTO))) if options.snap else ()
    cases = (Case("horse-show", seed, without=without, snap=options.snap) for seed in options.seeds)
    traces = filter(None, (traced(case, options.folder, cached_only=options.cached) for case in cases))
    arrays = as_arrays([example for trace in traces for example in examples_of(trace)])
    print_calibration(model.WEIGHTS, *arrays)
    if not options.check:
        weights = fit(model.WEIGHTS, () if options.snap else _HELD, *arrays)
        print(
            *(f"{name}={weight:.1f}," for name, weight in zip(model.Features._fields, weights, strict=True)), sep="\n"
        )


if __name__ == "__main__":
    main()
