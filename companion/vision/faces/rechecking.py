"""Tells whether a card whose code is hidden still lies where it was seen."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from companion.frames import Frame
from companion.sightings import Sighting
from companion.vision.face_pose import CARD, is_plausible, pose_from
from companion.vision.faces import edges
from companion.vision.faces.edges import Edge
from companion.vision.faces.naming import likeliest_face, name_face
from companion.vision.faces.placed_cards import PlacedCard
from companion.vision.faces.shapes import corners, resolution
from companion.vision.faces.surroundings import Surroundings
from companion.vision.faces.templates import Templates
from companion.vision.geometry import bounding_box, padded

_SLACK, _OVERLAPPING = 0.25, 2
"""Card widths: round a card that are looked at, and between the middles of two that may overlap."""
_LEAST_CONTRAST = 40
"""Grey levels from ink to paper. Where a card has gone, the grain of the table is not taken for its bars."""


def recheck(frame: Frame, sighting: Sighting, known: Sequence[Sighting], templates: Templates) -> Sighting | None:
    """A card at its present place, if enough of its face still shows there, or of its edge if it has no name."""
    if not is_plausible(pose_from(CARD, sighting.corners)):
        return None
    if not sighting.card:
        near = (each for each in known if math.dist(each.center, sighting.center) < _OVERLAPPING * each.width)
        others = list(map(PlacedCard.seen_as, near))
        edge = _edge_now(frame, sighting, others)
        still_shows = edge.is_still_a_frame and not any(card.lies_as(edge.shape) for card in others)
        return replace(sighting, corners=corners(edge.shape)) if still_shows else None
    edge = _edge_now(frame, sighting, [])
    # The whole deck is compared, since a lookalike may have been laid on the very spot.
    resemblance = likeliest_face(frame, [edge.shape], [], templates) if edge.is_nameable else None
    match = name_face(resemblance, templates) if resemblance else None
    if not match or not match.is_sound or sighting.card not in (match.sighting.card, *match.sighting.candidates):
        return None
    return replace(sighting, corners=match.sighting.corners, by="face", showing=match.sighting.showing)


def _edge_now(frame: Frame, sighting: Sighting, covers: list[PlacedCard]) -> Edge:
    box = padded(bounding_box(np.array(sighting.corners)), _SLACK * sighting.width)
    shapes = np.array([card.shape for card in (PlacedCard.seen_as(sighting), *covers)])
    surroundings = Surroundings(frame, box, resolution(shapes[0]))
    surroundings.cover([card.outline for card in covers])
    # Most of the place may be taken up by the card on top, whose bars are then the measure.
    contrast = max(surroundings.shades(shapes)[1].max(), _LEAST_CONTRAST)
    return edges.refitted(surroundings, shapes[:1], contrast)[0]
