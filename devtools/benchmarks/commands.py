"""The CPU time of every command and main screen, on a small input and on one ten times as large.

Run as `python -m devtools.benchmarks.commands [--quick] [--against CHECKOUT] [WORD...]`. Words choose the rows that
contain them. All inputs are simulated. It needs Linux or macOS.
"""

import argparse
import csv
import json
import math
import os
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from companion.core.records import write_record
from companion.decks.loading import load_deck
from companion.decks.rows import COLUMNS, cells_of
from companion.simulation.camera import Camera
from companion.sources.photos import save_photo
from devtools.driving.app import write_ideal_trace
from devtools.simulation.bought import bought_face
from devtools.simulation.boxes import photograph
from devtools.simulation.families import family_game
from devtools.simulation.films import save_film
from devtools.simulation.past_games import simulated

_CHECKOUT = Path(__file__).parents[2]
_RUNS, _ENOUGH_SECONDS = 5, 2
"""A figure is the least of so many runs, or of fewer once they have taken this long."""
# It opens a screen as a person does, by keys from the home screen, so that it works in any checkout.
_OPEN_SCREEN = """
import asyncio, sys
from companion.tui.app import CompanionApp

async def open_screen(wanted, *keys):
    async with CompanionApp(no_sound=True).run_test(size=(120, 40)) as pilot:
        await pilot.press(*keys)
        await pilot.pause()
        assert type(pilot.app.screen).__name__ == wanted, pilot.app.screen

asyncio.run(open_screen(*sys.argv[1:]))
"""


class _Job(NamedTuple):
    name: str
    command: str
    """The companion's arguments, or "screen" with a screen's class and the keys that lead to it."""
    after: tuple[str, ...] = ()
    """The commands that make the data folder which it starts with."""


_SAVE = "score records/* --save --json"
_TYPE = "play horse-show --players Ann,Ben --mode keys --json"
_FILM = "play horse-show --players Ann,Ben,Cleo --source game.mp4 --json"
_CHECK, _SCAN = "deck check taught.csv", "scan taught.jpg --deck taught.csv"
_PRINTED_DECK = "play horse-show --players Ann,Ben --mode keys --deck printed.csv"
_JOBS = {
    "None": [
        _Job("`--help`", "--help"),
        _Job("`doctor`", "doctor"),
        _Job("`demo`", "demo --json"),
        _Job("`voice --name`", "voice --name Niamh=Neev"),
    ],
    "500 games": [
        _Job("`score`", "score records/* --json"),
        _Job("`score --save`", _SAVE),
        _Job("`score --save`, all held already", _SAVE, (_SAVE,)),
        _Job("`standings`", "standings", (_SAVE,)),
        _Job("`history`", "history", (_SAVE,)),
        _Job("`history --json`", "history --json", (_SAVE,)),
        _Job("`history ID`", "history 7", (_SAVE,)),
        _Job("`void`", "void 7", (_SAVE,)),
        _Job("`rename`", "rename Ann Annie", (_SAVE,)),
        _Job("`results`", "results 7 -o out/results.pdf", (_SAVE,)),
        _Job("`export`", "export out", (_SAVE,)),
        _Job("Home screen", "screen HomeScreen", (_SAVE,)),
        _Job("Standings screen", "screen StandingsScreen s", (_SAVE,)),
        _Job("History screen", "screen HistoryScreen h", (_SAVE,)),
        _Job("Replay screen", "screen ReplayScreen h enter", (_SAVE,)),
    ],
    "1 event": [
        _Job("`play`, typed", _TYPE),
        _Job("`play`, a trace", "play horse-show --source game.jsonl --json"),
        _Job("`play`, a film", _FILM),
        _Job("`resume`", "resume --json", (_TYPE,)),
    ],
    "1 photo": [
        _Job("`scan`", "scan events/* --json"),
        _Job("`count`", "count piles/* --json"),
        _Job("`teach --json`", "teach new-deck --source spreads --json"),
    ],
    "60 cards": [
        _Job("`deck check`", "deck check printed.csv"),
        _Job("`deck export`", "deck export printed.csv -o out/deck.csv"),
        _Job("`print`", "print printed.csv -o out/cards.pdf"),
        _Job("`kit`", "kit horse-show --deck printed.csv -o out/kit.pdf"),
        _Job("Set-up screen", "screen SetupScreen n", (_PRINTED_DECK,)),
        _Job("Table screen", "screen TableScreen a", (_PRINTED_DECK,)),
    ],
    "60 taught cards": [
        _Job("`deck check`", _CHECK),
        _Job("`deck check`, again", _CHECK, (_CHECK,)),
        _Job("`scan`", _SCAN),
        _Job("`scan`, again", _SCAN, (_SCAN,)),
    ],
}
"""By their small input."""


def main(quick: bool = False, against: Path | None = None, words: Sequence[str] = ()) -> None:
    """A `quick` run leaves out the large inputs."""
    scales, checkouts = (1,) if quick else (1, 10), (_CHECKOUT, against.resolve()) if against else (_CHECKOUT,)
    headings = [f"×{scale}{what}" for scale in scales for what in (": CPU s", ": ratio to the other")[: len(checkouts)]]
    print(f"| Small input | Job | {' | '.join(headings)} |\n|---|---|{'--:|' * len(headings)}")
    with tempfile.TemporaryDirectory() as scratch:
        for small_input, jobs in _JOBS.items():
            for job in jobs:
                if words and not any(word in f"{small_input} {job.name}" for word in words):
                    continue
                cells = []
                for scale in scales[: 1 if small_input == "None" else None]:
                    ours, *other = _timed(
                        job, _inputs(Path(scratch), small_input, scale), checkouts, is_first=scale == 1
                    )
                    cells += [
                        f"{ours:.2f}",
                        *(f"{ours / seconds:.2f}" if seconds < math.inf else "fails" for seconds in other),
                    ]
                cells += [""] * (len(headings) - len(cells))
                print(f"| {small_input} | {job.name} | {' | '.join(cells)} |", flush=True)


def _timed(job: _Job, inputs: Path, checkouts: Sequence[Path], *, is_first: bool) -> list[float]:
    """The checkouts take turns, so that a busy spell slows them alike."""
    rounds: list[list[float]] = []
    least_runs = 2 if is_first else 1  # A job's very first run also compiles modules.
    while len(rounds) < least_runs or (len(rounds) < _RUNS and sum(map(max, rounds)) < _ENOUGH_SECONDS):
        rounds.append([_fresh_run(job, inputs, checkout) for checkout in checkouts])
    return [min(runs) for runs in zip(*rounds, strict=True)]


def _fresh_run(job: _Job, inputs: Path, checkout: Path) -> float:
    prepared = _home_after(job.after, inputs, checkout)
    with tempfile.TemporaryDirectory() as home:
        shutil.copytree(prepared, home, dirs_exist_ok=True)
        shutil.rmtree(inputs / "out", ignore_errors=True)
        return _cpu_seconds(job.command, inputs, checkout, Path(home))


@cache
def _home_after(commands: tuple[str, ...], inputs: Path, checkout: Path) -> Path:
    """Each checkout makes its own, since an older one cannot read a newer history."""
    home = Path(tempfile.mkdtemp(dir=inputs))
    for command in commands:
        _cpu_seconds(command, inputs, checkout, home)
    return home


def _cpu_seconds(command: str, inputs: Path, checkout: Path, home: Path) -> float:
    arguments = []
    for word in shlex.split(command):
        arguments += sorted(str(path.relative_to(inputs)) for path in inputs.glob(word)) if "*" in word else [word]
    arguments = ["-c", _OPEN_SCREEN, *arguments[1:]] if arguments[0] == "screen" else ["-m", "companion", *arguments]
    environment = os.environ | {
        "PYTHONPATH": str(checkout),
        "COMPANION_HOME": str(home),
        # An installed program has its modules compiled.
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": str(inputs.parents[1] / "bytecode"),
    }
    typed = (inputs / "typed.txt").read_text() if command == _TYPE else ""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(
        [sys.executable, *arguments], cwd=inputs, env=environment, input=typed, text=True, capture_output=True
    )
    if done.returncode and checkout != _CHECKOUT:  # It may lack the command or an option.
        return math.inf
    if done.returncode:
        sys.exit(f"`{command}` failed:\n{done.stdout[-1000:]}{done.stderr[-1000:]}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


@cache
def _inputs(scratch: Path, small_input: str, scale: int) -> Path:
    folder = scratch / small_input / str(scale)
    folder.mkdir(parents=True)
    if small_input in _WRITERS:
        _WRITERS[small_input](folder, int(small_input.split()[0]) * scale)
    return folder


def _write_records(folder: Path, count: int) -> None:
    (folder / "records").mkdir()
    for number, game in enumerate(simulated(count)):
        record = write_record(game.match) | {"started": game.started}
        (folder / "records" / f"{number}.json").write_text(json.dumps(record))


def _write_game(folder: Path, events: int) -> None:
    typed = (f"E{number:02}\nH{2 * number - 1:02}\nH{2 * number:02}\n" for number in range(1, events + 1))
    (folder / "typed.txt").write_text("".join(typed))
    camera = Camera((1280, 720), 700, tilt=15, seed=1, jpeg=None)
    game = family_game("horse-show", 1, [], moves=events, players=3, camera=camera)
    write_ideal_trace(game.match, game.film, folder / "game.jsonl")
    save_film(game.film, folder / "game.mp4", per_second=5)


def _write_photos(folder: Path, count: int) -> None:
    for number in range(count):
        for name, sample in (("events", "event.jpg"), ("piles", "bonus-pile.jpg")):
            (folder / name).mkdir(exist_ok=True)
            shutil.copy(_CHECKOUT / "samples" / sample, folder / name / f"{number}.jpg")
        faces = [bought_face(6 * number + place) for place in range(6)]
        save_photo(photograph(faces, number, columns=3)[0], folder / "spreads" / f"{number}.jpg")


def _write_printed_deck(folder: Path, count: int) -> None:
    _write_deck(folder / "printed.csv", [{}] * count)


def _write_taught_deck(folder: Path, count: int) -> None:
    for number in range(count):
        save_photo(bought_face(number), folder / "pictures" / f"{number}.jpg")
    _write_deck(folder / "taught.csv", [{"image": f"pictures/{number}.jpg"} for number in range(count)])
    save_photo(photograph([bought_face(number) for number in range(6)], columns=3)[0], folder / "taught.jpg")


def _write_deck(path: Path, extra_cells: Sequence[dict[str, str]]) -> None:
    """The built-in cards over and over, with a new id, name and tie-breaker each time round."""
    cards, rows = load_deck("horse-show").cards, []
    for number, extra in enumerate(extra_cells):
        lap, place = divmod(number, len(cards))
        card = cards[place]
        card = replace(card, id=f"{card.id}-{lap}", name=f"{card.name} {lap}") if lap else card
        cells = cells_of(card) | {"code": ""} | extra
        rows.append(cells | {"tb": number + 1} if "tb" in cells else cells)
    columns = [column for column in COLUMNS["horse-show"] if any(row.get(column) for row in rows)]
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.DictWriter(file, columns, extrasaction="ignore")
        table.writeheader()
        table.writerows(rows)


_WRITERS = {
    "500 games": _write_records,
    "1 event": _write_game,
    "1 photo": _write_photos,
    "60 cards": _write_printed_deck,
    "60 taught cards": _write_taught_deck,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", metavar="WORD")
    parser.add_argument("--quick", action="store_true", help="only the small inputs")
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="also give the ratio to another checkout")
    main(**vars(parser.parse_args()))
