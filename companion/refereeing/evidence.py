"""How every referee weighs what it has seen. Evidence is in log-odds and is added up, so that nothing is a veto."""

import itertools
from collections.abc import Mapping
from typing import Generic, NamedTuple, TypeVar

_Thing = TypeVar("_Thing")

# The grades of evidence, for whatever has no fitted weight.
SLIGHT = 0.5
"""It only says which of two readings is offered first."""
CLEAR_LEAD = 1.5
"""By this much one reading, or one owner of a card, must beat the next, or else the table is asked."""
STRONG = 3.0
"""Right nineteen times in twenty. A card with these odds is plainly played."""
DECISIVE = 6.0
"""It takes two strong signs to outweigh it."""
OVERWHELMING = 2 * DECISIVE
"""A reading that is this far behind the best is given up."""

_MOST_OPTIONS = 4
"""How many things are tried for each seat. It bounds the work when a heap of cards is spilt."""


def against_best(scores: list[float]) -> list[float]:
    """The same log-odds, shifted so that the likeliest is 0."""
    best = max(scores)
    return [score - best for score in scores]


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
    """The seats to which any of these sharings gives a thing, the likeliest first."""
    return list({seat: None for sharing in sharings for seat, given in sharing.things.items() if given is thing})
