"""Follows the table from one episode to the next."""

import math
from collections.abc import Collection
from dataclasses import replace
from operator import ge

from companion.core.cards import Assist, Card, Event, Horse
from companion.core.fragments import Fragment
from companion.games.horse_show.assessment import Assessment
from companion.games.horse_show.entry_form import EntryForm
from companion.games.horse_show.rules import HorseShow
from companion.games.horse_show.stays import Layout, Stay, nearest
from companion.games.horse_show.table.episode import Episode
from companion.games.horse_show.table.reading import AT_ONCE, CONFER, Reading
from companion.refereeing.evidence import CLEAR_LEAD
from companion.refereeing.seats import Seats
from companion.tracking.flatness import IN_THE_AIR
from companion.tracking.landings import Landing, Track
from companion.tracking.scales import CARRIED, DAWDLE, EVEN, GLANCE, MOMENT, OVERLAPS, REACH, SAME_PLACE
from companion.tracking.tracker import Tracker


class Ring:
    def __init__(self, tracker: Tracker, seats: Seats, kept: Fragment | None) -> None:
        self.layout = Layout(seats, kept)
        self._tracker, self._seats = tracker, seats
        self._now = -math.inf
        self._latest: dict[Track, Stay] = {}
        self._passed_over: set[Stay] = set()
        self._retired: set[Card | None] = set()
        """Event cards that the rules do not know to be used, because the table gave their ribbons."""
        self._readings: dict[Episode, tuple[object, Reading, Assessment]] = {}
        """Each with what it was made from, for as long as nothing changes on the table."""
        self.episode = self.upcoming = self._fresh_episode()
        """The event in hand, and what has happened since that was announced. Until then, the two are one."""
        self._last_over = self.episode

    def note(self, landed: list[Landing], now: float) -> None:
        self._now = now
        for episode, (_, reading, _) in list(self._readings.items()):
            is_leaving = any(now - CARRIED < stay.left < now for stay in reading.weighed)
            if (self._tracker.changed or is_leaving) and now < episode.cleared + CARRIED:
                del self._readings[episode]
        for landing in landed:
            before = self._latest.get(landing.track)
            if before and self._is_still_entered(before, landing):
                before.last, self.episode.cleared = landing, math.inf
            elif before and before.goes_on_with(landing):
                before.last = landing
            else:
                self._begin_stay(landing, before)

    def _is_still_entered(self, stay: Stay, landing: Landing) -> bool:
        """Whether an entry that seemed to go was only under a hand, which can be just the colour of the table."""
        is_unmoved = not landing.was_lifted and landing.spot.shift(stay.spot) < SAME_PLACE
        is_soon = self.episode.cleared <= stay.left < landing.time < stay.left + DAWDLE
        return is_unmoved and is_soon and stay in self.episode.fullest

    def _begin_stay(self, landing: Landing, before: Stay | None) -> None:
        # As a game is resumed, arms may hide some of what lies there.
        is_late_found = self.layout.kept is not None and self._tracker.is_first_look(landing.time - MOMENT)
        came_unseen = landing.was_there or (is_late_found and not landing.came_from)
        stay = self._latest[landing.track] = Stay(landing, landing, before, came_unseen)
        if isinstance(stay.card, Horse | Assist):
            self.layout.history.append(stay)
        was_on_its_way = before and stay.since < before.since + CARRIED
        for episode in {self.episode, self.upcoming}:
            episode.stays.append(stay)
            is_in_hand = episode.events[:1] == [before] and not episode.called
            if is_in_hand and (was_on_its_way or self.layout.is_event_place(stay.spot)):
                episode.events[0] = stay  # It has been read or pushed about, and not won.

    def restart(self, *, announced: bool) -> None:
        """Forget the event in hand. If the log's last event was `announced`, it may still lie there and be amended."""
        self._passed_over |= set(self._latest.values())
        self.layout.forget_since(self._last_over.began)
        self.episode = self.upcoming = self._fresh_episode()
        if announced:
            self.episode = self._fresh_episode()
            self.episode.is_open, self.episode.called = True, {}

    def set_aside(self, landings: list[Landing]) -> None:
        """For cards that were played before the camera first looked, which must not count again."""
        self._passed_over |= (stays := {self._latest[landing.track] for landing in landings})
        self.layout.entered |= stays

    def pass_over(self, stay: Stay) -> None:
        self._passed_over.add(stay)

    def next_event(self, state: HorseShow, typed: Event | None) -> Stay | None:
        """The earliest event card that has been turned up and is not the one in hand."""
        if not self.upcoming.events:  # The card of an event that was typed, or resumed, may show after all.
            same = (stay for stay in self._lying() if typed and stay.card == typed)
            self.upcoming.events = [stay for stay in same if stay.came_unseen or self.layout.is_event_place(stay.spot)][
                :1
            ]
        in_hand = {typed, *(event.card for event in self.upcoming.events)}
        events = (
            stay
            for stay in self._lying()
            if isinstance(stay.card, Event) and stay.card not in in_hand and not self._seats.is_marker(stay.last)
            if stay.flatness > IN_THE_AIR and not stay.last.buried
            if stay.card not in (*state.trophies, *self._retired) or self._is_laid_again(stay, state)
        )
        return min(events, key=lambda event: event.since, default=None)

    def unread_event(self) -> Stay | None:
        """Something that has lain unread for a while, by itself, where event cards are turned up."""
        for stay in self._lying():
            is_lasting = not stay.card and stay.last.status.visible and stay.last.seen_for > CARRIED
            if is_lasting and stay.flatness > EVEN and stay.since > self.upcoming.began and not stay.first.was_there:
                others = (landing.spot for landing in self._tracker.lying() if landing is not stay.last)
                if nearest(stay.spot, others) > OVERLAPS and self.layout.is_event_place(stay.spot):
                    return stay
        return None

    def open(self, event: Stay | None) -> None:
        """Begin an event. If its card was typed, whatever has been laid since the last one may be an entry."""
        last = self._last_over
        for stay in last.called or last.fullest:  # In glare, the table does not show where a card has gone.
            if stay.last.status.last_seen < min(self._now - MOMENT, last.cleared + MOMENT, last.ribbon_taken + MOMENT):
                stay.last.give_up()
        episode = self.episode = self.upcoming = self._fresh_episode() if self.upcoming.is_open else self.upcoming
        episode.is_open, self._readings = True, {}
        episode.forget()
        if event:
            episode.events, episode.opened = [event], event.since
            episode.stays = [stay for stay in episode.stays if stay.left > event.since - CARRIED]

    def take_as_rival(self, event: Stay) -> bool:
        """Whether a further event card was turned up so soon that it is not plain which is being played."""
        episode = self.episode
        alike = (other for other in episode.events if other.first.was_there == event.first.was_there)
        is_soon = any(event.since < other.since + CARRIED for other in alike)
        is_under_way = episode.cleared < math.inf or any(stay.since < event.since - MOMENT for stay in episode.fullest)
        episode.events += [event] if is_soon and not is_under_way else []
        return event in episode.events

    def announce(self, state: HorseShow, form: EntryForm, event: Card | None) -> None:
        episode, (reading, read) = self.episode, self._read(self.episode, state, form)
        episode.events = [stay for stay in episode.events if stay.card == event]
        if episode.called is None:
            self._finish(reading.entries, form.lineup.named)
        elif episode.called and (late := reading.entries.keys() - episode.called.keys()):
            gap = min(stay.since for stay in late) - max(stay.since for stay in episode.called)
            self.layout.has_stragglers |= 0 < gap < CONFER - AT_ONCE
        self.layout.entered |= reading.entries.keys()
        doubted = {doubt.stay for doubt in read.doubts}
        episode.called = {stay: seat for stay, seat in reading.entries.items() if stay not in doubted}
        episode.called_unsure = {
            stay for stay in episode.called if stay.card in read.unsure and not isinstance(stay.card, Assist)
        }

    def abandon(self, *, is_used: bool) -> None:
        """The event in hand is over, and nothing more can be read of it."""
        episode = self.episode
        episode.cleared = min(episode.cleared, self._now)
        self._retired |= {event.card for event in episode.events[:1] if is_used}
        self._finish(episode.fullest if episode.called is None else {})
        if episode.called is None:
            self.layout.forget_since(episode.began)
        self.episode = self.upcoming

    def reopen(self) -> bool:
        """The last event was taken back. False if its cards were not seen, so that there is nothing to go back to."""
        if called := self.episode.called:
            self.layout.entered -= called.keys()
            self.layout.forget_since(self.episode.began)
            self.episode.called, self.upcoming = None, self.episode
        return bool(called)

    def assess(self, episode: Episode, before: HorseShow, form: EntryForm) -> Assessment:
        if not episode.is_open:
            return Assessment()
        reading, read = self._read(episode, before, form)
        read = replace(read, lineup=replace(read.lineup, ruling=self._ribbon_taker(episode)))
        coming = (track for track in self._tracker.on_their_way(self._now) if isinstance(track.card, Assist))
        if any(nearest(track.spot, (stay.spot for stay in reading.entries)) < REACH for track in coming):
            return replace(read, settles_at=read.settles_at + (GLANCE if read.is_conferring else CONFER - AT_ONCE))
        return read

    def has_moved_on(self, next_event: Stay | None, *, can_be_settled: bool) -> bool:
        """Whether the family has left the open event behind, and did not just turn the next card early."""
        episode = self.episode
        if next_event is None:  # The ribbon is given a moment to reach its winner.
            is_over = episode.cleared < math.inf or not episode.fullest
            since = max(episode.departures(), default=math.inf) if episode.fullest else episode.ribbon_taken
            return is_over and not can_be_settled and since + MOMENT < self._now
        horses = [stay for stay in self._lying() if isinstance(stay.card, Horse) and not episode.is_old(stay)]
        riders = [self._seats.likely(horse.spot) for horse in horses if horse.since < next_event.since]
        for horse in horses:
            is_new = horse.since > next_event.since and horse.flatness > EVEN and not horse.before
            if is_new and self._seats.likely(horse.spot) in riders:  # Her second horse is for the next event.
                episode.cleared = min(episode.cleared, horse.since)
        return not episode.fullest or min([episode.cleared, episode.ribbon_taken, *episode.departures()]) < math.inf

    def close(self) -> None:
        """No more cards will come for the event in hand."""
        self.episode.cleared = min([self.episode.cleared, self._now, *self.episode.departures()])

    def may_have_been_played(self) -> bool:
        """Whether anything was entered for the open event, or its card lay for long enough for that."""
        episode = self.episode
        since = min((event.since for event in episode.events if not event.first.was_there), default=math.inf)
        return bool(episode.fullest) or min(episode.ribbon_taken, self._now) - since > 2 * CARRIED

    def was_played_without_a_card(self, state: HorseShow) -> bool:
        """Whether everyone has laid a horse and taken it away again, with no event card seen."""
        episode, (_, read) = self.upcoming, self._read(self.upcoming, state, EntryForm())
        if episode.cleared == math.inf:
            return False
        episode.forget()
        horses = (card for _, card in read.lineup.played if isinstance(card, Horse))
        return read.lineup.complete(state.at_table) and not read.unsure and any(horses)

    def _ribbon_taker(self, episode: Episode) -> int | None:
        ribbon = next((self._latest[event.last.track] for event in episode.events if event.left < math.inf), None)
        is_won = ribbon and ribbon.left == math.inf and not self.layout.is_event_place(ribbon.spot)
        seats = self._seats.likely(ribbon.spot) if ribbon and is_won else []
        return seats[0] if len(seats) == 1 else None

    def left_lying(self, seats: list[int], state: HorseShow) -> tuple[Card, ...]:
        """These players' horses from earlier events, which they may enter only by laying them again."""
        horses = (stay for stay in self.layout.entered if isinstance(stay.card, Horse) and stay.left == math.inf)
        owned = ((stay.card, self._seats.likely(stay.spot)[0]) for stay in horses if stay.last.status.visible)
        cards = [card for card, seat in owned if card and seat in seats and not state.violation(card, seat)]
        return tuple(sorted(cards, key=lambda card: card.name))

    def _read(self, episode: Episode, state: HorseShow, form: EntryForm) -> tuple[Reading, Assessment]:
        """One card that leaves has been taken back. Once a second has, the event is over and they both count."""
        if episode.cleared == math.inf and len(departures := episode.departures()) > 1:
            episode.cleared = departures[0]
        if episode.called is None:
            # Of two rivals, one that goes before any entry was put back. One that goes later may be the ribbon.
            entered = min((stay.since for stay in episode.fullest), default=math.inf)
            in_play = [event for event in episode.events if event.left >= entered and not event.last.buried]
            episode.events = in_play or episode.events[:1]
        given = id(state), len(episode.events), episode.cleared, episode.called, form.lineup, form.dismissed
        if self._readings.get(episode, [None])[0] != given:
            episode.now = self._now
            reading = Reading(episode, state, form)
            self._readings[episode] = given, reading, reading.assessment()
            episode.entered_at, episode.last_came = reading.entered_at, reading.last_came
            if all(map(ge, reading.riders, episode.most_riders)):
                episode.fullest, episode.most_riders = reading.entries, reading.riders
        return self._readings[episode][1:]

    def _is_laid_again(self, ribbon: Stay, state: HorseShow) -> bool:
        """Whether a used event card has been turned up once more, and is not lying in a row or by its winner."""
        is_being_won = ribbon.before in self.episode.events and ribbon.since < self.episode.ribbon_taken + CARRIED
        if is_being_won or ribbon.since < self.upcoming.opened - GLANCE:
            return False
        is_allowed = state.status == "playoff" or ribbon.card not in state.trophies
        # If it is against the rules or lies by a seat, it is believed only when a horse is entered for it.
        if is_allowed != self.layout.is_event_place(ribbon.spot):
            horses = (stay for stay in self.upcoming.fullest if isinstance(stay.card, Horse))
            return not self.upcoming.is_open and any(horse.since > ribbon.since for horse in horses)
        return is_allowed

    def _finish(self, entries: dict[Stay, int], confirmed: Collection[Card | None] = ()) -> None:
        events, self._last_over = self.episode.events[:1], self.episode
        places = {self.episode.first_place(stay): seat for stay, seat in entries.items()}
        # A guess teaches nothing about where its player lays her cards.
        odds = self.episode.entered_at
        sure = {
            place: seat for place, seat in places.items() if odds.get(place, 0) > CLEAR_LEAD or place.card in confirmed
        }
        self.layout.learn(next(iter(events), None), sure)
        self.layout.entered |= {*entries, *places}
        self._passed_over |= {self._latest[event.last.track] for event in events}
        self.upcoming = self._fresh_episode()

    def _lying(self) -> list[Stay]:
        return [stay for stay in self.upcoming.stays if stay.left == math.inf and stay not in self._passed_over]

    def _fresh_episode(self) -> Episode:
        self._latest = {track: stay for track, stay in self._latest.items() if stay.card or stay.left == math.inf}
        return Episode(self.layout, self._latest.values(), self._now)
