"""The trophy room as data: what the league holds for each player, the family's records, and the season's race."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Literal, NamedTuple

from companion.core.cards import counted

WINNING_STREAK = "Wins in a row"
"""The one record that belongs to no game."""
GIVEN = "given"
"""Stands for the type of a ribbon that the table gave for an event that was not read."""
_MOST_STEPS = 60
"""Of the race. A longer season is shown at every second or third game, and so on."""


class Result(NamedTuple):
    """One player's part in one game."""

    game: int
    day: str
    player: str
    won: int
    ribbons: int
    symbols: int


@dataclass(frozen=True)
class BestHorse:
    name: str
    ribbons: int


@dataclass(frozen=True)
class Record:
    """The best of its kind: one player's, or the whole family's. It stays with whoever set it until it is beaten."""

    title: str
    game: str
    """The game's title; empty if it spans them all."""
    player: str
    value: int
    words: str
    day: str


@dataclass(frozen=True)
class Standing:
    """One player's line in the league, and her cabinet in the trophy room."""

    player: str
    games: int
    wins: int
    ribbons: int
    best_bonus_pile: int
    ribbons_by_type: dict[str, int]
    """A ribbon given by the table has no type, so these may add up to fewer than `ribbons`."""
    head_to_head: dict[str, dict[str, int]]
    """For each opponent: their games together, and how many of those each won."""
    rank: int
    best_horse: BestHorse | None
    streak: int
    """How many of her latest games she has won in a row."""
    bests: list[Record]

    @property
    def rosettes(self) -> dict[str, int]:
        """All her ribbons, by type or as `GIVEN`."""
        return self.ribbons_by_type | {GIVEN: self.ribbons - sum(self.ribbons_by_type.values())}


@dataclass(frozen=True)
class Race:
    """The season, game by game."""

    unit: Literal["ribbon", "win"]
    first_day: str
    last_day: str
    games: int
    totals: dict[str, list[int]]
    """Each player's running total from 0, the leader first. All have the same number of steps."""

    @property
    def leaders(self) -> list[str]:
        most = max((totals[-1] for totals in self.totals.values()), default=0)
        return [player for player, totals in self.totals.items() if totals[-1] == most]


@dataclass(frozen=True)
class League:
    """All that the trophy room shows."""

    standings: list[Standing]
    """Best first."""
    horses: list[tuple[str, int]]
    """The ten with most ribbons."""
    records: list[Record]
    race: Race
    players: list[str]
    """In the order in which they first played, by which each keeps her colour."""

    @property
    def shelves(self) -> list[str]:
        """The kinds of rosette that every cabinet has a shelf for. A family that plays for no ribbons needs none."""
        rosettes = sum((Counter(standing.rosettes) for standing in self.standings), Counter[str]())
        kinds = self.standings[0].rosettes if rosettes else ()
        return [kind for kind in kinds if kind != GIVEN or rosettes[GIVEN]]

    def honours(self, standing: Standing) -> list[str]:
        """A line for each thing that she can be proud of, finest first. The family's records have a star."""
        streak = [f"Has won the last {standing.streak} games"] if standing.streak > 1 else []
        held = [f"★ {best.title}: {best.value}" for best in standing.bests if best in self.records]
        return streak + held + [f"{best.title}: {best.value}" for best in standing.bests if best not in self.records]


def streaks(own: Sequence[Result]) -> tuple[int, list[Record]]:
    """One player's present run of wins, and her longest if that is worth a record."""
    run, longest, ended = 0, 1, None
    for result in own:
        run = run + 1 if result.won else 0
        if run > longest:
            longest, ended = run, result
    return run, [
        Record(WINNING_STREAK, "", ended.player, longest, counted(longest, "game"), ended.day)
    ] if ended else []


def race(results: Sequence[Result], players: Iterable[str], *, is_one_season: bool) -> Race:
    """The season is the year up to the last game, unless all of these are one. Without ribbons, it is for wins."""
    last_day = results[-1].day if results and not is_one_season else ""
    a_year_before = last_day and f"{int(last_day[:4]) - 1:04}{last_day[4:]}"
    season = [result for result in results if result.day > a_year_before]
    is_for_ribbons = any(result.ribbons for result in season)
    games: dict[int, list[Result]] = {}
    for result in season:
        games.setdefault(result.game, []).append(result)
    steps = [game for game in games.values() if not is_for_ribbons or any(result.ribbons for result in game)]
    running = {result.player: 0 for game in steps for result in game}
    totals = {player: [0] for player in players if player in running}
    stride = ceil(len(steps) / _MOST_STEPS)
    for done, game in enumerate(steps, 1):
        for result in game:
            running[result.player] += result.ribbons if is_for_ribbons else result.won
        if (len(steps) - done) % stride == 0:
            for player, line in totals.items():
                line.append(running[player])
    first, last = (steps[0][0].day, steps[-1][0].day) if steps else ("", "")
    return Race(
        "ribbon" if is_for_ribbons else "win",
        first,
        last,
        len(steps),
        dict(sorted(totals.items(), key=lambda line: -line[1][-1])),
    )
