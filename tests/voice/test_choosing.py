"""The `voice` command, and the same choices in the app."""

from companion.voice import pronunciation, voices
from devtools.driving.app import fill_in, on_screen, running, until
from tests.voice.stand_ins import Room


def test_the_command_spells_a_name_and_says_it(cli, monkeypatch):
    room = Room()
    monkeypatch.setattr(voices, "system_engine", lambda: room)
    monkeypatch.setattr(voices, "Speaker", lambda: room)
    outcome = cli("voice", "--name", "Niamh=Neev")
    assert (outcome.code, room.heard) == (0, ["Hello, Neev! Welcome to the show."])
    assert "Niamh is said as Neev." in outcome.out
    assert "Sound is turned off" in cli("--no-sound", "voice").err
    assert len(room.heard) == 1


def test_a_badly_written_name_changes_nothing(cli):
    outcome = cli("voice", "--name", "Ann=On", "--name", "Niamh")
    assert (outcome.code, pronunciation.spellings()) == (2, {})
    assert "Niamh=Neev" in outcome.err


async def test_names_are_spelt_while_a_game_is_set_up():
    async with running() as pilot:
        await pilot.press("n")
        await until(pilot, "Players")
        pilot.app.screen.query_one("#players").value = "Niamh, Ben"
        await pilot.press("f6")
        await until(pilot, "Say Niamh as")
        await fill_in(pilot, None, "?")
        assert "has no letters" in on_screen(pilot)
        await fill_in(pilot, None, "Neev")
        assert pronunciation.spellings() == {"niamh": "Neev"}
        await pilot.press("f6")
        await until(pilot, "Say Ben as")
        await fill_in(pilot, "no such voice")
        await until(pilot, lambda: "There is no voice" in on_screen(pilot) or "needs Piper" in on_screen(pilot))
        assert voices.chosen() == "system"
