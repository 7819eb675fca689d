"""Which assists are played, and with which horses."""

import math

from companion.core.cards import PASS, Assist, Event, Horse
from companion.games.horse_show.assessment import OwnerDoubt, PlayDoubt
from companion.games.horse_show.reading.draft import BARRED, BESIDE, LAID_OUT, OVERLAPS, STRAYED, Draft, left_the_ring
from companion.refereeing.evidence import CLEAR_LEAD, EVEN, SURE, log_odds
from companion.refereeing.landed import of_kind
from companion.tracking.geometry import ramp
from companion.tracking.landings import ON_TOP, Landing

_WITH_ITS_HORSE = 5.0
"""Log-odds lost for each factor of e in an assist's distance from a player's horse, in deciding whose it is."""
_SEAT_SHARE = 0.6
"""How much an assist's place among the seats counts, beside its distance from the horses."""
_CLEAR_OF_THE_ENTRY = 1.3
"""Card widths. From further off, it is not the entry that hides an assist's code."""
_NO_HORSE = 2.0
"""Card widths that stand in for an assist's distance from a horse that has not been laid yet."""


def share_assists(draft: Draft) -> None:
    horses = {seat: landing for landing, seat in draft.owners.items() if isinstance(landing.card, Horse)}
    passing = {seat for landing, seat in draft.owners.items() if landing.card == PASS}
    passing |= {seat for seat, card in draft.typed.played if card == PASS}
    assists = [assist for assist in of_kind(Assist, draft.present) if assist not in draft.owners]
    # Nearest first, since a second assist may lie beside the first and not beside the horse.
    assists.sort(key=lambda landing: min(map(landing.distance, horses.values()), default=0))
    for assist in filter(draft.beliefs.get, assists):
        assert assist.card
        if assist in draft.fixed:
            draft.owners[assist] = draft.fixed[assist]
            continue
        seats = _likely_owners(draft, assist)
        if (seat := seats[0]) not in draft.state.entrants:
            continue
        draft.beliefs[assist] *= 0 if seat in passing else _with_the_entry(draft, assist, seat, horses.get(seat))
        odds = log_odds(draft.beliefs[assist]) - draft.barred_odds(assist.card, seat)
        if odds >= 0:
            draft.owners[assist] = seat
        if odds > -CLEAR_LEAD and len(seats) > 1:
            draft.doubts.append(OwnerDoubt(assist.card, tuple(sorted(seats))))
        elif abs(odds) < CLEAR_LEAD:
            draft.doubts.append(PlayDoubt(assist, seat))


def _likely_owners(draft: Draft, assist: Landing) -> list[int]:
    """The seats whose assist it may be, likeliest first."""
    assert assist.card
    scores = [
        _SEAT_SHARE * odds
        - _WITH_ITS_HORSE * math.log(ON_TOP + _from_entry(draft, assist, seat))
        - (BARRED if draft.state.violation(assist.card, seat) else 0)
        for seat, odds in enumerate(draft.seats.odds(assist.spot, assist.side))
    ]
    ranked = sorted(range(len(scores)), key=lambda seat: -scores[seat])
    return [seat for seat in ranked if scores[seat] > max(scores) - CLEAR_LEAD]


def _from_entry(draft: Draft, assist: Landing, seat: int) -> float:
    hers = [card for card, owner in draft.owners.items() if owner == seat]
    return min([*map(assist.distance, hers), math.inf if of_kind(Horse, hers) else _NO_HORSE])


def _with_the_entry(draft: Draft, assist: Landing, seat: int, horse: Landing | None) -> float:
    """The belief that an assist belongs with this player's entry, going by where it lies and what lies round it."""
    distance = _from_entry(draft, assist, seat)
    if horse and _was_pushed_on_with(horse, assist) and assist.time < draft.episode.ribbon_taken:
        return EVEN  # The horse may have paused on its way, or it may be going back to her stable.
    idle_horses = (
        other
        for other in of_kind(Horse, draft.present)
        if other not in draft.owners and other not in draft.layout.entered
        if abs(other.time - assist.time) < LAID_OUT and draft.beliefs[other] > 1 - SURE
    )
    if any(other.distance(assist) < min(distance, BESIDE) for other in idle_horses):
        return 1 - SURE  # It was put down with the rest of her hand.
    heap = (other for other in draft.episode.landings if other.track is not assist.track and other not in draft.owners)
    heap = (other for other in heap if other.status.left > assist.time - LAID_OUT and not isinstance(other.card, Event))
    heap = (other for other in heap if other.card or horse)  # Otherwise the unread one may be its horse.
    is_in_a_heap = distance > BESIDE and any(other.distance(assist) < OVERLAPS for other in heap)
    is_in_a_fan = distance > _CLEAR_OF_THE_ENTRY and assist.is_in_a_fan
    if (is_in_a_heap or is_in_a_fan) and not assist.came_from:
        return 1 - SURE  # It has come into view in a fan or a stable.
    # Fans are held about that far from the entries, so there any doubt that it is on the table counts thrice.
    astray = ramp(distance, BESIDE, STRAYED)
    belief = (1 - EVEN * astray) * math.pow(assist.status.flatness, 2 * astray)
    if assist.time < draft.cleared:
        return belief
    still_on = horse and assist.time < min(left_the_ring(horse), draft.episode.ribbon_taken)
    return belief * EVEN if still_on else 0


def _was_pushed_on_with(horse: Landing, assist: Landing) -> bool:
    pushed = horse.latest
    return ON_TOP < pushed.distance(horse) < BESIDE and pushed.distance(assist) < OVERLAPS
