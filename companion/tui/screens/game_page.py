"""What the screens of one game share: its rules, and a question before a game that is not saved is left."""

from collections.abc import Callable

from companion.core.prompts import mode_named
from companion.dragged import typed_path
from companion.games.registry import rules_text
from companion.session.dialogs import Choice, Form, Menu, Text, Values
from companion.session.game_session import GameSession
from companion.storage.record_files import spare_path
from companion.tui.base import SessionPage
from companion.tui.widgets.dialogs import MenuScreen


class GamePage(SessionPage[GameSession]):
    def rules(self) -> str:
        return rules_text(self.session.snapshot.game, mode_named(self.session.snapshot.mode))

    def before_leaving(self, leave: Callable[[], object]) -> None:
        if self.is_borrowed or self.session.save():
            leave()
        else:
            self.app.push_screen(UnsavedScreen(_unsaved_menu(self.session, leave)))


class UnsavedScreen(MenuScreen):
    """Quitting from here does not ask again."""


def _unsaved_menu(session: GameSession, leave: Callable[[], object]) -> Menu:
    def write(values: Values) -> None:
        session.write_record(typed_path(values["File"]))
        leave()

    def ask_where() -> Form:
        hint = "“Score a record” on the home screen adds it to the history later."
        return Form("Save a record", [Text("File", str(spare_path(session.saved_game())))], write, hint)

    choices = [
        Choice("Save a record elsewhere", ask_where, key="s", laptop_only=True),
        Choice("Leave anyway", leave, key="l"),
        Choice("Stay", lambda: None, key="y"),
    ]
    spare = session.saved_game().spare
    kept = f"Its record is in {spare}." if spare else "If you leave anyway, its record is printed when the app closes."
    return Menu("This game is not saved", choices, f"{session.snapshot.unsaved}\n{kept}", shared=True)
