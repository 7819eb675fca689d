"""The computer rider and the head start."""

from dataclasses import replace
from random import Random

import pytest

from companion.core.cards import Assist, Event, EventType, Horse
from companion.core.game import HouseRules
from companion.core.records import new_match, result_of, write_record
from companion.core.speech import Phrases
from companion.decks.loading import load_deck
from companion.errors import CompanionError
from companion.games.horse_show.rider import original_id
from companion.games.horse_show.rules import HorseShow
from companion.games.moonlight.rules import Moonlight
from companion.games.registry import read_record
from companion.simulation.games.horse_show.playing import play_horse_show
from tests.ideal_table import ANN

DECK = load_deck("horse-show")
FAIR = HouseRules("fair", seed=1)


def riders_cards(match):
    seat = match.state.computer_seat
    return [[card for own in line.move.entries if own.seat == seat for card in own.cards] for line in match.moves]


@pytest.mark.parametrize("level", ["easy", "fair", "hard"])
@pytest.mark.parametrize("people", [["Ann"], ["Ann", "Ben", "Cleo"]])
def test_the_rider_keeps_every_rule_and_its_record_scores_again(level, people):
    for seed in range(8):
        match = play_horse_show(DECK, people, Random(seed), HouseRules(level, "Ann=1", seed))
        assert not any(line.move.override for line in match.moves)
        played = riders_cards(match)
        for show in range(4):
            assert sum(map(len, played[3 * show : 3 * show + 3])) <= 5
        assert not {card.id for cards in played for card in cards} & {card.id for card in DECK}
        assert result_of(read_record(write_record(match), DECK)) == result_of(match)


def test_every_level_gets_the_same_fair_share():
    stables = [
        new_match(HorseShow, ["Ann"], DECK, rules=HouseRules(level)).state.rider.stable for level in ("easy", "hard")
    ]
    horses = [card for card in stables[0] if isinstance(card, Horse)]
    assert stables[0] == stables[1]
    assert (len(horses), len(stables[0])) == (16, 22)
    whole = sum(sum(horse.values) for horse in DECK.all(Horse))
    assert sum(sum(horse.values) for horse in horses) == pytest.approx(whole / 2, rel=0.03)


def test_a_harder_rider_wins_more_ribbons():
    def ribbons(level):
        games = (play_horse_show(DECK, ["Ann"], Random(seed), HouseRules(level, seed=seed)) for seed in range(50))
        return sum(match.state.ribbons[1] for match in games)

    assert ribbons("easy") < ribbons("fair") < ribbons("hard")


@pytest.mark.parametrize("level", ["easy", "fair", "hard"])
def test_its_choice_does_not_depend_on_the_others_entries(new_show, level):
    def choices(*lines):
        show = new_show(1, "keys", rules=HouseRules(level, seed=3))
        show.type(*lines)
        return riders_cards(show.match)

    weak, strong = choices("E1", "H1", "E2", "H2"), choices("E1", "H19, A1, A2", "E2", "pass")
    assert weak == strong
    assert all(weak)


@pytest.mark.parametrize("mode", ["table", "show", "keys"])
def test_one_child_plays_it_in_every_mode(new_show, mode):
    show = new_show(1, mode, rules=FAIR)
    if mode == "table":
        show.lay("E1")
        show.wait(1)
        assert "Tin" not in show.said
        show.lay("H1", ANN)
    elif mode == "show":
        show.show("E1"), show.show("H1")
    else:
        show.type("E1", "H1")
    show.wait(3 * (mode != "keys"))
    assert show.result["events"][0]["winner"] == "Gizmo"
    assert show.heard[-1].speech(Phrases()).startswith("Gizmo enters Tin Horse")
    assert not show.was_asked


def test_its_choice_survives_a_restart_an_undo_and_a_late_assist(new_show):
    show = new_show(1, "keys", rules=HouseRules("easy", seed=5))
    show.type("E1", "H1")
    first = riders_cards(show.match)
    show.referee.undo()
    show.type("E1")
    show.restart()
    show.type("H2", "A1")
    assert riders_cards(show.match) == first
    assert show.entries[0][0] == "H2 A1"


def test_it_picks_the_dealers_choice_that_it_hosts(new_show):
    show = new_show(1, "keys", rules=FAIR)
    show.type("E1", "H1", "E2", "H2", "E3", "H3")
    assert show.prompt.startswith("Ann: ")
    show.type("C1")
    picked = show.referee.lineup.type
    assert f"Gizmo picks {picked}." in show.said
    show.type("choose-dressage", "Gizmo: H9", "H4")
    assert "chooses its own cards" in show.said
    assert show.record["events"][3]["choice"] == picked != EventType.DRESSAGE


def test_it_gives_way_in_a_dead_heat_with_its_own_horses_original(new_show):
    show = new_show(1, "keys", rules=FAIR)
    (entry,) = show.match.state.with_riders_entry(show.match.deck.get("E1"), EventType.JUMPER, ())
    show.type("E1", ", ".join(original_id(card.id) for card in entry.cards))
    assert (show.result["events"][0]["winner"], show.result["events"][0]["by"]) == ("Ann", "ruling")


def test_a_tin_horse_is_favoured_like_its_original():
    state = new_match(HorseShow, ["Ann"], DECK, rules=FAIR).state
    modifiers = [modifier for event in DECK.all(Event) for modifier in event.modifiers]
    for tin in (card for card in state.rider.stable if not isinstance(card, Assist)):
        assert [m.fits(tin) for m in modifiers] == [m.fits(DECK.get(original_id(tin.id))) for m in modifiers]


def test_a_rematch_deals_it_another_stable():
    start = new_match(HorseShow, ["Ann"], DECK, rules=FAIR).state
    again = start.dealt_again(DECK, 2)
    assert again.rider.stable != start.rider.stable
    assert replace(again, rider=start.rider) == start


def test_a_head_start_is_in_her_sum_and_in_the_record(new_show):
    show = new_show(2, "keys", rules=HouseRules(head_start="ben=2"))
    show.type("E1", "H5", "H4")
    assert "Ben, Horse 4: 4 + 2 head start = 6" in show.said
    assert show.record["head_start"] == {"Ben": 2}
    assert show.result["house_rules"] == ["Ben has a head start of 2 points."]
    assert result_of(read_record(show.record, show.match.deck))["events"][0]["winner"] == "Ben"


@pytest.mark.parametrize(
    ("people", "rules", "complaint"),
    [
        ("Ann,Ben", HouseRules(head_start="Ben=4"), "Give 1 to 3"),
        ("Ann,Ben", HouseRules(head_start="Ben"), "not clear"),
        ("Ann,Ben", HouseRules(head_start="Ben=1,Ben=2"), "not clear"),
        ("Ann,Ben", HouseRules(head_start="Zoe=1"), "not in this game"),
        ("Ann,Ben", HouseRules("expert"), "easy, fair or hard"),
        ("Ann,Ben,Cleo,Dev", FAIR, "1 to 3 others"),
    ],
)
def test_unclear_house_rules_are_refused(people, rules, complaint):
    with pytest.raises(CompanionError, match=complaint):
        new_match(HorseShow, people.split(","), DECK, rules=rules)


def test_other_games_have_none():
    with pytest.raises(CompanionError, match="no computer rider"):
        new_match(Moonlight, ["Ann", "Ben"], load_deck("symbols"), rules=FAIR)


def test_a_record_cannot_swap_tin_cards_and_real_ones():
    record = write_record(play_horse_show(DECK, ["Ann"], Random(0), FAIR))
    entries = record["events"][0]["entries"]
    entries["Ann"], entries["Gizmo"] = entries["Gizmo"], entries["Ann"]
    with pytest.raises(CompanionError, match="not in Ann's stable"):
        read_record(record, DECK)
