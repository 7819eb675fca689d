"""Holds an event's result back: while a last assist may still be typed, and with the "add it up first" option."""

from dataclasses import replace

from companion.core.announcements import Announcement
from companion.core.prompts import Prompt
from companion.games.horse_show.judging import Verdict
from companion.games.horse_show.messages import AddItUp, CardEntered, Conferring, EventJudged, SumsHeld
from companion.refereeing.hold import Hold
from companion.tracking.scales import LAST_ASSIST

_ADDING_SECONDS = 10


class HeldSums(Hold):
    def __init__(self) -> None:
        super().__init__()
        self._result: EventJudged | None = None
        self._is_for_adding = False
        self._until = 0.0

    @property
    def prompt(self) -> Prompt | None:
        return None if self._result is None else AddItUp() if self._is_for_adding else Conferring()

    def reveal(self) -> None:
        self._until = -1

    def prolong(self, now: float) -> None:
        self._until = max(self._until, now + LAST_ASSIST)

    def let_through(self, announcements: list[Announcement], now: float) -> list[Announcement]:
        """Anything but a late card means that the table has gone on, so the result comes out before it."""
        through = self._release() if now >= self._until or (self._is_for_adding and not self.on) else []
        is_new = False
        for news in announcements:
            if self._result and isinstance(news, EventJudged) and news.again:
                self._result = replace(news, again=self._result.again)
                self.prolong(now)
                continue
            if not isinstance(news, CardEntered):
                through += self._release()
            if isinstance(news, EventJudged) and _has_new_sums(news) and (self.on or news.has_last_call):
                self._result, self._is_for_adding, is_new = news, self.on, self.on
                self._until = now + (_ADDING_SECONDS if self.on else LAST_ASSIST)
            else:
                through.append(news)
        return [*through, SumsHeld(self._result.state)] if is_new and self._result else through

    def _release(self) -> list[Announcement]:
        result, self._result = self._result, None
        return [result] if result else []


def _has_new_sums(result: EventJudged) -> bool:
    outcome = result.state.outcomes[-1]
    return isinstance(outcome, Verdict) and bool(outcome.sums) and not result.again
