from collections import Counter

import numpy as np
import pypdfium2
import pytest
import zxingcpp

from companion.core.cards import CHOICE_CARDS, DRAW, PASS, SEAT_CARDS, SymbolCard
from companion.decks.codes import code_of
from companion.decks.loading import load_deck
from companion.games.registry import DEFINITIONS, GAMES
from companion.printing.kit.contents import kit_cards
from companion.vision.reader import DeckReader

SYMBOLS = load_deck("symbols")
WORKED_EXAMPLES = {
    "horse-show": ["6 − 1 penalty + 1 home = 6", "6 + 1 favor", "4 + 3 saddle", "Cleo wins Over the Rainbow"],
    "moonlight": ["Both have hearts", "Both have 3", "No match", "Ann and Cleo match", "bonus pile: 3 symbols"],
    "leonardo": ["Ben plays Goldie: 4 suns.", "Cleo now needs suns, or 4 of anything.", "Ann draws and plays Midnight"],
    "bella": ["Ann draws Juniper.", SYMBOLS.get("S10").message],
}


def pixels(page, a_millimetre):
    return page.render(a_millimetre * 25.4 / 72).to_numpy()[..., :3].copy()


@pytest.mark.parametrize(
    ("game", "paper"), [("horse-show", "letter"), ("moonlight", "a4"), ("leonardo", "letter"), ("bella", "a4")]
)
def test_a_kit_opens_with_rules_and_set_up_that_the_camera_takes_for_no_card(cli, tmp_path, game, paper):
    pdf, fewest = tmp_path / "kit.pdf", GAMES[game].seats[0]
    assert cli("kit", game, "-o", pdf, "--paper", paper, "--players", fewest, "--json").json == {
        "written": [str(pdf)],
        "warnings": [],
    }
    with pypdfium2.PdfDocument(pdf) as document:
        rules, set_up = (" ".join(document[page].get_textpage().get_text_range().split()) for page in (0, 1))
        pictures = [pixels(document[page], 2) for page in (0, 1)]
    assert [words for words in [GAMES[game].title, *WORKED_EXAMPLES[game]] if words not in rules] == []
    assert [words for words in ["160 to 200 g/m²", f"companion play {game}"] if words not in set_up] == []
    assert ("50 to 65 cm" in set_up, "One set of these cards" in set_up) == (game != "bella", game != "horse-show")
    reader = DeckReader(load_deck(GAMES[game].deck_kind))
    for picture in pictures:
        assert (picture != 255).any(axis=2)[13:-13, 13:-13].sum() == (picture != 255).any(axis=2).sum(), "printable"
        assert reader.read(np.pad(picture, ((80, 80), (400, 400), (0, 0)), constant_values=110)).sightings == ()


def test_three_players_get_sixty_symbol_cards_each_with_its_own_code(cli, tmp_path):
    told = cli("kit", "leonardo", "-o", tmp_path / "kit.pdf", "--players", 3).out
    assert "67 cards on 8 sheets" in told
    with pypdfium2.PdfDocument(tmp_path / "kit.pdf") as document:
        printed = Counter(
            code.text
            for page in document
            for code in zxingcpp.read_barcodes(pixels(page, 3), formats=zxingcpp.BarcodeFormat.QRCode)
        )
    table = Counter(map(code_of, [*SEAT_CARDS[:3], DRAW, DRAW, DRAW, PASS]))
    assert table <= printed
    assert list((printed - table).values()) == [1] * 60
    assert set(printed - table) <= {code_of(card, copy) for card in SYMBOLS for copy in (1, 2)}


@pytest.mark.parametrize(
    ("game", "players"), [(game, n) for game in ("moonlight", "leonardo") for n in GAMES[game].seats]
)
def test_symbol_cards_are_twenty_each_and_evenly_mixed(game, players):
    printed = [
        (card, copy)
        for card, copy in kit_cards(DEFINITIONS[game].kit(), SYMBOLS, players)
        if isinstance(card, SymbolCard)
    ]
    assert len(set(printed)) == len(printed) == 20 * players
    assert set(Counter(card.symbols for card, _ in printed).values()) == {players}


def test_horse_shows_kit_has_the_whole_deck_and_its_table_cards():
    deck = load_deck("horse-show")
    cards = Counter(card for card, _ in kit_cards(DEFINITIONS["horse-show"].kit(), deck, 2))
    assert cards == Counter([*deck, *SEAT_CARDS[:2], *CHOICE_CARDS, PASS, PASS])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["horse-show", "--players", 5], "2 to 4 players"),
        (["leonardo", "--players", 0], "2 to 6 players"),
        (["bella", "--players", 2], "1 player"),
        (["moonlihgt"], "moonlight"),
        (["bella", "--paper", "a5"], "a4 or letter"),
    ],
)
def test_an_impossible_kit_is_refused(cli, tmp_path, arguments, cause):
    outcome = cli("kit", *arguments, "-o", tmp_path / "kit.pdf")
    assert outcome.code == 2
    assert cause in outcome.err
    assert not list(tmp_path.iterdir())


def test_printing_one_symbol_deck_says_that_three_players_need_more(cli, tmp_path):
    assert "too few to deal 20 each to 3 players" in cli("print", "symbols", "-o", tmp_path / "cards.pdf").out
