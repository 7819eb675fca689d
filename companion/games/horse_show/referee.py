"""Scores each Horse Show event from keys, and keeps the log. A subclass for each camera mode adds what it sees."""

from functools import partial

from companion.core.board import Details
from companion.core.cards import CHOICE_CARDS, PASS, Assist, Card, ChoiceCard, Event, Horse
from companion.core.fragments import LaidCard
from companion.core.match import Draft, Origin
from companion.core.prompts import Prompt
from companion.errors import CompanionError
from companion.games.horse_show import board
from companion.games.horse_show.assessment import Assessment
from companion.games.horse_show.event_in_hand import EventInHand
from companion.games.horse_show.guesses import Guesses
from companion.games.horse_show.held_sums import HeldSums
from companion.games.horse_show.lineup import Lineup
from companion.games.horse_show.messages import (
    AddingUp,
    CallHorse,
    CardEntered,
    Conferring,
    EventJudged,
    EventOpened,
    EventUnconfirmed,
    OpenEvent,
    RibbonOffer,
)
from companion.games.horse_show.rules import Contest, HorseShow, TableRibbon
from companion.games.horse_show.stays import Stay
from companion.games.horse_show.table.ring import Ring
from companion.games.horse_show.typed_cards import TypedCards
from companion.refereeing.queries import Query, by_player
from companion.refereeing.referee import Referee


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
        details = board.describe(
            self.match, None if self.between_events else self._event.told_of, self.hold.prompt or self._prompt()
        )
        return self.match.states[details.number - 1].stage, details

    def give_ribbon(self, seat: int) -> None:
        """Record the event in hand, or else the next, by its winner alone."""
        self._attempt(partial(self._give_ribbon, seat))
        self._step("keys")

    def fits_old_answer(self, question_id: int) -> bool:
        """An answer about an event that has now been read without one must not give away the next ribbon."""
        is_a_ribbon = self.question and isinstance(self.question.topic, RibbonOffer)
        return super().fits_old_answer(question_id) and not (is_a_ribbon and self._event.scored)

    def _prepare(self) -> None:
        match = self.match
        self._ring = Ring(
            self.watch.tracker, self.watch.seats, match.draft.cards if match.moves or match.draft else None
        )
        self._guesses = Guesses(self.match, self._go_on_after_answer)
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
        self._event = EventInHand(before, typed, self._ring.episode, self._assess, self.watch.whereabouts)
        self._typed = TypedCards(self._event, self._note_typed, is_on_a_table=self.mode in ("table", "snap"))
        self._is_asking = False
        """Whether the table is being asked about one of its cards."""
        return self._event

    def _assess(self, event: EventInHand) -> Assessment:
        """What the camera makes of an event."""
        return Assessment()

    def _note_typed(self, card: Card) -> None:
        """For a mode in which the order of the cards says whose they are."""

    def _draft(self) -> Draft:
        event, refused = self._event, [self._typed.refused[0]] if self._typed.refused else []
        laid = event.laid_cards(is_asking=self._is_asking)
        if event.is_open:
            return Draft(() if event.taken_back and not event.form.can_undo else (*laid, *refused))
        is_late = event.scored and refused and not isinstance(refused[0].card, Event)
        cards = (*(laid if self._is_asking or event.is_being_amended else ()), *refused)
        return Draft(cards, (self.match.moves[-1],) if is_late or self._is_last_event_in_doubt else ())

    @property
    def _is_last_event_in_doubt(self) -> bool:
        return bool(self._event.scored and (self._carried_doubts or (self._is_asking and not self._is_harmless)))

    @property
    def _is_harmless(self) -> bool:
        return self._event.has_harmless_doubts(self.match.deck.all(Assist))

    def _restore(self, draft: Draft) -> None:
        opens_event = any(isinstance(laid.card, Event) for laid in draft.cards if laid.is_sure)
        if draft.cards and draft.questioned and not opens_event:
            last = self.match.moves[-1:]
            if not any(line is questioned for line in last for questioned in draft.questioned):
                self._carried_doubts = []  # These were late cards for an event that has since been corrected.
                return
            self._carried_moves = tuple(line for line in draft.questioned if line is not last[0])
        for laid in draft.cards:
            if laid.certainty == "seen" and laid.seat is not None and self.mode in ("table", "snap"):
                is_entrant = laid.seat in self._event.before.at_table  # A correction may have begun the playoff.
                self._event.seen_before += [(laid.seat, laid.card)] * is_entrant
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

    def _advance(self, origin: Origin) -> None:
        self._score_if_due(origin)
        if self.watch.has_ended and not self._attended and self._event.read.doubts and not self._event.lacking:
            self._move_on()  # Nobody is there to answer, so the best guess stands.

    def _gather(self) -> None:
        for seat, card in self._event.update(self.watch.now):
            self._say(CardEntered(self.players[seat], card))

    def _score_if_due(self, origin: Origin, *, at_once: bool = False) -> None:
        self._gather()
        event = self._event
        is_settled = at_once or origin == "keys" or self.watch.has_passed(event.read.settles_at)
        if not (is_settled and event.is_unscored and event.is_complete) or self._carried_doubts:
            return
        if not event.obstacle() or (event.is_open and self._is_harmless):  # That is asked about after the call.
            contest, again = event.lineup.contest(event.before), not event.is_open
            has_last_call = origin == "keys" and event.form.ends_with_a_card
            (self._amend if again else self._play)(contest, origin)
            self._ring.announce(event.before, event.form, contest.event)
            event.close(contest)
            self._say(EventJudged(self.state, again, self._is_in_doubt, has_last_call))

    def _leave_last_event(self) -> None:
        """Play goes on. If a card is still being asked about, the last result stands as a guess."""
        event = self._event
        if event.scored and self._is_last_event_in_doubt:
            self._amend(event.scored, "guess")
            self._keep_guess()
        if not event.is_open and event.scored:
            self._carried_doubts = []

    def _keep_guess(self) -> None:
        self._ring.close()
        if not self._guesses.keep(self._event):
            self._say(EventUnconfirmed(self.lineup.event))

    def _open(self, card: Event, stay: Stay | None, *, is_sure: bool = True) -> None:
        self._leave_last_event()
        self._guesses.dismiss_gaps(card)
        self._ring.open(stay)
        event = self._take_up(self.state, Lineup())
        event.is_open, event.lineup = True, Lineup(card)
        if is_sure and not self.state.violation(card):
            self._say(EventOpened(card, self.state))

    def _move_on(self) -> None:
        """The family has gone on from an event that is not scored. The best guess stands until the table answers."""
        self._ring.close()
        self._score_if_due("camera", at_once=True)
        event, lineup = self._event, self.lineup
        if not event.is_open:
            return
        guess = lineup.best_guess(self.state) if lineup.played or event.read.doubts else None
        # A used card may only have been put down in the middle, as when the ribbons are gathered for the playoff.
        may_have_been_played = self._ring.may_have_been_played() and lineup.event not in self.state.trophies
        was_missed = not event.taken_back and bool(guess or may_have_been_played)
        if was_missed and guess:
            self._play(guess, "guess")
            self._keep_guess()
        elif was_missed:
            self._miss(lineup.event)
        self._abandon(is_used=was_missed)

    def _miss(self, card: Event | None) -> None:
        self.match.miss((LaidCard.of("seen", card),) if card else ())
        self._say(EventUnconfirmed(card))

    def _abandon(self, *, is_used: bool) -> None:
        self._ring.abandon(is_used=is_used)
        self._carried_doubts = []
        self._take_up(self.state, Lineup())

    def _give_ribbon(self, seat: int) -> None:
        ribbon = TableRibbon(seat)
        self.state.apply(ribbon)  # A ribbon that is refused must change nothing.
        self._leave_last_event()
        self._play(ribbon, "keys")
        self._say(EventJudged(self.state, in_doubt=self._is_in_doubt))
        self._abandon(is_used=True)

    def _go_on_after_answer(self, index: int, was_played: bool) -> None:
        is_last = index + was_played >= len(self.match.moves)
        if self._event.is_open:
            self._event.before = self.state
        elif self._event.scored and not is_last and not self.match.fault:
            self._event.before = self.match.states[-2]
        else:
            self._begin()
        if is_last and was_played and not self.match.fault:
            self._say(EventJudged(self.state, in_doubt=self._is_in_doubt))
        else:
            self._announce_edit()

    def _is_idle(self) -> bool:
        return super()._is_idle() and not (self.watch.seats.places and self.lineup.event)

    def _prompt(self) -> Prompt:
        lineup, state = self.lineup, self.state
        if self.between_events and self._event.is_being_amended:
            return Conferring()
        if self.between_events:
            host = self.players[0 if state.host == state.computer_seat else state.host]  # The dealer lends it a hand.
            if state.status == "playoff":
                return OpenEvent(self.mode, host, "playoff")
            return OpenEvent(self.mode, host, "next" if state.outcomes else "first")
        event, is_clear = self._event, not self._event.obstacle()
        if not (awaited := (lineup if is_clear else event.told_of).awaited(state.at_table)):
            return Conferring() if event.read.is_conferring and is_clear else AddingUp()
        return self._call_for(awaited)

    def _call_for(self, awaited: list[int]) -> Prompt:
        riders = [self.players[seat] for seat, card in self.lineup.played if isinstance(card, Horse)]
        return CallHorse(self.mode, self.players[awaited[0]], riders[-1] if riders and self.mode == "keys" else "")

    def _query(self) -> Query | None:
        self._is_asking = (obstacle := self._obstacle()) is not None
        if self._typed.refused:
            return self._typed.refused[1]
        return self._ask_about_held_card() or obstacle or self._ask_about_the_game()

    def _obstacle(self) -> Query | None:
        return self._event.obstacle()

    def _ask_about_the_game(self) -> Query | None:
        """For when nothing is in doubt about the event in hand."""
        if (missed := self._guesses.query(self._first_guess)) or self.state.status == "finished":
            return missed
        ribbons = by_player(self.players, self.state.entrants, self._give_ribbon)
        return Query(RibbonOffer(len(self.state.outcomes) + 1), ribbons)

    def _offer(self, card: Card, seat: int | None, origin: Origin) -> None:
        self._typed.refused = None
        if isinstance(card, Event):
            take, barred = partial(self._take_event, card, origin), self.state.violation(card)
            self._typed.take_unless_barred(barred, None, take, lambda card: self._event.form.allow(card))
        elif isinstance(card, ChoiceCard):
            if not self.lineup.event or self.lineup.event.type:
                raise CompanionError("This event is no dealer's choice.")
            picked = self._event.before.riders_choice(self.lineup.event)
            if picked not in (None, card.type):
                raise CompanionError(f"{self.players[-1]} is the host, and has picked {picked}.")
            self._event.form.fill_in(choice=card.type)
        elif isinstance(card, Horse | Assist) or card == PASS:
            self._typed.enter(card, seat)
        self._gather()

    def _take_event(self, card: Event, origin: Origin) -> None:
        if origin == "camera":
            self._move_on()
        if self.state.status == "finished":
            raise CompanionError("The game is over.")
        if self.between_events:
            self._open(card, None)
        self._event.form.fill_in(event=card)

    def _undo_label(self) -> str:
        return "last card or answer" if self._event.form.can_undo else super()._undo_label()

    def _undo(self) -> None:
        event, entry, self._typed.refused = self._event, self.match.to_undo, None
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
