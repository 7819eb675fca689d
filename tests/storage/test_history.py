import csv
import json
import re
from random import Random

import pypdfium2
import pytest

from companion import load_deck, paths
from companion.core.records import result_of, write_record
from companion.games.registry import read_record
from companion.simulation.games.horse_show.playing import play_horse_show
from companion.simulation.games.leonardo import play_leonardo
from companion.simulation.games.moonlight import play_moonlight
from companion.storage import settings
from companion.storage.history import SavedGame
from companion.storage.players import known_players
from companion.storage.standings import league
from tests.rules.plain import SYMBOLS

ANN_WINS, BEN_WINS = "A" * 8 + "B" * 4, "A" * 5 + "B" * 7
ODD_NAMES = [("[/", "=1+1", "O'Neil"), ("@2", "Zoë", "@1"), ("🐴", 'a"@1"\\', "-x")]


def table(cli, *options):
    return [
        tuple(row[key] for key in ("player", "games", "wins", "ribbons"))
        for row in cli("standings", "--json", *options).json
    ]


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.fixture
def season(keep, history):
    keep(ANN_WINS, day="2025-12-31")
    keep(BEN_WINS, ("ANN", "Ben"), day="2026-01-01")
    keep("B" * 12, ("Cleo", "Ben"), day="2026-01-02")
    keep("AAA")
    rounds = [{"cards": {"Ann": "h3", "Cleo": "h1"}, "tap": "Cleo"}] * 4
    moonlight = {"game": "moonlight", "players": ["Ann", "Cleo"], "stacks": {"Ann": 9, "Cleo": 4}, "rounds": rounds}
    for record in (moonlight, {"game": "bella", "players": ["Dev"], "card": "h1"}):
        history.save(SavedGame(read_record(record, SYMBOLS), started="2026-06-01T10:00:00"))


def test_an_empty_history_is_read_without_making_a_file(cli, home):
    assert cli("standings", "--json").json == cli("history", "--json").json == []
    assert "No finished games" in cli("standings").out and "no games yet" in cli("history").out
    assert not list(home.iterdir())


def test_standings_count_finished_games_and_not_bellas(cli, season):
    assert table(cli) == [("Ben", 3, 2, 23), ("Ann", 3, 1, 13), ("Cleo", 2, 1, 0)]


def test_the_leagues_details(history, season):
    found = league(history.database)
    ben, ann, cleo = found.standings
    assert ben.ribbons_by_type == {"jumper": 23, "hunter": 0, "dressage": 0, "equitation": 0}
    assert (cleo.best_bonus_pile, ann.best_bonus_pile) == (4, 0)
    assert cleo.head_to_head == {
        "Ann": {"games": 1, "wins": 1, "their_wins": 0},
        "Ben": {"games": 1, "wins": 0, "their_wins": 1},
    }
    assert ben.head_to_head["Cleo"] == {"games": 1, "wins": 1, "their_wins": 0}
    assert found.horses[:4] == [(f"Winner B{n}", 3) for n in (10, 11, 12, 9)]


def test_filters_by_game_and_by_days_inclusive(cli, season):
    assert table(cli, "--game", "moonlight") == [("Cleo", 1, 1, 0), ("Ann", 1, 0, 0)]
    assert table(cli, "--since", "2026-01-01", "--until", "2026-01-01") == [("Ben", 1, 1, 7), ("Ann", 1, 0, 5)]
    assert [each["id"] for each in cli("history", "--json", "--game", "horse-show", "--since", "2026-01-02").json] == [
        4,
        3,
    ]


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("standings --since 01/02/2026", "could be more than one day"),
        ("history --game moonlite", 'Did you mean "moonlight"'),
        ("history 99", "no game 99"),
        (f"void {10**30}", "no game"),
        ("rename Anne Annie", 'Did you mean "Ann"'),
        ("rename Ann ben", "already a player"),
        ("rename Ann Ben --merge", "they are two people"),
        (f"rename Ann {'A' * 61}", "over 60 characters"),
    ],
)
def test_a_refused_command_changes_nothing(cli, keep, command, reason):
    keep(ANN_WINS)
    before, ran = paths.database().read_bytes(), cli(*command.split())
    assert ran.code == 2 and reason in ran.err and paths.database().read_bytes() == before


def test_history_lists_newest_first_and_tells_one_game(cli, season):
    assert [each["id"] for each in cli("history", "--json").json] == [6, 5, 4, 3, 2, 1]
    assert "2025-12-31 18:00  horse-show  Ann, Ben: Ann won" in cli("history").out
    told = cli("history", 2).out
    assert "12. Ben wins Cup 12 with Winner B12!" in told and "Ben wins the game!" in told


def test_renaming_and_merging_reach_standings_and_records(cli, keep, history):
    keep(ANN_WINS)
    keep(ANN_WINS, ("Annie", "Ben"))
    assert cli("rename", "annie", "Ann", "--merge").code == cli("rename", "Ben", "BEN").code == 0
    assert table(cli) == [("Ann", 2, 2, 16), ("BEN", 2, 0, 8)]
    assert known_players(history.database) == ["Ann", "BEN"]
    assert list(cli("history", "--json").json[0]["record"]["events"][0]["entries"]) == ["Ann", "BEN"]


def test_a_player_renamed_in_mid_game_stays_one_player(cli, keep, history):
    game = keep(ANN_WINS)
    game.match.undo()
    cli("rename", "Ann", "Annie")
    game.match.redo()
    history.save(game)
    assert table(cli) == [("Annie", 1, 1, 8), ("Ben", 1, 0, 4)]


def test_a_void_game_stays_listed_is_not_counted_or_resumed_and_can_be_restored(cli, keep, history):
    keep(ANN_WINS)
    keep("A")
    cli("void", 1)
    cli("void", 2)
    assert (table(cli), history.last_unfinished()) == ([], None)
    assert [each["status"] for each in cli("history", "--json").json] == ["void", "void"]
    cli("void", 1, "--restore")
    assert table(cli)[0] == ("Ann", 1, 1, 8)


def test_a_correction_reaches_the_standings_and_a_fault_takes_the_game_out(cli, keep, history):
    bens_sixth = keep(BEN_WINS, ("Cleo", "Dev")).match.moves[5].move
    cli("void", 1)
    game = history.load(keep(ANN_WINS).id)
    game.match.correct(5, bens_sixth)
    history.save(game)
    assert table(cli) == [("Ann", 1, 1, 7), ("Ben", 1, 0, 5)]
    game.match.insert(12 - 1, game.match.moves[-1].move)
    history.save(game)
    assert (table(cli), history.listings()[0].winners) == ([], [])
    assert "Event 13 is no longer legal" in cli("history", game.id).out
    assert history.load(game.id).match.to_undo.action == "insert"


@pytest.mark.parametrize("change", ["edit", "delete"])
def test_changing_a_deck_never_changes_history(cli, tmp_path, change):
    deck = tmp_path / "ours.csv"
    cli("deck", "export", "horse-show", "-o", deck)
    cli("play", "horse-show", "--players", "Ann,Ben", "--mode", "keys", "--deck", deck, stdin="E01\nH01\nH03\n")
    before = cli("history", 1).out
    assert "Ann, Rocket: 7" in before
    if change == "edit":
        deck.write_text(deck.read_text("utf-8-sig").replace("Rocket,jumper,7", "Sprocket,jumper,0"), "utf-8")
    else:
        deck.unlink()
    assert cli("history", 1).out == before
    assert cli("resume", "--json").json["events"][0]["totals"]["Ann"] == 7


def test_exported_records_score_with_no_deck_and_rebuild_the_same_league(cli, season, history, tmp_path, monkeypatch):
    cli("void", 3)
    standings, listed = cli("standings", "--json").json, cli("history", "--json").json
    results = [result_of(history.load(number).match) for number in range(1, 7)]
    assert "6 records" in cli("export", tmp_path / "out").out
    assert read_csv(tmp_path / "out" / "standings.csv")[1] == ["Ann", "3", "1", "13", "13", "0", "0", "0", "0"]
    monkeypatch.setenv("COMPANION_HOME", str(tmp_path / "new"))
    assert cli("score", *sorted((tmp_path / "out" / "records").iterdir()), "--save", "--json").json == results
    assert (cli("standings", "--json").json, cli("history", "--json").json) == (standings, listed)


@pytest.mark.parametrize("players", ODD_NAMES)
def test_odd_names_everywhere(cli, history, tmp_path, players):
    games = [
        SavedGame(play(load_deck(deck), players, Random(1)))
        for play, deck in ((play_horse_show, "horse-show"), (play_moonlight, "symbols"), (play_leonardo, "symbols"))
    ]
    history.add(games)
    records = [write_record(game.match) for game in games]
    assert [each["record"] for each in reversed(cli("history", "--json").json)] == records
    assert [write_record(history.load(game.id).match) for game in games] == records
    for command in (["standings"], ["history"], ["history", 1]):
        out = cli(*command).out
        assert all(name in out for name in players)
    cli("export", tmp_path)
    for name in ("standings.csv", "games.csv"):
        cells = [cell for row in read_csv(tmp_path / name) for cell in row]
        assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
        assert set(players) <= {cell.removeprefix("'") for cell in cells}
    assert cli("score", tmp_path / "records" / "game-1.json", "--json").json == [result_of(games[0].match)]
    printed = cli("results", 1, "-o", tmp_path / "results.pdf")
    assert printed.code == 0 or "No font on this computer has" in printed.err


def test_the_results_sheet_names_the_winner(cli, keep, tmp_path):
    keep(BEN_WINS, ("Ann", "Zoë"))
    assert cli("results", 1, "-o", tmp_path / "results.pdf", "--paper", "letter").code == 0
    with pypdfium2.PdfDocument(tmp_path / "results.pdf") as pdf:
        text = pdf[0].get_textpage().get_text_range()
    assert "Zoë" in text and "7 ribbons" in text


@pytest.mark.parametrize("stored", ["", "[1]", "[" * 100_000, json.dumps({"sound": "loud"})], ids=range(4))
def test_unusable_settings_fall_back_to_the_default(stored):
    paths.settings().write_text(stored)
    assert settings.recall("sound", True) is True
    settings.remember("sound", False)
    assert settings.recall("sound", True) is False


def test_ribbons_given_by_the_table_count_everywhere_but_by_type(cli, history, tmp_path):
    judged = {"event": "E01", "entries": {"Ann": ["H01"], "Ben": ["H03"]}}
    playoff = {"event": "E02", "entries": {"Ann": ["H01"], "Ben": ["H03"]}}
    events = [*[{"winner": "Ben"}] * 6, judged, *[{"winner": "Ann"}] * 5, playoff]
    (tmp_path / "game.json").write_text(json.dumps({"game": "horse-show", "players": ["Ann", "Ben"], "events": events}))
    (result,) = cli("score", tmp_path / "game.json", "--save", "--json").json
    assert (result["status"], result["ribbons"], result["events"][0]["by"]) == (
        "finished",
        {"Ann": 6, "Ben": 6},
        "table",
    )
    found = league(history.database)
    assert {each.player: (each.ribbons, sum(each.ribbons_by_type.values())) for each in found.standings} == {
        "Ann": (6, 1),
        "Ben": (6, 0),
    }
    assert found.horses == [("Rocket", 1)] and re.search("Given +6", cli("standings").out)
    cli("rename", "Ben", "Benny")
    cli("export", tmp_path / "out")
    assert json.loads((tmp_path / "out/records/game-1.json").read_text())["events"][0] == {"winner": "Benny"}
    assert cli("results", 1, "-o", tmp_path / "results.pdf").code == 0
