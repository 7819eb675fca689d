"""Bella's board: a horse and its message, and nothing else."""

from rich.text import Text
from textual.app import ComposeResult

from companion.core.cards import Deck
from companion.games.bella.board import BellaDetails
from companion.session.snapshot import Snapshot
from companion.tui.boards.board import Board, card_of
from companion.tui.theme import DIM, GOLD
from companion.tui.widgets.picture import Picture
from companion.tui.widgets.words import Words


class BellaBoard(Board):
    has_cue = False

    def compose(self) -> ComposeResult:
        yield Picture()
        yield Words(id="message")

    def show(self, snapshot: Snapshot, deck: Deck) -> None:
        drawn = snapshot.details
        assert isinstance(drawn, BellaDetails)
        self.query_one(Picture).show_card(card_of(drawn.card, deck))
        message = Text("☾  ·  ✦  ·  ☽", DIM)
        if drawn.card:
            message = Text.assemble((drawn.card.name, f"bold {GOLD}"), "\n\n", (drawn.message, "italic"))
        self.query_one(Words).show(message)
        self.screen.set_class(drawn.card is not None, "calm")
        # That class resizes the board as its words change, which can leave the message undrawn.
        self.call_after_refresh(self.query_one(Words).refresh, layout=True)
