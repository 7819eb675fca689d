"""What every referee asks of a landing."""

from collections.abc import Iterable
from types import UnionType

from companion.tracking.landings import Landing
from companion.tracking.scales import EVEN, GLANCE, ON_TOP, TWO_LOOKS


def of_kind(kind: type | UnionType, landings: Iterable[Landing]) -> list[Landing]:
    return [landing for landing in landings if isinstance(landing.card, kind)]


def is_flat(landing: Landing) -> bool:
    """Whether a card is more likely on the table than held still above it."""
    return landing.status.flatness > EVEN


def has_gone(landing: Landing) -> bool:
    """Whether its place is bare, or it has been seen well clear of it. A bumped camera moves a card less."""
    return landing.status.cleared or landing.track.spot.distance(landing.spot) > ON_TOP


def was_picked_up(landing: Landing, previous: Landing) -> bool:
    """Whether a card was seen off the table between two landings, or left its place bare for a while."""
    was_away = previous.status.cleared and landing.time - previous.status.left > GLANCE + TWO_LOOKS
    return landing.was_lifted or was_away or previous.status.is_missing
