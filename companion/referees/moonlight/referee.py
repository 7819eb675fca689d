"""Turns flips and taps into the moves of Moonlight's Game."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

from companion.errors import CompanionError
from companion.referees import prompts, questions
from companion.referees.announcements import CardFlipped, FlipRead, FlipWon, Refused
from companion.referees.evidence import ASK_AFTER
from companion.referees.moonlight.table import MoonlightTable, Stacks
from companion.referees.prompts import Prompt
from companion.referees.queries import Query, ask_unread, by_player
from companion.referees.questions import Reply
from companion.referees.referee import Referee
from companion.rules.cards import Card, SymbolCard
from companion.rules.match import Origin
from companion.rules.moonlight import Flip, Moonlight
from companion.tracking.landings import Landing

_TAP_KEEPS = 3.0
"""Seconds for which a tap that beat the camera waits for its flip."""


@dataclass
class _MissedFlip:
    """A flip of which only some cards were read before the next began."""

    index: int
    cards: dict[int, SymbolCard]


class MoonlightReferee(Referee[Moonlight]):
    looks_a_second = 10

    def tap(self, seat: int) -> None:
        """The first valid tap wins the flip; a false one costs nothing."""
        self._attempt(partial(self._tap, seat))
        self._step("keys")

    @property
    def flipping(self) -> dict[int, SymbolCard]:
        """The next flip's cards so far, by seat."""
        return _cards(self._table.flip) | self._given

    @property
    def undo_label(self) -> str:
        entry = self.match.to_undo
        if self.flipping:
            return "last card"
        return "the tap" if entry and entry.action == "correct" and entry.move.tap is not None else super().undo_label

    def _prepare(self) -> None:
        self._table = MoonlightTable(self.tracker, self.seats, self._has_passed)
        self._missed: list[_MissedFlip] = []

    def _begin(self) -> None:
        self._table.restart()
        self._start_flip()

    def _start_flip(self) -> None:
        self._given: dict[int, SymbolCard] = {}
        """The cards that were typed, held up or answered for."""
        self._early_taps: list[tuple[float, int]] = []

    def _notice(self, landed: list[Landing]) -> None:
        for landing in landed:
            last = self.state.last.cards if self.state.last and landing.was_there else ()
            if landing.card in last:  # The game has been resumed, and this is a pile.
                seats = [seat for seat, card in enumerate(last) if card == landing.card]
                self._table.give(landing, max(seats, key=self.seats.odds(landing.spot).__getitem__))
            else:
                self._infer_tap(self._table.note(landing))

    def _infer_tap(self, seat: int | None) -> None:
        """Taking her card off its pile counts as a player's tap."""
        flip = self.state.last
        if seat is not None and flip and flip.tap is None and flip.may_tap(seat) and not self.match.fault:
            self._amend(replace(flip, tap=seat), "inferred")
            self._say(FlipWon(self.state))

    def _advance(self, origin: Origin) -> None:
        table = self._table
        if self.state.status == "finished":
            return
        if stacks := table.tell_stacks_from_piles():
            self._take_back(stacks)
        table.share_out(self._given)
        if (unfinished := table.take_unfinished_flip()) is not None:
            # One card out of three or four is more likely a slip than a flip.
            if 2 * len(cards := _cards(unfinished) | self._given) >= len(self.players):
                self._missed.append(_MissedFlip(len(self.match.moves), cards))
            self._start_flip()
            table.share_out(self._given)
        if self._has_passed(table.settles_at) and not self._awaited(self.flipping) and not table.contested:
            self._complete_flip()

    def _take_back(self, stacks: Stacks) -> None:
        match = self.match
        if stacks.made_a_second_flip:
            match.strike(len(match.moves) - 1)
        if not stacks.were_a_whole_flip:
            self._missed = [each for each in self._missed if each.index < len(match.moves)]
        elif stacks.made_a_second_flip:
            self._say(FlipRead(self.state))

    def _complete_flip(self) -> None:
        flip, was_seen = _flip(self.flipping), bool(self._table.flip) or self.mode == "show"
        taps = [seat for time, seat in self._early_taps if self.view.time - time < _TAP_KEEPS]
        if not self.state.shuffle_due:
            self._infer_tap(self._table.left_alone())
        self._table.finish_flip()
        self._start_flip()
        self._play(flip, "camera" if was_seen else "keys")
        self._say(FlipRead(self.state))
        for seat in taps:
            self._attempt(partial(self._tap, seat))

    def _tap(self, seat: int) -> None:
        flip = self.state.last
        if self.flipping and self.mode == "table":
            self._early_taps.append((self.view.time, seat))  # Children can be quicker than the camera.
        elif self.flipping:
            self._say(Refused("The flip is not complete yet."))
        elif flip and flip.tap is None:
            self._amend(replace(flip, tap=seat), "keys")
            self._say(FlipWon(self.state))

    def _offer(self, card: Card, seat: int | None, origin: Origin) -> None:
        if not isinstance(card, SymbolCard):
            return
        if self._missed and not self._unread():
            self._fill_missed_flip(card, seat)
            return
        if seat is None and not self._awaited(self.flipping):
            self._complete_flip()
        if self.state.status == "finished":
            raise CompanionError("The game is over.")
        if seat is None:
            seat = unread[1] if (unread := self._unread()) else self._awaited(self.flipping)[0]
        self._given[seat] = card
        self._say(CardFlipped(self.players[seat], card))

    def _fill_missed_flip(self, card: SymbolCard, seat: int | None) -> None:
        missed = self._missed[0]
        missed.cards[self._awaited(missed.cards)[0] if seat is None else seat] = card
        if not self._awaited(missed.cards):
            self._missed.pop(0)
            self.match.insert(index := min(missed.index, len(self.match.moves)), _flip(missed.cards))
            for later in self._missed:
                later.index += 1
            self._say(FlipRead(self.match.states[index + 1]))

    def _awaited(self, cards: dict[int, SymbolCard]) -> list[int]:
        return [seat for seat in range(len(self.players)) if seat not in cards]

    def _unread(self) -> tuple[Landing, int] | None:
        return self._table.unread(self._awaited(self.flipping)) if self.flipping else None

    def _settle_unread(self, landing: Landing, seat: int, card: Card | None) -> None:
        if card:
            self._offer(card, seat, "keys")
        self._table.dismiss(landing)

    def _settle_owner(self, landing: Landing, seat: int) -> None:
        self._table.give(landing, seat)
        self._given |= _cards({seat: landing})

    def _played_cards(self) -> Iterable[Card | None]:
        return [*self.flipping.values(), *(self.state.last.cards if self.state.last else ())]

    def _prompt(self) -> Prompt:
        awaited, shuffle = self._awaited(self.flipping), self.state.shuffle_due and not self.flipping
        if self.mode != "table":
            return prompts.CallCard(self.mode, self.players[awaited[0]], shuffle)
        if self.flipping and awaited:
            return prompts.AwaitCards(tuple(self.players[seat] for seat in awaited))
        return prompts.CallFlip(shuffle)

    def _query(self) -> Query | None:
        if (contested := self._table.contested) and self._has_passed(contested[0].time + ASK_AFTER):
            landing, seats = contested
            assert landing.card
            owners = by_player(self.players, seats, partial(self._settle_owner, landing))
            return Query(questions.WhoseCard(landing.card), owners)
        if unread := self._unread():
            where = self._whereabouts(unread[0].spot)
            return ask_unread(where, unread[0].sighting.candidates, partial(self._settle_unread, *unread))
        if self._missed:
            players = tuple(self.players[seat] for seat in self._awaited(self._missed[0].cards))
            topic = questions.MissedFlip(self._missed[0].index + 1, players)
            return Query(topic, {Reply.IGNORE: partial(self._missed.pop, 0)})
        if (held := self._ask_about_held_card()) or not (self.state.last or self.flipping):
            return held
        is_won = bool(self.state.last and self.state.last.tap is not None and not self.flipping)
        return Query(questions.WhoTapped(is_won), by_player(self.players, range(len(self.players)), self._tap))

    def _undo(self) -> None:
        if self._given:
            self._given.popitem()
        elif self._table.flip:
            self._table.dismiss(max(self._table.flip.values(), key=lambda each: each.time))
        else:
            super()._undo()


def _cards(landings: dict[int, Landing]) -> dict[int, SymbolCard]:
    return {seat: each.card for seat, each in landings.items() if isinstance(each.card, SymbolCard)}


def _flip(cards: dict[int, SymbolCard]) -> Flip:
    return Flip(tuple(cards[seat] for seat in sorted(cards)))
