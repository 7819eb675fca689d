"""The cards whose places in one picture are known, and which so hide whatever lies beneath them."""

import math
from dataclasses import dataclass

import numpy as np

from companion.sightings import Sighting
from companion.vision.face_pose import CARD, pose_from
from companion.vision.faces import edges
from companion.vision.faces.edges import Edge
from companion.vision.faces.shapes import SIZE, Shape, powers, shape_of
from companion.vision.faces.surroundings import Surroundings
from companion.vision.geometry import Array

_SAME_PLACE = 0.045
"""Card widths between the middles of one card found twice. Its ends may be twice as far apart."""
_WHOLE = 0.88
"""The share of its bars that shows when a card is well placed and nothing lies on it."""
_BETTER = 0.07
"""A card is moved far from where its code put it only if this share more of its bars show there."""
_QUARTERS = [(0, 0), (4, 0), (4, 1), (4, 2), (4, 3), (4, 4), (0, 4), (0, 3), (0, 2), (0, 1)]
_WHOLE_CARD = powers(np.array(_QUARTERS) * (SIZE + 0.4) / 4 - 0.2)
"""A little more than a card, whose edge is never quite where it was measured, with points at which it may bow."""


@dataclass(eq=False)
class PlacedCard:
    sighting: Sighting
    shape: Shape
    edge: Edge | None = None
    """Its own bars, once they have been fitted to this picture."""

    @classmethod
    def seen_as(cls, sighting: Sighting) -> "PlacedCard":
        return cls(sighting, shape_of(pose_from(CARD, sighting.corners)))

    @property
    def is_printed_and_named(self) -> bool:
        return self.sighting.card is not None and self.sighting.by != "art"

    @property
    def outline(self) -> Array:
        """Of the part that shows. Another card may lie on the rest."""
        if self.sighting.by == "face" and self.sighting.showing:
            return np.asarray(powers(self.sighting.showing * SIZE) @ self.shape)
        if self.sighting.by == "qr" and self.edge and self.edge.has_corner and self.edge.share < _WHOLE:
            return edges.outline(self.edge)
        return np.asarray(_WHOLE_CARD @ self.shape)

    def widths_from(self, shape: Shape) -> float:
        """Between its middle and that of another."""
        return math.dist(self.shape[0], shape[0]) / self.sighting.width

    def lies_as(self, shape: Shape) -> bool:
        """Either way up."""
        if self.widths_from(shape) > _SAME_PLACE:
            return False
        ends_apart = min(math.dist(shape[2], self.shape[2]), math.dist(-shape[2], self.shape[2]))
        return ends_apart < 2 * _SAME_PLACE * self.sighting.width


def fit_own_bars(cards: list[PlacedCard], uncovered: Surroundings) -> None:
    """Gives cards their exact shapes, lest the side of a curled one be taken for another's edge."""
    shapes = np.array([card.shape for card in cards])
    contrasts = uncovered.shades(shapes)[1]
    for card, edge, contrast in zip(cards, edges.refitted(uncovered, shapes, contrasts), contrasts, strict=True):
        card.edge = edge
        if card.sighting.by == "qr" and edge.has_corner and edge.share < _WHOLE:
            better = edges.likeliest(uncovered, edges.stretched(edge), contrast)
            card.edge = better[0] if better and better[0].share > edge.share + _BETTER else edge
        card.shape = card.edge.shape
