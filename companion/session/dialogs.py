"""Menus and forms as data. The terminal and the phone both draw these, so a choice's logic is written once.

An action may return another menu or form, which opens on the device that pressed it. To refuse, it raises
CompanionError, whose text that device shows.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Literal

from companion.frames import Frame
from companion.sightings import Point

Values = Mapping[str, Any]
"""What a form's fields hold, by their keys."""
Look = Literal["line", "main", "answer", "tile", "tool", "buzzer"]
"""How a phone draws a choice. A buzzer's menu stays open, and takes any number of presses."""


@dataclass(frozen=True)
class Choice:
    label: str
    do: Callable[[], object] | None = None
    """With nothing to do, the choice is shown dimmed."""
    _: KW_ONLY
    detail: str = ""
    laptop_detail: str = ""
    """In place of `detail` there."""
    key: str = ""
    """On the laptop. Without one, it is chosen by its number."""
    look: Look = "line"
    laptop_only: bool = False
    """Whatever names a file must be, since a phone may not reach the laptop's disk."""
    link: str = ""
    """A page that the phone opens in place of `do`."""
    on_photo: Callable[[Frame], object] | None = None
    """Gets a photo from the phone's camera, on a thread that is not the screen's."""


@dataclass(frozen=True)
class Outline:
    corners: Sequence[Point]
    """As shares of the picture's width and height."""
    label: str
    tone: Literal["read", "unread", "asked", "seat"] = "read"


@dataclass(frozen=True, eq=False)
class Illustration:
    frame: Frame
    description: str
    outlines: Sequence[Outline] = ()
    tap: str = ""
    """The label of the choice that a tap on it makes."""


@dataclass(frozen=True)
class Menu:
    title: str
    choices: Sequence[Choice]
    text: str = ""
    _: KW_ONLY
    pictures: Sequence[Illustration] = ()
    about: Hashable = None
    """The state that it was made for. A press that was meant for another state is refused."""
    shared: bool = False
    """Whether phones show it too while it is open on the laptop."""


@dataclass(frozen=True)
class _Field:
    label: str
    _: KW_ONLY
    name: str = ""
    laptop_only: bool = False

    @property
    def key(self) -> str:
        return self.name or self.label


@dataclass(frozen=True)
class Text(_Field):
    value: str = ""
    hint: str = ""
    _: KW_ONLY
    known: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Words that the laptop completes and the phone lists, under their headings."""
    only_known: bool = False
    many: bool = False
    """Whether it holds a list, with commas between."""


@dataclass(frozen=True)
class Number(_Field):
    value: int
    least: int
    most: int
    step: int = 1

    def nearest(self, wanted: int) -> int:
        steps = (min(max(wanted, self.least), self.most) - self.least) // self.step
        return self.least + max(0, steps) * self.step


@dataclass(frozen=True)
class Pick(_Field):
    options: Mapping[str, str]
    """Each label with the value that it stands for."""
    value: str = ""
    _: KW_ONLY
    laptop_options: Collection[str] = ()
    """The values that a phone may not choose."""


@dataclass(frozen=True)
class Tick(_Field):
    value: bool = False


@dataclass(frozen=True, eq=False)
class Photo(_Field):
    """The phone takes it with its camera, and the laptop reads it from a file."""

    value: Frame | None = None
    _: KW_ONLY
    prepare: Callable[[Frame], Frame] = lambda photo: photo
    """Makes the value of a photo as soon as that is taken, or refuses it."""


@dataclass(frozen=True)
class Remark(_Field):
    """A line to read, such as how many points are left. Its `value` is the text."""

    value: str = ""


Field = Text | Number | Pick | Tick | Photo | Remark


class Form:
    """It holds what has been entered, so the laptop and a phone can fill in the same one.

    `fields` may be a generator function, which runs again at every change. It is given the values so far, and each
    field that it yields is among them at once, so a later field can depend on an earlier one.
    """

    def __init__(
        self,
        title: str,
        fields: Sequence[Field] | Callable[[Values], Iterable[Field]],
        accept: Callable[[Values], object],
        text: str = "",
        *,
        button: str = "OK",
        others: Sequence[Choice] = (),
        shared: bool = False,
    ) -> None:
        self.title, self.text, self.shared = title, text, shared
        self.choices = [Choice(button, lambda: accept(self.values), look="main"), *others]
        self.fields: list[Field] = []
        """As they now stand, each with its present value."""
        self.watchers: list[Callable[[], object]] = []
        self._list_fields = fields if callable(fields) else lambda _: fields
        self._entered: dict[str, Any] = {}
        self.refresh()

    @property
    def values(self) -> Values:
        return {field.key: _value_of(field) for field in self.fields}

    def enter(self, key: str, value: object) -> None:
        self._entered[key] = value
        self.refresh()

    def refresh(self) -> None:
        values, fields = {**self.values, **self._entered}, []
        for blank in self._list_fields(values):
            fields.append(filled := _filled(blank, self._entered.get(blank.key, blank.value)))
            values[filled.key] = _value_of(filled)
        self.fields = fields
        for watcher in self.watchers.copy():
            watcher()


Dialog = Menu | Form


def _value_of(field: Field) -> object:
    return field.value.strip() if isinstance(field, Text) else field.value


def _filled(blank: Field, value: Any) -> Field:
    """An entry that another field's change has ruled out gives way to the nearest that is allowed."""
    if isinstance(blank, Number):
        value = blank.nearest(value)
    elif isinstance(blank, Pick):
        allowed = list(blank.options.values())
        value = next(option for option in (value, blank.value, *allowed) if option in allowed)
    return replace(blank, value=value)
