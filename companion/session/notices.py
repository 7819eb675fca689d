"""What a session announces itself, beside what its referee does."""

from dataclasses import dataclass

from companion.core.announcements import Announcement
from companion.core.speech import Span


def fault_text(error: str) -> str:
    return f"Something has gone wrong inside the companion ({error}). Please report it."


@dataclass(frozen=True)
class NotSaved(Announcement):
    kind = "warning"
    reason: str

    def lines(self) -> list[str]:
        return [f"Not saved, but play goes on. {self.reason}"]

    def speech_lasts(self) -> Span:
        return "game"


@dataclass(frozen=True)
class MessageNotRead(Announcement):
    kind = "warning"
    remedy: str

    def lines(self) -> list[str]:
        return ["I can see a card, but cannot read its message.", self.remedy]


@dataclass(frozen=True)
class SavedAgain(Announcement):
    kind = "warning"

    def lines(self) -> list[str]:
        return ["The game is being saved again, with nothing lost."]


@dataclass(frozen=True)
class SavedSeparately(Announcement):
    """Another copy of the app has carried the same game on."""

    kind = "warning"
    old_id: int
    new_id: int

    def lines(self) -> list[str]:
        other = f"Another copy of the app is playing game {self.old_id}."
        return [f"{other} This one goes on as game {self.new_id}; only one counts."]


@dataclass(frozen=True)
class TraceStopped(Announcement):
    kind = "warning"
    reason: str

    def lines(self) -> list[str]:
        return [f"The trace ends here, but play goes on. {self.reason}"]


@dataclass(frozen=True)
class ListenerFailed(Announcement):
    kind = "warning"
    error: str

    def lines(self) -> list[str]:
        return [fault_text(self.error)]


@dataclass(frozen=True)
class ReplayDiffers(Announcement):
    """A command in a trace has been refused, although it was obeyed when the trace was made."""

    kind = "warning"
    cause: str

    def lines(self) -> list[str]:
        return [f"The replay differs from the game that was traced, so a key was skipped. {self.cause}"]
