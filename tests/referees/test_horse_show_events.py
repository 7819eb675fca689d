"""From one event to the next: event cards, choices, ties, missed events, undo and the playoff."""

import pytest

from companion import CompanionError, score_record
from tests.ideal_table import ANN, BEN


def test_event_cards_may_stay_face_up_in_a_row(show):
    for n in (1, 2, 3):
        event = show.lay(f"E{n}", at=(75 * n - 150, 0))
        show.wait(1)
        horses = [show.lay(f"H{n}", ANN), show.lay(f"H1{n}", BEN)]
        show.wait(1)
        show.take(*horses)
        event.x += 12
        show.wait(1)
    assert [each["event"] for each in show.record["events"]] == ["E1", "E2", "E3"] and not show.was_asked
    assert show.referee.between_events


def test_the_next_event_card_may_be_turned_while_a_player_is_still_choosing(show):
    show.enter("E1", "H1", wait=2)
    show.lay("E2", at=(80, 0))
    show.wait(2)
    show.lay("H2", BEN)
    show.confer()
    assert show.record["events"] == [{"event": "E1", "entries": {"Ann": ["H1"], "Ben": ["H2"]}}]
    assert show.referee.lineup.event.id == "E2" and not show.was_asked


def test_an_event_card_that_is_pushed_into_place_has_not_been_won(show):
    event, _ = show.enter("E1", "H1", wait=0)
    show.carry(event, at=(0, 80))
    show.wait(2)
    show.lay("H2", BEN)
    show.confer()
    assert show.entries == [["H1", "H2"]] and not show.was_asked


@pytest.mark.parametrize("first_horse", ["H1", None])
def test_an_event_card_may_be_picked_up_to_be_read(show, first_horse):
    event, *_ = show.enter("E1", first_horse, wait=4)
    show.take(event)
    show.wait(3)
    show.things.append(event)
    show.wait(1)
    show.lay("H2", BEN), first_horse or show.lay("H1", ANN)
    show.confer()
    assert show.entries == [["H1", "H2"]] and not show.asked


def test_an_event_with_untaught_cards_costs_one_key_once_it_is_cleared(show):
    things = show.enter("E1", wait=0) + [show.lay(None, seat, by="art") for seat in (ANN, BEN)]
    show.wait(2)
    show.take(*things)
    show.wait(1.5)
    show.answer("Ben")
    assert show.record["events"] == [{"winner": "Ben"}] and not show.asked


def test_two_event_cards_turned_up_together_are_asked_about(show):
    show.lay("E2", at=(80, 0))
    show.enter("E1", "H1", "H2", wait=1.5)
    show.confer()
    assert show.asked.startswith("Which event") and show.entries == []
    show.answer("Event 1")
    assert show.record["events"][0]["event"] == "E1"


def test_an_event_card_that_is_only_handled_is_no_event(show):
    show.take(*show.enter("E2", wait=0))
    show.wait(2)
    show.enter("E1", "H1", "H2")
    assert show.record["events"][0]["event"] == "E1" and not show.was_asked


def test_a_used_event_card_is_refused(show):
    show.play("E1", "H1", "H2")
    show.wait(2)
    show.enter("E1", "H3", "H4", wait=1.5)
    assert "already been used" in show.asked and len(show.entries) == 1
    show.answer("Allow it this time")
    assert len(show.entries) == 2


def test_an_unread_card_where_events_are_turned_up_is_pointed_out(show):
    show.play("E1", "H1", "H2")
    show.enter(None, "H3", "H4", wait=1.5)
    assert "can't read a card" in show.asked
    show.type("E2")
    assert show.entries[1] == ["H3", "H4"]


def test_a_dealers_choice_waits_for_a_choose_card_and_the_newest_wins(show):
    things = show.enter("C1", "H1", "H2")
    assert not show.asked and show.answers == ["Jumper", "Hunter", "Dressage", "Equitation"]
    show.wait(5.5)
    assert "Dealer's choice" in show.asked
    show.lay("choose-hunter", at=(80, 0))
    show.wait(1)
    show.take(*things)
    show.wait(1)
    show.enter("C2", "H3", "H4", wait=1)
    assert show.result["events"][1]["type"] == "hunter"
    show.lay("choose-jumper", at=(160, 0))
    show.wait(1)
    assert [(each["type"], each["winner"]) for each in show.result["events"]] == [("hunter", "Ann"), ("jumper", "Ben")]


def test_a_choose_card_may_be_shown_and_taken_away_again(show):
    show.enter("C1")
    choose = show.lay("choose-hunter", at=(80, 0))
    show.wait(1)
    show.take(choose)
    show.lay("H1", ANN), show.lay("H2", BEN)
    show.wait(1)
    assert show.record["events"][0]["choice"] == "hunter"


def test_of_choose_cards_that_lie_ready_the_one_that_is_moved_counts(show):
    cards = [show.lay(f"choose-{kind}", at=(80 * n, 200)) for n, kind in enumerate(("jumper", "hunter"))]
    show.wait(1)
    show.enter("C1", "H1", "H2", wait=2.5)
    assert show.entries == []
    show.carry(cards[1], at=(80, 0))
    show.wait(1)
    assert show.record["events"][0]["choice"] == "hunter"


def test_equal_tbs_are_settled_by_who_takes_the_ribbon_or_by_key(show):
    event, *_ = show.enter("D", "H18", "H19", wait=1.5)
    assert "Who takes the ribbon?" in show.asked and show.entries == []
    show.carry(event, BEN, "won")
    show.wait(1)
    assert show.record["events"][0]["winner"] == "Ben"
    show.referee.undo()
    show.wait(1.5)
    show.answer("Ann")
    assert show.result["events"][0]["winner"] == "Ann"


def test_a_missed_event_costs_one_key(show):
    show.take(*show.enter("E1", "H1"))
    show.wait(2)
    assert show.asked == "I missed part of Event 1. Who won it?"
    show.answer("Ben")
    assert show.record["events"] == [{"winner": "Ben"}] and not show.asked
    assert score_record(show.record, show.match.deck)["events"][0]["by"] == "table"


def test_play_goes_on_past_a_missed_event_and_the_question_outlasts_a_restart(show):
    show.play("E1", "H1")
    show.play("E2", "H3", "H4"), show.play("E3", "H5", "H6"), show.play("E4", "H7", "H8")
    assert [event["host"] for event in show.result["events"]] == ["Ann", "Ann", "Ann", "Ben"]
    show.restart()
    assert "Event 1. Who won it?" in show.asked
    show.answer("Ann")
    assert show.result["ribbons"] == {"Ann": 1, "Ben": 3} and not show.asked


def test_whoever_takes_the_ribbon_of_a_missed_event_has_it_until_the_table_answers(show):
    event, horse = show.enter("E1", "H1")
    show.take(horse)
    show.carry(event, BEN, "won")
    show.wait(2)
    assert show.record["events"] == [{"winner": "Ben"}] and "Who won it?" in show.asked
    show.answer("It was not played")
    assert show.entries == []


def test_an_event_left_with_a_doubt_keeps_its_cards_if_the_table_agrees_on_the_winner(show):
    things = show.enter("E1", "H1", "H2", wait=0)
    things.append(show.lay(None, ANN, "assist"))
    show.wait(2)
    show.take(*things)
    show.enter("E2")
    assert "could not read all of Event 1" in show.said
    show.answer("Ben")
    assert show.entries == [["H1", "H2"]] and not show.asked


def test_an_event_of_which_no_entry_was_seen_is_asked_about(show):
    show.take(*show.enter("E1", wait=4))
    show.play("E2", "H3", "H4")
    assert "Event 1. Who won it?" in show.asked and len(show.entries) == 1
    show.answer("Ann")
    assert [event["winner"] for event in show.result["events"]] == ["Ann", "Ben"]


def test_an_event_whose_card_was_never_seen_is_asked_about(show):
    show.play("E1", "H1", "H2")
    horses = [show.lay("H3", ANN), show.lay("H4", BEN)]
    show.wait(2)
    show.take(*horses)
    show.wait(1)
    assert show.asked == "I missed part of event 2. Who won it?"


@pytest.mark.parametrize("mode", ["table", "show", "keys"])
def test_a_whole_game_can_be_kept_with_one_key_an_event(new_show, mode):
    show = new_show(2, mode)
    show.type(*"121212121212")
    assert show.result["status"] == "playoff"
    show.type("2")
    assert show.result["winners"] == ["Ben"] and show.result["ribbons"] == {"Ann": 6, "Ben": 6}


def test_a_ribbon_that_the_table_gave_opens_no_event_again(show):
    event, _ = show.enter("E1", "H1")
    show.referee.give_ribbon(BEN)
    show.carry(event, BEN, "won")
    show.wait(1)
    assert show.referee.between_events and show.record["events"] == [{"winner": "Ben"}]


def test_an_answer_to_an_older_question_is_refused(new_show):
    show = new_show(2, "keys")
    old = show.referee.question
    show.type("1")
    with pytest.raises(CompanionError, match="no longer open"):
        show.referee.answer(old.id, 1)
    assert len(show.entries) == 1


def test_an_event_that_is_taken_back_is_not_scored_again_until_a_card_changes(show):
    *_, horse = show.enter("E1", "H1", "H2")
    show.referee.undo()
    show.wait(2)
    assert show.entries == [] and "taken back" in show.asked
    show.take(horse)
    show.wait(0.5)
    show.lay("H3", BEN)
    show.confer()
    assert show.entries == [["H1", "H3"]]


def test_an_event_that_is_done_again_is_not_scored_twice(show):
    show.enter("E1", "H1", "H2")
    show.referee.undo(), show.referee.redo()
    show.wait(3)
    assert len(show.entries) == 1 and not show.asked


def test_an_event_that_is_taken_back_and_cleared_away_stays_out(show):
    things = show.enter("E1", "H1", "H2")
    show.referee.undo()
    show.take(*things)
    show.play("E2", "H3", "H4")
    assert show.entries == [["H3", "H4"]] and not show.asked


def test_resuming_does_not_score_again_what_still_lies_there(show):
    show.enter("E1", "H1", "H2")
    show.restart()
    show.wait(3)
    show.lay("A1", BEN, "assist")
    show.wait(1)
    assert show.entries == [["H1", "H2 A1"]]


def test_after_resuming_a_horse_left_lying_is_no_entry(show):
    show.first_show()
    show.lay("E4")
    show.restart()
    show.wait(1)
    show.lay("H14", BEN)
    show.wait(3)
    assert len(show.entries) == 3 and "Waiting for Ann" in show.prompt


def test_a_rematch_does_not_begin_with_the_last_games_cards(new_show):
    show = new_show(start=0)
    show.referee.watch.first_view_is_old = True
    show.lay("E1"), show.lay("H1", ANN), show.lay("H2", BEN)
    show.wait(3)
    assert show.entries == [] and show.referee.between_events


def test_in_the_playoff_won_cards_count_only_once_they_are_laid_again(show):
    show.type(*"1212121212")
    for n, seat in ((1, ANN), (2, BEN)):
        event, *horses = show.enter(f"E{n}", *((f"H{n}", "pass") if seat == ANN else ("pass", f"H{n}")))
        show.take(horses[1 - seat])
        show.carry(horses[seat], seat, "won", at=(25, 0)), show.carry(event, seat, "won")
        show.wait(1)
    show.wait(2)
    assert show.result["status"] == "playoff" and show.referee.between_events
    for thing in show.things[2:][::-1]:
        show.carry(thing, at=(8 * len(thing.card.id), 0))
        show.wait(0.5)
    show.wait(4)
    show.clear()
    show.enter("E2", "H2", "H1")
    assert show.result["winners"] == ["Ann"] and not show.was_asked


def test_photos_are_settled_tables(new_show):
    show = new_show(start=0)
    for n in (1, 2):
        things = [show.lay(f"E{n}"), show.lay(f"H{n}", ANN), show.lay(f"A{n}", ANN, "assist"), show.lay(f"H1{n}", BEN)]
        show.photograph()
        show.take(*things)
    assert show.entries == [["H1 A1", "H11"], ["H2 A2", "H12"]]


def test_a_film_that_ends_as_the_last_card_lands_is_still_scored(show):
    show.enter("E1", "H1", "H2", wait=0.3)
    show.referee.source_ended()
    assert show.entries == [["H1", "H2"]]


def test_typing_plays_an_event_and_amends_it(new_show):
    show = new_show(2, "keys")
    show.type("E1", "horse 2", "H3")
    assert show.result["events"][0]["winner"] == "Ben"
    show.type("ann: assist 1")
    assert show.result["events"][0]["winner"] == "Ann"
    show.referee.undo()
    show.type("C1", "H5", "H6")
    show.referee.undo()
    show.type("H7", "choose hunter")
    assert show.entries == [["H2", "H3"], ["H5", "H7"]]


def test_a_typed_card_that_is_barred_is_refused_and_may_be_allowed(new_show):
    show = new_show(2, "keys")
    show.type("E1", "H1", "H2", "E2", "H1")
    assert "already been played" in show.asked
    show.type("1", "H4")
    assert show.record["events"][1] == {"event": "E2", "entries": {"Ann": ["H1"], "Ben": ["H4"]}, "override": True}


def test_camera_and_keyboard_mix(show):
    show.enter("E1", "H1")
    show.type("A1")
    assert show.asked == "Whose is Assist 1?"
    show.type("1", "H2")
    assert show.entries == [["H1 A1", "H2"]]


def test_an_event_that_is_left_lying_unfinished_ends_when_the_next_is_played(show):
    show.enter("E1", "H1", wait=3)
    show.lay("E2", at=(80, 0))
    show.wait(1)
    show.lay("H3", ANN, "assist", at=(0, 60))
    show.wait(0.5)
    assert show.referee.lineup.event.id == "E2" and "Event 1. Who won it?" in show.asked


def test_a_late_card_that_is_never_read_is_still_asked_about_in_the_next_event(show):
    things = show.enter("E1", "H1", "H2")
    things.append(show.lay(None, ANN, "assist"))
    show.wait(2)
    show.take(*things)
    show.wait(1)
    show.enter("E2")
    assert "Event 1. Who won it?" in show.asked and show.entries == [["H1", "H2"]]


@pytest.mark.parametrize("why", ["is brief", "is covered", "is in the air", "is beside a card", "is by a seat"])
def test_an_unread_card_is_no_event_card_if_it(show, why):
    show.play("E1", "H1", "H2")
    if why == "is beside a card":
        show.lay("choose-hunter", at=(55, 0))
    card = show.lay(None, ANN if why == "is by a seat" else None, "won", scale=1.32 if why == "is in the air" else 1)
    show.wait(1.5 if why == "is brief" else 2.1 if why == "is covered" else 4)
    card.covered = why == "is covered"
    show.wait(0.3)
    assert not show.asked


def test_an_unread_card_that_lay_in_the_middle_from_the_start_is_no_event_card(new_show):
    show = new_show(start=0)
    show.lay(None)
    show.wait(4)
    assert not show.was_asked


@pytest.mark.parametrize("answer", ["Event 2", "Go on without it"])
def test_a_doubtful_event_card_is_offered_among_events_only(show, answer):
    show.play("E1", "H1", "H2")
    show.lay(None, candidates=tuple(map(show.match.deck.get, ("E2", "H9"))))
    show.wait(3)
    assert show.answers == ["Event 2", "Go on without it"]
    show.answer(answer)
    show.wait(1)
    assert not show.asked and show.referee.between_events == (answer == "Go on without it")


def test_an_event_card_that_is_swapped_at_once_is_no_rival(show):
    show.take(*show.enter("E1", wait=0))
    show.wait(0.3)
    show.lay("E2", at=(80, 0))
    show.wait(0.5)
    show.lay("H1", ANN), show.lay("H2", BEN)
    show.wait(1.5)
    assert show.record["events"][0]["event"] == "E2" and not show.was_asked


def test_an_event_card_that_is_turned_after_an_entry_is_the_next_and_no_rival(show):
    show.lay("E1"), show.lay("H1", ANN)
    show.wait(1.6)
    show.lay("E2", at=(80, 0)), show.lay("H2", BEN)
    show.confer()
    assert show.record["events"][0]["event"] == "E1" and not show.was_asked


def test_an_event_card_that_lay_there_at_first_gives_way_to_one_that_is_turned_up(new_show):
    show = new_show(start=0)
    show.lay("E1", at=(80, 0))
    show.wait(1)
    show.enter("E2", "H1", "H2")
    assert show.record["events"][0]["event"] == "E2" and not show.was_asked


def test_a_dealers_choice_is_not_hurried_while_a_player_is_still_choosing(show):
    show.enter("C1", "H1", wait=7)
    assert not show.was_asked


def test_a_dead_heat_that_play_goes_past_is_settled_by_one_key_and_keeps_its_cards(show):
    show.take(*show.enter("D", "H18", "H19", wait=0.8))
    show.enter("E2")
    show.answer("Ann")
    assert show.record["events"] == [{"event": "D", "entries": {"Ann": ["H18"], "Ben": ["H19"]}, "winner": "Ann"}]


def test_a_ribbon_taken_by_a_player_who_is_not_level_settles_no_dead_heat(new_show):
    show = new_show(3)
    event, *_ = show.enter("D", "H18", "H19", "H1")
    show.carry(event, 2, "won")
    show.wait(1.5)
    assert show.entries == [] and "Who takes the ribbon?" in show.asked


def test_a_barred_horse_is_pointed_out_while_the_others_are_still_choosing(show):
    show.play("E1", "H1", "H2")
    show.enter("E2", "H1", wait=1.6)
    assert "already been played" in show.asked


def test_a_doubt_is_not_put_while_another_player_is_still_choosing(show):
    show.enter("E1", "H1", wait=0)
    show.lay(None, ANN, "assist")
    show.wait(4)
    assert not show.was_asked


def test_the_table_is_told_when_all_the_cards_are_in(show):
    show.enter("E1", "H1", "H2", wait=0.3)
    assert "adding up" in show.prompt


def test_nothing_opens_after_the_last_event(show):
    show.type(*"1" * 12)
    show.enter("E1", "H1", "H2")
    assert "hosted by" not in show.said


def test_an_event_card_in_the_air_opens_nothing(show):
    show.lay("E1", height=300)
    show.wait(3)
    assert show.referee.between_events


def test_a_rival_event_card_that_is_taken_back_needs_no_answer(show):
    rival = show.lay("E2", at=(80, 0))
    show.enter("E1", wait=0)
    show.take(*(each for each in show.things if each.card.id == "E1"))
    show.wait(1)
    show.lay("H1", ANN), show.lay("H2", BEN)
    show.wait(1.5)
    assert show.record["events"][0]["event"] == rival.card.id and not show.was_asked


def test_an_event_card_that_is_taken_with_nothing_entered_ends_that_event(show):
    show.take(*show.enter("E1", wait=4))
    show.wait(2)
    assert "Event 1. Who won it?" in show.asked


def test_a_ribbon_that_is_moved_about_the_middle_is_nobodys(show):
    event, horse = show.enter("E1", "H1")
    show.take(horse)
    show.carry(event, at=(-50, 130))
    show.wait(2)
    assert show.result["ribbons"] == {"Ann": 0, "Ben": 0}


def test_an_event_card_that_lay_there_at_first_and_is_tidied_away_was_not_played(new_show):
    show = new_show(start=0)
    event = show.lay("E1")
    show.wait(5)
    show.take(event)
    show.wait(2)
    assert not show.was_asked


def test_passes_that_come_and_go_between_events_are_no_missed_event(show):
    show.play("E1", "H1", "H2")
    passes = [show.lay("pass", ANN), show.lay("pass", BEN)]
    show.wait(2)
    show.take(*passes)
    show.wait(1)
    assert not show.was_asked


@pytest.mark.parametrize("card", ["an assist", "a horse in the air", "a horse that is nudged"])
def test_an_event_is_not_over_because_the_next_card_is_up_and_there_comes(show, card):
    spare = show.lay("H9", ANN, "hand")
    show.wait(1)
    show.enter("E1", "H1", wait=2)
    show.lay("E2", at=(80, 0))
    show.wait(1)
    if card == "a horse that is nudged":
        spare.x += 12
    else:
        show.lay("A1" if card == "an assist" else "H8", ANN, "won", height=100 * (card != "an assist"))
    show.wait(2)
    assert show.referee.lineup.event.id == "E1"


def test_a_ribbon_that_goes_back_to_the_middle_is_not_played_with_the_horses_that_lay_there(show):
    event, *_ = show.enter("E1", "H1", "H2")
    show.carry(event, BEN, "won")
    show.wait(1)
    show.carry(event)
    show.wait(2)
    assert show.referee.between_events


def test_the_playoffs_card_may_be_turned_up_by_a_seat_and_the_last_ribbon_is_not_taken_for_it(show):
    show.play("E1", "H1", "H2")
    show.type(*"1212121212")
    event, *horses = show.enter("E2", "H4", "H3")
    show.take(*horses)
    show.carry(event, at=(0, 90))
    show.wait(2)
    assert show.result["status"] == "playoff" and show.referee.between_events
    show.clear()
    show.lay("E1", BEN, "hand")
    show.wait(2)
    assert show.referee.between_events
    show.lay("H5", ANN), show.lay("H6", BEN)
    show.wait(2)
    assert show.result["winners"] == ["Ben"]


def test_a_ribbon_that_is_kept_near_the_middle_is_no_rival_of_the_next_event_card(show):
    event, *horses = show.enter("E1", "H1", "H2")
    show.take(*horses)
    show.wait(0.5)
    show.take(event)
    show.wait(2.5)
    show.lay("E1", at=(0, -95))
    show.wait(1)
    show.enter("E2", "H3", "H4", wait=2)
    assert len(show.entries) == 2 and not show.was_asked


def test_an_event_that_was_put_right_teaches_nothing_about_where_horses_are_entered(show):
    spares = show.lay("E1"), show.wait(1), show.lay("H1", 0, at=(-230, 0)), show.lay("H11", 1, at=(230, 0))
    show.wait(1.5)
    show.referee.undo()
    show.type("2")
    show.take(*spares)
    show.wait(2)
    show.enter("E2", "H2", "H12")
    assert show.entries == [[], ["H2", "H12"]] and not show.was_asked
