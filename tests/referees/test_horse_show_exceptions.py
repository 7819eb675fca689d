"""Where each of Horse Show's rules of thumb stops: the cases that look like one and are not."""

import pytest

from tests.ideal_table import ANN, BEN, CLEO


@pytest.mark.parametrize("horse", ["was laid long before", "is in the air"])
def test_an_assist_beside_a_spare_horse_still_counts_if_that_horse(show, horse):
    show.teach_the_plane()
    show.enter("E1", "H1", wait=2.5)
    show.lay("H9", ANN, at=(-165, 0), scale=1.2 if horse == "is in the air" else 1)
    show.wait(2.5 if horse == "was laid long before" else 0)
    show.lay("A1", ANN, at=(-95, 0)), show.lay("H2", BEN)
    show.wait(4)
    assert show.entries[-1:] == [["H1 A1", "H2"]]


@pytest.mark.parametrize("by_what", ["its own horse, near a held card", "a finger"])
def test_an_assist_counts_though_its_code_is_hidden_by(show, by_what):
    show.teach_the_plane()
    if by_what != "a finger":
        show.lay("H9", ANN, at=(110, 0), scale=1.3)
    show.enter("E1", wait=1.5)
    show.lay("A1", ANN, at=(95 if by_what == "a finger" else 45, 0), by="face")
    show.lay("H1", ANN), show.lay("H2", BEN)
    show.wait(3)
    assert show.entries == [["H1 A1", "H2"]]


def test_a_card_that_is_surely_not_played_is_not_asked_about_for_lying_between_two_players(show):
    show.enter("E1", "H1", "H2", wait=0)
    show.lay("A1", at=(-243, 0), scale=1.19)
    show.wait(3)
    assert show.entries == [["H1", "H2"]] and not show.was_asked


def test_a_barred_assist_that_has_been_allowed_is_not_asked_about_again(show):
    things = show.enter("E1", "H2", "H1", wait=0)
    things.append(show.lay("A1", ANN, "assist"))
    show.wait(1.2)
    show.take(*things)
    show.wait(3)
    show.enter("E2", "H3", "H4", wait=0)
    show.lay("A1", ANN, "assist")
    show.wait(2)
    show.type("1")
    show.wait(2)
    assert show.entries[1:] == [["H3 A1", "H4"]] and not show.asked


def test_a_barred_card_that_has_been_allowed_may_be_given_to_another_player(new_show):
    keys = new_show(3, "keys")
    keys.type("E1", "H3", "H1", "H2", "E2", "H3", "1", "Ben: H3")
    assert not keys.asked and [(seat, card.id) for seat, card in keys.referee.lineup.played] == [(BEN, "H3")]


def test_an_allowed_card_stays_allowed_when_a_late_assist_is_typed_after_a_restart(new_show):
    keys = new_show(2, "keys")
    keys.type("E1", "H3", "H1", "E2", "H3", "1", "H4")
    keys.restart()
    keys.type("Ben: A1")
    assert keys.entries[1] == ["H3", "H4 A1"] and not keys.asked


def test_a_choose_card_needs_an_event_card_first(new_show):
    keys = new_show(2, "keys")
    keys.type("choose-jumper")
    assert keys.said == "This event is no dealer's choice."


def test_an_event_that_nobody_entered_takes_no_late_assist_after_a_restart(new_show):
    keys = new_show(2, "keys")
    keys.type("E1", "pass", "pass")
    keys.restart()
    keys.type("Ann: A1")
    assert keys.said.endswith("The event card comes first.")


def test_a_pass_is_announced_once(show):
    show.enter("E1", "pass", "H2", wait=3)
    assert len(show.match.log) == 1


def test_a_horse_that_is_taken_back_alone_is_waited_for_when_it_has_been_gone_a_while(show):
    _, horse, _ = show.enter("E1", "H1", "H2", wait=0.2)
    show.take(horse)
    show.wait(2)
    assert show.entries == [] and show.prompt.startswith("Waiting for Ann")


def test_a_card_that_is_carried_past_the_event_card_to_lie_close_by_it_is_an_entry(show):
    show.lay("E1", ANN, at=(45, 0))
    show.wait(1)
    show.carry(show.lay("H1", ANN, "hand", at=(-150, 0), height=90), ANN), show.lay("H2", BEN)
    show.wait(1)
    assert show.entries == [["H1", "H2"]]


def test_a_ribbon_that_is_carried_to_the_middle_from_afar_is_turned_up_again(show):
    event, *horses = show.enter("E1", "H2", "H1")
    show.take(*horses)
    show.carry(event, ANN, "won")
    show.wait(3)
    event.x = event.y = 0
    show.lay(None, ANN, "won", washed_out=True)
    show.wait(1)
    show.lay("H3", ANN), show.lay("H4", BEN)
    show.wait(2.5)
    assert show.asked.startswith("Event 1 has")


def test_an_assist_by_a_player_who_is_not_in_the_playoff_is_nobodys(new_show):
    show = new_show(3)
    for event in range(12):
        show.referee.give_ribbon(event % 2)
    show.enter("E1", "H1", "H2", wait=0)
    show.lay("A1", CLEO, "assist")
    show.wait(2)
    assert show.entries[12:] == [["H1", "H2"]] and not show.was_asked
