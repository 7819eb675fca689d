import pytest

from companion.session.game_session import GameSession
from companion.session.game_setup import GameSetup
from companion.web import network
from companion.web.server import WebServer


@pytest.fixture(autouse=True)
def loopback(monkeypatch):
    """Any free port will do, so that tests can run side by side."""
    monkeypatch.setenv("COMPANION_LISTEN", "127.0.0.1")
    monkeypatch.setattr(network, "PHONE_PORTS", [0])
    monkeypatch.setattr(network, "SCOREBOARD_PORTS", [0])


@pytest.fixture
def web():
    with WebServer() as server:
        yield server


@pytest.fixture
def play(web):
    """Starts a game by keys, which the pages follow."""
    sessions = []

    def start(game="horse-show", players=("Ann", "Ben"), mode="keys", **choices):
        sessions.append(GameSession.start(GameSetup(game, players, mode=mode, **choices), saved=False))
        web.follow(sessions[-1])
        return sessions[-1]

    yield start
    for session in sessions:
        session.close()
