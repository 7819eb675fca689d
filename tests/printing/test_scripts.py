"""Names in other scripts. A test that needs a font is skipped on a machine that has none."""

import io

import numpy as np
import pypdfium2
import pytest
from PIL import Image

from companion.core.cards import Deck, SymbolCard
from companion.decks import face
from companion.errors import CompanionError
from companion.printing import lettering, system_fonts
from companion.printing.faces import render_face
from companion.printing.lettering import Font
from companion.printing.pen import Pen
from companion.printing.sheets import write_pdf, write_pngs

LAYLA, SARA = "ليلى", "سارة"


def needs_font(text):
    if not system_fonts.font_for(text):
        pytest.skip(f"No font here has {text}.")


@pytest.fixture
def no_fonts(monkeypatch):
    monkeypatch.setattr(system_fonts, "font_for", lambda letters: None)
    lettering.runs.cache_clear()
    yield
    lettering.runs.cache_clear()


def left_to_right(line):
    return "".join(run.text for run in lettering.runs(lettering.tidied(line), Font.HEAVY))


@pytest.mark.parametrize("name", ["星星", LAYLA, "שרה", "प्रिया", "민준"])
def test_a_name_is_drawn_and_can_be_found_in_the_pdf(tmp_path, name):
    needs_font(name)
    card = SymbolCard("a", name, "sun", 1)
    write_pdf(Deck("mine", "symbols", (card,)), tmp_path / "cards.pdf")
    with pypdfium2.PdfDocument(tmp_path / "cards.pdf") as document:
        assert set(name) <= set(document[0].get_textpage().get_text_range())
    left, top = round(10 * face.PICTURE.left), round(10 * face.PICTURE.top)
    banner = np.asarray(render_face(card, dpi=254).convert("L"))[top + 3 : top + 65, left + 3 : left + 300]
    assert (banner < 80).sum() > 300


def test_arabic_letters_join_and_the_first_is_on_the_right():
    needs_font(LAYLA + "لا")
    apart = sum(lettering.width_of(letter, Font.HEAVY, 1) for letter in LAYLA)
    assert lettering.width_of(LAYLA, Font.HEAVY, 1) < 0.8 * apart
    (drawn,) = lettering.runs(LAYLA, Font.HEAVY)
    assert drawn.outline == system_fonts.shaped(LAYLA, system_fonts.font_for(LAYLA), right_to_left=True)[0]


@pytest.mark.parametrize(
    ("line", "seen"),
    [
        (f"{LAYLA} wins!", f"{LAYLA[::-1]} wins!"),
        (f"{LAYLA} 3 hearts", f"{LAYLA[::-1]} 3 hearts"),
        (f"{LAYLA}, {SARA} and Ann win!", f"{LAYLA[::-1]}, {SARA[::-1]} and Ann win!"),
        (f"{LAYLA} (12) {SARA}!", f"!{SARA[::-1]} (12) {LAYLA[::-1]}"),
    ],
)
def test_a_line_reads_in_its_own_direction(line, seen):
    assert left_to_right(line) == seen


@pytest.mark.parametrize(
    ("name", "font"), [("星星", "Noto Sans CJK"), (LAYLA, "Noto Sans Arabic"), ("🐴", "Noto Emoji")]
)
@pytest.mark.parametrize("write", [write_pdf, write_pngs])
def test_without_a_font_nothing_is_written_and_one_to_install_is_named(tmp_path, no_fonts, name, font, write):
    cards = (SymbolCard("a", "Ash", "sun", 1), SymbolCard("b", name, "sun", 1))
    with pytest.raises(CompanionError, match=f"{name[0]}.*Install {font}"):
        write(Deck("mine", "symbols", cards), tmp_path / "cards")
    assert not (tmp_path / "cards").exists()


def test_an_emoji_that_a_font_holds_only_as_a_picture_is_printed(monkeypatch, no_fonts):
    png = io.BytesIO()
    Image.new("RGB", (8, 8), "#00ff00").save(png, "PNG")
    monkeypatch.setattr(system_fonts, "font_for", lambda letters: "a colour font")
    monkeypatch.setattr(system_fonts, "shaped", lambda *_: ("", 1.1, (png.getvalue(),)))
    pen = Pen(30, 10)
    pen.write("Ann 🐴", face.Area(0, 0, 30, 10), 6)
    pen.check_text()
    assert (0, 255, 0) in {colour for _, colour in pen.picture(100).convert("RGB").getcolors(10_000)}


def test_a_chinese_message_is_broken_into_lines_and_not_shrunk_to_one():
    lines, size = lettering.fit("每一天都是新的开始你比自己想象的更勇敢", Font.PLAIN, 3, 13, 28)
    assert size == 3
    assert len(lines) > 2


@pytest.mark.parametrize("name", ["\u200d", "\u202eAnn", f"{LAYLA}\ud800", "\u0301\u0651", f"a\u200c{LAYLA}\u2067星"])
def test_odd_characters_do_no_harm(name):
    assert render_face(SymbolCard("a", "Ash", "sun", 1, name), dpi=30).size == (74, 104)
