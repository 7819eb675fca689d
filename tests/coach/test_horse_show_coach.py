import re

import pytest

from companion.core.cards import Assist, Horse
from companion.session.commands import GiveRibbon, Redo, Reveal, SetAddFirst, SetCoach, Undo
from companion.session.game_session import GameSession
from companion.session.game_setup import GameSetup
from devtools.simulation.typing_family import random_match
from tests.rules.plain import SHOW
from tests.voice.family import Family


def family_of(players=2, mode="keys"):
    return Family("horse-show", players, mode, deck=SHOW)


def opening(family):
    return " ".join(each.text for each in family.said)


def give_ribbons(family, seats):
    """What the coach says after each."""
    return [family.send(GiveRibbon(seat)) for seat in seats]


def test_a_new_game_is_explained_in_the_order_in_which_things_are_done():
    family = family_of()
    steps = "most ribbons.*Ann, you are the dealer.*Deal them out.*pick five.*least three.*Ann hosts.*three event cards"
    assert re.search(steps, opening(family))
    assert {each.kind for each in family.said} == {"coach"}
    assert re.search("one horse.*for jumper.*Ann counts to three", family.type("E1"))
    assert family.type("WA1") == ""
    assert re.search("ribbon.*under it.*back to their stables, not to your hand.*next event", family.type("LB1"))


def test_at_a_table_the_seats_come_before_the_deal():
    said = opening(family_of(3, "table"))
    assert re.search("Welcome.*Ann is seat 1, Ben is seat 2 and Cleo is seat 3.*dealer", said)
    assert "seat" not in opening(family_of(3, "show"))


@pytest.mark.parametrize(("players", "hosts"), [(2, "ABAB"), (3, "ABCABC"), (4, "ABCD")])
def test_every_show_has_its_five_cards_and_every_new_host_is_named(players, hosts):
    family = family_of(players)
    tips = [opening(family), *give_ribbons(family, [0] * 11)]
    assert [number for number, said in enumerate(tips) if "ick five cards" in said] == [0, 3, 6, 9]
    named = re.findall(r"(\w)\w+ (?:hosts|is first)", " ".join(tips))
    assert "".join(named) == hosts
    assert sum("sit out" in said for said in tips) == 1


def test_special_rules_come_when_they_first_arise_and_only_then():
    family = family_of()
    family.type("E1", "WA1", "LB1")
    said = opening(family)
    assert not re.search("TB|home bonus|host decides|scores nothing|sit out", said)
    assert "breaks the tie" in family.type("E2", "star", "chip")
    assert "breaks the tie" not in family.type("E3", "WA2", "WB2")
    assert "Ben is the host, and gets 2 extra points" in family.type("home")
    assert "scores nothing" in family.type("Ann: WA3, D1", "LB3")
    assert "Ben, look at your cards and choose" in family.type("choice")
    assert "You keep your ribbons" in family.type("1", "pass")


@pytest.mark.parametrize(("mode", "word", "others"), [("show", "hold", "type"), ("keys", "type", "hold up|hold it")])
def test_instructions_fit_the_mode(mode, word, others):
    family = family_of(mode=mode)
    for said in (opening(family), family.type("choice")):
        assert word in said.lower()
        assert not re.search(others, said.lower())


def test_the_playoff_is_for_the_leaders_and_the_dealer_hosts_it():
    family = family_of(3)
    said = give_ribbons(family, [1, 2] * 6)[-1]
    assert re.search("just for Ben and Cleo.*Ann, gather every card.*pick five.*Ann, when they are ready", said)
    assert give_ribbons(family, [1]) == [""]


def test_a_late_assist_repeats_nothing_unless_it_changes_the_winner():
    family = family_of()
    give_ribbons(family, [0, 0])
    assert "ick five" in family.type("E1", "star", "chip")
    assert family.type("Ben: J1") == ""
    assert family.type("Ann: J2, J3").startswith("Ann, take the ribbon")


def test_an_undo_does_not_start_the_show_again_and_a_redo_ends_it_again():
    family = family_of()
    give_ribbons(family, [0] * 4)
    assert "ick five" not in family.send(Undo())
    assert "with Ann as host" in family.send(Undo())
    assert re.search("ick five.*Ben hosts", family.send(Redo()))


def test_a_resumed_game_is_not_dealt_again_but_its_rules_are_given_afresh():
    earlier = GameSession.start(GameSetup("horse-show", ["Ann", "Ben"], mode="keys"))
    for seat in (0, 1, 0, 1):
        earlier.send(GiveRibbon(seat))
    earlier.close()
    family = Family(None, session=GameSession.resume())
    assert re.search("second show of four, at its second event.*left of the five.*Ben, turn over", opening(family))
    assert not re.search("dealer|ick five", opening(family))
    assert "Ben counts to three" in family.type("E01")
    family.session.close()


def test_the_coach_can_be_turned_off_and_gives_no_held_result_away():
    family = family_of()
    family.send(SetAddFirst(True))
    family.type("E1", "star")
    assert family.type("chip") == ""
    assert "breaks the tie" in family.send(Reveal())
    family.send(SetCoach(False))
    assert family.type("E2") == ""


@pytest.mark.parametrize("players", [2, 3, 4])
def test_in_whole_games_she_names_no_horse_or_assist_and_grows_quiet(players):
    match = random_match("horse-show", players, seed=players, short_of_horses=True, idle_assists=True)
    family = Family("horse-show", players)
    words = [len(opening(family).split()), *(len(family.play(entry.move).split()) for entry in match.moves)]
    assert family.session.match.state == match.state
    tips = " ".join(each.text for each in family.said if each.kind == "coach")
    assert not [card.name for card in match.deck if isinstance(card, Horse | Assist) and card.name in tips]
    assert sum(words[7:12]) < sum(words[:4]) / 2
    assert max(len(sentence.split()) for sentence in re.split("[.!?]", tips)) <= 20
