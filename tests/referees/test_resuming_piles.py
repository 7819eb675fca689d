"""What lies on the piles when a game is resumed is compared with what the log says should lie there."""

import pytest

from tests.ideal_table import ANN, BEN, CLEO, Game
from tests.referees.test_leonardo import PATIENCE, play, round_of_hearts, turns
from tests.referees.test_moonlight import flip, rounds


@pytest.fixture
def table(deck):
    """Leonardo's Game. It is Ben's turn on four hearts."""
    table = Game("leonardo", 3, deck=deck)
    play(table, "h1", ANN), round_of_hearts(table)
    table.restart()
    return table


def move_the_camera(table):
    table.camera = lambda x, y: (x + 700, y + 380)


def test_a_card_that_was_played_while_the_app_was_off_counts(table):
    table.lay("m4", BEN, angle=20)
    table.wait(2)
    assert turns(table)[3:] == ["m4"] and not table.was_asked


@pytest.mark.parametrize(("answer", "last"), [("Yes", "m4"), ("No", "h4")])
def test_it_is_asked_about_by_name_if_the_camera_has_been_moved(table, answer, last):
    move_the_camera(table)
    table.lay("m4", BEN, angle=20)
    table.wait(2 + PATIENCE)
    assert table.asked == "Did Ben play moon 4?"
    table.answer(answer)
    assert turns(table)[-1] == last and not table.asked


def test_the_next_card_settles_that_with_no_question(table):
    move_the_camera(table)
    table.lay("m4", BEN, angle=20)
    table.wait(2)
    play(table, "m1", CLEO, angle=20)
    assert turns(table)[3:] == ["m4", "m1"] and not table.was_asked


def test_a_stack_that_lies_where_a_pile_did_before_the_camera_was_moved_is_no_pile(table):
    table.camera = lambda x, y: (x + 790, y + 360)
    table.lay("m4", BEN, at=(-150, 0))
    table.wait(2 + PATIENCE)
    assert turns(table)[-1] == "h4" and not table.was_asked


def test_a_twin_with_its_own_code_that_was_played_onto_the_same_card_counts(table):
    table.lay("h2", BEN, copy=2)
    table.wait(2)
    assert turns(table)[3:] == ["h2"]


def test_two_players_cards_are_put_in_their_turns(table):
    table.lay("m1", CLEO, angle=20), table.lay("m4", BEN, angle=20)
    table.wait(2)
    play(table, "s1", ANN, angle=20)
    assert turns(table)[3:] == ["m4", "m1", "s1"] and not table.was_asked


def test_the_twin_of_an_earlier_card_is_found_too(table):
    table.lay("h1", BEN, angle=20, copy=2)
    table.wait(2 + PATIENCE)
    assert table.asked == "Did Ben play heart 1?"


@pytest.mark.parametrize("seconds_covered", [0, 2])
def test_a_face_up_stack_is_no_play_once_her_pile_shows(table, seconds_covered):
    his_pile = table.things[-3]
    table.lay("m4", BEN, "won")
    for his_pile.covered, seconds in ((True, seconds_covered), (False, 2 + PATIENCE)):
        table.wait(seconds)
    assert turns(table)[-1] == "h4" and not table.was_asked


@pytest.mark.parametrize(("answer", "last"), [("Yes", "draw"), ("No", "h4")])
def test_a_draw_card_that_lies_by_the_player_on_turn_is_asked_about(table, answer, last):
    table.lay("draw", BEN, "assist")
    table.wait(1 + PATIENCE)
    assert table.asked == "Did Ben draw?"
    table.answer(answer)
    assert turns(table)[-1] == last


@pytest.fixture
def one_pile(deck):
    """Two cards were played onto it while the app was off, and the second does not follow from the log."""
    table = Game("leonardo", 3, deck=deck)
    play(table, "h1", None), play(table, "h2", None, angle=9)
    table.restart()
    table.lay("m2", angle=18), table.lay("m3", angle=27)
    table.wait(3)
    return table


def test_cards_that_were_covered_while_the_app_was_off_are_asked_for(one_pile):
    assert one_pile.asked == "moon 3 does not follow from the last card that I saw. Type those that came before it."
    one_pile.type("m2")
    play(one_pile, "s3", None, angle=36)
    assert turns(one_pile) == ["h2", "m2", "m3", "s3"] and not one_pile.asked and "doubts" not in one_pile.result


def test_play_may_go_on_before_they_are_typed(one_pile):
    play(one_pile, "h3", None, angle=36)
    assert turns(one_pile) == ["h2"] and one_pile.asked
    one_pile.type("m2")
    assert turns(one_pile) == ["h2", "m2", "m3", "h3"] and not one_pile.asked


def test_a_flip_that_was_made_while_the_app_was_off_is_read_and_can_be_tapped_for(flips):
    flips.restart()
    flip(flips, "h1", "h2", angle=12, wait=2)
    flips.type("2")
    flip(flips, "s1", "m3", angle=18)
    assert rounds(flips)[2:] == [("h1", "h2", "Ben"), ("s1", "m3", None)] and not flips.was_asked


def test_a_flip_whose_won_card_has_left_the_table_is_asked_about_and_costs_no_other(flips):
    flips.restart()
    flip(flips, "h1", angle=12, wait=2), flip(flips, "s1", "m3", angle=18, wait=3)
    while flips.asked.startswith("Did"):
        flips.answer("Yes")
        flips.wait(1)
    assert flips.asked == "I missed Ben's card in flip 3. Which was it?" and rounds(flips)[2:] == [("s1", "m3", None)]


@pytest.mark.parametrize("was_won", [True, False])
def test_a_tap_that_was_made_while_the_app_was_off_is_asked_for_after_the_next_flip(flips, was_won):
    won, _ = flip(flips, "h1", "h2", angle=12)
    flips.restart()
    flips.take(*[won] * was_won)
    flips.wait(3)
    flip(flips, "s1", "m3", angle=18, wait=2)
    assert flips.asked == "Who tapped first in flip 3?" * was_won and rounds(flips)[3:] == [("s1", "m3", None)]


def test_face_up_stacks_and_bonus_piles_are_no_flip(flips):
    won, _ = flip(flips, "h1", "h2", angle=12)
    flips.carry(won, ANN, "won")
    flips.wait(1)
    flips.restart()
    flip(flips, "h3", "s4", where="hand", wait=3), flip(flips, "s1", "m3", angle=18, wait=2)
    assert rounds(flips)[2:] == [("h1", "h2", "Ann"), ("s1", "m3", None)] and not flips.was_asked


def test_the_same_card_counts_again_if_its_pile_was_gathered_before_the_app_was_quit(deck):
    table = Game("moonlight", deck=deck, stacks=4)
    for count in range(1, 5):
        flip(table, f"h{count}", f"m{5 - count}", angle=6 * count)
    table.clear()
    table.restart()
    flip(table, "h4", "m1", wait=2)
    assert rounds(table)[3:] == [("h4", "m1", None)] * 2 and not table.was_asked


def test_the_twin_of_another_players_top_card_is_one_play(table):
    table.lay("h3", BEN, angle=20, copy=2)
    table.wait(2)
    play(table, "m3", CLEO, angle=20)
    assert turns(table)[3:] == ["h3", "m3"] and not table.was_asked


def test_face_up_stacks_that_happen_to_match_in_the_first_round_are_only_a_question(deck):
    table = Game("leonardo", 3, deck=deck)
    play(table, "h1", ANN)
    table.restart()
    table.lay("h2", BEN, "assist"), table.lay("h3", CLEO, "assist")
    table.wait(2 + PATIENCE)
    assert turns(table) == [] and table.asked == "Did Ben play heart 2?"


def test_a_won_card_is_still_a_tap_after_an_answer_about_an_earlier_flip(flips):
    flip(flips, "h3", "h4", angle=9)
    flips.restart()
    won, _ = flip(flips, "h1", "h2", angle=18, wait=2)
    flips.answer("Nobody")
    flips.carry(won, ANN, "won")
    flips.wait(1)
    assert rounds(flips)[2:] == [("h3", "h4", None), ("h1", "h2", "Ann")]


def test_a_tap_that_was_read_from_a_won_card_stays_undone(flips):
    won, _ = flip(flips, "h1", "h2", angle=18)
    flips.carry(won, ANN, "won")
    flips.wait(0.5)
    flips.referee.undo()
    flips.wait(3)
    assert rounds(flips)[2:] == [("h1", "h2", None)]


@pytest.mark.parametrize("is_resumed", [False, True])
@pytest.mark.parametrize("last", [("h1", "m2"), ("h2", "s4")])
def test_the_last_cards_before_a_shuffle_may_come_again_just_where_they_lay(deck, is_resumed, last):
    table = Game("moonlight", deck=deck, stacks=4)
    flip(table, "s1", "m3"), flip(table, "s2", "m4"), flip(table, "s1", "m3", copy=2), flip(table, *last)
    table.clear()
    if is_resumed:
        table.restart()
        table.wait(2)
    flip(table, "s3", "m1", wait=2), flip(table, *last, wait=3)
    assert rounds(table)[4:] == [("s3", "m1", None), (*last, None)] and not table.was_asked
