"""Referees Horse Show from a camera that looks down on the table."""

import math
from dataclasses import replace
from functools import partial

from companion.core.cards import Card, Event
from companion.core.match import Origin
from companion.core.prompts import AwaitCards, Prompt
from companion.games.horse_show.assessment import Assessment
from companion.games.horse_show.event_in_hand import EventInHand
from companion.games.horse_show.referee import HorseShowReferee
from companion.games.horse_show.rules import Contest
from companion.games.horse_show.stays import Stay
from companion.refereeing.queries import Query, ask_unread
from companion.tracking.landings import Landing
from companion.tracking.scales import MOMENT


class TableReferee(HorseShowReferee):
    def _notice(self, landed: list[Landing]) -> None:
        self._ring.note(landed, self.watch.now)
        if self.watch.first_view_is_old:
            last = [
                card for line in self.match.moves[-1:] if isinstance(line.move, Contest) for card in line.move.cards
            ]
            old = (landing for landing in landed if landing.was_there)
            self._ring.set_aside([landing for landing in old if landing.card in last or self._is_spent(landing)])

    def _is_spent(self, old: Landing) -> bool:
        """Whether a card that lies there at the start can be no part of the event in hand. In a rematch none can."""
        state, card = self._event.before, old.card
        # The log does not name the ribbons that the table gave.
        is_a_ribbon = (
            isinstance(card, Event) and card != self.lineup.event and not self._ring.layout.is_event_place(old.spot)
        )
        is_barred = bool(card and all(state.violation(card, seat) for seat in state.at_table))
        return not self.match.moves or is_a_ribbon or is_barred

    def _assess(self, event: EventInHand) -> Assessment:
        read = self._ring.assess(event.episode, event.before, event.form)
        is_yet_to_look = event.seen_before and self.watch.tracker.is_first_look(self.watch.now - MOMENT)
        return replace(read, settles_at=math.inf) if is_yet_to_look else read

    def _advance(self, origin: Origin) -> None:
        super()._advance(origin)
        while self.state.status != "finished" and self._follow_the_table():
            self._score_if_due("camera")

    def _follow_the_table(self) -> bool:
        """Open the next event card, or give up an event that cannot be finished. True if anything changed."""
        ring, event = self._ring, self._event
        turned_up = ring.next_event(self.state, event.form.lineup.event if event.is_open else None)
        if event.is_open:
            if turned_up and ring.take_as_rival(turned_up):
                return True
            if has_moved_on := ring.has_moved_on(turned_up, can_be_settled=event.can_be_answered_for):
                self._move_on()
            return has_moved_on
        if turned_up and isinstance(turned_up.card, Event):
            self._score_if_due("camera", at_once=True)  # A late card may still have been waited on.
            self._open(turned_up.card, turned_up)
        elif ring.was_played_without_a_card(self.state):
            self._miss(None)
            self._begin()
        return turned_up is not None

    def _gather(self) -> None:
        super()._gather()
        if self._event.is_open:  # Whoever has laid a new horse has her other cards read afresh too.
            self._carried_doubts = [laid for laid in self._carried_doubts if laid.seat not in self._event.afresh]

    def _call_for(self, awaited: list[int]) -> Prompt:
        names, state = tuple(self.players[seat] for seat in awaited), self.state
        return AwaitCards(names, len(awaited) == len(state.at_table), self._ring.left_lying(awaited, state))

    def _obstacle(self) -> Query | None:
        return self._event.lasting_obstacle(self.watch.has_passed)

    def _ask_about_the_game(self) -> Query | None:
        if self.between_events and (unread := self._ring.unread_event()):
            cards = (card for card in unread.last.status.sighting.candidates if isinstance(card, Event))
            return ask_unread(self.watch.whereabouts(unread.spot), cards, partial(self._settle_unread_event, unread))
        return super()._ask_about_the_game()

    def _settle_unread_event(self, unread: Stay, card: Card | None) -> None:
        self._ring.pass_over(unread)
        if card:
            self._offer(card, None, "keys")
