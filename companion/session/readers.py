"""The reader for some decks."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from companion import paths
from companion.core.cards import Card, Deck
from companion.core.plain_cards import is_plain
from companion.frames import Frame
from companion.sightings import EVERYWHERE, View

if TYPE_CHECKING:
    from companion.vision.reader import DeckReader
    from companion.vision.symbols.reader import SymbolReader


def reader_for(*decks: Deck, progress: Callable[[int, int], None] | None = None) -> "DeckReader | SymbolReader":
    """With plain cards, it reads untaught ones by their symbols. A card whose picture has been deleted is left out."""
    from companion.vision.reader import DeckReader  # OpenCV is slow to import, and keys mode never needs it.

    cards = [card for deck in decks for card in deck if not card.image or card.image.exists()]
    reader = DeckReader([card for card in cards if not is_plain(card)], paths.cache(), progress)
    if not any(map(is_plain, cards)):
        return reader
    from companion.vision.symbols.reader import SymbolReader

    return SymbolReader(reader, has_taught=any(card.image for card in cards))


class PhotoReader:
    """Reads the photos that a phone sends, one at a time, on any thread."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._readers: dict[tuple[Card, ...], DeckReader | SymbolReader] = {}

    def prepare(self, deck: Deck) -> None:
        """Does ahead what the first photo would otherwise wait for."""
        with self._lock:
            self._for(deck).prepare()

    def view(self, photo: Frame, deck: Deck) -> View:
        with self._lock:
            sightings = self._for(deck).read(photo).sightings
        return View(0, (photo.shape[1], photo.shape[0]), sightings, EVERYWHERE, photo=True)

    def _for(self, deck: Deck) -> "DeckReader | SymbolReader":
        if deck.cards not in self._readers:
            self._readers = {deck.cards: reader_for(deck)}
        return self._readers[deck.cards]
