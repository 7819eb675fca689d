"""The cards gathered so far for one event, from the table and the keyboard together."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from companion.core.cards import PASS, Assist, Card, Event, EventType, Horse
from companion.games.horse_show.judging import Entry
from companion.games.horse_show.rider import is_tin
from companion.games.horse_show.rules import Contest, HorseShow, TableRibbon, Violation


@dataclass(frozen=True)
class Lineup:
    """An event as far as it is known, which may be incomplete or illegal."""

    event: Event | None = None
    played: tuple[tuple[int, Card], ...] = ()
    """Horses, assists and passes, each with its seat, in the order that they came."""
    choice: EventType | None = None
    ruling: int | None = None
    """The seat that the table named as the winner, or that took the ribbon."""
    allowed: frozenset[Card] = frozenset()
    """Barred cards that the table has let in."""

    @classmethod
    def of(cls, contest: Contest) -> "Lineup":
        played = tuple((entry.seat, card) for entry in contest.entries for card in entry.cards if not is_tin(card))
        allowed = frozenset(contest.cards if contest.override else ())
        return cls(contest.event, played, contest.choice, contest.ruling, allowed)

    @property
    def type(self) -> EventType | None:
        return self.event.type or self.choice if self.event else None

    @property
    def named(self) -> set[Card]:
        return {card for _, card in self.played} | ({self.event} if self.event else set())

    def is_as_scored(self, contest: Contest) -> bool:
        """Whether this is that event as it was scored."""
        scored = Lineup.of(contest)
        entered = {(seat, card) for seat, card in self.played if card != PASS}
        return (self.event, entered, self.type) == (scored.event, set(scored.played), scored.type)

    def cards(self, seat: int) -> list[Card]:
        return [card for owner, card in self.played if owner == seat]

    def horses(self, seat: int) -> list[Horse]:
        return [card for card in self.cards(seat) if isinstance(card, Horse)]

    def awaited(self, entrants: Iterable[int]) -> list[int]:
        return [seat for seat in entrants if not self.horses(seat) and PASS not in self.cards(seat)]

    def complete(self, entrants: Iterable[int]) -> bool:
        """Each player has one horse, or passes."""
        return all(len(self.horses(seat)) == 1 or self.cards(seat) == [PASS] for seat in entrants)

    def plus(self, seat: int, card: Card) -> "Lineup":
        """A horse or a pass takes the place of the player's last; a card named again moves to its new player."""

        def gives_way(owner: int, old: Card) -> bool:
            if owner != seat or isinstance(card, Assist):
                return old == card != PASS
            return card == PASS or not isinstance(old, Assist)

        kept = [play for play in self.played if not gives_way(*play)]
        return replace(self, played=(*kept, (seat, card)), ruling=None)

    def overlaid(self, typed: "Lineup") -> "Lineup":
        """What was typed has the last word."""
        lineup = self
        for seat, card in typed.played:
            lineup = lineup.plus(seat, card)
        ruling = self.ruling if typed.ruling is None else typed.ruling
        return Lineup(
            typed.event or self.event, lineup.played, typed.choice or self.choice, ruling, self.allowed | typed.allowed
        )

    def entries(self) -> tuple[Entry, ...]:
        return tuple(
            Entry(seat, self.horses(seat)[0], tuple(card for card in self.cards(seat) if isinstance(card, Assist)))
            for seat in sorted({seat for seat, card in self.played if isinstance(card, Horse)})
        )

    def violations(self, state: HorseShow) -> list[Violation]:
        found = [state.violation(self.event) if self.event else None, *state.violations(self.entries())]
        return [violation for violation in found if violation and violation.card not in self.allowed]

    def winner(self, state: HorseShow) -> int | None:
        return best[0] if len(best := self._best(state)) == 1 else None

    def dead_heat(self, state: HorseShow) -> list[int]:
        """The seats that are level on points and TB, if more than one."""
        return best if len(best := self._best(state)) > 1 else []

    def _best(self, state: HorseShow) -> list[int]:
        """The computer rider gives way in a dead heat, which it gets whenever it rides the copy of a rival's horse."""
        level = self._level(state)
        return [seat for seat in level if seat != state.computer_seat] or level

    def _level(self, state: HorseShow) -> list[int]:
        verdict = state.judge(self.event, self.type, self._all_entries(state)) if self.event and self.type else None
        return [own.entry.seat for own in verdict.best] if verdict else []

    def _all_entries(self, state: HorseShow) -> tuple[Entry, ...]:
        assert self.event
        assert self.type
        return state.with_riders_entry(self.event, self.type, self.entries())

    def undecided(self, state: HorseShow) -> list[int]:
        """The seats of a dead heat on which the table has yet to rule."""
        level = self.dead_heat(state)
        return [] if self.ruling in level else level

    def contest(self, state: HorseShow) -> Contest:
        assert self.event
        override = bool(replace(self, allowed=frozenset()).violations(state))
        ruling = None if len(self._level(state)) < 2 else self.ruling if self.dead_heat(state) else self.winner(state)
        return Contest(self.event, self._all_entries(state), None if self.event.type else self.choice, ruling, override)

    def best_guess(self, state: HorseShow) -> Contest | TableRibbon | None:
        """What to log for an event that was left in doubt: as read, by who took the ribbon, or as won by nobody."""
        if self.complete(state.at_table) and self.type and not self.undecided(state):
            return self.contest(state)
        if self.ruling is not None and self.ruling in state.entrants:
            return TableRibbon(self.ruling)
        if self.event and not state.violation(self.event):
            return Contest(self.event, (), None if self.event.type else next(iter(EventType)))
        return None
