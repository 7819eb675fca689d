"""What a referee asks the table. The topics here can come up in any game."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar

from companion.core.cards import DRAW, Card, EventType
from companion.core.game import joined
from companion.core.speech import ATTENTION


@dataclass(frozen=True)
class Reply:
    """An answer that is not a player, a card or an event type."""

    name: str


YES, NO, IGNORE = Reply("Yes"), Reply("No"), Reply("Go on without it")
Answer = Reply | Card | EventType | str
"""A plain string is a player's name."""


@dataclass(frozen=True)
class Whereabouts:
    """Where something lies, so that the table can find it."""

    in_picture: str
    """Such as "top left"."""
    near: tuple[str, ...] = ()
    """The players by whose seats it lies."""

    def __str__(self) -> str:
        by = f"by {joined(self.near, 'or')}, " if self.near else ""
        return f"{by}{self.in_picture} of the picture"


@dataclass(frozen=True)
class Topic(ABC):
    is_a_race: ClassVar[bool] = False
    """Whether the answers are the players' taps, of which the first valid one counts and the others do nothing."""

    @abstractmethod
    def text(self) -> str: ...

    def holds_play(self) -> bool:
        """Otherwise it only says what a key can do in an ordinary turn."""
        return True

    def cues(self) -> tuple[str, ...]:
        """For large type, from the longest wording to the shortest. With none, the prompt's cues stand."""
        return ("A question!",) if self.holds_play() else ()

    def speech(self, keys: str) -> str:
        """`keys` says what to press."""
        return f"{ATTENTION} {self.text()}\n{keys}"


@dataclass(frozen=True)
class Offer(Topic):
    """A standing offer of what a key can do, which holds nothing up."""

    def holds_play(self) -> bool:
        return False


@dataclass(frozen=True)
class WhoseCard(Topic):
    card: Card
    guess: str = field(default="", compare=False)
    """The likeliest player, if there is one. It stays the same question when the guess changes."""

    def text(self) -> str:
        return f"Whose is {self.card.name}?" + (f" I think it is {self.guess}'s." if self.guess else "")


@dataclass(frozen=True)
class DidShePlay(Topic):
    player: str
    card: Card

    def text(self) -> str:
        return f"Did {self.player} {'draw' if self.card == DRAW else f'play {self.card.name}'}?"


@dataclass(frozen=True)
class UnreadCard(Topic):
    """The answers are the cards that it may be, if the reader has any idea."""

    where: Whereabouts
    has_candidates: bool

    def text(self) -> str:
        if self.has_candidates:
            return f"Which card is that ({self.where})?"
        return f"I can't read a card ({self.where}). Move it or type it."


@dataclass(frozen=True)
class WasItPlayed(Topic):
    """The card is not named, since it may be in somebody's hand."""

    where: Whereabouts

    def text(self) -> str:
        return f"Was that card played ({self.where})?"


@dataclass(frozen=True)
class WhichHorse(Topic):
    player: str
    guess: Card = field(compare=False)

    def text(self) -> str:
        return f"{self.player}: only one horse may enter. Is it {self.guess.name}?"


@dataclass(frozen=True)
class WhichEvent(Topic):
    """More than one unused event card has been turned up."""

    def text(self) -> str:
        return "Which event is this?"


@dataclass(frozen=True)
class Question:
    id: int
    """It changes whenever the topic or the answers do, so that an answer to an older question can be refused."""
    topic: Topic
    answers: tuple[Answer, ...]

    @property
    def holds_play(self) -> bool:
        return self.topic.holds_play()

    @property
    def text(self) -> str:
        return self.topic.text()

    @property
    def labels(self) -> tuple[str, ...]:
        """The answers in words."""
        return tuple(map(_label, self.answers))

    def speech(self) -> str:
        """With its keys, for a table at which nobody is reading the screen."""
        numbered = list(enumerate(self.labels, 1))
        if any(isinstance(answer, Reply) for answer in self.answers):
            return self.topic.speech(" ".join(f"{label}: press {number}." for number, label in numbered))
        return self.topic.speech(f"Press {joined([f'{number} for {label}' for number, label in numbered], 'or')}.")


def _label(answer: Answer) -> str:
    if isinstance(answer, Reply | Card):
        return answer.name
    return answer.capitalize() if isinstance(answer, EventType) else answer
