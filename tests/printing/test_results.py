import re
from itertools import count
from random import Random

import pypdfium2
import pytest

from companion.actions.scoring import story
from companion.core.match import Match
from companion.decks.loading import load_deck
from companion.errors import CompanionError
from companion.games.bella.rules import Bella
from companion.games.horse_show.rules import HorseShow
from companion.games.registry import awards, read_record
from companion.printing.results import write_results
from companion.simulation.games.horse_show.playing import play_horse_show
from companion.simulation.games.leonardo import play_leonardo

SYMBOLS = load_deck("symbols")
UNSTARTED = Match(HorseShow(("Ann", "Ben")), load_deck("horse-show"))


def text_of(path):
    """Only what lies a centimetre or more inside the pages."""
    with pypdfium2.PdfDocument(path) as document:
        texts = [
            page.get_textpage().get_text_bounded(28, 28, page.get_width() - 28, page.get_height() - 28)
            for page in document
        ]
    return " ".join(" ".join(texts).split())


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_every_child_has_a_rosette_and_her_award_in_rank_order_and_names_stay_text(tmp_path, paper):
    match = play_leonardo(SYMBOLS, ["[/", "=1+1", "<b>", "O'Neil", "Zoë", "(\\"], Random(3))
    lines = story(match)[:12]
    write_results(tmp_path / "r.pdf", match, "1 May 2026", awards(match), lines, paper)
    honours = [f"{award.place} {award.player} {award.score} {award.title} {award.reason}" for award in awards(match)]
    heading = f"Leonardo's Game 1 May 2026 {match.players[match.winners[0]]} wins!"
    assert text_of(tmp_path / "r.pdf") == " ".join([heading, *honours, *lines])


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_a_whole_show_fits_one_page_with_its_sums_its_ties_and_its_playoff(tmp_path, paper):
    shows = (play_horse_show(UNSTARTED.deck, ["Ann", "Ben", "Cleo", "Dev"], Random(seed)) for seed in count())
    match = next(match for match in shows if len(match.moves) == 13 and "A tie on" in "".join(story(match)))
    write_results(tmp_path / "r.pdf", match, "", awards(match), story(match), paper)
    assert len(pypdfium2.PdfDocument(tmp_path / "r.pdf")) == 1
    text = text_of(tmp_path / "r.pdf")
    assert re.search(f"were level with . ribbons, and {match.players[match.winners[0]]} won the playoff", text)
    assert text.endswith(" ".join(" ".join(story(match)).split()))


def test_a_very_long_story_keeps_its_beginning_and_its_end(tmp_path):
    write_results(tmp_path / "r.pdf", UNSTARTED, "", awards(UNSTARTED), [f"Move {n}." for n in range(1000)])
    assert len(pypdfium2.PdfDocument(tmp_path / "r.pdf")) == 1
    assert re.search(r"Move 0\. .* … .* Move 999\.$", text_of(tmp_path / "r.pdf"))


def test_an_unfinished_game_places_nobody(tmp_path):
    write_results(tmp_path / "r.pdf", UNSTARTED, "", awards(UNSTARTED), [])
    assert "Not finished" in text_of(tmp_path / "r.pdf")
    assert "1st" not in text_of(tmp_path / "r.pdf")


def test_bellas_game_has_its_message_and_no_rosette(tmp_path):
    match = Match(Bella(("Ann",)), SYMBOLS)
    match.play(SYMBOLS.get("S02"))
    write_results(tmp_path / "r.pdf", match, "", awards(match), story(match))
    assert SYMBOLS.get("S02").message in text_of(tmp_path / "r.pdf")
    assert "1st" not in text_of(tmp_path / "r.pdf")


@pytest.mark.parametrize(
    ("record", "deck"),
    [
        ({"game": "horse-show", "events": [{"winner": "Ben"}] * 12}, UNSTARTED.deck),
        ({"game": "moonlight", "piles": {"Ann": [], "Ben": ["S04"]}}, SYMBOLS),
    ],
)
def test_a_game_whose_cards_were_not_followed_still_has_rosettes(tmp_path, record, deck):
    match = read_record({"players": ["Ann", "Ben"], **record}, deck)
    write_results(tmp_path / "r.pdf", match, "", awards(match), story(match))
    assert re.search("Ben wins! 1st Ben .* 2nd Ann", text_of(tmp_path / "r.pdf"))


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(CompanionError, match="is a folder"):
        write_results(tmp_path, UNSTARTED, "today", awards(UNSTARTED), [])
