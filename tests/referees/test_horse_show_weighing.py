"""Cards near the entries that might be taken for part of them, and entries that might be passed over."""

import pytest

from tests.ideal_table import ANN, BEN, CLEO


def test_before_the_first_event_card_horses_by_the_seats_are_open_hands(show):
    show.lay("H1", ANN), show.lay("H2", BEN)
    show.wait(2)
    show.enter("E1", wait=3)
    assert show.entries == []


def test_horses_that_lay_there_at_first_count_for_a_typed_event_card(new_show):
    show = new_show(start=0)
    show.lay("H1", ANN), show.lay("H2", BEN)
    show.wait(1)
    show.type("E1")
    show.wait(2)
    assert show.entries == [["H1", "H2"]]


@pytest.mark.parametrize("under", ["a pass card", "a horse left lying"])
def test_a_horse_is_sure_on(show, under):
    event, loser, winner = show.enter("E1", "H1", "H2")
    show.take(event, winner)
    if under == "a pass card":
        show.take(loser), show.lay("pass", ANN)
    show.wait(2)
    show.enter("E2", None, "H4", wait=0)
    show.lay("H3", ANN, at=(22, 0))
    show.wait(0.8)
    assert show.entries[1] == ["H3", "H4"]


def test_an_assist_may_be_laid_on_a_horse_that_came_before_the_event_card(show):
    show.play("E1", "H1", "H2")
    show.lay("H3", ANN), show.lay("H4", BEN)
    show.wait(2)
    show.enter("E2", wait=0)
    show.lay("A1", ANN, at=(30, 0))
    show.confer()
    assert show.entries[1] == ["H3 A1", "H4"]


def test_a_horse_that_is_laid_on_a_spare_card_at_her_place_counts_once_the_event_is_over(show):
    show.play("E1", "H1", "H2")
    show.lay("A4", ANN, at=(25, 0))
    show.wait(2)
    show.play("E2", "H3", "H4")
    assert show.entries[1] == ["H3", "H4"]


def test_an_unread_edge_of_that_spare_card_is_no_doubt(show):
    show.play("E1", "H1", "H2")
    show.lay("A4", ANN, at=(25, 0))
    show.wait(2)
    show.enter("E2", None, "H4", wait=0)
    show.lay(None, ANN, at=(25, 25), by="face")
    show.wait(4)
    assert not show.was_asked


def test_a_horse_may_be_entered_beside_a_won_ribbon(show):
    event, *horses = show.enter("E1", "H2", "H1")
    show.take(*horses)
    show.carry(event, ANN, at=(-75, 0))
    show.enter("E2", "H3", "H4", wait=0.8)
    assert show.entries[1] == ["H3", "H4"]


def test_a_horse_may_be_laid_where_a_ribbon_lay(show):
    event, *horses = show.enter("E1", "H2", "H1")
    show.take(*horses)
    show.carry(event, ANN, at=(-100, 0))
    show.wait(1)
    show.enter("E2", None, "H4", wait=0)
    show.take(event)
    show.wait(0.5)
    show.lay("H3", ANN, at=(-100, 0))
    show.wait(0.8)
    assert show.entries[1] == ["H3", "H4"]


def test_in_the_playoff_a_winner_may_be_entered_beside_a_ribbon(show):
    event, *horses = show.enter("E1", "H2", "H1")
    show.take(*horses)
    show.carry(event, ANN, at=(-70, 0))
    show.type(*"21212121212")
    show.wait(2)
    show.enter("E2", "H2", "H1", wait=0.8)
    assert show.result["winners"] == ["Ann"]


def test_an_assist_that_is_far_from_her_usual_place_with_its_horse_is_as_sure_as_any(show):
    show.play("E1", "H1", "H2")
    show.enter("E2", None, "H4", wait=0)
    show.lay("H3", ANN, at=(0, 100)), show.lay("A1", ANN, at=(70, 190))
    show.wait(0.8)
    assert show.entries[1] == ["H3 A1", "H4"]


def test_where_her_assists_have_lain_is_not_where_her_horses_go(show):
    things = [*show.enter("E1", "H1", "H2", wait=0), show.lay("A1", ANN, at=(90, 0)), show.lay("A2", BEN, at=(90, 0))]
    show.wait(1.2)
    show.take(*things)
    show.wait(1)
    show.lay("H3", ANN, at=(100, 0)), show.lay("H4", BEN, at=(100, 0))
    show.wait(2)
    show.enter("E2", wait=3)
    assert len(show.entries) == 1


@pytest.mark.parametrize(("away", "counts"), [(0.2, False), (0.7, True)])
def test_a_horse_left_lying_must_be_away_for_a_moment_to_have_been_laid_again(show, away, counts):
    loser = show.first_show()
    show.enter("E4", None, "H14")
    show.take(loser)
    show.wait(away)
    show.things.append(loser)
    show.confer()
    assert len(show.entries) == 3 + counts


def test_a_horse_left_lying_that_is_nudged_under_a_hand_has_not_been_laid_again(show):
    loser = show.first_show()
    show.enter("E4", None, "H14")
    for loser.covered in (True, False):
        loser.x += 4
        show.wait(3)
    assert len(show.entries) == 3


def test_a_card_that_hovered_over_her_place_is_new_when_it_is_put_down_there(show):
    show.teach_the_plane()
    horse = show.lay("H1", ANN, scale=1.17)
    show.wait(2)
    show.enter("E1", None, "H2")
    horse.scale, horse.x = 1, horse.x + 10
    show.confer()
    assert show.entries == [["H1", "H2"]]


def test_an_entry_that_is_straightened_as_the_table_settles_is_not_taken_back(show):
    _, first, second = show.enter("E1", "H1", "H2", wait=0.3)
    first.x += 12
    show.wait(0.8)
    assert show.entries == [["H1", "H2"]] and second


def test_a_swapped_horse_is_scored_without_waiting_for_the_first_to_come_back(show):
    *_, first = show.enter("E1", "H1", "H2", wait=0.3)
    show.take(first)
    show.wait(0.2)
    show.lay("H3", BEN, at=(0, 100))
    show.wait(1.6)
    assert show.entries == [["H1", "H3"]]


def test_an_unread_card_that_shows_for_a_moment_and_goes_delays_nothing(show):
    show.enter("E1", "H1", "H2", wait=0)
    glimpse = show.lay(None, ANN, "assist")
    show.wait(0.4)
    show.take(glimpse)
    show.wait(0.6)
    assert show.entries == [["H1", "H2"]]


def test_an_unread_card_that_lay_long_and_is_then_read_delays_nothing(show):
    show.enter("E1", "H1", "H2", wait=0)
    unread = show.lay(None, ANN, "assist")
    show.wait(1.3)
    unread.card = show.match.deck.get("A1")
    show.wait(0.3)
    assert show.entries == [["H1 A1", "H2"]]


def test_a_late_unread_card_that_is_read_after_the_question_needs_no_answer(show):
    show.enter("E1", "H1", "H2")
    unread = show.lay(None, ANN, "assist")
    show.wait(2)
    unread.card = show.match.deck.get("A1")
    show.wait(1)
    assert show.entries == [["H1 A1", "H2"]] and not show.asked


def test_an_assist_that_has_been_scored_stays_when_a_spare_horse_is_put_down_by_it(show):
    show.enter("E1", "H1", "H2", wait=0)
    show.lay("A1", ANN, at=(95, 0))
    show.wait(0.8)
    show.lay("H9", ANN, at=(160, 0))
    show.wait(3)
    assert show.entries == [["H1 A1", "H2"]] and not show.was_asked


@pytest.mark.parametrize("horse", ["was laid long before", "is in the air", "is the other player's entry"])
def test_an_assist_is_no_part_of_a_hand_because_it_is_nearer_to_a_horse_that(show, horse):
    show.teach_the_plane()
    show.enter("E1", "H1", wait=2.5)
    if horse == "is the other player's entry":
        show.lay("A1", ANN, at=(0, -95)), show.lay("H2", ANN, at=(0, -180))
    else:
        show.lay("H9", ANN, at=(165, 0), scale=1.17 if horse == "is in the air" else 1)
        show.wait(2.5 if horse == "was laid long before" else 0)
        show.lay("A1", ANN, at=(95, 0)), show.lay("H2", BEN)
    show.wait(4)
    assert "enters Assist 1" in show.said or "Assist 1" in show.asked or "Was that card played" in show.asked


@pytest.mark.parametrize("beside", ["the event card", "its horse's first assist", "a spare card"])
def test_an_assist_away_from_its_horse_is_not_taken_for_a_stables_though_it_touches(show, beside):
    show.enter("E1", wait=0)
    show.lay("H1", ANN, at=(100, -75) if beside == "the event card" else (0, 0))
    show.wait(0.5)
    if beside == "the event card":
        show.carry(show.things[2], ANN, at=(243, -75))
    show.lay("A2" if "first assist" in beside else "pass", ANN, at=(112, 50))
    assist = show.lay("A1", ANN, "hand", height=100)
    show.carry(assist, ANN, at=(112, 0))
    show.lay("H2", BEN)
    show.confer()
    assert "A1" in str(show.entries)


def test_an_assist_in_the_air_between_two_players_is_not_asked_about(show):
    show.teach_the_plane()
    show.enter("E1", "H1", "H2", wait=0)
    show.lay("A1", at=(-243, 0), scale=1.2)
    show.wait(3)
    assert show.entries == [["H1", "H2"]] and not show.asked


def test_an_assist_as_near_to_one_horse_as_to_the_other_goes_by_the_seats(show):
    show.enter("E1")
    show.lay("H1", ANN, at=(0, 70)), show.lay("A1", ANN, at=(0, -25)), show.lay("H2", ANN, at=(0, -125))
    show.wait(2)
    assert show.entries == [["H1 A1", "H2"]]


def test_an_assist_may_be_taken_off_after_the_result_and_another_laid_late(show):
    show.enter("E1", "H1", "H2", wait=0)
    first = show.lay("A1", ANN, "assist")
    show.wait(1)
    show.take(first)
    show.wait(1)
    show.lay("A2", BEN, "assist")
    show.confer()
    assert show.entries == [["H1 A1", "H2 A2"]]


@pytest.mark.parametrize("put_back", [(0, 0), (-120, 60)], ids=["at its place", "by her seat"])
def test_a_late_assist_comes_too_late_once_its_horse_has_been_picked_up(show, put_back):
    _, horse, _ = show.enter("E1", "H1", "H2")
    if put_back == (0, 0):
        show.take(horse)
        show.wait(1)
        show.things.append(horse)
    horse.x, horse.y = horse.x + put_back[0], horse.y + put_back[1]
    show.things.insert(0, show.lay(None, ANN, covered=True)), show.things.pop()
    show.wait(1)
    show.lay("A1", ANN, "assist")
    show.wait(3)
    assert show.entries == [["H1", "H2"]]


def test_an_unread_card_by_a_player_who_has_laid_only_her_assist_may_be_her_horse(show):
    show.enter("E1", None, "H2", wait=0)
    show.lay("A1", ANN, at=(130, 0)), show.lay(None, ANN)
    show.wait(4)
    assert "can't read a card (by Ann" in show.asked


def test_an_unread_card_that_lay_by_her_place_before_the_event_is_no_doubt(show):
    show.lay(None, ANN, "assist")
    show.wait(2)
    show.enter("E1", "H1", "H2")
    assert show.entries == [["H1", "H2"]]


def test_an_unread_edge_under_a_horse_is_a_doubt_though_it_touches_a_horse_left_lying(show):
    show.first_show()
    show.enter("E4", None, "H14", wait=0)
    show.lay(None, ANN, at=(56, 0), by="face"), show.lay("H4", ANN, at=(112.5, 0))
    show.wait(3.5)
    assert "can't read a card (by Ann" in show.asked


def test_an_unread_card_beside_an_entry_is_a_doubt_though_a_spare_card_is_nearer(show):
    show.lay("pass", ANN, at=(165, 0))
    show.wait(1)
    show.enter("E1", "H1", "H2", wait=0)
    show.lay(None, ANN, at=(95, 0))
    show.wait(3.5)
    assert "can't read a card (by Ann" in show.asked


def test_an_unread_card_that_comes_as_the_first_entry_goes_is_one_being_put_away(show):
    _, horse, _ = show.enter("E1", "H1", "H2")
    show.lay(None, BEN, "assist")
    show.wait(0.3)
    show.take(horse)
    show.wait(3)
    assert not show.was_asked


def test_a_glimpse_of_something_unread_as_the_entries_are_grabbed_is_no_doubt(show):
    _, *things = show.enter("E1", "H1", "H2", wait=0)
    things.append(show.lay(None, ANN, "assist"))
    show.wait(0.4)
    show.take(*things)
    show.wait(2)
    assert show.entries == [["H1", "H2"]]


def test_a_pass_is_sure_beside_a_horse_that_its_player_holds(show):
    show.teach_the_plane()
    show.enter("E1", "pass", "H2", wait=0)
    show.lay("H9", ANN, "assist", scale=1.17)
    show.wait(3)
    assert show.entries == [["H2"]] or "Was that" in show.asked


def test_a_pass_card_may_be_laid_on_a_horse_that_then_shows_no_more(show):
    show.enter("E1", "H1", wait=1)
    show.lay("pass", ANN), show.lay("H2", BEN)
    show.confer()
    assert show.entries == [["H1", "H2"]]


def test_a_horse_that_still_shows_under_another_is_asked_about(show):
    show.enter("E1", "H1", wait=1)
    show.lay("H3", ANN, at=(30, 0)), show.lay("H2", BEN)
    show.wait(3.5)
    assert "only one horse" in show.asked


def test_a_horse_that_she_puts_down_far_from_her_entry_does_not_weaken_it(show):
    show.play("E1", "H1", "H2")
    show.enter("E2", "H3", "H4", wait=0)
    show.lay("H9", ANN, at=(-180, 0))
    show.wait(0.8)
    assert show.entries[1] == ["H3", "H4"]


def test_a_presumed_entry_does_not_give_way_to_a_doubtful_horse(new_show):
    show = new_show(start=0)
    show.lay("E1"), show.lay("H1", ANN), show.lay("H2", BEN)
    show.confer()
    show.lay("H9", ANN, "assist", scale=1.17)
    show.wait(4)
    assert show.entries == [["H1", "H2"]] and not show.was_asked


def test_a_horse_in_the_air_does_not_cancel_her_pass(show):
    show.teach_the_plane()
    show.enter("E1", "pass")
    show.lay("H9", ANN, "assist", scale=1.17)
    show.wait(2)
    show.lay("H2", BEN)
    show.confer()
    assert show.entries == [["H2"]]


def test_a_barred_horse_that_is_allowed_is_not_doubted_for_being_barred(show):
    show.teach_the_plane()
    show.play("E1", "H1", "H2")
    show.wait(2)
    show.enter("E2", "H1", wait=2)
    show.answer("Allow it this time")
    show.lay("H4", BEN), show.lay("H9", ANN, at=(-100, 100), scale=1.1)
    show.wait(4)
    assert show.entries[1] == ["H1", "H4"]


def test_the_prompt_does_not_name_a_horse_left_by_a_player_who_has_entered_another(new_show):
    show = new_show(3)
    for n in (1, 2, 3):
        event, loser, *others = show.enter(f"E{n}", f"H{n}", f"H1{n}", "pass")
        show.take(event, *others, n < 3 and loser)
        show.wait(0.5)
    show.enter("E4", None, "H14", wait=0)
    show.lay("H4", ANN, "assist")
    show.wait(1)
    assert show.prompt == "Waiting for Cleo." and CLEO


def test_a_doubtful_assist_that_is_left_behind_when_the_rest_is_grabbed_is_still_asked_about(show):
    things = show.enter("E1", "H1", "H2", wait=0)
    show.lay("A1", ANN, at=(-240, 70))
    show.wait(0.9)
    show.take(*things)
    show.wait(3)
    assert show.entries == [] and show.asked == "Did Ann play Assist 1?"


def test_being_nearer_to_the_event_card_does_not_say_whose_a_horse_is(new_show):
    show = new_show(3, start=0)
    show.seats[BEN].covered = True
    show.lay("E1", at=(0, 200))
    show.wait(1.5)
    show.lay("H1", at=(-130, 170)), show.lay("H2", at=(150, -290)), show.lay("H3", at=(200, -50))
    show.wait(3.5)
    assert show.entries == [] and show.asked.startswith("Whose is Horse")


def test_of_her_two_horses_the_one_nearer_to_the_event_card_is_her_first_entry(show):
    show.enter("E1", "H1", wait=2.5)
    show.lay("H9", ANN, at=(-160, 0))
    show.wait(2.5)
    show.lay("H2", BEN)
    show.confer()
    assert show.entries == [["H1", "H2"]] and not show.was_asked


@pytest.mark.parametrize(("goes", "entry"), [("with its horse", "H1 A1"), ("just before it", "H1 A1"), ("alone", "H1")])
def test_a_late_assist_counts_if_it_is_grabbed_with_the_entry_before_it_is_announced(show, goes, entry):
    show.teach_the_plane()
    things = show.enter("E1", "H1", "H2")
    assist = show.lay("A1", ANN, "assist")
    show.wait(0.3)
    show.take(assist)
    show.wait({"with its horse": 0, "just before it": 0.4, "alone": 2}[goes])
    show.take(*things)
    show.wait(3)
    assert show.entries == [[entry, "H2"]] and not show.was_asked


def test_something_unread_in_her_hand_is_not_asked_about_while_her_horse_is_awaited(show):
    show.teach_the_plane()
    show.lay("H9", ANN, "hand", scale=1.3)
    show.enter("E1", None, "H2")
    show.lay(None, ANN, "hand", at=(40, 0), by="face")
    show.wait(4)
    assert not show.was_asked


def test_an_assist_that_scores_nothing_counts_two_cards_widths_behind_its_horse(show):
    show.enter("D", "H1", "H2", wait=0)
    show.lay("A1", ANN, at=(40, 150))
    show.confer()
    assert show.entries == [["H1 A1", "H2"]] and not show.was_asked


def test_a_horse_that_slides_on_after_it_has_landed_is_entered_once(show):
    _, horse = show.enter("E1", "H1", wait=0.4)
    for _ in range(4):
        horse.x += 28
        show.wait(0.4)
    show.lay("H2", BEN)
    for _ in range(20):
        show.wait(0.1)
        assert "Waiting for Ann" not in show.prompt
    show.wait(1)
    assert show.entries == [["H1", "H2"]] and show.said.count("Ann enters") == 1 and not show.was_asked


def test_a_pass_card_is_not_overruled_by_a_neighbours_horse_that_comes_near(show):
    show.enter("E1", None, "pass")
    show.lay("H1", at=(-243, -15))
    show.wait(3)
    assert show.entries == [["H1"]] and not show.was_asked


def test_entries_that_lay_there_before_the_first_event_card_are_offered_once_they_are_cleared(show):
    things = [show.lay("H1", ANN), show.lay("H2", BEN)]
    show.wait(2)
    show.take(*things, *show.enter("E1", wait=3))
    show.wait(3)
    assert show.asked == "Did Ann play Horse 1?"
    show.answer("Yes")
    assert show.entries == [["H1", "H2"]]


def test_an_unread_outline_that_shows_faintly_and_seldom_is_no_doubt(show):
    show.enter("E1", "H1", wait=0.3)
    ghost = show.lay(None, ANN, at=(0, -40), by="face", confidence=0.4)
    show.lay("H2", BEN)
    for ghost.covered in (False, True) * 6:
        show.wait(0.3)
    assert show.entries == [["H1", "H2"]] and not show.was_asked


def test_a_tucked_assist_with_a_poor_outline_is_not_dropped_although_it_is_soon_grabbed(show):
    show.teach_the_plane()
    things = show.enter("E1", wait=0)
    things += [show.lay("A1", ANN, at=(0, -40), by="face", scale=1.25), show.lay("H1", ANN), show.lay("H2", BEN)]
    show.wait(0.9)
    show.take(*things)
    show.wait(2)
    assert show.entries == [["H1 A1", "H2"]] or show.asked.startswith("Was that card played (by Ann")


def test_no_winner_is_called_while_her_horse_may_be_neither_of_two_that_lie_by_her(show):
    show.play("E1", "H9", "H19")
    show.enter("E2", "H18", wait=3)
    show.lay("H1", BEN, "hand", at=(-40, 80)), show.lay("H2", BEN, "hand", at=(30, 80))
    show.restart()
    show.wait(12)
    assert len(show.entries) == 1


@pytest.mark.parametrize(("by", "entry"), [("qr", "H11 A1"), ("face", None)])
def test_an_assist_far_from_her_horse_counts_unasked_only_if_nothing_lies_on_it(show, by, entry):
    show.play("E1", "H2", "H12")
    show.enter("E2", "H1", "H11", wait=0)
    show.lay("A1", BEN, at=(225, 0), by=by)
    show.wait(8)
    assert (show.entries[1] == ["H1", entry] and not show.was_asked) if entry else show.was_asked
