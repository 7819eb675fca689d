"""A found card, which part of it shows, and the sighting that comes of all that has been learnt about it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from companion.decks import face
from companion.sightings import Point, Sighting
from companion.vision.geometry import Array, as_quad, project, share_inside
from companion.vision.masks import filled
from companion.vision.printed.codebook import Printed
from companion.vision.printed.codes import SURE, CodeMatch
from companion.vision.printed.faces import FaceMatch
from companion.vision.printed.finding import OPEN, Found
from companion.vision.printed.flattening import COARSE, MODULE, FlatCard
from companion.vision.printed.poses import SQUARE, pose_of
from companion.vision.printed.templates import CODE

WHOLE_CODE = 0.8
"""The share of a code that must show to give exact corners."""
SOMEWHAT_FRAMED, FRAMED, WELL_FRAMED = 0.35, 0.66, 0.85
"""Likenesses to our frame."""
_FRAMED_SLIVER = 0.72
"""The edge of a patterned back is nearly as like it."""
_MOST_ERROR_UNDER_A_CARD, _MOST_ERROR_ALONE = 1.2, 0.5
"""That the network may expect of something unread that is pointed out."""
_A_TENTH, _SOME_SLIVER, _MORE_THAN_A_SLIVER = 0.08, 0.012, 0.22
"""What the network makes of a tenth of a face, how much of that it takes for a sliver, and where slivers end."""
_CODE_MIDDLE = (face.CODE.left + face.CODE.width / 2) / face.WIDTH, (face.CODE.top + face.CODE.height / 2) / face.HEIGHT
_GAP = 4
"""Modules. A gap between cells that is no wider is closed."""


@dataclass
class Examined:
    found: Found
    flat: FlatCard
    covers: Sequence[Sighting] = ()
    """The cards that are known to lie on it."""
    shows: Array = field(init=False)
    """A mask of the coarse grid."""
    framed: float = 0
    """Its likeness to what all our cards share."""
    code: CodeMatch | None = None
    by_face: FaceMatch = field(default_factory=FaceMatch)
    printed: Printed | None = None
    """Its name. A copy of 0 is not known."""
    other_code: str = ""
    """The text of a code in our frame that no card of the deck bears."""

    def __post_init__(self) -> None:
        self.mark_what_shows()

    def mark_what_shows(self) -> None:
        """The found cells, at the card's present pose. Beside a known edge, they are spread right up to it."""
        spots = np.zeros(COARSE[::-1], np.uint8)
        columns, rows = self.flat.on_grid(self.found.cells).round().astype(int).T
        spots[rows.clip(0, COARSE[1] - 1), columns.clip(0, COARSE[0] - 1)] = 1
        side = (round(self.found.cell_size * face.WIDTH / MODULE) | 1) + _GAP
        covered = filled(spots.shape, (self.flat.on_grid(np.array(card.corners)) for card in self.covers))
        spread = cv2.dilate(spots, np.ones((side, side), np.uint8)) | covered
        self.shows = (cv2.erode(spread, np.ones((_GAP + 1, _GAP + 1), np.uint8)) & ~covered).astype(np.float32)

    @property
    def code_share(self) -> float:
        return float(np.vdot(self.shows, CODE) / CODE.sum())

    @property
    def sighting(self) -> Sighting | None:
        """None for another deck's card, and for what is no card at all."""
        corners, code_shows = as_quad(self.flat.corners), self.code_share > WHOLE_CODE
        if self.printed and self.printed.copy and code_shows:
            confidence = 1 - 0.3 * (SURE / max(self.code.lead if self.code else 0, SURE)) ** 4
            return Sighting(corners, "qr", *self.printed, confidence=confidence, showing=self._showing())
        if self.printed:
            confidence = self.by_face.likeness or 0.9
            return Sighting(corners, "face", *self.printed, confidence=confidence, showing=self._showing())
        if self.other_code or not self._looks_like_ours():
            return None
        candidates, confidence = self.by_face.cards, min(0.9, 0.4 + self.found.share)
        return Sighting(
            corners, "qr" if code_shows else "face", None, 0, candidates, confidence, showing=self._showing()
        )

    def _looks_like_ours(self) -> bool:
        """A missed assist changes a result unnoticed, so less is asked of what lies under a card."""
        found, most_error = self.found, _MOST_ERROR_UNDER_A_CARD if self.covers else _MOST_ERROR_ALONE
        if found.is_sure:
            return True
        if found.share > (_MORE_THAN_A_SLIVER if self.covers else OPEN):
            return found.error < most_error and self.framed > SOMEWHAT_FRAMED
        # The dark gap between two cards can look like a bar.
        least_sliver = _SOME_SLIVER / 2 if self.framed > WELL_FRAMED else _SOME_SLIVER
        is_enough = found.sliver > least_sliver if self.covers else found.share > _A_TENTH
        least_framed = _FRAMED_SLIVER if self.covers else FRAMED
        return found.error < most_error and self.framed > least_framed and is_enough

    def _showing(self) -> tuple[Point, ...]:
        if self.found.share > OPEN:
            return ()
        cells = project(cv2.invert(self.flat.pose)[1], self.found.cells)
        hull = cv2.convexHull((cells[:, None] + self.found.cell_size * SQUARE).reshape(-1, 2).clip(-1, 1))[:, 0]
        return tuple(map(tuple, ((hull + 1) / 2).tolist()))


def code_middle(card: Sighting) -> Point:
    return card.points([_CODE_MIDDLE])[0]


def lying_on(found: Found, cards: Iterable[Sighting]) -> list[Sighting]:
    """The open cards that overlap a found one, and in which it hardly shows."""
    covers = []
    for card in cards:
        if not card.showing and (overlap := share_inside(found.corners, np.array(card.corners, np.float32))):
            inside = (abs(project(cv2.invert(pose_of(card.corners))[1], found.cells)) < 1).all(axis=1)
            if inside.mean() * found.share < overlap / 2:
                covers.append(card)
    return covers
