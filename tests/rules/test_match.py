import pytest

from companion.core.fields import Fields
from companion.core.game import IllegalMove
from companion.core.match import Match
from companion.core.records import result_of, write_record
from companion.games.horse_show.rules import HorseShow
from companion.games.registry import read_record
from tests.rules.plain import SHOW, event, won_by


def played(winners, *more):
    return read_record({"game": "horse-show", "players": ["Ann", "Ben"], "events": [*won_by(winners), *more]}, SHOW)


def move(*arguments):
    return HorseShow.read_move(Fields(event(*arguments), SHOW, ("Ann", "Ben")))


def test_undo_and_redo_only_add_lines():
    match = played("AAB")
    match.undo()
    match.undo()
    match.redo()
    assert (match.state.ribbons, len(match.log)) == ((2, 0), 6)
    assert Match(match.states[0], SHOW, match.log).states == match.states


def test_a_new_move_leaves_nothing_to_redo_and_the_start_nothing_to_undo():
    match = played("A")
    match.undo()
    match.undo()
    match.play(move("E2", "LA1", "WB1"))
    match.redo()
    assert (match.state.ribbons, [line.action for line in match.log]) == ((0, 1), ["play", "undo", "play"])


def test_a_correction_recomputes_what_follows_and_can_be_undone():
    match = played("AAAAAAABBBBB")
    match.correct(0, move("E1", "LA1", "WB1"))
    assert (match.status, match.winners) == ("playoff", ())
    match.undo()
    assert (match.status, match.winners) == ("finished", (0,))


def test_inserting_and_striking_move_later_events_into_other_shows():
    match = played("AA", event("home", "star", "chip"))
    match.insert(0, move("E13", "WA13", "LB13"))
    assert result_of(match)["events"][-1]["winner"] == "Ben"
    match.strike(1)
    assert [(each["event"], each["winner"]) for each in result_of(match)["events"]] == [
        ("E13", "Ann"),
        ("E2", "Ann"),
        ("home", "Ann"),
    ]


def test_a_move_that_turns_illegal_is_kept_and_pointed_out_until_mended():
    match = played("A" * 12)
    match.correct(0, move("E1", "WA5", "LB1"))
    assert match.fault_in_words.startswith("Event 5 is no longer legal: Winner A5 has already won")
    assert (len(write_record(match)["events"]), match.status, match.winners) == (12, "playing", ())
    assert result_of(match)["fault"] == match.fault_in_words
    with pytest.raises(IllegalMove, match="Event 5"):
        match.play(move("E13", "WA13"))
    match.correct(4, move("E5", "WA1", "LB5"))
    assert (match.fault, match.state.ribbons) == (None, (12, 0))


def test_a_playoff_that_is_no_longer_needed_is_pointed_out():
    match = played("AB" * 6, event("E13", "LA13", "WB13"))
    match.correct(1, move("E2", "WA2", "LB2"))
    assert "Event 13 is no longer legal" in match.fault_in_words and not result_of(match)["winners"]
    match.strike(12)
    assert result_of(match)["winners"] == ["Ann"]


@pytest.mark.parametrize(
    "edit",
    [
        lambda match: match.play(move("E1", "WA3")),
        lambda match: match.correct(1, move("E1", "WA3")),
        lambda match: match.correct(2, move("E3", "WA3")),
        lambda match: match.insert(3, move("E3", "WA3")),
        lambda match: match.strike(-1),
    ],
)
def test_a_refused_change_leaves_no_trace(edit):
    match = played("AB")
    with pytest.raises(IllegalMove):
        edit(match)
    assert (len(match.log), match.state.ribbons) == (2, (1, 1))
