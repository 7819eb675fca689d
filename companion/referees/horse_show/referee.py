"""Scores each Horse Show event from the table, from cards that are held up and from keys, in any mixture."""

from collections.abc import Callable, Iterable
from functools import partial

from companion.errors import CompanionError
from companion.referees import prompts, questions
from companion.referees.announcements import CardEntered, EventJudged, EventOpened, EventUnconfirmed, RibbonSettled
from companion.referees.horse_show.assessment import UnreadDoubt
from companion.referees.horse_show.event_in_hand import EventInHand
from companion.referees.horse_show.lineup import Lineup
from companion.referees.horse_show.missed_events import MissedEvent, MissedEvents, best_guess
from companion.referees.horse_show.ring import Ring
from companion.referees.horse_show.shown_cards import ShownCards
from companion.referees.prompts import Prompt
from companion.referees.queries import Actions, Query, ask_unread, by_player
from companion.referees.questions import Reply
from companion.referees.referee import Referee
from companion.rules.cards import CHOICE_CARDS, PASS, Assist, Card, ChoiceCard, Event, Horse
from companion.rules.horse_show import Contest, HorseShow, TableRibbon, Violation
from companion.rules.match import Origin
from companion.tracking.landings import Landing, Track


class HorseShowReferee(Referee[HorseShow]):
    table_cards = (*CHOICE_CARDS, PASS)

    @property
    def lineup(self) -> Lineup:
        """The open event so far; between events, the last one with whatever has joined it late."""
        return self._event.lineup

    @property
    def between_events(self) -> bool:
        return not self._event.is_open

    @property
    def undo_label(self) -> str:
        return "last card or answer" if self._event.form.can_undo else super().undo_label

    def give_ribbon(self, seat: int) -> None:
        """Record the event in hand, or else the next, by its winner alone."""
        self._attempt(partial(self._give_ribbon, seat))
        self._step("keys")

    def _prepare(self) -> None:
        self._ring = Ring(self.tracker, self.seats)
        self._shown_cards = ShownCards()
        self._missed = MissedEvents(self.match)

    def _begin(self) -> None:
        last = self.match.moves[-1] if self.match.moves and not self.match.fault else None
        can_be_amended = last is not None and isinstance(last.move, Contest) and bool(last.move.entries)
        self._ring.restart(announced=can_be_amended)
        if last and can_be_amended:
            self._take_up(self.match.states[-2], Lineup.of(last.move)).scored = last.move
        else:
            self._take_up(self.state, Lineup())

    def _take_up(self, before: HorseShow, typed: Lineup) -> EventInHand:
        self._event = EventInHand(before, typed, self._whereabouts)
        self._shown_cards.clear()
        self._refused: Query | None = None
        """What to do about the last typed card, which could not be taken as it was."""
        return self._event

    def _notice(self, landed: list[Landing]) -> None:
        self._ring.note(landed, self.view.time)
        if self._first_view_is_old:
            moves = [entry.move for entry in self.match.moves]
            played = {card for move in moves if isinstance(move, Contest) for card in move.cards}
            self._ring.set_aside([each for each in landed if each.was_there and (each.card in played or not moves)])

    def _advance(self, origin: Origin) -> None:
        self._score_if_due(origin)
        while self.mode == "table" and self.state.status != "finished" and self._follow_the_table():
            self._score_if_due("camera")

    def _gather(self) -> None:
        event = self._event
        if self.mode == "show":
            read = self._shown_cards.assess(event.before, event.form, announced=not event.is_open)
        else:
            read = self._ring.assess(event.before, event.form) if self.mode == "table" else event.read
        for seat, card in event.update(read, self._ring.ribbon_taker(), self.view.time):
            self._say(CardEntered(self.players[seat], card))

    def _score_if_due(self, origin: Origin, *, at_once: bool = False) -> None:
        self._gather()
        event = self._event
        is_settled = at_once or origin == "keys" or self._has_passed(event.read.settles_at)
        if is_settled and event.is_unscored and event.is_complete and not event.obstacle():
            contest, again = event.lineup.contest(event.before), not event.is_open
            (self._amend if again else self._play)(contest, origin)
            self._say(EventJudged(self.state, again))
            self._ring.announce(event.read, contest.event)
            event.close(contest)

    def _follow_the_table(self) -> bool:
        """Open the next event card, or give up an event that cannot be finished. True if anything changed."""
        ring, event = self._ring, self._event
        turned_up = ring.next_event(self.state, event.form.lineup.event if event.is_open else None)
        if event.is_open:
            if turned_up and ring.take_as_rival(turned_up, event.read):
                return True
            if has_moved_on := ring.has_moved_on(event.read, turned_up, event.is_complete):
                self._move_on()
            return has_moved_on
        if turned_up and isinstance(turned_up.card, Event):
            self._open(turned_up.card, turned_up)
        elif ring.was_played_without_a_card(self.state):
            self._missed.leave_out(None)
            self._say(EventUnconfirmed(None))
            self._begin()
        return turned_up is not None

    def _open(self, card: Event, landing: Landing | None) -> None:
        if (last := self._event.scored) and self._ring.has_lasting_doubt and self._event.read.doubts:
            self._amend(last, "inferred")
            self._say(EventUnconfirmed(last.event))
        self._missed.comes_back(card)
        self._ring.open(landing)
        event = self._take_up(self.state, Lineup())
        event.is_open, event.lineup = True, Lineup(card)
        if not self.state.violation(card):
            self._say(EventOpened(card, self.state))

    def _move_on(self) -> None:
        """The family has gone on from an event that is not scored. The best guess stands until the table answers."""
        self._score_if_due("camera", at_once=True)
        event, ring = self._event, self._ring
        if not event.is_open:
            return
        was_entered = bool(event.lineup.played or ring.has_been_entered(self.state))
        guess = best_guess(event.lineup, self.state, ring.ribbon_taker()) if was_entered else None
        # A used card may only have been put down in the middle, as when the ribbons are gathered for the playoff.
        may_have_been_played = ring.lay_long_enough() and event.lineup.event not in self.state.trophies
        was_missed = not event.taken_back and bool(guess or may_have_been_played)
        if was_missed:
            self._play(guess, "inferred") if guess else self._missed.leave_out(event.lineup.event)
            self._say(EventUnconfirmed(event.lineup.event))
        ring.abandon(event.read, is_used=was_missed)
        self._take_up(self.state, Lineup())

    def _give_ribbon(self, seat: int) -> None:
        self._play(TableRibbon(seat), "keys")
        self._say(EventJudged(self.state))
        self._ring.abandon(self._event.read, is_used=True)
        self._take_up(self.state, Lineup())

    def _settle_missed(self, missed: MissedEvent, seat: int | None) -> None:
        self._missed.settle(missed, seat)
        is_last = missed.index >= len(self.match.moves) - (seat is not None)
        if self._event.is_open:
            self._event.before = self.state
        elif self._event.scored and not is_last and not self.match.fault:
            self._event.before = self.match.states[-2]
        else:
            self._begin()
        if seat is not None:
            self._say(EventJudged(self.state) if is_last else RibbonSettled(missed.index + 1, self.players[seat]))

    def _is_idle(self) -> bool:
        return super()._is_idle() and not (self.seats.places and self.lineup.event)

    def _played_cards(self) -> Iterable[Card | None]:
        return [self.lineup.event, *(card for _, card in self._event.told), *self.state.trophies]

    def _prompt(self) -> Prompt:
        lineup, state = self.lineup, self.state
        if self.between_events:
            host = self.players[state.host]
            if state.status == "playoff":
                return prompts.OpenEvent(self.mode, host, "playoff")
            return prompts.OpenEvent(self.mode, host, "next" if state.outcomes else "first")
        on_stage = self._shown_cards.on_stage
        if on_stage is not None and not self._has_passed(self._event.read.settles_at):
            return prompts.CallAssists(self.players[on_stage])
        if not (awaited := lineup.awaited(state.entrants)):
            return prompts.AddingUp()
        names = tuple(self.players[seat] for seat in awaited)
        if self.mode == "table":
            return prompts.AwaitCards(names, self._ring.left_lying(awaited, state))
        riders = [self.players[seat] for seat, card in lineup.played if isinstance(card, Horse) and self.mode == "keys"]
        return prompts.CallHorse(self.mode, names[0], "".join(riders[-1:]))

    def _query(self) -> Query | None:
        event = self._event
        obstacle = event.lasting_obstacle(self._has_passed) if self.mode == "table" else event.obstacle()
        if query := self._refused or self._ask_about_held_card() or obstacle:
            return query
        if not event.is_open and (unread := self._ring.unread_event()):
            cards = (card for card in unread.sighting.candidates if isinstance(card, Event))
            return ask_unread(self._whereabouts(unread.spot), cards, partial(self._settle_unread_event, unread))
        if missed := self._missed.first:
            settle = partial(self._settle_missed, missed)
            actions = by_player(self.players, self.match.states[missed.index].entrants, settle)
            actions[Reply.NOT_PLAYED] = partial(settle, None)
            return Query(questions.WhoWon(missed.index + 1, missed.event), actions)
        if self.state.status == "finished":
            return None
        ribbons = by_player(self.players, self.state.entrants, self._give_ribbon)
        return Query(questions.GiveRibbon(len(self.state.outcomes) + 1), ribbons)

    def _settle_unread_event(self, unread: Landing, card: Card | None) -> None:
        self._ring.pass_over(unread)
        if card:
            self._offer(card, None, "keys")

    def _newly_shown(self, tracks: Iterable[Track]) -> list[Track]:
        shown = super()._newly_shown(tracks)
        return sorted(shown, key=lambda track: (not isinstance(track.card, Event), isinstance(track.card, Assist)))

    def _take_shown(self, track: Track) -> None:
        card = track.card
        if isinstance(card, Horse | Assist) or card == PASS:
            if not self.lineup.event:
                raise CompanionError("The event card comes first.")
            if self._event.is_open or isinstance(card, Assist):
                self._shown_cards.add(card, self.view.time, track)
        elif card and card != self.lineup.event:
            self._offer(card, None, "camera")

    def _offer(self, card: Card, seat: int | None, origin: Origin) -> None:
        self._refused = None
        if isinstance(card, Event):
            self._take_unless_barred(self.state.violation(card), partial(self._take_event, card, origin))
        elif isinstance(card, ChoiceCard):
            if not self.lineup.event or self.lineup.event.type:
                raise CompanionError("This event is no dealer's choice.")
            self._event.form.fill_in(choice=card.type)
        elif isinstance(card, Horse | Assist) or card == PASS:
            self._offer_entry(card, seat)
        self._gather()

    def _take_event(self, card: Event, origin: Origin) -> None:
        if origin == "camera":
            self._move_on()
        if self.state.status == "finished":
            raise CompanionError("The game is over.")
        if self.between_events:
            self._open(card, None)
        self._event.form.fill_in(event=card)

    def _offer_entry(self, card: Card, seat: int | None) -> None:
        event, lineup, before = self._event, self.lineup, self._event.before
        if not lineup.event or (self.between_events and seat is None and not isinstance(card, Assist)):
            raise CompanionError("The event card comes first.")
        unread = [each for each in event.read.doubts if isinstance(each, UnreadDoubt) and seat in (None, each.seat)]
        if seat is None and (seat := unread[0].seat if unread else self._called_for(card)) is None:
            owners = by_player(self.players, before.entrants, lambda owner: self._offer(card, owner, "keys"))
            self._refused = Query(questions.WhoseCard(card), owners)
            return
        if seat not in before.entrants:
            raise CompanionError(f"{self.players[seat]} is not in the playoff.")

        def take() -> None:
            event.form.enter(card, seat, unread[0].landing if unread else None)
            self._shown_cards.add(card, self.view.time, None)

        violations = [before.violation(card, seat), *lineup.plus(seat, card).violations(before)]
        barred = next((each for each in violations if each and each.card == card), None)
        self._take_unless_barred(None if card in lineup.allowed else barred, take)

    def _take_unless_barred(self, violation: Violation | None, take: Callable[[], None]) -> None:
        if violation is None:
            take()
            return

        def settle(is_allowed: bool) -> None:
            self._refused = None
            if is_allowed:
                take()
                self._event.form.allow(violation.card)

        replies: Actions = {Reply.ALLOW: partial(settle, True), Reply.IGNORE: partial(settle, False)}
        self._refused = Query(questions.BarredCard(violation), replies)
        raise CompanionError(violation.reason)

    def _called_for(self, card: Card) -> int | None:
        """Whose a typed card is when nobody has said: a horse is the next player's, and an assist the last rider's."""
        # On a table, the order in which the horses were laid says nothing of whose a typed assist is.
        so_far = self._event.form.lineup if self.mode == "table" else self.lineup
        riders = [seat for seat, each in so_far.played if isinstance(each, Horse)]
        if isinstance(card, Assist) and (riders or self.mode == "table"):
            return riders[-1] if riders else None
        return next(iter(self.lineup.awaited(self._event.before.entrants)), None)

    def _undo(self) -> None:
        event, entry, self._refused = self._event, self.match.to_undo, None
        if event.form.can_undo:
            event.form.undo()
            if not (event.form.lineup.event or event.read.lineup.event):
                self._begin()
            return
        self.match.undo()
        if entry and entry.action == "play" and self._ring.reopen():
            reopened = self._take_up(self.state, Lineup())
            reopened.is_open, reopened.taken_back, reopened.told = True, event.lineup, event.told
        else:
            self._begin()
