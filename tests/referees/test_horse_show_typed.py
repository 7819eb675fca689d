"""Horse Show by the keyboard, alone and beside the camera."""

import pytest

from companion.games.horse_show.rules import TableRibbon
from tests.ideal_table import ANN, BEN, CLEO


@pytest.fixture
def keys(new_show):
    return new_show(3, "keys")


@pytest.mark.parametrize("lines", [["H1"], ["E1", "H1", "H2", "H3", "H4"]], ids=["first", "after a result"])
def test_a_horse_needs_an_event_card_first(keys, lines):
    keys.type(*lines)
    assert keys.said.endswith("The event card comes first.")


def test_an_assist_goes_with_the_last_horse_also_after_the_result(keys):
    keys.type("E1", "H1", "A1", "H2", "H3", "A2")
    assert keys.entries == [["H1 A1", "H2", "H3 A2"]]


def test_an_assist_before_any_horse_is_the_first_players(keys):
    keys.type("E1", "A1", "H1", "H2", "H3")
    assert keys.entries == [["H1 A1", "H2", "H3"]]


def test_a_horse_can_be_corrected_by_name_after_the_result(keys):
    keys.type("E1", "H1", "H2", "H3", "Ann: H9")
    assert keys.entries == [["H9", "H2", "H3"]]


def test_a_pass_takes_back_a_whole_entry_and_the_next_player_is_called(keys):
    keys.type("E1", "H1", "A1", "Ann: pass")
    assert keys.prompt.startswith("Ben") and "Ann" not in keys.prompt
    keys.type("H2", "H3")
    assert keys.entries == [["H2", "H3"]] and len(keys.match.log) == 1
    keys.type("Ben: A2")
    assert keys.entries == [["H2 A2", "H3"]]


def test_a_choose_card_is_refused_in_an_ordinary_event(keys):
    keys.type("E1", "choose hunter")
    assert keys.said.endswith("no dealer's choice.")


def test_a_second_event_card_replaces_a_mistyped_one(keys):
    keys.type("E1", "H1", "E2", "H2", "H3")
    assert [each["event"] for each in keys.record["events"]] == ["E2"] and not keys.was_asked


def test_each_card_is_announced_once(keys):
    keys.type("E1", "H1", "H2")
    assert keys.said.count("Ann enters") == 1


def test_a_dead_heat_is_not_asked_about_until_everyone_has_entered(keys):
    keys.type("D", "H18", "H19")
    assert not keys.was_asked


def test_the_playoff_is_called_for_and_is_for_the_leaders_alone(keys):
    keys.type(*"121212121233")
    assert "playoff" in keys.prompt
    keys.type("E1", "Cleo: H1")
    assert keys.said.endswith("Cleo is not in the playoff.")


def test_a_finished_game_offers_no_ribbon_and_takes_no_event_card(keys):
    keys.type(*"1" * 12, "E1")
    assert keys.referee.question is None and keys.said.endswith("The game is over.")


def test_an_illegal_log_holds_play_until_it_is_mended(keys):
    keys.type("E1", "H1", "H2", "H3", "E2", "H4", "H5", "H6")
    keys.match.correct(0, keys.match.moves[1].move)
    keys.referee.log_changed()
    keys.type("E3")
    assert "already" in keys.prompt and keys.said.endswith("Correct it first.")


def test_there_is_nothing_to_undo_in_a_new_game(keys):
    keys.referee.undo()
    assert keys.referee.undo_label == keys.said == ""


def test_undoing_a_typed_card_keeps_the_event_card_that_the_camera_saw(show):
    show.enter("E1")
    show.type("H1")
    show.referee.undo()
    assert show.referee.lineup.event.id == "E1" and not show.referee.lineup.played


def test_undoing_a_typed_event_on_the_table_asks_for_an_event_card_again(show):
    show.type("E1", "H1", "H2")
    show.referee.undo()
    assert show.referee.between_events and show.entries == []


def test_a_typed_card_stands_only_for_its_own_players_unread_one(show):
    show.enter("E1", "H1", "H2", wait=0)
    show.lay(None, ANN, "assist")
    show.wait(2)
    show.type("Ben: A1")
    show.wait(3.3)
    assert "can't read a card (by Ann" in show.asked


def test_an_event_card_that_is_typed_and_then_laid_opens_one_event(show):
    show.type("E1")
    show.enter("E1", "H1", "H2")
    assert show.entries == [["H1", "H2"]] and show.said.count("Event 1:") == 1 and not show.was_asked


def test_a_used_event_card_is_not_announced_as_opening(show):
    show.play("E1", "H1", "H2")
    show.wait(2)
    show.enter("E1", "H3", "H4")
    assert show.said.count("hosted by") == 1


def test_settling_a_missed_event_leaves_the_open_one_as_it_is(new_show):
    show = new_show(3)
    show.play("E1", "H1")
    show.enter("E2", "H2", "H3")
    show.answer("It was not played")
    show.lay("H4", CLEO)
    show.confer()
    assert show.entries == [["H2", "H3", "H4"]] and "wins Event 2" in show.said


def test_settling_a_missed_event_leaves_the_last_result_open_to_a_late_assist(show):
    show.play("E1", "H1")
    show.enter("E2", "H2", "H3")
    show.answer("Ben")
    show.lay("A1", ANN, "assist")
    show.confer()
    assert show.entries[1] == ["H2 A1", "H3"]


def test_a_ribbon_given_by_hand_cannot_be_amended_by_a_late_card(show):
    show.match.play(TableRibbon(BEN))
    show.restart()
    show.type("Ann: A1")
    assert show.record["events"] == [{"winner": "Ben"}]


def test_a_named_players_horse_needs_an_event_card_too(keys):
    keys.type("Ann: H1")
    assert keys.said == "The event card comes first."


def test_an_assist_that_is_typed_after_a_pass_goes_with_the_last_horse(keys):
    keys.type("E1", "H1", "pass", "A1", "H3")
    assert keys.entries == [["H1 A1", "H3"]]


def test_a_card_is_not_refused_for_another_players_barred_one(show):
    show.play("E1", "H1", "H2")
    show.wait(2)
    show.enter("E2", "H1")
    show.type("Ben: H4")
    assert "Ben enters Horse 4" in show.said


def test_a_typed_pass_is_not_taken_for_another_players_pass_card(new_show):
    show = new_show(3)
    show.enter("E1", "H1", "pass")
    show.type("Cleo: pass")
    assert show.entries == [["H1"]] and len(show.match.log) == 1


def test_a_horse_that_was_typed_for_one_player_is_not_entered_for_another_too(show):
    show.enter("E1", "H1")
    show.type("Ben: H1")
    show.wait(2)
    assert show.prompt == "Waiting for Ann."


def test_an_event_with_a_typed_horse_that_is_left_unfinished_is_asked_about(show):
    things = show.enter("E1", wait=0)
    show.type("H1")
    show.take(*things)
    show.wait(2)
    assert "Who won it?" in show.asked
