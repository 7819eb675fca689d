"""The prize-giving: a rosette and an award for every player, in rank order, and then what is new in the trophy room."""

from collections.abc import Callable, Collection
from random import Random
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Footer

from companion.actions.league_tables import change_text
from companion.session.snapshot import Ceremony, Placing
from companion.tui.theme import CREAM, DIM, GOLD, ROSETTE_COLOURS, TYPE_COLOURS
from companion.tui.widgets.big_text import BigText
from companion.tui.widgets.dialogs import open_result
from companion.tui.widgets.rosette import Rosette
from companion.tui.widgets.words import Words

_PLACES = ("1st", "2nd", "3rd", "4th", "5th", "6th")
_PODIUM_SECONDS = 14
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

    DEFAULT_CSS = """
    CeremonyScreen #changes { display: none; height: auto; max-height: 16; margin: 0 2; border: round $accent; }
    CeremonyScreen.-tall #changes { max-height: 20; margin: 1 16; padding-bottom: 1; }
    CeremonyScreen.-tall #changes Words { margin-top: 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "choose('again')", "Rematch"),
        Binding("s", "choose('save')", "Save as a game"),
        Binding("k", "choose('keep')", "Keep the cards", tooltip="Add the cards that were counted to the family's own"),
        Binding("t", "turn", "Trophies", tooltip="Turn between the podium and what is new in the trophy room"),
        Binding("p", "results", "Print", tooltip="Print the results"),
        Binding("h,enter", "choose('leave')", "Home"),
        Binding("escape", "dismiss('')", "Back", tooltip="Back to the table"),
        Binding("ctrl+z", "choose('undo')", "Undo the last move", show=False),
    ]

    def __init__(
        self,
        ceremony: Ceremony,
        actions: Collection[str],
        other_key: Callable[[str], None] | None = None,
        *,
        results: Callable[[], object] | None = None,
    ) -> None:
        """`other_key` gets the keys that mean nothing here. `results` opens over the ceremony, which stays."""
        super().__init__()
        self._ceremony, self._actions, self._other_key, self._results = ceremony, actions, other_key, results

    def on_mount(self) -> None:
        self._turning = self.set_timer(_PODIUM_SECONDS, self.action_turn, pause=not self._ceremony.changes)

    def on_key(self, event: events.Key) -> None:
        if self._other_key and event.key not in self.active_bindings:
            self._other_key(event.key)

    def compose(self) -> ComposeResult:
        placings = self._ceremony.placings
        winners = " + ".join(placing.player for placing in placings if placing.rank == 1)
        is_shared = sum(placing.rank == 1 for placing in placings) > 1
        yield _Confetti()
        yield BigText((winners, "A shared win!") if is_shared else (f"{winners} wins!", winners, "Champion!"), GOLD)
        yield Words(Text.assemble((self._ceremony.headline, "bold"), f" {self._ceremony.note}".rstrip()))
        with Horizontal(id="podium"):
            for placing in placings:
                with Vertical():
                    yield Rosette(ROSETTE_COLOURS[placing.rank - 1], _PLACES[placing.rank - 1])
                    yield Words(_award_text(placing))
        with VerticalScroll(id="changes") as changes:
            changes.border_title, changes.styles.border_title_align = "New in the trophy room", "center"
            yield from (Words(change_text(change)) for change in self._ceremony.changes)
        yield _Confetti()
        yield Footer(compact=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        offered = {
            "turn": bool(self._ceremony.changes),
            "results": bool(self._results),
        }
        return parameters[0] in self._actions if action == "choose" else offered.get(action, True)

    def action_turn(self) -> None:
        self._turning.stop()
        for act in self.query("#podium, #changes"):
            act.display = not act.display

    def action_results(self) -> None:
        if self._results:
            open_result(self.app, self._results())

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
