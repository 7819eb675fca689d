"""Fits the weights with which Horse Show's referee tells entries from other cards, and checks their calibration.

`python -m devtools.benchmarks.weights` follows simulated families from pixels, on film and in photos, and prints the
weights for `companion/games/horse_show/table/weights.py`. Which cards get weighed depends on the present weights, so
run it twice after a change of features.
"""

import argparse
from bisect import bisect_right
from collections import defaultdict
from pathlib import Path
from unittest import mock

import numpy as np

from companion.core.cards import PASS
from companion.games.horse_show.table.reading import Reading
from companion.games.horse_show.table.weights import WEIGHTS, Features
from companion.refereeing.evidence import STRONG
from devtools.benchmarks.games import FOLDER, seeds_in
from devtools.simulation.family_scoring import Follower
from devtools.simulation.family_traces import Case, traced
from devtools.simulation.mixing import NOT_IN_A_PHOTO

_SEATS = 4
_PRIOR = 3.0
"""The standard deviation of each weight. A sign that the families seldom show stays strong, and none is a veto."""
_ON_ITS_WAY, _READ_LATE = 2.5, 0.7
"""Seconds before an entry came to rest: within which it may have stopped on its way, and within which it had."""
_HELD = (
    *("is_a_horse", "is_a_pass", "is_an_assist", "is_barred", "flickers", "in_the_air", "among_held_cards"),
    *("on_a_heap", "off_her_place", "from_anothers_side", "apart_from_her_entry"),
    *("nearer_another_entry", "taken_back", "is_idle", "loose_and_held"),
)
"""The weights that tests hold in place. The families never break a rule, and seldom drop a card or throw one far."""
_BANDS = 0, 0.02, 0.18, 0.5, 0.82, 0.98, 1


def examples(trace):
    """For each look at each named card: its features by seat, its true seat or -1, and its share of that card's say."""
    looks, assessment, follower = defaultdict(set), Reading.assessment, Follower(trace)
    photographed = {}

    def note(reading):
        episode = reading.episode
        for stay, features in reading.weighed.items() if episode.events else ():
            if stay.card in (None, PASS) or episode.is_presumed(stay):
                continue
            if episode.is_a_photo:
                seat = _seat(trace, bisect_right(trace.landed, follower.referee.watch.now) - 1, stay.card)
                photographed.setdefault(stay.last.track, (features, -1 if seat is None else seat, 1))
            else:
                looks[episode.events[0].card, stay].add(tuple(features))
        return assessment(reading)

    with mock.patch.object(Reading, "assessment", note):
        follower.follow()
    yield from photographed.values()
    for (event, stay), seen in looks.items():
        numbers = [number for number, line in enumerate(trace.match.moves) if line.move.event == event]
        if numbers:
            number = min(numbers, key=lambda number: abs(trace.landed[number] - stay.since))
            if (seat := _true_seat(trace, number, stay)) is not None:
                yield from ((features, seat, 1 / len(seen)) for features in seen)


def _seat(trace, number, card):
    return next((entry.seat for entry in trace.match.moves[number].move.entries if card in entry.cards), None)


def _true_seat(trace, number, stay):
    """None if it was an entry's card on its way there or back, or a horse that was entered and then taken back."""
    seat, entered = _seat(trace, number, stay.card), trace.entered[number].get(stay.card.id)
    if entered is None or stay.since < entered - _ON_ITS_WAY:
        return -1
    if abs(stay.since - entered) < _READ_LATE:
        return seat
    if seat is None:
        return None if stay.since < entered else -1
    return seat if entered < stay.since < trace.landed[number] < stay.left else None


def as_arrays(found):
    """Each example's last class is "no entry", whose features are all 0."""
    features = np.zeros((len(found), _SEATS + 1, len(WEIGHTS)))
    absent = np.zeros(features.shape[:2])
    for row, (by_seat, _, _) in enumerate(found):
        features[row, : len(by_seat)], absent[row, len(by_seat) : _SEATS] = by_seat, -np.inf
    return features, absent, np.array([seat for _, seat, _ in found]), np.array([share for _, _, share in found])


def chances(features, absent, weights):
    scores = features @ weights + absent
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def fit(features, absent, seats, shares):
    """Newton's method on the softmax's log-likelihood, with a Gaussian prior."""
    free = [index for index, name in enumerate(Features._fields) if name not in _HELD]
    weights, true = np.array(WEIGHTS), features[np.arange(len(seats)), seats]
    for _ in range(30):
        chance = chances(features, absent, weights)
        mean = np.einsum("ec,ecf->ef", chance, features)
        spread = features - mean[:, None]
        curvature = np.einsum("ec,ecf,ecg->fg", chance * shares[:, None], spread, spread, optimize=True)
        gradient = shares @ (true - mean) - (weights + STRONG) / _PRIOR**2
        curvature += np.eye(len(weights)) / _PRIOR**2
        weights[free] += np.linalg.solve(curvature[np.ix_(free, free)], gradient[free]).clip(-1, 1)
    return weights


def print_calibration(features, absent, seats, shares):
    played = 1 - chances(features, absent, np.array(WEIGHTS))[:, -1]
    print("| Chance given | Cards | Mean chance | Really played |\n|---|--:|--:|--:|")
    for band in range(len(_BANDS) - 1):
        share = shares * (np.digitize(played, _BANDS[1:-1]) == band)
        given, real = (share @ values / share.sum() for values in (played, seats >= 0))
        print(f"| {_BANDS[band]:.0%} to {_BANDS[band + 1]:.0%} | {share.sum():.0f} | {given:.1%} | {real:.1%} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=seeds_in, default="5000-5083", help="of the filmed games")
    parser.add_argument("--photos", type=seeds_in, default="100-139,200-229", help="the seeds of those in photos")
    parser.add_argument("--folder", type=Path, default=FOLDER, help="where traces are kept")
    parser.add_argument("--cached", action="store_true", help="only replay the traces that are there, however old")
    parser.add_argument("--check", action="store_true", help="only show how well the present weights are calibrated")
    options = parser.parse_args()
    without = tuple(sorted(map(str, NOT_IN_A_PHOTO)))
    cases = [Case("horse-show", seed) for seed in options.seeds]
    cases += [Case("horse-show", seed, without=without, snap=True) for seed in options.photos]
    traces = filter(None, (traced(case, options.folder, cached_only=options.cached) for case in cases))
    arrays = as_arrays([example for trace in traces for example in examples(trace)])
    print_calibration(*arrays)
    if not options.check:
        print(*(f"{name}={weight:.1f}," for name, weight in zip(Features._fields, fit(*arrays), strict=True)), sep="\n")


if __name__ == "__main__":
    main()
