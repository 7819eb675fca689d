"""Where the rules of thumb for the pile games stop: the cases that look like one and are not."""

import pytest

from tests.ideal_table import ANN, BEN, CLEO, Game, spot
from tests.referees.test_leonardo import play, throw, turns
from tests.referees.test_moonlight import flip, rounds


@pytest.fixture
def empty(deck):
    return Game("leonardo", 3, deck=deck)


@pytest.fixture
def table(empty):
    play(empty, "h1", ANN)
    return empty


def test_undo_and_redo_take_a_skip_together_with_the_card_after_it(table):
    play(table, "h2", CLEO)
    assert table.referee.undo_label == "the skip and the card after it"
    table.referee.undo()
    assert turns(table) == []
    table.referee.redo()
    assert turns(table) == ["draw", "h2"]


def test_a_doubt_is_not_guessed_at_the_end_of_a_film_if_somebody_can_answer(empty):
    throw(empty, "h1", ANN)
    empty.type("1")
    play(empty, "h2", None, angle=20)
    empty.referee.source_ended()
    assert turns(empty) == ["draw"] and empty.asked.startswith("Whose is")


def test_a_typed_card_does_not_stand_for_another_that_has_just_landed(table):
    play(table, "h2", BEN), play(table, "h3", CLEO)
    table.lay("m4", BEN, angle=9)
    table.wait(0.2)
    table.type("h4")
    table.wait(1.5)
    assert turns(table) == ["h2", "h3", "h4", "m4"]


def test_a_card_that_is_pushed_off_a_pile_at_once_is_no_play(table):
    play(table, "h2", BEN), play(table, "h3", CLEO)
    card = table.lay("h4", ANN, angle=9)
    table.wait(0.5)
    table.things[-4].covered, card.height = True, 120
    for _ in range(10):
        card.x -= 12
        table.wait(0.1)
    assert turns(table) == ["h2", "h3"]


def test_a_card_that_is_added_to_an_open_hand_later_does_not_undo_the_pile_beside_it(table):
    play(table, "h2", BEN)
    table.wait(2.5)
    table.lay("s4", BEN, at=(-75, 0)), table.lay("m4", BEN, at=(-150, 0))
    table.wait(2)
    assert turns(table) == ["h2"]


def test_a_card_in_the_air_beside_a_new_pile_does_not_make_a_hand_of_it(table):
    table.lay("s4", BEN, at=(-80, 0), scale=1.17)
    play(table, "h2", BEN)
    table.wait(1.5)
    assert turns(table) == ["h2"]


def test_a_drawn_card_that_was_typed_with_nobody_to_ask_is_the_next_players(deck):
    table = Game("leonardo", 3, "keys", deck=deck, attended=False)
    table.type("h1", "draw", "h2")
    assert turns(table) == ["draw", "h2"] and not table.asked


def test_a_typed_draw_after_a_draw_is_the_next_players(table):
    table.type("Ben: draw", "Ben: draw")
    assert turns(table) == ["draw"] * 4


def test_a_card_that_is_held_up_and_barely_read_is_asked_about_in_either_game(deck):
    for game in ("leonardo", "moonlight"):
        table = Game(game, mode="show", deck=deck)
        table.lay(None)
        table.wait(3)
        assert "can't read" in table.asked


def test_a_draw_card_that_is_shown_where_it_once_lay_counts_again(table):
    draw = play(table, "draw", BEN, "assist")
    table.take(draw)
    table.wait(1)
    play(table, "h2", CLEO), play(table, "h3", ANN, angle=9)
    table.lay("draw", BEN, "assist", height=150)
    table.wait(1)
    assert turns(table) == ["draw", "h2", "h3", "draw"]


def test_a_card_that_is_typed_for_an_unread_one_is_that_players(deck):
    table = Game("moonlight", 3, deck=deck)
    flip(table, "m1", "s2", "h3")
    table.lay("h1", ANN, angle=9), table.lay(None, CLEO, angle=9)
    table.wait(2)
    table.type("s4", "m3")
    assert rounds(table)[1] == ("h1", "m3", "s4", None)


def test_each_player_is_called_for_her_card_when_they_are_typed(deck):
    table = Game("moonlight", mode="keys", deck=deck)
    table.type("m1")
    assert table.prompt.startswith("Ben:")


def test_a_card_that_is_seen_to_come_is_a_flip_though_the_one_before_was_just_won(flips):
    won, _ = flip(flips, "h1", "h2", angle=12)
    flips.carry(won, ANN, "won")
    flips.wait(0.3)
    flips.carry(flips.lay("m1", ANN, "hand", height=90, copy=2, angle=20), ANN), flips.lay("s4", BEN, angle=20)
    flips.wait(1)
    assert rounds(flips)[-1] == ("m1", "s4", None)


def test_a_card_that_was_never_on_a_pile_is_a_flip_though_it_shows_as_the_won_card_leaves(flips):
    won, _ = flip(flips, "h1", "h2", angle=12)
    flips.carry(won, ANN, "won")
    flip(flips, "h3", "s4", angle=20)
    assert rounds(flips)[-1] == ("h3", "s4", None)


def test_an_older_card_that_shows_askew_as_the_won_card_leaves_is_no_flip(flips):
    under = flips.things[-2]
    won, _ = flip(flips, "h1", "h2", angle=12)
    under.angle = 25
    flips.carry(won, ANN, "won")
    flips.wait(2)
    assert len(rounds(flips)) == 3 and not flips.referee.flipping


def test_a_card_that_only_stirs_as_the_next_is_flipped_onto_it_was_not_won(flips):
    stirred, _ = flip(flips, "h1", "h2", angle=12)
    stirred.x += 15
    flips.wait(0.1)
    stirred.covered = True
    flips.wait(0.5)
    flip(flips, "m3", "s4", angle=20)
    assert rounds(flips)[2:] == [("h1", "h2", None), ("m3", "s4", None)]


def test_the_face_up_stacks_of_only_some_players_are_no_piles(deck):
    table = Game("moonlight", 3, deck=deck)
    stacks = {
        seat: [table.lay(f"{kind}{n}", seat, "won", angle=5 * n) for n in (3, 2, 1)] for seat, kind in enumerate("hm")
    }
    table.wait(2)
    for turn in (1, 2, 3):
        tops = {seat: stack.pop() for seat, stack in stacks.items()}
        table.take(*tops.values())
        table.wait(0.6)
        for seat, top in tops.items():
            top.x, top.y = spot(seat)
        table.things += tops.values()
        table.lay(f"s{turn}", CLEO, angle=5 * turn)
        table.wait(2.5)
    assert rounds(table) == [(f"h{n}", f"m{n}", f"s{n}", None) for n in (1, 2, 3)] and not table.asked
