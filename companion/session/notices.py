"""What a session announces itself, beside what its referee does."""

from dataclasses import dataclass

from companion.referees.announcements import Announcement


@dataclass(frozen=True)
class NotSaved(Announcement):
    kind = "warning"
    reason: str


@dataclass(frozen=True)
class SavedAgain(Announcement):
    kind = "warning"


@dataclass(frozen=True)
class SavedSeparately(Announcement):
    """Another copy of the app has carried the same game on."""

    kind = "warning"
    old_id: int
    new_id: int


@dataclass(frozen=True)
class TraceStopped(Announcement):
    kind = "warning"
    reason: str


@dataclass(frozen=True)
class ListenerFailed(Announcement):
    kind = "warning"
    error: str


@dataclass(frozen=True)
class SumsHeld(Announcement):
    """An event has been judged, but the children are to add it up first."""

    kind = "read"


@dataclass(frozen=True)
class PileFinished(Announcement):
    kind = "result"
    player: str
    """Empty if no players were named."""
    pile: str
    """In words: "12 symbols on 5 cards"."""


@dataclass(frozen=True)
class PilesJudged(Announcement):
    kind = "result"
    winners: tuple[str, ...]
    """Empty while an unread card could change them."""


@dataclass(frozen=True)
class CountRestarted(Announcement):
    kind = "result"


@dataclass(frozen=True)
class CountSaved(Announcement):
    kind = "result"
    game_id: int


@dataclass(frozen=True)
class ReplayDiffers(Announcement):
    """A command in a trace has been refused, although it was obeyed when the trace was made."""

    kind = "warning"
    cause: str
