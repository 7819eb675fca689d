"""The SQLite file: its schema, its version, and what to tell the user when it cannot be used."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from companion.errors import CompanionError
from companion.files import reason

# Each entry takes a database one version on. Released entries never change: add one.
_MIGRATIONS = (
    """
    CREATE TABLE decks (id INTEGER PRIMARY KEY, digest TEXT NOT NULL UNIQUE, snapshot TEXT NOT NULL);
    CREATE TABLE players (id INTEGER PRIMARY KEY, name TEXT NOT NULL, folded TEXT NOT NULL UNIQUE);
    CREATE TABLE games (
        id INTEGER PRIMARY KEY, game TEXT NOT NULL, started TEXT NOT NULL, deck INTEGER NOT NULL REFERENCES decks,
        head TEXT NOT NULL, mode TEXT NOT NULL, source TEXT NOT NULL, void INTEGER NOT NULL DEFAULT 0,
        status TEXT NOT NULL -- derived
    );
    CREATE TABLE log (
        game INTEGER NOT NULL REFERENCES games, number INTEGER NOT NULL, action TEXT NOT NULL,
        move_index INTEGER NOT NULL, move TEXT, origin TEXT NOT NULL, at REAL, PRIMARY KEY (game, number)
    ) WITHOUT ROWID;
    CREATE TABLE seats (
        game INTEGER NOT NULL REFERENCES games, seat INTEGER NOT NULL, player INTEGER NOT NULL REFERENCES players,
        won INTEGER NOT NULL DEFAULT 0, ribbons INTEGER NOT NULL DEFAULT 0, -- derived
        symbols INTEGER NOT NULL DEFAULT 0, -- derived
        PRIMARY KEY (game, seat)
    ) WITHOUT ROWID;
    -- These two, and the columns marked above, are derived from the log whenever it grows, to keep lists quick.
    CREATE TABLE ribbons (
        game INTEGER NOT NULL REFERENCES games, number INTEGER NOT NULL, seat INTEGER NOT NULL,
        type TEXT NOT NULL, horse TEXT NOT NULL, PRIMARY KEY (game, number)
    ) WITHOUT ROWID;
    CREATE TABLE records (game INTEGER PRIMARY KEY REFERENCES games, record TEXT NOT NULL)
    """,
    """
    CREATE TABLE IF NOT EXISTS former_names (player INTEGER NOT NULL, folded TEXT NOT NULL);
    ALTER TABLE log ADD COLUMN gap INTEGER;
    ALTER TABLE games ADD COLUMN draft TEXT NOT NULL DEFAULT '{}';
    ALTER TABLE games ADD COLUMN key TEXT NOT NULL DEFAULT '';
    ALTER TABLE games ADD COLUMN doubts INTEGER NOT NULL DEFAULT 0;
    UPDATE games SET key = lower(hex(randomblob(8)));
    CREATE INDEX games_by_key ON games (key);
    CREATE INDEX games_by_start ON games (started);
    UPDATE log SET origin = 'guess'
        WHERE origin = 'inferred' AND game IN (SELECT id FROM games WHERE game = 'horse-show')
    """,
    """
    -- All three are derived. The bests are what each player did best of each kind in a finished game.
    ALTER TABLE seats ADD COLUMN computer INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE games ADD COLUMN house_rules TEXT NOT NULL DEFAULT '';
    CREATE TABLE bests (
        game INTEGER NOT NULL REFERENCES games, seat INTEGER NOT NULL, title TEXT NOT NULL,
        value INTEGER NOT NULL, words TEXT NOT NULL, PRIMARY KEY (game, seat, title)
    ) WITHOUT ROWID
    """,
)
VERSION = len(_MIGRATIONS)


class StorageError(CompanionError):
    """The history cannot be read or written just now. Play can go on without it."""


class Database:
    """Hands out connections, each for one transaction."""

    def __init__(self, path: Path, busy_seconds: float, finish_upgrade: Callable[[sqlite3.Connection], None]) -> None:
        """`busy_seconds` is how long to wait while another copy of the app is writing.

        `finish_upgrade` is called once the migrations have run, in their transaction, for what SQL cannot do.
        """
        self.path = path
        self._busy_seconds = busy_seconds
        self._finish_upgrade = finish_upgrade
        self._found_sound = False

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Creates no file: a history that does not exist yet reads as empty."""
        with self._explained(), closing(self._connect(self.path if self.path.exists() else ":memory:")) as db:
            if self.path.exists() and 0 < self._version(db) < VERSION:
                with suppress(StorageError), self.writing():
                    pass
            db.execute("BEGIN")
            version = self._version(db) if self.path.exists() else 0
            if version == VERSION:
                yield db
                return
            # An older history that cannot be written is read from a copy.
            with closing(self._connect(":memory:")) as copy:
                if version:
                    self._check(db)
                    db.backup(copy)
                self._migrate(copy, version)
                yield copy

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, which is on the disk when the block ends."""
        with self._explained():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(self._connect(self.path)) as db:
                if 0 < self._version(db) < VERSION:
                    # An upgrade may remove what is private. Old copies of it linger in the file's free space.
                    self._check(db)
                    db.execute("VACUUM")
                    db.execute("PRAGMA secure_delete = ON")
                db.execute("BEGIN IMMEDIATE")
                version = self._version(db)
                self._check(db)
                self._migrate(db, version)
                yield db
                db.execute("COMMIT")

    def check(self) -> None:
        with self.reading() as db:
            self._check(db)

    def _check(self, db: sqlite3.Connection) -> None:
        if not self._found_sound and db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise self.damaged()
        self._found_sound = True

    @contextmanager
    def reporting_damage(self) -> Iterator[None]:
        """Reports rows that disagree with each other as damage. SQLite keeps no checksums, so it may not notice."""
        try:
            yield
        except (CompanionError, LookupError, TypeError, ValueError, AttributeError):
            raise self.damaged() from None

    def damaged(self) -> StorageError:
        return StorageError(
            f"The history {self.path} is damaged, and has been left as it is.",
            "Put back a copy of it, or move it away to start a new history.",
        )

    def _migrate(self, db: sqlite3.Connection, version: int) -> None:
        for number, script in enumerate(_MIGRATIONS[version:], version + 1):
            # One by one, since executescript would end the transaction.
            for statement in script.split(";"):
                db.execute(statement)
            db.execute(f"PRAGMA user_version = {number}")
        if 0 < version < VERSION:
            self._finish_upgrade(db)

    def _connect(self, path: Path | str) -> sqlite3.Connection:
        return sqlite3.connect(path, timeout=self._busy_seconds, isolation_level=None)

    def _version(self, db: sqlite3.Connection) -> int:
        version: int = db.execute("PRAGMA user_version").fetchone()[0]
        if version > VERSION:
            raise StorageError(
                f"The history {self.path} is from a newer companion (version {version}), and has been left as it is.",
                "Update this companion.",
            )
        is_foreign = version < 0 or (version == 0 and db.execute("SELECT 1 FROM sqlite_master").fetchone())
        # SQLite itself reads a page that is cut short as if it ended in zeros.
        if is_foreign or self.path.stat().st_size % db.execute("PRAGMA page_size").fetchone()[0]:
            raise self.damaged()
        return version

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            name = getattr(error, "sqlite_errorname", "")
            if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
                raise StorageError(f"Another program is holding the history {self.path}.", "Close it.") from None
            if isinstance(error, OSError) or name.startswith(
                ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN")
            ):
                raise StorageError(
                    f"The history {self.path} cannot be used: {reason(error)}.",
                    "Make room on the disk, make the folder writable, or set COMPANION_HOME to another folder.",
                ) from None
            raise self.damaged() from None
