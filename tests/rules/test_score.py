import copy
import json
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion import CompanionError, limits, load_deck, score_record
from companion.actions.scoring import outcome, replay, replay_file, story
from companion.core.records import result_of, write_record
from companion.decks.snapshots import snapshot
from companion.simulation.games.horse_show.playing import play_horse_show
from companion.simulation.games.leonardo import play_leonardo
from companion.simulation.games.moonlight import play_moonlight
from tests.fuzzing import fuzzed
from tests.rules.plain import SHOW, event

GOOD = {"game": "horse-show", "players": ["Ann", "Ben"], "events": [event("E01", "H01", "H02")]}
TEXT = json.dumps(GOOD)


def test_a_bad_record_is_named_and_the_others_are_still_scored_and_saved(cli, tmp_path):
    good, bad = tmp_path / "good.json", tmp_path / "bad.json"
    good.write_text(TEXT)
    bad.write_text(json.dumps(GOOD | {"events": GOOD["events"] * 2}))
    ran = cli("score", bad, good, "--json", "--save")
    assert ran.code == 2 and f"{bad}: event 2: " in ran.err and "already been used" in ran.err
    assert (ran.json[0].keys(), ran.json[1]["status"]) == ({"file", "error"}, "playing")
    assert len(cli("history", "--json").json) == 1


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        json.dumps({"status": "playing", "record": GOOD}).encode(),
        json.dumps(GOOD | {"version": 1, "status": "playing", "note": "[" * 50}).encode(),
        TEXT.replace('"H01"', '"h01"').replace('"Ann":', '"ANN":').encode(),
    ],
    ids=["mark", "utf-16", "result", "other keys", "case"],
)
def test_forms_of_one_record(tmp_path, data):
    (tmp_path / "game.json").write_bytes(data)
    assert result_of(replay_file(tmp_path / "game.json").match) == score_record(GOOD)


BAD = {
    "is empty": " \n",
    "line 1, column 43": TEXT[:45],
    "is not text": "\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    "not a game record": "[1, 2]",
    "over the limit of 2 MB": " " * limits.RECORD_BYTES + TEXT,
    "nested far deeper": "[" * 1_000_000,
    "far too long": '{"game": ' + "9" * 5000 + "}",
    "stands twice": TEXT.replace('"Ben": ', '"Ann": '),
    "has version 2": json.dumps(GOOD | {"version": 2}),
    'Did you mean "horse-show"': json.dumps(GOOD | {"game": "horseshow"}),
    "is named twice": json.dumps(GOOD | {"players": ["Zoë", "ZOE\u0308"]}),
    "over 60 characters": json.dumps(GOOD | {"players": ["Ann", "B" * 61]}),
    "cannot be shown": json.dumps(GOOD | {"players": ["Ann", "\x1b[2J"]}),
    "2 to 4 players, not 5": json.dumps(GOOD | {"players": list("ABCDE")}),
    '"started" is not a date': json.dumps(GOOD | {"started": "01/02/2026"}),
    "not a list of 1 to": json.dumps(GOOD | {"deck": {"kind": "horse-show", "cards": []}}),
    "an earlier card": json.dumps(GOOD | {"deck": {"kind": "symbols", "cards": [{"id": "a", "name": "A"}] * 2}}),
    "needs a horse-show deck": json.dumps(GOOD | {"deck": {"kind": "symbols", "cards": [{"id": "a", "name": "A"}]}}),
}


@pytest.mark.parametrize("reason", BAD)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, reason):
    path = tmp_path / "game.json"
    path.write_bytes(BAD[reason].encode("latin-1"))
    with pytest.raises(CompanionError, match=reason) as refusal:
        replay_file(path)
    assert str(path) in refusal.value.cause and refusal.value.remedy


def test_a_missing_file_and_a_folder(cli, tmp_path):
    ran = cli("score", tmp_path / "none.json", tmp_path)
    assert ran.code == 2 and "no such file" in ran.err and "cannot be read" in ran.err


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=5)
    | st.sampled_from(["Ann", "S01", "H01"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5) | st.just("Ann"), inner, max_size=3)
    ),
    max_leaves=4,
)
RECORDS = [
    write_record(play_horse_show(load_deck("horse-show"), ["Ann", "Ben"], Random(1))),
    write_record(play_moonlight(load_deck("symbols"), ["Ann", "Ben"], Random(1), 4)),
    write_record(play_leonardo(load_deck("symbols"), ["Ann", "Ben"], Random(1))),
    {"game": "bella", "players": ["Ann"], "card": "S01"},
    GOOD | {"events": [event("mud", "star J1")], "deck": snapshot(SHOW) | {"cards": snapshot(SHOW)["cards"][104::3]}},
]


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@fuzzed(120)
@given(st.sampled_from(RECORDS), st.integers(0, 999), JSON)
def test_any_json_anywhere_in_a_record_is_scored_or_refused(record, place, value):
    record = copy.deepcopy(record)
    holders = list(places(record))
    holder, key = holders[place % len(holders)]
    holder[key] = value
    with suppress(CompanionError):
        match = replay(record)
        assert json.dumps([result_of(match), story(match), outcome(match)])


@fuzzed(120)
@given(st.integers(0, len(TEXT)), st.binary(max_size=20), st.integers(0, len(TEXT)))
def test_any_bytes_are_scored_or_refused(tmp_path_factory, start, noise, end):
    path = tmp_path_factory.getbasetemp() / "noise.json"
    path.write_bytes(TEXT.encode()[:start] + noise + TEXT.encode()[end:])
    with suppress(CompanionError):
        assert replay_file(path).match.status == "playing"
