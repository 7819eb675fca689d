"""A few of the frozen traces. After a change that is meant, run `python -m devtools.corpus --freeze`."""

import pytest

from devtools.corpus.cases import actual, expected
from devtools.corpus.workspace import workspace


@pytest.mark.parametrize(
    "name",
    [
        "traces/horse-show/pixels-21",
        "traces/horse-show/part-14",
        "traces/moonlight/pixels-20",
        "traces/leonardo/pixels-20",
        "traces/count/pixels-20",
        "presented/horse-show/typed-corrected",
        "presented/moonlight/typed-corrected",
        "presented/leonardo/typed-corrected",
        "presented/bella/shown",
        "presented/count/two-players",
    ],
)
def test_a_frozen_trace_gives_exactly_what_it_gave(name):
    with workspace():
        assert actual(name).splitlines() == expected(name).splitlines()
