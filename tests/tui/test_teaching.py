import shutil
from dataclasses import replace

import cv2
import pytest

from companion.core.cards import SEAT_CARDS
from companion.decks.loading import load_deck
from companion.session.count_session import CountSession
from companion.session.game_session import GameSession
from companion.session.game_setup import GameSetup
from companion.simulation.faces import printed
from companion.sources.photos import load_photo, save_photo
from companion.teaching.deck_teacher import DeckTeacher
from companion.tui.screens.count import CountScreen
from companion.tui.screens.table import TableScreen
from companion.tui.screens.teach import TeachScreen
from companion.tui.screens.teach_form import CardForm
from companion.vision.text import models
from devtools.driving.app import enter, on_screen, running, until
from devtools.driving.parent import Spreads, form_of, teach_all
from devtools.simulation import bordered, boxes
from devtools.simulation.bought import bought_face, pip_face
from devtools.simulation.photos import Camera
from devtools.simulation.things import Laid
from tests.web.devices import request

CLOSE = Camera((480, 300), 190, tilt=10, cloth="dark")
SEATS = [Laid(printed(SEAT_CARDS[0]), -325, 160), Laid(printed(SEAT_CARDS[1]), -325, -160, 180)]


@pytest.fixture
def no_text(monkeypatch):
    monkeypatch.setattr(models, "is_installed", lambda: False)


@pytest.fixture
def spread(tmp_path):
    laid = [Laid(bought_face(seed), 80 * seed - 40, 0, 5 * seed) for seed in range(2)]
    save_photo(CLOSE.photograph(laid), tmp_path / "spread.jpg")
    return tmp_path / "spread.jpg"


def names(deck):
    return [card.name for card in load_deck(deck)]


def laid_down(folder, *rounds):
    """Photos of a table on which each round's cards arrive, and stay for a while."""
    for number, things in enumerate([SEATS, *([*SEATS, *cards] for cards in rounds for _ in range(2))]):
        save_photo(Camera((1280, 720), 800, cloth="dark").photograph(things), folder / "table" / f"{number}.jpg")
    return str(folder / "table")


async def fill_in(pilot, **cells):
    """Enter is pressed once, in the last of these fields."""
    await until(pilot, "Enter next, then save")
    for column, cell in cells.items():
        field = pilot.app.screen.query_one(f"#{column}")
        field.value = cell
    await until(pilot, lambda: field.parent.display)
    pilot.app.screen.set_focus(field)
    await pilot.press("enter")


@pytest.mark.skipif(not models.is_installed(), reason="needs the text extra")
async def test_only_the_first_card_of_each_kind_is_typed_in(tmp_path):
    """benchmarks/teaching.py has the same parent teach all 59."""
    box = boxes.box_of_cards(1)
    cards = [replace(box[0], name="Ivo"), box[1], replace(box[32], name="Oats"), box[33]]
    spreads = Spreads(cards, boxes.lettered, tmp_path / "photos", per_mm=3.5, columns=2)
    async with running(lambda: TeachScreen(DeckTeacher("ours"), str(spreads.folder))) as pilot:
        keys = await teach_all(pilot, spreads, patience=200)
    untagged = [[form_of(card) | {"tags": ""} for card in deck] for deck in (load_deck("ours"), cards)]
    assert sorted(untagged[0], key=str) == sorted(untagged[1], key=str)
    assert keys < 45


async def test_without_text_recognition_each_card_has_its_form(spread, no_text, cli, tmp_path, home):
    async with running(lambda: TeachScreen(DeckTeacher("ours"), str(spread))) as pilot:
        await until(pilot, "[text]")
        assert "row 1, card 1" in on_screen(pilot)
        await fill_in(pilot, kind="s", name="Star", symbol="hearts", count="many", message="Shine, little one.")
        await until(pilot, '"many" is not a whole number')
        await fill_in(pilot, count="3")
        await until(pilot, "row 1, card 2")
        await fill_in(pilot, name="Wrong", message="")
        await until(pilot, "2 saved")
        await pilot.press("down", "delete", "2", "enter")
        await fill_in(pilot, name="Luna")
    assert names("ours") == ["Luna"]
    (crop,) = map(load_photo, (home / "decks" / "ours" / "pictures").iterdir())
    assert round(crop.shape[1] / crop.shape[0], 1) == 0.7
    assert len(cli("teach", "ours", "--source", spread, "--json").json) == 1

    copy = shutil.move(home / "decks" / "ours", tmp_path / "theirs")
    counted = cli("count", spread, "--deck", copy / "deck.csv", "--json").json
    assert (counted["by_symbol"], counted["unread"]) == ({"heart": 3}, 1)


async def test_leaving_asks_before_typed_values_or_untyped_cards_are_dropped(spread, no_text):
    async with running(lambda: TeachScreen(DeckTeacher("ours"), str(spread))) as pilot:
        await until(pilot, "Enter next, then save")
        await pilot.press("s", "escape")
        await until(pilot, "What you have typed is not saved")
        await pilot.press("2")
        await until(pilot, lambda: isinstance(pilot.app.screen, TeachScreen))
        await pilot.press("escape")
        await until(pilot, "2 cards not saved yet")


async def test_a_likely_slip_is_asked_about_and_another_copys_card_is_kept(spread, no_text):
    DeckTeacher("ours").teach("Ada, 1 bear", bought_face(7))
    async with running(lambda: TeachScreen(DeckTeacher("ours"), str(spread))) as pilot:
        await fill_in(pilot, name="Jack", symbol="bean", count="2", message="")
        await until(pilot, 'only this card has "bean"')
        DeckTeacher("ours").teach("Bo, 1 sun", bought_face(8))
        await pilot.press("enter")
        await until(pilot, "row 1, card 2")
    assert names("ours") == ["Ada", "Bo", "Jack"]


async def test_space_takes_a_photo_with_the_camera(spread, no_text, tmp_path):
    film = cv2.VideoWriter(str(tmp_path / "film.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 1, CLOSE.size)
    for _ in range(3):
        film.write(load_photo(spread))
    film.release()
    async with running(lambda: TeachScreen(DeckTeacher("ours"), str(tmp_path / "film.avi")), speed=1) as pilot:
        await until(pilot, "▀")
        await pilot.press("space")
        values = {"jumper": "2", "hunter": "3", "dressage": "5", "equitation": "1"}
        await fill_in(pilot, kind="h", name="Star", event="d", **values, tb="17", tags="grey")
    (horse,) = load_deck("ours")
    assert (horse.main_event, horse.values, horse.tb, horse.tags) == ("dressage", (2, 3, 5, 1), 17, ("grey",))


async def test_a_photo_from_the_phone_is_taken_in(spread, no_text, monkeypatch):
    monkeypatch.setenv("COMPANION_LISTEN", "127.0.0.1")
    async with running(lambda: TeachScreen(DeckTeacher("ours"), "phone")) as pilot:
        await until(pilot, lambda: not isinstance(pilot.app.screen, TeachScreen))
        await pilot.press("escape")
        request(pilot.app.devices.web.phone_url() + "/photo", spread.read_bytes())
        await fill_in(pilot, kind="a", name="Saddle", event="j", points="2")
    assert names("ours") == ["Saddle"]


async def test_an_unknown_card_is_taught_in_the_middle_of_a_game(tmp_path, no_text):
    for seed, line in enumerate(["Moon, 1 moon", "Sun, 2 suns", "Star, 3 hearts"]):
        DeckTeacher("ours").teach(line, bought_face(seed))
    flips = ([Laid(bought_face(seed), -243, 125), Laid(bought_face(seed + 1), -243, -125, 180)] for seed in (0, 2))
    session = GameSession.start(GameSetup("moonlight", ("Ann", "Ben"), "ours", source=laid_down(tmp_path, *flips)))
    async with running(lambda: TableScreen(session)) as pilot:
        await until(pilot, "can't read a card", patience=25)
        await pilot.press("f4")
        await fill_in(pilot, name="Luna", symbol="suns", count="3", message="")
        await until(pilot, lambda: len(session.match.moves) == 2, patience=25)
    assert session.result()["record"]["rounds"][1] == {"cards": {"Ann": "star", "Ben": "luna"}}
    assert GameSession.resume().match.deck.get("luna")


async def test_an_unknown_event_card_is_taught_in_the_middle_of_a_game(tmp_path, no_text):
    DeckTeacher("ours").teach("horse Star, dressage, 2 3 5 1, 40", bought_face(0))
    source = laid_down(tmp_path, [Laid(bought_face(1), 0, 0)])
    setup = GameSetup("horse-show", ("Ann", "Ben"), "ours", source=source)
    async with running(lambda: TableScreen(GameSession.start(setup))) as pilot:
        await until(pilot, "can't read a card", patience=25)
        await pilot.press("f4")
        await fill_in(pilot, kind="e", name="Garden Party", event="h", modifiers="Star +2")
        await until(pilot, lambda: isinstance(pilot.app.screen, TableScreen) and "Garden Party" in on_screen(pilot))


async def test_the_app_can_be_closed_just_as_the_form_opens():
    async with running() as pilot:
        opened = pilot.app.push_screen(CardForm("New card", "", None, {}, "symbols", print, lambda _: []))
        pilot.app.exit()
        await opened
    assert pilot.app.return_code == 0


def test_a_horse_is_asked_about_if_an_event_that_was_taught_earlier_misspells_it():
    teacher = DeckTeacher("box")
    teacher.add([({"kind": "event", "name": "Cup", "event": "hunter", "modifiers": "Thundr +2"}, bought_face(1))])
    horse = {"kind": "horse", "event": "jumper"} | dict.fromkeys(
        ["jumper", "hunter", "dressage", "equitation", "tb"], "1"
    )
    (slip,) = teacher.slips(horse | {"name": "Thunder"})
    assert 'on Cup, "Thundr" fits no horse' in slip.cause and not teacher.slips(horse | {"name": "Maple"})


async def test_an_unread_card_is_typed_and_one_key_adds_the_counted_pile_to_the_familys_cards(cli, tmp_path):
    cards = bordered.collection(3)
    faces = [bordered.face_of(*pair, copy=copy) for copy, pair in enumerate([*cards, cards[0]])]
    save_photo(bordered.photograph([*faces, pip_face(3)])[0], tmp_path / "pile.jpg")
    async with running(lambda: CountScreen(CountSession(load_deck("symbols")), str(tmp_path / "pile.jpg"))) as pilot:
        await until(pilot, "Which symbols are on the card")
        await until(pilot, "That is the end")
        await enter(pilot, "1 moon")
        await until(pilot, "on 5 cards")
        await pilot.press("f4")
        await until(pilot, "Added 3 new cards")
    assert sorted(card.symbols for card in load_deck("bella-sara")) == sorted(card.symbols for card, _ in cards)
    save_photo(bordered.photograph(faces, width=90)[0], tmp_path / "table.jpg")
    assert len(cli("scan", tmp_path / "table.jpg", "--deck", "bella-sara", "--json").json[0]["cards"]) == 4
