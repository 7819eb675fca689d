"""The Moonlight board. Every card is shown alike, so that nothing hints at a match."""

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from companion.core.cards import Deck, counted
from companion.games.moonlight.board import MoonlightDetails
from companion.games.moonlight.lessons import BUZZERS
from companion.session.snapshot import Snapshot
from companion.tui.boards.board import Board, PlayerPanel, card_of, symbols_text
from companion.tui.theme import CREAM, DIM, GOLD


class MoonlightBoard(Board):
    def __init__(self, first: Snapshot) -> None:
        super().__init__(first)
        self.buzzers = "" if first.mode == "keys" else BUZZERS[: len(self.players)]

    def compose(self) -> ComposeResult:
        with Horizontal(classes="panels"):
            for seat, name in enumerate(self.players):
                yield PlayerPanel(f"{seat + 1}{f'/{self.buzzers[seat]}' if self.buzzers else ''} {name}")

    def typed_keys(self) -> list[tuple[str, str]]:
        buzzers = [(" ".join(self.buzzers), "Each player's buzzer"), ("Space", "Start a card with such a letter")]
        return [(f"1-{len(self.players)}", "Who tapped first"), *(buzzers if self.buzzers else ())]

    def show(self, snapshot: Snapshot, deck: Deck) -> None:
        flip = snapshot.details
        assert isinstance(flip, MoonlightDetails)
        for panel, stack in zip(self.query(PlayerPanel), flip.stacks, strict=True):
            tapped = flip.tap == stack.seat
            card = symbols_text(stack.card) if stack.card else Text("\n… waiting\n", DIM)
            panel.picture.show_card(card_of(stack.card, deck))
            panel.words.show(Text.assemble(card, (f"\n{stack.face_down} left to flip", DIM)))
            panel.score.show(str(stack.bonus_symbols), GOLD if tapped else CREAM)
            panel.caption.show(f"bonus: {counted(stack.bonus_cards, 'card')}")
            panel.mark("★ FIRST ★" if tapped else "", lit=tapped)
