"""What a referee asks the table, as data. `session/sentences.py` puts it into words."""

from dataclasses import dataclass
from enum import Enum, auto

from companion.rules.cards import Card, Event, EventType
from companion.rules.horse_show import Violation


class Reply(Enum):
    """An answer that is not a player, a card or an event type."""

    YES = auto()
    NO = auto()
    IGNORE = auto()
    ALLOW = auto()
    SCORE_AGAIN = auto()
    NOT_PLAYED = auto()
    NOBODY = auto()
    RIGHT = auto()
    HAND_EMPTY = auto()
    ONE_LEFT = auto()
    DRAW = auto()
    PASS = auto()
    DRAW_FOR_ME = auto()


Answer = Reply | Card | EventType | str
"""A plain string is a player's name."""


@dataclass(frozen=True)
class Whereabouts:
    """Where something lies, so that the table can find it."""

    in_picture: str
    """Such as "top left"."""
    near: tuple[str, ...] = ()
    """The players by whose seats it lies."""


@dataclass(frozen=True)
class WhoseCard:
    card: Card


@dataclass(frozen=True)
class UnreadCard:
    """The answers are the cards that it may be, if the reader has any idea."""

    where: Whereabouts


@dataclass(frozen=True)
class WasItPlayed:
    """The card is not named, since it may be in somebody's hand."""

    where: Whereabouts


@dataclass(frozen=True)
class WhichHorse:
    player: str


@dataclass(frozen=True)
class WhichEvent:
    """More than one unused event card has been turned up."""


@dataclass(frozen=True)
class BarredCard:
    violation: Violation


@dataclass(frozen=True)
class DealersChoice:
    host: str
    is_overdue: bool = True
    """Otherwise the host may be about to lay a choose card, and is not hurried."""


@dataclass(frozen=True)
class DeadHeat:
    """These players are level on points and on TB."""

    players: tuple[str, ...]


@dataclass(frozen=True)
class TakenBack:
    """An event was undone, and its cards still lie there."""


@dataclass(frozen=True)
class WhoWon:
    """An event was missed, or was left with a doubt."""

    number: int
    """Counted from 1."""
    event: Event | None


@dataclass(frozen=True)
class GiveRibbon:
    """The standing offer to record the next event by its winner alone."""

    number: int


@dataclass(frozen=True)
class WhoTapped:
    next_flip: bool
    """Whether the last flip has been won already."""


@dataclass(frozen=True)
class MissedFlip:
    """These players' cards were not read in a flip that is now over."""

    number: int
    players: tuple[str, ...]


@dataclass(frozen=True)
class MissedTap:
    """An earlier flip had no time for its tap."""

    number: int


@dataclass(frozen=True)
class IsGuessRight:
    """A move was made from cards that can no longer be asked about."""

    guess: str


@dataclass(frozen=True)
class LastCard:
    """Leonardo's Game is won only once the table has confirmed that the hand is empty."""

    player: str
    card: Card


@dataclass(frozen=True)
class NoMatch:
    """The standing offer to draw or pass by key."""

    player: str
    turn: int


@dataclass(frozen=True)
class NoCards:
    """The standing offer to draw Bella's card for the player."""


Topic = (
    WhoseCard
    | UnreadCard
    | WasItPlayed
    | WhichHorse
    | WhichEvent
    | BarredCard
    | DealersChoice
    | DeadHeat
    | TakenBack
    | WhoWon
    | GiveRibbon
    | WhoTapped
    | MissedFlip
    | MissedTap
    | IsGuessRight
    | LastCard
    | NoMatch
    | NoCards
)


@dataclass(frozen=True)
class Question:
    id: int
    """It changes whenever the topic or the answers do, so that an answer to an older question can be refused."""
    topic: Topic
    answers: tuple[Answer, ...]

    @property
    def holds_play(self) -> bool:
        """Otherwise it only says what a key can do in an ordinary turn."""
        if isinstance(self.topic, DealersChoice):
            return self.topic.is_overdue
        return not isinstance(self.topic, GiveRibbon | WhoTapped | NoMatch | NoCards)
