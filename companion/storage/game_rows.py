"""One game as rows of the database, and back."""

import hashlib
import json
import secrets
import sqlite3
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from companion.core.cards import Deck
from companion.core.fields import Fields
from companion.core.logs import read_match, write_draft, write_line
from companion.core.match import AnyMatch, Draft
from companion.decks.snapshots import deck_from_json, snapshot
from companion.games.registry import game_named
from companion.storage import streams
from companion.storage.players import player_id, seated_in
from companion.storage.standings import tally
from companion.storage.stored_form import compact, seat_names, stored_house_rules, stored_record, with_names

_LINE_COLUMNS = "action", "move", "index", "origin", "at", "gap"


@dataclass
class SavedGame:
    """A game with all that the history keeps about it."""

    match: AnyMatch
    mode: str = "keys"
    source: str = ""
    started: str = field(default_factory=lambda: datetime.now().isoformat(timespec="seconds"))
    id: int | None = None
    """None until it has first been saved."""
    key: str = field(default_factory=lambda: secrets.token_hex(8))
    """Names the game in its trace, and on any computer. A film or a record gives the same key each time."""
    void: bool = False
    dated: bool = False
    """Whether `started` comes from a record, and so can tell this game from a replay of the same moves."""
    lines_saved: int = 0
    draft_saved: Draft = field(default_factory=Draft)
    spare: Path | None = None
    """The file that holds its record for as long as the history will not."""

    @property
    def is_saved(self) -> bool:
        return (len(self.match.log), self.match.draft) == (self.lines_saved, self.draft_saved)


def read_game(db: sqlite3.Connection, game_id: int) -> SavedGame | None:
    """Rows that make no game raise CompanionError, ValueError or the like."""
    found = db.execute(
        "SELECT game, head, snapshot, draft, mode, source, started, key, void FROM games JOIN decks ON decks.id = deck"
        " WHERE games.id = ?",
        (max(0, min(game_id, 2**62)),),
    ).fetchone()
    if not found:
        return None
    game, head, cards, draft, mode, source, started, key, void = found
    names = seated_in(db, game_id)
    rows = db.execute(
        "SELECT action, move, move_index, origin, at, gap FROM log WHERE game = ? ORDER BY number", (game_id,)
    )
    lines = [dict(zip(_LINE_COLUMNS, row, strict=True)) for row in rows]
    for line in lines:
        line["move"] = line["move"] and json.loads(with_names(line["move"], names))
    fields = Fields(json.loads(with_names(head, names)), deck_from_json(cards), names)
    match = read_match(game_named(game).start(fields), fields, lines, json.loads(with_names(draft, names)))
    return SavedGame(
        match, mode, streams.reveal(source), started, game_id, key, bool(void), False, len(lines), match.draft
    )


def write_game(db: sqlite3.Connection, game: SavedGame) -> int:
    """Store the draft, and the lines of the log that are not stored yet. Returns the game's id."""
    match, game_id, first = game.match, game.id, game.lines_saved
    seats = seat_names(match)
    stored = db.execute(
        "SELECT (SELECT count(*) FROM log WHERE log.game = id) FROM games WHERE id = ? AND started = ?",
        (game_id, game.started),
    ).fetchone()
    # If another copy of the app has carried the same game on, ours goes on as a game of its own.
    if game_id is None or stored != (first,):
        game_id, first = _insert(db, game), 0
    lines = (write_line(line, match.state, seats) for line in match.log[first:])
    db.executemany(
        "INSERT INTO log VALUES (:game, :number, :action, :index, :move, :origin, :at, :gap)",
        [
            line | {"game": game_id, "number": number, "move": None if line["move"] is None else compact(line["move"])}
            for number, line in enumerate(lines, first)
        ],
    )
    db.execute(
        "UPDATE games SET deck = ?, mode = ?, source = ?, draft = ? WHERE id = ?",
        (
            _deck_id(db, match.deck),
            game.mode,
            streams.conceal(game.source),
            compact(write_draft(match, seats)),
            game_id,
        ),
    )
    derive(db, game_id, match)
    return game_id


def derive(db: sqlite3.Connection, game_id: int, match: AnyMatch) -> None:
    """Store what the lists and the standings need, so that they replay no log."""
    db.execute(
        "UPDATE games SET status = ?, doubts = ?, house_rules = ? WHERE id = ?",
        (match.status, len(match.doubts), stored_house_rules(match), game_id),
    )
    db.execute("REPLACE INTO records VALUES (?, ?)", (game_id, stored_record(match)))
    tally(db, game_id, match)


def delete_game(db: sqlite3.Connection, game_id: int) -> None:
    for table in "log", "seats", "ribbons", "bests", "records":
        db.execute(f"DELETE FROM {table} WHERE game = ?", (game_id,))
    db.execute("DELETE FROM games WHERE id = ?", (game_id,))


def _insert(db: sqlite3.Connection, game: SavedGame) -> int:
    state = game.match.state
    game_id = db.execute(
        "INSERT INTO games (game, started, deck, head, mode, source, void, status, key)"
        " VALUES (?, ?, 0, ?, '', '', ?, '', ?)",
        (state.key, game.started, compact(state.head(seat_names(game.match))), game.void, game.key),
    ).lastrowid
    assert game_id
    db.executemany(
        "INSERT INTO seats (game, seat, player) VALUES (?, ?, ?)",
        [(game_id, seat, player_id(db, name)) for seat, name in enumerate(state.players)],
    )
    return game_id


def _deck_id(db: sqlite3.Connection, deck: Deck) -> int:
    digest, text = _stored_form(deck)
    db.execute("INSERT OR IGNORE INTO decks VALUES (NULL, ?, ?)", (digest, text))
    deck_id: int = db.execute("SELECT id FROM decks WHERE digest = ?", (digest,)).fetchone()[0]
    return deck_id


@lru_cache(maxsize=4)
def _stored_form(deck: Deck) -> tuple[str, str]:
    text = compact(snapshot(deck))
    return hashlib.sha256(text.encode()).hexdigest(), text
