"""The grid of cards on the teaching screen: those that wait to be confirmed, and then those that are saved."""

from collections.abc import Collection, Sequence

from rich.text import Text
from textual.widgets import DataTable

from companion.core.cards import Card, Deck, EventType
from companion.decks.rows import Cells, cells_of
from companion.teaching.batch import NewCard
from companion.tui.theme import DIM, GOLD, GREEN, NIGHT

_UNSURE = f"bold {NIGHT} on {GOLD}"
_NAME_WIDTH = 16
_PREFIXES = {kind.value: kind[0].upper() for kind in EventType} | {"tb": "TB", "points": "+", "home": "home +"}


def cells_in_form(card: Card) -> Cells:
    return {column: str(cell) for column, cell in cells_of(card).items()}


def values_text(cells: Cells, unsure: Collection[str] = ()) -> Text:
    """All but a card's name, kind and type. An unsure value has a question mark, as well as its colour."""
    columns = (*_PREFIXES, "modifiers", "tags", "count", "symbol", "message")
    shown = (column for column in columns if cells.get(column) or column in unsure)
    return Text("; " if cells.get("kind") == "event" else " ").join(
        _marked(cells, column, unsure, _PREFIXES.get(column, "")) for column in shown
    )


def _marked(cells: Cells, column: str, unsure: Collection[str], prefix: str = "", width: int = 200) -> Text:
    cell = cells.get(column, "")
    cell = cell if len(cell) < width else cell[: width - 2] + "…"
    return Text(f"{prefix}{cell}?", _UNSURE) if column in unsure else Text(f"{prefix}{cell}")


class CardGrid(DataTable[Text]):
    def __init__(self) -> None:
        super().__init__(
            cursor_type="row", cursor_foreground_priority="renderable", cursor_background_priority="renderable"
        )
        self._cards: list[NewCard | Card] = []

    @property
    def chosen(self) -> NewCard | Card | None:
        return self._cards[self.cursor_row] if self._cards else None

    def show(self, new: Sequence[NewCard], deck: Deck, chosen: NewCard | Card | None) -> None:
        """The cursor goes to `chosen`, or else stays where it is."""
        row = self.cursor_row
        self._cards = [*new, *deck]
        kinds = () if deck.cards and deck.kind == "symbols" else ("kind", "event")
        self.clear(columns=True)
        self.add_columns("", "Name", *("Kind", "Type")[: len(kinds)], "Values")
        for card in self._cards:
            if not isinstance(card, NewCard):
                mark, cells, unsure = Text("✓", GREEN), cells_in_form(card), list[str]()
            elif card.proposal.needs_form:
                mark, cells, unsure = Text("?", _UNSURE), {"name": card.proposal.cells.get("name", "")}, ["name"]
            else:
                cells, unsure = card.proposal.cells, card.proposal.unsure
                mark = Text("?", _UNSURE) if unsure else Text("·")
            is_blank = isinstance(card, NewCard) and card.proposal.needs_form
            self.add_row(
                mark,
                _marked(cells, "name", unsure, width=_NAME_WIDTH),
                *(_marked(cells, column, unsure) for column in kinds),
                Text("to be typed in", DIM) if is_blank else values_text(cells, unsure),
            )
        self.move_cursor(row=self._cards.index(chosen) if chosen and chosen in self._cards else row)
