"""When an event opens and ends, and what is known of one that was missed."""

import pytest

from tests.ideal_table import ANN, BEN, CLEO


def test_seat_cards_are_not_asked_for_before_the_camera_has_looked(new_show):
    show = new_show(start=0)
    assert "Seat" not in show.prompt


@pytest.mark.parametrize("begins", ["with an event card", "with a ribbon"])
@pytest.mark.parametrize("seats_read", [0, 2])
def test_once_play_has_begun_seat_cards_are_asked_for_only_if_none_is_known(new_show, begins, seats_read):
    show = new_show(3, start=0)
    for seat in show.seats[seats_read:]:
        seat.covered = True
    show.wait(1)
    show.type("E1" if begins == "with an event card" else "1")
    assert ("lay" in show.prompt.lower() and "place" in show.prompt) == (not seats_read)


def test_a_place_is_claimed_only_by_a_named_card_that_is_clear_of_the_others(new_show):
    show = new_show(seats=False)
    for card, seat, across in (("H7", ANN, 0), (None, BEN, 0), ("H8", ANN, 40)):
        show.lay(card, seat, "seat", at=(across, 0))
        show.wait(1)
    assert "Ben" in show.prompt and "place" in show.prompt


def test_an_event_card_may_be_turned_up_on_a_seat_card(show):
    show.lay("E1", ANN, "seat", at=(25, 0))
    show.wait(1)
    assert not show.referee.between_events


def test_a_rematch_from_photos_sets_aside_the_first_photo_only(new_show):
    show = new_show(start=0)
    show.referee.watch.first_view_is_old = True
    for n in (1, 2):
        things = [show.lay(f"E{n}"), show.lay(f"H{n}", ANN), show.lay(f"H1{n}", BEN)]
        show.photograph()
        show.take(*things)
    assert show.entries == [["H2", "H12"]] and "Ann enters Horse 2" in show.said


def test_after_resuming_a_horse_of_an_earlier_show_may_be_laid_again(show):
    show.take(show.first_show())
    show.type("2")
    show.restart()
    show.wait(1)
    show.enter("E5", "H1", "H14")
    assert show.entries[4] == ["H1", "H14"]


def test_after_resuming_an_event_that_nobody_entered_takes_no_late_horses(show):
    show.type("E1", "pass", "pass")
    show.restart()
    show.lay("H1", ANN), show.lay("H2", BEN)
    show.wait(4)
    assert show.entries == [[]]


def test_entries_may_land_a_moment_before_the_first_event_card(show):
    show.lay("H1", ANN), show.lay("H2", BEN)
    show.wait(0.5)
    show.enter("E1")
    assert show.entries == [["H1", "H2"]]


def test_an_event_card_may_be_pushed_into_place_while_the_first_entry_is_swapped(show):
    event, first = show.enter("E1", "H1", wait=0.5)
    show.carry(event, at=(0, 80))
    show.take(first)
    show.wait(3)
    assert not show.was_asked and not show.referee.between_events


def test_an_event_card_that_hangs_just_above_the_table_opens_nothing(show):
    show.teach_the_plane()
    show.lay("E1", scale=1.22)
    show.wait(6)
    assert show.referee.between_events


def test_two_event_cards_that_lay_there_at_first_are_asked_about(new_show):
    show = new_show(start=0)
    show.lay("E2", at=(80, 0))
    show.enter("E1", "H1", "H2", wait=2)
    show.confer()
    assert show.asked.startswith("Which event")


def test_event_cards_that_are_turned_one_after_the_other_are_rivals_unless_time_has_passed(new_show):
    for pause, are_rivals in ((0.5, True), (2.5, False)):
        show = new_show()
        show.enter("E2", wait=pause)
        show.lay("E1", at=(80, 0)), show.lay("H1", ANN), show.lay("H2", BEN)
        show.wait(3.3)
        assert show.asked.startswith("Which event") == are_rivals


def test_the_rival_that_was_not_played_is_the_next_event(show):
    show.enter("E2", wait=0)
    show.lay("E1", at=(80, 0))
    show.wait(0.5)
    horses = [show.lay("H1", ANN), show.lay("H2", BEN)]
    show.wait(3.3)
    show.answer("Event 1")
    show.take(*horses)
    show.wait(1)
    assert show.referee.lineup.event.id == "E2" and not show.referee.between_events


def test_a_rival_that_the_event_card_is_put_on_needs_no_answer(show):
    event = show.enter("E1", wait=0)[0]
    show.lay("E2", at=(80, 0))
    show.wait(0.5)
    show.carry(event, at=(80, 0))
    show.wait(0.5)
    show.lay("H1", ANN), show.lay("H2", BEN)
    show.wait(2)
    assert show.record["events"][0]["event"] == "E1" and not show.was_asked


@pytest.mark.parametrize("sign", ["the ribbon is won", "all is cleared unread", "the next card comes"])
def test_an_unfinished_event_is_over_when(new_show, sign):
    show = new_show(3)
    event, *horses = show.enter("E1", "H1", "H2", wait=2)
    if sign == "all is cleared unread":
        horses.append(show.lay(None, CLEO))
        show.wait(1.5)
        show.take(*horses)
    if sign == "the ribbon is won":
        show.carry(event, BEN, "won")
        show.take(horses[1])
    else:
        show.take(event)
    if sign == "the next card comes":
        show.lay("E2", at=(90, 0))
    show.wait(2)
    assert "Who won it?" in show.asked


def test_a_ribbon_that_is_pushed_across_the_middle_settles_no_dead_heat(show):
    event, *_ = show.enter("D", "H18", "H19")
    show.carry(event, at=(0, 75))
    show.wait(1.5)
    assert show.entries == [] and "Who takes the ribbon?" in show.asked


@pytest.mark.parametrize("card", ["an assist", "a horse in doubt", "a nudged horse", "an earlier horse", "an entry"])
def test_the_next_event_has_not_begun_with(new_show, card):
    show = new_show(3)
    show.teach_the_plane()
    spare = show.lay("H9", ANN, "hand")
    show.wait(1)
    show.enter("E1", "H1", wait=3)
    if card == "an earlier horse":
        show.lay("H8", ANN, "hand", at=(0, 10))
        show.wait(1)
    show.lay("E2", at=(80, 0))
    show.wait(1)
    spare.x += 12 * (card == "a nudged horse")
    if card in ("an assist", "a horse in doubt"):
        show.lay("A1" if card == "an assist" else "H8", at=(400, 250), scale=1 if card == "an assist" else 1.17)
    if card == "an entry":
        show.lay("H2", BEN)
    show.wait(2)
    assert show.referee.lineup.event.id == "E1"


@pytest.mark.parametrize("why", ["is named", "has just come", "has been covered since", "came during the last event"])
def test_a_card_that_lies_alone_in_the_middle_is_not_asked_about_if_it(show, why):
    things = show.enter("E1", "H1", wait=0)
    card = show.lay("choose-hunter" if why == "is named" else None, at=(90, 0))
    card.washed_out = why != "came during the last event"
    things.append(show.lay("H2", BEN))
    show.wait(1)
    show.take(*things)
    card.washed_out = False
    show.wait({"has just come": 1.5, "has been covered since": 2.5}.get(why, 4))
    card.covered = why == "has been covered since"
    show.wait(0.3)
    assert not show.asked


def test_a_used_event_card_that_lies_in_the_middle_with_nothing_entered_is_left_alone(show):
    show.play("E1", "H1", "H2")
    show.type(*"1212121212", "1")
    event = show.enter("E1", wait=5)[0]
    show.take(event)
    show.wait(3)
    assert show.result["status"] == "playoff" and not show.was_asked


@pytest.mark.parametrize("move", ["is nudged", "is carried to an entry's side", "gets an assist"])
def test_a_ribbon_is_not_played_again_because_it(show, move):
    event, *horses = show.enter("E1", "H1", "H2")
    show.take(*horses)
    show.wait(3)
    if move == "is nudged":
        event.x += 15
    else:
        show.carry(event, at=(0, -100))
    show.wait(1)
    show.lay("A1" if move == "gets an assist" else "H3", ANN)
    show.wait(2)
    assert show.referee.between_events and not show.was_asked


def test_an_event_card_whose_ribbon_was_given_by_key_may_be_played_again(show):
    event = show.enter("E1")[0]
    show.referee.give_ribbon(BEN)
    show.take(event)
    show.wait(3)
    show.enter("E1")
    assert not show.referee.between_events


def test_a_missed_event_is_not_forgotten_because_another_card_comes_back(show):
    show.take(*show.enter("E1", wait=4))
    show.wait(2)
    show.enter("E2")
    assert "Event 1. Who won it?" in show.asked


def test_an_event_that_was_not_played_has_no_result(show):
    show.take(*show.enter("E1", "H1"))
    show.wait(2)
    show.answer("It was not played")
    assert not any(each.kind == "result" for each in show.heard) and "ribbon" not in show.said.split("?")[-1]


def test_a_missed_event_is_no_longer_asked_about_once_play_is_undone_past_it(show):
    show.play("E1", "H1", "H2")
    show.take(*show.enter("E2", wait=4))
    show.wait(2)
    show.referee.undo()
    assert not show.asked


def test_the_last_result_is_announced_again_when_its_own_doubt_is_settled(show):
    show.play("E1", "H1", "H2")
    show.take(*show.enter("E2", wait=4))
    show.wait(2)
    show.answer("Ann")
    show.type("Ann: A1")
    assert show.record["events"] == [{"event": "E1", "entries": {"Ann": ["H1"], "Ben": ["H2"]}}, {"winner": "Ann"}]


def test_an_event_without_its_choice_is_guessed_to_have_no_winner(show):
    show.take(*show.enter("C1", "H1", "H2", wait=0.8))
    show.enter("E2")
    assert show.entries == [[]] and "Who won it?" in show.asked
    show.answer("Ann")
    assert show.record["events"] == [{"winner": "Ann"}]


def test_a_playoffs_ribbon_is_not_guessed_to_be_an_onlookers(new_show):
    show = new_show(3)
    show.type(*"121212121233")
    event, horse = show.enter("E1", "H1")
    show.take(horse)
    show.carry(event, CLEO, "won")
    show.wait(2)
    assert "Who won it?" in show.asked and "Cleo" not in show.answers and not show.match.fault


def test_a_used_event_card_that_is_cleared_unfinished_leaves_the_log_sound(show):
    show.play("E1", "H1", "H2")
    show.wait(2)
    show.take(*show.enter("E1", "H3"))
    show.wait(3)
    assert len(show.entries) == 1 and not show.match.fault


def test_an_event_of_which_only_unread_cards_were_seen_is_asked_about_however_short(show):
    things = [show.lay("E1"), show.lay(None, ANN)]
    show.wait(1)
    show.take(*things)
    show.wait(2)
    assert "Who won it?" in show.asked


def test_a_doubt_that_arises_just_as_the_next_event_opens_is_let_go(show):
    show.enter("E1", "H1", "H2")
    show.lay(None, ANN, "assist")
    show.wait(0.3)
    show.lay("E2", at=(80, 0))
    show.wait(1)
    assert "could not read" not in show.said


def test_undoing_a_late_assist_leaves_the_event_in_the_log(show):
    show.enter("E1", "H1", "H2")
    show.lay("A1", ANN, "assist")
    show.confer()
    show.referee.undo()
    show.wait(2)
    assert show.entries == [["H1", "H2"]] and show.referee.between_events and not show.asked


def test_undoing_while_the_next_event_is_open_does_not_take_its_cards_for_the_last(show):
    show.play("E1", "H1", "H2")
    show.enter("E2", "H3", wait=0.3)
    show.referee.undo()
    show.wait(2)
    assert show.entries == [] and "taken back" not in show.asked


@pytest.mark.parametrize("shown", ["for the last event", "lying ready, and then covered by a hand in the air"])
def test_a_choose_card_settles_nothing_if_it_was(show, shown):
    show.teach_the_plane()
    choose = show.lay("choose-hunter", at=(80, 0), scale=1 if shown == "for the last event" else 1.17)
    show.wait(2)
    show.take(shown == "for the last event" and choose)
    show.wait(1)
    show.enter("C1", "H1", "H2", wait=3)
    assert show.entries == []


def test_of_two_choose_cards_that_are_laid_in_turn_the_later_counts(show):
    show.enter("C1")
    for n, kind in enumerate(("jumper", "hunter"), 1):
        show.lay(f"choose-{kind}", at=(80 * n, 0))
        show.wait(1.5)
    show.lay("H1", ANN), show.lay("H2", BEN)
    show.wait(1)
    assert show.record["events"][0]["choice"] == "hunter"


def test_a_choose_card_that_is_laid_for_the_next_event_does_not_change_the_last(show):
    show.lay("choose-jumper", at=(80, 0))
    _, *horses = show.enter("C1", "H1", "H2")
    show.take(*horses)
    show.wait(1)
    show.lay("choose-hunter", at=(160, 0))
    show.wait(2)
    assert show.record["events"][0]["choice"] == "jumper"


def test_a_choose_card_that_lies_ready_is_taken_for_a_typed_dealers_choice(show):
    show.lay("choose-hunter", at=(80, 0))
    show.wait(1)
    show.type("C1")
    show.lay("H1", ANN), show.lay("H2", BEN)
    show.wait(2)
    assert show.record["events"][0]["choice"] == "hunter"


def test_the_rival_that_is_left_lying_when_the_ribbon_is_taken_is_not_taken_for_the_one_played(show):
    show.lay("E2", at=(80, 0))
    show.take(*show.enter("E1", "H1", "H2", wait=0.7))
    show.wait(2)
    assert show.asked.startswith("Which event")


def test_a_card_that_is_read_before_the_seat_cards_is_not_lost(new_show):
    show = new_show(start=0)
    for seat in show.seats:
        seat.covered = True
    show.lay("E1")
    show.wait(1)
    for seat in show.seats:
        seat.covered = False
    show.wait(1)
    show.lay("H1", ANN), show.lay("H2", BEN)
    show.confer()
    assert show.entries == [["H1", "H2"]]


def test_a_late_assist_that_was_read_but_not_yet_announced_survives_a_restart(show):
    things = [*show.enter("E1", "H1", "H2"), show.lay("A1", ANN, "assist")]
    show.wait(0.8)
    show.take(*things)
    show.restart()
    show.wait(3)
    assert show.entries == [["H1 A1", "H2"]]


def test_an_assist_that_was_laid_while_the_app_was_off_is_asked_about_however_soon_it_goes(show):
    show.enter("E1", "H3", wait=1), show.lay("H4", BEN)
    show.wait(1)
    assist = show.lay("A1", ANN, "assist")
    show.restart()
    show.wait(1)
    show.take(assist)
    show.wait(5)
    assert show.entries == [] and show.asked == "Did Ann play Assist 1?"


def test_after_resuming_a_ribbon_that_the_table_gave_is_not_played_again(show):
    event, horse = show.enter("E1", "H1")
    show.referee.give_ribbon(BEN)
    show.take(horse), show.carry(event, BEN, "won")
    show.restart()
    show.wait(3)
    assert show.referee.between_events


def test_after_resuming_a_horse_that_goes_back_to_its_stable_takes_no_assist_there(show):
    show.lay("A1", BEN, "seat", at=(-75, -20))
    show.wait(2)
    *_, horse = show.enter("E1", "H3", "H2")
    show.restart()
    show.wait(2)
    show.carry(horse, BEN, "seat", at=(-75, 20))
    show.wait(5)
    assert show.entries == [["H3", "H2"]] and not show.was_asked
