"""The form for one card's values, beside its picture."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input

from companion.core.cards import DeckKind, fold
from companion.decks.rows import Cells
from companion.decks.spelling import Slip
from companion.decks.values import FORM_COLUMNS, SHOW_COLUMNS, completed
from companion.errors import CompanionError
from companion.frames import Frame
from companion.session.dialogs import Choice, Menu
from companion.teaching.deck_teacher import BadValues
from companion.tui.theme import GOLD
from companion.tui.widgets.dialogs import MenuScreen
from companion.tui.widgets.picture import Picture
from companion.tui.widgets.words import Words

_SYMBOL_KIND = "symbol"
_UNSURE = f"bold {GOLD}"
_HINTS = {
    "kind": "horse, assist or event (h, a, e)",
    "name": "as printed on the card",
    "event": "jumper, hunter, dressage, equitation",
    "tb": "the tie-breaker",
    "tags": "if any, such as grey, mare",
    "points": "the extra points",
    "home": "points for the home club, if any",
    "modifiers": "if any, such as Star +2, grey -1",
    "symbol": "such as heart; empty for none",
    "count": "how many symbols",
    "message": "if any",
}


def label_of(column: str, kind: str) -> str:
    if column == "event":
        return "Main event" if kind == "horse" else "Type"
    return {"tb": "TB", "home": "Home club", "modifiers": "Favours", "count": "How many"}.get(column, column.title())


class _Cell(Input):
    def __init__(self, column: str, value: str, hint: str, enter: Callable[[], object]) -> None:
        super().__init__(value, hint, compact=True, max_length=2000, id=column)
        self._enter = enter

    async def _on_key(self, event: events.Key) -> None:
        # Enter is taken here and not by its binding, which the keys typed just after it could overtake.
        if event.key == "enter":
            event.stop()
            event.prevent_default()
            self._enter()


class CardForm(ModalScreen[bool]):
    """Enter goes to the next field that is `unsure`, and saves after the last. Dismissed with True once saved."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "cancel", "Cancel"),
        Binding("up", "app.focus_previous", "Field above", key_display="↑"),
        Binding("down", "app.focus_next", "Field below", key_display="↓"),
    ]
    DEFAULT_CSS = """
    CardForm { align: center middle; background: $background; }
    CardForm #form { width: 100%; max-width: 136; padding: 0 1; border: round $accent; background: $surface; }
    CardForm #card { width: 1fr; height: 100%; margin-right: 1; }
    CardForm #fields { width: 2fr; max-width: 76; }
    CardForm .row { height: 1; }
    CardForm .row Words { width: 13; }
    CardForm .row Input { width: 1fr; }
    CardForm #advice { margin-bottom: 1; }
    CardForm #error { min-height: 1; }
    CardForm #close-up { height: 1fr; max-height: 16; }
    """

    def __init__(
        self,
        title: str,
        advice: str,
        picture: Frame | None,
        cells: Cells,
        deck_kind: DeckKind | None,
        save: Callable[[Cells], object],
        slips: Callable[[Cells], Sequence[Slip]],
        unsure: Collection[str] = (),
        close_ups: Mapping[str, Frame] | None = None,
    ) -> None:
        """An empty deck has no kind yet. `save` refuses values by raising CompanionError, and `slips` doubts them."""
        super().__init__()
        self._title, self._advice, self._picture, self._cells = title, advice, picture, cells
        self._deck_kind, self._save, self._close_ups = deck_kind, save, close_ups or {}
        self._unsure, self._slips = set(unsure), slips
        self._doubted: Cells = {}
        """The values that were last asked about. Given again, they are meant."""
        self._first_kind = "" if deck_kind == "symbols" else cells.get("kind") or None

    def compose(self) -> ComposeResult:
        hints = _HINTS | ({} if self._deck_kind else {"kind": "horse, assist, event or symbol"})
        with Horizontal(id="form") as box:
            box.border_title, box.border_subtitle = Content(self._title), "Enter next, then save · ↑↓ move · Esc cancel"
            yield Picture(id="card")
            with Vertical(id="fields"):
                yield Words(self._advice, id="advice")
                for column in dict.fromkeys([*SHOW_COLUMNS, *FORM_COLUMNS[""]]):
                    with Horizontal(classes="row", id=f"row-{column}"):
                        yield Words()
                        yield _Cell(column, self._cells.get(column, ""), hints.get(column, ""), self._enter)
                yield Words(id="error", classes="error")
                yield Picture(id="close-up")

    def on_mount(self) -> None:
        self.query_one("#card", Picture).show(self._picture)
        self._show_rows()
        self._go_to(self._next_unsure() or "name")

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.input.id == "kind":
            self._show_rows()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        self.query_one("#close-up", Picture).show(self._close_ups.get(event.widget.id or ""))

    def action_cancel(self) -> None:
        if all(cell.value == self._cells.get(cell.id or "", "") for cell in self.query(Input)):
            self.dismiss(False)
            return
        choices = [Choice("Go on typing", lambda: None), Choice("Drop it", lambda: self.dismiss(False))]
        self.app.push_screen(MenuScreen(Menu("What you have typed is not saved", choices)))

    def _cell(self, column: str) -> Input:
        return self.query_one(f"#{column}", Input)

    @property
    def _kind(self) -> str | None:
        """Empty for a symbol card, and None until it is known."""
        typed = fold(self._cell("kind").value)
        is_symbol = typed and _SYMBOL_KIND.startswith(typed.removesuffix("s") or typed)
        if self._deck_kind == "symbols" or (is_symbol and not self._deck_kind):
            return ""
        kind = completed({"kind": typed})["kind"]
        return kind if kind and kind in FORM_COLUMNS else None

    @property
    def _columns(self) -> tuple[str, ...]:
        own = () if self._kind is None else FORM_COLUMNS[self._kind]
        return own if self._deck_kind == "symbols" else tuple(dict.fromkeys(["kind", *own]))

    def _show_rows(self) -> None:
        kind, columns = self._kind or "", self._columns
        if self._kind is not None and kind != self._first_kind:  # what was read for another kind is no guide
            self._unsure |= set(columns) - {"kind"}
        self._cell("event").placeholder = _HINTS["event"] + (", choice" if kind == "event" else "")
        for row in self.query(".row"):
            column = (row.id or "").removeprefix("row-")
            row.display = column in columns
            if row.display:
                label = label_of(column, kind)
                row.query_one(Words).show(Text.assemble((f"{label} ?", _UNSURE)) if column in self._unsure else label)

    def _next_unsure(self) -> str | None:
        return next((column for column in self._columns if column in self._unsure), None)

    def _go_to(self, column: str) -> None:
        self.set_focus(self._cell(column))
        self._cell(column).select_all()

    def _enter(self) -> None:
        if self._kind is None:
            self._refuse(f"Kind: write {self._cell('kind').placeholder}.", "kind")
            return
        self._show_rows()
        self._first_kind = self._kind
        if self.focused and self.focused.id:
            self._unsure -= set(self._columns[: self._columns.index(self.focused.id) + 1])
        for column, cell in completed({key: self._cell(key).value for key in ("kind", "event")}).items():
            self._cell(column).value = _SYMBOL_KIND if column == "kind" and not self._kind else cell
        self._show_rows()
        if unsure := self._next_unsure():
            self._go_to(unsure)
        elif self.is_current:
            self._submit(self._kind)

    def _submit(self, kind: str) -> None:
        cells = {column: self._cell(column).value for column in FORM_COLUMNS[kind]}
        try:
            if cells != self._doubted and (slips := self._slips(cells)):
                self._doubted = cells
                raise BadValues({slips[0].column: f"{slips[0].cause} If it is right, press Enter."})
            self._save(cells)
        except BadValues as error:
            column, fault = next(iter(error.faults.items()))
            self._refuse(f"{label_of(column, kind)}: {fault}", column)
        except CompanionError as error:
            self._refuse(str(error), "name")
        else:
            self.dismiss(True)

    def _refuse(self, reason: str, column: str) -> None:
        self.query_one("#error", Words).show(reason)
        self._go_to(column if column in self._columns else "name")
