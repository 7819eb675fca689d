"""Turns flips and taps into the moves of Moonlight's Game."""

from dataclasses import replace
from functools import partial
from itertools import takewhile

from companion.core.announcements import Refused
from companion.core.board import Details
from companion.core.cards import Card, SymbolCard
from companion.core.fragments import LaidCard
from companion.core.match import Draft, Gap, Origin
from companion.core.prompts import AwaitCards, Prompt
from companion.core.questions import IGNORE, Question
from companion.errors import CompanionError
from companion.games.moonlight import board
from companion.games.moonlight.messages import (
    NOBODY,
    CallCard,
    CallFlip,
    CardFlipped,
    FlipRead,
    FlipWon,
    LastCall,
    MissedFlip,
    MissedTap,
    WhoTapped,
)
from companion.games.moonlight.rules import PASSES, Flip, Moonlight
from companion.games.moonlight.table import MoonlightTable, Stacks
from companion.refereeing.landed import of_kind
from companion.refereeing.queries import Query, ask_about, ask_unread, by_player
from companion.refereeing.referee import Referee
from companion.tracking.landings import Landing
from companion.tracking.scales import MOMENT, ON_TOP

_TAP_KEEPS = 3.0
"""Seconds for which a tap that beat the camera waits for its flip."""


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
    def question_beside_prompt(self) -> Question | None:
        """Nobody has anything to tap for until the flip is complete."""
        return None if self.flipping and self.question and not self.question.holds_play else self.question

    def describe(self) -> tuple[str, Details]:
        flip, passes = board.describe(self.match, self.flipping), max(stack.passes for stack in self.state.stacks)
        return f"Flip {flip.number} · pass {min(PASSES, passes + 1)} of {PASSES}", flip

    def _undo_label(self) -> str:
        entry = self.match.to_undo
        if self.flipping:
            return "last card"
        is_tap = entry and entry.action == "correct" and entry.move.tap is not None
        return "the tap" if is_tap else super()._undo_label()

    def _prepare(self) -> None:
        self._table = MoonlightTable(self.watch.tracker, self.watch.seats, self.watch.has_passed)
        self._first_look: list[Landing] = []
        self._typed_for_gap: dict[tuple[int, int], SymbolCard] = {}
        """The cards typed for a missed flip, by the gap's id and the seat."""

    def _begin(self) -> None:
        self._table.restart()
        self._start_flip()

    def _start_flip(self) -> None:
        self._given: dict[int, SymbolCard] = {}
        """The cards that were typed, held up or answered for."""
        self._seen_before: dict[int, SymbolCard] = {}
        """Those that were read before the game was resumed. They count only if they still lie there."""
        self._early_taps: list[tuple[float, int]] = []

    def _draft(self) -> Draft:
        contested, unread = self._table.contested, self._unread()
        cards = [
            LaidCard.of("typed" if seat in self._given else "seen", card, seat)
            for seat, card in (self._seen_before | self.flipping).items()
            if not (contested and contested[0].card == card)
        ]
        if contested and contested[0].card:
            cards.append(LaidCard("doubted", (contested[0].card,), tuple(contested[1])))
        if unread:
            landing, seat = unread
            place = self.watch.whereabouts(landing.spot).in_picture
            cards.append(LaidCard("unread", landing.status.sighting.candidates, (seat,), place))
        return Draft(tuple(cards), tuple(self.match.moves[-1:]) if self.last_call else ())

    def _restore(self, draft: Draft) -> None:
        for laid in draft.cards:
            if laid.is_sure and laid.seat is not None and isinstance(laid.card, SymbolCard):
                is_on_trial = laid.certainty == "seen" and self.mode == "table"
                (self._seen_before if is_on_trial else self._given)[laid.seat] = laid.card

    def _notice(self, landed: list[Landing]) -> None:
        self._first_look += [landing for landing in of_kind(SymbolCard | None, landed) if landing.was_there]
        if self._first_look and self.watch.has_passed(self._first_look[0].time + MOMENT):
            self._find_piles()
        for landing in landed:
            if not landing.was_there:
                self._infer_tap(self._table.note(landing))

    def _find_piles(self) -> None:
        """In what lay there at the first look. Unless a player's pile shows as the log has it, she may have flipped."""
        lying, self._first_look, flipped = self._first_look, [], self._seen_before | self._given
        this_pass = [after.last for after in takewhile(lambda after: not after.shuffle_due, self.match.states[::-1])]
        tops = {
            seat: card for flip in this_pass[::-1] if flip for seat, card in enumerate(flip.cards) if seat != flip.tap
        }
        won = {
            after.last.cards[after.last.tap] for after in self.match.states if after.last and after.last.tap is not None
        }
        exact = [landing for landing in lying if landing.status.sighting.is_exact]
        lying = [card for card in lying if card in exact or all(card.distance(top) > ON_TOP for top in exact)]
        found = set()
        for seat, card in (tops | flipped).items():
            twins = {landing: self.watch.seats.odds(landing.spot)[seat] for landing in lying if landing.card == card}
            if top := max(twins, key=twins.__getitem__, default=None):
                lying.remove(top)
                found.add(seat)
                (self._table.carry_on_with if seat in flipped else self._table.give)(top, seat)
        for landing in lying:
            seat = self.watch.seats.odds(landing.spot).index(0)
            if (flipped or self.match.moves) and seat not in found and landing.card not in won:
                self._table.carry_on_with(landing, seat, is_sure=False)
            else:
                self._table.note(landing)

    def _infer_tap(self, seat: int | None) -> None:
        """Taking her card off its pile counts as a player's tap."""
        flip = self.state.last
        if seat is not None and flip and flip.tap is None and flip.may_tap(seat) and not self.match.fault:
            self._win(flip, seat, "inferred")

    def _win(self, flip: Flip, seat: int, origin: Origin) -> None:
        self._amend(replace(flip, tap=seat), origin)
        self.last_call = False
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
            if not self._awaited(
                cards := _cards(unfinished) | self._given
            ):  # Play has gone on, so its tap is asked for.
                self._play(flip := _flip(cards), "guess" if any(map(flip.may_tap, cards)) else "camera")
            elif 2 * len(cards) >= len(self.players):
                self.match.miss(tuple(LaidCard.of("seen", card, seat) for seat, card in cards.items()))
            self._start_flip()
            table.share_out(self._given)
        if self.watch.has_passed(table.settles_at) and not self._awaited(self.flipping) and not table.contested:
            self._complete_flip()

    def _take_back(self, stacks: Stacks) -> None:
        match = self.match
        if stacks.made_a_second_flip:
            match.strike(len(match.moves) - 1)
        if not stacks.were_a_whole_flip:
            for gap in match.gaps:
                if gap.index >= len(match.moves):
                    match.dismiss(gap, "camera")
        elif stacks.made_a_second_flip:
            self._say(FlipRead(self.state))

    def _complete_flip(self) -> None:
        flip, was_seen = _flip(self.flipping), bool(self._table.flip) or self.mode == "show"
        taps = [seat for time, seat in self._early_taps if self.watch.now - time < _TAP_KEEPS]
        if not self.state.shuffle_due:
            self._infer_tap(self._table.left_alone())
        self._table.finish_flip()
        self._start_flip()
        self._play(flip, "camera" if was_seen else "keys")
        self._carried_doubts = []
        self._open_last_call()
        self._say(FlipRead(self.state))
        for seat in taps:
            self._attempt(partial(self._tap, seat))

    def _open_last_call(self) -> None:
        last = self.state.last
        self.last_call = self.state.status == "finished" and last is not None and last.tap is None

    def _tap(self, seat: int) -> None:
        flip = self.state.last
        if self.flipping and self.mode == "table":
            self._early_taps.append((self.watch.now, seat))  # Children can be quicker than the camera.
        elif self.flipping:
            self._say(Refused("The flip is not complete yet."))
        elif flip and flip.tap is None:
            self._win(flip, seat, "keys")

    def _offer(self, card: Card, seat: int | None, origin: Origin) -> None:
        if not isinstance(card, SymbolCard):
            return
        if (gap := self._missed_flip) and not self._unread():
            self._fill_missed_flip(gap, card, seat)
            return
        if seat is None and not self._awaited(self.flipping):
            self._complete_flip()
        if self.state.status == "finished":
            raise CompanionError("The game is over.")
        if seat is None:
            seat = unread[1] if (unread := self._unread()) else self._awaited(self.flipping)[0]
        self._given[seat] = card
        self._say(CardFlipped(self.players[seat], card))

    @property
    def _missed_flip(self) -> Gap | None:
        """The first of which only some cards were read before the next began."""
        return None if self.state.only_counted else next(iter(self.match.gaps), None)

    def _known_cards(self, gap: Gap) -> dict[int, SymbolCard]:
        seen = ((laid.seat, laid.card) for laid in gap.seen if laid.is_sure)
        typed = {seat: card for (gap_id, seat), card in self._typed_for_gap.items() if gap_id == gap.id}
        return {seat: card for seat, card in seen if seat is not None and isinstance(card, SymbolCard)} | typed

    def _fill_missed_flip(self, gap: Gap, card: SymbolCard, seat: int | None) -> None:
        cards = self._known_cards(gap)
        seat = next(iter(self._awaited(cards)), 0) if seat is None else seat
        self._typed_for_gap[gap.id, seat] = cards[seat] = card
        if not self._awaited(cards):
            flip, self._typed_for_gap = _flip(cards), {}
            # Play has gone on, so a tap that this flip had is asked for.
            needs_tap = gap.index < len(self.match.moves) and any(map(flip.may_tap, cards))
            self.match.fill(gap, flip, "guess" if needs_tap else "keys")
            self._say(FlipRead(self.match.states[gap.index + 1]))

    def _settle_gap(self, gap: Gap) -> None:
        self.match.dismiss(gap)
        self._announce_edit()

    def _settle_tap(self, index: int, seat: int | None) -> None:
        line = self.match.moves[index]
        self.match.correct(index, replace(line.move, tap=seat), at=line.at)
        self._announce_edit()

    def _awaited(self, cards: dict[int, SymbolCard]) -> list[int]:
        return [seat for seat in range(len(self.players)) if seat not in cards]

    def _unread(self) -> tuple[Landing, int] | None:
        return self._table.unread(self._awaited(self.flipping)) if self.flipping else None

    def _settle_unread(self, landing: Landing, seat: int, card: Card | None) -> None:
        if card:
            self._offer(card, seat, "keys")
        self._table.dismiss(landing)

    def _settle_contested(self, landing: Landing, card: Card | None, seat: int | None) -> None:
        self._table.dismiss(landing)
        if card and seat is not None:
            self._table.give(landing, seat)
            self._given |= _cards({seat: landing})

    def _prompt(self) -> Prompt:
        if self.last_call:
            return LastCall()
        awaited, shuffle = self._awaited(self.flipping), self.state.shuffle_due and not self.flipping
        if self.mode != "table":
            return CallCard(self.mode, self.players[awaited[0]], shuffle)
        if self.flipping and awaited:
            return AwaitCards(tuple(self.players[seat] for seat in awaited))
        return CallFlip(shuffle)

    def _query(self) -> Query | None:
        if (contested := self._table.contested) and self.watch.has_passed(contested[0].time + MOMENT):
            landing, seats = contested
            assert landing.card
            laid = LaidCard("doubted", (landing.card,), tuple(seats))
            return ask_about(laid, self.players, partial(self._settle_contested, landing))
        if unread := self._unread():
            where = self.watch.whereabouts(unread[0].spot)
            return ask_unread(where, unread[0].status.sighting.candidates, partial(self._settle_unread, *unread))
        if gap := self._missed_flip:
            players = tuple(self.players[seat] for seat in self._awaited(self._known_cards(gap)))
            return Query(MissedFlip(gap.index + 1, players), {IGNORE: partial(self._settle_gap, gap)})
        if (index := self._first_guess) is not None:
            settle = partial(self._settle_tap, index)
            tappers = by_player(self.players, range(len(self.players)), settle)
            return Query(MissedTap(index + 1), tappers | {NOBODY: partial(settle, None)})
        if (held := self._ask_about_held_card()) or not (self.state.last or self.flipping):
            return held
        is_won = bool(self.state.last and self.state.last.tap is not None and not self.flipping)
        return Query(WhoTapped(is_won), by_player(self.players, range(len(self.players)), self._tap))

    def _undo(self) -> None:
        if self._given:
            self._given.popitem()
        elif self._table.flip:
            self._table.dismiss(max(self._table.flip.values(), key=lambda landing: landing.time))
        else:
            super()._undo()
            self._open_last_call()

    def _redo(self) -> None:
        super()._redo()
        self._open_last_call()


def _cards(landings: dict[int, Landing]) -> dict[int, SymbolCard]:
    return {seat: landing.card for seat, landing in landings.items() if isinstance(landing.card, SymbolCard)}


def _flip(cards: dict[int, SymbolCard]) -> Flip:
    return Flip(tuple(cards[seat] for seat in sorted(cards)))
