"""Is a Horse Show deck fair? Plays seeded games and prints what each seat and each horse wins.

Run as `python -m devtools.benchmarks.balance [--deck DECK] [--games N] [--seed N] [--house-rules]`.
"""

import argparse
import math
from collections import Counter
from dataclasses import dataclass, field
from random import Random

from companion.core.cards import Deck, Horse
from companion.core.game import RIDER_LEVELS, HouseRules
from companion.decks.loading import load_deck
from companion.games.horse_show.house_rules import HEAD_STARTS
from companion.games.horse_show.rules import EVENTS, HorseShow
from companion.simulation.games.horse_show.playing import play_horse_show

PLAYERS = ("Ann", "Ben", "Cleo", "Dev")


@dataclass
class Tally:
    games: int = 0
    tie_breaks: int = 0
    wins: Counter[int] = field(default_factory=Counter)
    playoff_wins: Counter[int] = field(default_factory=Counter)
    ribbons: Counter[Horse] = field(default_factory=Counter)


def play(deck: Deck, players: int, games: int, seed: int) -> Tally:
    rng, tally = Random(f"{seed} {players}"), Tally(games)
    for _ in range(games):
        game = play_horse_show(deck, PLAYERS[:players], rng).state
        tally.wins.update(game.winners)
        if len(game.verdicts) > EVENTS:
            tally.playoff_wins.update(game.winners)
        tally.tie_breaks += sum(verdict.by == "tie-breaker" for verdict in game.verdicts[:EVENTS])
        tally.ribbons.update(winner.horse for verdict in game.verdicts[:EVENTS] if (winner := verdict.winner))
    return tally


def print_seats(tallies: dict[int, Tally]) -> None:
    """Playoffs are shown apart, because the rules have the dealer host every one."""
    for players, tally in tallies.items():
        margin = 1.96 * math.sqrt((players - 1) / players**2 / tally.games)
        tie_breaks = tally.tie_breaks / tally.games / EVENTS
        print(f"{players} players, dealer first (±{margin:.1%}); {tie_breaks:.0%} of events go to the tie-breaker")
        outright = tally.wins - tally.playoff_wins
        for label, wins in (("games won", tally.wins), ("outright", outright), ("by playoff", tally.playoff_wins)):
            print(f"  {label:12}" + "".join(f"{wins[seat] / tally.games:7.1%}" for seat in range(players)))


def print_horses(horses: list[Horse], tallies: dict[int, Tally]) -> None:
    print(f"Share of the ribbons; an even share is {1 / len(horses):.2%}")
    print(f"{'Horse':20}" + "".join(f"{players:>3} players" for players in tallies))
    for horse in sorted(horses, key=lambda horse: -sum(tally.ribbons[horse] for tally in tallies.values())):
        shares = (tally.ribbons[horse] / tally.ribbons.total() for tally in tallies.values())
        print(f"{horse.name:20}" + "".join(f"{share:11.2%}" for share in shares))


def print_house_rules(deck: Deck, games: int, seed: int) -> None:
    """Every child picks her five cards by chance, and enters the best of them."""
    print(f"The last seat's share of the wins (at most ±{0.98 / math.sqrt(games):.1%})")
    print(f"{'':20}" + "".join(f"{players:>3} players" for players in HorseShow.seats))
    riders = [(f"Rider, {level}", level, 0) for level in RIDER_LEVELS]
    for label, level, points in (*riders, *((f"Head start of {points}", "", points) for points in HEAD_STARTS)):
        shares = []
        for players in HorseShow.seats:
            rng, people, wins = Random(f"{seed} {players}"), PLAYERS[: players - bool(level)], 0
            for _ in range(games):
                rules = HouseRules(level, f"{people[-1]}={points}", rng.getrandbits(32))
                wins += players - 1 in play_horse_show(deck, people, rng, rules).winners
            shares.append(wins / games)
        print(f"{label:20}" + "".join(f"{share:11.1%}" for share in shares), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure how evenly a Horse Show deck treats seats and horses.")
    parser.add_argument("--deck", default="horse-show")
    parser.add_argument("--games", type=int, default=4000, help="for each number of players")
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--house-rules", action="store_true", help="measure the rider and the head starts instead")
    options = parser.parse_args()
    deck = load_deck(options.deck)
    if options.house_rules:
        print_house_rules(deck, options.games, options.seed)
        return
    tallies = {players: play(deck, players, options.games, options.seed) for players in HorseShow.seats}
    print_seats(tallies)
    print()
    print_horses(deck.all(Horse), tallies)


if __name__ == "__main__":
    main()
