"""A family's games over many years."""

from collections.abc import Callable
from datetime import datetime, timedelta
from random import Random
from typing import Any

from companion import load_deck
from companion.core.cards import Deck
from companion.core.match import Match
from companion.simulation.games.horse_show.playing import play_horse_show
from companion.simulation.games.leonardo import play_leonardo
from companion.simulation.games.moonlight import play_moonlight
from companion.storage.game_rows import SavedGame

PLAYERS = ("Ann", "Ben", "Cleo", "Dev", "Zoë", "O'Neil")
DIFFERENT_GAMES = 300
"""Simulating a game takes longer than storing it, so these are stored over and over, on different days."""


def simulated(count: int) -> list[SavedGame]:
    """Half are Horse Show, a quarter each Moonlight's and Leonardo's, spread over ten years."""
    rng, show, symbols = Random(1), load_deck("horse-show"), load_deck("symbols")
    kinds: list[tuple[Callable[..., Match[Any]], Deck, int]] = [(play_horse_show, show, 4)] * 2
    kinds += [(play_moonlight, symbols, 4), (play_leonardo, symbols, 6)]
    matches = [
        play(deck, rng.sample(PLAYERS, rng.randint(2, most)), rng)
        for play, deck, most in kinds * (DIFFERENT_GAMES // len(kinds))
    ]
    first, step = datetime(2020, 1, 1), timedelta(days=3653) / count
    return [
        SavedGame(rng.choice(matches), started=(first + step * number).isoformat(timespec="seconds"))
        for number in range(count)
    ]
