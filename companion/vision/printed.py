"""Reads our printed cards: by their codes and, where those are hidden, by the rest of their faces."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from companion.core.cards import TABLE_CARDS, Card
from companion.frames import Frame
from companion.sightings import Box, Reading, Sighting
from companion.vision.codes.reader import CodeReader
from companion.vision.face_pose import CARD, outline, pose_from
from companion.vision.faces.rechecking import recheck
from companion.vision.faces.search import HiddenCardSearch
from companion.vision.faces.templates import Templates


class PrintedReader:
    """A `CardReader` for every printed copy of these cards."""

    def __init__(
        self, cards: Iterable[Card], cache: Path | None = None, progress: Callable[[int, int], None] | None = None
    ) -> None:
        cards = list(cards)
        self._codes = CodeReader(cards)
        self._templates = Templates([card for card in cards if not card.image], cache, progress)
        self._all_taught = any(card.image for card in cards) and all(
            card.image or card in TABLE_CARDS for card in cards
        )

    def prepare(self) -> None:
        self._templates.prepare()

    def read(self, frame: Frame, region: Box | None = None, known: Sequence[Sighting] = ()) -> Reading:
        whole = 0, 0, frame.shape[1], frame.shape[0]
        if self._all_taught and region and region != whole:
            return Reading(self.glance(frame, region, known))  # Only table cards bear codes, and those lie in the open.
        by_code = self._codes.search(frame, region, known)
        if self._all_taught:
            return by_code.reading  # Whatever lies half hidden is then the artwork reader's to find.
        named = [sighting for sighting in by_code.reading.sightings if sighting.card]
        # In a stream, exact corners tell a card in the air from one on the table. A photo is spared the time.
        named = [self._codes.outlined(frame, sighting) for sighting in named] if region else named
        strangers = [Sighting(outline(pose), "qr") for pose in by_code.strangers]
        search = HiddenCardSearch(frame, self._codes, self._templates, [*known, *named, *strangers])
        for sighting in by_code.reading.sightings:
            if not sighting.card:
                search.follow(pose_from(CARD, sighting.corners), sighting)
        for pose in by_code.fragments:
            if not search.named:
                search.follow(pose)
        held = [sighting for sighting in known if sighting.fresh]
        search.look(region or whole, held, by_code.labels, has_print_left=by_code.has_print_left)
        return Reading((*named, *search.found), by_code.reading.other_codes)

    def glance(self, frame: Frame, region: Box, known: Sequence[Sighting] = ()) -> tuple[Sighting, ...]:
        return tuple(self._codes.outlined(frame, sighting) for sighting in self._codes.glance(frame, region, known))

    def recheck(self, frame: Frame, sighting: Sighting, known: Sequence[Sighting] = ()) -> Sighting | None:
        if by_code := self._codes.recheck(frame, sighting):
            return self._codes.outlined(frame, by_code)
        return recheck(frame, sighting, known, self._templates)
