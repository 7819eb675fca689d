"""Whatever is typed, a game goes on, is saved, and replays to the same record."""

import json
from contextlib import closing, suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion import score_record
from companion.decks.loading import load_deck
from companion.errors import CompanionError
from companion.session.commands import Redo, SetAddFirst, SetCoach, Strike, TypeLine, Undo
from companion.session.game_session import GameSession
from companion.session.game_setup import GameSetup
from companion.session.trace_file import TraceFile
from tests.fuzzing import fuzzed

PLAYERS = {"horse-show": "Ann,2,Zoë: B", "moonlight": "Ann,Anna", "leonardo": "Ann,2,Zoë: B", "bella": "Ann"}


def commands(game):
    deck = load_deck("horse-show" if game == "horse-show" else "symbols")
    cards = st.sampled_from([text for card in deck for text in (card.id, card.name, card.name[:3])])
    odd = st.sampled_from(["pass", "draw", "ribbon", "choose hunter", "seat-1", "", ":", ",", "²", "٣", "9" * 5000])
    word = st.one_of(cards, cards, odd, st.integers(-1, 21).map(str), st.text(max_size=6))
    words = st.lists(word, min_size=1, max_size=3).map(", ".join)
    named = st.tuples(st.sampled_from(["Ann", "an", "2", "zoë", "Zoë: B", "", "7"]), word).map(": ".join)
    lines = st.one_of(cards, cards, words, named, st.sampled_from("1234")).map(TypeLine)
    others = st.sampled_from([Undo(), Redo(), Strike(0), SetCoach(True), SetAddFirst(True), SetAddFirst(False)])
    return st.lists(st.one_of(lines, lines, lines, others), min_size=15, max_size=60)


@pytest.mark.parametrize("game", PLAYERS)
@fuzzed(8)
@given(data=st.data())
def test_any_lines_give_a_sound_game_or_a_clear_refusal(game, data, tmp_path):
    trace = tmp_path / "game.jsonl"
    with closing(GameSession.start(GameSetup(game, PLAYERS[game].split(","), mode="keys"), saved=False)) as session:
        session.write_trace(trace)
        for command in data.draw(commands(game)):
            with suppress(CompanionError):
                session.send(command)
            json.dumps(session.snapshot.to_json(), ensure_ascii=False)
    result = session.result()
    if "fault" not in result:
        assert score_record(result["record"]).items() <= result.items()
    with closing(GameSession.replay(TraceFile(trace), game)) as replay:
        assert not list(replay.read(TraceFile(trace)))
    assert replay.result() == result
