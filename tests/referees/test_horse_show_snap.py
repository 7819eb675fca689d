"""Horse Show from one photo of each event."""

import cmath

import pytest

from companion.core.game import HouseRules
from companion.errors import CompanionError
from tests.ideal_table import ANN, BEN, CLEO, Game, spot


def seated(show):
    """Each seat card points to the middle of the table."""
    for seat in range(len(show.match.state.people)):
        turn = cmath.phase(-complex(*spot(seat, "seat")) * 1j)
        show.lay(f"seat-{seat + 1}", seat, "seat", angle=turn * 180 / cmath.pi)
    return show


@pytest.fixture
def show(new_show):
    return seated(new_show(3, "snap"))


def snap(show, event, *horses, side=0, keep=False):
    """From this many quarter turns round the table. Returns the cards, which are cleared away unless they are kept."""
    things = [show.lay(event)] if event else []
    things += [show.lay(horse, seat) for seat, horse in enumerate(horses) if horse]
    show.camera = lambda x, y: ((turned := complex(x, y) * 1j**side * 0.8).real + 640, turned.imag + 360)
    show.photograph()
    show.take(*([] if keep else things))
    return things


def test_a_whole_game_is_scored_at_once_from_any_side(show):
    for number in range(12):
        snap(show, f"E{number + 1}", f"H{1 + number % 3}", f"H{4 + number % 3}", f"H{7 + number}", side=number)
        assert len(show.entries) == number + 1
    assert show.result["winners"] == ["Cleo"]
    assert not show.was_asked


def test_a_second_photo_replaces_the_first(show):
    assist = show.lay("A1", ANN, "assist")
    snap(show, "E1", "H5", "H2", "H6")
    show.take(assist)
    snap(show, "E1", "H5", "H2", "H6", side=1)
    assert show.entries == [["H5", "H2", "H6"]]
    snap(show, "E1", "H7", "H8", "H9", side=2)
    assert show.entries == [["H7", "H8", "H9"]]
    snap(show, "E1", "H7", "H8", "H9")
    assert "This photo says the same: Cleo wins" in show.said
    show.referee.undo()
    assert show.entries == [["H5", "H2", "H6"]]


def test_it_replaces_the_first_after_a_restart_and_after_the_next_event(show):
    snap(show, "E1", "H1", "H2", "H3")
    show.restart()
    snap(show, "E1", "H4", "H2", "H3")
    snap(show, "E2", "H7", "H8", "H9")
    snap(show, "E1", "H5", "H2", "H3")
    assert show.entries == [["H5", "H2", "H3"], ["H7", "H8", "H9"]]


def test_a_second_photo_that_shows_less_changes_nothing(show):
    snap(show, "E1", "H1", "H2", "H3")
    snap(show, "E1", "H1", "H2")
    assert show.entries == [["H1", "H2", "H3"]]
    assert "I can't see Cleo's horse in this photo of Event 1, so its result stands." in show.said


def test_it_is_the_same_event_although_the_next_card_is_up(show):
    snap(show, "E1", "H1", "H2", "H3", keep=True)
    show.lay("E2", at=(75, 0)), show.lay("A1", ANN, "assist")
    show.photograph()
    assert show.entries == [["H1 A1", "H2", "H3"]]


def test_ribbons_stables_losers_and_used_event_cards_change_nothing(show):
    show.lay("H19", ANN, "seat", at=(-45, -70)), show.lay("A4", CLEO, "seat", at=(45, 70))
    event, loser, *others = snap(show, "E1", "H1", "H2", "H3", keep=True)
    show.take(event, *others)
    show.lay("H3", CLEO, "seat", at=(-40, -95)), show.lay("E1", CLEO, "seat", at=(-40, -60))
    loser.y -= 95
    event, *others = snap(show, "E2", "H4", "H5", "H6", side=2, keep=True)
    show.take(*others)
    event.x += 75
    snap(show, "E3", "H7", "H8", "H9", side=3)
    assert show.entries == [["H1", "H2", "H3"], ["H4", "H5", "H6"], ["H7", "H8", "H9"]]
    assert not show.was_asked


def test_a_missing_horse_is_named_and_a_retake_or_a_key_mends_it(show):
    snap(show, "E1", "H1", None, "H3")
    assert "I can't see Ben's horse" in show.said
    snap(show, "E1", "H1", "H2", "H3")
    snap(show, "E2", "H4", None, "H6")
    show.restart()
    show.type("H5")
    assert show.entries == [["H1", "H2", "H3"], ["H4", "H5", "H6"]]


def test_a_doubt_is_a_question_with_the_best_guess(show):
    show.lay("H9", BEN, "assist")
    snap(show, "E1", "H1", "H2", "H3")
    assert show.asked.startswith("Ben: only one horse may enter. Is it Horse")
    show.answer("Horse 9")
    assert show.entries == [["H1", "H9", "H3"]]


def test_an_unread_card_with_an_entry_is_asked_about(show):
    show.lay(None, ANN, at=(30, 0))
    snap(show, "E1", "H2", "H1", "H3")
    assert "can't read a card (by Ann" in show.asked


def test_a_photo_without_its_event_card_waits_for_the_name(show):
    snap(show, None, "H1", "H2", "H3")
    assert "can't see a new event card" in show.said
    show.type("E1")
    assert show.entries == [["H1", "H2", "H3"]]


def test_an_event_that_nobody_photographed_is_asked_about_by_its_ribbon(show):
    snap(show, "E1", "H1", "H2", "H3")
    show.lay("H5", BEN, "won", at=(0, 35)), show.lay("E2", BEN, "won")
    snap(show, "E3", "H7", "H8", "H9")
    assert show.asked == "I missed part of Event 2. Who won it?"
    show.answer("Ben")
    assert [event["winner"] for event in show.result["events"]] == ["Cleo", "Ben", "Cleo"]


def test_a_dealers_choice_is_offered_as_soon_as_its_card_shows(show):
    snap(show, "C1")
    assert show.answers == ["Jumper", "Hunter", "Dressage", "Equitation"]
    show.answer("Hunter")
    snap(show, "C1", "H1", "H2", "H3")
    snap(show, "C1", "H4", "H2", "H3")
    assert [(event["type"], event["winner"]) for event in show.result["events"]] == [("hunter", "Ben")]


def test_one_child_and_the_rider_need_no_seat_card(new_show):
    show = new_show(1, "snap", rules=HouseRules("fair", seed=1))
    snap(show, "E1", "H1")
    snap(show, "E1", "H19")
    assert show.record["events"][0]["entries"]["Ann"] == ["H19"]


@pytest.mark.parametrize("game", ["moonlight", "leonardo"])
def test_the_quick_games_refuse_it(game):
    with pytest.raises(CompanionError, match="too fast for a photo"):
        Game(game, mode="snap")


def test_bellas_game_takes_a_photo_of_its_card():
    table = Game("bella", 1, "snap")
    table.lay("S01")
    table.photograph()
    assert table.result["status"] == "finished"


def test_a_seat_whose_card_is_covered_is_where_the_last_photo_showed_it(show):
    show.lay("H19", BEN, "seat", at=(-45, 70))
    snap(show, "E1", "H1", "H2", "H3")
    show.things[BEN].covered = True
    snap(show, "E2", "H4", "H5", "H6", side=1)
    assert show.entries[1] == ["H4", "H5", "H6"] and not show.was_asked


def test_a_doubtful_card_that_the_table_dismisses_stays_out(show):
    show.lay(None, ANN, at=(30, 0))
    snap(show, "E1", "H2", "H1", "H3")
    show.answer("Go on without it")
    assert show.entries == [["H2", "H1", "H3"]] and not show.asked


def test_a_stables_top_horse_is_only_a_question_if_her_entry_does_not_show(show):
    show.lay("H19", ANN, "seat", at=(-45, -70))
    snap(show, "E1", None, "H2", "H3")
    assert show.entries == [] and show.asked == "Did Ann play Horse 19?"


def test_an_idle_assist_that_lies_loose_in_a_photo_is_not_counted_in_silence(show):
    show.lay("A4", ANN, at=(88, 82))
    snap(show, "D", "H1", "H2", "H3")
    assert show.asked == "Did Ann play Assist 4?"
