"""Which known card a sighting is, and what an unread outline turns out to be."""

from dataclasses import replace

import pytest

from companion.decks.loading import load_deck
from companion.sightings import View
from tests.ideal_table import ANN, BEN, Thing
from tests.tracking.watched import Watched

DECK, SYMBOLS = load_deck("horse-show"), load_deck("symbols")


def test_an_unread_card_that_lies_edge_to_edge_with_another_is_a_card_of_its_own(table):
    table.lay("H01")
    table.wait(1)
    table.lay(None, at=(63, 0))
    table.wait(0.5)
    assert table.names == ["H01", None]


def test_a_card_that_is_first_known_by_its_face_gets_its_copy_from_its_code(table):
    card = table.lay("H01", by="face", copy=0)
    table.wait(1)
    card.by, card.copy = "qr", 2
    table.wait(0.2)
    assert [each.track.copy for each in table.landed] == [2]


def test_the_rough_outline_of_an_unread_card_may_jump_about_while_it_lies_still(table):
    card = table.lay(None)
    for card.x in (0, 7, 0, 7, 0, 18, 0, 18, 18, 18):
        table.wait(0.1)
    assert [(each.time, each.lying) for each in table.landed] == [(0.9, True)]


def test_an_unread_card_is_forgiven_a_rougher_outline_than_a_named_one(table):
    table.lay(None, scale=1.13)
    table.wait(0.4)
    assert table.landed[0].status.flatness > 0.8


@pytest.mark.parametrize(("first_lands", "apart"), [(True, 30), (False, 200)])
def test_an_unread_card_is_not_taken_for_another_that_a_hand_has_just_covered(table, first_lands, apart):
    first = table.lay(None)
    table.wait(1 if first_lands else 0.1)
    first.covered = True
    table.lay(None, at=(apart, 0))
    table.wait(0.4)
    assert not (table.landed[-1].status.previous or table.landed[-1].came_from)


def test_a_covered_pass_card_is_not_forgotten(table):
    card = table.lay("pass")
    for card.covered in (False, True, False):
        table.wait(3)
    assert len(table.landed) == 1


def test_a_pass_card_that_has_long_gone_is_forgotten(table):
    card = table.lay("pass")
    table.wait(1)
    table.take(card)
    table.wait(3)
    assert len(table.tracker.landings) == len(table.tracker.tracks) == len(table.seats)


def test_an_unread_card_is_not_read_as_a_neighbour_that_lands_while_it_is_covered(table):
    unread = table.lay(None)
    table.wait(1)
    unread.covered = True
    table.lay("H01", at=(30, 0))
    table.wait(1)
    assert table.landed[0].lying


def test_an_unread_edge_that_still_shows_is_not_read_as_the_card_that_lands_on_it(table):
    edge = table.lay(None, at=(0, 21))
    table.wait(1)
    table.lay("H01")
    table.wait(0.3)
    assert table.landed[0].lying and table.landed[1].time > 1.8 and edge


@pytest.mark.parametrize("how", ["carried", "moved unseen"])
def test_a_card_that_is_laid_where_an_unread_one_lay_keeps_its_own_time(table, how):
    unread, card = table.lay(None), table.lay("H01", ANN, height=100 * (how == "carried"))
    table.wait(2)
    unread.covered = True
    if how == "carried":
        table.carry(card)
    card.x = card.y = 0
    table.wait(1.5)
    assert table.landed[-1].card == card.card and table.landed[-1].time > 2.5


def test_nothing_is_beneath_a_card_that_lands_where_the_table_has_shown(table):
    first = table.lay("H01")
    table.wait(1)
    table.take(first)
    table.wait(1)
    table.lay("H02")
    table.wait(0.4)
    assert table.landed[1].status.beneath is None


def test_a_card_is_not_beneath_one_that_lands_long_after_it_was_slid_away_under_a_hand(table):
    first, hand = table.lay("H01"), Thing(None, 0, 0, covered=True)
    table.wait(1)
    first.x, table.things = 200, [*table.things, hand]
    table.wait(3)
    table.take(hand)
    table.lay("H02")
    table.wait(0.4)
    assert table.landed[-1].status.beneath is None


def test_a_card_that_shows_beside_the_one_on_it_is_not_buried(table):
    table.lay("H01")
    table.wait(1)
    top = table.lay("A01", at=(30, 0))
    table.wait(1)
    assert table.landed[0].status.covers and not table.landed[0].buried and top


class TestTwins:
    @pytest.fixture
    def table(self):
        return Watched(deck=SYMBOLS)

    def test_a_twin_that_is_laid_nearly_where_the_other_is_buried_is_a_new_card(self, table):
        for name, across in (("S01", 0), ("S02", 0), ("S01", 4)):
            table.lay(name, at=(across, 0))
            table.wait(2.5)
        assert table.names == ["S01", "S02", "S01"]

    def test_a_card_on_top_may_be_nudged_as_far_as_that(self, table):
        card = table.lay("S01")
        for card.x in (0, 4):
            table.wait(1)
        assert table.names == ["S01"]

    def test_a_glimpse_of_a_twin_in_a_hand_does_not_move_a_covered_card(self, table):
        card = table.lay("S01")
        table.wait(1)
        card.covered, twin = True, table.lay("S01", ANN, "hand", height=150)
        table.wait(0.3)
        card.covered, twin.washed_out = False, True
        table.wait(1)
        assert len(table.landed) == 1 and table.landed[0].lying

    @pytest.mark.parametrize(("across", "by", "has_gone"), [(5, "qr", True), (5, "face", False), (30, "qr", False)])
    def test_a_card_has_left_a_pile_when_the_code_squarely_beneath_it_shows(self, table, across, by, has_gone):
        under = table.lay("S01")
        table.wait(1)
        top = table.lay("S02", at=(across, 0))
        table.wait(1)
        table.take(top)
        under.by, under.fingered, table.things = by, True, [Thing(None, 50, 0, covered=True), *table.things]
        table.wait(0.5)
        assert table.landed[1].status.cleared == has_gone


def test_a_card_that_is_carried_off_and_put_back_exactly_has_been_laid_again(table):
    card = table.lay("H01")
    table.wait(1)
    table.things.insert(0, Thing(None, 0, 0, covered=True))
    table.carry(card, ANN), table.carry(card)
    table.wait(0.4)
    assert table.names == ["H01", "H01"]


def test_a_horse_that_comes_out_a_little_off_from_under_its_assist_has_not_moved(table):
    horse = table.lay("H01")
    table.wait(1)
    assist = table.lay("A01")
    table.wait(1)
    table.take(assist)
    horse.x += 4
    table.wait(1)
    assert table.names == ["H01", "A01"]


def test_between_photos_a_card_may_shift_a_little_and_one_further_off_is_another(table):
    near, far = table.lay("H01", ANN), table.lay("pass", BEN)
    table.photograph()
    near.x, far.x = near.x + 15, far.x + 100
    table.photograph()
    assert table.names == ["H01", "pass", "pass"] and not table.landed[-1].status.previous


def test_in_a_photo_every_card_lies_on_the_table_and_was_laid_for_it():
    table = Watched(start=0)
    table.lay("H01", scale=1.3)
    table.photograph()
    table.lay("H02", ANN, scale=1.3)
    table.photograph()
    assert [(each.status.flatness, each.was_there) for each in table.landed] == [(1, False)] * 2


def test_the_reader_has_a_moment_to_find_what_was_there_at_the_start():
    table = Watched(start=0.3)
    for name, seat in (("H01", ANN), ("H02", BEN)):
        table.lay(name, seat)
        table.wait(0.5)
    assert [each.was_there for each in table.landed] == [True, False]


def test_a_face_whose_outline_is_no_cards_shape_does_not_land(table):
    seats = [each.sighting(table.camera) for each in table.seats]
    card = table.lay("H01", by="face").sighting(table.camera)
    a, b, c, d = card.corners
    card = replace(card, corners=((a[0] - 14, a[1] - 40), (b[0] + 14, b[1] - 40), c, d))
    for look in range(4):
        table.see(View(1 + look / 5, (1280, 720), (*seats, card)))
    assert not table.landed


@pytest.mark.parametrize("card", ["choose-jumper", "pass", "H01"])
def test_a_card_lands_although_the_pictures_come_seconds_apart(table, card):
    views, see = [], table.tracker.update
    table.tracker.update = lambda view: views.append(view) or []
    table.lay(card)
    table.wait(0.4)
    landed = [each for number in range(1, 4) for each in see(replace(views[-1], time=views[-1].time + 2 * number))]
    assert [each.card.id for each in landed] == [card]
