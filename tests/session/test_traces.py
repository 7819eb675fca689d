"""Writing a game's trace, and replaying it."""

import json
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.decks.loading import load_deck
from companion.games.horse_show.rules import TableRibbon
from companion.session.commands import Answer, Correct, Insert, Redo, Strike, TypeLine, Undo
from companion.session.corrections import Correction
from companion.session.game_session import GameSession
from companion.session.game_setup import GameSetup
from companion.session.opening import Opening
from companion.sources.opening import open_source
from companion.storage.history import SavedGame
from tests.fuzzing import fuzzed

SAMPLES = Path(__file__).parents[2] / "samples"
BY_KEYS = ("play", "horse-show", "--players", "Ann,Ben", "--mode", "keys", "--json")


def replayed(cli, trace, *options, game="horse-show"):
    done = cli("play", game, "--source", trace, "--json", *options)
    assert done.code == 0 and "differs" not in done.err, done.err
    return done.json


def test_a_filmed_game_with_keys_pressed_in_it_replays_exactly_and_without_opencv(tmp_path, home):
    said, trace = [], tmp_path / "game.jsonl"
    with closing(GameSession.start(GameSetup(players=("Ann", "Ben", "Cleo")))) as session:
        session.write_trace(trace)
        session.subscribe(lambda update: said.extend(update.said), essential=True)
        for _ in session.read(open_source(str(SAMPLES / "first-show.mp4"))):
            if session.snapshot.moves:
                session.send(Answer(session.snapshot.question.id, 3))
                break
    assert [event["by"] == "table" for event in session.result()["events"]] == [False, True]
    assert trace.read_bytes() == (home / "last-game.jsonl").read_bytes() and str(Path.home()) not in trace.read_text()

    without_opencv = "import sys; sys.modules['cv2'] = None; from companion.cli.main import main; main()"
    arguments = ["play", "horse-show", "--source", home / "last-game.jsonl", "--json"]
    replay = json.loads(subprocess.run([sys.executable, "-c", without_opencv, *arguments], capture_output=True).stdout)
    assert replay.items() >= session.result().items()
    assert replay["said"] == [{"at": each.at, "kind": each.kind, "text": each.text} for each in said]
    assert trace.read_bytes() == (home / "last-game.jsonl").read_bytes()


def test_corrections_taught_cards_and_other_names_survive_a_replay(cli, tmp_path):
    whole = load_deck("horse-show")
    without_kazoo = replace(whole, cards=tuple(card for card in whole if card.name != "Kazoo"))
    with closing(GameSession.start(GameSetup(players=("Ann", "Ben"), mode="keys"), without_kazoo)) as session:
        session.write_trace(tmp_path / "game.jsonl")
        session.add_cards(whole)
        for line in ("E01", "Ben: Kazoo", "Ann: Rocket", "1", "1"):
            session.send(TypeLine(line))
        session.send(Undo())
        form = Correction(session, session.saved_game().match, 1).form()
        form.enter("Ribbon given to", "b")
        form.choices[0].do()
    record = replayed(cli, tmp_path / "game.jsonl", "--players", "Ben,Zoë")["record"]
    kazoo = next(card.id for card in whole if card.name == "Kazoo")
    assert record["events"] == [{"event": "E01", "entries": {"Ben": ["H01"], "Zoë": [kazoo]}}, {"winner": "Zoë"}]


def test_the_trace_of_a_resumed_game_holds_the_moves_before_it(cli, tmp_path, home):
    cli("play", "moonlight", "--players", "Ann,Ben", "--stacks", "5,7", "--mode", "keys", stdin="apple, harm\n2\n")
    resumed = cli("resume", "--trace", tmp_path / "more.jsonl", "--json", stdin="harm, apple\n").json
    assert len(resumed["record"]["rounds"]) == 2 and (home / "game-before.jsonl").exists()
    assert replayed(cli, tmp_path / "more.jsonl", game="moonlight")["record"] == resumed["record"]
    assert cli("resume", "--json").json["record"] == resumed["record"]
    assert "does not begin where" in cli("resume", "--source", tmp_path / "more.jsonl").err


def test_a_card_drawn_by_chance_is_the_same_in_the_replay(cli, home):
    drawn = cli("play", "bella", "--mode", "keys", "--json", stdin="1\n").json["card"]
    assert [replayed(cli, home / "last-game.jsonl", game="bella")["card"] for _ in range(3)] == [drawn] * 3


def test_a_count_replays(cli, tmp_path):
    counted = cli("count", SAMPLES / "bonus-pile.jpg", "--trace", tmp_path / "pile.trace", "--json").json
    assert counted["cards"] and cli("count", "--source", tmp_path / "pile.trace", "--json").json == counted


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:-9], "line 4"),
        (lambda text: "", "is empty"),
        (lambda text: "[1]\n" + text, "not a trace"),
        (lambda text: text.replace('"trace":1', '"trace":2'), "version 2"),
        (lambda text: text.replace('"game":"horse-show"', '"game":"count"'), "companion count"),
        (lambda text: text.replace('"players":["Ann","Ben"]', '"players":7'), "damaged"),
        (lambda text: text.replace('"log":[]', '"log":[{"action":"undo","move":null,"index":0,"at":0}]'), "damaged"),
        (lambda text: text.replace('"claims":{}', '"claims":{"0":[[NaN,0],[0,0],[0,0],[0,0]]}'), "damaged"),
        (lambda text: text.replace('"seat":null', '"seat":"Ann"'), "a command in the trace is damaged"),
        (lambda text: text.replace("OfferCards", "SaveCount"), "a command in the trace is damaged"),
    ],
)
def test_a_damaged_trace_is_refused_before_anything_is_saved(cli, tmp_path, spoil, cause):
    trace = tmp_path / "game.jsonl"
    cli(*BY_KEYS, "--trace", trace, stdin="E01\nH01\nH02\n")
    trace.write_text(spoil(trace.read_text()))
    done = cli("play", "horse-show", "--source", trace, "--json")
    assert done.code == 2 and cause in done.err and "game.jsonl" in done.err
    assert len(cli("history", "--json").json) == 1


def test_a_trace_that_cannot_be_begun_is_refused(cli, tmp_path):
    done = cli(*BY_KEYS, "--trace", tmp_path)
    assert done.code == 2 and "is a folder" in done.err


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a disk that is always full")
def test_a_full_disk_ends_the_trace_and_not_the_game(cli):
    done = cli(*BY_KEYS, "--trace", "/dev/full", stdin="E01\nH01\nH02\n")
    assert len(done.json["events"]) == 1 and done.err.count("The trace ends here") == 1


ANY_JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 70)
    | st.floats()
    | st.sampled_from(["", "1", "H01", "E01", "undo", "x"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["0", "1", "2", "winner"]), inner),
    max_leaves=8,
)


def spoilt(value, data):
    """With one of its parts, at any depth, replaced by anything."""
    keys = list(value) if isinstance(value, dict) else range(min(len(value), 4)) if isinstance(value, list) else []
    if not keys or data.draw(st.integers(0, 5)) == 5:
        return data.draw(ANY_JSON)
    key, copy = data.draw(st.sampled_from(keys)), value.copy()
    copy[key] = spoilt(value[key], data)
    return copy


@pytest.fixture(scope="module")
def trace_of_every_command(tmp_path_factory):
    trace, match = tmp_path_factory.mktemp("trace") / "game.jsonl", GameSetup(players=("Ann", "Ben")).match()
    match.play(TableRibbon(0))
    place = ((0, 0), (60, 0), (60, 90), (0, 90))
    with closing(GameSession(SavedGame(match), None, Opening("table", claims={0: place}))) as session:
        session.write_trace(trace)
        session.add_cards(match.deck)
        typed = map(TypeLine, ["wish", "1", "Ben: H01", "Ann: H02", "Ann: 5", "Ben: ribbon"])
        for command in (*typed, Undo(), Redo(), Correct(0, {"winner": "2"}), Insert(0, {"winner": "1"}), Strike(1)):
            session.send(command)
    return [json.loads(line) for line in trace.read_text().splitlines()]


@fuzzed(20)
@given(data=st.data())
def test_any_damage_to_a_header_or_a_command_is_survived_or_refused(trace_of_every_command, cli, tmp_path, data):
    lines = list(trace_of_every_command)
    number = data.draw(st.just(0) | st.integers(0, len(lines) - 1))
    lines[number] = spoilt(lines[number], data)
    (tmp_path / "game.jsonl").write_text("\n".join(map(json.dumps, lines)))
    done = cli("play", "horse-show", "--source", tmp_path / "game.jsonl", "--json")
    assert "game.jsonl" in done.err if done.code else done.json["record"]
