"""What the table should do next, as data. `session/sentences.py` puts it into words."""

from dataclasses import dataclass
from typing import Literal

from companion.rules.cards import Card, SymbolCard

Mode = Literal["table", "show", "keys"]
MODES: tuple[Mode, ...] = ("table", "show", "keys")


def mode_named(name: str) -> Mode:
    return next((mode for mode in MODES if mode == name), "table")


@dataclass(frozen=True)
class MendLog:
    """A correction has made a later move illegal."""

    fault: str


@dataclass(frozen=True)
class GameOver:
    winners: tuple[str, ...]


@dataclass(frozen=True)
class AwaitAnswer:
    """Every move has been played, but an open question could change the winner."""


@dataclass(frozen=True)
class LastCall:
    """The last flip may still be tapped for."""


@dataclass(frozen=True)
class LaySeat:
    """A player's place is not known yet."""

    seat: int
    player: str
    has_seat_cards: bool


@dataclass(frozen=True)
class OpenEvent:
    mode: Mode
    host: str
    which: Literal["first", "next", "playoff"]


@dataclass(frozen=True)
class AwaitCards:
    """The players who have still to lay a card on the table."""

    players: tuple[str, ...]
    left_lying: tuple[Card, ...] = ()
    """Their horses from the last event, which count only if they are laid again."""


@dataclass(frozen=True)
class CallHorse:
    """The player whose horse is to be held up or typed."""

    mode: Mode
    player: str
    assists_from: str = ""
    """The player before her, to whom a typed assist would still go."""


@dataclass(frozen=True)
class CallAssists:
    """A player who has held up her horse has time for assists."""

    player: str


@dataclass(frozen=True)
class AddingUp:
    """Every entry is in, and the cards are settling."""


@dataclass(frozen=True)
class CallFlip:
    shuffle_first: bool


@dataclass(frozen=True)
class CallCard:
    """The player whose flipped card is to be held up or typed."""

    mode: Mode
    player: str
    shuffle_first: bool


@dataclass(frozen=True)
class CallTurn:
    player: str
    to_match: SymbolCard | None
    """None until the start card has been turned up."""


@dataclass(frozen=True)
class CallDraw:
    """Bella's one card is awaited."""

    mode: Mode


Prompt = (
    MendLog
    | GameOver
    | AwaitAnswer
    | LastCall
    | LaySeat
    | OpenEvent
    | AwaitCards
    | CallHorse
    | CallAssists
    | AddingUp
    | CallFlip
    | CallCard
    | CallTurn
    | CallDraw
)
