"""Adds the cards that nobody has taught to what a deck's reader finds."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from companion import limits
from companion.core.cards import Card
from companion.core.plain_cards import is_plain
from companion.frames import Frame
from companion.sightings import Box, Reading, Sighting
from companion.vision import geometry
from companion.vision.artwork.card_outlines import TOUCHING
from companion.vision.artwork.outlines import Outline
from companion.vision.artwork.spread import Spread, find_spread, outlines_in
from companion.vision.artwork.unknown_cards import find_unknown_cards
from companion.vision.geometry import Array, Corners
from companion.vision.pictures import Crop, resized
from companion.vision.symbols.faces import Face, has_symbols, lying_at, read_faces, reread
from companion.vision.symbols.layout import CARD, PICTURE, corners_of

if TYPE_CHECKING:
    from companion.vision.reader import DeckReader

_REGION_LENGTH, _REGION_MARGIN = 560, 0.1  # pixels at which a part of a film is searched; its share added round it
_THUMBNAIL, _SAME_PICTURE = (12, 16), 0.7  # pixels, and the correlation of two looks at one card


class SymbolReader:
    """A `CardReader` that gives a Bella Sara card as a plain card, and any other that the deck lacks with no name."""

    def __init__(self, deck: "DeckReader", *, has_taught: bool) -> None:
        self._deck, self._has_taught = deck, has_taught
        self._pictures: dict[Card, list[Array]] = defaultdict(list)
        """Those seen with each row of symbols. They number the copies, so that two horses are not taken for one."""
        self._width = 0.0
        """In pixels, of the last card that was seen."""

    def prepare(self) -> None:
        self._deck.prepare()

    def read(self, frame: Frame, region: Box | None = None, known: Sequence[Sighting] = ()) -> Reading:
        """Without a region it is a photo, which gets the thorough search."""
        spread = None if region else find_spread(frame)
        if spread and not self._has_taught and has_symbols(frame, spread):
            # The deck's reader is dear, and has nothing to add but printed cards among those of another layout.
            faces = read_faces(frame, spread)
            unread = [face.corners for face in faces if not face.pose]
            reading = self._deck.read(frame, _box_around(frame, np.vstack(unread))) if unread else Reading()
            named = [Face(_corners(seen)) for seen in reading.sightings if seen.card]
            faces = [face for face in faces if not lying_at(face.corners, named)]
        else:
            reading = self._deck.read(frame, region, known)
            places = [_corners(seen) for seen in (*known, *reading.sightings) if seen.card]
            if spread:
                faces = read_faces(frame, spread, places)
            elif region and not any(
                seen.card and seen.stock == "printed deck" for seen in (*known, *reading.sightings)
            ):
                faces = faces_in(frame, region, places, self._width)
            else:
                return reading  # A film of printed cards has no time for searches that find nothing.
        return self._joined(reading, faces)

    def _joined(self, reading: Reading, faces: Sequence[Face]) -> Reading:
        """With each card once. What has our layout is known best by it, and any other by the deck's reader."""
        laid_out = [face for face in faces if face.pose]
        self._width = min(geometry.sides(laid_out[0].corners)) if laid_out else self._width
        rest = [seen for seen in reading.sightings if seen.card or not lying_at(_corners(seen), laid_out)]
        unnamed = [Face(_corners(seen)) for seen in rest if not seen.card]
        new = (face for face in faces if face.pose or not lying_at(face.corners, unnamed, 2 * TOUCHING))
        return Reading((*rest, *map(self._sighting, new)), reading.other_codes)

    def glance(self, frame: Frame, region: Box, known: Sequence[Sighting] = ()) -> tuple[Sighting, ...]:
        return self._deck.glance(frame, region, known)

    def recheck(self, frame: Frame, sighting: Sighting, known: Sequence[Sighting] = ()) -> Sighting | None:
        if not (sighting.card and is_plain(sighting.card)):
            return self._deck.recheck(frame, sighting, known)
        again = self._sighting(reread(frame, _corners(sighting)))
        return again if (again.card, again.copy) == (sighting.card, sighting.copy) else None

    def _sighting(self, face: Face) -> Sighting:
        corners = geometry.as_quad(face.corners)
        if not (face.card and face.pose):
            return Sighting(corners, "art", candidates=(face.guess,) if face.guess else ())
        picture = resized(face.pose.view(PICTURE, 1), _THUMBNAIL)
        picture = (picture - picture.mean(axis=(0, 1))).ravel()
        picture, seen = picture / (np.linalg.norm(picture) + 1), self._pictures[face.card]
        number = next((number for number, other in enumerate(seen) if other @ picture > _SAME_PICTURE), len(seen))
        seen[number : number + 1] = [picture]
        return Sighting(corners, "art", face.card, copy=number % limits.COPIES + 1)


def faces_in(frame: Frame, region: Box, named: Sequence[Corners] = (), width: float = 0) -> list[Face]:
    """The quick search, for a film. Of the other outlines, it gives only those that hold a card's face.

    `width` is that of the cards so far, if there have been any.
    """
    box = _box_around(frame, np.reshape(region, (2, 2)))
    crop = Crop.scaled(frame, box, min(1, _REGION_LENGTH / max(box[2] - box[0], box[3] - box[1], 1)))
    cards, frames = (list(map(crop.to_picture, outlines)) for outlines in outlines_in(crop.pixels))
    expected = (corners_of(CARD) - np.divide(CARD[2:], 2)) * (width or (box[2] - box[0]) / 2) / CARD[2]
    faces = read_faces(frame, Spread(cards, frames), named, expected + np.add(box[:2], box[2:]) / 2)
    return [face for face in faces if face.pose or find_unknown_cards(frame, [Outline(face.corners, 1, 1, 1)], named)]


def _box_around(frame: Frame, points: Array) -> Box:
    left, top, right, bottom = geometry.bounding_box(points)
    left, top, right, bottom = geometry.padded((left, top, right, bottom), _REGION_MARGIN * (right - left))
    return max(left, 0), max(top, 0), min(right, frame.shape[1]), min(bottom, frame.shape[0])


def _corners(sighting: Sighting) -> Corners:
    return np.array(sighting.corners, np.float32)
