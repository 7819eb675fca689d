"""What a screen, a page or a script can ask of a session. Seats are counted from 0."""

from dataclasses import dataclass

from companion.core.fields import Json


@dataclass(frozen=True)
class TypeLine:
    """A line such as "roc", "Ben: roc, saddle", or a card's id."""

    text: str


@dataclass(frozen=True)
class Answer:
    question: int
    """The id of the question that was on show."""
    number: int
    """Counted from 1."""


@dataclass(frozen=True)
class GiveRibbon:
    """The table says who won an event that was not read."""

    seat: int


@dataclass(frozen=True)
class Undo:
    """In a count, this takes off the last card."""


@dataclass(frozen=True)
class Redo:
    pass


@dataclass(frozen=True)
class Reveal:
    """Show the sums that are being held back for the children to add up."""


@dataclass(frozen=True)
class OfferCards:
    """What a typed line of cards means. Without a seat, they are the cards of whoever is awaited."""

    cards: tuple[str, ...]
    """Their ids."""
    seat: int | None = None


@dataclass(frozen=True)
class OfferNumber:
    """A number that was typed after a player's name, such as the size of her hand."""

    number: int
    seat: int


@dataclass(frozen=True)
class Correct:
    """Change the move of that index. The move is written as in a record, with the seats "1", "2"… for names."""

    index: int
    move: Json


@dataclass(frozen=True)
class Insert:
    """Put a missed move before the one of that index. It is written as for `Correct`."""

    index: int
    move: Json


@dataclass(frozen=True)
class Strike:
    index: int


@dataclass(frozen=True)
class SetCoach:
    on: bool


@dataclass(frozen=True)
class SetAddFirst:
    """Whether sums are held back, so that children can add them up first."""

    on: bool


@dataclass(frozen=True)
class SetVoid:
    """Whether the game is left out of the standings."""

    on: bool


@dataclass(frozen=True)
class AddCopy:
    """Count one more of the last card."""


@dataclass(frozen=True)
class NextPile:
    """This player's bonus pile is complete."""


@dataclass(frozen=True)
class SaveCount:
    """Save the players' counted piles as a finished game."""


@dataclass(frozen=True)
class EndOfSource:
    """A film or a set of photos has ended. The session sends this itself."""


@dataclass(frozen=True)
class AddCards:
    """Cards have been taught in the middle of a game."""

    deck: Json
    """The whole deck with them, as `decks.snapshots` writes it."""


TracedCommand = (
    Answer
    | GiveRibbon
    | Undo
    | Redo
    | OfferCards
    | OfferNumber
    | Correct
    | Insert
    | Strike
    | AddCopy
    | NextPile
    | EndOfSource
    | AddCards
)
"""The commands that can change a result, which a trace must therefore hold."""
Command = TracedCommand | TypeLine | Reveal | SetCoach | SetAddFirst | SetVoid | SaveCount
