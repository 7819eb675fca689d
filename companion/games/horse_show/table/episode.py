"""One event at the table, from its event card until it is cleared away, and the features of each stay in it."""

import math
from collections.abc import Collection, Iterable

from companion.core.cards import PASS, Assist, Event, Horse
from companion.games.horse_show.stays import Layout, Stay, nearest
from companion.games.horse_show.table.weights import Features
from companion.tracking.geometry import ramp
from companion.tracking.landings import Track
from companion.tracking.scales import ASKEW, BESIDE, CARRIED, CLEAR_GAP, EVEN, GLANCE, MOMENT, ON_TOP, OVERLAPS, REACH

WITHDRAWN = 1.6
"""Seconds. A card that leaves alone for this long was taken back, and was not the first to be cleared away."""


class Episode:
    def __init__(self, layout: Layout, stays: Iterable[Stay], began: float) -> None:
        self.layout = layout
        self.stays = [stay for stay in stays if stay.left > began]
        self.began = self.opened = began
        """When the last event was over, and when this one's card was turned up."""
        self.events: list[Stay] = []
        """Its event card, unless that was typed or not seen, and any others that were turned up with it."""
        self.is_open = False
        self.called: dict[Stay, int] | None = None
        """The entries that have been announced, each with its seat. They count from then on, wherever they go."""
        self.called_unsure: set[Stay] = set()
        self.forget()

    def forget(self) -> None:
        """What the readings so far have shown."""
        self.fullest: dict[Stay, int] = {}
        self.most_riders = 0, 0
        """The last entries that lay there with no fewer horses than ever before, and the number of those."""
        self.first_places: dict[Track, Stay] = {}
        """Where each card was plainly entered. It is still hers if somebody reads it and puts it down elsewhere."""
        self.last_came = -math.inf
        """When a card last came that was, or seemed for a while to be, part of an entry."""
        self.cleared = math.inf
        """When they began to be taken away. The event is read as it lay then."""

    @property
    def ribbon_taken(self) -> float:
        return self.events[0].left if self.events else math.inf

    def in_the_ring(self, now: float) -> list[Stay]:
        """The hands that clear the table leave scraps in view, so an unread card must have come before they did."""
        end, reached = min(now, self.cleared), min([self.cleared, *self.departures()]) - CLEAR_GAP
        named = (stay for stay in self.stays if isinstance(stay.card, Horse | Assist) or stay.card == PASS)
        unread = (stay for stay in self.stays if not (stay.card or stay.last.status.read_as))
        return [
            *(
                stay
                for stay in named
                if stay.since < self.cleared and (end < stay.left + WITHDRAWN or self.is_a_pass(stay))
            ),
            *(stay for stay in unread if stay.since < reached and end <= stay.left),
        ]

    def is_a_pass(self, stay: Stay) -> bool:
        """Whether it is a pass card that was laid for this event. It stands if the card is handed on to a neighbour."""
        return stay.card == PASS and stay.since > self.opened

    def departures(self) -> list[float]:
        """When each player's horse has left, and then the ribbon, since the last of the entries came."""
        entries = self.called or self.fullest
        came = max((self.first_place(stay).since for stay in entries), default=-math.inf)
        horses = ((self.first_place(stay), stay) for stay in entries if not isinstance(stay.card, Assist))
        places = (first if first.left > came else stay for first, stay in horses)
        gone = sorted(place.left for place in places if not _is_being_nudged(place))
        return [left for left in (*gone, self.ribbon_taken) if came <= left < math.inf]

    def first_place(self, stay: Stay) -> Stay:
        return self.first_places.get(stay.last.track, stay)

    def is_presumed(self, stay: Stay) -> bool:
        """Whether a card may count although nobody was seen to lay it for this event."""
        if stay in self.layout.entered:
            return stay.card == PASS
        return stay.first.was_there and all(event.first.was_there for event in self.events)

    def is_old(self, stay: Stay) -> bool:
        """Whether it lay there before the last event was over, or before this one and away from where horses go."""
        usual = (spot for spots in self.layout.horse_spots.values() for spot in spots)
        is_aside = self._is_early(stay) and nearest(stay.spot, usual) > BESIDE
        return (stay.since <= self.began or stay.first.was_there or is_aside) and not self.is_presumed(stay)

    def _is_early(self, stay: Stay) -> bool:
        return stay.since < self.opened - CLEAR_GAP and not self.is_presumed(stay)

    def features(self, stay: Stay, entries: dict[Stay, int]) -> list[Features]:
        """For each seat. `entries` are the cards that are known to be entered so far."""
        seats, first, status = self.layout.seats, self.first_place(stay), stay.last.status
        is_assist, is_early = isinstance(stay.card, Assist | None), self._is_early(first)
        entered = {stay, first, *entries, *map(self.first_place, entries)}
        near = [other for other in self.stays if other.card and other.distance(stay) < BESIDE + OVERLAPS]
        near = [other for other in near if other not in entered and self._was_beside(other, stay)]
        kept = nearest(stay.spot, (other.spot for other in near if not stay.card or self._is_kept(other, stay)))
        from_any_entry = nearest(first.spot, (entry.spot for entry in entered - {stay, first}))
        is_old, spare_horses = self.is_old(first), self._spare_horses(stay, near)
        sides = seats.sides(first.spot, first.first.side)
        was_left_lying = stay.before and stay.before in self.layout.entered and stay.since < stay.before.left + CARRIED
        kept_share = self.layout.kept_share(first, entered)
        is_hidden = not stay.card or status.sighting.is_partly_hidden
        horses = {seat: entry for entry, seat in entries.items() if isinstance(entry.card, Horse)}
        lags = {
            seat: ramp(first.since - self.first_place(horse).since, GLANCE, MOMENT) for seat, horse in horses.items()
        }
        by_seat = []
        for seat, nearness in enumerate(seats.odds(first.spot)):
            hers = [entry for entry, owner in entries.items() if owner == seat and is_assist]
            apart = nearest(first.spot, (place.spot for entry in hers for place in (entry, self.first_place(entry))))
            theirs = nearest(first.spot, (entry.spot for entry, owner in entries.items() if owner != seat))
            lay_there = is_old or (is_early and is_assist and not any(map(self._is_early, hers)))
            astray = 0 if hers else self._off_her_place(first, seat)
            is_loose = ramp(apart - ASKEW, OVERLAPS, BESIDE) * is_assist
            features = Features(
                is_a_horse=not is_assist,
                is_an_assist=is_assist,
                nearer_another=-nearness * (max(is_loose, EVEN) if hers and theirs > BESIDE else 1),
                from_anothers_side=(max(sides) - sides[seat]) / 2,
                in_the_air=(1 - stay.flatness) ** 2,
                among_held_cards=status.among_held_cards,
                trembles=bool(stay.card) and status.rested < GLANCE and stay.last.seen_for > CLEAR_GAP,
                lay_there=lay_there,
                came_early=is_early and not lay_there,
                out_of_step=lags[seat] - min(lags.values()) if hers and seat in lags else 0,
                on_a_heap=ramp(kept, OVERLAPS, ON_TOP),
                where_cards_are_kept=kept_share * max(is_loose, EVEN**2),
                hidden_and_loose=is_loose if is_hidden and seat in horses else 0,
                among_spare_horses=spare_horses,
                off_her_place=astray,
                put_away=astray if was_left_lying else 0,
                taken_back=0 if first is stay else (kept < BESIDE) + 2 * self._has_successor(first),
                apart_from_her_entry=ramp(apart, OVERLAPS, REACH + OVERLAPS) ** 2 if hers else 0,
                nearer_another_entry=ramp(apart - from_any_entry, 0, BESIDE) if hers else 0,
            )
            by_seat.append(features)
        return by_seat

    def _was_beside(self, other: Stay, stay: Stay) -> bool:
        """A card that has just been lifted off a heap counts too, unless the table has shown there since."""
        status = other.last.status
        return status.last_seen > stay.since - CARRIED and not (status.cleared and other.left < stay.since)

    def _is_kept(self, other: Stay, beside: Stay) -> bool:
        """Whether a card that is in no entry so far belongs to a heap. The horses are shared out before the assists."""
        is_spare = isinstance(other.card, Horse) and isinstance(beside.card, Assist)
        is_older = other.since < min(beside.since, self.opened) - CLEAR_GAP
        if other.card == beside.card and other.flatness <= EVEN:  # It was only held over its place.
            return False
        is_ribbon = isinstance(other.card, Event) and other not in self.events
        return (is_spare or is_older or is_ribbon) and other not in self.layout.entered and other.card != PASS

    def _has_successor(self, first: Stay) -> bool:
        """Whether another horse has been laid where this one was entered, since it left."""
        later = (other for other in self.stays if isinstance(other.card, Horse) and other.since > first.left)
        there = (other for other in later if other.card != first.card and other.distance(first) < OVERLAPS)
        return isinstance(first.card, Horse) and any(there)

    def _spare_horses(self, stay: Stay, near: Collection[Stay]) -> int:
        seats = self.layout.seats
        horses = (other for other in near if isinstance(other.card, Horse) and other.card != stay.card)
        horses = (horse for horse in horses if horse.left > stay.since)
        together = (horse for horse in horses if abs(horse.since - stay.since) < CARRIED and horse.flatness > EVEN)
        return min(2, len({horse.card for horse in together if seats.likely(horse.spot) == seats.likely(stay.spot)}))

    def _off_her_place(self, stay: Stay, seat: int) -> float:
        """Entries go towards the middle of the picture, and whatever is kept goes towards its edge."""
        place, usual = self.layout.seats.places.get(seat, stay.spot), self.layout.horse_spots[seat]
        outwards = ramp(math.hypot(*place.center) - math.hypot(*stay.spot.center), BESIDE, -BESIDE)
        return ramp(nearest(stay.spot, usual), 0, REACH) * min(EVEN + outwards, 1) if usual else outwards


def _is_being_nudged(stay: Stay) -> bool:
    """Whether a card that has left its place is still in view, and partly on that place."""
    track = stay.last.track
    return track.visible and track.spot.distance(stay.spot) < ON_TOP
