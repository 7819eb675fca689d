"""One form, filled in on the laptop and on a phone."""

import asyncio

import pytest

from companion.errors import CompanionError
from companion.session.dialogs import Form, Menu, Number, Photo, Pick, Remark, Text
from companion.sources.photos import save_photo
from companion.tui.widgets.dialogs import FormScreen
from companion.web import network
from devtools.driving.app import fill_in, on_screen, running, until
from devtools.driving.browser import table_picture
from tests.web.devices import enter, jpeg, press, request, state_at


@pytest.fixture
def made():
    return []


@pytest.fixture
def form(made):
    def fields(values):
        yield Text("Name")
        yield Number("Points", 4, 2, 10, step=2)
        yield Photo("Drawing")
        yield Pick("Coat", {"Grey": "grey", "Bay": "bay"}, "bay")
        yield Remark("", f"{10 - values['Points']} left", name="left")

    def accept(values):
        if values["Drawing"] is None:
            raise CompanionError("There is no drawing.")
        made.append((values["Name"], values["Points"], values["Drawing"].shape, values["Coat"]))
        return Menu("Made", ())

    return Form("A horse", fields, accept, shared=True)


async def test_the_laptop_steps_a_number_reads_a_photo_and_shows_refusals(form, made, tmp_path):
    save_photo(table_picture(), tmp_path / "drawing.png")
    async with running(lambda: FormScreen(form)) as pilot:
        await until(pilot, "Bay")
        await pilot.press(*"Zip", "down", "right", "right")
        await until(pilot, "2 left")
        for values, refusal in (
            ((), "no drawing"),
            ((None, "7"), "in steps of 2"),
            ((None, "6", "nowhere"), "no file"),
        ):
            await fill_in(pilot, *values)
            assert refusal in on_screen(pilot)
        await fill_in(pilot, None, None, str(tmp_path / "drawing.png"))
        await until(pilot, "Made")
    assert made == [("Zip", 6, (180, 320, 3), "bay")]


async def test_a_phone_finishes_what_the_laptop_began_and_only_once(form, made, monkeypatch):
    monkeypatch.setenv("COMPANION_LISTEN", "127.0.0.1")
    monkeypatch.setattr(network, "PHONE_PORTS", [0])
    async with running(lambda: FormScreen(form)) as pilot:
        url = pilot.app.devices.web.phone_url()
        await pilot.press(*"Zip")
        state = await asyncio.to_thread(state_at, url, lambda state: "Zip" in str(state["dialog"]))
        shown = state["dialog"]
        await asyncio.to_thread(enter, url, shown, "Coat", "Grey")
        await asyncio.to_thread(enter, url, shown, "Points", 99)
        await asyncio.to_thread(request, f"{url}/photo?seen={shown['revision']}&for=Drawing", jpeg(table_picture()))
        await until(pilot, lambda: all(text in on_screen(pilot) for text in ("Grey", "0 left", "✓ taken")))
        first, second = [await asyncio.to_thread(press, url, shown, "OK") for _ in range(2)]
        assert (first.json["dialog"]["title"], second.status) == ("Made", 409)
        await until(pilot, "New game")
    assert made == [("Zip", 10, (180, 320, 3), "grey")]
