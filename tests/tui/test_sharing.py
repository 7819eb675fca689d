"""The phone and the scoreboard, as the app and the commands switch them on."""

import re
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from companion.session.game_session import GameSession
from companion.session.game_setup import GameSetup
from companion.tui.screens.setup import SetupScreen
from companion.tui.screens.table import TableScreen
from companion.tui.widgets.pairing import PairingScreen
from devtools.driving.app import on_screen, running, until
from tests.web.devices import request, state_at

SAMPLES = Path(__file__).parents[2] / "samples"


@pytest.fixture(autouse=True)
def on_loopback(monkeypatch):
    monkeypatch.setenv("COMPANION_LISTEN", "127.0.0.1")


def fetch(url):
    with build_opener(ProxyHandler({})).open(url, timeout=30) as page:
        return page.read().decode()


async def test_my_phone_shows_its_code_once_and_is_remembered():
    async with running(lambda: SetupScreen(GameSetup(players=("Ann", "Ben"), source="63"))) as pilot:
        setup = pilot.app.screen
        setup.query_one("#camera").value = "phone"
        await until(pilot, "https://127.0.0.1")
        await pilot.press("escape")
        assert pilot.app.screen is setup and "My phone" in on_screen(pilot)
        await pilot.press("f5")
        await until(pilot, lambda: isinstance(pilot.app.screen, PairingScreen))
        await pilot.press("escape")
        await until(pilot, "Waiting for a phone")
        assert isinstance(pilot.app.screen, TableScreen)
    assert GameSetup.last().source == "phone"


async def test_one_key_shares_the_scoreboard_until_the_app_ends():
    session = GameSession.start(GameSetup(players=("Ann", "Ben"), mode="keys"))
    async with running(lambda: TableScreen(session)) as pilot:
        await pilot.press("f7")
        await until(pilot, "http://127.0.0.1")
        address = re.search(r"http://\S+", on_screen(pilot))[0]
        assert 'role="status"' in fetch(address)
    # A test that runs beside this one may have taken the port, but its server does not know this secret.
    with pytest.raises(OSError, match=r"refused|404"):
        fetch(address)


@pytest.mark.skipif(sys.platform == "win32", reason="a process cannot be asked to end there")
def test_without_a_screen_the_addresses_come_first_and_a_signal_gives_the_result():
    arguments = [sys.executable, "-m", "companion", "play", "bella", "--source", "phone", "--json"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as running_command:
        try:
            phone, scoreboard = running_command.stderr.readline(), running_command.stderr.readline()
            assert any("Waiting for a phone" in line for line in running_command.stderr)
        finally:
            running_command.terminate()
        assert running_command.stdout.read().startswith("{")
    assert phone.startswith("phone: https://127.0.0.1") and scoreboard.startswith("scoreboard: http://127.0.0.1")
    assert running_command.returncode == 0


@pytest.mark.skipif(sys.platform == "win32", reason="a process cannot be asked to end there")
def test_a_shared_count_of_a_photo_is_served_after_its_total_is_printed():
    arguments = [sys.executable, "-m", "companion", "count", str(SAMPLES / "bonus-pile.jpg"), "--share"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as count:
        try:
            url = count.stderr.readline().split()[1]
            assert any("on 10 cards:" in line for line in count.stdout)
            pictures = state_at(url, lambda state: state["pictures"])["pictures"]
            assert {request(f"{url}/{picture['url']}").status for picture in pictures.values()} == {200}
        finally:
            count.terminate()
    assert count.returncode == 0
