"""How the outlines of sightings lie to one another."""

import math
from collections.abc import Iterable

from companion.sightings import Sighting

_SAME_PLACE = 0.3
"""Card widths between two centres within which two sightings with no different names are of one card."""
_RIM = 0.05
"""Card widths by which a rough outline may stick out of the card that it turns out to be."""


def merged(first: Iterable[Sighting], second: Iterable[Sighting]) -> tuple[Sighting, ...]:
    """Two lists of sightings with each physical card once: a name beats a doubt, and otherwise `first` stands."""
    first = list(first)
    second = [new for new in second if not any(accounts_for(old, new) for old in first)]
    return (*(old for old in first if not any(accounts_for(new, old) for new in second)), *second)


def accounts_for(one: Sighting, other: Sighting) -> bool:
    """Whether `other` says nothing that `one` does not."""
    if other.card and other.is_partly_hidden and one.is_exact and not one.showing and lies_within(other, one):
        return True  # What seemed to show of it is a part of the open card.
    if other.card and (one.card != other.card or (one.by == other.by == "qr" and one.copy != other.copy)):
        return False
    if not other.card and one.card and other.by == "face":
        return False  # It is the edge of a card that lies under the named one, however nearly they coincide.
    return is_same_place(one, other)


def says_as_much(old: Sighting, new: Sighting) -> bool:
    """Whether a new account of a card adds nothing to an old one: no name, no other candidates and no exact corners."""
    if not (old.card or new.card):
        return is_same_place(old, new) and old.candidates == new.candidates
    return accounts_for(old, new) and (old.is_exact or not new.is_exact)


def lies_within(part: Sighting, whole: Sighting) -> bool:
    """Whether all that shows of one card is inside another's outline."""
    return all(whole.holds(point, margin=_RIM) for point in part.showing_outline())


def is_same_place(one: Sighting, other: Sighting) -> bool:
    return distance(one, other) < _SAME_PLACE * min(one.width, other.width)


def distance(one: Sighting, other: Sighting) -> float:
    return math.dist(one.center, other.center)


def is_beside(sighting: Sighting, others: Iterable[Sighting], widths: float = 1.1) -> bool:
    """By default, as near as two cards of one fan."""
    return any(distance(other, sighting) < widths * other.width for other in others)
