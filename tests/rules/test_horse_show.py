import pytest

from companion.core.game import IllegalMove
from companion.errors import CompanionError
from companion.games.registry import read_record
from tests.rules.plain import SHOW, event, show, won_by


def last(*events, players=2):
    return show(*events, players=players)["events"][-1]


def story(*events):
    return read_record({"game": "horse-show", "players": ["Ann", "Ben"], "events": list(events)}, SHOW).state.story()


@pytest.mark.parametrize(("players", "hosts"), [(2, "AAABBBAAABBB"), (3, "AAABBBCCCABC"), (4, "AAABBBCCCDDD")])
def test_hosts(players, hosts):
    result = show(*won_by("A" * 12, players), players=players)
    assert "".join(each["host"][0] for each in result["events"]) == hosts


def test_a_dealers_choice_keeps_its_modifiers_and_home_bonus():
    judged = last(event("choice", "star D1", "chip", choice="Dressage"))
    assert (judged["type"], judged["totals"]) == ("dressage", {"Ann": 5 + 3 + 2 + 1, "Ben": 4})


def test_only_the_host_gets_the_home_bonus():
    assert last(event("home", "star", "chip"))["totals"] == {"Ann": 4, "Ben": 2}
    assert last(*won_by("AAA"), event("home", "star", "chip"))["totals"] == {"Ann": 2, "Ben": 4}


def test_name_tag_and_main_event_modifiers_add_up_below_zero():
    assert last(event("mud", "star", "chip"))["totals"] == {"Ann": 2 + 1 - 4 - 2, "Ben": 2}


def test_the_main_event_dot_scores_nothing():
    assert last(event("E1", "star", "chip"))["totals"] == {"Ann": 2, "Ben": 2}


def test_sums_are_told_in_words():
    assert story(event("mud", "star J1", "chip"))[1:] == [
        "Ann, Star: 2 + 2 saddle + 1 favor − 4 penalty − 2 penalty = −1",
        "Ben, Chip: 2",
    ]
    assert "Ben, Chip: 4 + 3 lesson = 7" in story(event("choice", "twin", "chip D1", choice="dressage"))


def test_an_assist_of_another_type_scores_nothing_and_returns_to_the_stable():
    first = event("E13", "WA13 D1", "LB13")
    assert last(first)["totals"]["Ann"] == 5
    assert "Ann's Lesson 1 is for dressage, so it scores 0." in story(first)
    again = event("choice", "twin D1", "chip", choice="dressage")
    assert last(first, *won_by("AB"), again)["totals"]["Ann"] == 8


def test_a_tie_goes_to_the_highest_tb_among_the_top_only():
    judged = last(event("E1", "star", "chip", "LC1"), players=3)
    assert (judged["winner"], judged["by"]) == ("Ben", "tie-breaker")
    assert "Star has TB 17 and Chip has TB 30" in story(event("E1", "star", "chip"))[-1]


@pytest.mark.parametrize("winner", ["Ann", "Ben"])
def test_the_table_settles_equal_tbs(winner):
    judged = last(event("E1", "star", "twin", winner=winner.upper()))
    assert (judged["winner"], judged["by"]) == (winner, "ruling")


def test_a_losing_horse_and_assist_come_back_in_the_next_show():
    assert last(event("E13", "star J1", "WB13"), *won_by("AB"), event("home", "star J1", "LB9"))["winner"] == "Ann"


BARRED = {
    "Winner A1 has already won Cup 1": [*won_by("AAA"), event("E4", "WA1", "LB4")],
    "New Saddle has already won Cup 13": [event("E13", "WA13 J1", "LB13"), *won_by("AA"), event("E4", "WA4 J1")],
    "Loser B1 has already been played in this show": [*won_by("A"), event("E2", "WA2", "LB1")],
    "New Saddle has already been played in this show": [event("E1", "WA1", "LB1 J1"), event("E2", "WA2", "LB2 J1")],
    "Loser B1 is in Ben's stable": [*won_by("AAA"), event("E4", "LB1", "WB4")],
    "New Saddle is in Ann's stable": [event("E1", "WA1 J1", "LB1 J1")],
    "would be Ann's third assist in this show (J3)": [event("E1", "WA1 J1 D1"), event("E2", "WA2 J3")],
    "would be Ben's third assist in this show (J3)": [event("E1", "WA1", "LB1 J1 J2 J3")],
    "Cup 1 has already been used": [*won_by("A"), event("E1", "WA2", "LB2")],
}


@pytest.mark.parametrize(("reason", "events"), BARRED.items())
def test_a_barred_card_is_refused_unless_the_table_overrides(reason, events):
    with pytest.raises(IllegalMove) as refusal:
        show(*events)
    assert refusal.value.cause.startswith(f"event {len(events)}: ") and reason in refusal.value.cause
    assert "override" in refusal.value.remedy
    assert len(show(*events[:-1], events[-1] | {"override": True})["events"]) == len(events)


def test_two_more_assists_are_allowed_in_each_show():
    events = [event("E13", "WA13 J1 J2"), *won_by("AB"), event("E4", "WA4 J3 J4")]
    assert last(*events)["totals"] == {"Ann": 9}


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        (event("E2", "star chip"), "Ann enters 2 horses"),
        (event("E2", "J1"), "Ann enters no horses"),
        (event("E2", "star J1 J1"), "the same card twice"),
        (event("E2", "star E3"), "enters an event card"),
        (event("star", "chip"), "is a horse card, not an event card"),
        (event("E2", "nag"), "has no card 'nag'"),
        (event("E2", "star", "chip", "twin"), "'Cleo' is not in this game"),
        (event("choice", "star"), "is a dealer's choice, and no type was chosen"),
        (event("choice", "star", choice="polo"), "'polo' is no event type"),
        (event("E2", "star", choice="hunter"), "is jumper, not a dealer's choice"),
        (event("E2", "star", "twin"), "Ann and Ben tie on points and have equal TBs"),
        (event("E2", "star", "chip", winner="Ann"), "Ann is named as the winner, but"),
        (event("E2", "star", overide=True), 'Did you mean "override"'),
        ({"event": "E2", "entries": {"Ann": ["star"], "ann": ["chip"]}}, 'Ann is in "entries" twice'),
        ({"event": "E2"}, '"entries" is missing'),
    ],
)
def test_no_override_allows_what_cannot_be_judged(move, reason):
    for written in [move] if "overide" in move else [move, move | {"override": True}]:
        with pytest.raises(CompanionError) as refusal:
            show(*won_by("A"), written)
        assert str(refusal.value).startswith("event 2: ") and reason in str(refusal.value)


def test_a_lone_entrant_wins_and_with_none_nobody_does():
    result = show(event("mud", "star"), event("E2"))
    assert [(each["winner"], each["totals"]) for each in result["events"]] == [("Ann", {"Ann": -3}), (None, {})]
    assert result["ribbons"] == {"Ann": 1, "Ben": 0}


def test_a_player_who_sits_out_still_hosts_and_can_win():
    events = [*won_by("B" * 7), *(event(f"E{n}", f"WA{n}") for n in range(8, 13))]
    result = show(*events)
    assert (result["events"][-1]["host"], result["winners"], result["status"]) == ("Ben", ["Ben"], "finished")


def test_a_record_may_stop_anywhere():
    results = [show(*won_by("AB" * 6)[:count]) for count in (0, 11, 12)]
    assert [(each["status"], each["winners"]) for each in results] == [("playing", [])] * 2 + [("playoff", [])]


def test_a_playoff_starts_every_limit_afresh_and_is_no_ribbon():
    result = show(*won_by("BC" * 6, 3), event("E1", "", "WC2", "WB1 J1 J2"), players=3)
    assert (result["status"], result["winners"], result["events"][-1]["host"]) == ("finished", ["Cleo"], "Ann")
    assert result["ribbons"] == {"Ann": 0, "Ben": 6, "Cleo": 6}


def test_the_dealer_has_the_home_advantage_in_a_playoff():
    assert show(*won_by("AB" * 6), event("home", "star", "chip"))["winners"] == ["Ann"]


@pytest.mark.parametrize(
    ("winners", "move", "reason"),
    [
        ("BC" * 6, event("E13", "WA13", "WB13", "WC13"), "Ann is not in the playoff"),
        ("BC" * 6, event("E13", "", "star", "star"), "Star is in Ben's stable"),
        ("BC" * 6, event("E13", "", "star J1 J2 J3", "chip"), "third assist"),
        ("B" * 12, event("E13", "WA13"), "already over"),
    ],
)
def test_an_illegal_thirteenth_event(winners, move, reason):
    with pytest.raises(IllegalMove, match=f"event 13: .*{reason}"):
        show(*won_by(winners, 3), move, players=3)
