"""The coach, who gives each rule at the moment when a new player needs it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from companion.core.announcements import Announcement
from companion.core.game import Game, joined
from companion.core.lessons import Course, Lesson, Situation, Tip, rule, step
from companion.core.prompts import MendLog, Mode, Prompt

_SEATING_SECONDS = 4.0


class Coach:
    """Coaches one game, from its start or from wherever it has got to."""

    def __init__(self, course: Course[Any], mode: Mode) -> None:
        self._course, self._mode = course, mode
        self._times: Counter[str] = Counter()
        self._before: Game[Any] | None = None

    def advise(self, state: Game[Any], prompt: Prompt, announcements: Sequence[Announcement] = ()) -> list[Tip]:
        """Call this at the start and after every change, with what has been announced since the last call."""
        if isinstance(prompt, MendLog):
            return []
        joining = self._before is None
        situation = Situation(self._mode, state, self._before or state, prompt, announcements, joining)
        self._before = state
        lessons = [*(self._opening(state) if joining else ()), *self._course.lessons(situation)]
        tips = [lesson.tip(self._times[lesson.topic]) for lesson in lessons]
        self._times.update(lesson.topic for lesson in lessons)
        return [tip for tip in tips if tip]

    def _opening(self, state: Game[Any]) -> Iterator[Lesson]:
        if state.status == "finished":
            return
        yield Lesson("welcome", rule(self._course.welcome))
        if self._mode == "table" or (self._mode == "snap" and len(state.people) > 1):
            seats = joined([f"{player} is seat {seat}" for seat, player in enumerate(state.people, 1)])
            where = "under the camera" if self._mode == "table" else "so that it is in every photo"
            text = f"{seats}, going round to the left. Keep your seat card face up in front of you, {where}."
            yield Lesson("seats", step(text, _SEATING_SECONDS))
