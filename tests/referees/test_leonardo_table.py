"""Leonardo's Game at a table where cards are read late, kept face up, fiddled with and mistaken."""

import pytest

from companion.games.leonardo.rules import Turn
from tests.ideal_table import ANN, BEN, CLEO, Game
from tests.referees.test_leonardo import PATIENCE, play, round_of_hearts, throw, turns


@pytest.fixture
def empty(deck):
    return Game("leonardo", 3, deck=deck)


@pytest.fixture
def table(empty):
    play(empty, "h1", ANN)
    return empty


@pytest.fixture
def one_pile(empty):
    """Ann, Ben and Cleo have each thrown a heart."""
    for seat in range(3):
        throw(empty, f"h{seat + 1}", seat)
    return empty


def own_codes(table):
    """A second copy shows that the cards come from a kit."""
    table.lay("s1", ANN, "won", at=(60, 90), copy=2)
    table.wait(0.4)
    table.take(table.things[-1])
    table.wait(0.5)


def test_a_card_that_is_read_after_the_next_players_is_put_in_its_turn(table):
    round_of_hearts(table).covered = True
    late = table.lay("m4", BEN, angle=20, covered=True)
    table.wait(1)
    play(table, "s4", CLEO, angle=20)
    assert turns(table)[3:] == ["draw", "s4"]
    late.covered = False
    table.wait(1)
    assert turns(table)[3:] == ["m4", "s4"] and "Taken back: turn 5 to turn 6." in table.said and not table.was_asked


def test_a_card_that_is_laid_after_her_hand_has_rested_on_the_pile_keeps_its_turn(table):
    play(table, "h2", BEN)
    play(table, "h3", CLEO).covered = True
    play(table, "h4", ANN, angle=9), play(table, "m4", BEN, angle=9), play(table, "s4", CLEO, angle=9)
    assert turns(table) == ["h2", "h3", "h4", "m4", "s4"] and not table.was_asked


def test_a_place_that_was_taken_for_a_stack_is_a_pile_once_cards_are_played_onto_it(deck):
    table = Game("leonardo", 3, deck=deck, start=0)
    table.lay("s4")
    table.wait(1)
    for turn, card in enumerate(("h1", "h2", "h3")):
        play(table, card, None, angle=9 + 9 * turn)
    assert table.record["start"] == "h1" and turns(table) == ["h2", "h3"] and not table.asked


@pytest.mark.parametrize("pause", [0, 0.8])
def test_an_open_hand_of_overlapping_cards_that_match_is_no_pile(empty, pause):
    for place, card in enumerate(("h1", "h2", "h3", "h4", "m4")):
        empty.lay(card, at=(44 * place - 90, 60))
        empty.wait(pause)
    empty.wait(2)
    assert not empty.heard


def test_a_tight_open_hand_that_is_put_down_at_once_is_no_pile(empty):
    for place, card in enumerate(("h1", "h2", "h3", "h4", "m4")):
        empty.lay(card, at=(24 * place - 50, 60))
    empty.wait(2)
    assert not empty.heard


def test_stacks_that_are_put_down_together_are_no_turns_though_they_match(empty):
    empty.lay("h1", ANN, "won"), empty.lay("h2", BEN, "won"), empty.lay("h3", CLEO, "won")
    empty.wait(3)
    assert not empty.heard


@pytest.mark.parametrize("other", ["is nudged", "is put on a stack", "is held", "is a seat card"])
def test_the_start_card_counts_though_at_that_moment_another(deck, other):
    table = Game("leonardo", 3, deck=deck, start=0)
    kept = table.lay("s4", BEN, "won")
    table.wait(1)
    if other == "is nudged":
        kept.x += 45
    elif other == "is a seat card":
        table.lay("seat-5", CLEO, "won")
    else:
        table.lay("s3", *((CLEO, "won") if "held" in other else (BEN, "won")), scale=1.14 if "held" in other else 1)
    play(table, "h1", ANN)
    assert table.record["start"] == "h1"


def test_a_start_card_from_her_stack_counts_though_another_card_lands_with_it(deck):
    table = Game("leonardo", 3, deck=deck, start=0)
    top = table.lay("h1", ANN, "won")
    table.wait(1)
    table.carry(top, ANN), table.lay("s3", CLEO, "won")
    table.wait(1.5)
    assert table.record["start"] == "h1"


def test_a_pile_is_begun_though_a_card_lands_by_another_seat_at_that_moment(table):
    table.lay("s3", ANN, "won"), play(table, "h2", BEN)
    assert turns(table) == ["h2"]


def test_a_card_that_stops_beside_a_pile_on_its_way_does_not_make_an_open_hand_of_it(deck):
    table = Game("leonardo", 2, deck=deck, start=0)
    table.lay("s3", BEN, at=(150, 0))
    table.wait(1)
    play(table, "h1", ANN), play(table, "h2", BEN), play(table, "h3", ANN, angle=9), table.wait(1)
    slid = table.lay("h4", BEN, at=(75, 0), angle=9)
    table.wait(0.4)
    table.carry(slid, BEN)
    table.wait(2)
    assert turns(table) == ["h2", "h3", "h4"] and not table.was_asked


def test_the_next_card_of_her_stack_is_no_play_when_a_drawn_card_uncovers_it(deck):
    table = Game("leonardo", 3, deck=deck, start=0)
    table.lay("h3", BEN, "won")
    top = table.lay("s1", BEN, "won", angle=9)
    table.wait(1)
    play(table, "h1", ANN)
    table.type("1")
    table.take(top)
    table.wait(2)
    assert turns(table) == ["draw"] and not table.was_asked


def test_a_stack_that_was_taken_for_the_start_is_no_pile_for_the_card_beneath(empty):
    _, top = empty.lay("h4", ANN, "won"), play(empty, "h1", ANN, "won", angle=9)
    empty.carry(top, ANN)
    empty.wait(2)
    assert empty.record["start"] == "h1" and turns(empty) == []


def test_a_drawn_card_that_is_laid_face_up_away_from_her_pile_is_no_doubt(table):
    round_of_hearts(table)
    table.type("1")
    play(table, "m4", BEN, at=(140, 0))
    assert turns(table)[3:] == ["draw"] and not table.was_asked


def test_a_card_beside_the_one_pile_is_no_doubt(one_pile):
    play(one_pile, "h4", BEN), play(one_pile, "m3", ANN)
    assert turns(one_pile) == ["h2", "h3"] and not one_pile.was_asked


def test_a_steady_fan_that_is_held_low_begins_no_pile(table):
    table.lay("s1", BEN, at=(30, 0), height=200)
    table.wait(1.5)
    play(table, "h2", BEN), table.wait(1)
    assert turns(table) == [] and not table.was_asked


def test_a_card_that_fits_the_table_poorly_counts_on_a_pile_but_begins_none(table):
    play(table, "h2", BEN, "won", scale=1.14), table.wait(1.5)
    assert turns(table) == [] and not table.was_asked
    table.take(table.things[-1])
    round_of_hearts(table)
    play(table, "m4", BEN, angle=20, scale=1.085), table.wait(1)
    assert turns(table)[3:] == ["m4"]


def test_a_card_that_was_held_over_the_table_first_begins_her_pile_when_it_is_laid(table):
    card = table.lay("h2", BEN, scale=1.12)
    table.wait(2)
    card.x, card.scale = card.x + 15, 1
    table.wait(2)
    assert turns(table) == ["h2"]


def test_a_card_that_is_nudged_after_the_next_turn_keeps_its_own(table):
    top = round_of_hearts(table)
    own_codes(table)
    top = play(table, "m4", BEN, angle=20)
    play(table, "s4", CLEO, angle=20)
    table.type("1")
    top.x += 15
    table.wait(2)
    assert turns(table)[3:] == ["m4", "s4", "draw"] and not table.was_asked


def test_a_card_that_is_slid_onto_the_pile_in_two_pushes_counts(table):
    round_of_hearts(table)
    card = table.lay("m4", BEN, at=(55, 0), angle=9)
    table.wait(0.4)
    card.x -= 50
    table.wait(2)
    assert turns(table)[3:] == ["m4"]


@pytest.mark.parametrize("far", [False, True])
def test_a_pile_that_is_pushed_aside_is_played_onto_where_it_lies(table, far):
    own_codes(table)
    top = round_of_hearts(table)
    table.carry(top, BEN, at=(140, 0)) if far else setattr(top, "x", top.x + 35)
    table.wait(1.5)
    play(table, "m4", BEN, at=(140 if far else 75, 0), angle=9)
    assert turns(table)[3:] == ["m4"] and not table.was_asked


def test_a_pile_stays_where_it_is_when_its_top_card_is_picked_up_for_a_look(one_pile):
    own_codes(one_pile)
    top, under = one_pile.things[-1], one_pile.things[-2]
    under.covered = True
    one_pile.carry(top, CLEO, "won")
    one_pile.wait(1.5)
    throw(one_pile, "h4", ANN)
    assert turns(one_pile) == ["h2", "h3", "h4"]


def test_an_illegal_card_that_is_left_lying_is_her_pile(table):
    play(table, "s4", BEN), table.wait(0.5), play(table, "h2", BEN, angle=20)
    assert turns(table) == ["h2"] and table.said.count("does not match") == 1


def test_a_card_that_another_player_lays_before_the_start_is_refused_and_is_no_pile(empty):
    play(empty, "h1", CLEO)
    assert "Ann is the oldest" in empty.said and not empty.match.moves


def test_the_start_card_may_lie_nearer_to_a_neighbours_seat(empty):
    play(empty, "h1", None, at=(-325, -25))
    assert empty.record["start"] == "h1"


def test_on_one_pile_by_her_seat_the_others_are_known_by_their_sides(empty):
    for turn, card in enumerate(("h1", "h2", "h3", "h4", "m4")):
        empty.carry(empty.lay(card, turn % 3, "seat", at=(0, 40), height=90, angle=7 * turn), ANN)
        empty.wait(1.2)
    assert turns(empty) == ["h2", "h3", "h4", "m4"] and not empty.asked


def test_on_one_pile_a_card_from_a_neighbours_side_is_still_hers_whose_turn_it_is(empty):
    throw(empty, "h1", ANN), throw(empty, "h2", ANN)
    assert turns(empty) == ["h2"]


def test_own_piles_near_the_middle_stay_their_owners(empty):
    places = (-70, 50), (-70, -50), (70, -50)
    for turn, (card, seat) in enumerate((("h1", ANN), ("h2", BEN), ("h3", CLEO), ("h4", BEN))):
        play(empty, card, None, at=places[seat], angle=3 * turn)
    assert turns(empty) == ["h2", "h3", "draw", "h4"] and not empty.was_asked


def test_on_one_pile_a_draw_card_settles_whose_the_last_card_was(empty):
    play(empty, "h1", None), play(empty, "h2", None, angle=10)
    empty.type("1")
    play(empty, "h3", None, angle=20)
    empty.take(play(empty, "draw", ANN, "assist"))
    assert turns(empty) == ["h2", "draw h3", "draw"] and not empty.asked


def test_a_buried_card_that_shows_again_a_little_aside_is_no_play(one_pile):
    own_codes(one_pile)
    buried = one_pile.things[-2]
    one_pile.things[-1].x += 30
    buried.x -= 10
    one_pile.wait(2)
    assert turns(one_pile) == ["h2", "h3"] and not one_pile.was_asked


@pytest.mark.parametrize("aside", [15, 0])
def test_a_lookalike_twin_of_a_buried_card_is_a_play_though_it_lies_just_as_that_did(one_pile, aside):
    buried = one_pile.things[-3]
    one_pile.take(buried)
    buried.x += aside
    one_pile.things.append(buried)
    one_pile.wait(2)
    assert not one_pile.was_asked and turns(one_pile)[2:] == ["h1"]


def test_a_buried_card_that_shows_beside_the_top_one_or_only_for_a_moment_is_no_doubt(empty):
    buried, top = play(empty, "h1", None), play(empty, "h2", None, at=(25, 0))
    for buried.covered, top.covered, seconds in ((True, False, 1), (False, True, 0.5), (True, True, 2)):
        empty.wait(seconds)
    buried.covered = top.covered = False
    empty.wait(2)
    assert turns(empty) == ["h2"] and not empty.was_asked


@pytest.mark.parametrize(("family", "is_asked"), [("has a kit", False), ("skips", False), ("may have twins", True)])
def test_a_hand_that_passes_over_her_pile_does_not_make_a_twin_of_her_draw(table, family, is_asked):
    if family == "has a kit":
        own_codes(table)
    elif family == "skips":
        play(table, "m1", ANN, angle=9), play(table, "h1", ANN, angle=18)
    top = round_of_hearts(table)
    for top.covered in (True, False):
        table.wait(0.4)
    play(table, "h1", CLEO, angle=20)
    assert turns(table)[-2:] == ["draw", "h1"] and table.was_asked == is_asked


def test_with_two_players_and_a_full_deck_a_nudged_card_is_no_doubt():
    table = Game("leonardo", 2)
    play(table, "S01", None).x += 15
    table.wait(2)
    assert turns(table) == [] and not table.was_asked


def test_two_cards_with_one_code_show_that_twins_look_alike_though_some_have_their_own(table):
    own_codes(table)
    table.lay("s2", ANN, "hand", height=150), table.lay("s2", BEN, "hand", height=150)
    round_of_hearts(table).x += 15
    table.wait(2 + PATIENCE)
    assert table.asked == "Did Ben play heart 2?"


def test_an_unread_card_that_the_next_player_covers_is_still_asked_about(one_pile):
    one_pile.lay(None, at=(0, 15), angle=110)
    one_pile.wait(1.5)
    throw(one_pile, "h4", BEN)
    assert "can't read" in one_pile.asked
    one_pile.type("h1")
    assert turns(one_pile) == ["h2", "h3", "h1", "h4"] and not one_pile.asked


def test_a_card_that_only_matches_an_unread_one_is_not_refused_meanwhile(table):
    round_of_hearts(table)
    play(table, None, BEN, angle=25), play(table, "m2", CLEO, angle=20)
    table.type("m4")
    assert turns(table)[3:] == ["m4", "m2"] and "does not match" not in table.said


def test_an_edge_that_shows_just_before_the_card_on_it_is_read_is_no_doubt(table):
    round_of_hearts(table).covered = True
    table.lay(None, BEN, at=(28, 0), angle=-30)
    table.wait(0.4)
    play(table, "m4", BEN, angle=20), table.wait(2)
    assert turns(table)[3:] == ["m4"] and not table.was_asked


def test_an_unread_card_that_is_taken_away_is_no_longer_asked_about(table):
    table.take(play(table, None, BEN))
    table.wait(1)
    assert table.was_asked and not table.asked


def test_an_unread_start_card_is_asked_about(empty):
    play(empty, None, ANN)
    empty.type("h1")
    assert empty.was_asked and empty.record["start"] == "h1"


def test_ignoring_one_unread_card_leaves_the_question_about_another(table):
    play(table, None, BEN), play(table, None, CLEO)
    table.type("1")
    assert "can't read a card (by Cleo" in table.asked


@pytest.mark.parametrize("typed", ["draw", "Cleo: h3"])
def test_a_draw_or_another_players_card_does_not_name_an_unread_card(table, typed):
    play(table, None, BEN)
    table.type(typed)
    assert "can't read a card (by Ben" in table.asked


@pytest.mark.parametrize("when", ["before it lands", "while it settles", "while it is unread"])
def test_a_card_that_is_typed_does_not_count_again_where_it_lies(table, when):
    if when == "before it lands":
        table.type("h2")
    card = table.lay(None if "unread" in when else "h2", BEN)
    table.wait(1.5 if "unread" in when else 0.3)
    if when != "before it lands":
        table.type("h2")
    card.card = table.match.deck.get("h2")
    table.wait(1.5)
    play(table, "h3", CLEO), play(table, "h4", ANN, angle=9), play(table, "m4", BEN, angle=9)
    assert turns(table) == ["h2", "h3", "h4", "m4"]


def test_the_twin_of_a_typed_card_is_a_play_of_its_own(table):
    table.lay("h2", BEN)
    table.wait(0.3)
    table.type("h2")
    play(table, "h2", CLEO, copy=2)
    table.type("h2")
    assert turns(table) == ["h2", "h2", "h2"]


def test_a_card_that_is_put_in_by_a_correction_shows_where_her_pile_is(deck):
    table = Game("leonardo", 3, deck=deck, start=0)
    table.lay("h2", BEN)
    table.wait(1)
    play(table, "h1", ANN)
    table.match.play(Turn(play=table.match.deck.get("h2")))
    table.referee.log_changed()
    play(table, "h3", CLEO), play(table, "h4", ANN, angle=9), play(table, "m4", BEN, angle=9)
    assert turns(table) == ["h2", "h3", "h4", "m4"]


def test_a_pile_whose_only_card_is_undone_is_forgotten(table):
    play(table, "h2", BEN, "won")
    table.referee.undo()
    play(table, "h3", BEN)
    assert turns(table) == ["h3"] and not table.was_asked


def test_undo_keeps_the_piles_and_a_card_that_has_yet_to_settle(table):
    round_of_hearts(table)
    table.lay("h1", ANN, angle=20, copy=2, scale=1.075)
    table.wait(0.4)
    table.referee.undo()
    table.wait(2)
    assert turns(table) == ["h2", "h3", "h1"]


def test_a_card_that_is_gathered_up_long_after_its_turn_stays_played(empty):
    _, top = empty.lay("s4", ANN), play(empty, "h1", ANN, angle=9)
    play(empty, "h2", BEN), empty.wait(16)
    empty.carry(top, ANN, "won")
    empty.wait(1.5)
    assert turns(empty) == ["h2"] and "Taken back" not in empty.said


def test_photos_give_the_new_cards_in_the_order_of_turns(deck):
    table = Game("leonardo", 3, deck=deck, start=0)
    for cards in ([], [("h1", ANN)], [("m2", CLEO), ("h2", BEN)], [(None, ANN)]):
        for card, seat in cards:
            table.lay(card, seat, angle=0 if card else 40)
        table.photograph()
    assert turns(table) == ["h2", "m2"] and "can't read" in table.asked


def test_a_pass_card_is_a_pass_and_a_draw_card_between_two_seats_is_hers_whose_turn_it_is(table):
    table.take(play(table, "draw", None, at=(20, -200)))
    table.type("Cleo: 20")
    play(table, "pass", CLEO, "assist")
    assert table.record["turns"][0] == {"draw": True} and table.record["turns"][-1] == {}


def test_a_typed_card_that_is_refused_leaves_no_trace(deck):
    table = Game("leonardo", 3, "keys", deck)
    table.type("h1", "s4", "s4", "Ben: 1", "h2", "1")
    assert table.said.count("does not match") == 2 and table.result["winners"] == ["Ben"]


def test_on_one_pile_a_card_from_the_next_players_own_side_shows_a_skip_at_once(one_pile):
    throw(one_pile, "h4", ANN), throw(one_pile, "m4", CLEO)
    assert turns(one_pile)[2:] == ["h4", "draw", "m4"] and not one_pile.was_asked and "Taken" not in one_pile.said


def test_a_start_card_that_keeps_still_counts_though_it_fits_the_table_poorly(empty):
    play(empty, "h1", ANN, scale=1.13), empty.wait(1)
    assert empty.record["start"] == "h1"


def test_a_pile_goes_to_the_player_to_whom_a_correction_gives_its_card(table):
    play(table, "h2", CLEO)
    table.match.strike(2)
    table.match.correct(1, Turn(play=table.match.deck.get("h2")))
    table.referee.log_changed()
    table.type("h3", "h4")
    play(table, "m4", CLEO, angle=9)
    assert turns(table) == ["h2", "h3", "h4", "m4"]


def test_a_card_on_a_pile_that_she_has_left_for_another_is_no_play_out_of_turn(table):
    round_of_hearts(table)
    play(table, "m4", BEN, at=(140, 0)), play(table, "m3", CLEO, angle=9)
    play(table, "m1", BEN, at=(20, 0), angle=9), table.wait(PATIENCE)
    assert turns(table)[3:] == ["m4", "m3"]
