"""Cards with height, as the ideal reader reports them and as they are drawn."""

from dataclasses import replace
from statistics import fmean

import numpy as np
import pytest

from companion.decks.loading import load_deck
from companion.session.readers import reader_for
from companion.simulation import pieces
from companion.simulation.camera import Camera
from companion.simulation.motion import FACE_DOWN, Pose
from companion.simulation.pieces import CardPiece
from companion.simulation.rendering import SceneFilm
from companion.simulation.scene import CameraFaults
from devtools.simulation.ideal_reader import ideal_views

DECK = load_deck("horse-show")
HORSE, OTHER = DECK.get("H01"), DECK.get("H02")
CAMERA = Camera((640, 360), 400, noise=0, jpeg=None, cloth="dark")


def film_of(*placed, camera=CAMERA, faults=None):
    film = SceneFilm(camera, faults)
    for piece, pose in placed:
        film.place(piece, pose)
    film.wait(1)
    return film


def first_sightings(*placed):
    return next(ideal_views(film_of(*placed))).sightings


def test_a_card_half_way_up_to_the_lens_looks_twice_as_wide():
    lying, lifted = (first_sightings((CardPiece(HORSE), Pose(0, 0, z=z)))[0] for z in (0, CAMERA.eye[2] / 2))
    assert lifted.width / lying.width == pytest.approx(2, abs=0.05)


@pytest.mark.parametrize(
    ("cover", "expected"),
    [
        (Pose(70, 0), [("qr", HORSE, 2)]),
        (Pose(0, 40), [("face", HORSE, 0)]),
        (Pose(0, 18), [("face", None, 0)]),
        (Pose(0, 0), []),
    ],
)
def test_a_card_is_named_by_as_much_as_shows_and_a_back_is_no_card(cover, expected):
    seen = first_sightings((CardPiece(HORSE, 2), Pose(0, 0)), (CardPiece(OTHER), cover._replace(roll=FACE_DOWN)))
    assert [(each.by, each.card, each.copy) for each in seen] == expected


def test_the_higher_card_hides_the_lower_whichever_came_first():
    seen = first_sightings((CardPiece(HORSE), Pose(0, 0, z=40)), (CardPiece(OTHER), Pose(0, 0)))
    assert [each.card for each in seen] == [HORSE]


def test_a_covered_card_is_not_bare_table_and_a_card_that_has_gone_is():
    card, arm = CardPiece(HORSE), pieces.arm((140, 170, 220), (60, 60, 190))
    film = film_of((card, Pose(0, 0)))
    film.place(arm, Pose(0, -pieces.PALM, z=10))
    film.wait(1)
    for piece in (card, arm):
        film.move(piece, Pose(0, 600), film.now, 0.3, leaves=True)
    film.wait(1)
    first, repeated, *_, covered, _, _, _, _, gone = ideal_views(film)
    (sighting,) = first.sightings
    assert repeated.sightings == (replace(sighting, fresh=False),)
    assert not any(each.card for each in covered.sightings)
    shares = [fmean(view.bare.contain(sighting.points())) for view in (first, covered, gone)]
    assert shares == pytest.approx([0, 0, 1], abs=0.2)


@pytest.mark.parametrize("view", [{}, {"tilt": 45}, {"mirrored": True}, {"roll": 170}, {"distortion": 0.25}])
@pytest.mark.parametrize(("pose", "curl"), [(Pose(90, 20, 25), 4), (Pose(-40, 10, -15, z=60, pitch=20), 0)])
def test_the_real_reader_finds_a_drawn_card_where_the_ideal_one_does(view, pose, curl):
    film = film_of((CardPiece(HORSE, curl=curl), pose), camera=replace(CAMERA, **view))
    (ideal,), (real,) = next(ideal_views(film)).sightings, reader_for(DECK).read(film.frame(0)).sightings
    assert real.card == ideal.card == HORSE
    assert np.abs(np.array(real.corners) - ideal.corners).max() < 0.08 * ideal.width


def test_a_frame_does_not_depend_on_those_drawn_before_it():
    def film():
        lower, upper = CardPiece(HORSE), CardPiece(OTHER)
        scene = film_of((upper, Pose(0, 0)), (lower, Pose(120, 0)))
        scene.move(lower, Pose(20, 0), 1, 0.5, under=upper)
        scene.change_camera(1.2, brightness=0.6)
        return scene

    played, times = film(), (0, 1.1, 1.3, 2, 0.5)
    assert all(np.array_equal(played.frame(time), film().frame(time)) for time in times)


@pytest.mark.parametrize("fault", [{"wobble": 3}, {"hunts_focus": True}, {"flicker": 0.2}])
def test_a_faulty_camera_changes_the_picture_of_a_still_table(fault):
    sound, faulty = (film_of((CardPiece(HORSE), Pose(0, 0)), faults=CameraFaults(**each)) for each in ({}, fault))
    assert np.array_equal(sound.frame(0), sound.frame(4))
    assert np.abs(faulty.frame(0) - faulty.frame(4).astype(int)).max() > 15
