"""What a search has found so far, and where, so that nothing is found twice."""

import statistics
from typing import NamedTuple

from companion.vision.codes.codebook import Codebook, Printed
from companion.vision.face_pose import CARD, FacePose, Footprint, corners_of, footprint_of
from companion.vision.geometry import Array, project

_PART_OF_A_CODE = 0.7
"""Of a foreign code's width. A smaller square inside it is one of its own patterns."""


class FoundCard(NamedTuple):
    pose: FacePose
    printed: Printed | None
    """None for an unread card."""
    confidence: float


class CodeFindings:
    """The cards and other codes of one search, in the pixels of the picture that is searched."""

    def __init__(self, codebook: Codebook) -> None:
        self.codebook = codebook
        self.cards: list[FoundCard] = []
        self.other_codes: list[str] = []
        self.frames: list[FacePose] = []
        """Of the cards, and of other decks' cards."""
        self.strangers: list[FacePose] = []
        """The other decks' cards among those."""
        self.fragments: list[FacePose] = []
        """Parts of frames that were too slight to count as cards."""
        self.labels: list[Array] = []
        """The outlines of other products' labels."""
        self.outlines: list[Array] = []
        """Of the frames and the labels: all that needs no further search. They are counted from pixels' corners."""
        self.expected: FacePose | None = None
        """How a card would lie in the picture, if cards outside it tell."""
        self._card_footprints: list[Footprint] = []
        self._code_footprints: list[Footprint] = []
        self._stranger_footprints: list[Footprint] = []

    @property
    def models(self) -> list[FacePose]:
        """The poses that give the scale."""
        return self.frames or ([] if self.expected is None else [self.expected])

    @property
    def card_width(self) -> float:
        """The median, in pixels. There must be some `models`."""
        footprints = self._card_footprints or [footprint_of(pose, CARD) for pose in self.models]
        return statistics.median(each.width for each in footprints)

    def add_known(self, pose: FacePose, code_shows: bool) -> None:
        """A card that need not be found again. Where its code is hidden, another card's may lie."""
        self.frames.append(pose)
        self.outlines.append(project(pose, corners_of(CARD)) + 0.5)
        self._card_footprints.append(footprint_of(pose, CARD))
        if code_shows:
            self._code_footprints.append(footprint_of(pose))

    def add_code(self, text: str, pose: FacePose, confidence: float = 1) -> None:
        if not (printed := self.codebook.get(text)):
            self.other_codes.append(text)
            self._stranger_footprints.append(footprint_of(pose))
        elif not self.has_code_near(pose):
            self.cards.append(FoundCard(pose, printed, confidence))
            self.add_known(pose, code_shows=True)

    def add_frame(self, pose: FacePose, confidence: float) -> None:
        """It is an unread card's, unless the code in it has been added."""
        if not self.has_frame_at(pose):
            if self.has_stranger_at(pose):
                self.strangers.append(pose)
            else:
                self.cards.append(FoundCard(pose, None, confidence))
            self.add_known(pose, code_shows=True)

    def add_labels(self, outlines: list[Array]) -> None:
        self.labels += outlines
        self.outlines += outlines

    def has_code_at(self, footprint: Footprint) -> bool:
        return any(map(footprint.is_in, self._code_footprints + self._stranger_footprints))

    def has_code_near(self, pose: FacePose) -> bool:
        return any(map(footprint_of(pose).is_near, self._code_footprints))

    def has_frame_at(self, pose: FacePose) -> bool:
        """The frame is nearly the same upside down, or flipped about its panel, so those count as well."""
        card, code = footprint_of(pose, CARD), footprint_of(pose)
        return any(map(card.is_near, self._card_footprints)) or any(map(code.is_near, self._code_footprints))

    def has_stranger_at(self, pose: FacePose) -> bool:
        return any(map(footprint_of(pose).is_near, self._stranger_footprints))

    def is_inside_a_stranger(self, pose: FacePose) -> bool:
        code = footprint_of(pose)
        return any(
            code.is_in(stranger) and code.width < _PART_OF_A_CODE * stranger.width
            for stranger in self._stranger_footprints
        )

    def overlaps_a_stranger(self, pose: FacePose) -> bool:
        card = footprint_of(pose, CARD)
        return any(card.is_in(stranger) or stranger.is_in(card) for stranger in self._stranger_footprints)

    def card_at(self, footprint: Footprint) -> Footprint | None:
        return next(filter(footprint.is_in, self._card_footprints), None)
