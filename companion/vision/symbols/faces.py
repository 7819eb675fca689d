"""Works out how each card of a spread lies, by trying every way until its symbols can be read."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from companion.core.cards import SymbolCard
from companion.core.plain_cards import NARROWEST_READ
from companion.frames import Frame
from companion.vision import geometry
from companion.vision.artwork.card_outlines import TOUCHING
from companion.vision.artwork.spread import Spread
from companion.vision.artwork.unknown_cards import has_picture
from companion.vision.geometry import Corners
from companion.vision.symbols.layout import CARD, PICTURE, Pose
from companion.vision.symbols.leftovers import leftovers
from companion.vision.symbols.row import read_row
from companion.vision.symbols.search import likely_places, places_near

_SQUAT = 1.455  # height to width; a card has 1.54, and the frame of its picture 1.37
_FRAMES_TRIED, _PLACES_TRIED, _NEAR_TRIED, _SEARCHES = (4, 30), 30, 2, 3  # they bound the time, in a film and a photo
_BETTER_PLANE = 1.3  # times more cards, by which the table's plane is known well enough for another search to find more
_CARD_TO_PICTURE = CARD[2] / (PICTURE[2] - PICTURE[0])
_SAME_OUTLINE, _SAME_SIZE = 0.925, 0.88  # intersection over union, and the ratio of two areas
_SAMPLED = 4
_SAME_CARD = 0.45  # share of the smaller outline that lies in the other
_OUT_OF_SHAPE, _POKER_SIZE = 0.08, 0.05  # shares by which a card's shape seems off: at most, and for other games'
_LEAST_SHOWN = 6, 5, 4, 3, 2
"""Of the layout, by the number of symbols: three in a row are no accident, and their absence says nothing."""
_NARROWEST_BARE = 180  # pixels across a card; on a smaller one, faint symbols can vanish


class Face(NamedTuple):
    """One card, of any game."""

    corners: Corners
    pose: Pose | None = None
    """How it lies, if it has a Bella Sara card's layout."""
    guess: SymbolCard | None = None
    is_sure: bool = False
    fit: float = 0

    @property
    def card(self) -> SymbolCard | None:
        return self.guess if self.is_sure else None

    @property
    def shows_symbols(self) -> bool:
        return self.is_sure and self.fit > 0

    @property
    def merit(self) -> tuple[float, ...]:
        """Symbols that are read beat their absence, which the wrong end of a card shows too."""
        if not self.pose:
            return ()
        return self.shows_symbols, self.fit > 0, self.is_sure, self.pose.shown


def read_faces(
    frame: Frame, spread: Spread, named: Sequence[Corners] = (), expected: Corners | None = None
) -> list[Face]:
    """All but the cards that are `named` already.

    In a film, `expected` is a card of the usual size where something has changed, and nothing else is searched.
    """
    others, is_photo = list(map(Face, named)), expected is None

    def tried(faces: list[Face], outlines: Iterable[Corners]) -> list[Face]:
        free = (outline for outline in outlines if not lying_at(outline, others))
        return _with_more(faces, (pose for outline in free for pose in _poses(frame, outline)))

    faces = tried([], spread.cards)
    # The outlines may be those of sleeves, or of several cards together, or have the size of another game's cards.
    read = [*others, *(face for face in faces if face.is_sure)]
    frames = (other for other in spread.frames if not lying_at(other, read) and _may_be_ours(frame, other))
    faces = tried(faces, islice(frames, _FRAMES_TRIED[is_photo]))
    if not _show_symbols(faces):
        mirrored = tried([], (card[geometry.MIRRORED] for card in [face.corners for face in faces] or spread.cards))
        faces = mirrored if _show_symbols(mirrored) else faces
    usual = [] if expected is None else [expected]
    # Fingers, or the pile beneath, leave only a rough outline. It is about as wide as the card or as its picture.
    rough = [geometry.enlarged(outline, factor) for outline in spread.cards[:1] for factor in (1, _CARD_TO_PICTURE)]
    for outline in (*usual, *rough):
        if not any(face.is_sure for face in faces) and not lying_at(outline, others) and len(spread.cards) <= 2:
            faces = tried(faces, places_near(frame, outline.mean(axis=0), min(geometry.sides(outline)), _NEAR_TRIED))
    is_spread = is_photo and not spread.is_scan
    for _ in range(_SEARCHES if is_spread and faces else 0):
        known = [face.corners for face in faces if face.is_sure] or [face.corners for face in faces]
        before, faces = len(faces), tried(faces, likely_places(frame, known, _PLACES_TRIED))
        if len(faces) < _BETTER_PLANE * before:
            break
    usual += [face.corners for face in faces if face.shows_symbols]
    faces = [face for face in faces if face.shows_symbols or _stands_alone(face, faces, spread.cards, usual)]
    faces += [Face(geometry.upright(outline)) for outline in spread.cards if not lying_at(outline, [*faces, *others])]
    return faces + list(map(Face, leftovers(frame, [face.corners for face in (*faces, *others)]) if is_spread else ()))


def has_symbols(frame: Frame, spread: Spread) -> bool:
    """Whether one of its first few cards plainly does."""
    return _show_symbols(_with_more([], (pose for card in spread.cards[:_SAMPLED] for pose in _poses(frame, card))))


def reread(frame: Frame, corners: Corners) -> Face:
    """A card whose corners are known, give or take a little, from its top left on."""
    return _read(replace(Pose.of(frame, corners, CARD), stretch=1).fitted())


def _stands_alone(face: Face, faces: Sequence[Face], outlines: Sequence[Corners], usual: Sequence[Corners]) -> bool:
    """With no symbols to vouch for it, a face may be another game's, or upside down with the table for its foot."""
    if any(geometry.overlap(face.corners, outline) > _SAME_OUTLINE for outline in outlines):
        return True
    sizes = [geometry.area(other) / geometry.area(face.corners) for other in usual]
    is_usual = any(_SAME_SIZE < size < 1 / _SAME_SIZE for size in sizes)
    return is_usual and len(lying_at(face.corners, faces, TOUCHING)) == 1


def _may_be_ours(frame: Frame, outline: Corners) -> bool:
    stretches = (Pose.of(frame, geometry.upright(outline), area).stretch for area in (CARD, PICTURE))
    return any(abs(stretch - 1) < _POKER_SIZE for stretch in stretches) and has_picture(frame, outline)


def _show_symbols(faces: Sequence[Face]) -> bool:
    return any(face.shows_symbols for face in faces)


def _poses(frame: Frame, outline: Corners) -> Iterator[Pose]:
    """The outline may be a card's or its picture's, either way up."""
    upright = outline if geometry.true_proportion(outline, frame) > 1 else np.roll(outline, 1, axis=0)
    for area in (CARD, PICTURE) if geometry.true_proportion(upright, frame) < _SQUAT else (CARD,):
        for turn in (0, 2):
            yield Pose.of(frame, np.roll(upright, turn, axis=0), area)


def _with_more(faces: list[Face], poses: Iterable[Pose]) -> list[Face]:
    """A new face takes the place of any there that it beats."""
    for pose in poses:
        if any(face.shows_symbols for face in lying_at(pose.corners(), faces)):
            continue
        fitted = pose.fitted()
        tries = [_read(fitted)]
        if not tries[0].shows_symbols and fitted.shown > 4:
            tries += [_read(fitted.fitted()), _read(fitted.upside_down().fitted())]
        new = max(tries, key=lambda face: face.merit)
        rivals = lying_at(new.corners, faces)
        if new.pose and all(new.merit > rival.merit for rival in rivals):
            faces = [*(face for face in faces if all(face is not rival for rival in rivals)), new]
    return faces


def _read(pose: Pose) -> Face:
    corners, out_of_shape = pose.corners(), abs(pose.stretch - 1)
    if out_of_shape > _OUT_OF_SHAPE or sum(pose.sides) < 2:
        return Face(corners)
    row, width = read_row(pose), geometry.sides(corners)[0]
    if pose.shown < _LEAST_SHOWN[row.card.count if row.is_sure else 0] or (
        not (row.fit and row.is_sure) and out_of_shape > _POKER_SIZE
    ):
        return Face(corners)
    is_large = width >= (NARROWEST_READ if row.fit else _NARROWEST_BARE)
    return Face(corners, pose, row.card, row.is_sure and is_large, row.fit)


def lying_at(outline: Corners, faces: Sequence[Face], least: float = _SAME_CARD) -> list[Face]:
    """Those with which it shares so much of the smaller of the two."""
    shared = ((face, geometry.shared_area(outline, face.corners)) for face in faces)
    return [face for face, area in shared if area and area > least * min(map(geometry.area, (outline, face.corners)))]
