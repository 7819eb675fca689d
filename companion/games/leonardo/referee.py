"""Keeps the log of Leonardo's Game in step with the best reading of the table, and asks when two are close."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from companion.core.announcements import Refused
from companion.core.board import Details, symbol_card
from companion.core.cards import DRAW, PASS, Card, SymbolCard
from companion.core.fragments import LaidCard
from companion.core.match import Draft, Origin
from companion.core.prompts import Prompt
from companion.core.questions import IGNORE, Reply
from companion.games.leonardo import messages
from companion.games.leonardo.board import LeonardoDetails
from companion.games.leonardo.hands import is_kept
from companion.games.leonardo.reading import Turns
from companion.games.leonardo.rules import Leonardo, Recount, Start, Step, Turn
from companion.games.leonardo.signals import Signals
from companion.games.leonardo.weighing import TurnWeighing
from companion.refereeing.evidence import CLEAR_LEAD
from companion.refereeing.piles.clues import Clue
from companion.refereeing.piles.readings import Move
from companion.refereeing.piles.referee import PileReferee
from companion.refereeing.queries import Actions, Query
from companion.tracking.landings import Landing
from companion.tracking.scales import CARRIED, MOMENT


class LeonardoReferee(PileReferee[Leonardo, Turns]):
    table_cards = (DRAW, PASS)
    weighing = TurnWeighing
    patience = 2 * CARRIED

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
        super()._prepare()
        self._signals = Signals(self.watch)
        self._refused: set[Landing | Clue] = set()

    def _is_kept(self, landing: Landing) -> bool:
        return is_kept(landing, self.watch, self.match.states[:2][-1].to_match)

    def _as_logged(self) -> tuple[Turns, list[tuple[SymbolCard, int]]]:
        states, moves = self.match.states, tuple(Move(line.move, line.origin) for line in self.match.moves)
        steps = [(after, before.on_turn) for before, after in pairwise(states) if _shows_a_card(after.last)]
        on_piles = [(after.to_match, seat) for after, seat in steps if after.to_match]
        return Turns(tuple(states), moves, self._attended), on_piles

    def _draft(self) -> Draft:
        best, doubt, moves = self._beam.best, self._beam.doubt, self.match.moves
        doubtful = [index for index in best.resting_on(doubt.clue) if index < len(moves)] if doubt else []
        questioned = tuple(moves[index] for index in doubtful if moves[index].move == best.moves[index].step)
        cards = [self._card_in_doubt(doubt)] if doubt and not questioned else []
        if (last := best.last_card) and isinstance(last.clue.card, SymbolCard) and not cards:
            cards = [LaidCard.of("seen", last.clue.card, last.seat)]
        return Draft(tuple(cards), questioned, self._places.to_store(self._beam.best))

    def _turns_away(self, landing: Landing) -> int:
        return (self.watch.seats.odds(landing.spot).index(0) - self.state.on_turn) % len(self.players)

    def _notice(self, landed: list[Landing]) -> None:
        super()._notice(landed)
        for landing in landed:  # A card that a hand has covered may have been played before the next player's.
            under = landing.status.beneath
            earliest = min(landing.time, under.status.last_seen) if under else landing.time
            if isinstance(landing.card, SymbolCard) and earliest < self.watch.now - MOMENT and not landing.was_there:
                self._clues.add_landing(landing, earliest, "backdated")
        for signal in self._signals.shown(self.state):
            self._clues.add(signal)

    def _advance(self, origin: Origin) -> None:
        if self.state.status == "finished":
            return
        self._read()
        best, doubt = self._beam.best, self._beam.doubt
        is_unanswerable = self.watch.has_ended and not self._attended
        while doubt and best.before and not (doubt.seats and is_unanswerable):
            if not (best.before[1] is doubt.clue or (best.before[1].was_there and doubt.clue.was_there)):
                break
            best = best.before[0]
        if best.last_card and is_unanswerable:
            best = best.with_win_guessed()
        for stranded in self._stranded_cards[:1]:  # Later cards may follow from those that are still to be typed.
            while best.before and best.before[1].time >= stranded.time:
                best = best.before[0]
        self._log(best.moves)
        for clue, error in () if doubt else best.refused:
            if clue.subject not in self._refused and not clue.was_there:
                self._refused.add(clue.subject)
                self._say(Refused(error.cause, error.remedy))

    @property
    def _stranded_cards(self) -> list[Clue]:
        """Those that may top a pile after resuming and cannot be next, while the card to match does not show."""
        best = self._beam.best
        unseen = [clue.time for clue, _ in best.unseen if clue.card == self.state.to_match and not self._beam.doubt]
        found = (clue for clue in self._clues.all if unseen and clue.was_there and clue.card and clue.time > unseen[-1])
        tops = (
            clue
            for clue in found
            if clue.look.odds > -CLEAR_LEAD and not clue.look.is_partly_hidden and clue.look.is_settled
        )
        tops = (
            clue
            for clue in tops
            if clue.landing and (best.pile_under(clue.landing) or not (best.piles or clue.look.is_kept))
        )
        return [clue for clue in tops if not clue.is_dismissed and clue not in dict(best.plays)]

    def _completes(self, move: Step, logged: Step) -> bool:
        return logged == Turn(draw=True)

    def _announce_move(self) -> None:
        if self._carried_doubts:  # Play has gone past them, so this turn may have been taken for another player's.
            self._carried_doubts, self._carried_moves = [], (*self._carried_moves, self.match.moves[-1])
        if self.state.status == "finished":  # No later card can settle a doubt now.
            self._carried_moves += self._draft().questioned
            self._note_draft()
        self._say(messages.TurnTaken(self.state, self._is_in_doubt))

    def _offer(self, card: Card, seat: int | None, origin: Origin) -> None:
        doubt = self._beam.doubt
        if doubt and isinstance(card, SymbolCard) and (doubt.clue.card, seat) in ((None, None), (card, seat)):
            self._settle(doubt.clue, card, seat)
        elif isinstance(card, SymbolCard) or (card in self.table_cards and self.state.to_match):
            self._tell(card, seat, origin)

    def _tell(self, card: Card | Recount, seat: int | None = None, origin: Origin = "keys") -> None:
        """A move that was typed or held up. One that the rules do not allow is refused."""
        stranded = self._stranded_cards
        clue = self._add_certain(card, seat, origin, stranded[0].time - CARRIED if stranded else self.watch.now)
        for refused, error in self._beam.best.refused:
            if refused is clue:
                self._settle(clue, None, None)
                raise error
        self._advance(origin)

    def _prompt(self) -> Prompt:
        return messages.CallTurn(self.players[self.state.on_turn], self.state.to_match)

    def _query(self) -> Query | None:
        state, best, doubt = self.state, self._beam.best, self._beam.doubt
        newest = best.before[1] if best.before else None
        has_gone_on = bool(
            doubt and newest and newest.subject is not doubt.clue.subject and newest.time > doubt.clue.time
        )
        if state.status != "finished" and (query := self._ask_about_doubt(has_gone_on=has_gone_on)):
            return query
        if (index := self._first_guess) is not None:
            guess = self.match.states[index + 1].guess_in_words(index + 1)
            return Query(messages.IsGuessRight(guess), {messages.RIGHT: partial(self._settle_guess, index)})
        if state.status == "finished":
            return None
        if (stranded := self._stranded_cards) and self.watch.has_passed(stranded[0].time + CARRIED):
            assert isinstance(stranded[0].card, SymbolCard)
            return Query(
                messages.MissedTurns(stranded[0].card), {IGNORE: lambda: [*map(self._clues.dismiss, stranded)]}
            )
        if (last := best.last_card) and not doubt:
            assert isinstance(last.clue.card, SymbolCard)
            replies: Actions = {
                messages.HAND_EMPTY: partial(self._tell, Recount(last.seat, 0)),
                messages.ONE_LEFT: partial(self._tell, Recount(last.seat, 1)),
            }
            return Query(messages.LastCard(self.players[last.seat], last.clue.card), replies)
        if (held := self._ask_about_held_card()) or state.to_match is None:
            return held
        card = DRAW if state.idle_turn.draw else PASS
        topic = messages.NoMatch(self.players[state.on_turn], len(self.match.moves))
        return Query(topic, {Reply(card.name): partial(self._tell, card)})

    def _key_order(self, seats: Sequence[int]) -> list[int]:
        return sorted(seats, key=lambda seat: ((seat - 1) % len(self.players) in seats, seat))

    def _waiting_card(self) -> bool:
        """Whether a card has been played, and is not in the log until the table answers."""
        best = self._beam.best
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
