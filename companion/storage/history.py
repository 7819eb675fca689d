"""Saving and loading games."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from companion import paths
from companion.core.cards import Deck, counted
from companion.core.game import joined
from companion.decks.snapshots import deck_from_json
from companion.errors import CompanionError
from companion.storage import settings, streams
from companion.storage.database import Database, StorageError
from companion.storage.duplicates import HeldGames, key_of_moves
from companion.storage.game_rows import SavedGame, delete_game, derive, read_game, write_game
from companion.storage.standings import EVERYTHING, Filter, tally
from companion.storage.stored_form import sentences_with_names, with_names

__all__ = ["History", "Listing", "SavedGame"]


@dataclass(frozen=True)
class Listing:
    """One line of the list of past games."""

    id: int
    game: str
    status: str
    started: str
    players: list[str]
    winners: list[str]
    doubts: int
    house_rules: str
    """A sentence for each that was on."""

    @property
    def outcome(self) -> str:
        outcome = f"{joined(self.winners)} won" if self.status == "finished" and self.winners else self.status
        return f"{outcome}, with {counted(self.doubts, 'move')} in doubt" if self.doubts else outcome


class History:
    """All the family's games."""

    def __init__(self, path: Path, busy_seconds: float = 30) -> None:
        """It waits `busy_seconds` seconds while another copy of the app writes."""
        self.database = Database(path, busy_seconds, self._finish_upgrade)

    @classmethod
    def usual(cls, busy_seconds: float = 30) -> "History":
        """The history in the data folder."""
        return cls(paths.database(), busy_seconds)

    def save(self, game: SavedGame, *, is_replay: bool = False) -> int | None:
        """Store what is new in a game. A replay of one that is held already is left out, and that one's id returned."""
        with self.database.writing() as db:
            same = self._held_games(db).same_as_replay(game) if is_replay else None
            is_kept = not same and bool(game.match.log or game.match.draft)
            if game.id and not is_kept and (same or not self._has_lines(db, game.id)):
                delete_game(db, game.id)
            game_id = write_game(db, game) if is_kept else None
        game.id, game.lines_saved, game.draft_saved = game_id, len(game.match.log), game.match.draft
        return same

    def add(self, games: Sequence[SavedGame], progress: Callable[[int, int], None] | None = None) -> list[str]:
        """Save games that come from records, but for those held already. Returns a sentence for each one left out."""
        left_out = []
        with self.database.writing() as db:
            held = self._held_games(db)
            for done, game in enumerate(games, 1):
                if progress:
                    progress(done, len(games))
                if same := held.same_as_record(game):
                    players = joined(game.match.players)
                    left_out.append(f"The game of {players} is in the history already, as game {same}.")
                else:
                    game.key = game.key if game.dated else key_of_moves(game.match)
                    game.id, game.lines_saved = write_game(db, game), len(game.match.log)
                    held.note_added(game)
        return left_out

    def load(self, game_id: int) -> SavedGame:
        with self.database.reading() as db:
            return self._load(db, game_id)

    def _load(self, db: sqlite3.Connection, game_id: int) -> SavedGame:
        with self.database.reporting_damage():
            game = read_game(db, game_id)
        if game is None:
            raise CompanionError(f"There is no game {game_id}.", "`companion history` lists the games.")
        return game

    def _held_games(self, db: sqlite3.Connection) -> HeldGames:
        return HeldGames(db, lambda game_id: self._load(db, game_id).match)

    def _has_lines(self, db: sqlite3.Connection, game_id: int) -> bool:
        return db.execute("SELECT 1 FROM log WHERE game = ?", (game_id,)).fetchone() is not None

    def _finish_upgrade(self, db: sqlite3.Connection) -> None:
        """Take passwords out, judge again each game that rests on a guess, and find the finished games' bests."""
        settings.conceal_streams()
        for (source,) in db.execute("SELECT DISTINCT source FROM games").fetchall():
            if (alias := streams.conceal(source)) != source:
                db.execute("UPDATE games SET source = ? WHERE source = ?", (alias, source))
        for work_out, query in (
            (derive, "SELECT DISTINCT game FROM log WHERE origin = 'guess'"),
            (tally, "SELECT id FROM games WHERE status = 'finished'"),
        ):
            for (game_id,) in db.execute(query).fetchall():
                with suppress(StorageError):  # One damaged game must not keep the others shut.
                    work_out(db, game_id, self._load(db, game_id).match)

    def listings(self, only: Filter = EVERYTHING) -> list[Listing]:
        """Newest first."""
        players: dict[int, list[str]] = defaultdict(list)
        winners: dict[int, list[str]] = defaultdict(list)
        with self.database.reading() as db, self.database.reporting_damage():
            seats = db.execute("SELECT game, name, won FROM seats JOIN players ON id = player ORDER BY game, seat")
            for game_id, name, won in seats:
                players[game_id].append(name)
                if won:
                    winners[game_id].append(name)
            games = db.execute(
                f"SELECT id, game, CASE WHEN void THEN 'void' ELSE status END, started, doubts, house_rules"
                f" FROM games WHERE {only.SQL} ORDER BY started DESC, id DESC",
                only.values,
            )
            listings = []
            for game_id, game, status, day, doubts, stored_rules in games:
                rules = stored_rules and sentences_with_names(stored_rules, players[game_id])
                listings.append(Listing(game_id, game, status, day, players[game_id], winners[game_id], doubts, rules))
            return listings

    def records(self, listings: Iterable[Listing]) -> list[str]:
        """Each game's record, as JSON text."""
        with self.database.reading() as db, self.database.reporting_damage():
            records = dict(db.execute("SELECT game, record FROM records"))
            return [with_names(records[listing.id], listing.players) for listing in listings]

    def decks(self, listings: Iterable[Listing]) -> list[Deck]:
        """The cards that each game was played with."""
        with self.database.reading() as db, self.database.reporting_damage():
            snapshots = dict(db.execute("SELECT id, snapshot FROM decks"))
            deck_ids = dict(db.execute("SELECT id, deck FROM games"))
            return [deck_from_json(snapshots[deck_ids[listing.id]]) for listing in listings]

    def last_unfinished(self) -> int | None:
        with self.database.reading() as db:
            found = db.execute("SELECT max(id) FROM games WHERE status != 'finished' AND NOT void").fetchone()
        game_id: int | None = found[0]
        return game_id

    def set_void(self, game: SavedGame, *, void: bool) -> None:
        with self.database.writing() as db:
            db.execute("UPDATE games SET void = ? WHERE id = ?", (void, game.id))
        game.void = void
