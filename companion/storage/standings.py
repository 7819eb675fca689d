"""The family's league, over finished games that have not been voided."""

import sqlite3
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date
from itertools import accumulate
from typing import Any, ClassVar

from companion.core.cards import EventType
from companion.core.match import AnyMatch
from companion.games.registry import GAMES, game_named
from companion.storage.database import Database
from companion.storage.dates import local_time


@dataclass(frozen=True)
class Filter:
    """Which games to look at."""

    SQL: ClassVar[str] = "(:game IN ('', games.game) AND substr(started, 1, 10) BETWEEN :since AND :until)"

    game: str = ""
    since: date = date.min
    until: date = date.max

    @classmethod
    def of(cls, game: str, since: str, until: str) -> "Filter":
        """From what the user typed; what is empty filters nothing."""
        return cls(game and game_named(game).key, _day(since, "Since", date.min), _day(until, "Until", date.max))

    @property
    def values(self) -> dict[str, str]:
        return {"game": self.game, "since": self.since.isoformat(), "until": self.until.isoformat()}


def _day(text: str, what: str, default: date) -> date:
    return local_time(text, f'"{what}"').date() if text.strip() else default


EVERYTHING = Filter()
_Rows = list[Any]
_LEAGUE_GAMES = ", ".join(f"'{key}'" for key, game in GAMES.items() if game.is_in_league)
_COUNTED = (
    f"(SELECT id, started FROM games WHERE status = 'finished' AND NOT void AND game IN ({_LEAGUE_GAMES})"
    f" AND {Filter.SQL} AND NOT EXISTS (SELECT 1 FROM games later"
    " WHERE later.key = games.key AND later.id > games.id AND later.status = 'finished' AND NOT later.void))"
)
"""Of two endings of one game, as when two copies of the app have carried it on, the later counts."""


@dataclass(frozen=True)
class Standing:
    """One player's line in the league."""

    player: str
    games: int
    wins: int
    ribbons: int
    best_bonus_pile: int
    ribbons_by_type: dict[str, int]
    """A ribbon given by the table has no type, so these may add up to fewer than `ribbons`."""
    head_to_head: dict[str, dict[str, int]]
    """For each opponent: their games together, and how many of those each won."""


@dataclass(frozen=True)
class League:
    """All that the standings show."""

    standings: list[Standing]
    """Best first."""
    horses: list[tuple[str, int]]
    """The ten with most ribbons."""
    days: list[str]
    ribbons_over_time: dict[str, list[int]]
    """Each player's running total, one for each of `days`."""


def tally(db: sqlite3.Connection, game_id: int, match: AnyMatch) -> None:
    """Store what one game adds to the league."""
    db.execute("DELETE FROM ribbons WHERE game = ?", (game_id,))
    winners = match.winners
    for seat in range(len(match.players)):
        score = match.state.league_score(seat)
        db.execute(
            "UPDATE seats SET won = ?, ribbons = ?, symbols = ? WHERE game = ? AND seat = ?",
            (seat in winners, score.ribbons, score.symbols, game_id, seat),
        )
        db.executemany(
            "INSERT INTO ribbons VALUES (?, ?, ?, ?, ?)",
            [(game_id, ribbon.number, seat, ribbon.type, ribbon.horse) for ribbon in score.known_ribbons],
        )


def league(database: Database, only: Filter = EVERYTHING) -> League:
    with database.reading() as db:

        def rows(query: str) -> _Rows:
            return db.execute(query.replace("counted", f"{_COUNTED} counted", 1), only.values).fetchall()

        names = dict(db.execute("SELECT id, name FROM players"))
        totals = rows(
            "SELECT player, count(*), sum(won), sum(ribbons), max(symbols) FROM counted JOIN seats ON game = id"
            " GROUP BY player"
        )
        # A line for each ribbon: counting lines takes half as long as SQLite's sorting them into groups.
        [(won,)] = rows(
            "SELECT group_concat(player || ' ' || type || ' ' || horse, char(10)) FROM counted"
            " CROSS JOIN seats ON seats.game = id CROSS JOIN ribbons USING (game, seat)"
        )
        meetings = rows(
            "SELECT a.player, b.player, count(*), sum(a.won), sum(b.won) FROM counted JOIN seats a ON a.game = id"
            " JOIN seats b ON b.game = id AND b.player > a.player GROUP BY a.player, b.player"
        )
        daily = rows(
            "SELECT player, substr(started, 1, 10), sum(ribbons) FROM counted JOIN seats ON game = id"
            " WHERE ribbons GROUP BY 1, 2"
        )
    with database.reporting_damage():
        return _league(names, totals, won.split("\n") if won else [], meetings, daily)


def _league(names: dict[int, str], totals: _Rows, won: list[str], meetings: _Rows, daily: _Rows) -> League:
    by_type: dict[int, dict[str, int]] = defaultdict(lambda: dict.fromkeys(map(str, EventType), 0))
    horses: Counter[str] = Counter()
    for line, count in sorted(Counter(won).items()):
        winner, event_type, horse = line.split(" ", 2)
        by_type[int(winner)][event_type] += count
        horses[horse] += count
    rivals: dict[int, dict[str, dict[str, int]]] = defaultdict(dict)
    for player, other, games, wins, losses in meetings:
        rivals[player][names[other]] = {"games": games, "wins": wins, "their_wins": losses}
        rivals[other][names[player]] = {"games": games, "wins": losses, "their_wins": wins}
    standings = [
        Standing(names[player], games, wins, ribbons, symbols, by_type[player], rivals[player])
        for player, games, wins, ribbons, symbols in totals
    ]
    standings.sort(key=lambda standing: (-standing.wins, -standing.ribbons, standing.games, standing.player.casefold()))
    days = sorted({day for _, day, _ in daily})
    ribbons_on = {(names[player], day): ribbons for player, day, ribbons in daily}
    over_time = {
        standing.player: list(accumulate(ribbons_on.get((standing.player, day), 0) for day in days))
        for standing in standings
        if standing.ribbons
    }
    return League(standings, horses.most_common(10), days, over_time)
