"""Draws the README's pictures from the real product."""

import asyncio
import os
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from companion.decks.loading import load_deck
from companion.printing.faces import render_face
from companion.session.demo import demo
from companion.tui.app import CompanionApp
from companion.tui.screens.table import TableScreen
from companion.workers import stop_all
from devtools.pictures.screenshot import screenshot
from devtools.simulation.eyes import DEUTERANOPIA, GREY

IMAGES = Path(__file__).parents[2] / "docs" / "images"


async def table():
    """The demo, at its first tie."""
    session, film = demo("horse-show")
    app = CompanionApp(lambda: TableScreen(session, film), speed=2, no_sound=True)
    async with app.run_test(size=(140, 40)) as pilot:
        while not any(verdict.by == "tie-breaker" for verdict in session.match.state.verdicts):
            await asyncio.sleep(0.05)
        await asyncio.sleep(0.3)
        screenshot(pilot.app).save(IMAGES / "table.png", optimize=True)


def cards():
    show, symbols = load_deck("horse-show"), load_deck("symbols")
    faces = [*map(show.get, ("H03", "H12", "H21", "A01", "E01")), symbols.get("S08")]
    pictures = [render_face(card, dpi=100) for card in faces]
    width, height = pictures[0].size
    sheet = Image.new("RGB", (width * len(pictures), height))
    for place, picture in enumerate(pictures):
        sheet.paste(picture, (place * width, 0))
    sheet.save(IMAGES / "cards.png", optimize=True)


def fan():
    faces = [render_face(load_deck("horse-show").get(card), dpi=100) for card in ("H03", "A05", "H21", "A10", "H12")]
    hand = Image.new("RGB", (600, 470), "#dfe8e0")
    for place, picture in enumerate(faces):
        layer = Image.new("RGBA", hand.size)
        layer.paste(picture, (96 + 30 * place, 40))
        layer = layer.rotate(13 - 7 * place, Image.Resampling.BICUBIC, center=(200, 400))
        hand.paste(layer, mask=layer)
    light = (np.asarray(hand) / 255) ** 2.2
    seen = [light, *(light @ np.array(eyes).T for eyes in (GREY, DEUTERANOPIA))]
    Image.fromarray((np.hstack(seen).clip(0, 1) ** (1 / 2.2) * 255).astype(np.uint8)).quantize().save(
        IMAGES / "fan.png", optimize=True
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["COMPANION_HOME"] = home
        cards()
        fan()
        asyncio.run(table())
        stop_all(5)
