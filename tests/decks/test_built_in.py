from collections import Counter
from itertools import permutations, product
from random import Random

import pytest

from companion.core.cards import Assist, Event, EventType, Horse, SymbolCard
from companion.decks.loading import check_deck, load_deck
from companion.simulation.games.horse_show.playing import play_horse_show

SHOW = load_deck("horse-show")
HORSES = SHOW.all(Horse)


@pytest.mark.parametrize("name", ["horse-show", "symbols"])
def test_the_deck_checks_clean_and_three_letters_name_a_card(name):
    assert not check_deck(name).warnings
    starts = Counter(card.name[:3] for card in load_deck(name))
    assert [start for start, cards in starts.items() if cards > 1] == []


def test_the_four_event_types_are_evenly_provided_for():
    assert Counter(horse.main_event for horse in HORSES) == dict.fromkeys(EventType, 8)
    assert sorted((card.type, card.points) for card in SHOW.all(Assist)) == sorted(product(EventType, (1, 2, 3)))
    assert Counter(event.type for event in SHOW.all(Event)) == dict.fromkeys([*EventType, None], 3)
    assert {event.type for event in SHOW.all(Event) if event.home} == set(EventType)


def test_tie_breakers_are_unique():
    assert sorted(horse.tb for horse in HORSES) == list(range(1, 33))


def test_every_horse_is_best_at_its_main_event():
    assert all(horse.value(horse.main_event) == max(horse.values) for horse in HORSES)


def test_every_horse_beats_every_other_at_something():
    for one, other in permutations(HORSES, 2):
        assert any(ours > theirs for ours, theirs in zip(one.values, other.values, strict=True)), (one, other)


def test_played_games_favour_no_seat_and_no_horse():
    """A coarse guard; devtools/benchmarks/balance.py measures it finely."""
    rng = Random(1)
    games = [play_horse_show(SHOW, ["Ann", "Ben", "Cleo"], rng).state for _ in range(200)]
    winners = [verdict.winner for game in games for verdict in game.verdicts if verdict.winner]
    seats, horses = Counter(entry.seat for entry in winners), Counter(entry.horse for entry in winners)
    assert all(0.29 < seats[seat] / len(winners) < 0.38 for seat in range(3))
    assert all(0.5 < horses[horse] * len(HORSES) / len(winners) < 1.7 for horse in HORSES)


def test_symbols_are_evenly_spread_and_each_horse_has_its_own_message():
    cards = load_deck("symbols").all(SymbolCard)
    every_pair = product(("heart", "moon", "horseshoe", "flower", "sun"), (1, 2, 3, 4))
    assert Counter((card.symbol, card.count) for card in cards) == dict.fromkeys(every_pair, 2)
    assert len({card.message for card in cards if card.message}) == 40
