import cmath
import math

import pytest

from companion.decks.loading import load_deck
from companion.sightings import Patches, Sighting, View
from tests.ideal_table import ANN, BEN, Thing
from tests.tracking.watched import Watched


def low_camera(x, y):
    """Tilted by 55°, with a lens that bends straight lines."""
    depth = 1 - y * math.sin(math.radians(55)) / 900
    u, v = x / depth, y * math.cos(math.radians(55)) / depth
    bend = 1 - 0.06 * (u * u + v * v) / 640**2
    return 640 + u * bend, 360 + v * bend


def test_a_card_lands_when_it_stops_and_keeps_the_time_and_the_side(table):
    table.carry(table.lay("H01", BEN, "hand", height=80), ANN)
    stopped = table.time
    table.wait(0.3)
    (landing,) = table.landed
    assert landing.time == stopped and landing.status.flatness > 0.95
    assert landing.side.agreement(landing.spot, table.seat_places.places[BEN]) > 0.9


def test_from_a_low_camera_distances_are_true_and_a_card_in_the_air_does_not_land():
    table = Watched(low_camera)
    table.lay("H01", at=(0, -130)), table.lay("H02", at=(0, 122)), table.lay("H03", at=(252, 122))
    table.lay("H04", at=(-150, -60), height=260)
    table.wait(2)
    far, near, beside = table.landed
    assert (far.distance(near), near.distance(beside)) == pytest.approx((4, 4), abs=0.15)


def test_a_deck_printed_smaller_than_the_seat_cards_is_learnt(table):
    for n in range(1, 5):
        table.lay(f"H0{n}", at=(150 * n - 375, 0), scale=0.92)
        table.wait(1.5)
    assert table.landed[-1].status.flatness > 0.95


def test_bought_cards_may_have_any_size_and_be_landscape(table):
    table.lay("H01", by="art", scale=0.8)
    table.wait(0.3)
    assert table.names == ["H01"]


def sway(table, cards, looks=14, reach=4):
    for step in range(looks):
        for card in cards:
            card.x += reach * (-1) ** step
        table.wait(0.2)


@pytest.mark.parametrize("reach", [4, 12])
def test_a_card_that_trembles_under_a_finger_lands_once_and_is_not_held(table, reach):
    sway(table, [table.lay("H01")], reach=reach)
    table.wait(1)
    (landing,) = table.landed
    assert landing.lying and landing.time < 1.2 and not landing.status.among_held_cards


def test_cards_that_sway_together_are_held_until_they_have_lain_still(table):
    sway(table, [table.lay(f"H0{n}", ANN, "hand", at=(25 * n, 0)) for n in (1, 2, 3)])
    assert [landing.status.among_held_cards for landing in table.landed] == [True] * 3
    table.wait(2.5)
    assert [landing.status.among_held_cards for landing in table.landed] == [False] * 3


def test_covered_is_not_gone_and_uncovered_is_not_new(table):
    card = table.lay("H01")
    for card.covered in (False, True, False):
        table.wait(3)
        assert table.landed[0].lying
    table.take(card)
    table.wait(0.3)
    assert len(table.landed) == 1 and table.landed[0].status.cleared


def test_one_poor_outline_or_one_bare_look_changes_nothing(table):
    card = table.lay("H01")
    table.wait(1)
    for change in (12, -12):
        card.x += change
        table.wait(0.1)
    table.take(card)
    table.wait(0.1)
    table.things.append(card)
    table.wait(1)
    assert len(table.landed) == 1 and table.landed[0].lying


def test_a_poor_first_outline_is_replaced_by_a_better(table):
    card = table.lay("H01", by="face", scale=1.1)
    table.wait(1)
    assert table.landed[0].status.flatness < 0.9
    card.by, card.scale = "qr", 1
    table.wait(0.2)
    assert table.landed[0].status.flatness > 0.95


def test_darkness_does_not_mean_that_the_cards_have_left(table):
    table.lay("H01")
    for table.dark in (False, True, False):
        table.wait(1)
    assert len(table.landed) == 1 and table.landed[0].lying


def turned(degrees, shift=0, mirror=1):
    def camera(x, y):
        point = complex(x * mirror, y) * cmath.rect(1, math.radians(degrees)) + shift + (640 + 360j)
        return point.real, point.imag

    return camera


@pytest.mark.parametrize("camera", [turned(3, 30), turned(180), turned(0, mirror=-1), low_camera])
def test_when_the_camera_moves_no_card_does(table, camera):
    table.lay("H01", ANN), table.lay("H02", BEN)
    covered = table.lay("H03")
    table.wait(1)
    covered.covered, table.camera = True, camera
    table.wait(1)
    covered.covered = False
    table.wait(1)
    assert len(table.landed) == 3 and all(each.lying for each in table.landed)


def test_a_card_lands_while_the_camera_wobbles(table):
    table.lay("H01")
    for step in range(4):
        table.camera = turned(0, 2 * (-1) ** step)
        table.wait(0.1)
    assert table.names == ["H01"]


def test_cards_land_under_a_camera_that_has_shaken_from_the_start():
    table = Watched(start=0)
    table.lay("H01")
    for step in range(6):
        table.camera = turned(0, 3 * (-1) ** step)
        table.wait(0.1)
    assert table.names == ["H01"] and table.landed[0].was_there and len(table.seat_places.places) == 4


def test_two_hands_that_drift_alike_do_not_move_the_only_card_on_the_table(table):
    table.lay("H01")
    table.wait(1)
    held = [table.lay("H02", ANN, scale=1.4), table.lay("H03", BEN, scale=1.4)]
    for thing in table.seats:
        thing.covered = True
    for _ in range(10):
        for thing in held:
            thing.x += 5
        table.wait(0.1)
    assert table.names == ["H01"] and table.landed[0].status.visible


def test_two_cards_pushed_by_one_hand_are_not_a_camera_move(table):
    pair = [table.lay("H01"), table.lay("A01", at=(70, 0))]
    table.wait(1)
    for thing in table.seats:
        thing.covered = True
    for thing in pair:
        thing.y += 100
    table.wait(1)
    assert len(table.landed) == 4


def test_a_card_that_is_read_late_landed_when_it_was_first_seen(table):
    card = table.lay(None)
    table.wait(2)
    card.card = load_deck("horse-show").get("H01")
    table.wait(0.3)
    unread, named = table.landed
    assert named.time == unread.time and not unread.lying


@pytest.mark.parametrize("above", ["nothing", "a row of cards", "another arm"])
def test_a_card_that_came_unseen_came_from_the_side_of_the_arm(table, above):
    card = table.lay("H01")
    row = [table.lay(f"H0{n}", at=(0, 90 - 90 * n)) for n in (2, 3) if above == "a row of cards"]
    seats = [each.sighting(table.camera) for each in table.seats]
    arm = bytes(
        not ((row > 18 or above != "nothing") and 37 < column < 43) for row in range(45) for column in range(80)
    )
    clear = bytes([1] * 45 * 80)
    for step, cells in enumerate((clear, arm, arm, arm)):
        sightings = (*seats, *[each.sighting(table.camera) for each in (card, *row)] * (step > 1))
        table.see(View(1 + step / 5, (1280, 720), sightings, bare=Patches(cells, 80, 16)))
    landing = table.landed[0]
    assert not landing.side if above == "another arm" else landing.side.towards.center[1] > landing.spot.center[1] + 2


def test_two_glimpses_at_one_place_are_not_proof_of_rest(table):
    card = table.lay("H01", scale=1.12)
    for card.covered, seconds in ((False, 0.1), (True, 1.5), (False, 0.1)):
        table.wait(seconds)
    assert not table.landed


def test_a_finger_on_a_code_makes_no_unread_card_and_a_glimpse_is_forgotten(table):
    card = table.lay("H01")
    table.wait(1)
    card.card, card.fingered, glimpse = None, True, table.lay(None, ANN)
    table.wait(0.3)
    glimpse.covered = True
    table.wait(1)
    assert [each.card.id for each in table.landed if each.lying] == ["H01"]


def test_a_covered_card_is_found_a_little_off_after_a_bump(table):
    covered = table.lay("H01")
    table.wait(1)
    covered.covered, table.camera = True, turned(3, 60)
    table.wait(1)
    covered.covered, covered.x = False, 12
    table.wait(1)
    assert len(table.landed) == 1


def test_seat_cards_outvote_cards_that_are_swept_along_together(table):
    cards = [table.lay(f"H0{n}", at=(100 * n - 300, 0)) for n in range(1, 6)]
    table.wait(1)
    for card in cards:
        card.y += 60
    table.wait(1)
    assert len(table.landed) == 10


@pytest.mark.parametrize("cause", ["curl", "low camera", "poor look"])
def test_a_rough_outline_is_forgiven_where_outlines_are_rough(cause):
    table = Watched(low_camera if cause == "low camera" else None)
    for n in range(1, 9) if cause == "curl" else ():
        table.lay(f"H1{n}", at=(110 * n - 500, 0), scale=1 + 0.045 * (-1) ** n)
        table.wait(1.3)
    table.lay("H01", ANN, scale=1.115, confidence=0.6 if cause == "poor look" else 1)
    table.wait(0.4)
    assert table.names[-1:] == ["H01"] and table.landed[-1].status.flatness > 0.6


def test_a_card_under_one_that_hangs_in_the_air_is_in_that_hand(table):
    table.lay("H01", ANN, "hand", height=200)
    table.wait(1.5)
    table.lay("H02", ANN, "hand", at=(30, 0), by="face")
    table.wait(5)
    assert table.landed[-1].status.flatness < 0.8


@pytest.mark.parametrize(("tucked", "names"), [(False, ["H01"]), (True, ["H01", None])])
def test_an_outline_that_shares_one_end_with_a_card_is_that_card_curled(table, tucked, names):
    table.lay("H01")
    table.wait(1)
    card = table.things[-1].sighting(table.camera)
    moved = [(x, y - 9 * (tucked or y < 360)) for x, y in card.corners]
    for step in range(5):
        table.see(View(2 + step / 5, (1280, 720), (card, Sighting(tuple(moved), "face"))))
    assert table.names == names


def test_a_card_that_is_turned_end_for_end_with_a_rough_outline_has_not_moved(table):
    card = table.lay(None)
    table.wait(1)
    card.angle = 180
    table.wait(1)
    assert len(table.landed) == 1


def test_a_card_keeps_its_copy_while_only_its_face_shows(table):
    card = table.lay("H01", copy=2)
    table.wait(1)
    card.by, card.copy, card.fingered = "face", 0, True
    table.wait(1)
    assert [each.track.copy for each in table.landed] == [2] and table.landed[0].status.visible


def test_a_unique_card_that_turns_up_elsewhere_much_later_is_the_same_card(table):
    card = table.lay("H01")
    table.wait(1)
    table.take(card)
    table.wait(4)
    table.lay("H01", ANN)
    table.wait(0.5)
    assert table.landed[1].status.previous is table.landed[0] and not table.landed[1].came_from


def test_a_card_that_slides_away_under_a_hand_has_left_only_once_its_place_shows(table):
    card = table.lay("H01")
    table.wait(1)
    table.carry(card, ANN)
    table.wait(0.3)
    assert table.landed[0].status.cleared and table.landed[1].was_lifted


def test_a_card_that_is_nudged_was_not_lifted_though_it_once_came_through_the_air(table):
    card = table.carry(table.lay("H01", BEN, "hand", height=150))
    table.wait(1)
    card.x += 12
    table.wait(0.5)
    assert [each.was_lifted for each in table.landed] == [True, False]


def test_the_side_is_that_of_the_last_stretch_of_a_long_way(table):
    card = table.lay("H01", ANN, "hand", height=120)
    for card.x, card.y in [(-200, 260 - 65 * step) for step in range(9)]:
        table.wait(0.2)
    for card.y in (-250, -260) * 3:
        table.wait(0.2)
    table.carry(card)
    table.wait(0.3)
    assert table.landed[-1].side.agreement(table.landed[-1].spot, table.seat_places.places[BEN]) > 0.7


def test_seat_cards_that_are_covered_do_not_hide_a_bump(table):
    table.lay("H01"), table.lay("H02", ANN)
    table.wait(1)
    for seat in table.seats[:2]:
        seat.covered = True
    table.camera = lambda x, y: (x + 690, y + 330)
    table.wait(1)
    assert len(table.landed) == 2 and all(each.status.visible for each in table.landed)


def test_a_slow_drift_of_the_camera_moves_no_card(table):
    table.lay("H01")
    for step in range(30):
        table.camera = lambda x, y, step=step: (x + 640 + 2 * step, y + 360)
        table.wait(0.1)
    assert len(table.landed) == 1 and table.landed[0].status.flatness > 0.95


def test_a_card_that_pauses_in_the_air_does_not_teach_the_plane(table):
    for name, seat in (("H01", None), ("H02", ANN), ("H03", BEN)):
        card = table.lay(name, seat, height=70)
        table.wait(1)
        table.take(card)
    table.lay("H04", BEN, "assist")
    table.wait(0.3)
    assert table.landed[-1].status.flatness > 0.95


def test_an_unread_card_that_is_read_where_it_lay_under_another_keeps_its_own_time(table):
    table.lay("H01")
    table.wait(0.1)
    edge = table.lay(None, at=(0, 25))
    table.wait(2)
    table.take(edge)
    table.lay("H02", at=(0, 25))
    table.wait(0.4)
    unread, named = table.landed[1:]
    assert unread.status.read_as is named and named.time > 2.5


@pytest.mark.parametrize(
    ("card", "height", "seat", "lands"),
    [("A01", 0, ANN, True), ("A01", 150, ANN, False), ("A01", 0, BEN, False), ("H02", 0, ANN, False)],
    ids=["tucked", "in the air", "elsewhere", "no assist"],
)
def test_an_assist_that_vanishes_on_its_way_under_a_horse_lands_in_doubt(table, card, height, seat, lands):
    table.lay("H01", ANN)
    table.wait(1)
    moving = table.lay(card, seat, at=(0, 70), height=height)
    for _ in range(2):
        moving.y -= 10
        table.wait(0.1)
    moving.washed_out = True
    table.wait(1)
    assert [each.status.flatness for each in table.landed[1:]] == [0.5] * lands


def test_an_arm_is_known_by_the_cards_that_it_hides_where_no_table_shows(table):
    card = table.lay("H01", at=(0, 60))
    row = [table.lay(f"H0{n}", at=(0, 10 + 70 * n)) for n in (2, 3)]
    table.wait(2)
    card.covered = True
    for each in row:
        each.washed_out = True
    table.wait(2)
    assert all(each.status.beneath is not table.landed[0] for each in table.landed if each.is_presumed)


def test_a_table_card_that_is_covered_has_no_unread_card_on_it(table):
    table.seats[0].washed_out = True
    table.wait(3)
    assert not table.landed


def test_a_place_is_no_longer_a_hands_after_half_a_minute(table):
    held = table.lay("H01", ANN, "hand", height=200)
    table.wait(1.5)
    table.take(held)
    table.time += 30
    table.lay("H02", ANN, "hand")
    table.wait(0.4)
    assert table.landed[-1].status.flatness > 0.95


def test_a_card_that_slides_to_rest_or_is_straightened_once_is_not_held(table):
    card = table.lay("H01")
    for _ in range(6):
        card.x += 4
        table.wait(0.1)
    table.wait(1.2)
    card.x += 4
    table.lay("A01", at=(40, 0))
    table.wait(0.5)
    assert all(each.status.flatness > 0.95 for each in table.landed)


@pytest.mark.parametrize("swaying", [None, "seat-5"], ids=["an unread edge", "a seat card"])
def test_only_playing_cards_make_a_place_a_hands(table, swaying):
    thing = table.lay(swaying, ANN, "hand")
    for step in range(20):
        thing.x += 4 * (-1) ** step
        table.wait(0.1)
    table.lay("H02", ANN, "hand", at=(25, 0))
    table.wait(0.3)
    assert table.landed[-1].status.flatness > 0.95


@pytest.mark.parametrize("held", ["is picked up and hovers", "is all but still in the air"])
def test_a_place_is_a_hands_where_a_card_that_had_landed(table, held):
    card = table.lay("H01", ANN, "hand", scale=1.24 if held == "is all but still in the air" else 1)
    table.wait(1.5)
    card.height = 200 * (held == "is picked up and hovers")
    table.wait(2.8)
    table.take(card)
    table.lay("H02", ANN, "hand", at=(25, 0)), table.lay("H03", BEN, "hand")
    table.wait(0.6)
    assert [landing.status.among_held_cards for landing in table.landed[-2:]] == [True, False]


def test_a_card_that_trembles_for_a_moment_as_it_is_let_go_is_not_held(table):
    card = table.lay("H01")
    table.wait(0.3)
    for step in range(5):
        card.x += 4 * (-1) ** step
        table.wait(0.1)
    assert table.landed[0].status.flatness > 0.95


def test_a_card_that_is_carried_slowly_across_the_table_makes_no_place_a_hands(table):
    card = table.lay("H01", height=60)
    for _ in range(8):
        card.x += 30
        table.wait(0.2)
    table.take(card)
    table.lay("H02", at=(card.x, 0))
    table.wait(0.3)
    assert table.landed[-1].status.flatness > 0.95


def test_a_glimpsed_assist_is_sure_once_it_shows_where_it_went(table):
    table.lay("H01", ANN)
    table.wait(1)
    assist = table.lay("A01", ANN, at=(0, 50))
    table.wait(0.1)
    for assist.washed_out in (True, False):
        table.wait(0.6)
    assert table.names == ["H01", "A01"] and table.landed[1].status.flatness > 0.95


def test_an_assist_that_vanishes_by_a_card_that_is_no_lying_horse_has_not_landed(table):
    gone, _ = table.lay("H01", ANN), table.lay("E01", ANN, at=(0, 110))
    table.wait(1)
    table.take(gone)
    table.wait(0.5)
    assist = table.lay("A01", ANN, at=(0, 50))
    table.wait(0.1)
    assist.washed_out = True
    table.wait(1)
    assert "A01" not in table.names


def test_an_assist_that_vanishes_with_its_horse_under_a_hand_has_not_landed_yet(table):
    horse = table.lay("H01", ANN)
    table.wait(1)
    assist = table.lay("A01", ANN, at=(0, 50))
    table.wait(0.1)
    assist.covered = horse.covered = True
    table.wait(1)
    assert table.names == ["H01"]


def test_an_assist_from_an_open_hand_may_vanish_under_a_horse_too(table):
    assist, _ = table.lay("A01", ANN, "hand"), table.lay("H01", ANN)
    table.wait(1)
    table.carry(assist, ANN, at=(0, 50))
    assist.washed_out = True
    table.wait(1)
    assert table.names == ["A01", "H01", "A01"]


def test_after_a_bump_a_card_gets_its_leeway_only_once(table):
    card = table.lay("H01")
    table.wait(1)
    table.camera = turned(3, 60)
    table.wait(1)
    card.x += 14
    table.wait(1)
    assert len(table.landed) == 2


@pytest.mark.parametrize(("distance", "sureness"), [(100, 0.5), (200, 1)])
def test_a_short_path_says_less_of_a_cards_side_than_a_long_one(table, distance, sureness):
    card = table.lay("H01", at=(distance, 0), height=80)
    table.wait(0.1)
    table.carry(card)
    table.wait(0.3)
    assert table.landed[0].side.sureness == pytest.approx(sureness, abs=0.1)


def test_a_card_that_was_out_of_sight_for_a_while_near_where_it_lands_keeps_its_side(table):
    card = table.lay("H01", at=(200, 0), height=80)
    table.wait(0.1)
    table.carry(card, at=(10, 0))
    card.covered = True
    table.wait(2.5)
    card.covered, card.x = False, 0
    table.wait(1.5)
    assert table.landed[0].came_from


def test_a_card_that_is_nudged_lands_again_without_the_wait_of_a_held_one(table):
    card = table.lay("H01")
    table.wait(2)
    card.x += 15
    table.wait(0.3)
    assert len(table.landed) == 2


def test_a_card_that_is_only_ever_seen_by_its_face_does_not_teach_the_plane(table):
    for n in range(1, 5):
        table.lay(f"H0{n}", at=(150 * n - 375, 0), scale=0.9, by="face")
        table.wait(1.5)
    table.lay("H05", ANN, scale=0.88)
    table.wait(1)
    assert all(each.status.flatness < 0.9 for each in table.landed[4:])


def test_the_top_card_of_a_steady_fan_does_not_teach_the_plane(table):
    fan = [table.lay(f"H0{n}", ANN, at=(22 * n, 0), by="face" if n < 3 else "qr", scale=1.17) for n in (1, 2, 3)]
    table.wait(5)
    table.take(*fan)
    table.lay("H04", BEN)
    table.wait(0.3)
    assert table.landed[-1].card.id == "H04" and table.landed[-1].status.flatness > 0.95


def test_cards_that_are_held_up_may_be_at_any_distance():
    table = Watched(handheld=True)
    first = table.lay("H01")
    table.wait(2)
    first.washed_out = True
    table.lay("H02", ANN, height=300)
    table.wait(2)
    assert [(each.card.id, each.status.flatness) for each in table.landed] == [("H01", 1), ("H02", 1)]


def test_the_picture_may_change_its_size_while_a_card_lands(table):
    sightings = tuple(each.sighting(table.camera) for each in (*table.seats, table.lay("H01")))
    for look in range(3):
        table.see(View(1 + look / 5, (1280, 720), sightings, bare=Patches(bytes([1] * 40 * 22), 40, 32)))
    assert table.names == ["H01"]


def test_the_last_card_is_seen_to_go_once_the_seat_cards_have_been_put_away(table):
    card = table.lay("H01")
    for gone in (table.seats, [card]):
        table.wait(1)
        table.take(*gone)
    table.wait(1)
    assert table.landed[0].status.cleared


def test_a_card_has_not_gone_while_a_hand_hides_half_of_its_place(table):
    card = table.lay("H01")
    table.wait(1)
    card.covered, card.x = True, 30
    table.wait(1)
    assert table.landed[0].lying


def test_a_card_that_has_been_seen_elsewhere_is_cleared_by_one_bare_look(table):
    card = table.lay("H01")
    table.wait(1)
    card.x = 200
    table.wait(0.1)
    assert table.landed[0].status.cleared


def test_a_card_that_lies_under_a_hand_in_the_dark_is_under_no_unread_card(table):
    table.lay("H01")
    table.wait(2)
    table.dark = True
    table.wait(3)
    assert table.names == ["H01"]


@pytest.mark.parametrize(("cover", "names"), [("glare", ["S01", None]), ("an arm", ["S01"])])
def test_the_top_of_a_pile_that_is_wholly_hidden_with_no_arm_in_sight_is_under_another(cover, names):
    table = Watched(deck=load_deck("symbols"))
    card = table.lay("S01")
    table.wait(4)
    card.washed_out, card.covered = cover == "glare", cover == "an arm"
    table.wait(5)
    assert table.names == names


def test_a_card_that_is_hidden_by_a_named_one_is_under_nothing_else(table):
    table.lay("H01")
    table.wait(2)
    table.lay("A01", at=(10, 0))
    table.wait(3)
    assert table.names == ["H01", "A01"]


def test_a_seat_card_in_glare_is_under_no_unread_card(table):
    table.wait(3)
    table.things.append(Thing(table.seats[0].card, 0, 0))
    table.take(table.seats[0])
    table.wait(3)
    table.things[-1].washed_out = True
    table.wait(3)
    assert not table.landed


def test_a_camera_that_drifts_is_followed_while_one_card_is_being_nudged(table):
    nudged, still = table.lay("H01"), table.lay("H02", ANN)
    table.wait(1)
    for step in range(20):
        table.camera, nudged.x = turned(0.1 * step, 1.5 * step), 3.0 * (step % 2)
        table.wait(0.1)
    kept = table.tracker.outline(table.landed[1].spot).corners
    assert max(map(math.dist, kept, still.sighting(table.camera).corners)) < 1.5


def test_a_code_that_fades_under_the_card_beside_it_is_under_nothing_else(table):
    table.lay("A01", at=(45, 0))
    table.wait(1)
    horse = table.lay("H01")
    table.wait(3)
    horse.by = "face"
    table.wait(3)
    assert table.names == ["A01", "H01"]


def curled(camera, thing, by):
    """The same camera, to which one card's near edge seems wider than its far one."""

    def bent(x, y):
        across, along = x - thing.x, y - thing.y
        return camera(x + across * by * along / 44 * (math.hypot(across, along) < 60), y)

    return bent


def test_one_curled_seat_card_does_not_put_every_other_card_in_the_air():
    table = Watched(start=0)
    table.take(*table.seats[1:])
    table.camera = curled(table.camera, table.seats[0], 0.12)
    table.wait(2)
    table.lay("H01", BEN)
    table.wait(1)
    assert len(table.landed) == 1


def test_a_bump_that_only_two_cards_show_does_not_bend_the_far_side_of_the_table(table):
    near, far = table.lay("H01", ANN, at=(80, -20)), table.lay("H02", at=(450, -250))
    table.wait(1.5)
    for thing in (far, *table.seats[1:]):
        thing.covered = True
    table.camera = curled(turned(1, 25), near, 0.25)
    table.wait(1)
    assert math.dist(table.tracker.outline(table.landed[1].spot).center, table.camera(far.x, far.y)) < 20
