"""One press is one action, on any keyboard."""

from unittest.mock import patch

import pytest
from textual import events

from companion.session import commands
from companion.session.game_session import GameSession
from companion.session.game_setup import GameSetup
from companion.session.options import Options
from companion.tui.screens.table import TableScreen
from companion.tui.widgets.words import CardLine
from devtools.driving.app import enter, on_screen, running, until

FROZEN = 1e-6
"""A speed at which all that a test does happens within a moment."""


def by_keys(game="horse-show", speed=FROZEN, before=(), **setup):
    session = GameSession.start(GameSetup(game, ("Ann", "Ben"), mode="keys", **setup))
    for line in before:
        session.send(commands.TypeLine(line))
    return session, running(lambda: TableScreen(session, options=Options(coach=False)), speed=speed)


def winners(session):
    return [event["winner"] for event in session.result()["events"]]


@pytest.mark.parametrize(
    ("keys", "left"),
    [(["1"] * 5, "Ben Ben Ben Ann"), (["ctrl+z"] * 3, "Ben Ben"), (["1", "2", "1"], "Ben Ben Ben Ann Ben Ann")],
)
async def test_a_key_that_is_held_or_pressed_twice_acts_once(keys, left):
    session, app = by_keys(before="222")
    async with app as pilot:
        await pilot.press(*keys)
        assert winners(session) == left.split() and not pilot.app.screen.query_one(CardLine).value


async def test_a_double_click_acts_once_whichever_button_its_second_half_lands_on():
    session, app = by_keys(before="222")
    async with app as pilot:
        await pilot.click("#undo")
        await pilot.pause()
        await pilot.click("#redo")
        assert winners(session) == ["Ben", "Ben"]


async def test_a_second_press_at_a_dealers_choice_gives_no_ribbon():
    session, app = by_keys(before=["Wishing Well"])
    async with app as pilot:
        await pilot.press("2", "2")
        assert winners(session) == [] and "HUNTER" in on_screen(pilot)


async def test_a_slow_second_try_at_a_dealers_choice_gives_no_ribbon_either():
    session, app = by_keys(before=["Wishing Well"], speed=1)
    async with app as pilot:
        with patch("companion.tui.presses.time") as clock:
            for second in 1e9, 1e9 + 1.5:
                clock.monotonic.return_value = second
                await pilot.press("2")
            assert winners(session) == []
            clock.monotonic.return_value += 1
            await pilot.press("2")
        assert winners(session) == ["Ben"]


async def test_a_key_that_is_pressed_just_as_a_phone_has_done_the_same_does_nothing():
    session, app = by_keys()
    async with app as pilot:
        session.send(commands.GiveRibbon(0))
        await until(pilot, "1 ribbon")
        await pilot.press("1")
        await until(pilot, "nothing was changed")
        assert winners(session) == ["Ann"]


async def test_a_number_that_answers_nothing_does_not_swallow_the_next():
    session, app = by_keys()
    async with app as pilot:
        await pilot.press("4")
        await until(pilot, "There is no answer 4")
        await pilot.press("2")
        assert winners(session) == ["Ben"]


async def test_a_card_can_be_typed_straight_after_a_tap():
    session, app = by_keys("moonlight", before=["S01", "S02"])
    async with app as pilot:
        await pilot.press("1")
        await enter(pilot, "S04,S08")
        assert session.snapshot.moves == 2


async def test_the_last_flip_can_be_tapped_for_even_in_the_ceremony():
    session, app = by_keys("moonlight", 1000, ["S01", "S02", "1"], stacks="4")
    async with app as pilot:
        await enter(pilot, ",".join(["S04", "S08"]))
        while session.match.state.status != "finished":
            await enter(pilot, "S04,S08")
        await until(pilot, lambda: "Ann wins" in on_screen(pilot) and "Rematch" in on_screen(pilot))
        await pilot.press("2")
        await until(pilot, lambda: "Ben wins" in on_screen(pilot) and "Rematch" in on_screen(pilot))


@pytest.mark.parametrize("key", ["S", "ы"])
async def test_a_letter_works_with_caps_lock_and_in_another_layout(key):
    async with running() as pilot:
        pilot.app.post_message(events.Key(key, key))
        await until(pilot, "No finished games yet")


async def test_undo_works_in_a_cyrillic_layout_and_typed_letters_stay_as_they_are():
    session, app = by_keys(before="1")
    async with app as pilot:
        for key, character in ("ctrl+я", None), ("Я", "Я"), ("R", "R"):
            pilot.app.post_message(events.Key(key, character))
        await until(pilot, lambda: pilot.app.screen.query_one(CardLine).value == "ЯR")
        assert winners(session) == []


async def test_the_twins_of_the_f_keys_work_and_are_in_the_help():
    _, app = by_keys(before="1")
    async with app as pilot:
        await pilot.press("ctrl+g")
        assert "F3 Ctrl+E" in on_screen(pilot)
        await pilot.press("ctrl+g", "ctrl+e")
        await until(pilot, "1. The table gives")


def test_every_f_key_has_a_twin():
    from companion.tui.app import CompanionApp
    from companion.tui.base import Page
    from companion.tui.screens import teach  # noqa: F401 - so that its screens are known

    def screens(base):
        return [base, *(screen for child in base.__subclasses__() for screen in screens(child))]

    bound = [
        binding.key.split(",") for cls in (CompanionApp, *screens(Page)) for binding in vars(cls).get("BINDINGS", ())
    ]
    with_f_key = [keys for keys in bound if any(key[0] == "f" and key[1:].isdecimal() for key in keys)]
    assert len(with_f_key) > 15 and all(any(key.startswith("ctrl+") for key in keys) for keys in with_f_key)
