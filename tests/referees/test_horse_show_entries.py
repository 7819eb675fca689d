"""Which cards on the table are entries, and whose."""

from dataclasses import replace

import pytest

from tests.ideal_table import ANN, BEN, CLEO, Thing


def test_an_event_is_scored_once_and_only_when_it_has_settled(show):
    show.enter("E1", "H1")
    assert show.prompt == "Waiting for Ben."
    show.lay("H2", BEN)
    show.wait(0.4)
    assert show.entries == []
    show.confer()
    assert show.entries == [["H1", "H2"]]
    show.wait(3)
    assert len(show.match.log) == 1 and not show.was_asked


def test_a_card_that_keeps_moving_elsewhere_delays_nothing(show):
    toy = show.lay("H9", ANN, "hand")
    show.wait(1)
    show.enter("E1", "H1", "H2", wait=0)
    for step in range(8):
        toy.x += 15 * (-1) ** step
        show.wait(0.1)
    assert show.entries == [["H1", "H2"]]


def test_a_card_held_still_in_the_air_is_neither_entered_nor_named(show):
    show.enter("E1", None, "H2")
    show.lay("H9", ANN, height=160), show.lay("A1", BEN, "assist", height=160)
    show.wait(4)
    assert show.entries == [] and not show.was_asked
    assert "Horse 9" not in show.said


def test_an_assist_with_a_poor_outline_is_asked_about_and_not_dropped(show):
    show.enter("E1", "H1")
    show.lay("A1", ANN, "assist", scale=1.13)
    show.wait(1.5)
    show.lay("H2", BEN)
    show.wait(3.3)
    assert show.asked.startswith("Was that card played (by Ann") and "Assist 1" not in show.said
    show.answer("Yes")
    assert show.entries == [["H1 A1", "H2"]]


def test_cards_that_lay_there_before_the_event_are_no_entries(show):
    show.lay("H9", ANN, "hand"), show.lay("A1", ANN, "assist")
    show.wait(1)
    show.enter("E1", None, "H2", wait=5)
    assert show.entries == [] and not show.was_asked
    show.lay("H1", ANN)
    show.confer()
    assert show.entries == [["H1", "H2"]]


def test_cards_lying_there_from_the_first_look_count_if_the_event_card_does(new_show):
    show = new_show(start=0)
    show.lay("E1"), show.lay("H1", ANN), show.lay("H2", BEN)
    show.wait(1)
    assert show.entries == []
    show.confer()
    assert show.entries == [["H1", "H2"]]


def test_a_stable_in_the_first_look_is_no_entry_in_a_later_event_and_gives_way_in_the_first(new_show):
    for event_is_there in (False, True):
        show = new_show(start=0)
        show.lay("H9", ANN, "won"), show.lay("H8", BEN, "won")
        show.wait(0 if event_is_there else 0.8)
        show.lay("E1")
        show.wait(3)
        assert len(show.entries) == event_is_there
        show.lay("H1", ANN), show.lay("H2", BEN)
        show.confer()
        assert show.entries == [["H1", "H2"]] and not show.was_asked


def test_a_card_of_an_open_hand_may_be_fidgeted_with_and_then_played(show):
    horse = show.lay("H1", ANN, "hand")
    show.wait(1)
    show.enter("E1", None, "H2")
    horse.x += 25
    show.wait(4)
    assert show.entries == [] and not show.was_asked
    show.carry(horse, ANN)
    show.wait(0.3)
    horse.x += 12
    show.confer()
    assert show.entries == [["H1", "H2"]]


def test_a_card_put_on_a_stable_or_uncovered_there_is_no_entry(show):
    top = show.lay("H9", ANN, "won")
    show.wait(1)
    show.enter("E1", None, "H2")
    show.carry(show.lay("H7", ANN, "hand", height=60), ANN, "won")
    show.lay("H8", ANN, "won", at=(0, 30))
    show.wait(4)
    assert show.entries == [] and not show.was_asked and top


def test_a_hand_that_is_laid_out_after_the_event_opens_is_no_entry(show):
    show.enter("E1")
    hand = [show.lay(name, ANN, "hand", at=(70 * n, 0)) for n, name in enumerate(("H7", "H8", "A1", "H1"), -1)]
    show.wait(2.5)
    show.lay("H2", BEN)
    show.wait(1)
    assert show.entries == [] and "Ann enters" not in show.said
    show.take(*hand)
    show.lay("H8", ANN)
    show.wait(3)
    assert show.entries == [["H8", "H2"]]


def test_a_spare_horse_put_down_by_her_seat_does_not_unsettle_her_entry(show):
    show.enter("E1", "H1", wait=2.5)
    show.lay("H9", ANN, "hand", at=(-220, 0))
    show.lay("H2", BEN)
    show.confer()
    assert show.entries == [["H1", "H2"]] and not show.was_asked


def test_two_horses_side_by_side_are_asked_about(show):
    show.enter("E1", "H3", "H2", wait=0)
    second = show.lay("H4", BEN, "assist")
    show.wait(3.5)
    assert show.asked == "Ben: only one horse may enter. Is it Horse 4?" and show.answers == ["Horse 2", "Horse 4"]
    show.take(second)
    assert show.entries == []
    show.wait(2)
    assert show.entries == [["H3", "H2"]]


def test_a_horse_that_is_laid_on_another_replaces_it(show):
    show.enter("E1", "H1")
    show.lay("H3", ANN, angle=10), show.lay("H2", BEN)
    show.wait(1)
    assert show.entries == [["H3", "H2"]]


def test_a_horse_may_be_swapped_before_the_table_settles(show):
    *_, first = show.enter("E1", "H1", "H2", wait=0.3)
    show.take(first)
    show.wait(2)
    show.lay("H3", BEN)
    show.confer()
    assert show.entries == [["H1", "H3"]]


def test_a_horse_left_lying_is_no_entry_until_it_is_laid_again(show):
    loser = show.first_show()
    show.enter("E4", None, "H14")
    loser.covered = True
    show.wait(1)
    loser.covered, loser.x = False, loser.x + 8
    show.wait(4)
    assert len(show.entries) == 3 and not show.was_asked
    show.take(loser)
    show.wait(0.6)
    show.things.append(loser)
    show.confer()
    assert show.entries[3] == ["H3", "H14"]


def test_the_prompt_says_that_a_horse_left_lying_must_be_laid_again(show):
    show.first_show()
    show.enter("E4", None, "H14")
    assert show.prompt.startswith("Waiting for Ann. Horse 3 lay there already")


def test_a_horse_that_is_put_away_after_the_next_event_opens_is_no_entry(show):
    loser = show.first_show()
    show.enter("E4", None, "H14")
    show.carry(loser, ANN, "won", at=(-20, 80))
    show.wait(4)
    assert len(show.entries) == 3 and not show.was_asked


def test_a_loser_who_pushes_her_horse_aside_has_not_entered_it(show):
    event, loser, winner = show.enter("E1", "H1", "H2")
    show.take(event, winner)
    show.enter("E2", None, "H4")
    show.carry(loser, ANN, "assist")
    show.wait(4)
    assert show.prompt == "Waiting for Ann." and not show.was_asked


def test_a_winner_who_tucks_her_horse_under_the_ribbon_late_has_not_entered_it(show):
    event, loser, winner = show.enter("E1", "H1", "H2")
    show.take(loser, winner)
    show.carry(event, BEN, "won")
    show.wait(3)
    show.enter("E2", "H3")
    show.lay("H2", BEN, "won", at=(60, 0))
    show.wait(4)
    assert len(show.entries) == 1 and not show.was_asked


def test_entries_that_come_before_the_event_card_count_if_everyones_do(show):
    show.play("E1", "H1", "H2")
    show.lay("H3", ANN), show.lay("H4", BEN)
    show.wait(2)
    show.enter("E2")
    show.wait(1)
    assert show.entries[1] == ["H3", "H4"]


def test_a_hand_on_a_card_changes_nothing(show):
    _, horse = show.enter("E1", "H1")
    assist = show.lay("A1", ANN, "assist")
    show.wait(0.4)
    horse.covered = assist.covered = True
    show.lay(None, ANN, "assist")
    show.lay("H2", BEN)
    show.confer()
    assert show.entries == [["H1 A1", "H2"]]
    show.take(show.things[-2])
    horse.covered = assist.covered = False
    show.wait(2)
    assert len(show.match.log) == 1 and not show.was_asked


@pytest.mark.parametrize("ribbon_first", [True, False])
def test_cards_that_are_grabbed_at_once_still_count(show, ribbon_first):
    event, *horses = show.enter("E1", "H1", "H2", wait=0.3)
    if ribbon_first:
        show.take(event, horses[0])
    else:
        show.take(*horses)
    show.wait(1)
    assert show.entries == [["H1", "H2"]] and not show.was_asked


def test_an_assist_that_is_grabbed_first_counts_but_one_that_is_taken_back_does_not(new_show):
    for pause, entry in ((0.6, "H1 A1"), (2, "H1")):
        show = new_show()
        show.enter("E1", "H1")
        cards = [show.things[-1], show.lay("A1", ANN, "assist"), show.lay("H2", BEN)]
        show.wait(0.3)
        show.take(cards[1])
        show.wait(pause)
        show.take(*cards)
        show.wait(1)
        assert show.entries == [[entry, "H2"]]


def test_a_late_assist_counts_while_the_entries_lie_there(show):
    show.enter("E1", "H1", "H2", wait=3)
    show.lay("A1", ANN, "assist")
    show.confer()
    assert show.entries == [["H1 A1", "H2"]] and "The sums have changed" in show.said
    assert show.result["events"][0]["at"] > 5


def test_horses_laid_for_the_next_event_do_not_change_the_last(show):
    _, loser, _ = show.enter("E1", "H1", "H2")
    show.take(loser)
    show.wait(0.5)
    show.lay("H9", ANN)
    show.wait(3)
    assert len(show.match.log) == 1 and not show.was_asked


def test_an_assist_goes_with_the_horse_that_it_touches(show):
    show.enter("E1")
    show.lay("H1", ANN, at=(0, -75)), show.lay("A1", ANN, at=(30, -125)), show.lay("H2", BEN, at=(0, -20))
    show.wait(1)
    assert show.entries == [["H1 A1", "H2"]]


def test_a_card_between_two_seats_is_asked_about(show):
    show.enter("E1", "H1", "H2", wait=0)
    show.lay("A1", at=(-243, 0))
    show.wait(3.5)
    assert show.asked.startswith("Whose is Assist 1? I think it is") and show.entries == []
    show.answer("Ben")
    assert show.entries == [["H1", "H2 A1"]]


def test_two_horses_between_two_seats_are_asked_about(show):
    show.enter("E1")
    show.lay("H1", at=(-150, 0)), show.lay("H2", at=(-300, 0))
    show.wait(3.5)
    assert show.asked.startswith("Whose is Horse") and "enters" not in show.said


def test_a_card_is_hers_from_whose_side_it_came(show):
    show.enter("E1")
    for name, seat, across in (("H1", ANN, 20), ("H2", BEN, -20)):
        show.carry(show.lay(name, seat, "hand", at=(-100, 0), height=80), at=(-200 + 3 * across, -across))
    show.confer()
    assert show.entries == [["H1", "H2"]]


def test_a_horse_from_the_wrong_side_goes_to_the_only_player_who_has_none(show):
    show.enter("E1", "H1")
    show.carry(show.lay("H2", ANN, "hand", height=80), at=(-243, -5))
    show.confer()
    assert show.entries == [["H1", "H2"]]


def test_a_doubt_between_two_horses_outlasts_the_clearing_of_one(show):
    event, *horses = show.enter("E1", "H3", "H2", wait=0)
    show.lay("H4", BEN, "assist")
    show.wait(1)
    show.take(event, *horses)
    show.wait(4)
    assert "only one horse" in show.asked


def test_the_rules_say_whose_a_horse_between_two_seats_is(show):
    show.take(show.first_show())
    show.wait(3)
    show.enter("E4")
    show.lay("H14", at=(-280, 0)), show.lay("H1", at=(-210, 0))
    show.wait(3)
    assert show.entries[3] == ["H1", "H14"]


def test_a_seat_is_remembered_while_covered_and_followed_when_moved(show):
    show.seats[ANN].covered = True
    show.seats[BEN].x *= -1
    show.wait(1)
    show.enter("E1", "H1", wait=0)
    show.lay("H2", CLEO)
    show.wait(1)
    assert show.entries == [["H1", "H2"]]


def test_play_goes_on_with_a_seat_card_that_cannot_be_read(new_show):
    show = new_show(3, start=0)
    show.seats[CLEO].covered = True
    show.wait(1)
    assert "Seat 3 is not in view" in show.prompt
    show.enter("E1", "H1", "H2", "H3")
    assert show.entries == [["H1", "H2", "H3"]] and "Seat 3" not in show.prompt


def test_without_seat_cards_each_player_lays_any_card(new_show):
    show = new_show(seats=False)
    for seat, card in enumerate(["H7", "E9"]):
        assert ("Ann", "Ben")[seat] in show.prompt
        show.lay(card, seat, "seat")
        show.wait(1)
    show.enter("E1", "H1", "H2")
    assert show.record["events"] == [{"event": "E1", "entries": {"Ann": ["H1"], "Ben": ["H2"]}}]
    assert "Event 9" not in show.said


def test_several_passes_may_be_in_view(new_show):
    show = new_show(3)
    show.enter("E1", "pass", "H2", "pass")
    assert show.record["events"][0]["entries"] == {"Ben": ["H2"]}


def test_a_pass_left_lying_counts_unless_a_horse_joins_it(show):
    event, _, horse = show.enter("E1", "pass", "H2")
    show.take(event, horse)
    show.enter("E2", None, "H3", wait=0.8)
    show.confer()
    assert show.entries[1] == ["H3"]
    show.lay("H9", ANN, "assist")
    show.wait(1)
    assert show.entries[1] == ["H9", "H3"]


def test_a_spare_pass_card_by_a_player_who_enters_horses_is_no_pass(show):
    show.lay("pass", ANN, "hand")
    show.play("E1", "H1", "H2")
    show.enter("E2", None, "H4", wait=4)
    assert show.entries == [["H1", "H2"]]


@pytest.mark.parametrize(("answer", "entry"), [("A1", "H1 A1"), ("1", "H1")])
def test_an_unread_card_with_an_entry_may_be_typed_or_passed_over(show, answer, entry):
    show.enter("E1", "H1", "H2", wait=0)
    show.lay(None, ANN, at=(0, -25), by="face")
    show.things.insert(0, show.things.pop())
    show.wait(0.9)
    assert not show.asked
    show.wait(3.3)
    assert "can't read a card (by Ann" in show.asked and show.entries == []
    show.type(answer)
    assert show.entries == [[entry, "H2"]]


def test_an_unread_card_that_is_read_after_all_needs_no_answer(show):
    show.enter("E1", "H1", "H2", wait=0)
    unread = show.lay(None, ANN, "assist")
    show.wait(2)
    unread.card = show.match.deck.get("A1")
    show.wait(0.3)
    assert show.entries == [["H1 A1", "H2"]] and not show.asked


def test_an_unread_edge_of_a_heap_or_a_glimpse_holds_nothing_up(show):
    show.play("E1", "H1", "H2")
    show.enter("E2", "H3", wait=0.5)
    glimpse = show.lay(None, ANN, "assist")
    show.lay("H1", ANN, at=(-125, 0)), show.lay(None, ANN, at=(-95, 0))
    show.wait(0.3)
    glimpse.covered = True
    show.lay("H4", BEN)
    show.confer()
    assert show.entries[1] == ["H3", "H4"]


def test_a_doubtful_match_is_put_to_the_table(show):
    show.enter("E1", "H1")
    show.lay(None, BEN, by="art", candidates=tuple(map(show.match.deck.get, ("H5", "H6"))))
    show.wait(3.3)
    assert show.asked.startswith("Which card is that")
    show.answer("Horse 6")
    assert show.entries == [["H1", "H6"]]


@pytest.mark.parametrize(
    ("horses", "reason"),
    [(("H3", "H2"), "already won"), (("H1", "H4"), "already been played in this show"), (("H3", "H1"), "Ann's stable")],
)
def test_a_barred_horse_that_is_plainly_played_is_refused_and_may_be_allowed(show, horses, reason):
    show.play("E1", "H1", "H2")
    show.wait(2)
    show.enter("E2", *horses, wait=1.5)
    assert reason in show.asked and len(show.entries) == 1
    show.answer("Allow it this time")
    assert show.record["events"][1]["override"] is True


def test_a_third_assist_holds_the_result_until_it_is_taken_back(show):
    show.enter("E1", "H1", "H2", wait=0)
    assists = [show.lay(f"A{n}", ANN, "assist", at=(30 * n - 30, 0)) for n in (1, 2, 3)]
    show.wait(1.5)
    assert "third assist" in show.asked
    show.take(assists[0])
    show.wait(2)
    assert show.entries == [["H1 A2 A3", "H2"]]


def test_a_horse_far_from_where_horses_are_entered_waits_for_a_better_one(show):
    show.play("E1", "H1", "H2")
    show.enter("E2", None, "H4", wait=0)
    show.lay("H9", ANN, "won", at=(-60, 120))
    show.wait(1)
    assert len(show.entries) == 1
    show.lay("H3", ANN)
    show.confer()
    assert show.entries[1] == ["H3", "H4"]


def test_a_second_horse_after_the_result_does_not_shake_it(show):
    show.enter("E1", "H1", "H2", wait=2.5)
    show.lay("H9", ANN, "assist")
    show.wait(3)
    assert len(show.match.log) == 1 and not show.was_asked


def test_a_slow_player_is_not_asked_at_once_about_the_hand_that_she_has_put_down(show):
    show.enter("E1", None, "H2", wait=0)
    show.lay("H8", ANN, "hand"), show.lay("H9", ANN, "hand", at=(70, 0))
    show.wait(2.5)
    assert not show.was_asked


def test_an_assist_that_is_glimpsed_and_then_hidden_by_its_horse_counts(show):
    show.enter("E1", None, "H2")
    show.lay("A1", ANN)
    show.wait(0.1)
    show.lay("H1", ANN, at=(10, 0))
    show.confer()
    assert show.entries == [["H1 A1", "H2"]]


def test_a_card_that_is_found_twice_is_not_also_an_unread_one(show):
    show.enter("E1", "H1", "H2", wait=0)
    horse = show.things[-1]
    again = Thing(None, horse.x + 1, horse.y).sighting(show.camera)
    see, show._see = show._see, lambda view: see(replace(view, sightings=(*view.sightings, again)))
    show.wait(2)
    assert show.entries == [["H1", "H2"]]


def test_an_edge_under_a_horse_that_the_reader_sees_only_now_and_then_is_asked_about(show):
    show.enter("E1", "H1", wait=0.3)
    edge = show.lay(None, ANN, at=(0, -21), by="face")
    show.lay("H2", BEN)
    for edge.covered in (False, True) * 3:
        show.wait(0.3)
    show.confer()
    assert "can't read a card (by Ann" in show.asked


@pytest.mark.parametrize("then", ["stays", "is read", "is taken off"])
def test_an_assist_that_glare_hides_is_known_by_the_code_that_it_covers(show, then):
    _, horse, _ = show.enter("E1", "H1", "H2")
    horse.by, assist = "face", show.lay("A1", ANN, at=(34, 0), washed_out=True)
    show.wait(1.2)
    assist.washed_out = then != "is read"
    if then == "is taken off":
        horse.by = "qr"
    show.wait(3.3)
    assert ("can't read a card (by Ann" in show.asked) == (then == "stays")
    assert show.entries == [["H1 A1" if then == "is read" else "H1", "H2"]]


def test_a_hand_that_rests_on_an_entry_is_no_unread_card(show):
    _, horse, _ = show.enter("E1", "H1", "H2")
    horse.covered = True
    show.wait(4)
    assert not show.was_asked


def test_a_left_horse_that_is_badly_outlined_for_a_while_has_not_been_laid_again(show):
    loser = show.first_show()
    show.enter("E4", None, "H14")
    for loser.scale in (1.22, 1):
        show.wait(2)
    assert show.prompt.startswith("Waiting for Ann")


def test_an_edge_that_shows_as_the_entries_are_put_away_is_no_doubt(show):
    _, horse, _ = show.enter("E1", "H1", "H2")
    show.lay(None, ANN, at=(-95, 0))
    show.wait(0.2)
    show.take(horse)
    show.wait(3)
    assert not show.was_asked


def test_the_prompt_names_only_a_left_horse_that_its_awaited_player_may_enter(show):
    event, _, winner = show.enter("E1", "H1", "H11")
    show.take(event, winner)
    show.enter("E2", None, "H12")
    assert show.prompt == "Waiting for Ann."


def test_a_horse_left_lying_is_entered_by_lifting_it_and_putting_it_back(show):
    loser = show.first_show()
    show.enter("E4", None, "H14")
    for loser.height, loser.angle in ((150, 0), (170, 0), (0, 6)):
        show.wait(0.1)
    show.confer()
    assert show.entries[3] == ["H3", "H14"]


def test_a_horse_that_is_put_away_before_a_late_event_card_is_no_entry(show):
    event, *horses = show.enter("E1", "H1", "H2")
    show.take(event)
    for seat, horse in enumerate(horses):
        show.carry(horse, seat, at=(45, 0))
    show.wait(1.5)
    show.enter("E2", wait=3)
    assert len(show.entries) == 1 and not show.was_asked


def test_entries_may_be_laid_before_the_first_event_card_is_typed(show):
    show.lay("H1", ANN), show.lay("H2", BEN)
    show.wait(2)
    show.type("E1")
    show.wait(2)
    assert show.entries == [["H1", "H2"]]


def test_a_stable_that_has_been_picked_up_leaves_its_place_free(show):
    stable = show.lay("H9", ANN)
    show.wait(1.5)
    show.enter("E1", None, "H2")
    show.take(stable)
    show.wait(1)
    show.lay("H1", ANN)
    show.confer()
    assert show.entries == [["H1", "H2"]]


def test_a_horse_that_stood_by_her_seat_is_no_entry_when_it_comes_back_there(show):
    show.play("E1", "H1", "H2")
    spare = show.lay("H9", ANN, "hand", at=(-200, 0))
    show.wait(1)
    show.take(spare)
    show.wait(3)
    show.enter("E2", None, "H4")
    show.things.append(spare)
    show.wait(3)
    assert len(show.entries) == 1


def test_a_card_on_a_won_ribbon_is_no_entry(show):
    event, *horses = show.enter("E1", "H2", "H1")
    show.take(*horses)
    show.carry(event, ANN, at=(-110, 30))
    show.enter("E2", None, "H4")
    show.lay("H9", ANN, at=(-110, 55))
    show.wait(3)
    assert len(show.entries) == 1


def test_a_late_assist_that_is_cleared_while_another_card_is_in_doubt_still_counts(show):
    things = show.enter("E1", "H1", "H2")
    things += [show.lay(None, BEN, "assist"), show.lay("A1", ANN, "assist")]
    show.wait(1.5)
    show.take(*things)
    show.wait(1)
    show.answer("Go on without it")
    assert show.entries == [["H1 A1", "H2"]]


def test_a_late_doubt_that_clears_up_at_once_is_forgotten(show):
    things = show.enter("E1", "H1", "H2")
    things.append(show.lay(None, ANN, "assist"))
    show.wait(0.4)
    show.take(*things)
    show.wait(1)
    show.enter("E2")
    assert not show.was_asked


def test_a_late_doubt_that_is_answered_is_not_asked_again_in_the_next_event(show):
    things = show.enter("E1", "H1", "H2")
    things.append(show.lay(None, ANN, "assist"))
    show.wait(3.3)
    show.answer("Go on without it")
    show.take(*things)
    show.enter("E2")
    assert not show.asked


def test_an_unread_edge_of_a_fan_beside_an_entry_is_no_doubt(show):
    show.lay("H9", ANN, at=(130, 0), height=200)
    show.wait(1.5)
    show.enter("E1", "H1", "H2", wait=0)
    show.lay(None, ANN, at=(95, 0), by="face")
    show.wait(2.5)
    assert show.entries == [["H1", "H2"]] and not show.was_asked


def test_a_doubtful_entry_is_offered_among_horses_and_assists_only(show):
    show.enter("E1", "H1", "H2", wait=0)
    show.lay(None, ANN, "assist", candidates=tuple(map(show.match.deck.get, ("E2", "A1"))))
    show.wait(3.3)
    assert show.answers == ["Assist 1", "Go on without it"]


def test_an_unread_horse_under_its_assist_is_asked_about(show):
    show.enter("E1", None, "H2", wait=0)
    show.lay(None, ANN, by="face"), show.lay("A1", ANN, at=(34, 0))
    show.wait(3.5)
    assert "can't read a card (by Ann" in show.asked


def test_an_edge_of_a_horse_left_lying_beside_the_new_entry_is_no_doubt(show):
    show.first_show()
    show.enter("E4", None, "H14", wait=0)
    show.lay("H4", ANN, at=(85, 0)), show.lay(None, ANN, at=(0, 22), by="face")
    show.wait(2.5)
    assert show.entries[3] == ["H4", "H14"] and not show.was_asked


def test_a_doubt_about_an_owner_outlasts_the_clearing_of_the_cards(show):
    things = show.enter("E1", "H1", "H2", wait=0)
    things.append(show.lay("A1", at=(-243, 0)))
    show.wait(0.7)
    show.take(*things[1:])
    show.wait(1.5)
    assert show.asked.startswith("Whose is Assist 1?")
    show.answer("Ben")
    assert show.entries == [["H1", "H2 A1"]]


@pytest.mark.parametrize(("answer", "entry"), [("Yes", "H1 A1"), ("No", "H1")])
def test_a_doubtful_assist_may_be_answered_for_after_it_has_been_cleared(show, answer, entry):
    things = show.enter("E1", "H1", "H2", wait=0)
    things.append(show.lay("A1", ANN, at=(-240, 70)))
    show.wait(0.7)
    show.take(*things[1:])
    show.wait(1.5)
    show.answer(answer)
    assert show.entries == [[entry, "H2"]]


def test_two_event_cards_are_still_asked_about_when_the_entries_have_gone(show):
    show.lay("E2", at=(80, 0))
    show.take(*show.enter("E1", "H1", "H2", wait=0.7)[1:])
    show.wait(1.5)
    show.answer("Event 1")
    assert show.record["events"] == [{"event": "E1", "entries": {"Ann": ["H1"], "Ben": ["H2"]}}]


def test_a_barred_assist_that_is_allowed_stays_in(show):
    things = [*show.enter("E1", "H1", "H2", wait=0), show.lay("A1", ANN, "assist")]
    show.wait(1.2)
    show.take(*things)
    show.enter("E2", "H3", "H4", wait=0)
    show.lay("A1", ANN, "assist")
    show.wait(2)
    show.answer("Allow it this time")
    assert show.entries[1] == ["H3 A1", "H4"]


def test_in_the_playoff_the_others_cards_do_not_count(new_show):
    show = new_show(3)
    show.type(*"121212121233")
    show.enter("E1", "H1", "H2", "H3", wait=0)
    show.lay("A1", CLEO, "assist")
    show.wait(2)
    assert show.entries[-1] == ["H1", "H2"] and not show.was_asked


def test_an_assist_that_is_carried_to_its_horse_counts_beside_a_spare_card(show):
    show.lay("pass", ANN, at=(150, 45))
    show.enter("E1", "H1", wait=0.5)
    show.carry(show.lay("A1", ANN, "hand", height=100), ANN, at=(112, 0))
    show.lay("H2", BEN)
    show.confer()
    assert show.entries == [["H1 A1", "H2"]]


def test_an_unread_card_on_a_stable_is_no_doubt_though_it_is_near_the_entry(show):
    show.lay("H9", ANN, at=(100, 0))
    show.wait(1.5)
    show.enter("E1", "H1", "H2", wait=0)
    show.lay(None, ANN, at=(100, 25), by="face")
    show.wait(2.5)
    assert show.entries == [["H1", "H2"]] and not show.was_asked


def test_a_horse_that_is_straightened_after_the_result_still_takes_a_late_assist(show):
    _, horse, _ = show.enter("E1", "H1", "H2")
    horse.x += 12
    show.wait(1)
    show.lay("A1", ANN, "assist")
    show.confer()
    assert show.entries == [["H1 A1", "H2"]]


def test_two_choose_cards_laid_together_settle_nothing(show):
    show.enter("C1", "H1", "H2", wait=0)
    show.lay("choose-jumper", at=(90, 0))
    show.wait(0.2)
    show.lay("choose-hunter", at=(-90, 0))
    show.wait(3)
    assert show.entries == []


def test_a_choose_card_in_an_ordinary_event_delays_nothing(show):
    show.enter("E1", "H1", "H2", wait=0.4)
    show.lay("choose-hunter", at=(90, 0))
    show.wait(0.4)
    assert show.entries == [["H1", "H2"]]


def test_a_horse_that_may_only_be_held_is_not_named_yet(show):
    show.enter("E1")
    show.lay("H9", ANN, at=(-40, 0), height=200)
    show.wait(1.5)
    show.lay("H1", ANN, by="face")
    show.wait(2)
    assert "Horse 1" not in show.said


@pytest.mark.parametrize("was_called", [False, True])
def test_a_hand_that_is_the_colour_of_the_table_ends_no_event(show, was_called):
    show.enter("E1", "H1", wait=1)
    entry = [show.lay("H11", BEN), show.lay("A1", BEN, at=(70, 0))]
    show.wait(3 if was_called else 0.6)
    show.take(*entry)
    show.wait(0.4)
    show.lay("A2", BEN, at=(140, 0))
    show.wait(0.8)
    show.things += entry
    show.wait(3)
    assert show.entries == [["H1", "H11 A1 A2"]] and not show.was_asked


def test_a_loser_comes_back_at_the_very_same_place_though_it_is_badly_outlined(show):
    show.teach_the_plane()
    show.play("E1", "H1", "H11"), show.play("E2", "H2", "H12"), show.play("E3", "H3", "H13")
    show.enter("E4", None, "H14", wait=0)
    show.lay("H1", ANN, scale=1.15)
    show.wait(5)
    assert show.entries[3:] == [["H1", "H14"]]


def test_an_event_card_may_touch_down_on_its_way_to_another_place(show):
    show.play("E1", "H1", "H11")
    event = show.lay("E2")
    show.wait(0.5)
    show.carry(event, at=(-170, 0))
    show.wait(2)
    show.lay("H2", ANN), show.lay("H12", BEN)
    show.wait(1.5)
    assert show.entries[1:] == [["H2", "H12"]] and not show.was_asked
