"""Simulated families' games, from pixels through the real reader and referee: how many moves are right, and how soon.

For example, `python -m devtools.benchmarks.games horse-show --seeds 0-19 --ideal` skips the pixels, and
`python -m devtools.benchmarks.games leonardo --seeds 7 --sheet 31.5` draws that film around its 31st second.
"""

import argparse
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

import cv2
import numpy as np

from companion.simulation.family.habits import Habit
from companion.tracking.scales import CLEAR_GAP
from devtools.simulation.family_scoring import Follower, Mark, count_pile
from devtools.simulation.family_traces import Case, traced
from devtools.simulation.mixing import HABITS_OF, NOT_IN_A_PHOTO, TIDY

FIRST_UNSEEN_SEED = 11000
"""Seeds below this were used for tuning, in at least one game."""
GAMES_TO_PLAY = {"horse-show": 86, "moonlight": 42, "leonardo": 21, "count": 30}
"""Enough for 1,000 events, and 500 moves of each symbol game."""
FOLDER = Path(tempfile.gettempdir()) / "companion-traces"
_HEAD = ("Moves", *(mark.capitalize() for mark in Mark), "Called again", "Median delay", "95th percentile")
_SHEET_STEP, _SHEET_COLUMNS, _SHEET_TILES, _TILE_SIDE = 0.6, 3, 9, 640


def measure(cases, folder=FOLDER, *, cached_only=False, by_habit=False, said=False, resumed=False):
    """Prints each failure as it is found, and then the tables."""
    rows, habit_rows = defaultdict(list), defaultdict(list)
    for case in cases:
        if not (trace := traced(case, folder, cached_only=cached_only)):
            continue
        listen = _print_announcement if said else None
        outages = _outages(trace, case.seed) if resumed else ()
        marks = count_pile(trace, listen) if case.game == "count" else Follower(trace, listen, outages).follow()
        failures = []
        for index, marked in enumerate(marks):
            doubtful = index in trace.doubtful
            rows[f"{case.game}, a card barely showing" if doubtful else case.game].append(marked)
            if trace.entered and not doubtful and not case.snap:
                times = trace.entered[index].values()
                pace = "together" if max(times, default=0) - min(times, default=0) < CLEAR_GAP else "one at a time"
                rows[f"{case.game}, of which {pace}"].append(marked)
            for habit in [] if doubtful else trace.habits:
                habit_rows[f"{case.game}: {habit}"].append(marked)
            if marked.mark == Mark.WRONG or (marked.mark != Mark.RIGHT and not doubtful):
                failures.append(f"  move {index + 1} at {trace.landed[index]:.1f} s, {marked.mark}: {marked.detail}")
            elif marked.calls > 1:
                failures.append(f"  move {index + 1} at {trace.landed[index]:.1f} s, called {marked.calls} times")
        if failures:
            print(f"{case.game} seed {case.seed}: {' '.join(trace.habits)}", *failures, sep="\n", flush=True)
    if by_habit:
        _print_table("Habit", dict(sorted(habit_rows.items(), key=lambda row: _share_right(row[1]))))
    _print_table("Game", dict(sorted(rows.items())))


def _outages(trace, seed):
    """In every third move, the app is off for a second or so while the cards are being laid."""
    rng, spans = Random(seed), zip(trace.began, trace.landed, strict=False)
    quits = [rng.uniform(max(began, landed - 2), landed) for began, landed in [*spans][1::3]]
    return [(time, time + rng.uniform(0.3, 1.2)) for time in quits]


def _share_right(marks):
    return sum(each.mark == Mark.RIGHT for each in marks) / len(marks)


def _print_table(title, rows):
    print(f"\n| {title} | {' | '.join(_HEAD)} |\n{'|---' * (len(_HEAD) + 1)}|")
    for name, marks in rows.items():
        counts = Counter(each.mark for each in marks)
        delays = [each.delay for each in marks if each.delay is not None and each.mark == Mark.RIGHT]
        cells = [len(marks), f"{counts[Mark.RIGHT]} ({_share_right(marks):.1%})", *(counts[m] for m in list(Mark)[1:])]
        cells.append(sum(marked.calls > 1 for marked in marks))
        cells += [f"{each:.2f} s" for each in np.percentile(delays, (50, 95))] if delays else ["", ""]
        print(f"| {name} | {' | '.join(map(str, cells))} |")


def _print_announcement(time, announcement):
    print(f"{time:6.1f} {announcement.kind}: {announcement}")


def draw_sheet(case, time, path):
    """A contact sheet of a film around one moment, and that moment's whole frame beside it."""
    film, tiles = case.filmed().film, []
    for number in range(_SHEET_TILES):
        shown = max(0, time + (number - _SHEET_TILES // 2) * _SHEET_STEP)
        frame = film.frame(shown)
        scale = _TILE_SIDE / max(frame.shape)
        tile = cv2.resize(frame, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        tiles.append(cv2.putText(tile, f"{shown:.1f}", (6, 24), cv2.FONT_HERSHEY_SIMPLEX, 0.8, (0, 255, 255), 2))
    sheet = np.vstack([np.hstack(tiles[row : row + _SHEET_COLUMNS]) for row in range(0, len(tiles), _SHEET_COLUMNS)])
    path.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(path), sheet)
    cv2.imwrite(str(whole := path.with_suffix(".frame.png")), film.frame(time))
    print(path, whole)


def main(quick=False):
    cv2.setNumThreads(1)
    seeds = {
        game: range(FIRST_UNSEEN_SEED, FIRST_UNSEEN_SEED + (2 if quick else n)) for game, n in GAMES_TO_PLAY.items()
    }
    measure(Case(game, seed) for game in seeds for seed in seeds[game])


def seeds_in(text):
    spans = [[int(end) for end in span.split("-")] for span in text.split(",")]
    return [seed for span in spans for seed in range(span[0], span[-1] + 1)]


def _habits(text):
    return tuple(sorted(Habit(name).value for name in text.split(",") if name))


def _run_command_line():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", metavar="GAME", help=f"any of {', '.join(HABITS_OF)}; by default all")
    parser.add_argument("--seeds", type=seeds_in, default="0-4", help="such as 3,10-19")
    parser.add_argument("--habits", type=_habits, help="exactly these, such as fans,thrown; by default a mix")
    parser.add_argument("--without", type=_habits, default=(), help="leave these habits out")
    parser.add_argument("--tidy", action="store_true", help="leave out every habit that hides or adds a card")
    parser.add_argument("--moves", type=int, help="cut each game to so many moves")
    parser.add_argument("--ideal", action="store_true", help="views from geometry, with no pixels and no reader")
    parser.add_argument("--snap", action="store_true", help="one photo of each event, from any side")
    parser.add_argument("--cached", action="store_true", help="only replay the traces that are there, however old")
    parser.add_argument("--folder", type=Path, default=FOLDER, help="where traces are kept")
    parser.add_argument("--by-habit", action="store_true", help="add a row for each habit")
    parser.add_argument("--resumed", action="store_true", help="quit and resume in the middle of every third move")
    parser.add_argument("--said", action="store_true", help="print each announcement")
    parser.add_argument("--sheet", type=float, metavar="SECOND", help="draw the film around this time instead")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    left_out = {*options.without, *({*Habit} - TIDY if options.tidy else ()), *(NOT_IN_A_PHOTO if options.snap else ())}
    without = tuple(sorted(map(str, left_out)))
    cases = [
        Case(game, seed, options.habits, without, options.moves, options.ideal, options.snap)
        for game in options.games or HABITS_OF
        for seed in options.seeds
    ]
    if options.sheet is None:
        shown = {"by_habit": options.by_habit, "said": options.said}
        measure(cases, options.folder, cached_only=options.cached, resumed=options.resumed, **shown)
    else:
        draw_sheet(cases[0], options.sheet, options.folder / "sheet.png")


if __name__ == "__main__":
    _run_command_line()
