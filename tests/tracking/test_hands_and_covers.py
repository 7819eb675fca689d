"""Where the tracker's rules about held and hidden cards stop."""

import pytest

from tests.ideal_table import ANN, BEN, CLEO


@pytest.mark.parametrize("neighbour", ["is far off", "went long before", "stays in view"])
def test_a_hidden_code_is_under_an_unread_card_if_the_neighbour(table, neighbour):
    other, horse = table.lay("H02", at=(-200 if neighbour == "is far off" else -70, 0), by="face"), table.lay("H01")
    table.wait(1)
    other.washed_out = neighbour == "went long before"
    table.wait(3)
    other.washed_out, horse.by = neighbour != "stays in view", "face"
    table.wait(3)
    assert table.names == ["H02", "H01", None]


def test_a_card_that_lay_on_another_and_has_gone_does_not_explain_its_hidden_code(table):
    horse = table.lay("H01")
    table.wait(4)
    assist = table.lay("A01", at=(75, 0))
    table.wait(0.4)
    table.take(assist)
    table.wait(0.4)
    horse.by = "face"
    table.wait(3)
    assert table.names == ["H01", "A01", None]


@pytest.mark.parametrize("before", ["on the open table", "in another hand"])
def test_a_card_that_stops_among_held_cards_for_the_first_time_may_well_be_played(table, before):
    table.lay("H02", at=(-200, 0), scale=1.3), table.lay("H03", at=(200, 0), scale=1.3)
    table.wait(1.5)
    card = table.lay("A01", at=(140 if before == "on the open table" else -160, 0))
    table.wait(0.5)
    card.x = 160
    table.wait(0.5)
    assert table.landed[-1].status.among_held_cards and table.landed[-1].status.flatness > 0.6


def test_a_card_is_not_buried_once_the_one_on_it_has_moved(table):
    below = table.lay("H01")
    table.wait(1)
    above = table.lay("H02", at=(5, 0))
    table.wait(1)
    assert table.landed[0].buried
    below.covered = True
    table.carry(above, ANN)
    table.wait(1)
    assert not table.landed[0].buried


def test_cards_that_have_been_carried_off_say_nothing_about_the_camera(table):
    cards = [table.lay("H01", ANN), table.lay("H02", BEN), table.lay("H03", CLEO)]
    table.wait(1)
    table.take(*cards)
    table.wait(1)
    for seat in table.seats:
        seat.covered = True
    table.lay("H01", ANN, at=(60, 0)), table.lay("H02", BEN, at=(60, 0)), table.lay("H03", CLEO, at=(60, 0))
    table.wait(1)
    assert table.names == ["H01", "H02", "H03"] * 2


def test_twins_that_are_laid_beside_the_first_pair_are_not_a_camera_move(table):
    table.lay("pass", ANN), table.lay("draw", CLEO)
    table.wait(1)
    for seat in table.seats:
        seat.covered = True
    for x in (80, 160):
        table.lay("pass", ANN, at=(x, 0)), table.lay("draw", CLEO, at=(x, 0))
    table.wait(1)
    assert len(table.landed) == 6 and all(each.status.visible for each in table.landed)


def test_a_card_that_is_laid_where_it_was_picked_up_long_ago_has_not_hovered_there(table):
    card = table.lay("A01")
    table.wait(1)
    card.y += 10
    table.wait(0.1)
    table.take(card)
    table.wait(8)
    table.lay("A01", at=(0, 20))
    table.wait(0.4)
    assert table.names == ["A01", "A01"]


def test_a_card_that_has_been_missing_with_no_arm_near_is_laid_anew_though_the_table_never_showed(table):
    horse = table.lay("H01")
    for horse.washed_out in (False, True, False):
        table.wait(3)
    assert table.names == ["H01", "H01"] and table.landed[0].status.is_missing
