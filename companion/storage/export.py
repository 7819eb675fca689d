"""The history as files for other programs."""

import json
from collections.abc import Callable
from pathlib import Path

from companion.core.cards import EventType, counted
from companion.files import write_csv
from companion.storage.history import History
from companion.storage.record_files import whole_record, write_whole_record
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
                [listing.id, listing.started, listing.game, listing.status, player, int(player in listing.winners)]
                for listing in listings
                for player in listing.players
            ),
        ],
    )
    games = zip(listings, history.records(listings), history.decks(listings), strict=True)
    for done, (listing, stored, deck) in enumerate(games, 1):
        with history.database.reporting_damage():
            record = whole_record(json.loads(stored), listing.started, deck, void=listing.status == "void")
        write_whole_record(record, folder / "records" / f"game-{listing.id}.json")
        if progress:
            progress(done, len(listings))
    return f"Wrote standings.csv, games.csv and {counted(len(listings), 'record')} to {folder}."
