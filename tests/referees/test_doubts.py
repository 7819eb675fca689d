"""A guess, an open question and a half-entered move are part of the game, and outlast its referee."""

import pytest

from companion import score_record
from tests.ideal_table import ANN, BEN, CLEO, Game


def guess(show):
    """An event that play goes past with an unread card by Ben's horse, which could make him the winner."""
    things = [*show.enter("E1", "H9", wait=0), show.lay(None, BEN, "assist"), show.lay("H8", BEN)]
    show.wait(3)
    show.take(*things)
    show.wait(2)
    show.take(*show.enter("E2", "H1", "H2"))
    show.wait(1)


def gap(show, event="E1"):
    show.take(*show.enter(event, wait=4))
    show.wait(2)


def give(show, ribbons):
    show.type(*(f"{initial}: ribbon" for initial in ribbons))


@pytest.mark.parametrize("mode", ["keys", "show", "table"])
def test_a_half_typed_event_is_kept(new_show, mode):
    show = new_show(3, mode)
    show.type("C1", "choose-dressage", "Ann: H1, A1", "Ben: pass")
    show.restart()
    assert "Cleo" in show.prompt
    show.type("Cleo: H5")
    assert show.record["events"] == [
        {"event": "C1", "choice": "dressage", "entries": {"Ann": ["H1", "A1"], "Cleo": ["H5"]}}
    ]


def test_a_half_typed_event_outlasts_a_correction_and_its_undoing(new_show):
    show = new_show(2, "keys")
    show.type("1", "2", "E1", "H1")
    show.match.strike(0)
    show.referee.log_changed()
    show.referee.undo()
    show.type("H2")
    assert show.record["events"][:2] == [{"winner": "Ann"}, {"winner": "Ben"}] and show.entries[2] == ["H1", "H2"]


@pytest.mark.parametrize("swept_up", [False, True])
def test_cards_that_were_read_are_kept_whether_or_not_they_still_lie_there(show, swept_up):
    things = [*show.enter("E1", "H1"), show.lay("A1", ANN, "assist")]
    show.wait(2)
    show.restart()
    show.take(*things * swept_up)
    show.wait(2)
    show.lay("H2", BEN)
    show.confer()
    assert show.entries == [["H1 A1", "H2"]] and not show.asked


def test_a_horse_that_is_laid_after_resuming_takes_the_place_of_the_one_that_was_read(show):
    things = [*show.enter("E1", "H1"), show.lay("A1", ANN, "assist")]
    show.wait(2)
    show.take(*things)
    show.restart()
    show.wait(2)
    show.enter("E1", "H5", "H2", wait=2)
    assert show.entries == [["H5", "H2"]] and not show.asked


@pytest.mark.parametrize(("typed", "entry"), [("A1", "H1 A1"), ("1", "H1")])
def test_the_question_about_an_unread_card_is_asked_again(show, typed, entry):
    things = [*show.enter("E1", "H1", wait=0), show.lay(None, ANN, "assist"), show.lay("H2", BEN)]
    show.wait(3.5)
    asked = show.asked
    show.take(*things)
    show.restart()
    show.wait(2)
    assert show.asked == asked != "" and show.entries == []
    show.type(typed)
    assert show.entries == [[entry, "H2"]]


def test_the_question_about_a_late_card_is_asked_again_and_makes_the_result_a_guess_meanwhile(show):
    things = [*show.enter("E1", "H1", "H2"), show.lay(None, ANN, "assist")]
    show.wait(3.5)
    show.take(*things)
    show.restart()
    assert "can't read a card" in show.asked and show.result["events"][0]["guess"]
    show.type("A1")
    assert show.result["events"][0]["winner"] == "Ann" and "doubts" not in show.result


def test_the_question_about_a_barred_card_is_asked_again(new_show):
    show = new_show(2, "keys")
    show.type("E1", "H1", "H2", "E2", "H1")
    asked = show.asked
    show.restart()
    assert show.asked == asked != ""
    show.answer("Allow it this time")
    show.restart()
    show.type("H3")
    assert show.record["events"][1]["override"] and not show.asked


def test_a_missed_event_is_asked_about_again_and_also_once_its_answer_is_undone(show):
    gap(show)
    show.play("E2", "H1", "H2")
    show.restart()
    show.answer("Ann")
    assert show.record["events"][0] == {"winner": "Ann"} and not show.asked
    show.referee.undo()
    assert show.asked == "I missed part of Event 1. Who won it?" and len(show.record["events"]) == 1


def test_undoing_an_answer_about_an_earlier_event_keeps_the_open_one(show):
    gap(show)
    show.enter("E2", "H1")
    show.answer("Ann")
    show.referee.undo()
    show.lay("H2", BEN)
    show.confer()
    assert show.entries == [["H1", "H2"]] and "Who won it?" in show.asked


@pytest.mark.parametrize(
    ("rest", "winners"), [("AAAAAABBBB", []), ("AAAAAAABBB", ["Ann"]), ("AAABBBBBBB", ["Ben"]), ("AAAABBBBBB", ["Ben"])]
)
def test_a_game_is_finished_only_if_its_guess_cannot_change_the_winner(show, decks, rest, winners):
    guess(show)
    give(show, rest)
    assert show.result["winners"] == winners and show.result["status"] == ("finished" if winners else "playing")
    assert ("wins the game" in show.said) == bool(winners)
    assert show.result["doubts"] == ["The winner of Event 1 is in doubt: Ann is only a guess."]
    rescored = score_record(show.record, show.match.deck)
    assert (rescored["winners"], rescored["doubts"]) == (winners, show.result["doubts"])
    show.restart()
    show.answer("Ann")
    assert show.result["status"] == "finished" and "doubts" not in show.result and "wins the game" in show.said


@pytest.mark.parametrize(("ribbons", "status"), [("BBBBBAAAAAAA", "playing"), ("BBBAAAAAAAAA", "finished")])
def test_a_game_is_finished_only_if_a_missed_event_cannot_change_the_winner(show, ribbons, status):
    gap(show)
    give(show, ribbons)
    assert show.result["status"] == score_record(show.record, show.match.deck)["status"] == status
    show.answer("It was not played")
    assert show.result["winners"] == ["Ann"]


def test_a_half_typed_flip_is_kept(deck):
    table = Game("moonlight", 2, "keys", deck)
    table.type("h1")
    table.restart()
    table.type("m2")
    assert table.record["rounds"] == [{"cards": {"Ann": "h1", "Ben": "m2"}}]


def test_a_missed_flip_is_asked_about_again(deck):
    table = Game("moonlight", deck=deck)
    for cards in ("h1", "m2"), ("h2", None), ("h3", "m4"):
        for seat, card in enumerate(cards):
            card and table.lay(card, seat)
        table.wait(3)
    table.restart()
    assert "Ben's card in flip 2" in table.asked and len(table.result["doubts"]) == 1
    table.type("s1")
    assert [flip["cards"]["Ben"] for flip in table.record["rounds"]] == ["m2", "s1", "m4"] and not table.asked


@pytest.mark.parametrize("last", [("h4", "m4"), ("h4", "m3")])
def test_the_last_flip_waits_for_its_tap_with_or_without_a_match(deck, last):
    table = Game("moonlight", 2, "keys", deck, stacks=4)
    table.type("h1", "h2", "1", *["h2", "m3"] * 8)
    while table.match.states[-1].status != "finished":
        table.type(*last)
    assert table.prompt.startswith("That was the last flip") and "wins the game" not in table.said
    assert table.result["winners"] == ([] if last[1] == "m4" else ["Ann"])


def test_the_last_flips_tap_is_asked_for_after_resuming(deck):
    table = Game("moonlight", 2, "keys", deck, stacks=4)
    table.type("h1", "h2", "1")
    while table.match.states[-1].status != "finished":
        table.type("h4", "m4")
    table.restart()
    assert table.asked.startswith("Who tapped first in flip")
    table.answer("Ben")
    assert table.result["winners"] == ["Ben"]


def test_whose_card_it_is_in_leonardos_game_is_asked_again(deck):
    table = Game("leonardo", 3, "keys", deck)
    table.type("h1", "draw", "h2")
    asked = table.asked
    table.restart()
    assert table.asked == asked == "Whose is heart 2? I think it is Cleo's."
    table.answer("Cleo")
    assert table.record["turns"] == [{"draw": True}, {"play": "h2"}] and "doubts" not in table.result


def test_whether_it_was_the_last_card_is_asked_again(deck):
    table = Game("leonardo", 2, "keys", deck)
    table.type("h1", "Ben: 1", "h2")
    table.restart()
    table.answer("Yes, the hand is empty")
    assert table.result["winners"] == ["Ben"]


def test_a_turn_that_stands_in_for_an_unread_card_is_a_guess_until_it_is_confirmed(deck):
    table = Game("leonardo", 3, deck=deck)
    for card, seat in ("h1", ANN), (None, BEN), ("h3", CLEO):
        table.lay(card, seat)
        table.wait(3)
    assert table.record["guesses"] == [2]
    table.restart()
    table.wait(2)
    assert table.asked.startswith("Turn 2 is a guess")
    table.answer("It is right")
    assert "guesses" not in table.record and not table.asked


def test_cards_that_were_held_up_are_kept_and_the_next_player_is_called(new_show):
    show = new_show(3, "show")
    show.show("E1"), show.show("H1"), show.show("A1", gap=3)
    show.restart()
    show.wait(1)
    show.show("H2", gap=3), show.show("H3", gap=3)
    assert show.entries == [["H1 A1", "H2", "H3"]]


def test_a_question_from_the_table_is_still_asked_when_the_game_goes_on_by_keys(show):
    show.enter("E1", "H1", wait=0), show.lay(None, ANN, "assist"), show.lay("H2", BEN)
    show.wait(3)
    for mode in "show", "keys":
        show._mode = mode
        show.restart()
        assert "can't read a card" in show.asked
    show.type("A1")
    assert show.entries == [["H1 A1", "H2"]]


def test_an_assist_that_was_read_still_counts_if_only_its_horse_shows_after_resuming(show):
    show.enter("E1", "H1")
    assist = show.lay("A1", ANN, "assist")
    show.wait(2)
    show.restart()
    assist.washed_out = True
    show.wait(2)
    show.lay("H2", BEN)
    show.wait(4)
    assert show.entries == [["H1 A1", "H2"]]


def test_half_a_flip_that_still_lies_there_is_completed_and_play_goes_on(deck):
    table = Game("moonlight", 3, deck=deck)
    for cards in ("h1", "m2", "s3"), ("h2", "m3", None), (None, None, "s4"), ("h3", "m4", "s1"):
        if cards[0] is None:
            table.restart()
            table.wait(1)
        for seat, card in enumerate(cards):
            card and table.lay(card, seat)
        table.wait(2)
    assert [" ".join(flip["cards"].values()) for flip in table.record["rounds"]] == ["h1 m2 s3", "h2 m3 s4", "h3 m4 s1"]


@pytest.mark.parametrize("then", ["the film ends", "play goes on"])
def test_a_win_that_nobody_confirmed_is_in_doubt_if_draws_have_gone_unseen(deck, then):
    table = Game("leonardo", 3, deck=deck, attended=False)
    for card, seat in ("h1", ANN), ("h2", CLEO):
        table.lay(card, seat)
        table.wait(2)
    table.type("Ann: 1")
    table.lay("h3", ANN, angle=9)
    table.wait(2)
    if then == "the film ends":
        table.referee.source_ended()
        table.restart()
        assert table.record["turns"][-1] == {"play": "h3"} and len(table.result["doubts"]) == 1
    else:
        table.lay("h4", BEN)
        table.wait(2)
        assert table.record["turns"][-1] == {"play": "h4"}
    assert table.result["status"] == "playing" and "wins the game" not in table.said


def test_a_card_that_was_flipped_while_the_app_was_off_counts_and_mixes_no_flips(deck):
    table = Game("moonlight", deck=deck)
    for cards in ("h1", "m2"), ("h2", None):
        for seat, card in enumerate(cards):
            card and table.lay(card, seat, angle=5 * len(table.things))
        table.wait(2)
    table.restart()
    table.lay("s3", BEN, angle=-9)
    table.wait(2.5)
    table.lay("m4", BEN, angle=4)
    table.wait(0.4)
    table.lay("h3", ANN)
    table.wait(2)
    assert [" ".join(flip["cards"].values()) for flip in table.record["rounds"]] == ["h1 m2", "h2 s3", "h3 m4"]


def test_after_resuming_the_top_of_a_face_up_stable_is_no_entry(show):
    show.lay("H9", BEN, "assist")
    show.wait(1)
    show.enter("E1", "H1")
    show.restart()
    show.wait(2.8)
    assert show.entries == [] and "Horse 9" not in show.said
    show.lay("H2", BEN)
    show.confer()
    assert show.entries == [["H1", "H2"]]
