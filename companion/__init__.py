"""A webcam referee for Horse Show and three Bella Sara card games.

The names in `__all__` are the whole public API. Every module and package inside this one is private.
"""

from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any

from companion.errors import CompanionError

if TYPE_CHECKING:
    from companion.core.cards import Deck

__all__ = ["CompanionError", "load_deck", "read_picture", "score_record"]

# Each function imports what it needs, since every command's start-up passes through here.


def load_deck(deck: str | PathLike[str]) -> "Deck":
    """A built-in deck, a saved deck or a deck file. Iterating over it gives cards, each with an `id` and a `name`."""
    from companion.decks import loading

    return loading.load_deck(deck if isinstance(deck, str) else Path(deck))


def read_picture(photo: str | PathLike[str], deck: "Deck | None" = None, host: int | None = None) -> dict[str, Any]:
    """The cards in a photo, as `companion scan --json` gives them. Without a deck, both built-in decks are read.

    `host` is the number of the seat that gets a home advantage.
    """
    from companion.actions.scanning import Scan, scanner

    return Scan.of(fspath(photo), scanner(deck), host - 1 if host else None).report()


def score_record(record: dict[str, Any], deck: "Deck | None" = None) -> dict[str, Any]:
    """A record's result, as `companion score --json` gives it."""
    from companion.actions.scoring import replay
    from companion.core.records import result_of

    return result_of(replay(record, deck))
