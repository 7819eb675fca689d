"""No file of the user's is lost by being written over."""

import errno
import os
import stat
from pathlib import Path

import pytest

from companion import CompanionError, files, load_deck, paths
from companion.decks.loading import save_deck
from companion.storage import settings


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_writing_to_the_same_path_again_leaves_one_file_and_says_nothing(tmp_path, caplog):
    for data in (b"one", b"two", b"two", b"three"):
        files.write_bytes(tmp_path / "out.txt", data)
    assert (contents(tmp_path), caplog.messages) == ({"out.txt": b"three"}, [])


def test_each_edit_and_a_strangers_file_are_kept_and_the_user_is_told(tmp_path, caplog):
    path = tmp_path / "out.txt"
    for theirs in (b"never ours", b"edited"):
        path.write_bytes(theirs)
        files.write_bytes(path, b"ours")
    assert contents(tmp_path) == {"out.txt": b"ours", "out.backup-1.txt": b"never ours", "out.backup-2.txt": b"edited"}
    assert "kept as out.backup-2.txt" in caplog.messages[1]


def test_a_growing_file_is_guarded_in_the_same_way(tmp_path):
    path = tmp_path / "game.jsonl"
    path.write_bytes(b"theirs")
    for data in (b"first", b"second"):
        with files.streaming(path) as file:
            file.write(data)
    assert contents(tmp_path) == {"game.jsonl": b"second", "game.backup-1.jsonl": b"theirs"}


def test_with_no_data_folder_to_remember_in_nothing_is_lost(tmp_path, home):
    (home / "cache").touch()
    for data in (b"one", b"one", b"two"):
        files.write_bytes(tmp_path / "out.txt", data)
    assert contents(tmp_path) == {"out.txt": b"two", "out.backup-1.txt": b"one"}


@pytest.mark.parametrize("first", ["taught", "exported"])
def test_a_deck_that_the_companion_wrote_is_kept_when_another_is_exported_over_it(cli, tmp_path, first):
    path = tmp_path / "ours.csv"
    save_deck(load_deck("symbols"), path, {} if first == "taught" else None)
    for _ in range(2):
        assert cli("deck", "export", "horse-show", "-o", path).code == 0
    assert {each.name: len(load_deck(each)) for each in tmp_path.iterdir()} == {"ours.csv": 59, "ours.backup-1.csv": 40}


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("deck export symbols -o ours.csv", "ours.csv"),
        ("print table -o cards.pdf", "cards.pdf"),
        ("export .", "standings.csv"),
        ("export .", "records/game-1.json"),
        ("results 1 -o results.pdf", "results.pdf"),
    ],
)
def test_no_command_destroys_a_file(cli, tmp_path, monkeypatch, command, name):
    cli("score", Path(__file__).parents[1] / "samples" / "horse-show.json", "--save")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "records").mkdir()
    (tmp_path / name).write_bytes(b"an evening's work")
    assert cli(*command.split()).code == 0
    assert [path.read_bytes() for path in tmp_path.rglob("*.backup-*")] == [b"an evening's work"]


def test_the_history_is_never_written_over(cli):
    done = cli("play", "bella", "--players", "Ann", "--mode", "keys", "--trace", paths.database())
    assert done.code == 2 and "is the history" in done.err


def test_settings_that_were_spoilt_by_editing_are_kept(home):
    paths.settings().write_text('{"camera": "rtsp://a-long-address",}')
    settings.remember("sound", False)
    settings.remember("paper", "a4")
    assert [path.read_text() for path in home.glob("*.backup-*")] == ['{"camera": "rtsp://a-long-address",}']


@pytest.mark.parametrize(
    ("error", "remedy"),
    [
        (PermissionError(errno.EACCES, "Access is denied"), "Excel, close it"),
        (OSError(errno.ENOSPC, "Full"), "Make room"),
    ],
)
def test_a_failed_write_changes_nothing_and_gives_the_true_remedy(tmp_path, monkeypatch, error, remedy):
    def refuse(*_):
        raise error

    (tmp_path / "ours.csv").write_bytes(b"theirs")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(CompanionError, match=remedy):
        files.write_bytes(tmp_path / "ours.csv", b"ours")
    assert contents(tmp_path) == {"ours.csv": b"theirs"}


@pytest.mark.skipif(os.name != "posix", reason="needs permission bits")
def test_a_private_file_stays_private(tmp_path):
    path = tmp_path / "ours.csv"
    path.touch(0o600)
    files.write_bytes(path, b"ours")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
