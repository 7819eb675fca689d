"""How every referee weighs what it has seen: beliefs, waiting, and sharing cards out among the players."""

import itertools
from collections.abc import Mapping
from typing import Generic, NamedTuple, TypeVar

from companion.tracking.geometry import ramp

_Thing = TypeVar("_Thing")

# A belief runs from 0 to 1, and says how sure it is that a landing was a play.
SURE = 0.9
EVEN = 0.5
_CERTAINTY = 4.0
"""The log-odds of a belief of 1. Those of a belief of 0 are as far below zero."""
CLEAR_LEAD = 1.2
"""The log-odds by which one reading, or one owner of a card, must beat the next, or else the table is asked."""
_MOST_OPTIONS = 4
"""How many things are tried for each seat. It bounds the work when a heap of cards is spilt."""
ASK_AFTER = 1.0
"""Seconds. Most doubts clear up by themselves in this time, as a hand leaves or a card is read."""


def log_odds(belief: float) -> float:
    return _CERTAINTY * (2 * belief - 1)


def against_best(scores: list[float]) -> list[float]:
    """The same log-odds, shifted so that the likeliest is 0."""
    return [score - max(scores) for score in scores]


def wait_for(belief: float, if_sure: float, if_even: float) -> float:
    """Seconds to wait before acting on a belief. A weak one gives a better card time to arrive."""
    return if_even + (if_sure - if_even) * ramp(belief, EVEN, SURE)


class Sharing(NamedTuple, Generic[_Thing]):
    """One way to give each seat at most one thing, and how well it fits what was seen."""

    score: float
    things: dict[int, _Thing]


def close_sharings(options: Mapping[int, Mapping[_Thing, float]]) -> list[Sharing[_Thing]]:
    """The best sharing, followed by any that it does not clearly beat.

    `options` gives, for each seat, the log-odds of each thing that could be hers. Having none scores 0.
    """
    worth_trying = [
        [None, *sorted((thing for thing in hers if hers[thing] > -CLEAR_LEAD), key=hers.__getitem__)[-_MOST_OPTIONS:]]
        for hers in options.values()
    ]
    sharings = []
    for choice in itertools.product(*worth_trying):
        things = {seat: thing for seat, thing in zip(options, choice, strict=True) if thing is not None}
        if len(set(things.values())) == len(things):
            sharings.append(Sharing(sum(options[seat][thing] for seat, thing in things.items()), things))
    sharings.sort(key=lambda sharing: -sharing.score)
    return [sharing for sharing in sharings if sharing.score > sharings[0].score - CLEAR_LEAD]


def seats_of(thing: _Thing, sharings: list[Sharing[_Thing]]) -> list[int]:
    """The seats to which any of these sharings gives a thing."""
    return sorted({seat for sharing in sharings for seat, given in sharing.things.items() if given is thing})
