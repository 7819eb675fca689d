"""What a referee says, as data. `session/sentences.py` puts it into words."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from companion.referees.questions import Question, Whereabouts
from companion.rules.bella import Bella
from companion.rules.bonus_pile import BonusPile
from companion.rules.cards import Card, Event, SymbolCard
from companion.rules.horse_show import HorseShow
from companion.rules.leonardo import Leonardo
from companion.rules.moonlight import Moonlight

Kind = Literal["read", "result", "warning", "question", "coach"]


@dataclass(frozen=True)
class Announcement:
    """Something that is said once."""

    kind: ClassVar[Kind]


@dataclass(frozen=True)
class EventOpened(Announcement):
    kind = "read"
    event: Event
    state: HorseShow
    """The game before this event, which knows its host and its stage."""


@dataclass(frozen=True)
class CardEntered(Announcement):
    """A horse or an assist has been entered, or a player has passed."""

    kind = "read"
    player: str
    card: Card


@dataclass(frozen=True)
class EventJudged(Announcement):
    kind = "result"
    state: HorseShow
    """The event's verdict, or the ribbon that the table gave, is the last of its `outcomes`."""
    again: bool = False
    """Whether this replaces a result that was announced before, as after a late assist."""
    in_doubt: bool = False
    """Whether the game would be over, were it not for an open question."""


@dataclass(frozen=True)
class EventUnconfirmed(Announcement):
    """Play went on past an event that was not read whole. The referee keeps asking who won it."""

    kind = "warning"
    event: Event | None


@dataclass(frozen=True)
class Corrected(Announcement):
    """The table has changed an earlier move, or settled a doubt about it. This takes the place of the last headline."""

    kind = "result"
    what: str
    """Such as "event 3"."""
    headline: str
    """Of that move, as it now stands."""
    ending: str


@dataclass(frozen=True)
class LeftOut(Announcement):
    """The table has struck a move, or said that one was never played."""

    kind = "warning"
    what: str
    ending: str


@dataclass(frozen=True)
class CardFlipped(Announcement):
    kind = "read"
    player: str
    card: SymbolCard


@dataclass(frozen=True)
class FlipRead(Announcement):
    """Everyone's card of a flip is known. Nothing that is said of it may hint at a match."""

    kind = "read"
    state: Moonlight


@dataclass(frozen=True)
class FlipWon(Announcement):
    kind = "result"
    state: Moonlight


@dataclass(frozen=True)
class TurnTaken(Announcement):
    kind = "result"
    state: Leonardo
    in_doubt: bool = False
    """Whether the game would be over, were it not for an open question."""


@dataclass(frozen=True)
class CardDrawn(Announcement):
    kind = "result"
    state: Bella


@dataclass(frozen=True)
class CardCounted(Announcement):
    kind = "read"
    card: SymbolCard
    pile: BonusPile


@dataclass(frozen=True)
class CardUncounted(Announcement):
    """The last card has been taken off the count."""

    kind = "warning"
    card: SymbolCard
    pile: BonusPile


@dataclass(frozen=True)
class CountedAlready(Announcement):
    kind = "warning"
    card: SymbolCard


@dataclass(frozen=True)
class PossibleTwin(Announcement):
    """A counted card has moved, which a twin landing on it would also look like."""

    kind = "warning"
    card: SymbolCard


@dataclass(frozen=True)
class CardNotCounted(Announcement):
    """A card in a pile could not be read."""

    kind = "warning"
    where: Whereabouts
    candidates: tuple[Card, ...]


@dataclass(frozen=True)
class Undone(Announcement):
    kind = "warning"
    what: str


@dataclass(frozen=True)
class Redone(Announcement):
    kind = "result"
    what: str


@dataclass(frozen=True)
class Refused(Announcement):
    """Something could not be done. It holds what the `CompanionError` said."""

    kind = "warning"
    cause: str
    remedy: str = ""


@dataclass(frozen=True)
class Asked(Announcement):
    """A question that holds play up has been put for the first time."""

    kind = "question"
    question: Question
