import json
from random import Random

import pytest

from companion import CompanionError
from companion.decks.loading import load_deck
from companion.sightings import Patches, Sighting, View
from companion.tracking.traces import ViewCodec, command_line, header_line, read_header, read_lines
from devtools.simulation.families import family_game
from devtools.simulation.ideal_reader import ideal_views

DECK = load_deck("horse-show")


@pytest.fixture(scope="module")
def written():
    views = list(ideal_views(family_game("horse-show", 1, ["fans", "wobble", "restless-arm"], moves=1).film, 5))
    codec = ViewCodec(DECK)
    lines, replayed = zip(*map(codec.encode, views), strict=True)
    return views, list(lines), list(replayed)


def test_a_trace_replays_exactly_what_the_referee_was_given(written):
    views, lines, given = written
    assert list(read_lines([*lines, "", command_line(9.5, {"undo": 1})], DECK)) == [*given, (9.5, {"undo": 1})]
    for view, stored in zip(views, given, strict=True):
        assert stored.bare == view.bare and [each.card for each in stored.sightings] == [e.card for e in view.sightings]
        for one, other in zip(view.sightings, stored.sightings, strict=True):
            assert sum(one.corners, ()) == pytest.approx(sum(other.corners, ()), abs=0.8)


def test_half_an_hour_of_a_restless_table_is_under_five_megabytes(written):
    _, lines, _ = written
    assert sum(map(len, lines)) / len(lines) * 5 * 1800 < 5_000_000


def test_a_change_of_picture_size_and_a_doubt_survive():
    doubt = Sighting(((0, 0), (9, 0), (9, 12), (0, 12)), "art", candidates=DECK.cards[:2], confidence=0.5)
    views = [View(0, (64, 48), (doubt,), bare=Patches(b"\1\0", 2, 32)), View(1, (48, 64), (), photo=True)]
    codec = ViewCodec(DECK)
    assert list(read_lines([codec.encode(view)[0] for view in views], DECK)) == views


@pytest.mark.parametrize(("line", "cause"), [("[1]", "not a trace"), ('{"trace": 2}', "version 2")])
def test_a_header_is_checked(line, cause):
    assert read_header(header_line({"game": "bella"}))["game"] == "bella"
    with pytest.raises(CompanionError, match=cause):
        read_header(line)


def test_another_decks_trace_names_the_card_and_the_remedy(written):
    with pytest.raises(CompanionError, match=r"line \d+: the deck has no card .* \(--deck\)"):
        list(read_lines(written[1], load_deck("symbols")))


def test_any_damage_is_read_or_refused_with_its_line(written):
    chance, refused = Random(1), 0
    for _ in range(150):
        lines = [json.loads(line) for line in written[1][:4]]
        place = lines[chance.randrange(4)]
        while True:
            key = chance.choice(list(place) if isinstance(place, dict) else range(len(place)))
            if not (isinstance(place[key], list) and place[key] and chance.random() < 0.8):
                break
            place = place[key]
        place[key] = chance.choice([None, -1, 1e999, 10**30, "", "1:zz", [], {}, [[]], True, 0.5])
        try:
            assert len(list(read_lines(map(json.dumps, lines), DECK))) == 4
        except CompanionError as error:
            refused += str(error).startswith("line ")
    assert refused > 75


def test_a_grid_of_many_cells_with_no_size_is_refused():
    with pytest.raises(CompanionError, match="line 2 of the trace is damaged"):
        list(read_lines(['{"t": 0, "size": [64, 48], "seen": [], "grid": [64, 36, 0]}'], DECK))
