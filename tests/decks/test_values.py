from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion import CompanionError, load_deck
from companion.core.cards import Assist, Event, Horse, SymbolCard
from companion.decks.rows import CHOICE, Row
from companion.decks.values import EXAMPLES, cells_from, kind_of_line
from tests.fuzzing import fuzzed

SHOW, SYMBOLS = load_deck("horse-show"), load_deck("symbols")


def line_of(card):
    match card:
        case Horse():
            parts = [f"horse {card.name}", card.main_event, " ".join(map(str, card.values)), str(card.tb), *card.tags]
        case Assist():
            parts = [f"assist {card.name}", card.type, str(card.points)]
        case Event():
            modifiers = [f"{modifier.word} {modifier.points:+}" for modifier in card.modifiers]
            parts = [f"event {card.name}", card.type or CHOICE, f"home {card.home}" if card.home else "", *modifiers]
        case SymbolCard():
            parts = [card.name, card.symbols if card.symbol else "none", card.message]
    return ", ".join(filter(None, parts))


def card_from(line, card_id="x"):
    kind = kind_of_line(line)
    return Row(cells_from(line, kind) | {"id": card_id}, Path()).card(kind)


@pytest.mark.parametrize("name", [None, "[/", "=1+1", "O'Neil", "Zoë 🐴", "@2", "Star, Jr.", "Up; Away", "No. 5"])
def test_every_card_comes_back_from_its_line(name):
    for card in (*SHOW, *SYMBOLS):
        card = replace(card, name=name or card.name)
        assert card_from(line_of(card), card.id) == card


@pytest.mark.parametrize(
    "card",
    [
        SymbolCard("x", "Ada", "", 0),
        SymbolCard("x", "Ada", "", 0, "3, 2, 1, go!"),
        SymbolCard("x", "Horse Chestnut", "shooting star", 2, "Dream, then do."),
        SymbolCard("x", "Ada", "moustache", 2),
        replace(SHOW.cards[0], id="x", values=(-1, 0, 10, 3), tags=("2019", "tb", "dark bay")),
    ],
)
def test_awkward_values_come_back_too(card):
    assert card_from(line_of(card)) == card


@pytest.mark.parametrize("kind", EXAMPLES)
def test_the_examples_lose_nothing(kind):
    for line in EXAMPLES[kind]:
        assert (kind_of_line(line), line_of(card_from(line))) == (kind, line)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("h Star, d, 2 3 5 1 17", "horse Star, dressage, 2 3 5 1, 17"),
        ("Horse Star; Dress; 2,3,5,1; TB 17; Grey", "horse Star, dressage, 2 3 5 1, 17, grey"),
        ("a Saddle, j, +2", "assist Saddle, jumper, 2"),
        ("e Open, c, grey −1, Home: +2", "event Open, choice, home 2, grey -1"),
        ("Ada, Hearts 3", "Ada, 3 hearts"),
        ("Ada,1moon,Hi", "Ada, 1 moon, Hi"),
        ("Ada,, Hi", "Ada, none, Hi"),
    ],
)
def test_shorthand(typed, meant):
    assert line_of(card_from(typed)) == meant


@pytest.mark.parametrize(
    ("line", "kind"),
    [("horse Star, d, 2 3 5 1", "horse-show"), ("pony Star, d", "horse-show"), ("", "horse-show"), ("Ada", "symbols")],
)
def test_a_line_that_lacks_something_gets_an_example(line, kind):
    with pytest.raises(CompanionError, match="For example"):
        cells_from(line, kind)


@fuzzed(100)
@given(st.sampled_from(["", "h ", "e A, j,", "h A, j,"]), st.text() | st.text("ahejtb12 ,;+-"))
def test_any_line_is_read_or_refused(start, rest):
    with suppress(CompanionError):
        assert "name" in cells_from(start + rest, kind_of_line(start + rest))
