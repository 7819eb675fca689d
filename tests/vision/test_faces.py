"""Cards whose codes are hidden. All pictures are simulated, as fine as 720p over 85 cm."""

import math
import random
from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.core.cards import SEAT_CARDS, Assist
from companion.decks.face import EDITIONS
from companion.printing.faces import render_face
from companion.vision.reader import DeckReader
from devtools.simulation.face_scenes import back_of, covered_photos, printed
from devtools.simulation.home_prints import PRINTS, hard_light, home_print
from devtools.simulation.photos import Camera
from devtools.simulation.reach_scenes import corners_in
from devtools.simulation.things import Hand, Laid

CAMERA = Camera((480, 360), 320, tilt=15)


@pytest.fixture(scope="module")
def horse(show_cards):
    return show_cards[0]


@pytest.fixture(scope="module")
def assist(show_cards):
    return next(card for card in show_cards if isinstance(card, Assist))


def hidden_one(reader, *things, camera=CAMERA):
    (sighting,) = (each for each in reader.read(camera.photograph(things)).sightings if each.by == "face")
    return sighting


@pytest.mark.parametrize(
    ("top", "low_ink"),
    [((0, 31, 2), False), ((-24, 14, 0), False), ((-12, 30, 60), False), ((0, 31, 2), True)],
    ids=["tucked", "aside", "fanned", "little ink"],
)
def test_a_third_of_a_face_names_it(deck_reader, horse, assist, top, low_ink):
    under = Laid(printed(assist, low_ink), 0, 0)
    sighting = hidden_one(deck_reader, under, Laid(printed(horse, low_ink), *top))
    assert (sighting.card, sighting.copy) == (assist, 0)
    assert 0.5 < sighting.confidence < 1
    assert max(map(math.dist, corners_in(CAMERA, under), sighting.corners)) < 0.06 * sighting.width


def test_in_a_mirror_on_a_checked_cloth_too(deck_reader, horse, assist):
    camera = replace(CAMERA, mirrored=True, cloth="patterned", turn=130)
    things = Laid(printed(horse), 0, 0), Laid(printed(assist), 1, 31, -3)
    assert hidden_one(deck_reader, *things, camera=camera).card == horse


def test_both_assists_of_a_tucked_three_are_named_whichever_is_known(deck_reader, show_cards, horse):
    first, second = [card for card in show_cards if isinstance(card, Assist)][:2]
    picture = CAMERA.photograph([Laid(printed(card), 0, y) for card, y in ((second, -40), (first, 0), (horse, 40))])
    seen = {each.card: replace(each, fresh=False) for each in deck_reader.read(picture).sightings}
    assert set(seen) == {horse, first, second}
    again = deck_reader.read(picture, (0, 0, *CAMERA.size), [seen[horse], seen[second]])
    assert {each.card for each in again.sightings} - {horse} == {first}


@pytest.mark.parametrize("fault", PRINTS)
@pytest.mark.parametrize("offset", [(-32, 2, 4), (24, 20, -12)], ids=["halfway", "an L"])
def test_a_fanned_card_from_any_home_printer_is_named(deck_reader, horse, assist, fault, offset):
    under, top = (home_print(printed(card), fault, random.Random(0)) for card in (horse, assist))
    picture = hard_light(CAMERA.photograph([Laid(under, 0, 0), Laid(top, *offset)]), 0.5, random.Random(1))
    assert {seen.card for seen in deck_reader.read(picture).sightings} == {horse, assist}


@pytest.mark.parametrize(("top", "copy"), [((0, -45), 2), ((0, 31), 0)], ids=["code", "picture"])
def test_a_twin_gets_its_own_copy_number_or_none(deck_reader, horse, assist, top, copy):
    twin = np.asarray(render_face(assist, copy=2, dpi=150))[..., ::-1].copy()
    sightings = deck_reader.read(CAMERA.photograph([Laid(twin, 0, 0), Laid(printed(horse), *top)])).sightings
    assert {(seen.card, seen.copy) for seen in sightings} == {(horse, 1), (assist, copy)}


def test_a_card_on_the_picture_of_a_known_one_is_read_whole(deck_reader, horse, assist):
    seat, under = Laid(printed(SEAT_CARDS[0]), -105, 0), Laid(printed(horse), 20, 30)
    known = [replace(seen, fresh=False) for seen in deck_reader.read(CAMERA.photograph([seat, under])).sightings]
    picture = CAMERA.photograph([seat, under, Laid(printed(assist), 24, -18, 6)])
    (seen,) = deck_reader.read(picture, (0, 0, *CAMERA.size), known).sightings
    assert (seen.card, seen.by) == (assist, "qr")


@pytest.mark.parametrize("low_ink", [False, True])
def test_cards_of_both_editions_are_named_on_one_table(deck_reader, show_cards, low_ink):
    (photo,) = covered_photos(show_cards, "tucked", (0.4, 0.5), range(1), low_ink=low_ink, editions=EDITIONS)
    named = {each.card for each in deck_reader.read(photo.picture).sightings}
    assert named == {*photo.others, *(hidden.card for hidden in photo.hidden)}


def test_a_curled_card_is_named(deck_reader, horse, assist):
    rows, columns = np.indices(printed(assist).shape[:2], np.float32)
    sag = 0.04 * len(rows) * (1 - (2 * rows / len(rows) - 1) ** 2)
    curled = cv2.remap(printed(assist), columns, rows - sag, cv2.INTER_LINEAR)
    assert hidden_one(deck_reader, Laid(curled, 0, 0), Laid(printed(horse), -30, 5, 10)).card == assist


def test_a_face_down_card_may_hide_the_code(deck_reader, horse):
    things = Laid(printed(SEAT_CARDS[0]), -105, 0), Laid(printed(horse), 40, -20), Laid(back_of(horse), 42, 14, 5)
    assert hidden_one(deck_reader, *things).card == horse


def test_a_recheck_by_face_tells_another_card_on_the_same_spot(deck_reader, show_cards, horse, assist):
    top, other = Laid(printed(horse), 0, 31), next(c for c in show_cards if isinstance(c, Assist) and c != assist)
    picture = CAMERA.photograph([Laid(printed(assist), 0, 0), top])
    (seen,) = (each for each in deck_reader.read(picture).sightings if each.by == "face")
    assert deck_reader.recheck(picture, seen).card == assist
    assert deck_reader.recheck(picture, replace(seen, card=other)) is None
    assert deck_reader.recheck(CAMERA.photograph([top]), seen) is None


@pytest.mark.parametrize("seat_in_view", [True, False])
def test_a_hand_may_hide_the_code(deck_reader, horse, seat_in_view):
    seat = [Laid(printed(SEAT_CARDS[0]), -105, 0)] * seat_in_view
    assert hidden_one(deck_reader, *seat, Laid(printed(horse), 20, -30), Hand(20, 30, angle=10)).card == horse


@pytest.mark.parametrize("cloth", ["dark", "patterned"])
def test_a_thin_edge_is_pointed_out(deck_reader, horse, assist, cloth):
    things = Laid(printed(assist), 0, -9), Laid(printed(horse), 0, 0, 1)
    sighting = hidden_one(deck_reader, *things, camera=replace(CAMERA, cloth=cloth))
    assert sighting.card in (None, assist)
    assert sighting.center == pytest.approx(CAMERA.project(0, -9), abs=10)


def test_an_edge_is_found_beside_a_hand_of_cards_if_it_is_nearer_to_a_card_that_lies(deck_reader, show_cards, assist):
    horse, held = show_cards[:2]
    picture = CAMERA.photograph(
        [Laid(printed(assist), 0, -15), Laid(printed(horse), 0, 0), Laid(printed(held), 68, -50)]
    )
    known = [replace(each, fresh=each.card == held) for each in deck_reader.read(picture).sightings if each.is_exact]
    (edge,) = deck_reader.read(picture, (0, 0, *CAMERA.size), known).sightings
    assert edge.center == pytest.approx(CAMERA.project(0, -15), abs=10)


def test_a_card_is_named_under_a_curled_one_that_trembles(deck_reader, horse, assist):
    seats = [Laid(printed(seat), x, 0) for seat, x in zip(SEAT_CARDS, (-105, 105), strict=False)]
    top = Laid(printed(horse), 0, 16)
    curled = replace(top, size=(top.size[0], 0.9 * top.size[1]))
    picture = CAMERA.photograph([*seats, Laid(printed(assist), 0, -22), curled])
    known = [replace(each, fresh=each.card == horse) for each in deck_reader.read(picture).sightings if each.is_exact]
    assert [each.card for each in deck_reader.read(picture, (0, 0, *CAMERA.size), known).sightings] == [assist]


@pytest.mark.parametrize("cloth", ["dark", "light", "wood", "patterned"])
def test_backs_paper_and_neighbours_are_no_edges(deck_reader, horse, assist, cloth):
    things = [
        Laid(back_of(horse), -75, -14, 4),
        Laid(np.full((9, 9, 3), 255, np.uint8), 0, 16, -3),
        Laid(printed(horse), -66, 0),
        Laid(printed(assist), 0, 0),
        Hand(125, 60, angle=20),
    ]
    sightings = deck_reader.read(replace(CAMERA, cloth=cloth).photograph(things)).sightings
    assert sorted(str(each.card) for each in sightings) == sorted(map(str, (horse, assist)))


def test_the_lines_of_a_cloth_are_no_frames(deck_reader, horse):
    rows, columns = np.indices((360, 480))
    cloth = np.where((columns % 40 < 3) | (rows % 60 < 3), 40, 235).astype(np.uint8)
    things = Laid(cv2.cvtColor(cloth, cv2.COLOR_GRAY2BGR), 0, 0, size=(320, 240)), Laid(printed(horse), 0, 0)
    assert [each.card for each in deck_reader.read(CAMERA.photograph(things)).sightings] == [horse]


def test_faces_that_differ_only_where_they_are_hidden_are_a_doubt(horse, assist):
    twin = replace(assist, code="TWIN000001", points=assist.points + 1)
    reader = DeckReader([horse, assist, twin])
    sighting = hidden_one(reader, Laid(printed(twin), 0, 0), Laid(printed(horse), 0, 13))
    assert (sighting.card, set(sighting.candidates)) == (None, {assist, twin})


def test_another_decks_card_with_the_same_picture_is_not_named(deck_reader, horse, assist):
    stranger = replace(assist, id="stranger", name=f"Old Borrowed {assist.name}")
    assert hidden_one(deck_reader, Laid(printed(stranger), 0, 0), Laid(printed(horse), 0, 31)).card is None


def test_a_region_may_be_tiny_or_reach_beyond_the_picture(deck_reader, horse):
    picture = CAMERA.photograph([Laid(printed(horse), 0, 0)])
    known = [replace(each, fresh=False) for each in deck_reader.read(picture).sightings]
    for region in (0, 0, 3, 3), (470, 350, 600, 600), (-50, -50, 20, 400):
        assert deck_reader.read(picture, region, known).sightings == ()
