"""Scoring each Horse Show event once, when the table has settled."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from companion.errors import CompanionError
from companion.rules.cards import CHOICE_CARDS, PASS, Assist, Card, ChoiceCard, Event, EventType, Horse
from companion.rules.game import joined
from companion.rules.horse_show import Bar, HorseShow
from companion.rules.match import Origin
from companion.table.horse_show.lineup import Lineup
from companion.table.horse_show.ring import Laid, Ring
from companion.table.referee import Question, Referee
from companion.table.tracker import Track

# Seconds for which the cards must not have changed,
_SETTLED = 0.75
_SETTLED_UNDER_HANDS = 2.5
_SETTLED_IF_PRESUMED = 2.0
_SETTLED_WHEN_SHOWN = 1.5
# and for which nothing may have moved.
_STILL = 0.35


class HorseShowReferee(Referee[HorseShow]):
    table_cards = (*CHOICE_CARDS, PASS)

    def _prepare(self) -> None:
        self._ring = Ring(self.tracker, self.seats, self._owner)

    def _begin(self) -> None:
        self._ring.open(None)
        self.lineup = Lineup()
        """The open event so far; between events, the last one with whatever has joined it late."""
        self.between_events = True
        self._laid = Laid()
        self._typed = [Lineup()]
        """What has been typed, shown or answered for this event, step by step."""
        self._standing: Laid | None = None
        """The event as it lay when last complete, for a winner who clears it at once."""
        self._completed = self._changed = self.view.time
        self._just_typed = False
        self._taken_back = False
        self._refused: tuple[Bar, int | None] | None = None
        self._homeless: Card | None = None

    @property
    def _before(self) -> HorseShow:
        """The game before the event in `lineup`."""
        return self.match.states[-2] if self.between_events and self.match.moves else self.state

    @property
    def _has_news(self) -> bool:
        if not self.between_events:
            return True
        return bool(self.match.moves and self.lineup.event) and not self.lineup.is_(self.match.moves[-1].move)

    # Watching

    def _watch(self) -> None:
        moved_on = self._seated and self._follow_event_cards()
        self._gather(moved_on=moved_on)
        if (
            self._has_news
            and self._is_ready()
            and (moved_on or self._is_settled())
            and not self._hold(moved_on=moved_on)
        ):
            self._score()
            if moved_on:
                self._watch()
        self._just_typed = False

    def _follow_event_cards(self) -> bool:
        """Open an event card that is laid. True if the table has gone on to the next with this one still unscored."""
        ring = self._ring
        ring.follow_ribbon(self.view.time)
        events = [] if self.state.status == "finished" else ring.events(self.state, self._typed[-1].allowed)
        if not ring.event:
            if events and self.between_events:
                self._typed = [Lineup(allowed=self._typed[-1].allowed)]
            ring.open(next(iter(events), None))
            return False
        successor = next((track for track in events if track.card != ring.event.card), None)
        left = not ring.event.visible or ring.ribbon_moved > ring.event.laid or ring.event.card in self.state.trophies
        if self._standing:
            return bool(successor and successor.laid > self._completed)
        if successor and left:
            if self.lineup.played:
                self._say("warning", f"{self.lineup.event and self.lineup.event.name} was cleared away unscored.")
            ring.event.spent = True
            self._begin()
            ring.open(successor)
        elif ring.event.gone and not self.lineup.played:
            ring.open(None)
        return False

    def _gather(self, *, moved_on: bool) -> None:
        typed, now = self._typed[-1], self.view.time
        self.between_events = not (typed.event or self._ring.event)
        if self.between_events and self.match.moves:
            last = self.match.moves[-1].move
            laid = self._ring.late(last, self._before, self.state) if self._seated else Laid(Lineup.of(last))
        elif self._seated:
            laid = self._keep_standing(
                self._ring.read(self.state, typed.allowed, typed_event=bool(typed.event)), moved_on
            )
        else:
            laid = Laid()
        lineup = laid.lineup.overlaid(typed)
        if self._ribbon_taken and lineup.ruling is None and self._ring.event and self._ring.event.visible:
            taker = self._owner(self._ring.event)
            lineup = replace(lineup, ruling=taker if taker in lineup.dead_heat(self.state) else None)
        if (lineup.event, set(lineup.played), lineup.choice) != (
            self.lineup.event,
            set(self.lineup.played),
            self.lineup.choice,
        ):
            self._changed = now
            self._taken_back &= not self.lineup.event
            self._tell_of_new_cards(lineup)
        self._laid, self.lineup = laid, lineup

    def _keep_standing(self, laid: Laid, moved_on: bool) -> Laid:
        standing, lineup = self._standing, laid.lineup.overlaid(self._typed[-1])
        grown = not standing or not set(laid.lineup.played) <= set(standing.lineup.played)
        if standing and (moved_on or (self._ribbon_taken and not grown)):
            return replace(
                standing, lineup=replace(standing.lineup, choice=laid.lineup.choice or standing.lineup.choice)
            )
        sound = lineup.complete(self.state.entrants) and not (
            lineup.bars(self.state) or laid.between_seats or laid.rival_events
        )
        if sound and (grown or (standing and set(laid.lineup.played) == set(standing.lineup.played))):
            self._standing, self._completed = laid, self.view.time if grown else self._completed
        elif self.view.time - self._changed > _SETTLED_UNDER_HANDS:
            self._standing = laid if sound else None
        return laid

    @property
    def _ribbon_taken(self) -> bool:
        return bool(self._standing) and self._ring.ribbon_moved >= self._completed

    def _tell_of_new_cards(self, lineup: Lineup) -> None:
        if self.between_events and not self.lineup.event:
            return
        if lineup.event and lineup.event != self.lineup.event and not self.between_events:
            host = self.players[self.state.host]
            self._say("read", f"{self.state.stage}: {lineup.event.name}, hosted by {host}.")
        for seat, card in lineup.played:
            if (seat, card) not in self.lineup.played and lineup.event:
                self._say("read", f"{self.players[seat]} {'sits out' if card == PASS else f'enters {card.name}'}.")

    def _is_ready(self) -> bool:
        if self.between_events:
            return all(self.lineup.horses(seat) for seat, card in self.lineup.played if card != PASS)
        return self.lineup.complete(self.state.entrants)

    def _is_settled(self) -> bool:
        if self.mode == "keys" or self._just_typed or self.view.photo:
            return True
        unchanged = self.view.time - self._changed
        if self.mode == "show":
            return unchanged >= _SETTLED_WHEN_SHOWN
        if self.between_events:
            return unchanged >= _STILL
        if self._ribbon_taken:
            return self.view.time - self._completed >= _SETTLED
        still = self.view.time - self._still_since >= _STILL
        return unchanged >= (
            _SETTLED_UNDER_HANDS if not still else _SETTLED_IF_PRESUMED if self._laid.presumed else _SETTLED
        )

    def _score(self) -> None:
        contest, laid = self.lineup.contest(self._before), self._laid
        origin: Origin = "keys" if self._just_typed else "camera"
        if self.between_events:
            self._say("read", "A late card changes the sums.")
            self._amend(contest, origin)
        else:
            self._play(contest, origin)
        if laid.unread and not laid.unread.spent:
            self._say("warning", f"A card in {contest.event.name} was never read. If it counted, correct the event.")
        for bar in laid.ignored:
            self._say("warning", f"{bar.reason} It was not counted.")
        ribbon = [track for track in self.tracker.tracks if track.card == contest.event]
        self._ring.close([*laid.tracks, *ribbon], self.view.time)
        self._begin()
        self.lineup = Lineup.of(contest)

    # Asking

    def _prompt(self) -> str:
        host, lineup = self.players[self.state.host], self.lineup
        verb = {"table": "turn over", "show": "hold up", "keys": "type"}[self.mode]
        if self.between_events:
            return f"{host}: {verb} the {'playoff' if self.state.status == 'playoff' else 'next'} event card."
        if crowded := [seat for seat in self.state.entrants if len(lineup.horses(seat)) > 1]:
            return f"{self.state.names(crowded)}: only one horse may enter. Take the others away."
        if not (awaited := lineup.awaited(self.state.entrants)):
            return "Hands off: the judges are adding up…"
        if self.mode != "table":
            return f"{self.players[awaited[0]]}: {verb} your horse, then any assists."
        stale = joined([track.card.name for track in self._laid.left_lying if track.card])
        hint = f" {stale} still lies there from before: to enter it, take it away and lay it again." if stale else ""
        return f"Waiting for {self.state.names(awaited)}.{hint}"

    def _question(self) -> Question | None:
        if self._homeless:
            answers = [
                (f"{self.players[seat]}'s", partial(self._offer, self._homeless, seat, "keys"))
                for seat in self.state.entrants
            ]
            return Question(f"Whose is {self._homeless.name}?", answers)
        if self._refused:
            return self._ask_to_allow(*self._refused)
        if self.mode == "show" and (doubt := self._lasting_doubt()):
            return self._ask_unread(doubt, "Ignore it")
        if self.between_events and not self._has_news:
            bar = self._seated and self.state.status == "playing" and self._ring.reused_ribbon(self.state)
            return self._ask_to_allow(bar) if bar else self._ask_about_table()
        return self._hold(moved_on=False)

    def _hold(self, *, moved_on: bool) -> Question | None:
        """What has to be settled before the event can be scored."""
        lineup, before = self.lineup, self._before
        if not moved_on and (question := self._ask_about_table()):
            return question
        if bars := lineup.bars(before):
            return self._ask_to_allow(bars[0])
        if lineup.event and not lineup.type:
            answers = [(kind.capitalize(), partial(self._type, choice=kind)) for kind in EventType]
            return Question(f"Dealer's choice! {self.players[before.host]} picks the event.", answers)
        if self._is_ready() and (level := lineup.dead_heat(before)) and lineup.ruling not in level:
            answers = [(self.players[seat], partial(self._type, ruling=seat)) for seat in level]
            return Question(f"{before.names(level)} tie on points and on TB. Who takes the ribbon?", answers)
        if self._taken_back and self._is_ready() and not moved_on:
            return Question("This event was taken back. Change a card, or:", [("Score it again", self._type)])
        return None

    def _ask_about_table(self) -> Question | None:
        laid = self._laid
        if laid.rival_events:
            events = [track.card for track in laid.rival_events if track.card]
            answers = [(event.name, partial(self._type, event=event)) for event in events]
            return Question("Which event is this? Take the other cards away.", answers)
        if laid.between_seats and laid.between_seats.card not in self._typed[-1].named:
            return self._ask_whose(laid.between_seats)
        if laid.unread and not laid.unread.spent and ((self._has_news and self._is_ready()) or self._lasting_doubt()):
            return self._ask_unread(laid.unread, "Go on without it")
        return None

    def _ask_to_allow(self, bar: Bar, seat: int | None = None) -> Question:
        def allow() -> None:
            offered = self._refused
            self._type(allowed=self._typed[-1].allowed | {bar.card})
            if offered:
                self._offer(bar.card, seat, "keys")

        return Question(f"{bar.reason} Play another card, or:", [("Allow it this time", allow)])

    # Typed and shown cards

    def _type(self, **changes: Any) -> None:
        self._typed.append(replace(self._typed[-1], **changes))
        self._just_typed, self._taken_back, self._refused, self._homeless = True, False, None, None

    def _newly_shown(self) -> list[Card]:
        shown = [card for card in super()._newly_shown() if card == PASS or card not in self.lineup.named]
        return sorted(shown, key=lambda card: (not isinstance(card, Event), isinstance(card, Assist)))

    def _offer(self, card: Card, seat: int | None, origin: Origin) -> None:
        if isinstance(card, Event):
            self._offer_event(card)
        elif isinstance(card, ChoiceCard):
            if not self.lineup.event or self.lineup.event.type:
                raise CompanionError("This is no dealer's choice.")
            self._type(choice=card.type)
        elif isinstance(card, Horse | Assist) or card == PASS:
            self._offer_entry(card, seat)
        self._just_typed = origin == "keys"
        self._gather(moved_on=False)

    def _offer_event(self, event: Event) -> None:
        if self.mode == "show" and self._has_news and self._is_ready() and not self._hold(moved_on=True):
            self._score()
        if self.state.status == "finished":
            raise CompanionError("The game is over.")
        allowed = self._typed[-1].allowed
        if (bar := self.state.bar(event)) and event not in allowed:
            self._refuse(bar, None)
        elif self.between_events:
            self._type(event=event, played=(), choice=None, ruling=None)
        else:
            self._type(event=event)

    def _offer_entry(self, card: Card, seat: int | None) -> None:
        lineup, before = self.lineup, self._before
        if not lineup.event:
            raise CompanionError("The event card comes first.")
        unread = self._laid.unread
        if seat is None and unread and not unread.spent:
            seat = self._owner(unread)
        awaited = lineup.awaited(before.entrants)
        if seat is None and isinstance(card, Assist):
            recent = self._typed[-1].played if self.mode == "table" else lineup.played
            riders = [owner for owner, each in recent if isinstance(each, Horse)]
            seat = riders[-1] if riders else None if self.mode == "table" else next(iter(awaited), None)
        elif seat is None and self.between_events:
            raise CompanionError("The next event card comes first.")
        elif seat is None and awaited:
            seat = awaited[0]
        if seat is None:
            self._homeless = card
            return
        if seat not in before.entrants:
            raise CompanionError(f"{self.players[seat]} is not in the playoff.")
        with_it = replace(lineup.plus(seat, card), allowed=lineup.allowed | self._typed[-1].allowed)
        alone = card not in with_it.allowed and card != PASS and before.bar(card, seat)
        if bar := alone or next((bar for bar in with_it.bars(before) if bar.card == card), None):
            self._refuse(bar, seat)
            return
        if unread and seat in self.seats.nearest(unread.sighting):
            unread.spent = True
        self._type(played=self._typed[-1].plus(seat, card).played, ruling=None)

    def _refuse(self, bar: Bar, seat: int | None) -> None:
        self._refused, self._homeless = (bar, seat), None
        self._say("warning", bar.reason)

    # Taking back

    @property
    def undo_label(self) -> str:
        return "last card or answer" if len(self._typed) > 1 else super().undo_label

    def _undo(self) -> None:
        if len(self._typed) > 1:
            self._typed.pop()
            self._refused = self._homeless = self._standing = None
        else:
            whole_event = self.match.to_undo and self.match.to_undo.action == "play"
            super()._undo()
            if whole_event:
                self._ring.reopen()
                self._taken_back = self._seated
        self._watch()

    def _redo(self) -> None:
        super()._redo()
        self._set_aside_played(self.tracker.visible())

    def log_changed(self) -> None:
        self._begin()
        if self.match.moves and not self.match.fault:
            self.lineup = Lineup.of(self.match.moves[-1].move)

    def _set_aside_played(self, tracks: Iterable[Track]) -> None:
        moves = [line.move for line in self.match.moves]
        played = [track for track in tracks if not moves or any(track.card in move.cards for move in moves)]
        super()._set_aside_played(played)
        if moves and not self._ring.event:
            last = [track for track in played if track.card in moves[-1].cards]
            self._ring.close(last if len(last) >= len(moves[-1].cards) - 1 else [], self.view.time)
