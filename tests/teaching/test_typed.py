"""Teaching without a screen, with each card's values typed on a line."""

from concurrent.futures import ThreadPoolExecutor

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
        "event Cup, hunter, jumpr +1",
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
    lines = "Rocket, jumper, 7 3 1 2, 1\nhorse Star, d, 2 3 5 1, 17\n\n"
    done = cli("teach", "ours", "--source", photos, stdin=lines)
    assert done.code == 2 and "0.jpg" in done.err and "Start with horse" in done.err
    assert (load_deck("ours").kind, names("ours")) == ("horse-show", ["Star"])


def test_a_built_in_deck_is_left_alone_and_photos_that_are_done_are_skipped(photos, cli):
    done = cli("teach", "symbols", "--source", photos, stdin="Star, 3 hearts\n\nnonsense\n")
    assert done.code == 2 and "2.jpg" in done.err
    assert cli("teach", "symbols", "--source", photos, stdin="Star, 3 hearts\n\n\n").code == 0
    assert names("my-symbols") == [*names("symbols"), "Star"]


LINES = ["Amber, 1 heart\n", "Birch, 2 moons\n", "Comet, 3 suns\n"]


@pytest.mark.parametrize("lines", [LINES[1:], [], [*LINES, "Dune, 1 sun\n"], [LINES[0], "\n", *LINES[1:]]])
def test_nothing_is_taught_unless_each_photo_has_its_line(photos, cli, home, lines):
    done = cli("teach", "ours", "--source", photos, stdin="".join(lines))
    assert done.code == 2 and "3 photos" in done.err and "0.jpg, 1.jpg, 2.jpg" in done.err
    assert not (home / "decks").exists()


@pytest.mark.parametrize(
    ("cards", "taught"), [({1: 0}, ["Amber", "Comet"]), ({1: 2}, ["Amber", "Comet"]), ({0: 2, 2: 0}, [])]
)
def test_a_photo_without_exactly_one_card_gives_its_line_to_no_other(photos, cli, cards, taught):
    for photo, count in cards.items():
        laid = [Laid(bought_face(7 + at), 80 * at - 40, 0, 5) for at in range(count)]
        save_photo(CLOSE.photograph(laid), photos / f"{photo}.jpg")
    done = cli("teach", "ours", "--source", photos, stdin="".join(LINES) + "\n\n")
    assert done.code == 2 and all(f"{photo}.jpg" in done.err for photo in cards)
    assert [card.name for card in DeckTeacher("ours").deck] == taught


def test_a_photo_that_was_taught_with_other_values_is_not_passed_over(photos, cli):
    cli("teach", "ours", "--source", photos, stdin="Birch, 2 moons\n\n\n")
    done = cli("teach", "ours", "--source", photos / "0.jpg", stdin=LINES[0])
    assert done.code == 2 and "it was taught as Birch" in done.err


def test_lines_that_have_shifted_against_a_taught_photo_teach_nothing(photos, cli):
    cli("teach", "ours", "--source", photos, stdin=f"{LINES[0]}\n\n")
    done = cli("teach", "ours", "--source", photos, stdin="".join([LINES[1], LINES[0], LINES[2]]))
    assert done.code == 2 and "nothing was taught" in done.err and names("ours") == ["Amber"]


def test_a_misspelt_symbol_is_refused_and_a_favour_for_a_later_horse_is_not():
    symbols, show = DeckTeacher("symbols"), DeckTeacher("ours")
    with pytest.raises(CompanionError, match='Did you mean "heart"'):
        symbols.teach("Ada, 2 haerts", FACE)
    show.teach("horse Bella, d, 2 3 5 1, 17", FACE)
    show.teach("event Cup, hunter, Belle +2", bought_face(1))
    assert names("ours") == ["Bella", "Cup"]


@pytest.mark.parametrize(("deck", "saved_as", "before"), [("ours", "ours", 0), ("symbols", "my-symbols", 40)])
def test_copies_that_teach_one_deck_at_once_keep_each_others_cards(deck, saved_as, before):
    def teach(teacher, first):
        for seed in range(first, first + 3):
            teacher.teach(f"Star, {seed} hearts", bought_face(seed))

    with ThreadPoolExecutor() as pool:
        list(pool.map(teach, [DeckTeacher(deck) for _ in range(3)], (1, 4, 7)))
    assert sorted(card.count for card in load_deck(saved_as).cards[before:]) == list(range(1, 10))


def test_a_card_that_two_copies_teach_is_saved_once():
    for teacher in [DeckTeacher("ours"), DeckTeacher("ours")]:
        teacher.teach(LINES[0], FACE)
    assert names("ours") == ["Amber"]


def test_one_copy_never_undoes_anothers_correction():
    first = DeckTeacher("ours")
    amber, birch = (first.teach(line, bought_face(seed)) for seed, line in enumerate(LINES[:2]))
    second = DeckTeacher("ours")
    second.edit(second.deck.get("amber"), {"name": "Amber", "symbol": "heart", "count": "4"})
    with pytest.raises(CompanionError, match="changed or removed elsewhere"):
        first.edit(amber, {"name": "Ambra", "symbol": "heart", "count": "1"})
    first.remove(birch)
    assert [(card.name, card.count) for card in load_deck("ours")] == [("Amber", 4)]


def test_deck_check_opens_the_pictures(photos, cli):
    (photos / "1.jpg").write_text("no picture")
    save_photo(np.full((528, 378, 3), 230, np.uint8), photos / "2.jpg")
    save_photo(FACE[::10, ::10], photos / "3.jpg")
    (photos / "deck.csv").write_text("id,name,image\na,Fine,0.jpg\nb,Broken,1.jpg\nc,Blank,2.jpg\nd,Tiny,3.jpg\n")
    found = cli("deck", "check", photos, "--json").json
    (broken,), (blank, tiny) = found["faults"], found["warnings"]
    assert "Broken" in broken and "Blank is too plain" in blank and "Tiny is too small" in tiny


@pytest.mark.parametrize(("encoding", "end"), [("utf-16", "\r\n"), ("cp1252", "\r\n"), ("utf-8", "\r")])
def test_a_file_of_values_is_read_however_it_was_saved(cli, photos, encoding, end):
    cli("teach", "ours", "--source", photos, stdin=f"Zoë, 1 heart{end}{end}{end}".encode(encoding))
    assert names("ours") == ["Zoë"]
