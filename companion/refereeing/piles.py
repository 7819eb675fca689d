"""What the pile games ask of a landing: whether a card has really been laid, or was only nudged or uncovered."""

from companion.core.cards import SymbolCard
from companion.refereeing.evidence import STRONG
from companion.refereeing.landed import is_flat, was_picked_up
from companion.sightings import View
from companion.tracking.landings import Landing
from companion.tracking.scales import CARRIED, ON_TOP, OVERLAPS

_IN_THE_AIR = 18.0
"""Log-odds lost by a card that is surely off the table. One that is as likely on it as not loses a quarter of that."""


def look_odds(landing: Landing) -> float:
    """What a card loses for looking as if it were held."""
    return -_IN_THE_AIR * (1 - landing.status.flatness) ** 2 - (STRONG if landing.status.among_held_cards else 0)


def is_nudged(landing: Landing) -> bool:
    previous = landing.status.previous
    is_near = previous and is_flat(previous) and previous.distance(landing) < OVERLAPS
    return bool(previous and is_near and not was_picked_up(landing, previous))


def is_uncovered(landing: Landing) -> bool:
    """Whether a card was only seen because the one on top of it has been taken to another place."""
    top = landing.status.beneath
    if landing.came_from or top is None:
        return False
    return landing.time < top.status.left + CARRIED and top.track.spot.distance(landing.spot) > ON_TOP


def shows_from_beneath(landing: Landing) -> bool:
    """A card that is played goes on top, and this one has only shown from under a card that was there first."""
    under = landing.status.beneath
    if not (landing.card and under and landing.status.sighting.is_partly_hidden):
        return False
    return under.status.last_seen >= landing.time and under.track.sighting.is_exact and under.track is not landing.track


def shows_lookalike_twins(view: View) -> bool:
    """Whether twins cannot be told apart in this deck: its cards have no codes, or two show the same one."""
    cards = [sighting for sighting in view.sightings if isinstance(sighting.card, SymbolCard)]
    codes = [(sighting.card, sighting.copy) for sighting in cards if sighting.is_exact]
    return len(set(codes)) < len(codes) or any(sighting.twins_look_alike for sighting in cards)
