"""What Bella's Game announces, prompts and asks."""

from dataclasses import dataclass

from companion.core.announcements import Announcement
from companion.core.prompts import Mode, Prompt
from companion.core.questions import Offer, Reply
from companion.core.speech import Call, Phrases
from companion.games.bella.rules import Bella

DRAW_FOR_ME = Reply("Draw one for me")


@dataclass(frozen=True)
class CardDrawn(Announcement):
    kind = "result"
    state: Bella

    def lines(self) -> list[str]:
        return self.state.story()

    def chimes(self) -> bool:
        return True

    def speech(self, phrases: Phrases) -> str:
        assert self.state.card
        return f"Your horse is {self.state.card.name}. {self.state.card.message}"


@dataclass(frozen=True)
class CallDraw(Prompt):
    mode: Mode

    def text(self) -> str:
        return f"Breathe slowly. When you are ready, {'type' if self.mode == 'keys' else 'show'} a card."

    def speech(self, phrases: Phrases) -> Call:
        return Call(self.text())


@dataclass(frozen=True)
class NoCards(Offer):
    """To draw the card for the player."""

    def text(self) -> str:
        return "No cards at hand?"
