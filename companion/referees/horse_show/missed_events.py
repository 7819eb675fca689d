"""The events that play has gone past without a sure result. Each is asked about until the table answers."""

from dataclasses import dataclass

from companion.referees.horse_show.lineup import Lineup
from companion.rules.cards import Event, EventType
from companion.rules.horse_show import Contest, HorseShow, TableRibbon
from companion.rules.match import Match


@dataclass(frozen=True)
class MissedEvent:
    index: int
    """Its place among the moves."""
    event: Event | None
    is_in_log: bool
    """Whether the referee's best guess holds its place, so that later events have their right hosts."""


def best_guess(lineup: Lineup, state: HorseShow, ribbon_taker: int | None) -> Contest | TableRibbon | None:
    """What to log for an event that was left in doubt: as read, or by who took the ribbon, or as won by nobody."""
    if lineup.complete(state.entrants) and lineup.type and not lineup.undecided(state):
        return lineup.contest(state)
    if ribbon_taker is not None and ribbon_taker in state.entrants:
        return TableRibbon(ribbon_taker)
    if lineup.event and not state.violation(lineup.event):
        return Contest(lineup.event, (), None if lineup.event.type else next(iter(EventType)))
    return None


class MissedEvents:
    def __init__(self, match: Match[HorseShow]) -> None:
        self._match = match
        self._left_out: list[MissedEvent] = []

    @property
    def first(self) -> MissedEvent | None:
        """The guesses are found in the log, so they are still asked about after the game has been resumed."""
        moves = self._match.moves
        guessed = [
            MissedEvent(index, entry.move.event if isinstance(entry.move, Contest) else None, is_in_log=True)
            for index, entry in enumerate(moves)
            if entry.origin == "inferred"
        ]
        left_out = [each for each in self._left_out if each.index <= len(moves)]
        return min((*left_out, *guessed), key=lambda each: each.index, default=None)

    def leave_out(self, event: Event | None) -> None:
        """Note an event of which too little was seen to be sure that it was played."""
        self._left_out.append(MissedEvent(len(self._match.moves), event, is_in_log=False))

    def comes_back(self, event: Event) -> None:
        """An event card that is turned up again had only been picked up."""
        self._left_out = [each for each in self._left_out if each.event != event]

    def settle(self, missed: MissedEvent, seat: int | None) -> None:
        """Give its ribbon to this player. None says that it was not played."""
        match, index = self._match, missed.index
        if not missed.is_in_log:
            if seat is not None:
                match.insert(index, TableRibbon(seat))
            self._left_out.remove(missed)
        elif seat is None:
            match.strike(index)
        else:
            guess = match.moves[index]
            was_right = match.states[index + 1].outcomes[-1].winning_seat == seat
            match.correct(index, guess.move if was_right else TableRibbon(seat), at=guess.at)
        moved_by = (seat is not None) - missed.is_in_log
        self._left_out = [
            MissedEvent(each.index + moved_by * (each.index >= index), each.event, is_in_log=False)
            for each in self._left_out
        ]
