"""One photo of the table, and the features of each card in it. Places are measured from the seat cards."""

import math
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from companion.core.cards import PASS, Assist, Card, ChoiceCard, Event, EventType, Horse
from companion.games.horse_show.snap.weights import Features
from companion.games.horse_show.stays import Layout, Stay, nearest
from companion.refereeing.seats import Seats
from companion.tracking.geometry import Spot, ramp
from companion.tracking.scales import ASKEW, BESIDE, ON_TOP, OVERLAPS, REACH
from companion.tracking.tracker import Tracker


class Earlier(NamedTuple):
    """The photo of an event that has been scored, and the cards that were played in it."""

    photo: "Photo"
    played: Sequence[Card]


class Photo:
    def __init__(self, tracker: Tracker, seats: Seats) -> None:
        """Both have seen this photo alone."""
        stays = [Stay(landing, landing, None) for landing in tracker.landings]
        self.events = {stay.card: stay for stay in stays if isinstance(stay.card, Event)}
        self.horses = [stay for stay in stays if isinstance(stay.card, Horse)]
        self.passes = [stay for stay in stays if stay.card == PASS]
        self.assists = [stay for stay in stays if isinstance(stay.card, Assist)]
        self.unread = [stay for stay in stays if not stay.card]
        self.flatness = {stay: tracker.flatness(stay.last) for stay in stays}
        self._seats = seats
        self._choose_cards = {stay: stay.card.type for stay in stays if isinstance(stay.card, ChoiceCard)}

    def is_a_ribbon(self, event: Event) -> bool:
        """Whether an event card lies on a horse, or by a player and away from others that lie in the middle."""
        in_the_middle = list(filter(Layout(self._seats).is_event_place, spots(self.events.values())))
        return self.lies_on_a_horse(event) or REACH < nearest(self.events[event].spot, in_the_middle) < math.inf

    def lies_on_a_horse(self, event: Event) -> bool:
        return nearest(self.events[event].spot, spots(self.horses)) < OVERLAPS

    def choice(self, event: Event) -> EventType | None:
        """The only choose card in view, or else the only one beside the event card."""
        card = self.events.get(event)
        beside = {kind for stay, kind in self._choose_cards.items() if card and stay.distance(card) < BESIDE}
        kinds = beside or set(self._choose_cards.values())
        return kinds.pop() if len(kinds) == 1 and not event.type else None

    def features(self, stay: Stay, entries: dict[Stay, int], earlier: Sequence[Earlier]) -> list[Features]:
        """For each seat. `entries` are the cards that are known to be entered so far."""
        is_assist = isinstance(stay.card, Assist | None)
        spare = (other for other in (*self.horses, *self.events.values()) if other not in (stay, *entries))
        on_a_heap = ramp(nearest(stay.spot, spots(spare)), OVERLAPS + ASKEW, ON_TOP)
        near = min(self._seats.places, key=lambda seat: abs(self._from_seat(stay, seat)), default=None)
        beside = 0 if near is None else ramp(self._ahead(stay, near), BESIDE, 0) ** 2
        lay_there, astray = (0, 0) if near is None else self._against(earlier, stay, near)
        by_seat = []
        for seat, nearness in enumerate(self._seats.odds(stay.spot)):
            hers = [entry for entry, owner in entries.items() if owner == seat and is_assist]
            apart = nearest(stay.spot, spots(hers))
            is_loose = ramp(apart - ASKEW, OVERLAPS, BESIDE)
            behind = min((self._behind(stay, entry, seat) for entry in hers if seat == near), default=0)
            features = Features(
                is_a_horse=not is_assist,
                is_an_assist=is_assist,
                nearer_another=-nearness * is_loose,
                beside_a_seat=beside * is_loose,
                behind_her_entry=ramp(behind, ON_TOP, BESIDE) * is_loose * beside,
                in_the_air=(1 - self.flatness[stay]) ** 2,
                on_a_heap=on_a_heap,
                lay_there=lay_there,
                off_her_place=astray * is_loose,
                apart_from_her_entry=ramp(apart, OVERLAPS, REACH + OVERLAPS) ** 2 if hers else 0,
                nearer_another_entry=ramp(apart - nearest(stay.spot, spots(entries)), 0, BESIDE) if hers else 0,
            )
            by_seat.append(features)
        return by_seat

    def _against(self, earlier: Sequence[Earlier], stay: Stay, seat: int) -> tuple[float, float]:
        """The features `lay_there` and `off_her_place`, by the photos in which that seat's card shows."""
        place, lay_there, from_entered, from_kept = self._from_seat(stay, seat), 0.0, [REACH], [REACH]
        for photo, played in (before for before in earlier if seat in before.photo._seats.places):
            for other in (*photo.horses, *photo.assists):
                shift = abs(photo._from_seat(other, seat) - place)
                if other.card in played:
                    from_entered.append(shift)
                elif not any(other.card in before.played for before in earlier):
                    from_kept.append(shift)
                # Losing horses are left lying. An assist that was played and lies there now has been played again.
                may_stay = isinstance(other.card, Horse) or other.card not in played
                if other.card == stay.card and photo is earlier[-1].photo and may_stay:
                    lay_there = ramp(shift, OVERLAPS, ASKEW)
        return lay_there, ramp(min(from_entered) - min(from_kept), 0, BESIDE)

    def _from_seat(self, stay: Stay, seat: int) -> complex:
        """In card widths: the real part is the way that her seat card points, and the other is sideways."""
        place = self._seats.places[seat]
        return (complex(*stay.spot.center) - complex(*place.center)) / place.upwards

    def _behind(self, stay: Stay, other: Stay, seat: int) -> float:
        """Card widths by which a card lies further back than another, or further from the middle of the table."""
        middle = [*self._seats.places.values(), *spots(self.events.values())]
        outwards = fmean(stay.spot.distance(spot) - other.spot.distance(spot) for spot in middle)
        return max(self._ahead(other, seat) - self._ahead(stay, seat), outwards)

    def _ahead(self, stay: Stay, seat: int) -> float:
        """Card widths in front of a seat: as its card points, if that is anywhere towards the middle."""
        place, others = self._seats.places[seat], (*self._seats.places.values(), *spots(self.events.values()))
        inwards = sum(place.direction_to(spot) * place.distance(spot) for spot in others) / place.upwards or 1
        offset = self._from_seat(stay, seat)
        return offset.real if inwards.real > 0 else (offset * abs(inwards) / inwards).real


def spots(stays: Iterable[Stay]) -> list[Spot]:
    return [stay.spot for stay in stays]
