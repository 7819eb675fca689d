"""Staying awake, with a stand-in for the desktop."""

import threading
from contextlib import closing, contextmanager
from types import SimpleNamespace

import numpy as np
import pytest
from wakepy import keep

from companion.actions.devices import Devices
from companion.session.commands import GiveRibbon
from companion.session.game_session import GameSession
from companion.session.game_setup import GameSetup
from companion.session.preview import PreviewSession
from companion.sources.photos import save_photo
from companion.web.server import WebServer
from devtools.driving.browser import table_picture, until

PATIENCE_SECONDS = 30


@pytest.fixture
def desktop(monkeypatch):
    desktop = SimpleNamespace(agrees=True, asked=threading.Event(), released=threading.Event())

    @contextmanager
    def presenting(on_fail):
        desktop.asked.set()
        try:
            yield SimpleNamespace(active=desktop.agrees)
        finally:
            desktop.released.set()

    monkeypatch.setattr(keep, "presenting", presenting)
    monkeypatch.setenv("COMPANION_LISTEN", "127.0.0.1")
    return desktop


@contextmanager
def following(source, session=None):
    with closing(Devices()) as devices, closing(session or PreviewSession()) as session:
        devices.follow(session)
        session.follow(devices.open(source))
        yield devices, session


@pytest.mark.parametrize(
    "end",
    [Devices.release, lambda devices, _: devices.close(), lambda _, session: session.follow(None)],
    ids=["left", "quit", "camera put away"],
)
def test_the_computer_is_kept_awake_for_as_long_as_a_camera_is_followed(desktop, end):
    with following("phone") as (devices, session):
        assert desktop.asked.wait(PATIENCE_SECONDS)
        assert not desktop.released.is_set()
        end(devices, session)
        assert desktop.released.wait(PATIENCE_SECONDS)


def test_a_game_that_a_phone_may_steer_keeps_it_awake_until_it_is_won(desktop):
    session = GameSession.start(GameSetup(players=["Ann", "Ben"], mode="keys"), saved=False)
    with closing(Devices()) as devices, closing(session):
        devices.web.phone_url()
        devices.follow(session)
        assert desktop.asked.wait(PATIENCE_SECONDS)
        for _ in range(12):
            assert not desktop.released.is_set()
            session.send(GiveRibbon(0))
        assert desktop.released.wait(PATIENCE_SECONDS)


def test_teaching_without_a_screen_keeps_it_awake_until_the_phone_sends_its_photo(desktop, cli, monkeypatch):
    def photograph_once_awake(_server, menu):
        listener = menu.choices[0].on_photo
        threading.Thread(target=lambda: (desktop.asked.wait(PATIENCE_SECONDS), listener(blank))).start()

    blank = np.zeros((64, 64, 3), np.uint8)
    monkeypatch.setattr(WebServer, "offer", photograph_once_awake)
    assert cli("teach", "ours", "--source", "phone", "--json").json == []
    assert desktop.asked.is_set() and desktop.released.wait(PATIENCE_SECONDS)


def test_a_photo_keeps_nothing_awake(desktop, tmp_path):
    save_photo(np.zeros((8, 8, 3), np.uint8), tmp_path / "table.png")
    with following(str(tmp_path / "table.png")) as (_, session):
        session.close()  # Its listeners have now heard everything.
        assert not desktop.asked.is_set()


def test_a_refusal_is_explained_once_the_phones_address_is_no_longer_needed(desktop, caplog):
    desktop.agrees = False
    with following("phone") as (devices, _):
        assert desktop.released.wait(PATIENCE_SECONDS)
        assert caplog.messages == []
        until(lambda: devices.web.phone.receive("one", table_picture()) and caplog.messages)
    [told] = caplog.messages
    assert "may sleep" in told and "power settings" in told
