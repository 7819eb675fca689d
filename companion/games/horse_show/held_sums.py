"""The "add it up first" option, which holds back an event's result so that children can race the judge."""

from dataclasses import replace

from companion.core.announcements import Announcement
from companion.core.prompts import Prompt
from companion.games.horse_show.judging import Verdict
from companion.games.horse_show.messages import AddItUp, CardEntered, EventJudged, SumsHeld
from companion.refereeing.hold import Hold

_HOLD_SECONDS = 10


class HeldSums(Hold):
    def __init__(self) -> None:
        super().__init__()
        self._result: EventJudged | None = None
        self._until = 0.0

    @property
    def prompt(self) -> Prompt | None:
        return AddItUp() if self._result else None

    def reveal(self) -> None:
        self._until = -1

    def let_through(self, announcements: list[Announcement], now: float) -> list[Announcement]:
        """Anything but a late card means that the table has gone on, so the result comes out before it."""
        through = self._release() if now >= self._until or not self.on else []
        is_new = False
        for announcement in announcements:
            if self._result and isinstance(announcement, EventJudged) and announcement.again:
                self._result = replace(announcement, again=self._result.again)
                continue
            if not isinstance(announcement, CardEntered):
                through += self._release()
            if self.on and isinstance(announcement, EventJudged) and _has_new_sums(announcement):
                self._result, self._until, is_new = announcement, now + _HOLD_SECONDS, True
            else:
                through.append(announcement)
        return [*through, SumsHeld()] if is_new and self._result else through

    def _release(self) -> list[Announcement]:
        result, self._result = self._result, None
        return [result] if result else []


def _has_new_sums(result: EventJudged) -> bool:
    outcome = result.state.outcomes[-1]
    return isinstance(outcome, Verdict) and bool(outcome.sums) and not result.again
