"""The one question that is before the table: its id, what its answers do, and whether it is news."""

import math
from collections.abc import Callable

from companion.core.questions import Question, Topic
from companion.errors import CompanionError
from companion.refereeing.queries import Query
from companion.tracking.scales import DAWDLE

_STILL_ASKED = 2 * DAWDLE
"""Seconds. A question that goes and comes back within this, as the cards stir, is not announced again."""


class Asking:
    def __init__(self) -> None:
        self.question: Question | None = None
        self.last_open: dict[Topic, float] = {}
        """When each question was last open, since the last key."""
        self._actions: list[Callable[[], object]] = []
        self._count = 0

    def put(self, query: Query | None, now: float) -> Question | None:
        """Returns the question if it is to be announced."""
        if query is None:
            self.question = None
            return None
        old, self._actions = self.question, list(query.actions.values())
        was_just_open = self.last_open.get(query.topic, -math.inf) >= now - _STILL_ASKED
        self.last_open[query.topic] = now
        if old and (old.topic, old.answers) == (query.topic, tuple(query.actions)):
            return None
        self._count += 1
        self.question = Question(self._count, query.topic, tuple(query.actions))
        return self.question if self.question.holds_play and not was_just_open else None

    def action(self, question_id: int, number: int) -> Callable[[], object] | None:
        """What an answer does. Answers are counted from 1."""
        if not (self.question and self.question.id == question_id):
            raise CompanionError("That question is no longer open.", "Look at the one that is asked now.")
        return self._actions[number - 1] if 1 <= number <= len(self._actions) else None
