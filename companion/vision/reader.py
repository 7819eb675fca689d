"""One reader for a deck, whether its cards are printed, taught or both."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from companion.core.cards import TABLE_CARDS, Card
from companion.frames import Frame
from companion.sightings import Box, Reading, Sighting
from companion.vision.card_reader import CardReader
from companion.vision.outlines import is_beside, merged
from companion.vision.printed.reader import PrintedReader


class DeckReader:
    """A `CardReader` for these cards and the table cards. `progress` hears how many are ready."""

    def __init__(
        self, cards: Iterable[Card], cache: Path | None = None, progress: Callable[[int, int], None] | None = None
    ) -> None:
        cards = list(cards)
        self._printed = PrintedReader([*TABLE_CARDS, *cards], cache, progress)
        self._all_bought = all(card.image for card in cards)
        self._taught: CardReader | None = None
        if taught := [card for card in cards if card.image]:
            from companion.vision.artwork.reader import ArtworkReader

            self._taught = ArtworkReader(taught, cache, progress)

    def prepare(self) -> None:
        """Draws the deck's faces now, which the first hidden code would otherwise wait for.

        A deck of the user's own takes a few seconds, once. It may run on another thread while frames are being read.
        """
        self._printed.prepare()

    def read(self, frame: Frame, region: Box | None = None, known: Sequence[Sighting] = ()) -> Reading:
        printed = self._printed.read(frame, region, known)
        if self._taught is None:
            return printed
        taught = self._taught.read(
            frame, region, [sighting for sighting in (*known, *printed.sightings) if sighting.card]
        )
        bought = [seen for seen in (*known, *taught.sightings) if seen.by == "art"]
        # A bought card's dark border can pass for a bar of our frame.
        ours = (seen for seen in printed.sightings if seen.card or not (self._all_bought or is_beside(seen, bought)))
        return Reading(merged(ours, taught.sightings), printed.other_codes)

    def glance(self, frame: Frame, region: Box, known: Sequence[Sighting] = ()) -> tuple[Sighting, ...]:
        """Taught artwork has no quick way to be read."""
        return self._printed.glance(frame, region, known)

    def recheck(self, frame: Frame, sighting: Sighting, known: Sequence[Sighting] = ()) -> Sighting | None:
        reader = self._taught if self._taught and sighting.by == "art" else self._printed
        return reader.recheck(frame, sighting, known)
