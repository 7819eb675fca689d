"""A history that cannot be used is reported, and left byte for byte as it was."""

import json
import sqlite3
from contextlib import closing
from random import Random

import pytest

from companion import paths
from companion.storage.database import VERSION, StorageError
from companion.storage.history import History

ONE_EVENT = "E01\nH01\nH03\n"
PAGE = 4096


def sql(statement):
    with closing(sqlite3.connect(paths.database(), isolation_level=None)) as db:
        db.executescript(statement)


def foreign(version):
    paths.database().unlink()
    sql(f"CREATE TABLE recipes (name); INSERT INTO recipes VALUES ('oats'); PRAGMA user_version = {version}")


def rewrite(change):
    paths.database().write_bytes(change(paths.database().read_bytes()))


HARMS = {
    "newer": lambda: sql(f"PRAGMA user_version = {VERSION + 1}"),
    "foreign": lambda: foreign(0),
    "foreign, of our version": lambda: foreign(VERSION),
    "text": lambda: rewrite(lambda data: b"Ann 5, Ben 7\n" * 100),
    "one byte": lambda: rewrite(lambda data: data[:1]),
    "cut between pages": lambda: rewrite(lambda data: data[: 3 * PAGE]),
    "cut in the last page": lambda: rewrite(lambda data: data[:-10]),
    "overwritten": lambda: rewrite(lambda data: data[:PAGE] + bytes(len(data) - PAGE)),
}


@pytest.mark.parametrize("harm", HARMS)
def test_nothing_writes_to_it_and_play_goes_on(cli, keep, tmp_path, harm, monkeypatch):
    monkeypatch.chdir(tmp_path)  # A game that cannot be saved leaves its record in the current folder.
    keep("A")
    HARMS[harm]()
    before, reason = paths.database().read_bytes(), "newer companion" if harm == "newer" else "is damaged"
    record = tmp_path / "game.json"
    record.write_text(json.dumps({"game": "bella", "players": ["Ann"], "card": "S01"}))
    for command in ("standings", "history", "resume", "void 1", "rename Ann Jo"):
        ran = cli(*command.split())
        assert ran.code == 2 and reason in ran.err and str(paths.database()) in ran.err, command
    assert cli("export", tmp_path).code == cli("score", record, "--save").code == 2
    ran = cli("play", "horse-show", "--players", "Ann,Ben", "--mode", "keys", stdin=ONE_EVENT)
    assert "Ann wins" in ran.out and "Not saved" in ran.err and reason in ran.err
    assert paths.database().read_bytes() == before


def test_scattered_damage_never_gives_a_traceback(cli, keep, tmp_path):
    keep("A" * 12)
    keep("AB", ("Cleo", "Dev"))
    sound, rng = paths.database().read_bytes(), Random(1)
    used = [place for place, byte in enumerate(sound) if byte and place % PAGE > PAGE - 400]
    for _ in range(25):
        data = bytearray(sound)
        for place in rng.sample(used, 3):
            data[place] = rng.randrange(128)
        paths.database().write_bytes(data)
        for command in ("standings", "history", "history --json", "history 1", "history 2"):
            assert cli(*command.split()).code in (0, 2)
        assert paths.database().read_bytes() == data


def test_a_history_that_another_program_holds_is_reported_and_caught_up(keep):
    game, impatient = keep("AB"), History.usual(busy_seconds=0)
    game.match.undo()
    with closing(sqlite3.connect(paths.database(), isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(StorageError, match="Another program"):
            impatient.save(game)
    impatient.save(game)
    assert len(impatient.load(1).match.moves) == len(impatient.listings()) == 1


def test_a_game_outlives_its_history_being_swapped_for_another(keep, history):
    game = keep("AB")
    paths.database().unlink()
    keep("BB", ("Cleo", "Dev"), day="2026-05-05")
    game.match.undo()
    history.save(game)
    assert [history.load(number).match.state.ribbons for number in (1, 2)] == [(0, 2), (1, 0)]
