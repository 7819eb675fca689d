import json
from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from companion.core.game import IllegalMove
from companion.core.match import Match
from companion.core.records import result_of, write_record
from companion.decks.loading import load_deck
from companion.games.registry import read_record
from companion.simulation.games.horse_show.playing import play_horse_show
from companion.simulation.games.leonardo import play_leonardo
from companion.simulation.games.moonlight import play_moonlight
from tests.rules.plain import NAMES

SHOW, SYMBOLS = load_deck("horse-show"), load_deck("symbols")


def games(play, deck, players):
    """Each is also written as a record, read back and told."""
    for seed in range(20):
        match = play(deck, NAMES[:players], Random(seed))
        assert read_record(json.loads(json.dumps(write_record(match))), deck).states == match.states
        assert all(state.story()[0] for state in match.states[1:])
        assert match.winners and not any(state.winners for state in match.states[:-1])
        yield match


@pytest.mark.parametrize("players", [2, 3, 4])
def test_horse_show(players):
    for match in games(play_horse_show, SHOW, players):
        result = result_of(match)
        events, ribbons = result["events"], result["ribbons"]
        assert Counter(ribbons) == Counter(each["winner"] for each in events[:12] if each["winner"])
        leaders = [name for name in ribbons if ribbons[name] == max(ribbons.values())]
        assert len(events) == 12 + (len(leaders) > 1)
        assert len(result["winners"]) == 1 and result["winners"][0] in leaders
        for each in filter(lambda each: each["totals"], events):
            totals = list(each["totals"].values())
            assert each["totals"][each["winner"]] == max(totals)
            assert (each["by"] == "points") == (totals.count(max(totals)) == 1)
        trophies = [card for verdict in match.state.verdicts[:12] for card in verdict.trophy]
        assert len(trophies) == len(set(trophies))


@pytest.mark.parametrize("players", [2, 3, 4])
def test_moonlight(players):
    for match in games(lambda deck, names, rng: play_moonlight(deck, names, rng, rng.randint(4, 20)), SYMBOLS, players):
        flips = [line.move for line in match.moves]
        totals = [sum(flip.cards[seat].count for flip in flips if flip.tap == seat) for seat in range(players)]
        assert [stack.bonus.symbols for stack in match.state.stacks] == totals
        assert match.winners == tuple(seat for seat in range(players) if totals[seat] == max(totals))
        assert all(0 < stack.face_down <= stack.in_play for state in match.states[:-1] for stack in state.stacks)


@pytest.mark.parametrize("players", [2, 4, 6])
def test_leonardo(players):
    for match in games(play_leonardo, SYMBOLS, players):
        state, turns = match.state, [line.move for line in match.moves[1:]]
        for seat in range(players):
            played = (seat == 0) + sum(bool(turn.play) for turn in turns[(seat - 1) % players :: players])
            assert state.hands[seat] + state.stacks[seat] + played == 20
        assert min(state.stacks) >= 0 and {state.hands[seat] for seat in match.winners} == {min(state.hands)}


@pytest.mark.parametrize(
    ("play", "deck"), [(play_horse_show, SHOW), (play_moonlight, SYMBOLS), (play_leonardo, SYMBOLS)]
)
@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_changes_replays_the_same_and_can_be_undone(play, deck, seed):
    rng = Random(seed)
    match = play(deck, NAMES[:3], rng)
    moves, finished = [line.move for line in match.moves], match.states
    for _ in range(12):
        index, move = rng.randrange(len(match.moves)), rng.choice(moves)
        change = rng.choice(["correct", "insert", "strike", "undo", "redo"])
        with suppress(IllegalMove):
            getattr(match, change)(
                *{"correct": (index, move), "insert": (index, move), "strike": (index,)}.get(change, ())
            )
        again = Match(match.states[0], deck, match.log)
        assert (again.states, again.moves) == (match.states, match.moves)
        assert len(match.states) - 1 == (match.fault.index if match.fault else len(match.moves))
    while match.to_undo.action != "play":
        match.undo()
    assert match.states == finished[: len(match.states)]
