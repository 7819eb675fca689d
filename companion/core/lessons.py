"""What the coach says, and what she goes by."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from companion.core.announcements import Announcement
from companion.core.prompts import Mode, Prompt
from companion.core.speech import Span

State = TypeVar("State")
WHAT_MATCHES = "the same kind of symbol, or the same number of symbols"
Heard = TypeVar("Heard", bound=Announcement)


@dataclass(frozen=True)
class Tip(Announcement):
    """One thing that the coach says."""

    kind = "coach"
    text: str
    lasts: Literal["game", "move", "prompt"]
    """How long it stays worth hearing: all game, until the next move, or while the table has the same thing to do."""
    pause_seconds: float = 0.0
    """The time that the table needs to do it, before the next tip is read aloud."""

    def lines(self) -> list[str]:
        return [self.text]

    def speech_lasts(self) -> Span:
        return self.lasts


def rule(text: str, pause_seconds: float = 0.0) -> Tip:
    """It must be worded so that it is still true however late it is heard."""
    return Tip(text, "game", pause_seconds)


def step(text: str, pause_seconds: float = 0.0) -> Tip:
    """Something to do before the next move."""
    return Tip(text, "move", pause_seconds)


def call(text: str) -> Tip:
    """The coach's words for the referee's present prompt."""
    return Tip(text, "prompt")


class Lesson:
    """A topic that has come up, with what to say the first time, the second time, and so on."""

    def __init__(self, topic: str, *tips: Tip, every_time: bool = False) -> None:
        self.topic, self._tips, self._every_time = topic, tips, every_time

    def tip(self, times_before: int) -> Tip | None:
        if times_before < len(self._tips):
            return self._tips[times_before]
        return self._tips[-1] if self._every_time else None


@dataclass(frozen=True)
class Situation(Generic[State]):
    """One step of a game, as the coach sees it. She is never shown a card that has not been played."""

    mode: Mode
    state: State
    before: State
    """The state at the step before."""
    prompt: Prompt
    announcements: Sequence[Announcement]
    joining: bool
    """Whether this is the coach's first step, in a new game or one that is under way."""

    def heard(self, kind: type[Heard]) -> Iterator[Heard]:
        return (news for news in self.announcements if isinstance(news, kind))

    def by_mode(self, *, table: str, show: str, keys: str, snap: str | None = None) -> str:
        """Unless it has words of its own, a photo is of cards that are laid as for the table's camera."""
        return {"table": table, "show": show, "snap": table if snap is None else snap, "keys": keys}[self.mode]


@dataclass(frozen=True)
class Rules:
    """The rules on one screen, and how cards are made known in each mode."""

    paragraphs: Sequence[str]
    table: str
    show: str
    keys: str
    snap: str = ""

    def text(self, mode: Mode) -> str:
        how = {"table": self.table, "show": self.show, "snap": self.snap or self.table, "keys": self.keys}[mode]
        return "\n\n".join((*self.paragraphs, how))


@dataclass(frozen=True)
class Course(Generic[State]):
    """All that is taught of one game."""

    welcome: str
    lessons: Callable[[Situation[State]], Iterator[Lesson]]
    rules: Rules
