"""Small windows over a screen: something to read, or a few fields to fill in."""

from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button, Checkbox, Input, OptionList

from companion.errors import CompanionError
from companion.tui.widgets.words import Words

_TICKED = {True: "yes (Space changes it)", False: "no (Space changes it)"}


class Note(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,enter,q", "dismiss", "Close")]

    def __init__(self, title: str, text: str | Text) -> None:
        super().__init__(classes="dialog")
        self._title, self._text = title, text

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="box") as box:
            box.border_title, box.border_subtitle = Content(self._title), "↑↓ scroll · Esc close"
            yield Words(self._text)

    def on_click(self) -> None:
        self.dismiss()


class Form(ModalScreen[bool]):
    """Stays open, with the reason, for as long as `accept` refuses its values. Dismissed with True once accepted."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss(False)", "Cancel"),
        Binding("up", "app.focus_previous", "Field above", key_display="↑"),
        Binding("down", "app.focus_next", "Field below", key_display="↓"),
    ]

    def __init__(
        self, title: str, hint: str, fields: Mapping[str, str | bool], accept: Callable[[Sequence[str]], object]
    ) -> None:
        """A box that is not ticked gives "", and one that is gives "yes"."""
        super().__init__(classes="dialog")
        self._title, self._hint, self._fields, self._accept = title, hint, fields, accept

    def compose(self) -> ComposeResult:
        with Vertical(classes="box") as box:
            box.border_title = Content(self._title)
            yield Words(self._hint, classes="hint")
            for label, value in self._fields.items():
                with Horizontal(classes="field"):
                    yield Words(label, classes="label")
                    if isinstance(value, bool):
                        yield Checkbox(_TICKED[value], value, compact=True, classes="value")
                    else:
                        yield Input(value, compact=True, max_length=2000, classes="value")
            yield Words(id="error", classes="error")
            with Horizontal(classes="buttons"):
                yield Button("OK (Enter)", "primary", compact=True, id="ok")
                yield Button("Cancel (Esc)", compact=True, action="screen.dismiss(False)")

    def on_checkbox_changed(self, event: Checkbox.Changed) -> None:
        event.checkbox.label = _TICKED[event.value]

    def on_input_submitted(self) -> None:
        self._submit()

    def on_button_pressed(self) -> None:
        self._submit()

    def _submit(self) -> None:
        fields = [field for field in self.query(".value") if isinstance(field, Input | Checkbox)]
        values = [
            field.value.strip() if isinstance(field.value, str) else "yes" if field.value else "" for field in fields
        ]
        try:
            self._accept(values)
        except CompanionError as error:
            self.query_one("#error", Words).show(str(error))
        else:
            if self.is_current:
                self.dismiss(True)


class Menu(ModalScreen[None]):
    """A choice is made with its number, or with the arrows and Enter."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Cancel")]

    def __init__(self, title: str, choices: Mapping[str, Callable[[], object]]) -> None:
        super().__init__(classes="dialog")
        self._title, self._choices = title, choices

    def compose(self) -> ComposeResult:
        menu = OptionList(*(Text(f"{number} {label}") for number, label in enumerate(self._choices, 1)), classes="box")
        menu.border_title = Content(self._title)
        yield menu

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._choose(event.option_index)

    def on_key(self, event: events.Key) -> None:
        if event.key.isdecimal():
            self._choose(int(event.key) - 1)

    def _choose(self, index: int) -> None:
        if self.is_current and 0 <= index < len(self._choices):
            self.dismiss()
            list(self._choices.values())[index]()
