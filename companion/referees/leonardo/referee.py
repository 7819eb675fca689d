"""Turns plays, draws and passes into the turns of Leonardo's Game."""

import math
from collections.abc import Iterable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from companion.errors import CompanionError
from companion.referees import prompts, questions
from companion.referees.announcements import TurnTaken
from companion.referees.leonardo.signals import Signals
from companion.referees.leonardo.table import LeonardoTable
from companion.referees.prompts import Prompt
from companion.referees.queries import Actions, Query, ask_unread, by_player
from companion.referees.questions import Reply
from companion.referees.referee import Referee
from companion.rules.cards import DRAW, PASS, Card, SymbolCard
from companion.rules.leonardo import Leonardo, Recount, Start, Step, Turn
from companion.rules.match import Origin
from companion.tracking.landings import Landing


class _Pending(NamedTuple):
    """A card that has been played, and waits for an answer."""

    card: SymbolCard
    seats: tuple[int, ...]
    """Whose it may be, likeliest first."""
    origin: Origin


class _Skipped(NamedTuple):
    """A turn that is in the log as a draw, although a card that could not be read landed in it."""

    move: int
    landing: Landing


class LeonardoReferee(Referee[Leonardo]):
    table_cards = (DRAW, PASS)

    def offer_number(self, number: int, seat: int) -> None:
        """A player's true hand size."""
        if self._last_card and self._last_card.seats[0] == seat:
            self._attempt(partial(self._confirm, number))
        else:
            self._attempt(partial(self._take_step, Recount(seat, number), "keys"))
        self._step("keys")

    @property
    def undo_label(self) -> str:
        if self._last_card or self._unowned:
            return "last card"
        return "the skip and the card after it" if self._skips_before_last() else super().undo_label

    def _prepare(self) -> None:
        self._table = LeonardoTable(self.tracker, self.seats)
        self._signals = Signals(self.tracker, self.seats)

    def _begin(self) -> None:
        self._last_card: _Pending | None = None
        """A hand's last card, which wins once the table confirms it."""
        self._unowned: _Pending | None = None
        self._skipped: _Skipped | None = None

    def _notice(self, landed: list[Landing]) -> None:
        self._table.note(landed, self._last_cards() if any(each.was_there for each in landed) else {})

    def _last_cards(self) -> dict[Card, int]:
        """The last card that each player has played, with her seat."""
        steps = pairwise(self.match.states)
        last = {before.on_turn: after.to_match for before, after in steps if _shows_a_card(after.last)}
        return {card: seat for seat, card in last.items() if card}

    def _advance(self, origin: Origin) -> None:
        if self.mode == "table":
            now = math.inf if self._has_passed(math.inf) else self.view.time
            if self._table.start_was_on_its_stack():
                self._begin()
                while len(self.match.moves) > 1:
                    self.match.strike(1)
            while signal := self._signals.next(self.state, now):
                self._attempt(partial(self._offer, *signal, "camera"))
            while landing := self._table.next_card(self.state, now):
                self._attempt(partial(self._take_landing, landing))
        if self._has_ended and self._unowned and not self._attended:
            self._attempt(self._guess_owner)

    def _take_landing(self, landing: Landing) -> None:
        assert isinstance(landing.card, SymbolCard)
        self._settle_pending()
        if (skipped := self._skipped) and skipped.landing.read_as is landing:
            before = self.match.states[skipped.move]
            self._skipped = None
            if self.state.on_turn != before.on_turn:  # It is not her turn again yet, so it is that card, read at last.
                self._table.piles.play(landing, before.on_turn)
                self._fill_in(skipped, landing.card)
                return
        self._play_what_was_passed_over(landing, landing.card)
        unread, moves = self._table.unread(math.inf), len(self.match.moves)
        if len(seats := self._table.play(landing, self.state)) > 1:
            self._unowned = _Pending(landing.card, seats, "camera")
            return
        self._offer(landing.card, seats[0], "camera")
        if unread and self.match.moves[moves:] and self.match.moves[moves].origin == "inferred":
            self._skipped = _Skipped(moves, unread)

    def _fill_in(self, skipped: _Skipped, card: Card | None) -> None:
        """None leaves the draw as it is."""
        if isinstance(card, SymbolCard):
            self.match.states[skipped.move].apply(Turn(play=card))
            self.match.correct(skipped.move, Turn(play=card), "keys", self._at)
            self._say(TurnTaken(self.match.states[skipped.move + 1]))
        self._skipped = None

    def _play_what_was_passed_over(self, landing: Landing, card: SymbolCard) -> None:
        """The next player's card may show that a doubtful one before it was played."""
        state, (owner, *_) = self.state, self._table.owners(landing, self.state)
        before = (owner - 1) % len(self.players)
        doubtful = self._table.doubtful_play(state)
        hers = doubtful[0] if doubtful and doubtful[1] == before else None
        if not hers and state.to_match and not card.matches(state.to_match) and before == state.on_turn:
            hers = self._table.hidden_twin(before, state)
        if hers and isinstance(hers.card, SymbolCard) and card.matches(hers.card):
            self._settle_doubtful(hers, before, "camera")
            self._settle_pending()

    def _settle_doubtful(self, landing: Landing, seat: int, origin: Origin) -> None:
        assert isinstance(landing.card, SymbolCard)
        self._table.dismiss(landing)
        self._table.piles.play(landing, seat)
        self._take(landing.card, seat, origin)

    def _settle_pending(self) -> None:
        """Play has gone on without an answer."""
        if self._unowned:
            self._attempt(self._guess_owner)
        if self._last_card:
            self._confirm(1)

    def _guess_owner(self) -> None:
        assert self._unowned
        self._give(self._unowned.seats[0])

    def _give(self, seat: int) -> None:
        assert self._unowned
        pending, self._unowned = self._unowned, None
        self._take(pending.card, seat, pending.origin)

    def _offer(self, card: Card, seat: int | None, origin: Origin) -> None:
        self._settle_pending()
        state = self.state
        if origin == "keys" and isinstance(card, SymbolCard) and self._skipped and seat is None:
            self._fill_in(self._skipped, card)
            return
        if origin == "keys" and isinstance(card, SymbolCard):
            seat = self._table.read_by_hand(state, seat)
        if state.status == "finished":
            if origin == "keys":
                raise CompanionError("The game is over.")
        elif isinstance(card, SymbolCard) and state.to_match is None:
            if seat not in (None, 0):
                raise CompanionError(f"{self.players[0]} is the oldest and starts.", "Take that card back.")
            self._take_step(Start(card), origin)
        elif isinstance(card, SymbolCard) and seat is None and state.last == Turn(draw=True) and self._attended:
            self._unowned = _Pending(card, (state.on_turn, state.previous), origin)
        elif isinstance(card, SymbolCard):
            self._take(card, state.on_turn if seat is None else seat, origin)
        elif card in self.table_cards and state.to_match:
            self._take_turn(Turn(draw=card == DRAW), state.on_turn if seat is None else seat, origin)

    def _take(self, card: SymbolCard, seat: int, origin: Origin, *, confirmed: bool = False) -> None:
        state = self.state
        if seat == state.previous and state.last == Turn(draw=True):
            self._amend(Turn(draw=True, play=card), origin)
            self._say(TurnTaken(self.state))
        elif self._skip_to(seat)[1].apply(Turn(play=card)).status == "finished" and self._attended and not confirmed:
            self._last_card = _Pending(card, (seat,), origin)
        else:
            self._take_turn(Turn(play=card), seat, origin)

    def _skip_to(self, seat: int) -> tuple[list[Turn], Leonardo]:
        """Those before her are taken to have drawn and kept."""
        state, skips = self.state, []
        while state.on_turn != seat:
            skips.append(state.idle_turn)
            state = state.apply(skips[-1])
        return skips, state

    def _take_turn(self, turn: Turn, seat: int, origin: Origin) -> None:
        skips, state = self._skip_to(seat)
        state.apply(turn)  # An illegal card must not leave its skips in the log.
        for skip in skips:
            self._take_step(skip, "inferred")
        self._take_step(turn, origin)

    def _take_step(self, step: Start | Turn | Recount, origin: Origin) -> None:
        self._play(step, origin)
        self._say(TurnTaken(self.state))

    def _confirm(self, cards_left: int) -> None:
        assert self._last_card
        (card, (seat,), origin), self._last_card = self._last_card, None
        if cards_left:
            self._take_step(Recount(seat, cards_left + 1), "keys")
        self._take(card, seat, origin, confirmed=True)

    def _played_cards(self) -> Iterable[Card | None]:
        return [self.state.to_match, *(top.card for top in self._table.piles.tops.values())]

    def _prompt(self) -> Prompt:
        return prompts.CallTurn(self.players[self.state.on_turn], self.state.to_match)

    def _query(self) -> Query | None:
        state = self.state
        if last := self._last_card:
            replies: Actions = {
                Reply.HAND_EMPTY: partial(self._confirm, 0),
                Reply.ONE_LEFT: partial(self._confirm, 1),
            }
            return Query(questions.LastCard(self.players[last.seats[0]], last.card), replies)
        if self._unowned:
            in_turn_order = sorted(self._unowned.seats, key=lambda seat: (seat - state.previous) % len(self.players))
            return Query(questions.WhoseCard(self._unowned.card), by_player(self.players, in_turn_order, self._give))
        if state.status == "finished":
            return None
        if skipped := self._skipped:
            where, candidates = self._whereabouts(skipped.landing.spot), skipped.landing.sighting.candidates
            return ask_unread(where, candidates, partial(self._fill_in, skipped))
        if unread := self._table.unread(math.inf if self.view.photo else self.view.time):
            return ask_unread(
                self._whereabouts(unread.spot), unread.sighting.candidates, partial(self._settle_unread, unread)
            )
        if state.to_match and (doubtful := self._table.doubtful_play(state)):
            landing, seat = doubtful
            yes, no = partial(self._settle_doubtful, landing, seat, "keys"), partial(self._table.dismiss, landing)
            return Query(questions.WasItPlayed(self._whereabouts(landing.spot)), {Reply.YES: yes, Reply.NO: no})
        if (held := self._ask_about_held_card()) or state.to_match is None:
            return held
        reply = Reply.DRAW if state.idle_turn.draw else Reply.PASS
        topic = questions.NoMatch(self.players[state.on_turn], len(self.match.moves))
        return Query(topic, {reply: partial(self._take_step, state.idle_turn, "keys")})

    def _settle_unread(self, landing: Landing, card: Card | None) -> None:
        if card:
            self._offer(card, None, "keys")
        self._table.dismiss(landing)

    def _undo(self) -> None:
        if self._last_card or self._unowned:
            self._begin()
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
