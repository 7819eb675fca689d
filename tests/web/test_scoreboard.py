"""The scoreboard and the trophy room in real Chromium."""

import time
from contextlib import closing
from itertools import count
from random import Random

import cv2
import pytest
from playwright.sync_api import expect

from companion import read_picture
from companion.decks.loading import load_deck
from companion.session.commands import GiveRibbon, NextPile, Reveal, TypeLine
from companion.session.count_session import CountSession
from companion.session.game_session import GameSession
from companion.session.game_setup import GameSetup
from companion.simulation.games.horse_show.playing import play_horse_show
from companion.simulation.games.leonardo import play_leonardo
from companion.storage.history import History, SavedGame
from devtools.driving.browser import BROWSER, NO_BROWSER, PATIENCE, until
from devtools.simulation.bought import bought_face
from devtools.simulation.typing_family import typed_lines

pytestmark = pytest.mark.skipif(not BROWSER, reason=NO_BROWSER)
expect.set_options(timeout=PATIENCE * 1000)

SHOW, SYMBOLS = load_deck("horse-show"), load_deck("symbols")
TV, PHONE = {"width": 960, "height": 540}, {"width": 360, "height": 640}
NAMES = (
    "Grandma Josephine",
    "عبد الرحمن بن محمد",
    "<b>Alexandria-Rose",
    "欧阳娜娜·爱丽丝",
    "Christopher Robin",
    "W" * 30,
)
SPILT_TEXT = """() => [...document.querySelectorAll("main .fitted, main p, main li")].filter(node => {
  const range = document.createRange();
  range.selectNodeContents(node);
  const text = range.getBoundingClientRect(), box = node.getBoundingClientRect();
  const isBelowATv = innerWidth > innerHeight && text.bottom > innerHeight;
  const isOffScreen = text.left < 0 || text.right > innerWidth || isBelowATv;
  return node.offsetParent && !node.closest(".card") && (isOffScreen || text.width > box.width + 2);
}).map(node => node.textContent)"""


def type_in(session, *lines):
    for line in lines:
        session.send(TypeLine(line))


def show_whole(pages, selector, text):
    for page in pages:
        expect(page.locator(selector).first).to_contain_text(text)
        until(lambda page=page: page.evaluate("document.fonts.status") == "loaded")
        assert page.evaluate(SPILT_TEXT) == []


@pytest.fixture
def season():
    games = [play_horse_show(SHOW, NAMES[first : first + 4], Random(first)) for first in range(3)]
    History.usual().add([SavedGame(match) for match in (*games, play_leonardo(SYMBOLS, NAMES, Random(3)))])


def test_the_tv_shows_the_trophy_room_between_games_and_gives_way_to_the_next(web, play, device, season, cli):
    standings = cli("standings", "--json").json
    tv = device(web.scoreboard_url(), TV)
    expect(tv.locator(".cabinet h2")).to_have_text([own["player"] for own in standings])
    for cabinet, own in zip(tv.locator(".cabinet").all(), standings, strict=True):
        assert cabinet.locator(".cup").count() == own["wins"]
        by_type = {kind: cabinet.locator(f".rosette.{kind}").count() for kind in own["ribbons_by_type"]}
        assert by_type == own["ribbons_by_type"]
    until(lambda: tv.evaluate("document.images.length > 3 && [...document.images].every(one => one.naturalWidth)"))
    for text in standings[0]["player"], standings[-1]["player"], "race for ribbons", "Highest score":
        show_whole([tv], ".slide.current", text)
        tv.keyboard.press("ArrowRight")

    tv.clock.install()
    play().send(GiveRibbon(0))
    expect(tv.locator(".stall")).to_have_count(2)
    web.follow(None)
    expect(tv.get_by_role("alert")).to_contain_text("Play has stopped")
    tv.clock.run_for(31_000)
    expect(tv.locator(".cabinet")).to_have_count(6)


def test_the_trophy_room_has_a_page_of_its_own_even_during_a_game(web, play, device, season):
    play()
    phone = device(f"{web.phone_url()}/trophies", PHONE)
    expect(phone.locator(".runner")).to_have_count(6)
    expect(phone.locator(".plaque").last).to_be_visible()
    show_whole([phone], "main", NAMES[2])


def test_an_empty_or_damaged_history_is_explained(web, device, home):
    page = device(f"{web.scoreboard_url()}/trophies", PHONE)
    expect(page.get_by_text("The shelves are waiting")).to_be_visible()
    (home / "history.sqlite3").write_text("not a history")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("cannot be read")
    expect(page.locator("body")).not_to_contain_text(str(home))


def test_a_tie_a_playoff_and_new_trophies_are_told_and_no_long_name_is_cut(web, device):
    shows = (play_horse_show(SHOW, NAMES[:4], Random(seed)) for seed in count())
    match = next(show for show in shows if len(show.moves) == 13 and show.state.verdicts[0].by == "tie-breaker")
    pages = tv, _ = device(web.scoreboard_url(), TV), device(web.scoreboard_url(), PHONE)
    with closing(GameSession.start(GameSetup("horse-show", match.players, mode="keys"))) as session:
        web.follow(session)
        for number, (state, line) in enumerate(zip(match.states, match.moves, strict=False), 1):
            type_in(session, *typed_lines(state, line.move))
            session.send(Reveal())
            if number in (1, 12):
                show_whole(pages, "#remarks", "The highest TB wins." if number == 1 else "a playoff decides.")
        session.follow(None, speed=50)
        winner = match.players[match.winners[0]]
        show_whole(pages, "#feature", f"and {winner} won the playoff.")
        expect(tv.locator(".changes")).to_be_hidden()
        tv.keyboard.press("ArrowRight")
        expect(tv.locator(".change").filter(has_text=winner).get_by_text("A first win!")).to_be_visible()
        show_whole(pages, ".changes", "New in the trophy room")


def test_six_long_names_fit_leonardos_game_and_a_count_that_ends_on_podiums(web, play, device):
    type_in(play("leonardo", NAMES), "S01")
    pages = tv, _ = device(web.scoreboard_url(), TV), device(web.scoreboard_url(), PHONE)
    show_whole(pages, "#feature", f"{NAMES[1]}’s turn")
    with closing(CountSession(SYMBOLS, NAMES)) as piles:
        web.follow(piles)
        for seat in range(len(NAMES)):
            type_in(piles, *["3 moons"] * (1 + 2 * (seat == 5)))
            expect(tv.locator(".chip")).to_have_text("9 moons" if seat == 5 else "3 moons")
            piles.send(NextPile())
        show_whole(pages, ".podium.rank-1", NAMES[5])


def test_the_judges_confer_in_suspense_and_nothing_shows_the_winner_before_the_sums(web, play, device):
    session, tv = play(players=("Ann",), rider="fair", head_start="Ann=2"), device(web.scoreboard_url(), TV)
    type_in(session, "E01")
    expect(tv.locator(".card.face-down")).to_be_visible()
    expect(tv.get_by_text("has a head start of 2 points")).to_be_visible()
    type_in(session, "H07")
    expect(tv.locator(".beam")).to_have_count(2)
    expect(tv.locator(".card.tin")).to_have_count(0)
    tv.clock.pause_at(time.time() + PATIENCE)
    session.send(Reveal())
    expect(tv.locator(".horse .card.tin")).to_be_visible()
    expect(tv.locator(".wins .prize")).to_be_hidden()
    expect(tv.locator(".wins .rays")).to_be_hidden()
    tv.clock.resume()
    expect(tv.locator(".wins .prize")).to_be_visible()
    expect(tv.get_by_text("+2 head start", exact=True)).to_be_visible()


def bought_deck(folder):
    rows = ["E01,event,Leap,jumper,,,,,,", "A01,assist,Saddle,jumper,,,,,,2"]
    rows += [f"H{number:02},horse,Horse {number},jumper,{number % 7},1,1,1,{number}," for number in (1, 2, 19)]
    lines = ["id,kind,name,event,jumper,hunter,dressage,equitation,tb,points,image"]
    for seed, row in enumerate(rows):
        cv2.imwrite(str(folder / f"{seed}.png"), bought_face(seed))
        lines.append(f"{row},{seed}.png")
    (folder / "bought.csv").write_text("\n".join(lines))
    return str(folder / "bought.csv")


@pytest.mark.parametrize("is_bought", [False, True])
def test_a_camera_that_sees_the_screen_reads_no_card_there(web, play, device, tmp_path, is_bought):
    session = play(players=("Ann", "Ben", "Cleo"), deck=bought_deck(tmp_path) if is_bought else "")
    tv = device(web.scoreboard_url(), {"width": 1920, "height": 1080})
    type_in(session, "E01", "H01", "H02, A01", "H19")
    session.send(Reveal())
    expect(tv.locator(".card img")).to_have_count(5)
    until(lambda: tv.evaluate("[...document.images].every(image => image.complete && image.naturalWidth)"))
    tv.screenshot(path=tmp_path / "tv.png")
    seen = read_picture(tmp_path / "tv.png", session.deck)
    assert seen["cards"] == [] and all(is_bought and not shape["candidates"] for shape in seen["unknown"])
