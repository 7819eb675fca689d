"""The menus and forms that phones are shown, and their presses. Nothing that a phone sends is taken on trust."""

import secrets
import threading
import time
from collections.abc import Callable, Hashable
from itertools import count

from companion.core.fields import Json
from companion.errors import CompanionError
from companion.frames import Frame
from companion.session.base import StaleCommand
from companion.session.dialogs import Choice, Dialog, Form, Menu, Photo
from companion.web import dialog_json

_MOST_OPENED = 40


class Host:
    """Where a phone's presses are carried out. This one needs no screen, and the app has its own."""

    def perform(self, action: Callable[[], object]) -> object:
        return action()

    def take_result(self, place: Hashable, result: object) -> None:
        """A choice has been made at that place, or a form accepted. `result` is what is left for the laptop to open."""


class Remote:
    """Every phone shows the front dialog. One that a press opens is sent to that phone alone.

    Each has a revision, which a press names. It is retired once it has been acted on, so a repeat does nothing.
    """

    def __init__(self, on_change: Callable[[], object]) -> None:
        self.host = Host()
        self.front_json: Json | None = None
        self.last_used = time.monotonic()
        self._on_change = on_change
        self._lock, self._one_press = threading.RLock(), threading.Lock()
        run = secrets.token_hex(3)  # An open page may still hold a revision of the last run.
        self._revisions = (f"{run}-{number}" for number in count())
        self._front: Dialog = Menu("", ())
        self._front_revision = self._place_name = ""
        self._place: Hashable = None
        self._opened: dict[str, Dialog] = {}
        self._photo_choices: dict[str, list[Choice]] = {}
        """Those of the latest front dialogs at this place, by their revisions."""

    @property
    def takes_photos(self) -> bool:
        return any(choice.on_photo for choice in self._front.choices)

    def show(self, front: Dialog, place: Hashable) -> None:
        """When the `place` changes, as from a game to the home screen, whatever phones had opened there is closed."""
        with self._lock:
            if is_elsewhere := place != self._place or not self._place_name:
                self._place, self._place_name, self._opened = place, next(self._revisions), {}
                self._photo_choices = {}
            if is_elsewhere or _meaning(front) != _meaning(self._front):
                self._front_revision = next(self._revisions)
            self._front = front
            self._publish()

    def press(self, seen: str, number: int) -> Json | None:
        """Gives the dialog that the choice opens, if it opens one."""

        def act() -> object:
            dialog, place = self._dialog(seen), self._place
            choices = dialog_json.choices_of(dialog)
            if not 0 <= number < len(choices) or not (do := choices[number].do):
                raise CompanionError("That cannot be chosen now.")
            result = do()
            is_submitted = isinstance(dialog, Form) and choices[number] is dialog.choices[0]
            if is_submitted or not (isinstance(result, Dialog) or choices[number].look == "buzzer"):
                self._retire(seen)
                self.host.take_result(place, None if isinstance(result, Dialog) else result)
            return result

        with self._one_press:
            self.last_used = time.monotonic()
            return self._open(self.host.perform(act))

    def enter(self, seen: str, key: str, sent: object) -> Json:
        """Gives the form as it then stands."""

        def act() -> None:
            form = self._dialog(seen)
            field = next((field for field in dialog_json.fields_of(form) if field.key == key), None)
            if field is None or not isinstance(form, Form):
                raise StaleCommand
            form.enter(key, dialog_json.value_sent(field, sent))

        with self._one_press:
            self.host.perform(act)
            return dialog_json.described(self._dialog(seen), seen)

    def photo_taker(self, seen: str, label: str) -> Callable[[Frame], Json | None]:
        """For the field or choice of that name, or else the first choice that takes one.

        A photo takes a while, so it goes to the choice as that was when it was pressed, which refuses it if need be.
        """
        pressed = self._photo_choices.get(seen)
        dialog = Menu("", pressed) if pressed else self._dialog(seen) if seen else self._front
        for field in dialog_json.fields_of(dialog):
            if isinstance(field, Photo) and field.key == label:
                prepare = field.prepare
                return lambda photo: self.enter(seen, label, prepare(photo))
        for choice in dialog_json.choices_of(dialog):
            if (take := choice.on_photo) and label in ("", choice.label):
                return lambda photo: self._open(take(photo))
        raise CompanionError("No photo is wanted now.", "Look at the page again.")

    def picture(self, name: str) -> Frame | None:
        with self._lock:
            dialogs = [self._front, *self._opened.values()]
        frames = (frame for dialog in dialogs for frame in dialog_json.frames_of(dialog))
        return next((frame for frame in frames if dialog_json.name_of(frame) == name), None)

    def _dialog(self, seen: str) -> Dialog:
        with self._lock:
            dialog = self._front if seen == self._front_revision else self._opened.get(seen)
        if dialog is None:
            raise StaleCommand
        return dialog

    def _open(self, result: object) -> Json | None:
        if not isinstance(result, Dialog):
            return None
        with self._lock:
            revision = next(self._revisions)
            self._opened = dict([*self._opened.items(), (revision, result)][-_MOST_OPENED:])
            return dialog_json.described(result, revision) | {"place": self._place_name}

    def _retire(self, revision: str) -> None:
        with self._lock:
            self._opened.pop(revision, None)
            if revision == self._front_revision:
                self._front_revision = next(self._revisions)
                self._publish()

    def _publish(self) -> None:
        if choices := [choice for choice in self._front.choices if choice.on_photo]:
            self._photo_choices = dict([*self._photo_choices.items(), (self._front_revision, choices)][-_MOST_OPENED:])
        self.front_json = dialog_json.described(self._front, self._front_revision) | {"place": self._place_name}
        self._on_change()


def _meaning(dialog: Dialog) -> object:
    """What a press depends on. A form stays the same one while it is filled in."""
    return dialog if isinstance(dialog, Form) else (dialog.about, [choice.label for choice in dialog.choices])
