"""A picture of the user's own on a printed card."""

import json

import numpy as np
import pytest
from PIL import Image, ImageDraw

from companion import load_deck
from companion.decks.snapshots import deck_from, snapshot
from companion.printing.faces import render_face
from companion.session.recorder import portable
from companion.sources.photos import save_photo
from companion.vision.reader import DeckReader
from devtools.simulation.bought import bought_face
from devtools.simulation.face_scenes import printed
from devtools.simulation.photos import Camera
from devtools.simulation.things import Laid

MAGENTA = (255, 0, 255)
SHOW = """\
id,kind,name,event,jumper,hunter,dressage,equitation,tb,points,home,modifiers,drawing
H1,horse,Star,dressage,2,3,5,1,17,,,,art/0.png
A1,assist,Saddle,jumper,,,,,,2,,,art/1.png
E1,event,Cup,hunter,,,,,,,2,Star +2,art/2.png
"""
SYMBOLS = "id,name,symbol,count,drawing\nS1,Ada,heart,3,art/0.png\nS2,Bo,,,art/1.png\n"


def scribble(seed):
    """Crayon lines and a magenta blot, on nothing."""
    picture, random = Image.new("RGBA", (400, 300)), np.random.default_rng(seed)
    pen = ImageDraw.Draw(picture)
    for _ in range(12):
        pen.line(random.integers(0, 400, 6).tolist(), tuple(random.integers(0, 200, 3).tolist()), 9)
    pen.ellipse((150, 100, 250, 200), MAGENTA)
    return picture


def magenta_share(picture):
    return (np.asarray(picture.convert("RGB")) == MAGENTA).all(axis=2).mean()


@pytest.fixture
def deck(tmp_path):
    (tmp_path / "art").mkdir()
    for seed in range(3):
        scribble(seed).save(tmp_path / "art" / f"{seed}.png")
    (tmp_path / "ours.csv").write_text(SHOW)
    return tmp_path / "ours.csv"


@pytest.mark.parametrize("rows", [SHOW, SYMBOLS])
def test_every_kind_of_card_shows_its_drawing_after_an_export(cli, deck, tmp_path, rows):
    deck.write_text(rows)
    cli("deck", "export", deck, "-o", tmp_path / "elsewhere" / "copy.csv")
    assert not cli("print", tmp_path / "elsewhere" / "copy.csv", "--png", tmp_path / "faces", "--json").json["warnings"]
    shares = [magenta_share(Image.open(path)) for path in (tmp_path / "faces").iterdir()]
    assert len(shares) == rows.count(".png") and min(shares) > 0.002


def test_a_kit_has_the_cards_of_the_deck_that_is_named(cli, deck, tmp_path):
    done = cli("kit", "horse-show", "--deck", deck, "--players", 2, "-o", tmp_path / "kit.pdf")
    assert "11 cards" in done.out and (tmp_path / "kit.pdf").read_bytes().count(b"/Subtype /Image") == 3
    assert cli("kit", "moonlight", "--deck", deck, "-o", tmp_path / "kit.pdf").code == 2


def test_a_card_whose_code_is_covered_is_known_by_its_drawing_as_it_is_now(deck, tmp_path):
    horse, assist, _ = cards = load_deck(deck).cards
    DeckReader(cards, tmp_path / "cache").prepare()
    scribble(9).save(assist.drawing)
    photo = Camera((480, 360), 320, tilt=15).photograph([Laid(printed(assist), 0, 0), Laid(printed(horse), 0, 31)])
    sightings = DeckReader(cards, tmp_path / "cache").read(photo).sightings
    assert {(sighting.card, sighting.by) for sighting in sightings} == {(horse, "qr"), (assist, "face")}


def test_a_saved_game_keeps_the_drawings_and_a_trace_names_none(deck):
    cards = load_deck(deck)
    assert [card.drawing for card in deck_from(snapshot(cards))] == [card.drawing for card in cards]
    assert ".png" not in json.dumps(portable(cards))


def test_a_damaged_drawing_is_not_printed_and_stops_no_game(cli, deck, tmp_path):
    (tmp_path / "art" / "0.png").write_bytes(b"no picture")
    refused = cli("print", deck, "-o", tmp_path / "cards.pdf")
    assert refused.code == 2 and 'row 2, column "drawing"' in refused.err
    assert magenta_share(render_face(load_deck(deck).get("H1"), dpi=50)) == 0


@pytest.mark.parametrize("height", [300, None])
def test_a_picture_in_the_image_column_is_never_left_off_a_printed_card(cli, deck, tmp_path, height):
    deck.write_text("id,name,image\nS1,Ada,art/0.png\n")
    save_photo(bought_face(0)[:height], tmp_path / "art" / "0.png")
    for command in (["print", deck], ["kit", "bella", "--deck", deck]):
        refused = cli(*command, "-o", tmp_path / "cards.pdf")
        assert refused.code == 2 and 'row 2, column "image"' in refused.err and '"drawing"' in refused.err
        assert not (tmp_path / "cards.pdf").exists()


def test_a_taught_card_is_printed_with_a_picture_of_ours(cli, tmp_path):
    save_photo(bought_face(0), tmp_path / "scan.png")
    cli("teach", "ours", "--source", tmp_path / "scan.png", stdin="Ada, 1 heart")
    done = cli("print", "ours", "-o", tmp_path / "cards.pdf")
    assert done.code == 0 and "Ada" in done.err
