"""The players that the family has had. Names that differ only in case are one player."""

import sqlite3
from collections.abc import Sequence

from companion.core.cards import fold
from companion.core.fields import did_you_mean
from companion.core.game import player_name
from companion.errors import CompanionError
from companion.storage.database import Database


def player_id(db: sqlite3.Connection, name: str) -> int:
    db.execute("INSERT OR IGNORE INTO players VALUES (NULL, ?, ?)", (name, fold(name)))
    found = _find(db, name)
    assert found
    return found


def known_players(database: Database) -> list[str]:
    """The people, without the computer's riders."""
    query = "SELECT name FROM players WHERE id NOT IN (SELECT player FROM seats GROUP BY 1 HAVING min(computer))"
    with database.reading() as db:
        return [name for (name,) in db.execute(f"{query} ORDER BY folded")]


def seated_in(db: sqlite3.Connection, game_id: int) -> tuple[str, ...]:
    query = "SELECT name FROM seats JOIN players ON players.id = player WHERE game = ? ORDER BY seat"
    return tuple(name for (name,) in db.execute(query, (game_id,)))


def were_seated(db: sqlite3.Connection, game_id: int, names: Sequence[str]) -> bool:
    """Whether these are a game's players in seat order, by their names of today or of before a renaming."""
    seated = db.execute(
        "SELECT seat, folded FROM seats"
        " JOIN (SELECT id AS player, folded FROM players UNION SELECT * FROM former_names) USING (player)"
        " WHERE game = ?",
        (game_id,),
    )
    return set(seated) >= set(enumerate(map(fold, names)))


def rename(database: Database, old: str, new: str, *, merge: bool = False) -> None:
    """With `merge`, the new name may be another player's, who then gets all of this one's games."""
    old, new, known = player_name(old), player_name(new), known_players(database)
    with database.writing() as db:
        player, other = _find(db, old), _find(db, new)
        if player is None:
            raise CompanionError(f"Nobody is called {old}.", did_you_mean(old, known) or "Check the spelling.")
        db.execute("INSERT INTO former_names VALUES (?, ?)", (player, fold(old)))
        if other in (None, player):
            db.execute("UPDATE players SET name = ?, folded = ? WHERE id = ?", (new, fold(new), player))
            return
        if not merge:
            raise CompanionError(f"There is already a player called {new}.", "Merge the two if they are one person.")
        together = db.execute(
            "SELECT game FROM seats a JOIN seats b USING (game) WHERE a.player = ? AND b.player = ?", (player, other)
        ).fetchone()
        if together:
            raise CompanionError(
                f"{old} and {new} both played in game {together[0]}, so they are two people.", "Rename one instead."
            )
        db.execute("UPDATE seats SET player = ? WHERE player = ?", (other, player))
        db.execute("UPDATE former_names SET player = ? WHERE player = ?", (other, player))
        db.execute("DELETE FROM players WHERE id = ?", (player,))


def _find(db: sqlite3.Connection, name: str) -> int | None:
    found = db.execute("SELECT id FROM players WHERE folded = ?", (fold(name),)).fetchone()
    return found[0] if found else None
