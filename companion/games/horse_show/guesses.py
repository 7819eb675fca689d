"""The events that play has gone past without a sure result, and the questions that settle them."""

from collections.abc import Callable
from functools import partial

from companion.core.cards import Event
from companion.core.match import Gap, LogEntry, Match
from companion.games.horse_show.event_in_hand import EventInHand
from companion.games.horse_show.messages import NOT_PLAYED, WhoWon
from companion.games.horse_show.rules import Contest, HorseShow, TableRibbon
from companion.refereeing.queries import Query, by_player


class Guesses:
    def __init__(self, match: Match[HorseShow], settled: Callable[[int, bool], None]) -> None:
        """`settled` is given the index of each event that the table answers for, and whether it was played."""
        self._match, self._settled = match, settled
        self._events: list[tuple[LogEntry, EventInHand]] = []

    def keep(self, event: EventInHand) -> bool:
        """The log's last move is a guess at this event. Returns whether its question stands, to keep its cards."""
        self._events.append((self._match.moves[-1], event))
        return _query_about(event) is not None

    def dismiss_gaps(self, card: Event) -> None:
        """An event card that comes back had only been picked up."""
        for gap in self._match.gaps:
            if _event_of(gap) == card:
                self._match.dismiss(gap, "camera")

    def query(self, index: int | None) -> Query | None:
        """About the first gap or the guess of that index, whichever is earlier. "Who won it?" is the last resort."""
        match = self._match
        settle: Callable[[int | None], None]
        if match.gaps and (index is None or match.gaps[0].index <= index):
            gap = match.gaps[0]
            index, card, settle = gap.index, _event_of(gap), partial(self._settle_gap, gap)
        elif index is not None:
            line = match.moves[index]
            for guess, event in self._events:
                if guess is line and (query := _query_about(event)):
                    actions = {reply: partial(self._answer, index, event, act) for reply, act in query.actions.items()}
                    return Query(query.topic, actions)
            card, settle = line.move.event if isinstance(line.move, Contest) else None, partial(self._settle, index)
        else:
            return None
        winners = by_player(match.players, match.states[index].entrants, settle)
        return Query(WhoWon(index + 1, card), winners | {NOT_PLAYED: partial(settle, None)})

    def _answer(self, index: int, event: EventInHand, action: Callable[[], object]) -> None:
        action()
        event.before = self._match.states[index]
        event.update(0)
        if event.is_complete and not event.obstacle():
            self._match.correct(index, event.lineup.contest(event.before), at=self._match.moves[index].at)
            self._settled(index, True)

    def _settle_gap(self, gap: Gap, winner: int | None) -> None:
        if winner is None:
            self._match.dismiss(gap)
        else:
            self._match.fill(gap, TableRibbon(winner))
        self._settled(gap.index, winner is not None)

    def _settle(self, index: int, winner: int | None) -> None:
        match, guess = self._match, self._match.moves[index]
        if winner is None:
            match.strike(index)
        else:
            was_right = match.states[index + 1].outcomes[-1].winning_seat == winner
            match.correct(index, guess.move if was_right else TableRibbon(winner), at=guess.at)
        self._settled(index, winner is not None)


def _query_about(event: EventInHand) -> Query | None:
    return event.obstacle() if event.can_be_answered_for and event.lineup.type else None


def _event_of(gap: Gap) -> Event | None:
    return next((laid.card for laid in gap.seen if laid.is_sure and isinstance(laid.card, Event)), None)
