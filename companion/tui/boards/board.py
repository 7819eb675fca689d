"""What every game's board has in common."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content

from companion.core.board import ShownCard, ShownSymbolCard
from companion.core.cards import Card, Deck
from companion.session.snapshot import Snapshot
from companion.tui.theme import symbol_style
from companion.tui.widgets.big_text import BigText
from companion.tui.widgets.picture import Picture
from companion.tui.widgets.words import Words

_MOST_MARKS = 6


class Board(Vertical):
    has_cue: ClassVar[bool] = True
    """Whether the next instruction stands under it in large type."""

    def __init__(self, first: Snapshot) -> None:
        super().__init__()
        self.players = first.players
        self.buzzers = ""
        """A key for each seat that stands for its number."""

    def typed_keys(self) -> list[tuple[str, str]]:
        """For F1: what can be typed in this game alone."""
        return []

    def awaits_sums(self, snapshot: Snapshot) -> bool:
        """Whether a result is being held back for the children to add up."""
        return False

    def show(self, snapshot: Snapshot, deck: Deck) -> None:
        raise NotImplementedError


class PlayerPanel(Vertical):
    """One player: a card's picture where there is room, some lines, and her score in large type."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.border_title = Content(title)
        self.picture, self.words, self.score, self.caption = (
            Picture(),
            Words(classes="lines"),
            BigText(),
            Words(classes="caption"),
        )

    def compose(self) -> ComposeResult:
        yield from (self.picture, self.words, self.score, self.caption)

    def mark(self, note: str, *, lit: bool = False) -> None:
        if note != self.border_subtitle:
            self.border_subtitle = Content(note)
        self.set_class(lit, "lit")


def card_of(shown: ShownCard | None, deck: Deck) -> Card | None:
    return deck.get(shown.id) if shown else None


def symbols_text(card: ShownSymbolCard) -> Text:
    mark, colour = symbol_style(card.symbol)
    marks = " ".join(mark * min(card.count, _MOST_MARKS))
    return Text.assemble((f"{marks}\n{card.symbols}\n", f"bold {colour}"), card.name)
