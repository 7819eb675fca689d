"""The reader for some decks."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from companion import paths
from companion.core.cards import Deck
from companion.core.plain_cards import is_plain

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
