"""Simulated families with their habits mixed by chance, seen by a perfect reader and replayed from traces."""

import pytest

from devtools.simulation.family_scoring import Follower, Mark, count_pile
from devtools.simulation.family_traces import Case, traced


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("game", "moves"), [("horse-show", 3), ("moonlight", 3), ("leonardo", 6)])
def test_every_move_is_right_with_no_question(game, moves, seed, tmp_path):
    unfair = ("assist-barely-showing", "horse-unseen")
    marks = Follower(traced(Case(game, seed, without=unfair, moves=moves, ideal=True), tmp_path)).follow()
    assert [(each.mark, each.detail) for each in marks] == [(Mark.RIGHT, "")] * moves


@pytest.mark.parametrize("way", ["spread", "dealt", "held-up"])
def test_a_pile_is_counted_exactly(way, tmp_path):
    (marked,) = count_pile(traced(Case("count", 1, habits=(way, "restless-arm"), ideal=True), tmp_path))
    assert marked.mark == Mark.RIGHT
