"""Bella's board: a horse and its message, and nothing else."""

from rich.text import Text
from textual.app import ComposeResult

from companion.core.cards import Deck
from companion.core.plain_cards import HELD_UP
from companion.games.bella.board import BellaDetails
from companion.session.snapshot import Snapshot
from companion.tui.boards.board import Board, card_of
from companion.tui.theme import DIM, GOLD
from companion.tui.widgets.big_text import BigSentence
from companion.tui.widgets.picture import Picture
from companion.tui.widgets.words import Words


class BellaBoard(Board):
    has_cue = False

    def compose(self) -> ComposeResult:
        yield Picture()
        yield BigSentence()
        yield Words(id="message")

    def show(self, snapshot: Snapshot, deck: Deck) -> None:
        drawn = snapshot.details
        assert isinstance(drawn, BellaDetails)
        # A card that was held up is in her hand, and we have no picture of it.
        is_held_up = bool(drawn.card and drawn.card.id.startswith(HELD_UP))
        self.query_one(Picture).display, self.query_one(BigSentence).display = not is_held_up, is_held_up
        self.query_one(Picture).show_card(None if is_held_up else card_of(drawn.card, deck))
        self.query_one(BigSentence).show(drawn.message)
        message = Text("☾  ·  ✦  ·  ☽", DIM)
        if drawn.card:
            message = Text.assemble((drawn.card.name, f"bold {GOLD}"), "\n\n", (drawn.message, "italic"))
        self.query_one(Words).show(message)
        self.screen.set_class(drawn.card is not None, "calm")
        # That class resizes the board as its words change, which can leave the message undrawn.
        self.call_after_refresh(self.query_one(Words).refresh, layout=True)
