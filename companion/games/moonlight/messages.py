"""What Moonlight's Game announces, prompts and asks. Nothing here may hint at a match before somebody has tapped."""

from dataclasses import dataclass

from companion.core.announcements import Announcement
from companion.core.cards import SymbolCard, counted
from companion.core.game import joined
from companion.core.prompts import VERBS, Mode, Prompt, card_cues
from companion.core.questions import Offer, Question, Reply, Topic
from companion.core.speech import Call, Phrases
from companion.games.moonlight.rules import Moonlight

FLIP_WON = ("{} wins the flip!", "{} was quickest!", "{} got there first!", "{} takes it!")
_SHUFFLE = "Shuffle everything but the bonus piles. "
_TIME_TO_SHUFFLE = Call("Time to shuffle, but not your bonus piles.", after_seconds=2)
"""It leaves the table in peace for the tap."""

NOBODY = Reply("Nobody")


@dataclass(frozen=True)
class CardFlipped(Announcement):
    kind = "read"
    player: str
    card: SymbolCard

    def lines(self) -> list[str]:
        return [f"{self.player} flips {self.card.name}."]


@dataclass(frozen=True)
class FlipRead(Announcement):
    """Everyone's card of a flip is known. The last can still be tapped for, so it names no winner of the game."""

    kind = "read"
    state: Moonlight

    def lines(self) -> list[str]:
        return self.state.story()

    def remarks(self) -> list[str]:
        return []


@dataclass(frozen=True)
class FlipWon(Announcement):
    kind = "result"
    state: Moonlight

    def lines(self) -> list[str]:
        return self.state.story()

    def remarks(self) -> list[str]:
        return []

    def speech(self, phrases: Phrases) -> str:
        state = self.state
        assert state.last and state.last.tap is not None
        symbols = counted(state.stacks[state.last.tap].bonus.symbols, "symbol")
        return f"{phrases.next(FLIP_WON).format(state.players[state.last.tap])} That makes {symbols}."


@dataclass(frozen=True)
class CallFlip(Prompt):
    shuffle_first: bool

    def text(self) -> str:
        return f"{_SHUFFLE if self.shuffle_first else ''}One, two, three, flip!"

    def text_beside(self, question: Question | None) -> str:
        if question and question.topic == WhoTapped(next_flip=False):
            shuffle = "shuffle everything but the bonus piles and " if self.shuffle_first else ""
            return f"If nobody taps, {shuffle}turn the next cards."
        return self.text()

    def cues(self) -> tuple[str, ...]:
        return ("Shuffle first!",) if self.shuffle_first else ("One, two, three, flip!", "1, 2, 3, flip!")

    def speech(self, phrases: Phrases) -> Call:
        return _TIME_TO_SHUFFLE if self.shuffle_first else Call()


@dataclass(frozen=True)
class CallCard(Prompt):
    """The player whose flipped card is to be held up or typed."""

    mode: Mode
    player: str
    shuffle_first: bool

    def text(self) -> str:
        return f"{_SHUFFLE if self.shuffle_first else ''}{self.player}: {VERBS[self.mode]} your card."

    def cues(self) -> tuple[str, ...]:
        return ("Shuffle first!",) if self.shuffle_first else card_cues(self.player)

    def speech(self, phrases: Phrases) -> Call:
        if self.shuffle_first:
            return _TIME_TO_SHUFFLE
        return Call(f"{self.player}, your card.") if self.mode == "show" else Call()


@dataclass(frozen=True)
class LastCall(Prompt):
    """The last flip may still be tapped for."""

    def text(self) -> str:
        return "That was the last flip. If nobody taps, the game is over in a moment."


@dataclass(frozen=True)
class WhoTapped(Offer):
    is_a_race = True
    next_flip: bool
    """Whether the last flip has been won already."""

    def text(self) -> str:
        return "First to tap:" if self.next_flip else "Who tapped first?"

    def cues(self) -> tuple[str, ...]:
        return () if self.next_flip else ("Who tapped?",)


@dataclass(frozen=True)
class MissedFlip(Topic):
    """These players' cards were not read in a flip that is now over."""

    number: int
    players: tuple[str, ...]

    def text(self) -> str:
        whose = joined([f"{player}'s" for player in self.players])
        return f"I missed {whose} card in flip {self.number}. Which was it?"


@dataclass(frozen=True)
class MissedTap(Topic):
    """An earlier flip had no time for its tap."""

    number: int

    def text(self) -> str:
        return f"Who tapped first in flip {self.number}?"
