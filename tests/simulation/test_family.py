"""A simulated family's films are fair, physically consistent, and marked honestly."""

from dataclasses import replace
from functools import cache
from random import Random

import pytest

from companion.core.bonus_pile import BonusPile
from companion.core.match import Match
from companion.games.horse_show.rules import Contest
from companion.games.moonlight.rules import Flip
from companion.simulation.family.habits import Habit
from companion.simulation.pieces import CardPiece
from devtools.simulation.families import family_game, family_pile
from devtools.simulation.family_scoring import Follower, Mark, count_pile
from devtools.simulation.family_traces import Case, traced
from devtools.simulation.ideal_reader import ideal_views
from devtools.simulation.mixing import HABITS_OF, mixed_habits

GAMES = "horse-show", "moonlight", "leonardo"


@cache
def filmed(game, seed):
    return family_game(game, seed, moves=5)


def cards_of(move):
    if isinstance(move, Contest | Flip):
        return move.cards
    return list(filter(None, [getattr(move, "play", None) or getattr(move, "card", None)]))


def cards_in_view(film, time):
    return [each for each in film.moment(time).pieces if isinstance(each.piece, CardPiece)]


def test_every_habit_comes_up_in_the_mix_of_some_game():
    mixed = {habit for game in HABITS_OF for seed in range(60) for habit in mixed_habits(game, Random(seed))}
    assert mixed == set(Habit)


@pytest.mark.parametrize("game", GAMES)
def test_a_seed_decides_everything(game):
    one, other = (family_game(game, 3, moves=2) for _ in range(2))
    assert (one.landed, one.habits, one.match.moves) == (other.landed, other.habits, other.match.moves)
    assert list(ideal_views(one.film, 1)) == list(ideal_views(other.film, 1))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("game", GAMES)
def test_each_played_card_can_be_read_three_times_during_its_move(game, seed):
    truth = filmed(game, seed)
    views, ends = list(ideal_views(truth.film, 5)), [*truth.began[1:], truth.film.now]
    for index, line in enumerate(truth.match.moves):
        named = [s.card for view in views if truth.began[index] <= view.time <= ends[index] for s in view.sightings]
        assert index in truth.doubtful or all(named.count(card) >= 3 for card in cards_of(line.move))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("game", GAMES)
def test_no_card_jumps_while_it_is_in_view(game, seed):
    film = filmed(game, seed).film
    before = {}
    for step in range(int(film.now * 20)):
        now = {each.piece: each.pose for each in cards_in_view(film, step / 20)}
        assert all(pose.distance(before[piece]) < 180 for piece, pose in now.items() if piece in before)
        before = now


def test_a_fan_holds_five_cards_and_loses_those_that_are_played():
    truth = family_game("horse-show", 1, ["fans"], players=2, moves=3)
    played = {card for line in truth.match.moves for card in line.move.entries[0].cards}
    first, last = (
        {each.piece.card for each in cards_in_view(truth.film, time) if each.pose.z > 20}
        for time in (truth.began[0], truth.film.now)
    )
    assert len(first) in (5, 10)
    assert played <= first and not played & last


@pytest.mark.parametrize(("habits", "copies"), [([], {1, 2}), (["identical-twins"], {1})])
def test_twins_bear_their_own_copy_numbers_unless_a_sheet_was_printed_twice(habits, copies):
    truth = family_game("leonardo", 1, habits, players=4, moves=1)
    assert {each.piece.copy for each in cards_in_view(truth.film, truth.began[0])} == copies


@pytest.mark.parametrize("way", ["spread", "dealt", "held-up"])
def test_each_card_of_a_pile_shows_its_code(way):
    truth = family_pile(2, [way])
    codes = {(s.card, s.copy) for view in ideal_views(truth.film, 5) for s in view.sightings if s.by == "qr"}
    assert sorted(card.id for card, _ in codes) == sorted(card.id for card in truth.pile.cards)


@pytest.fixture(scope="module")
def tidy_show(tmp_path_factory):
    return traced(Case("horse-show", 2, habits=(), moves=4, ideal=True), tmp_path_factory.mktemp("traces"))


def marks_of(trace):
    return [each.mark for each in Follower(trace).follow()]


def test_a_tidy_show_is_marked_right_with_its_delays(tidy_show):
    assert all(each.mark == Mark.RIGHT and 0 < each.delay < 3 for each in Follower(tidy_show).follow())


def test_an_event_that_the_camera_missed_counts_once(tidy_show):
    start, end = tidy_show.began[1:3]
    views = [view for view in tidy_show.views if not start <= view.time < end]
    assert marks_of(replace(tidy_show, views=views)) == [Mark.RIGHT, Mark.MISSED, Mark.RIGHT, Mark.RIGHT]


def test_a_record_that_differs_from_the_truth_without_a_question_is_silently_wrong(tidy_show):
    truth = tidy_show.match
    other = Match(truth.states[0], truth.deck, truth.log[:3])
    other.play(replace(truth.moves[3].move, entries=truth.moves[3].move.entries[1:]))
    assert marks_of(replace(tidy_show, match=other)) == [Mark.RIGHT] * 3 + [Mark.WRONG]


def test_a_pile_with_a_card_too_many_is_silently_wrong(tmp_path):
    trace = traced(Case("count", 2, habits=("spread",), ideal=True), tmp_path)
    smaller = replace(trace, pile=BonusPile(trace.pile.cards[1:]))
    assert [count_pile(each)[0].mark for each in (trace, smaller)] == [Mark.RIGHT, Mark.WRONG]
