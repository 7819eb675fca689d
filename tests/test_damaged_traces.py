"""Whatever is changed in a trace, it is replayed or refused with a reason."""

import copy
import json
from pathlib import Path
from random import Random

import pytest

from tests.fuzzing import fuzzed

SAMPLES = Path(__file__).parents[1] / "samples"
COMMANDS = {
    "count": ("count",),
    "play": ("play", "horse-show", "--players", "Ann,Ben,Cleo", "--source"),
}
PHOTOS = {"count": "bonus-pile.jpg", "play": "event.jpg"}
TYPED = {"t": 9, "command": {"do": "OfferCards", "cards": ["H01"], "seat": 0}}
VALUES = [None, True, 0, -1, 7, 10**9, 1e300, float("nan"), "", "\ud800", "H01", "seat-6", "0:", [], {}, [0] * 8]


def places(value):
    """But for those inside the deck, which has its own tests."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        if key != "deck":
            yield from places(value[key])


@pytest.mark.parametrize("name", COMMANDS)
def test_any_value_anywhere(cli, tmp_path, name):
    path, random, codes = tmp_path / "trace.jsonl", Random(1), set()
    assert cli(*COMMANDS[name], SAMPLES / PHOTOS[name], "--trace", path, "--json").code == 0
    sound = [*map(json.loads, path.read_bytes().splitlines()), TYPED]
    for _ in range(fuzzed(25).max_examples):
        lines = copy.deepcopy(sound)
        holder, key = random.choice(list(places(random.choice(lines))))
        holder[key] = random.choice(VALUES)
        path.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
        done = cli(*COMMANDS[name], path, "--json")
        assert isinstance(done.json, dict) if done.code == 0 else done.code == 2 and done.err
        codes.add(done.code)
    assert codes == {0, 2}
