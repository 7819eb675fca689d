"""Judging one Horse Show event: the sums, and who wins by them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from companion.core.cards import Assist, Card, Event, EventType, Horse
from companion.core.game import IllegalMove, joined


@dataclass(frozen=True)
class Entry:
    seat: int
    horse: Horse
    assists: tuple[Assist, ...] = ()

    @cached_property
    def cards(self) -> tuple[Card, ...]:
        return self.horse, *self.assists


@dataclass(frozen=True)
class Sum:
    """One entry's points, with what each is for."""

    entry: Entry
    value: int
    extras: tuple[tuple[int, str], ...]
    """Points, each with what it is for."""
    idle_assists: tuple[Assist, ...]
    """Those of another type, which score nothing."""

    @cached_property
    def total(self) -> int:
        return self.value + sum(points for points, _ in self.extras)

    def __str__(self) -> str:
        """In words: "5 + 2 saddle − 1 penalty = 6"."""
        extras = "".join(f" {'−' if points < 0 else '+'} {abs(points)} {what}" for points, what in self.extras)
        return (f"{self.value}{extras} = " if extras else "").replace("-", "−", self.value < 0) + signed(self.total)


@dataclass(frozen=True)
class Verdict:
    """One event, judged."""

    event: Event
    type: EventType
    host: int | None
    sums: tuple[Sum, ...]
    head_starts: tuple[int, ...] = ()
    """By seat, if anybody has one."""
    ruling: int | None = None
    """Whom the table named when the TBs were equal."""

    @cached_property
    def top(self) -> list[Sum]:
        most = max((own.total for own in self.sums), default=0)
        return [own for own in self.sums if own.total == most]

    @cached_property
    def best(self) -> list[Sum]:
        """Those still level after the tie-breaker."""
        top = self.top
        return [own for own in top if own.entry.horse.tb == max(other.entry.horse.tb for other in top)]

    @cached_property
    def winner(self) -> Entry | None:
        best = self.best
        return next((own.entry for own in best if len(best) == 1 or own.entry.seat == self.ruling), None)

    @property
    def winning_seat(self) -> int | None:
        return self.winner.seat if self.winner else None

    @property
    def by(self) -> Literal["points", "tie-breaker", "ruling"] | None:
        if self.winner is None:
            return None
        return "points" if len(self.top) == 1 else "tie-breaker" if len(self.best) == 1 else "ruling"

    @cached_property
    def trophy(self) -> tuple[Card, ...]:
        """What is tucked under the ribbon for the rest of the game."""
        winner = self.winner
        return (winner.horse, *(assist for assist in winner.assists if assist.type == self.type)) if winner else ()

    def winners_by_host(self, hosts: Iterable[int | None]) -> list[set[int]]:
        """For each of these hosts, who would have won with that home advantage: one seat, or several in a dead heat."""
        entries = [own.entry for own in self.sums]
        verdicts = (judge(self.event, self.type, entries, host, self.head_starts) for host in hosts)
        return [{own.entry.seat for own in verdict.best} for verdict in verdicts]

    def headline(self, players: Sequence[str]) -> str:
        if winner := self.winner:
            return f"{players[winner.seat]} wins {self.event.name} with {winner.horse.name}!"
        return f"{self.event.name} is a dead heat." if self.sums else f"Nobody entered {self.event.name}."

    def remarks(self, players: Sequence[str]) -> list[str]:
        """A tie explained, and each assist that scored nothing."""
        remarks = []
        if len(top := self.top) > 1:
            tbs = joined([f"{own.entry.horse.name} has TB {own.entry.horse.tb}" for own in top])
            decided = "The highest TB wins." if len(self.best) == 1 else "Level again, so the table decides."
            remarks.append(f"A tie on {signed(top[0].total)}: {tbs}. {decided}")
        for own in self.sums:
            remarks += [
                f"{players[own.entry.seat]}'s {assist.name} is for {assist.type}, so it scores 0."
                for assist in own.idle_assists
            ]
        return remarks

    def story(self, players: Sequence[str]) -> list[str]:
        sums = [f"{players[own.entry.seat]}, {own.entry.horse.name}: {own}" for own in self.sums]
        return [self.headline(players), *sums, *self.remarks(players)]


def signed(number: int) -> str:
    return str(number).replace("-", "−")


def entry_of(seat: int, cards: Iterable[Card], player: str) -> Entry:
    """Sort a player's cards into an entry."""
    cards = list(cards)
    horses = [card for card in cards if isinstance(card, Horse)]
    assists = [card for card in cards if isinstance(card, Assist)]
    if len(set(cards)) < len(cards):
        raise IllegalMove(f"{player} enters the same card twice.", "Remove one.")
    if len(horses) + len(assists) < len(cards):
        raise IllegalMove(f"{player} enters an event card.", "An entry is one horse and any assists.")
    if len(horses) != 1:
        raise IllegalMove(
            f"{player} enters {len(horses) or 'no'} horses.",
            "An entry is exactly one horse and any assists; leave out a player who sits out.",
        )
    return Entry(seat, horses[0], tuple(assists))


def judge(
    event: Event,
    event_type: EventType,
    entries: Iterable[Entry],
    host: int | None = None,
    head_starts: tuple[int, ...] = (),
) -> Verdict:
    sums = (_add_up(entry, event, event_type, host, head_starts[entry.seat] if head_starts else 0) for entry in entries)
    return Verdict(event, event_type, host, tuple(sums), head_starts)


def _short_name(assist: Assist) -> str:
    """Its last word, such as "saddle"; a number there would read as part of the sum."""
    return next((word.lower() for word in reversed(assist.name.split()) if word[0].isalpha()), "assist")


def _add_up(entry: Entry, event: Event, event_type: EventType, host: int | None, head_start: int) -> Sum:
    extras = [(assist.points, _short_name(assist)) for assist in entry.assists if assist.type == event_type]
    extras += [
        (modifier.points, "penalty" if modifier.points < 0 else "favor")
        for modifier in event.modifiers
        if modifier.fits(entry.horse)
    ]
    if event.home and entry.seat == host:
        extras.append((event.home, "home"))
    if head_start:
        extras.append((head_start, "head start"))
    idle = tuple(assist for assist in entry.assists if assist.type != event_type)
    return Sum(entry, entry.horse.value(event_type), tuple(extras), idle)
