"""A command names the state that its sender saw, and the headline is never out of date."""

import os
from contextlib import closing

import pytest

from companion.session import commands
from companion.session.base import StaleCommand
from companion.session.game_menu import game_menu
from companion.session.game_session import GameSession
from companion.session.game_setup import GameSetup


def started(game="horse-show", **setup):
    return closing(GameSession.start(GameSetup(game, ("Ann", "Ben"), mode="keys", **setup)))


def type_in(session, *lines):
    for line in lines:
        session.send(commands.TypeLine(line))


@pytest.mark.parametrize(
    "command",
    [commands.GiveRibbon(0), commands.Undo(), commands.Redo(), commands.Strike(0), commands.TypeLine("E01")],
    ids=lambda command: type(command).__name__,
)
def test_a_command_that_is_sent_twice_for_one_state_acts_once(command):
    with started() as session:
        type_in(session, "1", "2", "1", "2")
        session.send(commands.Undo()), session.send(commands.Undo())
        seen = session.snapshot.revision
        session.send(command, seen)
        after = session.snapshot
        with pytest.raises(StaleCommand):
            session.send(command, seen)
        assert session.snapshot == after


def test_a_hand_size_that_was_counted_before_the_last_turn_is_refused():
    def opened(menu, label):
        return next(choice for choice in menu.choices if choice.label == label).do()

    with started("leonardo") as session:
        type_in(session, "S01")
        form = opened(opened(game_menu(session), "More"), "Correct the size of a hand")
        type_in(session, "1")
        with pytest.raises(StaleCommand):
            form.choices[0].do()


def test_a_change_that_moves_no_control_makes_no_command_stale():
    with started() as session:
        seen = session.snapshot.revision
        session.send(commands.SetCoach(True))
        session.send(commands.GiveRibbon(0), seen)
        assert session.snapshot.moves == 1


def test_a_command_for_the_last_game_does_nothing_in_the_rematch():
    with started() as session, closing(session.rematch()) as rematch, pytest.raises(StaleCommand):
        rematch.send(commands.GiveRibbon(0), session.snapshot.revision)


def test_a_correction_replaces_the_headline():
    with started() as session:
        type_in(session, *"1" * 7, *"2" * 5)
        assert "Ann wins the game" in session.snapshot.latest
        session.send(commands.Correct(0, {"winner": "2"}))
        assert session.snapshot.latest == "Event 1 is put right: The table gives the ribbon to Ben!"
        session.send(commands.Strike(0))
        assert session.snapshot.latest == "Left out: event 1."


def test_a_question_is_the_headline_only_while_it_is_open():
    with started() as session:
        type_in(session, "Wishing Well")
        assert "Ann picks" in session.snapshot.latest
        type_in(session, "2")
        assert "picks" not in session.snapshot.latest and "Wishing Well" in session.snapshot.latest


def test_a_half_entered_event_is_on_the_disk_at_once(cli):
    with started() as session:
        type_in(session, "thunder", "rocket, flying")
        (event,) = cli("resume", "--json", stdin="kazoo\n").json["record"]["events"]
    assert len(event["entries"]["Ann"]) == 2 and len(event["entries"]["Ben"]) == 1


def test_a_game_that_is_taken_back_to_nothing_leaves_nothing_to_resume(cli):
    with started() as session:
        type_in(session, "thunder")
        while session.snapshot.undo:
            session.send(commands.Undo())
    assert cli("history", "--json").json == []


@pytest.mark.parametrize("tap", ["", "2\n"])
def test_the_last_flip_names_no_winner_before_its_tap_has_had_its_time(cli, tap):
    flips = "S01\nS02\n1\n" + "S04\nS08\n" * 9
    played = cli("play", "moonlight", "--players", "Ann,Ben", "--mode", "keys", "--stacks", "4", stdin=flips + tap)
    assert played.out.count("wins the game") == 1
    assert played.out.endswith(f"{'Ben' if tap else 'Ann'} wins the game!\n")


@pytest.mark.parametrize(
    "camera", ["http://mum:hunter2@127.0.0.1:9/video", "htp:/mum:hunter2@127.0.0.1:9/video", "cam/video?pwd=hunter2"]
)
def test_a_streams_password_is_kept_where_only_its_owner_can_read_it(cli, home, camera):
    with started(source=camera) as session:
        type_in(session, "1")
    (holder,) = [path for path in home.rglob("*") if path.is_file() and b"hunter2" in path.read_bytes()]
    assert os.name == "nt" or not (holder.stat().st_mode | holder.parent.stat().st_mode) & 0o077
    with closing(GameSession.resume()) as resumed:
        assert resumed.source == GameSetup.last().source == camera
