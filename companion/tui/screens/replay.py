"""One game move by move, where any move can be corrected and the game voided."""

from collections.abc import Callable, Hashable
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Footer, OptionList

from companion.actions.scoring import outcome
from companion.core.match import AnyMatch
from companion.errors import CompanionError
from companion.session import commands
from companion.session.base import Update
from companion.session.corrections import Correction
from companion.session.dialogs import Dialog, Form
from companion.session.game_session import GameSession
from companion.session.notices import NotSaved
from companion.tui.screens.game_page import GamePage
from companion.tui.screens.jobs import results_form
from companion.tui.theme import DIM, RED
from companion.tui.widgets.dialogs import FormScreen, open_result
from companion.tui.widgets.words import Words


class ReplayScreen(GamePage):
    about = "A move can be corrected, inserted or removed, and what follows is worked out again."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "correct", "Correct", priority=True),
        Binding("i", "insert", "Insert"),
        Binding("delete,x", "strike", "Remove", key_display="x"),
        Binding("ctrl+z", "undo", "Undo"),
        Binding("v", "void", "Void"),
        Binding("p", "results", "Print"),
        Binding("escape", "leave", "Back"),
    ]

    def __init__(self, session: GameSession, *, is_borrowed: bool = False) -> None:
        """A borrowed session is the table screen's, on which play goes on."""
        super().__init__(session, is_borrowed=is_borrowed)
        self._game = session.saved_game()

    @property
    def _match(self) -> AnyMatch:
        return self._game.match

    def compose(self) -> ComposeResult:
        yield Words(id="heading", classes="heading")
        yield OptionList(markup=False)
        yield Words(id="details")
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._show(0 if self._match.status == "finished" else len(self._match.moves) - 1)

    def offer(self) -> Dialog | None:
        return None if self.is_borrowed else super().offer()

    def hear(self, update: Update) -> None:
        for said in update.said:
            if isinstance(said.announcement, NotSaved):
                self.complain(said.text)
        if len(self.session.saved_game().match.log) != len(self._match.log):
            self._show(self._index or 0)

    def _show(self, index: int) -> None:
        self._game = self.session.saved_game()
        game, match, moves = self._game, self._match, self.query_one(OptionList)
        heading = [
            match.state.title,
            game.started[:16].replace("T", " "),
            "VOID" if game.void else match.ending(),
        ]
        self.query_one("#heading", Words).show(" · ".join(filter(None, heading)))
        lines = [Text(f"{played + 1:>2}. {match.story(played)[0]}") for played in range(len(match.states) - 1)]
        if fault := match.fault:
            index = fault.index
            lines.append(Text(f"{index + 1:>2}. ! No longer legal: {fault.error.cause}", f"bold {RED}"))
            lines += [
                Text(f"{number + 1:>2}. Kept, until that is mended.", DIM)
                for number in range(index + 1, len(match.moves))
            ]
        moves.set_options(lines)
        moves.highlighted = min(index, len(lines) - 1) if lines else None
        self._show_details()

    def on_option_list_option_highlighted(self) -> None:
        self._show_details()

    def on_option_list_option_selected(self) -> None:
        self.action_correct()

    def _show_details(self) -> None:
        index, match = self._index, self._match
        if index is None:
            lines = outcome(match) if match.winners else ["Nothing has been played yet."]
        elif index + 1 < len(match.states):
            state = match.states[index + 1]
            scores = [
                f"{player}: {score}" for player, score in zip(state.players, state.scores(), strict=True) if score
            ]
            lines = [
                *match.story(index),
                "",
                " · ".join(scores),
                *(doubt.text for doubt in match.doubts if doubt.is_gap),
            ]
        else:
            lines = [match.fault_in_words, "Press Enter on it to correct it or allow it.", *outcome(match)[:1]]
        self.query_one("#details", Words).show("\n".join(lines))

    @property
    def _index(self) -> int | None:
        return self.query_one(OptionList).highlighted

    def _press(self, command: commands.Command, control: Hashable) -> None:
        try:
            self.send(command, control)
        except CompanionError as error:
            self.complain(error)
        self._show(self._index or 0)

    def _open_form(self, form_of: Callable[[Correction], Form]) -> None:
        if (index := self._index) is not None:
            form = form_of(Correction(self.session, self._match, index))
            self.app.push_screen(FormScreen(form), lambda _: self._show(self._index or 0))

    def action_correct(self) -> None:
        self._open_form(Correction.form)

    def action_insert(self) -> None:
        self._open_form(Correction.insertion_form)

    def action_strike(self) -> None:
        if (index := self._index) is not None:
            moves = len(self._match.moves)
            self._press(commands.Strike(index), "strike")
            if len(self._match.moves) < moves:
                self.notify("Removed. Ctrl+Z brings it back.")

    def action_undo(self) -> None:
        self._press(commands.Undo(), "undo")

    def action_void(self) -> None:
        self._press(commands.SetVoid(not self._game.void), "void")

    def action_results(self) -> None:
        open_result(self.app, results_form(self._game))
