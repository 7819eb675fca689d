"""Teaching without a screen, with each card's values typed on a line."""

import numpy as np
import pytest

from companion import CompanionError, load_deck
from companion.sources.photos import save_photo
from companion.teaching.deck_teacher import DeckTeacher
from devtools.simulation.bought import bought_face
from devtools.simulation.photos import Camera
from devtools.simulation.things import Laid

CLOSE = Camera((640, 480), 220, tilt=10, cloth="dark")
FACE = bought_face(0)


@pytest.fixture
def photos(tmp_path):
    for seed in range(3):
        save_photo(CLOSE.photograph([Laid(bought_face(seed), 5, 0, 12)]), tmp_path / "photos" / f"{seed}.jpg")
    return tmp_path / "photos"


def names(deck):
    return [card.name for card in load_deck(deck)]


@pytest.mark.parametrize("first", [None, "Ada, 2 moons", "horse Star, d, 2 3 5 1, 17"])
@pytest.mark.parametrize(
    "line",
    [
        "Rocket, jumper, 7 3 1 2, 1",
        "Rocket, j, 7, 3, 1, 2, 1",
        "Rocket, jumpr, 7 3 1 2, 1, grey",
        "Rocket, jumper 7 3 1 2 1",
        "Rocket, 7 3 1 2, jumper, 1",
        "Rocket, grey, 7, 3, 1, 2, 1",
        "hrose Rocket, jumper, 7 3 1 2, 1",
        "horse Rocket, 7 3 1 2, 1",
        "horse Rocket, jumper, 7 3 1 2, 1, 4",
        "horse Rocket, jumper, 731 2 1 4 5",
        "New Saddle, hunter, 2",
        "Spring Cup, dressage, home 2, Star +2",
        "Open Ring, choice, grey 1",
        "Ada, 300 hearts",
    ],
)
def test_nonsense_is_never_saved(first, line, home):
    teacher = DeckTeacher("ours")
    if first:
        teacher.teach(first, FACE)
    before = sorted(home.rglob("*"))
    with pytest.raises(CompanionError):
        teacher.teach(line, FACE)
    assert len(teacher.deck) == bool(first) and sorted(home.rglob("*")) == before


@pytest.mark.parametrize("line", ["Horse Chestnut, 2 stars", "Hunter, 3 dresses", "Star, Jr., 1 sun, 3, 2, 1, go!"])
def test_symbol_cards_that_only_resemble_nonsense_are_saved(line):
    assert DeckTeacher("ours").teach(line, FACE).count


def test_a_forgotten_kind_is_named_and_spoils_no_later_card(photos, cli):
    lines = "Rocket, jumper, 7 3 1 2, 1\nhorse Star, d, 2 3 5 1, 17\n"
    done = cli("teach", "ours", "--source", photos, stdin=lines)
    assert done.code == 2 and "0.jpg" in done.err and "Start with horse" in done.err
    assert (load_deck("ours").kind, names("ours")) == ("horse-show", ["Star"])


def test_a_built_in_deck_is_left_alone_and_photos_that_are_done_are_skipped(photos, cli):
    done = cli("teach", "symbols", "--source", photos, stdin="Star, 3 hearts\n\nnonsense\n")
    assert done.code == 2 and "2.jpg" in done.err
    assert cli("teach", "symbols", "--source", photos, stdin="Star, 3 hearts\n").code == 0
    assert names("my-symbols") == [*names("symbols"), "Star"]


def test_deck_check_opens_the_pictures(photos, cli):
    (photos / "1.jpg").write_text("no picture")
    save_photo(np.full((528, 378, 3), 230, np.uint8), photos / "2.jpg")
    save_photo(FACE[::10, ::10], photos / "3.jpg")
    (photos / "deck.csv").write_text("id,name,image\na,Fine,0.jpg\nb,Broken,1.jpg\nc,Blank,2.jpg\nd,Tiny,3.jpg\n")
    found = cli("deck", "check", photos, "--json").json
    (broken,), (blank, tiny) = found["faults"], found["warnings"]
    assert "Broken" in broken and "Blank is too plain" in blank and "Tiny is too small" in tiny
