"""The cards in the training pictures: ours, with anything in their windows, and other games'."""

from dataclasses import replace

import cv2
import numpy as np

from companion.core.cards import Horse
from companion.decks import codes, face
from companion.printing.backs import render_back
from companion.printing.faces import render_face
from companion.printing.layouts.windows import STAGE
from devtools.finder.textures import cartoon, colour, scribble, texture
from devtools.simulation import boxes
from devtools.simulation.bought import bought_face, pip_face
from devtools.simulation.reach_scenes import drawn_code, known_cards

MARGIN = 4
"""Millimetres of paper round each face, which a careless cut leaves on."""
_FINE = 3
"""Pixels a millimetre while a face is drawn."""
_SIZE = round(face.WIDTH * _FINE), round(face.HEIGHT * _FINE)
_LEVELS = 0.45, 0.62, 0.85, 1.15, 1.6
"""Pixels a millimetre at which it is kept, so that warping it never has to shrink it much."""


def mipmap(picture):
    paper = cv2.copyMakeBorder(picture, *[MARGIN * _FINE] * 4, cv2.BORDER_REPLICATE)
    sizes = [(round(paper.shape[1] * level / _FINE), round(paper.shape[0] * level / _FINE)) for level in _LEVELS]
    return [cv2.resize(paper, size, interpolation=cv2.INTER_AREA) for size in sizes]


def our_faces(random, count):
    """Each has a code of its own, so that none can be learnt by heart."""
    cards = known_cards()
    horses = [card for card in cards if isinstance(card, Horse)]
    faces = []
    while len(faces) < count:
        card = random.choice(horses if random.random() < 0.2 else cards)
        if random.random() < 0.4:
            card = replace(card, id=f"X{random.integers(10**6)}", name=random.choice(cards).name)
        copy, edition = int(random.choice([1, 1, 2])), random.choice([*face.EDITIONS, face.EDITIONS[0]])
        drawn = render_face(card, copy, dpi=100, low_ink=random.random() < 0.25, edition=edition)
        picture = cv2.resize(np.asarray(drawn)[..., ::-1], _SIZE, interpolation=cv2.INTER_AREA)
        faces += [mipmap(_varied(picture.copy(), random)) for _ in range(4)]
    return faces


def other_faces(random, count):
    backs = [np.asarray(render_back(card, 80, low))[..., ::-1] for card in known_cards()[::9] for low in (False, True)]
    box = boxes.box_of_cards(0)
    layouts = boxes.lettered, boxes.listed, boxes.cornered, boxes.sidebar, boxes.gridded
    makers = (
        lambda: backs[random.integers(len(backs))],
        lambda: np.full((4, 4, 3), random.uniform(225, 255), np.uint8),
        lambda: bought_face(int(random.integers(10**6))),
        lambda: pip_face(int(random.integers(24))),
        lambda: random.choice(layouts)(random.choice(list(box))),
        lambda: _bordered(random),
        lambda: _label(random),
    )
    pictures = (random.choice(makers, p=[0.2, 0.05, 0.13, 0.07, 0.07, 0.38, 0.1])() for _ in range(count))
    return [mipmap(cv2.resize(picture[..., :3], _SIZE, interpolation=cv2.INTER_AREA)) for picture in pictures]


def _varied(picture, random):
    code = "".join(random.choice(list("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"), 10))
    paper = 255 * (~codes.patterns([code])[0]).astype(np.uint8).repeat(12, 0).repeat(12, 1)
    _fill(picture, face.CODE, cv2.cvtColor(paper, cv2.COLOR_GRAY2BGR))
    if random.random() < 0.35:
        left, top, width, height = face.PICTURE
        banner, edge = [(0, 0), (STAGE.top, 0), (STAGE.top, STAGE.left), (STAGE.top, STAGE.left)][random.integers(4)]
        _fill(picture, face.Area(left + edge, top + banner, width - edge, height - banner), _drawing(random))
    if random.random() < 0.15:
        _fill(picture, face.COLUMN, texture(random, (44, 120)))
    if random.random() < 0.15:
        scribble(picture, random)
    if random.random() < 0.12:
        period = random.uniform(6, 60)
        lines = np.arange(picture.shape[(axis := random.integers(2))]) % period < period * random.uniform(0.1, 0.5)
        banded = picture if axis == 0 else picture.swapaxes(0, 1)
        banded[lines] = 255 - (255 - banded[lines]) * random.uniform(0.3, 0.85)
    return picture


def _drawing(random):
    if random.random() < 0.6:
        return texture(random, (168, 118))
    paper = np.full((118, 168, 3), random.uniform(200, 255), np.uint8)
    scribble(paper, random)
    return paper


def _bordered(random):
    picture = texture(random, _SIZE)
    if random.random() < 0.3:
        cartoon(picture, random)
        cv2.rectangle(picture, (0, 0, *_SIZE), (25, 25, 25), 56)
        return cv2.rectangle(picture, (0, 0, *_SIZE), (250, 250, 250), 52)
    for thickness in sorted(random.integers(2, 26, 2).tolist(), reverse=True):
        cv2.rectangle(picture, (0, 0, *_SIZE), random.choice([[250] * 3, [250] * 3, colour(random)]), thickness)
    return picture


def _label(random):
    """Another product's code, on its packet."""
    picture = texture(random, _SIZE) if random.random() < 0.5 else np.full((*_SIZE[::-1], 3), 250, np.uint8)
    side = int(random.integers(70, _SIZE[0]))
    left, top = (random.integers(length - side + 1) for length in _SIZE)
    text = f"{random.integers(10**9)}" * int(random.choice([1, 1, 5, 12]))
    picture[top : top + side, left : left + side] = drawn_code(text, side, border=int(random.integers(1, 5)))
    return picture


def _part(picture, area):
    left, top, width, height = (round(length * _FINE) for length in area)
    return picture[top : top + height, left : left + width]


def _fill(picture, area, content):
    part = _part(picture, area)
    part[:] = cv2.resize(content, part.shape[1::-1], interpolation=cv2.INTER_AREA)
