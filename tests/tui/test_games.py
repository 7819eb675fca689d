"""Each game through the real app."""

import json
from contextlib import closing
from dataclasses import replace

import pytest

from companion.core.records import write_record
from companion.session.commands import GiveRibbon, TypeLine
from companion.session.demo import demo
from companion.session.game_session import GameSession
from companion.session.game_setup import GameSetup
from companion.session.options import Options, has_new_player
from companion.session.trace_file import TraceFile
from companion.storage.history import History
from companion.storage.standings import league
from companion.tui.screens.table import TableScreen
from companion.tui.widgets.big_text import BigText
from companion.tui.widgets.picture import Picture
from devtools.driving.app import enter, fill_in, on_screen, running, until, write_ideal_trace
from devtools.simulation.families import family_game

PLAYERS = ("Ann", "Ben", "Cleo")


def by_keys(game, players=PLAYERS[:2], size=(80, 24), coach=False, speed=1000, **setup):
    session = GameSession.start(GameSetup(game, players, mode="keys", **setup))
    return session, running(lambda: TableScreen(session, options=Options(coach=coach)), size, speed)


def in_large_type(pilot):
    shown = [each for each in pilot.app.screen.query(BigText) if each.size.height and "█" in each.render().plain]
    return [each.text if isinstance(each.text, str) else each.text[-1] for each in shown]


async def test_a_familys_game_is_followed_on_the_screen_and_saved(cli, tmp_path):
    key = "horse-show"
    game = family_game(key, seed=1, habits=[], players=2, moves=2, pause=1.2)
    trace = TraceFile(write_ideal_trace(game.match, game.film, tmp_path / "game.jsonl"))
    session = GameSession.replay(trace, key)
    async with running(lambda: TableScreen(session, trace)) as pilot:
        await until(pilot, "That is the end of game.jsonl")
    (saved,) = cli("history", "--json").json
    assert saved["record"] == write_record(game.match)


async def test_a_demo_plays_from_pixels_to_the_end_and_saves_nothing(home):
    session, film = demo("bella")
    async with running(lambda: TableScreen(session, film)) as pilot:
        await until(pilot, lambda: session.snapshot.status == "finished")
        await until(pilot, session.result()["message"])
    assert {each.name for each in home.iterdir()} <= {"cache"}


@pytest.mark.parametrize(
    ("size", "players", "coach"), [((80, 24), 4, False), ((80, 24), 3, True), ((120, 35), 4, True)]
)
async def test_totals_and_the_next_instruction_are_large_and_the_winner_is_pictured(size, players, coach):
    session, app = by_keys("horse-show", (*PLAYERS, "Dev")[:players], size, coach)
    async with app as pilot:
        await enter(pilot, ", ".join(["E01", "H01", "H02", "H03", "H04"][: players + 1]))
        await until(pilot, "wins ★")
        totals = [str(total) for total in session.result()["events"][0]["totals"].values()]
        await until(pilot, lambda: in_large_type(pilot) == [*totals, "next event"])
        assert pilot.app.screen.query_one("#spotlight Picture", Picture).size.height >= 7


async def test_the_coach_is_on_for_a_new_player_only_and_one_key_turns_it_off():
    session = GameSession.start(GameSetup("horse-show", ("Ann", "Ben"), mode="keys"))
    async with running(lambda: TableScreen(session)) as pilot:
        await until(pilot, "Coach:")
        await pilot.press("f9", "1")
        assert "Coach:" not in on_screen(pilot)
    assert has_new_player(session.snapshot)  # so that the coach carries on if the game is resumed
    with closing(GameSession.resume()) as resumed:
        for _ in range(11):
            resumed.send(GiveRibbon(0))
    assert not has_new_player(replace(session.snapshot, players=("ben", "Ann")))
    assert has_new_player(replace(session.snapshot, players=("Ann", "Cleo")))
    assert has_new_player(replace(session.snapshot, game="moonlight"))


async def test_children_can_add_it_up_first():
    _, app = by_keys("horse-show", speed=0.001)
    async with app as pilot:
        await pilot.press("ctrl+t")
        await enter(pilot, "E01, Rocket, Kazoo")
        await until(pilot, "Add it up!")
        assert "wins" not in on_screen(pilot) and in_large_type(pilot)[:2] == ["?", "?"]
        await pilot.press("space")
        await until(pilot, "Ann wins")


async def test_a_game_of_ribbons_alone_is_played_corrected_and_celebrated_in_rank_order():
    session, app = by_keys("horse-show", PLAYERS)
    async with app as pilot:
        await pilot.press("1", "f3", "enter")
        await fill_in(pilot, None, None, None, None, None, "cl")
        assert "gives the ribbon to Cleo" in on_screen(pilot)
        await pilot.press("escape")
        await enter(pilot, "wish")
        await pilot.press("f6", "2")
        for seat in (2, 2, 2, 2, 2, 2, 1, 1, 1, 0):
            session.send(GiveRibbon(seat))
        await until(pilot, "Rematch")
        rows = [row.split() for row in on_screen(pilot).split("\n")]
        assert ["Cleo", "Ben", "Ann"] in rows and ["7", "ribbons", "4", "ribbons", "1", "ribbon"] in rows
        assert all(each.award in on_screen(pilot) for each in session.snapshot.ceremony.placings)


async def test_the_table_shows_who_is_awaited_the_sums_and_a_tie():
    session, app = by_keys("horse-show")
    async with app as pilot:
        await pilot.press(*"wish", "enter", "1")
        await enter(pilot, "fire")
        screen = on_screen(pilot)
        assert all(text in screen for text in ("Show 1 · Event 1 · hosted by Ann", "✓ Firefly", "… waiting", "JUMPER"))
        await enter(pilot, "zeph, luck")
        await until(pilot, "A tie on 8")
        screen = on_screen(pilot).replace("\u00a0", " ")
        assert all(text in screen for text in ("7 + 1 favor = 8", "6 + 2 horseshoe = 8", "A tie on 8", "★ Ben wins ★"))
        assert "Undo event 1" in screen
        await pilot.press("ctrl+z")
        assert not session.match.moves and "Redo event 1" in on_screen(pilot)
        await pilot.click("#redo")
        await until(pilot, "Undo event 1")


async def test_a_mistyped_card_is_explained_and_help_opens():
    _, app = by_keys("horse-show")
    async with app as pilot:
        await enter(pilot, "rokket")
        await until(pilot, 'Did you mean "Rocket"?')
        await pilot.press("escape", "question_mark")
        await until(pilot, "Ctrl+Z Undo")


async def test_a_correction_points_out_a_later_move_that_it_makes_illegal():
    session, app = by_keys("horse-show")
    async with app as pilot:
        await enter(pilot, "E01, Rocket, Kazoo", "E02, Zephyr, Buttercup")
        await pilot.press("f3")
        await until(pilot, " 2. ")
        await pilot.press("up", "enter")
        await fill_in(pilot, None, "Zephyr")
        await until(pilot, "No longer legal")
        assert len(session.match.moves) == 2
        await pilot.press("enter")
        await fill_in(pilot, None, "Firefly")
        await pilot.press("escape")
        assert not session.match.fault and "type the next event card" in on_screen(pilot)
    saved = json.loads(History.usual().records(History.usual().listings())[0])
    assert [event["entries"]["Ann"] for event in saved["events"]] == [["H03"], ["H02"]]


async def test_moonlight_by_keys_ends_in_a_ceremony_and_a_rematch_is_one_key():
    session, app = by_keys("moonlight", stacks="4", speed=10)
    async with app as pilot:
        for _ in range(4):
            await enter(pilot, "apple, harm")
            await pilot.press("2")
        await until(pilot, "Rematch")
        assert session.result()["bonus"]["Ben"] == {"cards": 4, "symbols": 16}
        await pilot.press("r")
        await until(pilot, "Flip 1")
        assert pilot.app.screen.session.match.players == ("Ann", "Ben")


async def test_leonardo_by_keys_is_saved_as_won_only_once_confirmed(cli):
    _, app = by_keys("leonardo")
    async with app as pilot:
        await enter(pilot, "apple", "orion")
        await until(pilot, "does not match")
        await enter(pilot, "Ben: 1", "harm")
        assert not league(History.usual().database).standings
        await pilot.press("1")
        await until(pilot, "Ben wins the game!")
    assert cli("standings", "--json").json[0]["player"] == "Ben"


@pytest.mark.parametrize(("game", "size"), [("horse-show", (80, 24)), ("moonlight", (80, 24)), ("leonardo", (80, 24))])
async def test_names_are_never_taken_for_markup(game, size):
    names = ("[/", "=1+1 [b]", "O'Neil Zoë", "🐴")
    session = GameSession.start(GameSetup(game, names, mode="keys"))
    async with running(lambda: TableScreen(session), size) as pilot:
        await enter(pilot, "E01, H01, H02, H03, H04" if game == "horse-show" else "S01, S01, S01, S01")
        assert all(name in on_screen(pilot) for name in names)
        await pilot.press("f3", "enter")
        await pilot.pause()
        assert "Correct" in on_screen(pilot)


async def test_without_a_camera_the_app_says_so_and_carries_on_by_keyboard():
    session = GameSession.start(GameSetup("horse-show", PLAYERS[:2], source="63"))
    async with running(lambda: TableScreen(session)) as pilot:
        await until(pilot, "amera 63")
        await enter(pilot, "E01", "H01", "H02")
        assert len(session.match.moves) == 1


@pytest.mark.parametrize("key", ["ctrl+q", "escape"])
async def test_leaving_a_game_that_is_not_saved_asks_first_and_offers_a_record(key, home, tmp_path, cli, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (home / "history.sqlite3").write_text("not a database " * 99)
    session, app = by_keys("horse-show")
    async with app as pilot:
        await enter(pilot, "E01, H01, H02")
        assert "Not saved" in on_screen(pilot)
        table = pilot.app.screen
        await pilot.press(key)
        await until(pilot, "Leave anyway")
        await pilot.press("escape")
        await until(pilot, lambda: pilot.app.screen is table)
        await pilot.press(key)
        await until(pilot, "Leave anyway")
        await pilot.press("s")
        await until(pilot, "to the history later")
        await fill_in(pilot, str(home))
        await until(pilot, "folder.")
        await fill_in(pilot, str(tmp_path / "rescued.json"))
        await until(pilot, "New game" if key == "escape" else lambda: pilot.app.return_code == 0)
    assert cli("score", tmp_path / "rescued.json", "--json").json[0]["events"] == session.result()["events"]


def test_moonlight_never_calls_a_flip_while_it_asks_who_tapped():
    session = GameSession.start(GameSetup("moonlight", PLAYERS[:2]), saved=False)
    assert "flip!" in session.snapshot.prompt and not session.snapshot.question
    session.send(TypeLine("apple, harm"))
    shown = session.snapshot
    assert shown.question.text == "Who tapped first?" and "flip" not in " ".join([shown.prompt, *shown.cues])
