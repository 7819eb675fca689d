"""Telling a held card from one that lies on the table. Steps are in card widths, at five looks a second."""

import math
from itertools import pairwise

import pytest

from companion.vision.swaying import Movement, camera_shake


def moved_through(places):
    movement = Movement()
    for before, after in pairwise(places):
        movement.add(complex(after - before))
    return movement


def test_a_card_in_a_steady_hand_sways():
    movement = moved_through(0.03 * math.sin(look * 0.6) for look in range(12))
    assert movement.is_swaying
    assert not movement.lies_still


@pytest.mark.parametrize(
    "places",
    [[0, 0.016] * 6, [0, 0, 0.1, 0.15, 0.15, 0.15, 0.15], [0, 0.03, 0.06, 0.09, 1, 1.02, 1.02, 1.02, 1.02]],
    ids=["flicker", "nudged", "played from a hand"],
)
def test_a_card_on_the_table_lies_still(places):
    movement = moved_through(places)
    assert not movement.is_swaying
    assert movement.lies_still


def test_the_camera_has_made_the_move_that_most_cards_share():
    assert camera_shake([2 + 1j, -5j, 2.1 + 1j, 1.9 + 1j]) == 2 + 1j
    assert camera_shake([0j, 3 + 0j]) == 0
