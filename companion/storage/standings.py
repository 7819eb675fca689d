"""The family's league, over finished games that have not been voided. The computer rider has no place in it."""

import sqlite3
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date
from typing import Any, ClassVar

from companion.core.cards import EventType, Horse
from companion.core.game import ranks
from companion.core.match import AnyMatch
from companion.decks.snapshots import deck_from_json
from companion.games.registry import DEFINITIONS, GAMES, game_named
from companion.storage.database import Database
from companion.storage.dates import local_time
from companion.storage.trophies import BestHorse, League, Record, Result, Standing, race, streaks


@dataclass(frozen=True)
class Filter:
    """Which games to look at."""

    SQL: ClassVar[str] = (
        "(:game IN ('', games.game) AND substr(started, 1, 10) BETWEEN :since AND :until AND games.id != :without)"
    )

    game: str = ""
    since: date = date.min
    until: date = date.max
    without: int = 0
    """The id of one game to leave out."""

    @classmethod
    def of(cls, game: str, since: str, until: str) -> "Filter":
        """From what the user typed; what is empty filters nothing."""
        return cls(game and game_named(game).key, _day(since, "Since", date.min), _day(until, "Until", date.max))

    @property
    def values(self) -> dict[str, str | int]:
        return vars(self) | {"since": self.since.isoformat(), "until": self.until.isoformat()}


def _day(text: str, what: str, default: date) -> date:
    return local_time(text, f'"{what}"').date() if text.strip() else default


EVERYTHING = Filter()
_Rows = list[Any]
_LEAGUE_GAMES = ", ".join(f"'{key}'" for key, game in GAMES.items() if game.is_in_league)
_COUNTED = (
    f"(SELECT id, game AS kind, started FROM games WHERE status = 'finished' AND NOT void AND game IN ({_LEAGUE_GAMES})"
    f" AND {Filter.SQL} AND NOT EXISTS (SELECT 1 FROM games later"
    " WHERE later.key = games.key AND later.id > games.id AND later.status = 'finished' AND NOT later.void))"
)
"""Of two endings of one game, as when two copies of the app have carried it on, the later counts."""


def tally(db: sqlite3.Connection, game_id: int, match: AnyMatch) -> None:
    """Store what one game adds to the league."""
    for table in "ribbons", "bests":
        db.execute(f"DELETE FROM {table} WHERE game = ?", (game_id,))
    winners = match.winners
    for seat in range(len(match.players)):
        score = match.state.league_score(seat)
        db.execute(
            "UPDATE seats SET won = ?, ribbons = ?, symbols = ?, computer = ? WHERE game = ? AND seat = ?",
            (seat in winners, score.ribbons, score.symbols, seat == match.state.computer_seat, game_id, seat),
        )
        db.executemany(
            "INSERT INTO ribbons VALUES (?, ?, ?, ?, ?)",
            [(game_id, ribbon.number, seat, ribbon.type, ribbon.horse) for ribbon in score.known_ribbons],
        )
    bests = DEFINITIONS[match.state.key].bests(match) if winners else ()
    db.executemany(
        "INSERT INTO bests VALUES (?, ?, ?, ?, ?)"
        " ON CONFLICT (game, seat, title) DO UPDATE SET value = excluded.value, words = excluded.words"
        " WHERE excluded.value > value",
        [(game_id, *best) for best in bests if best.value > 0],
    )


def league(database: Database, only: Filter = EVERYTHING) -> League:
    """The race is over the year up to the last game, or else over all the days from `only.since` on."""
    with database.reading() as db:

        def rows(columns: str, rest: str) -> _Rows:
            query = (
                f"SELECT {columns} FROM {_COUNTED} CROSS JOIN seats ON seats.game = id AND NOT seats.computer {rest}"
            )
            return db.execute(query, only.values).fetchall()

        names = dict(db.execute("SELECT id, name FROM players"))
        seats = rows("id, substr(started, 1, 10), player, won, ribbons, symbols", "ORDER BY started, id")
        # A line for each ribbon: counting lines takes half as long as SQLite's sorting them into groups.
        [(won,)] = rows(
            "group_concat(player || ' ' || type || ' ' || horse, char(10))", "CROSS JOIN ribbons USING (game, seat)"
        )
        meetings = rows(
            "seats.player, other.player, count(*), sum(seats.won), sum(other.won)",
            "JOIN seats other ON other.game = id AND other.player > seats.player AND NOT other.computer GROUP BY 1, 2",
        )
        bests = rows(
            "player, title, value, words, kind, min(started)",
            "CROSS JOIN bests USING (game, seat) GROUP BY 1, 2, 3 ORDER BY value DESC, 6, id, seat",
        )
    with database.reporting_damage():
        results = [Result(game, day, names[player], *scores) for game, day, player, *scores in seats]
        records = [
            Record(title, GAMES[game].title, names[player], value, words, started[:10])
            for player, title, value, words, game, started in bests
        ]
        ribbons: Counter[tuple[str, str, str]] = Counter()
        for line, count in Counter(won.split("\n") if won else []).items():
            winner, event_type, horse = line.split(" ", 2)
            ribbons[names[int(winner)], event_type, horse] = count
        return _league(results, ribbons, _rivals(names, meetings), records, is_one_season=only.since != date.min)


def horse_card(database: Database, player: str, name: str) -> Horse | None:
    """As it was when she last won with it."""
    with database.reading() as db, database.reporting_damage():
        found = db.execute(
            "SELECT snapshot FROM ribbons CROSS JOIN seats USING (game, seat) CROSS JOIN players ON players.id = player"
            " CROSS JOIN games ON games.id = ribbons.game CROSS JOIN decks ON decks.id = deck"
            " WHERE name = ? AND horse = ? ORDER BY ribbons.game DESC LIMIT 1",
            (player, name),
        ).fetchone()
        horses = deck_from_json(found[0]).all(Horse) if found else []
    return next((horse for horse in horses if horse.name == name), None)


def _rivals(names: dict[int, str], meetings: _Rows) -> dict[str, dict[str, dict[str, int]]]:
    rivals: dict[str, dict[str, dict[str, int]]] = defaultdict(dict)
    for player, other, games, wins, losses in meetings:
        rivals[names[player]][names[other]] = {"games": games, "wins": wins, "their_wins": losses}
        rivals[names[other]][names[player]] = {"games": games, "wins": losses, "their_wins": wins}
    return rivals


def _league(
    results: list[Result],
    ribbons: Counter[tuple[str, str, str]],
    rivals: dict[str, dict[str, dict[str, int]]],
    records: list[Record],
    *,
    is_one_season: bool,
) -> League:
    """`results` are in the order of play, `ribbons` are by player, type and horse, and `records` come best first."""
    played: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        played[result.player].append(result)
    by_type = {player: dict.fromkeys(map(str, EventType), 0) for player in played}
    stables: dict[str, Counter[str]] = {player: Counter() for player in played}
    for (player, event_type, horse), count in ribbons.items():
        by_type[player][event_type] += count
        stables[player][horse] += count
    runs = {player: streaks(own) for player, own in played.items()}
    longest_runs = (record for _, longest in runs.values() for record in longest)
    records = sorted(longest_runs, key=lambda record: (-record.value, record.day)) + records
    merits = [(sum(game.won for game in own), sum(game.ribbons for game in own)) for own in played.values()]
    standings = [
        Standing(
            player,
            len(own),
            *merit,
            best_bonus_pile=max(game.symbols for game in own),
            ribbons_by_type=by_type[player],
            head_to_head=rivals[player],
            rank=rank,
            best_horse=next((BestHorse(*horse) for horse in _most_ribbons(stables[player], 1)), None),
            streak=runs[player][0],
            bests=_first_of_each([record for record in records if record.player == player]),
        )
        for (player, own), merit, rank in zip(played.items(), merits, ranks(merits), strict=True)
    ]
    standings.sort(key=lambda standing: (standing.rank, standing.games, standing.player.casefold()))
    return League(
        standings,
        _most_ribbons(sum(stables.values(), Counter()), 10),
        _first_of_each(records),
        race(results, [standing.player for standing in standings], is_one_season=is_one_season),
        list(played),
    )


def _most_ribbons(horses: Counter[str], how_many: int) -> list[tuple[str, int]]:
    return sorted(horses.items(), key=lambda horse: (-horse[1], horse[0]))[:how_many]


def _first_of_each(records: list[Record]) -> list[Record]:
    """One of each title, in the order of the games."""
    games = ["", *(game.title for game in GAMES.values())]
    firsts = {record.title: record for record in reversed(records)}
    return sorted(firsts.values(), key=lambda record: (games.index(record.game), record.title))
