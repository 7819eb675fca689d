"""What Leonardo's Game announces, prompts and asks."""

from dataclasses import dataclass

from companion.core.announcements import IN_DOUBT, Announcement, closing_lines
from companion.core.cards import Card, SymbolCard
from companion.core.prompts import Prompt, card_cues
from companion.core.questions import Offer, Reply, Topic
from companion.core.speech import Call, Phrases
from companion.games.leonardo.rules import Leonardo, Start, Turn, wanted

_YOUR_TURN = ("{}'s turn.", "Over to {}.", "Now {}.", "Your go, {}.")

HAND_EMPTY, ONE_LEFT, RIGHT = Reply("Yes, the hand is empty"), Reply("No, one is left"), Reply("It is right")


@dataclass(frozen=True)
class TurnTaken(Announcement):
    kind = "result"
    state: Leonardo
    in_doubt: bool = False
    """Whether the game would be over, were it not for an open question."""

    def lines(self) -> list[str]:
        return [*self.state.story(), *closing_lines(self.state.ending(), in_doubt=self.in_doubt)]

    def chimes(self) -> bool:
        return True

    def speech(self, phrases: Phrases) -> str:
        state = self.state
        player, move = state.players[state.previous], state.last
        if self.in_doubt:
            return IN_DOUBT
        if state.winners:
            return (
                f"{state.ending()} Nobody could play, so the smallest hand wins." if state.blocked else state.ending()
            )
        if isinstance(move, Start):
            return f"{move.card.symbols}. That is the card to match."
        if not isinstance(move, Turn):
            return state.story()[0]
        if move.play is None:
            return f"{player} {'draws' if move.draw else 'passes'}."
        warning = f" {player} has one card left!" if state.hands[state.previous] == 1 else ""
        return f"{move.play.symbols}.{warning}"


@dataclass(frozen=True)
class CallTurn(Prompt):
    player: str
    to_match: SymbolCard | None
    """None until the start card has been turned up."""

    def text(self) -> str:
        if self.to_match:
            return f"{self.player}: play {wanted(self.to_match)}."
        return f"{self.player}: turn up the top card of your stack."

    def cues(self) -> tuple[str, ...]:
        return card_cues(self.player)

    def speech(self, phrases: Phrases) -> Call:
        return Call(phrases.next(_YOUR_TURN).format(self.player) if self.to_match else self.text())


@dataclass(frozen=True)
class LastCard(Topic):
    """The game is won only once the table has confirmed that the hand is empty."""

    player: str
    card: Card

    def text(self) -> str:
        return f"Was {self.card.name} {self.player}'s last card?"


@dataclass(frozen=True)
class IsGuessRight(Topic):
    """A turn was made from cards that can no longer be asked about."""

    guess: str

    def text(self) -> str:
        return f"{self.guess} If that is wrong, correct it with Ctrl+E."


@dataclass(frozen=True)
class MissedTurns(Topic):
    """After resuming, the piles do not show what the log says, and no one card makes up the difference."""

    top: SymbolCard

    def text(self) -> str:
        return f"{self.top.name} does not follow from the last card that I saw. Type those that came before it."


@dataclass(frozen=True)
class NoMatch(Offer):
    """To draw or pass by key."""

    player: str
    turn: int

    def text(self) -> str:
        return f"No match, {self.player}?"
