import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.core.cards import SymbolCard
from companion.core.plain_cards import SYMBOLS
from companion.vision.artwork.spread import find_spread
from companion.vision.symbols.faces import read_faces
from devtools.simulation import boxes
from devtools.simulation.bordered import SERIES, collection, face_of, laid_out, photograph
from devtools.simulation.bought import pip_face
from devtools.simulation.things import Laid

CARDS = collection(8)
FACES = [face_of(*pair) for pair in CARDS]
ENERGY = SymbolCard("energy", "Puddle", "", 0)


def faces_in(photo):
    return read_faces(photo, find_spread(photo))


def read_at(photo, centres):
    faces = faces_in(photo)
    assert len(faces) == len(centres)
    nearest = (min(faces, key=lambda face: math.dist(face.corners.mean(axis=0), centre)) for centre in centres)
    return [face.card.name if face.card else None for face in nearest]


@pytest.mark.parametrize("number", range(len(SERIES)))
def test_every_symbol_is_counted_in_any_ink_and_either_way_up(number):
    cards = [SymbolCard(symbol, "Dot", symbol, (at + number) % 4 + 1, "Hello.") for at, symbol in enumerate(SYMBOLS)]
    cloth = ("wood", "dark", "light")[number % 3]
    photo, centres = photograph([face_of(card, SERIES[number]) for card in cards], number, cloth=cloth, tilt=15)
    assert read_at(photo, centres) == [card.symbols for card in cards]


@pytest.mark.parametrize("scene", [{"gap": 1, "cloth": "patterned"}, {"mirrored": True}], ids=["touching", "mirrored"])
def test_a_pile_with_twins_and_an_energy_card(scene):
    cards = [*CARDS[:4], CARDS[0], (ENERGY, SERIES[2])]
    photo, centres = photograph([face_of(*pair, copy=at) for at, pair in enumerate(cards)], **scene)
    assert read_at(photo, centres) == [card.symbols for card, _ in cards]


def test_an_emblem_is_no_symbol():
    photo, centres = photograph([face_of(ENERGY, series, emblem=True) for series in SERIES[:4]])
    assert set(read_at(photo, centres)) <= {None, "no symbols"}


def test_the_cards_of_other_games_are_seen_and_not_read():
    horse = boxes.box_of_cards(1)[0]
    others = [pip_face(5), boxes.lettered(horse), boxes.sidebar(horse)]
    laid, camera = laid_out([*FACES[:2], *others], gap=14)
    laid[2:] = [replace(card, size=(63, 88)) for card in laid[2:]]
    read = read_at(camera.photograph(laid), [camera.project(card.x, card.y) for card in laid])
    assert read == [CARDS[0][0].symbols, CARDS[1][0].symbols, None, None, None]


@pytest.mark.parametrize("place", [{"x": -88, "y": -42, "angle": 8}, {"x": 150}], ids=["under another", "cut off"])
def test_a_card_that_shows_only_in_part_is_not_passed_over(place):
    laid, camera = laid_out(FACES[:4])
    laid = [replace(laid[3], **{"angle": 0} | place), *laid[:3]]
    read = [face.card.name if face.card else "?" for face in faces_in(camera.photograph(laid))]
    assert sorted(read) == sorted(["?", *(card.symbols for card, _ in CARDS[:3])])


@pytest.mark.parametrize("hidden", [2, 4])
def test_a_thumb_on_the_symbols_leaves_the_card_unread(hidden):
    face = face_of(SymbolCard("four", "Dot", "moon", 4, "Hello."))
    cv2.rectangle(face, (380, 0), (400 + 31 * hidden, 44), (140, 170, 220), cv2.FILLED)
    assert read_at(*photograph([face, FACES[0]])) == [None, CARDS[0][0].symbols]


def test_cards_in_sleeves_are_read():
    laid, camera = laid_out(FACES[:4], gap=16, cloth="dark")
    sleeves = [Laid(np.full((9, 6, 3), 120, np.uint8), card.x + 2, card.y, card.angle, (66, 92)) for card in laid]
    read = read_at(camera.photograph([*sleeves, *laid]), [camera.project(card.x, card.y) for card in laid])
    assert read == [card.symbols for card, _ in CARDS[:4]]


def test_small_cards_are_found_and_none_is_guessed():
    assert read_at(*photograph(FACES, width=100)) == [None] * len(FACES)
