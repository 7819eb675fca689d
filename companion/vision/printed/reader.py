"""Reads printed cards in a photo, or in a part of a stream's frame."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from companion.core.cards import Card, SeatCard
from companion.frames import Frame
from companion.sightings import Box, Point, Reading, Sighting
from companion.vision.printed.codebook import Codebook
from companion.vision.printed.decoders import decode_beside
from companion.vision.printed.examined import Examined, code_middle
from companion.vision.printed.lenses import Table
from companion.vision.printed.naming import Namer
from companion.vision.printed.network import Network
from companion.vision.printed.search import Search
from companion.vision.printed.templates import Templates

_SMALLEST = 24
"""Pixels. Nothing can be read in a narrower picture."""
_IN_ITS_PLACE = 0.1
"""Card widths."""


class PrintedReader:
    """A `CardReader` for every printed copy of these cards."""

    def __init__(
        self, cards: Iterable[Card], cache: Path | None = None, progress: Callable[[int, int], None] | None = None
    ) -> None:
        cards = list(cards)
        self._codebook = Codebook(cards)
        self._templates = Templates([card for card in cards if not card.image], cache, progress)
        self._network, self._namer = Network(), Namer(self._codebook, self._templates)
        self._table: Table | None = None

    def prepare(self) -> None:
        for look in self._templates.looks:
            self._templates.all(look)

    def read(self, frame: Frame, region: Box | None = None, known: Sequence[Sighting] = ()) -> Reading:
        return self.examine(frame, region, known)[0]

    def glance(self, frame: Frame, region: Box, known: Sequence[Sighting] = ()) -> tuple[Sighting, ...]:
        return self.examine(frame, region, known, hasty=True)[0].sightings

    def examine(
        self, frame: Frame, region: Box | None = None, known: Sequence[Sighting] = (), *, hasty: bool = False
    ) -> tuple[Reading, list[Examined]]:
        """Also gives all that was found on the way. Only a whole picture is searched for barcodes of every format."""
        height, width = frame.shape[:2]
        left, top, right, bottom = np.clip(region or (0, 0, width, height), 0, (width, height) * 2).tolist()
        if min(right - left, bottom - top) < _SMALLEST:
            return Reading(), []
        box = left, top, right, bottom
        known_width = min((seen.width for seen in known), default=0)
        known = [seen for seen in known if seen.card and seen.by != "art"]
        search = Search(frame, self._network, self._namer, known, hasty=hasty)
        lying = [seen.corners for seen in known if seen.is_exact and not seen.fresh]
        # Without a seat card, they may all be held up to the camera.
        if lying and any(isinstance(seen.card, SeatCard) for seen in known):
            if not (self._table and self._table.still_suits(lying, frame)):
                self._table = Table(lying, frame)
            search.look_on(self._table, box)
        else:
            search.look_in(box, known_width)
        open_cards = [seen.corners for seen in search.found if seen.card and not seen.showing]
        decoded = decode_beside(frame, box, open_cards, every_format=not region)
        for code in decoded:
            if self._codebook.get(code.text):
                search.place(code)
        labels = [code for code in decoded if not self._codebook.get(code.text)]
        others = Counter(code.text for code in labels)
        others |= Counter(card.other_code for card in search.examined if card.other_code)
        found = (seen for seen in search.found if not any(_is_labelled(seen, code.middle) for code in labels))
        return Reading(tuple(found), tuple(others.elements())), search.examined

    def recheck(self, frame: Frame, sighting: Sighting, known: Sequence[Sighting] = ()) -> Sighting | None:
        return self._namer.recheck(frame, sighting, known)


def _is_labelled(seen: Sighting, label: Point) -> bool:
    """Whether a foreign code shows that this is a packet, or another deck's card with a face like one of ours."""
    if not seen.card:
        return seen.holds(label)
    return seen.is_partly_hidden and math.dist(code_middle(seen), label) < _IN_ITS_PLACE * seen.width
