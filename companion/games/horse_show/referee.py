"""Scores each Horse Show event from the table, from cards that are held up and from keys, in any mixture."""

from collections.abc import Callable, Iterable
from functools import partial

from companion.core.board import Details
from companion.core.cards import CHOICE_CARDS, PASS, Assist, Card, ChoiceCard, Event, Horse
from companion.core.fragments import LaidCard
from companion.core.match import Draft, Gap, Origin
from companion.core.prompts import AwaitCards, Prompt
from companion.core.questions import IGNORE, WhoseCard
from companion.errors import CompanionError
from companion.games.horse_show import board
from companion.games.horse_show.assessment import UnreadDoubt
from companion.games.horse_show.event_in_hand import EventInHand
from companion.games.horse_show.held_sums import HeldSums
from companion.games.horse_show.lineup import Lineup
from companion.games.horse_show.messages import (
    ALLOW,
    NOT_PLAYED,
    AddingUp,
    BarredCard,
    CallAssists,
    CallHorse,
    CardEntered,
    EventJudged,
    EventOpened,
    EventUnconfirmed,
    OpenEvent,
    RibbonOffer,
    WhoWon,
)
from companion.games.horse_show.ring import Ring
from companion.games.horse_show.rules import Contest, HorseShow, TableRibbon, Violation
from companion.games.horse_show.shown_cards import ShownCards
from companion.refereeing.queries import Actions, Query, ask_unread, by_player
from companion.refereeing.referee import Referee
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
    def ribbon_seats(self) -> tuple[int, ...]:
        return () if self.match.fault or self.state.winners else self.state.entrants

    def describe(self) -> tuple[str, Details]:
        lineup = None if self.between_events else self.lineup
        details = board.describe(self.match, lineup, sums_held=self.hold.prompt is not None)
        return self.match.states[details.number - 1].stage, details

    def give_ribbon(self, seat: int) -> None:
        """Record the event in hand, or else the next, by its winner alone."""
        self._attempt(partial(self._give_ribbon, seat))
        self._step("keys")

    def _prepare(self) -> None:
        self._ring = Ring(self.tracker, self.seats)
        self._shown_cards = ShownCards()
        self.hold = HeldSums()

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
        self._refused: tuple[LaidCard, Query] | None = None
        """The last typed card, which could not be taken as it was, and what to do about it."""
        self._is_asking = False
        """Whether the table is being asked about one of its cards."""
        return self._event

    def _draft(self) -> Draft:
        event, refused = self._event, [self._refused[0]] if self._refused else []
        if event.is_open:
            return Draft(() if event.taken_back and not event.form.can_undo else (*event.laid_cards(), *refused))
        if self._is_last_event_in_doubt:
            return Draft((*event.laid_cards(), *refused), (self.match.moves[-1],))
        is_late = bool(event.scored and refused and not isinstance(refused[0].card, Event))
        return Draft(tuple(refused), (self.match.moves[-1],) if is_late else ())

    @property
    def _is_last_event_in_doubt(self) -> bool:
        return bool(self._event.scored and (self._is_asking or self._carried_doubts))

    def _restore(self, draft: Draft) -> None:
        opens_event = any(isinstance(laid.card, Event) for laid in draft.cards if laid.is_sure)
        if draft.cards and not opens_event:
            last = self.match.moves[-1:]
            if not any(line is questioned for line in last for questioned in draft.questioned):
                self._carried_doubts = []  # These were late cards for an event that has since been corrected.
                return
            self._carried_moves = tuple(line for line in draft.questioned if line is not last[0])
        for laid in draft.cards:
            if laid.certainty == "seen" and laid.seat is not None and self.mode == "table":
                self._event.seen_before.append((laid.seat, laid.card))
            elif laid.is_sure:
                self._attempt(partial(self._restore_card, laid))

    def _restore_card(self, laid: LaidCard) -> None:
        if isinstance(laid.card, Event) and laid.certainty != "typed":
            self._take_event(laid.card, "keys")
        if laid.certainty == "allowed":
            self._event.form.allow(laid.card)
            self._gather()
        if laid.card != self.lineup.event:
            self._offer(laid.card, laid.seat, "keys")

    def _notice(self, landed: list[Landing]) -> None:
        self._ring.note(landed, self.view.time)
        if self._first_view_is_old:
            moves = [entry.move for entry in self.match.moves]
            played = {card for move in moves if isinstance(move, Contest) for card in move.cards}
            self._ring.set_aside(
                [landing for landing in landed if landing.was_there and (landing.card in played or not moves)]
            )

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
        if self.mode == "table" and event.is_open:  # Whoever has laid a new horse has her other cards read afresh too.
            afresh = event.has_new_horse(read)
            self._carried_doubts = [
                laid for laid in self._carried_doubts if not (laid.seats and {*laid.seats} <= afresh)
            ]

    def _score_if_due(self, origin: Origin, *, at_once: bool = False) -> None:
        self._gather()
        event = self._event
        is_settled = at_once or origin == "keys" or self._has_passed(event.read.settles_at)
        if is_settled and event.is_unscored and event.is_complete and not (self._carried_doubts or event.obstacle()):
            contest, again = event.lineup.contest(event.before), not event.is_open
            (self._amend if again else self._play)(contest, origin)
            self._say(EventJudged(self.state, again, self._is_in_doubt))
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
            self.match.miss(())
            self._say(EventUnconfirmed(None))
            self._begin()
        return turned_up is not None

    def _leave_last_event(self) -> None:
        """Play goes on. If a late card is still in doubt, the last result stands as a guess."""
        event = self._event
        if event.scored and (self._is_last_event_in_doubt or (self._ring.has_lasting_doubt and event.read.doubts)):
            self._amend(event.scored, "guess")
            self._say(EventUnconfirmed(event.scored.event))
        if not event.is_open and event.scored:
            self._carried_doubts = []

    def _open(self, card: Event, landing: Landing | None) -> None:
        self._leave_last_event()
        for gap in self.match.gaps:
            if _event_of(gap) == card:  # It had only been picked up.
                self.match.dismiss(gap, "camera")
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
        was_entered = bool(event.lineup.played or ring.episode.has_been_entered(self.state))
        guess = event.lineup.best_guess(self.state, ring.ribbon_taker()) if was_entered else None
        # A used card may only have been put down in the middle, as when the ribbons are gathered for the playoff.
        may_have_been_played = ring.lay_long_enough() and event.lineup.event not in self.state.trophies
        was_missed = not event.taken_back and bool(guess or may_have_been_played)
        if was_missed:
            if guess:
                self._play(guess, "guess")
            else:
                self.match.miss(tuple(LaidCard.of("seen", card) for card in [event.lineup.event] if card))
            self._say(EventUnconfirmed(event.lineup.event))
        self._abandon(is_used=was_missed)

    def _abandon(self, *, is_used: bool) -> None:
        self._ring.abandon(self._event.read, is_used=is_used)
        self._carried_doubts = []
        self._take_up(self.state, Lineup())

    def _give_ribbon(self, seat: int) -> None:
        ribbon = TableRibbon(seat)
        self.state.apply(ribbon)  # A ribbon that is refused must change nothing.
        self._leave_last_event()
        self._play(ribbon, "keys")
        self._say(EventJudged(self.state, in_doubt=self._is_in_doubt))
        self._abandon(is_used=True)

    def _ask_who_won(self) -> Query | None:
        """About the first event that play has gone past without a sure result."""
        match, index = self.match, self._first_guess
        settle: Callable[[int | None], None]
        if match.gaps and (index is None or match.gaps[0].index <= index):
            gap = match.gaps[0]
            index, event, settle = gap.index, _event_of(gap), partial(self._settle_gap, gap)
        elif index is not None:
            guess = match.moves[index].move
            event, settle = guess.event if isinstance(guess, Contest) else None, partial(self._settle_guess, index)
        else:
            return None
        actions = by_player(self.players, match.states[index].entrants, settle)
        return Query(WhoWon(index + 1, event), actions | {NOT_PLAYED: partial(settle, None)})

    def _settle_gap(self, gap: Gap, winner: int | None) -> None:
        if winner is None:
            self.match.dismiss(gap)
        else:
            self.match.fill(gap, TableRibbon(winner))
        self._go_on_after_answer(gap.index, winner)

    def _settle_guess(self, index: int, winner: int | None) -> None:
        match, guess = self.match, self.match.moves[index]
        if winner is None:
            match.strike(index)
        else:
            was_right = match.states[index + 1].outcomes[-1].winning_seat == winner
            match.correct(index, guess.move if was_right else TableRibbon(winner), at=guess.at)
        self._go_on_after_answer(index, winner)

    def _go_on_after_answer(self, index: int, winner: int | None) -> None:
        is_last = (index if winner is None else index + 1) >= len(self.match.moves)
        if self._event.is_open:
            self._event.before = self.state
        elif self._event.scored and not is_last and not self.match.fault:
            self._event.before = self.match.states[-2]
        else:
            self._begin()
        if is_last and winner is not None and not self.match.fault:
            self._say(EventJudged(self.state, in_doubt=self._is_in_doubt))
        else:
            self._announce_edit()

    def _is_idle(self) -> bool:
        return super()._is_idle() and not (self.seats.places and self.lineup.event)

    def _prompt(self) -> Prompt:
        lineup, state = self.lineup, self.state
        if self.between_events:
            host = self.players[state.host]
            if state.status == "playoff":
                return OpenEvent(self.mode, host, "playoff")
            return OpenEvent(self.mode, host, "next" if state.outcomes else "first")
        on_stage = self._shown_cards.on_stage
        if on_stage is not None and not self._has_passed(self._event.read.settles_at):
            return CallAssists(self.players[on_stage])
        if not (awaited := lineup.awaited(state.entrants)):
            return AddingUp()
        names = tuple(self.players[seat] for seat in awaited)
        if self.mode == "table":
            return AwaitCards(names, len(awaited) == len(state.entrants), self._ring.left_lying(awaited, state))
        riders = [self.players[seat] for seat, card in lineup.played if isinstance(card, Horse) and self.mode == "keys"]
        return CallHorse(self.mode, names[0], "".join(riders[-1:]))

    def _query(self) -> Query | None:
        event = self._event
        obstacle = event.lasting_obstacle(self._has_passed) if self.mode == "table" else event.obstacle()
        self._is_asking = obstacle is not None
        if self._refused:
            return self._refused[1]
        if query := self._ask_about_held_card() or obstacle:
            return query
        if not event.is_open and (unread := self._ring.unread_event()):
            cards = (card for card in unread.status.sighting.candidates if isinstance(card, Event))
            return ask_unread(self._whereabouts(unread.spot), cards, partial(self._settle_unread_event, unread))
        if (missed := self._ask_who_won()) or self.state.status == "finished":
            return missed
        ribbons = by_player(self.players, self.state.entrants, self._give_ribbon)
        return Query(RibbonOffer(len(self.state.outcomes) + 1), ribbons)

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
            self._take_unless_barred(self.state.violation(card), None, partial(self._take_event, card, origin))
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
        unread = [doubt for doubt in event.read.doubts if isinstance(doubt, UnreadDoubt) and seat in (None, doubt.seat)]
        if seat is None and (seat := unread[0].seat if unread else self._called_for(card)) is None:
            owners = by_player(self.players, before.entrants, lambda owner: self._offer(card, owner, "keys"))
            self._refused = LaidCard.of("typed", card), Query(WhoseCard(card), owners)
            return
        if seat not in before.entrants:
            raise CompanionError(f"{self.players[seat]} is not in the playoff.")

        def take() -> None:
            event.form.enter(card, seat, unread[0].landing if unread else None)
            self._shown_cards.add(card, self.view.time, None)

        violations = [before.violation(card, seat), *lineup.plus(seat, card).violations(before)]
        barred = next((violation for violation in violations if violation and violation.card == card), None)
        self._take_unless_barred(None if card in lineup.allowed else barred, seat, take)

    def _take_unless_barred(self, violation: Violation | None, seat: int | None, take: Callable[[], None]) -> None:
        if violation is None:
            take()
            return

        def settle(is_allowed: bool) -> None:
            self._refused = None
            if is_allowed:
                take()
                self._event.form.allow(violation.card)

        replies: Actions = {ALLOW: partial(settle, True), IGNORE: partial(settle, False)}
        self._refused = LaidCard.of("typed", violation.card, seat), Query(BarredCard(violation), replies)
        raise CompanionError(violation.reason)

    def _called_for(self, card: Card) -> int | None:
        """Whose a typed card is when nobody has said: a horse is the next player's, and an assist the last rider's."""
        # On a table, the order in which the horses were laid says nothing of whose a typed assist is.
        so_far = self._event.form.lineup if self.mode == "table" else self.lineup
        riders = [seat for seat, played in so_far.played if isinstance(played, Horse)]
        if isinstance(card, Assist) and (riders or self.mode == "table"):
            return riders[-1] if riders else None
        return next(iter(self.lineup.awaited(self._event.before.entrants)), None)

    def _undo_label(self) -> str:
        return "last card or answer" if self._event.form.can_undo else super()._undo_label()

    def _undo(self) -> None:
        event, entry, self._refused = self._event, self.match.to_undo, None
        if event.form.can_undo:
            event.form.undo()
            if not (event.form.lineup.event or event.read.lineup.event):
                self._drop_cards()
            return
        self.match.undo()
        if event.is_open and entry and entry.action != "play":  # An answer about an earlier event.
            event.before = self.state
            return
        self._carried_doubts = []
        if entry and entry.action == "play" and self._ring.reopen():
            reopened = self._take_up(self.state, Lineup())
            reopened.is_open, reopened.taken_back, reopened.told = True, event.lineup, event.told
        else:
            self._begin()


def _event_of(gap: Gap) -> Event | None:
    return next((laid.card for laid in gap.seen if laid.is_sure and isinstance(laid.card, Event)), None)
