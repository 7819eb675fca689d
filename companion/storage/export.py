"""The history as files for other programs."""

from collections.abc import Callable
from pathlib import Path

from companion.core.cards import EventType, counted
from companion.files import write_csv
from companion.storage.history import History
from companion.storage.record_files import write_record_file
from companion.storage.standings import EVERYTHING, Filter, league


def export(
    history: History, folder: Path, only: Filter = EVERYTHING, progress: Callable[[int, int], None] | None = None
) -> str:
    """Write standings.csv, games.csv and a record of each game. Returns what to tell the user."""
    standings, listings = league(history.database, only).standings, history.listings(only)
    write_csv(
        folder / "standings.csv",
        [
            ["player", "games", "wins", "ribbons", *EventType, "best bonus pile"],
            *(
                [s.player, s.games, s.wins, s.ribbons, *s.ribbons_by_type.values(), s.best_bonus_pile]
                for s in standings
            ),
        ],
    )
    write_csv(
        folder / "games.csv",
        [
            ["id", "started", "game", "status", "player", "won"],
            *(
                [each.id, each.started, each.game, each.status, player, int(player in each.winners)]
                for each in listings
                for player in each.players
            ),
        ],
    )
    for done, listing in enumerate(listings, 1):
        write_record_file(history.load(listing.id), folder / "records" / f"game-{listing.id}.json")
        if progress:
            progress(done, len(listings))
    return f"Wrote standings.csv, games.csv and {counted(len(listings), 'record')} to {folder}."
