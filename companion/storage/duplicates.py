"""Telling whether a record, a replay or a count is of a game that the history already holds."""

import hashlib
import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property

from companion.core.cards import fold
from companion.core.fields import Json
from companion.core.match import AnyMatch, Match
from companion.core.records import DOUBT_KEYS, write_record
from companion.storage.game_rows import SavedGame
from companion.storage.players import were_seated
from companion.storage.stored_form import compact, seat_names, stored_record


def key_of_moves(match: AnyMatch) -> str:
    """The key of a game that is known by nothing but who played what."""
    played = _played(write_record(match, [fold(player) for player in match.players]))
    if "piles" in played:  # A count has no seat order.
        played["players"] = sorted(played["players"])
    return hashlib.sha256(json.dumps(played, sort_keys=True).encode()).hexdigest()[:32]


class HeldGames:
    """The history's games, during one transaction that adds more."""

    def __init__(self, db: sqlite3.Connection, load: Callable[[int], AnyMatch]) -> None:
        self._db = db
        self._load = load

    def same_as_record(self, game: SavedGame) -> int | None:
        """The id of the game that a record or a count is of."""
        if len(game.match.players) == 1 and not game.dated:  # One card is often the same by chance.
            return None
        if same := next(self._with_key(key_of_moves(game.match), game), None):
            return same
        return self._begun_together(game) if game.dated else self._with_same_moves(game)

    def same_as_replay(self, game: SavedGame) -> int | None:
        """The id of the game that a film or a trace shows, unless the replay has got further than that one did."""
        for game_id in self._with_key(game.key, game):
            held = self._load(game_id)
            if held.status == "finished" or len(held.log) >= len(game.match.log):
                return game_id
        is_whole = game.match.state.status == "finished" and len(game.match.players) > 1
        return self._with_same_moves(game) if is_whole else None

    def note_added(self, game: SavedGame) -> None:
        if game.id and "_ids_by_moves" in vars(self):
            self._ids_by_moves[_without_doubts(stored_record(game.match))].append(game.id)

    def _with_key(self, key: str, game: SavedGame) -> Iterator[int]:
        found = self._db.execute("SELECT id FROM games WHERE key = ? AND id IS NOT ?", (key, game.id))
        return (game_id for (game_id,) in found.fetchall())

    def _begun_together(self, game: SavedGame) -> int | None:
        """One that began in the same second, with the same players, and has at some time had these moves."""
        query = "SELECT id, record FROM games JOIN records ON records.game = id WHERE started = ?"
        for game_id, record in self._db.execute(query, (game.started,)).fetchall():
            if not were_seated(self._db, game_id, game.match.players):
                continue
            if record == stored_record(game.match):  # As is usual, and then no log need be replayed.
                return int(game_id)
            ours = _moves(game.match)
            if any(moves[: len(ours)] == ours for moves in _past_moves(self._load(game_id))):
                return int(game_id)
        return None

    def _with_same_moves(self, game: SavedGame) -> int | None:
        alike = self._ids_by_moves.get(_without_doubts(stored_record(game.match)), [])
        others = (game_id for game_id in alike if game_id != game.id)
        return next((game_id for game_id in others if were_seated(self._db, game_id, game.match.players)), None)

    @cached_property
    def _ids_by_moves(self) -> defaultdict[str, list[int]]:
        ids = defaultdict(list)
        for record, game_id in self._db.execute("SELECT record, game FROM records"):
            ids[_without_doubts(record)].append(game_id)
        return ids


def _played(record: Json) -> Json:
    """A record without what two tellings of one game may differ in: its doubts, and the order within a pile."""
    played = {key: value for key, value in record.items() if key not in DOUBT_KEYS}
    if "piles" in played:
        played["piles"] = {player: sorted(pile) for player, pile in played["piles"].items()}
    return played


def _without_doubts(record: str) -> str:
    """`_played` for a stored record. Few need it, and parsing thousands would be slow."""
    return (
        compact(_played(json.loads(record))) if any(f'"{key}":' in record for key in ("piles", *DOUBT_KEYS)) else record
    )


def _moves(match: AnyMatch) -> list[str]:
    """How the game began, then each move that stands."""
    state, seats = match.state, seat_names(match)
    moves = (state.write_move(line.move, seats) for line in match.moves)
    return [compact(part) for part in ({"game": state.key, "seats": seats, **state.head(seats)}, *moves)]


def _past_moves(match: AnyMatch) -> Iterator[list[str]]:
    """The moves as they are now, and as they were before each undo or correction: an export may have been made then."""
    yield _moves(match)
    for number, line in enumerate(match.log):
        if line.action != "play":
            yield _moves(Match(match.states[0], match.deck, match.log[:number]))
