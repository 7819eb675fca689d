"""The end of a ceremony, and the jobs that open a PDF or need an extra."""

import subprocess
import sys

import pytest

from companion import extras
from companion.actions.viewer import open_in_viewer
from companion.cli import output
from companion.session.commands import GiveRibbon
from companion.session.game_session import GameSession
from companion.session.game_setup import GameSetup
from companion.sources.photos import save_photo
from companion.tui.screens.jobs import JobScreen
from companion.tui.screens.table import TableScreen
from companion.tui.screens.teach import TeachScreen
from devtools.driving.app import fill_in, on_screen, running, until
from devtools.driving.browser import table_picture


@pytest.fixture
def opened(monkeypatch):
    """The commands that were started, on a Linux desktop."""
    commands = []
    monkeypatch.setattr("companion.actions.viewer.sys", type("Linux", (), {"platform": "linux"}))
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.delenv("SSH_CONNECTION", raising=False)
    stand_in = type("Stand", (), {"DEVNULL": subprocess.DEVNULL, "Popen": lambda words, **_: commands.append(words)})
    monkeypatch.setattr("companion.actions.viewer.subprocess", stand_in)
    return commands


async def test_a_ceremony_ends_with_the_trophies_and_outlasts_printing(tmp_path, opened):
    session = GameSession.start(GameSetup("horse-show", ("Ann", "Ben"), mode="keys"))
    for seat in [0, 1] * 6 + [1]:
        session.send(GiveRibbon(seat))
    async with running(lambda: TableScreen(session)) as pilot:
        await until(pilot, "and Ben won the")
        await pilot.press("t")
        await until(pilot, "New in the trophy room")
        assert "1 win (+1) · 6 ribbons (+6)" in on_screen(pilot) and "A first win!" in on_screen(pilot)
        await pilot.press("p")
        await fill_in(pilot, str(tmp_path / "results.pdf"))
        await until(pilot, "Wrote the results")
        await pilot.press("escape", "r")
        await until(pilot, "Show 1 · Event 1")
    assert opened == []


def test_a_pdf_is_opened_only_for_a_person_at_a_desktop(cli, tmp_path, monkeypatch, opened):
    pdf = tmp_path / "-table; x.pdf"
    assert cli("print", "table", "-o", pdf).code == 0
    monkeypatch.setattr(output, "has_screen", lambda: True)
    assert cli("print", "table", "-o", pdf, "--json").code == cli("print", "table", "-o", pdf, "--no-open").code == 0
    assert opened == []
    assert "Opening" in cli("print", "table", "-o", pdf).out and opened == [["xdg-open", pdf]]
    for name in "DISPLAY", "WAYLAND_DISPLAY":
        monkeypatch.delenv(name, raising=False)
    assert open_in_viewer(pdf) == []


async def test_a_job_that_lacks_an_extra_offers_it_and_carries_on(monkeypatch):
    added = []
    monkeypatch.setattr(extras, "install", lambda name: added.append(name) or "Added.")

    def job(_):
        if not added:
            raise extras.MissingExtra("That is a HEIC photo.", "heic")
        return ["Three cards were read."]

    async with running(lambda: JobScreen("Scan a photo", job)) as pilot:
        await until(pilot, "Add it now, and carry on")
        assert "That is a HEIC photo." in on_screen(pilot) and added == []
        await pilot.press("1")
        await until(pilot, "Three cards were read.")
    assert added == ["heic"]


async def test_the_home_screen_lists_the_extras_that_are_missing(monkeypatch):
    monkeypatch.setitem(sys.modules, "piper", None)
    async with running() as pilot:
        await pilot.press("m", "i")
        await until(pilot, "voice: a natural voice")


async def test_teaching_offers_the_text_extra_and_goes_on_once_it_is_added(monkeypatch, tmp_path):
    added = []
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    monkeypatch.setattr(extras, "install", lambda name: added.append(name) or "Added.")
    save_photo(table_picture(), tmp_path / "box.png")
    async with running() as pilot:
        await pilot.press("t")
        await fill_in(pilot, None, str(tmp_path / "box.png"), True)
        await until(pilot, lambda: isinstance(pilot.app.screen, TeachScreen))
    assert added == ["text"]
