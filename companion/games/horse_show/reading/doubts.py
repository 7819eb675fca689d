"""The doubts that unread cards raise, and those that remain from an earlier reading."""

import math
from collections.abc import Iterator

from companion.core.cards import Assist
from companion.games.horse_show.assessment import Doubt, EventDoubt, HorseDoubt, OwnerDoubt, UnreadDoubt
from companion.games.horse_show.reading.draft import BESIDE, OVERLAPS, Draft, left_the_ring
from companion.refereeing.evidence import ASK_AFTER, EVEN
from companion.tracking.landings import Landing

_CLEARING = 0.4
"""Seconds before the first entry is seen to have gone, in which others may already have been put away."""
_TWO_LOOKS = 0.3
"""Seconds in which the camera looks at least twice."""


def unread_cards(draft: Draft) -> Iterator[UnreadDoubt]:
    """Whatever lies unread with an entry, or where an entry is awaited."""
    entered = {seat for landing, seat in draft.owners.items() if not isinstance(landing.card, Assist)}
    awaited = set(draft.typed.awaited(draft.state.entrants)) - entered
    over = min(draft.cleared, draft.episode.ribbon_taken) if draft.episode.fixed else math.inf
    for unread in draft.present:
        if unread.card or draft.beliefs[unread] <= EVEN or unread.time > over - _CLEARING:
            continue
        entry = min(draft.owners, key=unread.distance, default=None)
        if _is_part_of_a_heap(draft, unread, entry):
            continue
        if entry and unread.distance(entry) < (OVERLAPS if unread.status.among_held_cards else BESIDE):
            yield UnreadDoubt(unread, draft.owners[entry])
        elif not unread.status.among_held_cards and (
            seats := awaited & {*draft.seats.likely(unread.spot, unread.side)}
        ):
            yield UnreadDoubt(unread, min(seats))


def _is_part_of_a_heap(draft: Draft, unread: Landing, entry: Landing | None) -> bool:
    """Of a stable, a hand or the ribbons. A horse left lying is one too, unless the new entry may lie on it."""
    is_beside_an_entry = entry and OVERLAPS < unread.distance(entry) < BESIDE
    left_lying = set() if is_beside_an_entry else draft.layout.entered - {*draft.owners}
    named = (landing for landing in draft.present if landing.card and landing not in left_lying)
    nearest = min(named, key=unread.distance, default=None)
    return bool(nearest and nearest not in draft.owners and unread.distance(nearest) < OVERLAPS)


def outlasts(draft: Draft, doubt: Doubt) -> bool:
    """A doubt is not dropped because its cards have been cleared away. Only an answer ends it."""
    if isinstance(doubt, EventDoubt):
        return not draft.typed.event
    if isinstance(doubt, OwnerDoubt):
        return doubt.card not in draft.typed.named
    if isinstance(doubt, HorseDoubt):
        return not draft.typed.horses(doubt.seat)
    landing = doubt.landing
    is_answered = landing in draft.dismissed or landing.card in draft.typed.named or landing.status.read_as
    # Any other that still lies there is weighed afresh.
    is_settled = landing in draft.fixed or left_the_ring(landing) < math.inf
    return not is_answered and is_settled and bool(landing.card or _was_no_glimpse(draft, landing))


def _was_no_glimpse(draft: Draft, unread: Landing) -> bool:
    """An edge that showed under an entry until that was grabbed had no chance to show for longer."""
    entries = (entry for entry in draft.owners if entry.distance(unread) < OVERLAPS)
    was_grabbed = any(entry.status.last_seen < unread.status.last_seen + _TWO_LOOKS for entry in entries)
    return unread.seen_for > (_TWO_LOOKS if was_grabbed else ASK_AFTER / 2)
