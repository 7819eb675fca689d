import random
from dataclasses import replace

import numpy as np
import pytest

from companion.core.cards import SEAT_CARDS
from companion.vision.aiming import check_aim
from companion.vision.printed.reader import PrintedReader
from companion.vision.reader import DeckReader
from companion.vision.watcher import Watcher
from devtools.simulation.photos import Camera
from devtools.simulation.reach_scenes import SETTINGS, face_of, known_cards, photos, scatter
from devtools.simulation.things import Hand, Laid

GOOD = Camera(size=(960, 540), table_width=700, tilt=15, cloth="dark")
CARDS = known_cards()[:4]


def advice_for(camera, *others):
    laid = scatter(GOOD, [face_of(card) for card in CARDS], random.Random(1))
    picture = camera.photograph([*others, *laid])
    return check_aim(picture, PrintedReader(CARDS).read(picture).sightings)


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"brightness": 0.2}, "Too dark"),
        ({"brightness": 0.05}, "Too dark"),
        ({"blur": 2.8}, "Blurred"),
        ({"blur": 5}, "Blurred"),
        ({"glare": 1, "glare_at": (-250, -140)}, "Glare in the top left"),
        ({"glare": 1, "glare_at": (0, 0), "cloth": "light"}, "Glare in the middle"),
        ({"table_width": 1800, "blur": 0.6, "tilt": 0, "cloth": "light"}, "move the camera closer"),
    ],
)
def test_each_fault_gets_its_own_verdict(fault, words):
    (verdict,) = advice_for(replace(GOOD, **fault))
    assert words in verdict


@pytest.mark.parametrize("setting", SETTINGS[:3], ids=str)
def test_a_picture_that_reads_well_gets_no_advice(setting):
    reader = PrintedReader(known_cards())
    for photo in photos(setting, range(2), cards_each=4):
        assert check_aim(photo.picture, reader.read(photo.picture).sightings) == ()


def test_white_paper_is_not_glare():
    paper = Laid(np.full((30, 21, 3), 255, np.uint8), 100, 0, 20, size=(210, 297))
    assert advice_for(replace(GOOD, uneven=0, warmth=0), paper, Hand(-200, 100)) == ()


@pytest.mark.parametrize("cloth", ["dark", "light", "wood", "patterned"])
def test_a_bare_table_is_no_fault(cloth):
    assert check_aim(replace(GOOD, cloth=cloth).photograph([]), []) == ()


def test_a_speck_of_a_picture_is_survived():
    assert check_aim(np.zeros((2, 3, 3), np.uint8), []) == ()


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)], ids=str)
def test_the_advice_follows_a_camera_that_is_lowered_and_raised_again(size):
    places = (-250, 140, 0), (-220, -150, 180), (230, -150, 180)
    seats = [Laid(face_of(card), *place) for card, place in zip(SEAT_CARDS, places, strict=False)]
    watcher, reports = Watcher(DeckReader([])), []
    for look, tilt in enumerate([15, 70, 70, 55, 55]):
        picture = Camera(size, 850, tilt).photograph(seats, look)
        reports.append(check_aim(picture, watcher.look(picture, look / 5).sightings, players=3))
    assert reports[0] == reports[4] == ()
    assert "raise the camera" in reports[2][0]


def test_the_edge_of_a_stacked_card_is_no_fault():
    picture = GOOD.photograph([Laid(face_of(CARDS[0]), 0, -8, 3), Laid(face_of(CARDS[1]), 0, 0)])
    sightings = DeckReader(CARDS).read(picture).sightings
    assert [each.card for each in sightings] == [CARDS[1], None]
    assert check_aim(picture, sightings) == ()
