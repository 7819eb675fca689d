"""One way to read a game of Leonardo's so far: a legal game that explains the clues."""

from dataclasses import dataclass, replace
from typing import Self

from companion.core.cards import DRAW, SymbolCard
from companion.core.match import Origin
from companion.errors import CompanionError
from companion.games.leonardo.rules import Leonardo, Recount, Start, Step, Turn
from companion.refereeing.piles.clues import Clue
from companion.refereeing.piles.readings import Move, Play, Reading


@dataclass(frozen=True, eq=False)
class Turns(Reading):
    states: tuple[Leonardo, ...]
    """The start, and the state after each move."""
    moves: tuple[Move, ...]
    is_attended: bool
    """Whether anybody answers questions."""
    refused: tuple[tuple[Clue, CompanionError], ...] = ()
    last_card: Play | None = None
    """A hand's last card, which is not among the moves until the table confirms the win or plays on."""
    before: "tuple[Turns, Clue] | None" = None
    """As it was before its last move, and the clue that made that."""

    @property
    def outcome(self) -> object:
        return [move.step for move in self.moves], self.last_card and self.last_card.seat

    @property
    def state(self) -> Leonardo:
        return self.states[-1]

    @property
    def on_turn(self) -> int:
        return (self.last_card.seat + 1) % len(self.state.players) if self.last_card else self.state.on_turn

    def resting_on(self, doubt: Clue) -> list[int]:
        """The indexes of the moves that rest on an unread card, and of the first that may rest on this one."""
        unread, since_doubt, reading = [], [], self
        while reading.before:
            index, (reading, clue) = len(reading.moves) - 1, reading.before
            unread += [index] if clue.card is None else []
            since_doubt += [index] if clue.subject is doubt.subject or clue.time > doubt.time else []
        return sorted({*unread, *since_doubt[-1:]} - {-1})

    def has_just_drawn(self, seat: int) -> bool:
        """Whether this player's draw was the last move, so that she may still play the card that she drew."""
        return not self.last_card and seat == self.state.previous and self.state.last == Turn(draw=True)

    def after(self, clue: Clue, seat: int) -> Self:
        """This reading with a clue as this player's move. Raises CompanionError if the rules do not allow it."""
        if isinstance(clue.card, Recount):
            after = self._recounted(clue.card)
        else:
            after = self._with_cards_left(1)._with_card(clue, clue.card, seat)
        return replace(after, before=(self, clue))

    def with_win_guessed(self) -> Self:
        """For a last card that nobody is there to confirm."""
        won = self._with_cards_left(0)
        return replace(won, moves=(*won.moves[:-1], Move(won.moves[-1].step, "guess")))

    def _recounted(self, recount: Recount) -> Self:
        if self.last_card and self.last_card.seat == recount.seat:
            return self._with_cards_left(recount.hand)
        return self._with(recount, "keys")

    def _with_cards_left(self, count: int) -> Self:
        """If a hand's last card waits to be confirmed, play it, and leave that hand with so many cards."""
        if not self.last_card:
            return self
        clue, seat = self.last_card
        assert isinstance(clue.card, SymbolCard)
        corrected = self._with(Recount(seat, count + 1), "keys") if count else self
        return replace(corrected._skipped_to(seat)._with(Turn(play=clue.card), clue.origin), last_card=None)

    def _with_card(self, clue: Clue, card: object, seat: int) -> Self:
        state = self.state
        if state.status == "finished":
            raise CompanionError("The game is over.")
        if state.to_match is None:
            if seat:
                raise CompanionError(f"{state.players[0]} is the oldest and starts.", "Take that card back.")
            return self._with(Start(card), clue.origin) if isinstance(card, SymbolCard) else self
        if isinstance(card, SymbolCard) and self.has_just_drawn(seat):
            before_her_draw = replace(self, states=self.states[:-1], moves=self.moves[:-1])
            return before_her_draw._with(Turn(draw=True, play=card), clue.origin)
        hers = self._skipped_to(seat)
        if card is None:
            return hers._with(hers.state.idle_turn, "inferred")  # It stands in for the card until that is known.
        if not isinstance(card, SymbolCard):
            return hers._with(Turn(draw=card == DRAW), clue.origin)
        after = hers._with(Turn(play=card), clue.origin)
        # A family that lets draws go unsignalled may also have drawn and played unseen, so the count may be short.
        is_count_unsure = self.is_attended or any(move.origin == "inferred" for move in hers.moves)
        must_ask = is_count_unsure and after.state.status == "finished"
        return replace(self, last_card=Play(clue, seat)) if must_ask else after

    def _skipped_to(self, seat: int) -> Self:
        """This reading with a player on turn. Those before her are taken to have drawn and kept."""
        return self if self.state.on_turn == seat else self._with(self.state.idle_turn, "inferred")._skipped_to(seat)

    def _with(self, step: Step, origin: Origin) -> Self:
        return replace(self, states=(*self.states, self.state.apply(step)), moves=(*self.moves, Move(step, origin)))
