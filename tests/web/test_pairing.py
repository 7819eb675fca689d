"""The pairing screen, in a terminal of 80 × 24."""

import time
from types import SimpleNamespace

import numpy as np
import pytest
import zxingcpp
from textual.app import App

from companion.tui.theme import THEME
from companion.tui.widgets.pairing import PairingScreen, qr_text
from companion.web import diagnosis, network
from devtools.driving.app import until
from tests.web.devices import SECOND_LOOPBACK, needs_second_loopback, request

CELL_WIDTH, CELL_HEIGHT, LINE_GAP = 9, 20, 2


class Host(App):
    def __init__(self, screen):
        super().__init__()
        self.register_theme(THEME)
        self.theme, self._pairing = THEME.name, screen

    def on_mount(self):
        self.push_screen(self._pairing)


def lines_of(app):
    return app.screen._compositor.render_strips()


def words_of(app):
    return " ".join(" ".join(line.text[38:] for line in lines_of(app)).split())


def photograph(app):
    """As a terminal draws it, with a gap between lines that only the background fills."""
    picture = np.zeros((24 * CELL_HEIGHT, 80 * CELL_WIDTH), np.uint8)
    half = CELL_HEIGHT // 2
    inked = {"▀": slice(LINE_GAP, half), "▄": slice(half, None), "█": slice(LINE_GAP, None)}
    for row, line in enumerate(lines_of(app)):
        cells = [(letter, segment.style) for segment in line for letter in segment.text]
        for column, (letter, style) in enumerate(cells):
            cell = picture[row * CELL_HEIGHT :, column * CELL_WIDTH :][:CELL_HEIGHT, :CELL_WIDTH]
            cell[:] = style.bgcolor.get_truecolor().green
            if letter in inked:
                cell[inked[letter]] = style.color.get_truecolor().green
    return picture


def scanned(app):
    return [code.text for code in zxingcpp.read_barcodes(photograph(app))]


async def test_the_code_scans_beside_the_advice_and_goes_when_a_phone_has_the_page(web):
    web.camera()
    app = Host(PairingScreen(web, "phone"))
    async with app.run_test(size=(80, 24)) as pilot:
        await pilot.pause()
        assert scanned(app) == [web.phone_url()]
        for advice in ("iPhone: tap Show Details", "Android: tap Advanced", "Bookmark", "Waiting for a phone"):
            assert advice in words_of(app)

        await pilot.press("tab")
        assert scanned(app) == [web.scoreboard_url()]
        assert web.scoreboard_url().removeprefix("http://") in words_of(app)

        await pilot.press("tab")
        request(f"{web.phone_url()}/camera")
        await until(pilot, lambda: not isinstance(app.screen, PairingScreen))


@pytest.mark.parametrize("system", ["win32", "darwin"])
async def test_the_whole_remedy_for_a_firewall_fits(web, monkeypatch, system):
    monkeypatch.setattr(diagnosis, "sys", SimpleNamespace(platform=system))
    web.camera()
    web.phone.clock = lambda: time.monotonic() + 60
    app = Host(PairingScreen(web, "phone"))
    async with app.run_test(size=(80, 24)) as pilot:
        await pilot.pause()
        assert diagnosis.unreached("phone") in words_of(app)
        assert "Android: tap Advanced" in words_of(app)
        assert scanned(app) == [web.phone_url()]


@needs_second_loopback
async def test_the_code_follows_the_laptop_to_another_network(web, monkeypatch):
    app = Host(PairingScreen(web, "phone"))
    async with app.run_test(size=(80, 24)) as pilot:
        await pilot.pause()
        before = web.phone_url()
        monkeypatch.setenv("COMPANION_LISTEN", SECOND_LOOPBACK)
        await until(pilot, f"https://{SECOND_LOOPBACK}:")
        [after] = scanned(app)
    assert request(after).status == request(before).status == 200


async def test_having_no_network_is_said_in_place_of_the_code(web, monkeypatch):
    monkeypatch.delenv("COMPANION_LISTEN")
    monkeypatch.setattr(network, "own_addresses", list)
    app = Host(PairingScreen(web, "phone"))
    async with app.run_test(size=(80, 24)) as pilot:
        await pilot.pause()
        assert "not on a network" in "".join(line.text for line in lines_of(app))
        assert scanned(app) == []


def test_the_longest_home_address_still_fits():
    assert len(qr_text(f"https://192.168.100.200:8852/{'x' * 22}").plain.splitlines()) == 19
