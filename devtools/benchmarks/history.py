"""How quickly do standings and history open with 10,000 games stored?

Run as `python -m devtools.benchmarks.history [--quick]`. Each figure is the median of five runs after a first,
and stands beside the same work on an empty history, which is mostly Python starting.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

from companion import paths
from companion.core.cards import Deck
from companion.core.match import Match
from companion.core.records import write_record
from companion.decks.loading import load_deck
from companion.simulation.games.horse_show.playing import play_horse_show
from companion.simulation.games.leonardo import play_leonardo
from companion.simulation.games.moonlight import play_moonlight
from companion.storage.history import History, SavedGame
from companion.storage.standings import league

PLAYERS = ("Ann", "Ben", "Cleo", "Dev", "Zoë", "O'Neil")
COMMANDS = ("standings --json", "standings", "history --json", "history")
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


def timed(work: Callable[[], object], runs: int) -> tuple[float, float]:
    """CPU and wall seconds. Windows does not count a child's CPU."""

    def clocks() -> tuple[float, float]:
        return time.process_time() + os.times().children_user + os.times().children_system, time.perf_counter()

    cpus, walls = [], []
    for _ in range(runs):
        cpu, wall = clocks()
        work()
        cpus.append(clocks()[0] - cpu)
        walls.append(clocks()[1] - wall)
    return median(cpus), median(walls)


def history_in(home: Path) -> History:
    return History(home / paths.database().name)


def companion(arguments: list[str], home: Path) -> None:
    """With compiled bytecode, as an installed companion has."""
    bytecode = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(home / "bytecode")}
    environment = os.environ | bytecode | {"COMPANION_HOME": str(home)}
    command = [sys.executable, "-m", "companion", *arguments]
    subprocess.run(command, env=environment, cwd=home, capture_output=True, check=True)


def main(quick: bool = False) -> None:
    count, runs = (500, 1) if quick else (10_000, 5)
    games = simulated(count)
    jobs: dict[str, Callable[[Path], object]] = {
        **{f"`companion {command}`": partial(companion, command.split()) for command in COMMANDS},
        "`league()`": lambda home: league(history_in(home).database),
        "`listings()`": lambda home: history_in(home).listings(),
    }
    with tempfile.TemporaryDirectory() as full, tempfile.TemporaryDirectory() as empty:
        history_in(Path(full)).add(replace(game, dated=True) for game in games)
        print(f"| {count:,} games | CPU s | Wall s | Empty: CPU s | Empty: wall s |\n|---|---|---|---|---|")
        for name, job in jobs.items():
            figures: list[float] = []
            for home in (Path(full), Path(empty)):
                job(home)
                figures += timed(partial(job, home), runs)
            print(f"| {name} | {' | '.join(f'{figure:.2f}' for figure in figures)} |")
        records = {f"{number}.json": write_record(game.match) for number, game in enumerate(games[: count // 5])}
        for name, record in records.items():
            Path(empty, name).write_text(json.dumps(record))
        cpu, wall = timed(partial(companion, ["score", "--save", "--json", *records], Path(empty)), 1)
        megabytes = history_in(Path(full)).database.path.stat().st_size / 1e6
    print(f"\nThe history is {megabytes:.0f} MB.", end=" ")
    print(f"`companion score --save` of {len(records):,} records took {cpu:.1f} s of CPU, {wall:.1f} s in all.")


if __name__ == "__main__":
    main("--quick" in sys.argv)
