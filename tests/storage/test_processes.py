"""Nothing that was announced is lost: real processes and real files."""

import os
import subprocess
import sys
import time
from random import Random

import pytest

from companion import load_deck, paths
from companion.core.records import write_record
from companion.simulation.games.horse_show.playing import play_horse_show

PLAY = ("play", "horse-show", "--players", "Ann,Ben", "--mode", "keys")
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits and permissions")


def events_of(seed):
    return write_record(play_horse_show(load_deck("horse-show"), ["Ann", "Ben"], Random(seed)))["events"]


EVENTS, OTHER_EVENTS = events_of(1), events_of(2)


def typed(events):
    lines = []
    for event in events:
        lines += [event["event"], *([f"choose-{event['choice']}"] if "choice" in event else [])]
        lines += [f"{player}: {', '.join(ids)}" for player, ids in event["entries"].items()]
    return "".join(f"{line}\n" for line in lines)


def is_result(line):
    return " wins " in line and " with " in line


class Copy:
    """A running companion. What it warns of comes in among what it says."""

    def __init__(self, arguments, program=("-m", "companion")):
        self.process = subprocess.Popen(
            [sys.executable, *program, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env=os.environ | {"PYTHONUTF8": "1"},
        )
        self.said = self.process.stdout.readline()

    def type(self, events):
        self.process.stdin.write(typed(events))
        self.process.stdin.flush()

    def play(self, events):
        self.type(events)
        for _ in events:
            while not is_result(line := self.process.stdout.readline()):
                assert line, self.said
                self.said += line
            self.said += line

    def end(self):
        self.process.stdin.close()
        self.said += self.process.stdout.read()
        assert "Traceback" not in self.said
        return self.process.wait()


@pytest.fixture
def start(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # where the record of a game that is not saved goes
    copies = []

    def launch(*arguments, **options):
        copies.append(Copy(arguments, **options))
        return copies[-1]

    yield launch
    for copy in copies:
        with copy.process:
            copy.process.kill()


def stored(history):
    return [write_record(history.load(each.id).match)["events"] for each in reversed(history.listings())]


def test_killed_at_any_moment_it_resumes_with_every_announced_event(start, history):
    rng, saved = Random(1), []
    for _ in range(3):
        copy = start("resume") if saved else start(*PLAY)
        copy.play(EVENTS[len(saved) :][:1] if len(saved) < 9 else [])
        copy.type(EVENTS[:11][len(saved) + (len(saved) < 9) :][:2])
        time.sleep(rng.uniform(0, 0.015))
        copy.process.kill()
        copy.end()
        announced = len(saved) + sum(map(is_result, copy.said.splitlines()))
        (saved,) = stored(history)
        assert announced <= len(saved) and saved == EVENTS[: len(saved)]
    copy = start("resume")
    copy.type(EVENTS[len(saved) :])
    assert copy.end() == 0 and "wins the game" in copy.said and stored(history) == [EVENTS]


def test_killed_in_the_middle_of_a_write(keep, history):
    keep("AB")
    before = stored(history)
    # A cache of one page makes SQLite write into the file before the transaction ends.
    script = """
import os
from companion.storage.history import History
with History.usual().database.writing() as db:
    db.execute("PRAGMA cache_size = 1")
    db.execute("DELETE FROM log")
    db.execute("UPDATE records SET record = zeroblob(1000000)")
    os._exit(9)
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 9
    assert paths.database().stat().st_size > 500_000
    assert stored(history) == before


def test_two_copies_play_at_once_from_an_empty_folder(start, history):
    copies = start(*PLAY), start(*PLAY)
    copies[0].type(EVENTS)
    copies[1].type(OTHER_EVENTS)
    assert [copy.end() for copy in copies] == [0, 0]
    assert stored(history) in ([EVENTS, OTHER_EVENTS], [OTHER_EVENTS, EVENTS])


def test_two_copies_on_one_game_each_keep_their_own_moves(start, cli, history):
    cli(*PLAY, stdin=typed(EVENTS[:1]))
    first, second = start("resume"), start("resume")
    first.play(EVENTS[1:2])
    second.play(EVENTS[2:3])
    first.play(EVENTS[2:4])
    assert first.end() == second.end() == 0
    assert stored(history) == [EVENTS[:4], [EVENTS[0], EVENTS[2]]]


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_a_full_disk_is_reported_and_caught_up_when_there_is_room(start, history):
    import resource

    copy = start(*PLAY)
    copy.play(EVENTS[:1])
    room = resource.prlimit(copy.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(copy.process.pid, resource.RLIMIT_FSIZE, (1000, room[1]))
    copy.play(EVENTS[1:3])
    assert copy.said.count("Not saved, but play goes on") == 1 and "Make room" in copy.said
    assert stored(history) == [EVENTS[:1]]
    resource.prlimit(copy.process.pid, resource.RLIMIT_FSIZE, room)
    copy.play(EVENTS[3:4])
    assert copy.end() == 0 and "nothing lost" in copy.said and stored(history) == [EVENTS[:4]]


def test_a_game_that_the_history_will_not_take_outlasts_a_closed_window(start, cli, home, tmp_path):
    (home / "history.sqlite3").write_text("not a database " * 99)
    copy = start(*PLAY)
    copy.play(EVENTS[:2])
    copy.process.kill()
    (record,) = tmp_path.glob("horse-show-*.json")
    assert len(cli("score", record, "--json").json[0]["events"]) == 2


def test_a_half_entered_event_that_could_not_be_saved_is_a_failure(cli, home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (home / "history.sqlite3").write_text("not a database " * 99)
    assert cli(*PLAY, stdin="E01\nH01\n").code == 1


# Permissions do not bind root, so this child first gives up its capabilities, if it has any.
UNPRIVILEGED = """
import ctypes, os
if os.geteuid() == 0:
    assert ctypes.CDLL(None).capset((ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()) == 0
from companion.cli.main import main
main()
"""


@posix
@pytest.mark.parametrize("saved", [0, 1])
def test_a_read_only_folder_is_reported_while_play_goes_on(start, cli, home, saved, tmp_path):
    cli(*PLAY, stdin=typed(EVENTS[:saved]))
    before = {path: path.read_bytes() for path in home.iterdir() if path.is_file()}
    home.chmod(0o500)
    try:
        copy = start(*(["resume"] if saved else PLAY), program=("-c", UNPRIVILEGED))
        copy.type(EVENTS[saved:])
        assert copy.end() == 1
    finally:
        home.chmod(0o700)
    assert "Not saved" in copy.said and "make the folder writable" in copy.said and "wins the game" in copy.said
    assert {path: path.read_bytes() for path in home.iterdir() if path.is_file()} == before
    (record,) = tmp_path.glob("horse-show-*.json")
    assert str(record) in copy.said and cli("score", record, "--save", "--json").json[0]["status"] == "finished"
    assert {standing["games"] for standing in cli("standings", "--json").json} == {1}
