"""What Horse Show shows of itself."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

from companion.core.board import Details, ShownCard, Term, shown_card
from companion.core.cards import PASS, Assist, Card, Deck, Event, EventType, Horse
from companion.core.match import Match
from companion.core.prompts import Prompt
from companion.core.speech import Phrases
from companion.games.horse_show.judging import Verdict
from companion.games.horse_show.lineup import Lineup
from companion.games.horse_show.messages import (
    CONFERRING,
    DEALERS_CHOICE,
    RIBBON_WON,
    AddItUp,
    Conferring,
    event_type_called,
)
from companion.games.horse_show.rider import is_tin, original_id
from companion.games.horse_show.rules import HorseShow


@dataclass(frozen=True)
class ShownEvent(ShownCard):
    type: str | None
    """None while a dealer's choice is still open."""
    dealers_choice: bool
    modifiers: tuple[Term, ...]
    home: int


@dataclass(frozen=True)
class ShownTinCard(ShownCard):
    """One of the computer rider's. It has the id, and so the picture, of the card that it is a copy of."""

    tin: bool = True


@dataclass(frozen=True)
class ShownEntry:
    """One player's part in a Horse Show event."""

    seat: int
    state: Literal["idle", "awaited", "chosen", "entered", "sits out", "watching"]
    """She is "idle" when no event is open or it was not read, and "watching" when she is not in the playoff. The
    computer rider has "chosen" for as long as its cards lie face down."""
    horse: ShownCard | None = None
    assists: tuple[ShownCard, ...] = ()
    terms: tuple[Term, ...] = ()
    """Her sum, the horse's own value first. It is empty until the result is announced."""
    total: int | None = None
    tb: int | None = None
    """Given only when the top total is shared."""
    idle_assists: tuple[ShownCard, ...] = ()
    """Those of `assists` that score nothing, because they are for another type of event."""


@dataclass(frozen=True)
class HorseShowDetails(Details):
    """The open event, or else the last one until the next opens."""

    phase: Literal["waiting", "entering", "conferring", "adding", "judged"]
    """It is "waiting" only before the first event, "conferring" while a last assist may still come, and "adding" while
    the sums are held back for the children."""
    number: int
    """From 1 to 12, or 13 for the playoff."""
    host: int
    event: ShownEvent | None
    """None before the first event, and for a ribbon that the table gave."""
    entries: tuple[ShownEntry, ...]
    """One for each seat."""
    winner: int | None = None
    by: str | None = None
    """How it was won: "points", "tie-breaker", "ruling" or "table"."""
    ribbon_winners: tuple[int | None, ...] = ()
    """The seat that won each event so far."""
    ribbon_horses: tuple[ShownCard | None, ...] = ()
    """The horse that won each, where it is known."""
    remarks: tuple[str, ...] = ()
    """Sentences that explain a tie, an assist that scored nothing, or the playoff."""

    def subtitle(self, players: Sequence[str]) -> str:
        return f"hosted by {players[self.host]}"

    def speech_since(self, before: Self) -> str:
        """The type of a dealer's choice, once the host has picked it."""
        event, earlier = self.event, before.event
        is_picked = event and earlier and event.id == earlier.id and event.type != earlier.type
        return event_type_called(event.type) if event and event.type and is_picked else ""

    def openings(self, players: Sequence[str], deck: Deck, phrases: Phrases) -> list[str]:
        return [*map(event_type_called, EventType), DEALERS_CHOICE, *CONFERRING, *phrases.coming(RIBBON_WON, players)]


def describe(match: Match[HorseShow], lineup: Lineup | None, prompt: Prompt) -> HorseShowDetails:
    """`lineup` is the open event, if there is one."""
    state, seats = match.state, range(len(match.players))
    is_conferring, sums_held = isinstance(prompt, Conferring), isinstance(prompt, Conferring | AddItUp) and not lineup
    is_over = bool(state.outcomes) and lineup is None
    before = match.states[-2] if is_over else state
    known = (before if sums_held else state).outcomes
    winners = [past.winner if isinstance(past, Verdict) else None for past in known]
    common: dict[str, Any] = {
        "number": len(before.outcomes) + 1,
        "host": before.host,
        "ribbon_winners": tuple(past.winning_seat for past in known),
        "ribbon_horses": tuple(winner and _shown(winner.horse) for winner in winners),
        "remarks": tuple(_remarks(before if sums_held else state, is_judged=is_over and not sums_held)),
    }
    if not is_over:
        event = _event(lineup.event, lineup.type) if lineup and lineup.event else None
        entries = tuple(_open_entry(seat, lineup.cards(seat) if lineup and event else None, before) for seat in seats)
        return HorseShowDetails(
            "conferring" if is_conferring else "entering" if event else "waiting",
            event=event,
            entries=entries,
            **common,
        )
    outcome = state.outcomes[-1]
    if not isinstance(outcome, Verdict):
        entries = tuple(_open_entry(seat, None, before) for seat in seats)
        return HorseShowDetails(
            "judged", event=None, entries=entries, winner=outcome.winning_seat, by="table", **common
        )
    event = _event(outcome.event, outcome.type)
    if sums_held:
        cards = {own.entry.seat: own.entry.cards for own in outcome.sums}
        if is_conferring and state.computer_seat in cards:  # A child may still add an assist.
            cards[state.computer_seat] = ()
        entries = tuple(_open_entry(seat, cards.get(seat, [PASS]), before) for seat in seats)
        return HorseShowDetails("conferring" if is_conferring else "adding", event=event, entries=entries, **common)
    entries = tuple(_judged_entry(seat, outcome, before) for seat in seats)
    return HorseShowDetails(
        "judged", event=event, entries=entries, winner=outcome.winning_seat, by=outcome.by, **common
    )


def _shown(card: Card) -> ShownCard:
    return ShownTinCard(original_id(card.id), card.name) if is_tin(card) else shown_card(card)


def _remarks(state: HorseShow, *, is_judged: bool) -> Iterator[str]:
    if is_judged and isinstance(last := state.outcomes[-1], Verdict):
        yield from last.remarks(state.players)
    if state.status == "playoff":
        yield f"{state.names(state.entrants)} are level with {state.scores()[state.entrants[0]]}: a playoff decides."


def _event(event: Event, event_type: EventType | None) -> ShownEvent:
    modifiers = tuple(Term(modifier.points, modifier.word) for modifier in event.modifiers)
    return ShownEvent(event.id, event.name, event_type and event_type.value, not event.type, modifiers, event.home)


def _open_entry(seat: int, cards: Sequence[Card] | None, before: HorseShow) -> ShownEntry:
    """`cards` is None when no event is open."""
    if seat not in before.entrants:
        return ShownEntry(seat, "watching")
    if cards is None or PASS in cards:
        return ShownEntry(seat, "idle" if cards is None else "sits out")
    if seat == before.computer_seat and not cards:
        return ShownEntry(seat, "chosen")
    horses = [_shown(card) for card in cards if isinstance(card, Horse)]
    assists = tuple(_shown(card) for card in cards if isinstance(card, Assist))
    # Of two horses, one may really be in her hand.
    return (
        ShownEntry(seat, "entered", horses[0], assists)
        if len(horses) == 1
        else ShownEntry(seat, "awaited", None, assists)
    )


def _judged_entry(seat: int, verdict: Verdict, before: HorseShow) -> ShownEntry:
    own = next((total for total in verdict.sums if total.entry.seat == seat), None)
    if own is None:
        return _open_entry(seat, [PASS], before)
    horse = own.entry.horse
    return ShownEntry(
        seat,
        "entered",
        _shown(horse),
        tuple(map(_shown, own.entry.assists)),
        (Term(own.value, verdict.type.value), *(Term(*extra) for extra in own.extras)),
        own.total,
        horse.tb if len(verdict.top) > 1 and own in verdict.top else None,
        tuple(map(_shown, own.idle_assists)),
    )
