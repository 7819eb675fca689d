"""Follows a simulated game with a real referee, works the keys as a family would, and marks each move."""

import math
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from random import Random

from companion.core.cards import DRAW, PASS
from companion.core.match import Match
from companion.core.questions import IGNORE, NO, YES, DidShePlay, UnreadCard, WasItPlayed, WhoseCard
from companion.counting.counter import PileCounter
from companion.games.horse_show.messages import NOT_PLAYED, DeadHeat, DealersChoice, EventJudged, WhoWon
from companion.games.horse_show.rules import Contest, TableRibbon
from companion.games.leonardo.messages import HAND_EMPTY, ONE_LEFT, LastCard
from companion.games.leonardo.rules import Turn
from companion.games.moonlight.messages import NOBODY, MissedTap
from companion.games.moonlight.rules import Flip
from companion.games.registry import DEFINITIONS
from companion.session.seat_moves import with_progress, write_progress

_CHECKS_AFTER = 0.5
"""Seconds into the next move at which the family checks the screen. That move's first card is not down yet."""
_ANSWERS_AFTER = 1.0
"""Seconds that it takes to answer a question."""
_MOST_ANSWERS = 12
_LATE, _READ = 1.5, 0.4
"""Seconds after the card before it from which a card is late, and that it takes to be read."""


class Mark(StrEnum):
    """From best to worst."""

    RIGHT = "right"
    AFTER_QUESTION = "right after a question"
    MISSED = "missed or asked"
    """The family had to put the move in or mend it, but was not told a wrong one as certain."""
    WRONG = "silently wrong"


@dataclass
class Marked:
    """One move of the truth, and what the referee made of it."""

    mark: Mark = Mark.RIGHT
    delay: float | None = None
    """Seconds from its last card's landing until the log held it."""
    detail: str = ""
    calls: int = 0
    """How often its result was announced, in Horse Show, since the last card that came late."""

    def lower(self, mark, detail):
        self.mark = max(self.mark, mark, key=list(Mark).index)
        self.detail = "; ".join(filter(None, (self.detail, detail)))


class Follower:
    """The log is mended from the truth after each failure, so that no failure counts twice."""

    def __init__(self, traced, listen=None, outages=()):
        """`listen` is called with the time of each announcement, and the announcement.

        Each of the `outages` is the second at which the app is quit, and the second at which it is resumed.
        """
        self._traced, self._listen, self._outages = traced, listen, list(outages)
        self._mode = "snap" if traced.views[0].photo else "table"
        self._truth = [line.move for line in traced.match.moves]
        self._match = Match(traced.match.states[0], traced.match.deck)
        self._resume()
        self.marks = [Marked() for _ in self._truth]
        self._checked = 0
        """How many moves of the log are known to be right."""
        self._question, self._asked_at, self._asked_about = None, 0.0, 0
        self._asked = set()
        self._held_since = {}

    def follow(self):
        presses, checks = list(self._traced.presses), list(enumerate(self._traced.began))[1:]
        for view in self._traced.views:
            if self._outages and view.time > self._outages[0][0]:
                if view.time < self._outages[0][1]:
                    continue
                del self._outages[0]
                self._resume()
            while checks and checks[0][1] + _CHECKS_AFTER <= view.time:
                self._check(checks.pop(0)[0], final=False)
            self.referee.see(view)
            while presses and presses[0].time <= view.time:
                self._press(presses.pop(0))
            self._attend(view.time)
            for _ in range(_MOST_ANSWERS if view.photo else 0):  # Play waits for the parent with the phone.
                self._asked_at = -math.inf
                self._attend(view.time)
        self.referee.source_ended()
        for later in (0, _ANSWERS_AFTER):
            self._attend(view.time + later)
        self._check(len(self._truth), final=True)
        return self.marks

    def _resume(self):
        start = Match(self._match.states[0], self._match.deck)
        self._match = with_progress(start, **write_progress(self._match))
        self.referee = DEFINITIONS[start.state.key].referee(self._mode)(
            self._match, self._mode, Random(0), attended=True
        )

    def _press(self, press):
        if press.what == "tap":
            self.referee.tap(press.seat)
        else:
            self.referee.offer([DRAW if press.what == "draw" else PASS], press.seat)

    def _attend(self, time):
        question = self.referee.question
        if question and question.holds_play:
            if question != self._question:
                self._question, self._asked_at = question, time
                self._asked_about = index = self._move_in_question(question, time)
                if not isinstance(question.topic, LastCard):  # A win is always confirmed.
                    self._asked.add(index)
                    self.marks[index].lower(Mark.AFTER_QUESTION, f"{time:.1f} s {type(question.topic).__name__}")
            elif time >= self._asked_at + _ANSWERS_AFTER:
                self._answer(question, self._asked_about)
                self._asked_at = time
        for announcement in self.referee.take_announcements():
            if isinstance(announcement, EventJudged):
                index = min(len(announcement.state.outcomes), len(self.marks)) - 1
                gaps = pairwise(sorted(self._traced.entered[index].values()))
                self.marks[index].calls += not any(earlier + _LATE < later > time - _READ for earlier, later in gaps)
            if self._listen:
                self._listen(time, announcement)
        for index in range(self._checked, min(len(self._match.moves), len(self._truth))):
            if _cards(self._match.moves[index].move) == _cards(self._truth[index]):
                self._held_since.setdefault(index, time)
            else:
                self._held_since.pop(index, None)

    def _move_in_question(self, question, time):
        number = getattr(question.topic, "number", None) or bisect_right(self._traced.began, time - _CHECKS_AFTER)
        index = min(max(number, 1), len(self._truth)) - 1
        if isinstance(self._truth[index], Turn) and (card := getattr(question.topic, "card", None)):
            # The next turn may have begun while the app waited to see whether it would settle the doubt.
            return next((i for i in (index, index - 1) if _cards(self._truth[max(i, 0)]) == card), index)
        if isinstance(self._truth[index], Contest) and not hasattr(question.topic, "number"):
            # The question may be about an event that play has gone past.
            if any(not laid.is_sure for laid in self._match.draft.cards):
                return min(index, len(self._match.moves))
            guesses = (i for i, line in enumerate(self._match.moves) if line.origin == "guess")
            return min(index, next(guesses, len(self._match.moves)))
        return index

    def _answer(self, question, index):
        move, after = self._truth[index], self._traced.match.states[index + 1]
        players, topic = after.players, question.topic
        wanted = []
        if isinstance(topic, LastCard):
            wanted = [HAND_EMPTY if after.status == "finished" else ONE_LEFT]
        elif isinstance(topic, WhoseCard):
            before = self._traced.match.states[index]
            wanted = [players[seat] for seat, card in _owned(move, before) if card == topic.card]
        elif isinstance(topic, WhoWon | DeadHeat):
            wanted = [players[winner.seat]] if (winner := after.verdicts[-1].winner) else []
        elif isinstance(topic, DealersChoice):
            wanted = [move.choice]
        elif isinstance(topic, DidShePlay):
            owned = _owned(move, self._traced.match.states[index])
            wanted = [YES] if (players.index(topic.player), topic.card) in owned else []
        elif isinstance(topic, MissedTap):
            wanted = [NOBODY if move.tap is None else players[move.tap]]
        elif isinstance(topic, WasItPlayed):
            asked = {card for laid in self._match.draft.cards if not laid.is_sure for card in laid.cards}
            played = {card for _, card in _owned(move, after)}
            wanted = [YES] if (asked & played if asked else index >= len(self._match.moves)) else []
        elif isinstance(topic, UnreadCard) and index in self._traced.doubtful and isinstance(move, Contest):
            for entry in move.entries:
                self.referee.offer(entry.assists, entry.seat)
        else:
            wanted = [getattr(move, "event", None), *(card for _, card in _owned(move, after))]
        wanted += [NOT_PLAYED, IGNORE, NO]
        answer = next((each for each in wanted if each in question.answers), None)
        if answer is not None and self.referee.question == question:
            self.referee.answer(question.id, question.answers.index(answer) + 1)

    def _check(self, played, *, final):
        """Marks the moves that have been played, and mends the log."""
        found, truth = [line.move for line in self._match.moves], self._truth[:played]
        same = 0
        while same < min(len(found), played) and self._agrees(found[same], same):
            same += 1
        for index in range(self._checked, same):
            if _cards(truth[index]) and index in self._held_since:
                self.marks[index].delay = self._held_since[index] - self._traced.landed[index]
        self._checked = max(self._checked, same)
        # The last move may yet be announced, and a turn without a card shows only in the next one that has one.
        pending = all(not _cards(move) for move in truth[same:-1]) and not final
        may_yet_play = found[same:] == [Turn(draw=True)] and same == played - 1 and truth[same].draw and not final
        if may_yet_play or (same == len(found) and (same == played or pending)):
            return
        strays = [move for move in found[same:] if not any(self._agrees(move, i) for i in range(same, played))]
        lacking = [i for i in range(same, played) if not any(self._agrees(move, i) for move in found[same:])]
        index = next((i for i in lacking if _cards(truth[i])), min(same, played - 1))
        warned = self._asked & set(range(index, played))
        written = [self._match.state.write_move(move, self._match.players) for move in (truth[index], *strays[:2])]
        detail = f"wanted {written[0]}, got {written[1:] or 'nothing'}"
        self.marks[index].lower(Mark.WRONG if strays and not warned else Mark.MISSED, detail)
        for other in lacking:
            if other > index and _cards(truth[other]) and not (other == played - 1 and len(found) < played - 1):
                self.marks[other].lower(Mark.MISSED, f"after move {index + 1}")
        self._mend(same, played)

    def _mend(self, same, played):
        match = self._match
        while len(match.moves) > same:
            match.strike(len(match.moves) - 1)
        for move in self._truth[same:played]:
            match.play(move)
        self._checked = played
        self.referee.log_changed()

    def _agrees(self, move, index):
        if isinstance(move, TableRibbon):
            return move.winning_seat == self._traced.match.states[index + 1].outcomes[-1].winning_seat
        return _tidy(move) == _tidy(self._truth[index])


def _tidy(move):
    """The order of a player's assists is nobody's concern."""
    if not isinstance(move, Contest):
        return move
    return move.event, move.choice, move.ruling, {(e.seat, e.horse, frozenset(e.assists)) for e in move.entries}


def _cards(move):
    """What the camera can see of a move; nothing for a turn without a card."""
    if isinstance(move, Flip):
        return move.cards
    return move.play if isinstance(move, Turn) else _tidy(move)


def _owned(move, before):
    """Each card of a move, with its player's seat."""
    if isinstance(move, Contest):
        passing = set(range(len(before.players))) - {entry.seat for entry in move.entries}
        return [(entry.seat, card) for entry in move.entries for card in entry.cards] + [(s, PASS) for s in passing]
    if isinstance(move, Flip):
        return list(enumerate(move.cards))
    return [(before.on_turn, card) for card in (move.play if isinstance(move, Turn) else move.card, DRAW, PASS)]


def count_pile(traced, listen=None):
    """A whole pile is marked as one move."""
    counter, marked = PileCounter(), Marked()
    for view in traced.views:
        counter.see(view)
        for announcement in counter.take_announcements():
            if listen:
                listen(view.time, announcement)
    found, truth = (Counter(card.id for card in pile.cards) for pile in (counter.pile, traced.pile))
    if found != truth:
        warned = counter.unread and not found - truth
        marked.lower(
            Mark.MISSED if warned else Mark.WRONG, f"lacks {[*truth - found]}, has too many {[*found - truth]}"
        )
    elif counter.unread:
        marked.lower(Mark.AFTER_QUESTION, f"{len(counter.unread)} said to be unread")
    return [marked]
