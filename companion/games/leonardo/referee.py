"""Keeps the log of Leonardo's Game in step with the best reading of the table, and asks when two are close."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from companion.core.announcements import Refused, Undone
from companion.core.board import Details, symbol_card
from companion.core.cards import DRAW, PASS, Card, SymbolCard
from companion.core.fragments import LaidCard
from companion.core.match import Draft, Origin
from companion.core.prompts import Prompt
from companion.core.questions import Reply
from companion.games.leonardo.board import LeonardoDetails
from companion.games.leonardo.clues import Clue, Clues
from companion.games.leonardo.messages import (
    HAND_EMPTY,
    ONE_LEFT,
    RIGHT,
    CallTurn,
    IsGuessRight,
    LastCard,
    NoMatch,
    TurnTaken,
)
from companion.games.leonardo.reading import Move, Pile, Reading
from companion.games.leonardo.readings import Doubt, Readings
from companion.games.leonardo.rules import CARDS, Leonardo, Recount, Start, Step, Turn
from companion.games.leonardo.signals import Signals
from companion.games.leonardo.weighing import Weighing, pile_under
from companion.refereeing.evidence import CLEAR_LEAD, DECISIVE, STRONG
from companion.refereeing.piles import shows_lookalike_twins
from companion.refereeing.queries import Actions, Query, ask_about
from companion.refereeing.referee import Referee
from companion.tracking.landings import Landing

_OWN_CODES = -DECISIVE - STRONG
"""The log-odds that twins look alike, once a second copy has been seen to have a code of its own."""


class LeonardoReferee(Referee[Leonardo]):
    table_cards = (DRAW, PASS)

    def offer_number(self, number: int, seat: int) -> None:
        """A player's true hand size."""
        self._attempt(partial(self._tell, Recount(seat, number)))
        self._step("keys")

    def describe(self) -> tuple[str, Details]:
        state = self.state
        on_turn = None if state.status == "finished" else state.on_turn
        to_match = symbol_card(state.to_match) if state.to_match else None
        stage = f"match {to_match.name}: {to_match.symbols}" if to_match else "the oldest starts"
        return stage, LeonardoDetails(to_match, on_turn, state.hands, state.stacks)

    def _undo_label(self) -> str:
        if self._waiting_card():
            return "last card"
        return "the skip and the card after it" if self._skips_before_last() else super()._undo_label()

    def _prepare(self) -> None:
        self._clues, self._weighing = Clues(self.watch.tracker), Weighing(self.watch.seats)
        self._signals = Signals(self.watch.tracker, self.watch.seats)
        self._readings = Readings(Reading((self.state,), (), self._attended), self._weighing)
        self._refused: set[Landing | Clue] = set()
        self._has_own_codes = self._has_lookalike_twins = False

    def _begin(self) -> None:
        """The log stands as it is. Where the piles lie and how the players lay their cards still hold."""
        logged, old = {state.to_match for state in self.match.states}, self._readings.best
        piles = tuple(pile for pile in old.piles if pile.top.card in logged or not pile.has_one_card)
        plays = tuple(play for play in old.plays if play.clue.card)
        moves = tuple(Move(line.move, line.origin) for line in self.match.moves)
        self._clues.forget(self._now)
        start = Reading(tuple(self.match.states), moves, self._attended, plays, piles)
        self._readings = Readings(self._with_piles_found(start), self._weighing)

    def _draft(self) -> Draft:
        best, doubt, moves = self._readings.best, self._readings.doubt(), self.match.moves
        doubtful = self._readings.doubtful_moves()
        questioned = tuple(
            moves[index]
            for index in sorted(doubtful)
            if 0 <= index < len(moves) and moves[index].move == best.moves[index].step
        )
        if doubt and not questioned:
            return Draft((self._card_in_doubt(doubt),))
        if (last := best.last_card) and isinstance(last.clue.card, SymbolCard):
            return Draft((LaidCard.of("seen", last.clue.card, last.seat),), questioned)
        return Draft((), questioned)

    def _card_in_doubt(self, doubt: Doubt) -> LaidCard:
        clue, seats = doubt.clue, [seat for seat in doubt.seats if seat is not None]
        place = self.watch.whereabouts(clue.landing.spot).in_picture if clue.landing else ""
        if clue.landing and not seats:
            return LaidCard("unread", clue.landing.status.sighting.candidates, (), place)
        assert isinstance(clue.card, Card)
        is_named = bool(clue.landing and clue.landing.status.beneath and not clue.landing.status.among_held_cards)
        return LaidCard("doubted", (clue.card,), tuple(seats), "" if is_named else place)

    @property
    def _now(self) -> float:
        return math.inf if self.watch.has_passed(math.inf) else self.watch.now

    def _notice(self, landed: list[Landing]) -> None:
        logged = {state.to_match for state in self.match.states}
        if any(landing.was_there and landing.card and landing.card in logged for landing in landed):
            self._take_up_draft()
        # Any other card that lies there when a game is resumed may have been played while the app was off.
        is_under_way = self.state.to_match is not None
        landed = [
            card for card in landed if not card.was_there or (is_under_way and card.card and card.card not in logged)
        ]
        # Cards that show in the same photo were played in turn.
        landed.sort(
            key=lambda landing: (self.watch.seats.odds(landing.spot).index(0) - self.state.on_turn) % len(self.players)
        )
        self._clues.note(landed, self.watch.now)
        for signal in self._signals.shown(self.state, self._now):
            self._clues.add(signal)
        self._has_lookalike_twins |= shows_lookalike_twins(self.watch.view)
        self._has_own_codes |= any(
            isinstance(landing.card, SymbolCard) and landing.track.copy > 1 for landing in landed
        )
        needs_twins = len(self.match.deck.all(SymbolCard)) < CARDS * len(self.players)
        odds = _OWN_CODES if self._has_own_codes else 0 if needs_twins else -CLEAR_LEAD
        self._weighing.alike_twins = 0 if self._has_lookalike_twins else odds
        if self._weighing.alike_twins > _OWN_CODES:
            self._clues.look_again(
                [play.clue.landing for play in self._readings.best.plays if play.clue.landing], self.watch.now
            )

    def _with_piles_found(self, reading: Reading) -> Reading:
        """A player's last card shows where her pile is, if the game was resumed or that card was put in by hand."""
        steps = pairwise(self.match.states)
        last_cards = {before.on_turn: after.to_match for before, after in steps if _shows_a_card(after.last)}
        seen = {clue.landing.card for clue, _ in reading.plays if clue.landing}
        owners = {card: seat for seat, card in last_cards.items() if card not in seen}
        for landing in self.watch.tracker.lying():
            if landing.card in owners and not pile_under(landing, reading):
                reading = replace(reading, piles=(*reading.piles, Pile(landing, owners[landing.card])))
        return reading

    def _advance(self, origin: Origin) -> None:
        if self.state.status == "finished":
            return
        self._clues.weigh(self._now)
        self._readings.update(self._clues.all)
        best, doubt = self._readings.best, self._readings.doubt()
        is_held_back = doubt and best.plays and best.plays[-1].clue is doubt.clue
        must_guess = doubt and doubt.seats and self.watch.has_ended and not self._attended
        if best.last_card and self.watch.has_ended and not self._attended:
            best = best.with_win_guessed()
        self._log(best.before if best.before and is_held_back and not must_guess else best)
        for clue, error in () if doubt else best.refused:
            if clue.subject not in self._refused:
                self._refused.add(clue.subject)
                self._say(Refused(error.cause, error.remedy))

    def _log(self, reading: Reading) -> None:
        """Make the log agree with a reading, and announce what is new in it."""
        match, same = self.match, 0
        while same < min(len(match.moves), len(reading.moves)) and match.moves[same].move == reading.moves[same].step:
            same += 1
        changed = [line.move for line in match.moves[same:]]
        if changed == [Turn(draw=True)] and reading.moves[same:]:
            self._amend(*reading.moves[same])
            self._announce_turn()
        elif changed:
            first, last = f"turn {same + 1}", f"turn {len(match.moves)}"
            self._say(Undone(first if first == last else f"{first} to {last}"))
            while len(match.moves) > same:
                match.strike(len(match.moves) - 1)
        for step, origin in reading.moves[len(match.moves) :]:
            self._play(step, origin)
            self._announce_turn()

    def _announce_turn(self) -> None:
        if self._carried_doubts:  # Play has gone past them, so this turn may have been taken for another player's.
            self._carried_doubts, self._carried_moves = [], (*self._carried_moves, self.match.moves[-1])
        if self.state.status == "finished":  # No later card can settle a doubt now.
            self._carried_moves += self._draft().questioned
            self._note_draft()
        self._say(TurnTaken(self.state, self._is_in_doubt))

    def _confirm(self, index: int) -> None:
        line = self.match.moves[index]
        self.match.correct(index, line.move, at=line.at)
        self.log_changed()

    def _offer(self, card: Card, seat: int | None, origin: Origin) -> None:
        doubt = self._readings.doubt()
        if doubt and not doubt.seats and isinstance(card, SymbolCard) and seat is None:
            self._name(doubt.clue, card)
        elif isinstance(card, SymbolCard) or (card in self.table_cards and self.state.to_match):
            self._tell(card, seat, origin)

    def _tell(self, card: Card | Recount, seat: int | None = None, origin: Origin = "keys") -> None:
        """A move that was typed or held up. One that the rules do not allow is refused."""
        clue = Clue(self.watch.now, card, origin, seats={} if seat is None else {seat: 0}, is_certain=True)
        self._clues.tie_to_its_landing(
            clue, since=max((play.clue.time for play in self._readings.best.plays), default=0)
        )
        self._readings.update([*self._clues.all, clue])
        for refused, error in self._readings.best.refused:
            if refused is clue:
                self._readings.update(self._clues.all)
                raise error
        self._clues.add(clue)
        self._advance(origin)

    def _name(self, clue: Clue, card: Card | None) -> None:
        """None says that it is no card that was played."""
        if card:
            clue.card, clue.origin, clue.is_certain = card, "keys", True
        else:
            self._clues.dismiss(clue)

    def _give(self, clue: Clue, seat: int) -> None:
        clue.seats, clue.is_certain = {seat: 0}, True

    def _prompt(self) -> Prompt:
        return CallTurn(self.players[self.state.on_turn], self.state.to_match)

    def _query(self) -> Query | None:
        state = self.state
        if state.status != "finished" and (doubt := self._readings.doubt()):
            return self._ask_about(doubt)
        if (index := self._first_guess) is not None:
            guess = self.match.states[index + 1].guess_in_words(index + 1)
            return Query(IsGuessRight(guess), {RIGHT: partial(self._confirm, index)})
        if state.status == "finished":
            return None
        if last := self._readings.best.last_card:
            assert isinstance(last.clue.card, SymbolCard)
            replies: Actions = {
                HAND_EMPTY: partial(self._tell, Recount(last.seat, 0)),
                ONE_LEFT: partial(self._tell, Recount(last.seat, 1)),
            }
            return Query(LastCard(self.players[last.seat], last.clue.card), replies)
        if (held := self._ask_about_held_card()) or state.to_match is None:
            return held
        card = DRAW if state.idle_turn.draw else PASS
        topic = NoMatch(self.players[state.on_turn], len(self.match.moves))
        return Query(topic, {Reply(card.name): partial(self._tell, card)})

    def _ask_about(self, doubt: Doubt) -> Query:
        clue, laid = doubt.clue, self._card_in_doubt(doubt)

        def settle(card: Card | None, seat: int | None) -> None:
            if card and seat is not None:
                self._give(clue, seat)
            else:
                self._name(clue, card)

        where = self.watch.whereabouts(clue.landing.spot) if clue.landing else None
        return ask_about(laid, self.players, settle, where, self._key_order)

    def _key_order(self, seats: Sequence[int]) -> list[int]:
        return sorted(seats, key=lambda seat: ((seat - 1) % len(self.players) in seats, seat))

    def _waiting_card(self) -> bool:
        """Whether a card has been played, and is not in the log until the table answers."""
        best = self._readings.best
        return bool(best.last_card) or [move.step for move in best.moves] != [line.move for line in self.match.moves]

    def _undo(self) -> None:
        if self._waiting_card():
            self._drop_cards()
            return
        for _ in range(self._skips_before_last() + 1):
            super()._undo()

    def _redo(self) -> None:
        while (entry := self.match.to_redo) and entry.origin == "inferred":
            super()._redo()
        super()._redo()

    def _skips_before_last(self) -> int:
        entry, moves = self.match.to_undo, self.match.moves[-2::-1]
        if not entry or entry.action != "play":
            return 0
        return next((count for count, move in enumerate(moves) if move.origin != "inferred"), 0)


def _shows_a_card(step: Step | None) -> bool:
    return isinstance(step, Start) or (isinstance(step, Turn) and step.play is not None)
