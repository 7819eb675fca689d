"""What a screen, a page or a script can ask of a session. Seats are counted from 0."""

from msgspec import Struct

from companion.core.fields import Json


class _Command(Struct, frozen=True, tag_field="do", forbid_unknown_fields=True):
    """A trace holds a command's fields, with the name of its class under "do". So neither may be renamed."""


class TypeLine(_Command, frozen=True):
    """A line such as "roc", "Ben: roc, saddle", or a card's id."""

    text: str


class Answer(_Command, frozen=True):
    question: int
    """The id of the question that was on show."""
    number: int
    """Counted from 1."""
    about: str = ""
    chosen: str = ""
    """The session fills these two in for the trace, as `answers` names the question and the choice."""


class GiveRibbon(_Command, frozen=True):
    """The table says who won an event that was not read."""

    seat: int


class Undo(_Command, frozen=True):
    """In a count, this takes off the last card."""


class Redo(_Command, frozen=True):
    pass


class Reveal(_Command, frozen=True):
    """Show the sums that are being held back for the children to add up."""


class Typing(_Command, frozen=True):
    """A line is being typed, so a result that waits for a last assist waits on."""


class OfferCards(_Command, frozen=True):
    """What a typed line of cards means. Without a seat, they are the cards of whoever is awaited."""

    cards: tuple[str, ...]
    """Their ids."""
    seat: int | None = None


class OfferNumber(_Command, frozen=True):
    """A number that was typed after a player's name, such as the size of her hand."""

    number: int
    seat: int


class Correct(_Command, frozen=True):
    """Change the move of that index. The move is written as in a record, with the seats "1", "2"… for names."""

    index: int
    move: Json


class Insert(_Command, frozen=True):
    """Put a missed move before the one of that index. It is written as for `Correct`."""

    index: int
    move: Json


class Strike(_Command, frozen=True):
    index: int


class SetCoach(_Command, frozen=True):
    on: bool


class SetAddFirst(_Command, frozen=True):
    """Whether sums are held back, so that children can add them up first."""

    on: bool


class SetVoid(_Command, frozen=True):
    """Whether the game is left out of the standings."""

    on: bool


class AddCopy(_Command, frozen=True):
    """Count one more of the last card."""


class NoCard(_Command, frozen=True):
    """What a count could not read is no card of the pile."""


class DropPhoto(_Command, frozen=True):
    """Take back all that the last photo added to a count, so that it can be taken again."""


class NextPile(_Command, frozen=True):
    """This player's bonus pile is complete."""


class SaveCount(_Command, frozen=True):
    """Save the players' counted piles as a finished game."""


class EndOfSource(_Command, frozen=True):
    """A film or a set of photos has ended. The session sends this itself."""


class AddCards(_Command, frozen=True):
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
    | NoCard
    | DropPhoto
    | NextPile
    | EndOfSource
    | AddCards
)
"""The commands that can change a result, which a trace must therefore hold."""
Command = TracedCommand | TypeLine | Typing | Reveal | SetCoach | SetAddFirst | SetVoid | SaveCount
