"""Small windows over a screen: something to read, a menu, or a form."""

from typing import Any, ClassVar, TypeVar

from rich.text import Text
from textual import events, on
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen, Screen
from textual.widgets import Button, Input, OptionList
from textual.widgets.option_list import Option

from companion.errors import CompanionError
from companion.session.dialogs import Choice, Dialog, Form, Menu
from companion.tui.widgets.form_fields import FormFields
from companion.tui.widgets.picture import Picture
from companion.tui.widgets.words import Words

_Result = TypeVar("_Result")


class Offering(Screen[_Result]):
    """A screen whose choices a phone can make too."""

    def offer(self) -> Dialog | None:
        """With None, phones go on showing the choices of the screen beneath."""
        return None

    def take_result(self, result: object) -> None:
        """A phone has made one of the choices, and this is what its action returned."""
        if isinstance(result, Screen):
            self.come_forward()
            self.app.push_screen(result)

    def come_forward(self) -> None:
        """Close whatever is open over this screen, as when a phone leaves it."""
        while self in self.app.screen_stack[:-1]:
            self.app.pop_screen()


def open_result(app: App[Any], result: object) -> None:
    """Open what an action has returned, if that is a menu, a form or a screen."""
    if isinstance(result, Menu):
        app.push_screen(MenuScreen(result))
    elif isinstance(result, Form):
        app.push_screen(FormScreen(result))
    elif isinstance(result, Screen):
        app.push_screen(result)


def choose(app: App[Any], choice: Choice) -> None:
    try:
        open_result(app, choice.do() if choice.do else None)
    except CompanionError as error:
        app.notify(str(error), severity="error", markup=False, timeout=8)


def with_keys(menu: Menu) -> dict[str, Choice]:
    """The choices that the laptop can make, by their keys."""
    choices = (choice for choice in menu.choices if choice.do)
    return {choice.key or str(number): choice for number, choice in enumerate(choices, 1)}


def option_for(key: str, choice: Choice) -> Option:
    return Option(Text(f" {key}  {': '.join(filter(None, (choice.label, choice.laptop_detail or choice.detail)))}"))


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


class DialogScreen(Offering[bool], ModalScreen[bool]):
    """Dismissed with True once something has been chosen or accepted."""

    def __init__(self, dialog: Dialog) -> None:
        super().__init__(classes="dialog")
        self.dialog = dialog

    def offer(self) -> Dialog | None:
        return self.dialog if self.dialog.shared else None

    def take_result(self, result: object) -> None:
        self.close()
        open_result(self.app, result)

    def close(self) -> None:
        self.come_forward()
        if self.is_active:
            self.dismiss(True)


class FormScreen(DialogScreen):
    """Stays open, with the reason, for as long as the form's action refuses its values."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss(False)", "Cancel"),
        Binding("up", "app.focus_previous", "Field above", key_display="↑"),
        Binding("down", "app.focus_next", "Field below", key_display="↓"),
    ]
    dialog: Form

    def on_mount(self) -> None:
        self.dialog.choices.append(Choice("Cancel", lambda: None, look="tool"))  # For a phone, which has no Esc.
        self.dialog.refresh()

    def compose(self) -> ComposeResult:
        with Vertical(classes="box") as box:
            box.border_title = Content(self.dialog.title)
            yield Words(self.dialog.text, classes="hint")
            yield FormFields(self.dialog)
            yield Words(id="error", classes="error")
            with Horizontal(classes="buttons"):
                yield Button(Content(f"{self.dialog.choices[0].label} (Enter)"), "primary", compact=True, id="ok")
                yield Button("Cancel (Esc)", compact=True, action="screen.dismiss(False)")

    @on(Input.Submitted)
    @on(Button.Pressed)
    def _submit(self) -> None:
        if not self.is_active:
            return
        try:
            result = self.query_one(FormFields).submit()
        except CompanionError as error:
            self.query_one("#error", Words).show(str(error))
        else:
            self.take_result(result)


class MenuScreen(DialogScreen):
    """A choice is made with its key, or with the arrows and Enter."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss(False)", "Cancel")]
    AUTO_FOCUS = "OptionList"
    dialog: Menu

    def compose(self) -> ComposeResult:
        with Vertical(classes="box") as box:
            box.border_title, box.border_subtitle = Content(self.dialog.title), "Esc back"
            if self.dialog.text:
                yield Words(self.dialog.text, classes="hint")
            yield from (Picture() for _ in self.dialog.pictures)
            yield OptionList(*(option_for(*keyed) for keyed in with_keys(self.dialog).items()))

    def on_mount(self) -> None:
        for widget, picture in zip(self.query(Picture), self.dialog.pictures, strict=True):
            widget.show(picture.frame)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._choose(list(with_keys(self.dialog).values())[event.option_index])

    def on_key(self, event: events.Key) -> None:
        if choice := with_keys(self.dialog).get(event.key):
            self._choose(choice)

    def _choose(self, choice: Choice) -> None:
        if self.is_active:
            self.close()
            choose(self.app, choice)
