"""Looks in one picture for the printed cards whose codes were not read.

Each straight dark line that no known card explains is tried as a side of our frame. Where the frame fits, the face in
it is compared with the deck's. What is plainly a frame but gets no name is reported as unread.
"""

import math
import statistics
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from companion.core.cards import SeatCard
from companion.frames import Frame
from companion.sightings import Box, Sighting
from companion.vision import plane
from companion.vision.codes.reader import CodeReader
from companion.vision.face_pose import CARD, HALF_TURN, LEFT_TO_RIGHT, FacePose, is_plausible, pose_from
from companion.vision.faces import edges, guesses
from companion.vision.faces.edges import Edge
from companion.vision.faces.naming import UNKNOWN_COPY, Resemblance, likeliest_face, name_face
from companion.vision.faces.placed_cards import PlacedCard, fit_own_bars
from companion.vision.faces.shapes import Shape, corners, resolution, shape_of, steps, upside_down
from companion.vision.faces.surroundings import Lines, Surroundings
from companion.vision.faces.templates import Templates
from companion.vision.geometry import Array, bounding_box, padded

_LEAST_FOR_A_FRAME, _LEAST_FOR_AN_EDGE = 0.6, 0.9
"""Pixels a millimetre, below which a frame looks like other print, and a mere edge merges with the card on top."""
_BESIDE, _CARD_LENGTH = 0.5, 1.4
"""Card widths round a region in which lines are sought, and from a line to the far end of its card."""
_FAN = 1.4
"""Card widths from the middle of a card in a hand to the far side of the others that are held with it."""
_SAME_CARD, _NEARBY = 0.3, 2
"""Card widths between two rough places of one card, and between cards that may overlap or share a plane."""
_PATIENCE, _PATIENCE_A_CARD, _COST_OF_A_FRAME = 5, 0.5, 0.25
"""Lines that may be tried in vain, more for each card in view, and what one counts that is an unread card's."""
_OWN_BARS = 125
"""Millimetres. A shorter edge beside a card may be that card's own."""
_BETTER_SCORE = 2
"""How much more a doubtful frame must score in another shape for its face to be compared again."""
_MORE_ALIKE = 1.1
"""A face that did not fit is fitted again in another shape if it is so many times more like a known one there."""


class _Nameless(NamedTuple):
    """A frame, and the face in it if that is surely one of the deck's."""

    edge: Edge
    face: PlacedCard | None
    contrast: float


class HiddenCardSearch:
    def __init__(self, frame: Frame, codes: CodeReader, templates: Templates, known: Sequence[Sighting]) -> None:
        self._frame, self._codes, self._templates = frame, codes, templates
        self._cards = list(map(PlacedCard.seen_as, known))
        self._flat_shapes: list[Shape] = []
        self.found: list[Sighting] = []

    @property
    def named(self) -> list[PlacedCard]:
        """They give the table's plane and the shades of ink and paper."""
        return [card for card in self._cards if card.is_printed_and_named]

    def follow(self, pose: FacePose, unread: Sighting | None = None) -> None:
        """Names the face in a frame that the code reader found. If it is `unread`, it is a card even with no name."""
        # Part of the frame looks the same upside down, and in a mirror.
        ways = [shape_of(pose @ way) for way in (np.eye(3), HALF_TURN, LEFT_TO_RIGHT, HALF_TURN @ LEFT_TO_RIGHT)]
        if any(card.widths_from(ways[0]) < _SAME_CARD for card in self._cards):
            return
        if card := self._identify(self._resemblance(ways)) or (unread and PlacedCard.seen_as(unread)):
            self._add(card)

    def look(self, region: Box, held: Sequence[Sighting], labels: Sequence[Array], *, has_print_left: bool) -> None:
        """Searches a region, but not among the cards that are `held` in a hand, nor on other products' `labels`."""
        if not self.named:
            return
        middle = (region[0] + region[2]) / 2, (region[1] + region[3]) / 2
        nearest, *others = sorted(self.named, key=lambda card: math.dist(card.sighting.center, middle))
        left, top, right, bottom = reach = padded(region, (_BESIDE + _CARD_LENGTH) * nearest.sighting.width)
        inside = (card for card in others if left < card.shape[0, 0] < right and top < card.shape[0, 1] < bottom)
        models = [nearest, *inside]
        width = statistics.median(card.sighting.width for card in models)
        finest = max(np.linalg.norm(steps(card.shape), axis=1).max() for card in models)
        if finest < (_LEAST_FOR_A_FRAME if has_print_left else _LEAST_FOR_AN_EDGE):
            return
        self._labels = labels
        box = bounding_box(np.array([reach[:2], reach[2:], *nearest.sighting.corners]))
        pixels_a_millimetre = statistics.median(resolution(card.shape) for card in models)
        self._surroundings = Surroundings(self._frame, box, pixels_a_millimetre)
        self._cover()
        lines = self._surroundings.lines(padded(region, _BESIDE * width), np.array([card.shape for card in models]))
        # A hand of cards is mostly held beside a seat card, under which nothing is ever tucked.
        playing_cards = (card.sighting for card in models if not isinstance(card.sighting.card, SeatCard))
        lying = [each.center for each in playing_cards if each not in held]
        for card in held:
            to_lying = np.min([*map(lines.distances_to, lying), np.full(len(lines.ends), _FAN * card.width)], axis=0)
            lines = lines.only(lines.distances_to(card.center) > to_lying)
        if not len(lines.ends):
            return
        if beside := list(compress(models, lines.beside.sum(axis=0))):
            self._surroundings.cover([])
            fit_own_bars(beside, self._surroundings)
            self._cover()
        # A frame with no name waits until the end, as its bars may yet be explained by a card that gets one.
        nameless = self._try(lines, _PATIENCE + _PATIENCE_A_CARD * len(models))
        for each in sorted(nameless, key=lambda each: -each.edge.score):
            self._report(*each)

    def _try(self, lines: Lines, patience: float) -> list[_Nameless]:
        nameless = []
        while patience > 0 and len((lines := self._surroundings.uncovered(lines)).ends):
            ends, contrast, lines = lines.ends[0], lines.contrasts[0], lines.only(np.s_[1:])
            flat = self._flat_near(ends[0])
            likely, card = ([], None) if flat is None else self._examine(guesses.along(ends, flat), contrast)
            if card and card.sighting.card:
                self._add(card)
                self._cover()
            elif edge := card.edge if card else next((each for each in likely if each.is_plainly_a_frame), None):
                nameless.append(_Nameless(edge, card, contrast))
                lines = lines.only(~edges.runs_along(edge, lines.ends))
                patience -= _COST_OF_A_FRAME
            else:
                patience -= 1
        return nameless

    def _examine(self, shapes: Shape, contrast: float) -> tuple[list[Edge], PlacedCard | None]:
        """The frames that fit some guesses, the likeliest first, and the face in one of them."""
        likely = edges.likeliest(self._surroundings, shapes, contrast)
        first = self._resemblance(self._worth_comparing(likely))
        card = self._identify(first)
        if not card and (misshapen := [edge for edge in likely[:2] if edge.may_be_misshapen]):
            shapes = np.concatenate([edges.stretched(edge) for edge in misshapen])
            others = edges.likeliest(self._surroundings, shapes, contrast)
            if others and (others[0].score > likely[0].score + _BETTER_SCORE or likely[0].is_plainly_a_frame):
                likely = sorted(others + likely, key=lambda edge: -edge.score)
                second = self._resemblance(self._worth_comparing(others))
                if second and (not first or second.likeness > _MORE_ALIKE * first.likeness):
                    card = self._identify(second)
        if card:
            card.edge = edges.refitted(self._surroundings, card.shape[None], contrast)[0]
        return likely, card

    def _worth_comparing(self, likely: list[Edge]) -> list[Shape]:
        shapes = [edge.shape for edge in edges.rivals(likely) if edge.is_nameable and not self._is_known(edge.shape)]
        # All but one bar of the frame is the same either way up.
        return [*shapes, *map(upside_down, shapes[:1])]

    def _resemblance(self, shapes: Sequence[Shape]) -> Resemblance | None:
        if not shapes:
            return None
        covers = [card.outline for card in self._cards if card.widths_from(shapes[0]) < _NEARBY]
        return likeliest_face(self._frame, shapes, covers, self._templates)

    def _identify(self, resemblance: Resemblance | None) -> PlacedCard | None:
        """The card, if it is surely one of the deck's: named if that is beyond doubt, else with candidates."""
        if not resemblance or not (match := name_face(resemblance, self._templates)):
            return None
        by_face = match.sighting
        # The face gives so exact a shape that a code which was too coarse to find may now be confirmed.
        guess = replace(by_face, card=by_face.card or by_face.candidates[0], candidates=(), showing=())
        by_code = self._codes.recheck(self._frame, guess) if match.shows_code else None
        return PlacedCard(by_code or by_face, match.shape) if by_code or match.is_sound else None

    def _report(self, edge: Edge, face: PlacedCard | None, contrast: float) -> None:
        """Adds a card with no name, if what no other explains is plainly one."""
        was_misplaced = not face and edge.length < _OWN_BARS and self._place_by_face(edge.shape)
        if self.found or was_misplaced:
            (edge,) = edges.refitted(self._surroundings, edge.shape[None], contrast)
        if self._is_known(edge.shape) or not (edge.is_nameable if face else edge.is_plainly_a_frame):
            return
        if not face and not self._is_no_chance(edge, contrast):
            return
        unread = Sighting(corners(edge.shape), "face", copy=UNKNOWN_COPY, confidence=edge.confidence)
        self._add(face or PlacedCard(unread, edge.shape))
        self._cover()

    def _is_no_chance(self, edge: Edge, contrast: float) -> bool:
        """Whether a frame with no face in it cannot have been made by the known cards and the cloth."""
        near = [card for card in self._cards if card.widths_from(edge.shape) < _NEARBY]
        frames = [card.edge for card in near if card.edge]
        is_well_apart = edges.is_apart_from(edge, frames, well=True)
        may_be_a_step = not edge.has_corner and any(card.sighting.by == "face" and card.sighting.card for card in near)
        if not is_well_apart and (may_be_a_step or not edges.is_apart_from(edge, frames, well=False)):
            return False
        if edges.runs_past_corners(edge, self._surroundings, contrast):
            return False
        model = min(self.named, key=lambda card: card.widths_from(edge.shape))
        return (edge.is_beyond_chance and is_well_apart) or edges.is_ink_on_paper(edge, self._frame, model.shape)

    def _place_by_face(self, shape: Shape) -> bool:
        """Measures the card that lies about there again. A code misplaces the far bar of one that is curled."""
        card = min(self.named, key=lambda each: each.widths_from(shape))
        if card.sighting.by != "qr" or card.widths_from(shape) > _SAME_CARD:
            return False
        resemblance = likeliest_face(self._frame, [card.shape, (card.shape + shape) / 2], [], self._templates)
        match = name_face(resemblance, self._templates) if resemblance else None
        if not (match and match.is_sound and match.sighting.card == card.sighting.card):
            return False
        card.shape = match.shape
        self._surroundings.cover([])
        fit_own_bars([card], self._surroundings)
        self._cover()
        return True

    def _flat_near(self, place: Array) -> Shape | None:
        """The shape of a card that lay flat on the table somewhere near. None beyond the table's horizon."""
        for shape in self._flat_shapes:
            if math.dist(place, shape[0]) < _NEARBY * CARD.width * abs(steps(shape)).max():
                return shape
        poses = [pose_from(CARD, corners(card.shape)) for card in self.named]
        if not is_plausible(pose := plane.pose_at(tuple(place), poses)):
            return None
        self._flat_shapes.append(shape_of(pose))
        return self._flat_shapes[-1]

    def _is_known(self, shape: Shape) -> bool:
        return any(card.lies_as(shape) for card in self._cards)

    def _add(self, card: PlacedCard) -> None:
        names = card.sighting.card, *card.sighting.candidates
        for other in self.named:
            # A code alone may misplace the far end of a curled card, which is then found again by its face.
            if other.sighting.card in names and other.widths_from(card.shape) < _SAME_CARD:
                other.shape, other.edge = card.shape, None
                return
        self._cards.append(card)
        self.found.append(card.sighting)

    def _cover(self) -> None:
        self._surroundings.cover([*self._labels, *(card.outline for card in self._cards)])
