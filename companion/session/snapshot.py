"""All that a screen needs to draw one moment of a game, as frozen data that can be written as JSON.

Seats are counted from 0. A snapshot holds only cards that have been played, and never one that is in a hand.
"""

from dataclasses import asdict, dataclass
from typing import Literal

from companion.rules.fields import Json
from companion.rules.game import Status


@dataclass(frozen=True)
class ShownCard:
    """A card on the scoreboard. `Session.deck.get(id)` gives the rest of it."""

    id: str
    name: str


@dataclass(frozen=True)
class ShownSymbolCard(ShownCard):
    symbol: str
    count: int
    symbols: str
    """In words: "3 hearts"."""


@dataclass(frozen=True)
class Term:
    """One part of a sum, or one of an event's modifiers."""

    points: int
    label: str


@dataclass(frozen=True)
class ShownEvent(ShownCard):
    type: str | None
    """None while a dealer's choice is still open."""
    dealers_choice: bool
    modifiers: tuple[Term, ...]
    home: int


@dataclass(frozen=True)
class ShownEntry:
    """One player's part in a Horse Show event."""

    seat: int
    state: Literal["idle", "awaited", "entered", "sits out", "watching"]
    """She is "idle" when no event is open or it was not read, and "watching" when she is not in the playoff."""
    horse: ShownCard | None = None
    assists: tuple[ShownCard, ...] = ()
    terms: tuple[Term, ...] = ()
    """Her sum, the horse's own value first. It is empty until the result is announced."""
    total: int | None = None
    tb: int | None = None
    """Given only when the top total is shared."""
    idle_assists: tuple[ShownCard, ...] = ()
    """Those of `assists` that score nothing, because they are for another type of event."""


@dataclass(frozen=True)
class HorseShowDetails:
    """The open event, or else the last one until the next opens."""

    phase: Literal["waiting", "entering", "adding", "judged"]
    """It is "waiting" only before the first event, and "adding" while the sums are held back for the children."""
    number: int
    """From 1 to 12, or 13 for the playoff."""
    host: int
    event: ShownEvent | None
    """None before the first event, and for a ribbon that the table gave."""
    entries: tuple[ShownEntry, ...]
    """One for each seat."""
    winner: int | None = None
    by: str | None = None
    """How it was won: "points", "tie-breaker", "ruling" or "table"."""
    ribbon_winners: tuple[int | None, ...] = ()
    """The seat that won each event so far."""
    ribbon_horses: tuple[ShownCard | None, ...] = ()
    """The horse that won each, where it is known."""


@dataclass(frozen=True)
class ShownStack:
    """One player's cards in Moonlight's Game."""

    seat: int
    card: ShownSymbolCard | None
    face_down: int
    bonus_cards: int
    bonus_symbols: int


@dataclass(frozen=True)
class MoonlightDetails:
    """The flip that is being made, or else the last one. Nothing here says whether its cards match."""

    number: int
    stacks: tuple[ShownStack, ...]
    tap: int | None
    """The seat that won this flip."""


@dataclass(frozen=True)
class LeonardoDetails:
    to_match: ShownSymbolCard | None
    on_turn: int | None
    """None once the game is over."""
    hands: tuple[int, ...]
    stacks: tuple[int, ...]


@dataclass(frozen=True)
class BellaDetails:
    card: ShownCard | None
    message: str


@dataclass(frozen=True)
class CountDetails:
    """The bonus pile that is being counted."""

    seat: int | None
    """Whose it is. None when no players were named, and once every pile is counted."""
    cards: tuple[ShownSymbolCard, ...]
    symbols: int
    by_symbol: tuple[Term, ...]
    unread: tuple[str, ...]
    """Where in the picture each card lay that could not be read."""
    can_save: bool
    """Whether the counted piles can now be saved as a Moonlight's game."""


Details = HorseShowDetails | MoonlightDetails | LeonardoDetails | BellaDetails | CountDetails


@dataclass(frozen=True)
class Placing:
    """How one player stands in this game."""

    seat: int
    player: str
    rank: int
    """1 is first, and players who are level share a rank."""
    score: int
    """Ribbons, symbols, or the cards left in her hand."""
    score_text: str
    award: str = ""
    """In the ceremony only: "Best horse"."""
    award_reason: str = ""


@dataclass(frozen=True)
class Ceremony:
    headline: str
    placings: tuple[Placing, ...]
    """In rank order."""


@dataclass(frozen=True)
class ShownQuestion:
    id: int
    """Goes back with the answer, so that an answer to an earlier question is refused."""
    text: str
    answers: tuple[str, ...]
    holds_play: bool
    """Otherwise it only says what a key can do in an ordinary turn."""
    about_unread_card: bool = False
    is_a_race: bool = False
    """Whether the answers are the players' taps, of which the first valid one counts and the others do nothing."""


@dataclass(frozen=True)
class ShownDoubt:
    """A move that stands as a guess until the table settles it, or a card that a count has left out."""

    index: int | None
    """The move's place in the game, from 0. In Horse Show that is also the place of its ribbon.

    It is None for a move that may have been missed, and for a card.
    """
    text: str
    """A short sentence: "The winner of Village Fair is in doubt: Ben is only a guess."."""


@dataclass(frozen=True)
class Snapshot:
    game: str
    """A game's key, "count" for a bonus pile, or "preview" while the camera is only being aimed."""
    title: str
    revision: str = ""
    """Names this state of the game. A command goes back with it, so that a stale one changes nothing."""
    mode: str = "table"
    players: tuple[str, ...] = ()
    status: Status = "playing"
    stage: str = ""
    """Where the game has got to: "Show 1 · Event 2"."""
    moves: int = 0
    details: Details | None = None
    standings: tuple[Placing, ...] = ()
    """In rank order."""
    prompt: str = ""
    """What the table should do next."""
    cues: tuple[str, ...] = ()
    """The same in a few words for large type, in several wordings from the longest to the shortest."""
    question: ShownQuestion | None = None
    doubts: tuple[ShownDoubt, ...] = ()
    undo: str = ""
    """What an undo would take back; empty if nothing."""
    redo: str = ""
    ribbon_seats: tuple[int, ...] = ()
    """Those to whom the table may now give the ribbon of an event that was not read."""
    ceremony: Ceremony | None = None
    """It begins a few seconds after the last move."""
    latest: str = ""
    """The last announcement, for a screen that joins late."""
    add_first: bool = False
    """Whether sums are held back for the children to add up."""
    coaching: bool = False
    coach_line: str = ""
    """What the coach said last, with a line for each tip."""
    source: str = ""
    """The name of the camera or the file."""
    trouble: str = ""
    """What is wrong with the camera, and what to do about it."""
    unsaved: str = ""
    """Why the last moves are not on the disk."""
    demo: bool = False

    def to_json(self) -> Json:
        return asdict(self)
