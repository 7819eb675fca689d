"""Describes a stay by the features that say whether it is an entry, and whose."""

import math

from companion.core.cards import PASS, Assist, Event, EventType, Horse
from companion.games.horse_show.stays import Stay, nearest
from companion.games.horse_show.table.episode import Episode
from companion.games.horse_show.table.weights import Features
from companion.tracking.geometry import ramp
from companion.tracking.scales import ASKEW, BESIDE, CARRIED, CLEAR_GAP, EVEN, GLANCE, ON_TOP, OVERLAPS, REACH

_LITTLE = EVEN**2
"""How much a card's place counts if it was seen to be played, or if more is known of where its player plays."""


class Signs:
    """What speaks for and against a stay, if its card was entered at the stay `first` and has since been moved here."""

    def __init__(self, episode: Episode, stay: Stay, first: Stay, entries: dict[Stay, int]) -> None:
        """`entries` are the cards that are known to be entered so far."""
        self._episode, self._layout, self._stay, self._first = episode, episode.layout, stay, first
        self._entered = {
            place: seat for entry, seat in entries.items() for place in (entry, episode.first_place(entry))
        }
        self._is_watched = not (episode.is_a_photo or stay.last.is_presumed)
        self._is_assist = isinstance(stay.card, Assist | None)
        self._is_only_placed = first.came_unseen or episode.is_early(first)
        """Whether it was not seen to be played for this event, so that only its place says whether it was."""
        self._entries = self._entered if self._is_assist else {}
        """Those with which it may go."""
        self._horses = {seat: entry for entry, seat in self._entries.items() if isinstance(entry.card, Horse)}
        seats = self._layout.seats
        self._nearness, self._sides = seats.odds(first.spot), seats.sides(first.spot, first.first.side)
        ways = (seats.places[seat].upwards if seat in seats.places else 0j for seat in seats.all)
        self._facing = [(first.spot.upwards * way.conjugate()).real for way in ways]

    def by_seat(self, kind: EventType | None, barred: list[int]) -> list[Features]:
        """In an event of this kind, in which the seats in `barred` may not play the card."""
        anyones, stay, before = self._anyones(kind), self._stay, self._stay.before
        was_left_lying = before and before in self._layout.entered and stay.since < before.left + CARRIED
        is_pushed_aside = bool(was_left_lying and before and stay.distance(before) > ON_TOP)
        return [
            hers._replace(
                is_barred=(seat in barred) * (1 + is_pushed_aside),
                taken_back=hers.taken_back + is_pushed_aside * hers.off_her_place,
            )
            for seat, hers in enumerate(self._as_hers(anyones, seat) for seat in self._layout.seats.all)
        ]

    def _anyones(self, kind: EventType | None) -> Features:
        episode, stay, first, status = self._episode, self._stay, self._first, self._stay.last.status
        heap = self._heap()
        from_heap = nearest(stay.spot, (card.spot for card in heap))
        ribbons = (card.spot for card in heap if isinstance(card.card, Event) and card not in episode.events)
        shown = _share(status.rested, min(stay.left, episode.cleared, episode.now) - stay.since)
        is_idle = isinstance(stay.card, Assist) and kind not in (None, stay.card.type)
        return Features(
            is_a_horse=isinstance(stay.card, Horse),
            is_a_pass=stay.card == PASS,
            is_an_assist=self._is_assist,
            came_unseen=first.came_unseen and bool(stay.card),
            in_the_air=(1 - stay.flatness) ** 2,
            among_held_cards=status.among_held_cards,
            flickers=ramp(shown * status.sighting.confidence, EVEN, _LITTLE) * (self._is_watched and not stay.card),
            on_a_heap=ramp(from_heap, OVERLAPS, ON_TOP) + ramp(nearest(stay.spot, ribbons), OVERLAPS, ON_TOP),
            where_cards_are_kept=self._layout.kept_share(first, {*self._entered, *episode.entered_at}),
            among_spare_horses=0 if stay.card == PASS else self._spare_horses(),
            is_idle=is_idle * (1 if first.came_unseen else EVEN),
            not_in_front=0 if stay.card == PASS else self._not_in_front(first),
            further_out=self._further_out(),
            taken_back=0 if first is stay else (from_heap < BESIDE) + 2 * self._has_successor(),
        )

    def _as_hers(self, anyones: Features, seat: int) -> Features:
        episode, first, usual = self._episode, self._first, self._layout.usual_spots(seat)
        hers = [entry for entry, owner in self._entries.items() if owner == seat]
        is_early = episode.is_early(first)
        lay_there = episode.is_old(first) or (is_early and self._is_assist and not any(map(episode.is_early, hers)))
        features = anyones._replace(
            lay_there=lay_there,
            came_early=is_early and not lay_there,
            off_her_place=ramp(nearest(first.spot, usual), 0, REACH) if usual and not hers else 0,
            not_in_front=anyones.not_in_front * (_LITTLE if usual else 1),
            further_out=anyones.further_out * (first.came_unseen or not (usual or self._layout.seats.missing)),
            nearer_another=-self._nearness[seat],
            faces_another=(max(self._facing) - self._facing[seat]) / 2,
            from_anothers_side=(max(self._sides) - self._sides[seat]) / 2,
        )
        if not hers:
            return features
        apart = nearest(first.spot, (entry.spot for entry in hers))
        is_hidden = self._stay.last.status.sighting.is_partly_hidden
        may_be_held = EVEN if self._stay.card and is_hidden and apart < OVERLAPS else 1  # It may lie under her entry.
        theirs = nearest(first.spot, (entry.spot for entry in self._entries if entry not in hers))
        is_loose = ramp(apart - ASKEW, OVERLAPS, BESIDE)
        features = features._replace(
            nearer_another=features.nearer_another * (max(is_loose, EVEN) if theirs > BESIDE else 1),
            is_idle=anyones.is_idle * (1 + is_loose * first.came_unseen),
            in_the_air=anyones.in_the_air * may_be_held,
            among_held_cards=anyones.among_held_cards * may_be_held,
            apart_from_her_entry=ramp(apart, BESIDE + ON_TOP, REACH + OVERLAPS) ** 2,
            nearer_another_entry=math.log(max(apart, ON_TOP) / max(min(apart, theirs), ON_TOP)),
        )
        if (horse := self._horses.get(seat)) is None:
            return features
        behind = max(anyones.not_in_front - self._not_in_front(horse), 0)
        return features._replace(
            not_in_front=0,
            behind_her_horse=behind * ramp(first.distance(horse), OVERLAPS, BESIDE),
            loose_and_held=is_loose * (is_hidden + self._trembling() if self._stay.card else 1),
            out_of_step=self._lag(horse) - min(map(self._lag, self._horses.values())),
        )

    def _trembling(self) -> float:
        last = self._stay.last
        still = _share(last.status.rested, min(last.track.last_seen, self._stay.left) - last.time)
        return ramp(still, EVEN, 0) * self._is_watched

    def _not_in_front(self, stay: Stay) -> float:
        """From 0 well in front of the nearest seat, to 1 behind it. Its card points the way, if that is inwards."""
        places, spot = self._layout.seats.places, stay.spot
        if (place := places.get(self._layout.seats.odds(spot).index(0))) is None:
            return 0
        others = (*places.values(), *(event.spot for event in self._episode.events))
        inwards = sum(place.direction_to(other) * place.distance(other) for other in others) or place.upwards
        forwards = place.upwards if (inwards / place.upwards).real > 0 else inwards / abs(inwards)
        ahead = (place.direction_to(spot) / forwards).real * place.distance(spot)
        return ramp(ahead, BESIDE, -ON_TOP) ** 2 * (1 if self._is_only_placed else _LITTLE)

    def _heap(self) -> list[Stay]:
        """The kept cards about it. One that has just been lifted counts too, unless the table has shown there since."""
        stay = self._stay
        others = (other for other in self._episode.stays if other.card and other.distance(stay) < BESIDE)
        return [
            other
            for other in others
            if other not in (stay, self._first, *self._entered) and (not stay.card or self._is_kept(other))
            if other.since < (stay.left if stay.card else min(stay.left, self._episode.reached))
            if other.last.status.last_seen > stay.since - CARRIED
            if not (other.last.status.cleared and other.left < stay.since)
        ]

    def _is_kept(self, other: Stay) -> bool:
        """For a card that is in no entry so far. The horses are shared out before the assists."""
        is_spare = isinstance(other.card, Horse) and (self._is_assist or self._is_only_placed)
        is_older = other.since < min(self._stay.since, self._episode.opened) - CLEAR_GAP
        only_hovered = other.card == self._stay.card and other.flatness <= EVEN
        is_being_won = other.before in self._episode.events and other.since > self._stay.since
        is_apart = is_being_won or other in self._layout.entered or other.card == PASS or only_hovered
        return (is_spare or is_older or isinstance(other.card, Event)) and not is_apart

    def _spare_horses(self) -> int:
        stay, likely = self._stay, self._layout.seats.likely
        cards = (card for card in self._episode.stays if isinstance(card.card, Horse | Assist))
        together = (card for card in cards if self._is_only_placed or abs(card.since - stay.since) < CARRIED)
        lying = (
            card for card in together if card.since < stay.left and card.left > stay.since and card.flatness > EVEN
        )
        spare, row = [card for card in lying if card not in self._entered], [stay]
        for card in row:
            row += [other for other in spare if other not in row and other.distance(card) < OVERLAPS + ASKEW]
        horses = (card for card in row if isinstance(card.card, Horse) and card not in self._layout.entered)
        hers = {
            horse.card for horse in horses if horse.card != stay.card and likely(horse.spot) == likely(stay.spot)[:1]
        }
        return min(len(hers), 2)

    def _further_out(self) -> float:
        episode, first, likely = self._episode, self._first, self._layout.seats.likely
        if not (isinstance(first.card, Horse) and episode.events):
            return 0
        horses = (
            other for other in episode.in_the_ring() if isinstance(other.card, Horse) and other.card != first.card
        )
        new = (horse for horse in horses if not (episode.is_early(horse) or horse.before in episode.entered_at))
        spare = (horse.spot for horse in new if horse.flatness > EVEN and horse not in self._entered)
        hers = (spot for spot in spare if likely(spot) == likely(first.spot))
        return ramp(first.distance(episode.events[0]) - nearest(episode.events[0].spot, hers), 0, REACH)

    def _has_successor(self) -> bool:
        """Whether another horse has been laid where this one was entered, since it left."""
        first = self._first
        later = (other for other in self._episode.stays if isinstance(other.card, Horse) and other.since > first.left)
        there = (other for other in later if other.card != first.card and other.distance(first) < OVERLAPS)
        return isinstance(first.card, Horse) and any(there)

    def _lag(self, horse: Stay) -> float:
        return math.log1p(abs(self._first.since - horse.since))


def _share(seconds: float, whole: float) -> float:
    """It is 1 until there has been time to tell."""
    return (seconds + GLANCE) / (max(whole, seconds) + GLANCE)
