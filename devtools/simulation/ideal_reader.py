"""What a good reader would make of a scene, from geometry alone. Referees are tested on it without any pixels."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from companion.decks import face as layout
from companion.sightings import Patches, Point, Sighting, View
from companion.simulation.pieces import CardPiece
from companion.simulation.scene import Moment, Scene
from companion.simulation.sightlines import CELL, NAMED_SHARE, Exposed, Sightlines

NOTICED_SHARE = 0.1
"""Of a face that must show for it to look like a card at all."""
_COARSEST = 0.6
"""Pixels to a millimetre, in the card's most foreshortened direction, below which nothing can be read."""
_MOST_SMEAR = 2.0
"""Millimetres of a face over which movement or bad focus may smear a point. A code's modules are 1.6 wide."""
_LOST_SMEAR = 10.0
"""With this many, it no longer looks like a card."""
_CODE_NOISE, _FACE_NOISE = 0.4, 0.9
"""The standard deviation of a corner, in pixels."""
_UNCHANGED = 1.0
"""Pixels by which the picture may shake before a card is measured again."""
_BARE_CELL = 5
"""Cells of the sightlines' map to each cell of `View.bare`."""


class _Measured(NamedTuple):
    """A card as it was last read."""

    state: tuple[object, ...]
    shake: Point
    sighting: Sighting


def ideal_views(scene: Scene, per_second: float = 5) -> Iterator[View]:
    """One view after another, to the scene's end."""
    sightlines, noise = Sightlines(), np.random.default_rng(scene.camera.seed)
    known: dict[CardPiece, _Measured] = {}
    for number in range(int(scene.now * per_second)):
        moment = scene.moment(number / per_second)
        exposed, cloth = sightlines.measure(moment)
        before, known = known, {}
        for card in exposed:
            if card.share < NOTICED_SHARE:
                continue
            state, old = (card.placed, card.share, moment.blur, moment.camera), before.get(card.piece)
            if old and old.state == state and math.dist(old.shake, moment.shake) < _UNCHANGED:
                repeated = replace(old.sighting, fresh=False) if old.sighting.fresh else old.sighting
                known[card.piece] = _Measured(state, old.shake, repeated)
            elif sighting := _read(card, card.corners + moment.shake, moment, noise):
                known[card.piece] = _Measured(state, moment.shake, sighting)
        # Their order must not tell what lies on top.
        sightings = sorted((each.sighting for each in known.values()), key=lambda sighting: sighting.corners)
        yield View(time=number / per_second, size=moment.camera.size, sightings=tuple(sightings), bare=_bare(cloth))


def _read(card: Exposed, corners: NDArray[Any], moment: Moment, noise: np.random.Generator) -> Sighting | None:
    a, b, c, d = corners.tolist()
    area = abs((c[0] - a[0]) * (d[1] - b[1]) - (c[1] - a[1]) * (d[0] - b[0])) / 2
    finest = max(math.dist(a, b) / layout.WIDTH, math.dist(a, d) / layout.HEIGHT)
    coarsest = area / (layout.WIDTH * layout.HEIGHT) / finest
    pose, opened_at = card.placed.pose, card.placed.opened_at
    smear = max(pose.distance(opened_at) / 2 if opened_at else 0, moment.blur / finest)
    if smear > _LOST_SMEAR or coarsest < _COARSEST / 2:
        return None
    legible = smear <= _MOST_SMEAR and coarsest >= _COARSEST
    by_code = legible and card.code_shows
    a, b, c, d = map(tuple, (corners + noise.normal(0, _CODE_NOISE if by_code else _FACE_NOISE, (4, 2))).tolist())
    if by_code:
        return Sighting(corners=(a, b, c, d), by="qr", card=card.piece.card, copy=card.piece.copy)
    if legible and card.share >= NAMED_SHARE:
        return Sighting(corners=(a, b, c, d), by="face", card=card.piece.card, copy=0, confidence=0.9)
    return Sighting(corners=(a, b, c, d), by="face", card=None, copy=0, confidence=min(0.9, 0.4 + card.share))


def _bare(cloth: NDArray[Any]) -> Patches:
    rows, columns = (side // _BARE_CELL for side in cloth.shape)
    share = cv2.resize(cloth.astype(np.float32), (columns, rows), interpolation=cv2.INTER_AREA)
    return Patches(cells=(share > 0.7).tobytes(), columns=columns, cell_size=CELL * _BARE_CELL)
