"""Reads taught cards by their artwork."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from companion.core.cards import Assist, Card, Event, Horse
from companion.frames import Frame
from companion.sightings import Box, Reading, Sighting
from companion.vision import geometry
from companion.vision.artwork.found_cards import KnownCard
from companion.vision.artwork.identification import Identification
from companion.vision.artwork.search import ArtworkSearch
from companion.vision.artwork.taught import learn, study
from companion.vision.parallel import in_parallel
from companion.vision.pictures import scaled

_LOOKALIKE_WIDTH = 200  # pixels; as wide as a card is seen from close by


def is_same_face(one: Frame, other: Frame) -> bool:
    """Whether the first of two straightened cards would be taken for the second, if that were taught."""
    taught, _ = ArtworkSearch([study(other)]).run(_seen_close_by(one))
    return any(found.named for found in taught)


def _seen_close_by(crop: Frame) -> Frame:
    return scaled(crop, _LOOKALIKE_WIDTH / min(crop.shape[:2]))


class ArtworkReader:
    """A `CardReader` for the cards that have an `image`. `progress` hears how many are ready, and of how many."""

    def __init__(
        self, cards: Iterable[Card], cache: Path | None = None, progress: Callable[[int, int], None] | None = None
    ) -> None:
        pictured = [(card, card.image) for card in cards if card.image]
        self._cards = [card for card, _ in pictured]
        self._numbers = {card: number for number, card in enumerate(self._cards)}
        self._artworks = in_parallel(lambda pair: learn(*pair, cache), pictured, progress)
        # Only symbol cards bear activation codes. On a Horse Show card, other print is most likely another value.
        exact = {number for card, number in self._numbers.items() if isinstance(card, Horse | Assist | Event)}
        self._search = ArtworkSearch(self._artworks, exact)

    def read(self, frame: Frame, region: Box | None = None, known: Sequence[Sighting] = ()) -> Reading:
        """A card that only reaches into the region is found too. The `known` ones are not sought again."""
        if not self._cards:
            return Reading()
        places = [
            KnownCard(
                np.array(sighting.corners, np.float32), uncovered=sighting.by == "art" and sighting.confidence == 1
            )
            for sighting in known
            if sighting.card
        ]
        taught, untaught = self._search.run(frame, region, places)
        unknown = (Sighting(geometry.as_quad(card.corners), "art", confidence=card.confidence) for card in untaught)
        return Reading((*map(self._sighting, taught), *unknown))

    def glance(self, frame: Frame, region: Box, known: Sequence[Sighting] = ()) -> tuple[Sighting, ...]:
        """Nothing: artwork cannot be read in less time than `read` takes."""
        return ()

    def recheck(self, frame: Frame, sighting: Sighting, known: Sequence[Sighting] = ()) -> Sighting | None:
        """Only a named card can be confirmed."""
        if sighting.card not in self._numbers:
            return None
        number = self._numbers[sighting.card]
        corners = np.roll(np.array(sighting.corners, np.float32), int(self._artworks[number].landscape), axis=0)
        found = self._search.identifier(frame).identify(number, corners)
        return self._sighting(found) if found and found.named and found.cards == (number,) else None

    def lookalikes(self, crop: Frame) -> list[Card]:
        """The taught cards that a straightened card is, or could be taken for; the likeliest first."""
        if not self._cards:
            return []
        taught, _ = self._search.run(_seen_close_by(crop))
        numbers = (number for found in taught for number in (*found.cards, *found.beaten))
        return [self._cards[number] for number in dict.fromkeys(numbers)]

    def _sighting(self, found: Identification) -> Sighting:
        cards = tuple(self._cards[number] for number in found.cards)
        landscape = self._artworks[found.cards[0]].landscape
        corners = geometry.as_quad(np.roll(found.comparison.corners, -int(landscape), axis=0))
        if found.named:
            return Sighting(corners, "art", cards[0], confidence=found.confidence)
        return Sighting(corners, "art", candidates=cards, confidence=found.confidence)
