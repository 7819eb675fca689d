"""Follows Horse Show on the table from one episode to the next."""

import math
from dataclasses import replace
from types import NoneType

from companion.core.cards import Assist, Card, Event, Horse
from companion.games.horse_show.assessment import Assessment
from companion.games.horse_show.entry_form import EntryForm
from companion.games.horse_show.episode import AT_HER_PLACE, TOGETHER, Episode, Phase
from companion.games.horse_show.layout import Layout
from companion.games.horse_show.reading.best import assess
from companion.games.horse_show.rules import HorseShow
from companion.refereeing.evidence import ASK_AFTER
from companion.refereeing.landed import is_flat, of_kind
from companion.refereeing.seats import Seats
from companion.tracking.landings import CARRIED, ON_TOP, Landing
from companion.tracking.tracker import Tracker

_WITHDRAWN = 1.2
"""Seconds. A card that leaves alone for this long was taken back, and was not the first to be cleared away."""
_PUT_DOWN = 0.2
"""The flatness that an event card needs. It is low, since nobody holds these in a hand for long."""
_UNREAD_EVENT = 2.0
"""Seconds for which an event card may lie unread before it is asked about."""
_SHORTEST_EVENT = 4.0
"""Seconds. An event card that lay for less, with nothing entered, was only being handled."""
_TURNED_TOGETHER = 2.5
"""Seconds. Event cards that are turned up within this, with no entry between them, may be played in any order."""


class Ring:
    def __init__(self, tracker: Tracker, seats: Seats) -> None:
        self.layout = Layout(seats)
        self._retired: set[Card | None] = set()
        """Event cards that the rules do not know to be used, because the table gave their ribbons."""
        self._tracker, self._seats = tracker, seats
        self._now = -math.inf
        self._passed_over: set[Landing] = set()
        self.episode = self._fresh_episode()
        """The event in hand."""
        self.upcoming = self.episode
        """What has happened since the event in hand was announced. Until then, the two are one episode."""

    def note(self, landed: list[Landing], now: float) -> None:
        self._now = now
        for episode in {self.episode, self.upcoming} if self._tracker.changed else ():
            episode.note(landed, now)

    def restart(self, *, announced: bool) -> None:
        """Forget the event in hand. If the log's last event was `announced`, it may still lie there and be amended."""
        self._passed_over |= set(self._tracker.lying())
        self.episode = self.upcoming = self._fresh_episode()
        if announced:
            self.episode = self._fresh_episode()
            self.episode.open(None, self._now + TOGETHER)
            self.episode.phase, self.episode.fixed = Phase.ANNOUNCED, Assessment()

    def set_aside(self, landings: list[Landing]) -> None:
        """For cards that were played before the camera first looked, which must not count again."""
        self._passed_over |= set(landings)
        self.layout.entered |= set(landings)

    def next_event(self, state: HorseShow, typed: Event | None) -> Landing | None:
        """The earliest event card that has been turned up and is not the one in hand."""
        events = (event for event in self._turned_up(state) if event.card != typed)
        return min(events, key=lambda event: event.time, default=None)

    def unread_event(self) -> Landing | None:
        """Something that has lain unread for a while, by itself, where event cards are turned up."""
        lying = self._tracker.lying()
        for landing in of_kind(NoneType, lying):
            is_lasting = landing.status.visible and landing.seen_for > _UNREAD_EVENT and is_flat(landing)
            is_new = landing not in self._passed_over and not landing.was_there and landing.time > self.upcoming.began
            is_alone = is_lasting and all(other is landing or other.distance(landing) > 1 for other in lying)
            if is_new and is_alone and self.layout.is_event_place(landing.spot):
                return landing
        return None

    def pass_over(self, landing: Landing) -> None:
        self._passed_over.add(landing)

    def open(self, event: Landing | None) -> None:
        """Begin an event. `event` is None if its card was typed."""
        episode = self.upcoming if self.upcoming.phase is Phase.AWAITED else self._fresh_episode()
        self.episode = self.upcoming = episode
        episode.open(event, event.time if event else self._now)

    def take_as_rival(self, event: Landing, read: Assessment) -> bool:
        """Whether a further event card was turned up so soon that it is not plain which is being played."""
        episode = self.episode
        last = max((episode.event, *episode.rivals), key=lambda card: card.time if card else 0)
        if not (last and last.track.lying) or last.buried or event.time - last.time > _TURNED_TOGETHER:
            return False
        if (last.was_there and not event.was_there) or any(entry.time < event.time - ASK_AFTER for entry in read.seats):
            return False
        episode.rivals.append(event)
        return True

    def announce(self, scored: Assessment, event: Card | None) -> None:
        """From now on these cards count wherever they go."""
        episode = self.episode
        episode.fixed = episode.fullest = scored
        if episode.phase is Phase.ANNOUNCED:
            self.layout.note_entries(scored)
            return
        chosen = (landing for landing in (episode.event, *episode.rivals) if landing and landing.card == event)
        episode.event, episode.rivals = next(chosen, episode.event), []
        episode.phase = Phase.ANNOUNCED
        self.layout.learn(episode.event, scored, self._tracker.lying())
        self._passed_over |= {landing for landing in self._tracker.lying() if landing.card == event}
        self.upcoming = self._fresh_episode()

    def abandon(self, read: Assessment, *, is_used: bool) -> None:
        """The event in hand is over, and nothing more can be read of it."""
        if event := self.episode.event:
            self._passed_over.add(event.latest)
            if is_used:
                self._retired.add(event.card)
            self.layout.note_event(event)
        self.layout.note_entries(read)
        self.episode = self.upcoming = self._fresh_episode()

    def reopen(self) -> bool:
        """The last event was taken back. False if its cards were not seen, so that there is nothing to go back to."""
        episode = self.episode
        if not (episode.phase is Phase.ANNOUNCED and episode.fixed and episode.fixed.seats):
            return False
        self.layout.entered -= episode.fixed.seats.keys()
        episode.phase, episode.fixed, self.upcoming = Phase.OPEN, None, episode
        return True

    def assess(self, before: HorseShow, form: EntryForm) -> Assessment:
        """The event in hand, if there is one."""
        return Assessment() if self.episode.phase is Phase.AWAITED else self._assess(self.episode, before, form)

    @property
    def has_lasting_doubt(self) -> bool:
        """Whether a doubt arose after the result was announced, and stayed."""
        return bool(self.episode.fixed and self.episode.fixed.doubts)

    def has_moved_on(self, read: Assessment, next_event: Landing | None, is_complete: bool) -> bool:
        """Whether the family has left the open event behind, and did not just turn the next card early."""
        episode = self.episode
        if next_event is None:
            # An event card that has gone while the entries all lie there may only have been picked up to be read.
            is_cleared = episode.ribbon or episode.fixed or not read.seats
            return bool(is_cleared) and not is_complete and episode.ribbon_taken + ASK_AFTER < self._now
        is_over = episode.fixed or episode.ribbon_taken < math.inf or not read.seats
        return bool(is_over) or self._was_played_since(next_event, read)

    def lay_long_enough(self) -> bool:
        """Whether the open event's card lay for long enough to have been played, though no entry was seen."""
        event, taken = self.episode.event, min(self.episode.ribbon_taken, self._now)
        return bool(event and not event.was_there and taken - event.time > _SHORTEST_EVENT)

    def was_played_without_a_card(self, state: HorseShow) -> bool:
        """Whether everyone has laid a horse at her place and taken it away again, with no event card seen."""
        if not self._tracker.changed:
            return False
        read = self._assess(self.upcoming, state, EntryForm())
        return bool(self.upcoming.fixed and of_kind(Horse, read.seats))

    def ribbon_taker(self) -> int | None:
        ribbon = self.episode.ribbon
        seats = self._seats.likely(ribbon.spot) if ribbon and not self.layout.is_event_place(ribbon.spot) else []
        return seats[0] if len(seats) == 1 else None

    def left_lying(self, seats: list[int], state: HorseShow) -> tuple[Card, ...]:
        """These players' horses from earlier events, which they may enter only by laying them again."""
        in_view = (horse for horse in of_kind(Horse, self.layout.entered) if horse.status.visible)
        horses = [(horse.card, self._seats.likely(horse.spot)[0]) for horse in in_view]
        cards = [card for card, seat in horses if card and seat in seats and not state.violation(card, seat)]
        return tuple(sorted(cards, key=lambda card: card.name))

    def _assess(self, episode: Episode, state: HorseShow, form: EntryForm) -> Assessment:
        """Cards that are cleared away still count, but one that is taken back by itself does not."""
        episode.rivals = [rival for rival in episode.rivals if rival.track.lying and not rival.buried]
        read = self._read(episode, state, form)
        fullest = episode.fullest
        if episode.fixed:
            episode.fixed = _with_what_has_lasted(episode.fixed, read, self._now)
            self._keep_late_cards_that_were_grabbed(episode, episode.fixed, read)
            return self._read(episode, state, form)
        cards = fullest.seats | fullest.doubted if fullest else {}
        gone = [card for card in cards if not (card.lying or card.status.read_as or _is_in(card, read))]
        if fullest and (gone := [landing for landing in gone if landing.card or landing.seen_for > ASK_AFTER]):
            is_cleared = len({cards[card] for card in gone}) > 1 or episode.ribbon_taken < math.inf
            if is_cleared:
                episode.fixed = fullest
                return self._read(episode, state, form)
            withdrawn = max(card.status.left for card in gone) + _WITHDRAWN
            if self._now < withdrawn and set(read.lineup.played) <= set(fullest.lineup.played):
                return replace(read, settles_at=withdrawn)
        whole = read.lineup.overlaid(form.lineup)
        if set(whole.awaited(state.entrants)) <= set(read.doubted.values()):
            episode.fullest = read
        return read

    def _keep_late_cards_that_were_grabbed(self, episode: Episode, fixed: Assessment, read: Assessment) -> None:
        """A late assist counts if it leaves with its horse, though it had not lain for long enough to be announced."""
        fullest = episode.fullest or read
        missing = (assist for assist in _late_assists(fullest, fixed) if not _is_in(assist, read))
        gone = [assist for assist in missing if self._now < assist.status.left + _WITHDRAWN < math.inf]
        hers = {fullest.seats[assist] for assist in gone}
        if any(not card.lying for card, seat in fixed.seats.items() if seat in hers):
            episode.fixed = fullest
        elif not gone:
            episode.fullest = read

    def _was_played_since(self, next_event: Landing, read: Assessment) -> bool:
        horses = (horse for horse in of_kind(Horse, self._tracker.lying()) if horse not in read.seats)
        return any(horse.time > next_event.time and is_flat(horse) and not horse.status.previous for horse in horses)

    def _read(self, episode: Episode, state: HorseShow, form: EntryForm) -> Assessment:
        given = id(state), id(episode.fixed), episode.phase, len(episode.rivals), form.lineup, form.dismissed
        if not episode.reading or episode.reading[0] != given:
            episode.reading = given, assess(episode, state, form, self._seats, self.layout)
        return episode.reading[1]

    def _turned_up(self, state: HorseShow) -> list[Landing]:
        in_hand = {event.card for event in (self.episode.event, *self.episode.rivals) if event}
        if self.episode.phase is Phase.ANNOUNCED:
            in_hand = set()
        used = {*state.trophies, *self._retired}
        return [
            event
            for event in of_kind(Event, self._tracker.lying())
            if event.status.flatness > _PUT_DOWN and not event.buried
            if event not in self._passed_over and event.card not in in_hand and not self._seats.is_marker(event)
            if event.card not in used or self._is_laid_again(event, state)
        ]

    def _is_laid_again(self, ribbon: Landing, state: HorseShow) -> bool:
        """Whether a used event card has been turned up once more, and is not lying in a row or by its winner."""
        previous = ribbon.status.previous
        is_nudged = previous and previous.distance(ribbon) < 2 * ON_TOP and not previous.status.cleared
        is_being_won = previous and previous is self.episode.event and ribbon.time - previous.status.last_seen < CARRIED
        since = self.episode.opened if self.episode.phase is Phase.OPEN else self.upcoming.began
        if is_nudged or is_being_won or ribbon.time <= since:
            return False
        is_allowed = state.status == "playoff" or ribbon.card not in state.trophies
        is_in_place = self.layout.is_event_place(ribbon.spot)
        # If it is against the rules or lies by a seat, it is believed only when a horse is entered for it.
        horses = (horse for horse in of_kind(Horse, self._tracker.lying()) if horse.time > ribbon.time)
        entries = (horse for horse in horses if horse.distance(ribbon) > 2 * ON_TOP)
        if is_allowed != is_in_place:
            return any(self.layout.from_entry_place(horse.spot) < AT_HER_PLACE for horse in entries)
        return is_allowed

    def _fresh_episode(self) -> Episode:
        return Episode(self.layout, self._tracker.lying(), self._now)


def _with_what_has_lasted(fixed: Assessment, read: Assessment, now: float) -> Assessment:
    """Late cards and late doubts are kept too, since the table may be cleared before a question is answered."""
    late = _late_assists(read, fixed)
    sure = [assist for assist in late if assist.card not in read.unsure]
    in_doubt = {*read.doubted, *late} - {*sure}
    if read.doubts != fixed.doubts and any(card.seen_for > ASK_AFTER for card in in_doubt):
        fixed = replace(fixed, doubts=read.doubts)
    if sure and now >= read.settles_at:
        seats, beliefs = {card: read.seats[card] for card in sure}, {card: read.beliefs[card] for card in sure}
        fixed = replace(fixed, seats=fixed.seats | seats, beliefs=fixed.beliefs | beliefs)
    return fixed


def _late_assists(read: Assessment, fixed: Assessment) -> list[Landing]:
    return [assist for assist in of_kind(Assist, read.seats) if assist not in fixed.seats]


def _is_in(landing: Landing, read: Assessment) -> bool:
    return any(entry.track is landing.track for entry in read.seats)
