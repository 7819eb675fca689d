"""All that a screen needs to draw one moment of a game, as frozen data that can be written as JSON.

Seats are counted from 0. A snapshot holds only cards that have been played, and never one that is in a hand.
"""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, is_dataclass

from companion.core.board import Details, ShownCard
from companion.core.fields import Json
from companion.core.game import Status
from companion.storage.trophy_news import Change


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
    changes: tuple[Change, ...] = ()
    """What the game changed in the trophy room."""
    note: str = ""
    """How a playoff or a shared win came about."""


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
    """The move's place in the game, from 0. It is None for a move that may have been missed, and for a card."""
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
    photos: int = 0
    """How many have been taken, in the snap mode."""
    house_rules: tuple[str, ...] = ()
    """A sentence for each that is on."""
    computer_seat: int | None = None

    @property
    def people(self) -> tuple[str, ...]:
        """The players who sit at the table."""
        return self.players[: self.computer_seat]

    def to_json(self) -> Json:
        return asdict(self)

    def cards(self) -> list[ShownCard]:
        """All that it shows."""
        return list(_cards_in(self))


def _cards_in(part: object) -> Iterator[ShownCard]:
    if isinstance(part, ShownCard):
        yield part
    elif isinstance(part, tuple) or is_dataclass(part):
        for inner in part if isinstance(part, tuple) else vars(part).values():
            yield from _cards_in(inner)
