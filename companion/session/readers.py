"""The reader for some decks."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from companion import paths
from companion.core.cards import Deck

if TYPE_CHECKING:
    from companion.vision.reader import DeckReader


def reader_for(*decks: Deck, progress: Callable[[int, int], None] | None = None) -> "DeckReader":
    """A card whose picture has been deleted since its game began is left out."""
    from companion.vision.reader import DeckReader  # OpenCV is slow to import, and keys mode never needs it.

    cards = [card for deck in decks for card in deck if not card.image or card.image.exists()]
    return DeckReader(cards, paths.cache(), progress)
