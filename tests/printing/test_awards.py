"""Awards are checked against the game's record and result, which are worked out apart from them."""

import re
from random import Random

import pytest

from companion.core.match import Match
from companion.core.records import write_record
from companion.decks.loading import load_deck
from companion.games.bella.rules import Bella
from companion.games.horse_show.rules import HorseShow, TableRibbon
from companion.games.registry import awards, read_record
from companion.simulation.games.horse_show.playing import play_horse_show
from companion.simulation.games.leonardo import play_leonardo
from companion.simulation.games.moonlight import play_moonlight

NAMES = ["Ann", "Ben", "Cleo", "Dev", "Eve", "Fay"]
HORSES, SYMBOLS = load_deck("horse-show"), load_deck("symbols")


def games(play, deck, most_players, seeds=20):
    return [play(deck, NAMES[:count], Random(seed)) for count in range(2, most_players + 1) for seed in range(seeds)]


def number_in(award):
    return int(re.search(r"\d+", award.reason)[0])


def longest_run(winners, player):
    return max(map(len, "".join("x" if winner == player else " " for winner in winners).split(" ")))


@pytest.mark.parametrize(
    ("play", "deck", "most"), [(play_horse_show, HORSES, 4), (play_moonlight, SYMBOLS, 4), (play_leonardo, SYMBOLS, 6)]
)
def test_every_player_gets_a_different_award_and_the_winners_come_first(play, deck, most):
    for match in games(play, deck, most, seeds=10):
        given = awards(match)
        assert sorted(award.player for award in given) == list(match.players)
        assert len({award.title for award in given}) == len(given)
        assert tuple(award.seat for award in given if award.rank == 1) == match.winners
        assert all(award.rank in (place + 1, given[place - 1].rank) for place, award in enumerate(given))
        scores = [int(award.score.split()[0]) for award in given]
        assert scores == sorted(scores, reverse=play is not play_leonardo)


def test_horse_show_awards_are_true():
    checked = set()
    for match in games(play_horse_show, HORSES, 4):
        events = match.state.report()["events"]
        margins = [
            (totals := sorted(event["totals"].values()))[-1] - totals[-2]
            for event in events
            if len(event["totals"]) > 1
        ]
        for award in awards(match):
            named = [event for event in events if HORSES.get(event["event"]).name in award.reason]
            leads = [
                own - max(total for player, total in event["totals"].items() if player != award.player)
                for event in named
                if (own := event["totals"].get(award.player)) is not None and len(event["totals"]) > 1
            ]
            if award.title == "Best horse":
                assert number_in(award) == max(total for event in events for total in event["totals"].values())
                assert number_in(award) in [event["totals"].get(award.player) for event in named]
            elif award.title == "Closest finish":
                assert min(margins) in map(abs, leads)
            elif award.title == "Biggest win":
                assert number_in(award) == max(margins) in leads
            elif award.title.endswith(" star"):
                won = [event["type"] for event in events if event["winner"] == award.player]
                assert number_in(award) == won.count(award.title.split()[0].lower())
            checked.add(award.title)
    assert checked >= {"Best horse", "Closest finish", "Biggest win", "Jumper star"}


def test_moonlights_awards_are_true():
    checked = set()
    for match in games(play_moonlight, SYMBOLS, 4):
        rounds = write_record(match)["rounds"]
        taps = [flip.get("tap") for flip in rounds]
        for award in awards(match):
            if award.title == "Quickest hand":
                assert number_in(award) == taps.count(award.player) == max(map(taps.count, match.players))
            elif award.title == "Winning streak":
                assert number_in(award) == longest_run(taps, award.player)
            elif award.title == "Keeper of the moons":
                won = [SYMBOLS.get(flip["cards"][award.player]) for flip in rounds if flip.get("tap") == award.player]
                assert number_in(award) == sum(card.count for card in won if card.symbol == "moon")
            checked.add(award.title)
    assert checked >= {"Quickest hand", "Winning streak", "Keeper of the moons"}


def test_leonardos_awards_are_true():
    checked = set()
    for match in games(play_leonardo, SYMBOLS, 6, seeds=8):
        turns, count = write_record(match)["turns"], len(match.players)
        for award in awards(match):
            own = turns[(award.seat - 1) % count :: count]
            if award.title == "Longest gallop":
                assert number_in(award) == longest_run(["play" in turn for turn in own], True)
            elif award.title == "Lucky draw":
                assert number_in(award) == sum(turn.keys() == {"draw", "play"} for turn in own)
            checked.add(award.title)
    assert checked >= {"Longest gallop", "Lucky draw"}


def test_bellas_game_ranks_nobody():
    assert awards(Match(Bella(("Ann",)), SYMBOLS)) == []


@pytest.mark.parametrize("winners", [[0] * 12, [0, 1, 2, 3] * 3 + [2], [3, 3, 1] * 4])
def test_a_game_of_ribbons_given_by_the_table_has_different_awards_too(winners):
    match = Match(HorseShow(tuple(NAMES[:4])), HORSES)
    for seat in winners:
        match.play(TableRibbon(seat))
    given = awards(match)
    assert (given[0].seat,) == match.winners
    assert given[1].rank == 2
    assert len({award.title for award in given}) == 4
    assert all(award.seat in winners for award in given if " won " in award.reason)


def test_no_horse_is_called_the_best_when_an_event_was_not_added_up():
    match = play_horse_show(HORSES, NAMES[:2], Random(0))
    assert "Best horse" in [award.title for award in awards(match)]
    match.correct(0, TableRibbon(match.state.outcomes[0].winning_seat))
    assert "Best horse" not in [award.title for award in awards(match)]


def test_piles_that_were_only_counted_get_awards_from_their_cards():
    piles = {"Ann": ["S01"], "Ben": ["S04", "S12"], "Cleo": []}
    match = read_record({"game": "moonlight", "players": NAMES[:3], "piles": piles}, SYMBOLS)
    assert [(award.player, award.title) for award in awards(match)] == [
        ("Ben", "Keeper of the hearts"),
        ("Ann", "Apple Blossom's friend"),
        ("Cleo", "Good sport"),
    ]
