"""The one fit of the table's plane, as the tracker, the readers and teaching use it. The camera is simulated."""

import numpy as np
import pytest

from companion.decks import face
from companion.tracking.plane import TablePlane
from companion.vision.geometry import project

LOW_CAMERA = np.array([[80, 0, 0], [0, 50, 0], [0, -0.06, 1]])
MIRROR = np.diag([-1, 1, 1])
LAID = [(-3, -2, 0), (3, -2, 0.6), (-3, 2, 1.5), (3, 2, 2.4), (0, 0, 3)]
"""Places in card widths, and turns in radians."""


def filmed(x, y, turn=0, length=face.HEIGHT / face.WIDTH, scale=1, camera=LOW_CAMERA):
    corners = np.array([-1 - 1j * length, 1 - 1j * length, 1 + 1j * length, -1 + 1j * length]) / 2
    corners = corners * scale * np.exp(1j * turn) + complex(x, y)
    return project(camera, np.column_stack([corners.real, corners.imag]))


def test_distances_are_true_although_one_card_is_in_the_air():
    outlines = np.array([*(filmed(*card) for card in LAID), filmed(1, 3, scale=1.25)])
    plane = TablePlane.around((0, 0), outlines, "table cards")
    ends = project(LOW_CAMERA, np.array([(-3, -2), (3, 2)]))
    placed = np.array([plane.place(end) for end in ends.tolist()])
    assert np.linalg.norm(placed[0] - placed[1]) == pytest.approx(np.hypot(6, 4), rel=0.01)
    assert project(plane.homography, ends) == pytest.approx(placed, abs=1e-3)


@pytest.mark.parametrize("length", [1.3, 1.7])
def test_the_shape_of_bought_cards_is_measured(length):
    outlines = np.array([filmed(*card, length=length) for card in LAID])
    shorter, longer = TablePlane.around((0, 0), outlines, "bought deck").bought_card_size
    assert longer / shorter == pytest.approx(length, rel=0.01)
