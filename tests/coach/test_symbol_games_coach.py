import re

import pytest

from companion.core.prompts import MODES
from companion.counting.messages import RULES
from companion.games.registry import GAMES, rules_text
from companion.session.commands import SetCoach, Undo
from companion.session.game_session import GameSession
from companion.session.game_setup import GameSetup
from tests.rules.plain import SYMBOLS
from tests.voice.family import Family


def opening(family):
    return " ".join(each.text for each in family.said)


def moonlight(stacks):
    setup = GameSetup("moonlight", ["Ann", "Ben"], mode="keys", stacks=stacks)
    return Family(None, session=GameSession.start(setup, SYMBOLS, saved=False))


def test_moonlights_deal_fits_the_stacks_and_the_players():
    assert re.search(
        "deal 6 cards each.*same kind.*same number.*1 for Ann or 2 for Ben.*flip!", opening(moonlight("6"))
    )
    assert "deal 4 cards to Ann and 9 cards to Ben" in opening(moonlight("4,9"))


def test_before_a_tap_the_coach_says_the_same_whether_or_not_the_cards_match():
    matching, different = moonlight("4"), moonlight("4")
    tips = [matching.type("h1", "h2") for _ in range(12)]
    assert tips == [different.type("h1", "m2") for _ in range(12)]
    assert [flip for flip, said in enumerate(tips, 1) if "shuffle" in said] == [4, 8]
    assert "third time" in tips[3]
    assert "last time through" in tips[7]
    assert "last flip" in tips[11]


def test_taps_are_explained_twice_and_then_no_more():
    family = moonlight("20")
    assert "costs you nothing" in family.type("h1", "m2", "1")
    first, second, third = (family.type("h1", "h2", "2") for _ in range(3))
    assert "your own card" in first
    assert second.startswith("Ben, your card")
    assert third == ""


def test_leonardos_rules_come_as_the_turns_need_them():
    family = Family("leonardo", deck=SYMBOLS)
    assert re.search("deal 20 cards each.*top 7.*Ann, you start", opening(family))
    assert re.search("same kind.*same number.*draw one", family.type("h1"))
    assert "Ann, you start" in family.send(Undo())
    family.type("h1")
    assert "Ben, you may play the card you drew" in family.type("1")
    tips = [family.type("1") for _ in range(24)]
    assert [turn for turn, said in enumerate(tips) if said] == [23]
    assert "pass instead" in tips[23]


def test_a_coach_who_joins_late_gives_the_rules_and_not_the_deal():
    for game, lines in (("leonardo", ["h1", "h2"]), ("moonlight", ["h1", "h2"])):
        family = Family(game, coach=False, deck=SYMBOLS)
        family.type(*lines)
        said = family.send(SetCoach(True))
        assert "same number" in said
        assert "deal" not in said


@pytest.mark.parametrize(("card", "has_message"), [("h1", True), ("h2", False)])
def test_bellas_coach_speaks_of_a_message_only_if_there_is_one(card, has_message):
    family = Family("bella", 1, deck=SYMBOLS)
    assert re.search("no winning.*face down.*type its name", opening(family))
    said = family.type(card)
    assert "picture" in said
    assert ("message" in said) == has_message


@pytest.mark.parametrize("game", [*GAMES, "count"])
def test_the_rules_for_f1_are_short_and_differ_by_mode(game):
    texts = {mode: RULES.text(mode) if game == "count" else rules_text(game, mode) for mode in MODES}
    assert len(set(texts.values())) == len(MODES) - (game == "count")  # A photo of a pile is like a film of it.
    assert [mode for mode, text in texts.items() if re.search(r"\b(Type|type the)\b", text)] == ["keys"]
    assert all(len(text.split()) < 260 for text in texts.values())
