import pytest

from companion.core.bonus_pile import BonusPile
from companion.errors import CompanionError
from companion.games.registry import read_record
from tests.rules.plain import NAMES, SYMBOLS, symbols

DRAW, PASS = {"draw": True}, {}


def flip(cards, tap=None):
    return {"cards": dict(zip(NAMES, cards.split(), strict=False)), **({"tap": tap} if tap else {})}


def moonlight(sizes, *rounds):
    return symbols("moonlight", len(sizes), stacks=dict(zip(NAMES, sizes, strict=False)), rounds=list(rounds))


def leonardo(*turns, players=2, start="h1"):
    """A turn that is only an id is a play."""
    turns = [{"play": turn} if isinstance(turn, str) else turn for turn in turns]
    return symbols("leonardo", players, start=start, turns=turns)


@pytest.mark.parametrize("cards", ["h3 m3", "h3 h1", "h3 h3"])
def test_a_tap_wins_the_players_own_card_by_kind_or_number(cards):
    bonus = moonlight([4, 4], flip(cards, "Ann"))["bonus"]
    assert bonus == {"Ann": {"cards": 1, "symbols": 3}, "Ben": {"cards": 0, "symbols": 0}}


@pytest.mark.parametrize("cards", ["s1 h3 m3", "blank blank h1", "blank h1 m2"])
def test_a_tap_needs_a_match_of_ones_own_card(cards):
    with pytest.raises(CompanionError, match=r"round 2: Ann may not tap: .* matches no other card"):
        moonlight([4, 4, 4], flip("h1 h1 h1"), flip(cards, "Ann"))


def test_moonlight_ends_when_a_stack_is_emptied_for_the_third_time():
    assert moonlight([4, 20], *[flip("h1 m2")] * 11)["status"] == "playing"
    result = moonlight([4, 20], *[flip("h1 m2")] * 12)
    assert (result["status"], result["winners"]) == ("finished", ["Ann", "Ben"])
    with pytest.raises(CompanionError, match="round 13: The game is already over"):
        moonlight([4, 20], *[flip("h1 m2")] * 13)


def test_everyone_shuffles_and_passes_are_counted_for_each_player():
    # Ann empties her 4; Ben has won two, so he empties his 3 next, and twice more.
    rounds = [*[flip("h1 h2", "Ben")] * 2, *[flip("h1 m2")] * 11]
    record = {"game": "moonlight", "players": ["Ann", "Ben"], "stacks": {"Ann": 4, "Ben": 5}, "rounds": rounds}
    states = read_record(record, SYMBOLS).states
    assert [number for number, state in enumerate(states) if state.shuffle_due] == [4, 7, 10, 13]
    assert [state.status for state in states[-2:]] == ["playing", "finished"]
    assert "shuffle" in states[4].story()[-1]


def test_moonlight_ends_when_a_player_has_only_her_bonus_pile_and_symbols_beat_cards():
    result = moonlight([4, 20], *[flip("h4 h4", "Ben")] * 2, *[flip("h1 h4", "Ann")] * 4)
    assert (result["status"], result["winners"]) == ("finished", ["Ben"])
    assert result["bonus"] == {"Ann": {"cards": 4, "symbols": 4}, "Ben": {"cards": 2, "symbols": 8}}


def test_a_bonus_pile_counts_twins_and_no_blank():
    pile = BonusPile(tuple(map(SYMBOLS.get, ["h3", "h3", "m1", "blank"])))
    assert (pile.by_symbol, str(pile)) == ({"heart": 6, "moon": 1}, "7 symbols on 4 cards")


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        ({"stacks": {"Ann": 3, "Ben": 4}}, "Ann's stack has 3 cards"),
        ({"stacks": {"Ann": 4, "Ben": 21}}, "Ben's stack has 21 cards"),
        ({"stacks": {"Ann": 4}}, "Ben has no stack"),
        ({"stacks": {"Ann": 4.5, "Ben": 4}}, "a whole number"),
        ({"rounds": [flip("h1")]}, "round 1: Ben has no card"),
        ({"rounds": [flip("h1 h2", "Cleo")]}, "round 1: 'Cleo' is not in this game"),
        ({"round": []}, 'Did you mean "rounds"'),
    ],
)
def test_a_malformed_moonlight_record(record, reason):
    with pytest.raises(CompanionError, match=reason):
        symbols("moonlight", **record)


def test_a_whole_number_may_have_a_point():
    assert moonlight([4.0, 4], *[flip("h1 h2", "Ann")] * 4)["status"] == "finished"


def test_the_oldest_starts_from_his_stack_and_the_next_player_moves():
    result = leonardo("h2", players=3)
    assert result["hands"] == {"Ann": 7, "Ben": 6, "Cleo": 7}
    assert result["stacks"] == {"Ann": 12, "Ben": 13, "Cleo": 13}


def test_a_card_must_match_the_last_that_anyone_played():
    result = leonardo("h2", DRAW, DRAW | {"play": "m2"}, players=3)
    assert result["hands"] == {"Ann": 7, "Ben": 6, "Cleo": 8}
    assert result["stacks"] == {"Ann": 11, "Ben": 13, "Cleo": 12}


def test_the_first_empty_hand_wins():
    assert leonardo(*["h1"] * 12)["winners"] == []
    assert leonardo(*["h1"] * 13)["winners"] == ["Ben"]


@pytest.mark.parametrize(
    ("turns", "reason"),
    [
        (["h2", "m1"], r"turn 2: Ann's Moon 1 \(1 moon\) does not match 2 hearts"),
        ([DRAW | {"play": "blank"}], "turn 1: .* does not match"),
        ([PASS], "turn 1: Ben may not pass with 13 cards in the stack"),
        ([DRAW] * 26, "turn 26: Ann cannot draw from an empty stack"),
        (["h1"] * 14, "turn 14: The game is already over"),
        ([{"start": "h1"}], "turn 1: The game has exactly one start card"),
        ([{"draws": True}], 'turn 1: .*Did you mean "draw"'),
        ([{"recount": "Ann", "hand": 21}], "turn 1: Ann cannot hold 21 cards"),
    ],
)
def test_an_illegal_turn(turns, reason):
    with pytest.raises(CompanionError, match=reason):
        leonardo(*turns)


def test_turns_need_a_start():
    with pytest.raises(CompanionError, match='"start"'):
        leonardo("h1", start=None)


def test_a_blocked_game_goes_to_the_fewest_cards_and_ties_share():
    drawn = [DRAW] * 25  # Ann then holds 19, and Ben 20.
    assert leonardo(*drawn, PASS)["status"] == "playing"
    assert leonardo(*drawn, PASS, PASS)["winners"] == ["Ann"]
    assert leonardo(*drawn, PASS, "h1", PASS)["status"] == "playing"
    assert leonardo(*drawn, PASS, "h1", PASS, PASS)["winners"] == ["Ann", "Ben"]


@pytest.mark.parametrize(("hand", "stack"), [(10, 10), (7, 13), (3, 13), (20, 0)])
def test_a_recount_moves_cards_between_hand_and_stack_and_takes_no_turn(hand, stack):
    result = leonardo(DRAW, {"recount": "Ben", "hand": hand}, "h2")
    assert (result["hands"], result["stacks"]["Ben"]) == ({"Ann": 6, "Ben": hand}, stack)


@pytest.mark.parametrize(("card", "message"), [("h1", "Be kind."), ("h2", "")])
def test_bella_shows_a_message_invents_none_and_has_no_winner(card, message):
    result = symbols("bella", 1, card=card)
    assert (result["status"], result["winners"], result["message"]) == ("finished", [], message)


@pytest.mark.parametrize(("game", "players"), [("moonlight", 1), ("moonlight", 5), ("leonardo", 1), ("bella", 2)])
def test_each_game_has_its_number_of_players(game, players):
    with pytest.raises(CompanionError, match=f"not {players}"):
        symbols(game, players)
