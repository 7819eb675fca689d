from itertools import product

import cv2
import numpy as np
import pypdfium2
import pytest

from companion.core.cards import PASS, Deck
from companion.decks.loading import load_deck
from companion.printing.backs import render_back
from companion.printing.sheets import Style, write_pdf
from companion.vision.reader import DeckReader
from devtools.simulation.printouts import CARDS, SHOW_THROUGH, VIEWS, face_down, face_up, ink_of, read_photo

HORSES = load_deck("horse-show")
HORSE, ASSIST, EVENT, SYMBOL = HORSES.get("H01"), HORSES.get("A01"), HORSES.get("E01"), load_deck("symbols").get("S04")
WITHIN_REACH = list(VIEWS)[:4]


@pytest.fixture(scope="module")
def reader():
    return DeckReader(CARDS)


@pytest.mark.parametrize(("paper", "size"), [("a4", (210, 297)), ("letter", (215.9, 279.4))])
def test_each_back_lies_behind_its_own_face_when_the_sheet_is_turned_over(tmp_path, paper, size):
    cards = (EVENT, HORSE, ASSIST, PASS) * 2 + (HORSE, EVENT)
    write_pdf(Deck("mixed", "horse-show", cards), tmp_path / "cards.pdf", Style(paper, backs=True))
    with pypdfium2.PdfDocument(tmp_path / "cards.pdf") as document:
        pages = [page.render(5 * 25.4 / 72).to_pil().convert("RGB") for page in document]
    assert len(pages) == 4
    for number, card in enumerate(cards):
        front, back = pages[number // 9 * 2 :][:2]
        row, column = divmod(number % 9, 3)
        left, top = round(5 * (size[0] / 2 - 94.5 + 63 * column)), round(5 * (size[1] / 2 - 132 + 88 * row))
        on_front = np.asarray(front)[top + 4 : top + 436, left + 4 : left + 311]
        behind = np.asarray(back)[:, ::-1][top + 4 : top + 436, left + 4 : left + 311]
        middles = [
            (at.min(axis=0) + at.max(axis=0)) / 2
            for at in (np.argwhere(side.min(axis=2) < 200) for side in (on_front[2:-2, 2:-2], behind[2:-2, 2:-2]))
        ]
        assert middles[0] == pytest.approx(middles[1], abs=1.5), "within 0.3 mm"
        assert behind.mean(axis=(0, 1)) == pytest.approx(
            np.asarray(render_back(card, 127))[4:-4, 4:-4].mean(axis=(0, 1)), abs=3
        )


@pytest.mark.parametrize("low_ink", [False, True])
def test_backs_tell_events_from_stables_but_not_horses_from_assists(low_ink):
    horse, assist, event = (
        np.asarray(render_back(card, 50, low_ink).convert("L"), int) for card in (HORSE, ASSIST, EVENT)
    )
    assert (horse == assist).all()
    assert np.abs(horse - event).mean() > 20, "in greyscale too"


@pytest.mark.parametrize(("card", "low_ink"), list(product([HORSE, EVENT, SYMBOL], [False, True])))
def test_a_back_drowns_the_face_that_shows_through_at_every_size_of_detail(card, low_ink):
    face = cv2.cvtColor(face_up(card, low_ink), cv2.COLOR_BGR2GRAY)[:, ::-1] / 255
    through = np.log(1 - SHOW_THROUGH * (1 - face))
    back = np.log(np.asarray(render_back(card, 120, low_ink).convert("L")) / 255)
    for blur in (1, 2, 4, 8):
        pattern, leak = (
            (cv2.GaussianBlur(side, (0, 0), blur) - cv2.GaussianBlur(side, (0, 0), 2 * blur))[40:-40, 40:-40].std()
            for side in (back, through)
        )
        assert pattern > 3 * leak


def test_the_reader_reports_nothing_for_cards_that_lie_face_down(reader):
    backs = [face_down(card, low_ink) for card in (HORSE, ASSIST, EVENT, SYMBOL, PASS) for low_ink in (False, True)]
    for seed, view in enumerate(WITHIN_REACH):
        assert read_photo(reader, backs, view, seed) == ()


def test_low_ink_cards_are_read(reader):
    cards = CARDS[::10]
    faces = [face_up(card, low_ink=True) for card in cards]
    for seed, view in enumerate(WITHIN_REACH):
        assert {seen.card for seen in read_photo(reader, faces, view, seed)} == set(cards)


@pytest.mark.parametrize("command", [("print", "symbols"), ("print", "table", "--backs"), ("kit", "horse-show")])
def test_low_ink_takes_at_most_two_thirds_of_the_ink(cli, tmp_path, command):
    cli(*command, "-o", tmp_path / "full.pdf")
    cli(*command, "-o", tmp_path / "low.pdf", "--low-ink")
    assert ink_of(tmp_path / "low.pdf") <= 2 / 3 * ink_of(tmp_path / "full.pdf")


def test_pictures_of_backs_are_named_for_their_kind(cli, tmp_path):
    (tmp_path / "deck.csv").write_text("id,name,symbol,count\nS1,Ash,sun,1\nS2,Elm,sun,2\n")
    cli("print", tmp_path / "deck.csv", "--png", tmp_path / "out", "--backs", "--low-ink")
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["S1.png", "S2.png", "symbols.back.png"]
