import math

import cv2
import numpy as np
import pytest

from companion.teaching.spreads import find_cards
from companion.vision.artwork.spread import outlines_in
from companion.vision.geometry import overlap
from devtools.simulation import bordered, boxes
from devtools.simulation.bought import bought_face
from devtools.simulation.photos import Camera
from devtools.simulation.things import Laid

CARDS = boxes.box_of_cards(1)[28:]


def is_cut_out_at(card, centre):
    short, long = sorted(card.crop.shape[:2])
    return math.dist(card.centre, centre) < short / 20 and long / short == pytest.approx(1.4, abs=0.15)


def assert_found(photo, centres):
    for card, centre in zip(find_cards(photo), centres, strict=True):
        assert is_cut_out_at(card, centre)


def test_most_pale_cards_are_found_on_a_checked_cloth_of_their_own_colour():
    # Where the checks fall decides a single photo, so the share is taken over several.
    faces, right = [boxes.cornered(card) for card in CARDS[:10]], 0
    for seed in range(5):
        photo, centres = boxes.photograph(faces, seed, 2.4, cloth="patterned", tilt=15)
        right += sum(any(is_cut_out_at(card, centre) for centre in centres) for card in find_cards(photo))
    assert right >= 35


@pytest.mark.parametrize("paper", [(107, 56, 35), (212, 238, 224)], ids=["dark", "as pale as the table"])
def test_near_and_far_cards_are_cut_out_along_their_own_edges(paper):
    face = cv2.copyMakeBorder(bought_face(1)[90:370, 28:-28], 40, 180, 20, 20, cv2.BORDER_CONSTANT, value=paper)
    laid = [Laid(face, 76 * (at % 2) - 38, 100 * (at // 2) - 120, at - 2) for at in range(6)]
    camera = Camera((440, 660), 250, tilt=25, cloth="light", jpeg=90)
    outlines, _ = outlines_in(camera.photograph(laid))
    for card in laid:
        corners = np.float32([camera.project(*corner) for corner in card.corners])
        assert max(overlap(corners, each) for each in outlines) > 0.9


def test_a_card_that_runs_out_of_the_photo_keeps_its_shape_and_is_noted():
    laid = [Laid(boxes.lettered(card), 76 * (at % 3 - 1), 100 * (at // 3) - 50) for at, card in enumerate(CARDS[:6])]
    laid[5] = Laid(laid[5].face, 76, 76)
    camera = Camera((560, 440), 280, cloth="dark")
    found = find_cards(camera.photograph(laid))
    assert [each.is_cut_off for each in found] == [False] * 5 + [True]
    assert math.dist(found[5].centre, camera.project(76, 76)) < 5


@pytest.mark.parametrize("on_paper", [False, True])
def test_cards_in_neat_close_rows_are_told_apart(on_paper):
    camera = Camera((900, 700), 360)
    laid = [Laid(boxes.listed(card), 66 * (at % 3 - 1), 91 * (at // 3) - 45) for at, card in enumerate(CARDS[:6])]
    paper = [Laid(np.full((21, 30, 3), 240, np.uint8), 0, 0, size=(297, 210))] * on_paper
    assert_found(camera.photograph([*paper, *laid]), [camera.project(each.x, each.y) for each in laid])


@pytest.mark.parametrize("layout", [boxes.lettered, boxes.listed, boxes.cornered])
def test_a_scan_is_one_card(layout):
    assert_found(layout(CARDS[0]), [(315, 440)])


@pytest.mark.parametrize("cloth", ["wood", "patterned"])
def test_a_bare_table_has_no_card(cloth):
    assert find_cards(Camera((480, 360), 400, cloth=cloth).photograph([])) == []


def test_a_bella_sara_card_s_activation_code_is_not_in_its_picture():
    card, series = bordered.collection(1)[0]
    (found,) = find_cards(bordered.photograph([bordered.face_of(card, series)], width=500)[0])
    steps = np.abs(np.diff(cv2.resize(found.crop, (228, 352)).astype(int), axis=1))[:, 70:160]
    assert steps[320:332].max() < 15 < steps[283:297].max()
