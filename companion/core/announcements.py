"""Things that are said once. Each carries its own text, sound and speech."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Literal

from companion.core.questions import Question
from companion.core.speech import Phrases, Span

Kind = Literal["read", "result", "warning", "question", "coach"]
IN_DOUBT = "The winner depends on an open question."


@dataclass(frozen=True)
class Announcement(ABC):
    kind: ClassVar[Kind]

    @abstractmethod
    def lines(self) -> list[str]:
        """A headline, and then any details."""

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def remarks(self) -> list[str]:
        """Those of its details that a board does not show already."""
        return self.lines()[1:]

    def chimes(self) -> bool:
        return self.kind == "read"

    def speech(self, phrases: Phrases) -> str:
        """Short, varied, and with the winner first. Empty for a card that only gets the chime."""
        return "" if self.kind == "read" else str(self)

    def speech_lasts(self) -> Span:
        return "warning" if self.kind == "warning" else "news"

    def outdates(self) -> tuple[Span, ...]:
        """What is no longer worth saying once this has happened."""
        return ("warning",) if self.kind == "warning" else ("news",) if self.kind == "result" else ()


def closing_lines(ending: str, *, in_doubt: bool = False) -> list[str]:
    """What follows a move that may have ended the game."""
    return [IN_DOUBT] if in_doubt else [ending] if ending else []


@dataclass(frozen=True)
class Corrected(Announcement):
    """The table has changed an earlier move, or settled a doubt about it. This takes the place of the last headline."""

    kind = "result"
    what: str
    """Such as "event 3"."""
    headline: str
    """Of that move, as it now stands."""
    ending: str

    def lines(self) -> list[str]:
        return [f"{self.what.capitalize()} is put right: {self.headline}", *closing_lines(self.ending)]

    def outdates(self) -> tuple[Span, ...]:
        return "result", "news"


@dataclass(frozen=True)
class LeftOut(Announcement):
    """The table has struck a move, or said that one was never played."""

    kind = "warning"
    what: str
    ending: str

    def lines(self) -> list[str]:
        return [f"Left out: {self.what}.", *closing_lines(self.ending)]


@dataclass(frozen=True)
class Undone(Announcement):
    kind = "warning"
    what: str

    def lines(self) -> list[str]:
        return [f"Taken back: {self.what}."]

    def outdates(self) -> tuple[Span, ...]:
        return ("move",)


@dataclass(frozen=True)
class Redone(Announcement):
    kind = "result"
    what: str

    def lines(self) -> list[str]:
        return [f"Done again: {self.what}."]


@dataclass(frozen=True)
class Refused(Announcement):
    """Something could not be done. It holds what the `CompanionError` said."""

    kind = "warning"
    cause: str
    remedy: str = ""

    def lines(self) -> list[str]:
        return [f"{self.cause} {self.remedy}".strip()]


@dataclass(frozen=True)
class Asked(Announcement):
    """A question that holds play up has been put for the first time."""

    kind = "question"
    question: Question

    def lines(self) -> list[str]:
        return [self.question.text]

    def speech(self, phrases: Phrases) -> str:
        return self.question.speech()

    def speech_lasts(self) -> Span:
        return "question"
