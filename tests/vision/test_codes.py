"""Naming cards. All pictures are simulated."""

import math
import os
import random
import subprocess
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.core.cards import PASS, Card
from companion.decks.codes import code_of
from companion.printing.faces import render_face
from companion.sightings import Reading
from companion.vision.printed.reader import PrintedReader
from devtools.simulation.photos import Camera
from devtools.simulation.reach_scenes import SETTINGS, corners_in, face_of, known_cards, photos, scatter
from devtools.simulation.things import Hand, Laid

CAMERA = Camera((640, 360), 500, tilt=15)
"""As fine as 720p over a metre: too coarse for the stock decoders."""
ONE, OTHER = known_cards()[:2]


@pytest.fixture(scope="module")
def reader():
    return PrintedReader(known_cards())


def cards_in(reading):
    return sorted((sighting.card for sighting in reading.sightings), key=str)


@pytest.mark.parametrize("setting", SETTINGS, ids=str)
def test_cards_are_read_and_outlined_at_the_edge_of_reach(reader, setting):
    for photo in photos(setting, range(1), cards_each=8):
        found = {sighting.card: sighting for sighting in reader.read(photo.picture).sightings}
        assert set(found) == {card for card, _ in photo.cards}
        for card, corners in photo.cards:
            assert max(map(math.dist, corners, found[card].corners)) < 0.15 * found[card].width


@pytest.mark.parametrize("table_width", [200, 500], ids=["decoded", "matched"])
@pytest.mark.parametrize("angle", [0, 100, 225])
def test_in_a_mirror_the_corners_run_the_other_way(reader, table_width, angle):
    camera, card = replace(CAMERA, mirrored=True, table_width=table_width), Laid(face_of(ONE), 0, 0, angle)
    (sighting,) = reader.read(camera.photograph([card])).sightings
    assert sighting.card == ONE
    assert max(map(math.dist, corners_in(camera, card), sighting.corners)) < 0.05 * sighting.width


def test_a_grey_print_at_94_percent_reads(reader):
    grey = cv2.cvtColor(cv2.cvtColor(face_of(ONE), cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    assert cards_in(reader.read(CAMERA.photograph([Laid(grey, 0, 0, 30, size=(59.2, 82.7))]))) == [ONE]


def test_the_grain_of_a_dim_picture_hides_no_card(reader):
    (photo,) = photos(SETTINGS[2], range(1), cards_each=8)
    grain = np.random.default_rng(0).normal(0, 8, (*photo.picture.shape[:2], 1))
    reading = reader.read((photo.picture + grain).clip(0, 255).astype(np.uint8))
    assert cards_in(reading) == sorted((card for card, _ in photo.cards), key=str)


def test_a_bare_face_tells_which_copy_it_is(reader):
    picture = np.asarray(render_face(ONE, copy=20).convert("RGB"))[..., ::-1]
    (sighting,) = reader.read(picture).sightings
    assert (sighting.card, sighting.copy, sighting.by) == (ONE, 20, "qr")
    assert sighting.corners[2] == pytest.approx(picture.shape[1::-1], abs=5)


def test_a_card_held_close_and_out_of_focus_reads(reader):
    camera = Camera((1280, 720), 190, tilt=25, blur=7)
    assert cards_in(reader.read(camera.photograph([Laid(face_of(ONE), 0, 0, 12)]))) == [ONE]


def test_thirty_touching_cards_and_identical_ones_each_count_once(reader):
    cards = [*known_cards()[:27], PASS, PASS, PASS]
    laid = [Laid(face_of(card), place % 10 * 63 - 280, place // 10 * 88 - 88) for place, card in enumerate(cards)]
    assert cards_in(reader.read(Camera(turn=5).photograph(laid))) == sorted(cards, key=str)


@pytest.mark.parametrize("table_width", [300, 500])
def test_a_card_lying_on_another_ones_picture_hides_neither(reader, table_width):
    laid = [Laid(face_of(ONE), 0, 22), Laid(face_of(OTHER), 4, -27, 5)]
    reading = reader.read(replace(CAMERA, table_width=table_width).photograph(laid))
    assert cards_in(reading) == sorted([ONE, OTHER], key=str)


@pytest.mark.parametrize("corner", [(-25, 4), (9, 4), (-25, 37), (9, 37)])
def test_a_thumb_may_cover_a_corner_of_the_code(reader, corner):
    thumb = Laid(np.full((9, 9, 3), (120, 150, 200), np.uint8), *corner, 45, size=(19, 19))
    assert cards_in(reader.read(CAMERA.photograph([Laid(face_of(ONE), 0, 0), thumb]))) == [ONE]


def test_a_region_gives_its_own_cards_at_their_places_in_the_frame(reader):
    picture = CAMERA.photograph([Laid(face_of(ONE), 120, 30, 40), Laid(face_of(OTHER), -120, 0)])
    (sighting,) = reader.read(picture, (340, -20, 900, 330)).sightings
    assert sighting.card == ONE
    assert sighting.center == pytest.approx(CAMERA.project(120, 30), abs=3)


def test_recheck_follows_a_nudge_but_not_a_swap(reader):
    (sighting,) = reader.read(CAMERA.photograph([Laid(face_of(ONE), 0, 0, 40)])).sightings
    nudged = reader.recheck(CAMERA.photograph([Laid(face_of(ONE), 3, -2, 41)], 1), sighting)
    assert nudged.card == ONE
    assert nudged.center == pytest.approx(CAMERA.project(3, -2), abs=2)
    for instead in [Laid(face_of(OTHER), 0, 0, 40)], [Hand(0, 0)], []:
        assert reader.recheck(CAMERA.photograph(instead, 2), sighting) is None
    assert reader.recheck(CAMERA.photograph([]), replace(sighting, corners=((-900, -900),) * 4)) is None


def test_of_two_cards_with_one_code_the_first_is_taken():
    renamed = Card("x", "Renamed", code=code_of(ONE))
    assert cards_in(PrintedReader([renamed, ONE]).read(CAMERA.photograph([Laid(face_of(ONE), 0, 0)]))) == [renamed]


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (900, 3), (120, 160)])
def test_noise_and_slivers_hold_nothing(reader, size):
    picture = np.random.default_rng(0).integers(256, size=(*size, 3), dtype=np.uint8)
    assert reader.read(picture) == reader.read(picture, (2000, 0, 2100, 50)) == Reading()


@pytest.mark.parametrize("prelude", ["pass", "sys.modules['pyzbar'] = None"], ids=["as installed", "without zbar"])
def test_the_second_decoder_is_optional_and_silent(tmp_path, prelude):
    """A card that no deck knows, and too blurred to decode, goes through every decoder."""
    laid = scatter(CAMERA, [face_of(ONE)], random.Random(0))
    np.save(tmp_path / "picture.npy", replace(CAMERA, blur=1.9).photograph(laid))
    script = f"""import sys, numpy; {prelude}
from companion.vision.printed.reader import PrintedReader
print([sighting.card for sighting in PrintedReader([]).read(numpy.load(sys.argv[1])).sightings])"""
    done = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "picture.npy"],
        capture_output=True,
        text=True,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
    )
    assert (done.stdout, done.stderr) == ("[None]\n", "")
