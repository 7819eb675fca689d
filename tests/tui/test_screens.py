"""Home, and what is reached from it."""

from contextlib import closing
from pathlib import Path
from random import Random

import pytest
from textual.widgets import Input, OptionList, Select

from companion.core.records import replay_record
from companion.decks.loading import load_deck
from companion.games.horse_show.rules import HorseShow
from companion.session.commands import TypeLine
from companion.session.count_session import CountSession
from companion.session.dialogs import Choice, Menu
from companion.session.game_session import GameSession
from companion.session.game_setup import GameSetup
from companion.storage.history import SavedGame
from companion.tui.base import Page
from companion.tui.screens.count import CountScreen
from companion.tui.screens.setup import SetupScreen
from companion.tui.screens.table import TableScreen
from companion.tui.widgets.big_text import block_lines
from companion.tui.widgets.dialogs import MenuScreen
from companion.tui.widgets.words import CardLine
from devtools.driving.app import enter, fill_in, on_screen, running, until

SAMPLES = Path(__file__).parents[2] / "samples"


@pytest.fixture
def past_games(cli):
    assert (
        cli("score", *(SAMPLES / f"{game}.json" for game in ("horse-show", "moonlight", "leonardo")), "--save").code
        == 0
    )


async def test_set_up_ticks_off_each_seat_and_names_the_one_that_is_missing():
    plan = GameSetup(players=("Ann", "Ben", "Cleo", "Dev"), source=str(SAMPLES / "event.jpg"))
    async with running(lambda: SetupScreen(plan)) as pilot:
        await until(pilot, "Seat 4 is not in view")
        assert all(text in on_screen(pilot).replace("\u00a0", " ") for text in ("✓ 1 Ann", "✓ 3 Cleo", "○ 4 Dev"))


async def test_a_new_family_sets_up_and_a_returning_one_needs_one_key():
    async with running() as pilot:
        await pilot.press("n")
        await until(pilot, lambda: isinstance(pilot.app.focused, Input))
        await enter(pilot, "Ann")
        await until(pilot, "2 to 4 players")
        pilot.app.screen.query_one("#players").value = "Ann, Ben, Cleo"
        pilot.app.screen.query_one("#camera", Select).value = ""
        await until(pilot, lambda: not pilot.app.screen.query("#mode"))
        pilot.app.screen.query_one("#dealer", Select).value = "Ben"
        await pilot.press("enter")
        await until(pilot, "Ben: type the first event card")
    async with running() as pilot:
        await pilot.press("enter")
        await until(pilot, "Ben: type the first event card")
        await enter(pilot, "E01, H01, H02, H03")
    async with running() as pilot:
        assert "Carry on: Horse Show" in on_screen(pilot)
        await pilot.press("enter")
        assert isinstance(pilot.app.screen, TableScreen) and len(pilot.app.screen.session.match.moves) == 1


async def test_home_has_a_few_choices_and_the_rest_are_under_more():
    GameSetup(players=("Ann", "Ben")).remember()
    async with running() as pilot:
        assert pilot.app.screen.query_one(OptionList).option_count == 6 and "h  History" not in on_screen(pilot)
        await pilot.press("m")
        await until(pilot, lambda: all(text in on_screen(pilot) for text in ("First game", "History", "Forget phones")))


async def test_a_count_that_was_left_is_offered_on_the_home_screen():
    async with running(lambda: CountScreen(CountSession(load_deck("symbols"), ["Ann", "Ben"]), "")) as pilot:
        await enter(pilot, "harmony")
        await until(pilot, "4 hearts")
    async with running() as pilot:
        assert "Carry on counting: the piles of Ann and Ben" in on_screen(pilot)
        await pilot.press("u")
        await until(pilot, "4 hearts")
        await pilot.press("plus", "escape")
        await until(pilot, "Carry on counting: the piles of Ann and Ben")


async def test_any_of_several_unfinished_counts_can_be_carried_on_and_the_earlier_thrown_away():
    for line in "4 hearts", "2 moons":
        with closing(CountSession(load_deck("symbols"), ["Ann", "Ben"])) as session:
            session.keep()
            session.send(TypeLine(line))
    async with running() as pilot:
        await pilot.press("u", "2")
        await until(pilot, "4 hearts")
        await pilot.press("escape", "u", "k", "2")
        await until(pilot, "Carry on counting: the piles of Ann and Ben")
        await pilot.press("u")
        await until(pilot, "2 moons")


async def test_each_players_pile_is_counted_and_the_winner_named(cli):
    screen = CountScreen(CountSession(load_deck("symbols"), ["Ann", "Ben"]), str(SAMPLES / "bonus-pile.jpg"))
    async with running(lambda: screen) as pilot:
        await until(pilot, "on 10 cards")
        await pilot.press("f5")
        await enter(pilot, "harmony")
        await pilot.press("plus", "plus", "minus")
        assert "8 hearts" in on_screen(pilot)
        await pilot.press("f5")
        await until(pilot, "Ann wins the game!")
        await pilot.press("s")
        await until(pilot, "A first win!")
    assert [(each["player"], each["wins"]) for each in cli("standings", "--json").json] == [("Ann", 1), ("Ben", 0)]


async def test_a_typed_source_gets_the_focus_and_enter_there_starts_the_game():
    async with running(lambda: SetupScreen(GameSetup(players=("Ann", "Ben", "Cleo"), source="63"))) as pilot:
        camera = pilot.app.screen.query_one("#camera")
        camera.focus()
        await pilot.press("enter", "end", "enter")
        await until(pilot, lambda: pilot.app.focused.id == "source")
        await enter(pilot, "nothing.mp4")
        await until(pilot, "no file nothing.mp4")
        await enter(pilot, f"'{SAMPLES / 'event.jpg'}' ")
        await until(pilot, lambda: isinstance(pilot.app.screen, TableScreen) and pilot.app.screen.session.match.moves)


@pytest.mark.usefixtures("past_games")
async def test_f1_gives_the_keys_of_the_screen_in_front_and_the_rules():
    tour = {
        "": ["n New game", "Horse Show"],
        "h": ["c Carry on"],
        "enter": ["i Insert", "The rules"],
        "p": ["Esc Cancel"],
    }
    async with running() as pilot:
        for key, texts in tour.items():
            await pilot.press(*key.split())
            front = pilot.app.screen
            await pilot.press("f1")
            await until(pilot, "Ctrl+Q Quit")
            assert all(text in on_screen(pilot) for text in texts), on_screen(pilot)
            await pilot.press("f1")
            assert pilot.app.screen is front


def test_big_text_keeps_a_minus_and_falls_back_for_what_it_cannot_spell():
    assert block_lines("−7", 20, 3) not in ([], block_lines("7", 20, 3))
    assert block_lines("Zoë", 20, 3) == block_lines("Zoe", 20, 3) and not block_lines("美美", 20, 3)


@pytest.mark.usefixtures("past_games")
async def test_standings_are_filtered_and_a_player_is_renamed(cli):
    async with running() as pilot:
        await pilot.press("s", "r")
        await fill_in(pilot, "ann", "[/Annie")
        await until(pilot, "[/Annie")
        await pilot.press("left")
        await until(pilot, "└──")
        await pilot.press("d")
        await fill_in(pilot, "soonish")
        assert "is not a date" in on_screen(pilot)
        await fill_in(pilot, "2999-01-01")
        await until(pilot, "No finished games")


@pytest.mark.usefixtures("past_games")
async def test_history_replays_a_game_prints_it_and_voids_it(cli, tmp_path):
    async with running() as pilot:
        await pilot.press("h", "g", "enter")
        await until(pilot, " 1. Cleo wins")
        await pilot.press("v", "p")
        await fill_in(pilot, str(tmp_path / "rosette.pdf"))
        await until(pilot, "Wrote the results")
    assert [game["game"] for game in cli("history", "--json").json if game["status"] == "void"] == ["horse-show"]


@pytest.mark.parametrize(
    ("key", "values", "answer"),
    [
        ("f 4", [], "Wrote"),
        ("p", ["table"], "Wrote 12 cards"),
        ("o", [str(SAMPLES / "event.jpg")], "wins"),
        ("e", [str(SAMPLES / "leonardo.json")], "turns up"),
        ("k", ["symbols", "ours.csv"], "sound symbols deck"),
        ("k", ["nothing.csv"], "no such deck"),
    ],
)
async def test_jobs_run_from_home(key, values, answer, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with running() as pilot:
        await pilot.press(*key.split())
        await fill_in(pilot, *values)
        await until(pilot, answer)


async def test_the_machine_is_checked_from_home(monkeypatch):
    monkeypatch.setattr("companion.sources.cameras.list_cameras", list)
    async with running() as pilot:
        await pilot.press("m", "x")
        await until(pilot, "ok   Python")


async def test_sound_can_be_turned_off_for_good():
    for expected in (True, False):
        async with running(sound=True) as pilot:
            assert pilot.app.sound is expected
            await pilot.press("f8")


async def test_quitting_lets_any_screen_with_something_to_lose_ask_and_a_second_press_quits():
    class Unsaved(Page):
        def before_leaving(self, leave):
            self.app.push_screen(MenuScreen(Menu("Not saved yet", [Choice("Leave", leave)])))

    async with running(Unsaved) as pilot:
        for key, is_asking in (("ctrl+q", True), ("escape", False), ("ctrl+q", True)):
            await pilot.press(key)
            await until(pilot, lambda is_asking=is_asking: ("Not saved yet" in on_screen(pilot)) == is_asking)
        assert pilot.app.return_code is None
        await pilot.press("ctrl+q")
        await until(pilot, lambda: pilot.app.return_code == 0)


KEYS = [
    *"12abcehisvx+-:, ?[",
    *["enter"] * 4,
    "escape",
    "tab",
    "up",
    "down",
    "left",
    "ctrl+z",
    "ctrl+y",
    "f1",
    "f3",
    "f5",
    "f6",
    "f9",
    "ctrl+t",
]


@pytest.mark.usefixtures("past_games")
@pytest.mark.parametrize("seed", range(3))
async def test_arbitrary_keys_never_end_in_a_traceback(seed, tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    chance, game = Random(seed), ("horse-show", "moonlight", "leonardo")[seed]
    cards = [card.id for card in load_deck("symbols" if seed else "horse-show")]
    cli("play", game, "--players", "Ann,Ben", "--mode", "keys")
    async with running() as pilot:
        await pilot.press("enter")
        for _ in range(25):
            if isinstance(pilot.app.focused, CardLine) and chance.random() < 0.4:
                await enter(pilot, chance.choice(cards))
            else:
                await pilot.press(chance.choice(KEYS))
        assert pilot.app.is_running


async def test_ribbons_that_include_a_guess_are_marked():
    record = {"players": ["Ann", "Ben"], "events": [{"winner": "Ann"}, {"winner": "Ben"}], "guesses": [1]}
    match = replay_record(HorseShow, record, load_deck("horse-show"))
    async with running(lambda: TableScreen(GameSession.review(SavedGame(match)))) as pilot:
        await until(pilot, "1 ribbon?")
        assert on_screen(pilot).count("1 ribbon?") == 1 and on_screen(pilot).count("1 ribbon") >= 2
