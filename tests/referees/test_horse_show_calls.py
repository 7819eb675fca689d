"""When a result is called, and what is asked before and after that."""

import pytest

from companion.sightings import NOWHERE
from tests.ideal_table import ANN, BEN, CLEO


def results(show):
    return [news for news in show.heard if news.kind == "result"]


def questions(show):
    return [str(news) for news in show.heard if news.kind == "question"]


def test_cards_that_come_together_are_judged_within_a_second(show):
    show.enter("E1", "H1", wait=0.4)
    show.lay("H2", BEN), show.lay("A1", BEN, "assist")
    show.wait(0.8)
    assert show.entries == [["H1", "H2 A1"]]


@pytest.mark.parametrize("gap", [1, 1.5])
def test_cards_that_come_one_at_a_time_get_one_result_within_three_seconds_of_the_last(show, gap):
    show.enter("E1", wait=0)
    for card in (("H1", ANN), ("H2", BEN), ("A1", BEN, "assist"), ("A2", ANN, "assist")):
        show.lay(*card)
        show.wait(gap)
        assert not results(show)
    assert "conferring" in show.prompt and show.referee.describe()[1].phase == "conferring"
    show.wait(3 - gap)
    assert show.entries == [["H1 A2", "H2 A1"]] and len(results(show)) == 1


def test_an_assist_that_a_hand_is_still_bringing_is_waited_for(show):
    show.enter("E1", "H1", "H2", wait=0.3)
    assist = show.lay("A1", ANN, at=(0, 190), height=90)
    for _ in range(8):
        assist.x, assist.y = assist.x + 9, assist.y - 23
        show.wait(0.1)
    assist.height = 0
    show.confer()
    assert show.entries == [["H1 A1", "H2"]] and len(results(show)) == 1


def test_cards_that_are_grabbed_while_the_judges_confer_are_judged_at_once(show):
    things = [*show.enter("E1", "H1"), show.lay("H2", BEN)]
    show.wait(1)
    show.take(*things)
    show.wait(0.4)
    assert show.entries == [["H1", "H2"]] and not show.was_asked


@pytest.mark.parametrize("away", [126, 180])
def test_an_assist_two_cards_widths_from_its_horse_counts(show, away):
    show.enter("E1", "H1", "H2", wait=0)
    show.lay("A1", ANN, at=(-away, 0))
    show.confer()
    assert show.entries == [["H1 A1", "H2"]] and not show.was_asked


def test_a_horse_with_a_trembling_finger_on_it_is_entered(show):
    _, horse, _ = show.enter("E1", "H1", "H2", wait=0)
    for step in range(12):
        horse.x += 9 * (-1) ** step
        show.wait(0.1)
    assert show.entries == [["H1", "H2"]] and not show.was_asked


def test_a_horse_that_another_player_reads_and_puts_down_by_herself_is_still_its_owners(new_show):
    show = new_show(3)
    _, horse, _ = show.enter("E1", "H1", "H2")
    show.carry(horse, CLEO, "assist")
    show.wait(3)
    assert show.prompt == "Waiting for Cleo."
    show.lay("H3", CLEO)
    show.confer()
    assert show.entries == [["H1", "H2", "H3"]] and not show.was_asked


def test_a_loser_may_be_entered_in_a_later_show_at_the_very_same_place(show):
    show.take(show.first_show())
    show.wait(1)
    show.play("E4", "H3", "H14"), show.play("E5", "H1", "H15")
    assert show.entries[3:] == [["H3", "H14"], ["H1", "H15"]] and not show.was_asked


@pytest.mark.parametrize("is_answered_late", [False, True])
def test_a_legal_horse_at_her_place_is_at_worst_one_question_which_keeps_the_record(show, is_answered_late):
    loser = show.first_show()
    show.take(loser, *show.enter("E4", None, "H14", wait=3))
    show.wait(4)
    if is_answered_late:
        show.play("E5", "H5", "H15")
    assert questions(show) == [show.asked] == ["Did Ann play Horse 3?"]
    show.answer("Yes")
    assert show.entries[3:] == [["H3", "H14"], *[["H5", "H15"]] * is_answered_late]
    assert "doubts" not in show.result and not show.asked


@pytest.mark.parametrize(("rival", "is_called"), [("H9", True), ("H2", False)])
def test_a_doubt_holds_up_the_call_only_if_it_could_change_the_winner(show, rival, is_called):
    show.enter("E1", "H1", rival, wait=0)
    show.lay("A1", at=(-243, 0))
    show.wait(3.5)
    assert bool(results(show)) == is_called and show.asked.startswith("Whose is Assist 1? I think it is")
    show.answer("Ann")
    assert show.entries == [["H1 A1", rival]] and len(questions(show)) == 1 and "doubts" not in show.result


def test_a_question_that_comes_and_goes_is_announced_once(show):
    show.enter("E1", "H1", "H2", wait=0)
    show.lay("A1", at=(-243, 0))
    show.wait(4)
    show.lay("A2", BEN, "assist")
    show.wait(1)
    assert not show.asked
    show.wait(4)
    assert questions(show) == [show.asked]


def test_a_harmless_doubt_that_nobody_answers_is_no_guess_at_the_winner(show):
    things = [*show.enter("E1", "H1", "H9", wait=0), show.lay(None, BEN, "assist")]
    show.wait(3.5)
    assert "can't read a card" in show.asked and "doubts" not in show.result
    show.restart()
    assert "can't read a card" in show.asked
    show.answer("Go on without it")
    show.take(*things)
    show.play("E2", "H3", "H4")
    assert show.entries == [["H1", "H9"], ["H3", "H4"]] and "doubts" not in show.result


def test_after_an_undo_the_next_events_assists_do_not_join_an_earlier_one(show):
    show.play("E1", "H1", "H2"), show.play("E2", "H3", "H4")
    show.enter("E3")
    show.referee.undo()
    show.lay("H5", ANN), show.lay("A1", ANN, "assist")
    show.wait(3)
    assert show.entries == [["H1", "H2"]]


def test_several_late_assists_change_the_result_once(show):
    show.enter("E1", "H1", "H2", wait=3)
    for name, seat in (("A1", 0), ("A2", 1)):
        show.lay(name, seat, "assist")
        show.wait(1.4)
        assert "conferring" in show.prompt
    show.wait(1)
    assert show.entries == [["H1 A1", "H2 A2"]]
    assert show.said.count("wins Event 1") == 2


def test_one_pass_card_can_be_handed_on(new_show):
    show = new_show(3)
    _, card, _ = show.enter("E1", "pass", None, "H3")
    show.carry(card, 1)
    show.wait(3)
    assert show.entries == [["H3"]] and not show.was_asked


@pytest.mark.parametrize("again", ["H1", "H3"])
def test_a_horse_comes_back_to_its_very_place_where_glare_hides_the_table(show, monkeypatch, again):
    monkeypatch.setattr(show, "_bare", lambda: NOWHERE)
    for number, (horse, rival) in enumerate([("H1", "H11"), ("H2", "H12"), ("H3", "H13"), (again, "H14")], 1):
        show.take(*show.enter(f"E{number}", horse, rival, wait=2.5))
        show.wait(1.5)
    assert show.entries[3] == [again, "H14"] and not show.was_asked


@pytest.mark.parametrize("mode", ["table", "show", "keys"])
def test_a_dealers_choice_is_offered_as_soon_as_the_event_is_open(new_show, mode):
    show = new_show(2, mode)
    if mode == "keys":
        show.type("C1")
    else:
        show.lay("C1")
        show.wait(0.6)
    if mode == "table":  # A doubt that may yet clear up does not hide the offer.
        show.lay("H1", 0), show.lay("H3", 0, "assist")
        show.wait(0.6)
    assert show.answers == ["Jumper", "Hunter", "Dressage", "Equitation"]


def test_a_family_whose_assists_follow_the_count_of_three_is_called_too_soon_only_once(show):
    for number in (1, 2):
        things = show.enter(f"E{number}", f"H{number}", f"H1{number}", wait=1.2)
        things.append(show.lay(f"A{number}", ANN, "assist"))
        show.wait(3)
        show.take(*things)
        show.wait(1)
    assert len(show.entries) == 2 and len(results(show)) == 3


@pytest.mark.parametrize("is_late", [False, True])
def test_a_winner_may_grab_her_cards_while_the_loser_and_the_ribbon_lie_there(show, is_late):
    _, horse, _ = show.enter("E1", "H2", "H3", wait=1.2 if is_late else 0)
    assist = show.lay("A1", ANN, "assist")
    show.wait(1 if is_late else 0.3)
    show.take(horse, assist)
    show.wait(3)
    assert show.entries == [["H2 A1", "H3"]] and not show.was_asked


def test_a_late_assist_counts_if_its_loser_takes_it_back_as_the_winner_takes_her_horse(show):
    *_, winner = show.enter("E1", "H2", "H9")
    assist = show.lay("A1", ANN, "assist")
    show.wait(1)
    show.take(winner, assist)
    show.wait(3)
    assert show.entries == [["H2 A1", "H9"]] and not show.was_asked


def test_a_late_assist_counts_if_the_ribbon_is_put_down_on_it(show):
    event, *horses = show.enter("E1", "H9", "H2")
    show.lay("A1", ANN, "assist")
    show.wait(0.8)
    show.carry(event, ANN, "assist", at=(25, 0))
    show.wait(0.3)
    show.take(*horses)
    show.wait(3)
    assert show.entries == [["H9 A1", "H2"]] and not show.was_asked
