import pypdfium2
import pytest

from companion.errors import CompanionError
from companion.printing.results import write_results


def text_of(path):
    """Only what lies a centimetre or more inside the pages."""
    with pypdfium2.PdfDocument(path) as document:
        texts = [
            page.get_textpage().get_text_bounded(28, 28, page.get_width() - 28, page.get_height() - 28)
            for page in document
        ]
    return " ".join(" ".join(texts).split())


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_names_stay_text_and_a_long_game_runs_over_pages(tmp_path, paper):
    scores = [(name, f"{n} ribbons") for n, name in enumerate(["[/", "=1+1", "<b>", "O'Neil", "Zoë", "(\\"])]
    lines = [f"Event {n}: " + "a long story " * (n % 20) + "ends." for n in range(120)]
    assert write_results(tmp_path / "r.pdf", "Horse Show", "1 May 2026", ["<b>", "Zoë"], scores, lines, paper) == []
    printed = text_of(tmp_path / "r.pdf")
    for words in ["Horse Show", "1 May 2026", "1st", "<b> and Zoë win!", *map(" ".join, scores), " ".join(lines)]:
        assert words in printed


def test_an_emoji_gives_one_warning(tmp_path):
    name = "Ann 🐴\ufe0f"
    (warning,) = write_results(tmp_path / "r.pdf", "Horse Show", "today", [name], [(name, "7 ribbons")], [name])
    assert "U+1F434" in warning
    assert "Ann ? wins!" in text_of(tmp_path / "r.pdf")


def test_a_game_without_a_winner_has_no_rosette(tmp_path):
    write_results(tmp_path / "r.pdf", "Horse Show", "", [], [], [""])
    assert text_of(tmp_path / "r.pdf") == "Horse Show No winner"


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(CompanionError, match="is a folder"):
        write_results(tmp_path, "Horse Show", "today", [], [], [])
