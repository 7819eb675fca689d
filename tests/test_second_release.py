"""What the second release (commit b35b53f) stored still opens.

Everything in fixtures/release-2 was written by that release, and answers.json is what its commands printed. Its
history has a camera's password, a merged player, and two games with a guess, of which the second rests on it.
"""

import json
import os
import shutil
import sqlite3
from pathlib import Path

import pytest

from companion.session.game_setup import GameSetup
from companion.storage import settings
from companion.storage.history import History

RELEASE = Path(__file__).parent / "fixtures" / "release-2"
ANSWERS = json.loads((RELEASE / "answers.json").read_bytes())
CAMERA = "rtsp://mum:hunter2@127.0.0.1:9/cam?pwd=hunter2"


@pytest.fixture(autouse=True)
def old_home(home):
    shutil.copytree(RELEASE / "home", home, dirs_exist_ok=True)


def without_guesses(record):
    return {key: value for key, value in record.items() if key != "guesses"}


def test_every_game_is_there_and_its_guesses_are_marked(cli):
    games = cli("history", "--json").json
    assert [without_guesses(game["record"]) for game in games] == [game["record"] for game in ANSWERS["history"]]
    assert [game["record"].get("guesses") for game in games] == [None, [1], [1]]


def test_a_game_that_rests_on_a_guess_counts_again_once_that_is_settled(cli):
    assert [game["status"] for game in cli("history", "--json").json] == ["finished", "playing", "finished"]
    assert cli("standings", "--json").json[0]["wins"] == 2
    assert "Who won it?" in cli("resume", "--mode", "keys", stdin="1\n").out
    assert cli("standings", "--json").json == ANSWERS["standings"]


def test_a_history_that_cannot_be_written_is_read_all_the_same(cli, home, monkeypatch):
    connect, before = sqlite3.connect, (home / "history.sqlite3").read_bytes()

    def read_only(path, **options):
        return connect(path if path == ":memory:" else f"{path.as_uri()}?mode=ro", uri=True, **options)

    monkeypatch.setattr(sqlite3, "connect", read_only)
    assert len(cli("history", "--json").json) == 3 and (home / "history.sqlite3").read_bytes() == before


def test_the_cameras_password_is_moved_to_where_only_its_owner_can_read_it(cli, home):
    cli("history")
    (holder,) = [path for path in home.rglob("*") if path.is_file() and b"hunter2" in path.read_bytes()]
    assert holder.parent.name == "streams" and (os.name == "nt" or not holder.stat().st_mode & 0o077)
    assert History.usual().load(1).source == settings.recall("camera", "") == CAMERA
    assert GameSetup.last().game == "moonlight"


def test_taught_cards_are_still_counted(cli):
    photo = RELEASE.parent / "release-1.0" / "taught-cards.jpg"
    assert cli("count", photo, "--deck", "taught", "--json").json.items() >= ANSWERS["count"].items()


@pytest.mark.parametrize(("game", "trace"), [("horse-show", "game"), ("moonlight", "keys")])
def test_a_trace_replays_to_the_same_game_which_counts_once(cli, game, trace):
    before = cli("standings", "--json").json
    result = cli("play", game, "--source", RELEASE / f"{trace}.jsonl", "--json").json
    assert without_guesses(result["record"]) == ANSWERS[trace] and result["status"] == "finished"
    assert cli("standings", "--json").json == before
