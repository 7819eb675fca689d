"""The Leonardo board: whose turn it is and the card to match, in large type."""

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from companion.core.cards import Deck
from companion.games.leonardo.board import LeonardoDetails
from companion.session.snapshot import Snapshot
from companion.tui.boards.board import Board, PlayerPanel, card_of
from companion.tui.theme import GOLD, symbol_style
from companion.tui.widgets.big_text import BigText
from companion.tui.widgets.picture import Picture


class LeonardoBoard(Board):
    has_cue = False

    def compose(self) -> ComposeResult:
        with Horizontal(id="turn"):
            yield Picture(id="card")
            with Vertical():
                yield BigText(id="player")
                yield BigText(id="to-match")
        with Horizontal(classes="panels"):
            yield from (PlayerPanel(name) for name in self.players)

    def typed_keys(self) -> list[tuple[str, str]]:
        return [("1", "Draw, or pass"), (f"{self.players[0]}: 5", "Correct a hand's size")]

    def show(self, snapshot: Snapshot, deck: Deck) -> None:
        turn = snapshot.details
        assert isinstance(turn, LeonardoDetails)
        card, player = turn.to_match, "" if turn.on_turn is None else self.players[turn.on_turn]
        picture = self.query_one("#card", Picture)
        picture.show_card(card_of(card, deck))
        picture.set_class(card is None, "empty")
        self.query_one("#player", BigText).show((f"{player}'s turn", player) if player else snapshot.cues, GOLD)
        to_match = self.query_one("#to-match", BigText)
        to_match.show(card.symbols if card else "Turn one up", symbol_style(card.symbol if card else "")[1])
        for seat, panel in enumerate(self.query(PlayerPanel)):
            panel.score.show(str(turn.hands[seat]))
            panel.caption.show(f"stack {turn.stacks[seat]}")
            panel.mark("▶ turn" if seat == turn.on_turn else "in hand", lit=seat == turn.on_turn)
