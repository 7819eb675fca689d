"""Tells a stack, or a hand of cards that lies on the table or is held low, from the first card of a pile."""

from companion.core.cards import SymbolCard
from companion.refereeing.landed import is_flat, of_kind
from companion.refereeing.piles.clues import is_uncovered
from companion.refereeing.watch import Watch
from companion.tracking.landings import Landing
from companion.tracking.scales import ASKEW, CARRIED, CLEAR_GAP, MOMENT, ON_TOP, OVERLAPS

_IN_A_ROW = OVERLAPS + ASKEW


def is_kept(landing: Landing, watch: Watch, start: SymbolCard | None) -> bool:
    """Until the `start` card has lain there, the table's plane is hardly known, and any card may seem to be held."""
    is_held = landing.status.among_held_cards and (
        start not in (None, landing.card) or landing.status.rested < CLEAR_GAP
    )
    if is_held or any(map(is_uncovered, landing.status.covers)):
        return True
    if not start and _came_with_others(landing, watch):
        return True
    lying = [other for other in watch.tracker.lying() if other.track is not landing.track]
    if not landing.card:
        return any(other.distance(landing) < _IN_A_ROW for other in lying)
    is_in_a_fan = watch.now <= landing.time + MOMENT and any(
        ASKEW < track.spot.distance(landing.spot) < OVERLAPS
        for track in watch.tracker.tracks
        if track.visible and (not track.card or landing.status.sighting.is_partly_hidden)
    )
    return is_in_a_fan or _is_in_a_row(landing, list(filter(is_flat, of_kind(SymbolCard, lying))))


def _came_with_others(landing: Landing, watch: Watch) -> bool:
    """Whether other cards landed on the bare table at the same moment, as stacks do before the game."""
    others = (other for other in of_kind(SymbolCard, watch.tracker.lying()) if other.track is not landing.track)
    lying = (other for other in others if is_flat(other) and not other.status.among_held_cards)
    at_once = (other for other in lying if abs(other.time - landing.time) < CLEAR_GAP)
    return not landing.status.previous and any(not (other.status.beneath or other.status.previous) for other in at_once)


def _is_in_a_row(landing: Landing, others: list[Landing]) -> bool:
    """An open hand is laid out card by card, and later grows by one."""
    beside = (other for other in others if ON_TOP < other.distance(landing) < _IN_A_ROW)
    return any(
        (abs(card.time - landing.time) < CARRIED + CLEAR_GAP and card.was_there == landing.was_there)
        or (card.time < landing.time and any(far.distance(card) < _IN_A_ROW < far.distance(landing) for far in others))
        for card in beside
    )
