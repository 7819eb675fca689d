"""A form's fields in the terminal. They follow the form, which a phone may be filling in too."""

from typing import Any, ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.message import Message
from textual.suggester import Suggester
from textual.widgets import Checkbox, Input, Select

from companion.core.cards import fold
from companion.dragged import typed_path
from companion.errors import CompanionError
from companion.session import dialogs
from companion.session.dialogs import Field, Form, Number, Photo, Pick, Remark, Tick
from companion.tui.widgets.words import Words

_TICKED = {True: "yes (Space changes it)", False: "no (Space changes it)"}
_LONGEST_TEXT = 2000


class FormFields(VerticalScroll, can_focus=False, inherit_bindings=False):
    class Changed(Message):
        """Here or on a phone."""

    def __init__(self, form: Form) -> None:
        super().__init__()
        self.form = form
        self._rows = {field.key: _Row(form, field) for field in form.fields}

    def compose(self) -> ComposeResult:
        yield from self._rows.values()

    def on_mount(self) -> None:
        self.form.watchers.append(self._follow_soon)

    def on_unmount(self) -> None:
        self.form.watchers.remove(self._follow_soon)

    def submit(self) -> object:
        """Gives what the form's action returns, or raises its refusal."""
        for row in self._rows.values():
            row.enter(is_final=True)  # Its last change may still be in the queue.
        action = self.form.choices[0].do
        assert action
        return action()

    def _follow_soon(self) -> None:
        self.call_later(self._follow)

    async def _follow(self) -> None:
        fields = {field.key: field for field in self.form.fields}
        for key in self._rows.keys() - fields.keys():
            await self._rows.pop(key).remove()
        for place, (key, field) in enumerate(fields.items()):
            if key not in self._rows:
                self._rows[key] = _Row(self.form, field)
                await self.mount(self._rows[key], before=place if place < len(self.children) else None)
                if not field.label and isinstance(field, dialogs.Text):  # It belongs to the option just chosen.
                    self.call_after_refresh(self._rows[key].query_one(Input).focus)
        for field in self.form.fields:
            if field.key in self._rows:
                self._rows[field.key].show(field)
        self.post_message(self.Changed())


class _Stepper(Input):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("left", "step(-1)"), Binding("right", "step(1)")]
    field: Number

    def action_step(self, direction: int) -> None:
        self.value = str(self.field.nearest(self.field.value + direction * self.field.step))


class _KnownWords(Suggester):
    def __init__(self, field: dialogs.Text) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self._words = [word for words in field.known.values() for word in words]

    async def get_suggestion(self, value: str) -> str | None:
        last = value.rpartition(",")[2].lstrip()
        fits = (word for word in self._words if last and fold(word).startswith(fold(last)))
        return next((value + word[len(last) :] for word in fits), None)


class _Row(Horizontal):
    def __init__(self, form: Form, field: Field) -> None:
        super().__init__(classes="remark" if isinstance(field, Remark) else "field")
        self._form, self._field = form, field
        self._label, self._note, self._control = Words(classes="label"), Words(classes="note"), _control_for(field)
        self._exchanged = field.value if isinstance(field, Pick) else self._held()
        """What the control held when it and the form last agreed. Typing may have run ahead of the form since."""

    def compose(self) -> ComposeResult:
        yield from (self._label, self._control, self._note)

    def on_mount(self) -> None:
        self.show(self._field)

    def show(self, field: Field) -> None:
        before, self._field, control = self._field, field, self._control
        self._label.show(field.label)
        self._note.show(_note_on(field))
        if isinstance(control, Words):
            control.show(str(field.value))
            self.display = bool(field.value)
            return
        if isinstance(control, _Stepper) and isinstance(field, Number):
            control.field = field
        with self.prevent(Input.Changed, Select.Changed, Checkbox.Changed):
            if isinstance(control, Select) and _options(field) != _options(before):
                control.set_options(_options(field))
                control.value = self._exchanged = str(field.value)
                # Select keeps its old label when the value is the same as before.
                control.mutate_reactive(Select.value)  # type: ignore[misc]
            wanted: Any = str(field.value) if isinstance(field, Number) else field.value
            is_being_typed = self._held() != self._exchanged or (isinstance(field, Number) and control.has_focus)
            if not isinstance(field, Photo) and not is_being_typed and wanted != self._exchanged:
                control.value = self._exchanged = wanted
        if isinstance(control, Checkbox):
            control.label = _TICKED[control.value]

    @on(Input.Changed)
    @on(Select.Changed)
    @on(Checkbox.Changed)
    def _changed(self) -> None:
        self.enter(is_final=False)

    def on_input_blurred(self) -> None:
        self.show(self._field)

    def enter(self, *, is_final: bool) -> None:
        """A photo's path, and a number that is out of range, are judged only when the form is submitted."""
        if not self._control.is_mounted:
            return
        field, held = self._field, self._held()
        if is_final and isinstance(field, Number) and held != str(field.nearest(_whole(held, field))):
            steps = f", in steps of {field.step}" * (field.step > 1)
            raise CompanionError(f"{field.label} cannot be {held!r}.", f"It is {field.least} to {field.most}{steps}.")
        if held == self._exchanged or (isinstance(field, Photo) and not is_final):
            return
        value = _whole(held, field) if isinstance(field, Number) else held
        if isinstance(field, Photo):
            value = _photo(held, field)
        self._exchanged = held
        self._form.enter(field.key, value)

    def _held(self) -> Any:
        return None if isinstance(self._control, Words) else self._control.value


def _control_for(field: Field) -> Input | Select[str] | Checkbox | Words:
    look: dict[str, Any] = {"id": field.name or None, "classes": "value", "compact": True}
    match field:
        case Remark():
            return Words(field.value, classes="hint")
        case Tick():
            return Checkbox(_TICKED[field.value], field.value, **look)
        case Pick():
            return Select(_options(field), value=field.value, allow_blank=False, **look)
        case Number():
            return _Stepper(str(field.value), restrict="-?[0-9]{0,6}", **look)
        case Photo():
            return Input(placeholder="drag a photo here, or type its path", max_length=_LONGEST_TEXT, **look)
    return Input(field.value, field.hint, suggester=_KnownWords(field), max_length=_LONGEST_TEXT, **look)


def _options(field: Field) -> list[tuple[Text, str]]:
    return [(Text(label), value) for label, value in field.options.items()] if isinstance(field, Pick) else []


def _note_on(field: Field) -> str:
    if isinstance(field, Number):
        return f" ← {field.least} to {field.most} →"
    return " ✓ taken" if isinstance(field, Photo) and field.value is not None else ""


def _whole(text: str, field: Number) -> int:
    return int(text) if text.removeprefix("-").isdecimal() else field.least


def _photo(path: str, field: Photo) -> object:
    from companion.sources.photos import READ_AT, load_photo

    return field.prepare(load_photo(typed_path(path.strip()), READ_AT)) if path.strip() else None
