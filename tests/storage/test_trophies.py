"""The trophy room: cabinets, records, the race, and what one game changes there."""

import json
import shutil
from datetime import date
from pathlib import Path
from random import Random

from companion import load_deck, paths
from companion.core.game import HouseRules
from companion.core.records import new_match
from companion.games.horse_show.rules import HorseShow, TableRibbon
from companion.games.registry import read_record
from companion.simulation.games.horse_show.playing import play_horse_show
from companion.storage.history import SavedGame
from companion.storage.players import known_players
from companion.storage.standings import Filter, horse_card, league
from companion.storage.trophies import BestHorse
from companion.storage.trophy_news import changes_by

SHOW, SYMBOLS = load_deck("horse-show"), load_deck("symbols")
ANN_WINS, BEN_WINS = "AAABABABABAB", "BBBBBABABABA"


def records(history):
    return {record.title: (record.player, record.value, record.day) for record in league(history.database).records}


def saved(history, record, deck=SHOW, day="2026-03-14"):
    game = SavedGame(read_record(record, deck), started=f"{day}T18:00:00")
    history.add([game])
    return game


def show_that_rocket_opens(**head):
    """Rocket wins the first event for Ann, and the table gives her the rest."""
    events = [{"event": "E01", "entries": {"Ann": ["H01"], "Ben": ["H03"]}}, *[{"winner": "Ann"}] * 11]
    return {"game": "horse-show", "players": ["Ann", "Ben"], "events": events, **head}


def test_streaks_follow_the_order_of_play_and_only_a_players_own_games(history, keep):
    keep(BEN_WINS, day="2026-01-04")
    for day in "2026-01-01", "2026-01-02", "2026-01-03":
        keep(ANN_WINS, day=day)
    keep(ANN_WINS, ("Cleo", "Ann"), day="2026-01-05")
    keep(BEN_WINS, day="2026-01-06")
    found = league(history.database)
    assert {own.player: own.streak for own in found.standings} == {"Ann": 0, "Ben": 2, "Cleo": 1}
    assert records(history)["Wins in a row"] == ("Ann", 3, "2026-01-03")
    assert found.honours(found.standings[1])[0] == "Has won the last 2 games"


def test_a_record_stays_with_whoever_set_it_and_goes_with_a_void_game(history, keep):
    keep(ANN_WINS, ("Cleo", "Ben"), day="2026-01-02")
    keep(ANN_WINS, day="2026-01-01")
    assert records(history)["Most ribbons in a game"] == ("Ann", 7, "2026-01-01")
    game = keep(BEN_WINS, day="2026-01-03")
    keep("A" * 11)  # It is not finished.
    assert records(history)["Most ribbons in a game"] == ("Ben", 8, "2026-01-03")
    assert records(history)["Ribbons in a row"] == ("Ben", 5, "2026-01-03")
    history.set_void(game, void=True)
    assert records(history)["Ribbons in a row"] == ("Ann", 3, "2026-01-01")


def test_the_best_horse_has_its_card_and_a_head_start_sets_no_record(history):
    game = saved(history, show_that_rocket_opens(head_start={"Ann": 3}))
    ann, ben = league(history.database).standings
    assert (ann.best_horse, ben.best_horse, ann.rosettes["given"]) == (BestHorse("Rocket", 1), None, 11)
    assert horse_card(history.database, "Ann", "Rocket").values == SHOW.get("H01").values
    assert records(history)["Highest score"][:2] == ("Ann", game.match.state.verdicts[0].sums[0].total - 3)


def test_the_race_is_over_the_year_up_to_the_last_game_unless_a_first_day_is_given(history, keep):
    keep("A" * 12, day="2025-01-02")
    keep(ANN_WINS, day="2025-01-03")
    keep(BEN_WINS, ("Cleo", "Ben"), day="2026-01-02")
    race = league(history.database).race
    assert (race.unit, race.games, race.first_day) == ("ribbon", 2, "2025-01-03")
    assert list(race.totals.items()) == [("Ben", [0, 5, 13]), ("Ann", [0, 7, 7]), ("Cleo", [0, 0, 4])]
    assert league(history.database, Filter(since=date(2025, 1, 1))).race.totals["Ann"] == [0, 12, 19, 19]


def test_a_long_season_is_thinned_and_ends_on_the_true_totals(history):
    match = play_horse_show(SHOW, ["Ann", "Ben"], Random(1))
    history.add([SavedGame(match, started=f"2026-05-05T10:{n // 60:02}:{n % 60:02}", dated=True) for n in range(131)])
    found = league(history.database)
    for own in found.standings:
        totals = found.race.totals[own.player]
        assert (totals[0], totals[-1]) == (0, own.ribbons) and len(totals) <= 61


def test_a_family_without_ribbons_races_for_wins(cli, history):
    saved(history, {"game": "moonlight", "players": ["Ann", "Ben"], "piles": {"Ann": [], "Ben": ["S04"]}}, SYMBOLS)
    found = league(history.database)
    assert (found.shelves, found.race.unit, found.race.totals) == ([], "win", {"Ben": [0, 1], "Ann": [0, 0]})
    assert f"★ Biggest bonus pile: {SYMBOLS.get('S04').count}" in cli("standings").out


def test_a_game_says_what_it_changed(history, keep):
    ann, ben = changes_by(history, keep(ANN_WINS, day="2026-01-01"))
    assert (ann.won, ann.totals, ann.news[0]) == (True, ("1 win (+1)", "7 ribbons (+7)"), "A first win!")
    assert (ben.seat, ben.won, ben.rosettes) == (1, False, ("jumper",) * 5)
    ben, ann = changes_by(history, keep(BEN_WINS, day="2026-01-02"))
    assert ben.news[:2] == ("A first win!", "New record! Most ribbons in a game: 8.")
    assert (ann.totals, ann.news) == (("11 ribbons (+4)",), ("Reaches 10 ribbons!",))
    ben, ann = changes_by(history, keep("B" * 7 + "AB" * 2 + "A", ("Ann", "ben"), day="2026-01-03"))
    assert (ben.player, ben.seat, ben.news[0]) == ("Ben", 1, "2 wins in a row!")


def test_a_game_that_does_not_count_changes_nothing(history, keep):
    unfinished, void = keep("AAA"), keep(ANN_WINS, day="2026-01-01")
    history.set_void(void, void=True)
    assert changes_by(history, unfinished) == changes_by(history, void) == changes_by(None, void) == ()
    game = keep(BEN_WINS, day="2026-01-02")
    paths.database().write_text("not a history")
    assert changes_by(history, game) == ()


def test_the_computer_rider_is_in_the_history_and_not_in_the_league(cli, history):
    match = new_match(HorseShow, ["Ann"], SHOW, rules=HouseRules("hard", "Ann=2", seed=1))
    for seat in [1] * 8 + [0] * 4:
        match.play(TableRibbon(seat))
    history.save(game := SavedGame(match))
    found = league(history.database)
    assert [(own.player, own.games, own.wins, own.ribbons, own.head_to_head) for own in found.standings] == [
        ("Ann", 1, 0, 4, {})
    ]
    assert {record.player for record in found.records} == {*found.race.totals} == {"Ann"}
    assert [change.player for change in changes_by(history, game)] == known_players(history.database) == ["Ann"]
    cli("rename", "Ann", "@2")
    assert f"{match.players[1]} is the computer rider (hard). @2 has a head start of 2 points." in cli("history").out


def test_games_from_the_first_release_hold_records(history):
    fixtures = Path(__file__).parents[1] / "fixtures"
    shutil.copy(fixtures / "history-v1.sqlite3", paths.database())
    ribbons = json.loads((fixtures / "history-v1.json").read_text())[0]["result"]["ribbons"]
    assert records(history)["Most ribbons in a game"][1] == max(ribbons.values())


def test_the_command_shows_every_name_whole_and_as_text(cli, keep, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    names = "[bold]Grandma Josephine", "欧阳娜娜"
    keep(ANN_WINS, names)
    out = cli("standings").out
    assert all(text in out for text in (f"1. {names[0]}", f"2. {names[1]}", "✿ " * 7, f"♞ 7 {names[0]}"))
