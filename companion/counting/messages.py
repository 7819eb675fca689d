"""What a count says."""

from dataclasses import dataclass

from companion.core.announcements import Announcement
from companion.core.bonus_pile import BonusPile
from companion.core.cards import Card, SymbolCard
from companion.core.game import ending
from companion.core.lessons import Rules
from companion.core.plain_cards import is_plain
from companion.core.questions import Whereabouts
from companion.core.speech import Phrases, Span

RULES = Rules(
    ("Every symbol on every card in a bonus pile is one point, whatever its kind. The pile with the most wins.",),
    table="Spread the pile under the camera, or deal it card on card. Each card chimes as it is counted.",
    show="Hold up the cards one at a time. Each card chimes as it is counted.",
    keys="Type the first letters of each card's name, or its symbols, as in 3 hearts. Then press Enter.",
)
SHOW_THE_PILE = "Spread the pile under the camera, deal it card on card, or hold the cards up one by one."
ADD_TO_THE_PHOTO = "Add any card that the photo leaves out."
UNREAD_DECIDES = "There is no winner yet, because a card that was not read could change it."
COME_CLOSER = "The cards are too small to read. Come closer, or show fewer at a time."
SPREAD_OUT = "Cards lie on each other, and some may be hidden. Spread them out, and take the photo again."
NO_CARDS = "No card was found. Lay the cards apart on a plain table, and come closer."
_MOST_CANDIDATES = 3


def which_symbols(place: str, player: str = "") -> str:
    return f"Which symbols are on the card{f' of {player}' if player else ''} that was not read ({place})?"


def name_the_unread_card(player: str, place: str) -> str:
    return f"Type the card that was not read in {player}'s pile ({place}). If there was none, press −."


@dataclass(frozen=True)
class CardCounted(Announcement):
    kind = "read"
    card: SymbolCard
    pile: BonusPile

    def lines(self) -> list[str]:
        card = self.card.symbols.capitalize() if is_plain(self.card) else f"{self.card.name}: {self.card.symbols}"
        return [f"{card}. That makes {self.pile.symbols}."]

    def speech(self, phrases: Phrases) -> str:
        return f"{self.pile.symbols}."

    def outdates(self) -> tuple[Span, ...]:
        return ("news",)


@dataclass(frozen=True)
class CardUncounted(Announcement):
    """The last card has been taken off the count."""

    kind = "warning"
    card: SymbolCard
    pile: BonusPile

    def lines(self) -> list[str]:
        return [f"{self.card.name} is taken off. That leaves {self.pile.symbols}."]


@dataclass(frozen=True)
class CountedAlready(Announcement):
    kind = "warning"
    card: SymbolCard

    def lines(self) -> list[str]:
        return [f"{self.card.name} has been counted already."]


@dataclass(frozen=True)
class PossibleTwin(Announcement):
    """A counted card has moved, which a twin landing on it would also look like."""

    kind = "warning"
    card: SymbolCard

    def lines(self) -> list[str]:
        return [f"{self.card.name} has moved. If a twin landed on it, add one."]


@dataclass(frozen=True)
class CardNotCounted(Announcement):
    """A card in a pile could not be read."""

    kind = "warning"
    where: Whereabouts
    candidates: tuple[Card, ...]

    def lines(self) -> list[str]:
        maybe = " or ".join(card.name for card in self.candidates[:_MOST_CANDIDATES])
        return [f"A card ({self.where}) was not read or counted{f'; it may be {maybe}' if maybe else ''}."]


@dataclass(frozen=True)
class PictureAdvice(Announcement):
    kind = "warning"
    advice: str

    def lines(self) -> list[str]:
        return [self.advice]


@dataclass(frozen=True)
class PileFinished(Announcement):
    kind = "result"
    player: str
    """Empty if no players were named."""
    pile: str
    """In words: "12 symbols on 5 cards"."""

    def lines(self) -> list[str]:
        return [f"{self.player}'s pile has {self.pile}." if self.player else f"That pile has {self.pile}."]


@dataclass(frozen=True)
class PilesJudged(Announcement):
    kind = "result"
    winners: tuple[str, ...]
    """Empty while an unread card could change them."""

    def lines(self) -> list[str]:
        return [ending(self.winners) or UNREAD_DECIDES]


@dataclass(frozen=True)
class CountRestarted(Announcement):
    kind = "result"

    def lines(self) -> list[str]:
        return ["A new count begins."]


@dataclass(frozen=True)
class CountSaved(Announcement):
    kind = "result"
    game_id: int

    def lines(self) -> list[str]:
        return [f"Saved to the history as game {self.game_id}."]
