"""The prize-giving: a rosette and an award for every player, in rank order."""

from collections.abc import Callable, Collection
from random import Random
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Footer

from companion.session.snapshot import Ceremony, Placing
from companion.tui.theme import CREAM, DIM, GOLD, ROSETTE_COLOURS, TYPE_COLOURS
from companion.tui.widgets.big_text import BigText
from companion.tui.widgets.rosette import Rosette
from companion.tui.widgets.words import Words

_PLACES = ("1st", "2nd", "3rd", "4th", "5th", "6th")
_FALL_SECONDS = 0.3
_CONFETTI_SHARE = 0.07
"""Of the cells."""


class _Confetti(Widget):
    def __init__(self) -> None:
        super().__init__()
        self._fallen = 0

    def on_mount(self) -> None:
        self.set_interval(_FALL_SECONDS, self._fall)

    def _fall(self) -> None:
        self._fallen += 1
        self.refresh()

    def render(self) -> Text:
        colours, text = list(TYPE_COLOURS.values()), Text(no_wrap=True)
        for row in range(self.size.height):
            chance = Random(self.region.y + row - self._fallen)
            for _ in range(self.size.width):
                is_confetti = chance.random() < _CONFETTI_SHARE
                text.append(
                    chance.choice("✦•*▪") if is_confetti else " ", chance.choice(colours) if is_confetti else ""
                )
            text.append("\n")
        return text


class CeremonyScreen(Screen[str]):
    """Dismissed with the action that the screen beneath is to run next."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "choose('again')", "Rematch"),
        Binding("s", "choose('save')", "Save as a game"),
        Binding("k", "choose('keep')", "Keep the cards", tooltip="Add the cards that were counted to the family's own"),
        Binding("p", "choose('results')", "Print the results"),
        Binding("h,enter", "choose('leave')", "Home"),
        Binding("escape", "dismiss('')", "Back", tooltip="Back to the table"),
        Binding("ctrl+z", "choose('undo')", "Undo the last move", show=False),
    ]

    def __init__(
        self, ceremony: Ceremony, actions: Collection[str], other_key: Callable[[str], None] | None = None
    ) -> None:
        """`other_key` gets the keys that mean nothing here."""
        super().__init__()
        self._ceremony, self._actions, self._other_key = ceremony, actions, other_key

    def on_key(self, event: events.Key) -> None:
        if self._other_key and event.key not in self.active_bindings:
            self._other_key(event.key)

    def compose(self) -> ComposeResult:
        placings = self._ceremony.placings
        winners = " + ".join(placing.player for placing in placings if placing.rank == 1)
        is_shared = sum(placing.rank == 1 for placing in placings) > 1
        yield _Confetti()
        yield BigText((winners, "A shared win!") if is_shared else (f"{winners} wins!", winners, "Champion!"), GOLD)
        yield Words(Text(self._ceremony.headline, "bold"))
        with Horizontal(id="podium"):
            for placing in placings:
                with Vertical():
                    yield Rosette(ROSETTE_COLOURS[placing.rank - 1], _PLACES[placing.rank - 1])
                    yield Words(_award_text(placing))
        yield _Confetti()
        yield Footer(compact=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "choose" or parameters[0] in self._actions

    def action_choose(self, action: str) -> None:
        if self.is_current:
            self.dismiss(action)


def _award_text(placing: Placing) -> Text:
    return Text.assemble(
        (placing.player, f"bold {GOLD if placing.rank == 1 else CREAM}"),
        (f"\n{placing.score_text}\n", DIM),
        (f"{placing.award}\n", f"bold {GOLD}"),
        placing.award_reason,
    )
