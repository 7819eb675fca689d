"""Horse Show with cards that are held up to the camera."""

import pytest


@pytest.fixture
def show(new_show):
    show = new_show(3, "show")
    show.show("E1")
    return show


def hold_up(show, *steps):
    """A number is a pause."""
    for step in steps:
        show.wait(step) if isinstance(step, int | float) else show.show(*step.split())
    show.wait(2.5)


def test_each_player_is_called_and_has_time_for_assists(show):
    assert show.prompt == "Ann: hold up your horse and any assists."
    for horse, player, after in (("H1", "Ann", "Ben: hold up"), ("H2", "Ben", "Cleo: hold up"), ("H3", "Cleo", "turn")):
        show.show(horse, gap=2)
        assert show.prompt == f"{player}: any assists?" and show.entries == []
        show.wait(1)
        assert after.replace("turn", "next event") in show.prompt
    assert show.entries == [["H1", "H2", "H3"]]


def test_the_last_players_assist_is_waited_for(show):
    hold_up(show, "H1", "H2", "H3", 1.3, "A1")
    assert show.entries == [["H1", "H2", "H3 A1"]] and len(show.match.log) == 1


@pytest.mark.parametrize(
    ("steps", "entries"),
    [
        (("H1", "A1", "H2", "H3"), ["H1 A1", "H2", "H3"]),
        (("H1", 3, "A1", 2, "H2", "H3"), ["H1", "H2 A1", "H3"]),
        (("H1", 1.5, "A1", "H2", "H3"), ["H1", "H2 A1", "H3"]),
        (("A2", "H1", "A1", "H2", "H3"), ["H1 A2", "H2 A1", "H3"]),
        (("A2", "H1", "A1", 2, "H2", "H3"), ["H1 A2 A1", "H2", "H3"]),
        (("H1", "A1 H2", "pass"), ["H1", "H2 A1"]),
        (("H1", "H1", "A1", "H2", "H3"), ["H1 A1", "H2", "H3"]),
    ],
    ids=["after", "called", "nearer", "habit", "against the habit", "together", "shown twice"],
)
def test_an_assist_goes_with_its_own_horse_in_either_order(show, steps, entries):
    hold_up(show, *steps)
    assert show.entries == [entries] and not show.was_asked


def test_an_assist_that_could_be_either_players_is_asked_about(show):
    hold_up(show, "H1", 0.5, "A1", "H2", "H3")
    assert show.asked == "Whose is Assist 1? I think it is Ann's."
    show.answer("Ben")
    assert show.entries == [["H1", "H2 A1", "H3"]]


def test_an_assist_from_a_known_stable_goes_to_its_owner(show):
    hold_up(show, "H1", "H2 A1", "H9", "E2", "H3", "H4", "H10", "E3", "H5", "H6", "H11")
    hold_up(show, "E4", "H1", "A1", "H2", "H12")
    assert show.entries[3] == ["H1", "H2 A1", "H12"]


def test_the_next_event_card_ends_the_wait_and_a_barred_horse_may_be_replaced(show):
    hold_up(show, "H1", "H2", "H3", "E2", "H3")
    assert show.entries == [["H1", "H2", "H3"]] and "already won" in show.asked
    hold_up(show, "H4", "H5", "H6")
    assert show.entries[1] == ["H4", "H5", "H6"]


def test_an_assist_after_the_result_still_counts_and_typed_cards_mix(show):
    show.show("H1")
    show.type("H2")
    hold_up(show, "A2", 3, "H3", 3, "A1")
    assert show.entries == [["H1", "H2 A2", "H3 A1"]]


def test_a_card_that_cannot_be_read_is_asked_about(show):
    show.lay(None)
    show.wait(1.5)
    assert "can't read a card" in show.asked


def test_a_card_that_is_never_lowered_does_not_hold_up_the_result(show):
    show.show("H1"), show.show("H2"), show.lay("H3")
    show.wait(6)
    assert show.entries == [["H1", "H2", "H3"]]


def test_one_poor_look_at_a_card_is_not_enough(show):
    glimpse = show.lay("H9", by="face", confidence=0.5)
    show.wait(0.1)
    show.take(glimpse)
    hold_up(show, "H1", "H2", "H3")
    assert show.entries == [["H1", "H2", "H3"]]


def test_a_horse_that_is_held_up_before_the_event_card_is_refused(new_show):
    show = new_show(2, "show")
    show.show("H1")
    assert show.said == "The event card comes first."


def test_the_event_card_may_be_held_up_again_and_a_seat_card_means_nothing(show):
    hold_up(show, "H1", "E1", "seat-1", "pass", "H3")
    assert show.entries == [["H1", "H3"]] and not show.was_asked


def test_after_resuming_only_the_card_that_was_in_view_already_is_set_aside(show):
    hold_up(show, "H1", "H2", "H3")
    show.restart()
    show.show("E3"), show.show("E2")
    assert show.referee.lineup.event.id == "E2" and "Event 3" not in show.said


def test_a_card_in_a_photo_needs_no_second_look(new_show):
    show = new_show(2, "show", start=0)
    show.lay("E1", confidence=0.5)
    show.photograph()
    assert not show.referee.between_events


def test_a_readable_card_may_be_held_up_for_long(show):
    show.show("H1", seconds=2.5)
    assert not show.was_asked


def test_two_players_may_pass_with_one_card_and_a_last_pass_needs_no_wait(show):
    show.show("H1"), show.show("pass"), show.show("pass", gap=0.1)
    assert show.entries == [["H1"]]


def test_an_assist_after_a_pass_goes_with_a_horse(show):
    hold_up(show, "pass", "A1", "H2", 3, "H3")
    assert show.entries == [["H2 A1", "H3"]]


def test_a_barred_horse_that_is_allowed_lets_the_next_player_be_called(show):
    hold_up(show, "H1", "H2", "H3", 3, "E2", "H1")
    show.answer("Allow it this time")
    hold_up(show, "H5", "H6")
    assert show.entries[1] == ["H1", "H5", "H6"]


def test_a_third_assist_can_be_left_out(show):
    hold_up(show, "H1 A1 A2 A3", 3, "H2", "H3")
    show.answer("Go on without it")
    show.wait(0.2)
    assert show.entries == [["H1 A1 A2", "H2", "H3"]]


def test_a_late_assist_amends_the_result_without_a_wait_also_after_resuming(show):
    hold_up(show, "H1", "H2", "H3")
    show.restart()
    show.show("seat-1"), show.show("A1", gap=0)
    assert show.entries == [["H1", "H2", "H3 A1"]]


def test_a_horse_that_is_held_up_again_later_does_not_put_off_the_result(show):
    show.show("H1"), show.show("H2"), show.show("H3", gap=1), show.show("H1", seconds=1, gap=0.7)
    assert show.entries == [["H1", "H2", "H3"]]


def test_a_seat_card_may_be_in_view_for_long(show):
    show.show("seat-1", seconds=2.5)
    assert not show.was_asked


def test_the_next_event_card_does_not_leave_the_last_in_doubt(show):
    hold_up(show, "H1", "H2", "H3", "E2")
    assert show.entries == [["H1", "H2", "H3"]] and not show.was_asked


def test_a_wrong_event_card_gives_way_to_the_next_that_is_held_up(show):
    hold_up(show, "E2", "H1", "H2", "H3")
    assert [each["event"] for each in show.record["events"]] == ["E2"] and not show.was_asked


def test_the_time_for_assists_runs_from_when_the_horse_is_lowered(show):
    show.show("H1"), show.show("H2"), show.show("H3", seconds=2.5, gap=1.5)
    assert show.entries == []


def test_a_last_horse_that_is_typed_needs_no_wait(show):
    show.show("H1"), show.show("H2", gap=3), show.type("H3")
    show.wait(0.1)
    assert show.entries == [["H1", "H2", "H3"]]


def test_a_horse_too_many_is_left_out(show):
    hold_up(show, "H1", "H2", "H3", "H4")
    assert show.entries == [["H1", "H2", "H3"]]


def test_a_typed_assist_does_not_take_its_horses_place_in_the_order(show):
    show.show("H1"), show.type("Ben: A1")
    assert show.prompt.startswith("Ben: hold up")


def test_a_typed_pass_and_a_pass_card_are_two_players(show):
    show.type("pass"), hold_up(show, "pass", "H3")
    assert show.entries == [["H3"]]


def test_an_assist_is_not_asked_about_before_the_next_horse_has_been_shown(show):
    show.show("H1", "A1"), show.show("H2", gap=3), show.show("A2")
    assert not show.was_asked
