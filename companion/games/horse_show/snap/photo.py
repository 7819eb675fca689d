"""One photo of the table, and the best reading of an event in it. Nothing is carried over from another photo."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from companion.core.cards import PASS, Assist, Card, ChoiceCard, Event, EventType, Horse
from companion.core.fragments import LaidCard
from companion.games.horse_show.assessment import Assessment, Doubt
from companion.games.horse_show.entry_form import EntryForm
from companion.games.horse_show.lineup import Lineup
from companion.games.horse_show.rules import HorseShow
from companion.games.horse_show.stays import Layout, Stay, nearest
from companion.refereeing.evidence import CLEAR_LEAD, DECISIVE, SLIGHT, STRONG, close_sharings, seats_of
from companion.refereeing.seats import Seats
from companion.tracking.geometry import Spot, ramp
from companion.tracking.scales import ASKEW, BESIDE, EVEN, ON_TOP, OVERLAPS, REACH
from companion.tracking.tracker import Tracker


class _Seat(NamedTuple):
    place: Spot
    forwards: complex
    """The way that its player faces."""


class Photo:
    def __init__(self, tracker: Tracker, seats: Seats) -> None:
        """Both have seen this photo alone."""
        stays = [Stay(landing, landing, None) for landing in tracker.landings]
        self.events = {stay.card: stay for stay in stays if isinstance(stay.card, Event)}
        self.horses = [stay for stay in stays if isinstance(stay.card, Horse)]
        self.passes = [stay for stay in stays if stay.card == PASS]
        self.assists = [stay for stay in stays if isinstance(stay.card, Assist)]
        self.unread = [stay for stay in stays if not stay.card]
        self.seats = seats
        self._choose_cards = {stay: stay.card.type for stay in stays if isinstance(stay.card, ChoiceCard)}
        self._flatness = {stay: tracker.flatness(stay.last) for stay in stays}
        self._seats = {seat: _Seat(place, self._forwards(place)) for seat, place in seats.places.items()}
        # Some families lay their entries beside the seat cards, and then a card's being there says less.
        self._lays_in_front = any(not self._beside_a_seat(horse) for horse in self.horses)

    def is_a_ribbon(self, event: Event) -> bool:
        """Whether an event card lies on a horse, or by a player while another lies in the middle."""
        layout, spot = Layout(self.seats), self.events[event].spot
        in_the_middle = [other for other, stay in self.events.items() if layout.is_event_place(stay.spot)]
        return nearest(spot, _spots(self.horses)) < OVERLAPS or (bool(in_the_middle) and event not in in_the_middle)

    def choice(self, event: Event) -> EventType | None:
        """The only choose card in view, or else the only one beside the event card."""
        card = self.events.get(event)
        beside = {kind for stay, kind in self._choose_cards.items() if card and stay.distance(card) < BESIDE}
        kinds = beside or set(self._choose_cards.values())
        return kinds.pop() if len(kinds) == 1 and not event.type else None

    def may_be_held(self, stay: Stay) -> bool:
        return self._flatness[stay] <= EVEN

    def kept(self, stay: Stay) -> float:
        """From 0 for a card in front of a seat card to 1 for one beside or behind it, where stables and hands go."""
        return self._beside_a_seat(stay) * (1 if self._lays_in_front else EVEN)

    def look_odds(self, stay: Stay) -> float:
        """What a card loses for being in the air, or under a ribbon."""
        under_a_ribbon = ramp(nearest(stay.spot, _spots(self.events.values())), OVERLAPS, ON_TOP)
        return -(DECISIVE + STRONG) * max(under_a_ribbon, (1 - self._flatness[stay]) ** 2)

    def _beside_a_seat(self, stay: Stay) -> float:
        seat = min(self._seats.values(), key=lambda seat: seat.place.distance(stay.spot), default=None)
        if seat is None:
            return 0
        ahead = (complex(*stay.spot.center) - complex(*seat.place.center)) / seat.forwards
        return ramp(ahead.real, OVERLAPS, ASKEW)

    def _forwards(self, seat: Spot) -> complex:
        """As its seat card points, if that is anywhere towards the middle of the table."""
        middles = [place for place in self.seats.places.values() if place is not seat] + _spots(self.events.values())
        inwards = sum(seat.direction_to(spot) * min(seat.distance(spot), REACH) for spot in middles) or seat.upwards
        return seat.upwards if (inwards / seat.upwards).real > 0 else inwards / abs(inwards)


class PhotoReading:
    """Each player's one horse, then the assists, then what is unread."""

    def __init__(self, photo: Photo, state: HorseShow, form: EntryForm) -> None:
        self._photo, self._state, self._form = photo, state, form
        typed = {card: seat for seat, card in form.lineup.played if card != PASS}
        self._entries = {stay: typed[stay.card] for stay in (*photo.horses, *photo.assists) if stay.card in typed}
        self._doubts: list[Doubt] = []
        self._share_horses(self._open([*photo.horses, *photo.passes]))
        horses = _spots(self._entries)
        # Nearest first, since a second assist may lie beside the first and not beside the horse.
        for stay in sorted(self._open(photo.assists), key=lambda stay: nearest(stay.spot, horses)):
            self._share_assist(stay)
        for stay in self._open(photo.unread):
            self._share_assist(stay)

    @property
    def lineup(self) -> Lineup:
        return Lineup(played=tuple((seat, stay.card) for stay, seat in self._entries.items() if stay.card))

    def assessment(self, events: tuple[Event, ...]) -> Assessment:
        """`events` are the event cards that may be the one in play, the likeliest first."""
        event = self._form.lineup.event or events[0]
        rivals = [Doubt(LaidCard("doubted", events))] if events[1:] and not self._form.lineup.event else []
        unsure: set[Card | None] = {card for doubt in self._doubts for card in doubt.laid.cards}
        return Assessment(
            Lineup(event, self.lineup.played, self._photo.choice(event)), rivals + self._doubts, unsure=unsure
        )

    def _open(self, stays: list[Stay]) -> list[Stay]:
        return [stay for stay in stays if stay not in self._entries and not {stay, stay.card} & self._form.dismissed]

    def _share_horses(self, stays: list[Stay]) -> None:
        awaited = self._form.lineup.awaited(self._state.at_table)
        sharings = close_sharings({seat: {stay: self._horse_odds(stay, seat) for stay in stays} for seat in awaited})
        self._entries |= {stay: seat for seat, stay in sharings[0].things.items()}
        for seat in awaited:
            rivals = list(dict.fromkeys(sharing.things.get(seat) for sharing in sharings))
            horses = [stay for stay in rivals if stay]
            if len({stay and stay.card for stay in rivals}) > 1 and self._entries.get(horses[0], seat) == seat:
                seats = seats_of(horses[0], sharings)
                self._doubt(horses[:1] if seats[1:] else horses, seats)

    def _horse_odds(self, stay: Stay, seat: int) -> float:
        photo = self._photo
        odds = photo.seats.odds(stay.spot)[seat] + photo.look_odds(stay)
        if stay.card == PASS:  # It may lie ready all game, so it gives way to a horse.
            return odds + STRONG + SLIGHT
        seats = photo.seats.likely(stay.spot)
        spare = (other for other in photo.horses if other is not stay and other.distance(stay) < BESIDE)
        in_a_hand = any(photo.kept(other) and photo.seats.likely(other.spot) == seats for other in spare)
        return odds + DECISIVE * (1 - photo.kept(stay)) - SLIGHT * in_a_hand - self._loss_by_the_rules(stay, seat)

    def _loss_by_the_rules(self, stay: Stay, seat: int) -> float:
        """A card from an earlier event may have been left lying. A barred one that is plainly played is pointed out."""
        if stay.card is None or stay.card in self._form.lineup.allowed:
            return 0
        if self._state.violation(stay.card, seat):
            return STRONG + SLIGHT + SLIGHT
        last_entries = (own.entry for verdict in self._state.verdicts[-1:] for own in verdict.sums)
        return CLEAR_LEAD + SLIGHT if any(stay.card in entry.cards for entry in last_entries) else 0

    def _share_assist(self, stay: Stay) -> None:
        """Assists are optional, so each is weighed against its not being played. So is whatever lies unread."""
        lineup = self.lineup.overlaid(self._form.lineup)
        odds = {seat: self._assist_odds(stay, seat) for seat in self._state.at_table if PASS not in lineup.cards(seat)}
        best = max(odds.values(), default=-math.inf)
        seats = sorted((seat for seat in odds if odds[seat] > best - CLEAR_LEAD), key=lambda seat: -odds[seat])
        if not stay.card:
            candidates = (card for card in stay.last.status.sighting.candidates if isinstance(card, Horse | Assist))
            if best > STRONG + CLEAR_LEAD:
                self._doubts.append(Doubt(LaidCard("unread", tuple(candidates), (seats[0],)), stay))
            return
        if best >= CLEAR_LEAD:
            self._entries[stay] = seats[0]
        if best > -CLEAR_LEAD and (best < CLEAR_LEAD or seats[1:]):
            self._doubt([stay], seats if best >= CLEAR_LEAD else seats[:1])

    def _assist_odds(self, stay: Stay, seat: int) -> float:
        photo, nearness = self._photo, self._photo.seats.odds(stay.spot)[seat]
        odds = DECISIVE + photo.look_odds(stay) - self._loss_by_the_rules(stay, seat)
        hers = _spots(entry for entry, owner in self._entries.items() if owner == seat)
        if not hers:  # Her horse was typed, or does not show.
            return odds + nearness - CLEAR_LEAD * bool(stay.card) - (DECISIVE + STRONG) * photo.kept(stay)
        apart = nearest(stay.spot, hers)
        spare = nearest(stay.spot, _spots(other for other in photo.horses if other not in self._entries))
        is_loose = ramp(apart, OVERLAPS + ASKEW, BESIDE)
        return (
            odds
            + nearness * max(is_loose, EVEN)
            - DECISIVE * ramp(apart, BESIDE, REACH + OVERLAPS) ** 2
            - DECISIVE * ramp(apart - nearest(stay.spot, _spots(self._entries)), 0, OVERLAPS)
            - (DECISIVE + STRONG)
            * max(photo.kept(stay) * is_loose, ramp(apart - spare, 0, OVERLAPS) * (spare < BESIDE))
        )

    def _doubt(self, stays: list[Stay], seats: list[int]) -> None:
        cards = tuple(dict.fromkeys(stay.card for stay in stays if stay.card))
        self._doubts.append(
            Doubt(LaidCard("doubted", cards, tuple(seats)), stays[0], self._photo.may_be_held(stays[0]))
        )


def _spots(stays: Iterable[Stay]) -> list[Spot]:
    return [stay.spot for stay in stays]
