"""What has been typed or answered for one event, as against what the camera saw. It has the last word."""

from dataclasses import replace
from typing import Any, NamedTuple

from companion.core.cards import Card
from companion.games.horse_show.lineup import Lineup
from companion.games.horse_show.stays import Stay

_BLANK = Lineup()


class _Step(NamedTuple):
    lineup: Lineup
    dismissed: frozenset[Card | Stay]


class EntryForm:
    def __init__(self, lineup: Lineup = _BLANK) -> None:
        self._steps = [_Step(lineup, frozenset())]

    @property
    def lineup(self) -> Lineup:
        return self._steps[-1].lineup

    @property
    def dismissed(self) -> frozenset[Card | Stay]:
        """What the table has said is no part of the event."""
        return self._steps[-1].dismissed

    @property
    def can_undo(self) -> bool:
        return len(self._steps) > 1

    @property
    def ends_with_a_card(self) -> bool:
        """Whether a horse, an assist or a pass came last, so that whoever types may have one more."""
        return self.can_undo and self.lineup.played != self._steps[-2].lineup.played

    def fill_in(self, **changes: Any) -> None:
        self._steps.append(_Step(replace(self.lineup, **changes), self.dismissed))

    def enter(self, card: Card, seat: int, instead_of: Stay | None = None) -> None:
        """`instead_of` is the unread card that it stands for."""
        self._steps.append(_Step(self.lineup.plus(seat, card), self.dismissed | set(filter(None, [instead_of]))))

    def allow(self, card: Card) -> None:
        self.fill_in(allowed=self.lineup.allowed | {card})

    def dismiss(self, *things: Card | Stay) -> None:
        self._steps.append(_Step(self.lineup, self.dismissed | set(things)))

    def undo(self) -> None:
        self._steps.pop()

    def commit(self) -> None:
        """The event is in the log, so an undo now takes back the move and not a step of the form."""
        self._steps = self._steps[-1:]
