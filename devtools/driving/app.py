"""Driving the real app."""

import asyncio
import gc
import threading
from contextlib import asynccontextmanager, contextmanager

from textual.widgets import Input

from companion.session.seat_moves import write_head
from companion.tracking.traces import ViewCodec, header_line
from companion.tui.app import CompanionApp
from companion.workers import stop_all
from devtools.simulation.ideal_reader import ideal_views


@asynccontextmanager
async def running(first=None, size=(80, 24), speed=1000, sound=False):
    app = CompanionApp(first, speed, no_sound=not sound)
    app.animation_level = "none"
    gc.disable()  # Textual makes so many objects that collecting them is much of a test's time.
    try:
        async with app.run_test(size=size) as pilot:
            await pilot.pause()
            yield pilot
    finally:
        gc.enable()
    assert stop_all(30)


@contextmanager
def left_running(speed=1, size=(80, 24)):
    """The app on a thread of its own, with nobody at its keys. Gives it once its home screen is up."""
    app, is_up = CompanionApp(speed=speed, no_sound=True), threading.Event()

    async def begin(pilot):
        await pilot.pause()
        is_up.set()

    thread = threading.Thread(target=lambda: asyncio.run(app.run_async(headless=True, size=size, auto_pilot=begin)))
    thread.start()
    try:
        assert is_up.wait(60)
        yield app
        assert thread.is_alive(), "the app has ended by itself"
    finally:
        app.call_later(app.exit)
        thread.join()
    assert stop_all(30)


def on_screen(pilot):
    return "\n".join(strip.text for strip in pilot.app.screen._compositor.render_strips())


async def until(pilot, condition, patience=40):
    """Wait for a text to be on the screen, or for a function to give something true."""
    holds = (lambda: condition in on_screen(pilot)) if isinstance(condition, str) else condition
    for _ in range(patience * 20):
        if holds() or not pilot.app.is_running:
            break
        await asyncio.sleep(0.05)
    assert holds(), on_screen(pilot)


async def enter(pilot, *lines):
    for line in lines:
        field = pilot.app.focused
        assert isinstance(field, Input), on_screen(pilot)
        field.value = line
        await field.action_submit()
        await pilot.pause()


async def fill_in(pilot, *values):
    """A form's first fields; None leaves one as it is."""
    await pilot.pause()
    for field, value in zip(pilot.app.screen.query(".value"), values, strict=False):
        if value is not None:
            field.value = value
    await pilot.press("enter")
    await pilot.pause()


def write_ideal_trace(match, film, path):
    """A simulated family's game as a faultless reader would have traced it, which needs no pixels."""
    header = {"game": match.state.key, "players": match.players, "head": write_head(match)}
    codec = ViewCodec(match.deck)
    path.write_text(header_line(header) + "".join(codec.encode(view)[0] for view in ideal_views(film, 5)))
    return path
