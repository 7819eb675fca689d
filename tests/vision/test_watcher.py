"""Watching a table that is never still. All pictures are simulated."""

import itertools
import math
from dataclasses import replace
from statistics import fmean

import numpy as np
import pytest

from companion.core.cards import SEAT_CARDS
from companion.printing.faces import render_face
from companion.sightings import Outline
from companion.vision.watcher import Watcher
from devtools.simulation.face_scenes import printed
from devtools.simulation.photos import Camera
from devtools.simulation.reach_scenes import corners_in
from devtools.simulation.things import Hand, Laid

CAMERA = Camera((960, 540), 640, tilt=10, cloth="dark")
SEAT = Laid(printed(SEAT_CARDS[0]), -220, 60, 4)


class Table:
    """Every look has a seat card in it, and an arm that never rests."""

    def __init__(self, reader, camera=CAMERA):
        self.camera, self.watcher, self.looks = camera, Watcher(reader), itertools.count()

    def look(self, *things, times=1):
        for look in itertools.islice(self.looks, times):
            arm = Hand(150 + 25 * math.sin(look * 2), 40 + 20 * math.cos(look * 2), angle=30)
            view = self.watcher.look(self.camera.photograph([SEAT, *things, arm], look), look / 5)
        self.bare = lambda card: fmean(view.bare.contain(Outline(tuple(corners_in(self.camera, card))).points()))
        return {each.card: each for each in view.sightings if each.card != SEAT_CARDS[0]}


@pytest.fixture
def table(deck_reader):
    table = Table(deck_reader)
    table.look(times=2)
    return table


@pytest.fixture
def one(show_cards):
    return show_cards[0]


@pytest.fixture
def other(show_cards):
    return show_cards[12]


def test_a_card_is_reported_at_once_then_repeated_and_gone_when_taken(table, one):
    card = Laid(printed(one), -40, 0, 20)
    first = table.look(card)[one]
    assert first.fresh
    assert max(map(math.dist, first.corners, corners_in(CAMERA, card))) < 0.03 * first.width
    at_rest = table.look(card)[one]
    assert table.look(card, times=3)[one] == replace(at_rest, fresh=False)
    assert table.look() == {}


def test_a_swaying_card_has_fresh_corners_in_every_look(table, one):
    for step in range(6):
        card = Laid(printed(one), -60 + step, 0.5 * step, 0.3 * step)
        sighting = table.look(card)[one]
        assert sighting.fresh
        assert max(map(math.dist, sighting.corners, corners_in(CAMERA, card))) < 0.03 * sighting.width


def test_a_card_laid_exactly_on_another_takes_its_place(table, one, other):
    table.look(Laid(printed(one), -40, 0), times=2)
    assert set(table.look(Laid(printed(other), -40, 0))) == {other}


def test_a_tucked_card_is_named_in_the_second_look(table, one, other):
    seen = table.look(Laid(printed(other), -60, -32), Laid(printed(one), -60, 0, 2), times=2)
    assert {card: each.by for card, each in seen.items()} == {one: "qr", other: "face"}


def test_an_edge_slid_under_a_resting_card_is_reported_steadily_until_it_goes(table, one, other):
    top, under = Laid(printed(one), -60, 0), Laid(printed(other), -60, -9)
    table.look(top, times=12)
    edge = table.look(under, top, times=3)[None]
    assert table.look(under, top, times=4)[None].corners == edge.corners
    assert set(table.look(top)) == {one}


def test_grey_cards_that_land_together_on_a_grey_table_are_not_taken_for_its_pattern(deck_reader, show_cards):
    camera, watcher = replace(CAMERA, cloth="light"), Watcher(deck_reader)
    cards = [Laid(printed(card), 85 * (at % 4) - 130, 110 * (at // 4) - 55) for at, card in enumerate(show_cards[:8])]
    for look in range(14):
        photo = camera.photograph([SEAT, *(cards if look > 10 else [])], look).mean(axis=2, keepdims=True)
        view = watcher.look(np.dstack([150 + photo / 4] * 3).astype(np.uint8), look / 5)
    assert {seen.card for seen in view.sightings} >= set(show_cards[:8])


def shaken(picture, look):
    return np.roll(picture, (4 * (-1) ** look, 5 * (-1) ** (look // 2)), axis=(0, 1))


def banded(picture, look):
    gains = 0.8 + 0.2 * np.sin(np.arange(len(picture)) / 16 + 2.6 * look)
    return (picture * gains[:, None, None]).astype(np.uint8)


def banded_and_turned(picture, look):
    return np.rot90(banded(picture, look)).copy()


@pytest.fixture
def without_glances(deck_reader, monkeypatch):
    """As for a code that is too blurred or too far off for anything but a full search."""
    monkeypatch.setattr(deck_reader, "glance", lambda *_: ())


@pytest.mark.usefixtures("without_glances")
@pytest.mark.parametrize("fault", [shaken, banded, banded_and_turned])
def test_a_camera_fault_is_not_taken_for_movement_that_puts_off_the_search(deck_reader, one, fault):
    watcher, camera = Watcher(deck_reader), replace(CAMERA, cloth="wood")
    empty, played = (camera.photograph(each) for each in ([SEAT], [SEAT, Laid(printed(one), 60, -60)]))
    for look, picture in enumerate([empty] * 8 + [played] * 3):
        view = watcher.look(fault(picture, look), look / 5)
    assert one in [each.card for each in view.sightings]


@pytest.mark.usefixtures("without_glances")
def test_a_card_is_found_on_a_pile_right_beside_a_hand_of_cards(deck_reader, show_cards):
    table, (below, above, held) = Table(deck_reader), show_cards[:3]
    for look in range(18):
        sway = 2 * math.sin(look * 0.8)
        pile = Laid(printed(below), -80 + sway, -50) if look < 10 else Laid(printed(above), -80, -50, 8)
        seen = table.look(pile, Laid(printed(held), -14, -50 + sway))
    assert above in seen


def test_a_card_is_known_by_its_face_while_its_code_is_covered(table, one):
    card = Laid(np.asarray(render_face(one, copy=3, dpi=150))[..., ::-1].copy(), -80, -60)
    table.look(card, times=2)
    covered = table.look(card, Hand(-80, 0, angle=10), times=2)[one]
    assert (covered.by, covered.copy) == ("face", 0)
    uncovered = table.look(card)[one]
    assert (uncovered.by, uncovered.copy) == ("qr", 3)


@pytest.mark.parametrize("cloth", ["dark", "wood", "patterned"])
@pytest.mark.parametrize("change", [{}, {"shift": (23, -17)}, {"brightness": 0.6, "warmth": 0.25}], ids=str)
def test_the_table_shows_where_a_card_was_taken_but_not_where_it_is_covered(deck_reader, one, cloth, change):
    table, card = Table(deck_reader, replace(CAMERA, cloth=cloth)), Laid(printed(one), -70, -40)
    table.look(card)
    table.camera = replace(table.camera, **change)
    assert one in table.look(card, times=2)
    assert table.look(card, Hand(-70, -40, angle=-90), times=2) == {}
    assert table.bare(card) < 0.2
    table.look()
    assert table.bare(card) > 0.8


def test_a_covered_lens_does_not_mean_that_the_cards_have_left(table, one):
    card = Laid(printed(one), -40, 0)
    table.look(card)
    view = table.watcher.look(np.full((540, 960, 3), 8, np.uint8), 0.7)
    assert view.sightings == ()
    assert 1 not in view.bare.cells


@pytest.mark.parametrize("size", [(1, 1), (3, 2000), (2000, 3), (121, 161)])
def test_pictures_of_any_size_are_survived(deck_reader, size):
    watcher, noise = Watcher(deck_reader), np.random.default_rng(0)
    for look in range(3):
        assert watcher.look(noise.integers(256, size=(*size, 3), dtype=np.uint8), look / 5).sightings == ()


def test_an_edge_that_came_hidden_under_a_sliding_card_is_reported_once_they_rest(table, one, other):
    for x in range(-220, -60, 20):
        table.look(Laid(printed(other), x, 0), Laid(printed(one), x, 0))
    assert len(table.look(Laid(printed(other), -60, -7), Laid(printed(one), -60, 0), times=3)) == 2


@pytest.mark.parametrize("table_width", [900, 1100, 1300])
def test_a_card_is_found_at_once_on_a_wide_table_with_no_seat_card_in_view(deck_reader, one, other, table_width):
    camera, watcher = Camera((1280, 720), table_width, tilt=10, blur=1), Watcher(deck_reader)
    first, second = Laid(printed(one), -200, 0), Laid(printed(other), 50, 10, 187)
    for look, cards in enumerate([[first]] * 4 + [[first, second]] * 2):
        view = watcher.look(camera.photograph(cards, look), look / 5)
    assert {each.card for each in view.sightings} == {one, other}


def test_a_region_too_small_for_a_card_holds_none(deck_reader, one):
    frame = Camera((1280, 720), 900).photograph([Laid(printed(one), -200, 0)])
    assert deck_reader.read(frame, (900, 300, 950, 350), deck_reader.read(frame).sightings).sightings == ()
