"""What must not be named, and what must be pointed out as unread."""

import random
from dataclasses import replace

import cv2
import numpy as np
import pytest
import zxingcpp

from companion.decks import face
from companion.decks.codes import code_of
from companion.vision.printed.reader import PrintedReader
from devtools.simulation.photos import Camera
from devtools.simulation.reach_scenes import (
    SETTINGS,
    drawn_code,
    face_of,
    known_cards,
    part,
    stranger_photos,
    with_code,
)
from devtools.simulation.things import Hand, Laid

CAMERA = Camera((640, 360), 450, tilt=15)
ONE = known_cards()[0]


@pytest.fixture(scope="module")
def reader():
    return PrintedReader(known_cards())


@pytest.mark.parametrize("setting", [*SETTINGS[1:3], SETTINGS[2]._replace(blurs=(1.2, 2))], ids=str)
def test_codes_of_our_make_but_not_of_our_deck_are_never_named(reader, setting):
    for picture, count in stranger_photos(setting, range(1)):
        assert count > 5
        assert not any(sighting.card for sighting in reader.read(picture).sightings)


def test_a_stranger_in_our_frame_that_decodes_is_another_code(reader):
    neighbour = code_of(ONE)[:-1] + ("0" if code_of(ONE)[-1] != "0" else "1")
    reading = reader.read(CAMERA.photograph([Laid(with_code(ONE, neighbour), 0, 0, 25)]))
    assert (reading.sightings, reading.other_codes) == ((), (neighbour,))


def test_other_formats_and_inverted_codes_beside_a_card_are_listed(reader):
    barcode = zxingcpp.create_barcode("4006381333931", zxingcpp.BarcodeFormat.EAN13).to_image(scale=3)
    laid = [
        Laid(face_of(ONE), -110, 0),
        Laid(cv2.cvtColor(np.asarray(barcode), cv2.COLOR_GRAY2BGR), 0, 0, size=(90, 40)),
        Laid(255 - drawn_code("https://example.org", 300, border=4), 110, 0, size=(60, 60)),
    ]
    reading = reader.read(Camera(table_width=350).photograph(laid))
    assert [sighting.card for sighting in reading.sightings] == [ONE]
    assert sorted(reading.other_codes) == ["4006381333931", "https://example.org"]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("side", [40, 160], ids=["fine", "coarse"])
def test_a_barcode_on_a_checked_cloth_is_listed(reader, side, seed):
    barcode = zxingcpp.create_barcode("123456", zxingcpp.BarcodeFormat.DataMatrix).to_image(scale=12)
    label = np.pad(np.asarray(barcode), 12, constant_values=255)
    laid = [Laid(face_of(ONE), -170, 0), Laid(cv2.cvtColor(label, cv2.COLOR_GRAY2BGR), 60, 0, size=(side, side))]
    reading = reader.read(Camera((640, 480), 600, cloth="patterned", seed=seed).photograph(laid))
    assert reading.other_codes == ("123456",)


def test_a_failure_of_the_pdf417_decoder_loses_no_other_code(reader, monkeypatch):
    read_barcodes = zxingcpp.read_barcodes

    def failing(picture, formats=None, **options):
        if formats is None:
            raise ValueError("Invalid number of error correction symbols")
        return read_barcodes(picture, formats, **options)

    monkeypatch.setattr(zxingcpp, "read_barcodes", failing)
    assert reader.read(255 - drawn_code("https://example.org", 300, border=4)).other_codes == ("https://example.org",)


def scrambled(code):
    modules = np.random.default_rng(0).integers(2, size=(21, 21, 1), dtype=np.uint8).repeat(3, axis=2) * 255
    return cv2.resize(modules, code.shape[:2], interpolation=cv2.INTER_NEAREST)


def scribbled(code):
    stroke = np.random.default_rng(0).integers(len(code), size=(40, 2), dtype=np.int32)
    return cv2.polylines(code.copy(), [stroke], False, (30, 30, 120), 14)


@pytest.mark.parametrize("cloth", ["dark", "light"])
@pytest.mark.parametrize(
    ("area", "spoil"),
    [
        pytest.param(face.CODE, lambda code: cv2.GaussianBlur(code, (0, 0), 25), id="smeared"),
        pytest.param(face.CODE, scrambled, id="scrambled"),
        pytest.param(face.PANEL, scribbled, id="scribbled on"),
        pytest.param(face.CODE, lambda _: 255, id="white"),
        pytest.param(face.PANEL, lambda _: 128, id="grey"),
        pytest.param(face.CODE, lambda _: 0, id="black"),
        pytest.param(face.PANEL, lambda _: 0, id="whole panel black"),
    ],
)
def test_a_card_with_a_spoilt_code_is_never_missed_or_misnamed(reader, cloth, area, spoil):
    picture = face_of(ONE).copy()
    part(picture, area)[:] = spoil(part(picture, area))
    camera = replace(CAMERA, cloth=cloth)
    (sighting,) = reader.read(camera.photograph([Laid(picture, 30, -10, 130)])).sightings
    assert sighting.card in (ONE, None)
    assert sighting.center == pytest.approx(camera.project(30, -10), abs=4)


def bordered(picture, ink):
    inked = cv2.copyMakeBorder(picture, *[ink] * 4, cv2.BORDER_CONSTANT, value=(70, 30, 30))
    return cv2.copyMakeBorder(inked, *[12] * 4, cv2.BORDER_CONSTANT, value=(255, 255, 255))


@pytest.mark.parametrize(("cloth", "table_width"), [("dark", 450), ("light", 800), ("wood", 800), ("patterned", 450)])
def test_labels_card_backs_and_hands_are_not_cards(reader, cloth, table_width):
    chance = random.Random(table_width)
    things = [
        (drawn_code("CEREAL1234", 300, border=4, error="h"), (46, 46)),
        (drawn_code("https://example.org/" + "x" * 60, 300, border=2), (60, 60)),
        (bordered(drawn_code("CEREAL1234", 300, border=2, error="h"), 15), (47, 47)),
        (bordered(np.full((420, 290, 3), (200, 160, 120), np.uint8), 11), (63, 88)),
    ]
    laid = [
        Laid(picture, 95 * at - 145, -40, chance.uniform(0, 360), size) for at, (picture, size) in enumerate(things)
    ]
    camera = replace(CAMERA, cloth=cloth, table_width=table_width)
    assert reader.read(camera.photograph([*laid, Hand(0, 120)])).sightings == ()
