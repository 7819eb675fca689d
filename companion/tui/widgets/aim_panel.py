"""The camera's picture, with a tick for each seat and advice on aiming it."""

from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical

from companion.session.aim import SNAP_ADVICE, Aim, SeatTick
from companion.session.base import Session
from companion.session.pipeline import Observation
from companion.tui.background import paced
from companion.tui.theme import DIM, GOLD, GREEN
from companion.tui.widgets.picture import Picture
from companion.tui.widgets.words import Words


class AimPanel(Vertical):
    def __init__(self) -> None:
        super().__init__()
        self._session: Session | None = None
        self._aim, self._trouble = Aim(), ""

    def compose(self) -> ComposeResult:
        yield Picture()
        yield Words(id="seats")
        yield Words(id="advice")

    def watch_session(self, session: Session) -> None:
        self._session, self._aim, self._trouble = session, Aim(), ""
        self.query_one(Picture).show(None)
        self._show()
        session.watch_frames(paced(self, partial(self._show_picture, session)))
        session.watch_aim(paced(self, partial(self._show_aim, session)))

    def show_trouble(self, trouble: str) -> None:
        self._trouble = trouble
        self._show()

    def _show_picture(self, session: Session, observation: Observation) -> None:
        if session is self._session:
            self.query_one(Picture).show_observation(observation)

    def _show_aim(self, session: Session, aim: Aim) -> None:
        if session is self._session:
            self._aim = aim
            self._show()

    def _show(self) -> None:
        aim = self._aim
        lines = [Text(line, GOLD) for line in (self._trouble, *aim.advice) if line]
        if self._session and self._session.snapshot.mode == "snap":
            lines.append(Text(SNAP_ADVICE, DIM))
        self.query_one("#seats", Words).show(Text("   ").join(map(_tick_text, aim.seats)))
        self.query_one("#advice", Words).show(
            Text("\n").join([Text("✓ The picture is good.", GREEN)] * aim.good + lines)
        )


def _tick_text(tick: SeatTick) -> Text:
    return Text(f"{'✓' if tick.seen else '○'}\u00a0{tick.seat + 1}\u00a0{tick.player}", GREEN if tick.seen else DIM)
