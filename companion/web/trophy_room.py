"""The trophy room for the pages, which fetch it between games."""

import threading
from dataclasses import asdict

from companion.core.cards import Card
from companion.core.fields import Json
from companion.storage.history import History
from companion.storage.standings import horse_card, league
from companion.web import pictures


class TrophyRoom:
    """It is worked out again only when the history's file has changed, however many pages ask."""

    def __init__(self) -> None:
        self.shown_cards: dict[str, Card] = {}
        """The best horses, by the names of their pictures."""
        self._lock = threading.Lock()
        self._version: object = None
        self._room: Json = {}

    def as_json(self) -> Json:
        """Raises StorageError if the history cannot be read."""
        history = History.usual()
        path = history.database.path
        with self._lock:
            version = path, path.exists() and (path.stat().st_mtime_ns, path.stat().st_size)
            if version != self._version:
                self._room, self._version = self._describe(history), version
            return self._room

    def _describe(self, history: History) -> Json:
        found, cabinets = league(history.database), []
        for standing in found.standings:
            horse = standing.best_horse and horse_card(history.database, standing.player, standing.best_horse.name)
            if horse:
                self.shown_cards[pictures.name_of(horse)] = horse
            shown = {
                "rosettes": standing.rosettes,
                "honours": found.honours(standing),
                "picture": horse and pictures.link_to(horse),
            }
            cabinets.append(asdict(standing) | shown)
        # A list, since a script would put names that are numbers first.
        lanes = [{"player": player, "totals": totals} for player, totals in found.race.totals.items()]
        return {
            "cabinets": cabinets,
            "players": found.players,
            "shelves": found.shelves,
            "records": [*map(asdict, found.records)],
            "race": asdict(found.race) | {"totals": lanes},
        }
