from datetime import datetime

import pytest

from companion.games.registry import read_record
from companion.storage.history import History, SavedGame
from tests.rules.plain import NAMES, SHOW, won_by


@pytest.fixture
def history(home):
    return History.usual()


@pytest.fixture
def keep(history):
    """Saves a Horse Show game whose events are won by the first (A), second (B) or third (C) of the players."""

    def save(winners, players=("Ann", "Ben"), day="2026-03-14"):
        events = won_by(winners, len(players))
        for event in events:
            event["entries"] = {players[NAMES.index(name)]: ids for name, ids in event["entries"].items()}
        match = read_record({"game": "horse-show", "players": list(players), "events": events}, SHOW)
        game = SavedGame(match, started=datetime.fromisoformat(day).replace(hour=18).isoformat())
        history.save(game)
        return game

    return save
