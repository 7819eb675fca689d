"""What one game changed in the trophy room, for the end of its ceremony."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from companion.core.cards import counted, fold
from companion.storage.database import StorageError
from companion.storage.history import History, SavedGame
from companion.storage.standings import Filter, league
from companion.storage.trophies import GIVEN, WINNING_STREAK, League, Standing

_MOST_NEWS = 3
"""For one player."""
_MILESTONES = (1000, 500, 250, 100, 50, 25, 10)


@dataclass(frozen=True)
class Change:
    """What is new in one player's cabinet."""

    seat: int
    player: str
    won: bool
    rosettes: tuple[str, ...]
    """The type of each new one."""
    totals: tuple[str, ...]
    """In words: "30 ribbons (+7)"."""
    news: tuple[str, ...]
    """Short sentences, finest first."""


def changes_by(history: History | None, game: SavedGame) -> tuple[Change, ...]:
    """The winners first, and then by their new rosettes. Empty if the game is not in a league that can be read."""
    if not (history and game.id and game.is_saved):
        return ()
    try:
        before, after = league(history.database, Filter(without=game.id)), league(history.database)
    except StorageError:
        return ()
    seats = {fold(player): seat for seat, player in enumerate(game.match.players)}
    earlier = {standing.player: standing for standing in before.standings}
    changes = []
    for now in after.standings:
        old = earlier.get(now.player) or Standing(now.player, 0, 0, 0, 0, {}, {}, 0, None, 0, [])
        if now.games > old.games and (seat := seats.get(fold(now.player))) is not None:
            rosettes = tuple((Counter(now.rosettes) - Counter(old.rosettes)).elements())
            news = tuple(_news(old, now, before, after))[:_MOST_NEWS]
            changes.append(Change(seat, now.player, now.wins > old.wins, rosettes, _totals(old, now), news))
    return tuple(sorted(changes, key=lambda change: (not change.won, -len(change.rosettes))))


def _totals(old: Standing, now: Standing) -> tuple[str, ...]:
    """Those that grew, or else her games, which always do."""
    grown = [("win", old.wins, now.wins), ("ribbon", old.ribbons, now.ribbons)]
    grown = [(noun, then, total) for noun, then, total in grown if total > then] or [("game", old.games, now.games)]
    return tuple(f"{counted(total, noun)} (+{total - then})" for noun, then, total in grown)


def _news(old: Standing, now: Standing, before: League, after: League) -> Iterator[str]:
    if now.wins and not old.wins:
        yield "A first win!"
    if now.streak > max(1, old.streak):
        yield f"{now.streak} wins in a row!"
    standing_records = {record.title: record.value for record in before.records}
    own_bests = {best.title: best.value for best in old.bests}
    bettered = [best for best in now.bests if best.value > own_bests.get(best.title, 0)]
    for best in bettered:
        if best in after.records and best.value > standing_records.get(best.title, 0):
            yield f"New record! {best.title}: {best.value}."
    if after.race.leaders == [now.player] != before.race.leaders:
        yield "Takes the lead in the race!"
    if now.rank < old.rank:
        yield "Top of the league!" if now.rank == 1 else f"Up to number {now.rank} in the league."
    for noun, then, total in ("win", old.wins, now.wins), ("ribbon", old.ribbons, now.ribbons):
        if passed := next((mark for mark in _MILESTONES if then < mark <= total), 0):
            yield f"Reaches {counted(passed, noun)}!"
    if now.best_horse and old.best_horse and now.best_horse.name != old.best_horse.name:
        yield f"A new best horse: {now.best_horse.name}."
    for best in bettered:
        if best.title in own_bests and best.title != WINNING_STREAK and best not in after.records:
            yield f"A personal best! {best.title}: {best.value}."
    if not old.games:
        yield "Welcome to the trophy room!"
        return
    for kind, ribbons in now.rosettes.items():
        if ribbons and not old.rosettes[kind] and kind != GIVEN:
            yield f"A first {kind} rosette!"
