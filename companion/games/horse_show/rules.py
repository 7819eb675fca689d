"""Horse Show: four shows of three events, and a playoff if the lead is shared."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

from companion.core.cards import Assist, Card, Deck, Event, EventType, Horse, counted, fold
from companion.core.fields import Fields, Json
from companion.core.fragments import Fragment
from companion.core.game import FormField, Game, HouseRules, IllegalMove, LeagueScore, Ribbon, Status, joined, leaders
from companion.core.prompts import MODES
from companion.games.horse_show import house_rules
from companion.games.horse_show.judging import Entry, Verdict, entry_of, judge
from companion.games.horse_show.rider import Rider, is_tin, read_card

EVENTS_A_SHOW = 3
EVENTS = 12
ASSISTS_A_SHOW = 2


@dataclass(frozen=True)
class Contest:
    """One event as it was played."""

    event: Event
    entries: tuple[Entry, ...]
    choice: EventType | None = None
    ruling: int | None = None
    override: bool = False

    @property
    def cards(self) -> list[Card]:
        return [self.event, *(card for entry in self.entries for card in entry.cards)]


@dataclass(frozen=True)
class TableRibbon:
    """An event that is known by its winner alone. It counts as an event and a ribbon, and bars no card."""

    winning_seat: int


@dataclass(frozen=True)
class Violation:
    """Why a card may not be played."""

    card: Card
    reason: str


@dataclass(frozen=True)
class HorseShow(Game[Contest | TableRibbon]):
    key = "horse-show"
    title = "Horse Show"
    deck_kind = "horse-show"
    seats = range(2, 5)
    move_word = "event"
    record_keys = ("events", "head_start", "rider")
    first_seat = "Dealer"
    modes = MODES
    has_sums = has_house_rules = True
    form_fields: ClassVar = {
        "event": FormField("Event", "card", (Event,)),
        "entries": FormField("cards", "card", (Horse, Assist)),
        "choice": FormField("Dealer's choice", words=tuple(kind.value for kind in EventType)),
        "winner": FormField("Ribbon given to", "player"),
        "override": FormField("Allow barred cards"),
    }
    correction_hint = "For a ribbon that the table gave, name only the player."

    outcomes: tuple[Verdict | TableRibbon, ...] = ()
    """One for each event so far."""
    head_starts: tuple[int, ...] = ()
    """By seat, if anybody has one."""
    rider: Rider | None = None

    @classmethod
    def with_house_rules(cls, people: Sequence[str], deck: Deck, rules: HouseRules) -> tuple[Sequence[str], Json]:
        return house_rules.set_up(people, deck, rules, most_players=cls.seats[-1])

    @classmethod
    def start(cls, head: Fields) -> Self:
        return cls(head.players, (), house_rules.read_head_starts(head), house_rules.read_rider(head))

    def head(self, players: Sequence[str]) -> Json:
        head_starts = {player: points for player, points in zip(players, self.head_starts, strict=False) if points}
        rider = {players[-1]: self.rider.written()} if self.rider else {}
        return {key: value for key, value in (("head_start", head_starts), ("rider", rider)) if value}

    def house_rules(self) -> list[str]:
        return house_rules.in_words(self.players, self.head_starts, self.rider)

    @property
    def computer_seat(self) -> int | None:
        return len(self.players) - 1 if self.rider else None

    @property
    def computers_cards(self) -> tuple[Card, ...]:
        return self.rider.stable if self.rider else ()

    def dealt_again(self, deck: Deck, seed: int) -> Self:
        return replace(self, rider=self.rider and Rider.dealt(self.rider.level, deck, len(self.players), seed))

    @cached_property
    def verdicts(self) -> tuple[Verdict, ...]:
        """The outcomes of the events that were judged from their cards."""
        return tuple(outcome for outcome in self.outcomes if isinstance(outcome, Verdict))

    @cached_property
    def ribbons(self) -> tuple[int, ...]:
        won = [outcome.winning_seat for outcome in self.outcomes[:EVENTS]]
        return tuple(won.count(seat) for seat in range(len(self.players)))

    @property
    def status(self) -> Status:
        if len(self.outcomes) < EVENTS:
            return "playing"
        return "playoff" if len(self.outcomes) == EVENTS and len(leaders(self.ribbons)) > 1 else "finished"

    @property
    def winners(self) -> tuple[int, ...]:
        if self.status != "finished":
            return ()
        playoff_winner = self.outcomes[EVENTS].winning_seat if len(self.outcomes) > EVENTS else None
        return leaders(self.ribbons) if playoff_winner is None else (playoff_winner,)

    def is_decided(
        self, guesses: Mapping[int, Contest | TableRibbon], gaps: Sequence[tuple[int, Fragment]], deck: Deck
    ) -> bool:
        """The leader must stay ahead even if every ribbon in doubt goes to her nearest rival."""
        # A missed event would push the last one out of the twelve, and could give those after it other hosts.
        in_doubt = {*guesses, *range(EVENTS - len(gaps), EVENTS)}
        for number, outcome in enumerate(self.outcomes):
            if isinstance(outcome, Verdict) and (missed := sum(index <= number for index, _ in gaps)):
                own, *others = outcome.winners_by_host(map(self.host_of, range(number, number + missed + 1)))
                if any(other != own for other in others):
                    in_doubt.add(number)
        sure = [outcome.winning_seat for number, outcome in enumerate(self.outcomes[:EVENTS]) if number not in in_doubt]
        most, second, *_ = sorted(map(sure.count, range(len(self.players))), reverse=True)
        return most > second + len(in_doubt)

    @property
    def host(self) -> int:
        """Of the next event."""
        return self.host_of(len(self.outcomes))

    def host_of(self, number: int) -> int:
        """Events are counted from 0."""
        show, event = divmod(number, EVENTS_A_SHOW)
        if number >= EVENTS:
            return 0
        return event if (len(self.players), show) == (3, 3) else show % len(self.players)

    @property
    def entrants(self) -> tuple[int, ...]:
        """Who may enter the next event."""
        return leaders(self.ribbons) if self.status == "playoff" else tuple(range(len(self.players)))

    @property
    def at_table(self) -> tuple[int, ...]:
        """The entrants who lay real cards."""
        return tuple(seat for seat in self.entrants if seat != self.computer_seat)

    def riders_choice(self, event: Event) -> EventType | None:
        """The type that the computer rider picks, if it hosts this event as a dealer's choice."""
        is_its_choice = self.host == self.computer_seat and not event.type
        return self.rider.choose_type(self._riders_hand, event) if self.rider and is_its_choice else None

    def with_riders_entry(self, event: Event, event_type: EventType, entries: Sequence[Entry]) -> tuple[Entry, ...]:
        """The table's entries for the next event, and the computer rider's after them."""
        if not self.rider or (seat := self.computer_seat) not in self.entrants:
            return tuple(entries)
        own = self.rider.enter(seat, self._riders_hand, event, event_type, len(self.outcomes))
        return (*entries, own) if own else tuple(entries)

    @cached_property
    def _riders_hand(self) -> list[Card]:
        """What is left of its five cards for this show."""
        assert self.rider
        earlier = () if self.status == "playoff" else self.outcomes[: self._show_start]
        hand = self.rider.hand(self._show_start // EVENTS_A_SHOW, replace(self, outcomes=earlier).trophies)
        return [card for card in hand if not self.violation(card, self.computer_seat)]

    def judge(self, event: Event, event_type: EventType, entries: Sequence[Entry]) -> Verdict:
        """As the next event."""
        return judge(event, event_type, entries, self.host, self.head_starts)

    @property
    def stage(self) -> str:
        """The next event in words."""
        show, event = divmod(len(self.outcomes), EVENTS_A_SHOW)
        return "Playoff" if len(self.outcomes) >= EVENTS else f"Show {show + 1} · Event {event + 1}"

    @cached_property
    def trophies(self) -> dict[Card, Event]:
        """Each used event card, and each card tucked under one, with its ribbon."""
        return {card: verdict.event for verdict in self.verdicts for card in (verdict.event, *verdict.trophy)}

    def violation(self, card: Card, seat: int | None = None) -> Violation | None:
        """Why this one card may not be played next, by this player."""
        if self.status == "playoff":
            return None
        if ribbon := self.trophies.get(card):
            used = "has already been used" if card == ribbon else f"has already won {ribbon.name}"
            return Violation(card, f"{card.name} {used}.")
        for number, entry in self._entered:
            if card not in entry.cards:
                continue
            if entry.seat != seat:
                return Violation(card, f"{card.name} is in {self.players[entry.seat]}'s stable.")
            if number >= self._show_start:
                return Violation(card, f"{card.name} has already been played in this show.")
        return None

    def violations(self, entries: Sequence[Entry]) -> Iterator[Violation]:
        """Everything in these entries that may not be played next."""
        claimed: dict[Card, int] = {}
        for entry in entries:
            for card in entry.cards:
                if violation := self.violation(card, entry.seat):
                    yield violation
                elif (owner := claimed.setdefault(card, entry.seat)) != entry.seat:
                    yield Violation(card, f"{card.name} is in {self.players[owner]}'s stable.")
            this_show = (e for number, e in self._entered if number >= self._show_start and e.seat == entry.seat)
            left = max(0, ASSISTS_A_SHOW - sum(len(earlier.assists) for earlier in this_show))
            for assist in entry.assists[left:]:
                yield Violation(
                    assist, f"{assist.name} would be {self.players[entry.seat]}'s third assist in this show."
                )

    @cached_property
    def _entered(self) -> list[tuple[int, Entry]]:
        judged = ((number, outcome) for number, outcome in enumerate(self.outcomes) if isinstance(outcome, Verdict))
        return [(number, own.entry) for number, verdict in judged for own in verdict.sums]

    @property
    def _show_start(self) -> int:
        return len(self.outcomes) - len(self.outcomes) % EVENTS_A_SHOW

    def _after(self, move: Contest | TableRibbon) -> Self:
        for seat in [move.winning_seat] if isinstance(move, TableRibbon) else [entry.seat for entry in move.entries]:
            if seat not in self.entrants:
                raise IllegalMove(
                    f"{self.players[seat]} is not in the playoff.", f"Only {self.names(self.entrants)} enter."
                )
        outcome = move if isinstance(move, TableRibbon) else self._judged(move)
        return replace(self, outcomes=(*self.outcomes, outcome))

    def _judged(self, move: Contest) -> Verdict:
        for entry in move.entries:
            for card in entry.cards:
                if card not in self.computers_cards if entry.seat == self.computer_seat else is_tin(card):
                    raise IllegalMove(
                        f"{card.name} ({card.id}) is not in {self.players[entry.seat]}'s stable.",
                        "The computer rider plays its own tin cards, and nobody else does.",
                    )
        if not move.override and (violation := self.violation(move.event) or next(self.violations(move.entries), None)):
            raise IllegalMove(
                f"{violation.reason[:-1]} ({violation.card.id}).",
                'Play another card, or set "override" if the table allowed it.',
            )
        verdict = replace(self.judge(move.event, self._type_of(move), move.entries), ruling=move.ruling)
        best = [own.entry.seat for own in verdict.best]
        if move.ruling is None and len(best) > 1:
            raise IllegalMove(
                f"{self.names(best)} tie on points and have equal TBs.", 'Ask the table, and name the "winner".'
            )
        if move.ruling is not None and move.ruling not in best:
            raise IllegalMove(
                f"{self.players[move.ruling]} is named as the winner, but is not level with the best on points and TB.",
                'Remove or correct "winner".',
            )
        return verdict

    def _type_of(self, move: Contest) -> EventType:
        event_type = move.choice or move.event.type
        if event_type is None:
            raise IllegalMove(
                f"{move.event.name} is a dealer's choice, and no type was chosen.",
                f'Give {self.players[self.host]}\'s "choice": {joined(list(EventType), "or")}.',
            )
        if move.event.type not in (None, event_type):
            raise IllegalMove(f"{move.event.name} is {move.event.type}, not a dealer's choice.", 'Remove "choice".')
        return event_type

    def story(self) -> list[str]:
        last = self.outcomes[-1]
        if isinstance(last, TableRibbon):
            story = [f"The table gives the ribbon to {self.players[last.winning_seat]}!"]
        else:
            story = last.story(self.players)
        if self.status == "playoff":
            story.append(f"{self.names(self.entrants)} share the lead: gather the ribbons and shuffle for a playoff!")
        return story

    def guess_in_words(self, number: int) -> str:
        last = self.outcomes[-1]
        event = last.event.name if isinstance(last, Verdict) else f"event {number}"
        if last.winning_seat is None:
            return f"The winner of {event} is in doubt."
        return f"The winner of {event} is in doubt: {self.players[last.winning_seat]} is only a guess."

    def gap_in_words(self, seen: Fragment) -> str:
        event = next((laid.card.name for laid in seen if laid.is_sure), f"Event {len(self.outcomes) + 1}")
        return f"{event} is in doubt: it may have been played, and nobody has its ribbon."

    def points(self) -> Sequence[int]:
        return self.ribbons

    def league_score(self, seat: int) -> LeagueScore:
        known = [
            Ribbon(number, verdict.type.value, verdict.winner.horse.name)
            for number, verdict in enumerate(self.outcomes[:EVENTS])
            if isinstance(verdict, Verdict) and verdict.winner and verdict.winner.seat == seat
        ]
        return LeagueScore(ribbons=self.ribbons[seat], known_ribbons=known)

    def scores(self) -> list[str]:
        return [counted(ribbons, "ribbon") for ribbons in self.ribbons]

    def report(self) -> Json:
        events = [self._report_event(number, outcome) for number, outcome in enumerate(self.outcomes)]
        return {"ribbons": self.by_name(self.ribbons), "events": events}

    def _report_event(self, number: int, outcome: Verdict | TableRibbon) -> Json:
        verdict = outcome if isinstance(outcome, Verdict) else None
        return {
            "event": verdict.event.id if verdict else None,
            "type": verdict.type.value if verdict else None,
            "host": self.players[self.host_of(number)],
            "totals": {self.players[own.entry.seat]: own.total for own in verdict.sums} if verdict else {},
            "winner": None if outcome.winning_seat is None else self.players[outcome.winning_seat],
            "by": verdict.by if verdict else "table",
        }

    @classmethod
    def read_move(cls, fields: Fields) -> Contest | TableRibbon:
        fields.only("event", "entries", "choice", "winner", "override")
        if fields.has("winner") and not any(fields.data.get(key) for key in ("event", "entries", "choice")):
            return TableRibbon(fields.seat(fields.data["winner"]))
        event = fields.card(fields.get("event", str), Event)
        entries = []
        for seat, ids in fields.by_seat("entries"):
            player = fields.players[seat]
            cards = [read_card(fields, card_id) for card_id in fields.checked(ids, list, f"{player}'s entry")]
            try:
                entries.append(entry_of(seat, cards, player))
            except IllegalMove as error:
                fields.refuse(error.cause, error.remedy)
        choice = fold(fields.get("choice", str, ""))
        if choice and choice not in list(EventType):
            fields.refuse(f"The choice {choice[:40]!r} is no event type.", f"Use {joined(list(EventType), 'or')}.")
        return Contest(
            event,
            tuple(sorted(entries, key=lambda entry: entry.seat)),
            EventType(choice) if choice else None,
            fields.seat(fields.data["winner"]) if fields.has("winner") else None,
            fields.get("override", bool, False),
        )

    @classmethod
    def write_move(cls, move: Contest | TableRibbon, players: Sequence[str]) -> Json:
        if isinstance(move, TableRibbon):
            return {"winner": players[move.winning_seat]}
        written: Json = {"event": move.event.id}
        if move.choice:
            written["choice"] = move.choice.value
        written["entries"] = {players[entry.seat]: [card.id for card in entry.cards] for entry in move.entries}
        if move.ruling is not None:
            written["winner"] = players[move.ruling]
        if move.override:
            written["override"] = True
        return written

    def form(self, written: Json) -> Json:
        entries = {player: written.get("entries", {}).get(player, []) for player in self.players}
        return (
            {"event": "", "entries": {}, "choice": "", "winner": "", "override": False} | written | {"entries": entries}
        )
