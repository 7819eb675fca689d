"""Simulated families with their habits mixed by chance, seen by a perfect reader or by the real one."""

import pytest

from companion.simulation.family.habits import Habit
from devtools.simulation.family_scoring import Follower, Mark, count_pile
from devtools.simulation.family_traces import Case, traced
from devtools.simulation.mixing import TIDY

UNFAIR = "assist-barely-showing", "horse-unseen"
"""With these habits, a question is the right outcome."""
LONGEST_DELAY = {"horse-show": 3, "moonlight": 1.5, "leonardo": 1.5}
"""Seconds from a move's last card until the log holds it. The judges confer if the cards came one at a time."""


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("game", "moves"), [("horse-show", 3), ("moonlight", 3), ("leonardo", 6)])
def test_every_move_is_right_with_no_question(game, moves, seed, tmp_path):
    marks = Follower(traced(Case(game, seed, without=UNFAIR, moves=moves, ideal=True), tmp_path)).follow()
    assert [(each.mark, each.detail) for each in marks] == [(Mark.RIGHT, "")] * moves


def test_an_assist_between_two_entries_is_not_handed_to_the_neighbour_as_they_are_cleared(tmp_path):
    crowded = Case("horse-show", 10012, without=tuple(sorted(map(str, {*Habit} - TIDY))), ideal=True)
    assert Follower(traced(crowded, tmp_path)).follow()[6].mark in (Mark.RIGHT, Mark.AFTER_QUESTION)


@pytest.mark.parametrize("way", ["spread", "dealt", "held-up"])
def test_a_pile_is_counted_exactly(way, tmp_path):
    (marked,) = count_pile(traced(Case("count", 1, habits=(way, "restless-arm"), ideal=True), tmp_path))
    assert marked.mark == Mark.RIGHT


@pytest.mark.parametrize(("game", "moves"), [("horse-show", 3), ("moonlight", 5), ("leonardo", 7)])
def test_from_pixels_every_move_is_right_soon_and_with_no_question(game, moves, tmp_path):
    marks = Follower(traced(Case(game, 0, without=UNFAIR, moves=moves), tmp_path)).follow()
    assert [(marked.mark, marked.detail) for marked in marks] == [(Mark.RIGHT, "")] * moves
    assert max(marked.delay for marked in marks if marked.delay is not None) < LONGEST_DELAY[game]


def test_from_pixels_a_pile_is_counted_exactly(tmp_path):
    (marked,) = count_pile(traced(Case("count", 1, habits=("dealt", "restless-arm")), tmp_path))
    assert (marked.mark, marked.detail) == (Mark.RIGHT, "")
