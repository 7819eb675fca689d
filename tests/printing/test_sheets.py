import math
from collections import Counter
from itertools import product

import cv2
import numpy as np
import pypdfium2
import pytest
import zxingcpp
from PIL import Image

from companion import limits
from companion.core.cards import DRAW, PASS, TABLE_CARDS, Deck, SymbolCard
from companion.decks.codes import code_of
from companion.decks.loading import load_deck
from companion.errors import CompanionError
from companion.printing.sheets import Style, write_pdf, write_pngs

TABLE = Deck("table", "table", TABLE_CARDS)
PAIR = Deck("pair", "symbols", (SymbolCard("a", "Ash", "sun", 1), SymbolCard("b", "Birch", "moon", 2)))
PIXELS_A_MM = 5


def pages(path, pixels_a_mm=PIXELS_A_MM):
    with pypdfium2.PdfDocument(path) as document:
        return [page.render(pixels_a_mm * 25.4 / 72, grayscale=True).to_numpy().squeeze().copy() for page in document]


def read(picture):
    return zxingcpp.read_barcodes(picture, formats=zxingcpp.BarcodeFormat.QRCode)


def printed_codes(path):
    return Counter(code.text for page in pages(path) for code in read(page))


@pytest.mark.parametrize(("name", "paper"), [("horse-show", "a4"), ("symbols", "letter")])
def test_every_card_reads_back_from_greyscale_sheets(tmp_path, name, paper):
    deck = load_deck(name)
    write_pdf(deck, tmp_path / "deck.pdf", Style(paper))
    assert printed_codes(tmp_path / "deck.pdf") == Counter(code_of(card) for card in deck)


@pytest.mark.parametrize(("paper", "size"), [("a4", (210, 297)), ("letter", (215.9, 279.4))])
def test_sheets_are_to_scale_and_within_a_printers_reach(tmp_path, paper, size):
    write_pdf(TABLE, tmp_path / "table.pdf", Style(paper))
    page = pages(tmp_path / "table.pdf", 10)[0]
    assert np.array(page.shape[::-1]) / 10 == pytest.approx(size, abs=0.2)

    corners = np.array([[(p.x, p.y) for p in (c.position.top_left, c.position.top_right)] for c in read(page)]) / 10
    assert [math.dist(*pair) for pair in corners] == pytest.approx([33.6] * 9, abs=0.3)
    assert np.ptp(corners[:, 0], axis=0) / 2 == pytest.approx((63, 88), abs=0.2)

    blobs = cv2.connectedComponentsWithStats((page < 200).astype(np.uint8))[2][1:, :4] / 10
    sides = np.sort(blobs[:, 2:])

    def count(short, long):
        return np.all(np.abs(sides - (short, long)) < 0.4, axis=1).sum()

    assert count(60, 85) == 9, "frames"
    middles = blobs[:, :2] + blobs[:, 2:] / 2 - np.array(size) / 2
    for corner in product((-94.5, -31.5, 31.5, 94.5), (-132, -44, 44, 132)):
        assert np.abs(middles - corner).max(axis=1).min() < 0.2, "cut mark"
    assert (count(3.6, 100.1), count(3.6, 101.7)) == (1, 1), "10 cm and 4 inch rulers"
    assert blobs[:, :2].min() >= 6.2
    assert (size - blobs[:, :2] - blobs[:, 2:]).min() >= 6.2

    with pypdfium2.PdfDocument(tmp_path / "table.pdf") as document:
        assert all("Print at 100%" in page.get_textpage().get_text_bounded() for page in document)


def test_spare_pass_and_draw_cards_fill_the_last_table_sheet(tmp_path):
    write_pdf(TABLE, tmp_path / "table.pdf")
    assert printed_codes(tmp_path / "table.pdf") == Counter(map(code_of, [*TABLE_CARDS, *[PASS, DRAW] * 3]))


def test_twins_have_their_own_codes_and_progress_is_told(tmp_path):
    told = []
    write_pdf(PAIR, tmp_path / "pair.pdf", copies=3, progress=lambda *step: told.append(step))
    assert printed_codes(tmp_path / "pair.pdf") == {code_of(card, copy): 1 for card in PAIR for copy in (1, 2, 3)}
    assert told == [(done, 6) for done in range(1, 7)]


def test_pngs_are_named_by_id_and_copy_at_300_dpi(tmp_path):
    folder = tmp_path / "new" / "Zoë"
    write_pngs(PAIR, folder, copies=2)
    assert sorted(path.name for path in folder.iterdir()) == ["a.2.png", "a.png", "b.2.png", "b.png"]
    with Image.open(folder / "b.2.png") as picture:
        assert picture.size == (744, 1039)
        assert picture.info["dpi"] == pytest.approx((300, 300), abs=0.01)
        assert [code.text for code in read(picture)] == [code_of(PAIR.get("b"), 2)]


@pytest.mark.parametrize(
    ("message", "cause"), [("Hi \U000e0080", "U.E0080"), ("Be kind. " * 100, "Be kind.* too small to read")]
)
def test_text_that_could_not_be_read_on_paper_is_refused(tmp_path, message, cause):
    with pytest.raises(CompanionError, match=cause):
        write_pdf(Deck("mine", "symbols", (SymbolCard("a", "Ash", "sun", 1, message),)), tmp_path / "out.pdf")
    assert not (tmp_path / "out.pdf").exists()


@pytest.mark.parametrize("write", [write_pdf, write_pngs])
@pytest.mark.parametrize("copies", [0, -1, limits.COPIES + 1])
def test_an_impossible_number_of_copies_is_refused(tmp_path, write, copies):
    with pytest.raises(CompanionError, match="copies"):
        write(PAIR, tmp_path / "out", copies=copies)
    assert not list(tmp_path.iterdir())


def test_too_many_cards_for_one_pdf_are_refused(tmp_path):
    with pytest.raises(CompanionError, match="one PDF holds"):
        write_pdf(Deck("huge", "symbols", PAIR.cards * limits.PDF_CARDS), tmp_path / "out.pdf")


def test_a_path_that_cannot_be_written_is_refused(tmp_path):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(CompanionError, match="is a folder"):
        write_pdf(PAIR, tmp_path)
    with pytest.raises(CompanionError, match="cannot be written"):
        write_pngs(PAIR, tmp_path / "file")
    assert (tmp_path / "file").read_text() == "mine"


def test_a_file_that_is_not_ours_is_kept(tmp_path):
    (tmp_path / "old.pdf").write_text("old")
    write_pdf(PAIR, tmp_path / "old.pdf")
    assert (tmp_path / "old.backup-1.pdf").read_text() == "old"
