"""The extras that a game can be played with."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from companion.core.cards import fold
from companion.errors import CompanionError
from companion.session.snapshot import Snapshot
from companion.storage.history import History
from companion.storage.standings import Filter


@dataclass(frozen=True)
class Options:
    """None leaves the choice to the screen, and is "no" without one."""

    coach: bool | None = None
    add_first: bool | None = None
    share: bool = False
    trace: Path | None = None


def has_new_player(game: Snapshot) -> bool:
    """Whether somebody at the table has never played this game to its end."""
    with suppress(CompanionError):
        listings = History.usual().listings(Filter.of(game.game, "", ""))
        known = {fold(name) for listing in listings if listing.status == "finished" for name in listing.players}
        return not {fold(name) for name in game.people} <= known
    return True
