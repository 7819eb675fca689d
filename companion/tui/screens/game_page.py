"""What the screens of one game share: its rules, and a question before a game that is not saved is left."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import ModalScreen
from textual.widgets import Button

from companion.core.prompts import mode_named
from companion.dragged import typed_path
from companion.games.registry import rules_text
from companion.session.game_session import GameSession
from companion.storage.record_files import spare_path
from companion.tui.base import SessionPage
from companion.tui.widgets.dialogs import Form
from companion.tui.widgets.words import Words


class GamePage(SessionPage[GameSession]):
    def rules(self) -> str:
        return rules_text(self.session.snapshot.game, mode_named(self.session.snapshot.mode))

    def before_leaving(self, leave: Callable[[], object]) -> None:
        def answered(goes: bool | None) -> None:
            if goes:
                self.app.call_later(leave)

        if self.is_borrowed or self.session.save():
            leave()
        else:
            self.app.push_screen(UnsavedScreen(self.session), answered)


class UnsavedScreen(ModalScreen[bool]):
    """Dismissed with whether to leave the game."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "save", "Save a record somewhere else"),
        Binding("l", "dismiss(True)", "Leave anyway"),
        Binding("escape", "dismiss(False)", "Stay"),
    ]

    def __init__(self, session: GameSession) -> None:
        super().__init__(classes="dialog")
        self._session = session

    def compose(self) -> ComposeResult:
        with Vertical(classes="box") as box:
            box.border_title = "This game is not saved"
            yield Words(self._session.snapshot.unsaved, classes="hint")
            yield Words("If you leave anyway, its record is written or printed when the app closes.\n")
            with Horizontal(classes="buttons"):
                yield Button("Save a record elsewhere (S)", "primary", compact=True, action="screen.save")
                yield Button("Leave anyway (L)", compact=True, action="screen.dismiss(True)")
                yield Button("Stay (Esc)", compact=True, action="screen.dismiss(False)")

    def action_save(self) -> None:
        def write(values: Sequence[str]) -> None:
            self._session.write_record(typed_path(values[0]))

        def written(was_written: bool | None) -> None:
            if was_written:
                self.dismiss(True)

        hint = "`companion score FILE --save` adds the record to the history later."
        name = spare_path(self._session.saved_game())
        self.app.push_screen(Form("Save a record", hint, {"File": str(name)}, write), written)
