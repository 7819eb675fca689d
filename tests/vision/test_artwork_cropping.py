import cv2
import numpy as np
import pytest

from companion.teaching.spreads import find_cards
from companion.vision.artwork.cropping import crop_card, find_card, is_blurred, straighten
from companion.vision.artwork.scans import is_scan
from companion.vision.geometry import overlap
from devtools.simulation import boxes
from devtools.simulation.bought import bought_face, pattern_face
from devtools.simulation.photos import Camera
from devtools.simulation.things import Hand, Laid

FACE = bought_face(1)


def likeness(one, other):
    return np.corrcoef(*(cv2.resize(each, (20, 28), interpolation=cv2.INTER_AREA).ravel() for each in (one, other)))[
        0, 1
    ]


def sitter():
    """A drawn head and shoulders before a wall and a door."""
    room = np.full((720, 1280, 3), (190, 205, 215), np.uint8)
    cv2.rectangle(room, (950, 120), (1230, 720), (70, 100, 140), -1)
    cv2.ellipse(room, (600, 720), (330, 220), 0, 0, 360, (120, 60, 50), -1)
    cv2.ellipse(room, (600, 300), (150, 200), 0, 0, 360, (30, 40, 60), -1)
    cv2.ellipse(room, (600, 340), (130, 180), 0, 0, 360, (140, 170, 220), -1)
    for centre, axes in (((550, 310), (20, 10)), ((650, 310), (20, 10)), ((600, 440), (45, 12))):
        cv2.ellipse(room, centre, axes, 0, 0, 360, (50, 50, 110), -1)
    return room


@pytest.mark.parametrize(("cloth", "tilt", "angle"), [("wood", 0, 0), ("light", 35, 20), ("patterned", 15, -30)])
def test_a_card_on_the_table_comes_out_straight_and_in_proportion(cloth, tilt, angle):
    face = FACE[14:-14, 14:-14]  # a white border would not show against the white of the cloth
    frame = Camera(table_width=300, tilt=tilt, cloth=cloth).photograph([Laid(face, 10, 0, angle)])
    crop = straighten(frame, find_card(frame))
    assert crop.shape[0] / crop.shape[1] == pytest.approx(88 / 63, rel=0.04)
    assert likeness(crop, face) > 0.9


@pytest.mark.parametrize("cloth", ["light", "patterned"])
def test_a_card_as_pale_as_the_table_is_not_cut_down_to_its_picture(cloth):
    card = Laid(boxes.cornered(boxes.box_of_cards(1)[0]), 0, 0, 5)
    camera = Camera((800, 600), 220, cloth=cloth)
    corners = np.float32([camera.project(*corner) for corner in card.corners])
    assert overlap(find_card(camera.photograph([card])), corners) > 0.9


def test_a_card_lying_sideways_stays_sideways():
    crop = crop_card(Camera(table_width=300).photograph([Laid(FACE, 0, 0, 80)]))
    assert likeness(crop, cv2.rotate(FACE, cv2.ROTATE_90_CLOCKWISE)) > 0.9


def test_a_card_held_up_is_found_despite_a_thumb():
    frame = sitter()
    frame[200:620, 300:600] = cv2.resize(FACE, (300, 420))
    cv2.line(frame, (450, 610), (430, 720), (140, 170, 220), 75)
    assert np.allclose(find_card(frame), [(300, 200), (600, 200), (600, 620), (300, 620)], atol=6)


def test_people_and_tables_are_no_cards():
    for frame in (sitter(), Camera(cloth="patterned").photograph([]), Camera(table_width=400).photograph([Hand(0, 0)])):
        assert find_card(frame) is None
        assert crop_card(frame) is None


@pytest.mark.parametrize("size", [(378, 528), (300, 400), (400, 600), (528, 378)])
def test_a_scan_is_kept_whole(size):
    scan = cv2.resize(FACE, size)
    assert np.array_equal(crop_card(scan), scan)


@pytest.mark.parametrize("size", [(137, 191), (378, 528), (450, 600), (400, 600)])
@pytest.mark.parametrize("box", [(150, 220, 235, 325), (60, 70, 210, 280)], ids=["barcode", "portrait"])
def test_a_scan_is_not_cut_down_to_something_printed_on_it(size, box):
    face = np.full((528, 378, 3), 240, np.uint8)
    for place in ((25, 130), (260, 130), (25, 500), (260, 500)):
        cv2.putText(face, "7", place, cv2.FONT_HERSHEY_DUPLEX, 4.5, (40, 30, 170), 14)
    left, top, right, bottom = box
    face[top:bottom, left:right] = cv2.resize(FACE[14:-14, 14:-14], (right - left, bottom - top))
    scan = cv2.resize(face, size, interpolation=cv2.INTER_AREA)
    assert np.array_equal(crop_card(scan), scan)


@pytest.mark.parametrize(("cloth", "angle"), [("wood", 0), ("light", 0), ("patterned", 12)])
def test_a_photo_trimmed_to_the_proportions_of_a_card_is_still_cropped(cloth, angle):
    photo = Camera((500, 700), 135, cloth=cloth).photograph([Laid(FACE[14:-14, 14:-14], 3, 2, angle)])
    assert likeness(crop_card(photo), FACE[14:-14, 14:-14]) > 0.9


def test_a_large_photo_gives_a_small_crop():
    photo = cv2.resize(Camera((800, 600), 160).photograph([Laid(FACE, 0, 0, 10)]), (4000, 3000))
    assert max(crop_card(photo).shape) == 700


def test_blur_and_shake_are_noticed():
    assert not is_blurred(FACE)
    assert not is_blurred(bought_face(2, flat=True))
    assert is_blurred(cv2.GaussianBlur(FACE, (0, 0), 5))
    assert is_blurred(cv2.blur(FACE, (19, 1)))


def test_a_checked_cloth_in_which_no_card_is_found_is_not_taken_for_a_scan():
    camera = Camera((960, 720), 210, tilt=4, cloth="patterned", seed=4011038)
    assert not is_scan(camera.photograph([Laid(pattern_face(74), 0, 0, 20)]), None)


def test_a_patch_of_checked_cloth_is_not_taught_for_the_white_card_beside_it():
    photo = Camera((960, 720), 210, tilt=16, cloth="patterned", seed=407).photograph(
        [Laid(pattern_face(11), -8, 12, 0)]
    )
    assert all(abs(card.centre[0] - 480) < 100 for card in find_cards(photo))
