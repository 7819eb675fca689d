"""What the pile games' referees share: keeping the log in step with the best reading, and asking when two are close."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar, Generic

from companion.core.announcements import Undone
from companion.core.cards import Card, SymbolCard
from companion.core.fragments import LaidCard
from companion.core.match import Origin, State
from companion.refereeing.landed import of_kind
from companion.refereeing.piles.clues import CERTAIN, Clue, Clues
from companion.refereeing.piles.places import Places
from companion.refereeing.piles.readings import Beam, Doubt, Kind, Move, Play
from companion.refereeing.piles.twins import Twins
from companion.refereeing.piles.weighing import Weighing
from companion.refereeing.queries import Query, ask_about
from companion.refereeing.referee import Referee
from companion.tracking.landings import Landing


class PileReferee(Referee[State], Generic[State, Kind]):
    weighing: type[Weighing[Kind]]
    patience: ClassVar[float]
    """Seconds for which the next card may still settle a doubt, so that it is not asked yet."""

    @abstractmethod
    def _is_kept(self, landing: Landing) -> bool:
        """Whether a card is placed or handled as those of a hand or a stack are in this game."""

    @abstractmethod
    def _as_logged(self) -> tuple[Kind, list[tuple[SymbolCard, int]]]:
        """The reading that the log gives, and the cards that it puts on the piles with their seats, the newest last."""

    @abstractmethod
    def _completes(self, move: Any, logged: Any) -> bool:
        """Whether a move only adds to the one that was logged in its place."""

    @abstractmethod
    def _announce_move(self) -> None: ...

    def _turns_away(self, landing: Landing) -> int:
        """For the order of cards that show at one look."""
        return 0

    def _prepare(self) -> None:
        self._clues = Clues(self.watch, self._is_kept)
        self._twins = Twins(are_needed=len(self.match.deck.all(SymbolCard)) < self.state.cards_dealt())
        self._carry_on = self.weighing(self.watch.seats, self._twins).carry_on
        self._beam = Beam(self._as_logged()[0], self._carry_on)
        self._is_resumed = bool(self.match.moves or self.match.draft)
        self._places = Places(self.match.draft.piles, self.watch)

    def _begin(self) -> None:
        """The log stands as it is. Where the piles lie and how the players lay their cards still hold."""
        old, (start, on_piles) = self._beam.best, self._as_logged()
        seen = {(clue.card, seat): Play(clue, seat) for clue, seat in old.plays if clue.landing}
        plays = tuple(seen.get((card, seat)) or Play(Clue(-math.inf, card), seat) for card, seat in on_piles)
        unseen = tuple(top for top in {play.seat: play for play in plays}.values() if not top.clue.landing)
        piles = tuple(pile for pile in old.piles if pile.stands_with(on_piles))
        self._beam = Beam(replace(start, plays=plays, piles=piles, unseen=unseen), self._carry_on)
        self._clues.all = [clue for clue in self._clues.all if not (clue.look.is_settled or clue.is_certain)]
        self._clues.recall([top.clue.card for top in unseen], -math.inf, self.watch.now)

    def _notice(self, landed: list[Landing]) -> None:
        """What lies there at the first look is compared with the log, even if no seat has been found yet."""
        expected, now = [play.clue.card for play in self._beam.best.unseen], self.watch.now
        first = [card for card in self.watch.tracker.landings if card.was_there and card not in self._clues.landed]
        landed = of_kind(SymbolCard | None, [*first, *(card for card in landed if not card.was_there)])
        for landing in sorted(landed, key=lambda card: (card.card not in expected, self._turns_away(card))):
            if self._is_resumed or not landing.was_there:
                if start := self._places.with_pile_at(landing, self._beam.start):
                    self._beam = Beam(start, self._carry_on)
                self._clues.add_landing(landing, now if landing.card else landing.time)
            self._clues.landed.add(landing)
            # A card that was in doubt when the game was stored is weighed afresh if it still lies there.
            self._carried_doubts = [laid for laid in self._carried_doubts if laid.cards != (landing.card,)]
        for landing in self._twins.look(self.watch.view, self._beam.best):
            self._clues.add_landing(landing, now, "second look")

    def _read(self) -> None:
        self._clues.weigh()
        self._beam.update(self._clues.all, self.watch.now)

    def _log(self, moves: Sequence[Move]) -> None:
        """Make the log agree with these moves, and announce what is new in them."""
        match, same = self.match, 0
        while same < min(len(match.moves), len(moves)) and match.moves[same].move == moves[same].step:
            same += 1
        if len(match.moves) == same + 1 and moves[same:] and self._completes(moves[same].step, match.moves[same].move):
            self._amend(*moves[same])
            self._announce_move()
        elif match.moves[same:]:
            first, last = (f"{self.state.move_word} {number}" for number in (same + 1, len(match.moves)))
            self._say(Undone(first if first == last else f"{first} to {last}"))
            while len(match.moves) > same:
                match.strike(len(match.moves) - 1)
        for move in moves[len(match.moves) :]:
            if self.state.status != "finished":
                self._play(*move)
                self._announce_move()

    def _add_certain(self, card: object, seat: int | None, origin: Origin, time: float) -> Clue:
        """A card may be typed because it has landed and has not been taken for a play. It must not count twice."""
        since = max((play.clue.time for play in self._beam.best.plays), default=-math.inf)
        self._clues.add(clue := Clue(time, card, origin, {} if seat is None else {seat: CERTAIN}, is_certain=True))
        self._clues.recall([card], since, time)
        self._read()
        return clue

    def _settle(self, clue: Clue, card: Card | None, seat: int | None) -> None:
        """The table says what a clue was. None says that it is no card that was played."""
        if card:
            clue.origin = clue.origin if clue.card else "keys"
            clue.card, clue.seats, clue.is_certain = card, {} if seat is None else {seat: CERTAIN}, True
        else:
            self._clues.dismiss(clue)
        self._read()

    def _settle_guess(self, index: int, **changes: Any) -> None:
        line = self.match.moves[index]
        self.match.correct(index, replace(line.move, **changes), at=line.at)
        self.log_changed()

    def _ask_about_doubt(self, *, has_gone_on: bool) -> Query | None:
        """Once a later move rests on it, or has had the time to come."""
        doubt, has_waited = self._beam.doubt, self.watch.has_passed(self._beam.changed_at + self.patience)
        if not doubt or (doubt.seats and self.mode == "table" and not (has_waited or has_gone_on)):
            return None
        clue, laid = doubt.clue, self._card_in_doubt(doubt)
        where = self.watch.whereabouts(clue.landing.spot) if clue.landing else None
        return ask_about(laid, self.players, lambda card, seat: self._settle(clue, card, seat), where, self._key_order)

    def _card_in_doubt(self, doubt: Doubt) -> LaidCard:
        """One that may be in a hand goes by its place, and not by its name."""
        clue, landing = doubt.clue, doubt.clue.landing
        place = self.watch.whereabouts(landing.spot).in_picture if landing else ""
        if landing and not isinstance(clue.card, Card):
            seats = tuple(seat for played, seat in self._beam.best.plays if played is clue)
            return LaidCard("unread", landing.status.sighting.candidates, seats, place)
        assert isinstance(clue.card, Card)
        is_named = landing and (landing.status.beneath or landing.was_there) and not self._is_kept(landing)
        seats = tuple(seat for seat in doubt.seats if seat is not None)
        return LaidCard("doubted", (clue.card,), seats, "" if is_named else place)
