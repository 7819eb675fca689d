"""What a count shows of itself."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from companion.core.board import Details, ShownSymbolCard, Term
from companion.core.cards import Deck, counted_symbols
from companion.core.speech import Phrases

_MOST_SYMBOLS = 5
"""On one card, for the totals that the voice has ready."""


@dataclass(frozen=True)
class Mark:
    """One card in the last photo."""

    corners: tuple[tuple[float, float], ...]
    """As shares of the photo's width and height."""
    count: int | None
    """Of its symbols; None while it is unread."""
    is_asked: bool
    """Whether it is the unread card that the next typed one stands for."""


@dataclass(frozen=True)
class CountDetails(Details):
    """The bonus pile that is being counted."""

    seat: int | None
    """Whose it is. None when no players were named, and once every pile is counted."""
    cards: tuple[ShownSymbolCard, ...]
    symbols: int
    by_symbol: tuple[Term, ...]
    unread: tuple[str, ...]
    """Where in the picture each card lay that could not be read."""
    can_save: bool
    """Whether the counted piles can now be saved as a game."""
    photo: int = 0
    """The number of the last photo of this pile; 0 if it has none."""
    marks: tuple[Mark, ...] = ()
    asked: str = ""
    """Which unread card the next typed one stands for, as a question; empty if there is none."""
    guess: str = ""
    """The id of the card that it most looks like."""
    advice: str = ""
    """How to get a better picture."""
    untaught: int = 0
    """How many cards were read by their symbols alone, and could join the family's own."""
    kinds: tuple[str, ...] = field(init=False)
    """The words of `tally`, for the pages: "9 moons"."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "kinds", tuple(self.tally().values()))

    def tally(self) -> dict[str, str]:
        """For each symbol, how many there are in words."""
        return {term.label: counted_symbols(term.points, term.label) for term in self.by_symbol}

    def openings(self, players: Sequence[str], deck: Deck, phrases: Phrases) -> list[str]:
        return [f"{self.symbols + more}." for more in range(1, _MOST_SYMBOLS + 1)]
