"""Searches a frame for taught cards, the cheapest way first.

Most cards lie open, and their outline and a thumbnail suggest them. Keypoints are then sought only in what is left,
for the cards that are partly covered or whose edge does not show. Last come the outlines that are less like any card,
and those of which only two sides show.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from companion.frames import Frame
from companion.sightings import Box
from companion.vision import geometry
from companion.vision.artwork.backs import Backs
from companion.vision.artwork.features import find_features
from companion.vision.artwork.found_cards import FoundCards, KnownCard
from companion.vision.artwork.identification import Identification, Identifier, prepare_faces
from companion.vision.artwork.index import KeypointIndex
from companion.vision.artwork.outlines import OutlineFinder
from companion.vision.artwork.poses import find_poses
from companion.vision.artwork.taught import Artwork
from companion.vision.artwork.thumbnails import Suggestion, Thumbnails
from companion.vision.artwork.unknown_cards import UnknownCard, find_tucked_cards, find_unknown_cards, is_clear
from companion.vision.geometry import Array, Corners
from companion.vision.masks import filled, values_at
from companion.vision.pictures import Crop

_HD = 1280 * 720  # pixels
_COARSE, _FINE = 0.5, 0.75  # scales of a 720p frame: for outlines, and for the keypoints of cards down to 56 px wide
_SCALE_FALL = 0.25  # a larger picture is shrunk by this power of its size, as its cards tend to be larger too
_MOST_PIXELS = 3_000_000  # in a shrunk picture; it bounds time and memory
_KEYPOINT_WIDTH = 55  # pixels; the narrowest known card is shrunk to this, which leaves room for a farther one
_OCTAVES = (1, 1 / 2, 1 / 4, 1 / 8, 1 / 16)
_NARROWEST = 22  # pixels of a shrunk picture; a narrower outline holds nothing that could be recognised
_MOST_EDGES = 200  # enough for the edges and printed frames of a dozen cards; keypoints find any others
_TABLE_GRAIN = 3.5  # grey levels; fainter edges take long to follow, and keypoints find the cards that have them
_MOST_OUTLINES = 80  # the clearest, whose thumbnails are compared with the deck
_MOST_HALVES = 30  # the largest half outlines, of which the same is done
_OWN_EDGE = 1.08  # times a card's size; what lies within is its own edge, shadow or sleeve
_LIKELY, _POSSIBLE = 0.65, 0.4  # likeness of thumbnails: worth a comparison before the keypoints, and after them
# Comparisons that find nothing, after which the weaker suggestions are dropped.
_MOST_OUTLINE_MISSES, _MOST_POSE_MISSES = 3, 8
_SHARED_DETAIL, _SHARED_AREA = 0.3, 0.08  # of a taught face's; chance gives less, so this is a card of the same game
_SAME_POSE, _TRIES_A_PLACE = 0.7, 2  # intersection over union, and how many such poses are tried


class ArtworkSearch:
    def __init__(self, artworks: Sequence[Artwork], exact: Collection[int] = ()) -> None:
        """`exact` is as for `Identifier`."""
        self._index = KeypointIndex([artwork.features for artwork in artworks])
        self._thumbnails = Thumbnails([artwork.thumbnails for artwork in artworks])
        self._proportions = np.array([artwork.proportion for artwork in artworks])
        self._plain = {number for number, artwork in enumerate(artworks) if artwork.plain}
        self._artworks, self._exact = artworks, exact
        self._backs = Backs()
        prepare_faces(artworks)

    def identifier(self, frame: Frame) -> Identifier:
        return Identifier(frame, self._artworks, self._thumbnails, self._exact)

    def run(
        self, frame: Frame, region: Box | None = None, known: Sequence[KnownCard] = ()
    ) -> tuple[list[Identification], list[UnknownCard]]:
        """The taught cards that show in a region, and the untaught ones, apart from the known ones."""
        height, width = frame.shape[:2]
        left, top, right, bottom = np.clip(region or (0, 0, width, height), 0, (width, height) * 2).astype(int)
        box = left, top, right, bottom
        if min(right - left, bottom - top) < _NARROWEST:
            return [], []
        found, identifier = FoundCards(known), self.identifier(frame)
        coarse = Crop.scaled(frame, box, _scale_for(frame, _COARSE))
        room = max(1, math.sqrt(coarse.pixels[..., 0].size / _HD) / _COARSE)  # a larger picture may hold more cards
        finder = OutlineFinder(coarse.pixels, _NARROWEST, round(room * _MOST_EDGES), _TABLE_GRAIN)
        outlines = finder.whole()[: round(room**2 * _MOST_OUTLINES)]
        suggestions = self._thumbnails.suggest(
            coarse.pixels, [geometry.upright(outline.corners) for outline in outlines]
        )
        self._try_suggestions(
            identifier, coarse, [suggestion for suggestion in suggestions if suggestion.likeness > _LIKELY], found
        )

        needed = _KEYPOINT_WIDTH / min(found.widths(), default=1)
        scale = min(max(needed, _scale_for(frame, _COARSE)), _scale_for(frame, _FINE))
        self._try_keypoints(identifier, Crop.scaled(frame, box, scale), found)

        # What is left is for the cards whose keypoints were too few: small, blurred or plain ones.
        with_edges = (geometry.enlarged(place, _OWN_EDGE) for place in found.places())
        taken = filled(coarse.pixels.shape, map(coarse.from_picture, with_edges))
        halves = finder.half(taken)[:_MOST_HALVES]
        doubtful = [
            suggestion
            for suggestion in suggestions
            if suggestion.likeness <= _LIKELY and not _lies_in(suggestion.corners, taken)
        ]
        if self._plain:
            by_half = self._thumbnails.suggest(coarse.pixels, [geometry.upright(half) for half in halves])
            doubtful += [suggestion for suggestion in by_half if suggestion.card in self._plain]
        self._try_suggestions(
            identifier, coarse, [suggestion for suggestion in doubtful if suggestion.likeness > _POSSIBLE], found
        )

        cards = found.all()
        taught = [card for card in cards if card.cards]
        places = [*(card.corners for card in known), *(card.comparison.corners for card in taught)]
        untaught = (card.comparison for card in cards if not card.cards)
        same_layout = [
            comparison.corners
            for comparison in untaught
            if comparison.agreed > _SHARED_DETAIL or comparison.solid > _SHARED_AREA
        ]
        clear = [
            replace(outline, corners=coarse.to_picture(outline.corners))
            for outline in outlines
            if is_clear(outline) and not _lies_in(outline.corners, taken)
        ]
        unknown = [UnknownCard(corners, 1) for corners in same_layout]
        strange = find_unknown_cards(frame, clear, [*places, *same_layout])
        places += [card.corners for card in (*unknown, *strange)]
        face_down = self._backs.among(frame, [card.corners for card in strange])
        unknown += [card for card, is_back in zip(strange, face_down, strict=True) if not is_back]
        return taught, [*unknown, *find_tucked_cards([coarse.to_picture(half) for half in halves], places)]

    def _try_suggestions(
        self, identifier: Identifier, region: Crop, suggestions: list[Suggestion], found: FoundCards
    ) -> None:
        misses = 0
        for suggestion in sorted(suggestions, key=lambda suggestion: -suggestion.likeness):
            if misses > _MOST_OUTLINE_MISSES:
                break
            corners = region.to_picture(suggestion.corners)
            if not found.is_taken(corners):
                misses += not found.add(identifier.identify(suggestion.card, corners))

    def _try_keypoints(self, identifier: Identifier, region: Crop, found: FoundCards) -> None:
        features = find_features(
            region.pixels, _OCTAVES, [region.from_picture(corners) for corners in found.open_cards()]
        )
        tried: list[Corners] = []
        misses = 0
        for local in sorted(find_poses(self._index.match(features), self._proportions), key=lambda pose: -pose.votes):
            if misses > _MOST_POSE_MISSES + len(found):
                break
            pose = replace(local, corners=region.to_picture(local.corners), points=region.to_picture(local.points))
            tries = sum(geometry.overlap(pose.corners, earlier) > _SAME_POSE for earlier in tried)
            if tries < _TRIES_A_PLACE and not found.explain(pose):
                tried.append(pose.corners)
                misses += not found.add(identifier.identify(pose.card, pose.corners))


def _lies_in(corners: Corners, mask: Array) -> bool:
    return bool(values_at(mask, corners).all())


def _scale_for(frame: Frame, at_720p: float) -> float:
    pixels = frame.shape[0] * frame.shape[1]
    return float(min(1, at_720p * (_HD / pixels) ** _SCALE_FALL, (_MOST_PIXELS / pixels) ** 0.5))
