"""Bella Sara cards that nobody has taught, drawn by us, through the commands."""

from contextlib import closing

import cv2
import pytest

from companion.core.cards import SymbolCard
from companion.decks.loading import load_deck
from companion.errors import CompanionError
from companion.session.commands import NextPile, NoCard, TypeLine
from companion.session.count_session import CountSession
from companion.simulation.faces import printed
from companion.sources.photos import save_photo
from companion.vision.text import models
from devtools.simulation.bordered import SERIES, face_of, held_up, laid_out, photograph
from devtools.simulation.bought import pip_face
from devtools.simulation.things import Laid

needs_text = pytest.mark.skipif(not models.is_installed(), reason="needs the text extra")
MIRA = SymbolCard("mira", "Mirabel", "heart", 3, "Your dreams can carry you\nover any fence.")
TOBY = SymbolCard("toby", "Tobias", "heart", 3, "Be kind to a friend today.")
LUNA = SymbolCard("luna", "Lunaria", "moon", 2, "Listen to the wind and smile.")
PUDDLE = SymbolCard("puddle", "Puddle", "", 0)
FACES = {card: face_of(card, SERIES[at]) for card, at in ((MIRA, 1), (TOBY, 4), (LUNA, 0), (PUDDLE, 2))}


def photo_of(path, *faces, **scene):
    save_photo(photograph(faces, **scene)[0], path)
    return path


def film_of(path, *cards):
    film = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 8, (800, 600))
    for frame in held_up([FACES[card] for card in cards]):
        film.write(frame)
    film.release()
    return path


def test_a_photo_is_counted_with_no_deck_and_its_trace_replays(cli, tmp_path):
    photo = photo_of(tmp_path / "pile.jpg", *FACES.values(), FACES[MIRA], pip_face(3))
    expected = {"cards": 5, "symbols": 11, "by_symbol": {"heart": 9, "moon": 2}, "unread": 1}
    assert cli("count", photo, "--json", "--trace", tmp_path / "pile.jsonl").json == expected
    assert cli("count", tmp_path / "pile.jsonl", "--json").json == expected


def test_a_printed_card_among_bought_ones_is_counted_too(cli, tmp_path):
    ours = load_deck("symbols").get("S02")
    laid, camera = laid_out([FACES[MIRA], FACES[LUNA], FACES[TOBY]], gap=14)
    laid[2] = Laid(printed(ours), laid[2].x, laid[2].y)
    save_photo(camera.photograph(laid), tmp_path / "mixed.jpg")
    counted = cli("count", tmp_path / "mixed.jpg", "--json").json
    assert (counted["cards"], counted["symbols"], counted["unread"]) == (3, 5 + ours.count, 0)


def test_cards_that_are_too_small_are_unread_and_it_says_to_come_closer(cli, tmp_path):
    done = cli("count", photo_of(tmp_path / "far.jpg", *FACES.values(), width=100), "--json")
    assert (done.json["cards"], done.json["unread"]) == (0, 4) and "Come closer" in done.err


def test_two_players_piles_are_saved_as_a_game(cli, tmp_path):
    piles = photo_of(tmp_path / "a.jpg", FACES[LUNA]), photo_of(tmp_path / "b.jpg", FACES[MIRA])
    assert cli("count", *piles, "--players", "Ann,Ben", "--save", "--json").json["winners"] == ["Ben"]
    assert [(row["player"], row["wins"]) for row in cli("standings", "--json").json] == [("Ben", 1), ("Ann", 0)]


def test_two_horses_with_the_same_symbols_both_count_when_they_are_held_up(cli, tmp_path):
    counted = cli("count", film_of(tmp_path / "held.avi", MIRA, TOBY, LUNA), "--json").json
    assert counted == {"cards": 3, "symbols": 8, "by_symbol": {"heart": 6, "moon": 2}, "unread": 0}


@pytest.mark.parametrize(
    ("line", "by_symbol"),
    [("3 hearts", {"heart": 3}), ("1 Moons, 2f", {"flower": 2, "moon": 1}), ("none", {}), ("4 suns", {"sun": 4})],
)
def test_a_card_is_typed_by_its_symbols(line, by_symbol):
    with closing(CountSession(load_deck("symbols"))) as session:
        session.send(TypeLine(line))
        assert session.result()["by_symbol"] == by_symbol and session.result()["cards"] == line.count(",") + 1


@pytest.mark.parametrize(("line", "cause"), [("3 h", "3 hearts.*3 horseshoes"), ("9 hearts", "No card has")])
def test_symbols_that_fit_no_card_or_several_are_refused(line, cause):
    with closing(CountSession(load_deck("symbols"))) as session, pytest.raises(CompanionError, match=cause):
        session.send(TypeLine(line))


def test_a_photo_that_is_taken_again_replaces_the_last_and_an_unread_card_holds_up_the_winner():
    first, second = (photograph(faces)[0] for faces in ([FACES[MIRA]], [FACES[LUNA], pip_face(3)]))
    with closing(CountSession(load_deck("symbols"), ["Ann", "Ben"])) as session:
        session.send(TypeLine("1 flower"))
        session.take_photo(first)
        session.take_photo(second, again=True)
        session.send(NextPile())
        session.send(TypeLine("4 moons"))
        session.send(NextPile())
        assert not session.result()["winners"] and session.unread_picture is not None
        session.send(NoCard())
        assert session.result()["winners"] == ["Ben"]
        assert session.result()["piles"]["Ann"]["by_symbol"] == {"moon": 2, "flower": 1}


@pytest.mark.parametrize("reads_print", [pytest.param(True, marks=needs_text), False])
def test_teaching_proposes_every_card_with_no_example_and_no_code(cli, tmp_path, monkeypatch, reads_print):
    monkeypatch.setattr(models, "is_installed", lambda: reads_print)
    photo = photo_of(tmp_path / "cards.jpg", *FACES.values(), width=400, gap=5)
    rows = [proposal["row"] | {"id": ""} for proposal in cli("teach", "ours", "--source", photo, "--json").json]
    assert rows == [
        {
            "id": "",
            "name": card.name if reads_print else card.symbols,
            "symbol": card.symbol,
            "count": str(card.count),
            "message": card.message.replace("\n", " ") * reads_print,
        }
        for card in FACES
    ]


@needs_text
def test_bellas_game_reads_the_message_of_a_card_that_is_held_up(cli, tmp_path):
    trace = tmp_path / "bella.jsonl"
    for source in (["--source", film_of(tmp_path / "held.avi", MIRA), "--trace", trace], ["--source", trace]):
        played = cli("play", "bella", "--players", "Ann", "--json", *source).json
        assert (played["name"], played["message"]) == ("Mirabel", "Your dreams can carry you over any fence.")


def test_bellas_game_says_what_it_needs_to_read_a_message(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(models, "is_installed", lambda: False)
    photo = photo_of(tmp_path / "card.jpg", FACES[MIRA])
    played = cli("play", "bella", "--players", "Ann", "--json", "--source", photo).json
    assert played["status"] == "playing" and any("[text]" in said["text"] for said in played["said"])
