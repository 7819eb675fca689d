import re

import pytest

from companion.session.game_session import GameSession
from companion.session.game_setup import GameSetup
from companion.web import network
from companion.web.server import WebServer
from devtools.driving.browser import PATIENCE, FilmCamera, chromium, open_page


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


@pytest.fixture(scope="module")
def camera(tmp_path_factory):
    return FilmCamera(tmp_path_factory.mktemp("film") / "camera.y4m", (960, 540))


@pytest.fixture(scope="module")
def browser(camera):
    with chromium(camera) as browser:
        yield browser


@pytest.fixture
def device(browser):
    """Opens a page on a device of its own. No page may raise an error or ask any other host for anything."""
    faults = []

    def open_on(url, screen, *, permissions=("camera", "screen-wake-lock"), before=""):
        """`before` is a script that makes the browser behave as some real one does."""
        context = browser.new_context(viewport=screen, permissions=permissions, reduced_motion="reduce")
        context.add_init_script(f"if (navigator.mediaDevices) {{ {before} }}")  # Its own warning page has none.
        context.set_default_timeout(PATIENCE * 1000)
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on(
            "request", lambda request: re.match(r"https?://(?!table.test:)", request.url) and faults.append(request)
        )
        return open_page(context, url)

    yield open_on
    for context in browser.contexts:
        context.close()
    assert faults == []
