from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np
import pypdfium2
import pytest

from companion.actions.own_horse import own_horse_form
from companion.core.cards import Horse
from companion.decks.codes import code_of
from companion.decks.loading import load_deck, saved_decks
from companion.errors import CompanionError
from companion.session.commands import GiveRibbon, TypeLine
from companion.session.game_session import GameSession
from companion.session.game_setup import GameSetup, usual_deck
from companion.sources.photos import load_photo, save_photo
from companion.storage.history import History
from companion.vision.drawings import drawing_in
from devtools.simulation.photos import Camera
from devtools.simulation.things import Hand, Laid

CAMERA = Camera((1200, 1200), 420, tilt=15)
RED, BLUE = (40, 40, 210), (200, 90, 30)
BLANK = np.full((891, 630, 3), 245, np.uint8)


def drawn_on(paper):
    """A red body below a blue head, and a stroke that runs over the frame."""
    height, width = paper.shape[:2]
    cv2.ellipse(paper, (width // 2, round(0.45 * height)), (width // 4, height // 14), 0, 0, 360, RED, cv2.FILLED)
    cv2.circle(paper, (round(0.7 * width), round(0.3 * height)), width // 14, BLUE, cv2.FILLED)
    return cv2.line(paper, (width // 2, height // 2), (width // 2, round(0.68 * height)), (30, 30, 30), 4)


@pytest.fixture
def sheet(cli, tmp_path):
    cli("kit", "horse-show", "-o", tmp_path / "kit.pdf", "--low-ink")
    with pypdfium2.PdfDocument(tmp_path / "kit.pdf") as document:
        return drawn_on(document[len(document) - 1].render(1.2).to_numpy()[..., :3].copy())


def make(**entries):
    form = own_horse_form()
    for key, value in entries.items():
        form.enter(key, form.fields[0].prepare(value) if isinstance(value, np.ndarray) else value)
    return form.choices[0].do()


def photo_of(paper, angle=0, camera=CAMERA):
    return camera.photograph([Laid(paper, 0, 0, angle, size=(210, 297)), Hand(170, 150)])


def middle_of(drawing, colour):
    return np.argwhere(abs(drawing.astype(int) - colour).max(axis=2) < 70).mean(axis=0) / drawing.shape[:2]


def test_a_drawing_on_the_kits_sheet_becomes_a_card_of_the_familys_deck(cli, sheet, tmp_path):
    for name, angle in ("Pip", 4), ("Åke <b>", 100), ("Dot", 187):
        made = make(Drawing=photo_of(sheet, angle, replace(CAMERA, warmth=0.2)), Name=name, jumper=1, dressage=6)
        assert name in made.title
    deck = load_deck(usual_deck("horse-show"))
    assert [*map(code_of, deck.cards[:59])] == [*map(code_of, load_deck("horse-show"))]
    horses = deck.all(Horse)[32:]
    assert [(horse.values, horse.main_event, horse.tb) for horse in horses] == [
        ((1, 4, 6, 3), "dressage", tb) for tb in (33, 34, 35)
    ]
    for horse in horses:
        drawing = load_photo(horse.drawing)
        assert middle_of(drawing, BLUE) == pytest.approx((0.22, 0.77), abs=0.06)
        assert np.median(drawing) == 255

    with pypdfium2.PdfDocument(saved_decks()[deck.name].with_name("pip.pdf")) as document:
        save_photo(document[0].render(1).to_numpy()[..., :3].copy(), tmp_path / "card.png")
    (scanned,) = cli("scan", tmp_path / "card.png", "--deck", deck.name, "--json").json
    assert [card["name"] for card in scanned["cards"]] == ["Pip"]
    assert cli("kit", "horse-show", "--deck", deck.name, "-o", tmp_path / "ours.pdf").code == 0


def test_a_horse_that_is_made_during_a_game_can_be_played_in_it():
    with closing(GameSession.start(GameSetup(players=["Ann", "Ben"], mode="keys"))) as game:
        game.send(GiveRibbon(0))
    make(Drawing=drawn_on(BLANK.copy()), Name="Pip")
    with closing(GameSession.resume()) as game:
        for line in "Thunder Ridge Leap", "Pip", "Rocket":
            game.send(TypeLine(line))
    history = History.usual()
    match = history.load(history.last_unfinished()).match
    assert "Pip" in " ".join(match.story(1)) and match.deck.get("pip").drawing.is_file()


@pytest.mark.parametrize("whole_sheet", [True, False])
def test_any_white_paper_will_do_and_nothing_round_it_is_kept(whole_sheet):
    paper = drawn_on(BLANK.copy())
    make(Drawing=photo_of(paper, 6) if whole_sheet else paper, Name="Pip")
    drawing = load_photo(load_deck("my-horse-show").get("pip").drawing)
    assert middle_of(drawing, BLUE) == pytest.approx((0.17, 0.81), abs=0.04)
    assert min(drawing[[0, -1]].min(), drawing[:, [0, -1]].min()) > 235


def on_a_pale_table(paper):
    """With a green cup beside it, and a phone's shadow across it."""
    photo = cv2.copyMakeBorder(paper, *[200] * 4, cv2.BORDER_CONSTANT, value=(205, 215, 222))
    cv2.circle(photo, (100, 300), 70, (40, 200, 40), cv2.FILLED)
    light = np.ones(photo.shape, np.float32)
    light[800:, 400:] = 0.6
    return (photo * cv2.blur(cv2.blur(light, (25, 25)), (25, 25))).astype(np.uint8)


def test_neither_a_shadow_nor_what_lies_on_a_pale_table_is_kept():
    drawing = drawing_in(on_a_pale_table(drawn_on(BLANK.copy())))
    assert middle_of(drawing, BLUE) == pytest.approx((0.17, 0.81), abs=0.04)
    assert (drawing[..., 1].astype(int) - drawing[..., [0, 2]].max(axis=2)).max() < 30
    assert drawing[-len(drawing) // 5 :, -drawing.shape[1] // 3 :].min() > 240


def test_faint_pencil_is_made_dark_enough_to_print():
    paper = cv2.circle(BLANK.copy(), (315, 300), 200, (195, 195, 195), 2)
    assert (drawing_in(on_a_pale_table(paper)) < 130).mean() > 0.01


def test_a_sheet_that_is_painted_to_its_edges_is_kept_whole():
    paper = BLANK.copy()
    paper[:200], paper[480:] = (240, 200, 140), (90, 190, 90)
    drawing = drawing_in(CAMERA.photograph([Laid(drawn_on(paper), 0, 0, 5, size=(210, 297))]))
    assert middle_of(drawing, BLUE) == pytest.approx((0.3, 0.7), abs=0.03)


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        ({"jumper": 7}, "3 points too many"),
        ({"hunter": 3}, "1 point left"),
        ({"Name": " "}, "needs a name"),
        ({"Name": "yippee"}, "already means something"),
        ({"Name": "Grey"}, "already means something"),
        ({"Drawing": None}, "no photo"),
        ({"Drawing": BLANK}, "No drawing was found"),
        ({"Drawing": CAMERA.photograph([Hand(0, 0)])}, "No drawing was found"),
    ],
)
def test_an_unfair_or_unfinished_horse_is_refused_and_nothing_is_saved(entries, words):
    with pytest.raises(CompanionError, match=words):
        make(**{"Drawing": drawn_on(BLANK.copy()), "Name": "Pip"} | entries)
    assert saved_decks() == {}
