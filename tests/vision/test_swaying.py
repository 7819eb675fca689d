"""Telling a held card from one that lies on the table. Steps are in card widths, at five looks a second."""

import math
from itertools import pairwise

import pytest

from companion.vision.swaying import Movement, Shake, Step, camera_shake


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


def shake_of(*moves):
    return camera_shake([Step(100 * number, move, is_a_seat=False) for number, move in enumerate(moves)])


def test_the_camera_has_made_the_move_that_most_cards_share():
    assert shake_of(2 + 1j, -5j, 2.1 + 1j, 1.9 + 1j) == Shake(2 + 1j)
    assert shake_of(0j, 3 + 0j) == Shake()


@pytest.mark.parametrize("are_seats", [True, False])
def test_seat_cards_show_that_the_camera_has_rolled_and_two_hands_do_not(are_seats):
    shake = camera_shake([Step(100, 1 - 2j, are_seats), Step(500, 1 + 2j, are_seats)])
    assert shake.turn == pytest.approx(0.01j * are_seats)
