"""Keeps the log of Moonlight's Game in step with the best reading of its flips and taps."""

import math
from dataclasses import replace
from functools import partial
from itertools import takewhile

from companion.core.board import Details
from companion.core.cards import Card, SymbolCard
from companion.core.fragments import LaidCard
from companion.core.match import Draft, Gap, Origin
from companion.core.prompts import AwaitCards, Prompt
from companion.core.questions import IGNORE, Question
from companion.errors import CompanionError
from companion.games.moonlight import board, heaps, messages
from companion.games.moonlight.reading import Flips, FlipWeighing, Round, Tap
from companion.games.moonlight.rules import PASSES, Flip, Moonlight
from companion.refereeing.piles.clues import Clue, was_moved_on
from companion.refereeing.piles.readings import Move
from companion.refereeing.piles.referee import PileReferee
from companion.refereeing.queries import Query, by_player
from companion.tracking.landings import Landing
from companion.tracking.scales import CARRIED, CLEAR_GAP, MOMENT


class MoonlightReferee(PileReferee[Moonlight, Flips]):
    looks_a_second = 10
    weighing = FlipWeighing
    patience = MOMENT

    def tap(self, seat: int) -> None:
        """The first valid tap wins the flip; a false one costs nothing."""
        self._attempt(partial(self._tap, seat))
        self._step("keys")

    @property
    def flipping(self) -> dict[int, SymbolCard]:
        """The next flip's cards so far, by seat."""
        return self._pending.cards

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
        super()._prepare()
        self._resumed_at = len(self.match.moves)
        self._won_before = {card for stack in self.state.stacks for card in stack.bonus.cards}
        self._typed_for_gap: dict[tuple[int, int], SymbolCard] = {}
        """The cards typed for a missed flip, by the gap's id and the seat."""

    def _is_kept(self, landing: Landing) -> bool:
        is_won = landing.was_there and landing.card in self._won_before
        return is_won or heaps.is_in_a_stack(landing, self._clues.recent)

    def _as_logged(self) -> tuple[Flips, list[tuple[SymbolCard, int]]]:
        this_pass = [self.state, *takewhile(lambda after: not after.shuffle_due, self.match.states[-2::-1])]
        flips = [after.last for after in this_pass[::-1] if after.last]
        on_piles = [(card, seat) for flip in flips for seat, card in enumerate(flip.cards) if seat != flip.tap]
        if self.state.shuffle_due:  # They may have been gathered up, and then any card can come.
            on_piles = list({seat: (card, seat) for card, seat in on_piles}.values())
        start = Flips(tuple(Move(line.move, line.origin) for line in self.match.moves[:-1]))
        if last := self.state.last:
            taps = () if last.tap is None else (Clue(-math.inf, Tap(last.tap)),)
            clues = {seat: Clue(-math.inf, card) for seat, card in enumerate(last.cards)}
            start = replace(start, closed=(Round(clues, taps),))
        return start, on_piles

    def _begin(self) -> None:
        super()._begin()
        self._began_at = self.watch.now
        self._twins.gathered_at += [self._began_at] * self.state.shuffle_due
        self._logged, self._first_line = len(self._beam.best.closed), len(self.match.log)
        """How many of the reading's flips are in the log, as moves or as gaps, and how long the log was at first."""

    @property
    def _pending(self) -> Round:
        return (*self._beam.best.closed[self._logged :], self._beam.best.open)[0]

    def _draft(self) -> Draft:
        doubt, flip = self._beam.doubt, self._pending
        sure = flip.without(doubt.clue).cards if doubt else flip.cards
        typed = [seat for seat, clue in flip.clues.items() if clue.origin == "keys"]
        cards = [LaidCard.of("typed" if seat in typed else "seen", card, seat) for seat, card in sure.items()]
        cards += [self._card_in_doubt(doubt)] if doubt else []
        piles = self._places.to_store(self._beam.best, is_shuffled=self.state.shuffle_due)
        return Draft(tuple(cards), tuple(self.match.moves[-1:]) if self.last_call else (), piles)

    def _restore(self, draft: Draft) -> None:
        """While the cards lie there, a correction may have put them in the log."""
        logged = dict(enumerate(self.state.last.cards)) if self.state.last and self._clues.landed else {}
        for laid in draft.cards:
            origin: Origin = "keys" if laid.certainty == "typed" else "camera"
            if origin == "keys" or (laid.is_sure and logged.get(laid.seat or 0) != laid.card):
                self._add_certain(laid.card, laid.seat, origin, self.watch.now)

    def _notice(self, landed: list[Landing]) -> None:
        if self.state.status != "finished":
            super()._notice(landed)

    def _advance(self, origin: Origin) -> None:
        self._read()
        closed, doubt = self._beam.best.closed, self._beam.doubt
        flips = [flip.without(doubt.clue) if doubt else flip for flip in closed]
        if flips and flips[-1].clues != closed[-1].clues:  # It waits for an answer, until play goes on.
            flips.pop()
        if origin == "keys" or self._is_settled(flips):
            self._log_flips(flips)
            if flips and self._infer_tap(flips[-1]):
                self._advance(origin)

    def _log_flips(self, flips: list[Round]) -> None:
        """One that lacks a card is a gap in the log."""
        moves, gaps, self._logged = list(self._beam.best.earlier), [], len(flips)
        for flip in flips:
            if self._awaited(flip.cards):
                gaps.append((len(moves), tuple(LaidCard.of("seen", card, seat) for seat, card in flip.cards.items())))
            else:
                moves.append(flip.move)
        self._log(moves)
        noted = {(gap.index, gap.seen): gap for gap in self.match.gaps if gap.id >= self._first_line}
        for gap in (gap for key, gap in noted.items() if key not in gaps):
            self.match.dismiss(gap, "camera")
        for index, seen in (gap for gap in gaps if gap not in noted):
            self.match.miss(seen, index)

    def _infer_tap(self, flip: Round) -> bool:
        last, since = self.state.last, max(self._began_at, flip.ended - MOMENT)
        taps = (*flip.taps, *(clue for clue in self._clues.all if clue.time == flip.ended and not clue.landing))
        is_tapped = any(isinstance(tap.card, Tap) and tap.origin != "keys" for tap in taps)
        if is_tapped or not (last and last == Flip(tuple(flip.cards.values()))):
            return False
        played = ((seat, clue.landing) for clue, seat in self._beam.best.plays if clue.card == last.cards[seat])
        cards = {seat: landing for seat, landing in played if landing and landing.latest.status.left > since}
        cards = {seat: card for seat, card in cards.items() if card.status.left > since or not was_moved_on(card)}
        has_gone_on = self.state.shuffle_due or bool(self._beam.best.open.clues)
        seat = heaps.taker(cards, self.watch, is_first=len(self.match.moves) == 1, has_gone_on=has_gone_on)
        if seat is None or not last.may_tap(seat):
            return False
        self._clues.add(Clue(flip.ended, Tap(seat), "inferred"))
        return True

    def _is_settled(self, flips: list[Round]) -> bool:
        """Only a plain flip is logged at once. A late card may be the next flip's, and a second flip two stacks'."""
        piles, count = self._beam.best.piles, len(self.players)
        may_be_stacks = len(piles) > count and all(pile.has_one_card for pile in piles[-count:])
        wait = 2 * CARRIED if may_be_stacks else MOMENT if self._beam.doubt else CLEAR_GAP
        if self.mode != "table" or self.watch.has_passed(self._beam.changed_at + wait):
            return True
        if may_be_stacks or self._beam.doubt or not flips or self._awaited(flips[-1].cards):
            return False
        is_one_more = len(flips) == self._logged + 1 and len(self.match.moves) != 1
        is_as_logged = self.state.last and self.state.last.cards == tuple(flips[-1].cards.values())
        is_together = all(clue.time >= flips[-1].ended - MOMENT for clue in flips[-1].clues.values())
        return bool(is_one_more and is_together) or bool(is_as_logged and len(flips) == self._logged)

    def _completes(self, move: Flip, logged: Flip) -> bool:
        return move.cards == logged.cards and logged.tap is None

    def _announce_move(self) -> None:
        match, flips = self.match, self._beam.best.closed[: self._logged]
        line, self._carried_doubts = match.moves[-1], []
        if self.state.shuffle_due:
            self._twins.gathered_at.append(flips[-1].ended + CLEAR_GAP)
        if line.action == "play" and self.mode == "table" and len(flips) > 1 and len(match.moves) > 1:
            before, was_off = match.moves[-2], len(match.moves) == self._resumed_at + 1
            was_off |= any(clue.was_there for clue in flips[-2].clues.values())
            if was_off and before.move.tap is None and heaps.may_have_been_won(before.move, flips[-1]):
                match.correct(len(match.moves) - 2, before.move, "guess", before.at)
        self._open_last_call()
        self._say((messages.FlipRead if line.move.tap is None else messages.FlipWon)(self.state))

    def _open_last_call(self) -> None:
        last = self.state.last
        self.last_call = self.state.status == "finished" and last is not None and last.tap is None

    def _tap(self, seat: int) -> None:
        """On a table, children can be quicker than the camera."""
        if self.flipping and self.mode != "table":
            raise CompanionError("The flip is not complete yet.")
        if not self.flipping and (flip := self.state.last) and flip.tap is None:
            self.match.states[-2].apply(replace(flip, tap=seat))  # The rules say why a false tap is one.
        self._clues.add(Clue(self.watch.now, Tap(seat), "keys"))

    def _offer(self, card: Card, seat: int | None, origin: Origin) -> None:
        if not isinstance(card, SymbolCard):
            return
        flip, doubt = self._pending, self._beam.doubt
        if doubt and not doubt.seats and seat in (None, *self._card_in_doubt(doubt).seats):
            self._settle(doubt.clue, card, self._card_in_doubt(doubt).seat)
        elif gap := self._missed_flip:
            self._fill_missed_flip(gap, card, seat)
        elif self.state.status == "finished":
            raise CompanionError("The game is over.")
        else:
            awaited = self._awaited(flip.cards) or self._awaited(self._beam.best.open.cards)
            seat = awaited[0] if seat is None else seat
            if replaced := flip.clues.get(seat):
                self._clues.dismiss(replaced)
            self._add_certain(card, seat, origin, replaced.time if replaced else self.watch.now)
            self._say(messages.CardFlipped(self.players[seat], card))
        self._advance(origin)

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
            flip, self._typed_for_gap = Flip(tuple(cards[seat] for seat in sorted(cards))), {}
            # Play has gone on, so a tap that this flip had is asked for.
            self.match.fill(gap, flip, "guess" if any(map(flip.may_tap, cards)) else "keys")
            self._say(messages.FlipRead(self.match.states[gap.index + 1]))
            self._take_up_draft()

    def _settle_gap(self, gap: Gap) -> None:
        self.match.dismiss(gap)
        self.log_changed()

    def _awaited(self, cards: dict[int, SymbolCard]) -> list[int]:
        return [seat for seat in range(len(self.players)) if seat not in cards]

    def _prompt(self) -> Prompt:
        if self.last_call:
            return messages.LastCall()
        awaited, shuffle = self._awaited(self.flipping), self.state.shuffle_due and not self.flipping
        if self.mode != "table":
            return messages.CallCard(self.mode, self.players[next(iter(awaited), 0)], shuffle)
        if self.flipping and awaited:
            return AwaitCards(tuple(self.players[seat] for seat in awaited))
        return messages.CallFlip(shuffle)

    def _query(self) -> Query | None:
        everyone = range(len(self.players))
        if query := self._ask_about_doubt(has_gone_on=len(self._beam.best.closed) > self._logged + 1):
            return query
        if gap := self._missed_flip:
            players = tuple(self.players[seat] for seat in self._awaited(self._known_cards(gap)))
            return Query(messages.MissedFlip(gap.index + 1, players), {IGNORE: partial(self._settle_gap, gap)})
        if (index := self._first_guess) is not None:
            tappers = by_player(self.players, everyone, lambda seat: self._settle_guess(index, tap=seat))
            return Query(
                messages.MissedTap(index + 1), tappers | {messages.NOBODY: partial(self._settle_guess, index, tap=None)}
            )
        if (held := self._ask_about_held_card()) or not (self.state.last or self.flipping):
            return held
        is_won = bool(self.state.last and self.state.last.tap is not None and not self.flipping)
        return Query(messages.WhoTapped(is_won), by_player(self.players, everyone, self._tap))

    def _undo(self) -> None:
        if self.flipping:
            self._clues.dismiss([*self._pending.clues.values()][-1])
        else:
            super()._undo()
            self._open_last_call()

    def _redo(self) -> None:
        super()._redo()
        self._open_last_call()
