"""What the table should do next. The prompts here can come up in any game."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Literal

from companion.core.announcements import IN_DOUBT
from companion.core.cards import Card
from companion.core.game import ending, joined
from companion.core.questions import Question
from companion.core.speech import PATIENCE_SECONDS, Call, Phrases

Mode = Literal["table", "show", "snap", "keys"]
MODES: tuple[Mode, ...] = ("table", "show", "snap", "keys")
VERBS = {"table": "turn over", "show": "hold up", "snap": "turn over", "keys": "type"}
"""How a card is made known in each mode."""


def mode_named(name: str) -> Mode:
    return next((mode for mode in MODES if mode == name), "table")


@dataclass(frozen=True)
class Prompt(ABC):
    @abstractmethod
    def text(self) -> str: ...

    def text_beside(self, question: Question | None) -> str:
        """Its text where that question stands next to it."""
        return self.text()

    def cues(self) -> tuple[str, ...]:
        """The same in a few words for large type, from the longest wording to the shortest."""
        return ()

    def speech(self, phrases: Phrases) -> Call:
        """Most prompts are not spoken: the table knows what to do, and whoever types is looking at the screen."""
        return Call()


@dataclass(frozen=True)
class MendLog(Prompt):
    """A correction has made a later move illegal."""

    fault: str

    def text(self) -> str:
        return self.fault

    def cues(self) -> tuple[str, ...]:
        return ("Correct it: Ctrl+E",)

    def speech(self, phrases: Phrases) -> Call:
        return Call(self.fault)


@dataclass(frozen=True)
class GameOver(Prompt):
    winners: tuple[str, ...]

    def text(self) -> str:
        return ending(self.winners)

    def cues(self) -> tuple[str, ...]:
        return self.text(), f"{joined(self.winners)} won!", "Game over!"


@dataclass(frozen=True)
class AwaitAnswer(Prompt):
    """Every move has been played, but an open question could change the winner."""

    def text(self) -> str:
        return IN_DOUBT


@dataclass(frozen=True)
class LaySeat(Prompt):
    """A player's place is not known yet."""

    seat: int
    player: str
    has_seat_cards: bool

    def text(self) -> str:
        if self.has_seat_cards:
            return f"Seat {self.seat + 1} is not in view: lay its card at {self.player}'s place."
        return f"Lay out the seat cards, or one by one any card: first at {self.player}'s place."

    def cues(self) -> tuple[str, ...]:
        return f"{self.player}: lay your seat card", f"Seat for {self.player}", "Lay out seats"

    def speech(self, phrases: Phrases) -> Call:
        return Call(self.text(), PATIENCE_SECONDS)


@dataclass(frozen=True)
class AwaitCards(Prompt):
    """The players who have still to lay a card on the table."""

    players: tuple[str, ...]
    is_everyone: bool = False
    """Then they are all still choosing, and are not hurried."""
    left_lying: tuple[Card, ...] = ()
    """Their cards from the last move, which count only if they are laid again."""

    def text(self) -> str:
        stale = joined([card.name for card in self.left_lying])
        hint = f" {stale} lay there already: to enter it, take it away and lay it again." if stale else ""
        return f"Waiting for {joined(self.players)}.{hint}"

    def cues(self) -> tuple[str, ...]:
        if len(self.players) == 1:
            return f"Waiting for {self.players[0]}", f"Now {self.players[0]}", "One more card"
        return "Lay your cards down", "Lay your cards"

    def speech(self, phrases: Phrases) -> Call:
        return Call() if self.is_everyone else Call(self.text(), PATIENCE_SECONDS)


def card_cues(player: str) -> tuple[str, ...]:
    return f"{player}: your card", f"{player}'s card", "Next card"
