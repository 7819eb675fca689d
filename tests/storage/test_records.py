"""Records that are saved back into a history, and the dates in them."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion import CompanionError
from companion.actions.scoring import replay, replay_file
from companion.core.records import write_record
from companion.storage.dates import local_time
from companion.storage.history import SavedGame
from companion.storage.players import rename
from companion.storage.record_files import write_record_file
from tests.fuzzing import fuzzed

ANN_WINS = "A" * 8 + "B" * 4


@pytest.fixture
def exported(tmp_path):
    def export(game, **changes):
        path = tmp_path / "game.json"
        write_record_file(game, path)
        path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))
        return replay_file(path)

    return export


@pytest.mark.parametrize("since", ["nothing", "renamed", "merged", "undone", "corrected", "voided"])
def test_an_exported_game_is_not_added_again_whatever_happened_since(history, keep, exported, since):
    other = keep("B" * 12, ("Annie", "Cleo"), day="2025-01-01")
    game = keep(ANN_WINS)
    record = exported(game)
    if since in ("renamed", "merged"):
        rename(history.database, "Ann", "Nan")
        rename(history.database, "Nan", "Annie" if since == "merged" else "Nancy", merge=True)
    elif since == "undone":
        game.match.undo()
    elif since == "corrected":
        game.match.correct(0, other.match.moves[0].move)
    elif since == "voided":
        history.set_void(game, void=True)
    history.save(game)
    assert history.add([record]) == ["The game of Ann and Ben is in the history already, as game 2."]
    assert len(history.listings()) == 2


def test_export_writes_each_game_as_its_log_now_stands(cli, history, keep, tmp_path):
    corrected, voided = keep(ANN_WINS, ("Zoë", "@1")), keep("B" * 12)
    corrected.match.strike(0)
    history.save(corrected)
    history.set_void(voided, void=True)
    rename(history.database, "Ben", 'Ben "B" Brown')
    assert cli("export", tmp_path).code == 0
    for game in (corrected, voided):
        write_record_file(history.load(game.id), alone := tmp_path / "alone.json")
        text = (tmp_path / "records" / f"game-{game.id}.json").read_text("utf-8")
        assert text == alone.read_text("utf-8") == json.dumps(json.loads(text), ensure_ascii=False, indent=1) + "\n"


@pytest.mark.parametrize("game", ["horse-show", "moonlight", "leonardo", "bella"])
def test_a_game_with_no_move_yet_comes_back_from_its_export(exported, game):
    head = {"stacks": {"Ann": 4, "Ben": 4}} if game == "moonlight" else {}
    match = replay({"game": game, "players": ["Ann"] if game == "bella" else ["Ann", "Ben"], **head})
    assert write_record(exported(SavedGame(match)).match) == write_record(match)


def test_an_export_from_the_middle_of_a_game_is_not_added_either(history, keep, exported):
    game = keep(ANN_WINS)
    game.match.undo()
    assert history.add([exported(game)]) and len(history.listings()) == 1


def test_other_games_of_the_same_second_are_added_and_each_only_once(history, keep, exported):
    others = [exported(keep("B" * 12, day="2025-01-01"), started="2026-03-14T18:00")]
    others += [exported(keep(ANN_WINS, ("Ben", "Ann"), day="2025-01-01"), started="2026-03-14T18:00")]
    others += [exported(keep(ANN_WINS), started="2026-03-15T18:00")]
    assert len(history.add(others * 2)) == 3
    assert len(history.listings()) == 6


def test_a_record_without_a_date_is_not_added_again(history, keep, exported):
    record = exported(keep(ANN_WINS), started=None)
    assert history.add([record]) == ["The game of Ann and Ben is in the history already, as game 1."]
    assert len(history.listings()) == 1


def test_the_printed_result_of_a_game_played_here_is_not_added(cli, history, tmp_path):
    played = cli("play", "horse-show", "--players", "Ann,Ben", "--mode", "keys", "--json", stdin="E01\nH01\nH03\n")
    (tmp_path / "result.json").write_text(played.out)
    assert history.add([replay_file(tmp_path / "result.json")])


def test_an_entry_of_the_json_history_keeps_its_date(cli, history, tmp_path):
    cli("play", "horse-show", "--players", "Ann,Ben", "--mode", "keys", stdin="E01\nH01\nH03\n")
    (tmp_path / "entry.json").write_text(json.dumps(cli("history", "--json").json[0]))
    assert history.add([replay_file(tmp_path / "entry.json")])


@pytest.mark.parametrize(
    "written",
    [
        *("2026-03-14T18:30", "2026-03-14 18:30:00.000", "2026/03/14 18:30", "14.03.2026 18:30", "3/14/2026 6:30 PM"),
        *("14 Mar 2026 18:30", "March 14th, 2026 at 6:30pm", "Sat Mar 14 18:30:00 2026", " 20260314T183000 "),
        *("2026:03:14 18:30:00", "2026年3月14日 18:30"),
    ],
)
def test_a_time_as_other_programs_write_it(written):
    assert local_time(written, "It").isoformat() == "2026-03-14T18:30:00"


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="Windows cannot change a process's time zone")
@pytest.mark.parametrize(
    "written",
    [
        *("2026-03-15T02:30:00Z", "2026-03-15T11:30+09:00", "2026-03-15 02:30:00 UTC", "Sun, 15 Mar 2026 02:30:00 GMT"),
        *("Sun Mar 15 2026 03:30:00 GMT+0100 (Central European Time)", 1773541800, 1773541800.5, "1773541800000"),
        *("Sun Mar 15 03:30:00 CET 2026", "14 Mar 2026 10:30 PM EDT", "2026-03-15 02:30:00.000 +0000 UTC"),
        *("2026-03-15T03:30+01:00[Europe/Berlin]", "2026-03-15T02:30Z[UTC]", "15 Mar 2026 04:30 GMT+2"),
    ],
)
def test_a_time_in_another_zone_is_put_on_this_computers_clock(written):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "WEST+8")
        time.tzset()
        found = local_time(written, "It")
    time.tzset()
    assert found.isoformat() == "2026-03-14T18:30:00"


@pytest.mark.parametrize(
    "written",
    ["01/02/2026", "14/03/26", "March 2026", "18:30", "14 Mar 2026 18:30 XYZ", "soon", 46095, True, [], "9" * 500],
    ids=lambda written: str(written)[:20],
)
def test_what_could_be_two_days_or_none_is_refused(written):
    with pytest.raises(CompanionError, match="Write it like"):
        local_time(written, "It")


def test_a_date_is_read_on_a_computer_whose_zone_has_no_name():
    reading = "from companion.storage.dates import local_time; print(local_time('14 Mar 2026 18:30', 'It'))"
    printed = subprocess.check_output([sys.executable, "-c", reading], env=os.environ | {"TZ": "WEST+8"}, text=True)
    assert printed.strip() == "2026-03-14 18:30:00"


def test_a_name_that_several_zones_share_means_this_computers_or_is_refused(monkeypatch):
    monkeypatch.setattr(time, "tzname", ("IST", "IST"))
    assert local_time("14 Mar 2026 18:30 IST", "It").isoformat() == "2026-03-14T18:30:00"
    with pytest.raises(CompanionError, match=r"more than one time zone.*\+01:00"):
        local_time("14 Mar 2026 18:30 CST", "It")


@fuzzed(100)
@given(st.lists(st.sampled_from([*"019-/.:+TZé ", "31", "2026", "9999", "GMT", "Mar", "pm"]), max_size=12))
def test_any_date_is_read_or_refused(words):
    with suppress(CompanionError):
        assert local_time("".join(words), "It").tzinfo is None


def test_two_doubts_keep_a_game_out_of_the_standings_until_each_is_answered_at_a_resume(cli, tmp_path):
    events = [{"winner": name} for name in ["Ann"] * 7 + ["Ben"] * 5]
    record = {"game": "horse-show", "players": ["Ann", "Ben"], "events": events, "guesses": [1, 2]}
    (tmp_path / "game.json").write_text(json.dumps(record))
    assert cli("score", tmp_path / "game.json", "--save").code == 0
    for event in 1, 2:
        assert cli("standings", "--json").json == [] and f"event {event} is in doubt" in cli("history", 1).out
        assert f"event {event}. Who won it?" in cli("resume", 1, "--mode", "keys", stdin="2\n").out
    assert [(row["player"], row["wins"]) for row in cli("standings", "--json").json] == [("Ben", 1), ("Ann", 0)]
